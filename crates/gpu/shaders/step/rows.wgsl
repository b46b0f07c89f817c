// The live cells around a word, across the boundary and across slabs.
//
// IS_SOLID says whether layers have several rows. WRAPS_ROWS joins the ends of each row, and
// WRAPS_ALL the other sides. If IS_TWISTED, all that lies outside is in `rim`. If IS_SPLIT, the
// layers on either side of the slab are in `earlier` and `later`.

@group(0) @binding(2) var<storage, read> earlier: array<vec2u>;
@group(0) @binding(3) var<storage, read> later: array<vec2u>;
// As rim.wgsl lays it out.
@group(0) @binding(4) var<storage, read> rim: array<u32>;

// For 64 cells, whether each is alive, and the cell on either side of it.
struct Row {
    west: vec2u,
    middle: vec2u,
    east: vec2u,
}

struct Layer {
    north: Row,
    level: Row,
    south: Row,
}

// The word of a row that this thread works on, and those on either side.
var<private> words: vec3i;
// The bit of the western word that is next to it, and the bit at which the eastern one's first cell comes in.
var<private> west_bit: vec2u;
var<private> east_bit: vec2u;

fn take_word(x: i32) {
    let is_first = x == 0;
    let is_last = x == slab.stride - 1;
    let last_bit = bit_at((slab.size.x - 1) & 63);
    words = vec3(select(x - 1, slab.stride - 1, is_first), x, select(x + 1, 0, is_last));
    west_bit = select(bit_at(63), last_bit & everywhere(WRAPS_ROWS), is_first);
    east_bit = select(bit_at(63), last_bit & everywhere(WRAPS_ROWS || IS_TWISTED), is_last);
}

// The live cells of a word of the slab that is on this `side` of ours: -1, 0 or 1.
fn alive_in(side: i32, index: i32) -> vec2u {
    if !IS_SPLIT || side == 0 {
        return alive_at(index);
    }
    var alive = NONE;
    for (var plane = 0; plane < PLANES; plane++) {
        let at = plane * slab.plane + index;
        let bits = select(later[at], earlier[at], side < 0);
        alive = select(alive & ~bits, bits, plane == 0);
    }
    return alive;
}

fn rim_word(index: i32) -> vec2u {
    return vec2(rim[2 * index], rim[2 * index + 1]);
}

fn rim_has(bit: i32) -> bool {
    return ((rim[bit >> 5u] >> u32(bit & 31)) & 1u) == 1u;
}

// `y` and `layer` may each be one step outside the world, or the slab.
fn row_at(y: i32, layer: i32) -> Row {
    let z = slab.first + layer;
    let is_outside = z < 0 || z >= slab.size.z;
    let side = i32(layer >= slab.layers) - i32(layer < 0);
    let last_of_earlier = select(slab.thickness - 1, (slab.size.z - 1) % slab.thickness, z < 0);
    let own_y = select(select(y, 0, y >= slab.size.y), slab.size.y - 1, y < 0);
    let first = index_of(vec3(0, own_y, select(select(layer, 0, side > 0), last_of_earlier, side < 0)));
    let seen = everywhere(WRAPS_ALL || (own_y == y && !is_outside));
    var west = alive_in(side, first + words.x) & seen;
    var middle = alive_in(side, first + words.y) & seen;
    var east = alive_in(side, first + words.z) & seen;
    if IS_TWISTED && is_outside {
        let row = select(slab.stride, 0, z < 0);
        west = rim_word(row + words.x);
        middle = rim_word(row + words.y);
        east = rim_word(row + words.z);
    }
    var from_west = meets(west, west_bit);
    var from_east = (east.x & 1u) == 1u;
    if IS_TWISTED {
        let ends = 128 * slab.stride + 2 * (z + 1);
        from_west = select(from_west, rim_has(ends), words.y == 0);
        from_east = select(from_east, rim_has(ends + 1), words.z == 0);
    }
    return Row(
        (middle << vec2(1u)) | vec2(u32(from_west), middle.x >> 31u),
        middle,
        (middle >> vec2(1u)) | vec2(middle.y << 31u, 0u) | (east_bit & everywhere(from_east)),
    );
}

fn layer_at(y: i32, layer: i32) -> Layer {
    if !IS_SOLID {
        return Layer(Row(), row_at(0, layer), Row());
    }
    return Layer(row_at(y - 1, layer), row_at(y, layer), row_at(y + 1, layer));
}
