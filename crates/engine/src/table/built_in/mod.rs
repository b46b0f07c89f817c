//! The rules with many states that need no file. States are numbered as in Golly, so its patterns
//! run cell for cell.

mod ant;
mod compass;
pub(crate) mod history;
mod loops;
pub(crate) mod super_rule;
mod von_neumann;
mod wireworld;

use crate::table::Around;

/// Where the cell itself is in an [`Around`].
const MIDDLE: usize = 4;

pub(crate) struct State {
    pub(crate) name: &'static str,
    pub(crate) colour: [u8; 3],
}

impl State {
    /// The colour is written `0xRRGGBB`.
    const fn new(name: &'static str, colour: u32) -> Self {
        let [_, red, green, blue] = colour.to_be_bytes();
        Self { name, colour: [red, green, blue] }
    }
}

pub(crate) struct BuiltIn {
    /// As Golly spells it.
    pub(crate) name: &'static str,
    /// What the rule does, in plain words.
    pub(crate) sentence: &'static str,
    /// State 0 comes first.
    pub(crate) states: &'static [State],
    /// Whether it reads only the four neighbours that share a side with the cell.
    pub(crate) is_von_neumann: bool,
    pub(crate) next: fn(Around) -> u8,
}

pub(crate) const ALL: &[BuiltIn] = &[
    BuiltIn {
        name: "WireWorld",
        sentence: "Electrons run along wires. A wire becomes an electron's head beside one or two \
                   heads, then its tail, then wire again.",
        states: wireworld::STATES,
        is_von_neumann: false,
        next: wireworld::next,
    },
    BuiltIn {
        name: "Langtons-Ant",
        sentence: "An ant turns right on a bare cell and left on a painted one, flips the cell, \
                   and steps forward. Ants that step onto the same cell vanish.",
        states: ant::STATES,
        is_von_neumann: true,
        next: ant::next,
    },
    BuiltIn {
        name: "Langtons-Loops",
        sentence: "Signals circle inside a sheathed loop. They push out an arm and bend it into a \
                   copy of the loop.",
        states: loops::STATES,
        is_von_neumann: true,
        next: loops::next,
    },
    BuiltIn {
        name: "JvN29",
        sentence: "Von Neumann's rule for machines that build machines. Pulses run along arrows, \
                   and a train of them sent into an empty cell spells out what that cell becomes.",
        states: von_neumann::STATES.split_at(29).0,
        is_von_neumann: true,
        next: von_neumann::original,
    },
    BuiltIn {
        name: "Nobili32",
        sentence: "Von Neumann's rule for machines that build machines, with junctions that also \
                   let two signals cross, or store a pulse.",
        states: von_neumann::STATES,
        is_von_neumann: true,
        next: von_neumann::nobili,
    },
    BuiltIn {
        name: "Hutton32",
        sentence: "Von Neumann's rule with crossings, changed so that a single line of arrows can \
                   turn, build a cell and draw back, whichever way it points.",
        states: von_neumann::STATES,
        is_von_neumann: true,
        next: von_neumann::hutton,
    },
];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_rule_keeps_to_its_states_and_its_neighbours() {
        let mut noise = 1_u64;
        for rule in ALL {
            assert_eq!((rule.next)([0; 9]), 0, "{} fills empty space", rule.name);
            for _ in 0..20_000 {
                let around: Around = std::array::from_fn(|_| {
                    noise = noise.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
                    ((noise >> 33) % rule.states.len() as u64) as u8
                });
                let next = (rule.next)(around);
                assert!(usize::from(next) < rule.states.len(), "{} at {around:?}", rule.name);
                if rule.is_von_neumann {
                    let [_, north, _, west, middle, east, _, south, _] = around;
                    assert_eq!((rule.next)([0, north, 0, west, middle, east, 0, south, 0]), next);
                }
            }
        }
    }

    #[test]
    fn the_states_of_a_rule_differ_in_name_and_colour() {
        for states in
            ALL.iter().map(|rule| rule.states).chain([history::STATES, super_rule::STATES])
        {
            for (number, state) in states.iter().enumerate() {
                let is_distinct =
                    |other: &State| other.name != state.name && other.colour != state.colour;
                assert!(states[..number].iter().all(is_distinct), "{}", state.name);
            }
        }
    }
}
