//! What can be wrong with a rule's text, or open to doubt.

use std::{fmt, ops::Range};

use crate::{Lenia, Rule, SizeError};

const BRING_THE_FILE: &str = match cfg!(target_family = "wasm") {
    true => "drop that file on the page, or paste it",
    false => {
        "put that file beside the pattern, drop or paste it in the window, or give its folder with --rules"
    }
};

/// A text that is not a rule.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{fault}")]
pub struct RuleError {
    /// The bytes of the text where it goes wrong.
    pub span: Range<usize>,
    /// What is wrong there.
    pub fault: RuleFault,
}

/// What is wrong with a rule's text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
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
    /// The same, where files were looked for too.
    #[error("no rule is named `{name}`, and there is no {name}.rule in {places}; {advice}", advice = match super::names::nearest(.name) {
        Some(near) => format!("did you mean {near}? If not, {BRING_THE_FILE}"),
        None => BRING_THE_FILE.to_owned(),
    })]
    NoTable { name: String, places: String },
    /// A rule's file that can't be used. It says which, where and why.
    #[error("{0}")]
    BadTable(String),
    /// A kind of rule that other programs run.
    #[error("{0} are not supported; write a rule like B3/S23 or 4/4/5/M")]
    Unsupported(&'static str),
    /// `emulated` after a rule that has no such form.
    #[error("only a 2D rule with two states and birth on 0 can be emulated")]
    NothingToEmulate,
    /// History or Super after a rule that has no such form.
    #[error(
        "History and Super go after a rule with two states, on the nearest neighbours, and with no birth on 0"
    )]
    NothingToMark,
    /// A dash or a comma among the counts of a 2D pattern's rule, which programs read differently.
    #[error(
        "programs differ on a range, or a count of two digits, in a 2D rule; give a digit for each count, as in B345/S23, or end a 3D rule with /M"
    )]
    ListInDoubt,
    /// A number after a space, which may or may not belong to the one before it.
    #[error(
        "a number after a space could be part of the rule or a remark; write the rule without the space, or put the remark in round brackets"
    )]
    SpacedNumber,
    /// A size and a boundary, where only a rule was wanted.
    #[error("a `:` suffix gives a size and a boundary, which have no place here")]
    GridSuffix,
    /// A suffix that names no grid.
    #[error(
        "this is not a bounded grid; write one like :T30,20, :P30,20, :K30,20*, :C30,20, :S30, :T30+5,20 or :T0,20"
    )]
    BadGrid,
    /// A grid that no world could be as large as.
    #[error(transparent)]
    GridSize(SizeError),
    /// A grid after a 3D rule.
    #[error("a bounded grid is 2D, and this rule is 3D")]
    GridIn3d,
    /// An isotropic letter that its count lacks.
    #[error("{count} neighbours have no shape `{letter}`; {}", match known.as_str() {
        "" => "they take no letters".to_owned(),
        known => format!("their letters are {known}"),
    })]
    NoSuchShape {
        count: u8,
        /// The letter as written.
        letter: char,
        /// The letters that the count has.
        known: String,
    },
    /// A MAP of the wrong length.
    #[error("a MAP has 86, 22 or 6 characters, and this has {0}")]
    MapLength(usize),
    /// One of Wolfram's rules under which empty space comes alive.
    #[error(
        "under an odd Wolfram rule every empty row would fill at once; as in Golly, use an even number, such as W30"
    )]
    OddWolfram,
    /// A number too high for one of Wolfram's rules.
    #[error("Wolfram's rules are the even numbers from W0 to W254, and not W{0}")]
    WolframNumber(String),
    /// Too short or too long a range for Larger than Life.
    #[error("a range of {range} is outside the limit of 1 to {most}")]
    Range {
        /// The range as written.
        range: String,
        /// The longest that its neighbourhood can have.
        most: u16,
    },
    /// A neighbourhood that Larger than Life does not have.
    #[error("this is not a neighbourhood; follow N with one of M N C 2 B D + X * # H A 3 L G @ W")]
    Reach,
    /// A custom or weighted neighbourhood that is not the size of its range.
    #[error("at this range the neighbourhood has {needed} hexadecimal digits, and not {given}")]
    ReachDigits {
        /// The numbers that would do.
        needed: String,
        given: usize,
    },
    /// More or fewer weights for states than there are states.
    #[error("each of the {states} states needs one digit for its weight, and there are {given}")]
    StateWeights { states: u16, given: usize },
    /// Larger than Life without birth or without survival.
    #[error("Larger than Life needs both S and B, as in R5,C0,M1,S34..58,B34..45,NM")]
    RangedLists,
    /// Counts of Larger than Life that run backwards or too high.
    #[error("the counts {run} can't happen; they must ascend, within 0 to {most}")]
    CountRange {
        /// The counts as written.
        run: String,
        /// The highest count.
        most: u32,
    },
    /// A key that the rule does not have.
    #[error("this rule has no setting `{key}`; it has {known}")]
    UnknownKey {
        /// The key as written.
        key: String,
        /// The keys that it has.
        known: String,
    },
    /// A key that must be given.
    #[error(
        "{0} is missing; write a rule like `lenia R=13 T=10 m=0.15 s=0.015 b=1` or `smoothlife R=12 b=0.278..0.365 d=0.267..0.445`"
    )]
    MissingKey(&'static str),
    /// A word that a setting can't be.
    #[error("{key} is one of {known}")]
    UnknownChoice {
        /// The setting.
        key: &'static str,
        /// What it can be.
        known: String,
    },
    /// Something else where a number should be, or one that is not finite.
    #[error(
        "`{0}` is not a finite number; write one like 0.15 or 1/3, and each setting as key=value"
    )]
    NotANumber(String),
    /// One number where two should be.
    #[error("this needs two ends, as in 0.278..0.365")]
    NotARange,
    /// A number that a setting can't be.
    #[error("{key} is out of range at {value}; use {range}")]
    OutOfRange {
        /// The setting.
        key: &'static str,
        value: String,
        /// What it can be.
        range: String,
    },
    /// Two ends, of which the first is the higher.
    #[error("the range of {0} runs backwards; write its lower end first")]
    Descending(&'static str),
    /// More rings than a kernel can have.
    #[error("b lists {0} rings, past the limit of {max}", max = Lenia::MAX_PEAKS)]
    TooManyPeaks(usize),
    /// A kernel that gives no cell any weight.
    #[error("the kernel sums to zero, since no cell lies on a ring with any height; raise b or R")]
    EmptyKernel,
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
pub enum Ambiguity {
    /// G was read as a wait, where LifeViewer reads it as the number of states.
    WaitNotStates(Rule),
    /// Counts in a 3D world were read one digit at a time.
    DigitByDigit(Rule),
    /// A 2D rule and a 3D rule share the name, and the 2D one was taken.
    SharedName(&'static str),
    /// The name is also that of another rule in other programs.
    Namesake {
        name: &'static str,
        /// The other rule's text.
        other: &'static str,
    },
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
            Self::Namesake { name, other } => {
                write!(f, "in some programs {name} is another rule; write {other} for that one")
            }
            Self::SharedName(name) => {
                write!(f, "{name} was read as the 2D rule; write `{name} 3D` for the other")
            }
        }
    }
}
