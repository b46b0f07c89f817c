//! Which file holds each work of this run, and when it is next to be written.
//!
//! A work's id is in its file's name, so only one run ever writes that file. A run may take over
//! another's, and deletes it only if it is still as it was when it was opened.

use std::{
    collections::HashMap,
    io, mem,
    path::PathBuf,
    sync::{Arc, Weak},
    time::{Duration, SystemTime},
};

use cellarium_formats::Pattern;
use cellarium_session::{Problem, Unsaved, Viewing, Work, WorkId};

use super::folder::{Folder, changed_at};
use crate::platform::{self, disk};

/// The least time between two writes of a work, and how many times as long as a write took that it is at least.
const PAUSE: Duration = Duration::from_secs(1);
const PAUSES_A_WRITE: u32 = 20;

pub(super) enum Order {
    Keep(Arc<Work>, Option<Viewing>),
    /// It is no longer in hand, and this is how it was last seen.
    Leave(Arc<Work>, Viewing),
    /// A file of the person's own holds it.
    Release(Arc<Work>),
    Delete(PathBuf),
}

impl Order {
    /// Brings any cells that it would write to the processor.
    pub(super) async fn fetch(&self) {
        match self {
            Self::Keep(work, _) | Self::Leave(work, _) => work.fetch().await,
            Self::Release(_) | Self::Delete(_) => {}
        }
    }

    pub(super) fn supersedes(&self, earlier: &Self) -> bool {
        matches!((self, earlier), (Self::Keep(new, _), Self::Keep(old, _)) if new.id == old.id)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Urgency {
    WhenDue,
    Now,
}

#[derive(Default)]
pub(super) struct Contents {
    pub(super) entries: Vec<Arc<Unsaved>>,
    /// The works that are only in memory, and why.
    pub(super) failures: Vec<(WorkId, Problem)>,
}

pub(super) struct Update {
    /// Unless they are as they were.
    pub(super) contents: Option<Contents>,
    pub(super) problems: Vec<Problem>,
    /// When the next write is due.
    pub(super) due: Option<Duration>,
}

pub(super) struct Store {
    folder: Folder,
    slots: HashMap<WorkId, Slot>,
    is_new: bool,
}

struct Slot {
    /// Weak, so that a work that has been written and left takes no memory.
    latest: Weak<Work>,
    unwritten: Option<Arc<Work>>,
    viewing: Option<Viewing>,
    due: Duration,
    file: Option<FileVersion>,
    failure: Option<(Arc<Unsaved>, Problem)>,
}

struct FileVersion {
    path: PathBuf,
    changed_at: SystemTime,
}

impl FileVersion {
    fn is_current(&self) -> bool {
        changed_at(&self.path) == Some(self.changed_at)
    }

    /// One that can't be deleted stays on the shelf, where the person can try.
    fn retire(self) {
        if self.is_current() {
            let _ = disk::delete(&self.path);
        }
    }
}

impl Store {
    pub(super) fn new(data: Option<PathBuf>) -> Self {
        Self { folder: Folder::in_data(data), slots: HashMap::new(), is_new: true }
    }

    /// Carries out `orders` and writes what is due.
    pub(super) fn update(&mut self, orders: Vec<Order>, urgency: Urgency) -> Update {
        let (mut has_changed, mut problems) = (mem::take(&mut self.is_new), Vec::new());
        if has_changed {
            problems = self.folder.take_in_recovery();
        }
        for order in orders {
            has_changed |= matches!(order, Order::Release(_) | Order::Delete(_));
            problems.extend(self.follow(order).err());
        }
        for slot in self.slots.values_mut() {
            if urgency == Urgency::Now || slot.due <= platform::now() {
                has_changed |= slot.write(&self.folder);
            }
        }
        let waiting = self.slots.values().filter(|slot| slot.unwritten.is_some());
        let due = waiting.map(|slot| slot.due).min();
        Update { contents: has_changed.then(|| self.contents()), problems, due }
    }

    fn follow(&mut self, order: Order) -> Result<(), Problem> {
        match order {
            Order::Keep(work, viewing) => {
                let mut slot = self.slots.remove(&work.id).unwrap_or_else(|| self.slot_for(&work));
                let is_written = slot.is_of(&work)
                    && slot.unwritten.is_none()
                    && slot.file.as_ref().is_some_and(FileVersion::is_current);
                (slot.latest, slot.viewing) = (Arc::downgrade(&work), viewing.or(slot.viewing));
                let id = work.id;
                slot.unwritten = (!is_written).then_some(work);
                self.slots.insert(id, slot);
            }
            Order::Leave(work, viewing) => {
                let Some(slot) = self.slots.get_mut(&work.id) else { return Ok(()) };
                let has_moved = slot.viewing.replace(viewing) != Some(viewing);
                if has_moved && slot.is_of(&work) && !work.is_as_opened {
                    slot.unwritten = Some(work);
                }
                slot.due = platform::now();
            }
            Order::Release(work) => self.forget(|slot| slot.is_of(&work)),
            Order::Delete(path) => {
                self.forget(|slot| slot.paths().any(|own| *own == path));
                match disk::delete(&path) {
                    Err(error) if disk::exists(&path) => {
                        return Err(undeleted(&error).about(path.display()));
                    }
                    _ => {}
                }
            }
        }
        Ok(())
    }

    fn forget(&mut self, is_done: impl Fn(&Slot) -> bool) {
        let done = self.slots.extract_if(|_, slot| is_done(slot));
        done.filter_map(|(_, slot)| slot.file).for_each(FileVersion::retire);
    }

    /// A work that was opened from the shelf takes the place of that entry.
    fn slot_for(&mut self, work: &Arc<Work>) -> Slot {
        let mut slot = Slot {
            latest: Weak::new(),
            unwritten: None,
            viewing: None,
            due: platform::now(),
            file: None,
            failure: None,
        };
        let Some(origin) = &work.origin else { return slot };
        if origin.in_memory.is_some() {
            let is_origin = |slot: &Slot| {
                slot.failure.as_ref().is_some_and(|(entry, _)| Arc::ptr_eq(entry, origin))
            };
            let earlier = self.slots.extract_if(|_, slot| is_origin(slot)).next();
            slot.file = earlier.and_then(|(_, earlier)| earlier.file);
        } else {
            slot.file =
                Some(FileVersion { path: origin.path.clone(), changed_at: origin.changed_at });
            if work.is_as_opened {
                slot.latest = Arc::downgrade(work);
            }
        }
        slot
    }

    fn contents(&self) -> Contents {
        let failed =
            || self.slots.iter().filter_map(|(&id, slot)| Some((id, slot, slot.failure.as_ref()?)));
        let is_outdated = |entry: &Unsaved| {
            failed().any(|(_, slot, _)| slot.paths().any(|path| *path == entry.path))
        };
        let on_disk = self.folder.list().filter(|entry| !is_outdated(entry)).map(Arc::new);
        let mut entries: Vec<_> =
            on_disk.chain(failed().map(|(.., (entry, _))| entry.clone())).collect();
        entries.sort_by_key(|entry| std::cmp::Reverse(entry.changed_at));
        let failures = failed().map(|(id, _, (_, problem))| (id, problem.clone())).collect();
        Contents { entries, failures }
    }
}

fn undeleted(error: &io::Error) -> Problem {
    Problem::new(format!("could not be deleted: {}", error.kind()))
}

impl Slot {
    fn is_of(&self, work: &Arc<Work>) -> bool {
        self.latest.ptr_eq(&Arc::downgrade(work))
    }

    fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        let failed = self.failure.iter().map(|(entry, _)| &entry.path);
        self.file.iter().map(|file| &file.path).chain(failed)
    }

    /// Writes the work if it is waiting, and says whether the shelf looks any different for that.
    fn write(&mut self, folder: &Folder) -> bool {
        let Some(work) = self.unwritten.clone() else { return false };
        let (began, pattern) = (platform::now(), work.pattern(self.viewing));
        let path = folder.path_of(&work.title, work.id);
        let outcome = folder.make().and_then(|()| save(path.clone(), &pattern));
        self.due = platform::now() + PAUSE.max(PAUSES_A_WRITE * (platform::now() - began));
        match outcome {
            Ok(file) => {
                self.file
                    .replace(file)
                    .filter(|old| old.path != path)
                    .into_iter()
                    .for_each(FileVersion::retire);
                (self.unwritten, self.failure) = (None, None);
                true
            }
            // Trying again in vain changes nothing on the shelf.
            Err(_) if self.holds_in_memory(&pattern) => false,
            Err(problem) => {
                let (title, in_memory) = (work.title.clone(), Some(pattern.into()));
                let entry = Unsaved { title, path, changed_at: platform::date(), in_memory };
                self.failure = Some((entry.into(), problem));
                true
            }
        }
    }

    fn holds_in_memory(&self, pattern: &Pattern) -> bool {
        self.failure.as_ref().is_some_and(|(entry, _)| entry.in_memory.as_deref() == Some(pattern))
    }
}

fn save(path: PathBuf, pattern: &Pattern) -> Result<FileVersion, Problem> {
    disk::save_pattern(&path, pattern)?;
    Ok(FileVersion { changed_at: changed_at(&path).unwrap_or(SystemTime::UNIX_EPOCH), path })
}
