//! Draws a 2D world: one lookup for each pixel, or a count where many cells share one.

mod tiling;

use cellarium_engine::{Boundary, Universe};
use cellarium_formats::Appearance;

pub(crate) use self::tiling::Tiling;

/// Whether `world` is a torus that is shown cut open opposite the camera, wherever that goes.
pub(crate) fn is_rolled(world: &Universe) -> bool {
    world.continuous().is_some() && world.boundary() == Boundary::Torus
}

/// Whether a world with `boundary` is repeated across the picture.
pub(crate) fn is_quilt(boundary: Boundary, appearance: &Appearance) -> bool {
    appearance.quilt && boundary == Boundary::Torus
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
