// The population, the mass and the hash of a generation of values.

struct Args {
    // The cells that are shared out, and the threads that share them.
    cells: i32,
    threads: i32,
}

fn work(index: i32) {
    var population = 0u;
    var mass = 0.0;
    var hash = NONE;
    for (var at = index; at < job.args.cells; at += job.args.threads) {
        let bits = bitcast<u32>(cells[at]);
        population += u32(bits != 0u);
        mass += cells[at];
        hash += hash_of(vec2(bits, 0u), u32(slab.first * slab.size.x * slab.size.y + at));
    }
    add(POPULATION, population);
    add(MASS, u32(round(mass * UNIT)));
    add(HASH, hash.x);
    add(HASH + 1u, hash.y);
}
