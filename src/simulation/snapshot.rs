//! A world at one generation, with all that is worked out about it off the main thread.

use cellarium_engine::{
    Ageing, Census, CountSample, Cycle, CycleWatch, Stepper, Universe, WorldError,
};

use super::scene::Run;

/// A world of up to this many cells has every generation on its plot. It always keeps its ages too,
/// so that they show the moment they are asked for.
const SMALL: u128 = 1 << 18;

#[derive(Clone)]
pub(crate) struct Snapshot {
    pub(crate) world: Universe,
    pub(crate) census: Census,
    pub(crate) counts: CountSample,
    pub(crate) ages: Option<Ageing>,
    watch: CycleWatch<Universe>,
}

/// A run being stepped, whose census and counts are out of date.
pub(super) struct Stepping(Run);

impl Snapshot {
    /// The beginning of a run.
    pub(super) fn of(world: Universe) -> Self {
        let census = world.census();
        let (counts, watch) = (CountSample::of_universe(&world, &census), CycleWatch::new(&world));
        Self { world, census, counts, ages: None, watch }
    }

    /// The same run, with an edited `world`. What it was heading for no longer holds.
    pub(super) fn edited(&self, world: Universe) -> Self {
        let mut ages = self.ages.clone();
        ages.iter_mut().for_each(|ages| ages.redraw(&self.world, &world));
        Self { ages, ..Self::of(world) }
    }

    /// The loop that it has fallen into since it was last edited, once that is certain.
    pub(crate) fn cycle(&self) -> Option<Cycle> {
        self.watch.cycle()
    }
}

impl Stepping {
    pub(super) fn from(Run { now: mut snapshot, curve }: Run, needs_ages: bool) -> Self {
        let world = &snapshot.world;
        // An open world may grow without end.
        let is_small = world.size().is_some_and(|size| size.volume() <= SMALL);
        let keeps_ages = (is_small || needs_ages) && Ageing::suits(world);
        snapshot.ages =
            keeps_ages.then(|| snapshot.ages.take().unwrap_or_else(|| Ageing::of(world)));
        Self(Run { now: snapshot, curve })
    }

    pub(super) fn step(&mut self, stepper: &mut Stepper) -> Result<(), WorldError> {
        let Run { now: Snapshot { world, ages, watch, .. }, curve } = &mut self.0;
        let before = ages.as_ref().map(|_| world.clone());
        stepper.advance(world)?;
        ages.take_if(|_| !Ageing::suits(world));
        ages.iter_mut().zip(&before).for_each(|(ages, before)| ages.advance(before, world));
        if world.volume() <= SMALL {
            let mass = world.continuous().map(|world| world.cells().mass());
            curve.record(world.generation(), mass.unwrap_or_else(|| world.population() as f64));
        }
        // It only steps again what has been stepped before.
        watch.observe(world, |world| drop(stepper.advance(world)));
        Ok(())
    }

    pub(super) fn progress(&self) -> (u64, Option<Cycle>) {
        (self.0.now.world.generation(), self.0.now.cycle())
    }

    pub(super) fn snapshot(&mut self) -> Run {
        let Run { now, curve } = &mut self.0;
        now.census = now.world.census();
        now.counts = CountSample::of_universe(&now.world, &now.census);
        if now.world.volume() > SMALL {
            curve.push(now);
        }
        self.0.clone()
    }
}
