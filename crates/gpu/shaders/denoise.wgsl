// Takes the noise out of a traced picture. What it blurs is the ratio of the traced light to its
// guess, so colours, corners, glints and the sun's shadows on cells stay as sharp as they were traced.
// The blur is an edge-avoiding à-trous filter, which each pixel's variance holds back.

@group(1) @binding(0) var mean_light: texture_2d<u32>;
@group(1) @binding(1) var mean_guide: texture_2d<u32>;
@group(1) @binding(2) var ratios: texture_2d<u32>;
// `Lit.ratio` of the frame before.
@group(1) @binding(3) var history: texture_2d<f32>;

// A few paths say little of their own variance, so they count as having strayed by this many more squares of their mean.
const DOUBT = 40.0;
// Added to a ratio when its noise is judged, since paths that all came to nothing are no surer than others.
const DIM = 0.01;
// The least blotch shows on a bare floor, so noise there counts so many times over.
const FLOOR_NOISE = 6.0;
// How much two pixels are kept apart by a difference in their normals, their guesses and their depths.
const NORMAL_STRICTNESS = 3.0;
const GUESS_STRICTNESS = 100.0;
const DEPTH_STRICTNESS = 0.15;
// How much noise relaxes the first two.
const LENIENCE = 5.0;
// With this much noise, as a share of the ratio, a blur does as much harm as good.
const SLIGHT_NOISE = 0.04;
// For the first blur and for the others: the weight of a neighbour, how much a difference in the
// ratios takes from it, and how much it loses for each pixel that has faces of several kinds.
const NEARNESS = vec2(0.7, 0.6);
const RATIO_STRICTNESS = vec2(0.064, 0.38);
const EDGE_STRICTNESS = vec2(0.05, 0.8);
// The share of the ratio that each frame renews.
const RENEWAL = 0.3;

struct Ratio {
    value: vec3f,
    // The mean of its three channels'.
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
    return unpack_means(textureLoad(mean_light, texel, 0), textureLoad(mean_guide, texel, 0));
}

@fragment
fn divide(fragment: Fragment) -> @location(0) vec4u {
    begin_pixel(fragment);
    let means = means_at(fragment);
    let ratio = means.noisy / divisor(means);
    let weight = luminance(divisor(means));
    let paths = paths_at(vec2i(fragment.position.xy));
    // Each channel is taken to stray by the same share as the luminance does.
    let straying = min(means.spread / (luminance(means.noisy) + 1e-9), paths);
    let variance = dot(ratio + DIM, ratio + DIM) / 3.0 * (straying * straying * mix(FLOOR_NOISE, 1.0, means.cover) + DOUBT / paths) / paths;
    return pack_ratio(Ratio(ratio, variance, weight, means.normal, means.depth));
}

// Each stage reaches twice as far as the last.
@fragment
fn blur(fragment: Fragment) -> @location(0) vec4u {
    let pixel = begin_pixel(fragment);
    let texel = vec2i(fragment.position.xy);
    let stride = 1 << fragment.stage;
    let by_stage = select(vec2(1.0, 0.0), vec2(0.0, 1.0), stride > 1);
    let own = ratio_at(texel);
    let slope = 1.0 / max(abs(dot(own.normal, direction_through(pixel))), 0.15);
    // A probe's texels are far apart, and it needs to be smooth more than it needs detail.
    let strictness = f32(!has(PROBE));
    let depth_scale = mix(1.0, DEPTH_STRICTNESS, strictness) / (1.5 * f32(stride) * own.depth / scene.focal * slope + 1.0);
    let noise = sqrt(own.variance) / (luminance(own.value) + DIM);
    let worth = noise * noise / (noise * noise + SLIGHT_NOISE * SLIGHT_NOISE);
    let nearness = mix(0.7, dot(NEARNESS, by_stage) * worth, strictness);
    // Past a finished picture's 16 paths, small faces have ever more true detail to lose.
    let edge_strictness = dot(EDGE_STRICTNESS, by_stage) + 0.5 * max(log2(f32(even_paths()) / 16.0), 0.0);
    let lenience = 1.0 + LENIENCE * noise;
    var sum = vec4(own.value, 1.0) * own.weight;
    var variance = own.variance * own.weight * own.weight;
    for (var index = 0; index < 8; index++) {
        let place = index + i32(index >= 4);
        let offset = vec2(place % 3, place / 3) - 1;
        let other = ratio_at(texel + stride * offset);
        let turn = other.normal - own.normal;
        let contrast = (other.weight - own.weight) / (other.weight + own.weight + 1e-9);
        let edginess = max(2.0 - dot(own.normal, own.normal) - dot(other.normal, other.normal), 0.0);
        let unlike = (NORMAL_STRICTNESS * dot(turn, turn) + GUESS_STRICTNESS * contrast * contrast) / lenience + edge_strictness * edginess;
        let change = other.value - own.value;
        let surprise = 1.0 + strictness * dot(RATIO_STRICTNESS, by_stage) * dot(change, change) / (3.0 * (own.variance + other.variance) + 1e-6);
        let apart = strictness * unlike + abs(other.depth - own.depth) * depth_scale;
        let weight = other.weight * nearness * select(0.65, 1.0, any(offset == vec2(0))) * exp(-apart) / (surprise * surprise);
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
    // What `divide` added to the variance would let a change linger, so about that much is taken off again.
    let paths = f32(even_paths());
    let variance = now.variance * (paths + 2.0) / (paths + 2.0 * DOUBT);
    let margin = select(0.02, 0.1, has(PROBE)) * now.value + 2.0 * sqrt(variance);
    let kept = clamp(before.rgb, now.value - margin, now.value + margin);
    return select(now.value, mix(kept, now.value, RENEWAL), has(HISTORY) & is_same);
}

@fragment
fn multiply(fragment: Fragment) -> Lit {
    let pixel = begin_pixel(fragment);
    let means = means_at(fragment);
    let ratio = steadied(pixel, ratio_at(vec2i(fragment.position.xy)));
    return Lit(vec4(means.sharp + divisor(means) * ratio, means.cover), vec4(ratio, means.depth));
}

// The light as it was traced, and the cover, as the bits of floats.
@fragment
fn add_up(fragment: Fragment) -> @location(0) vec4u {
    begin_pixel(fragment);
    let means = means_at(fragment);
    return bitcast<vec4u>(vec4(means.sharp + means.noisy, means.cover));
}
