//! Steps worlds, timing them, and shows progress at a terminal once that has taken a while.

use std::time::Duration;

use cellarium_engine::{Cycle, Universe, WorldError};
use cellarium_session::{Algorithm, Backend, DeviceChoice, Order, Placement};
use indicatif::ProgressBar;

use super::{
    device::notice_of,
    progress::{PATIENCE, styled},
    tell,
};
use crate::platform;

pub(super) struct Runner {
    backend: Backend,
    device: DeviceChoice,
    progress: Progress,
}

#[derive(Default)]
struct Progress {
    stepping: Duration,
    done: u64,
    total: Option<u64>,
    bar: Option<ProgressBar>,
    /// The last notice about the device.
    told: Option<String>,
}

impl Progress {
    /// Counts so many `generations`, which `began` at that time, and shows those of a leap that is `underway` too.
    fn add(&mut self, generations: u64, underway: u64, began: Duration) {
        self.stepping += platform::now() - began;
        self.done = self.done.saturating_add(generations);
        if self.stepping > PATIENCE {
            self.bar
                .get_or_insert_with(|| new_bar(self.total))
                .set_position(self.done.saturating_add(underway));
        }
    }
}

impl Runner {
    /// A runner that will be asked for `total` generations in all, if that is known.
    pub(super) fn new(device: DeviceChoice, algorithm: Algorithm, total: Option<u64>) -> Self {
        let progress = Progress { total, ..Progress::default() };
        Self { backend: Backend::new(platform::HOST).by(algorithm), device, progress }
    }

    /// An open world that would outgrow its limit stops at the last generation that fits.
    pub(super) fn advance(&mut self, world: &mut Universe, count: u64) -> Result<(), WorldError> {
        platform::run(self.step(world, count))
    }

    /// As [`Cycle::find`].
    pub(super) fn find_cycle(
        &mut self,
        world: &mut Universe,
        limit: u64,
    ) -> Result<Option<Cycle>, WorldError> {
        if self.device != DeviceChoice::Gpu || world.check_remote().is_err() {
            return Cycle::find(world, limit, |world| self.advance(world, 1));
        }
        let Self { backend, device, progress } = self;
        let mut began = platform::now();
        let report = |generations| {
            progress.add(generations, 0, std::mem::replace(&mut began, platform::now()))
        };
        let cycle = platform::run(backend.find_cycle(world, limit, *device, report))?;
        let closes = |cycle: Cycle| cycle.settled_at + cycle.period - world.generation();
        self.advance(world, cycle.map_or(limit, closes)).map(|()| cycle)
    }

    async fn step(&mut self, world: &mut Universe, mut left: u64) -> Result<(), WorldError> {
        while left > 0 {
            let began = platform::now();
            self.backend.safeguard(world).await;
            let order = Order { most: left, device: self.device, is_watched: false };
            let (done, _) = self.backend.advance(world, &mut None, order).await?;
            self.progress.add(done, self.backend.leap_done(), began);
            left -= done;
        }
        if let Some(notice) =
            notice_of(self.backend.placement()).filter(|it| Some(it) != self.progress.told.as_ref())
        {
            self.aside(|| tell(&notice));
            self.progress.told = Some(notice);
        }
        Ok(())
    }

    /// The time spent stepping, and waiting for the device to finish.
    pub(super) fn stepping(&self) -> Duration {
        self.progress.stepping
    }

    /// Whether the last step of `world` was on the graphics device, or before any step, whether the first will be.
    pub(super) fn is_on_gpu(&self, world: &Universe) -> bool {
        match self.progress.done {
            0 => self.device == DeviceChoice::Gpu && world.check_remote().is_ok(),
            _ => *self.backend.placement() == Placement::Gpu,
        }
    }

    /// Runs `print` with the bar out of the way.
    pub(super) fn aside<T>(&self, print: impl FnOnce() -> T) -> T {
        match &self.progress.bar {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }
}

fn new_bar(total: Option<u64>) -> ProgressBar {
    let template = match total {
        Some(_) => "{wide_bar} {human_pos}/{human_len} generations, {eta} left",
        None => "{spinner} {human_pos} generations stepped",
    };
    styled(total.map_or_else(ProgressBar::no_length, ProgressBar::new), template)
}
