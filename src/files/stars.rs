//! The shelf of finds and worlds that the person has starred, which is a folder of pattern files.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use cellarium_formats::{Pattern, RonFile};
use cellarium_session::{Problem, words};
use indicatif::HumanCount;

use super::{FileReply, Files, Folder, jobs::Outcome};
use crate::{
    platform::{self, disk},
    search,
};

/// In the data folder.
const STARRED: &str = "Starred";

/// A file's name that reads as `name` does, and is safe on any system.
fn stem_for(name: &str) -> String {
    let safe =
        |mark: char| if mark.is_control() || r#"/\:*?"<>|"#.contains(mark) { '_' } else { mark };
    let stem: String = name[..name.floor_char_boundary(120)].chars().map(safe).collect();
    Some(stem.trim_matches([' ', '.'])).filter(|it| !it.is_empty()).unwrap_or("Star").to_owned()
}

impl Files<'_> {
    /// Has `change` work on the folder, and then lists it. It may return a reply, and a note.
    fn change_stars(
        &mut self,
        change: impl AsyncFnOnce(&Path) -> Result<(Option<FileReply>, Option<String>), Problem>
        + Send
        + 'static,
    ) {
        let folder = self.home.as_ref().map(|home| home.data.join(STARRED));
        self.jobs.listing.push(platform::start(async move |_| {
            let missing = "there is no home folder to keep a shelf in; use Save world";
            let folder = folder.ok_or(Problem::new(missing))?;
            let (reply, note) = change(&folder).await?;
            let listed = FileReply::Listed(Folder::of_stars(&folder).into());
            Ok((Outcome::Replies([listed].into_iter().chain(reply).collect()), note))
        }));
    }

    pub(super) fn list_starred(&mut self) {
        if self.home.is_some() {
            self.change_stars(async |_| Ok((None, None)));
        }
    }

    pub(super) fn star(&mut self, pattern: Arc<Pattern>) {
        self.change_stars(async move |folder| {
            disk::make_folder(folder)?;
            disk::add_pattern(folder, &search::file_stem(&pattern), &pattern)?;
            Ok((None, Some("It is on the Starred shelf of the library.".to_owned())))
        });
    }

    pub(super) fn star_world(&mut self) {
        let (scene, camera) = (self.simulation.scene().clone(), self.rig.viewpoint());
        self.change_stars(async move |folder| {
            scene.fetch().await;
            let title = words::title(&scene.recipe.name, scene.now.world.rule());
            let name = format!("{title} at {}", HumanCount(scene.now.world.generation()));
            disk::make_folder(folder)?;
            let pattern = Pattern { name, ..scene.saved(camera) };
            let path = disk::add_pattern(folder, &stem_for(&pattern.name), &pattern)?;
            Ok((Some(FileReply::Starred(path, pattern.name)), None))
        });
    }

    pub(super) fn rename_star(&mut self, old: PathBuf, name: String) {
        self.change_stars(async move |folder| {
            let pattern = RonFile::decode(&disk::read(&old)?)?.pattern(&mut Vec::new())?;
            let note = format!("It is on the Starred shelf of the library, as {name}.");
            if disk::add_pattern(folder, &stem_for(&name), &Pattern { name, ..pattern })? != old {
                disk::delete(&old)?;
            }
            Ok((None, Some(note)))
        });
    }

    pub(super) fn unstar(&mut self, path: PathBuf) {
        self.change_stars(async move |_| Ok(disk::delete(&path).map(|()| (None, None))?));
    }
}
