//! The dialogs, reads and writes under way, none of which may hold up a frame.

use std::{collections::HashMap, path::PathBuf, sync::Arc};

use bevy::prelude::*;
use cellarium_engine::TableRule;
use cellarium_formats::{Notice, Overrides};
use cellarium_session::{
    Edit, Opened, Problem, Report, Saved, Source, Work,
    job::{Job, Worker},
    tools::{Piece, ToolAction},
    words,
};

use super::{FileReply, Files, Folder, FolderKind, SaveKind, Shelf};
use crate::platform::{self, HOST, IS_PAGE, dialog, disk};

/// Its progress says that a save has a name to write to, and so will end without the person's help.
pub(super) type FileJob = Job<(Outcome, Option<String>), ()>;

/// How a job ended. It comes with any note for the person.
pub(super) enum Outcome {
    Nothing,
    Chosen(PathBuf),
    Reply(FileReply),
    Replies(Vec<FileReply>),
    Copied(Arc<str>),
    /// With the unsaved work, if the file holds all of it.
    Saved(Saved, SaveKind, Option<Arc<Work>>),
    Exported(PathBuf),
}

impl Outcome {
    pub(super) fn listed(folder: Folder) -> Self {
        Self::Reply(FileReply::Listed(folder.into()))
    }
}

#[derive(Resource, Default)]
pub(super) struct FileJobs {
    /// Choosing a file or saving one. There is one at a time, so that dialogs never pile up.
    pub(super) dialog: Option<FileJob>,
    /// Whether that is a save that needs no dialog.
    pub(super) skips_dialog: bool,
    /// A folder, or a pattern for the stamp. Only the latest is wanted.
    reading: Option<FileJob>,
    pub(super) copying: Option<FileJob>,
    /// Listings of the stars, each after any change to them, and of the folders that are remembered.
    pub(super) listing: Vec<FileJob>,
    /// The files that this run wrote. It may write one again unasked, if nothing has changed it since.
    pub(super) written: HashMap<PathBuf, (SaveKind, Option<disk::Version>)>,
    /// The text of the selection that was last copied, which is empty until it is written.
    pub(super) copied_selection: Option<Arc<str>>,
}

impl FileJobs {
    /// Waits for a save, and returns any unsaved work that is now in a file. A dialog is not waited for.
    fn finish_saving(&mut self) -> Option<Arc<Work>> {
        let save = self.dialog.take_if(|job| self.skips_dialog || job.take_progress().is_some())?;
        match platform::wait_for(save).inspect_err(dialog::announce) {
            Ok((Outcome::Saved(.., work), _)) => work,
            _ => None,
        }
    }
}

/// macOS can end an app with no last frame.
impl Drop for FileJobs {
    fn drop(&mut self) {
        self.finish_saving();
    }
}

pub(super) fn finish_saving(
    (mut jobs, mut shelf): (ResMut<FileJobs>, ResMut<Shelf>),
    exits: MessageReader<AppExit>,
) {
    if !exits.is_empty() {
        jobs.finish_saving().into_iter().for_each(|work| shelf.release(work));
    }
}

impl Files<'_> {
    pub(super) fn start_dialog(
        &mut self,
        skips_dialog: bool,
        work: impl AsyncFnOnce(&Worker<()>) -> Result<(Outcome, Option<String>), Problem>
        + Send
        + 'static,
    ) {
        if self.jobs.dialog.is_some() {
            return self
                .reports
                .send(Report::Note("A file dialog or a save is still under way.".to_owned()));
        }
        (self.jobs.dialog, self.jobs.skips_dialog) = (Some(platform::start(work)), skips_dialog);
    }

    pub(super) fn choose(&mut self, is_folder: bool) {
        let current = self.simulation.scene().file().map(PathBuf::from);
        self.start_dialog(false, async move |_| {
            Ok((
                dialog::open(current, is_folder).await?.map_or(Outcome::Nothing, Outcome::Chosen),
                None,
            ))
        });
    }

    pub(super) fn open(&mut self, path: PathBuf) {
        if disk::is_folder(&path) {
            let list = async move |_: &_| {
                Ok((Outcome::listed(Folder::list(&path, FolderKind::Chosen)?), None))
            };
            self.jobs.reading = Some(platform::start(list));
        } else {
            self.commands.send(Edit::Load(Source::File(path)));
        }
    }

    pub(super) fn reopen(&mut self, path: PathBuf) {
        self.jobs.listing.push(platform::start(async move |_| {
            let folder = Folder::list(&path, FolderKind::Remembered);
            Ok((folder.map_or(Outcome::Nothing, Outcome::listed), None))
        }));
    }

    /// Reads the cells of `source` for the stamp.
    pub(super) fn pick_up(&mut self, source: Source) {
        let (limits, target) =
            (self.simulation.limits(), self.simulation.scene().now.world.clone());
        self.jobs.reading = Some(platform::start(async move |_| {
            let Opened { mut world, mut notices, .. } =
                source.open(HOST, &Overrides::default(), limits)?;
            let rule = target.rule();
            if world.rule() != rule {
                let mismatch =
                    format!("it was made for {}, and this world runs {rule}", world.rule());
                notices.insert(0, Notice::Lost(mismatch));
            }
            if world.rule().loses_marks_under(rule) {
                world.set_rule(
                    world.rule().as_table().and_then(TableRule::unmarked).unwrap_or(rule).clone(),
                    limits.memory,
                )?;
            }
            let piece = Piece::of(&world)?;
            piece.check_fits(&target)?;
            let note = (!notices.is_empty())
                .then(|| words::with_notices("Click to place it".to_owned(), &notices));
            Ok((Outcome::Reply(FileReply::Tool(ToolAction::Hold(piece))), note))
        }));
    }

    pub(super) fn finish_jobs(&mut self) {
        let FileJobs { dialog, reading, copying, listing, .. } = &mut *self.jobs;
        let mut outcomes: Vec<_> =
            [dialog, reading, copying].into_iter().filter_map(Job::finish).collect();
        listing.retain(|job| job.take_outcome().map(|outcome| outcomes.push(outcome)).is_none());
        for outcome in outcomes {
            match outcome {
                Ok((outcome, note)) => {
                    self.reports.send_all(note.map(Report::Note));
                    self.take_in(outcome);
                }
                Err(problem) => self.reports.send(problem),
            }
        }
    }

    fn take_in(&mut self, outcome: Outcome) {
        match outcome {
            Outcome::Nothing => {}
            Outcome::Chosen(path) => self.open(path),
            Outcome::Reply(reply) => self.replies.send(reply),
            Outcome::Replies(replies) => self.replies.send_all(replies),
            Outcome::Copied(text) => {
                self.clipboard.set_text(&text);
                self.jobs.copied_selection = self.jobs.copied_selection.take().and(Some(text));
            }
            Outcome::Saved(saved, kind, work) => {
                self.jobs.written.insert(saved.path.clone(), (kind, disk::version(&saved.path)));
                // A page can't tell whether its download was kept.
                work.filter(|_| !IS_PAGE).into_iter().for_each(|work| self.shelf.release(work));
                self.watchers.pattern.forget();
                self.simulation.mark_saved(saved);
            }
            Outcome::Exported(path) if self.simulation.scene().file() == Some(&path) => {
                self.watchers.pattern.forget()
            }
            Outcome::Exported(_) => {}
        }
    }
}
