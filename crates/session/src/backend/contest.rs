//! Finds out whether blocks or HashLife step an open world faster, by timing both as it runs.
//!
//! HashLife is slow until it has seen enough of a pattern, so its first pace says little. It is given
//! an allowance of time instead: a share of what the blocks have taken and would still take. Each
//! leap earns it what the blocks would have needed, and it keeps the world for as long as it is in credit.

use std::time::Duration;

use cellarium_engine::{Leap, Rule, Universe};

use super::race::Pace;

/// The share of the blocks' time that may be lost in trying HashLife: with counts, and with a table, where it wins more often.
const STAKES: [f64; 2] = [1.0 / 8.0, 1.0 / 2.0];
/// The most seconds that are staked on time that is yet to be spent: while someone watches, and otherwise.
const MOST_AHEAD: [f64; 2] = [1.0, 20.0];
/// Blocks keep ages and find cycles, so a watched world stays with them if they need fewer seconds than this.
const QUICK: f64 = 0.02;
/// A trial is worth no less than so many seconds, generations of the blocks' time, and generations to go.
const LEAST_TRIAL: (f64, f64, u64) = (0.001, 32.0, 8);
/// The seconds that a block is taken to need until one has been timed: with counts, and with a table.
const USUAL_PACES: [f64; 2] = [200e-9, 2e-6];
/// The first generations are slow for want of warm memory, so their times are not taken for the pace.
const WARM_UP: u32 = 8;

/// How open worlds should be stepped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Algorithm {
    /// By whichever is found to be faster.
    #[default]
    Auto,
    Blocks,
    HashLife,
}

#[derive(Default)]
pub(super) struct Contest {
    /// What the times are for.
    rule: Option<Rule>,
    /// Seconds for each block and generation.
    blocks: Pace,
    steps: u32,
    on_blocks: f64,
    /// The allowances of the trials that HashLife has lost.
    lost: f64,
    trial: Option<Trial>,
    /// The generations of the whole piece of work that is in hand, if it is watched.
    pub(super) expected: u64,
}

/// In seconds.
struct Trial {
    allowance: f64,
    credit: f64,
    /// What the leap under way will earn.
    promised: f64,
    /// The cost of a generation where that leap began.
    cost: f64,
}

impl Contest {
    /// The seconds that blocks would take over one generation of `world`.
    fn cost(&self, world: &Universe) -> f64 {
        let usual = USUAL_PACES[usize::from(world.rule().as_table().is_some())];
        blocks_of(world) * self.blocks.get().unwrap_or(usual)
    }

    /// Whether HashLife should go on with `world`, which has at `most` so many generations to go.
    pub(super) fn favours_hashlife(
        &mut self,
        world: &Universe,
        most: u64,
        is_watched: bool,
    ) -> bool {
        if self.rule.as_ref() != Some(world.rule()) {
            *self = Self {
                rule: Some(world.rule().clone()),
                expected: self.expected,
                ..Self::default()
            };
        }
        let cost = self.cost(world);
        // A margin keeps a world from going to and fro.
        let quick = if world.is_tree() { QUICK / 4.0 } else { QUICK };
        if is_watched
            && (self.expected as f64 * cost < quick || !world.is_tree() && self.on_blocks < QUICK)
        {
            self.trial = None;
            return false;
        }
        if let Some(lost) = self.trial.take_if(|trial| trial.credit + trial.promised < 0.0) {
            self.lost += lost.allowance;
            return false;
        }
        let stake = STAKES[usize::from(world.rule().as_table().is_some())];
        let ahead = (stake * most as f64 * cost).min(MOST_AHEAD[usize::from(!is_watched)]);
        let allowance = stake * self.on_blocks + ahead - self.lost;
        let least = LEAST_TRIAL.0.max(LEAST_TRIAL.1 * cost).max(self.lost / 2.0);
        // Making blocks of a tree is itself worth many generations.
        if self.trial.is_none() && (world.is_tree() || (allowance > least && most >= LEAST_TRIAL.2))
        {
            let allowance = allowance.max(least);
            self.trial = Some(Trial { allowance, credit: allowance, promised: 0.0, cost });
        }
        self.trial.is_some() && self.lost.is_finite()
    }

    pub(super) fn time_blocks(&mut self, took: Duration, world: &Universe) {
        self.steps = self.steps.saturating_add(1);
        if self.steps > WARM_UP {
            self.blocks.add(took, blocks_of(world));
        }
        self.on_blocks += took.as_secs_f64();
    }

    pub(super) fn time_leap(&mut self, took: Duration, leap: Leap, world: &Universe) {
        let cost = self.cost(world);
        let Some(trial) = &mut self.trial else { return };
        trial.credit -= took.as_secs_f64();
        match leap {
            Leap::Underway { generations, .. } => trial.promised = generations as f64 * cost,
            Leap::Landed(generations) => {
                let earned =
                    generations as f64 * cost.midpoint(std::mem::replace(&mut trial.cost, cost));
                // An easy past is no reason to stay with a pattern that has turned chaotic.
                trial.credit = (trial.credit + earned).min(trial.allowance.max(4.0 * earned));
                trial.promised = 0.0;
            }
        }
    }

    pub(super) fn rule_out_hashlife(&mut self) {
        (self.lost, self.trial) = (f64::INFINITY, None);
    }

    pub(super) fn has_ruled_out_hashlife(&self) -> bool {
        self.lost.is_infinite()
    }
}

fn blocks_of(world: &Universe) -> f64 {
    world.open().map_or(0, |world| world.cells().block_count()).max(1) as f64
}
