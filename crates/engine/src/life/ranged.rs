//! Larger than Life: 2D rules that count the cells within some range.

use std::{fmt, ops::RangeInclusive, sync::Arc};

use glam::IVec2;

use super::{
    emulated::Inversion,
    rule::fading_in_words,
    weights::{Tiles, Weights},
};
use crate::{LifeRule, Reach};

/// Which cells are counted.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Footprint {
    Named(Reach),
    Listed(Arc<Weights>),
}

/// Runs of counts, ascending and apart.
type Ranges = Vec<RangeInclusive<u32>>;

/// A Larger than Life rule. Cells are born, survive and fade as under a [`LifeRule`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct RangedRule {
    range: u16,
    footprint: Footprint,
    counts_middle: bool,
    birth: Ranges,
    survival: Ranges,
    states: u16,
}

fn tidied(mut runs: Ranges, most: u32) -> Ranges {
    runs.retain(|run| !run.is_empty());
    runs.iter_mut().for_each(|run| *run = most.min(*run.start())..=most.min(*run.end()));
    runs.sort_by_key(|run| *run.start());
    runs.dedup_by(|later, kept| {
        let joins = *later.start() <= kept.end() + 1;
        if joins {
            *kept = *kept.start()..=*kept.end().max(later.end());
        }
        joins
    });
    runs
}

/// The counts up to `most` that are in none of `runs`.
fn complement(runs: &Ranges, most: u32) -> Ranges {
    let starts = [0].into_iter().chain(runs.iter().map(|run| run.end() + 1));
    let ends = runs.iter().map(|run| run.start().checked_sub(1)).chain([Some(most)]);
    starts.zip(ends).filter_map(|(start, end)| Some(start..=end?)).collect()
}

fn listed(runs: &Ranges, to: &str, between: &str) -> String {
    let write = |run: &RangeInclusive<u32>| match (run.start(), run.end()) {
        (first, last) if first == last => first.to_string(),
        (first, last) => format!("{first}{to}{last}"),
    };
    runs.iter().map(write).collect::<Vec<_>>().join(between)
}

impl RangedRule {
    /// The longest range.
    pub const MAX_RANGE: u16 = 500;

    /// A two-state rule under which nothing is born or survives. The range is brought within its limits.
    pub fn new(range: u16, reach: Reach, counts_middle: bool) -> Self {
        Self::over(range.clamp(1, reach.max_range()), Footprint::Named(reach), counts_middle)
    }

    /// The same, for a neighbourhood that is given cell by cell. A weighted one has its own weight for the middle.
    pub(crate) fn listed(weights: Weights, counts_middle: bool) -> Self {
        let counts_middle = counts_middle && weights.is_custom();
        Self::over(weights.range(), Footprint::Listed(Arc::new(weights)), counts_middle)
    }

    fn over(range: u16, footprint: Footprint, counts_middle: bool) -> Self {
        Self { range, footprint, counts_middle, birth: Vec::new(), survival: Vec::new(), states: 2 }
    }

    /// The rule with other counts. Any above [`most`](Self::most) are brought down to it.
    pub fn with_counts(self, birth: Ranges, survival: Ranges) -> Self {
        let (birth, survival) = (tidied(birth, self.most()), tidied(survival, self.most()));
        Self { birth, survival, ..self }.in_written_form()
    }

    /// The notation with lists can't say that a cell counts itself, so the counts are shifted
    /// instead.
    fn in_written_form(self) -> Self {
        if self.has_single_runs() { self } else { self.without_middle() }
    }

    /// The same rule, under which a cell does not count itself.
    fn without_middle(self) -> Self {
        if !self.counts_middle {
            return self;
        }
        let without_itself = |run: &RangeInclusive<u32>| {
            Some(run.start().saturating_sub(1)..=run.end().checked_sub(1)?)
        };
        let survival = self.survival.iter().filter_map(without_itself).collect();
        let birth = self.birth.iter().filter(|run| *run.start() < self.most()).cloned().collect();
        Self { counts_middle: false, ..self }.with_counts(birth, survival)
    }

    /// The rule over other cells, with its counts kept at the same share of them.
    pub fn rescaled(&self, range: u16, reach: Reach, counts_middle: bool) -> Self {
        let other = Self::new(range, reach, counts_middle).with_states(self.states);
        let factor = f64::from(other.most()) / f64::from(self.most().max(1));
        let scale =
            |count: &u32| (f64::from(*count) * factor).round().max((*count).min(1).into()) as u32;
        let scaled =
            |runs: &Ranges| runs.iter().map(|run| scale(run.start())..=scale(run.end())).collect();
        let (birth, survival) = (scaled(&self.birth), scaled(&self.survival));
        other.with_counts(birth, survival)
    }

    pub(crate) fn with_states(self, states: u16) -> Self {
        let states = states.clamp(2, LifeRule::MAX_STATES);
        let weights = match &self.footprint {
            Footprint::Listed(weights) if !weights.of_states().is_empty() => weights,
            _ => return Self { states, ..self },
        };
        let footprint = Footprint::Listed(Arc::new(Weights::clone(weights).with_states(states)));
        // The highest count may have gone with the state that weighed most.
        let rule = Self { states, footprint, ..self };
        let [birth, survival] = [&rule.birth, &rule.survival]
            .map(|runs| runs.iter().filter(|run| *run.start() <= rule.most()).cloned().collect());
        rule.with_counts(birth, survival)
    }

    /// The rule with alive and empty swapped, unless empty cells add to a count.
    pub(super) fn inverted(&self, Inversion { before, after }: Inversion) -> Option<Self> {
        (self.state_weight(0) == 0).then_some(())?;
        let rule = self.clone().without_middle();
        let most = rule.most();
        let [birth, survival] = [false, true].map(|is_alive| {
            let runs = if is_alive != before { &rule.survival } else { &rule.birth };
            let mirrored = || runs.iter().rev().map(|run| most - run.end()..=most - run.start());
            let runs = if before { mirrored().collect() } else { runs.clone() };
            if after { complement(&runs, most) } else { runs }
        });
        Some(rule.with_counts(birth, survival))
    }

    /// The range as it is written.
    pub fn range(&self) -> u16 {
        self.range
    }

    /// How many cells away the furthest neighbours are. A ring of triangles is two cells wide.
    pub fn furthest(&self) -> u16 {
        if self.reach() == Some(Reach::Triangles) { 2 * self.range } else { self.range }
    }

    /// The shape of the cells within range, unless they are given one by one.
    pub fn reach(&self) -> Option<Reach> {
        let Footprint::Named(reach) = self.footprint else { return None };
        Some(reach)
    }

    pub(super) fn footprint(&self) -> &Footprint {
        &self.footprint
    }

    /// Whether the cells are triangles, so that those whose x and y add up to an odd number are upside down.
    pub(crate) fn flips(&self) -> bool {
        match &self.footprint {
            Footprint::Named(reach) => *reach == Reach::Triangles,
            Footprint::Listed(weights) => weights.tiles() == Tiles::Triangles,
        }
    }

    /// The weight of the cell at `offset` from one that is upright. It must be no further than the furthest.
    pub(super) fn weight(&self, offset: IVec2) -> i32 {
        match &self.footprint {
            Footprint::Named(reach) => reach.weight(self.range.into(), offset),
            Footprint::Listed(weights) => weights.at(offset),
        }
    }

    /// The weight of each state, or none if only live cells count.
    pub(super) fn state_weights(&self) -> &[u8] {
        let Footprint::Listed(weights) = &self.footprint else { return &[] };
        weights.of_states()
    }

    /// What the weight of a cell in `state` is multiplied by.
    pub(super) fn state_weight(&self, state: u8) -> i32 {
        self.state_weights().get(usize::from(state)).map_or((state == 1).into(), |&it| it.into())
    }

    /// The count where every cell is empty.
    pub(super) fn background(&self) -> i64 {
        let Footprint::Listed(weights) = &self.footprint else { return 0 };
        weights.background()
    }

    pub(crate) fn is_born_in_empty_space(&self) -> bool {
        self.lives(false, self.background())
    }

    /// Whether a live cell counts itself.
    pub fn counts_middle(&self) -> bool {
        self.counts_middle
    }

    /// The counts on which an empty cell is born.
    pub fn birth(&self) -> &[RangeInclusive<u32>] {
        &self.birth
    }

    /// The counts on which a live cell stays.
    pub fn survival(&self) -> &[RangeInclusive<u32>] {
        &self.survival
    }

    /// The number of states, with empty and alive.
    pub fn states(&self) -> u16 {
        self.states
    }

    /// The highest count that there can be.
    pub fn most(&self) -> u32 {
        let around = match &self.footprint {
            Footprint::Named(reach) => reach.total(self.range.into()),
            Footprint::Listed(weights) => weights.most(),
        };
        around + u32::from(self.counts_middle)
    }

    /// How far to each side the cells within range go in each row from the top, if that describes them.
    pub fn half_widths(&self) -> Option<Vec<u32>> {
        let (reach, range) = (self.reach()?, i32::from(self.range));
        (-range..=range).map(|row| reach.half_width(range as u32, row.unsigned_abs())).collect()
    }

    /// Whether a cell with that `count` is born or survives. None does on a count below 0.
    pub fn lives(&self, is_alive: bool, count: i64) -> bool {
        let runs = if is_alive { &self.survival } else { &self.birth };
        let Ok(count) = u32::try_from(count) else { return false };
        runs.get(runs.partition_point(|run| *run.end() < count))
            .is_some_and(|run| run.contains(&count))
    }

    /// The density at the top of the survival range, so that only the thinner patches of noise
    /// survive and the world does not stay uniform.
    pub(crate) fn liveliest_density(&self) -> f64 {
        let highest = self.survival.last().or(self.birth.last()).map_or(0, |run| *run.end());
        (100.0 * f64::from(highest) / f64::from(self.most().max(1))).round().clamp(1.0, 50.0)
            / 100.0
    }

    /// Whether birth and survival are one run each, as Golly 3 needs.
    pub fn has_single_runs(&self) -> bool {
        self.birth.len() == 1 && self.survival.len() == 1
    }

    /// What a cell counts, in a sentence.
    fn count_in_words(&self) -> String {
        let (range, most) = (self.range, self.most());
        let cells = |qualifier: &str| {
            let with = if self.counts_middle { "with" } else { "without" };
            format!("A cell counts the {most} cells within {range}{qualifier}, {with} itself.")
        };
        let weights = |whose: &str| {
            format!("A cell adds up the weights of the {whose} within {range}, to at most {most}.")
        };
        match &self.footprint {
            Footprint::Named(Reach::Gaussian) => weights("live cells"),
            Footprint::Named(reach) => cells(reach.qualifier()),
            Footprint::Listed(listed) if listed.is_custom() => cells(" that the rule marks"),
            Footprint::Listed(listed) if listed.of_states().is_empty() => weights("live cells"),
            Footprint::Listed(_) => weights("cells and their states"),
        }
    }

    pub(crate) fn sentence(&self) -> String {
        let words = |runs: &Ranges| match runs.is_empty() {
            true => "never".to_owned(),
            false => format!("with {}", listed(runs, " to ", " or ")),
        };
        format!(
            "{} It is born {}, survives {}, and otherwise {}.",
            self.count_in_words(),
            words(&self.birth),
            words(&self.survival),
            fading_in_words(self.states)
        )
    }
}

impl fmt::Display for RangedRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { range, states, .. } = *self;
        let reach = match &self.footprint {
            Footprint::Named(reach) => format!("N{}", reach.letter()),
            Footprint::Listed(weights) => format!("N{weights}"),
        };
        if let ([birth], [survival]) = (self.birth(), self.survival()) {
            let states = if states == 2 { 0 } else { states };
            let middle = u8::from(self.counts_middle);
            let [survival, birth] =
                [survival, birth].map(|run| format!("{}..{}", run.start(), run.end()));
            return write!(f, "R{range},C{states},M{middle},S{survival},B{birth},{reach}");
        }
        let [survival, birth] = [&self.survival, &self.birth].map(|runs| listed(runs, "-", ","));
        write!(f, "R{range},C{states},S{survival},B{birth},{reach}")
    }
}
