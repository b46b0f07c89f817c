//! The window's dealings with files: opening, saving, snapshots, and noticing changes.

mod dialog;
mod snapshot;
#[cfg(test)]
mod tests;
mod watch;

use std::{collections::HashMap, path::PathBuf};

use bevy::{
    prelude::*,
    tasks::{IoTaskPool, Task, futures::check_ready},
    window::RequestRedraw,
};

use self::watch::Watcher;
use crate::{
    disk,
    problem::Problem,
    simulation::{Action, Edit, Report, Scene, Simulation},
    source::Source,
    view::{camera::Rig, current_shots},
    window::Phase,
};

pub(crate) fn plugin(app: &mut App) {
    let systems = (open_dropped, begin_errands, end_errands, reload_on_change);
    app.init_resource::<Errands>()
        .init_resource::<Watcher>()
        .add_systems(PostUpdate, systems.chain().in_set(Phase::Files));
}

/// What a save keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Keep {
    /// Every cell.
    World,
    /// The rule and the start.
    Recipe,
}

/// How an errand ended.
enum Outcome {
    Cancelled,
    Chosen(PathBuf),
    Saved { path: PathBuf, keep: Keep, edits: u64, staging: u64 },
    Pictured(PathBuf),
}

/// The dialogs and writes under way, none of which may hold up a frame.
#[derive(Resource, Default)]
struct Errands {
    /// Opening or saving. There is one at a time, so that dialogs never pile up.
    pattern: Option<Task<Result<Outcome, Problem>>>,
    snapshot: Option<Task<Result<Outcome, Problem>>>,
    /// The files that this run wrote and nothing has changed since, which it may write again unasked.
    written: HashMap<PathBuf, Keep>,
}

fn open_dropped(mut drops: MessageReader<FileDragAndDrop>, mut actions: MessageWriter<Action>) {
    for drop in drops.read() {
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = drop {
            actions.write(Edit::Load(Source::File(path_buf.clone())).into());
        }
    }
}

fn file_of(scene: &Scene) -> Option<&PathBuf> {
    let Source::File(path) = &scene.source else { return None };
    Some(path)
}

/// A name for a file of `scene`, without an extension, that is safe on any system.
fn file_stem(scene: &Scene) -> String {
    let title = scene.title().to_lowercase();
    let words = title
        .trim_end_matches(".ron")
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty());
    words
        .take(8)
        .map(str::to_owned)
        .reduce(|a, b| a + "-" + &b)
        .unwrap_or_else(|| "world".to_owned())
}

fn begin_errands(
    mut actions: MessageReader<Action>,
    mut errands: ResMut<Errands>,
    mut reports: MessageWriter<Report>,
    (simulation, rig): (Res<Simulation>, Res<Rig>),
    window: Option<Single<&Window>>,
) {
    let scene = simulation.scene();
    for action in actions.read() {
        match *action {
            Action::ChooseFile | Action::Save { .. } if errands.pattern.is_some() => {
                reports
                    .write(Report::Note("A file dialog or a save is still under way.".to_owned()));
            }
            Action::ChooseFile => {
                let dialog = dialog::open(file_of(scene).cloned());
                let errand =
                    async { Ok(dialog.await?.map_or(Outcome::Cancelled, Outcome::Chosen)) };
                errands.pattern = Some(IoTaskPool::get().spawn(errand));
            }
            Action::Save { keep, always_ask } => {
                let known = file_of(scene)
                    .filter(|&path| !always_ask && errands.written.get(path) == Some(&keep));
                errands.pattern = Some(IoTaskPool::get().spawn(save(
                    scene.clone(),
                    rig.clone(),
                    keep,
                    known.cloned(),
                )));
            }
            Action::Snapshot if errands.snapshot.is_none() => {
                let Some(window) = &window else { continue };
                let (shots, pixels) =
                    (current_shots(&simulation, &rig), window.physical_size().max(UVec2::ONE));
                let name = format!("{}-{}", file_stem(scene), scene.now.world.generation());
                let errand =
                    async move { snapshot::save(&shots, pixels, &name).map(Outcome::Pictured) };
                errands.snapshot = Some(IoTaskPool::get().spawn(errand));
                reports.write(Report::Note("Taking a snapshot…".to_owned()));
            }
            _ => {}
        }
    }
}

/// Saves `scene` as it was when asked, to `known` or else wherever the person chooses.
async fn save(
    scene: Scene,
    rig: Rig,
    keep: Keep,
    known: Option<PathBuf>,
) -> Result<Outcome, Problem> {
    let suggestion = match keep {
        Keep::World => format!("{}-{}.ron", file_stem(&scene), scene.now.world.generation()),
        Keep::Recipe => format!("{}-recipe.ron", file_stem(&scene).trim_end_matches("-recipe")),
    };
    let chosen = match known {
        Some(path) => Some(path),
        None => dialog::save(file_of(&scene).cloned(), suggestion).await?,
    };
    let Some(path) = chosen else { return Ok(Outcome::Cancelled) };
    let mut pattern = scene.pattern();
    pattern.camera = rig.viewpoint();
    match keep {
        Keep::World => pattern = pattern.with_world(&scene.now.world),
        Keep::Recipe => {
            pattern.showcase = scene.now.world.generation().saturating_sub(pattern.generation)
        }
    }
    disk::save_pattern(&path, &pattern)?;
    Ok(Outcome::Saved { path, keep, edits: scene.edits, staging: scene.staging })
}

fn end_errands(
    errands: ResMut<Errands>,
    watcher: Res<Watcher>,
    simulation: Res<Simulation>,
    mut actions: MessageWriter<Action>,
    mut reports: MessageWriter<Report>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    let Errands { pattern, snapshot, written } = errands.into_inner();
    for errand in [pattern, snapshot] {
        let Some(task) = errand else { continue };
        redraw.write(RequestRedraw);
        let Some(outcome) = check_ready(task) else { continue };
        *errand = None;
        match outcome {
            Ok(Outcome::Cancelled) => {}
            Ok(Outcome::Chosen(path)) => _ = actions.write(Edit::Load(Source::File(path)).into()),
            Ok(Outcome::Saved { path, keep, edits, staging }) => {
                reports.write(Report::Note(format!("Saved {}", path.display())));
                written.insert(path.clone(), keep);
                watcher.forget();
                // Another pattern may have been loaded while the dialog was open.
                if staging == simulation.scene().staging {
                    actions.write(Action::Saved { path, edits });
                }
            }
            Ok(Outcome::Pictured(path)) => {
                _ = reports.write(Report::Note(format!("Saved {}", path.display())))
            }
            Err(problem) => _ = reports.write(Report::Failure(problem.to_string())),
        }
    }
}

fn reload_on_change(
    watcher: Res<Watcher>,
    simulation: Res<Simulation>,
    mut errands: ResMut<Errands>,
    mut actions: MessageWriter<Action>,
    mut reports: MessageWriter<Report>,
) {
    let scene = simulation.scene();
    // A save of our own is not a change to report.
    if errands.pattern.is_some() || !watcher.has_changed(file_of(scene)) {
        return;
    }
    errands.written.retain(|path, _| Some(path) != file_of(scene));
    if scene.is_edited() {
        reports.write(Report::FileChanged(scene.title()));
    } else {
        actions.write(Edit::Reload.into());
    }
}
