// Where the occupancy pyramid is in its textures.
//
// A brick is 4x4x4 cells and a chunk 4x4x4 bricks. Each is a 64-bit mask, in which bit x + 4y + 16z
// says whether that part has anything to draw. The textures are flat, since WebGL2 and WebGPU differ
// in how a layer of a solid one is drawn on. Chunks follow each other row by row, and a chunk's
// bricks fill 8x8 texels.

@group(0) @binding(2) var bricks: texture_2d<u32>;
@group(0) @binding(3) var chunks: texture_2d<u32>;

const ATLAS_SHIFT = ROW_SHIFT - 3u;

fn texel_of_chunk(chunk: vec3i) -> vec2i {
    let index = (chunk.z * scene.chunks.y + chunk.y) * scene.chunks.x + chunk.x;
    return vec2(index & ((1 << ATLAS_SHIFT) - 1), index >> ATLAS_SHIFT);
}

// `chunk` is the texel of the chunk that `brick` is in.
fn texel_of_brick(chunk: vec2i, brick: vec3i) -> vec2i {
    return chunk * 8 + (brick.xy & vec2(3)) + 4 * vec2(brick.z & 1, (brick.z >> 1u) & 1);
}
