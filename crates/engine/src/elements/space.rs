//! Places in an elements world, and the steps between them.

use glam::I64Vec3;

use crate::{Boundary, Dimensions, Size};

/// A world's shape.
#[derive(Clone, Copy)]
pub(super) struct Space {
    pub(super) extent: I64Vec3,
    pub(super) wraps: [bool; 3],
    pub(super) is_flat: bool,
    strides: [isize; 3],
}

/// A cell, and its index in memory. The coordinates are 64-bit because the compiler copies 32-bit
/// ones in pairs, which stalls after a write to just one.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub(super) cell: I64Vec3,
    pub(super) index: usize,
}

impl Place {
    /// The place so many cells to the right, which must be in the same row.
    #[inline(always)]
    pub(super) fn plus(self, cells: usize) -> Self {
        Self { cell: self.cell.with_x(self.cell.x + cells as i64), index: self.index + cells }
    }
}

/// The horizontal directions, as steps along x and z. The first two serve 2D, and the first four
/// share a face.
pub(super) const HEADINGS: [(i64, i64); 8] =
    [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, -1), (1, -1), (-1, 1)];

impl Space {
    pub(super) fn new(size: Size, boundary: Boundary) -> Self {
        let extent = size.extent().as_i64vec3();
        let is_flat = size.dimensions() == Dimensions::Two;
        let is_torus = boundary == Boundary::Torus;
        Self {
            extent,
            wraps: [boundary.joins_rows(), is_torus, is_torus && !is_flat],
            is_flat,
            strides: [1, extent.x as isize, extent.x as isize * extent.y as isize],
        }
    }

    /// How many of the [`HEADINGS`] share a face.
    #[inline(always)]
    pub(super) fn sides(self) -> usize {
        if self.is_flat { 2 } else { 4 }
    }

    /// The bits that pick any heading.
    #[inline(always)]
    pub(super) fn headings(self) -> usize {
        if self.is_flat { 1 } else { 7 }
    }

    #[inline(always)]
    pub(super) fn place(self, cell: I64Vec3) -> Place {
        Place {
            cell,
            index: (cell.x as isize
                + cell.y as isize * self.strides[1]
                + cell.z as isize * self.strides[2]) as usize,
        }
    }

    /// The cell one step either way along `AXIS`, unless a wall is there.
    #[inline(always)]
    pub(super) fn along<const AXIS: usize>(
        &self,
        Place { mut cell, index }: Place,
        mut step: i64,
    ) -> Option<Place> {
        if (cell[AXIS] + step) as u64 >= self.extent[AXIS] as u64 {
            step = self.wraps[AXIS].then_some(step * (1 - self.extent[AXIS]))?;
        }
        cell[AXIS] += step;
        Some(Place { cell, index: index.wrapping_add_signed(step as isize * self.strides[AXIS]) })
    }

    /// The cell one step along a heading.
    #[inline(always)]
    pub(super) fn towards(&self, place: Place, heading: usize) -> Option<Place> {
        let (x, z) = HEADINGS[heading];
        let place = self.along::<0>(place, x)?;
        if z == 0 { Some(place) } else { self.along::<2>(place, z) }
    }

    /// The cell at `offset` from `place`, unless that is past a wall.
    pub(super) fn offset(&self, place: Place, offset: I64Vec3) -> Option<Place> {
        let (far, cell) = (place.cell + offset, (place.cell + offset).rem_euclid(self.extent));
        (0..3).all(|axis| self.wraps[axis] || far[axis] == cell[axis]).then(|| self.place(cell))
    }

    /// The cells that share a face with `place`.
    #[inline(always)]
    pub(super) fn faces(&self, place: Place) -> [Option<Place>; 6] {
        let deep = |step| if self.is_flat { None } else { self.along::<2>(place, step) };
        [
            self.along::<0>(place, 1),
            self.along::<0>(place, -1),
            deep(1),
            deep(-1),
            self.along::<1>(place, 1),
            self.along::<1>(place, -1),
        ]
    }
}
