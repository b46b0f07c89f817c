//! Cutting pieces out of a grid, and what the ways to turn cells share.

use glam::UVec3;

use super::low_bits;
use crate::{Grid, Region, Size};

/// A way to turn cells, each layer alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    /// A quarter turn, which takes the top to the right.
    Clockwise,
    /// Swaps left and right.
    FlipX,
    /// Swaps top and bottom.
    FlipY,
}

impl Grid {
    /// The cells of `region`, as a grid of their own.
    pub fn cut_out(&self, region: Region) -> Self {
        let size = Size::clamped(region.extent, self.size.dimensions());
        let mut piece = Self::empty(size, self.planes);
        piece.copy_from(self, region, UVec3::ZERO);
        piece
    }
}

/// Swaps the two quarters off the diagonal, then those of each quarter, and so on down.
pub(crate) fn transpose(rows: &mut [u64; 64]) {
    let mut left = low_bits(32);
    for side in [32, 16, 8, 4, 2, 1] {
        for top in (0..64).filter(|row| row & side == 0) {
            let differing = (rows[top] >> side ^ rows[top + side]) & left;
            rows[top] ^= differing << side;
            rows[top + side] ^= differing;
        }
        left ^= left << (side / 2);
    }
}

impl Turn {
    pub(crate) fn size_after(self, size: Size) -> Size {
        let UVec3 { x, y, z } = size.extent();
        if self == Self::Clockwise {
            Size::clamped(UVec3::new(y, x, z), size.dimensions())
        } else {
            size
        }
    }

    /// The cell of something of `size` that it brings to `cell`.
    pub(crate) fn source_of(self, cell: UVec3, size: Size) -> UVec3 {
        let last = size.extent() - 1;
        match self {
            Self::Clockwise => UVec3::new(cell.y, last.y - cell.x, cell.z),
            Self::FlipX => cell.with_x(last.x - cell.x),
            Self::FlipY => cell.with_y(last.y - cell.y),
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::uvec3;
    use proptest::prelude::*;

    use super::*;
    use crate::Dimensions;

    proptest! {
        #[test]
        fn a_piece_has_the_cells_of_its_region(width in 1..140_u32, height in 1..140_u32, salt: u32) {
            let size = Size::clamped(uvec3(width, height, 1), Dimensions::Two);
            let state = |cell: UVec3| ((cell.x * 7 + cell.y * cell.x + cell.y * 3) ^ salt) as u8 % 8;
            let mut grid = Grid::empty(size, 3);
            size.region().cells().for_each(|cell| grid.set(cell, state(cell)));
            let corner = size.extent() / 3;
            let piece = grid.cut_out(Region { corner, extent: (size.extent() / 2).max(UVec3::ONE) });
            prop_assert!(piece.size().region().cells().all(|cell| piece.get(cell) == state(cell + corner)));
        }
    }
}
