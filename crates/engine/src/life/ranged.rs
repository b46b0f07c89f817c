//! Larger than Life: 2D rules that count the cells within some range.

use std::{fmt, ops::RangeInclusive};

use super::{emulated::Inversion, rule::fading_in_words};
use crate::LifeRule;

/// The shape of the cells within range.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reach {
    /// Moore's neighbourhood, `NM`.
    Square,
    /// Von Neumann's, `NN`.
    Diamond,
    /// The cells whose middles are within the range and a half, `NC`.
    Circle,
}

/// Runs of counts, ascending and apart.
type Ranges = Vec<RangeInclusive<u32>>;

/// A Larger than Life rule. Cells are born, survive and fade as under a [`LifeRule`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct RangedRule {
    range: u16,
    reach: Reach,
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
        let range = range.clamp(1, Self::MAX_RANGE);
        Self { range, reach, counts_middle, birth: Vec::new(), survival: Vec::new(), states: 2 }
    }

    /// The rule with other counts. Any above [`most`](Self::most) are brought down to it.
    pub fn with_counts(self, birth: Ranges, survival: Ranges) -> Self {
        let (birth, survival) = (tidied(birth, self.most()), tidied(survival, self.most()));
        Self { birth, survival, ..self }.in_written_form()
    }

    /// The notation with lists can't say that a cell counts itself, so the counts are shifted
    /// instead.
    fn in_written_form(self) -> Self {
        if self.has_single_runs() || !self.counts_middle {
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
        let factor = f64::from(other.most()) / f64::from(self.most());
        let scale =
            |count: &u32| (f64::from(*count) * factor).round().max((*count).min(1).into()) as u32;
        let scaled =
            |runs: &Ranges| runs.iter().map(|run| scale(run.start())..=scale(run.end())).collect();
        let (birth, survival) = (scaled(&self.birth), scaled(&self.survival));
        other.with_counts(birth, survival)
    }

    pub(crate) fn with_states(self, states: u16) -> Self {
        Self { states: states.clamp(2, LifeRule::MAX_STATES), ..self }
    }

    pub(super) fn inverted(&self, Inversion { before, after }: Inversion) -> Self {
        let other = Self::new(self.range, self.reach, false);
        let most = other.most();
        let [birth, survival] = [false, true].map(|is_alive| {
            let was_alive = is_alive != before;
            let lives = |&count: &u32| {
                let count = if before { most - count } else { count };
                self.lives(was_alive, count + u32::from(was_alive)) != after
            };
            (0..=most).filter(lives).map(|count| count..=count).collect()
        });
        other.with_counts(birth, survival)
    }

    /// How many cells away the furthest neighbours are.
    pub fn range(&self) -> u16 {
        self.range
    }

    /// The shape of the cells within range.
    pub fn reach(&self) -> Reach {
        self.reach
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
        let range = i32::from(self.range);
        let cells: u32 = (-range..=range).map(|row| 2 * self.half_width(row) + 1).sum();
        cells - u32::from(!self.counts_middle)
    }

    /// How far to each side the cells within range go, `row` rows from the middle.
    pub fn half_width(&self, row: i32) -> u32 {
        let (range, row) = (u32::from(self.range), row.unsigned_abs());
        match self.reach {
            Reach::Square => range,
            Reach::Diamond => range - row,
            Reach::Circle => (range * range + range - row * row).isqrt(),
        }
    }

    /// Whether a cell is born or survives, with so many alive within range, itself among them.
    pub fn lives(&self, is_alive: bool, with_itself: u32) -> bool {
        let runs = if is_alive { &self.survival } else { &self.birth };
        let Some(count) = with_itself.checked_sub((is_alive && !self.counts_middle).into()) else {
            return false;
        };
        runs.get(runs.partition_point(|run| *run.end() < count))
            .is_some_and(|run| run.contains(&count))
    }

    /// The density at the top of the survival range, so that only the thinner patches of noise
    /// survive and the world does not stay uniform.
    pub(crate) fn liveliest_density(&self) -> f64 {
        let highest = self.survival.last().or(self.birth.last()).map_or(0, |run| *run.end());
        (100.0 * f64::from(highest) / f64::from(self.most())).round().clamp(1.0, 50.0) / 100.0
    }

    /// Whether birth and survival are one run each, as Golly 3 needs.
    pub fn has_single_runs(&self) -> bool {
        self.birth.len() == 1 && self.survival.len() == 1
    }

    pub(crate) fn sentence(&self) -> String {
        let words = |runs: &Ranges| match runs.is_empty() {
            true => "never".to_owned(),
            false => format!("with {}", listed(runs, " to ", " or ")),
        };
        format!(
            "A cell counts the {} cells within {}, {} itself. It is born {}, survives {}, and otherwise {}.",
            self.most(),
            self.range,
            if self.counts_middle { "with" } else { "without" },
            words(&self.birth),
            words(&self.survival),
            fading_in_words(self.states)
        )
    }
}

impl fmt::Display for RangedRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { range, states, .. } = *self;
        let reach = match self.reach {
            Reach::Square => "NM",
            Reach::Diamond => "NN",
            Reach::Circle => "NC",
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
