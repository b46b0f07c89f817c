//! A world at one generation, with all that is worked out about it off the main thread.

use cellarium_engine::{
    Ageing, Census, CountSample, Cycle, CycleWatch, Stepper, Universe, WorldError,
};

/// A world of up to this many cells always keeps its ages, so that they show the moment they are asked for.
const ALWAYS_AGED: u128 = 1 << 18;

#[derive(Clone)]
pub(crate) struct Snapshot {
    pub(crate) world: Universe,
    pub(crate) census: Census,
    pub(crate) counts: CountSample,
    pub(crate) ages: Option<Ageing>,
    watch: CycleWatch<Universe>,
}

/// A snapshot being stepped, whose census and counts are out of date.
pub(super) struct Stepping(Snapshot);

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
    pub(super) fn from(mut snapshot: Snapshot, needs_ages: bool) -> Self {
        let world = &snapshot.world;
        // An open world may grow without end.
        let is_small = world.size().is_some_and(|size| size.volume() <= ALWAYS_AGED);
        let keeps_ages = is_small || (needs_ages && Ageing::suits(world));
        snapshot.ages =
            keeps_ages.then(|| snapshot.ages.take().unwrap_or_else(|| Ageing::of(world)));
        Self(snapshot)
    }

    pub(super) fn step(&mut self, stepper: &mut Stepper) -> Result<(), WorldError> {
        let Snapshot { world, ages, watch, .. } = &mut self.0;
        let before = world.clone();
        stepper.advance(world)?;
        ages.take_if(|_| !Ageing::suits(world));
        ages.iter_mut().for_each(|ages| ages.advance(&before, world));
        // It only steps again what has been stepped before.
        watch.observe(world, |world| drop(stepper.advance(world)));
        Ok(())
    }

    pub(super) fn progress(&self) -> (u64, Option<Cycle>) {
        (self.0.world.generation(), self.0.cycle())
    }

    pub(super) fn snapshot(&self) -> Snapshot {
        let census = self.0.world.census();
        Snapshot {
            census,
            counts: CountSample::of_universe(&self.0.world, &census),
            ..self.0.clone()
        }
    }
}
