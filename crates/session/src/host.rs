//! What a session needs of the system that it runs on.

use std::{path::Path, time::Duration};

use cellarium_engine::{Accelerator, DeviceError};

use crate::{Preset, Problem, job::Task};

pub trait Host: Sync {
    /// Runs `task` in the background: on a thread, or in [slices](crate::job::Slices) of a page's frames.
    fn spawn(&self, task: Task);

    /// The time since any fixed moment.
    fn now(&self) -> Duration;

    /// A new stepper on the graphics device, for one world.
    fn accelerator(&self) -> Result<Box<dyn Accelerator>, DeviceError>;

    /// The built-in patterns, which a link may name.
    fn presets(&self) -> &'static [Preset] {
        &[]
    }

    /// The bytes of a pattern file. A file that is too large may be cut off just past the limit.
    fn read_file(&self, path: &Path) -> Result<Vec<u8>, Problem>;

    fn read_standard_input(&self) -> Result<Vec<u8>, Problem>;
}
