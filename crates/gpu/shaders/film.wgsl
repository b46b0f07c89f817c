// Where a pixel's samples end up.

// The mean so far, as four 16-bit floats a pixel.
@group(1) @binding(0) var means: texture_2d<u32>;

struct Exposed {
    // In sRGB.
    @location(0) picture: vec4f,
    @location(1) mean: vec2u,
}

// How much of this sample the cells cover. It matters only to a TRANSPARENT picture.
var<private> cover = 0.0;

// Noise from 0 to 1 in which neighbouring pixels differ as much as possible.
fn scatter(pixel: vec2f) -> f32 {
    return fract(dot(pixel, vec2(0.7548777, 0.5698403)));
}

fn encode_srgb(light: vec3f) -> vec3f {
    return select(1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, 12.92 * light, light < vec3(0.0031308));
}

// Where in each pixel this sample is taken.
fn jitter() -> vec2f {
    return fract(0.5 + f32(scene.sample) * vec2(0.7548777, 0.5698403));
}

// One triangle over the whole film.
@vertex
fn cover_film(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4(vec2(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

// Reads the scene, and says which pixel of the whole picture is at `position` on the film.
fn begin_pixel(position: vec4f) -> vec2f {
    read_scene(u32(position.x < 0.0));
    return floor(position.xy) + vec2(0.0, scene.band.x);
}

// How much of what lies behind the cells is drawn.
fn backdrop_share() -> f32 {
    return f32(!has(TRANSPARENT));
}

// Adds a sample to a pixel, and develops the mean into the picture.
fn expose(pixel: vec2f, light: vec3f) -> Exposed {
    // A glow covers nothing, but it can show only where there is some alpha.
    var mean = vec4(light, max(max(cover, backdrop_share()), max(light.r, max(light.g, light.b))));
    if scene.sample > 0u {
        let packed = textureLoad(means, vec2i(pixel - vec2(0.0, scene.band.x)), 0);
        let earlier = vec4(unpack2x16float(packed.x), unpack2x16float(packed.y));
        mean = mix(earlier, mean, 1.0 / f32(scene.sample + 1u));
    }
    // Dither hides the bands of the dark sky.
    let dither = (scatter(pixel) - 0.5) / 255.0 * backdrop_share();
    let developed = encode_srgb(mean.rgb / clamp(mean.a, 1e-4, 1.0)) + dither;
    return Exposed(vec4(developed, mean.a), vec2(pack2x16float(mean.rg), pack2x16float(mean.ba)));
}
