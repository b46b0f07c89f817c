//! Boxes of cells anywhere on a plane.

use glam::{I64Vec2, Vec3Swizzles};

use crate::{Region, Size};

/// A box of cells in 2D, at coordinates that may be negative or very large.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Area {
    /// The cell with the lowest coordinates.
    pub corner: I64Vec2,
    /// The width and the height.
    pub extent: I64Vec2,
}

impl Area {
    /// The area of one cell.
    pub fn of_cell(cell: I64Vec2) -> Self {
        Self { corner: cell, extent: I64Vec2::ONE }
    }

    /// The area from `corner` up to, and not including, `end`.
    pub(crate) fn between(corner: I64Vec2, end: I64Vec2) -> Self {
        Self { corner, extent: end.saturating_sub(corner).max(I64Vec2::ZERO) }
    }

    /// The area, moved `by` so much.
    pub fn moved(self, by: I64Vec2) -> Self {
        Self { corner: self.corner + by, ..self }
    }

    /// One past the highest coordinates.
    pub fn end(self) -> I64Vec2 {
        self.corner.saturating_add(self.extent)
    }

    /// The cell in the middle, or the one after it.
    pub fn middle(self) -> I64Vec2 {
        self.corner + self.extent / 2
    }

    /// Whether it has no cells.
    pub fn is_empty(self) -> bool {
        self.extent.min_element() <= 0
    }

    /// The number of cells.
    pub fn volume(self) -> u128 {
        self.extent.x as u128 * self.extent.y as u128
    }

    /// Whether `cell` is one of its cells.
    pub fn contains(self, cell: I64Vec2) -> bool {
        cell.cmpge(self.corner).all() && cell.cmplt(self.end()).all()
    }

    /// The smallest area that holds both.
    pub fn union(self, other: Self) -> Self {
        Self::between(self.corner.min(other.corner), self.end().max(other.end()))
    }

    /// The cells that are in both.
    pub fn intersection(self, other: Self) -> Self {
        Self::between(self.corner.max(other.corner), self.end().min(other.end()))
    }

    /// The area with `margin` more cells on every side.
    pub fn widened(self, margin: i64) -> Self {
        Self::between(self.corner - margin, self.end() + margin)
    }

    /// The same cells in a flat world of `size`, if they all lie in it.
    pub fn within(self, size: Size) -> Option<Region> {
        (self.intersection(size.region().into()) == self).then(|| Region {
            corner: self.corner.as_uvec2().extend(0),
            extent: self.extent.as_uvec2().extend(1),
        })
    }

    /// Every cell, in reading order.
    pub fn cells(self) -> impl Iterator<Item = I64Vec2> {
        let (corner, end) = (self.corner, self.end());
        (corner.y..end.y).flat_map(move |y| (corner.x..end.x).map(move |x| I64Vec2 { x, y }))
    }
}

impl From<Region> for Area {
    fn from(region: Region) -> Self {
        Self { corner: region.corner.xy().as_i64vec2(), extent: region.extent.xy().as_i64vec2() }
    }
}
