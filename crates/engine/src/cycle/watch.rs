//! Finds the cycle of a world that someone else is stepping.

use crate::{Cycle, Universe};

/// The generations between checkpoints. A short cycle is confirmed from one, not from the start.
const CHECKPOINT_SPACING: u64 = 16;
/// The work that confirming may add to one generation: so many cells, but at least so many steps.
const CELLS_A_TURN: u128 = 1 << 26;
const STEPS_A_TURN: std::ops::RangeInclusive<u128> = 8..=4096;

/// Watches a world go by, and notices within two periods when it has begun to repeat.
///
/// A repeated hash only suggests a period. The world is then stepped again and compared, so the
/// answer is exact. It holds at most five snapshots, however long it watches.
#[derive(Clone, Debug)]
pub struct CycleWatch {
    start: Universe,
    /// The last two, earliest first.
    checkpoints: [Universe; 2],
    /// Gosper's table: entry k is the hash and number of the last generation whose count has k
    /// trailing zeros. Once there is a cycle, some entry on it is kept for longer than its period.
    hashes: Vec<(u64, u64)>,
    /// The generations that have gone into `hashes`.
    count: u64,
    verdict: Verdict,
    /// Whether a hash has collided, so that the cycle may have begun while that was checked.
    was_misled: bool,
    hash: fn(&Universe) -> u64,
}

#[derive(Clone, Debug)]
enum Verdict {
    Open,
    Proposed(Box<Trial>),
    Found(Cycle),
}

/// Two worlds that are brought one period apart, and then first agree where the cycle begins.
#[derive(Clone, Debug)]
struct Trial {
    earlier: Universe,
    later: Universe,
    period: u64,
    /// The generation by which they must agree.
    deadline: u64,
}

impl CycleWatch {
    /// Begins to watch at `world`. Start a new one whenever its rule, boundary or cells are changed.
    pub fn new(world: &Universe) -> Self {
        Self::hashing_by(Universe::hash_of_cells, world)
    }

    fn hashing_by(hash: fn(&Universe) -> u64, world: &Universe) -> Self {
        Self {
            start: world.clone(),
            checkpoints: [world.clone(), world.clone()],
            hashes: vec![(hash(world), world.generation())],
            count: 1,
            verdict: Verdict::Open,
            was_misled: false,
            hash,
        }
    }

    /// The cycle, once it is certain.
    pub fn cycle(&self) -> Option<Cycle> {
        let Verdict::Found(cycle) = self.verdict else { return None };
        Some(cycle)
    }

    /// Takes in the next generation. It may call `step` on worlds of its own, a bounded number of times.
    pub fn observe(&mut self, world: &Universe, step: impl FnMut(&mut Universe)) {
        if matches!(self.verdict, Verdict::Open) {
            self.look_for_a_match(world);
        }
        let Verdict::Proposed(trial) = &mut self.verdict else { return };
        let Some(verdict) = trial.advance(step) else { return };
        // The old checkpoints are not needed if the cycle is confirmed, and can't be trusted if
        // not.
        self.checkpoints = [world.clone(), world.clone()];
        if matches!(verdict, Verdict::Open) {
            (self.hashes, self.count, self.was_misled) = (Vec::new(), 0, true);
        } else {
            self.start = world.clone();
        }
        self.verdict = verdict;
    }

    fn look_for_a_match(&mut self, world: &Universe) {
        let (hash, now) = ((self.hash)(world), world.generation());
        let matches = self.hashes.iter().filter(|&&(old, then)| old == hash && then < now);
        if let Some(period) = matches.map(|(_, then)| now - then).min() {
            let is_before_the_cycle = |checkpoint: &&Universe| {
                !self.was_misled && checkpoint.generation() <= now.saturating_sub(2 * period)
            };
            let from = self.checkpoints.iter().rfind(is_before_the_cycle).unwrap_or(&self.start);
            let (earlier, later) = (from.clone(), from.clone());
            self.verdict =
                Verdict::Proposed(Trial { earlier, later, period, deadline: now }.into());
            return;
        }
        self.count += 1;
        match self.hashes.get_mut(self.count.trailing_zeros() as usize) {
            Some(entry) => *entry = (hash, now),
            None => self.hashes.push((hash, now)),
        }
        if self.count.is_multiple_of(CHECKPOINT_SPACING) {
            self.checkpoints = [self.checkpoints[1].clone(), world.clone()];
        }
    }
}

impl Trial {
    /// Does one turn's work, and gives the verdict if that was the last of it.
    fn advance(&mut self, mut step: impl FnMut(&mut Universe)) -> Option<Verdict> {
        let steps = CELLS_A_TURN / self.later.volume().max(1);
        for _ in 0..steps.clamp(*STEPS_A_TURN.start(), *STEPS_A_TURN.end()) {
            let Self { earlier, later, period, deadline } = self;
            if later.generation() - earlier.generation() == *period {
                if earlier.has_cells_of(later) {
                    let cycle = Cycle { settled_at: earlier.generation(), period: *period };
                    return Some(Verdict::Found(cycle));
                }
                if later.generation() >= *deadline {
                    return Some(Verdict::Open);
                }
                step(earlier);
            }
            step(later);
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, sample::select};

    use super::*;
    use crate::{Boundary, Stepper, noise::soup};

    /// What a watch has found by generation `end`.
    fn watched(mut world: Universe, hash: fn(&Universe) -> u64, end: u64) -> Option<Cycle> {
        let (mut watch, mut stepper) = (CycleWatch::hashing_by(hash, &world), Stepper::default());
        while world.generation() < end {
            stepper.advance(&mut world).unwrap();
            watch.observe(&world, |world| stepper.advance(world).unwrap());
        }
        assert!(watch.hashes.len() as u32 <= end.ilog2() + 1);
        watch.cycle()
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(600))]

        #[test]
        fn it_finds_the_exact_cycle_in_time_and_a_bad_hash_never_gives_a_wrong_one(
            (rule, size) in select(&[("Life", "9x9"), ("B1357/S1357", "5x5"), ("B2/S/C3", "6x6"), ("B0/S", "2x2"), ("4555", "4x4x3")]),
            boundary in select(Boundary::ALL),
            seed: u64,
        ) {
            prop_assume!(boundary.check_size(size.parse().unwrap()).is_ok());
            let world = Universe::from(soup(rule, size, boundary, seed).at_generation(7));
            let mut stepper = Stepper::default();
            let Some(cycle) = Cycle::find(&mut world.clone(), 1000, |world| stepper.advance(world)).unwrap() else { return Ok(()) };
            let end = cycle.settled_at + 2 * cycle.period;
            prop_assert_eq!(watched(world.clone(), Universe::hash_of_cells, end - 1), Some(cycle));
            for bad_hash in [|world: &Universe| world.population(), |world: &Universe| world.hash_of_cells() % 64] {
                let found = watched(world.clone(), bad_hash, end + 40);
                prop_assert!(found.is_none_or(|found| found == cycle), "{found:?} for {cycle:?}");
            }
        }
    }
}
