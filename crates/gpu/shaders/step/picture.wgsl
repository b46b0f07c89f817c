// Turns the results of `show` into cells as the renderer reads them. The engine's `picture.rs` does the same.

const STATES = 0;
const BRIGHTNESS = 1;
const TINTS = 2;

struct Args {
    width: i32,
    cells: i32,
    // The bit planes of states, or the values that each cell shows.
    parts: i32,
    // The 32-bit words in a row of a bit plane.
    stride: i32,
}

@group(0) @binding(1) var<storage, read> shown: array<u32>;
@group(0) @binding(8) var<storage, read_write> picture: array<u32>;

fn share_of(part: i32, index: i32) -> f32 {
    return saturate(bitcast<f32>(shown[min(part, job.args.parts - 1) * job.args.cells + index]));
}

// A thread writes one word of the picture.
fn work(index: i32) {
    let args = job.args;
    if FORM == STATES {
        let place = unravel(index, vec2(args.stride, args.cells / args.width));
        var word = 0u;
        for (var bit = 0; bit < min(32, args.width - 32 * place.x); bit++) {
            let cell = place.y * args.width + 32 * place.x + bit;
            word |= ((shown[cell >> 2u] >> u32(8 * (cell & 3) + place.z)) & 1u) << u32(bit);
        }
        picture[index] = word;
        return;
    }
    let colour = vec3(share_of(0, index), share_of(1, index), share_of(2, index));
    let parts = vec3u(colour * 1023.0 + 0.5);
    let brightness = bitcast<u32>(max(colour.r, max(colour.g, colour.b)));
    picture[index] = select(brightness, parts.r | (parts.g << 10u) | (parts.b << 20u), FORM == TINTS);
}
