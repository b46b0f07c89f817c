//! Carries out a frame's plan in the render world.

use bevy::{
    prelude::*,
    render::{Extract, Render, RenderApp, RenderStartup, RenderSystems},
};
use cellarium_gpu::{Film, Renderer, Shot};

use super::pacing::Tracing;
use crate::platform;

pub(super) fn plugin(app: &mut App) {
    app.sub_app_mut(RenderApp)
        .add_systems(RenderStartup, set_up)
        .add_systems(ExtractSchedule, |mut commands: Commands, plan: Extract<Option<Res<Plan>>>| {
            plan.as_deref().cloned().into_iter().for_each(|plan| commands.insert_resource(plan));
        })
        .add_systems(Render, trace.in_set(RenderSystems::PrepareResources));
}

/// What to trace in this frame.
#[derive(Resource, Clone)]
pub(super) struct Plan {
    pub(super) shots: Vec<Shot>,
    pub(super) work: Tracing,
}

#[derive(Resource)]
pub(super) struct Films {
    pub(super) renderer: Renderer,
    pub(super) draft: Option<Film>,
    pub(super) finished: Option<Film>,
    /// The rows of `finished`, from the top, that show the current shots.
    pub(super) finished_rows: u32,
}

fn set_up(mut commands: Commands) -> Result {
    let renderer = Renderer::new(platform::graphics()?);
    commands.insert_resource(Films { renderer, draft: None, finished: None, finished_rows: 0 });
    Ok(())
}

fn trace(plan: If<Res<Plan>>, films: ResMut<Films>) {
    let (films, Plan { shots, work }) = (films.into_inner(), &**plan);
    let Some(form) = shots.first().map(Shot::form).filter(|_| !work.passes.is_empty()) else {
        return;
    };
    let film = if work.is_draft { &mut films.draft } else { &mut films.finished };
    film.take_if(|film| film.size() != work.pixels);
    let film = film.get_or_insert_with(|| Film::new(&films.renderer, work.pixels));
    if work.is_draft {
        films.finished_rows = 0;
        film.begin_frame(shots);
    }
    for (pass, rows) in work.passes.iter().cloned() {
        if !work.is_draft && pass.shows(form) {
            films.finished_rows = films.finished_rows.max(rows.end);
        }
        films.renderer.run(pass, shots, film, rows);
    }
}
