//! Brian Silverman's WireWorld.

use super::{MIDDLE, State};
use crate::table::Around;

const EMPTY: u8 = 0;
const HEAD: u8 = 1;
const TAIL: u8 = 2;
const WIRE: u8 = 3;

pub(super) const STATES: &[State] = &[
    State::new("empty", 0x000000),
    State::new("electron head", 0xd8f6ff),
    State::new("electron tail", 0x2f9bff),
    State::new("wire", 0xa85a24),
];

pub(super) fn next(around: Around) -> u8 {
    let heads = around.iter().filter(|&&state| state == HEAD).count();
    match around[MIDDLE] {
        HEAD => TAIL,
        WIRE if matches!(heads, 1 | 2) => HEAD,
        TAIL | WIRE => WIRE,
        _ => EMPTY,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_or_two_heads_spark_a_wire() {
        assert_eq!(next([2, 0, 0, 3, 3, 3, 0, 0, 0]), WIRE);
        assert_eq!(next([1, 0, 0, 0, 3, 3, 0, 0, 0]), HEAD);
        assert_eq!(next([1, 0, 0, 0, 3, 3, 1, 0, 0]), HEAD);
        assert_eq!(next([1, 0, 0, 1, 3, 3, 1, 0, 0]), WIRE);
    }

    #[test]
    fn other_cells_ignore_their_neighbours() {
        assert_eq!(
            [EMPTY, HEAD, TAIL].map(|state| next([1, 0, 0, 0, state, 0, 0, 0, 0])),
            [EMPTY, TAIL, WIRE]
        );
    }
}
