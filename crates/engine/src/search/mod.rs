//! Looks for rules worth watching, by trying candidates on a small world.
//!
//! A search yields after each generation, so it can share a thread, and dropping its future ends it.

mod collection;
mod creature;
mod discovery;
mod strain;
mod trial;

use glam::UVec3;
use rand_pcg::{Pcg64, rand_core::Rng};

pub use self::{
    collection::Collection,
    creature::Creature,
    discovery::{Discovery, Locks, Scope},
    strain::Strain,
    trial::{Habit, Specimen},
};
use crate::{
    Boundary, Counts, Dimensions, Grid, LifeRule, Neighbourhood, Noise, Rule, Size, Stepper, World,
    grid::planes_for, life::non_totalistic::SQUARES, noise::generator,
};

/// The side of the world that a start is chosen for.
const SIDE: u32 = 64;

/// A rule, and the start that it is tried on.
#[derive(Clone, Debug, PartialEq)]
pub struct Find {
    pub rule: Rule,
    /// A formula keeps the start that it had, and takes only the seed of this.
    pub start: Noise,
}

/// The chances and the stepper for one candidate.
struct Search {
    random: Pcg64,
    stepper: Stepper,
}

impl Search {
    fn numbered(seed: u64, number: u64) -> Self {
        let mut random = generator(seed);
        random.advance(u128::from(number) << 32);
        Self { random, stepper: Stepper::default() }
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
            Rule::Table(_) | Rule::Continuous(_) | Rule::Elements(_) | Rule::Formula(_) => rule,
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

    #[test]
    fn surprises_are_of_several_habits() {
        let surprise = |seed| Discovery::new(seed, Scope::Anywhere(crate::Dimensions::Two));
        let habits: Vec<_> =
            (0..8).map(|seed| finish(surprise(seed).first_good()).unwrap().habit).collect();
        assert!(habits.iter().filter(|&&habit| habit == Habit::Crystal).count() <= 4, "{habits:?}");
    }

    #[test]
    fn children_are_near_their_parent_and_keep_what_is_locked() {
        for text in ["Pyroclastic", "B3/S23"] {
            let parent: Rule = text.parse().unwrap();
            let locks = Locks { birth: (0..=26).collect(), states: true, ..Locks::default() };
            let discovery = Discovery::new(3, Scope::Near(parent.clone(), None)).locking(locks);
            let children = (0..2000).filter_map(|number| finish(discovery.try_candidate(number)));
            let children: Vec<_> = children.take(3).collect();
            assert_eq!(children.len(), 3, "{text}");
            for child in children {
                let (a, b) = (parent.as_life().unwrap(), child.find.rule.as_life().unwrap());
                let switches =
                    (0..27).filter(|&n| a.survival().contains(n) != b.survival().contains(n));
                assert!((1..=3).contains(&switches.count()), "{a} became {b}");
                assert_eq!((a.birth(), a.states()), (b.birth(), b.states()));
            }
        }
    }
}
