//! Finds out which device steps a world faster, by timing it on each.
//!
//! No table could say: the processor skips empty space, and the graphics device shares its time with the picture.

use std::{
    mem::{Discriminant, discriminant},
    time::Duration,
};

use cellarium_engine::{Rule, Size, Universe, planes_for};

/// The processor must have spent this long before it is worth opening a device and uploading.
const PATIENCE: Duration = Duration::from_millis(500);
/// A generation that takes fewer seconds than this is quicker than a wait for the device.
const QUICK: f64 = 0.002;
/// A world moves to the device only if that was faster by this factor, so that it does not go to and fro.
const MARGIN: f64 = 1.25;
/// The calls that are not timed, as they upload and compile, and those that are before a verdict.
const WARM_UP: u32 = 2;
const TRIAL: u32 = 4;
/// The weight of the past in a pace, at each call.
const MEMORY: f64 = 0.75;

#[derive(Default)]
pub(super) struct Race {
    /// What the times are for.
    course: Option<(Option<Size>, usize, Discriminant<Rule>)>,
    cpu: Pace,
    gpu: Pace,
    on_cpu: Duration,
    /// The calls since the world went to the device, or none if it is on the processor.
    gpu_calls: Option<u32>,
    /// The population when it went there.
    population: u128,
    is_gpu_ruled_out: bool,
}

/// Recent seconds over recent work.
#[derive(Default)]
pub(super) struct Pace {
    seconds: f64,
    work: f64,
}

impl Pace {
    pub(super) fn add(&mut self, took: Duration, work: f64) {
        self.seconds = MEMORY * self.seconds + took.as_secs_f64();
        self.work = MEMORY * self.work + work;
    }

    /// The seconds that a unit of work takes, if any has been timed.
    pub(super) fn get(&self) -> Option<f64> {
        (self.work > 0.0).then(|| self.seconds / self.work)
    }
}

impl Race {
    /// Begins afresh if `world` is other work than was timed, and says whether it did.
    pub(super) fn enter(&mut self, world: &Universe) -> bool {
        let rule = world.rule();
        let course = Some((world.size(), planes_for(rule.states()), discriminant(rule)));
        let is_new = self.course != course;
        if is_new {
            *self = Self { course, ..Self::default() };
        }
        is_new
    }

    pub(super) fn favours_gpu(&self) -> bool {
        let Some(cpu) = self.cpu.get().filter(|_| !self.is_gpu_ruled_out) else { return false };
        match (self.gpu_calls, self.gpu.get()) {
            (Some(calls), gpu) => calls < WARM_UP + TRIAL || gpu.is_some_and(|gpu| gpu < cpu),
            (None, gpu) => {
                self.on_cpu >= PATIENCE && cpu > QUICK && gpu.is_none_or(|gpu| MARGIN * gpu < cpu)
            }
        }
    }

    pub(super) fn rule_out_gpu(&mut self) {
        self.is_gpu_ruled_out = true;
    }

    /// The world is about to go to the device.
    pub(super) fn warm_up(&mut self) {
        (self.gpu_calls, self.on_cpu) = (Some(0), Duration::ZERO);
    }

    pub(super) fn time_cpu(&mut self, took: Duration, generations: u64) {
        self.cpu.add(took, generations as f64);
        (self.gpu_calls, self.on_cpu) = (None, self.on_cpu + took);
    }

    pub(super) fn time_gpu(&mut self, took: Duration, generations: u64, population: u128) {
        let calls = self.gpu_calls.get_or_insert(0);
        *calls = calls.saturating_add(1);
        if *calls > WARM_UP {
            self.gpu.add(took, generations as f64);
        } else {
            self.population = population;
        }
        // Far fewer cells may suit the processor, so it is timed again.
        if population < self.population / 16 {
            self.cpu = Pace::default();
        }
    }
}
