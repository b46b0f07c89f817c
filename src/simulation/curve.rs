//! Population, or mass, against generation, in bounded memory.

use super::Snapshot;

const MOST_POINTS: usize = 512;

/// Points of `[generation, population]`, thinned evenly as the run grows long.
#[derive(Clone, Debug)]
pub(crate) struct Curve {
    points: Vec<[f64; 2]>,
    /// The least generations between points, but for the latest.
    spacing: f64,
}

/// Which way the population is going.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Trend {
    Unknown,
    Growing,
    Steady,
    Shrinking,
}

fn point(snapshot: &Snapshot) -> [f64; 2] {
    [snapshot.world.generation() as f64, snapshot.census.amount()]
}

impl Curve {
    pub(super) fn starting_at(first: &Snapshot) -> Self {
        Self { points: vec![point(first)], spacing: 1.0 }
    }

    pub(super) fn push(&mut self, snapshot: &Snapshot) {
        self.add(point(snapshot));
    }

    pub(super) fn record(&mut self, generation: u64, amount: f64) {
        self.add([generation as f64, amount]);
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

    pub(crate) fn points(&self) -> &[[f64; 2]] {
        &self.points
    }

    /// Compares the last few points with the few before, which irons out short oscillations.
    pub(crate) fn trend(&self) -> Trend {
        let span = (self.points.len() / 4 * 2).min(12);
        let sum = |skip| {
            self.points.iter().rev().skip(skip).take(span).map(|point| point[1]).sum::<f64>()
        };
        match (sum(0), sum(span)) {
            _ if span == 0 => Trend::Unknown,
            (late, early) if late > early * 1.01 => Trend::Growing,
            (late, early) if late < early * 0.99 => Trend::Shrinking,
            _ => Trend::Steady,
        }
    }
}

#[cfg(test)]
#[test]
fn a_long_run_keeps_its_ends_and_few_points_between() {
    let mut curve = Curve { points: vec![[0.0, 0.0]], spacing: 1.0 };
    (1..=100_000).for_each(|generation| curve.add([generation.into(); 2]));
    assert!((MOST_POINTS / 4..=MOST_POINTS).contains(&curve.points.len()));
    assert_eq!((curve.points[0], curve.points[curve.points.len() - 1]), ([0.0; 2], [100_000.0; 2]));
    assert_eq!(curve.trend(), Trend::Growing);
}
