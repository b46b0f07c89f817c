// The colour of a cell.

const BY_DISTANCE = 1u;
const BY_HEIGHT = 2u;
const BY_NEIGHBOURS = 3u;
const BY_AGE = 4u;

fn palette(along: f32) -> vec3f {
    let place = saturate(along) * f32(scene.colours - 1u);
    let first = u32(place);
    // The colours are stored as square roots, which blend more evenly to the eye.
    let root = mix(uniforms.palette[first], uniforms.palette[min(first + 1u, scene.colours - 1u)], fract(place));
    return root.rgb * root.rgb;
}

// The state of `cell` in the planes that begin at the word `first`.
fn state_in(first: u32, cell: vec3i) -> u32 {
    var state = 0u;
    for (var plane = 0u; plane < scene.planes; plane++) {
        state |= ((cell_word(first + plane * scene.plane_words + word_index(cell)) >> u32(cell.x & 31)) & 1u) << plane;
    }
    return state;
}

fn state_of(cell: vec3i) -> u32 {
    return state_in(0u, cell);
}

// From 0 for a cell that was just born or emptied, to 1.
fn age_of(cell: vec3i) -> f32 {
    var level = 0u;
    for (var plane = 0u; plane < 4u && has(AGES); plane++) {
        level |= ((extra_word(plane * scene.plane_words + word_index(cell)) >> u32(cell.x & 31)) & 1u) << plane;
    }
    return f32(level) / 15.0;
}

fn live_neighbours(cell: vec3i) -> f32 {
    var count = 0u;
    for (var index = 0; index < 27; index++) {
        let other = cell + vec3(index % 3, index / 3 % 3, index / 9) - 1;
        if ((scene.neighbours >> u32(index)) & 1u) != 0u && all(other >= vec3(0)) && all(other < scene.size) {
            count += (alive_and_fading(word_index(other)).x >> u32(other.x & 31)) & 1u;
        }
    }
    return f32(count);
}

// Where `cell` is on the palette. Between two generations its `state` need not be whole.
fn place_on_palette(cell: vec3i, state: f32) -> f32 {
    let middle = vec3f(cell) + 0.5;
    let faded = (state - 1.0) / f32(max(scene.states - 2u, 2u));
    var along = faded;
    if scene.colour_by == BY_DISTANCE {
        // Nearly all that shows is in the outer half, so most of the palette is spent there.
        let outward = distance(middle, scene.middle) / scene.radius;
        along = 0.9 * (1.0 - outward * outward);
    } else if scene.colour_by == BY_HEIGHT {
        along = (middle.y - scene.heights.x) / max(scene.heights.y - scene.heights.x, 1.0);
    } else if scene.colour_by == BY_NEIGHBOURS {
        along = live_neighbours(cell) / scene.crowded;
    } else if scene.colour_by == BY_AGE {
        along = 0.75 * age_of(cell);
    } else {
        // A palette starts nearly white, which on its own would be dull.
        return select(along, 0.22, scene.states == 2u && scene.size.z == 1);
    }
    // Nothing lights a tile, so the darkest colours would be lost on the board.
    return (saturate(along) + 0.25 * faded) * select(1.0, 0.78, scene.size.z == 1 && scene.colour_by != BY_AGE);
}

fn own_colour(state: u32) -> vec3f {
    let four = uniforms.states[state >> 2u];
    let bytes = dot(four, vec4u(vec4(state & 3u) == vec4(0u, 1u, 2u, 3u)));
    let root = vec3f((vec3(bytes) >> vec3(0u, 8u, 16u)) & vec3(255u)) / 255.0;
    return root * root;
}

fn colour_of(cell: vec3i, state: u32) -> vec3f {
    if has(OWN_COLOURS) {
        return own_colour(state);
    }
    return palette(place_on_palette(cell, f32(state)));
}
