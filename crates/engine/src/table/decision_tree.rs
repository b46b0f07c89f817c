//! A rule as a `@TREE`: each node asks one cell its state, and leads to the node for that answer.

use super::{Around, TableError, TableFault, error::count_of_states, file::Statement};
use crate::Neighbourhood;

/// The cells that are asked, from the root down. With four neighbours, the corners are left out.
const ORDER: [usize; 9] = [0, 2, 6, 8, 1, 3, 5, 7, 4];

pub(super) struct DecisionTree {
    states: u16,
    asked: &'static [usize],
    /// For each node and state, where the next node's entries begin, or in the last level the outcome.
    entries: Vec<u32>,
}

impl DecisionTree {
    pub(super) fn read<'a>(
        statements: impl Iterator<Item = Statement<'a>>,
        last_line: usize,
    ) -> Result<Self, TableError> {
        let mut reader = Reader::default();
        for (line, statement) in statements {
            reader.take(statement).map_err(|fault| fault.at(line))?;
        }
        reader.finish().map_err(|fault| fault.at(last_line))
    }

    pub(super) fn states(&self) -> u16 {
        self.states
    }

    pub(super) fn neighbourhood(&self) -> Neighbourhood {
        if self.asked.len() == ORDER.len() { Neighbourhood::Square } else { Neighbourhood::Cross }
    }

    pub(super) fn next(&self, around: Around) -> u8 {
        let root = self.entries.len() - usize::from(self.states);
        let answer = |node: usize, &cell: &usize| self.entries[node + usize::from(around[cell])];
        self.asked.iter().fold(root, |node, cell| answer(node, cell) as usize) as u8
    }
}

#[derive(Default)]
struct Reader {
    states: Option<u16>,
    asked: Option<&'static [usize]>,
    promised_nodes: Option<usize>,
    levels: Vec<u32>,
    entries: Vec<u32>,
}

impl Reader {
    fn take(&mut self, statement: &str) -> Result<(), TableFault> {
        match statement.split_once('=').map(|(key, value)| (key.trim(), value.trim())) {
            Some(("num_states", _)) if !self.levels.is_empty() => {
                return Err(TableFault::Repeated("num_states"));
            }
            Some(("num_states", count)) => self.states = Some(count_of_states(count)?),
            Some(("num_neighbors", "4")) => self.asked = Some(&ORDER[4..]),
            Some(("num_neighbors", "8")) => self.asked = Some(&ORDER),
            Some(("num_nodes", count)) if let Ok(count) = count.parse() => {
                self.promised_nodes = Some(count)
            }
            Some(_) => {
                return Err(TableFault::Tree(
                    "a tree begins with num_states, num_neighbors, which is 4 or 8, and num_nodes",
                ));
            }
            None => self.take_node(statement)?,
        }
        Ok(())
    }

    fn take_node(&mut self, statement: &str) -> Result<(), TableFault> {
        let states = u32::from(self.states.ok_or(TableFault::Missing("num_states"))?);
        let numbers: Option<Vec<u32>> =
            statement.split_whitespace().map(|word| word.parse().ok()).collect();
        let numbers = numbers.filter(|numbers| numbers.len() == states as usize + 1).ok_or(
            TableFault::Tree("a node is its level, and then a whole number for each state"),
        )?;
        let level = numbers[0];
        for &entry in &numbers[1..] {
            self.entries.push(match self.levels.get(entry as usize) {
                _ if level == 1 && entry < states => entry,
                _ if level == 1 => {
                    return Err(TableFault::StateTooHigh {
                        state: entry,
                        last: (states - 1) as u8,
                    });
                }
                Some(&below) if below + 1 == level => entry * states,
                _ => return Err(TableFault::Tree("a node leads to earlier ones, one level lower")),
            });
        }
        self.levels.push(level);
        Ok(())
    }

    fn finish(self) -> Result<DecisionTree, TableFault> {
        let states = self.states.ok_or(TableFault::Missing("num_states"))?;
        let asked = self.asked.ok_or(TableFault::Missing("num_neighbors"))?;
        let has_all = self.promised_nodes.is_none_or(|count| count == self.levels.len());
        if !has_all || self.levels.last() != Some(&(asked.len() as u32)) {
            return Err(TableFault::Tree(
                "the tree is cut short or damaged: it must have num_nodes nodes, and end in its root",
            ));
        }
        Ok(DecisionTree { states, asked, entries: self.entries })
    }
}
