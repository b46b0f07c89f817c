//! Langton's ant, as a rule of cells. A state holds the paint on a cell and the heading of the ant
//! that is on it.

use super::compass::Direction;
use super::{MIDDLE, State};
use crate::table::Around;

pub(super) const STATES: &[State] = &[
    State::new("bare", 0x000000),
    State::new("painted", 0x3fb6a8),
    State::new("ant facing north, on bare", 0xff5a4a),
    State::new("ant facing east, on bare", 0xff6a4a),
    State::new("ant facing south, on bare", 0xff5a62),
    State::new("ant facing west, on bare", 0xff4a4a),
    State::new("ant facing north, on paint", 0xffd84a),
    State::new("ant facing east, on paint", 0xffe44a),
    State::new("ant facing south, on paint", 0xffd862),
    State::new("ant facing west, on paint", 0xffcc4a),
];

#[derive(Clone, Copy, PartialEq, Eq)]
struct Cell {
    is_painted: bool,
    ant: Option<Direction>,
}

/// What each state stands for.
const CELLS: [Cell; 10] = [
    Cell { is_painted: false, ant: None },
    Cell { is_painted: true, ant: None },
    Cell { is_painted: false, ant: Some(Direction::North) },
    Cell { is_painted: false, ant: Some(Direction::East) },
    Cell { is_painted: false, ant: Some(Direction::South) },
    Cell { is_painted: false, ant: Some(Direction::West) },
    Cell { is_painted: true, ant: Some(Direction::North) },
    Cell { is_painted: true, ant: Some(Direction::East) },
    Cell { is_painted: true, ant: Some(Direction::South) },
    Cell { is_painted: true, ant: Some(Direction::West) },
];

impl Cell {
    fn of(state: u8) -> Self {
        CELLS.get(usize::from(state)).copied().unwrap_or(CELLS[0])
    }

    fn state(self) -> u8 {
        CELLS.iter().position(|&cell| cell == self).unwrap_or(0) as u8
    }

    fn way_out(self) -> Option<Direction> {
        self.ant.map(if self.is_painted { Direction::left } else { Direction::right })
    }
}

pub(super) fn next(around: Around) -> u8 {
    let cell = Cell::of(around[MIDDLE]);
    let mut arrivals = Direction::ALL
        .into_iter()
        .filter(|&heading| Cell::of(heading.back().of(around)).way_out() == Some(heading));
    // A cell has room for one ant, so ants that meet are lost.
    let ant = arrivals.next().filter(|_| arrivals.next().is_none());
    Cell { is_painted: cell.is_painted != cell.ant.is_some(), ant }.state()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_ant_turns_right_on_bare_ground_and_left_on_paint() {
        assert_eq!(next([0, 0, 0, 2, 0, 0, 0, 0, 0]), 3);
        assert_eq!(next([0, 0, 0, 0, 0, 2, 0, 0, 0]), 0);
        assert_eq!(next([0, 0, 0, 0, 1, 6, 0, 0, 0]), 9);
    }

    #[test]
    fn an_ant_flips_the_cell_that_it_leaves() {
        assert_eq!(next([0, 0, 0, 0, 2, 0, 0, 0, 0]), 1);
        assert_eq!(next([0, 0, 0, 0, 6, 0, 0, 0, 0]), 0);
    }

    #[test]
    fn ants_that_meet_vanish() {
        assert_eq!(next([0, 0, 0, 2, 1, 6, 0, 0, 0]), 1);
    }
}
