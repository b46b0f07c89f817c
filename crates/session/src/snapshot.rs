//! A world at one generation, with all that is worked out about it in the background.

use cellarium_engine::{
    Ageing, Census, CountSample, Cycle, CycleWatch, SpaceTime, Totals, Universe,
};

use crate::{Placement, Timeline};

#[derive(Clone)]
pub struct Snapshot {
    pub world: Universe,
    pub census: Census,
    pub counts: CountSample,
    pub ages: Option<Ageing>,
    pub timeline: Timeline,
    pub placement: Placement,
    /// About how many generations' worth has been worked out of a leap that is under way.
    pub leap_done: u64,
    /// Only while it is shown in place of the world.
    pub(crate) past: Option<Past>,
    pub(crate) watch: CycleWatch,
}

/// A 2D world's last generations, as a 3D one.
#[derive(Clone)]
pub(crate) struct Past {
    pub(crate) layers: SpaceTime,
    solid: Option<(Universe, Census)>,
}

impl Past {
    pub(crate) fn stack(&mut self, world: &Universe) {
        let solid = self.layers.solid(world.size()).map(Universe::from);
        let census = solid.as_ref().map(Universe::census);
        self.solid = solid.zip(census);
    }
}

impl Snapshot {
    /// The beginning of a run.
    pub(crate) fn of(world: Universe) -> Self {
        let Totals { census, counts } = Totals::of(&world);
        let (timeline, watch) = (Timeline::starting_at(&world), CycleWatch::new(&world));
        let placement = Placement::default();
        Self {
            timeline,
            world,
            census,
            counts,
            ages: None,
            placement,
            leap_done: 0,
            past: None,
            watch,
        }
    }

    /// The same run, with an edited `world`. The search for a cycle starts again.
    pub(crate) fn edited(&self, world: Universe) -> Self {
        let mut edited = self.clone();
        edited.ages.iter_mut().for_each(|ages| ages.redraw(&self.world, &world));
        let counted = |world: &Universe| (world.rule().neighbourhood(), world.boundary());
        if !world.shares_cells_with(&self.world) || counted(&world) != counted(&self.world) {
            Totals { census: edited.census, counts: edited.counts } = Totals::of(&world);
        }
        Self { watch: CycleWatch::new(&world), world, ..edited }
    }

    /// Brings the top layer of its past up to date, or begins one.
    pub(crate) fn record_past(&mut self) {
        let past =
            self.past.get_or_insert_with(|| Past { layers: SpaceTime::default(), solid: None });
        past.layers.record(&self.world);
        past.stack(&self.world);
    }

    /// What is drawn of it: the world, or its past.
    pub fn shown(&self) -> (&Universe, &Census) {
        match self.past.as_ref().and_then(|past| past.solid.as_ref()) {
            Some((solid, census)) => (solid, census),
            None => (&self.world, &self.census),
        }
    }

    /// The loop that it has fallen into since it was last edited, once that is certain.
    pub fn cycle(&self) -> Option<Cycle> {
        let watched = self.watch.cycle().map(|late| self.timeline.cycle_in_hand().unwrap_or(late));
        self.timeline.cycle_at(self.world.generation()).or(watched)
    }
}
