// As whole.wgsl, for a world in several buffers, which `Slabs` lays out. src/draw/shaders/mod.rs
// adds their bindings, `slab_word`, and the words in a plane of the world and of a slab.

fn cell_word(index: u32) -> u32 {
    let in_plane = index % PLANE_WORDS;
    return slab_word(in_plane / SLAB_WORDS, index / PLANE_WORDS * SLAB_WORDS + in_plane % SLAB_WORDS);
}
