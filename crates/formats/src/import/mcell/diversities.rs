//! `#DIV` lines, by which MCell changes cells from outside the rule.

use super::{Draft, script::look_up, settings};
use crate::{Notice, PatternError};

pub(super) const LEFT_OUT: Notice = Notice::Reading(
    "MCell adds or removes cells as this runs, by its #DIV lines, and that was left out",
);

/// The line that switches all the others on.
const SYSTEM: &str = "#SYSTEM";

const LONGEST_STREAM: usize = 256;

fn value<'a>(line: &'a str, key: &str) -> Option<&'a str> {
    line.split(',').find_map(|piece| piece.trim().strip_prefix(key)?.strip_prefix('='))
}

/// The lines that are in force.
pub(super) fn active<'a>(draft: &Draft<'a>) -> impl Iterator<Item = &'a str> + use<'a> {
    let switched_on = || settings(draft, "#DIV").filter(|line| value(line, "act") == Some("1"));
    let is_enabled = switched_on().any(|line| line.starts_with(SYSTEM));
    switched_on().filter(move |line| is_enabled && !line.starts_with(SYSTEM))
}

/// States that are put into one cell, one before each step.
pub(super) struct Stream {
    /// From the middle of the board.
    place: [i32; 2],
    states: Vec<i32>,
    repeats: bool,
}

impl Stream {
    /// The file's stream, if it has one, for a rule with so many `states`.
    pub(super) fn of(draft: &Draft, states: u16) -> Result<Option<Self>, PatternError> {
        let Some(line) = active(draft).find(|line| line.starts_with("#STRIN")) else {
            return Ok(None);
        };
        let cause = "a stream needs x, y, and 1 to 256 states, as in x=0,y=-40,str=1;0;0";
        Self::read(line, states).map(Some).ok_or_else(|| draft.refuse(line, cause))
    }

    fn read(line: &str, rule_states: u16) -> Option<Self> {
        let place = |key| value(line, key)?.parse().ok();
        let state = |text: &str| Some(text.parse::<u16>().ok()?.min(rule_states - 1).into());
        let states = value(line, "str")?.split_terminator(';').take(LONGEST_STREAM + 1).map(state);
        let states: Vec<_> = states.collect::<Option<_>>()?;
        let (place, repeats) = ([place("x")?, place("y")?], value(line, "rep") == Some("1"));
        (1..=LONGEST_STREAM).contains(&states.len()).then_some(Self { place, states, repeats })
    }

    /// The value of `channel` once it has been fed.
    pub(super) fn fed_into(&self, channel: &str) -> String {
        let ([x, y], length) = (self.place, self.states.len());
        let until = if self.repeats { String::new() } else { format!(" and t < {length}") };
        let state = look_up(&format!("t % {length}"), &self.states);
        format!("if(x == {x} and y == {y}{until}, {state}, {channel})")
    }
}
