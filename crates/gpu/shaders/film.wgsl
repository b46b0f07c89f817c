// Where the samples of a 2D world end up. Its colours are drawn as they are, with no lens.

// The mean so far, as four 16-bit floats a pixel.
@group(1) @binding(0) var means: texture_2d<u32>;

struct Exposed {
    // In sRGB.
    @location(0) picture: vec4f,
    @location(1) mean: vec2u,
}

// How much of this sample the cells cover. It matters only to a TRANSPARENT picture.
var<private> cover = 0.0;

// Adds a sample to a pixel, and develops the mean into the picture.
fn expose(pixel: vec2f, light: vec3f) -> Exposed {
    var mean = vec4(light, alpha_of(light, cover));
    if scene.sample > 0u {
        let packed = textureLoad(means, vec2i(pixel - vec2(0.0, scene.band.x)), 0);
        let earlier = vec4(unpack2x16float(packed.x), unpack2x16float(packed.y));
        mean = mix(earlier, mean, 1.0 / f32(scene.sample + 1u));
    }
    return Exposed(encode(pixel, mean), vec2(pack2x16float(mean.rg), pack2x16float(mean.ba)));
}
