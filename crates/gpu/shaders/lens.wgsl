// Turns linear light into the picture: the blur of what is out of focus, the exposure, bloom and the curve.

@group(1) @binding(0) var light: texture_2d<f32>;
@group(1) @binding(1) var smoothly: sampler;
// `Lit.ratio`, for its depth.
@group(1) @binding(2) var depths: texture_2d<f32>;
@group(1) @binding(3) var bloom: texture_2d<f32>;

// Bloom is a few ever smaller copies of the brightest light, added up. Their number and the height
// of the largest are as in src/film/sheets.rs.
const BLOOM_LEVELS = 5.0;
const BLOOM_ROWS = 96u;
const MOST_BLUR_TAPS = 200.0;

fn light_near(place: vec2f) -> vec3f {
    return textureSampleLevel(light, smoothly, place, 0.0).rgb;
}

// The largest level of the bloom. Its width in texels is the stage.
@fragment
fn gather_bloom(fragment: Fragment) -> @location(0) vec4f {
    begin_pixel(fragment);
    let size = vec2f(vec2(fragment.stage, BLOOM_ROWS));
    // Each tap is the mean of four pixels.
    let count = clamp(i32(ceil(0.75 * scene.film.y / size.y)), 2, 16);
    var sum = vec3(0.0);
    for (var index = 0; index < count * count; index++) {
        let offset = 1.5 * ((vec2f(vec2(index % count, index / count)) + 0.5) / f32(count) - 0.5);
        let exposed = light_near((fragment.position.xy + offset) / size) * scene.look.exposure;
        let peak = largest(exposed);
        sum += exposed * (peak * peak / (peak * peak + 3.0));
    }
    return vec4(sum / f32(count * count), 0.0);
}

// The next level, blurred a little. Stage 0 goes down the levels, and stage 1 comes back up.
@fragment
fn spread_bloom(fragment: Fragment) -> @location(0) vec4f {
    begin_pixel(fragment);
    let texel = 1.0 / vec2f(textureDimensions(light));
    let place = fragment.position.xy * texel * select(2.0, 0.5, fragment.stage == 1u);
    let near = texel * select(1.0, 0.6, fragment.stage == 1u);
    let across = near * vec2(1.0, -1.0);
    return vec4(light_near(place - near) + light_near(place + near) + light_near(place - across) + light_near(place + across), 0.0) / 4.0;
}

// The radius of the disc that a point at `depth` is spread over, in pixels.
fn blur_at(depth: f32) -> f32 {
    return scene.look.blur * min(abs(1.0 - scene.focus / max(depth, 1e-3)), 1.0);
}

// The light at `texel`, with that of each pixel around whose disc reaches it.
fn through_lens(texel: vec2i) -> vec4f {
    let depth = textureLoad(depths, texel, 0).a;
    let own = blur_at(depth);
    let last = vec2i(textureDimensions(light)) - 1;
    let taps = min(ceil(1.2 * scene.look.blur * scene.look.blur), MOST_BLUR_TAPS);
    var mean = textureLoad(light, texel, 0);
    var way = vec2(1.0, 0.0);
    for (var tap = 1.0; tap <= taps; tap += 1.0) {
        // They lie on a spiral, a golden angle apart.
        way = mat2x2(-0.7373689, 0.6754903, -0.6754903, -0.7373689) * way;
        let radius = scene.look.blur * sqrt(tap / taps);
        let other = clamp(texel + vec2i(round(way * radius)), vec2(0), last);
        let its_depth = textureLoad(depths, other, 0).a;
        // What is behind can't spread over what is sharp in front of it.
        let reach = select(blur_at(its_depth), min(blur_at(its_depth), 2.0 * own), its_depth > depth);
        mean = mix(mean, textureLoad(light, other, 0), saturate(reach - radius + 0.5) / (tap + 1.0));
    }
    return mean;
}

// Rolls bright light off towards white, and leaves the hue of all else alone.
fn neutral_curve(exposed: vec3f) -> vec3f {
    const KNEE = 0.7;
    let peak = max(largest(exposed), KNEE);
    let rolled = 1.0 - (1.0 - KNEE) * (1.0 - KNEE) / (peak + 1.0 - 2.0 * KNEE);
    let excess = peak - rolled;
    return mix(exposed * rolled / peak, vec3(rolled), excess / (excess + 4.0));
}

// Each channel has a toe and a shoulder, and leaks a little into the others.
fn filmic_curve(exposed: vec3f) -> vec3f {
    let leaked = mix(exposed, vec3(luminance(exposed)), 0.02);
    let squared = leaked * (leaked + 0.09);
    return min(1.04 * squared / (squared + 0.27 * leaked + 0.13), vec3(1.0));
}

@fragment
fn develop(fragment: Fragment) -> @location(0) vec4f {
    let pixel = begin_pixel(fragment);
    let seen = through_lens(vec2i(fragment.position.xy));
    let glare = textureSampleLevel(bloom, smoothly, (pixel + 0.5) / scene.film, 0.0).rgb * (scene.look.bloom / BLOOM_LEVELS);
    let exposed = seen.rgb * scene.look.exposure + glare;
    let curved = mix(neutral_curve(exposed), filmic_curve(exposed), scene.look.filmic);
    let shown = select(min(seen.rgb, vec3(1.0)), curved, has(SHADING));
    return encode(pixel, vec4(shown, alpha_of(shown, seen.a)));
}
