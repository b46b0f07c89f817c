//! Steps a scene and draws it frame by frame, however long each takes.

use std::{path::Path, sync::Arc};

use cellarium_engine::MemoryLimit;
use cellarium_formats::{Form, Viewpoint};
use cellarium_gpu::{Exposure, Offscreen};
use cellarium_session::{
    Problem, Scene,
    job::{OnProgress, Progress, yield_now},
};

use super::{Flight, MovieFormat, director::Director, movie_writer::MovieWriter};

pub(crate) const MOST_FRAMES: u32 = 100_000;

#[derive(Clone, Debug)]
pub(crate) struct Movie {
    pub(crate) format: MovieFormat,
    pub(crate) exposure: Exposure,
    pub(crate) frames_a_second: u32,
    pub(crate) motion: Motion,
}

/// What the camera and the world do.
#[derive(Clone, Debug)]
pub(crate) enum Motion {
    Planned { frames: u32, story: Story, camera: CameraPath },
    Flight(Arc<Flight>),
}

/// What the world does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Story {
    /// It goes on from where it is, at so many generations a second.
    RunOn { speed: f64 },
    /// It grows from its start to where it is, and holds there.
    Grow,
    /// It grows from its start to where it is, and goes back.
    ThereAndBack,
}

impl Story {
    /// The share of a film in which the world grows, before it holds.
    pub(crate) const GROWING: f64 = 0.75;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CameraPath {
    Still,
    /// Once around the cells.
    Turn,
    /// Wherever the autopilot takes it.
    Tour,
}

impl Movie {
    pub(crate) fn frames(&self) -> u32 {
        match &self.motion {
            Motion::Planned { frames, .. } => *frames,
            Motion::Flight(flight) => {
                ((flight.seconds() * self.frames_a_second as f32).round() as u32).max(1)
            }
        }
    }

    /// Checks what can be known before a frame is drawn, of a world that is drawn in `form`.
    pub(crate) fn check(&self, form: Form) -> Result<(), Problem> {
        if self.frames() > MOST_FRAMES {
            return Err(Problem::new(format!("a film has at most {MOST_FRAMES} frames")));
        }
        if form == Form::Tiles
            && matches!(self.motion, Motion::Planned { camera, .. } if camera != CameraPath::Still)
        {
            return Err(Problem::new(
                "tiles are seen head on, so the camera can't go around them; film their surface or their space-time",
            ));
        }
        self.format.check(self.exposure, self.frames_a_second)
    }

    /// Readies the file, so that a name that won't do is found before any stepping.
    pub(crate) fn create_writer(&self, path: &Path) -> Result<MovieWriter, Problem> {
        MovieWriter::create(path, self)
    }

    /// Films `scene` onto `writer`, and returns what to call the files. It starts from `camera` unless it is of a flight.
    pub(crate) async fn render(
        &self,
        mut writer: MovieWriter,
        (scene, memory): (&Scene, MemoryLimit),
        camera: Viewpoint,
        offscreen: &mut Offscreen,
        on_progress: OnProgress<'_>,
    ) -> Result<String, Problem> {
        let frames = self.frames();
        let mut director = Director::new(self, (scene, memory), camera, on_progress).await?;
        for frame in 0..frames {
            let mut report = |share: f32| {
                on_progress(Progress {
                    doing: "Filming",
                    share: (frame as f32 + share) / frames as f32,
                })
            };
            let shots = director.shots(frame, || report(0.0)).await?;
            let drawing = async |share| {
                yield_now().await;
                report(share)
            };
            let picture = offscreen.take_frame(&shots, self.exposure, drawing).await?;
            writer.add(picture, || report(1.0))?;
        }
        writer.finish(on_progress)
    }
}
