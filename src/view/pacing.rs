//! Decides how much to draw in each frame. While things move, a draft is drawn at whatever quality
//! keeps the frame rate up. At rest, as much time in each frame goes into the finished picture.

use std::{collections::VecDeque, mem, ops::Range, time::Duration};

use bevy::prelude::*;
use cellarium_formats::Form;
use cellarium_gpu::{FULL_SAMPLES, Pass, Shot};

use super::governor::{Governor, Quality};

/// How long a picture must stand before it is refined. While playing, refining between
/// generations would make it flicker.
const REST: Duration = Duration::from_millis(60);
const REST_WHILE_PLAYING: Duration = Duration::from_millis(600);
/// The finished picture is shown with so many samples, and then with so many times more, again and again.
const SAMPLES_SHOWN: u32 = 4;
/// It goes on past `FULL_SAMPLES`, up to so many, if it has been quicker than this.
const MOST_SAMPLES: u32 = 256;
const QUICK_REFINING: Duration = Duration::from_secs(3);
/// A traced picture takes about 100 bytes a pixel, so a larger window is given one of this many.
const MOST_TRACED_PIXELS: f32 = 3840.0 * 2160.0;

/// One frame's drawing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Tracing {
    /// Whether it is a whole new picture, and not more work on the finished one.
    pub(super) is_draft: bool,
    pub(super) pixels: UVec2,
    /// Each with its rows.
    pub(super) passes: Vec<(Pass, Range<u32>)>,
}

#[derive(Resource)]
pub(super) struct Pacer {
    governor: Governor,
    drawn: Option<(Vec<Shot>, UVec2)>,
    rested: Duration,
    /// The longest frame since the last draft. The clock tells of a draft's cost some frames late.
    longest: Duration,
    /// The passes that the finished picture waits for, and the rows of the first that are done.
    queue: VecDeque<Pass>,
    rows: u32,
    /// The samples that it will then have.
    samples: u32,
    /// The effort that a frame puts into it. Paths differ so much in cost that only the clock can say.
    effort: f32,
}

impl Pacer {
    pub(super) fn new(is_software: bool) -> Self {
        Self {
            governor: Governor::new(is_software),
            drawn: None,
            rested: Duration::ZERO,
            longest: Duration::ZERO,
            queue: VecDeque::new(),
            rows: 0,
            samples: 0,
            effort: 0.0,
        }
    }

    /// Takes note of the time from one refresh of the screen to the next, if the system says.
    pub(super) fn set_refresh(&mut self, refresh: Option<Duration>) {
        self.governor.set_refresh(refresh);
    }

    pub(super) fn is_finished(&self) -> bool {
        self.queue.is_empty()
    }

    /// The work for a frame that shows `shots` in a window of so many `pixels`, `delta` after the last.
    pub(super) fn plan(
        &mut self,
        shots: &[Shot],
        window: UVec2,
        is_playing: bool,
        delta: Duration,
    ) -> Tracing {
        let Some(shot) = shots.first() else { return Tracing::default() };
        let excess = window.as_vec2().element_product() / MOST_TRACED_PIXELS;
        let shrinks = shot.form() == Form::Voxels && excess > 1.0;
        let pixels = if shrinks { scaled(window, excess.sqrt().recip()) } else { window };
        self.longest = self.longest.max(delta);
        let is_drawn = self.drawn.as_ref().is_some_and(|(drawn, size)| {
            (*size, drawn.len()) == (pixels, shots.len())
                && drawn.iter().zip(shots).all(|(old, new)| old.looks_like(new))
        });
        if !is_drawn {
            self.drawn = Some((shots.to_vec(), pixels));
            return self.draft(shot, pixels);
        }
        self.rested += delta;
        if self.is_finished() || self.rested < if is_playing { REST_WHILE_PLAYING } else { REST } {
            return Tracing::default();
        }
        self.governor.rest();
        self.longest = Duration::ZERO;
        self.refine(shot, pixels, delta)
    }

    fn draft(&mut self, shot: &Shot, pixels: UVec2) -> Tracing {
        let quality = self.governor.quality();
        let Quality { scale, paths } = quality;
        (self.queue, self.rows, self.samples) = default();
        (self.rested, self.effort) = (Duration::ZERO, quality.effort());
        let (scale, passes) = match shot.form() {
            // One sample of a tile is cheap, and already finished.
            Form::Tiles => (1.0, Pass::quickest(shot)),
            Form::Surface if paths > 0 => (1.0, Pass::sampling(shot, 0..paths)),
            Form::Surface => (scale, Pass::quickest(shot)),
            Form::Voxels if paths > 0 => (scale, Pass::sampling(shot, 0..paths)),
            Form::Voxels => {
                // Tracing may take seconds, so the draft is first made sharp.
                self.queue.extend(Pass::quickest(shot).into_iter().filter(|_| scale < 1.0));
                (scale, [vec![Pass::Probe], Pass::quickest(shot)].concat())
            }
        };
        if shot.form() != Form::Tiles {
            self.governor.time_draft(mem::take(&mut self.longest));
            self.add_samples(shot);
        }
        let pixels = scaled(pixels, scale);
        let passes = passes.into_iter().map(|pass| (pass, 0..pixels.y)).collect();
        Tracing { is_draft: true, pixels, passes }
    }

    fn add_samples(&mut self, shot: &Shot) {
        let samples = self.samples..self.samples.max(1) * SAMPLES_SHOWN;
        self.samples = samples.end;
        self.queue.extend(Pass::sampling(shot, samples));
    }

    fn refine(&mut self, shot: &Shot, pixels: UVec2, delta: Duration) -> Tracing {
        let usual = self.governor.quality().effort();
        let change = if delta.as_secs_f32() > 1.5 * self.governor.budget() { 0.8 } else { 1.05 };
        self.effort = (self.effort * change).clamp(usual / 2.0, usual * 3.0);
        let (mut passes, mut spare) = (Vec::new(), self.effort * pixels.y as f32);
        while let Some(&pass) = self.queue.front().filter(|_| spare > 0.0) {
            let cost = pass.cost(shot.form());
            // Pixels are shaded in blocks of four rows, so a part of one would be paid for twice.
            let count = (spare / cost).min(pixels.y as f32).ceil() as u32;
            let rows = self.rows..(self.rows + count.next_multiple_of(4)).min(pixels.y);
            spare -= cost * rows.len() as f32;
            self.rows = rows.end % pixels.y;
            passes.push((pass, rows));
            self.queue.pop_front_if(|_| self.rows == 0);
        }
        let is_worth_more = shot.form() == Form::Voxels && self.rested < QUICK_REFINING;
        let most = if is_worth_more { MOST_SAMPLES } else { FULL_SAMPLES };
        if self.queue.is_empty() && self.samples < most {
            self.add_samples(shot);
        }
        Tracing { is_draft: false, pixels, passes }
    }
}

fn scaled(pixels: UVec2, scale: f32) -> UVec2 {
    (pixels.as_vec2() * scale).ceil().as_uvec2()
}

#[cfg(test)]
mod tests {
    use super::*;

    const PIXELS: UVec2 = UVec2::new(810, 610);

    fn glider() -> [Shot; 1] {
        let pattern = &crate::presets::find("glider-5766").unwrap().pattern;
        let world = pattern.universe(cellarium_engine::MemoryLimit::DEFAULT).unwrap();
        [crate::platform::run(Shot::grown(world, pattern, 0, 1.5, async |_| true)).unwrap()]
    }

    #[test]
    fn quality_comes_back_while_generations_are_further_apart_than_frames() {
        let (mut pacer, mut shots) = (Pacer::new(false), glider());
        // The last draft of so many generations, each of which lasts so many frames of so many milliseconds.
        let mut play = |generations, frames, millis| {
            let mut draft = Tracing::default();
            for _ in 0..generations {
                shots[0].pose.distance += 1.0;
                draft = pacer.plan(&shots, PIXELS, true, Duration::from_millis(millis));
                for _ in 1..frames {
                    let work = pacer.plan(&shots, PIXELS, true, Duration::from_millis(millis));
                    assert_eq!(work, Tracing::default());
                }
            }
            let is_path = |(pass, _): &&(Pass, _)| matches!(pass, Pass::Sample(_));
            (draft.pixels, draft.passes.iter().filter(is_path).count())
        };
        assert_eq!(play(5, 1, 1000), (UVec2::new(211, 159), 0));
        assert_eq!(play(90, 6, 16), (PIXELS, 4));
    }

    #[test]
    fn at_rest_each_row_gets_each_sample_in_order_and_a_quick_device_gets_more() {
        for (is_software, millis, expected) in [(true, 50, FULL_SAMPLES), (false, 4, MOST_SAMPLES)]
        {
            let (mut pacer, shots) = (Pacer::new(is_software), glider());
            let delta = Duration::from_millis(millis);
            assert!(pacer.plan(&shots, PIXELS, false, delta).is_draft);
            let (mut done, mut row) = (Vec::new(), 0);
            while !pacer.is_finished() {
                for (pass, rows) in pacer.plan(&shots, PIXELS, false, delta).passes {
                    assert_eq!(rows.start, row);
                    row = rows.end % PIXELS.y;
                    done.extend((row == 0).then_some(pass));
                }
            }
            assert_eq!(done.last(), Some(&Pass::Develop));
            done.retain(|pass| matches!(pass, Pass::Sample(_) | Pass::Allot | Pass::ExtraRay(_)));
            let first = (0..4).map(Pass::Sample).chain([Pass::Allot]);
            let rest =
                (0..60).map(Pass::ExtraRay).chain((FULL_SAMPLES..expected).map(Pass::Sample));
            assert_eq!(done, first.chain(rest).collect::<Vec<_>>());
        }
    }
}
