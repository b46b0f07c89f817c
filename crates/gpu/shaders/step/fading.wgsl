// Writes the next states of 64 cells, as the engine's `fading.rs` does. `job.args.last` is the last state.

@group(0) @binding(8) var<storage, read_write> next: array<vec2u>;

// Those of the cells that have the bit of `plane`, or all of them if the last state lacks it.
fn as_last_state(plane: i32, index: i32) -> vec2u {
    if plane >= PLANES {
        return ALL;
    }
    return plane_at(plane, index) | everywhere(((job.args.last >> u32(plane)) & 1u) == 0u);
}

// Adds `carry` to one plane of the cells that age, and returns the next carry.
fn write_plane(plane: i32, index: i32, ageing: vec2u, carry: vec2u) -> vec2u {
    let bits = plane_at(plane, index);
    if plane < PLANES {
        next[plane * slab.plane + index] = ageing & (bits ^ carry);
    }
    return carry & bits;
}

// `lives` are the cells whose neighbours let them live.
fn write_next(index: i32, lives: vec2u) {
    if PLANES == 1 {
        next[index] = lives;
        return;
    }
    let odd = cells[index];
    let fading = fading_at(index);
    let expired = as_last_state(0, index) & as_last_state(1, index) & as_last_state(2, index) & as_last_state(3, index)
        & as_last_state(4, index) & as_last_state(5, index) & as_last_state(6, index) & as_last_state(7, index);
    let alive = lives & ~fading;
    let ageing = (odd | fading) & ~(alive | expired);
    next[index] = alive | (ageing & ~odd);
    let carry = write_plane(3, index, ageing, write_plane(2, index, ageing, write_plane(1, index, ageing, odd)));
    _ = write_plane(7, index, ageing, write_plane(6, index, ageing, write_plane(5, index, ageing, write_plane(4, index, ageing, carry))));
}
