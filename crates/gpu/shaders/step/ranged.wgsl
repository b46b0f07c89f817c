// Steps Larger than Life. A thread counts for the first cell of its word, and then slides along:
// for each cell it adds up those that come into range, and takes off those that leave it.

struct Args {
    last: u32,
    range: i32,
    // As in band.wgsl.
    stride: i32,
    margin: i32,
    // The first layer of the slab that the band is for.
    layer: i32,
}

@group(0) @binding(2) var<storage, read> band: array<u32>;
// How far the range goes to each side in each row, and then two bits for each count: whether an
// empty cell is born, and whether a live one survives.
@group(0) @binding(3) var<storage, read> table: array<u32>;

// The 32 cells from `x` in the row that begins at word `row`.
fn window(row: i32, x: i32) -> u32 {
    let at = row + job.args.margin + (x >> 5u);
    let shift = u32(x & 31);
    return (band[at] >> shift) | ((band[at + 1] << 1u) << (31u - shift));
}

fn first_count(x: i32, top: i32) -> u32 {
    var count = 0u;
    for (var row = 0; row <= 2 * job.args.range; row++) {
        let reach = i32(table[row]);
        for (var at = x - reach; at <= x + reach; at += 32) {
            let surplus = u32(max(at + 31 - x - reach, 0));
            count += countOneBits(window((top + row) * job.args.stride, at) << surplus);
        }
    }
    return count;
}

// Four of the bits of each half of `word`, each in 16 bits of its own.
fn spread(word: u32, first: u32) -> vec4u {
    return (vec4(word) >> (vec4(0u, 1u, 2u, 3u) + first)) & vec4(0x10001u);
}

// Which of the 32 cells from `x` live. `count` goes from that of the first to that of the one after the last.
fn lives(x: i32, top: i32, count: ptr<function, u32>) -> u32 {
    let rows = 2 * job.args.range + 1;
    // Each is 1 too many for each row, which keeps it from going below 0.
    var changes = array<vec4u, 4>();
    for (var row = 0; row < rows; row++) {
        let reach = i32(table[row]);
        let entering = window((top + row) * job.args.stride, x + reach + 1);
        let not_leaving = ~window((top + row) * job.args.stride, x - reach);
        changes[0] += spread(entering, 0u) + spread(not_leaving, 0u);
        changes[1] += spread(entering, 4u) + spread(not_leaving, 4u);
        changes[2] += spread(entering, 8u) + spread(not_leaving, 8u);
        changes[3] += spread(entering, 12u) + spread(not_leaving, 12u);
    }
    let alive = window((top + job.args.range) * job.args.stride, x);
    var word = 0u;
    for (var bit = 0u; bit < 32u; bit++) {
        let outcome = 2u * *count + ((alive >> bit) & 1u);
        word |= ((table[u32(rows) + (outcome >> 5u)] >> (outcome & 31u)) & 1u) << bit;
        *count += ((changes[(bit >> 2u) & 3u][bit & 3u] >> (bit & 16u)) & 0xffffu) - u32(rows);
    }
    return word;
}

fn work(index: i32) {
    let place = unravel(index, vec2(slab.stride, 1));
    var count = first_count(64 * place.x, place.z);
    let low = lives(64 * place.x, place.z, &count);
    let high = lives(64 * place.x + 32, place.z, &count);
    write_next(index_of(place + vec3(0, 0, job.args.layer)), vec2(low, high) & inside_row(place.x));
}
