//! Takes one run forward on a backend, making its recorded edits again and keeping keyframes on the way.

use cellarium_engine::{Ageing, CellView, Cycle, CycleWatch, MemoryLimit, SpaceTime};

use crate::{
    Backend, Problem, Snapshot, Totals,
    job::yield_now,
    scene::Trajectory,
    timeline::{Change, Start},
    tools::Drawing,
};

/// A seek starts this many generations early, so that cells have nearly their true ages at its goal.
const AGEING: u64 = 64;
/// A world of up to this many cells plots every generation that is fetched. It always keeps its
/// ages too, so that they show the moment they are asked for.
const SMALL: u128 = 1 << 18;

/// What is kept up besides the cells.
#[derive(Clone, Copy)]
pub(crate) struct StepOptions {
    pub(crate) needs_ages: bool,
    pub(crate) shows_past: bool,
    /// The memory for the world. `budget` is that for its timeline.
    pub(crate) memory: MemoryLimit,
    pub(crate) budget: MemoryLimit,
}

/// A run being stepped. Its totals are out of date until a snapshot, and its cells may be too.
pub(crate) struct Stepping<'a> {
    run: Trajectory,
    backend: &'a mut dyn Backend,
    generation: u64,
    options: StepOptions,
    /// The generation that it is going back to.
    goal: Option<u64>,
}

impl<'a> Stepping<'a> {
    pub(crate) fn from(
        mut run: Trajectory,
        backend: &'a mut dyn Backend,
        options: StepOptions,
    ) -> Self {
        let Snapshot { world, ages, .. } = &mut run.now;
        backend.load(world);
        // An open world may grow without end.
        let is_small = world.size().is_some_and(|size| size.volume() <= SMALL);
        let keeps_ages = (is_small || options.needs_ages)
            && Ageing::suits(world)
            && backend.observer_stepper().is_some();
        *ages = keeps_ages.then(|| ages.take().unwrap_or_else(|| Ageing::of(world)));
        Self { generation: world.generation(), run, backend, options, goal: None }
    }

    /// From the keyframe that leads to `goal`, or from where it is if that is nearer.
    pub(crate) fn towards(
        mut run: Trajectory,
        backend: &'a mut dyn Backend,
        goal: u64,
        options: StepOptions,
    ) -> Result<Self, Problem> {
        let lead = match options {
            StepOptions { shows_past: true, .. } => SpaceTime::depth(run.now.world.size()).into(),
            StepOptions { needs_ages: true, .. } => AGEING,
            _ => 0,
        };
        let mut timeline = run.now.timeline.clone();
        let mut world = timeline.rewind(goal.saturating_sub(lead));
        let is_on_the_way = (world.generation()..=goal).contains(&run.now.world.generation());
        if !is_on_the_way || options.shows_past != run.now.past.is_some() {
            timeline.replay(&mut world, options.memory)?;
            let watch = CycleWatch::new(&world);
            run.now = Snapshot { timeline, watch, world, ages: None, past: None, ..run.now };
            if options.shows_past {
                run.now.record_past();
            }
        }
        Ok(Self { goal: Some(goal), ..Self::from(run, backend, options) })
    }

    /// Advances by at least one generation and at most `most`, and returns how many.
    pub(crate) async fn advance(&mut self, most: u64) -> Result<u64, Problem> {
        let Snapshot { world, ages, timeline, past, .. } = &mut self.run.now;
        let wants_each = past.is_some() || self.backend.observer_stepper().is_some();
        let until_cells =
            if wants_each { 1 } else { timeline.until_next_stop(world, self.generation) };
        let mut advanced = 0;
        Ageing::through(ages, world, |world| {
            self.backend.advance(world, most.min(until_cells)).map(|count| advanced = count)
        })?;
        self.generation = self.generation.saturating_add(advanced);
        if advanced == until_cells {
            self.fetch().await;
            self.take_in_cells()?;
        }
        Ok(advanced)
    }

    /// Makes `drawing` part of the run, which began at `start`. One that was meant for another world is dropped.
    pub(crate) fn pour(&mut self, drawing: Drawing, start: &Start) {
        let Snapshot { world, timeline, watch, .. } = &mut self.run.now;
        if world.generation() == self.generation && drawing.apply(world).is_ok() {
            let starts = [start.clone(), start.clone()];
            timeline.mark(Change::Draw(drawing), world, starts, self.options.budget);
            self.backend.load(world);
            *watch = CycleWatch::new(world);
        }
    }

    async fn fetch(&mut self) {
        while !self.backend.fetch(&mut self.run.now.world) {
            yield_now().await;
        }
    }

    fn take_in_cells(&mut self) -> Result<(), Problem> {
        let Trajectory { now: Snapshot { world, ages, watch, timeline, past, .. }, curve } =
            &mut self.run;
        let unedited = ages.as_ref().map(|_| world.clone());
        if timeline.replay(world, self.options.memory)? {
            self.backend.load(world);
            *watch = CycleWatch::new(world);
            ages.take_if(|_| !Ageing::suits(world));
            ages.iter_mut().zip(&unedited).for_each(|(ages, before)| ages.redraw(before, world));
        } else if let Some(stepper) = self.backend.observer_stepper() {
            // It only steps again what has been stepped before.
            watch.observe(world, |world| drop(stepper.advance(world)));
            timeline.note_cycle(watch.cycle());
        }
        timeline.pass(world, self.goal, self.options.budget);
        past.iter_mut().for_each(|past| past.layers.record(world));
        if world.open().is_some() {
            curve.watch(world.generation(), world.population());
        }
        if world.volume() <= SMALL {
            let amount = match world.view() {
                CellView::Scalar(cells) => cells.mass(),
                CellView::States(_) | CellView::OpenStates(_) | CellView::Material(..) => {
                    world.population() as f64
                }
            };
            curve.record(world.generation(), amount);
        }
        Ok(())
    }

    pub(crate) fn generation(&self) -> u64 {
        self.generation
    }

    pub(crate) fn cycle(&self) -> Option<Cycle> {
        self.run.now.cycle()
    }

    pub(crate) async fn snapshot(&mut self) -> Trajectory {
        self.fetch().await;
        let Trajectory { now, curve } = &mut self.run;
        if self.backend.observer_stepper().is_none() {
            now.watch = CycleWatch::new(&now.world);
            now.timeline.pass(&now.world, None, self.options.budget);
        }
        Totals { census: now.census, counts: now.counts } = self.backend.totals(&now.world);
        now.past.iter_mut().for_each(|past| past.stack(&now.world));
        curve.record(self.generation, now.census.amount());
        self.run.clone()
    }
}
