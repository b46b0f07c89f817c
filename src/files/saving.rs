//! Saves the scene, and exports it.

use std::path::PathBuf;

use cellarium_formats::{Export, Viewpoint};
use cellarium_session::{Problem, Saved, Scene, words};

use super::{Files, jobs::Outcome};
use crate::platform::{self, dialog, disk};

/// What a save keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SaveKind {
    /// Every cell.
    World,
    /// The rule and the start.
    Recipe,
}

type Written = Result<(Outcome, Option<String>), Problem>;

impl Files<'_> {
    pub(super) fn save(&mut self, kind: SaveKind, always_ask: bool) {
        let (scene, camera) = (self.simulation.scene(), self.rig.viewpoint());
        let is_ours = |path: &PathBuf| {
            !platform::IS_PAGE && self.jobs.written.get(path) == Some(&(kind, disk::version(path)))
        };
        let known = scene.file().map(PathBuf::from).filter(|path| !always_ask && is_ours(path));
        let stem = match kind {
            SaveKind::World => scene.dated_stem(),
            SaveKind::Recipe => format!("{}-recipe", scene.file_stem().trim_end_matches("-recipe")),
        };
        self.write(known, (stem, Export::Ron), move |scene, path| save(scene, camera, kind, path));
    }

    pub(super) fn export(&mut self, format: Export) {
        self.write(None, (self.simulation.scene().dated_stem(), format), move |scene, path| {
            let lost = disk::save_world(&path, format, &scene.pattern(), &scene.now.world)?;
            let note = words::with_notices(format!("Saved {}", path.display()), &lost);
            Ok((Outcome::Exported(path), Some(note)))
        });
    }

    /// Has `write` save the scene to `known`, or else to whatever the person chooses.
    pub(super) fn write(
        &mut self,
        known: Option<PathBuf>,
        (stem, format): (String, Export),
        write: impl FnOnce(&Scene, PathBuf) -> Written + Send + 'static,
    ) {
        let scene = self.simulation.scene().clone();
        self.start_dialog(known.is_some(), async move |worker| {
            let chosen = match known {
                None => {
                    dialog::save(scene.file().map(PathBuf::from), stem, format.extension()).await?
                }
                known => known,
            };
            let Some(path) = chosen else { return Ok((Outcome::Nothing, None)) };
            worker.until_cancelled(scene.fetch()).await?;
            worker.report(())?;
            write(&scene, path)
        });
    }
}

pub(super) fn save(scene: &Scene, camera: Viewpoint, kind: SaveKind, path: PathBuf) -> Written {
    let pattern = match kind {
        SaveKind::World => scene.saved(camera),
        SaveKind::Recipe => {
            let mut recipe = scene.pattern_seen_from(camera);
            recipe.showcase = scene.now.world.generation().saturating_sub(recipe.generation);
            recipe
        }
    };
    disk::save_pattern(&path, &pattern)?;
    let work = scene.unsaved_work();
    let drawing = work.filter(|work| work.is_drawn_in_run());
    let is_in_view = drawing.is_some_and(|drawing| drawing.lives_on_in(scene));
    let holds_work =
        drawing.is_none_or(|drawing| kind == SaveKind::World && drawing.is_current_in(scene));
    let edits = (kind == SaveKind::World || !is_in_view).then_some(scene.edits);
    let left_out = match edits {
        Some(_) => "",
        None => ". A recipe has no cells from mid-run, so yours stay under Unsaved work.",
    };
    let note = format!("Saved {}{left_out}", path.display());
    let saved = Saved { path, edits, framing: scene.framing };
    Ok((Outcome::Saved(saved, kind, work.filter(|_| holds_work).cloned()), Some(note)))
}
