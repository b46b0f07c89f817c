//! Cutting pieces out of a plane, turning them, and bringing them onto a grid.

use glam::{I64Vec2, I64Vec3, i64vec2};

use super::{BLOCK, Plane, occupied, part_in};
use crate::{Area, Dimensions, Grid, MemoryLimit, Size, Turn, WorldError, grid::transpose};

impl Plane {
    /// The most states that it has room for.
    pub(crate) fn room(&self) -> u16 {
        1 << self.planes
    }

    /// Calls `visit` with the first cell, and a word for each plane, of each 64 that are not all empty.
    pub(crate) fn words(&self, visit: impl FnMut(I64Vec2, &[u64])) {
        self.words_in(Self::WHOLE, visit);
    }

    pub(super) fn words_in(&self, area: Area, mut visit: impl FnMut(I64Vec2, &[u64])) {
        let mut words = [0; 8];
        for (key, block) in self.blocks_in(area) {
            let ((rows, mask), cells) = (part_in(area, key), occupied(block));
            for y in rows.filter(|&y| cells[y] & mask != 0) {
                words.iter_mut().zip(block).for_each(|(word, plane)| *word = plane.0[y] & mask);
                visit(key.corner() + i64vec2(0, y as i64), &words[..self.planes]);
            }
        }
    }

    /// The cells of `area`, moved so that its corner is at the origin.
    pub fn cut_out(&self, area: Area, limit: MemoryLimit) -> Result<Self, WorldError> {
        Self::sketched(self.room(), limit, |sketch| sketch.lay_part(self, area, -area.corner))
    }

    /// A turned copy of cells that lie between the origin and `extent`, as the copy's do too.
    pub fn turned(
        &self,
        turn: Turn,
        extent: I64Vec2,
        limit: MemoryLimit,
    ) -> Result<Self, WorldError> {
        let mut copy = self.clone();
        if turn == Turn::Clockwise {
            copy.chunks.iter_mut().for_each(|chunk| transpose(&mut chunk.0));
        }
        Self::sketched(self.room(), limit, |sketch| {
            copy.words(|first, planes| {
                let (y, mut words) = (first.y.rem_euclid(BLOCK), [0; 8]);
                let to = match turn {
                    Turn::FlipY => {
                        return sketch.overlay(first.with_y(extent.y - 1 - first.y), planes);
                    }
                    Turn::FlipX => first.with_x(extent.x - BLOCK - first.x),
                    Turn::Clockwise => i64vec2(extent.y - BLOCK - (first.y - y), first.x + y),
                };
                words.iter_mut().zip(planes).for_each(|(word, bits)| *word = bits.reverse_bits());
                sketch.overlay(to, &words);
            });
        })
    }

    /// Lays its cells down in one layer of `grid`, moved by `shift`. Those that miss it are left
    /// out. Panics if the grid has no room for their states.
    pub fn lay_on(&self, grid: &mut Grid, shift: I64Vec3) {
        let on_grid = Area { corner: -shift.truncate(), ..grid.size().region().into() };
        self.words_in(on_grid, |first, planes| {
            let (to, mut words) = (first.extend(0) + shift, [0; 8]);
            words.iter_mut().zip(planes).for_each(|(word, bits)| *word = bits >> (-to.x).max(0));
            grid.overlay(to.max(I64Vec3::ZERO).as_uvec3(), &words[..planes.len()]);
        });
    }

    /// A grid of `size` with the cells from `corner` on. Each of its cells stands for a square of
    /// `2^shrink` a side, and is alive if any in that square is not empty. `corner` must be a
    /// multiple of that side.
    pub fn to_grid(&self, corner: I64Vec2, size: Size, shrink: u32) -> Grid {
        let mut grid = Grid::empty(Size::clamped(size.extent(), Dimensions::Two), self.planes);
        if shrink == 0 {
            self.lay_on(&mut grid, -corner.extend(0));
            return grid;
        }
        let extent = size.extent().truncate().as_i64vec2();
        let area = Area { corner, extent: extent.saturating_mul(I64Vec2::splat(1 << shrink)) };
        for (key, block) in self.blocks_in(area) {
            let (rows, to) = (occupied(block), (key.corner() - corner) >> shrink);
            for (y, rows) in (to.y..).zip(rows.chunks(1 << shrink.min(6))) {
                let row = rows.iter().fold(0, |all, row| all | row);
                if row != 0 && (0..extent.y).contains(&y) {
                    let row = (0..shrink.min(6)).fold(row, |row, _| halved(row)) >> (-to.x).max(0);
                    let first = i64vec2(to.x.max(0), y).as_uvec2().extend(0);
                    grid.overlay(first, &[row & crate::grid::low_bits(size.extent().x - first.x)]);
                }
            }
        }
        grid
    }
}

/// One bit for each pair, set if either was.
pub(crate) fn halved(bits: u64) -> u64 {
    const KEPT: [u64; 5] = [
        0x3333_3333_3333_3333,
        0x0f0f_0f0f_0f0f_0f0f,
        0x00ff_00ff_00ff_00ff,
        0x0000_ffff_0000_ffff,
        0xffff_ffff,
    ];
    let pairs = (bits | bits >> 1) & 0x5555_5555_5555_5555;
    KEPT.iter().enumerate().fold(pairs, |bits, (step, kept)| (bits | bits >> (1 << step)) & kept)
}
