// For Larger than Life, copies the live cells of a band of rows, with all that they see around
// them, so that ranged.wgsl need not mind the boundary. It is run on each slab that has any of them.

struct Args {
    // The first row of the world that it holds, which may be negative.
    top: i32,
    // The 32-bit words in a row of the band, and before its first cell.
    stride: i32,
    margin: i32,
}

@group(0) @binding(8) var<storage, read_write> band: array<u32>;

// The live cells among the 32 from `x`, which is a multiple of that.
fn half_word(x: i32, layer: i32) -> u32 {
    return alive_at(index_of(vec3(x >> 6u, 0, layer)))[(x >> 5u) & 1];
}

fn work(index: i32) {
    let first = 32 * (index % job.args.stride - job.args.margin);
    let y = job.args.top + index / job.args.stride;
    let own_y = wrapped(y, slab.size.z);
    let layer = own_y - slab.first;
    if own_y != y && !WRAPS_ALL {
        band[index] = 0u;
    } else if layer < 0 || layer >= slab.layers {
        return;
    } else if first >= 0 && first + 32 <= slab.size.x {
        band[index] = half_word(first, layer);
    } else {
        var word = 0u;
        for (var bit = 0; bit < 32; bit++) {
            let x = wrapped(first + bit, slab.size.x);
            let is_seen = WRAPS_ROWS || x == first + bit;
            word |= ((half_word(x & ~31, layer) >> u32(x & 31)) & u32(is_seen)) << u32(bit);
        }
        band[index] = word;
    }
}
