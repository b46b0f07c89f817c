//! Takes one run forward on a backend, making its recorded edits again and keeping keyframes on the way.

use cellarium_engine::{
    Ageing, CellView, Cycle, CycleWatch, MemoryLimit, SpaceTime, Tally, Totals,
};

use crate::{
    Backend, DeviceChoice, Order, Problem, Snapshot, Timeline,
    backend::fetch,
    scene::Trajectory,
    timeline::{Change, Start},
    tools::Drawing,
};

/// A seek starts this many generations early, so that cells have nearly their true ages at its goal.
const AGEING: u64 = 64;
/// A world of up to this many cells plots every generation. It always keeps its
/// ages too, so that they show the moment they are asked for.
const SMALL: u128 = 1 << 18;

/// What is kept up besides the cells.
#[derive(Clone, Copy)]
pub(crate) struct StepOptions {
    pub(crate) needs_ages: bool,
    pub(crate) shows_past: bool,
    pub(crate) device: DeviceChoice,
    /// The memory for the world. `budget` is that for its timeline.
    pub(crate) memory: MemoryLimit,
    pub(crate) budget: MemoryLimit,
}

/// A run being stepped. Its totals are out of date until a snapshot.
pub(crate) struct Stepping<'a> {
    run: Trajectory,
    backend: &'a mut Backend,
    options: StepOptions,
    /// The generation that it is going back to.
    goal: Option<u64>,
}

impl<'a> Stepping<'a> {
    pub(crate) async fn from(
        mut run: Trajectory,
        backend: &'a mut Backend,
        options: StepOptions,
    ) -> Self {
        let Snapshot { world, ages, .. } = &mut run.now;
        // An open world may grow without end.
        let is_small = world.size().is_some_and(|size| size.volume() <= SMALL);
        let keeps_ages = (is_small || options.needs_ages) && Ageing::suits(world);
        if keeps_ages && ages.is_none() {
            world.fetch().await;
        }
        *ages = keeps_ages.then(|| ages.take().unwrap_or_else(|| Ageing::of(world)));
        Self { run, backend, options, goal: None }
    }

    /// From the keyframe that leads to `goal`, or from where it is if that is nearer.
    pub(crate) async fn towards(
        mut run: Trajectory,
        backend: &'a mut Backend,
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
            world.fetch().await;
            timeline.replay(&mut world, options.memory)?;
            let watch = CycleWatch::new(&world);
            run.now = Snapshot { timeline, watch, world, ages: None, past: None, ..run.now };
            if options.shows_past {
                run.now.record_past();
            }
        }
        Ok(Self { goal: Some(goal), ..Self::from(run, backend, options).await })
    }

    /// Says how many `generations` it is about to be asked for in all.
    pub(crate) fn expect(&mut self, generations: u64) {
        self.backend.expect(generations);
    }

    pub(crate) fn can_leap(&self) -> bool {
        self.run.now.world.can_leap()
    }

    /// Advances by at `most` so many generations, and returns how many. It is none while a leap is under way.
    pub(crate) async fn advance(&mut self, most: u64) -> Result<u64, Problem> {
        let Snapshot { world, ages, timeline, past, placement, .. } = &mut self.run.now;
        let first = world.generation();
        // A past needs every one of its last generations, and none before those.
        let most = match past {
            Some(_) if world.can_leap() => {
                most.saturating_sub(SpaceTime::depth(None).into()).max(1)
            }
            Some(_) => 1,
            None => most,
        };
        let most = most.min(timeline.until_next_stop(world));
        let device = timeline.device_at(first).unwrap_or(self.options.device);
        let order = Order { most, device, is_watched: true };
        let (advanced, tallies) = self.backend.advance(world, ages, order).await?;
        if advanced == 0 {
            return Ok(0);
        }
        let has_leapt = advanced > 1 && world.is_tree();
        if has_leapt {
            timeline.note_leap(first);
        }
        placement.clone_from(self.backend.placement());
        timeline.note_device(world, first, placement.device());
        if past.is_some() || timeline.has_change_at(world.generation()) {
            fetch(world, ages).await;
        } else if Timeline::is_keyframe(world) {
            self.backend.safeguard(world).await;
        }
        self.take_in(&tallies, has_leapt).await?;
        self.plot(&tallies);
        Ok(advanced)
    }

    /// Makes `drawing` part of the run, which began at `start`. One that was meant for another world is dropped.
    pub(crate) async fn pour(&mut self, drawing: Drawing, start: &Start) {
        let Snapshot { world, timeline, watch, .. } = &mut self.run.now;
        world.fetch().await;
        if drawing.apply(world).is_ok() {
            let starts = [start.clone(), start.clone()];
            timeline.mark(Change::Draw(drawing), world, starts, self.options.budget);
            *watch = CycleWatch::new(world);
        }
    }

    /// Makes any changes that are due, or else watches for a cycle, and keeps what the past needs.
    async fn take_in(&mut self, tallies: &[Tally], has_leapt: bool) -> Result<(), Problem> {
        let Snapshot { world, ages, watch, timeline, past, .. } = &mut self.run.now;
        let unedited = ages.as_ref().map(|_| world.clone());
        if timeline.replay(world, self.options.memory)? {
            *watch = CycleWatch::new(world);
            ages.take_if(|_| !Ageing::suits(world));
            ages.iter_mut().zip(&unedited).for_each(|(ages, before)| ages.redraw(before, world));
        } else if has_leapt {
            *watch = CycleWatch::new(world);
        } else {
            watch.observe(world, tallies);
            watch
                .confirm(world, async |world, count| self.backend.repeat(world, count).await)
                .await;
            timeline.note_cycle(watch.cycle());
        }
        timeline.pass(world, self.goal, has_leapt, self.options.budget);
        past.iter_mut().for_each(|past| past.layers.record(world));
        Ok(())
    }

    fn plot(&mut self, tallies: &[Tally]) {
        let Trajectory { now: Snapshot { world, .. }, curve } = &mut self.run;
        let now = world.generation();
        if world.open().is_some() {
            curve.watch(now, world.population());
        }
        // A formula would have to work out its picture each time.
        if world.volume() > if world.formula().is_some() { SMALL / 16 } else { SMALL } {
            return;
        }
        for (back, tally) in (1..tallies.len() as u64).rev().zip(tallies) {
            curve.record(now - back, tally.amount);
        }
        let counted = || match world.view() {
            CellView::Scalar(cells) | CellView::Colour(cells, _) => cells.mass(),
            CellView::States(_) | CellView::OpenStates(_) | CellView::Material(..) => {
                world.population() as f64
            }
        };
        curve.record(now, world.tally().map_or_else(counted, |tally| tally.amount));
    }

    pub(crate) fn generation(&self) -> u64 {
        self.run.now.world.generation()
    }

    pub(crate) fn cycle(&self) -> Option<Cycle> {
        self.run.now.cycle()
    }

    /// The run as it stands. Cells on a device stay there, unless they are wanted.
    pub(crate) async fn snapshot(&mut self, are_cells_wanted: bool) -> Trajectory {
        let Trajectory { now, curve } = &mut self.run;
        Totals { census: now.census, counts: now.counts } = self.backend.totals(&now.world).await;
        now.leap_done = self.backend.leap_done();
        if are_cells_wanted {
            now.world.fetch().await;
        }
        now.past.iter_mut().for_each(|past| past.stack(&now.world));
        curve.record(now.world.generation(), now.census.amount());
        self.run.clone()
    }
}
