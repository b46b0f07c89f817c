// Reads the channels and the layers of a formula's world, across its boundary. The axes are the world's own.
//
// SEAMS has 0 for each axis that ends in walls, 1 if its ends join, and 2 if they join reversed.
// Every `Args` begins with the `size` of the world.

@group(0) @binding(1) var<storage, read> channels: array<u32>;
// All that a slider or a number in the text can change, so that neither compiles anything.
@group(0) @binding(2) var<storage, read> table: array<i32>;
// The layers, if the kernel IS_LAST and writes the results. Any other writes among the layers themselves.
@group(0) @binding(3) var<storage, read> layers: array<u32>;
@group(0) @binding(8) var<storage, read_write> written: array<u32>;

fn number(at: i32) -> f32 {
    return bitcast<f32>(table[at]);
}

fn offset(at: i32) -> vec3i {
    return vec3(table[at], table[at + 1], table[at + 2]);
}

fn is_finite(value: f32) -> bool {
    return (bitcast<u32>(value) & 0x7f800000u) != 0x7f800000u;
}

// The index of the cell that is seen at `place`, as the engine's `Boundary::resolve` has it, or -1 beyond a wall.
fn index_at(place: vec3i) -> i32 {
    let size = job.args.size;
    // Dividing whole numbers is slow, and this is half a cell from any rounding.
    let crossings = vec3i(floor((vec3f(place) + 0.5) / vec3f(size)));
    let is_odd = (crossings & vec3(1)) != vec3(0);
    let ahead = place - crossings * size;
    let back = size - 1 - ahead;
    var cell = ahead;
    if IS_SPHERE {
        let folded = select(ahead.xy, back.xy, is_odd.xy);
        cell = vec3(select(folded, folded.yx, is_odd.x != is_odd.y), 0);
    } else {
        cell = select(ahead, back, vec3(is_odd.y && SEAMS.y == 2, is_odd.x && SEAMS.x == 2, false));
    }
    let is_walled = any(select(vec3(0), crossings, SEAMS == vec3(0)) != vec3(0));
    return select((cell.z * size.y + cell.y) * size.x + cell.x, -1, is_walled);
}

// Each of these reads a cell of what begins at the word `first`. An `index` of -1 gives 0.

fn state_at(first: i32, index: i32) -> f32 {
    let word = channels[first + (max(index, 0) >> 2u)];
    return select(f32((word >> (8u * u32(index & 3))) & 255u), 0.0, index < 0);
}

fn field_at(first: i32, index: i32) -> f32 {
    return select(bitcast<f32>(channels[first + max(index, 0)]), 0.0, index < 0);
}

fn layer_at(first: i32, index: i32) -> f32 {
    var word: u32;
    if IS_LAST {
        word = layers[first + max(index, 0)];
    } else {
        word = written[first + max(index, 0)];
    }
    return select(bitcast<f32>(word), 0.0, index < 0);
}

// A field if `source` is below 0, which begins at the word -1 - `source`, and otherwise a layer.
fn float_at(source: i32, index: i32) -> f32 {
    if source < 0 {
        return field_at(-1 - source, index);
    }
    return layer_at(source, index);
}
