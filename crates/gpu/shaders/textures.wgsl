// As buffers.wgsl, for WebGL2. The words fill a texture row by row.

@group(0) @binding(1) var cells: texture_2d<u32>;
@group(0) @binding(8) var extras: texture_2d<u32>;

fn texel_of_word(index: u32) -> vec2u {
    return vec2(index & ((1u << ROW_SHIFT) - 1u), index >> ROW_SHIFT);
}

fn cell_word(index: u32) -> u32 {
    return textureLoad(cells, texel_of_word(index), 0).x;
}

fn extra_word(index: u32) -> u32 {
    return textureLoad(extras, texel_of_word(index), 0).x;
}

// WebGL2 has no instruction for this.
fn count_ones(words: vec4u) -> vec4u {
    let pairs = words - ((words >> vec4(1u)) & vec4(0x55555555u));
    let fours = (pairs & vec4(0x33333333u)) + ((pairs >> vec4(2u)) & vec4(0x33333333u));
    return (((fours + (fours >> vec4(4u))) & vec4(0x0f0f0f0fu)) * 0x01010101u) >> vec4(24u);
}
