//! A run's past: where it began, the changes that were made to it, and keyframes to step on from.
//!
//! Stepping is exact, so any generation comes back from the start and the changes alone. Keyframes
//! only make that quick, and are what gives way to the budget.

use std::sync::{Arc, Weak};

use cellarium_engine::{Cycle, Dimensions, Family, MemoryLimit, Rule, Universe};
use cellarium_formats::{Part, Pattern};

use crate::{DeviceChoice, Problem, tools::Drawing};

/// The memory that a past may take, until the person sets another.
pub const USUAL_BUDGET: MemoryLimit = MemoryLimit::from_bytes(512 << 20);
/// A timeline is copied for each frame, so small worlds don't fill the budget.
const MOST_KEYFRAMES: usize = 200;

/// What an edit did to a world, in a form that can be done again.
#[derive(Clone)]
pub(crate) enum Change {
    Rule(Rule),
    Draw(Drawing),
    /// Anything else is kept as the world that it made.
    World(Universe),
}

/// What a restart builds, which follows the rule, the size and the boundary.
#[derive(Clone)]
pub(crate) struct Start {
    pub(crate) recipe: Arc<Pattern>,
    pub(crate) drawn: Option<Universe>,
}

impl Start {
    /// The recipe, with any start that was drawn written into it.
    pub(crate) fn pattern(&self) -> Pattern {
        let mut pattern = Pattern::clone(&self.recipe);
        if let Some(drawn) = &self.drawn {
            pattern.cells = Some(Part::of_universe(drawn));
        }
        pattern
    }
}

/// A change, and when it was made.
pub struct Mark {
    pub generation: u64,
    change: Change,
    start: Start,
    /// The loop that the world had been found in since the mark before.
    cycle_before: Option<Cycle>,
    /// The memory that it holds.
    bytes: u128,
}

struct Keyframe {
    world: Universe,
    /// How many of the timeline's marks have been applied to `world`.
    applied: usize,
}

/// A clone is cheap.
#[derive(Clone)]
pub struct Timeline {
    origin: Arc<Keyframe>,
    /// The start that goes with the origin. It is set by the first mark.
    first_start: Option<Start>,
    /// In the order of their generations.
    keyframes: Vec<Arc<Keyframe>>,
    /// The keyframes of a scene that is only a step of undo. They last while a later scene keeps them.
    shelved: Vec<Weak<Keyframe>>,
    marks: Arc<Vec<Arc<Mark>>>,
    /// How many marks the current world has been through.
    applied: usize,
    /// The furthest generation that it has got to.
    end: u64,
    /// The loop that was found after the last mark. It is kept, since a later search would give it a later start.
    cycle: Option<Cycle>,
    is_cut_short: bool,
    /// The first generation from which HashLife has leapt.
    first_leap: Option<u64>,
    /// The generations at which a continuous world or a formula went to another device. Devices round
    /// differently, so each stretch is stepped again on the one that first stepped it.
    stretches: Vec<(u64, DeviceChoice)>,
}

impl Mark {
    pub fn is_of_rule(&self) -> bool {
        matches!(self.change, Change::Rule(_))
    }
}

/// The generations between new keyframes. Keeping one costs as much as a few quick steps.
fn spacing(world: &Universe) -> u64 {
    match (world.rule().family(), world.dimensions()) {
        (Family::LifeLike, Dimensions::Two) => 256,
        (Family::LifeLike, Dimensions::Three) => 64,
        (Family::Continuous | Family::Elements | Family::Formula, _) => 32,
    }
}

impl Timeline {
    pub(crate) fn starting_at(world: &Universe) -> Self {
        Self {
            origin: Arc::new(Keyframe { world: world.clone(), applied: 0 }),
            first_start: None,
            keyframes: Vec::new(),
            shelved: Vec::new(),
            marks: Arc::default(),
            applied: 0,
            end: world.generation(),
            cycle: None,
            is_cut_short: false,
            first_leap: None,
            stretches: Vec::new(),
        }
    }

    /// The generations that can be gone to.
    pub fn span(&self) -> std::ops::RangeInclusive<u64> {
        self.origin.world.generation()..=self.end
    }

    pub fn marks(&self) -> &[Arc<Mark>] {
        &self.marks
    }

    /// The start that goes with the current world, if there has ever been more than one.
    pub(crate) fn start(&self) -> Option<&Start> {
        self.marks[..self.applied].last().map(|mark| &mark.start).or(self.first_start.as_ref())
    }

    pub(crate) fn cycle_at(&self, generation: u64) -> Option<Cycle> {
        self.cycle
            .filter(|cycle| self.applied == self.marks.len() && cycle.settled_at <= generation)
    }

    /// The loop that was found between the marks on either side of the current world.
    pub(crate) fn cycle_in_hand(&self) -> Option<Cycle> {
        self.marks.get(self.applied).map_or(self.cycle, |mark| mark.cycle_before)
    }

    pub(crate) fn note_cycle(&mut self, cycle: Option<Cycle>) {
        if self.applied == self.marks.len() {
            self.cycle = self.cycle.or(cycle);
        }
    }

    pub(crate) fn note_leap(&mut self, from: u64) {
        self.first_leap = Some(self.first_leap.map_or(from, |first| first.min(from)));
    }

    /// Whether no generation up to `generation` has been leapt over. A cycle that is found after a leap may have begun unseen.
    pub fn has_seen_all_until(&self, generation: u64) -> bool {
        self.first_leap.is_none_or(|first| generation <= first)
    }

    /// The memory that it holds besides the origin.
    pub fn bytes(&self) -> u128 {
        let keyframes = self.keyframes.iter().map(|keyframe| keyframe.world.bytes());
        keyframes.chain(self.marks.iter().map(|mark| mark.bytes)).sum()
    }

    /// A warning, if `budget` makes going back from `world` slow or limits how far it can go.
    pub fn shortfall(&self, world: &Universe, budget: MemoryLimit) -> Option<String> {
        let first = indicatif::HumanCount(*self.span().start());
        if self.is_cut_short {
            Some(format!(
                "The edits have outgrown the history budget of {budget}, so this run goes back only to generation {first}."
            ))
        } else {
            (world.bytes() > budget.bytes().into()).then(|| format!("This world is too large for the history budget of {budget}. It goes back to generation {first}, but slowly, by stepping again from there."))
        }
    }

    /// Records a change that made `world` and turned the start `before` into `start`. Later marks are dropped.
    pub(crate) fn mark(
        &mut self,
        change: Change,
        world: &Universe,
        [before, start]: [Start; 2],
        budget: MemoryLimit,
    ) {
        let (generation, applied) = (world.generation(), self.applied);
        self.keyframes.retain(|keyframe| {
            keyframe.world.generation() <= generation && keyframe.applied <= applied
        });
        self.stretches.retain(|&(first, _)| first < generation);
        self.first_start.get_or_insert(before);
        let bytes = size_of::<Mark>() as u128
            + match &change {
                // Its graph takes several times as much as its text.
                Change::Rule(rule) => {
                    rule.as_formula().map_or(0, |it| 32 * it.text().len() as u128)
                }
                Change::Draw(drawing) => drawing.bytes(),
                Change::World(world) => world.bytes(),
            };
        let cycle_before = self.cycle_in_hand();
        let marks = Arc::make_mut(&mut self.marks);
        marks.truncate(applied);
        marks.push(Mark { generation, change, start, cycle_before, bytes }.into());
        self.first_leap.take_if(|first| *first >= generation);
        (self.applied, self.end, self.cycle) = (applied + 1, generation, None);
        if self.marks.iter().map(|mark| mark.bytes).sum::<u128>() > budget.bytes().into() {
            *self = Self { is_cut_short: true, ..Self::starting_at(world) };
        }
        self.thin(generation, budget);
    }

    /// Forgets the marks that were made since it was `earlier`.
    pub(crate) fn unmark_since(&mut self, earlier: &Self) {
        if Arc::ptr_eq(&self.origin, &earlier.origin) {
            self.applied = self.applied.min(earlier.applied);
        }
    }

    /// Whether there is a change to make at `generation`.
    pub(crate) fn has_change_at(&self, generation: u64) -> bool {
        self.marks.get(self.applied).is_some_and(|mark| mark.generation <= generation)
    }

    /// The device that must take the step from `generation`, if it matters which.
    pub(crate) fn device_at(&self, generation: u64) -> Option<DeviceChoice> {
        let stretch = self.stretches.iter().rfind(|&&(first, _)| first <= generation);
        stretch.filter(|_| generation < self.end).map(|&(_, device)| device)
    }

    /// Notes that `device` has stepped to `world` from the generation `first`.
    pub(crate) fn note_device(&mut self, world: &Universe, first: u64, device: DeviceChoice) {
        let is_change = self.stretches.last().is_none_or(|&(_, last)| last != device);
        if world.is_rounded() && first >= self.end && is_change {
            self.stretches.push((first, device));
        }
    }

    /// Makes the changes that are due at the generation of `world`, and says whether there were any.
    pub(crate) fn replay(
        &mut self,
        world: &mut Universe,
        limit: MemoryLimit,
    ) -> Result<bool, Problem> {
        let before = self.applied;
        while let Some(mark) =
            self.marks.get(self.applied).filter(|mark| mark.generation <= world.generation())
        {
            match &mark.change {
                Change::Rule(rule) => world.set_rule(rule.clone(), limit)?,
                Change::Draw(drawing) => drawing.apply(world)?,
                Change::World(made) => *world = made.clone(),
            }
            self.applied += 1;
        }
        Ok(self.applied > before)
    }

    /// The generations from `world` to the next at which there may be a keyframe, a change to make again or another device.
    pub(crate) fn until_next_stop(&self, world: &Universe) -> u64 {
        let now = world.generation();
        let mark = self.marks.get(self.applied).map(|mark| mark.generation);
        let stops = self.stretches.iter().map(|&(first, _)| first).chain(mark).chain([self.end]);
        let ahead = stops.filter(|&stop| stop > now).map(|stop| stop - now);
        // A leap leaves a keyframe wherever it lands.
        ahead.fold(
            if world.can_leap() { u64::MAX } else { spacing(world) - now % spacing(world) },
            u64::min,
        )
    }

    /// Whether `world` is at a generation that is kept as a keyframe, if its cells are at hand.
    pub(crate) fn is_keyframe(world: &Universe) -> bool {
        world.generation().is_multiple_of(spacing(world))
    }

    /// Takes in a generation that has just been stepped to. On the way to a `goal`, keyframes are
    /// kept ever closer together, since the next step back is likely to be from there.
    pub(crate) fn pass(
        &mut self,
        world: &Universe,
        goal: Option<u64>,
        has_leapt: bool,
        budget: MemoryLimit,
    ) {
        let generation = world.generation();
        self.end = self.end.max(generation);
        let is_due = has_leapt
            || Self::is_keyframe(world)
            || goal.is_some_and(|goal| goal.saturating_sub(generation).is_power_of_two());
        let generation_of = |keyframe: &Arc<Keyframe>| keyframe.world.generation();
        if is_due
            && world.is_at_hand()
            && let Err(place) = self.keyframes.binary_search_by_key(&generation, generation_of)
        {
            let keyframe = Keyframe { world: world.clone(), applied: self.applied };
            self.keyframes.insert(place, keyframe.into());
            self.thin(generation, budget);
        }
    }

    /// Drops keyframes until it is within `budget`. The gaps that this leaves grow with their distance from `now`.
    pub(crate) fn thin(&mut self, now: u64, budget: MemoryLimit) {
        while self.keyframes.len() > MOST_KEYFRAMES || self.bytes() > budget.bytes().into() {
            let at = |index: Option<usize>| Some(self.keyframes.get(index?)?.world.generation());
            let loss = |&index: &usize| {
                let gap = at(Some(index + 1)).unwrap_or(self.end.saturating_add(1))
                    - at(index.checked_sub(1)).unwrap_or(*self.span().start());
                gap as f64 / (1.0 + at(Some(index)).unwrap_or(now).abs_diff(now) as f64)
            };
            let least = (0..self.keyframes.len()).min_by(|a, b| loss(a).total_cmp(&loss(b)));
            let Some(least) = least else { return };
            self.keyframes.remove(least);
        }
    }

    /// Goes back to the last keyframe that is not after `generation`, and returns its world.
    pub(crate) fn rewind(&mut self, generation: u64) -> Universe {
        let latest = self.keyframes.iter().rfind(|kept| kept.world.generation() <= generation);
        let keyframe = latest.unwrap_or(&self.origin);
        self.applied = keyframe.applied;
        keyframe.world.clone()
    }

    pub(crate) fn shelve(&mut self) {
        self.shelved.extend(self.keyframes.drain(..).map(|keyframe| Arc::downgrade(&keyframe)));
    }

    pub(crate) fn unshelve(&mut self) {
        self.keyframes.extend(self.shelved.drain(..).filter_map(|keyframe| keyframe.upgrade()));
    }
}
