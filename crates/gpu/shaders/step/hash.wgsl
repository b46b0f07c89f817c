// Adds any words to the hash.

struct Args {
    // The words that are shared out, and the threads that share them.
    words: i32,
    threads: i32,
}

@group(0) @binding(1) var<storage, read> words: array<u32>;

fn work(index: i32) {
    var hash = NONE;
    for (var at = index; at < job.args.words; at += job.args.threads) {
        hash += hash_of(vec2(0u, words[at]), u32(at));
    }
    add(HASH, hash.x);
    add(HASH + 1u, hash.y);
}
