// The engine's `Addition`: a weighted sum of floats from elsewhere, into one layer.

struct Args {
    size: vec3i,
    // The word at which that layer begins.
    layer: i32,
    // Where its terms begin and end in the table. Each is an offset, a weight and a source.
    first: i32,
    end: i32,
    keeps: u32,
}

fn work(index: i32) {
    let cell = unravel(index, job.args.size.xy);
    var sum = select(0.0, layer_at(job.args.layer, index), job.args.keeps != 0u);
    for (var term = job.args.first; term < job.args.end; term += 5) {
        sum += number(term + 3) * float_at(table[term + 4], index_at(cell + offset(term)));
    }
    written[job.args.layer + index] = bitcast<u32>(sum);
}
