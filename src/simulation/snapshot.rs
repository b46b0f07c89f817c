//! A world at one generation, with all that is worked out about it off the main thread.

use cellarium_engine::{Ages, Census, CountSample, Cycle, CycleWatch, Stepper, World};

/// A world of up to this many cells always keeps its ages, so that they show the moment they are asked for.
const ALWAYS_AGED: u128 = 1 << 18;

#[derive(Clone)]
pub(crate) struct Snapshot {
    pub(crate) world: World,
    pub(crate) census: Census,
    pub(crate) counts: CountSample,
    pub(crate) ages: Option<Ages>,
    watch: CycleWatch,
}

/// A snapshot being stepped, whose census and counts are out of date.
pub(super) struct Stepping(Snapshot);

impl Snapshot {
    /// The beginning of a run.
    pub(super) fn of(world: World) -> Self {
        let census = Census::of(world.cells());
        let (counts, watch) = (CountSample::of(&world, &census), CycleWatch::new(&world));
        Self { world, census, counts, ages: None, watch }
    }

    /// The same run, with an edited `world` of the same size. What it was heading for no longer holds.
    pub(super) fn edited(&self, world: World) -> Self {
        let mut ages = self.ages.clone();
        ages.iter_mut().for_each(|ages| ages.redraw(self.world.cells(), world.cells()));
        Self { ages, ..Self::of(world) }
    }

    /// The loop that it has fallen into since it was last edited, once that is certain.
    pub(crate) fn cycle(&self) -> Option<Cycle> {
        self.watch.cycle()
    }
}

impl Stepping {
    pub(super) fn from(mut snapshot: Snapshot, needs_ages: bool) -> Self {
        let (cells, size) = (snapshot.world.cells(), snapshot.world.size());
        let keeps_ages = size.volume() <= ALWAYS_AGED || (needs_ages && Ages::suit(size));
        snapshot.ages = keeps_ages.then(|| snapshot.ages.take().unwrap_or_else(|| Ages::of(cells)));
        Self(snapshot)
    }

    pub(super) fn step(&mut self, stepper: &mut Stepper) {
        let Snapshot { world, ages, watch, .. } = &mut self.0;
        let before = world.cells().clone();
        stepper.step(world);
        ages.iter_mut().for_each(|ages| ages.advance(&before, world));
        watch.observe(world, |world| stepper.step(world));
    }

    pub(super) fn progress(&self) -> (u64, Option<Cycle>) {
        (self.0.world.generation(), self.0.cycle())
    }

    pub(super) fn snapshot(&self) -> Snapshot {
        let census = Census::of(self.0.world.cells());
        Snapshot { census, counts: CountSample::of(&self.0.world, &census), ..self.0.clone() }
    }
}
