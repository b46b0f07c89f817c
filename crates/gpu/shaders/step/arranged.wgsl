// Steps an isotropic or MAP rule, by looking up each cell's 3x3 square. A thread takes one word through RUN rows.

struct Args {
    last: u32,
}

// 1 or 0 for each square, in which bit x + 3y is the cell at (x, y) - 1.
@group(0) @binding(5) var<storage, read> outcomes: array<u32>;

// A row in quarters of 16 cells, each with the cell on either side.
fn quarters(row: Row) -> vec4u {
    // Only `east` has what lies beyond the end of the row.
    let low = (row.west & vec2(3u)) | (row.east << vec2(2u));
    return vec4(low.x, row.east.x >> 14u, low.y, row.east.y >> 14u);
}

fn lives(above: vec4u, level: vec4u, below: vec4u) -> vec2u {
    var bits = vec4(0u);
    for (var cell = vec4(0u); cell.x < 16u; cell += 1u) {
        let seven = vec4(7u);
        let square = ((above >> cell) & seven) + 8u * ((level >> cell) & seven) + 64u * ((below >> cell) & seven);
        bits |= vec4(outcomes[square.x], outcomes[square.y], outcomes[square.z], outcomes[square.w]) << cell;
    }
    return bits.xz | (bits.yw << vec2(16u));
}

fn work(index: i32) {
    var place = unravel(index, vec2(slab.stride, 1)) * vec3(1, 1, RUN);
    let end = min(place.z + RUN, slab.layers);
    take_word(place.x);
    var above = quarters(row_at(0, place.z - 1));
    var level = quarters(row_at(0, place.z));
    for (; place.z < end; place.z++) {
        let below = quarters(row_at(0, place.z + 1));
        write_next(index_of(place), lives(above, level, below) & inside_row(place.x));
        above = level;
        level = below;
    }
}
