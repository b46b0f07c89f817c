//! Decides how much to trace in each frame. While things move, a draft is traced at whatever
//! quality keeps the frame rate up. At rest, the same effort a frame goes into the finished picture.

use std::{mem, ops::Range, time::Duration};

use bevy::prelude::*;
use cellarium_formats::Form;
use cellarium_gpu::{FULL_SAMPLES, Shot};

use super::governor::Governor;

/// How long a picture must stand before it is refined. While playing, refining between
/// generations would make it flicker.
const REST: Duration = Duration::from_millis(60);
const REST_WHILE_PLAYING: Duration = Duration::from_millis(600);

/// One frame's tracing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Tracing {
    None,
    Draft { pixels: UVec2, samples: u32 },
    Refine { rows: Range<u32>, samples: Range<u32> },
}

#[derive(Resource)]
pub(super) struct Pacer {
    governor: Governor,
    drawn: Option<(Vec<Shot>, UVec2)>,
    rested: Duration,
    /// The longest frame since the last draft. The clock tells of a draft's cost some frames late.
    longest: Duration,
    /// How far the finished picture has got: whole samples, and rows of the next.
    samples: u32,
    rows: u32,
}

impl Pacer {
    pub(super) fn new(is_software: bool) -> Self {
        Self {
            governor: Governor::new(is_software),
            drawn: None,
            rested: Duration::ZERO,
            longest: Duration::ZERO,
            samples: 0,
            rows: 0,
        }
    }

    /// Takes note of the time from one refresh of the screen to the next, if the system says.
    pub(super) fn set_refresh(&mut self, refresh: Option<Duration>) {
        self.governor.set_refresh(refresh);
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
    ) -> Tracing {
        self.longest = self.longest.max(delta);
        let is_drawn = self.drawn.as_ref().is_some_and(|(drawn, size)| {
            (*size, drawn.len()) == (pixels, shots.len())
                && drawn.iter().zip(shots).all(|(old, new)| old.looks_like(new))
        });
        if !is_drawn {
            if shots.iter().all(|shot| shot.form() == Form::Tiles) {
                // One sample of a tile is cheap, and already finished.
                (self.drawn, self.samples) = (Some((shots.to_vec(), pixels)), FULL_SAMPLES);
                return Tracing::Draft { pixels, samples: 1 };
            }
            let (scale, samples) = self.governor.quality();
            self.governor.time_draft(mem::take(&mut self.longest));
            (self.drawn, self.rested, self.samples, self.rows) =
                (Some((shots.to_vec(), pixels)), Duration::ZERO, 0, 0);
            return Tracing::Draft {
                pixels: (pixels.as_vec2() * scale).ceil().as_uvec2(),
                samples,
            };
        }
        self.rested += delta;
        if self.is_finished() || self.rested < if is_playing { REST_WHILE_PLAYING } else { REST } {
            return Tracing::None;
        }
        self.governor.rest();
        let (scale, samples) = self.governor.quality();
        self.longest = Duration::ZERO;
        let band = (pixels.y as f32 * scale * scale).ceil() as u32;
        let (rows, samples) =
            (self.rows..(self.rows + band).min(pixels.y), self.samples..self.samples + samples);
        (self.rows, self.samples) =
            if rows.end == pixels.y { (0, samples.end) } else { (rows.end, samples.start) };
        Tracing::Refine { rows, samples }
    }
}

#[cfg(test)]
#[test]
fn quality_comes_back_while_generations_are_further_apart_than_frames() {
    let (mut pacer, pixels) = (Pacer::new(false), UVec2::new(810, 610));
    let pattern = &crate::presets::find("glider-5766").unwrap().pattern;
    let world = pattern.universe(cellarium_engine::MemoryLimit::DEFAULT).unwrap();
    let mut shots =
        [crate::platform::run(Shot::grown(world, pattern, 0, 1.5, async |_| true)).unwrap()];
    // The last draft of so many generations, each of which lasts so many frames of so many milliseconds.
    let mut play = |generations, frames, millis| {
        let mut draft = Tracing::None;
        for _ in 0..generations {
            shots[0].pose.distance += 1.0;
            draft = pacer.plan(&shots, pixels, true, Duration::from_millis(millis));
            for _ in 1..frames {
                let work = pacer.plan(&shots, pixels, true, Duration::from_millis(millis));
                assert_eq!(work, Tracing::None);
            }
        }
        draft
    };
    assert_eq!(play(5, 1, 1000), Tracing::Draft { pixels: UVec2::new(268, 202), samples: 1 });
    assert_eq!(play(70, 6, 16), Tracing::Draft { pixels, samples: 4 });
}
