// Builds the occupancy pyramid that rays skip through, as atlas.wgsl lays it out.

// The chunks that are being built, and the size of the texture of chunks.
struct Rebuild {
    first: vec3i,
    count: vec3i,
    texels: vec2i,
}

@group(0) @binding(9) var<uniform> rebuild: Rebuild;

// A row of chunks along x, which is side by side in the textures too.
struct Row {
    @builtin(position) texel: vec4f,
    @location(0) @interpolate(flat) yz: vec2i,
}

struct Node {
    @location(0) mask: vec2u,
    @location(1) mist: vec2f,
}

@vertex
fn cover_row(@builtin(vertex_index) index: u32) -> Row {
    read_scene(0u);
    let row = i32(index / 6u);
    let first = rebuild.first + vec3(0, row % rebuild.count.y, row / rebuild.count.y);
    // The corners of two triangles, as bits.
    let corner = vec2i((vec2(0x32u, 0x2cu) >> vec2(index % 6u)) & vec2(1u));
    let share = vec2f(texel_of_chunk(first) + corner * vec2(rebuild.count.x, 1)) / vec2f(rebuild.texels);
    return Row(vec4(share.x * 2.0 - 1.0, 1.0 - share.y * 2.0, 0.0, 1.0), first.yz);
}

// The cells of the word at `first` that are drawn (x) and alive (y).
fn drawn_and_alive(first: vec3i) -> vec2u {
    let unclipped = lowest_bits(scene.clip_high.x - first.x) & ~lowest_bits(scene.clip_low.x - first.x);
    if unclipped == 0u || any(first.yz < scene.clip_low.yz) || any(first.yz >= scene.clip_high.yz) {
        return vec2(0u);
    }
    let word = alive_and_fading(word_index(first));
    let across_corner = lowest_bits(scene.corner_high.x - first.x) & ~lowest_bits(scene.corner_low.x - first.x);
    let cut = select(0u, across_corner, is_in_corner(vec3(scene.corner_low.x, first.yz)));
    return vec2(word.x | select(0u, word.y, has(FADING)), word.x) & vec2(unclipped & ~cut);
}

@fragment
fn make_brick(row: Row) -> Node {
    read_scene(u32(row.texel.x < 0.0));
    let texel = vec2i(row.texel.xy);
    let chunk = vec3((texel.x >> 3u) & (scene.chunks.x - 1), row.yz);
    let first = 16 * chunk + 4 * vec3(texel & vec2(3), ((texel.x >> 2u) & 1) | ((texel.y >> 1u) & 2));
    // Each is the drawn cells (x) and the live ones (y) of two layers.
    var near = vec2(0u);
    var far = vec2(0u);
    for (var index = 0; index < 16; index++) {
        let word = drawn_and_alive(vec3(first.x & ~31, first.y + (index & 3), first.z + (index >> 2u)));
        let four = ((word >> vec2(u32(first.x & 31))) & vec2(15u)) << vec2(4u * u32(index & 7));
        near |= four * u32(index < 8);
        far |= four * u32(index >= 8);
    }
    let counts = count_ones(vec4(near, far));
    return Node(vec2(near.x, far.x), vec2f(counts.xy + counts.zw) / 64.0);
}

@fragment
fn make_chunk(row: Row) -> Node {
    var node = Node();
    for (var index = 0; index < 64; index++) {
        let texel = texel_of_brick(vec2i(row.texel.xy), vec3(index, index >> 2u, index >> 4u));
        let bit = u32(any(textureLoad(bricks, texel, 0).xy != vec2(0u))) << u32(index & 31);
        node.mask |= bit * vec2(u32(index < 32), u32(index >= 32));
        node.mist += textureLoad(brick_mist, texel, 0).xy / 64.0;
    }
    return node;
}
