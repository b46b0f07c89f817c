//! The marks on the edges of a 2D world.

use cellarium_engine::{Boundary, Edge};

/// How the left, right, top and bottom edges are marked, as `Scene.edges` describes.
pub(super) fn edge_marks(boundary: Boundary) -> [f32; 4] {
    boundary.edges().map(|edge| match edge {
        Edge::Wall(weight) => 10.0 + f32::from(weight),
        Edge::Joined { pair, is_reversed: false } => f32::from(pair + 1),
        Edge::Joined { pair, is_reversed: true } => -f32::from(pair + 1),
    })
}
