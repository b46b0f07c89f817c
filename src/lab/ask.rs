//! The kinds of prediction, and how each is read off a world.

use bevy::math::{I64Vec2, i64vec2};
use cellarium_engine::{Size, Stepper};
use cellarium_session::{Goal, Scene, Snapshot, words};
use serde::Deserialize;

/// How long a world is given to settle.
const PATIENCE: u64 = 1000;
const FATES: [&str; 3] = ["It dies out", "It comes to stand still", "It repeats for ever"];
const HEADINGS: [(I64Vec2, &str); 4] = [
    (i64vec2(-1, -1), "up and left"),
    (i64vec2(1, -1), "up and right"),
    (i64vec2(-1, 1), "down and left"),
    (i64vec2(1, 1), "down and right"),
];

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) enum Ask {
    /// Whether one cell is alive in the next generation.
    Cell { x: u32, y: u32 },
    /// Whether it dies, stands still or repeats.
    Fate,
    /// Its period, in the bands between `marks`.
    Period { marks: Vec<u64> },
    /// When it settles, in the bands between `marks`.
    SettlesAt { marks: Vec<u64> },
    /// Which way a glider is going at a generation.
    Heading { at: u64 },
    /// Which boundary's run settles last.
    LastToSettle,
    /// Which boundary's run has the most cells at a generation.
    Fullest { at: u64 },
}

/// What the world really did.
#[derive(Clone, Debug)]
pub(crate) struct Finding {
    /// The choices that were right. There are several after a tie, and none if the world did something else.
    pub(crate) right: Vec<usize>,
    pub(crate) sentence: String,
}

impl Ask {
    /// Checks that it can be asked of a world of `size`.
    pub(super) fn check(&self, size: Size, has_rivals: bool) -> Result<(), &'static str> {
        let rises = |marks: &[u64]| marks.first() > Some(&0) && marks.is_sorted_by(|a, b| a < b);
        match self {
            &Self::Cell { x, y } if x >= size.extent().x || y >= size.extent().y => {
                Err("its cell is outside the world; x and y count from 0")
            }
            Self::Period { marks } | Self::SettlesAt { marks }
                if !rises(marks) || marks.len() > 9 =>
            {
                Err("it needs 1 to 9 marks, from 1 up and each above the last")
            }
            Self::Heading { at } | Self::Fullest { at } if !(1..=10 * PATIENCE).contains(at) => {
                Err("`at` is a generation from 1 to 10,000")
            }
            Self::LastToSettle | Self::Fullest { .. } if !has_rivals => {
                Err("it compares boundaries, so it needs others under `against`")
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn goal(&self) -> Goal {
        match *self {
            Self::Cell { .. } => Goal::Generation(1),
            Self::Heading { at } | Self::Fullest { at } => Goal::Generation(at),
            _ => Goal::SettledBy(PATIENCE),
        }
    }

    /// The cell to point at.
    pub(crate) fn cell(&self) -> Option<I64Vec2> {
        let &Self::Cell { x, y } = self else { return None };
        Some(i64vec2(x.into(), y.into()))
    }

    pub(crate) fn choices(&self, scene: &Scene) -> Vec<String> {
        match self {
            Self::Cell { .. } => ["Alive", "Empty"].map(String::from).to_vec(),
            Self::Fate => FATES.map(String::from).to_vec(),
            Self::Period { marks } | Self::SettlesAt { marks } => bands(marks),
            Self::Heading { .. } => HEADINGS.map(|(_, name)| words::capitalised(name)).to_vec(),
            Self::LastToSettle | Self::Fullest { .. } => {
                let name = |boundary| words::boundary_name(boundary).to_owned();
                scene.boundaries().into_iter().map(name).collect()
            }
        }
    }

    /// Reads the answer off `scene`, which has reached the [`goal`](Self::goal).
    pub(crate) fn finding(&self, scene: &Scene) -> Finding {
        let (now, cycle) = (&scene.now, scene.now.cycle());
        let population = |now: &Snapshot| now.census.population();
        let settled_at = |now: &Snapshot| now.cycle().map_or(u64::MAX, |cycle| cycle.settled_at);
        let fate = words::fate(cycle, population(now));
        let band = |marks: &[u64], value: u64| marks.partition_point(|&mark| mark <= value);
        let (right, sentence) = match self {
            &Self::Cell { x, y } => match now.world.get(i64vec2(x.into(), y.into())) {
                1 => (Some(0), "The cell is now alive".to_owned()),
                _ => (Some(1), "The cell is now empty".to_owned()),
            },
            Self::Fate => {
                let kind = |period| if period > 1 { 2 } else { usize::from(population(now) > 0) };
                (cycle.map(|cycle| kind(cycle.period)), fate)
            }
            Self::Period { marks } => (cycle.map(|cycle| band(marks, cycle.period)), fate),
            Self::SettlesAt { marks } => (Some(band(marks, settled_at(now))), fate),
            Self::Heading { .. } => {
                match HEADINGS.iter().position(|&(way, _)| Some(way) == drift(now)) {
                    Some(index) => (Some(index), format!("It is going {}", HEADINGS[index].1)),
                    None => (None, "It is not moving as one glider does".to_owned()),
                }
            }
            Self::LastToSettle => {
                let describe = |now: &Snapshot| words::short_fate(now.cycle(), population(now));
                return contest(scene, |now| settled_at(now).into(), describe);
            }
            Self::Fullest { .. } => {
                return contest(scene, population, |now| words::cells(population(now)));
            }
        };
        Finding { right: right.into_iter().collect(), sentence: sentence + "." }
    }
}

fn bands(marks: &[u64]) -> Vec<String> {
    let between = marks.windows(2).map(|pair| match pair[1] - 1 {
        last if last == pair[0] => last.to_string(),
        last => format!("{} to {last}", pair[0]),
    });
    let first =
        marks.first().map(|mark| if *mark == 2 { "1".to_owned() } else { format!("Under {mark}") });
    let last = marks.last().map(|mark| format!("{mark} or more"));
    first.into_iter().chain(between).chain(last).collect()
}

/// How far the cells move in the four generations that a glider needs.
fn drift(now: &Snapshot) -> Option<I64Vec2> {
    let (mut later, mut stepper) = (now.world.clone(), Stepper::default());
    (0..4).try_for_each(|_| stepper.advance(&mut later)).ok()?;
    let (from, to) = (now.census.area()?, later.census().area()?);
    (from.extent == to.extent).then(|| to.corner - from.corner)
}

/// The runs with the highest `score`, and a line on each run.
fn contest(
    scene: &Scene,
    score: impl Fn(&Snapshot) -> u128,
    describe: impl Fn(&Snapshot) -> String,
) -> Finding {
    let runs: Vec<_> = scene.runs().map(|(now, _)| now).collect();
    let best = runs.iter().map(|now| score(now)).max();
    let right = (0..runs.len()).filter(|&index| Some(score(runs[index])) == best).collect();
    let name = |now: &Snapshot| words::boundary_name(now.world.boundary());
    let lines: Vec<_> =
        runs.iter().map(|now| format!("{}: {}.", name(now), describe(now))).collect();
    Finding { right, sentence: lines.join("\n") }
}
