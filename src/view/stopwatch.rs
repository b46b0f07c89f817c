//! Logs how long the main thread works on a frame, with `RUST_LOG=cellarium=debug`.

use std::time::{Duration, Instant};

use bevy::prelude::*;

/// The frames that each line of the log is about.
const FRAMES: usize = 200;

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(Stopwatch { began: Instant::now(), frames: Vec::new() })
        .add_systems(First, |mut stopwatch: ResMut<Stopwatch>| stopwatch.began = Instant::now())
        .add_systems(Last, stop);
}

#[derive(Resource)]
struct Stopwatch {
    began: Instant,
    frames: Vec<Duration>,
}

fn stop(stopwatch: ResMut<Stopwatch>) {
    let Stopwatch { began, frames } = stopwatch.into_inner();
    frames.push(began.elapsed());
    if frames.len() == FRAMES {
        frames.sort();
        debug!(
            "the main thread took {:.2?} a frame, and {:.2?} at the 99th percentile",
            frames[FRAMES / 2],
            frames[FRAMES * 99 / 100 - 1]
        );
        frames.clear();
    }
}
