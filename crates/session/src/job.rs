//! Background work, with progress and cancel.
//!
//! A job's work is an async function that calls [`yield_now`] between short pieces. A desktop gives
//! it a thread, where a yield costs next to nothing. A page, which has one thread, runs it in [`Slices`].

use std::{
    collections::VecDeque,
    future::poll_fn,
    pin::{Pin, pin},
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering},
    },
    task::{Context, Poll, Wake, Waker},
};

pub use cellarium_engine::lock;
pub use futures_lite::future::yield_now;

use crate::{Host, Problem};

/// What a job ends with if its work panics, or can't be started.
pub const ABORTED: &str = "something went wrong inside Cellarium, so that was not done";

/// What is being done, and the share of it that is finished.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Progress {
    pub doing: &'static str,
    pub share: f32,
}

/// Takes the progress of some work. An error from it cancels the work.
pub type OnProgress<'a> = &'a mut dyn FnMut(Progress) -> Result<(), Problem>;

/// What work ends with when it is cancelled.
pub fn cancellation() -> Problem {
    Problem::new("cancelled, so nothing was saved")
}

/// Work that is under way, which will give a `T` and meanwhile reports a `P`. Dropping it cancels it.
pub struct Job<T, P = Progress> {
    outcome: Arc<Mutex<Option<Result<T, Problem>>>>,
    worker: Arc<Worker<P>>,
}

/// The work's own side of a [`Job`].
pub struct Worker<P = Progress> {
    is_cancelled: AtomicBool,
    is_watched: AtomicBool,
    progress: Mutex<Option<P>>,
}

type LocalFuture = Pin<Box<dyn Future<Output = ()>>>;

/// A job's work, for a [`Host`] to run. Its future is made where it runs, so that need not be `Send`.
pub struct Task(Box<dyn FnOnce() -> LocalFuture + Send>);

impl Task {
    pub fn into_future(self) -> LocalFuture {
        self.0()
    }
}

/// Fills in a job's outcome, even if its work is dropped half way.
struct OutcomeSlot<T>(Arc<Mutex<Option<Result<T, Problem>>>>, Option<Result<T, Problem>>);

impl<T> Drop for OutcomeSlot<T> {
    fn drop(&mut self) {
        *lock(&self.0) = Some(self.1.take().unwrap_or_else(|| Err(Problem::new(ABORTED))));
    }
}

impl<T: Send + 'static, P: Send + 'static> Job<T, P> {
    pub fn start(
        host: &dyn Host,
        work: impl AsyncFnOnce(&Worker<P>) -> Result<T, Problem> + Send + 'static,
    ) -> Self {
        let (is_cancelled, is_watched, progress) = Default::default();
        let worker = Arc::new(Worker { is_cancelled, is_watched, progress });
        let job = Self { outcome: Arc::default(), worker: worker.clone() };
        let slot = OutcomeSlot(job.outcome.clone(), None);
        host.spawn(Task(Box::new(move || {
            Box::pin(async move {
                let mut slot = slot;
                slot.1 = Some(work(&worker).await);
            })
        })));
        job
    }
}

impl<T, P> Job<T, P> {
    /// How the work ended, once it has. That is given only once.
    pub fn take_outcome(&self) -> Option<Result<T, Problem>> {
        lock(&self.outcome).take()
    }

    /// The outcome of the job in `slot`, which is emptied if there is one.
    pub fn finish(slot: &mut Option<Self>) -> Option<Result<T, Problem>> {
        slot.as_ref()?.take_outcome().inspect(|_| *slot = None)
    }

    /// What the work has reported since this was last called.
    pub fn take_progress(&self) -> Option<P> {
        self.worker.is_watched.store(true, Ordering::Relaxed);
        lock(&self.worker.progress).take()
    }

    /// Asks the work to end soon. It still gives an outcome.
    pub fn cancel(&self) {
        self.worker.is_cancelled.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.worker.is_cancelled()
    }
}

impl<T, P> Drop for Job<T, P> {
    fn drop(&mut self) {
        self.cancel();
    }
}

impl<P> Worker<P> {
    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Ordering::Relaxed)
    }

    /// Reports `progress`, and fails if the job has been cancelled.
    pub fn report(&self, progress: P) -> Result<(), Problem> {
        *lock(&self.progress) = Some(progress);
        if self.is_cancelled() { Err(cancellation()) } else { Ok(()) }
    }

    /// Runs `work`, and drops it at its next yield if the job is cancelled.
    pub async fn until_cancelled<T>(&self, work: impl Future<Output = T>) -> Result<T, Problem> {
        let mut work = pin!(work);
        let poll = |context: &mut Context| match self.is_cancelled() {
            true => Poll::Ready(Err(cancellation())),
            false => work.as_mut().poll(context).map(Ok),
        };
        poll_fn(poll).await
    }

    /// Whether the owner has polled for progress since the last call, so a costly report is worth making.
    pub fn is_awaited(&self) -> bool {
        self.is_watched.swap(false, Ordering::Relaxed)
    }
}

/// Runs tasks by turns on the caller's thread.
#[derive(Default)]
pub struct Slices(VecDeque<LocalFuture>);

/// Tells a task that has only yielded from one that is waiting for something.
#[derive(Default)]
struct Yielded(AtomicBool);

impl Wake for Yielded {
    fn wake(self: Arc<Self>) {
        self.0.store(true, Ordering::Relaxed);
    }
}

impl Slices {
    /// It goes first, since most tasks are short and someone is waiting for them.
    pub fn add(&mut self, task: impl Future<Output = ()> + 'static) {
        self.0.push_front(Box::pin(task));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Works for as long as there is work and `has_time`, and returns whether there is more. A task
    /// keeps its turn until the time is up, so that one that yields often gets no less than the others.
    pub fn run_while(&mut self, mut has_time: impl FnMut() -> bool) -> bool {
        let yielded = Arc::<Yielded>::default();
        let waker = Waker::from(yielded.clone());
        for _ in 0..self.0.len() {
            let Some(mut task) = self.0.pop_front() else { break };
            while task.as_mut().poll(&mut Context::from_waker(&waker)).is_pending() {
                let is_waiting = !yielded.0.swap(false, Ordering::Relaxed);
                if is_waiting || !has_time() {
                    self.0.push_back(task);
                    if is_waiting {
                        break;
                    }
                    return true;
                }
            }
            if !has_time() {
                return !self.0.is_empty();
            }
        }
        false
    }
}
