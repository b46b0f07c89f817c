//! What can be wrong with a formula.

use std::ops::Range;

/// A text that is not a formula.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{fault}")]
pub struct FormulaError {
    /// The bytes of the text where it goes wrong.
    pub span: Range<usize>,
    pub fault: FormulaFault,
}

/// What is wrong with a formula.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FormulaFault {
    #[error("a formula needs a channel; begin with a line like `state s of 2` or `field a`")]
    NoChannel,
    #[error("there is no {what} `{name}`{}", match nearest {
        Some(nearest) => format!("; did you mean `{nearest}`?"),
        None => String::new(),
    })]
    Unknown { what: &'static str, name: String, nearest: Option<String> },
    #[error("`{0}` is not declared yet; a `let` may use only the lines above it")]
    DeclaredBelow(String),
    #[error("`{0}` is taken; choose another name")]
    Taken(String),
    #[error("{0} is given twice")]
    Repeated(String),
    #[error("expected {0} here")]
    Expected(&'static str),
    #[error("{0} is missing after this")]
    Missing(&'static str),
    #[error("{0:?} has no meaning in a formula")]
    Stray(char),
    /// A sign of other languages, and ours for it.
    #[error("write `{0}` for this")]
    Spelt(&'static str),
    #[error("this bracket is never closed")]
    Unclosed,
    #[error("write it like `{0}`")]
    Usage(&'static str),
    /// Something that the language does not allow, in a whole sentence.
    #[error("{0}")]
    Disallowed(&'static str),
    #[error("{what} is from {low} to {high}, not {value}")]
    OutOfRange { what: String, value: String, low: String, high: String },
    #[error("the formula is past the limit of {most} {what}")]
    PastLimit { most: usize, what: &'static str },
}

impl FormulaFault {
    pub(super) fn at(self, span: Range<usize>) -> FormulaError {
        FormulaError { span, fault: self }
    }

    /// `name` is none of those that are `known`.
    pub(crate) fn unknown<'a>(
        what: &'static str,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        let name: String = name.chars().take(40).collect();
        let typed = name.to_lowercase();
        let slips = |other: &str| strsim::osa_distance(&other.to_lowercase(), &typed);
        let is_near = |other: &&str| {
            2 * slips(other) < typed.chars().count().max(other.chars().count())
                || (typed.len() > 2 && other.len() > 2 && typed.starts_with(other))
        };
        let nearest = known.into_iter().filter(is_near).min_by_key(|other| slips(other));
        Self::Unknown { what, name, nearest: nearest.map(str::to_owned) }
    }

    pub(super) fn check_range(what: &str, value: f64, [low, high]: [f64; 2]) -> Result<(), Self> {
        if (low..=high).contains(&value) {
            return Ok(());
        }
        let [value, low, high] = [value, low, high].map(|number| (number as f32).to_string());
        Err(Self::OutOfRange { what: what.to_owned(), value, low, high })
    }
}

/// The most of something that a formula may have.
#[derive(Clone, Copy)]
pub(super) struct Limit(pub usize, &'static str);

impl Limit {
    pub(super) const LENGTH: Self = Self(32_000, "bytes");
    pub(super) const NESTING: Self = Self(64, "brackets or signs inside one another");
    pub(super) const DEPTH: Self = Self(400, "operations that each wait for the last");
    pub(super) const OPERATIONS: Self = Self(4000, "operations");
    pub(super) const CHANNELS: Self = Self(16, "channels");
    pub(super) const SLIDERS: Self = Self(200, "sliders");
    pub(super) const GATHERS: Self = Self(128, "sums, means and blurs");
    /// Mesa's software driver ends a shader's loops after 65,535 turns, and a thread steps four cells.
    pub(super) const TAPS: Self =
        Self(15_000, "neighbours that are visited one by one, as they are for `own`");
    pub(super) const WEIGHING: Self = Self(20_000_000, "operations to weigh its blurs");

    pub(super) fn check(self, count: usize) -> Result<(), FormulaFault> {
        let Self(most, what) = self;
        if count <= most { Ok(()) } else { Err(FormulaFault::PastLimit { most, what }) }
    }
}
