// For `bench` alone: copies a buffer. A card's own copy command can be several times slower.

struct Args {
    threads: i32,
}

@group(0) @binding(1) var<storage, read> original: array<vec4u>;
@group(0) @binding(8) var<storage, read_write> copy: array<vec4u>;

fn work(index: i32) {
    for (var at = index; at < i32(arrayLength(&original)); at += job.args.threads) {
        copy[at] = original[at];
    }
}
