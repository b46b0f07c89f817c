//! Pictures, films and models of a scene, for the window and the command line alike.

mod ffmpeg;
mod film;
mod flight;
mod reel;
#[cfg(test)]
mod tests;

use std::{path::Path, sync::Arc};

use cellarium_engine::{Family, Field, MemoryLimit};
use cellarium_formats::{Model, ModelFormat, Notice, Pattern, RonFile, Viewpoint};

pub(crate) use self::{
    film::{Film, MOST_FRAMES, Motion},
    flight::Flight,
    reel::FilmFormat,
};
use crate::{
    disk,
    problem::Problem,
    simulation::{Playback, Scene},
    view::renderer::{Exposure, Offscreen, Shot},
};

/// What is being done, and the share of that which is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Progress {
    pub(crate) doing: &'static str,
    pub(crate) share: f32,
}

/// Whoever is told of progress. An error from them calls the work off.
pub(crate) type Onlooker<'a> = &'a mut dyn FnMut(Progress) -> Result<(), Problem>;

/// The kinds of thing that can be made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Medium {
    Picture,
    Film,
    Model,
}

/// Something to make of a scene.
#[derive(Clone, Debug)]
pub(crate) enum Keepsake {
    Picture(Exposure),
    Film(Film),
    Model(ModelFormat),
    /// The file of a flight, for `render` to replay.
    Flight(Arc<Flight>),
}

/// What a piece of work ends with when it is called off.
pub(crate) fn cancellation() -> Problem {
    Problem::new("cancelled, so nothing was saved")
}

/// The generations a second at which `scene` is filmed, unless another speed is asked for.
pub(crate) fn usual_speed(scene: &Scene) -> f64 {
    f64::from(scene.speed.rate()).min(1000.0)
}

/// Steps to `generation` in sight of `onlooker`.
pub(crate) fn step_to<'a>(
    playback: &'a mut Playback,
    generation: u64,
    onlooker: Onlooker,
) -> Result<&'a Scene, Problem> {
    playback.go_to(generation, |share| onlooker(Progress { doing: "Stepping", share }))
}

/// Saves `shots` as a PNG that carries `scene`, unless that is too large, when it says so.
pub(crate) fn save_picture(
    path: &Path,
    (scene, camera): (&Scene, Viewpoint),
    (shots, exposure): (&[Shot], Exposure),
    offscreen: &mut Offscreen,
    onlooker: Onlooker,
) -> Result<Vec<Notice>, Problem> {
    let picture =
        offscreen.take(shots, exposure, |share| onlooker(Progress { doing: "Drawing", share }))?;
    let pattern = RonFile::of(&scene.saved(camera));
    let bytes = picture.to_png(pattern.as_ref().ok())?;
    onlooker(Progress { doing: "Saving", share: 1.0 })?;
    disk::save_bytes(path, &bytes)?;
    let lost = |cause| Notice::Lost(format!("the picture has no pattern in it: {cause}"));
    Ok(pattern.err().map(lost).into_iter().collect())
}

/// The model of `scene` at `generation`, or if it is 2D, of its past. What it leaves out is noted.
pub(crate) fn model(
    format: ModelFormat,
    (scene, memory): (Scene, MemoryLimit),
    generation: u64,
    notices: &mut Vec<Notice>,
    onlooker: Onlooker,
) -> Result<Model, Problem> {
    let mut playback = Playback::of(scene, memory).showing_past();
    let scene = step_to(&mut playback, generation, onlooker)?;
    let (world, _) = scene.now.shown();
    let mut pattern =
        if scene.is_2d() { Pattern::new(world.rule().clone()) } else { scene.pattern() };
    (pattern.name, pattern.appearance) = (scene.recipe.name.clone(), scene.look());
    let model = Model::new(format, &pattern, world, notices)?;
    notices.extend(scene.past_span().map(|span| {
        let which = match scene.family() {
            Family::Continuous => &format!(", with the cells above {}", Field::SOLID),
            Family::Elements => ", with the materials that move",
            _ => "",
        };
        let (first, last) = span.into_inner();
        Notice::Lost(format!("the model is the space-time of generations {first} to {last}{which}"))
    }));
    Ok(model)
}

pub(crate) fn save_model(path: &Path, model: &Model, onlooker: Onlooker) -> Result<(), Problem> {
    let mut file = disk::Replacement::of(path)?;
    onlooker(Progress { doing: "Saving", share: 0.0 })?;
    file.add(|to| model.write(to))?;
    onlooker(Progress { doing: "Saving", share: 1.0 })?;
    file.close()?.put_in_place()
}
