//! The window's dealings with files: opening, saving, the clipboard, unsaved work and noticing changes.

mod clipboard;
mod folder;
#[cfg(test)]
mod home_tests;
mod jobs;
mod linking;
mod quitting;
mod recent;
mod saving;
mod settings;
mod stars;
#[cfg(test)]
mod tests;
mod unsaved;
mod watch;

use std::{path::PathBuf, sync::Arc};

use bevy::{ecs::system::SystemParam, prelude::*};
use cellarium_engine::Area;
use cellarium_formats::{Export, Pattern};
use cellarium_session::{Command, Edit, Report, RuleChange, Source, Unsaved, tools::ToolAction};

#[cfg(target_family = "wasm")]
pub(crate) use self::linking::link_to_scene;
pub(crate) use self::{
    clipboard::Pasting,
    folder::{Folder, FolderKind},
    linking::LinkForm,
    quitting::{QuitRequest, Quitting},
    recent::Recent,
    saving::SaveKind,
    settings::{Preferences, Settings},
    unsaved::Shelf,
};
use self::{jobs::FileJobs, watch::Watchers};
use crate::{
    lab::Exercise,
    links::PageAddress,
    platform::{Clipboard, Home, IS_PAGE},
    schedule::{Inbox, Phase},
    simulation::Simulation,
    view::camera::Rig,
};

#[derive(Clone, Debug)]
pub(crate) enum FileRequest {
    ChooseFile,
    ChooseFolder,
    /// Loads a file, or lists a folder for the library.
    Open(PathBuf),
    /// Lists a folder that was in the library last time, if it is still there.
    Reopen(PathBuf),
    /// Reads a pattern for the stamp.
    PickUp(Source),
    /// Puts these cells on the clipboard, or with none given, the whole world.
    Copy(Option<Area>),
    /// Pastes what the clipboard holds.
    Paste(Pasting),
    /// A page is handed the clipboard's text.
    #[cfg(any(test, target_family = "wasm"))]
    Pasted(Arc<str>, Pasting),
    /// Copies a link to the world as it is, or only to its start.
    CopyLink {
        form: LinkForm,
        to_start: bool,
    },
    /// Copies a link to an exercise.
    CopyLabLink(Arc<Exercise>),
    OpenExercise(Arc<Exercise>),
    FollowLink(String),
    SetPageAddress(PageAddress),
    Export(Export),
    Save {
        kind: SaveKind,
        always_ask: bool,
    },
    /// Saves a find on the person's own shelf.
    Star(Arc<Pattern>),
    /// Saves the world there, as it is now.
    StarWorld,
    RenameStar(PathBuf, String),
    Unstar(PathBuf),
    DeleteUnsaved(Vec<Arc<Unsaved>>),
}

/// What comes of files for the overlay, besides a [`Report`].
#[derive(Debug)]
pub(crate) enum FileReply {
    Listed(Arc<Folder>),
    /// Cells for the stamp have been read, or pasted.
    Tool(ToolAction),
    /// The scene's file has changed, but reading it would replace unsaved edits.
    FileChanged(String),
    /// Quitting would give up the picture, film or model that is being made.
    StillSharing,
    /// A link has led to this exercise.
    Lab(Arc<Exercise>),
    /// The world is on the shelf of stars, in this file and under this name.
    Starred(PathBuf, String),
    /// The world does not fit in a link. Its start may.
    TooLargeToLink {
        form: LinkForm,
        start_fits: bool,
    },
}

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins((
        Inbox::<FileRequest>::plugin,
        Inbox::<FileReply>::plugin,
        Inbox::<QuitRequest>::plugin,
    ))
    .add_message::<FileDragAndDrop>()
    .init_resource::<FileJobs>()
    .init_resource::<Watchers>()
    .init_resource::<PageAddress>()
    .init_resource::<Shelf>()
    .init_resource::<Quitting>()
    .add_systems(Startup, (settings::apply, |mut files: Files| files.list_starred()))
    .add_systems(PostUpdate, (open_dropped, serve).chain().in_set(Phase::Files))
    .add_systems(PostUpdate, (unsaved::keep, quitting::quit).chain().in_set(Phase::Draw))
    // These must see the request to quit.
    .add_systems(Last, (settings::keep, jobs::finish_saving).after(bevy::window::ExitSystems));
}

/// All that a request may need.
#[derive(SystemParam)]
struct Files<'w> {
    jobs: ResMut<'w, FileJobs>,
    watchers: ResMut<'w, Watchers>,
    shelf: ResMut<'w, Shelf>,
    simulation: ResMut<'w, Simulation>,
    rig: Res<'w, Rig>,
    home: Option<Res<'w, Home>>,
    page_address: ResMut<'w, PageAddress>,
    clipboard: Clipboard<'w>,
    commands: ResMut<'w, Inbox<Command>>,
    replies: ResMut<'w, Inbox<FileReply>>,
    reports: ResMut<'w, Inbox<Report>>,
}

fn open_dropped(
    mut drops: MessageReader<FileDragAndDrop>,
    mut requests: ResMut<Inbox<FileRequest>>,
) {
    for drop in drops.read() {
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = drop {
            requests.send(FileRequest::Open(path_buf.clone()));
        }
    }
}

fn serve(mut requests: ResMut<Inbox<FileRequest>>, mut files: Files) {
    files.finish_jobs();
    for request in requests.take() {
        match request {
            FileRequest::ChooseFile => files.choose(false),
            FileRequest::ChooseFolder => files.choose(true),
            FileRequest::Open(path) => files.open(path),
            FileRequest::Reopen(path) => files.reopen(path),
            FileRequest::PickUp(source) => files.pick_up(source),
            FileRequest::Copy(area) => files.copy(area),
            FileRequest::Paste(pasting) => files.paste_clipboard(pasting),
            #[cfg(any(test, target_family = "wasm"))]
            FileRequest::Pasted(text, pasting) => files.paste(text, pasting),
            FileRequest::CopyLink { form, to_start } => files.copy_link(form, to_start),
            FileRequest::CopyLabLink(exercise) => files.copy_lab_link(&exercise),
            FileRequest::OpenExercise(exercise) => files.replies.send(FileReply::Lab(exercise)),
            FileRequest::FollowLink(text) => files.follow_link(&text),
            FileRequest::SetPageAddress(address) => *files.page_address = address,
            FileRequest::Export(format) => files.export(format),
            FileRequest::Save { kind, always_ask } => files.save(kind, always_ask),
            FileRequest::Star(pattern) => files.star(pattern),
            FileRequest::StarWorld => files.star_world(),
            FileRequest::RenameStar(path, name) => files.rename_star(path, name),
            FileRequest::Unstar(path) => files.unstar(path),
            FileRequest::DeleteUnsaved(entries) => files.shelf.delete(&entries),
        }
    }
    files.reload_on_change();
}

impl Files<'_> {
    fn reload_on_change(&mut self) {
        let scene = self.simulation.scene();
        // A save of our own is not a change to report.
        if IS_PAGE || self.jobs.dialog.is_some() {
            return;
        }
        if let Some(name) = scene.now.world.rule().as_table().map(|table| table.name()) {
            let beside = scene.file().map(|file| file.with_file_name(format!("{name}.rule")));
            if self
                .watchers
                .table
                .has_changed(beside.as_deref().filter(|&it| Some(it) != scene.file()))
            {
                self.commands.send(Edit::Rule(RuleChange::Find(name.to_owned())));
            }
        }
        if !self.watchers.pattern.has_changed(scene.file()) {
            return;
        }
        if scene.is_edited() {
            self.replies.send(FileReply::FileChanged(scene.title()));
        } else {
            self.commands.send(Edit::Reload);
        }
    }
}
