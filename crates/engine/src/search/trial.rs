//! Runs a candidate, and says whether it is worth seeing and what it looks like.
//!
//! Most are dropped within a few generations in a small world. The rest are run in full, in the
//! world that they will be shown in, so that a find behaves there as it did in its trial.

use std::{f32::consts::PI, fmt};

use futures_lite::future::yield_now;
use glam::UVec3;

use super::Find;
use crate::{Census, Dimensions, Grid, Size, Stepper};

/// A multiple of every short period, so small oscillators look still at this interval.
const CHECK_INTERVAL: u64 = 12;

/// What a find looks like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Habit {
    /// It grows from a solid seed, and keeps its symmetry.
    Crystal,
    /// It draws noise together into large, shifting shapes.
    Cloud,
    /// Small pieces travel, or stay alive apart.
    Gliders,
    /// One body creeps outwards.
    SlowGrowth,
    /// Of a formula, shapes that stand nearly still.
    Pattern,
    /// Of a formula, shapes that keep moving.
    Waves,
}

impl fmt::Display for Habit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Crystal => "crystal",
            Self::Cloud => "cloud",
            Self::Gliders => "gliders",
            Self::SlowGrowth => "slow growth",
            Self::Pattern => "pattern",
            Self::Waves => "waves",
        })
    }
}

/// A rule that, in a world of [`size`](Self::size), is alive, still changing and far from full after
/// [`GENERATIONS`](Self::GENERATIONS).
#[derive(Clone, Debug, PartialEq)]
pub struct Specimen {
    /// The rule and the start.
    pub find: Find,
    /// What it looks like.
    pub habit: Habit,
    /// How well it shows, from 0 to 1.
    pub score: f32,
    /// The generation at which it was judged. For a crystal, that is before it meets itself round the torus.
    pub showcase: u64,
    pub(super) measures: Measures,
}

/// What is measured of a world. Each is from about 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Measures {
    /// How far the cells reach, as a share of half the side.
    pub(super) reach: f32,
    /// The share of the cells that are not empty, in the blocks that have any.
    pub(super) packing: f32,
    /// The correlation between cells two rows apart, which is 0 for noise.
    pub(super) order: f32,
    /// The cells that have changed in the last interval, for each that is not empty.
    pub(super) unrest: f32,
    /// The share of its bounding ball that has cells near. A solid ball scores lowest.
    pub(super) roundness: f32,
    /// How many cells there are, as a power of the world's volume.
    pub(super) bulk: f32,
}

impl Specimen {
    /// How long each was run for.
    pub const GENERATIONS: u64 = 200;

    /// The torus that it was run on.
    pub fn size(&self) -> Size {
        stage(self.find.rule.dimensions(), 1)
    }
}

fn stage(dimensions: Dimensions, shrink: u32) -> Size {
    let side = if dimensions == Dimensions::Two { 192 } else { 128 };
    Size::clamped(UVec3::splat(side / shrink), dimensions)
}

pub(super) async fn judge(find: Find, stepper: &mut Stepper) -> Option<Specimen> {
    let [small, full] = [2, 1].map(|shrink| stage(find.rule.dimensions(), shrink));
    let (early, _) = run(&find, small, 6 * CHECK_INTERVAL, stepper).await?;
    appraise(&find, Measures { reach: early.reach.max(0.5), ..early }, 0.6)?;
    let (measures, showcase) = run(&find, full, Specimen::GENERATIONS, stepper).await?;
    let (habit, score) = appraise(&find, measures, 1.0)?;
    Some(Specimen { find, habit, score, showcase, measures })
}

/// The measures and the generation they were taken at, unless it dies, freezes or fills the world.
async fn run(
    find: &Find,
    size: Size,
    generations: u64,
    stepper: &mut Stepper,
) -> Option<(Measures, u64)> {
    let mut world = find.world(size)?;
    let (start, mut earlier, mut judged) = (Census::of(world.cells()), world.clone(), None);
    let (is_crystal, mut has_wrapped) = (find.start.density >= 1.0, false);
    loop {
        stepper.step_finite(&mut world);
        yield_now().await;
        let left = generations - world.generation();
        if !left.is_multiple_of(CHECK_INTERVAL) {
            continue;
        }
        let census = Census::of(world.cells());
        if world.cells() == earlier.cells() || census.fate_since(&start).is_some() {
            return None;
        }
        // A crystal that comes within one interval's growth of the edges is about to meet itself.
        let spare = (size.extent() - census.bounds()?.extent).x;
        if !has_wrapped {
            judged = Some((world.clone(), earlier, census));
        }
        has_wrapped |= is_crystal && u64::from(spare) < 2 * CHECK_INTERVAL;
        if left == 0 {
            let (world, earlier, census) = judged?;
            let measures = Measures::of(world.cells(), earlier.cells(), &census);
            return Some((measures, world.generation()));
        }
        earlier = world.clone();
    }
}

impl Measures {
    fn of(cells: &Grid, earlier: &Grid, census: &Census) -> Self {
        let (size, population) = (cells.size(), census.population() as f32);
        let [now, then] = [cells, earlier].map(|grid| {
            let mut occupied = vec![0; grid.plane_words()];
            grid.occupied(0, &mut occupied);
            occupied
        });
        let ones =
            |words: &mut dyn Iterator<Item = u64>| words.map(u64::count_ones).sum::<u32>() as f32;
        let paired =
            ones(&mut now.iter().zip(&now[2 * cells.stride()..]).map(|(a, b)| a & b)) / population;
        let packing = (population / (census.coverage() * size.volume() as f32)).min(0.99);
        let ball = match size.dimensions() {
            Dimensions::Two => PI * (census.radius() + 4.0).powi(2),
            Dimensions::Three => 4.0 / 3.0 * PI * (census.radius() + 4.0).powi(3),
        };
        Self {
            roundness: census.coverage() * size.volume() as f32 / ball.min(size.volume() as f32),
            bulk: census.population().ilog2() as f32 / size.volume().ilog2() as f32,
            reach: census.radius() / size.extent().x as f32 * 2.0,
            packing,
            order: (paired - packing) / (1.0 - packing),
            unrest: ones(&mut now.iter().zip(&then).map(|(a, b)| a ^ b)) / population,
        }
    }
}

/// Its habit and score, unless it is dull or mere noise. A lower `strictness` gives the benefit of the doubt.
fn appraise(find: &Find, measures: Measures, strictness: f32) -> Option<(Habit, f32)> {
    let Measures { reach, packing, order, unrest, roundness, bulk } = measures;
    let at_least = |value: f32, least: f32| value >= least * strictness;
    // 1 at `best`, and less the further from it.
    let near = |value: f32, best: f32, width: f32| 1.0 / (1.0 + ((value - best) / width).powi(2));
    let is_sparse = packing * strictness < 0.06 || (find.start.size.is_some() && roundness < 0.03);
    let is_ragged = near(roundness.max(0.35), 0.35, 0.22);
    // A plain ring is as dull as a ball. In 3D only the outside shows, so it is the gaps that count.
    let is_intricate = match find.rule.dimensions() {
        Dimensions::Two => {
            near(roundness, 0.7, 0.25) * near(order, 0.4, 0.25) * near(bulk.min(0.75), 0.75, 0.1)
        }
        Dimensions::Three => near(roundness, 0.17, 0.13),
    };
    let (habit, passes, score) = match find.start.size {
        Some(_) if find.start.density >= 1.0 => (
            Habit::Crystal,
            at_least(reach, 0.3) && at_least(unrest, 0.03),
            near(bulk, 0.8, 0.3) * (0.3 + 0.7 * is_intricate),
        ),
        _ if is_sparse => (
            Habit::Gliders,
            at_least(reach, 0.6) && at_least(unrest, 0.5) && at_least(order, 0.08),
            0.8 * near(bulk, 0.62, 0.14),
        ),
        None => (
            Habit::Cloud,
            at_least(order, 0.45) && at_least(unrest, 0.02) && packing * strictness < 0.7,
            order * near(packing, 0.4, 0.3) * near(bulk, 0.9, 0.15),
        ),
        Some(_) => (
            Habit::SlowGrowth,
            at_least(reach, 0.35) && at_least(order, 0.22) && at_least(unrest, 0.03),
            is_ragged * near(order, 0.55, 0.4) * near(bulk, 0.8, 0.3),
        ),
    };
    // A few leftover cells don't count as surviving.
    let passes = passes && at_least(bulk, 0.4);
    passes.then_some((habit, score))
}
