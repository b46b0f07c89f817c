//! Fetches a rectangle of cells that may reach past the edges of the world.

use glam::{I64Vec3, i64vec3};

use crate::{Boundary, Size};

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Space {
    pub size: Size,
    pub boundary: Boundary,
    pub walls: [bool; 3],
    is_twisted: bool,
}

/// Some rows of one layer.
#[derive(Clone, Copy)]
pub(super) struct Tile {
    pub corner: I64Vec3,
    pub width: usize,
    pub rows: usize,
}

impl Tile {
    pub(super) fn moved(self, by: I64Vec3) -> Self {
        Self { corner: self.corner + by, ..self }
    }
}

/// Cells that lie together along an axis: where they are in a tile and in the world, and how many.
#[derive(Clone, Copy)]
struct Run {
    to: usize,
    from: usize,
    length: usize,
}

/// The parts of `length` cells from `first` that are in the world, on an axis of so long a `side`.
#[inline(always)]
fn runs(first: i64, length: usize, side: u32, wraps: bool) -> impl Iterator<Item = Run> {
    let (side, end) = (i64::from(side), first + length as i64);
    let (mut at, end) = if wraps { (first, end) } else { (first.max(0), end.min(side)) };
    std::iter::from_fn(move || {
        let from = if (0..side).contains(&at) { at } else { at.rem_euclid(side) };
        let (to, length) = (at - first, (end - at).min(side - from));
        at += length;
        (length > 0).then_some(Run {
            to: to as usize,
            from: from as usize,
            length: length as usize,
        })
    })
}

impl Space {
    pub(super) fn new(size: Size, boundary: Boundary) -> Self {
        let walls = boundary.walls(size.dimensions()).into();
        Self { size, boundary, walls, is_twisted: boundary.is_twisted() }
    }

    pub(super) fn width(self) -> usize {
        self.size.extent().x as usize
    }

    /// The rows in all the layers.
    pub(super) fn rows(self) -> usize {
        self.size.extent().y as usize * self.size.extent().z as usize
    }

    /// Whether any of `tile` is beyond a wall.
    #[inline(always)]
    pub(super) fn is_walled(self, tile: Tile) -> bool {
        let end = tile.corner + i64vec3(tile.width as i64, tile.rows as i64, 1);
        let is_past =
            |axis: usize| tile.corner[axis] < 0 || end[axis] > self.size.extent()[axis].into();
        (0..3).any(|axis| self.walls[axis] && is_past(axis))
    }

    /// Visits every cell of `tile` that is not beyond a wall, in runs. The tile's rows are `stride` apart.
    #[inline(always)]
    fn visit(self, tile: Tile, stride: usize, mut visit: impl FnMut(Run)) {
        let (sides, width) = (self.size.extent(), self.width());
        let wraps = self.walls.map(|is_wall| !is_wall && !self.is_twisted);
        for layer in runs(tile.corner.z, 1, sides.z, wraps[2]) {
            for down in runs(tile.corner.y, tile.rows, sides.y, wraps[1]) {
                for across in runs(tile.corner.x, tile.width, sides.x, wraps[0]) {
                    let to = down.to * stride + across.to;
                    let from = (layer.from * sides.y as usize + down.from) * width + across.from;
                    let is_solid = across.length == stride && stride == width;
                    let (rows, length) = if is_solid {
                        (1, down.length * width)
                    } else {
                        (down.length, across.length)
                    };
                    for row in 0..rows {
                        visit(Run { to: to + row * stride, from: from + row * width, length });
                    }
                }
            }
        }
        for row in (0..tile.rows).take_while(|_| self.is_twisted) {
            let first = tile.corner + I64Vec3::Y * row as i64;
            let is_inside = (0..sides.y.into()).contains(&first.y);
            let inside = runs(first.x, tile.width, sides.x, false).find(|_| is_inside);
            let inside = inside.map_or(0..0, |run| run.to..run.to + run.length);
            for x in (0..inside.start).chain(inside.end..tile.width) {
                if let Some(cell) = self.boundary.resolve(first + I64Vec3::X * x as i64, self.size)
                {
                    visit(Run { to: row * stride + x, from: self.size.index_of(cell), length: 1 });
                }
            }
        }
    }

    /// Copies `tile` of the world's `cells` into rows that are `stride` apart. What is beyond a wall is 0.
    #[inline(always)]
    pub(super) fn fetch<T: Copy + Default>(
        self,
        cells: &[T],
        tile: Tile,
        stride: usize,
        rows: &mut [T],
    ) {
        if self.is_walled(tile) {
            rows[..tile.rows * stride].fill(T::default());
        }
        self.visit(
            tile,
            stride,
            #[inline(always)]
            |Run { to, from, length }| match length {
                1 => rows[to] = cells[from],
                _ => rows[to..to + length].copy_from_slice(&cells[from..from + length]),
            },
        );
    }

    /// The same for a world of ones.
    pub(super) fn mark_inside(self, tile: Tile, stride: usize, rows: &mut [u8]) {
        rows[..tile.rows * stride].fill(0);
        self.visit(tile, stride, |Run { to, length, .. }| rows[to..to + length].fill(1));
    }

    /// Adds `tile` of the world's `cells`, times `weight`, to `sums`.
    #[inline(always)]
    pub(super) fn add(self, cells: &[f32], weight: f32, tile: Tile, sums: &mut [f32]) {
        self.visit(
            tile,
            tile.width,
            #[inline(always)]
            |Run { to, from, length }| {
                for (sum, cell) in sums[to..to + length].iter_mut().zip(&cells[from..from + length])
                {
                    *sum += weight * cell;
                }
            },
        );
    }
}
