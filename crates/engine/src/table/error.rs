//! What can be wrong with a rule file.

use super::{file::MOST_BYTES, read_transitions::MOST_TRANSITIONS};

/// A text that is not a rule table or a rule tree.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{fault}")]
pub struct TableError {
    /// The line where it goes wrong, from 0.
    pub line: usize,
    pub fault: TableFault,
}

/// What is wrong with a line of a rule file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TableFault {
    #[error("a rule file needs a @TABLE or a @TREE section, and this has neither")]
    NoLaw,
    #[error("the rule is past the limit of {} MiB", MOST_BYTES >> 20)]
    TooLarge,
    #[error("the table is past the limit of {MOST_TRANSITIONS} transitions and variables")]
    TooManyTransitions,
    #[error("`{0}` must be given before this line")]
    Missing(&'static str),
    #[error("`{0}` has been given already, and can't change after the first transition or node")]
    Repeated(&'static str),
    #[error("a rule has 2 to 256 states, not `{0}`")]
    States(String),
    #[error("there is no neighborhood `{0}`; use vonNeumann, Moore, hexagonal or oneDimensional")]
    Neighbourhood(String),
    #[error("this neighborhood has no symmetry `{found}`; use one of {known}")]
    Symmetry { found: String, known: String },
    #[error("write a variable like `var a={{0,1,2}}`")]
    Variable,
    #[error("`{0}` is neither a state nor a variable that is defined above")]
    Unknown(String),
    #[error("there is no state {state}; this rule's states are 0 to {last}")]
    StateTooHigh { state: u32, last: u8 },
    #[error(
        "a transition has {needed} entries here: the cell, its neighbours and its next state; this has {found}"
    )]
    Entries { found: usize, needed: usize },
    #[error("the next state is the variable `{0}`, which must then be among the others too")]
    Unbound(String),
    #[error("{0}")]
    Tree(&'static str),
}

impl TableFault {
    pub(super) fn at(self, line: usize) -> TableError {
        TableError { line, fault: self }
    }
}

/// As much of `word` as a message quotes.
pub(super) fn quoted(word: &str) -> String {
    word.chars().take(40).collect()
}

/// The number of states that `text` gives.
pub(super) fn count_of_states(text: &str) -> Result<u16, TableFault> {
    let count = text.parse().ok().filter(|count| (2..=256).contains(count));
    count.ok_or_else(|| TableFault::States(quoted(text)))
}
