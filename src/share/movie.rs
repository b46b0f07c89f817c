//! Steps a scene and draws it frame by frame, however long each takes.

use std::{path::Path, sync::Arc};

use cellarium_engine::MemoryLimit;
use cellarium_formats::{Form, Viewpoint};
use cellarium_gpu::{Exposure, Offscreen, Pose, Tiling};
use cellarium_session::{
    Playback, Problem, Scene,
    job::{OnProgress, Progress, yield_now},
};

use super::{Flight, MovieFormat, movie_writer::MovieWriter, step_to};
use crate::{platform::HOST, view::shots_from};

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
    /// The world goes on at `speed` generations a second. The camera stands, or `turns` once around it.
    Steady {
        frames: u32,
        speed: f64,
        turns: bool,
    },
    Flight(Arc<Flight>),
}

impl Movie {
    pub(crate) fn frames(&self) -> u32 {
        match &self.motion {
            Motion::Steady { frames, .. } => *frames,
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
        if form == Form::Tiles && matches!(self.motion, Motion::Steady { turns: true, .. }) {
            return Err(Problem::new(
                "tiles are seen head on, so the camera can't turn around them; film their surface or their space-time",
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
        let (frames, first) = (self.frames(), scene.now.world.generation());
        let (tiling, aspect) = (Tiling::of(&scene.now.world), self.exposure.aspect());
        let moment = |frame: u32, mut camera: Viewpoint| match &self.motion {
            Motion::Flight(flight) => flight.at(frame as f32 / self.frames_a_second as f32, tiling),
            &Motion::Steady { speed, turns, .. } => {
                camera.yaw -= if turns { 360.0 * frame as f32 / frames as f32 } else { 0.0 };
                let stepped = f64::from(frame) * speed / f64::from(self.frames_a_second);
                (first.saturating_add(stepped as u64), camera)
            }
        };
        let mut playback = Playback::of(HOST, scene.clone(), memory);
        if matches!(self.motion, Motion::Flight(_)) {
            playback = playback.rewinding();
        }
        let camera = match self.motion {
            Motion::Steady { .. } if camera.target.is_none() || camera.distance.is_none() => {
                let generations = (0..frames).map(|frame| moment(frame, camera).0);
                let rehearsal = Playback::of(HOST, scene.clone(), memory);
                framing_all(rehearsal, generations, camera, aspect, on_progress).await?
            }
            Motion::Steady { .. } => camera,
            Motion::Flight(_) => {
                step_to(&mut playback, moment(0, camera).0, on_progress).await.map(|_| camera)?
            }
        };
        for frame in 0..frames {
            let mut report = |share: f32| {
                on_progress(Progress {
                    doing: "Filming",
                    share: (frame as f32 + share) / frames as f32,
                })
            };
            let (generation, camera) = moment(frame, camera);
            let scene = playback.go_to(generation, |_| report(0.0)).await?;
            let shots = shots_from(scene, &camera, aspect);
            let drawing = async |share| {
                yield_now().await;
                report(share)
            };
            let picture = offscreen.take(&shots, self.exposure, drawing).await?;
            writer.add(picture, || report(1.0))?;
        }
        writer.finish(on_progress)
    }
}

/// `camera`, fixed where it has the cells in view at each of `generations`.
async fn framing_all(
    mut playback: Playback,
    generations: impl ExactSizeIterator<Item = u64>,
    camera: Viewpoint,
    aspect: f32,
    on_progress: OnProgress<'_>,
) -> Result<Viewpoint, Problem> {
    let (mut widest, count) = (None::<Pose>, generations.len());
    for (done, generation) in generations.enumerate() {
        let progress = Progress { doing: "Framing", share: done as f32 / count as f32 };
        let scene = playback.go_to(generation, |_| on_progress(progress)).await?;
        let shot = &shots_from(scene, &camera, aspect)[0];
        widest = match widest {
            _ if shot.census.population() == 0 => widest,
            None => Some(shot.pose),
            // A creature that is followed is always in the middle.
            Some(pose) if camera.follow => {
                Some(pose.spanning(Pose { target: pose.target, ..shot.pose }))
            }
            Some(pose) => {
                Some(pose.spanning(shot.pose.counted_from(pose.origin, Tiling::of(&shot.world))))
            }
        };
    }
    let mut fixed = widest.map_or(camera, Pose::viewpoint);
    fixed.follow = camera.follow;
    Ok(fixed)
}
