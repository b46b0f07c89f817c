//! Von Neumann's rule of 29 states, and the two of 32 that Renato Nobili and Tim Hutton made from
//! it.
//!
//! Arrows (his transmission states) carry pulses, and junctions (his confluent states) join, delay
//! and split them. A pulse into empty ground starts a bud (a sensitized state), which the next few
//! pulses and gaps turn into a part.

mod cell;
mod classic;
mod hutton;
mod site;
mod states;

use crate::table::Around;
use site::Site;
pub(super) use states::STATES;

pub(super) fn original(around: Around) -> u8 {
    classic::original(&Site::new(around)).state()
}

pub(super) fn nobili(around: Around) -> u8 {
    classic::nobili(&Site::new(around)).state()
}

pub(super) fn hutton(around: Around) -> u8 {
    hutton::next(&Site::new(around)).state()
}

#[cfg(test)]
mod tests {
    use super::*;

    type Rule = fn(Around) -> u8;

    const EAST: u8 = 9;
    const EAST_EXCITED: u8 = 13;

    /// Feeds pulses from the west into a row of two arrows and two empty cells, and gives the row
    /// once it is quiet.
    fn fed(rule: Rule, pulses: &str) -> [u8; 4] {
        let mut row = [EAST, EAST, 0, 0];
        for pulse in pulses.chars().chain("00000000".chars()) {
            let line =
                [if pulse == '1' { EAST_EXCITED } else { EAST }, row[0], row[1], row[2], row[3], 0];
            row = std::array::from_fn(|x| {
                rule([0, 0, 0, line[x], line[x + 1], line[x + 2], 0, 0, 0])
            });
        }
        row
    }

    #[test]
    fn von_neumanns_nine_codes_build_the_nine_parts() {
        let codes = ["10000", "10001", "1001", "1010", "1011", "1100", "1101", "1110", "1111"];
        for rule in [original, nobili] {
            assert_eq!(codes.map(|code| fed(rule, code)[2]), [9, 10, 11, 12, 17, 18, 19, 20, 25]);
        }
    }

    #[test]
    fn huttons_arm_advances_and_turns() {
        assert_eq!(fed(hutton, "100000"), [EAST, EAST, EAST, 0]);
        assert_eq!(fed(hutton, "100010"), [EAST, EAST, 10, 0]);
        assert_eq!(fed(hutton, "10100"), [EAST, EAST, 12, 0]);
    }

    #[test]
    fn huttons_arm_builds_and_draws_back() {
        let codes =
            ["100001", "100011", "10011", "10101", "101101", "110001", "110101", "111001", "1111"];
        assert_eq!(
            codes.map(|code| fed(hutton, code)),
            [9, 10, 11, 12, 17, 18, 19, 20, 25].map(|part| [9, 0, part, 0])
        );
    }

    #[test]
    fn a_junction_fires_two_generations_after_all_its_inputs() {
        for rule in [original, nobili, hutton] {
            assert_eq!(rule([0, 12, 0, 13, 25, 9, 0, 0, 0]), 25);
            assert_eq!(rule([0, 16, 0, 13, 25, 9, 0, 0, 0]), 26);
            assert_eq!(rule([0, 12, 0, 9, 26, 9, 0, 0, 0]), 27);
            assert_eq!(rule([0, 0, 0, 27, 9, 0, 0, 0, 0]), 13);
            assert_eq!(rule([0, 0, 0, 0, 9, 27, 0, 0, 0]), 9);
        }
    }

    #[test]
    fn the_two_kinds_of_arrow_destroy_each_other() {
        for rule in [original, nobili, hutton] {
            assert_eq!(rule([0, 0, 0, 21, 9, 0, 0, 0, 0]), 0);
            assert_eq!(rule([0, 0, 0, 21, 25, 0, 0, 0, 0]), 0);
            assert_eq!(rule([0, 0, 0, 13, 17, 0, 0, 0, 0]), 0);
        }
    }

    #[test]
    fn signals_cross_only_with_32_states() {
        let crossroads = [0, 12, 0, 13, 25, 9, 0, 12, 0];
        assert_eq!([original, nobili, hutton].map(|rule| rule(crossroads)), [25, 29, 29]);
        assert_eq!(nobili([0, 0, 0, 29, 9, 0, 0, 0, 0]), 13);
        assert_eq!(nobili([0, 29, 0, 0, 12, 0, 0, 0, 0]), 12);
    }

    #[test]
    fn nobilis_junction_keeps_a_pulse_that_has_no_way_out() {
        assert_eq!([original, nobili].map(|rule| rule([0, 0, 0, 9, 26, 0, 0, 0, 0])), [27, 26]);
    }
}
