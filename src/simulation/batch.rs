//! Generations being stepped on another thread.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
    mpsc::{Receiver, sync_channel},
};

use bevy::{
    platform::cell::SyncCell,
    tasks::{AsyncComputeTaskPool, Task, futures::check_ready},
};
use cellarium_engine::{Stepper, WorldError};

use super::{Goal, Scene, scene::Run, snapshot::Stepping};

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
    pub(super) stop: Option<WorldError>,
}

/// A task that steps a scene's worlds together, and shows its progress at most once a frame.
pub(super) struct Batch {
    task: Task<Finish>,
    progress: SyncCell<Receiver<Vec<Run>>>,
    signals: Arc<Signals>,
}

impl Batch {
    /// Starts on `generations`, of which at least one is stepped however soon it is stopped.
    pub(super) fn start(
        mut stepper: Stepper,
        scene: &Scene,
        generations: u64,
        goal: Option<Goal>,
    ) -> Self {
        let (show, progress) = sync_channel(1);
        let signals = Arc::new(Signals::default());
        let (from, needs_ages): (Vec<_>, _) = (
            scene
                .runs()
                .map(|(now, curve)| Run { now: now.clone(), curve: curve.clone() })
                .collect(),
            scene.appearance.needs_ages(),
        );
        let task = AsyncComputeTaskPool::get().spawn({
            let signals = signals.clone();
            async move {
                let mut runs: Vec<_> =
                    from.into_iter().map(|run| Stepping::from(run, needs_ages)).collect();
                let mut stop = None;
                for left in (0..generations).rev() {
                    stop = runs.iter_mut().try_for_each(|run| run.step(&mut stepper)).err();
                    let has_arrived = goal
                        .is_some_and(|goal| goal.is_reached(runs.iter().map(Stepping::progress)));
                    if left == 0
                        || has_arrived
                        || stop.is_some()
                        || signals.must_stop.load(Ordering::Relaxed)
                    {
                        break;
                    }
                    if signals.wants_snapshot.swap(false, Ordering::Relaxed) {
                        // If the last one is still unseen, this one is not needed.
                        let _ = show.try_send(runs.iter_mut().map(Stepping::snapshot).collect());
                    }
                }
                Finish { stepper, last: runs.iter_mut().map(Stepping::snapshot).collect(), stop }
            }
        });
        Self { task, progress: SyncCell::new(progress), signals }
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

impl Drop for Batch {
    fn drop(&mut self) {
        self.stop();
    }
}
