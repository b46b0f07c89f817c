//! What a device that steps worlds must do.

use std::{any::Any, pin::Pin};

use crate::{Ageing, Census, CountSample, Universe};

/// A future that stays on the thread where it was made.
pub type LocalFuture<'a, T> = Pin<Box<dyn Future<Output = T> + 'a>>;

/// Why a device can't step a world, or can't go on.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct DeviceError(pub String);

/// What kind of graphics device one is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeviceClass {
    /// A driver that runs on the processor.
    Software,
    /// One that shares the processor's memory, or does not say.
    Integrated,
    Discrete,
}

/// What a device counts of one generation.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    pub population: u64,
    /// As [`Census::amount`].
    pub amount: f64,
    /// Equal cells have equal hashes, on any device.
    pub hash: u64,
}

/// What the panels show of a world, without its cells.
pub struct Totals {
    pub census: Census,
    pub counts: CountSample,
}

impl Totals {
    /// Surveys `world` on the processor.
    pub fn of(world: &Universe) -> Self {
        let census = world.census();
        Self { counts: CountSample::of(world, &census), census }
    }
}

/// Cells on a device, which never change.
pub trait Remote: Any + Send + Sync {
    /// Copies them into `bytes`, laid out as the processor has them.
    fn read<'a>(&'a self, bytes: &'a mut [u8]) -> LocalFuture<'a, Result<(), DeviceError>>;

    /// The same, holding up this thread. It fails where no thread can wait.
    fn read_now(&self, bytes: &mut [u8]) -> Result<(), DeviceError>;
}

/// Steps worlds on a device. It takes any world, and uploads the cells unless they are there already.
/// If a call fails, the world and its ages are left as they were.
pub trait Accelerator: Send + Sync {
    fn class(&self) -> DeviceClass;

    /// Checks that it could step `world`.
    fn check(&self, world: &Universe) -> Result<(), DeviceError>;

    /// Advances `world` and any `ages` by at least one generation and at most `most`. Returns the
    /// tally of each generation if it `tallies_each`, and otherwise of the last.
    fn advance<'a>(
        &'a mut self,
        world: &'a mut Universe,
        ages: &'a mut Option<Ageing>,
        most: u64,
        tallies_each: bool,
    ) -> LocalFuture<'a, Result<(u64, Vec<Tally>), DeviceError>>;

    fn totals<'a>(
        &'a mut self,
        world: &'a Universe,
    ) -> LocalFuture<'a, Result<Totals, DeviceError>>;
}
