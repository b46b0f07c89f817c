// Carries the clearances of bricks.wgsl along one axis.

struct Args {
    // The distance between neighbours along the axis, and the bricks along it.
    stride: i32,
    length: i32,
}

@group(0) @binding(1) var<storage, read> gaps: array<u32>;
@group(0) @binding(8) var<storage, read_write> widened: array<u32>;

fn work(index: i32) {
    let place = (index / job.args.stride) % job.args.length;
    var gap = SIGHT;
    for (var steps = 1 - i32(SIGHT); steps < i32(SIGHT); steps++) {
        let other = index + (wrapped(place + steps, job.args.length) - place) * job.args.stride;
        gap = min(gap, max(gaps[other], u32(abs(steps))));
    }
    widened[index] = gap;
}
