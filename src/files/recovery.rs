//! Saves unsaved work in the background, and offers what an earlier run left.
//!
//! Each run has a folder of its own, and holds a lock on a file beside it for as long as it lives.
//! The system lets go of that however the run ends, so a folder whose lock is free was left behind.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
    sync::{
        Arc, Mutex,
        mpsc::{Receiver, RecvTimeoutError, Sender, channel},
    },
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use bevy::{
    platform::cell::SyncCell,
    prelude::*,
    tasks::{IoTaskPool, Task, futures::check_ready},
    window::RequestRedraw,
};
use cellarium_formats::{RonFile, Viewpoint};

use super::{Home, home::set_aside, lock};
use crate::{
    disk,
    problem::Problem,
    simulation::{Action, Report, Scene, Simulation},
    source::Source,
    view::camera::Rig,
};

/// The least time between saves, and how many times as long as a save took that it is at least.
const PAUSE: Duration = Duration::from_secs(3);
const PAUSES_A_SAVE: u32 = 20;
/// Work that so many later runs have also left is deleted.
const MOST_LEFT: usize = 10;

/// One run's folder, while this run holds its lock.
struct Locker {
    folder: PathBuf,
    lock: File,
}

/// What the saver is to do next. Only the latest matters.
#[derive(Default)]
struct Orders {
    /// The work, or none once it is safe in a file of the person's own.
    work: Option<Option<(Scene, Viewpoint)>>,
    /// An earlier run's, to be deleted once its work is in ours.
    taken_over: Option<Locker>,
}

#[derive(Resource)]
pub(super) struct Recovery {
    orders: Arc<Mutex<Orders>>,
    /// Dropping the sender has the saver finish and end.
    saver: Option<(Sender<()>, JoinHandle<()>)>,
    failures: SyncCell<Receiver<Problem>>,
    /// The staging, the edits and the generation of the work that was last handed over.
    handed_over: Option<(u64, u64, u64)>,
    search: Option<Task<(Option<Locker>, Vec<Report>)>>,
    offered: Option<Locker>,
}

impl Locker {
    fn take(folder: PathBuf) -> Result<Self, Problem> {
        let path = folder.with_extension("lock");
        disk::make_folder_of(&path)?;
        let lock = File::create(&path)?;
        lock.try_lock()?;
        Ok(Self { folder, lock })
    }

    fn file(&self) -> PathBuf {
        self.folder.join("work.ron")
    }

    /// What can't be deleted is only offered again.
    fn delete(self) {
        let _ = fs::remove_dir_all(&self.folder);
        drop(self.lock);
        let _ = fs::remove_file(self.folder.with_extension("lock"));
    }
}

/// The latest work that was left in `root` and can be read, and what to say of it and of any that can't.
fn search(root: &Path) -> (Option<Locker>, Vec<Report>) {
    let folders = fs::read_dir(root)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
        .filter(|path| path.is_dir());
    let mut left: Vec<_> = folders.filter_map(|folder| Locker::take(folder).ok()).collect();
    left.sort_by_cached_key(|locker| {
        fs::metadata(locker.file()).and_then(|file| file.modified()).ok()
    });
    left.drain(..left.len().saturating_sub(MOST_LEFT)).for_each(Locker::delete);
    let mut reports = Vec::new();
    while let Some(locker) = left.pop() {
        let path = locker.file();
        let read =
            || Ok::<_, Problem>(RonFile::decode(&fs::read(&path)?)?.pattern(&mut Vec::new())?);
        match path.exists().then(read) {
            Some(Ok(pattern)) => {
                let name =
                    if pattern.name.is_empty() { pattern.rule.to_string() } else { pattern.name };
                let title = format!(
                    "{}, at generation {}",
                    name.chars().take(80).collect::<String>(),
                    indicatif::HumanCount(pattern.generation)
                );
                reports.push(Report::Recoverable { title, path });
                return (Some(locker), reports);
            }
            Some(Err(cause)) => reports.push(set_aside("your unsaved work", &path, root, cause)),
            None => {}
        }
        if !path.exists() {
            locker.delete();
        }
    }
    (None, reports)
}

fn save(
    root: &Path,
    own: &mut Option<Locker>,
    Orders { work, taken_over }: Orders,
) -> Result<(), Problem> {
    match work {
        Some(Some((scene, camera))) => {
            let locker = match own {
                Some(locker) => locker,
                None => {
                    own.insert(Locker::take(root.join(format!("{:016x}", rand::random::<u64>())))?)
                }
            };
            disk::make_folder_of(&locker.file())?;
            disk::save_pattern(&locker.file(), &scene.saved(camera))?;
        }
        Some(None) => own.take().into_iter().for_each(Locker::delete),
        None => {}
    }
    taken_over.into_iter().for_each(Locker::delete);
    Ok(())
}

fn serve(root: &Path, orders: &Mutex<Orders>, woken: &Receiver<()>, fail: &Sender<Problem>) {
    let (mut own, mut has_failed) = (None, false);
    let mut carry_out = || {
        let orders = std::mem::take(&mut *lock(orders));
        let failure = save(root, &mut own, orders).err();
        // One that fails again and again is told of once.
        let is_news = !std::mem::replace(&mut has_failed, failure.is_some());
        failure.filter(|_| is_news).into_iter().for_each(|problem| drop(fail.send(problem)));
    };
    while woken.recv().is_ok() {
        loop {
            let began = Instant::now();
            carry_out();
            let (until, mut has_more) =
                (Instant::now() + PAUSE.max(PAUSES_A_SAVE * began.elapsed()), false);
            loop {
                match woken.recv_timeout(until.saturating_duration_since(Instant::now())) {
                    Ok(()) => has_more = true,
                    Err(RecvTimeoutError::Timeout) => break,
                    Err(RecvTimeoutError::Disconnected) => return carry_out(),
                }
            }
            if !has_more {
                break;
            }
        }
    }
}

pub(super) fn begin(mut commands: Commands, home: If<Res<Home>>) {
    let (root, orders) = (home.data.join("recovery"), Arc::<Mutex<Orders>>::default());
    let ((wake, woken), (fail, failures)) = (channel(), channel());
    let saver = thread::spawn({
        let (root, orders) = (root.clone(), orders.clone());
        move || serve(&root, &orders, &woken, &fail)
    });
    commands.insert_resource(Recovery {
        orders,
        saver: Some((wake, saver)),
        failures: SyncCell::new(failures),
        handed_over: None,
        search: Some(IoTaskPool::get().spawn(async move { search(&root) })),
        offered: None,
    });
}

impl Recovery {
    fn order(&self, change: impl FnOnce(&mut Orders)) {
        change(&mut lock(&self.orders));
        self.saver.iter().for_each(|(wake, _)| _ = wake.send(()));
    }

    #[cfg(test)]
    pub(super) fn is_searching(&self) -> bool {
        self.search.is_some()
    }

    /// Waits for the last save.
    fn finish(&mut self) {
        if let Some((wake, saver)) = self.saver.take() {
            drop(wake);
            let _ = saver.join();
        }
    }
}

impl Drop for Recovery {
    fn drop(&mut self) {
        self.finish();
    }
}

pub(super) fn keep(
    recovery: If<ResMut<Recovery>>,
    (simulation, rig): (Res<Simulation>, Res<Rig>),
    (mut actions, exits): (MessageReader<Action>, MessageReader<AppExit>),
    mut reports: MessageWriter<Report>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    let (recovery, scene) = (recovery.0.into_inner(), simulation.scene());
    if let Some(search) = &mut recovery.search {
        redraw.write(RequestRedraw);
        if let Some((offered, found)) = check_ready(search) {
            (recovery.search, recovery.offered) = (None, offered);
            reports.write_batch(found);
        }
    }
    for action in actions.read() {
        match action {
            Action::DiscardRecovery => recovery.offered.take().into_iter().for_each(Locker::delete),
            Action::Saved { edits, .. }
                if recovery.handed_over.is_some_and(|(staging, kept, _)| {
                    (staging, kept) == (scene.staging, *edits)
                }) =>
            {
                recovery.order(|orders| orders.work = Some(None));
            }
            _ => {}
        }
    }
    let state = Some((scene.staging, scene.edits, scene.now.world.generation()));
    if scene.is_edited() && std::mem::replace(&mut recovery.handed_over, state) != state {
        let taken_over = recovery.offered.take_if(|_| matches!(scene.source, Source::Recovered));
        recovery.order(|orders| {
            *orders = Orders {
                work: Some(Some((scene.clone(), rig.viewpoint()))),
                taken_over: taken_over.or(orders.taken_over.take()),
            }
        });
    }
    reports.write_batch(recovery.failures.get().try_iter().map(|problem| {
        Report::Failure(format!("unsaved work can't be kept for next time: {problem}"))
    }));
    if !exits.is_empty() {
        recovery.finish();
    }
}
