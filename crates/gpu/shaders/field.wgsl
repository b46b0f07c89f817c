// The colour of a continuous 2D world at any place.

// With `colour_by` as this, the values are growth, and a half is none.
const GROWTH = 2u;
// The most samples along each side of a pixel that covers many cells.
const MOST_SAMPLES = 4;

// The value at `place` (z), and its slope across and down (xy).
fn smooth_at(place: vec2f) -> vec3f {
    let first = vec3(vec2i(floor(place - 0.5)) - 1, 0);
    let t = fract(place - 0.5);
    let rows = mat4x4(four_from(first), four_from(first + vec3(0, 1, 0)), four_from(first + vec3(0, 2, 0)), four_from(first + vec3(0, 3, 0)));
    let soft = dot(near(t.x) * rows, near(t.y));
    return vec3(
        dot(slope_of_near(t.x) * rows, near(t.y)),
        dot(near(t.x) * rows, slope_of_near(t.y)),
        mix(dot(through(t.x) * rows, through(t.y)), soft, 0.4),
    );
}

fn mean_at(place: vec2f, side: f32) -> f32 {
    let count = min(i32(ceil(side)), MOST_SAMPLES);
    let span = min(vec2(side), vec2f(scene.size.xy));
    var sum = 0.0;
    for (var index = 0; index < count * count; index++) {
        let offset = (vec2f(vec2(index % count, index / count)) + 0.5) / f32(count) - 0.5;
        sum += value_of(vec3(vec2i(floor(place + offset * span)), 0));
    }
    return sum / f32(count * count);
}

// A faint grid of dots fixed to the world, so that a creature is seen to move while the camera
// follows it.
fn backdrop(place: vec2f, pixels: f32) -> vec3f {
    let size = vec2f(scene.size.xy);
    let spacing = size / max(vec2(1.0), round(size / exp2(ceil(log2(max(4.0, 28.0 / pixels))))));
    let gap = length((fract(place / spacing) - 0.5) * spacing) * pixels;
    return mix(BOARD, 1.6 * GRID, saturate(1.8 - gap) * f32(has(STAGE)));
}

// The colour at `seen`, where a cell is `pixels` wide.
fn board_at(seen: vec2f, pixels: f32) -> vec3f {
    // The pipelines for every kind of cell take the same bindings.
    _ = extra_word(0u);
    let size = vec2f(scene.size.xy);
    if !has(QUILT) && any(abs(seen - board_corner() - size / 2.0) > size / 2.0) {
        return OUTSIDE * paper;
    }
    let place = seen - floor(seen / size) * size;
    var here: vec3f;
    if pixels >= 0.8 {
        here = smooth_at(place);
    } else {
        here = vec3(0.0, 0.0, mean_at(place, 1.0 / pixels));
    }
    here /= scene.crowded;
    let value = saturate(here.z);
    var colour = colour_at(vec3(place, 0.5), 1.0 - value);
    if has(SHADING) {
        let normal = normalize(vec3(-here.xy * 3.2, 1.0));
        let lit = dot(normal, vec3(-0.45, -0.55, 0.70));
        let glint = pow(saturate(dot(normal, vec3(-0.30, -0.36, 0.883))), 40.0);
        colour = colour * (0.3 + saturate(lit)) + 0.35 * glint * sqrt(value);
    }
    if scene.colour_by == GROWTH {
        let to_level = abs(here.z - 0.5) / max(length(here.xy), 1e-4) * pixels;
        colour = mix(colour, vec3(1.0), 0.7 * saturate(1.2 - to_level));
    }
    cover = smoothstep(0.0, 0.2, value);
    return mix(paper * backdrop(place, pixels), min(colour, vec3(1.0)), cover);
}
