//! The names and colours of von Neumann's states.

use super::super::State;

/// Buds are violet, ordinary arrows blue, special arrows red and junctions green. Excited cells are
/// the bright ones.
pub(in super::super) const STATES: &[State] = &[
    State::new("ground", 0x000000),
    State::new("sensitized", 0xf4c8ff),
    State::new("sensitized 0", 0xd8a0ff),
    State::new("sensitized 1", 0xf0a0ff),
    State::new("sensitized 00", 0xb478ff),
    State::new("sensitized 01", 0xc878ff),
    State::new("sensitized 10", 0xdc78ff),
    State::new("sensitized 11", 0xf078ff),
    State::new("sensitized 000", 0xa058ff),
    State::new("ordinary east", 0x3462c4),
    State::new("ordinary north", 0x2e7cb8),
    State::new("ordinary west", 0x2a4c9c),
    State::new("ordinary south", 0x4c54c0),
    State::new("ordinary east, excited", 0xbcecff),
    State::new("ordinary north, excited", 0xb4f8ff),
    State::new("ordinary west, excited", 0xace0ff),
    State::new("ordinary south, excited", 0xcce4ff),
    State::new("special east", 0xb83838),
    State::new("special north", 0xb85030),
    State::new("special west", 0x942c34),
    State::new("special south", 0xb43458),
    State::new("special east, excited", 0xffb488),
    State::new("special north, excited", 0xffc480),
    State::new("special west, excited", 0xffa480),
    State::new("special south, excited", 0xffb0a4),
    State::new("confluent", 0x248c50),
    State::new("confluent, excited next", 0x68c850),
    State::new("confluent, excited now", 0xb4f858),
    State::new("confluent, excited now and next", 0xe4ffa0),
    State::new("crossing, excited horizontally", 0xffe04a),
    State::new("crossing, excited vertically", 0xf0c020),
    State::new("crossing, excited both ways", 0xfff8d0),
];
