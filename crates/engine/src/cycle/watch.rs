//! Finds the cycle of a world that someone else is stepping.

use crate::{Cycle, Tally, Universe};

/// The generations between checkpoints. A short cycle is confirmed from one, not from the start.
const CHECKPOINT_SPACING: u64 = 16;
/// The work that confirming may add to one generation: so many cells, but at least so many steps.
const CELLS_A_TURN: u128 = 1 << 26;
const STEPS_A_TURN: std::ops::RangeInclusive<u128> = 8..=4096;
/// Each call on a device means a wait, so there a turn is a few strides, of up to so many cells and generations.
const STRIDES_A_TURN: u128 = 4;
const LONGEST_STRIDE: (u128, u128) = (1 << 30, 256);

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
    /// The first of them. A cycle may have begun unseen before that.
    first_hashed: u64,
    /// Whether the hashes are a device's, which differ from the processor's.
    is_remote: bool,
    /// Whether they are of trees, which differ from those of blocks.
    is_of_trees: bool,
    verdict: Verdict,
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
        let (tally, generation) = (world.tally(), world.generation());
        let first =
            tally.map_or_else(|| hash(world), |tally| world.hash_of_tally(generation, &tally));
        Self {
            start: world.clone(),
            checkpoints: [world.clone(), world.clone()],
            hashes: vec![(first, generation)],
            count: 1,
            first_hashed: generation,
            is_remote: tally.is_some(),
            is_of_trees: world.is_tree(),
            verdict: Verdict::Open,
            hash,
        }
    }

    /// The cycle, once it is certain.
    pub fn cycle(&self) -> Option<Cycle> {
        let Verdict::Found(cycle) = self.verdict else { return None };
        Some(cycle)
    }

    /// Whether a hash has come again, and [`confirm`](Self::confirm) has work to do.
    pub fn has_suspicion(&self) -> bool {
        matches!(self.verdict, Verdict::Proposed(_))
    }

    /// Takes in the generations up to that of `world`: the next one, or as many as a device has `tallies` of.
    pub fn observe(&mut self, world: &Universe, tallies: &[Tally]) {
        let now = world.generation();
        let first = now - tallies.len().saturating_sub(1) as u64;
        if std::mem::replace(&mut self.is_remote, !tallies.is_empty()) != self.is_remote {
            // Rounding differs, so the past of a continuous world would not come out the same.
            if world.is_rounded() && self.start.generation() + 1 != first {
                *self = Self::hashing_by(self.hash, world);
                return;
            }
            self.forget_hashes(first);
        }
        if std::mem::replace(&mut self.is_of_trees, world.is_tree()) != self.is_of_trees {
            self.forget_hashes(first);
        }
        if tallies.is_empty() && matches!(self.verdict, Verdict::Open) {
            self.look_for_a_match((self.hash)(world), now);
        }
        for (generation, tally) in (first..=now).zip(tallies) {
            if matches!(self.verdict, Verdict::Open) {
                self.look_for_a_match(world.hash_of_tally(generation, tally), generation);
            }
        }
        let is_due = now - self.checkpoints[1].generation() >= CHECKPOINT_SPACING;
        if is_due && world.is_at_hand() && matches!(self.verdict, Verdict::Open) {
            self.checkpoints = [self.checkpoints[1].clone(), world.clone()];
        }
    }

    /// Does a bounded part of the work of proving a cycle, if one is suspected. `step` must advance
    /// a world by just so many generations, and return any tallies that a device made of them.
    pub async fn confirm(
        &mut self,
        world: &Universe,
        step: impl AsyncFnMut(&mut Universe, u64) -> Vec<Tally>,
    ) {
        let Verdict::Proposed(trial) = &mut self.verdict else { return };
        let Some(verdict) = trial.advance(self.is_remote, step).await else { return };
        if matches!(verdict, Verdict::Open) {
            self.forget_hashes(world.generation().saturating_add(1));
        } else if world.is_at_hand() {
            // The old worlds are no longer needed.
            (self.start, self.checkpoints) = (world.clone(), [world.clone(), world.clone()]);
        }
        self.verdict = verdict;
    }

    fn forget_hashes(&mut self, next: u64) {
        (self.hashes, self.count, self.first_hashed) = (Vec::new(), 0, next);
    }

    fn look_for_a_match(&mut self, hash: u64, now: u64) {
        let matches = self.hashes.iter().filter(|&&(old, then)| old == hash && then < now);
        if let Some(period) = matches.map(|(_, then)| now - then).min() {
            let before_the_cycle = self.first_hashed..=now.saturating_sub(2 * period);
            let mut checkpoints = self.checkpoints.iter();
            let from = checkpoints.rfind(|kept| before_the_cycle.contains(&kept.generation()));
            let [earlier, later] = [(); 2].map(|()| from.unwrap_or(&self.start).clone());
            self.verdict =
                Verdict::Proposed(Trial { earlier, later, period, deadline: now }.into());
            return;
        }
        self.count += 1;
        match self.hashes.get_mut(self.count.trailing_zeros() as usize) {
            Some(entry) => *entry = (hash, now),
            None => self.hashes.push((hash, now)),
        }
    }
}

impl Trial {
    /// Does one turn's work, and gives the verdict if that was the last of it.
    async fn advance(
        &mut self,
        is_remote: bool,
        mut step: impl AsyncFnMut(&mut Universe, u64) -> Vec<Tally>,
    ) -> Option<Verdict> {
        let volume = self.later.volume().max(1);
        let (strides, stride) = match is_remote {
            true => (STRIDES_A_TURN, (LONGEST_STRIDE.0 / volume).clamp(1, LONGEST_STRIDE.1) as u64),
            false => ((CELLS_A_TURN / volume).clamp(*STEPS_A_TURN.start(), *STEPS_A_TURN.end()), 1),
        };
        for _ in 0..strides {
            let Self { earlier, later, period, deadline } = self;
            if let behind @ 1.. = *period - (later.generation() - earlier.generation()) {
                step(later, behind.min(stride)).await;
            } else if earlier.proves_to_have_cells_of(later).await {
                let cycle = Cycle { settled_at: earlier.generation(), period: *period };
                return Some(Verdict::Found(cycle));
            } else if let left @ 1.. = deadline.saturating_sub(later.generation()) {
                self.step_both(left.min(stride), &mut step).await;
            } else {
                return Some(Verdict::Open);
            }
        }
        None
    }

    /// Advances both worlds by `most` generations, or to the first at which they might agree.
    async fn step_both(
        &mut self,
        most: u64,
        step: &mut impl AsyncFnMut(&mut Universe, u64) -> Vec<Tally>,
    ) {
        let before = (most > 1).then(|| self.clone());
        let tallies = [step(&mut self.earlier, most).await, step(&mut self.later, most).await];
        let are_whole = tallies.iter().all(|tallies| tallies.len() as u64 == most);
        let pairs = tallies[0].iter().zip(&tallies[1]);
        let differing = pairs.take_while(|(a, b)| are_whole && a.hash != b.hash).count() as u64;
        if let Some(before) = before.filter(|_| differing + 1 < most) {
            *self = before;
            step(&mut self.earlier, differing + 1).await;
            step(&mut self.later, differing + 1).await;
        }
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
            watch.observe(&world, &[]);
            futures_lite::future::block_on(watch.confirm(&world, async |world, count| {
                (0..count).for_each(|_| stepper.advance(world).unwrap());
                Vec::new()
            }));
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
            for bad_hash in [|world: &Universe| world.population() as u64, |world: &Universe| world.hash_of_cells() % 64] {
                let found = watched(world.clone(), bad_hash, end + 40);
                prop_assert!(found.is_none_or(|found| found == cycle), "{found:?} for {cycle:?}");
            }
        }
    }
}
