// Counts the live neighbours of 64 cells at once, with adders made of logic operations.
//
// Bit x + 3y + 9z of NEIGHBOURS says whether the cell at (x, y, z) - 1 is counted, which the cell
// itself always is. WALL is what each wall adds. Both are constants, so that the compiler drops
// the adders that they leave idle.

// The bits of a count, lowest first.
alias Count = array<vec2u, 5>;

// The sum and the carry.
fn full_add(a: vec2u, b: vec2u, c: vec2u) -> array<vec2u, 2> {
    return array(a ^ b ^ c, (a & b) | (c & (a ^ b)));
}

fn sum_of_row(row: Row, mask: u32) -> array<vec2u, 2> {
    return full_add(row.west & everywhere((mask & 1u) != 0u), row.middle & everywhere((mask & 2u) != 0u), row.east & everywhere((mask & 4u) != 0u));
}

// What `layer` adds to the counts of the layer after it (0), its own (1) or the one before it (2).
fn sum_of_layer(layer: Layer, z: u32) -> Count {
    let mask = NEIGHBOURS >> (9u * z);
    let north = sum_of_row(layer.north, mask);
    let level = sum_of_row(layer.level, mask >> 3u);
    let south = sum_of_row(layer.south, mask >> 6u);
    let ones = full_add(north[0], level[0], south[0]);
    let twos = full_add(north[1], level[1], south[1]);
    let carry = ones[1] & twos[0];
    return Count(ones[0], ones[1] ^ twos[0], twos[1] ^ carry, twos[1] & carry, NONE);
}

// No sum passes 31.
fn plus(a: Count, b: Count) -> Count {
    let ones = full_add(a[0], b[0], NONE);
    let twos = full_add(a[1], b[1], ones[1]);
    let fours = full_add(a[2], b[2], twos[1]);
    let eights = full_add(a[3], b[3], fours[1]);
    return Count(ones[0], twos[0], fours[0], eights[0], a[4] ^ b[4] ^ eights[1]);
}

// A count of `amount` for `these` cells.
fn count_of(amount: u32, these: vec2u) -> Count {
    return Count(these & everywhere((amount & 1u) != 0u), these & everywhere((amount & 2u) != 0u), these & everywhere((amount & 4u) != 0u), these & everywhere((amount & 8u) != 0u), NONE);
}

// `count`, with what the walls add to the word at `place` of the slab.
fn with_walls(count: Count, place: vec3i) -> Count {
    if WALL == 0u {
        return count;
    }
    let z = slab.first + place.z;
    let of_rows = select(0u, u32(place.y == 0) + u32(place.y == slab.size.y - 1), IS_SOLID);
    let walls = of_rows + u32(z == 0) + u32(z == slab.size.z - 1);
    let first = bit_at(0) & everywhere(place.x == 0);
    let last = bit_at((slab.size.x - 1) & 63) & everywhere(place.x == slab.stride - 1);
    return plus(plus(count, count_of(WALL * walls, ALL)), plus(count_of(WALL, first), count_of(WALL, last)));
}
