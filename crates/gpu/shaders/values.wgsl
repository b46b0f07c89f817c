// The cells of a continuous world, and the curves that join them up.

// `cell`, which may lie up to a side outside the world, as a torus has it.
fn wrapped(cell: vec3i) -> vec3i {
    return cell + scene.size * (vec3i(cell < vec3(0)) - vec3i(cell >= scene.size));
}

fn word_of(cell: vec3i) -> u32 {
    let inside = wrapped(cell);
    let word = cell_word(u32((inside.z * scene.size.y + inside.y) * scene.size.x + inside.x));
    let is_cut = is_in_corner(wrapped(inside - vec3i(round(scene.roll))));
    return select(0u, word, (is_torus() | all(inside == cell)) & !is_cut);
}

fn value_of(cell: vec3i) -> f32 {
    return value_in(word_of(cell));
}

fn is_torus() -> bool {
    // Of the boundaries that join both pairs of edges, only a torus joins each to its opposite the same way round.
    return all(scene.edges == vec4(1.0, 1.0, 2.0, 2.0));
}

// The weights of four cells in a row, `t` of the way from the second to the third. This curve goes through the values.
fn through(t: f32) -> vec4f {
    return (((vec4(-1.0, 3.0, -3.0, 1.0) * t + vec4(2.0, -5.0, 4.0, -1.0)) * t + vec4(-1.0, 0.0, 1.0, 0.0)) * t + vec4(0.0, 2.0, 0.0, 0.0)) / 2.0;
}

// A B-spline, which only passes near the values, but is smooth enough to light.
fn near(t: f32) -> vec4f {
    return (((vec4(-1.0, 3.0, -3.0, 1.0) * t + vec4(3.0, -6.0, 3.0, 0.0)) * t + vec4(-3.0, 0.0, 3.0, 0.0)) * t + vec4(1.0, 4.0, 1.0, 0.0)) / 6.0;
}

fn slope_of_near(t: f32) -> vec4f {
    return ((vec4(-1.0, 3.0, -3.0, 1.0) * t + vec4(2.0, -4.0, 2.0, 0.0)) * t + vec4(-1.0, 0.0, 1.0, 0.0)) / 2.0;
}

// The four cells in a row from `first`.
fn four_from(first: vec3i) -> vec4f {
    return vec4(value_of(first), value_of(first + vec3(1, 0, 0)), value_of(first + vec3(2, 0, 0)), value_of(first + vec3(3, 0, 0)));
}
