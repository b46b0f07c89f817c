//! Painting one channel of a formula's world.

use cellarium_engine::{ChannelKind, FormulaRule, Region};

use super::{Drawing, Toolbox};

/// What a brush puts down.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ink {
    pub channel: usize,
    pub value: f32,
}

impl Ink {
    /// A value for `channel` of `formula` that is not its value at rest.
    pub fn usual(formula: &FormulaRule, channel: usize) -> Self {
        let value = match formula.channels()[channel].kind {
            // A heap is what a channel with so many states is for.
            ChannelKind::State(states @ 100..) => (states - 1).into(),
            kind => f32::from(kind.rest() != 1.0),
        };
        Self { channel, value }
    }
}

impl Toolbox {
    /// The ink that was chosen, as far as `formula` has it.
    pub fn ink(&self, formula: &FormulaRule) -> Ink {
        let stored = |Ink { channel, value }| {
            Some(Ink { channel, value: formula.channels().get(channel)?.kind.store(value) })
        };
        self.ink.and_then(stored).unwrap_or(Ink::usual(formula, formula.inked_channel()))
    }

    pub(super) fn inking(
        &self,
        regions: Vec<Region>,
        erases: bool,
        formula: &FormulaRule,
    ) -> Drawing {
        Drawing::Ink { regions, ink: (!erases).then(|| self.ink(formula)) }
    }
}
