// For `bench` alone: Lenia on a torus by a direct sum, with a thread for each cell.

struct Args {
    law: Law,
    taps: i32,
}

// An offset and its weight.
struct Tap {
    offset: vec3i,
    weight: f32,
}

@group(0) @binding(2) var<storage, read> taps: array<Tap>;
@group(0) @binding(8) var<storage, read_write> next: array<f32>;

fn work(index: i32) {
    let cell = unravel(index, slab.size.xy);
    var sensed = 0.0;
    for (var tap = 0; tap < job.args.taps; tap++) {
        let place = cell + taps[tap].offset;
        sensed += taps[tap].weight * cells[index_of(place + slab.size * (vec3i(place < vec3(0)) - vec3i(place >= slab.size)))];
    }
    next[index] = next_value(job.args.law, cells[index], vec2(sensed, 0.0));
}
