// The cells of an elements world. `extras` has a clearance for each brick, then a light for each
// brick, the looks of every kind of cell, and in 3D where the gas is, as src/draw/grains.rs writes them.

const LOOKS = 65536u;

const NOTHING = 0u;
const OPAQUE = 1u;
const CLEAR = 2u;
const HAZE = 3u;
const FLAME = 4u;

struct Grain {
    colour: vec3f,
    kind: u32,
    // The glow of what is OPAQUE or a FLAME, and the opacity of the rest.
    amount: f32,
    // From 0 when it lies still, to 1 just after a drop.
    stir: f32,
}

fn grain_at(cell: vec3i) -> Grain {
    let inside = clamp(cell, scene.clip_low, scene.clip_high - 1);
    let bits = select(0u, cell_word(u32((inside.z * scene.size.y + inside.y) * scene.size.x + inside.x)), all(inside == cell) & !is_in_corner(cell));
    let bricks = brick_counts();
    let word = extra_word(2u * u32(bricks.x * bricks.y * bricks.z) + (((bits & 255u) << 8u) | ((bits >> 8u) & 224u) | ((bits >> 19u) & 31u)));
    let root = unpack4x8unorm(word).rgb;
    return Grain(root * root, word >> 29u, f32((word >> 24u) & 31u) / 31.0, min(1.0, f32((bits >> 24u) & 15u) / 9.0));
}

// The light that glowing cells cast on a brick (rgb), and in 2D whether there is gas near it (a).
fn light_of(brick: vec3i) -> vec4f {
    let bricks = brick_counts();
    let inside = clamp(brick, vec3(0), bricks - 1);
    let roots = unpack4x8unorm(extra_word(u32(((bricks.z + inside.z) * bricks.y + inside.y) * bricks.x + inside.x)));
    return roots * roots;
}

// In bricks.
fn among_bricks(place: vec3f) -> vec3f {
    return place * vec3f(brick_counts()) / vec3f(scene.size);
}

// That light at `place` of one layer of bricks.
fn light_in_layer(place: vec2f, z: i32) -> vec3f {
    let first = vec3(vec2i(floor(place - 0.5)), z);
    let t = fract(place - 0.5);
    return mix(mix(light_of(first), light_of(first + vec3(1, 0, 0)), t.x), mix(light_of(first + vec3(0, 1, 0)), light_of(first + vec3(1, 1, 0)), t.x), t.y).rgb;
}

// The light that a cell of gas gives (rgb), and its opacity (a), where `light` falls on it.
fn gas_of(grain: Grain, light: vec3f) -> vec4f {
    let haze = vec4(grain.colour * light, 1.0) * f32(grain.kind == HAZE);
    return grain.amount * (haze + vec4(grain.colour * 1.25, 0.8) * f32(grain.kind == FLAME));
}
