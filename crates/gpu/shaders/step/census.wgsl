// Surveys the cells, with a thread for each word of 8 rows and 8 layers. It is run twice: for the
// bounds, and then if FINDS_RADIUS for how far the cells reach from the middle of those.

struct Args {
    unused: u32,
}

// The first cell of a word that has any, and one past the last.
fn span(word: vec2u) -> vec2i {
    let first = select(32u + countTrailingZeros(word.y), countTrailingZeros(word.x), word.x != 0u);
    let end = select(32u - countLeadingZeros(word.x), 64u - countLeadingZeros(word.y), word.y != 0u);
    return vec2i(vec2(first, end));
}

fn totals_from(slot: u32) -> vec3i {
    return vec3i(vec3(total(slot), total(slot + 1u), total(slot + 2u)));
}

fn work(index: i32) {
    let corner = unravel(index, vec2(slab.stride, (slab.size.y + 7) / 8)) * vec3(1, 8, 8);
    let extent = min(vec2(8), vec2(slab.size.y, slab.layers) - corner.yz);
    var middle = vec3(0.0);
    if FINDS_RADIUS {
        middle = vec3f(slab.size - totals_from(LOW) + totals_from(HIGH)) / 2.0;
    }
    var population = NONE;
    var columns = NONE;
    var low = slab.size;
    var high = vec3(0);
    var furthest = 0.0;
    for (var row = 0; row < extent.x * extent.y; row++) {
        let place = corner + vec3(0, row % extent.x, row / extent.x);
        let word = occupied_at(index_of(place));
        if any(word != NONE) {
            let ends = 64 * place.x + span(word);
            let first = vec3(ends.x, place.y, slab.first + place.z);
            let end = vec3(ends.y, first.yz + 1);
            let reach = max(middle - vec3f(first), vec3f(end) - middle);
            population += countOneBits(word);
            columns |= word;
            low = min(low, first);
            high = max(high, end);
            furthest = max(furthest, dot(reach, reach));
        }
    }
    if FINDS_RADIUS {
        raise(RADIUS, bitcast<u32>(furthest));
        return;
    }
    // The top bit of each byte that is not 0.
    let blocks = countOneBits((((columns & vec2(0x7f7f7f7fu)) + 0x7f7f7f7fu) | columns) & vec2(0x80808080u));
    add(POPULATION, population.x + population.y);
    add(COVERED, blocks.x + blocks.y);
    for (var axis = 0u; axis < 3u; axis++) {
        raise(LOW + axis, u32(slab.size[axis] - low[axis]));
        raise(HIGH + axis, u32(high[axis]));
    }
}
