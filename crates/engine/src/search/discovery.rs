//! An endless, numbered sequence of candidate rules, any of which can be tried on any thread.

use std::sync::Arc;

use glam::UVec3;

use super::{Find, Search, Specimen, Strain, small_world, trial};
use crate::{Counts, Dimensions, Family, LifeRule, Neighbourhood, Noise, Rule, Size};

/// About the score that a find needs to be among the best of a whole search.
const GOOD: f32 = 0.45;

/// Where to look for rules.
#[derive(Clone, Debug, PartialEq)]
pub enum Scope {
    /// Among all totalistic rules.
    Anywhere(Dimensions),
    /// A few changes away from a life-like rule. They are tried on this start, if it fits.
    Near(Rule, Option<Noise>),
    /// Where the sliders of a formula could be.
    Sliders(Arc<Strain>),
}

/// What a search near a rule must leave as it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Locks {
    pub birth: Counts,
    pub survival: Counts,
    pub states: bool,
}

impl Locks {
    fn allow(self, parent: &Rule, child: &Rule) -> bool {
        let agree = |locked: Counts, old: Counts, new: Counts| {
            locked.iter().all(|count| old.contains(count) == new.contains(count))
        };
        parent.as_life().zip(child.as_life()).is_none_or(|(old, new)| {
            agree(self.birth, old.birth(), new.birth())
                && agree(self.survival, old.survival(), new.survival())
        })
    }
}

/// The candidates of one seed.
#[derive(Clone, Debug)]
pub struct Discovery {
    seed: u64,
    scope: Scope,
    locks: Locks,
}

impl Discovery {
    /// The same seed and scope give the same candidates.
    pub fn new(seed: u64, scope: Scope) -> Self {
        Self { seed, scope, locks: Locks::default() }
    }

    /// How many candidates a whole search tries. Those of a formula each take far longer.
    pub fn candidates(&self) -> u64 {
        if let Scope::Sliders(_) = self.scope { 300 } else { 6000 }
    }

    pub fn locking(self, locks: Locks) -> Self {
        Self { locks, ..self }
    }

    /// Whether there can be a search near `rule` alone. A formula needs its start too.
    pub fn supports(rule: &Rule) -> bool {
        match rule.family() {
            Family::LifeLike => rule.as_table().is_none(),
            Family::Continuous | Family::Elements | Family::Formula => false,
        }
    }

    /// The first candidate that shows well, or else the best of a few hundred that are worth seeing.
    /// Good crystals are by far the commonest, so every other seed passes over them.
    pub async fn first_good(&self) -> Option<Specimen> {
        let (mut best, takes_crystals) = (None::<Specimen>, self.seed.is_multiple_of(2));
        for number in 0..6000 {
            let mut search = Search::numbered(self.seed, number);
            let find = self.candidate(&mut search);
            let Some(find) = find.filter(|find| takes_crystals || find.start.density < 1.0) else {
                continue;
            };
            let found = trial::judge(find, &mut search.stepper).await;
            best = best.into_iter().chain(found).max_by(|a, b| a.score.total_cmp(&b.score));
            if best.as_ref().is_some_and(|best| best.score >= GOOD || number >= 300) {
                break;
            }
        }
        best
    }

    /// Tries candidate `number`, and returns it if it is worth seeing.
    pub async fn try_candidate(&self, number: u64) -> Option<Specimen> {
        let mut search = Search::numbered(self.seed, number);
        if let Scope::Sliders(strain) = &self.scope {
            return strain
                .judge(search.moved_sliders(strain.formula())?, &mut search.stepper)
                .await;
        }
        trial::judge(self.candidate(&mut search)?, &mut search.stepper).await
    }

    fn candidate(&self, search: &mut Search) -> Option<Find> {
        match &self.scope {
            &Scope::Anywhere(dimensions) => Some(search.any_candidate(dimensions)),
            Scope::Near(rule, start) => search.near_candidate(rule, *start, self.locks),
            Scope::Sliders(_) => None,
        }
    }
}

impl Search {
    fn any_candidate(&mut self, dimensions: Dimensions) -> Find {
        let seed = self.start_seed();
        let cube = |side| Some(Size::clamped(UVec3::splat(side), dimensions));
        let (rule, start) = match self.below(8) {
            // A solid seed keeps its symmetry.
            0..=3 => (
                self.sparse_rule(dimensions),
                Noise { size: cube(2 + u32::from(self.below(7))), density: 1.0, seed: 0 },
            ),
            4 => (self.voting_rule(dimensions), Noise { size: None, density: 0.5, seed }),
            _ => {
                let rule = self.random_rule(dimensions);
                let start = Noise::suiting(&rule.into(), small_world(&rule.into()), seed);
                let is_patch = dimensions == Dimensions::Two && self.below(2) == 0;
                (rule, if is_patch { Noise { size: cube(32), ..start } } else { start })
            }
        };
        Find { rule: rule.into(), start }
    }

    /// A rule that may be born on as few neighbours as a small seed gives.
    fn sparse_rule(&mut self, dimensions: Dimensions) -> LifeRule {
        let rule = self.random_rule(dimensions);
        let lowest = if dimensions == Dimensions::Two {
            2 + self.below(2)
        } else {
            [4, 4, 6, 6, 9][usize::from(self.below(5))]
        };
        // With births on the next counts too, it would outrun the world.
        let higher = rule.birth().iter().filter(|&count| count > lowest + self.below(3));
        let birth = higher.chain([lowest]).collect();
        rule.with_birth(birth).with_states(rule.states() + u16::from(self.below(3)))
    }

    /// A rule under which cells mostly go the way of their neighbours, with a few exceptions.
    fn voting_rule(&mut self, dimensions: Dimensions) -> LifeRule {
        let neighbourhood = Neighbourhood::moore(dimensions);
        let most = neighbourhood.size();
        let [birth, survival] = [most / 2 + 1, most / 2].map(|middle| {
            let lowest = middle + self.below(most / 6 + 2) - most / 8;
            (lowest..=most).collect()
        });
        let states = [2, 2, 3, 5][usize::from(self.below(4))];
        let rule = LifeRule::new(neighbourhood, birth, survival, states);
        (0..=self.below(most / 4 + 1)).fold(rule, |rule, _| self.flip_a_count(rule))
    }

    fn near_candidate(
        &mut self,
        parent: &Rule,
        start: Option<Noise>,
        locks: Locks,
    ) -> Option<Find> {
        Discovery::supports(parent).then_some(())?;
        let mut rule = (0..=self.below(3)).fold(parent.clone(), |rule, _| {
            let mut nudged = (0..20).map(|_| self.nudge(rule.clone()));
            nudged.find(|child| locks.allow(parent, child)).unwrap_or(rule)
        });
        // No cell dies under Wolfram's rules, so more states would only lose the number.
        let is_wolfram =
            matches!(rule, Rule::NonTotalistic(rule) if rule.wolfram_number().is_some());
        if self.below(4) == 0 && !locks.states && !is_wolfram {
            let states = (rule.states() + u16::from(self.below(5))).saturating_sub(2);
            rule = rule.with_states(states.clamp(2, LifeRule::MAX_STATES));
        }
        let fits =
            |start: &Noise| start.size.is_none_or(|patch| patch.extent().max_element() <= 48);
        let (seed, dimensions) = (self.start_seed(), rule.dimensions());
        let suited = Noise::suiting(&rule, small_world(&rule), seed);
        let cube = |side| Some(Size::clamped(UVec3::splat(side), dimensions));
        // Some rules have no relative that does well from their own start.
        let start = match self.below(6) {
            0 => Noise { size: cube(2 + u32::from(self.below(7))), density: 1.0, seed: 0 },
            1 if dimensions == Dimensions::Two => Noise { size: cube(32), ..suited },
            _ => start.filter(fits).unwrap_or(suited),
        };
        (rule != *parent).then_some(Find { rule, start })
    }
}
