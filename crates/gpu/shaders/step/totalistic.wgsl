// Steps a life-like rule that goes by counts. A thread takes one word through RUN layers, so that
// each layer is read and summed once for three.

struct Args {
    last: u32,
    // For each count, with the cell itself in it: all ones if an empty cell is born, and then all
    // ones if a live cell fares otherwise.
    @align(16) outcomes: array<vec4u, 14>,
}

fn choose(bit: vec2u, low: vec2u, high: vec2u) -> vec2u {
    return (low & ~bit) | (high & bit);
}

// The outcomes for the two counts of a `pair`, and below for the four and the eight counts from one.
fn of_two(pair: i32, count: Count, alive: vec2u) -> vec2u {
    let masks = job.args.outcomes[pair];
    return choose(count[0], masks.xx ^ (masks.yy & alive), masks.zz ^ (masks.ww & alive));
}

fn of_four(pair: i32, count: Count, alive: vec2u) -> vec2u {
    return choose(count[1], of_two(pair, count, alive), of_two(pair + 1, count, alive));
}

fn of_eight(pair: i32, count: Count, alive: vec2u) -> vec2u {
    return choose(count[2], of_four(pair, count, alive), of_four(pair + 2, count, alive));
}

// No count passes MOST.
fn lives(count: Count, alive: vec2u) -> vec2u {
    let low = of_eight(0, count, alive);
    if MOST < 8u {
        return low;
    } else if MOST < 10u {
        return choose(count[3], low, of_two(4, count, alive));
    }
    let to_15 = choose(count[3], low, of_eight(4, count, alive));
    if MOST < 16u {
        return to_15;
    }
    return choose(count[4], to_15, choose(count[3], of_eight(8, count, alive), of_four(12, count, alive)));
}

fn work(index: i32) {
    var place = unravel(index, vec2(slab.stride, slab.size.y)) * vec3(1, 1, RUN);
    let end = min(place.z + RUN, slab.layers);
    let inside = inside_row(place.x);
    take_word(place.x);
    let first = layer_at(place.y, place.z);
    var alive = first.level.middle;
    var known = plus(sum_of_layer(layer_at(place.y, place.z - 1), 0u), sum_of_layer(first, 1u));
    var for_next = sum_of_layer(first, 0u);
    for (; place.z < end; place.z++) {
        let ahead = layer_at(place.y, place.z + 1);
        let count = with_walls(plus(known, sum_of_layer(ahead, 2u)), place);
        write_next(index_of(place), lives(count, alive) & inside);
        alive = ahead.level.middle;
        known = plus(for_next, sum_of_layer(ahead, 1u));
        for_next = sum_of_layer(ahead, 0u);
    }
}
