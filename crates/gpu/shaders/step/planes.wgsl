// Reads the bit planes of a slab, 64 cells at a time. PLANES is their number.

@group(0) @binding(1) var<storage, read> cells: array<vec2u>;

// `place` is a word of a row, that row, and a layer of the slab.
fn index_of(place: vec3i) -> i32 {
    return (place.z * slab.size.y + place.y) * slab.stride + place.x;
}

fn plane_at(plane: i32, index: i32) -> vec2u {
    if plane >= PLANES {
        return NONE;
    }
    return cells[plane * slab.plane + index];
}

// There is no loop, since `wgpu` guards each so that drivers can't unroll it.
fn fading_at(index: i32) -> vec2u {
    return plane_at(1, index) | plane_at(2, index) | plane_at(3, index) | plane_at(4, index) | plane_at(5, index) | plane_at(6, index) | plane_at(7, index);
}

fn alive_at(index: i32) -> vec2u {
    return cells[index] & ~fading_at(index);
}

fn occupied_at(index: i32) -> vec2u {
    return cells[index] | fading_at(index);
}

// The cells of word `x` of a row that are within the world.
fn inside_row(x: i32) -> vec2u {
    let bits = clamp(vec2(slab.size.x - 64 * x) - vec2(0, 32), vec2(0), vec2(32));
    return select((vec2(1u) << vec2u(bits & vec2(31))) - 1u, ALL, bits == vec2(32));
}
