//! Super: History with more trails, colours that are inherited, and labels. Odd states are on.

use super::history::{BOUNDARY, MARKED_OFF, MARKED_ON, OFF, ON, START, is_on, neighbours};
use super::{MIDDLE, State};
use crate::table::Around;

/// A pattern that crosses a line of these two states leaves no trail beyond it.
const GATE_ON: u8 = 7;
const GATE_OFF: u8 = 8;
const SECOND_ON: u8 = 9;
const THIRD_ON: u8 = 11;
/// The first of the on states that leave no trail, and the one that a mixture of them gives birth
/// to.
const TRAILLESS: u8 = 13;
const VANISHING_LABEL: u8 = 14;
const REMOVABLE_LABEL: u8 = 16;
const FIRST_LABEL: u8 = 18;
const SECOND_LABEL: u8 = 20;
const THIRD_LABEL: u8 = 22;
const HIDDEN_LABEL: u8 = 24;

pub(crate) const STATES: &[State] = &[
    State::new("off", 0x000000),
    State::new("on", 0x4cf06a),
    State::new("envelope", 0x2240b4),
    State::new("marked on", 0xffd4f0),
    State::new("marked off", 0xd8363a),
    State::new("start", 0xffe04a),
    State::new("boundary", 0x72767e),
    State::new("no-trail gate, on", 0xff69b4),
    State::new("no-trail gate, off", 0x7c34b4),
    State::new("on, second trail", 0x58c4ff),
    State::new("second trail", 0x3a4a78),
    State::new("on, third trail", 0x48e8d0),
    State::new("third trail", 0x145c60),
    State::new("white, no trail", 0xffffff),
    State::new("vanishing label", 0xff6347),
    State::new("salmon, no trail", 0xfa8c7c),
    State::new("removable label", 0xb86878),
    State::new("orange, no trail", 0xffa424),
    State::new("first cycling label", 0xe4cca0),
    State::new("cyan, no trail", 0x20f4ff),
    State::new("second cycling label", 0xb4b8c0),
    State::new("lime, no trail", 0xc0f040),
    State::new("third cycling label", 0xf0b0c0),
    State::new("mint, no trail", 0x20ff9c),
    State::new("hidden label", 0x1c1c26),
    State::new("magenta, no trail", 0xff2c8c),
];

/// `seen` says which of the nine cells are neighbours, and `lives` is the two-state rule.
pub(crate) fn next(around: Around, seen: [bool; 9], lives: impl Fn([bool; 9]) -> bool) -> u8 {
    let state = around[MIDDLE];
    let mut kinds: Vec<u8> = neighbours(around, seen).collect();
    kinds.sort_unstable();
    kinds.dedup();

    if kinds.contains(&BOUNDARY) {
        if matches!(state, GATE_ON | GATE_OFF | TRAILLESS..) {
            return OFF;
        }
        if is_on(state) {
            return remains(state);
        }
    }
    match (is_on(state), lives(around.map(is_on))) {
        (true, true) => state,
        (true, false) => remains(state),
        (false, true) => newborn(state, &kinds),
        (false, false) => still_off(state, &kinds),
    }
}

/// What an on cell leaves when it dies.
fn remains(state: u8) -> u8 {
    match state {
        START => MARKED_OFF,
        TRAILLESS.. => OFF,
        _ => state + 1,
    }
}

/// `kinds` holds each state that a neighbour has, once, in rising order.
fn newborn(state: u8, kinds: &[u8]) -> u8 {
    let parents: Vec<u8> = kinds.iter().copied().filter(|&kind| is_on(kind)).collect();
    match (state, parents.as_slice()) {
        (BOUNDARY, _) => BOUNDARY,
        (MARKED_OFF, _) => MARKED_ON,
        (GATE_OFF, _) => GATE_ON,
        (_, &[colour]) if colour >= SECOND_ON => colour,
        (_, &[MARKED_ON, colour]) if colour >= TRAILLESS => colour,
        (_, &[GATE_ON, colour @ (SECOND_ON | THIRD_ON)]) => colour,
        (_, [_, ..]) if parents.iter().all(|&parent| matches!(parent, GATE_ON | TRAILLESS..)) => {
            TRAILLESS
        }
        _ => ON,
    }
}

/// Labels pass changes on to one another.
fn still_off(state: u8, kinds: &[u8]) -> u8 {
    let touches = |label| kinds.contains(&label);
    let is_disturbed = touches(VANISHING_LABEL) || kinds.iter().copied().any(is_on);
    match state {
        VANISHING_LABEL => OFF,
        REMOVABLE_LABEL if is_disturbed => VANISHING_LABEL,
        FIRST_LABEL if touches(THIRD_LABEL) => THIRD_LABEL,
        SECOND_LABEL if touches(FIRST_LABEL) => FIRST_LABEL,
        THIRD_LABEL if touches(SECOND_LABEL) => SECOND_LABEL,
        HIDDEN_LABEL if is_disturbed || touches(FIRST_LABEL) => FIRST_LABEL,
        _ => state,
    }
}

#[cfg(test)]
mod tests {
    use super::super::history;
    use super::*;

    fn under(row: [u8; 3], state: u8, lives: bool) -> u8 {
        next([row[0], row[1], row[2], 0, state, 0, 0, 0, 0], [true; 9], |_| lives)
    }

    #[test]
    fn the_first_seven_states_are_those_of_history() {
        for code in 0..7_u16.pow(3) {
            let [first, second, state] =
                [code % 7, code / 7 % 7, code / 49].map(|digit| digit as u8);
            for lives in [false, true] {
                let around = [first, second, 0, 0, state, 0, 0, 0, 0];
                assert_eq!(
                    next(around, [true; 9], |_| lives),
                    history::next(around, [true; 9], |_| lives)
                );
            }
        }
    }

    #[test]
    fn a_colour_is_inherited_when_the_parents_agree() {
        let parents = [
            [17, 17, 17],
            [9, 9, 9],
            [3, 17, 17],
            [7, 11, 11],
            [7, 17, 17],
            [15, 17, 17],
            [9, 11, 11],
        ];
        assert_eq!(parents.map(|row| under(row, OFF, true)), [17, 9, 17, 11, 13, 13, 1]);
    }

    #[test]
    fn each_colour_leaves_its_own_trail_or_none() {
        assert_eq!(
            [1, 7, 9, 11, 13, 25].map(|state| under([0; 3], state, false)),
            [2, 8, 10, 12, 0, 0]
        );
    }

    #[test]
    fn labels_answer_to_their_neighbours() {
        let pairs =
            [(0, 14), (1, 16), (14, 16), (0, 16), (22, 18), (18, 20), (20, 22), (18, 24), (6, 18)];
        assert_eq!(
            pairs.map(|(other, state)| under([other, 0, 0], state, false)),
            [0, 14, 14, 16, 22, 18, 20, 18, 0]
        );
    }
}
