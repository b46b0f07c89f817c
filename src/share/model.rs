//! The model of a scene: its cells, or if it is 2D, its space-time.

use std::path::Path;

use cellarium_engine::{CellKind, Field, MemoryLimit, SpaceTime};
use cellarium_formats::{Layers, Model, ModelFormat, Notice};
use cellarium_session::{
    Playback, Problem, Scene,
    job::{OnProgress, Progress},
};

use super::{save, step_to};
use crate::platform::HOST;

/// The model of `scene` at `generation`. What it leaves out is noted.
pub(crate) async fn model(
    format: ModelFormat,
    (scene, memory): (Scene, MemoryLimit),
    generation: u64,
    notices: &mut Vec<Notice>,
    on_progress: OnProgress<'_>,
) -> Result<Model, Problem> {
    let mut playback = Playback::of(HOST, scene.clone(), memory).hiding_past();
    if !scene.is_2d() {
        let scene = step_to(&mut playback, generation, on_progress).await?;
        scene.fetch().await;
        return Ok(Model::new(format, &scene.pattern(), &scene.now.world, notices)?);
    }
    let depth = SpaceTime::depth(scene.now.world.size());
    let first =
        generation.saturating_sub(u64::from(depth) - 1).max(*scene.now.timeline.span().start());
    step_to(&mut playback, first, on_progress).await?;
    let mut layers = Layers::new(format);
    for layer in first..=generation {
        let share = (layer - first) as f32 / (generation - first + 1) as f32;
        let report = |_| on_progress(Progress { doing: "Stacking", share });
        let scene = playback.go_to(layer, report).await?;
        scene.fetch().await;
        layers.add(&scene.now.world)?;
    }
    let model = layers.into_model(&scene.recipe.name, &scene.appearance)?;
    let which = match scene.cell_kind() {
        CellKind::Scalar | CellKind::Colour => &format!(", with the cells above {}", Field::SOLID),
        CellKind::Material => ", with the materials that move",
        CellKind::States => "",
    };
    notices.push(Notice::Lost(format!(
        "the model is the space-time of generations {first} to {generation}{which}"
    )));
    Ok(model)
}

pub(crate) fn save_model(
    path: &Path,
    model: &Model,
    on_progress: OnProgress,
) -> Result<(), Problem> {
    save(path, |to| model.write(to), on_progress)
}
