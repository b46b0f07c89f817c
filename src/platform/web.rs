//! A page: jobs share its one thread with the frames, and it has no folders, dialogs or signals.

use std::{
    cell::RefCell,
    future,
    path::PathBuf,
    task::Poll,
    time::{Duration, SystemTime},
};

use bevy::{prelude::*, window::RequestRedraw};
use cellarium_session::{
    Problem,
    job::{Slices, Task},
};
use web_time::web::SystemTimeExt;

use super::{Home, now};

/// How much of a frame the jobs may take.
const SLICE: Duration = Duration::from_millis(8);

thread_local! {
    static JOBS: RefCell<Slices> = RefCell::default();
}

pub(super) fn spawn(task: Task) {
    JOBS.with_borrow_mut(|jobs| jobs.add(task));
    super::wake();
}

pub(super) fn let_jobs_run() {
    let deadline = now() + SLICE;
    JOBS.with_borrow_mut(|jobs| jobs.run_while(|| now() < deadline));
}

pub(super) fn run_jobs(mut redraw: MessageWriter<RequestRedraw>) {
    if !JOBS.with_borrow(Slices::is_empty) {
        let_jobs_run();
        redraw.write(RequestRedraw);
    }
}

/// A panic ends the whole page, wherever it is.
pub(crate) fn is_in_job() -> bool {
    false
}

/// It is looked at once a frame, and lasts at least one, so that the browser gets a turn.
pub(crate) async fn sleep(length: Duration) {
    let (end, mut has_waited) = (now() + length, false);
    let is_over = move |_: &mut std::task::Context| {
        if std::mem::replace(&mut has_waited, true) && now() >= end {
            Poll::Ready(())
        } else {
            Poll::Pending
        }
    };
    future::poll_fn(is_over).await
}

/// The browser paces a hidden page's frames by itself.
pub(crate) fn slow_down(_: Duration) {}

pub(crate) fn date() -> SystemTime {
    web_time::SystemTime::now().to_std()
}

pub(crate) fn thread_time() -> Duration {
    now()
}

pub(crate) fn cores() -> usize {
    1
}

pub(crate) struct SteppingThreads;

impl SteppingThreads {
    pub(crate) fn new(_: usize) -> Result<Self, Problem> {
        Ok(Self)
    }

    pub(crate) fn run<T>(&self, work: impl FnOnce() -> T) -> T {
        work()
    }
}

pub(crate) fn home() -> Option<Home> {
    None
}

pub(crate) fn temporary_folder() -> PathBuf {
    PathBuf::new()
}

fn no_files() -> Problem {
    Problem::new("a page can't reach your files")
}

pub(crate) fn pictures_folder() -> Result<PathBuf, Problem> {
    Err(no_files())
}

pub(crate) fn on_interrupt(_: impl FnMut()) -> Result<(), Problem> {
    Ok(())
}

pub(crate) fn on_menu_quit(_: &mut App, _: impl Fn()) {}

pub(crate) fn exit(_: i32) -> ! {
    std::process::abort()
}

pub(crate) mod dialog {
    use super::*;

    pub(crate) async fn open(_: Option<PathBuf>, _: bool) -> Result<Option<PathBuf>, Problem> {
        Err(no_files())
    }

    pub(crate) async fn save(
        _: Option<PathBuf>,
        _: String,
        _: &str,
    ) -> Result<Option<PathBuf>, Problem> {
        Err(no_files())
    }

    pub(crate) fn failure_log() -> Option<bevy::log::BoxedLayer> {
        None
    }

    pub(crate) fn announce(problem: &Problem) {
        error!("{problem}");
    }
}
