// Draws a 2D world. Edges are smoothed by their distance, so one sample a pixel is enough.

const OUTSIDE = vec3(0.0075, 0.009, 0.017);
const BOARD = vec3(0.015, 0.018, 0.033);
const GRID = vec3(0.034, 0.041, 0.072);
const WALL = vec3(0.30, 0.33, 0.44);
// The two pairs of joined edges: blue and amber, which any eye tells apart.
const FIRST_SEAM = vec3(0.15, 0.48, 1.0);
const SECOND_SEAM = vec3(1.0, 0.43, 0.07);
// The height of a row of hexagons that are 1 wide.
const HEXAGON_ROW = 0.8660254;
// The most rows, and words of a row, that one pixel reads.
const MOST_READ = 48;

// Where `point` of the plane is among the cells. Rows of hexagons lean, so that the two corners
// that a hexagonal rule leaves out are the two that don't touch.
fn to_cells(point: vec2f) -> vec2f {
    let from_middle = (point.y - f32(scene.size.y) / 2.0) / HEXAGON_ROW;
    return select(point, vec2(point.x + from_middle / 2.0, from_middle + f32(scene.size.y) / 2.0), has(HEXAGONS));
}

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

// The colour at `place` when a cell is `pixels` wide, and so can be made out.
fn tile(place: vec2f, pixels: f32) -> vec3f {
    let cell = tile_at(place);
    let original = in_quilt(cell + 0.5);
    if !is_on_board(original) {
        return OUTSIDE;
    }
    let offset = abs(to_plane(place - cell - 0.5));
    let hexagon = max(offset.x, dot(offset, vec2(0.5, HEXAGON_ROW)));
    let to_rim = (0.5 - select(max(offset.x, offset.y), hexagon, has(HEXAGONS))) * pixels;
    let nearness = smoothstep(5.0, 14.0, pixels) * f32(has(STAGE));
    let board = mix(BOARD, GRID, nearness * saturate(1.0 - to_rim));

    let whole = vec3(vec2i(original), 0);
    let state = state_of(whole);
    if state == 0u || (state > 1u && !has(FADING)) {
        return board;
    }
    let inside = select(to_rim, (0.5 - length(offset)) * pixels, has(DISCS));
    let gap = nearness * max(0.8, 0.03 * pixels);
    let cover = select(mix(1.0, saturate(inside - gap + 0.5), nearness), saturate(inside - gap + 0.5), has(DISCS));
    return mix(board, colour_of(whole, state), cover);
}

// How much of the 32 cells from `first` that `word` marks lies between `left` and `right`.
fn cells_between(word: u32, first: i32, left: f32, right: f32) -> f32 {
    let low = i32(floor(left)) - first;
    let high = i32(floor(right)) - first;
    let whole = countOneBits(word & lowest_bits(high) & ~lowest_bits(low));
    let cut_low = word & lowest_bits(low + 1) & ~lowest_bits(low);
    let cut_high = word & lowest_bits(high + 1) & ~lowest_bits(high);
    return f32(whole) - f32(cut_low != 0u) * fract(left) + f32(cut_high != 0u) * fract(right);
}

// The colour of a pixel that is `side` cells wide, from the exact area that they cover in it, so
// that nothing shimmers as the view moves.
fn crowd(place: vec2f, side: f32) -> vec3f {
    let middle = in_quilt(place);
    if !is_on_board(middle) {
        return OUTSIDE;
    }
    let half = min(side, 32.0 * f32(MOST_READ)) / 2.0;
    let low = max(middle - half, vec2(0.0));
    let high = min(middle + half, vec2f(scene.size.xy));
    let rows_each = max(1, i32(ceil(side / f32(MOST_READ))));
    var area = vec2(0.0);
    for (var y = i32(low.y); f32(y) < high.y; y += rows_each) {
        let height = min(f32(y + rows_each), high.y) - max(f32(y), low.y);
        for (var x = i32(low.x) & ~31; f32(x) < high.x; x += 32) {
            let word = alive_and_fading(word_index(vec3(x, y, 0)));
            area += height * vec2(cells_between(word.x, x, low.x, high.x), cells_between(word.y, x, low.x, high.x));
        }
    }
    area = max(area, vec2(0.0)) * vec2(1.0, f32(has(FADING)));
    let total = area.x + area.y;
    let share = total / ((high.x - low.x) * (high.y - low.y));
    // Even one cell lifts its pixel, so that a lone glider stays in sight.
    let strength = max(share, 0.2 * saturate(total) + 0.8 * share * saturate(total));
    let cell = vec3(vec2i(middle), 0);
    // A cell in the middle of the pixel lends it its own shade of fading.
    let fading = select(scene.states / 2u + 1u, state_of(cell), state_of(cell) > 1u);
    return mix(BOARD, mix(colour_of(cell, 1u), colour_of(cell, fading), area.y / max(total, 1e-6)), strength);
}

// Marks one edge over `under`. `along` runs from the edge's middle and `out` away from the board,
// both in pixels. `kind` is as in `Scene.edges`.
fn edge(under: vec3f, kind: f32, along: f32, out: f32, length: f32) -> vec3f {
    if kind >= 10.0 {
        let thickness = 3.0 + 4.0 * (kind - 10.0);
        let is_beside = abs(along) < length / 2.0 + thickness;
        return mix(under, WALL, f32(is_beside) * saturate(out + 0.5) * saturate(thickness - out));
    }
    let line = saturate(1.4 - abs(out - 1.0)) * f32(abs(along) < length / 2.0 + 2.0);
    // Edges that join have the same colour, and their arrows point the same way once joined.
    let ahead = along * sign(kind);
    let arrow = saturate((8.0 - ahead) * 0.4 - abs(out - 9.0)) * saturate(ahead + 7.0) * f32(length > 40.0);
    return mix(under, select(FIRST_SEAM, SECOND_SEAM, abs(kind) > 1.5), max(0.7 * line, arrow));
}

@compute @workgroup_size(8, 8)
fn trace(@builtin(global_invocation_id) id: vec3u) {
    let pixel = vec2(id.x, id.y + scene.rows.x);
    if !is_wanted(pixel) {
        return;
    }
    let pixels = scene.focal / -scene.eye.z;
    let place = to_cells(scene.eye.xy + (vec2f(pixel) + 0.5 - scene.centre) / pixels);
    var light: vec3f;
    if pixels >= 3.0 {
        light = tile(place, pixels);
    } else {
        light = crowd(place, 1.0 / pixels);
    }
    if has(STAGE) {
        let span = vec2f(scene.size.xy) * pixels;
        let centred = place * pixels - span / 2.0;
        // The points of hexagons reach past the edge.
        let reach = span / 2.0 + select(0.0, 0.2 * pixels, has(HEXAGONS));
        light = edge(light, scene.edges.x, centred.y, -centred.x - reach.x, 2.0 * reach.y);
        light = edge(light, scene.edges.y, centred.y, centred.x - reach.x, 2.0 * reach.y);
        light = edge(light, scene.edges.z, centred.x, -centred.y - reach.y, 2.0 * reach.x);
        light = edge(light, scene.edges.w, centred.x, centred.y - reach.y, 2.0 * reach.x);
    }
    expose(pixel, light);
}
