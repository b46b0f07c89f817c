//! Reads a `@TABLE`.

use std::collections::HashMap;

use super::{
    TableError, TableFault,
    error::{count_of_states, quoted},
    file::Statement,
    symmetry::Ring,
    transitions::{Choice, Entry, Transition, Transitions},
};
use crate::Neighbourhood;

pub(super) const MOST_TRANSITIONS: usize = 250_000;

/// The number of states, the neighbourhood and the transitions.
pub(super) fn read<'a>(
    statements: impl Iterator<Item = Statement<'a>>,
    last_line: usize,
) -> Result<(u16, Neighbourhood, Transitions), TableError> {
    let mut reader = Reader::default();
    for statement @ (line, _) in statements {
        reader.take(statement).map_err(|fault| fault.at(line))?;
    }
    let missing = |setting| TableFault::Missing(setting).at(last_line);
    let states = reader.states.ok_or(missing("n_states"))?;
    let ring = reader.ring.ok_or(missing("neighborhood"))?;
    let (line, symmetry) = reader.symmetry.ok_or(missing("symmetries"))?;
    let symmetry = ring.symmetry(symmetry).map_err(|fault| fault.at(line))?;
    let table = Transitions::new(states, ring.cells, symmetry, reader.choices, reader.transitions);
    Ok((states, ring.neighbourhood, table))
}

#[derive(Default)]
struct Reader<'a> {
    states: Option<u16>,
    ring: Option<&'static Ring>,
    /// As in Golly, the last holds for the whole table.
    symmetry: Option<Statement<'a>>,
    choices: Vec<Choice>,
    /// Where in `choices` each variable is now. One may be defined again.
    variables: HashMap<&'a str, u32>,
    transitions: Vec<Transition>,
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || ",={}".contains(c)).filter(|word| !word.is_empty())
}

impl<'a> Reader<'a> {
    fn take(&mut self, (line, statement): Statement<'a>) -> Result<(), TableFault> {
        let has_begun = !self.transitions.is_empty() || !self.choices.is_empty();
        if self.transitions.len() + self.choices.len() >= MOST_TRANSITIONS {
            return Err(TableFault::TooManyTransitions);
        }
        let (key, value) = statement.split_once(':').unwrap_or_default();
        match (key.trim().to_lowercase().as_str(), value.trim()) {
            ("n_states", _) if has_begun => return Err(TableFault::Repeated("n_states")),
            ("n_states", count) => self.states = Some(count_of_states(count)?),
            ("neighborhood" | "neighbourhood", _) if !self.transitions.is_empty() => {
                return Err(TableFault::Repeated("neighborhood"));
            }
            ("neighborhood" | "neighbourhood", name) => self.ring = Some(Ring::named(name)?),
            ("symmetries", name) => self.symmetry = Some((line, name)),
            _ => match statement.split_once(char::is_whitespace) {
                Some((word, rest)) if word.eq_ignore_ascii_case("var") => self.define(rest)?,
                _ => self.add_transition(statement)?,
            },
        }
        Ok(())
    }

    fn state(&self, word: &str) -> Result<u8, TableFault> {
        let last = (self.states.ok_or(TableFault::Missing("n_states"))? - 1) as u8;
        match word.parse::<u32>().map_err(|_| TableFault::Unknown(quoted(word)))? {
            state if state > last.into() => Err(TableFault::StateTooHigh { state, last }),
            state => Ok(state as u8),
        }
    }

    fn define(&mut self, definition: &'a str) -> Result<(), TableFault> {
        let (mut words, mut choice) = (words(definition), Choice::default());
        let name = words.next().ok_or(TableFault::Variable)?;
        for word in words {
            match self.variables.get(word) {
                Some(&other) => choice.add_all(&self.choices[other as usize]),
                None => choice.add(self.state(word)?),
            }
        }
        if choice.in_order().is_empty() {
            return Err(TableFault::Variable);
        }
        self.variables.insert(name, self.choices.len() as u32);
        self.choices.push(choice);
        Ok(())
    }

    fn add_transition(&mut self, statement: &str) -> Result<(), TableFault> {
        let states = self.states.ok_or(TableFault::Missing("n_states"))?;
        let needed = self.ring.ok_or(TableFault::Missing("neighborhood"))?.cells.len() + 2;
        // Whatever follows the next state is a remark, as in Golly.
        let mut written: Vec<_> = words(statement).take(needed).collect();
        if let Some(&digits) = written.first()
            && (states <= 10 && !statement.contains(',') && digits.len() >= needed)
            && digits.bytes().all(|byte| byte.is_ascii_digit())
        {
            written = (0..needed).map(|at| &digits[at..=at]).collect();
        }
        if written.len() < needed {
            return Err(TableFault::Entries { found: written.len(), needed });
        }
        let is_bound = |word: &&str| {
            self.variables.contains_key(word) && written.iter().filter(|it| *it == word).count() > 1
        };
        let mut bound: Vec<_> = written.iter().copied().filter(is_bound).collect();
        bound.sort_unstable_by(|a, b| b.cmp(a));
        bound.dedup();
        let entry = |word: &&str| match (
            bound.iter().position(|it| it == word),
            self.variables.get(word),
        ) {
            (Some(number), _) => Ok(Entry::Bound(number as u8)),
            (None, Some(&choice)) => Ok(match *self.choices[choice as usize].in_order() {
                [only] => Entry::State(only),
                _ => Entry::Any(choice),
            }),
            (None, None) => self.state(word).map(Entry::State),
        };
        let entries = written.iter().map(entry).collect::<Result<Vec<_>, _>>()?;
        if let Entry::Any(_) = entries[needed - 1] {
            return Err(TableFault::Unbound(quoted(written[needed - 1])));
        }
        let bound = bound.iter().map(|name| self.variables[name]).collect();
        self.transitions.push(Transition::new(entries, bound));
        Ok(())
    }
}
