// Finds out whether a blur has any value that is not finite, from the marks that blur.wgsl has left
// on so many numbers. With none, it forgets what it has found.

struct Args {
    numbers: i32,
}

@group(0) @binding(1) var<storage, read> numbers: array<vec2u>;
@group(0) @binding(8) var<storage, read_write> has_flaws: atomic<u32>;

fn work(index: i32) {
    if job.args.numbers == 0 {
        atomicStore(&has_flaws, 0u);
    } else if numbers[index].y != 0u {
        atomicStore(&has_flaws, 1u);
    }
}
