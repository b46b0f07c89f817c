//! Cuts a world into the tiles that a machine works on.

use std::ops::Range;

use glam::i64vec3;

use super::space::{Space, Tile};

/// The floats in a vector of AVX2.
pub(super) const VECTOR: usize = 8;

/// From one row of a register to the next. Rows with gaps begin on a vector, since they are read most.
pub(super) fn stride_for(width: usize, margin: usize) -> usize {
    if margin == 0 { width } else { (width + 2 * margin).next_multiple_of(VECTOR) }
}

/// How a world is cut into tiles.
#[derive(Clone, Copy)]
pub(super) struct Tiling {
    space: Space,
    pub margin: usize,
    width: usize,
    rows: usize,
}

impl Tiling {
    /// Tiles of about so many `lanes`: whole rows, or parts of one that is longer.
    pub(super) fn new(space: Space, margin: usize, lanes: usize) -> Self {
        let width = space.width().div_ceil(space.width().div_ceil(2 * lanes));
        let rows =
            if width == space.width() { (lanes / stride_for(width, margin)).max(1) } else { 1 };
        Self { space, margin, width, rows }
    }

    /// Those that cover some `rows` of the world, in reading order.
    pub(super) fn tiles(self, mut rows: Range<usize>) -> impl Iterator<Item = Tile> {
        let (width, height) = (self.space.width(), self.space.size.extent().y as usize);
        let bands = std::iter::from_fn(move || {
            let (y, z) = (rows.start % height, rows.start / height);
            let count = self.rows.min(rows.len()).min(height - y);
            rows.start += count;
            (count > 0).then_some((y, z, count))
        });
        bands.flat_map(move |(y, z, rows)| {
            (0..width).step_by(self.width).map(move |x| Tile {
                corner: i64vec3(x as i64, y as i64, z as i64),
                width: self.width.min(width - x),
                rows,
            })
        })
    }
}
