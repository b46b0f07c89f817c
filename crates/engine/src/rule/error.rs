//! What can be wrong with a rule's text, or open to doubt.

use std::{fmt, ops::Range};

use crate::Rule;

/// A text that is not a rule.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{fault}")]
#[non_exhaustive]
pub struct RuleError {
    /// The bytes of the text where it goes wrong.
    pub span: Range<usize>,
    /// What is wrong there.
    pub fault: RuleFault,
}

/// What is wrong with a rule's text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RuleFault {
    /// There is no text.
    #[error("the rule is empty; write one like B3/S23 or 4/4/5/M")]
    Empty,
    /// A word that names no rule.
    #[error("no rule is named `{0}`; {advice}", advice = match super::names::nearest(.0) {
        Some(name) => format!("did you mean {name}?"),
        None => "write one like B3/S23 or 4/4/5/M".to_owned(),
    })]
    UnknownName(String),
    /// A kind of rule that other programs run.
    #[error("{0} are not supported; write a rule like B3/S23 or 4/4/5/M")]
    Unsupported(&'static str),
    /// Golly's way to give a size and boundary.
    #[error("a `:` suffix is not supported; give the size and the boundary on their own")]
    GridSuffix,
    /// A character with no meaning in its place.
    #[error("`{0}` has no meaning here; write a rule like B3/S23 or 4-7/6-8/10/M")]
    Unexpected(char),
    /// A list or range that breaks off.
    #[error("a number is missing here")]
    MissingNumber,
    /// Only one list, and no letter to say which.
    #[error("this is only one list; write survival/birth, like 23/3 or 4/4/5/M")]
    OneList,
    /// A part that was already given.
    #[error("{0} is given twice")]
    Repeated(&'static str),
    /// A field after the last one.
    #[error("this is not a neighbourhood; end a 3D rule with M, N, E, C or H")]
    ExtraField,
    /// A count above the number of neighbours.
    #[error("a count of {count} can't happen with {most} neighbours; use 0 to {most}")]
    CountTooHigh {
        /// The count as written.
        count: String,
        /// The number of neighbours.
        most: u8,
    },
    /// A range from high to low.
    #[error("the range from {0} to {1} runs backwards; write {1}-{0}")]
    Backwards(u8, u8),
    /// Too few or too many states.
    #[error("a rule has 2 to 256 states, not {0}")]
    States(String),
    /// Too short or too long a wait in the BSG form.
    #[error("G is a wait of 1 to 255 generations, not {0}")]
    Wait(String),
}

/// A text with two readings. Its message says which was taken.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ambiguity {
    /// G was read as a wait, where LifeViewer reads it as the number of states.
    WaitNotStates(Rule),
    /// Counts in a 3D world were read one digit at a time.
    DigitByDigit(Rule),
    /// A 2D rule and a 3D rule share the name, and the 2D one was taken.
    SharedName(&'static str),
}

impl fmt::Display for Ambiguity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::WaitNotStates(rule) => write!(
                f,
                "G was read as the generations that a dead cell waits, which gives {rule}; \
                 LifeViewer reads it as the number of states"
            ),
            Self::DigitByDigit(rule) => write!(
                f,
                "the counts were read digit by digit, as {rule}; end the rule with /M for counts above 9"
            ),
            Self::SharedName(name) => {
                write!(f, "{name} was read as the 2D rule; write `{name} 3D` for the other")
            }
        }
    }
}
