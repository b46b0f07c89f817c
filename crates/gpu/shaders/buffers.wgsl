// Reads the cells from storage buffers, with whole.wgsl or slabs.wgsl. textures.wgsl does the same on a device that has none.

@group(0) @binding(1) var<storage, read> cells: array<u32>;
@group(0) @binding(8) var<storage, read> extras: array<u32>;

// For states with AGES, a word of four bit planes of ages. See clearance.wgsl and grains.wgsl for
// the other kinds of cell.
fn extra_word(index: u32) -> u32 {
    return extras[index];
}

fn count_ones(words: vec4u) -> vec4u {
    return countOneBits(words);
}
