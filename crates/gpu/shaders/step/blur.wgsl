// The two ends of a blur by Fourier transforms. If it IS_LAST, it copies a source and what lies
// around it into the numbers that are transformed. Otherwise it copies those back into a layer.
//
// A transform would spread a value that is not finite over the whole world. So that counts as 0,
// and is marked in the imaginary part.

struct Args {
    size: vec3i,
    // The source, or the word at which the layer begins.
    first: i32,
    // Of the numbers.
    sides: vec3i,
    margins: vec3i,
}

// As in the engine's `blurring.rs`.
const SPOILING = 1e-6;

fn work(index: i32) {
    let sides = job.args.sides;
    if IS_LAST {
        let value = float_at(job.args.first, index_at(unravel(index, sides.xy) - job.args.margins));
        written[2 * index] = select(0u, bitcast<u32>(value), is_finite(value));
        written[2 * index + 1] = bitcast<u32>(f32(!is_finite(value)));
    } else {
        // The numbers are bound where the layers would be, and what flaws.wgsl found where the table would.
        let place = unravel(index, job.args.size.xy) + job.args.margins;
        let at = 2 * ((place.z * sides.y + place.y) * sides.x + place.x);
        let sum = bitcast<f32>(layers[at]);
        // Rounding leaks the real part into the other, so the mark counts only if there was any.
        let is_spoilt = abs(bitcast<f32>(layers[at + 1])) > SPOILING && table[0] != 0;
        written[job.args.first + index] = select(bitcast<u32>(sum), 0x7fc00000u, is_spoilt);
    }
}
