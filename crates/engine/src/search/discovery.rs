//! An endless, numbered sequence of candidate rules, any of which can be tried on any thread.

use glam::UVec3;

use super::{Find, Search, Specimen, small_world, trial};
use crate::{Dimensions, LifeRule, Neighbourhood, Noise, Rule, Size};

/// Where to look for rules.
#[derive(Clone, Debug, PartialEq)]
pub enum Scope {
    /// Among all totalistic rules.
    Anywhere(Dimensions),
    /// A few changes away from a life-like rule. They are tried on this start, if it fits.
    Near(Rule, Option<Noise>),
}

/// The candidates of one seed.
#[derive(Clone, Debug)]
pub struct Discovery {
    seed: u64,
    scope: Scope,
}

impl Discovery {
    /// The same seed and scope give the same candidates.
    pub fn new(seed: u64, scope: Scope) -> Self {
        Self { seed, scope }
    }

    /// Tries candidate `number`, and returns it if it is worth seeing.
    pub async fn try_candidate(&self, number: u64) -> Option<Specimen> {
        let mut search = Search::new(self.seed);
        search.random.advance(u128::from(number) << 32);
        let find = match &self.scope {
            &Scope::Anywhere(dimensions) => search.any_candidate(dimensions),
            Scope::Near(rule, start) => search.near_candidate(rule, *start)?,
        };
        trial::judge(find, &mut search.stepper).await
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

    fn near_candidate(&mut self, parent: &Rule, start: Option<Noise>) -> Option<Find> {
        Self::supports(parent).then_some(())?;
        let mut rule = (0..=self.below(3)).fold(parent.clone(), |rule, _| self.nudge(rule));
        if self.below(4) == 0 {
            let states = (rule.states() + u16::from(self.below(5))).saturating_sub(2);
            rule = rule.with_states(states.clamp(2, LifeRule::MAX_STATES));
        }
        let fits =
            |start: &Noise| start.size.is_none_or(|patch| patch.extent().max_element() <= 48);
        let seed = self.start_seed();
        let start =
            start.filter(fits).unwrap_or_else(|| Noise::suiting(&rule, small_world(&rule), seed));
        (rule != *parent).then_some(Find { rule, start })
    }
}
