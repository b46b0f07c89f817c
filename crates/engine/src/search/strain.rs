//! Tries a formula with its sliders elsewhere, to see where it is worth watching.

use std::sync::OnceLock;

use futures_lite::future::yield_now;
use glam::UVec3;

use super::{Find, Habit, Search, Specimen, trial::Measures};
use crate::{
    CellView, Dimensions, FormulaRule, FormulaWorld, MemoryLimit, Noise, Rule, Size, Stepper,
    Universe,
    formula::{Goal, Plan},
};

/// The operations that one trial may take, and the generations that it has if the pattern names none.
const MOST_WORK: u128 = 3_000_000_000;
const USUAL_GENERATIONS: u64 = 200;
/// A world that covers less than this is a few creatures.
const SPARSE: f32 = 0.2;

/// A formula and its start.
#[derive(Debug)]
pub struct Strain {
    start: FormulaWorld,
    /// Whether that comes from the `start` lines, which a slider may change.
    is_started: bool,
    generations: u64,
    /// How much of the world the formula itself covers in the end, if it is creatures that keep their size.
    creatures: OnceLock<Option<f32>>,
}

impl PartialEq for Strain {
    fn eq(&self, other: &Self) -> bool {
        self.start == other.start
    }
}

/// The picture of `world`, from 0 to 1.
fn shades(world: &Universe) -> Vec<f32> {
    let last = f32::from(world.rule().states() - 1);
    match world.view() {
        CellView::States(cells) => {
            cells.size().region().cells().map(|cell| f32::from(cells.get(cell)) / last).collect()
        }
        CellView::Scalar(cells) | CellView::Colour(cells, _) => cells.cells().to_vec(),
        CellView::OpenStates(_) | CellView::Material(..) => Vec::new(),
    }
}

fn mean(values: impl Iterator<Item = f32>) -> f32 {
    let (sum, count) =
        values.fold((0.0, 0.0), |(sum, count), value| (sum + f64::from(value), count + 1.0));
    (sum / f64::max(count, 1.0)) as f32
}

fn cover(shades: &[f32]) -> f32 {
    mean(shades.iter().map(|&shade| f32::from(shade > 0.02)))
}

impl Strain {
    /// A formula looks its best after so many generations as its `showcase`, unless that is 0.
    pub fn new(mut start: FormulaWorld, is_started: bool, showcase: u64) -> Self {
        let (size, least) = (start.size(), 6 * start.formula().reach());
        let side = if size.dimensions() == Dimensions::Two { 96 } else { 40 };
        let small =
            Size::clamped(size.extent().min(UVec3::splat(least.max(side))), size.dimensions());
        if is_started {
            // If it can't be made smaller, it is tried as it is.
            let _ = start.reframe(small, false, MemoryLimit::DEFAULT);
        }
        let plan = Plan::new(start.formula(), Goal::Next, start.size(), start.boundary);
        let affordable = MOST_WORK / plan.map_or(MOST_WORK, |plan| plan.work().max(1));
        let wanted = if showcase == 0 { USUAL_GENERATIONS } else { showcase };
        let generations = wanted.min(affordable.min(20_000) as u64).max(8);
        Self { start, is_started, generations, creatures: OnceLock::new() }
    }

    pub fn formula(&self) -> &FormulaRule {
        self.start.formula()
    }

    /// The picture at the start, shortly before the end, and at the end.
    async fn run(&self, formula: &FormulaRule, stepper: &mut Stepper) -> Option<[Vec<f32>; 3]> {
        let mut world = self.start.clone();
        world.set_rule(Rule::Formula(formula.clone()), MemoryLimit::DEFAULT).ok()?;
        if self.is_started {
            *world.cells_mut() = world.start();
        }
        let (mut world, mut pictures) = (Universe::from(world), Vec::new());
        // The last stretch is odd, so that it is no multiple of the commonest periods.
        let last = (self.generations / 20) | 1;
        for stretch in [0, self.generations - last, last] {
            for _ in 0..stretch {
                stepper.advance(&mut world).ok()?;
                yield_now().await;
            }
            pictures.push(shades(&world));
        }
        pictures.try_into().ok()
    }

    /// What `formula` makes of the start, unless that is blank, mere noise, or a creature that has died or overgrown.
    pub async fn judge(&self, formula: FormulaRule, stepper: &mut Stepper) -> Option<Specimen> {
        if self.creatures.get().is_none() {
            let [first, _, last] = self.run(self.formula(), stepper).await?.map(|it| cover(&it));
            let keeps_size =
                !self.is_started && last < SPARSE && (0.4 * first..2.5 * first).contains(&last);
            self.creatures.get_or_init(|| keeps_size.then_some(last));
        }
        let [_, earlier, now] = self.run(&formula, stepper).await?;
        let (bulk, packing) = (mean(now.iter().copied()), cover(&now));
        let variance = mean(now.iter().map(|shade| (shade - bulk).powi(2)));
        let gap = |other: &[f32]| {
            mean(now.iter().zip(other).map(|(a, b)| (a - b).powi(2))) / (2.0 * variance)
        };
        let (order, unrest) = (1.0 - gap(now.get(1..)?), gap(&earlier).min(2.0));
        let is_shaped = match self.creatures.get().copied().flatten() {
            Some(own) => (0.4 * own..2.5 * own).contains(&packing),
            None => variance > 0.001 && order > 0.2,
        };
        let habit = match unrest {
            ..0.05 => Habit::Pattern,
            _ if packing < SPARSE => Habit::Gliders,
            _ => Habit::Waves,
        };
        let contrast = variance.sqrt();
        let score = order.clamp(0.0, 0.8) * (0.6 + 2.0 * contrast).min(1.25);
        let measures = Measures { reach: 0.0, packing, order, unrest, roundness: contrast, bulk };
        let rule = Rule::Formula(formula);
        let find =
            Find { start: Noise::suiting(&rule, self.start.size(), self.start.seed()), rule };
        is_shaped.then_some(Specimen { find, habit, score, showcase: self.generations, measures })
    }
}

impl Search {
    /// `formula` with up to three of its sliders moved, unless that changes nothing or is no formula.
    pub(super) fn moved_sliders(&mut self, formula: &FormulaRule) -> Option<FormulaRule> {
        let sliders = Some(formula.sliders()).filter(|sliders| !sliders.is_empty())?;
        let boldness = [0.08, 0.2, 0.5][usize::from(self.below(3))];
        let moves: Vec<_> = (0..=self.below(3))
            .map(|_| {
                let number = usize::from(self.below(sliders.len() as u8));
                let slider = &sliders[number];
                let reach = (boldness * (slider.high - slider.low)).max(slider.step.unwrap_or(0.0));
                (number, slider.snapped(slider.value + reach * self.either_way()))
            })
            .collect();
        let has_moved = |moved: &FormulaRule| {
            moved.sliders().iter().zip(sliders).any(|(a, b)| a.value != b.value)
        };
        formula.with_sliders(&moves).ok().filter(has_moved)
    }
}
