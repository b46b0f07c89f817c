//! Steps worlds, timing them, and shows progress at a terminal once that has taken a while.

use std::time::Duration;

use cellarium_engine::{Universe, WorldError};
use cellarium_session::{Backend, DeviceChoice, Order, Placement};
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
    stepping: Duration,
    done: u64,
    total: Option<u64>,
    bar: Option<ProgressBar>,
    /// The last notice about the device.
    told: Option<String>,
}

impl Runner {
    /// A runner that will be asked for `total` generations in all, if that is known.
    pub(super) fn new(device: DeviceChoice, total: Option<u64>) -> Self {
        let backend = Backend::new(platform::HOST);
        Self { backend, device, stepping: Duration::ZERO, done: 0, total, bar: None, told: None }
    }

    /// An open world that would outgrow its limit stops at the last generation that fits.
    pub(super) fn advance(&mut self, world: &mut Universe, count: u64) -> Result<(), WorldError> {
        platform::run(self.step(world, count))
    }

    async fn step(&mut self, world: &mut Universe, mut left: u64) -> Result<(), WorldError> {
        while left > 0 {
            let began = platform::now();
            self.backend.safeguard(world).await;
            let order = Order { most: left, device: self.device, is_watched: false };
            let (done, _) = self.backend.advance(world, &mut None, order).await?;
            self.stepping += platform::now() - began;
            (left, self.done) = (left - done, self.done + done);
            if self.stepping > PATIENCE {
                self.bar.get_or_insert_with(|| new_bar(self.total)).set_position(self.done);
            }
        }
        if let Some(notice) =
            notice_of(self.backend.placement()).filter(|it| Some(it) != self.told.as_ref())
        {
            self.aside(|| tell(&notice));
            self.told = Some(notice);
        }
        Ok(())
    }

    /// The time spent stepping, and waiting for the device to finish.
    pub(super) fn stepping(&self) -> Duration {
        self.stepping
    }

    /// Whether the last step of `world` was on the graphics device, or before any step, whether the first will be.
    pub(super) fn is_on_gpu(&self, world: &Universe) -> bool {
        match self.done {
            0 => self.device == DeviceChoice::Gpu && world.check_remote().is_ok(),
            _ => *self.backend.placement() == Placement::Gpu,
        }
    }

    /// Runs `print` with the bar out of the way.
    pub(super) fn aside<T>(&self, print: impl FnOnce() -> T) -> T {
        match &self.bar {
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
