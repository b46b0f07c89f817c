// The population and the hash of a generation of states, and if KEEPS_AGES its ages, as the engine's `ages` has them.

struct Args {
    // The words that are shared out, and the threads that share them.
    words: i32,
    threads: i32,
    // All ones in each generation that is a multiple of 4, and of 16.
    is_due: vec2u,
}

@group(0) @binding(2) var<storage, read> before: array<vec2u>;
// These are of the whole world.
@group(0) @binding(3) var<storage, read> ages: array<vec2u>;
@group(0) @binding(8) var<storage, read_write> next_ages: array<vec2u>;

fn age(at: i32, plane: i32, changed: vec2u) {
    let levels = array(ages[at], ages[at + plane], ages[at + 2 * plane], ages[at + 3 * plane]);
    let is_due = ~levels[3] | (~levels[2] & job.args.is_due.xx) | job.args.is_due.yy;
    let rises = is_due & ~(levels[0] & levels[1] & levels[2] & levels[3]);
    let kept = ~changed;
    next_ages[at] = (levels[0] ^ rises) & kept;
    next_ages[at + plane] = (levels[1] ^ (rises & levels[0])) & kept;
    next_ages[at + 2 * plane] = (levels[2] ^ (rises & levels[0] & levels[1])) & kept;
    next_ages[at + 3 * plane] = (levels[3] ^ (rises & levels[0] & levels[1] & levels[2])) & kept;
}

fn work(index: i32) {
    let layer = slab.stride * slab.size.y;
    var population = NONE;
    var hash = NONE;
    for (var at = index; at < job.args.words; at += job.args.threads) {
        let in_world = slab.first * layer + at;
        var occupied = NONE;
        var was_occupied = NONE;
        for (var plane = 0; plane < PLANES; plane++) {
            let word = cells[plane * slab.plane + at];
            occupied |= word;
            hash += hash_of(word, u32(in_world * PLANES + plane));
            if KEEPS_AGES {
                was_occupied |= before[plane * slab.plane + at];
            }
        }
        population += countOneBits(occupied);
        if KEEPS_AGES {
            age(in_world, layer * slab.size.z, occupied ^ was_occupied);
        }
    }
    add(POPULATION, population.x + population.y);
    add(HASH, hash.x);
    add(HASH + 1u, hash.y);
}
