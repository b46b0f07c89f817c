//! Where the app keeps things for a person between runs.

use std::{
    fs,
    path::{Path, PathBuf},
};

use bevy::prelude::Resource;
use etcetera::BaseStrategy;

use crate::{disk, simulation::Report};

/// Without this resource, nothing is kept.
#[derive(Resource, Clone)]
pub(crate) struct Home {
    pub(crate) config: PathBuf,
    pub(crate) data: PathBuf,
}

impl Home {
    /// The system's usual places.
    pub(crate) fn find() -> Option<Self> {
        let base = etcetera::choose_base_strategy().ok()?;
        Some(Self {
            config: base.config_dir().join("cellarium"),
            data: base.data_dir().join("cellarium"),
        })
    }

    /// The folder of the person's own shelf.
    pub(super) fn shelf(&self) -> PathBuf {
        self.data.join("Starred")
    }
}

/// Moves a `file` that can't be read to a free name in `folder`, and says so.
pub(super) fn set_aside(
    what: &str,
    file: &Path,
    folder: &Path,
    cause: impl std::fmt::Display,
) -> Report {
    let name = file.file_stem().unwrap_or_default().to_string_lossy();
    let aside = disk::free_path(folder, &format!("{name}-damaged"), "ron");
    let place = if fs::rename(file, &aside).is_ok() { &aside } else { file };
    Report::Failure(format!(
        "{what} could not be read ({cause}). The file is kept as {}",
        place.display()
    ))
}
