//! Rules, and their one-line text.

mod error;
mod names;
mod parse;
#[cfg(test)]
mod tests;

use std::{fmt, str::FromStr};

pub use error::{Ambiguity, RuleError, RuleFault};

use crate::{Dimensions, LifeRule, Size, WorldError};

/// What makes the next generation. It is written and read as one line of text.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rule {
    /// Birth and survival by neighbour count.
    Life(LifeRule),
}

/// How a text was understood.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reading {
    /// The rule.
    pub rule: Rule,
    /// Another way that the text could have been meant, which the person should hear of.
    pub ambiguity: Option<Ambiguity>,
}

impl Rule {
    /// Reads a rule or its name. A text that could be 2D or 3D takes the dimensions of `world`.
    pub fn read(text: &str, world: Option<Dimensions>) -> Result<Reading, RuleError> {
        match names::look_up(text, world) {
            Some(reading) => Ok(reading),
            None => parse::read(text, world),
        }
    }

    /// The rule's well-known name, if it has one.
    pub fn name(&self) -> Option<&'static str> {
        names::name_of(self)
    }

    /// The rule, if it is life-like.
    pub fn as_life(&self) -> Option<LifeRule> {
        let Self::Life(rule) = self;
        Some(*rule)
    }

    /// Whether it is for flat worlds or solid ones.
    pub fn dimensions(&self) -> Dimensions {
        let Self::Life(rule) = self;
        rule.neighbourhood().dimensions()
    }

    /// The number of states that a cell can have.
    pub fn states(&self) -> u16 {
        let Self::Life(rule) = self;
        rule.states()
    }

    /// Whether the whole world would flash on and off under it.
    pub fn flashes(&self) -> bool {
        let Self::Life(rule) = self;
        rule.flashes()
    }

    /// What the rule does, in one plain sentence.
    pub fn sentence(&self) -> String {
        let Self::Life(rule) = self;
        rule.sentence()
    }

    /// Checks that the rule and `size` are both 2D or both 3D.
    pub fn check_size(&self, size: Size) -> Result<(), WorldError> {
        if self.dimensions() == size.dimensions() {
            return Ok(());
        }
        Err(WorldError::DimensionsDiffer { rule: self.clone(), size })
    }
}

impl From<LifeRule> for Rule {
    fn from(rule: LifeRule) -> Self {
        Self::Life(rule)
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self::Life(rule) = self;
        rule.fmt(f)
    }
}

impl FromStr for Rule {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        Self::read(text, None).map(|reading| reading.rule)
    }
}
