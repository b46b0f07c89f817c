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
use cellarium_engine::{Stepper, World};

use super::Snapshot;

#[derive(Default)]
struct Signals {
    must_stop: AtomicBool,
    wants_snapshot: AtomicBool,
}

/// A task that steps a world, and shows its progress at most once a frame.
pub(super) struct Batch {
    task: Task<(Stepper, Snapshot)>,
    progress: SyncCell<Receiver<Snapshot>>,
    signals: Arc<Signals>,
}

impl Batch {
    /// Starts on `generations`, of which at least one is stepped however soon it is stopped.
    pub(super) fn start(mut stepper: Stepper, mut world: World, generations: u64) -> Self {
        let (show, progress) = sync_channel(1);
        let signals = Arc::new(Signals::default());
        let task = AsyncComputeTaskPool::get().spawn({
            let signals = signals.clone();
            async move {
                for left in (0..generations).rev() {
                    stepper.step(&mut world);
                    if left == 0 || signals.must_stop.load(Ordering::Relaxed) {
                        break;
                    }
                    if signals.wants_snapshot.swap(false, Ordering::Relaxed) {
                        // If the last one is still unseen, this one is not needed.
                        let _ = show.try_send(Snapshot::of(world.clone()));
                    }
                }
                (stepper, Snapshot::of(world))
            }
        });
        Self { task, progress: SyncCell::new(progress), signals }
    }

    /// Ends the batch after the generation in hand.
    pub(super) fn stop(&self) {
        self.signals.must_stop.store(true, Ordering::Relaxed);
    }

    /// The stepper and the last generation, once the batch has ended.
    pub(super) fn finish(&mut self) -> Option<(Stepper, Snapshot)> {
        check_ready(&mut self.task)
    }

    /// A generation on the way, if there is a new one.
    pub(super) fn progress(&mut self) -> Option<Snapshot> {
        self.signals.wants_snapshot.store(true, Ordering::Relaxed);
        self.progress.get().try_recv().ok()
    }
}

impl Drop for Batch {
    fn drop(&mut self) {
        self.stop();
    }
}
