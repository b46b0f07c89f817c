// Draws a 2D world head on, with marks that show how its edges join.

// Where `point` of the plane is among the cells. Rows of hexagons lean, so that the two corners
// that a hexagonal rule leaves out are the two that don't touch.
fn to_cells(point: vec2f) -> vec2f {
    let from_middle = (point.y - f32(scene.size.y) / 2.0) / HEXAGON_ROW;
    return select(point, vec2(point.x + from_middle / 2.0, from_middle + f32(scene.size.y) / 2.0), has(HEXAGONS));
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

@fragment
fn draw_tiles(fragment: Fragment) -> Exposed {
    let pixel = begin_pixel(fragment);
    let pixels = scene.focal / -scene.eye.z;
    let place = to_cells(scene.eye.xy + (pixel + 0.5 - scene.centre) / pixels);
    paper = backdrop_share();
    var light = board_at(place, pixels);
    if has(STAGE) {
        let span = vec2f(scene.size.xy) * pixels;
        let centred = (place - board_corner()) * pixels - span / 2.0;
        // The points of hexagons reach past the edge.
        let reach = span / 2.0 + select(0.0, 0.2 * pixels, has(HEXAGONS));
        light = edge(light, scene.edges.x, centred.y, -centred.x - reach.x, 2.0 * reach.y);
        light = edge(light, scene.edges.y, centred.y, centred.x - reach.x, 2.0 * reach.y);
        light = edge(light, scene.edges.z, centred.x, -centred.y - reach.y, 2.0 * reach.x);
        light = edge(light, scene.edges.w, centred.x, centred.y - reach.y, 2.0 * reach.x);
    }
    return expose(pixel, light);
}
