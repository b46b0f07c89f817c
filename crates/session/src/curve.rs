//! Population, or mass, against generation, in bounded memory.

use crate::Snapshot;

const MOST_POINTS: usize = 512;

/// Points of `[generation, population]`, thinned evenly as the run grows long.
#[derive(Clone, Debug)]
pub struct Curve {
    points: Vec<[f64; 2]>,
    /// The least generations between points, but for the latest.
    spacing: f64,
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
        Self { points: vec![point(first)], spacing: 1.0 }
    }

    /// Adds the point of an edited world, and drops the points after it.
    pub(crate) fn branch(&mut self, snapshot: &Snapshot) {
        let point = point(snapshot);
        self.points.retain(|earlier| earlier[0] < point[0]);
        self.add(point);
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

    /// Compares the last few points up to `generation` with the few before, which irons out short oscillations.
    pub fn trend(&self, generation: u64) -> Trend {
        let end = self.points.partition_point(|point| point[0] <= generation as f64);
        let points = &self.points[..end];
        let span = (points.len() / 4 * 2).min(12);
        let sum =
            |skip| points.iter().rev().skip(skip).take(span).map(|point| point[1]).sum::<f64>();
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
    assert_eq!(curve.trend(100_000), Trend::Growing);
}
