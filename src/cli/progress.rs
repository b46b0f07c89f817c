//! Shows long work at a terminal, and lets Ctrl+C end it tidily.

use std::{
    sync::atomic::{AtomicBool, Ordering},
    time::Duration,
};

use cellarium_session::{
    Problem,
    job::{OnProgress, Progress, cancellation},
};
use indicatif::{ProgressBar, ProgressStyle};

use crate::platform;

/// Shorter work ends before a bar could be read.
pub(super) const PATIENCE: Duration = Duration::from_millis(400);
const NOTCHES: f32 = 10_000.0;

static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

pub(super) fn styled(bar: ProgressBar, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template);
    bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}

/// Runs `work`, which an interrupt cancels, so that it can remove its unfinished files.
/// A process can do this once.
pub(super) fn watch<T>(
    work: impl AsyncFnOnce(OnProgress) -> Result<T, Problem>,
) -> Result<T, Problem> {
    platform::on_interrupt(|| IS_INTERRUPTED.store(true, Ordering::Relaxed))?;
    let check = || match IS_INTERRUPTED.load(Ordering::Relaxed) {
        true => Err(cancellation()),
        false => Ok(()),
    };
    let (began, mut shown) = (platform::now(), None);
    let outcome = platform::run(work(&mut |Progress { doing, share }| {
        shown.take_if(|(stage, _)| *stage != doing);
        if platform::now() - began > PATIENCE {
            let template = "{msg} {wide_bar} {percent}%, {eta} left";
            let new = || styled(ProgressBar::new(NOTCHES as u64), template).with_message(doing);
            shown.get_or_insert_with(|| (doing, new())).1.set_position((share * NOTCHES) as u64);
        }
        check()
    }));
    // The interrupt also reaches `ffmpeg`, whose failure is then not the cause.
    outcome.or_else(|problem| check().and(Err(problem)))
}
