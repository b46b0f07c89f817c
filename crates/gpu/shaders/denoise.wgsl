// Takes the noise out of a traced picture. What it blurs is the ratio of the traced light to its
// guess, so colours, corners, glints and the sun's shadows on cells stay as sharp as they were traced.
// The blur is an edge-avoiding à-trous filter, which each pixel's variance holds back.

@group(1) @binding(0) var mean_light: texture_2d<u32>;
@group(1) @binding(1) var mean_guide: texture_2d<u32>;
@group(1) @binding(2) var ratios: texture_2d<u32>;
// `Lit.ratio` of the frame before.
@group(1) @binding(3) var history: texture_2d<f32>;

// How many variances apart two ratios can be and still be blended well.
const TOLERANCE = 12.0;
// How much faces that look different ways are kept apart.
const NORMAL_STRICTNESS = 3.0;
// The share of the ratio that each frame renews.
const RENEWAL = 0.3;

struct Ratio {
    value: vec3f,
    // Of the luminance of `value`.
    variance: f32,
    // The luminance of the guess. Weighing by it keeps the picture's light the same.
    weight: f32,
    normal: vec3f,
    depth: f32,
}

fn pack_ratio(ratio: Ratio) -> vec4u {
    let value = min(vec4(ratio.value, sqrt(ratio.variance)), vec4(6e4));
    return vec4(pack2x16float(value.rg), pack2x16float(value.ba), pack_normal(ratio.normal), pack2x16float(vec2(sqrt(ratio.weight), ratio.depth)));
}

fn ratio_at(texel: vec2i) -> Ratio {
    let words = textureLoad(ratios, clamp(texel, vec2(0), vec2i(textureDimensions(ratios)) - 1), 0);
    let value = vec4(unpack2x16float(words.x), unpack2x16float(words.y));
    let rest = unpack2x16float(words.w);
    return Ratio(value.rgb, value.a * value.a, rest.x * rest.x, unpack_normal(words.z), rest.y);
}

fn means_at(fragment: Fragment) -> Means {
    let texel = vec2i(fragment.position.xy);
    var means = unpack_means(textureLoad(mean_light, texel, 0), textureLoad(mean_guide, texel, 0));
    means.guess = max(means.guess, vec3(1e-6 + 0.01 * luminance(means.guess)));
    return means;
}

@fragment
fn divide(fragment: Fragment) -> @location(0) vec4u {
    begin_pixel(fragment);
    let means = means_at(fragment);
    let weight = luminance(means.guess);
    // Where there is only sky, what is left is the rounding of `sharp`.
    let noisy = max(means.light - means.sharp, vec3(0.0)) * f32(means.spread > 0.0);
    let count = f32(scene.sample + 1u);
    let squared = luminance(noisy) * luminance(noisy);
    // A few samples say little of their own variance, so it is taken to be larger.
    let variance = max(means.spread * means.spread - squared, 0.0) / max(count - 1.0, 1.0) + squared / (count * count);
    return pack_ratio(Ratio(noisy / means.guess, variance / (weight * weight), weight, means.normal, means.depth));
}

// Each stage reaches twice as far as the last.
@fragment
fn blur(fragment: Fragment) -> @location(0) vec4u {
    let pixel = begin_pixel(fragment);
    let texel = vec2i(fragment.position.xy);
    let stride = 1 << fragment.stage;
    let own = ratio_at(texel);
    let slope = 1.0 / max(abs(dot(own.normal, direction_through(pixel))), 0.15);
    let depth_scale = 1.0 / (1.5 * f32(stride) * own.depth / scene.focal * slope + 1.0);
    // A probe's texels are far apart, and it needs to be smooth more than it needs detail.
    let strictness = f32(!has(PROBE));
    // Where little noise is left, the far stages would blur away more true detail than noise.
    let noise = max(4.0 * sqrt(own.variance) / (luminance(own.value) + 1e-6), inverseSqrt(f32(scene.sample + 1u)));
    let reach = select(1.0, clamp(noise, 0.3, 1.0), (stride > 1) & !has(PROBE));
    var sum = vec4(own.value, 1.0) * own.weight;
    var variance = own.variance * own.weight * own.weight;
    for (var index = 0; index < 8; index++) {
        let place = index + i32(index >= 4);
        let offset = vec2(place % 3, place / 3) - 1;
        let other = ratio_at(texel + stride * offset);
        let turn = other.normal - own.normal;
        let change = luminance(other.value - own.value);
        let contrast = (other.weight - own.weight) / (other.weight + own.weight + 1e-9);
        let unlike = NORMAL_STRICTNESS * dot(turn, turn) + 4.0 * contrast * contrast + change * change / (TOLERANCE * (own.variance + other.variance) + 1e-6);
        let nearness = select(0.5, 0.7, any(offset == vec2(0))) * reach;
        let weight = other.weight * nearness * exp(-strictness * unlike - abs(other.depth - own.depth) * depth_scale);
        sum += vec4(other.value, 1.0) * weight;
        variance += other.variance * weight * weight;
    }
    let total = max(sum.a, 1e-12);
    return pack_ratio(Ratio(sum.rgb / total, variance / total / total, own.weight, own.normal, own.depth));
}

// `now`, steadied by what the same point had in the frame before. That is clamped to what the noise
// could explain, so a real change, such as a cell that has died, shows at once.
fn steadied(pixel: vec2f, now: Ratio) -> vec3f {
    let offset = scene.eye + direction_through(pixel + 0.5) * now.depth - scene.last_eye;
    let seen = offset * mat3x3(scene.last_right, scene.last_down, cross(scene.last_right, scene.last_down));
    let place = scene.centre + seen.xy * scene.focal / max(seen.z, 1e-3);
    let before = textureLoad(history, vec2i(clamp(place, vec2(0.0), scene.film - 1.0)), 0);
    let slack = select(0.02, 0.15, has(PROBE)) * now.depth + 1.0;
    let is_same = all(place >= vec2(0.0)) & all(place < scene.film) & (abs(before.a - length(offset)) < slack);
    let margin = select(0.02, 0.1, has(PROBE)) * now.value + 2.0 * sqrt(now.variance);
    let kept = clamp(before.rgb, now.value - margin, now.value + margin);
    return select(now.value, mix(kept, now.value, RENEWAL), has(HISTORY) & is_same);
}

@fragment
fn multiply(fragment: Fragment) -> Lit {
    let pixel = begin_pixel(fragment);
    let means = means_at(fragment);
    let ratio = steadied(pixel, ratio_at(vec2i(fragment.position.xy)));
    return Lit(vec4(means.sharp + means.guess * ratio, means.cover), vec4(ratio, means.depth));
}
