//! What a session needs of the system that it runs on.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use cellarium_engine::{Accelerator, DeviceError, TableRule};

use crate::{Preset, Problem, job::Task};

/// The folders that hold rule files.
#[derive(Default)]
pub struct RuleFolders {
    /// The person's.
    pub own: Vec<PathBuf>,
    /// Golly's.
    pub installed: Vec<PathBuf>,
}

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

    fn has_file(&self, _path: &Path) -> bool {
        false
    }

    /// What is directly in `folder`.
    fn list_folder(&self, _folder: &Path) -> Vec<PathBuf> {
        Vec::new()
    }

    fn rule_folders(&self) -> RuleFolders {
        RuleFolders::default()
    }

    /// Keeps a table that the person has opened, for any pattern that names it later.
    fn give_table(&self, _table: TableRule) {}

    fn given_tables(&self) -> Vec<TableRule> {
        Vec::new()
    }
}
