// The colour of a life-like 2D world at any place. Edges are smoothed by their distance, so one sample a
// pixel is enough.

// The most rows, and words of a row, that one pixel reads.
const MOST_READ = 48;

// The step across the plane that a step among the cells makes.
fn to_plane(step: vec2f) -> vec2f {
    return select(step, vec2(step.x - step.y / 2.0, step.y * HEXAGON_ROW), has(HEXAGONS));
}

// The cell whose tile covers `place`.
fn tile_at(place: vec2f) -> vec2f {
    let first = floor(place - 0.5);
    var nearest = floor(place);
    for (var corner = 0; corner < 4 && has(HEXAGONS); corner++) {
        let other = first + vec2(f32(corner & 1), f32(corner >> 1u));
        if length(to_plane(place - other - 0.5)) < length(to_plane(place - nearest - 0.5)) {
            nearest = other;
        }
    }
    return nearest;
}

fn in_quilt(place: vec2f) -> vec2f {
    let size = vec2f(scene.size.xy);
    return select(place, place - floor(place / size) * size, has(QUILT));
}

fn is_on_board(place: vec2f) -> bool {
    return all(place >= vec2(0.0)) && all(place < vec2f(scene.size.xy));
}

// The light that a cell leaves behind, `age` after it has gone.
fn trail(age: f32) -> vec3f {
    return palette(0.55 + 0.4 * age) * 0.3 * (1.0 - age) * (1.0 - age);
}

// The colour at `place` when a cell is `pixels` wide, and so can be made out.
fn tile(place: vec2f, pixels: f32) -> vec3f {
    let cell = tile_at(place);
    let original = in_quilt(cell + 0.5);
    if !is_on_board(original) {
        return OUTSIDE * paper;
    }
    let offset = abs(to_plane(place - cell - 0.5));
    let hexagon = max(offset.x, dot(offset, vec2(0.5, HEXAGON_ROW)));
    let to_rim = (0.5 - select(max(offset.x, offset.y), hexagon, has(HEXAGONS))) * pixels;
    let nearness = smoothstep(5.0, 14.0, pixels) * f32(has(STAGE));
    let board = paper * mix(BOARD, GRID, nearness * saturate(1.0 - to_rim));

    let whole = vec3(vec2i(original), 0);
    let state = state_of(whole);
    var colour: vec3f;
    if state == 1u || (state > 1u && has(FADING)) {
        colour = colour_of(whole, state);
    } else if state == 0u && has(TRAILS) && age_of(whole) < 1.0 {
        colour = board + trail(age_of(whole));
    } else {
        return board;
    }
    let inside = select(to_rim, (0.5 - length(offset)) * pixels, has(DISCS));
    let gap = nearness * max(0.8, 0.03 * pixels);
    let share = mix(1.0, saturate(inside - gap + 0.5), max(nearness, f32(has(DISCS))));
    cover = share * f32(state > 0u);
    return mix(board, colour, share);
}

// How much of the 32 cells from `first` that each of `words` marks lies between `left` and `right`.
fn cells_between(words: vec4u, first: i32, left: f32, right: f32) -> vec4f {
    let low = i32(floor(left)) - first;
    let high = i32(floor(right)) - first;
    let whole = count_ones(words & vec4(lowest_bits(high) & ~lowest_bits(low)));
    let cut_low = (words & vec4(lowest_bits(low + 1) & ~lowest_bits(low))) != vec4(0u);
    let cut_high = (words & vec4(lowest_bits(high + 1) & ~lowest_bits(high))) != vec4(0u);
    return vec4f(whole) - vec4f(cut_low) * fract(left) + vec4f(cut_high) * fract(right);
}

// The own colour of the first of `cells`, which are some of the word at `index`.
fn first_colour(index: u32, cells: u32) -> vec3f {
    let first = cells & (0u - cells);
    var state = 0u;
    for (var plane = 0u; plane < scene.planes; plane++) {
        state |= u32((cell_word(plane * scene.plane_words + index) & first) != 0u) << plane;
    }
    return own_colour(state);
}

// The colour of a pixel that is `side` cells wide, from the exact area that they cover in it, so
// that nothing shimmers as the view moves.
fn crowd(place: vec2f, side: f32) -> vec3f {
    let middle = in_quilt(place);
    if !is_on_board(middle) {
        return OUTSIDE * paper;
    }
    let half = min(side, 32.0 * f32(MOST_READ)) / 2.0;
    let low = max(middle - half, vec2(0.0));
    let high = min(middle + half, vec2f(scene.size.xy));
    let rows_each = max(1, i32(ceil(side / f32(MOST_READ))));
    // Live cells, fading ones, old live ones, and fresh trails.
    var area = vec4(0.0);
    // The sum of the cells' own colours, each row's by one of its cells.
    var own = vec3(0.0);
    for (var y = i32(low.y); f32(y) < high.y; y += rows_each) {
        let height = min(f32(y + rows_each), high.y) - max(f32(y), low.y);
        for (var x = i32(low.x) & ~31; f32(x) < high.x; x += 32) {
            let index = word_index(vec3(x, y, 0));
            let word = alive_and_fading(index);
            var kinds = vec4(word, 0u, 0u);
            if has(AGES) {
                let old = extra_word(3u * scene.plane_words + index);
                kinds = vec4(word, word.x & old, ~(word.x | word.y | old));
            }
            let part = height * cells_between(kinds, x, low.x, high.x);
            area += part;
            if has(OWN_COLOURS) {
                let within = lowest_bits(i32(ceil(high.x)) - x) & ~lowest_bits(i32(low.x) - x);
                own += max(part.x + part.y, 0.0) * first_colour(index, (word.x | word.y) & within);
            }
        }
    }
    area = max(area, vec4(0.0)) * vec4(1.0, f32(has(FADING)), 1.0, f32(has(TRAILS)));
    let total = area.x + area.y;
    let whole = (high.x - low.x) * (high.y - low.y);
    // Even one cell brightens its pixel a little, so that a lone glider stays visible without
    // washing out a soup.
    let least = select(0.2, 0.9, has(FEW_CELLS) && side > 1.0);
    let strength = max(total / whole, mix(least, 1.0, total / whole) * saturate(total));
    let cell = vec3(vec2i(middle), 0);
    var live = palette(select(0.25, 0.75 * area.z / max(area.x, 1e-6), scene.colour_by == BY_AGE));
    // One cell's colour can stand for the whole pixel only if colours go by position.
    if scene.colour_by < BY_NEIGHBOURS {
        live = colour_of(cell, 1u);
    }
    // While a pixel has only a few cells, the state of the one in its middle picks the colour.
    let fading = select(scene.states / 2u + 1u, state_of(cell), side <= 4.0 && state_of(cell) > 1u);
    let blend = mix(live, colour_of(cell, fading), area.y / max(total, 1e-6));
    let colour = select(blend, min(own / max(total, 1e-6), vec3(1.0)), has(OWN_COLOURS));
    cover = strength;
    return mix(paper * BOARD + trail(0.25) * area.w / whole, colour, strength);
}

// The colour at `place`, where a cell is `pixels` wide.
fn board_at(place: vec2f, pixels: f32) -> vec3f {
    if pixels >= 3.0 {
        return tile(place, pixels);
    }
    return crowd(place, 1.0 / pixels);
}
