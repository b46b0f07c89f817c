//! Draws a 2D world: one lookup for each pixel, or a count where many cells share one.

use bevy::math::{IVec2, Vec2, Vec3Swizzles, vec2};
use cellarium_engine::{Boundary, Neighbourhood, Region, World};
use cellarium_formats::Appearance;

/// The height of a row of hexagons that are 1 wide.
const HEXAGON_ROW: f32 = 0.866_025_4;

pub(super) const SHADER: &str = concat!(
    include_str!("../../../assets/shaders/scene.wgsl"),
    include_str!("../../../assets/shaders/colour.wgsl"),
    include_str!("../../../assets/shaders/film.wgsl"),
    include_str!("../../../assets/shaders/board.wgsl"),
    include_str!("../../../assets/shaders/tiles.wgsl"),
);

pub(crate) fn is_hexagonal(world: &World) -> bool {
    world.rule().as_life().is_some_and(|rule| rule.neighbourhood() == Neighbourhood::Hexagon)
}

/// Whether the world is repeated across the picture.
pub(crate) fn is_quilt(world: &World, appearance: &Appearance) -> bool {
    appearance.quilt && world.boundary() == Boundary::Torus
}

/// Where a place among the cells lies on the plane. It undoes `to_cells` in `tiles.wgsl`.
pub(crate) fn to_plane(world: &World, place: Vec2) -> Vec2 {
    let from_middle = place.y - world.size().region().middle().y;
    let lean = if is_hexagonal(world) { vec2(-0.5, HEXAGON_ROW - 1.0) } else { Vec2::ZERO };
    place + lean * from_middle
}

/// The cell whose tile covers `point` of the plane. It may be off the board.
pub(crate) fn cell_at(world: &World, point: Vec2) -> IVec2 {
    if !is_hexagonal(world) {
        return point.floor().as_ivec2();
    }
    let middle = world.size().region().middle().y;
    let from_middle = (point.y - middle) / HEXAGON_ROW;
    let first = (vec2(point.x + from_middle / 2.0, from_middle + middle) - 0.5).floor().as_ivec2();
    let distance = |cell: &IVec2| to_plane(world, cell.as_vec2() + 0.5).distance(point);
    let around =
        [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|step| first.saturating_add(step));
    around.into_iter().min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(first)
}

/// The middle and the extent on the plane of a box of cells.
pub(super) fn on_plane(world: &World, cells: Region) -> (Vec2, Vec2) {
    let extent = cells.extent.xy().as_vec2();
    let leaning = vec2(extent.x + extent.y / 2.0, extent.y * HEXAGON_ROW);
    (to_plane(world, cells.middle().xy()), if is_hexagonal(world) { leaning } else { extent })
}

/// How the left, right, top and bottom edges are marked, as `Scene.edges` describes.
pub(super) fn edge_marks(boundary: Boundary) -> [f32; 4] {
    const WALL: f32 = 10.0;
    match boundary {
        Boundary::Torus => [1.0, 1.0, 2.0, 2.0],
        Boundary::Loop => [1.0, 1.0, WALL, WALL],
        Boundary::Mobius => [1.0, -1.0, WALL, WALL],
        Boundary::Klein => [1.0, -1.0, 2.0, 2.0],
        Boundary::KleinX => [1.0, 1.0, 2.0, -2.0],
        Boundary::Cross => [1.0, -1.0, 2.0, -2.0],
        Boundary::Sphere => [1.0, 2.0, 1.0, 2.0],
        Boundary::Box1 => [WALL + 1.0; 4],
        Boundary::Box2 => [WALL + 2.0; 4],
        _ => [WALL; 4],
    }
}
