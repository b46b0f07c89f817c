//! Notices when another program changes the open file, or the file of its rule.
//!
//! It polls by name, which follows editors that save by renaming and works on network folders.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use bevy::prelude::Resource;
use cellarium_session::job::Job;

use crate::platform::{self, disk};

const INTERVAL: Duration = Duration::from_millis(150);

#[derive(Resource, Default)]
pub(super) struct Watchers {
    pub(super) pattern: Watcher,
    pub(super) table: Watcher,
}

/// A file, and a job that reports each change to it.
#[derive(Default)]
pub(super) struct Watcher(Option<(PathBuf, Job<(), ()>)>);

impl Watcher {
    /// Whether `path` has changed since this was last asked about it.
    pub(super) fn has_changed(&mut self, path: Option<&Path>) -> bool {
        if self.0.as_ref().map(|(watched, _)| watched.as_path()) != path {
            self.0 = path.map(|path| (path.to_owned(), watch(path.to_owned())));
        }
        self.0.as_ref().is_some_and(|(_, job)| job.take_progress().is_some())
    }

    /// Takes the file as it now stands to be known.
    pub(super) fn forget(&mut self) {
        self.0 = None;
    }
}

fn watch(path: PathBuf) -> Job<(), ()> {
    let (mut known, mut last_seen) = (disk::version(&path), None);
    platform::start(async move |worker| {
        while !worker.is_cancelled() {
            platform::sleep(INTERVAL).await;
            let seen = disk::version(&path);
            // A change must hold for two looks, so a half-written file is not read.
            if seen.is_some() && seen == last_seen && seen != known {
                known = seen;
                worker.report(())?;
                platform::wake();
            }
            last_seen = seen;
        }
        Ok(())
    })
}
