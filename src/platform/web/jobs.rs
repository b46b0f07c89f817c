//! Jobs share the page's one thread with its frames. They run in slices, with the browser's turn between.

use std::{
    cell::{Cell, RefCell},
    future,
    task::{Context, Poll},
    time::Duration,
};

use cellarium_session::job::{Slices, Task};
use wasm_bindgen_futures::{JsFuture, spawn_local};

use super::page;
use crate::platform::{now, wake};

/// The longest that input and frames wait for the jobs, if each yields as it should.
const SLICE: Duration = Duration::from_millis(6);
/// How often jobs that are waiting for something are looked at.
const POLL_MILLISECONDS: u32 = 4;

thread_local! {
    static RUNNING: RefCell<Slices> = RefCell::default();
    /// Apart from those, since a job may start another.
    static NEW: RefCell<Vec<Task>> = RefCell::default();
    static IS_PUMPING: Cell<bool> = Cell::default();
}

pub(in crate::platform) fn spawn(task: Task) {
    NEW.with_borrow_mut(|new| new.push(task));
    if !IS_PUMPING.replace(true) {
        spawn_local(pump());
    }
}

async fn pump() {
    let mut has_more = true;
    while !RUNNING.with_borrow(Slices::is_empty) || !NEW.with_borrow(Vec::is_empty) {
        let _ = JsFuture::from(page::next_turn(if has_more { 0 } else { POLL_MILLISECONDS })).await;
        has_more = run_slice();
    }
    IS_PUMPING.set(false);
}

pub(in crate::platform) fn let_jobs_run() {
    run_slice();
}

/// Returns whether any job could have gone on.
fn run_slice() -> bool {
    let deadline = now() + SLICE;
    RUNNING.with_borrow_mut(|jobs| {
        for task in NEW.take() {
            jobs.add(async {
                task.into_future().await;
                wake();
            });
        }
        jobs.run_while(|| now() < deadline)
    })
}

/// It lasts until the next slice at least, so that the browser gets a turn.
pub(crate) async fn sleep(length: Duration) {
    let (end, mut has_waited) = (now() + length, false);
    let is_over =
        move |_: &mut Context| match std::mem::replace(&mut has_waited, true) && now() >= end {
            true => Poll::Ready(()),
            false => Poll::Pending,
        };
    future::poll_fn(is_over).await
}
