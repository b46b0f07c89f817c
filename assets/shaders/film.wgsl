// Where a pixel's samples end up.

// The mean so far, as four 16-bit floats a pixel.
@group(1) @binding(0) var<storage, read_write> means: array<vec2u>;
// Holds sRGB, which a storage texture can't encode by itself.
@group(1) @binding(1) var picture: texture_storage_2d<rgba8unorm, write>;
// The first pixel to trace, and one past the last.
@group(1) @binding(2) var<uniform> part: vec4u;

// A number from 0 to 1 that differs as much as it can between pixels side by side.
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

fn pixel_of(id: vec3u) -> vec2u {
    return part.xy + id.xy;
}

fn is_wanted(pixel: vec2u) -> bool {
    return all(pixel < part.zw);
}

// Adds a sample to a pixel, and develops the mean into the picture.
fn expose(pixel: vec2u, light: vec3f) {
    let index = pixel.y * textureDimensions(picture).x + pixel.x;
    var mean = light;
    if scene.sample > 0u {
        let earlier = vec3(unpack2x16float(means[index].x), unpack2x16float(means[index].y).x);
        mean = mix(earlier, mean, 1.0 / f32(scene.sample + 1u));
    }
    means[index] = vec2(pack2x16float(mean.rg), pack2x16float(vec2(mean.b, 0.0)));
    // Dither hides the bands of the dark sky.
    let dither = (scatter(vec2f(pixel)) - 0.5) / 255.0;
    textureStore(picture, pixel, vec4(encode_srgb(mean) + dither, 1.0));
}
