// Where the mass of a continuous world is, as the engine's `Spread` has it, with a thread for each
// 32 cells of a row. It is run twice: for the centre and a bit for each cell that is not empty,
// and then if FINDS_RADIUS for how far the cells reach from that centre.

struct Args {
    // `Spread::FAINT` and `Spread::LEAST_LEAN`.
    faint: f32,
    least_lean: f32,
}

// One bit plane, of the whole world.
@group(0) @binding(8) var<storage, read_write> occupied: array<u32>;

const TAU = 6.2831853;

fn long_totals(slot: u32) -> vec3f {
    return vec3(long_total(slot), long_total(slot + 1u), long_total(slot + 2u));
}

fn centre() -> vec3f {
    let mass = long_total(MASS);
    let cosines = long_totals(COSINES) - mass;
    let sines = long_totals(SINES) - mass;
    let leans = sqrt(cosines * cosines + sines * sines) > vec3(job.args.least_lean * mass);
    return select(vec3(0.5), fract(atan2(sines, select(vec3(1.0), cosines, leans)) / TAU), leans) * vec3f(slab.size);
}

fn work(index: i32) {
    let first = unravel(index, vec2(2 * slab.stride, slab.size.y)) * vec3(32, 1, 1) + vec3(0, 0, slab.first);
    let sides = vec3f(slab.size);
    var middle = vec3(0.0);
    if FINDS_RADIUS {
        middle = centre();
    }
    var word = 0u;
    var mass = 0.0;
    var cosines = vec3(0.0);
    var sines = vec3(0.0);
    var furthest = 0.0;
    for (var bit = 0; bit < min(32, slab.size.x - first.x); bit++) {
        let value = cells[index_of(first) + bit];
        let place = vec3f(first + vec3(bit, 0, 0)) + 0.5;
        if FINDS_RADIUS {
            let gap = min(abs(place - middle), sides - abs(place - middle));
            furthest = max(furthest, select(0.0, dot(gap, gap), value > job.args.faint));
        } else if value > 0.0 {
            // Half a turn back, where WGSL's sine is accurate.
            let angles = TAU * (place / sides - 0.5);
            word |= 1u << u32(bit);
            mass += value;
            cosines += value * (1.0 - cos(angles));
            sines += value * (1.0 - sin(angles));
        }
    }
    if FINDS_RADIUS {
        raise(MASS_RADIUS, bitcast<u32>(furthest));
        return;
    }
    occupied[slab.first * slab.size.y * 2 * slab.stride + index] = word;
    add(MASS, u32(round(mass * UNIT)));
    for (var axis = 0u; axis < 3u; axis++) {
        add(COSINES + axis, u32(round(max(cosines[axis], 0.0) * UNIT)));
        add(SINES + axis, u32(round(max(sines[axis], 0.0) * UNIT)));
    }
}
