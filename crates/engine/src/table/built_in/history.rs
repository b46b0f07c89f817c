//! History: any two-state rule, with states that remember where cells have been. Odd states are on.

use super::{MIDDLE, State};
use crate::table::Around;

pub(super) const OFF: u8 = 0;
pub(super) const ON: u8 = 1;
const ENVELOPE: u8 = 2;
pub(super) const MARKED_ON: u8 = 3;
pub(super) const MARKED_OFF: u8 = 4;
pub(super) const START: u8 = 5;
pub(super) const BOUNDARY: u8 = 6;

pub(crate) const STATES: &[State] = &[
    State::new("off", 0x000000),
    State::new("on", 0x4cf06a),
    State::new("envelope", 0x1e3a9c),
    State::new("marked on", 0xf2fff2),
    State::new("marked off", 0xd8363a),
    State::new("start", 0xffe04a),
    State::new("boundary", 0x72767e),
];

/// `seen` says which of the nine cells are neighbours, and `lives` is the two-state rule.
pub(crate) fn next(around: Around, seen: [bool; 9], lives: impl Fn([bool; 9]) -> bool) -> u8 {
    let state = around[MIDDLE];
    let is_at_boundary = neighbours(around, seen).any(|neighbour| neighbour == BOUNDARY);
    // A boundary kills the cells beside it, but doesn't stop them from being born.
    let will_be_on = lives(around.map(is_on)) && !(is_on(state) && is_at_boundary);
    match (state, will_be_on) {
        (OFF | ENVELOPE, true) => ON,
        (MARKED_OFF, true) => MARKED_ON,
        (ON, false) => ENVELOPE,
        (MARKED_ON | START, false) => MARKED_OFF,
        _ => state,
    }
}

pub(super) fn is_on(state: u8) -> bool {
    state % 2 == 1
}

pub(super) fn neighbours(around: Around, seen: [bool; 9]) -> impl Iterator<Item = u8> {
    (0..9).filter(move |&place| place != MIDDLE && seen[place]).map(move |place| around[place])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn alone(state: u8, lives: bool) -> u8 {
        next([0, 0, 0, 0, state, 0, 0, 0, 0], [true; 9], |_| lives)
    }

    #[test]
    fn marks_outlast_births_and_deaths() {
        let states = [0, 1, 2, 3, 4, 5, 6];
        assert_eq!(states.map(|state| alone(state, true)), [1, 1, 1, 3, 3, 5, 6]);
        assert_eq!(states.map(|state| alone(state, false)), [0, 2, 2, 4, 4, 4, 6]);
    }

    #[test]
    fn odd_states_are_on() {
        let expected = [true, false, true, false, false, true, false, false, false];
        assert_eq!(next([1, 2, 3, 4, 0, 5, 6, 0, 0], [true; 9], |on| on == expected), ON);
    }

    #[test]
    fn a_boundary_kills_only_its_neighbours() {
        let around = [BOUNDARY, 0, 0, 0, ON, 0, 0, 0, 0];
        let sides = [false, true, false, true, true, true, false, true, false];
        assert_eq!(next(around, [true; 9], |_| true), ENVELOPE);
        assert_eq!(next(around, sides, |_| true), ON);
    }
}
