//! Steps worlds, timing them, and shows progress at a terminal once that has taken a while.

use std::time::Duration;

use cellarium_engine::{Universe, WorldError};
use cellarium_session::Backend;
use indicatif::ProgressBar;

use super::progress::{PATIENCE, styled};
use crate::platform;

pub(super) struct Runner {
    backend: Box<dyn Backend>,
    stepping: Duration,
    done: u64,
    total: Option<u64>,
    bar: Option<ProgressBar>,
}

impl Runner {
    /// A runner that will be asked for `total` generations in all, if that is known.
    pub(super) fn new(total: Option<u64>) -> Self {
        Self {
            backend: platform::HOST.backend(),
            stepping: Duration::ZERO,
            done: 0,
            total,
            bar: None,
        }
    }

    /// An open world that would outgrow its limit stops at the last generation that fits.
    pub(super) fn advance(&mut self, world: &mut Universe, count: u64) -> Result<(), WorldError> {
        self.backend.load(world);
        let outcome = self.step(world, count);
        while !self.backend.fetch(world) {}
        outcome
    }

    fn step(&mut self, world: &mut Universe, mut left: u64) -> Result<(), WorldError> {
        while left > 0 {
            let began = platform::now();
            let done = self.backend.advance(world, left)?;
            self.stepping += platform::now() - began;
            (left, self.done) = (left - done, self.done + done);
            if self.stepping > PATIENCE {
                self.bar.get_or_insert_with(|| new_bar(self.total)).set_position(self.done);
            }
        }
        Ok(())
    }

    /// The time spent stepping.
    pub(super) fn stepping(&self) -> Duration {
        self.stepping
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
