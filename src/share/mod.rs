//! Pictures, films and models of a scene, for the window and the command line alike.

mod director;
mod ffmpeg;
mod flight;
mod jobs;
mod model;
mod movie;
mod movie_writer;
mod recording;
mod saving;
#[cfg(test)]
mod tests;

use std::{path::Path, sync::Arc};

use cellarium_formats::{ModelFormat, Notice, RonFile, Viewpoint};
use cellarium_gpu::{Exposure, Offscreen, Shot};
use cellarium_session::{
    Playback, Problem, Scene,
    job::{OnProgress, Progress, yield_now},
};

pub(crate) use self::{
    flight::Flight,
    jobs::{ShareRequest, Sharing, plugin},
    model::{model, save_model},
    movie::{CameraPath, MOST_FRAMES, Motion, Movie, Story},
    movie_writer::MovieFormat,
    saving::save,
};

/// The kinds of thing that can be made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Medium {
    Picture,
    Film,
    Model,
    Link,
}

/// Something to make of a scene.
#[derive(Clone, Debug)]
pub(crate) enum Artifact {
    Picture(Exposure),
    Film(Movie),
    Model(ModelFormat),
    /// The file of a flight, for `render` to replay.
    Flight(Arc<Flight>),
}

/// The generations a second at which `scene` is filmed, unless another speed is asked for.
pub(crate) fn usual_speed(scene: &Scene) -> f64 {
    f64::from(scene.speed.rate()).min(1000.0)
}

/// Steps to `generation`, and reports its progress.
pub(crate) async fn step_to<'a>(
    playback: &'a mut Playback,
    generation: u64,
    on_progress: OnProgress<'_>,
) -> Result<&'a Scene, Problem> {
    playback.go_to(generation, |share| on_progress(Progress { doing: "Stepping", share })).await
}

/// Saves `shots` as a PNG that carries `scene`, unless that is too large, when it says so.
pub(crate) async fn save_picture(
    path: &Path,
    (scene, camera): (&Scene, Viewpoint),
    (shots, exposure): (&[Shot], Exposure),
    offscreen: &mut Offscreen,
    on_progress: OnProgress<'_>,
) -> Result<Vec<Notice>, Problem> {
    let drawing = async |share| {
        yield_now().await;
        on_progress(Progress { doing: "Drawing", share })
    };
    let picture = offscreen.take(shots, exposure, drawing).await?;
    scene.fetch().await;
    let pattern = RonFile::of(&scene.saved(camera));
    let bytes = picture.to_png(pattern.as_ref().ok())?;
    save(path, |to| to.write_all(&bytes), on_progress)?;
    let lost = |cause| Notice::Lost(format!("the picture has no pattern in it: {cause}"));
    Ok(pattern.err().map(lost).into_iter().collect())
}
