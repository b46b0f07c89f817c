// How a film holds the light of a 3D view. WebGL2 may not draw on 32-bit floats, so these are in words.

// The means of a pixel's samples so far.
struct Means {
    // Linear light, in two parts: `Shaded.sharp`, and the rest.
    sharp: vec3f,
    noisy: vec3f,
    // At `noisy`.
    guess: vec3f,
    cover: f32,
    // How far the luminance of one path strays from what the others foretold, as a root mean square.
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

// The guess, with enough in each channel to divide by.
fn divisor(means: Means) -> vec3f {
    return max(means.guess, vec3(1e-6 + 0.01 * luminance(means.guess)));
}

// Five bits of exponent reach from here to past `LARGEST_PACKED`.
const TINY = 1.0 / 1048576.0;
const LARGEST_PACKED = 4000.0;
const DEPTH_UNIT = 16.0;

// Floats of so many `bits`, with no sign. A running mean needs them rounded to the nearest, which `pack2x16float` does not promise.
fn shortened(values: vec3f, bits: u32) -> vec3u {
    let whole = bitcast<vec3u>(clamp(values, vec3(0.0), vec3(LARGEST_PACKED)) + TINY) - (107u << 23u);
    return (whole + (1u << (27u - bits))) >> vec3(28u - bits);
}

fn lengthened(short: vec3u, bits: u32) -> vec3f {
    return bitcast<vec3f>((short << vec3(28u - bits)) + (107u << 23u)) - TINY;
}

fn pack_normal(normal: vec3f) -> u32 {
    let parts = vec3u(clamp(normal, vec3(-1.0), vec3(1.0)) * 511.0 + 511.5);
    return parts.x | (parts.y << 10u) | (parts.z << 20u);
}

fn unpack_normal(word: u32) -> vec3f {
    return vec3f((vec3(word) >> vec3(0u, 10u, 20u)) & vec3(1023u)) / 511.0 - 1.0;
}

fn pack_means(means: Means) -> PackedMeans {
    let noisy = shortened(means.noisy, 21u);
    let last_bits = (noisy & vec3(1023u)) << vec3(0u, 10u, 20u);
    let light = vec4((shortened(means.sharp, 21u) << vec3(11u)) | (noisy >> vec3(10u)), last_bits.x | last_bits.y | last_bits.z);
    let rest = shortened(vec3(means.cover, means.spread, means.depth / DEPTH_UNIT), 16u);
    return PackedMeans(light, vec4(shortened(means.guess, 16u) | (rest << vec3(16u)), pack_normal(means.normal)));
}

fn unpack_means(light: vec4u, guide: vec4u) -> Means {
    let last_bits = (light.www >> vec3(0u, 10u, 20u)) & vec3(1023u);
    let noisy = lengthened(((light.xyz & vec3(2047u)) << vec3(10u)) | last_bits, 21u);
    let guess = lengthened(guide.xyz & vec3(65535u), 16u);
    let rest = lengthened(guide.xyz >> vec3(16u), 16u);
    return Means(lengthened(light.xyz >> vec3(11u), 21u), noisy, guess, rest.x, rest.y, unpack_normal(guide.w), rest.z * DEPTH_UNIT);
}
