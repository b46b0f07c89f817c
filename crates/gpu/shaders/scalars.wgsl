// Cells that each hold one float, and take their colours from the palette. tints.wgsl is the other kind.

fn value_in(word: u32) -> f32 {
    return bitcast<f32>(word);
}

// The colour at `place`, which among scalars is that so far `along` the palette.
fn colour_at(place: vec3f, along: f32) -> vec3f {
    return palette(along);
}
