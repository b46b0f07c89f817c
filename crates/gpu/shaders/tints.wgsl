// Cells that each hold a colour, as the engine's `Tint`. Their value is its brightness.

fn tint_in(word: u32) -> vec3f {
    return vec3f((vec3(word) >> vec3(0u, 10u, 20u)) & vec3(1023u)) / 1023.0;
}

fn value_in(word: u32) -> f32 {
    return largest(tint_in(word));
}

// The colour at `place`, blended over the cells around. A flat world has it as it is. A solid one
// has its hue, since what is seen of that is all at one level, and is darker far `along` a palette.
fn colour_at(place: vec3f, along: f32) -> vec3f {
    let first = vec3i(floor(place - 0.5));
    let t = fract(place - 0.5);
    let is_flat = scene.size.z == 1;
    var root = vec3(0.0);
    for (var index = 0; index < select(8, 4, is_flat); index++) {
        let corner = vec3(index & 1, (index >> 1u) & 1, index >> 2u);
        let weights = select(1.0 - t, t, corner == vec3(1));
        root += weights.x * weights.y * weights.z * tint_in(word_of(first + corner));
    }
    root *= select((1.0 - 0.3 * saturate(along)) / max(largest(root), 1e-3), 1.0, is_flat);
    return root * root;
}
