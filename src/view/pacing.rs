//! Decides how much to trace in each frame. While things move, a draft is traced at whatever
//! quality keeps the frame rate up. At rest, the same effort a frame goes into the finished picture.

use std::{ops::Range, time::Duration};

use bevy::prelude::*;

use super::{
    Form,
    renderer::{FULL_SAMPLES, Shot},
};

/// The share of the window's resolution, and the samples a pixel, from the cheapest draft up.
const QUALITIES: [(f32, u32); 8] =
    [(0.33, 1), (0.42, 1), (0.5, 1), (0.62, 1), (0.78, 1), (1.0, 1), (1.0, 2), (1.0, 4)];
/// The place among those of half the resolution. Anything coarser is a last resort, for frames so many times too slow.
const HALF: usize = 2;
const LAST_RESORT: f32 = 1.7;
/// The drafts in a row that are timed before the quality is judged.
const FRAMES_TIMED: usize = 7;
/// How long a picture must stand before it is refined. While playing, refining between
/// generations would make it flicker.
const REST: Duration = Duration::from_millis(60);
const REST_WHILE_PLAYING: Duration = Duration::from_millis(600);

/// One frame's tracing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Work {
    None,
    Draft { pixels: UVec2, samples: u32 },
    Refine { rows: Range<u32>, samples: Range<u32> },
}

#[derive(Resource)]
pub(super) struct Pacer {
    governor: Governor,
    drawn: Option<(Vec<Shot>, UVec2)>,
    rested: Duration,
    /// How far the finished picture has got: whole samples, and rows of the next.
    samples: u32,
    rows: u32,
}

impl Pacer {
    pub(super) fn new(is_software: bool) -> Self {
        // Software can't reach a screen's rate at any resolution worth seeing.
        let governor = if is_software {
            Governor::new(HALF, 1.0 / 20.0)
        } else {
            Governor::new(5, 1.0 / 45.0)
        };
        Self { governor, drawn: None, rested: Duration::ZERO, samples: 0, rows: 0 }
    }

    pub(super) fn is_finished(&self) -> bool {
        self.samples >= FULL_SAMPLES
    }

    /// The work for a frame that shows `shots`, `delta` after the last.
    pub(super) fn plan(
        &mut self,
        shots: &[Shot],
        pixels: UVec2,
        is_playing: bool,
        delta: Duration,
    ) -> Work {
        let (scale, samples) = QUALITIES[self.governor.level];
        let is_drawn = self.drawn.as_ref().is_some_and(|(drawn, size)| {
            (*size, drawn.len()) == (pixels, shots.len())
                && drawn.iter().zip(shots).all(|(old, new)| old.looks_like(new))
        });
        if !is_drawn {
            if shots.iter().all(|shot| shot.form() == Form::Tiles) {
                // One sample of a tile is cheap, and already finished.
                (self.drawn, self.samples) = (Some((shots.to_vec(), pixels)), FULL_SAMPLES);
                return Work::Draft { pixels, samples: 1 };
            }
            self.governor.time_frame(delta.as_secs_f32());
            (self.drawn, self.rested, self.samples, self.rows) =
                (Some((shots.to_vec(), pixels)), Duration::ZERO, 0, 0);
            return Work::Draft { pixels: (pixels.as_vec2() * scale).ceil().as_uvec2(), samples };
        }
        self.governor.frames.clear();
        self.rested += delta;
        if self.is_finished() || self.rested < if is_playing { REST_WHILE_PLAYING } else { REST } {
            return Work::None;
        }
        let band = (pixels.y as f32 * scale * scale).ceil() as u32;
        let (rows, samples) =
            (self.rows..(self.rows + band).min(pixels.y), self.samples..self.samples + samples);
        (self.rows, self.samples) =
            if rows.end == pixels.y { (0, samples.end) } else { (rows.end, samples.start) };
        Work::Refine { rows, samples }
    }
}

/// Finds the best quality at which frames stay within a budget.
///
/// Waiting for the screen hides how much time is spare, so it has to try a step up to learn.
/// Each try that fails doubles the wait before the next.
struct Governor {
    level: usize,
    /// The longest that a frame should take, in seconds.
    budget: f32,
    frames: Vec<f32>,
    is_trying: bool,
    patience: u32,
    waited: u32,
}

impl Governor {
    fn new(level: usize, budget: f32) -> Self {
        Self { level, budget, frames: Vec::new(), is_trying: false, patience: 1, waited: 0 }
    }

    fn time_frame(&mut self, seconds: f32) {
        self.frames.push(seconds);
        if self.frames.len() < FRAMES_TIMED {
            return;
        }
        self.frames.sort_by(f32::total_cmp);
        let median = self.frames[FRAMES_TIMED / 2];
        self.frames.clear();
        debug!(
            "{:.1} frames a second at {:?} (scale, samples)",
            1.0 / median,
            QUALITIES[self.level]
        );

        let was_trying = std::mem::take(&mut self.is_trying);
        let budget_at = |level| self.budget * if level <= HALF { LAST_RESORT } else { 1.0 };
        if median > budget_at(self.level) {
            self.level = self.level.saturating_sub(1);
            (self.patience, self.waited) =
                (if was_trying { (self.patience * 2).clamp(8, 256) } else { self.patience }, 0);
        } else if median < 0.8 * budget_at(self.level + 1) && self.level + 1 < QUALITIES.len() {
            self.waited += 1;
            if self.waited >= self.patience {
                (self.level, self.is_trying, self.waited) = (self.level + 1, true, 0);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The quality of each frame on a 60 Hz screen, where a full-resolution sample takes `cost` seconds.
    fn qualities(cost: f32) -> Vec<(f32, u32)> {
        let mut governor = Governor::new(5, 1.0 / 45.0);
        let frame = |_| {
            let (scale, samples) = QUALITIES[governor.level];
            governor.time_frame((cost * scale * scale * samples as f32 * 60.0).ceil() / 60.0);
            (scale, samples)
        };
        (0..4000).map(frame).collect()
    }

    #[test]
    fn quality_settles_on_the_best_that_keeps_up() {
        for (cost, best) in [(0.002, (1.0, 4)), (0.012, (1.0, 1)), (0.06, (0.5, 1))] {
            let at_best = qualities(cost).into_iter().filter(|&quality| quality == best).count();
            assert!(at_best > 3800, "{cost}: {at_best}");
        }
    }
}
