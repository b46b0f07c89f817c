//! What a session needs of the system that it runs on.

use std::path::Path;

use cellarium_engine::Stepper;

use crate::{Backend, Preset, Problem, job::Task};

pub trait Host: Sync {
    /// Runs `task` in the background: on a thread, or in [slices](crate::job::Slices) of a page's frames.
    fn spawn(&self, task: Task);

    /// A new backend, which will step one world.
    fn backend(&self) -> Box<dyn Backend> {
        Box::<Stepper>::default()
    }

    /// The built-in patterns, which a link may name.
    fn presets(&self) -> &'static [Preset] {
        &[]
    }

    /// The bytes of a pattern file. A file that is too large may be cut off just past the limit.
    fn read_file(&self, path: &Path) -> Result<Vec<u8>, Problem>;

    fn read_standard_input(&self) -> Result<Vec<u8>, Problem>;
}
