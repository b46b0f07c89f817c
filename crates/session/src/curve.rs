//! Population, or mass, against generation, in bounded memory.

use std::collections::VecDeque;

use crate::Snapshot;

const MOST_POINTS: usize = 512;
/// The longest period that is looked for in a population, and the generations for which it must hold.
const LONGEST_PERIOD: usize = 60;
const STEADY_FOR: u64 = 300;

/// Points of `[generation, population]`, thinned evenly as the run grows long.
#[derive(Clone, Debug)]
pub struct Curve {
    points: Vec<[f64; 2]>,
    /// The least generations between points, but for the latest.
    spacing: f64,
    recent: Recent,
}

/// The latest populations, one for each generation.
#[derive(Clone, Debug, Default)]
struct Recent {
    generation: u64,
    /// The latest comes first.
    populations: VecDeque<u128>,
    /// For each period from 1, the generation since which the population has had it.
    since: Vec<u64>,
}

/// When a population began to repeat, though the cells may not, since some fly off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settling {
    pub at: u64,
    pub period: u64,
}

/// Which way the population is going.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trend {
    Unknown,
    Growing,
    Steady,
    Shrinking,
}

fn point(snapshot: &Snapshot) -> [f64; 2] {
    [snapshot.world.generation() as f64, snapshot.census.amount()]
}

impl Curve {
    pub(crate) fn starting_at(first: &Snapshot) -> Self {
        let mut curve = Self { points: Vec::new(), spacing: 1.0, recent: Recent::default() };
        curve.branch(first);
        curve
    }

    /// Adds the point of an edited world, and drops the points after it.
    pub(crate) fn branch(&mut self, snapshot: &Snapshot) {
        let point = point(snapshot);
        self.points.retain(|earlier| earlier[0] < point[0]);
        self.add(point);
        let generation = snapshot.world.generation();
        let (populations, since) =
            ([snapshot.census.population()].into(), vec![generation; LONGEST_PERIOD]);
        self.recent = Recent { generation, populations, since };
    }

    /// Takes in the population of the next generation. Any other has been seen before.
    pub(crate) fn watch(&mut self, generation: u64, population: u128) {
        let Recent { generation: latest, populations, since } = &mut self.recent;
        if latest.checked_add(1) == Some(generation) {
            for (back, (since, &earlier)) in (0..).zip(since.iter_mut().zip(&*populations)) {
                *since = if earlier == population { *since } else { generation - back };
            }
            populations.truncate(LONGEST_PERIOD - 1);
            populations.push_front(population);
            *latest = generation;
        }
    }

    /// How the population has settled, if it has repeated for a good while, and from no later than `generation`.
    pub fn settling(&self, generation: u64) -> Option<Settling> {
        let (at, period) = self.recent.since.iter().copied().zip(1..).min()?;
        (self.recent.generation - at >= STEADY_FOR
            && (at..=self.recent.generation).contains(&generation))
        .then_some(Settling { at, period })
    }

    /// Adds a point, unless the curve already reaches that generation.
    pub(crate) fn record(&mut self, generation: u64, amount: f64) {
        if self.points.last().is_none_or(|last| last[0] < generation as f64) {
            self.add([generation as f64, amount]);
        }
    }

    fn add(&mut self, point: [f64; 2]) {
        if let [.., before, latest] = self.points[..]
            && latest[0] - before[0] < self.spacing
        {
            self.points.pop();
        }
        if self.points.len() == MOST_POINTS {
            self.spacing = 2.0 * (point[0] - self.points[0][0]) / MOST_POINTS as f64;
            self.points.dedup_by(|later, kept| later[0] - kept[0] < self.spacing);
        }
        self.points.push(point);
    }

    pub fn points(&self) -> &[[f64; 2]] {
        &self.points
    }

    /// The slope that the plot shows over its last fifth up to `generation`. One that is slight
    /// beside its height counts only if it carries on a longer one.
    pub fn trend(&self, generation: u64) -> Trend {
        let points = &self.points[..self.points.partition_point(|it| it[0] <= generation as f64)];
        let ([[first, _], _, _, .., [last, _]], highest) =
            (points, self.points.iter().map(|point| point[1]).fold(0.0, f64::max))
        else {
            return Trend::Unknown;
        };
        let rise_over = |share: f64| {
            let older = points.partition_point(|point| point[0] < last - (last - first) * share);
            // Each half has an even count, which irons out a period of 2.
            let half = ((points.len() - older) / 4 * 2).max(2);
            let mean = |skip| {
                points.iter().rev().skip(skip).take(half).map(|point| point[1]).sum::<f64>()
                    / half as f64
            };
            (mean(0) - mean(half)) / highest
        };
        match (rise_over(0.2), rise_over(0.6)) {
            (0.015.., _) | (0.003.., 0.03..) => Trend::Growing,
            (..-0.015, _) | (..-0.003, ..-0.03) => Trend::Shrinking,
            _ => Trend::Steady,
        }
    }
}

#[cfg(test)]
#[test]
fn a_long_run_keeps_its_ends_and_few_points_between() {
    let mut curve = Curve { points: vec![[0.0, 0.0]], spacing: 1.0, recent: Recent::default() };
    (1..=100_000).for_each(|generation| curve.add([generation.into(); 2]));
    assert!((MOST_POINTS / 4..=MOST_POINTS).contains(&curve.points.len()));
    assert_eq!((curve.points[0], curve.points[curve.points.len() - 1]), ([0.0; 2], [100_000.0; 2]));
    assert_eq!(curve.trend(100_000), Trend::Growing);
}

#[cfg(test)]
#[test]
fn the_trend_is_the_slope_that_the_plot_shows() {
    let trend = |amount: fn(f64) -> f64| {
        let points = (0..400).map(|at| [at.into(), amount(at.into())]).collect();
        Curve { points, spacing: 1.0, recent: Recent::default() }.trend(399)
    };
    assert_eq!(trend(|at| 1000.0 + at), Trend::Growing);
    assert_eq!(trend(|at| at + 30.0 * (at / 3.0).sin() + 30.0), Trend::Growing);
    assert_eq!(trend(|at| 500.0 - at), Trend::Shrinking);
    assert_eq!(trend(|at| 9000.0 / (1.0 + at / 7.0).powf(0.25)), Trend::Shrinking);
    assert_eq!(trend(|at| at.min(300.0)), Trend::Steady);
    assert_eq!(
        trend(|at| 9000.0 * (-at / 20.0).exp() + 40.0 + 9.0 * (at / 9.0).sin()),
        Trend::Steady
    );
}
