//! The rule, one cell at a time. This is the specification that the kernel is tested against.

use glam::UVec3;

use crate::{Boundary, Grid, Neighbourhood};

/// The count that the rule sees at `cell`.
pub(super) fn count(grid: &Grid, boundary: Boundary, neighbours: Neighbourhood, cell: UVec3) -> u8 {
    let alive = (neighbours.offsets())
        .filter_map(|offset| boundary.resolve(cell.as_i64vec3() + offset.as_i64vec3(), grid.size()))
        .filter(|&neighbour| grid.get(neighbour) == 1);
    alive.count() as u8 + boundary.wall_count(cell, grid.size())
}

/// The generation after `grid`.
#[cfg(test)]
pub(super) fn step(rule: crate::LifeRule, boundary: Boundary, grid: &Grid) -> Grid {
    let mut next = grid.clone();
    for cell in grid.size().region().cells() {
        let count = count(grid, boundary, rule.neighbourhood(), cell);
        let state = match grid.get(cell) {
            0 => u8::from(rule.birth().contains(count)),
            1 if rule.survival().contains(count) => 1,
            state => ((u16::from(state) + 1) % rule.states()) as u8,
        };
        next.set(cell, state);
    }
    next
}
