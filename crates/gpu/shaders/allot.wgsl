// Shares out a picture's paths by the noise in its first few. The sky needs none, and a crowd of
// small metal cells needs many, since no blur can tell their noise from their detail.

@group(1) @binding(0) var mean_light: texture_2d<u32>;
@group(1) @binding(1) var mean_guide: texture_2d<u32>;
@group(1) @binding(4) var needs: texture_2d<u32>;

// As in src/draw/pass.rs: the paths that there are to share for each pixel, and the most that one can take.
const SPARE_PATHS = 12.0;
const EXTRA_RAYS = 60.0;
// The denoiser does well on a flat surface, so noise there counts for only this share.
const FLAT_SHARE = 0.2;
// So many pixels stand for all. Mesa's software driver allows 65,535 turns of a loop.
const POLLED = 4096u;
const BISECTIONS = 10;

// About how much noise a pixel shows on the screen, judged by the 5x5 around it.
@fragment
fn weigh(fragment: Fragment) -> @location(0) vec4u {
    begin_pixel(fragment);
    var light = 0.0;
    var variance = 0.0;
    var normal = vec3(0.0);
    for (var index = 0; index < 25; index++) {
        let offset = vec2(index % 5, index / 5) - 2;
        let texel = clamp(vec2i(fragment.position.xy) + offset, vec2(0), vec2i(textureDimensions(mean_light)) - 1);
        let means = unpack_means(textureLoad(mean_light, texel, 0), textureLoad(mean_guide, texel, 0));
        let weights = select(vec2(0.25), vec2(0.125), abs(offset) == vec2(2));
        let weight = weights.x * weights.y;
        light += weight * luminance(means.sharp + means.noisy) * scene.look.exposure;
        variance += weight * means.spread * means.spread;
        normal += weight * means.normal;
    }
    // The screen shows about the square root of dim light, and rolls bright light off.
    let noise = scene.look.exposure * sqrt(variance / (light + 0.005)) / (1.0 + light);
    let roughness = saturate(1.5 * sqrt(saturate(1.0 - dot(normal, normal))));
    return vec4(bitcast<u32>(noise * mix(FLAT_SHARE, 1.0, roughness)));
}

fn mean_quota(rate: f32) -> f32 {
    let size = vec2f(textureDimensions(needs));
    var sum = 0.0;
    for (var index = 0u; index < POLLED; index++) {
        let place = vec2f((index * vec2(0xc13fa9a9u, 0x91e10da5u)) >> vec2(16u)) / 65536.0;
        sum += min(rate * bitcast<f32>(textureLoad(needs, vec2i(place * size), 0).x), EXTRA_RAYS);
    }
    return sum / f32(POLLED);
}

// The highest rate that the spare paths can pay for, less a margin for the error of the poll.
@fragment
fn allot(fragment: Fragment) -> @location(0) vec4u {
    // It has no use for the scene, but every painter is given it as group 0.
    begin_pixel(fragment);
    // Powers of two. At the highest, the faintest noise that can be seen gets all the paths.
    var bounds = vec2(-2.0, 14.0);
    for (var turn = 0; turn < BISECTIONS; turn++) {
        let middle = 0.5 * (bounds.x + bounds.y);
        bounds = select(vec2(bounds.x, middle), vec2(middle, bounds.y), mean_quota(exp2(middle)) < 0.98 * SPARE_PATHS);
    }
    return vec4(bitcast<u32>(exp2(bounds.x)));
}
