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

// The cells of the word at `index` that show.
fn shown_in(index: u32) -> u32 {
    let word = alive_and_fading(index);
    return word.x | select(0u, word.y, has(FADING));
}

// The cells of the word at `first` that are drawn, with those that are shrinking away.
fn drawn_from(first: vec3i) -> u32 {
    let unclipped = lowest_bits(scene.clip_high.x - first.x) & ~lowest_bits(scene.clip_low.x - first.x);
    if unclipped == 0u || any(first.yz < scene.clip_low.yz) || any(first.yz >= scene.clip_high.yz) {
        return 0u;
    }
    let across_corner = lowest_bits(scene.corner_high.x - first.x) & ~lowest_bits(scene.corner_low.x - first.x);
    let cut = select(0u, across_corner, is_in_corner(vec3(scene.corner_low.x, first.yz)));
    var word = 0u;
    for (var generation = 0u; generation <= min(scene.earlier, 1u); generation++) {
        word |= shown_in(generation * scene.earlier + word_index(first));
    }
    return word & unclipped & ~cut;
}

@fragment
fn make_brick(row: Row) -> @location(0) vec2u {
    read_scene(u32(row.texel.x < 0.0));
    let texel = vec2i(row.texel.xy);
    let chunk = vec3((texel.x >> 3u) & (scene.chunks.x - 1), row.yz);
    let first = 16 * chunk + 4 * vec3(texel & vec2(3), ((texel.x >> 2u) & 1) | ((texel.y >> 1u) & 2));
    var mask = vec2(0u);
    for (var index = 0; index < 16; index++) {
        let word = drawn_from(vec3(first.x & ~31, first.y + (index & 3), first.z + (index >> 2u)));
        let four = ((word >> u32(first.x & 31)) & 15u) << (4u * u32(index & 7));
        mask |= four * vec2(u32(index < 8), u32(index >= 8));
    }
    return mask;
}

@fragment
fn make_chunk(row: Row) -> @location(0) vec2u {
    var mask = vec2(0u);
    for (var index = 0; index < 64; index++) {
        let texel = texel_of_brick(vec2i(row.texel.xy), vec3(index, index >> 2u, index >> 4u));
        let bit = u32(any(textureLoad(bricks, texel, 0).xy != vec2(0u))) << u32(index & 31);
        mask |= bit * vec2(u32(index < 32), u32(index >= 32));
    }
    return mask;
}
