//! Rules that give each arrangement of states its own outcome: Golly's tables and trees, and those that are built in.

mod built_in;
mod decision_tree;
mod error;
mod file;
mod inspecting;
mod legend;
mod memo;
mod read_transitions;
mod symmetry;
#[cfg(test)]
pub(crate) mod tests;
mod transitions;

use std::{
    fmt,
    hash::{Hash, Hasher},
    sync::{Arc, LazyLock},
};

use self::{
    built_in::{history, super_rule},
    decision_tree::DecisionTree,
    transitions::Transitions,
};
pub use self::{
    error::{TableError, TableFault},
    legend::StateLabel,
};
pub(crate) use self::{inspecting::inspect, memo::Memo};
use crate::{Dimensions, Neighbourhood, Rule, RuleFault, life::plain::lives_among};

/// The states of a square of 3x3 cells, in reading order.
pub(crate) type Around = [u8; 9];

/// Where in an [`Around`] the cell itself is.
pub(crate) const CENTRE: usize = 4;

/// A 2D rule with up to 256 states, under which a cell's next state hangs on the cells that touch it. A clone is cheap.
#[derive(Clone)]
pub struct TableRule(Arc<Table>);

struct Table {
    name: String,
    neighbourhood: Neighbourhood,
    law: Law,
    labels: Vec<StateLabel>,
    sentence: String,
    /// Its `.rule` file, unless it is built in.
    text: Option<String>,
}

enum Law {
    Transitions(Transitions),
    Tree(DecisionTree),
    BuiltIn(fn(Around) -> u8),
    /// A rule of two states, with marks on its cells.
    Marked(Marking, Rule),
}

/// The ways to keep marks on the cells of a life-like rule. Under both, odd states are alive.
#[derive(Clone, Copy)]
enum Marking {
    History,
    Super,
}

impl Marking {
    fn suffix(self) -> &'static str {
        match self {
            Self::History => "History",
            Self::Super => "Super",
        }
    }
}

static BUILT_IN: LazyLock<Vec<TableRule>> = LazyLock::new(|| {
    let table = |rule: &built_in::BuiltIn| Table {
        name: rule.name.to_owned(),
        neighbourhood: match rule.is_von_neumann {
            true => Neighbourhood::Cross,
            false => Neighbourhood::Square,
        },
        law: Law::BuiltIn(rule.next),
        labels: rule.states.iter().map(StateLabel::from).collect(),
        sentence: rule.sentence.to_owned(),
        text: None,
    };
    built_in::ALL.iter().map(|rule| TableRule(table(rule).into())).collect()
});

impl TableRule {
    /// The rules that need no file, apart from the History and Super forms of others.
    pub(crate) fn built_in() -> &'static [Self] {
        &BUILT_IN
    }

    /// The rule that `text` names, if it is the History or Super form of one that `read` knows.
    pub(crate) fn marked(
        text: &str,
        read: impl Fn(&str) -> Option<Rule>,
    ) -> Option<Result<Self, RuleFault>> {
        let (marking, base) =
            [Marking::History, Marking::Super].into_iter().find_map(|marking| {
                let (base, suffix) =
                    text.split_at_checked(text.len().checked_sub(marking.suffix().len())?)?;
                suffix
                    .eq_ignore_ascii_case(marking.suffix())
                    .then(|| Some((marking, read(base)?)))?
            })?;
        let suits = matches!(base, Rule::Life(_) | Rule::NonTotalistic(_))
            && (base.states(), base.dimensions()) == (2, Dimensions::Two)
            && !base.has_birth_on_0();
        let Some(neighbourhood) = base.neighbourhood().filter(|_| suits) else {
            return Some(Err(RuleFault::NothingToMark));
        };
        let (states, marks) = match marking {
            Marking::History => (history::STATES, "Cells leave a trace, and can be marked."),
            Marking::Super => (super_rule::STATES, "Cells leave a trace, and pass on colours."),
        };
        let spelt = if base.name() == Some("Life") { "Life".to_owned() } else { base.to_string() };
        Some(Ok(Self(Arc::new(Table {
            name: spelt + marking.suffix(),
            neighbourhood,
            labels: states.iter().map(StateLabel::from).collect(),
            sentence: format!("{} {marks}", base.sentence()),
            law: Law::Marked(marking, base),
            text: None,
        }))))
    }

    /// What a pattern calls it.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// Its `.rule` file, less the icons. A rule that is built in has none.
    pub fn text(&self) -> Option<&str> {
        self.0.text.as_deref()
    }

    /// The name and the colour of each state, from 0.
    pub fn labels(&self) -> &[StateLabel] {
        &self.0.labels
    }

    /// The rule that it is the History or Super form of, if it is one.
    pub fn unmarked(&self) -> Option<&Rule> {
        let Law::Marked(_, rule) = &self.0.law else { return None };
        Some(rule)
    }

    pub(crate) fn states(&self) -> u16 {
        self.0.labels.len() as u16
    }

    pub(crate) fn neighbourhood(&self) -> Neighbourhood {
        self.0.neighbourhood
    }

    pub(crate) fn sentence(&self) -> String {
        self.0.sentence.clone()
    }

    /// The next state of the middle of `around`, whose states must all be the rule's.
    pub(crate) fn next(&self, around: Around) -> u8 {
        match &self.0.law {
            Law::Transitions(transitions) => transitions.next(around),
            Law::Tree(tree) => tree.next(around),
            Law::BuiltIn(next) => next(around),
            Law::Marked(marking, base) => {
                let lives = |alive| lives_among(base, alive);
                let seen = memo::seen_by(self.0.neighbourhood);
                match marking {
                    Marking::History => history::next(around, seen, lives),
                    Marking::Super => super_rule::next(around, seen, lives),
                }
            }
        }
    }
}

impl PartialEq for TableRule {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || (self.name(), self.text()) == (other.name(), other.text())
    }
}

impl Eq for TableRule {}

impl Hash for TableRule {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name().hash(state);
    }
}

impl fmt::Debug for TableRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "TableRule({})", self.name())
    }
}
