//! Tries a continuous creature under other laws, to see which it can live by.

use futures_lite::future::yield_now;
use glam::UVec3;

use super::Search;
use crate::{ContinuousRule, ContinuousWorld, Dimensions, Law, Rule, Size, Stepper, Universe};

/// A creature lives if its mass stays within these shares of what it had.
const LEAST_MASS: f64 = 0.4;
const MOST_MASS: f64 = 2.0;
/// How long it must, in the time that a cell takes to fill.
const LIFETIME: f64 = 30.0;
/// The radius that each ring of a kernel needs, for a quick copy to behave as the creature does.
const CELLS_A_RING: f64 = 13.0;

/// The cells that laws are tried on.
#[derive(Clone)]
pub struct Creature(ContinuousWorld);

impl Creature {
    /// The cells of `world`, unless it is not continuous or has none.
    pub fn of(world: &Universe) -> Option<Self> {
        world.continuous().filter(|world| world.cells().mass() > 0.0).cloned().map(Self)
    }

    pub fn law(&self) -> &Law {
        self.0.continuous_rule().law()
    }

    /// A coarser copy with little room around it, which is quicker to try, if that lives as this does.
    pub async fn quickened(self, stepper: &mut Stepper) -> Self {
        let (law, dimensions) = (self.law().clone(), self.0.size().dimensions());
        let rings = if let Law::Lenia(lenia) = &law { lenia.peaks.len().min(2) } else { 1 };
        let radius = law.radius().min(CELLS_A_RING * rings as f64);
        let reach = Universe::from(self.0.clone()).census().spread().map_or(0.0, |it| it.radius);
        let needed = 2.0 * (f64::from(reach) + law.radius());
        let side = |whole: u32| {
            let cells = (needed.min(whole.into()) * radius / law.radius()).ceil() as u32;
            cells.next_multiple_of(16)
        };
        let size = Size::clamped(UVec3::map(self.0.size().extent(), side), dimensions);
        let rule = ContinuousRule::new(law.with_radius(radius), dimensions).ok();
        match rule.and_then(|rule| self.0.centred_in(rule, size).ok()).map(Self) {
            Some(quick) if quick.under(quick.law().clone(), stepper).await.is_some() => quick,
            _ => self,
        }
    }

    /// Whether `world`, which it has become, has neither died nor overgrown.
    pub fn lives_in(&self, world: &Universe) -> bool {
        let share = |now: &ContinuousWorld| now.cells().mass() / self.0.cells().mass();
        world.continuous().is_some_and(|now| (LEAST_MASS..MOST_MASS).contains(&share(now)))
    }

    /// What it has become after a while under `law`, unless it has died or overgrown. The radius stays its own.
    pub async fn under(&self, law: Law, stepper: &mut Stepper) -> Option<Universe> {
        let dimensions = self.0.size().dimensions();
        let steps_to_fill = match &law {
            Law::Lenia(law) => law.steps,
            Law::SmoothLife(law) => law.time_step.map_or(4.0, f64::recip),
        };
        let patience = if dimensions == Dimensions::Two { LIFETIME } else { LIFETIME / 3.0 };
        let rule = ContinuousRule::new(law.with_radius(self.law().radius()), dimensions).ok()?;
        let rule = Rule::Continuous(rule);
        let mut world = Universe::from(ContinuousWorld { rule, ..self.0.clone() });
        for _ in 0..(patience * steps_to_fill).min(1000.0) as u32 {
            stepper.advance(&mut world).ok()?;
            yield_now().await;
            self.lives_in(&world).then_some(())?;
        }
        Some(world.at_generation(0))
    }

    /// Child `number` of a brood, if it lives. The same seed gives the same brood.
    pub async fn child(&self, seed: u64, number: u64) -> Option<Universe> {
        let mut search = Search::numbered(seed, number);
        // A frail creature has children too, if only close to itself.
        let law = search.nudged_law(self.law().clone(), 1.0 / (1.0 + number as f64 / 40.0));
        (law != *self.law()).then_some(())?;
        self.under(law, &mut search.stepper).await
    }
}

impl Search {
    /// From -1 to 1.
    pub(super) fn either_way(&mut self) -> f64 {
        f64::from(self.below(201)) / 100.0 - 1.0
    }

    fn nudged_law(&mut self, mut law: Law, boldness: f64) -> Law {
        let rounded = |value: f64, scale: f64| (value * scale).round() / scale;
        match &mut law {
            Law::Lenia(law) => {
                let shift = 1.3 * boldness * law.spread * self.either_way();
                law.mean = rounded(law.mean + shift, 1e3);
                law.spread = rounded(law.spread * (1.0 + 0.35 * boldness * self.either_way()), 1e4);
                let ring = usize::from(self.below(2 * law.peaks.len() as u8));
                if let Some(peak) = law.peaks.get(ring).filter(|_| law.peaks.len() > 1) {
                    let moved = peak + 0.12 * boldness * self.either_way();
                    law.peaks[ring] = rounded(moved, 1e2).clamp(0.0, 1.0);
                }
            }
            Law::SmoothLife(law) => {
                for end in law.birth.iter_mut().chain(&mut law.survival) {
                    let shift = 0.02 * boldness * self.either_way() * f64::from(self.below(2));
                    *end = rounded(*end + shift, 1e3);
                }
            }
        }
        law
    }
}
