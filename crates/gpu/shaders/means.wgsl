// How a film holds the light of a 3D view. WebGL2 may not draw on 32-bit floats, so these are in words.

// The means of a pixel's samples so far.
struct Means {
    // Linear light, in full precision.
    light: vec3f,
    cover: f32,
    // As in `Shaded`.
    sharp: vec3f,
    guess: vec3f,
    // The root mean square of the luminance that is not sharp.
    spread: f32,
    normal: vec3f,
    depth: f32,
}

struct PackedMeans {
    @location(0) light: vec4u,
    @location(1) guide: vec4u,
}

// What the lens is given.
struct Lit {
    // With the cover (a).
    @location(0) light: vec4f,
    // The light that is not sharp over its guess (rgb), and the depth (a).
    @location(1) ratio: vec4f,
}

// Nine bits for each channel, and an exponent that they share.
fn pack_light(light: vec3f) -> u32 {
    let exponent = clamp(ceil(log2(largest(light) + 1e-9)), -20.0, 11.0);
    let channels = vec3u(saturate(light * exp2(-exponent)) * 511.0 + 0.5);
    return channels.r | (channels.g << 9u) | (channels.b << 18u) | (u32(exponent + 20.0) << 27u);
}

fn unpack_light(word: u32) -> vec3f {
    let scale = bitcast<f32>(((word >> 27u) + 107u) << 23u) / 511.0;
    return vec3f((vec3(word) >> vec3(0u, 9u, 18u)) & vec3(511u)) * scale;
}

fn pack_normal(normal: vec3f) -> u32 {
    let parts = vec3u(clamp(normal, vec3(-1.0), vec3(1.0)) * 511.0 + 511.5);
    return parts.x | (parts.y << 10u) | (parts.z << 20u);
}

fn unpack_normal(word: u32) -> vec3f {
    return vec3f((vec3(word) >> vec3(0u, 10u, 20u)) & vec3(1023u)) / 511.0 - 1.0;
}

fn pack_means(means: Means) -> PackedMeans {
    let light = vec4(bitcast<vec3u>(means.light), pack2x16float(vec2(means.cover, min(means.spread, 6e4))));
    return PackedMeans(light, vec4(pack_light(means.sharp), pack_light(means.guess), pack_normal(means.normal), bitcast<u32>(means.depth)));
}

fn unpack_means(light: vec4u, guide: vec4u) -> Means {
    let halves = unpack2x16float(light.w);
    return Means(bitcast<vec3f>(light.xyz), halves.x, unpack_light(guide.x), unpack_light(guide.y), halves.y, unpack_normal(guide.z), bitcast<f32>(guide.w));
}
