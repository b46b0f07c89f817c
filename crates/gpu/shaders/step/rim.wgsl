// Gathers the live cells that a 2D world with a twisted boundary sees around it. It is run on each slab in turn.
//
// The bits of the rim are the row above the world and the row below, laid out as rows are, and then
// the cells to the west and the east of each row from -1 to the height.

struct Args {
    unused: u32,
}

// The cell that each bit shows, or (0, -1) for none.
@group(0) @binding(2) var<storage, read> sources: array<vec2i>;
@group(0) @binding(8) var<storage, read_write> rim: array<u32>;

fn work(index: i32) {
    var word = select(rim[index], 0u, slab.first == 0);
    for (var bit = 0; bit < 32; bit++) {
        let cell = sources[32 * index + bit] - vec2(0, slab.first);
        if cell.y >= 0 && cell.y < slab.layers {
            word |= u32(meets(alive_at(index_of(vec3(cell.x >> 6u, 0, cell.y))), bit_at(cell.x & 63))) << u32(bit);
        }
    }
    rim[index] = word;
}
