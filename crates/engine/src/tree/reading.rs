//! Reads the cells of some part of a tree.

use std::collections::HashMap;

use foldhash::fast::FixedState;
use glam::{I64Vec2, I64Vec3, i64vec2};

use super::{Node, Rows, Tree};
use crate::{
    Area, Grid, MemoryLimit, Plane, WorldError,
    grid::{beyond, low_bits},
    plane::halved,
};

impl Tree {
    /// Calls `visit` with each node of `level` that has cells and reaches into `area`, and with its
    /// square, until that returns `None`. The root is given if it is lower.
    fn each_in(&self, area: Area, level: u32, mut visit: impl FnMut(Node, Area) -> Option<()>) {
        let mut waiting = vec![(self.root, Self::square_of(self.level))];
        while let Some((node, square)) = waiting.pop() {
            if node == Node::EMPTY || square.intersection(area).is_empty() {
                continue;
            }
            if square.extent.x <= 1 << level {
                let Some(()) = visit(node, square) else { return };
                continue;
            }
            let extent = square.extent / 2;
            let squares =
                Self::QUARTERS.map(|at| Area { corner: square.corner + at * extent, extent });
            waiting.extend(self.quarters(node).into_iter().zip(squares).rev());
        }
    }

    /// The state of `cell`.
    pub fn get(&self, cell: I64Vec2) -> u8 {
        let mut state = 0;
        self.each_in(Area::of_cell(cell), Self::LEAF_LEVEL, |leaf, square| {
            let at = cell - square.corner;
            let bit = |rows: &Rows| (rows[at.y as usize] >> at.x & 1) as u8;
            state = self.rows(leaf).iter().rfold(0, |state, rows| state << 1 | bit(rows));
            None
        });
        state
    }

    /// The highest state that any cell has.
    pub fn highest_state(&self) -> u8 {
        (0..self.planes()).rev().fold(0, |highest, bit| {
            let raised = highest | 1 << bit;
            let has_one = |leaf: &[Rows]| {
                (0..16).any(|y| beyond(leaf.iter().map(|rows| rows[y].into()), raised.into()) != 0)
            };
            if self.nodes.leaves.chunks(self.planes()).any(has_one) { raised } else { highest }
        })
    }

    /// The corner of some leaf that has cells, if any has. Each two of `bits` choose a quarter on the way down.
    pub(crate) fn some_leaf(&self, mut bits: u128) -> I64Vec2 {
        let (mut node, mut corner) = (self.root, Self::square_of(self.level).corner);
        for level in (Self::LEAF_LEVEL..self.level).rev() {
            let (quarters, first) = (self.quarters(node), (bits % 4) as usize);
            let taken =
                (first..first + 4).find(|at| quarters[at % 4] != Node::EMPTY).unwrap_or(0) % 4;
            (node, corner, bits) =
                (quarters[taken], corner + (Self::QUARTERS[taken] << level), bits / 4);
        }
        corner
    }

    /// Sets the cells of `node`, which has that `corner` and `side`, in the rows of a block.
    fn gather(&self, node: Node, corner: I64Vec2, side: i64, block: &mut [[u64; 8]; 64]) {
        if node.is_leaf() {
            for (plane, rows) in self.rows(node).iter().enumerate() {
                for (words, &row) in block[corner.y as usize..].iter_mut().zip(rows) {
                    words[plane] |= u64::from(row) << corner.x;
                }
            }
        } else if node != Node::EMPTY {
            for (quarter, at) in self.quarters(node).into_iter().zip(Self::QUARTERS) {
                self.gather(quarter, corner + at * side / 2, side / 2, block);
            }
        }
    }

    /// Calls `visit` with the first cell, and a word for each plane, of rows that make up `area`.
    fn words_in(&self, area: Area, mut visit: impl FnMut(I64Vec2, &[u64])) {
        self.each_in(area, Self::BLOCK_LEVEL, |node, square| {
            let (mut block, part) = ([[0; 8]; 64], area.intersection(square).moved(-square.corner));
            self.gather(node, I64Vec2::ZERO, square.extent.x, &mut block);
            for y in part.corner.y..part.end().y {
                let cut = |bits: u64| bits >> part.corner.x & low_bits(part.extent.x as u32);
                visit(
                    square.corner + part.corner.with_y(y),
                    &block[y as usize].map(cut)[..self.planes()],
                );
            }
            Some(())
        });
    }

    /// The cells of `area` in blocks, moved by `shift`, unless they would be past `limit`.
    pub(crate) fn to_plane(
        &self,
        area: Area,
        shift: I64Vec2,
        limit: MemoryLimit,
    ) -> Result<Plane, WorldError> {
        let states = 1 << self.planes();
        if self.bounds().is_some_and(|bounds| bounds.intersection(area) == bounds) {
            Plane::admit(self.block_count(), states, limit)?;
        }
        let area = area.intersection(self.bounds().unwrap_or_default());
        Plane::sketched(states, limit, |sketch| match sketch.is_surveying() {
            true => self.each_in(area, Self::BLOCK_LEVEL, |_, square| {
                sketch.fill(square.intersection(area).moved(shift), 1);
                (!sketch.is_refused()).then_some(())
            }),
            false => self.words_in(area, |first, planes| sketch.overlay(first + shift, planes)),
        })
    }

    /// As [`Plane::lay_on`].
    pub fn lay_on(&self, grid: &mut Grid, shift: I64Vec3) {
        let on_grid = Area { corner: -shift.truncate(), ..grid.size().region().into() };
        self.words_in(on_grid, |first, planes| {
            grid.overlay((first.extend(0) + shift).as_uvec3(), planes)
        });
    }

    /// Brings to life each cell of `grid` that stands for some cells, as [`Plane::to_grid`] does when it shrinks.
    /// The squares are the tree's own, which lie one row lower.
    pub(crate) fn shrink_onto(&self, grid: &mut Grid, corner: I64Vec2, shrink: u32) {
        let extent = grid.size().extent().truncate().as_i64vec2();
        let area = Area { corner, extent: extent.saturating_mul(I64Vec2::splat(1 << shrink)) };
        let mut known = HashMap::default();
        // The root lies across the middle, so its quarters are the largest nodes that are in line with the grid.
        let level = (Self::LEAF_LEVEL + shrink).min(self.level - 1);
        self.each_in(area.moved(Self::MIDDLE), level, |node, square| {
            let to = (square.corner - Self::MIDDLE - corner) >> shrink;
            for (y, row) in (to.y..).zip(self.shrunk(node, level, shrink, &mut known)) {
                if row != 0 && (0..extent.y).contains(&y) {
                    let first = i64vec2(to.x.max(0), y).as_uvec2().extend(0);
                    let row = u64::from(row) >> (-to.x).max(0);
                    grid.overlay(first, &[row & low_bits(extent.x as u32 - first.x)]);
                }
            }
            Some(())
        });
    }

    /// A bit for each square of `2^shrink` a side in `node`, which has at most 16x16 of them.
    fn shrunk(
        &self,
        node: Node,
        level: u32,
        shrink: u32,
        known: &mut HashMap<Node, Rows, FixedState>,
    ) -> Rows {
        let mut rows = Rows::default();
        if node == Node::EMPTY || level <= shrink {
            rows[0] = u16::from(node != Node::EMPTY);
        } else if let Some(&known) = known.get(&node) {
            rows = known;
        } else if node.is_leaf() {
            for (to, from) in rows.iter_mut().zip(self.nodes.occupied(node).chunks(1 << shrink)) {
                let row = from.iter().fold(0, |all, &row| all | u64::from(row));
                *to = (0..shrink).fold(row, |row, _| halved(row)) as u16;
            }
            known.insert(node, rows);
        } else {
            for (quarter, at) in self.quarters(node).into_iter().zip(Self::QUARTERS) {
                let (at, part) =
                    (at << (level - 1 - shrink), self.shrunk(quarter, level - 1, shrink, known));
                rows[at.y as usize..].iter_mut().zip(part).for_each(|(to, row)| *to |= row << at.x);
            }
            known.insert(node, rows);
        }
        rows
    }
}
