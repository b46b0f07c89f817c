//! Rules, and their one-line text.

mod aliases;
mod error;
mod flat;
mod foreign;
mod names;
mod parse;
mod parse_continuous;
mod parse_non_totalistic;
mod parse_ranged;
mod suffix;
#[cfg(test)]
mod tests;
mod text;

use std::{fmt, str::FromStr};

pub use error::{Ambiguity, RuleError, RuleFault};

pub use suffix::BoundedGrid;

use crate::{
    Boundary, ContinuousRule, Dimensions, ElementsRule, EmulatedRule, FormulaRule, LifeRule,
    Materials, Neighbourhood, NonTotalisticRule, RangedRule, Size, TableRule, WorldError, formula,
    life::non_totalistic::SQUARES,
};

/// The word after a rule that asks for its [emulation](EmulatedRule).
const EMULATED: &str = "emulated";

/// What makes the next generation. It is written and read as one line of text.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Rule {
    /// Birth and survival by neighbour count.
    Life(LifeRule),
    /// Birth and survival by where the neighbours are: isotropic or MAP.
    NonTotalistic(NonTotalisticRule),
    /// Birth and survival by the count within some range: Larger than Life.
    Ranged(RangedRule),
    /// One of those with birth on 0, as Golly runs it.
    Emulated(EmulatedRule),
    /// An outcome for each arrangement of states. Its one line is only its name.
    Table(TableRule),
    /// Growth by weighted means: Lenia or SmoothLife.
    Continuous(ContinuousRule),
    /// Materials that fall, flow and burn.
    Elements(ElementsRule),
    /// Whatever a text says. Its one line is only the word `formula`.
    Formula(FormulaRule),
}

/// A kind of cell, and the rules for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Family {
    /// Cells that are empty, alive or fading, or have the states of a table.
    LifeLike,
    /// Cells with a value from 0 to 1.
    Continuous,
    /// Cells of some material.
    Elements,
    /// Cells with the channels that a formula declares.
    Formula,
}

impl fmt::Display for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::LifeLike => "life-like",
            Self::Continuous => "continuous",
            Self::Elements => "elements",
            Self::Formula => "formula",
        })
    }
}

/// How a text was understood.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reading {
    pub rule: Rule,
    /// Another way that the text could have been meant, which the person should hear of.
    pub ambiguity: Option<Ambiguity>,
    /// The size and the boundary, if the text gave them.
    pub grid: Option<BoundedGrid>,
}

impl Reading {
    fn plainly(rule: Rule) -> Self {
        Self { rule, ambiguity: None, grid: None }
    }

    /// `table`, which is what `text` names, on any bounded grid that follows the name.
    pub fn of_table(table: TableRule, text: &str) -> Result<Self, RuleError> {
        Self::plainly(Rule::Table(table)).with_grid_of(text)
    }

    fn with_grid_of(self, text: &str) -> Result<Self, RuleError> {
        let Some((rule, suffix)) = text.split_once(':') else { return Ok(self) };
        let grid = match self.rule.dimensions() {
            Dimensions::Two => BoundedGrid::read(suffix),
            Dimensions::Three => Err(RuleFault::GridIn3d),
        };
        let grid = grid.map_err(|fault| RuleError { span: rule.len()..text.len(), fault })?;
        Ok(Self { grid, ..self })
    }
}

impl Rule {
    /// Reads a rule or its name. A text that could be 2D or 3D takes the dimensions of `world`.
    pub fn read(text: &str, world: Option<Dimensions>) -> Result<Reading, RuleError> {
        match text.find(':') {
            Some(colon) => Err(RuleError { span: colon..text.len(), fault: RuleFault::GridSuffix }),
            None if let Some((written, word)) =
                text.trim_end().rsplit_once(char::is_whitespace)
                && word.eq_ignore_ascii_case(EMULATED) =>
            {
                let reading = Self::read_written(written, Some(Dimensions::Two))?;
                let span = written.len()..text.len();
                let error = RuleError { span, fault: RuleFault::NothingToEmulate };
                let rule = Self::Emulated(EmulatedRule::of(&reading.rule).ok_or(error)?);
                Ok(Reading { rule, ..reading })
            }
            None => Self::read_written(text, world),
        }
    }

    fn read_written(text: &str, world: Option<Dimensions>) -> Result<Reading, RuleError> {
        let unmarked = |text: &str| match names::look_up(text, world) {
            Some(reading) => Ok(reading),
            None => parse::read(text, world),
        };
        let base = |text: &str| {
            let flat = || parse::read(text, Some(Dimensions::Two)).ok();
            Some(names::look_up(text, Some(Dimensions::Two)).or_else(flat)?.rule)
        };
        match names::table_called(text).map(Ok).or_else(|| TableRule::marked(text.trim(), base)) {
            Some(Ok(table)) => Ok(Reading::plainly(Self::Table(table))),
            Some(Err(fault)) => Err(RuleError { span: 0..text.len(), fault }),
            None => unmarked(text),
        }
    }

    /// Whether `text` spells a rule out, so that no table could be meant by it.
    pub fn is_spelt_by(text: &str) -> bool {
        parse::read(text, None).is_ok()
    }

    /// As [`read_with_grid`](Self::read_with_grid), for a pattern that is written flat: a comma, a
    /// range or the word Moore does not make the rule 3D. An error is about the whole text.
    pub fn read_flat(text: &str) -> Result<Reading, RuleError> {
        let (rule, suffix) = text.split_at(text.find(':').unwrap_or(text.len()));
        flat::with_plain_counts(&flat::with_plain_neighbourhood(rule))
            .and_then(|rule| Self::read_in_line(&format!("{rule}{suffix}"), Dimensions::Two))
            .map_err(|error| RuleError { span: 0..text.len(), ..error })
    }

    /// As [`read_with_grid`](Self::read_with_grid), for a line of another program's file, where a
    /// number after a space may begin a remark.
    pub fn read_in_line(text: &str, world: Dimensions) -> Result<Reading, RuleError> {
        parse::check_spaces(text.split(':').next().unwrap_or(text), world)?;
        Self::read_with_grid(text, Some(world))
    }

    /// As [`read`](Self::read), but the text may end in one of Golly's bounded grids.
    pub fn read_with_grid(text: &str, world: Option<Dimensions>) -> Result<Reading, RuleError> {
        let Some((rule, _)) = text.split_once(':') else { return Self::read(text, world) };
        Self::read(rule, Some(Dimensions::Two))?.with_grid_of(text)
    }

    /// The rule's well-known name, if it has one.
    pub fn name(&self) -> Option<&'static str> {
        names::name_of(self)
    }

    /// The rule, if it goes by the count of the nearest neighbours alone.
    pub fn as_life(&self) -> Option<LifeRule> {
        let Self::Life(rule) = self else { return None };
        Some(*rule)
    }

    /// The rule, if it is Lenia or SmoothLife.
    pub fn as_continuous(&self) -> Option<&ContinuousRule> {
        let Self::Continuous(rule) = self else { return None };
        Some(rule)
    }

    /// The rule, if it is a formula.
    pub fn as_formula(&self) -> Option<&FormulaRule> {
        let Self::Formula(rule) = self else { return None };
        Some(rule)
    }

    /// The rule, if it is a table of states.
    pub fn as_table(&self) -> Option<&TableRule> {
        let Self::Table(rule) = self else { return None };
        Some(rule)
    }

    /// Whether cells that go from this rule to `other` lose their marks, and are alive if their states were odd.
    pub fn loses_marks_under(&self, other: &Self) -> bool {
        self.as_table().is_some_and(|table| table.unmarked().is_some())
            && other.higher_states_fade()
    }

    /// Whether HashLife can run it: it is 2D, looks only at the nearest cells, and leaves empty space empty.
    pub(crate) fn suits_hashlife(&self) -> bool {
        self.neighbourhood().is_some_and(|it| it.dimensions() == Dimensions::Two)
            && !self.has_birth_on_0()
    }

    /// Its table, if it is of elements.
    pub fn materials(&self) -> Option<&Materials> {
        let Self::Elements(rule) = self else { return None };
        Some(&rule.materials)
    }

    /// The kind of cell that it is for.
    pub fn family(&self) -> Family {
        match self {
            Self::Life(_)
            | Self::NonTotalistic(_)
            | Self::Ranged(_)
            | Self::Emulated(_)
            | Self::Table(_) => Family::LifeLike,
            Self::Continuous(_) => Family::Continuous,
            Self::Elements(_) => Family::Elements,
            Self::Formula(_) => Family::Formula,
        }
    }

    /// Checks that it is for `cells`.
    pub fn check_family(&self, cells: Family) -> Result<(), WorldError> {
        let rule = self.family();
        if rule == cells { Ok(()) } else { Err(WorldError::FamiliesDiffer { cells, rule }) }
    }

    /// The cells that it looks at, if they all touch the cell.
    pub fn neighbourhood(&self) -> Option<Neighbourhood> {
        match self {
            Self::Life(rule) => Some(rule.neighbourhood()),
            Self::NonTotalistic(rule) => Some(rule.neighbourhood()),
            Self::Emulated(rule) => rule.written().neighbourhood(),
            Self::Table(rule) => Some(rule.neighbourhood()),
            Self::Ranged(_) | Self::Continuous(_) | Self::Elements(_) | Self::Formula(_) => None,
        }
    }

    /// Whether it is for flat worlds or solid ones.
    pub fn dimensions(&self) -> Dimensions {
        match self {
            Self::Continuous(rule) => rule.dimensions(),
            Self::Elements(rule) => rule.dimensions,
            Self::Formula(rule) => rule.dimensions(),
            Self::Life(rule) => rule.neighbourhood().dimensions(),
            Self::NonTotalistic(_) | Self::Ranged(_) | Self::Emulated(_) | Self::Table(_) => {
                Dimensions::Two
            }
        }
    }

    /// The number of states that a cell can have. For a continuous one they are 0 and 1, for elements the materials,
    /// and for a formula those that it shows.
    pub fn states(&self) -> u16 {
        match self {
            Self::Life(rule) => rule.states(),
            Self::NonTotalistic(rule) => rule.states(),
            Self::Ranged(rule) => rule.states(),
            Self::Table(rule) => rule.states(),
            Self::Emulated(_) | Self::Continuous(_) => 2,
            Self::Formula(rule) => rule.picture_kind().1,
            Self::Elements(rule) => rule.materials.all().len().max(2) as u16,
        }
    }

    /// Whether the states above 1 are cells that have died and are fading away.
    pub fn higher_states_fade(&self) -> bool {
        match self.family() {
            Family::LifeLike => self.as_table().is_none(),
            Family::Continuous | Family::Elements | Family::Formula => false,
        }
    }

    /// A life-like rule with another number of states, from 2 to 256. Any other is left as it is.
    pub fn with_states(self, states: u16) -> Self {
        match self {
            Self::Life(rule) => Self::Life(rule.with_states(states)),
            Self::NonTotalistic(rule) => Self::NonTotalistic(rule.with_states(states)),
            Self::Ranged(rule) => Self::Ranged(rule.with_states(states)),
            Self::Emulated(rule) if states > 2 => rule.written().clone().with_states(states),
            Self::Emulated(_)
            | Self::Table(_)
            | Self::Continuous(_)
            | Self::Elements(_)
            | Self::Formula(_) => self,
        }
    }

    /// Whether a cell with no live neighbours is born.
    pub fn has_birth_on_0(&self) -> bool {
        match self {
            Self::Life(rule) => rule.birth().contains(0),
            Self::NonTotalistic(rule) => rule.lives(0),
            Self::Ranged(rule) => rule.is_born_in_empty_space(),
            Self::Table(rule) => rule.next([0; 9]) != 0,
            Self::Emulated(_) | Self::Continuous(_) | Self::Elements(_) | Self::Formula(_) => false,
        }
    }

    /// The rule of the step from `generation`, which is itself unless it is emulated.
    pub fn step_from(&self, generation: u64) -> &Self {
        let Self::Emulated(rule) = self else { return self };
        rule.step_from(generation)
    }

    /// Whether even and odd generations take different steps.
    pub(crate) fn alternates(&self) -> bool {
        matches!(self, Self::Emulated(rule) if rule.alternates())
    }

    /// The rule under which the cells of `generation` go on the same when they are counted as generation 0.
    pub fn restarted_at(&self, generation: u64) -> Self {
        let Self::Emulated(rule) = self else { return self.clone() };
        Self::Emulated(if generation % 2 == 1 { rule.a_step_later() } else { rule.clone() })
    }

    /// Whether the whole world would flash on and off under it.
    pub fn flashes(&self) -> bool {
        let survives_a_full_world = match self {
            Self::Life(rule) => rule.survival().contains(rule.neighbourhood().size()),
            Self::NonTotalistic(rule) => rule.lives(SQUARES - 1),
            Self::Ranged(rule) => rule.lives(true, rule.most().into()),
            Self::Table(rule) => {
                let filled = rule.next([0; 9]);
                rule.next([filled; 9]) == filled
            }
            Self::Emulated(_) | Self::Continuous(_) | Self::Elements(_) | Self::Formula(_) => {
                return false;
            }
        };
        self.has_birth_on_0() && !survives_a_full_world
    }

    /// What the rule does, in a plain sentence or two.
    pub fn sentence(&self) -> String {
        match self {
            Self::Life(rule) => rule.sentence(),
            Self::NonTotalistic(rule) => rule.sentence(),
            Self::Ranged(rule) => rule.sentence(),
            Self::Emulated(rule) => format!(
                "{} As in Golly, the cells shown are those that differ from the background.",
                rule.written().sentence()
            ),
            Self::Table(rule) => rule.sentence(),
            Self::Continuous(rule) => rule.sentence(),
            Self::Formula(rule) => rule.sentence(),
            Self::Elements(_) => {
                "Heavy things sink, liquids level, gases rise, and materials that touch may react."
                    .to_owned()
            }
        }
    }

    /// The rule as Golly spells it. Golly's 3D rules have two states, so a 3D rule's are left out.
    pub fn to_golly(&self) -> String {
        match self {
            Self::Life(rule) => rule.to_golly(),
            Self::NonTotalistic(rule) => rule.to_golly(),
            Self::Emulated(rule) => rule.written().to_golly(),
            Self::Table(table) if let Some(base @ Self::NonTotalistic(_)) = table.unmarked() => {
                table.name().replacen(&base.to_string(), &base.to_golly(), 1)
            }
            Self::Ranged(_)
            | Self::Table(_)
            | Self::Continuous(_)
            | Self::Elements(_)
            | Self::Formula(_) => self.to_string(),
        }
    }

    /// Checks that `boundary` has a meaning under the rule.
    pub fn check_boundary(&self, boundary: Boundary) -> Result<(), WorldError> {
        let reason = match self.step_from(0) {
            Self::Table(_) if boundary.is_open() && self.has_birth_on_0() => {
                "it fills empty space, and endless space can't be filled; use a finite world, such as a torus"
            }
            _ if boundary.is_open() && self.has_birth_on_0() => {
                "birth on 0 neighbours would fill endless space at once; use a finite world, such as a torus, or with two states put `emulated` after the rule"
            }
            Self::NonTotalistic(_) | Self::Table(_) if boundary.wall_weight() > 0 => {
                "its walls add to a count, and this rule goes by where the neighbours are; use box"
            }
            Self::Ranged(_)
                if boundary.wall_weight() > 0
                    || boundary.is_twisted()
                    || boundary.corridor().is_some() =>
            {
                "it is defined only one cell past the edge, and Larger than Life looks further; use torus, box, loop or open"
            }
            Self::Formula(_) if boundary.wall_weight() > 0 => {
                "its walls add to a count, and a formula has no one count; use box"
            }
            Self::Formula(_) if boundary.is_open() => "a formula needs a world with a size",
            Self::Continuous(_) if !matches!(boundary, Boundary::Torus | Boundary::Box) => {
                "a continuous world is a torus or a box"
            }
            Self::Elements(_)
                if !matches!(boundary, Boundary::Torus | Boundary::Box | Boundary::Loop) =>
            {
                "a world of elements is a box, a loop or a torus"
            }
            Self::Life(_)
            | Self::NonTotalistic(_)
            | Self::Ranged(_)
            | Self::Emulated(_)
            | Self::Table(_)
            | Self::Continuous(_)
            | Self::Elements(_)
            | Self::Formula(_) => return Ok(()),
        };
        Err(WorldError::Unsuited { boundary, reason })
    }

    /// Checks that `boundary` has a meaning under the rule, and for a world of `size` if it has one.
    pub fn check_edges(&self, boundary: Boundary, size: Option<Size>) -> Result<(), WorldError> {
        let by_size = size.map_or(Ok(()), |size| boundary.check_size(size));
        match self.family() {
            Family::LifeLike => by_size.and(self.check_boundary(boundary)),
            Family::Formula => {
                self.check_boundary(boundary).and(by_size)?;
                let world = self.as_formula().zip(size);
                world.map_or(Ok(()), |(rule, size)| formula::check_cost(rule, size, boundary))
            }
            // Their few boundaries suit any size, and the error by size would suggest ones that they lack.
            Family::Continuous | Family::Elements => self.check_boundary(boundary),
        }
    }

    /// Checks that the rule and `size` are both 2D or both 3D, that any kernel fits, and that a step would not take too long.
    pub fn check_size(&self, size: Size) -> Result<(), WorldError> {
        match self {
            _ if self.dimensions() != size.dimensions() => {
                Err(WorldError::DimensionsDiffer { rule: self.clone(), size })
            }
            Self::Formula(rule) => formula::check_cost(rule, size, Boundary::Torus),
            Self::Continuous(rule) if size.sides().iter().any(|&side| side < rule.width()) => {
                Err(WorldError::KernelTooWide { width: rule.width(), size })
            }
            Self::Life(_)
            | Self::NonTotalistic(_)
            | Self::Ranged(_)
            | Self::Emulated(_)
            | Self::Table(_)
            | Self::Continuous(_)
            | Self::Elements(_) => Ok(()),
        }
    }
}

impl From<LifeRule> for Rule {
    fn from(rule: LifeRule) -> Self {
        Self::Life(rule)
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Life(rule) => rule.fmt(f),
            Self::NonTotalistic(rule) => rule.fmt(f),
            Self::Ranged(rule) => rule.fmt(f),
            Self::Emulated(rule) => write!(f, "{} {EMULATED}", rule.written()),
            Self::Table(rule) => f.write_str(rule.name()),
            Self::Continuous(rule) => rule.fmt(f),
            Self::Elements(_) => f.write_str("elements"),
            Self::Formula(_) => f.write_str("formula"),
        }
    }
}

impl FromStr for Rule {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        Self::read(text, None).map(|reading| reading.rule)
    }
}
