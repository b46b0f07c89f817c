//! Notices when another program changes the open file.
//!
//! It polls by name, which follows editors that save by renaming and works on network folders.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
    thread,
    time::{Duration, SystemTime},
};

use bevy::{
    prelude::*,
    winit::{EventLoopProxyWrapper, WinitUserEvent},
};

use super::lock;

const INTERVAL: Duration = Duration::from_millis(150);

/// A file's time and length, if it exists.
pub(super) type Stamp = Option<(SystemTime, u64)>;

pub(super) fn stamp(path: &Path) -> Stamp {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

struct Watch {
    path: PathBuf,
    known: Stamp,
    last_seen: Stamp,
    has_changed: bool,
}

impl Watch {
    /// A change must hold for two looks, so a half-written file is not read.
    fn is_news(&mut self, seen: Stamp) -> bool {
        let is_news = seen.is_some() && seen == self.last_seen && seen != self.known;
        if is_news {
            (self.known, self.has_changed) = (seen, true);
        }
        self.last_seen = seen;
        is_news
    }
}

/// Watches one file from a thread of its own, which wakes a sleeping window.
#[derive(Resource)]
pub(super) struct Watcher(Arc<Mutex<Option<Watch>>>);

impl FromWorld for Watcher {
    fn from_world(world: &mut World) -> Self {
        let event_loop =
            world.get_resource::<EventLoopProxyWrapper>().map(|proxy| (**proxy).clone());
        let watch = Arc::default();
        let while_wanted = Arc::downgrade(&watch);
        thread::spawn(move || {
            while let Some(watcher) = while_wanted.upgrade().map(Self) {
                if let (true, Some(event_loop)) = (watcher.look(), &event_loop) {
                    // This fails only once the window has closed.
                    let _ = event_loop.send_event(WinitUserEvent::WakeUp);
                }
                thread::sleep(INTERVAL);
            }
        });
        Self(watch)
    }
}

impl Watcher {
    /// Whether there is news. A network folder may be slow to answer, so the lock is not held meanwhile.
    fn look(&self) -> bool {
        let Some(path) = lock(&self.0).as_ref().map(|watch| watch.path.clone()) else {
            return false;
        };
        let seen = stamp(&path);
        lock(&self.0).as_mut().is_some_and(|watch| watch.path == path && watch.is_news(seen))
    }

    /// Whether `path` has changed since this was last asked about it.
    pub(super) fn has_changed(&self, path: Option<&PathBuf>) -> bool {
        let mut watch = lock(&self.0);
        if watch.as_ref().map(|watch| &watch.path) != path {
            *watch = path.map(|path| Watch {
                path: path.clone(),
                known: stamp(path),
                last_seen: None,
                has_changed: false,
            });
        }
        watch.as_mut().is_some_and(|watch| std::mem::take(&mut watch.has_changed))
    }

    /// Takes the file as it now stands to be known.
    pub(super) fn forget(&self) {
        *lock(&self.0) = None;
    }
}
