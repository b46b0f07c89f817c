//! Generations being stepped on another thread.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
    mpsc::{Receiver, SyncSender, sync_channel},
};

use bevy::{
    platform::cell::SyncCell,
    tasks::{AsyncComputeTaskPool, Task, futures::check_ready},
};
use cellarium_engine::Stepper;

use super::{
    Goal, Scene,
    scene::Run,
    snapshot::{Stepping, Upkeep},
};
use crate::problem::Problem;

#[derive(Default)]
struct Signals {
    must_stop: AtomicBool,
    wants_snapshot: AtomicBool,
}

/// What a batch hands back.
pub(super) struct Finish {
    pub(super) stepper: Stepper,
    pub(super) last: Vec<Run>,
    /// Why the world can go no further.
    pub(super) stop: Option<Problem>,
}

/// A task that steps a scene's worlds together, and shows its progress at most once a frame.
pub(super) struct Batch {
    task: Task<Finish>,
    progress: SyncCell<Receiver<Vec<Run>>>,
    signals: Arc<Signals>,
    /// The generation that it is going to, if it is not just playing.
    pub(super) sought: Option<u64>,
}

/// What a batch is to do.
#[derive(Clone, Copy)]
pub(super) enum Course {
    /// So many generations, of which at least one is stepped however soon it is stopped.
    Play(u64, Option<Goal>),
    /// To a generation of the timeline, with nothing shown on the way.
    Seek(u64),
}

impl Batch {
    pub(super) fn start(
        mut stepper: Stepper,
        scene: &Scene,
        course: Course,
        upkeep: Upkeep,
    ) -> Self {
        let (show, progress) = sync_channel(1);
        let signals = Arc::new(Signals::default());
        let from = scene.cloned_runs();
        let task = AsyncComputeTaskPool::get().spawn({
            let signals = signals.clone();
            async move {
                let mut runs = Vec::new();
                let outcome = match course {
                    Course::Play(generations, goal) => {
                        runs.extend(from.into_iter().map(|run| Stepping::from(run, upkeep)));
                        play(&mut runs, &mut stepper, (generations, goal), &signals, &show)
                    }
                    Course::Seek(goal) => {
                        let goes_on = |_| !signals.must_stop.load(Ordering::Relaxed);
                        seek(from, goal, upkeep, &mut stepper, goes_on).map(|sought| runs = sought)
                    }
                };
                Finish {
                    stepper,
                    last: runs.iter_mut().map(Stepping::snapshot).collect(),
                    stop: outcome.err(),
                }
            }
        });
        let sought = if let Course::Seek(goal) = course { Some(goal) } else { None };
        Self { task, progress: SyncCell::new(progress), signals, sought }
    }

    /// Ends the batch after the generation in hand.
    pub(super) fn stop(&self) {
        self.signals.must_stop.store(true, Ordering::Relaxed);
    }

    /// How the batch ended, once it has.
    pub(super) fn finish(&mut self) -> Option<Finish> {
        check_ready(&mut self.task)
    }

    /// A generation on the way, if there is a new one.
    pub(super) fn progress(&mut self) -> Option<Vec<Run>> {
        self.signals.wants_snapshot.store(true, Ordering::Relaxed);
        self.progress.get().try_recv().ok()
    }
}

fn play(
    runs: &mut [Stepping],
    stepper: &mut Stepper,
    (generations, goal): (u64, Option<Goal>),
    signals: &Signals,
    show: &SyncSender<Vec<Run>>,
) -> Result<(), Problem> {
    for left in (0..generations).rev() {
        runs.iter_mut().try_for_each(|run| run.step(stepper))?;
        let has_arrived =
            goal.is_some_and(|goal| goal.is_reached(runs.iter().map(Stepping::progress)));
        if left == 0 || has_arrived || signals.must_stop.load(Ordering::Relaxed) {
            break;
        }
        if signals.wants_snapshot.swap(false, Ordering::Relaxed) {
            // If the last one is still unseen, this one is not needed.
            let _ = show.try_send(runs.iter_mut().map(Stepping::snapshot).collect());
        }
    }
    Ok(())
}

/// The runs at `goal`, or none if `goes_on`, which is told each generation on the way, says to stop.
pub(super) fn seek(
    from: Vec<Run>,
    goal: u64,
    upkeep: Upkeep,
    stepper: &mut Stepper,
    mut goes_on: impl FnMut(u64) -> bool,
) -> Result<Vec<Stepping>, Problem> {
    let mut runs = from
        .into_iter()
        .map(|run| Stepping::towards(run, goal, upkeep))
        .collect::<Result<Vec<_>, _>>()?;
    for run in &mut runs {
        while run.progress().0 < goal {
            if !goes_on(run.progress().0) {
                return Ok(Vec::new());
            }
            run.step(stepper)?;
        }
    }
    Ok(runs)
}

impl Drop for Batch {
    fn drop(&mut self) {
        self.stop();
    }
}
