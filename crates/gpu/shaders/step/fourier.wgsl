// One pass of a Fourier transform along one axis, in place. A thread takes RADIX numbers.
//
// Going FORWARDS leaves the frequencies out of order, and going BACKWARDS takes them so. Nothing
// puts them in order, since the spectrum that they are multiplied by has been through the same passes.
// The last pass forwards, the product and the first pass backwards are one kernel.
//
// src/step/fourier.rs writes out `butterfly`, and `each_load` and the like, which call the
// functions here for each number. A loop would keep the numbers out of registers.

struct Args {
    // The distance between a thread's numbers, and between neighbours along the axis.
    span: i32,
    stride: i32,
    // Where the roots of unity for this pass begin in `roots`.
    first_root: i32,
}

// Worked out on the processor, since WGSL's sine may be good to only 11 bits.
@group(0) @binding(1) var<storage, read> roots: array<vec2f>;
@group(0) @binding(2) var<storage, read> spectrum: array<vec2f>;
@group(0) @binding(8) var<storage, read_write> numbers: array<vec2f>;

var<private> held: array<vec2f, RADIX>;
// The index of the first of them, and its place along the axis within the span.
var<private> first: i32;
var<private> place: i32;

fn times(a: vec2f, b: vec2f) -> vec2f {
    return vec2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

fn load(number: i32) {
    held[number] = numbers[first + number * job.args.span];
}

fn store(number: i32) {
    numbers[first + number * job.args.span] = held[number];
}

fn twiddle(number: i32) {
    if number > 0 && !IS_LAST {
        held[number] = times(held[number], roots[job.args.first_root + number * place]);
    }
}

fn multiply(number: i32) {
    held[number] = times(held[number], spectrum[first + number * job.args.span]);
}

// With its parts swapped before and after, a transform goes backwards.
fn swap(number: i32) {
    held[number] = held[number].yx;
}

fn work(index: i32) {
    let within = index % job.args.span;
    first = (index - within) * RADIX + within;
    place = within / job.args.stride;
    each_load();
    if FORWARDS {
        butterfly();
        each_twiddle();
    }
    if FORWARDS && BACKWARDS {
        each_multiply();
    }
    if BACKWARDS {
        each_swap();
        each_twiddle();
        butterfly();
        each_swap();
    }
    each_store();
}
