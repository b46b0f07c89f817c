//! Looks for rules worth watching, by trying candidates on a small world.
//!
//! A search yields after each generation, so it can share a thread, and dropping its future ends it.

mod collection;
mod discovery;
mod trial;

use futures_lite::future::yield_now;
use glam::UVec3;
use rand_pcg::{Pcg64, rand_core::Rng};

pub use self::{
    collection::Collection,
    discovery::{Discovery, Scope},
    trial::{Habit, Specimen},
};
use crate::{
    Boundary, Census, Counts, Dimensions, Family, Grid, LifeRule, Neighbourhood, Noise, Rule, Size,
    Stepper, World, grid::planes_for, life::non_totalistic::SQUARES, noise::generator,
};

/// The side of the world that candidates are tried on.
const SIDE: u32 = 64;

/// The generations that a candidate must last in each round. The short round is for rules that grow
/// at light speed, which would fill the world in the long one.
const ROUNDS: [u32; 2] = [120, 24];
/// How many candidates each round tries.
const CANDIDATES: usize = 200;

/// A rule that neither died nor filled the small world, and the start that it did so from.
#[derive(Clone, Debug, PartialEq)]
pub struct Find {
    pub rule: Rule,
    pub start: Noise,
}

/// A seeded search for rules.
pub struct Search {
    random: Pcg64,
    stepper: Stepper,
}

impl Search {
    /// A search that gives the same finds for the same seed.
    pub fn new(seed: u64) -> Self {
        Self { random: generator(seed), stepper: Stepper::default() }
    }

    /// Whether rules of the same family as `rule` can be searched for.
    pub fn supports(rule: &Rule) -> bool {
        match rule.family() {
            Family::LifeLike => true,
            Family::Continuous | Family::Elements => false,
        }
    }

    /// A rule drawn at random.
    pub async fn surprise(&mut self, dimensions: Dimensions) -> Option<Find> {
        self.first_lively(None, |search| search.random_rule(dimensions).into()).await
    }

    /// A rule one or two changes away from `parent`, tried from `start` if that fits the small world.
    pub async fn mutate(&mut self, parent: &Rule, start: Option<Noise>) -> Option<Find> {
        Self::supports(parent).then_some(())?;
        let fits = |patch: Size| patch.extent().max_element() <= SIDE / 2;
        let mutant = |search: &mut Self| {
            let child =
                |_| (0..=search.below(2)).fold(parent.clone(), |rule, _| search.nudge(rule));
            (0..100).map(child).find(|child| child != parent).unwrap_or(parent.clone())
        };
        self.first_lively(start.filter(|start| start.size.is_none_or(fits)), mutant).await
    }

    async fn first_lively(
        &mut self,
        start: Option<Noise>,
        mut candidate: impl FnMut(&mut Self) -> Rule,
    ) -> Option<Find> {
        for generations in ROUNDS.into_iter().flat_map(|round| [round; CANDIDATES]) {
            let rule = candidate(self);
            let seed = self.start_seed();
            let start = start.unwrap_or_else(|| Noise::suiting(&rule, small_world(&rule), seed));
            let find = Find { rule, start };
            if self.is_lively(&find, generations).await {
                return Some(find);
            }
        }
        None
    }

    async fn is_lively(&mut self, find: &Find, generations: u32) -> bool {
        let Some(mut world) = trial_world(find) else { return false };
        let start = Census::of(world.cells());
        let mut earlier = world.clone();
        for generation in 1..=generations {
            self.stepper.step_finite(&mut world);
            yield_now().await;
            if generation % 12 == 0 {
                // Twelve generations bring every short oscillator back to where it was.
                let is_stuck = world.cells() == earlier.cells();
                if is_stuck || Census::of(world.cells()).fate_since(&start).is_some() {
                    return false;
                }
                earlier = world.clone();
            }
        }
        // A few leftover cells don't count as surviving.
        world.cells().population() >= start.population().min(2000) / 2
    }

    fn random_rule(&mut self, dimensions: Dimensions) -> LifeRule {
        let neighbourhood = Neighbourhood::moore(dimensions);
        let most = neighbourhood.size();
        // Lower births than these grow at the speed of light from any start.
        let lowest_birth = if dimensions == Dimensions::Two { 3 } else { 4 };
        let first_birth = lowest_birth + self.below(most / 6 + 1);
        let birth = self.runs(first_birth, most).iter().chain([first_birth]).collect();
        let survival = self.runs(0, most);
        let states = [2, 2, 3, 4, 5, 6, 8, 10, 14][usize::from(self.below(9))];
        LifeRule::new(neighbourhood, birth, survival, states)
    }

    /// One to three short runs of counts between `low` and `high`.
    fn runs(&mut self, low: u8, high: u8) -> Counts {
        let mut counts = Vec::new();
        for _ in 0..=self.below(3) {
            let first = low + self.below((high - low) * 2 / 3 + 1);
            counts.extend(first..=(first + self.below(high / 5 + 1)).min(high));
        }
        counts.into_iter().collect()
    }

    /// `rule` with one small change. It never gains birth on 0.
    fn nudge(&mut self, rule: Rule) -> Rule {
        match rule {
            Rule::Life(rule) => self.flip_a_count(rule).into(),
            Rule::NonTotalistic(rule) => rule
                .with_shape_toggled(1 + (self.random.next_u64() % (SQUARES as u64 - 1)) as usize),
            Rule::Ranged(rule) => {
                let step = (rule.most() / 100).max(1);
                let mut nudged = |count: u32| {
                    (count + step * u32::from(self.below(3))).saturating_sub(step).max(1)
                };
                let [birth, survival] = [rule.birth(), rule.survival()].map(|runs| {
                    runs.iter().map(|run| nudged(*run.start())..=nudged(*run.end())).collect()
                });
                Rule::Ranged(rule.with_counts(birth, survival))
            }
            Rule::Emulated(rule) => self.nudge(rule.step_from(0).clone()),
            Rule::Continuous(_) | Rule::Elements(_) => rule,
        }
    }

    fn flip_a_count(&mut self, rule: LifeRule) -> LifeRule {
        // Counts far above any in use hardly ever occur, so flipping one would show nothing.
        let highest = rule.birth().iter().chain(rule.survival().iter()).max().unwrap_or(0);
        let most = (highest + 2).min(rule.neighbourhood().size());
        if self.below(2) == 0 {
            rule.with_birth(rule.birth().toggled(1 + self.below(most)))
        } else {
            rule.with_survival(rule.survival().toggled(self.below(most + 1)))
        }
    }

    fn start_seed(&mut self) -> u64 {
        self.random.next_u64() % 10_000
    }

    fn below(&mut self, end: u8) -> u8 {
        (self.random.next_u64() % u64::from(end)) as u8
    }
}

fn small_world(rule: &Rule) -> Size {
    Size::clamped(UVec3::splat(SIDE), rule.dimensions())
}

fn trial_world(find: &Find) -> Option<World> {
    find.world(small_world(&find.rule))
}

impl Find {
    /// Its start on a torus of `size`, if it fits.
    fn world(&self, size: Size) -> Option<World> {
        let mut cells = Grid::empty(size, planes_for(self.rule.states()));
        self.start.scatter(&mut cells, size.centre(self.start.size.unwrap_or(size).extent())?);
        World::new(self.rule.clone(), Boundary::Torus, cells).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[expect(clippy::disallowed_methods, reason = "a test may block")]
    pub(super) fn finish<T>(search: impl Future<Output = T>) -> T {
        futures_lite::future::block_on(search)
    }

    fn assert_lasts(find: &Find, generations: u32) {
        let mut world = trial_world(find).unwrap();
        let start = Census::of(world.cells());
        let mut stepper = Stepper::default();
        (0..generations).for_each(|_| stepper.step_finite(&mut world));
        assert_eq!(Census::of(world.cells()).fate_since(&start), None, "{}", find.rule);
    }

    #[test]
    fn surprises_differ_and_neither_die_nor_fill() {
        let surprise = |seed| finish(Search::new(seed).surprise(Dimensions::Three)).unwrap();
        let finds: Vec<_> = (0..8).map(surprise).collect();
        finds.iter().for_each(|find| assert_lasts(find, 120));
        assert!(finds.windows(2).all(|pair| pair[0].rule != pair[1].rule));
    }

    #[test]
    fn a_mutant_is_one_or_two_switches_away() {
        for text in ["Pyroclastic", "Clouds 1", "Coral 3D", "B3/S23"] {
            let parent: Rule = text.parse().unwrap();
            let find = finish(Search::new(3).mutate(&parent, None)).unwrap();
            assert_lasts(&find, 24);
            let (a, b) = (parent.as_life().unwrap(), find.rule.as_life().unwrap());
            let differing =
                |a: Counts, b: Counts| (0..27).filter(|&n| a.contains(n) != b.contains(n)).count();
            let switches = differing(a.birth(), b.birth()) + differing(a.survival(), b.survival());
            assert!((1..=2).contains(&switches), "{a} became {b}");
        }
    }
}
