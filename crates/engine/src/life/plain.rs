//! The rule, one cell at a time. This is the specification that the kernel is tested against.

use glam::{IVec3, UVec3, i64vec3, ivec2};

use crate::table::{Around, CENTRE};
use crate::{Boundary, Grid, Neighbourhood, RangedRule, Rule};

pub(super) fn is_alive_at(grid: &Grid, boundary: Boundary, cell: UVec3, offset: IVec3) -> bool {
    let other = boundary.resolve(cell.as_i64vec3() + offset.as_i64vec3(), grid.size());
    other.is_some_and(|other| grid.get(other) == 1)
}

/// The count that the rule sees at `cell`.
pub(super) fn count(grid: &Grid, boundary: Boundary, neighbours: Neighbourhood, cell: UVec3) -> u8 {
    let alive = neighbours.offsets().filter(|&offset| is_alive_at(grid, boundary, cell, offset));
    alive.count() as u8 + boundary.wall_count(cell, grid.size())
}

/// The states of `cell` and of those that touch it, in a flat grid.
pub(crate) fn around(grid: &Grid, boundary: Boundary, cell: UVec3) -> Around {
    std::array::from_fn(|at| {
        let place = cell.as_i64vec3() + i64vec3(at as i64 % 3 - 1, at as i64 / 3 - 1, 0);
        boundary.resolve(place, grid.size()).map_or(0, |other| grid.get(other))
    })
}

/// Whether the middle of 3x3 cells, of which those are `alive`, is born or survives under a 2D rule on the nearest.
pub(crate) fn lives_among(rule: &Rule, alive: [bool; 9]) -> bool {
    let square = alive.iter().fold(0, |square, &is_alive| square << 1 | usize::from(is_alive));
    match rule {
        Rule::Life(rule) => {
            let count =
                (square & super::non_totalistic::mask_of(rule.neighbourhood())).count_ones();
            if alive[CENTRE] { rule.survival() } else { rule.birth() }.contains(count as u8)
        }
        Rule::NonTotalistic(rule) => rule.lives(square),
        _ => unreachable!("no other rule is decided by which of the nearest cells are alive"),
    }
}

/// The next state of the middle of `around`, under such a rule or a table.
pub(crate) fn next_among(rule: &Rule, around: Around) -> u8 {
    match rule {
        Rule::Table(table) => table.next(around),
        _ => aged(rule, around[CENTRE], || lives_among(rule, around.map(|state| state == 1))),
    }
}

/// What becomes of a cell in `state`, given whether its neighbours would let it live.
fn aged(rule: &Rule, state: u8, lives: impl Fn() -> bool) -> u8 {
    match state {
        0 | 1 if lives() => 1,
        0 => 0,
        state => ((u16::from(state) + 1) % rule.states()) as u8,
    }
}

/// The generation after `grid`.
pub(crate) fn step(rule: &Rule, boundary: Boundary, grid: &Grid) -> Grid {
    let mut next = grid.clone();
    for cell in grid.size().region().cells() {
        let state = match rule {
            Rule::Table(table) => table.next(around(grid, boundary, cell)),
            _ => aged(rule, grid.get(cell), || lives(rule, boundary, grid, cell)),
        };
        next.set(cell, state);
    }
    next
}

/// Whether `cell` is born, or survives.
pub(super) fn lives(rule: &Rule, boundary: Boundary, grid: &Grid, cell: UVec3) -> bool {
    let is_alive = grid.get(cell) == 1;
    match rule {
        Rule::Life(rule) => {
            let counts = if is_alive { rule.survival() } else { rule.birth() };
            counts.contains(count(grid, boundary, rule.neighbourhood(), cell))
        }
        Rule::NonTotalistic(rule) => {
            let is_set = |&offset: &IVec3| is_alive_at(grid, boundary, cell, offset);
            let square = Neighbourhood::Square.offsets().chain([IVec3::ZERO]).filter(is_set);
            rule.lives(square.map(super::non_totalistic::bit_of).sum())
        }
        Rule::Ranged(rule) => {
            let count = count_within(rule, boundary, grid, cell);
            let runs = if is_alive { rule.survival() } else { rule.birth() };
            u32::try_from(count).is_ok_and(|count| runs.iter().any(|run| run.contains(&count)))
        }
        Rule::Emulated(_)
        | Rule::Table(_)
        | Rule::Continuous(_)
        | Rule::Elements(_)
        | Rule::Formula(_) => {
            unreachable!("a World steps by a plain life-like rule")
        }
    }
}

/// The count that a Larger than Life rule sees at `cell`.
pub(super) fn count_within(rule: &RangedRule, boundary: Boundary, grid: &Grid, cell: UVec3) -> i32 {
    let (here, extent) = (cell.as_i64vec3(), grid.size().extent().as_i64vec3());
    let is_upside_down = rule.flips() && (cell.x + cell.y) % 2 == 1;
    let (range, mut count) = (i32::from(rule.furthest()), 0);
    for (x, y) in (-range..=range).flat_map(|y| (-range..=range).map(move |x| (x, y))) {
        let weight = rule.weight(ivec2(x, if is_upside_down { -y } else { y }));
        let place = here + i64vec3(x.into(), y.into(), 0);
        let wrapped = place.rem_euclid(extent);
        let is_seen = (wrapped.x == place.x || boundary.joins_rows())
            && (wrapped.y == place.y || boundary == Boundary::Torus);
        count += weight * rule.state_weight(if is_seen { grid.get(wrapped.as_uvec3()) } else { 0 });
    }
    count + i32::from(rule.counts_middle() && grid.get(cell) == 1)
}
