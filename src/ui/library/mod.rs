//! The presets, the unsaved work and the opened folders, by shelf or by search.

mod gallery;
mod grid;
mod shelves;

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
    sync::Arc,
};

use bevy_egui::egui::{
    Align, CursorIcon, Key, Label, Layout, Response, RichText, Sense, TextEdit, Ui, UiBuilder,
    text::LayoutJob, vec2,
};
use cellarium_engine::{Dimensions, Rule};
use cellarium_session::{
    Edit, Preset, Source, Unsaved,
    tools::{Tool, ToolAction},
    words,
};

use super::{PanelContext, commands, layout, theme, thumbnails::Thumbnails, unsaved, widgets};
use crate::{
    files::{FileRequest, Folder, FolderKind},
    presets::{self, Query},
};

/// Opening one more closes the first.
const MOST_FOLDERS: usize = 4;
const DESCRIPTION_HEIGHT: f32 = 72.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
enum Shelf {
    #[default]
    AllPresets,
    Presets(&'static str),
    Unsaved,
    Folder(usize),
}

/// What the person is being asked about deleting.
enum Doomed {
    Unsaved(Vec<Arc<Unsaved>>),
    Star(PathBuf),
}

#[derive(Default)]
pub(super) struct Library {
    search: String,
    shelf: Shelf,
    /// The only presets that are shown, unless both kinds are.
    dimensions: Option<Dimensions>,
    folders: Vec<Arc<Folder>>,
    /// The part of the open folder that is shown, from its top.
    subfolder: PathBuf,
    /// The unsaved work that the thumbnails are of.
    unsaved: Vec<Arc<Unsaved>>,
    doomed: Option<Doomed>,
    pub(super) shows_gallery: bool,
    pub(super) thumbnails: Thumbnails,
}

impl Library {
    pub(super) fn new(thumbnails: Thumbnails) -> Self {
        Self { thumbnails, ..Self::default() }
    }

    pub(super) fn show_unsaved(&mut self) {
        self.open(Shelf::Unsaved);
    }

    fn open(&mut self, shelf: Shelf) {
        (self.shelf, self.search, self.subfolder) = (shelf, String::new(), PathBuf::new());
    }

    fn follow_unsaved(&mut self, entries: &[Arc<Unsaved>]) {
        if entries.iter().map(Arc::as_ptr).eq(self.unsaved.iter().map(Arc::as_ptr)) {
            return;
        }
        let known: HashSet<_> =
            self.unsaved.iter().map(|old| (&old.path, old.changed_at)).collect();
        for entry in entries.iter().filter(|new| !known.contains(&(&new.path, new.changed_at))) {
            self.thumbnails.refresh(&Source::Unsaved(entry.clone()));
        }
        self.unsaved = entries.to_vec();
        if self.shelf == Shelf::Unsaved && entries.is_empty() {
            self.shelf = Shelf::AllPresets;
        }
    }

    /// Adds `folder`, or brings it up to date, and shows it if the person has just asked for it.
    /// Returns any folder that it has taken the place of.
    pub(super) fn shelve(&mut self, folder: Arc<Folder>) -> Option<Arc<Folder>> {
        folder.entries.iter().for_each(|entry| self.thumbnails.refresh(entry));
        let (mut place, kind) =
            (self.folders.iter().position(|it| it.path == folder.path), folder.kind);
        if folder.entries.is_empty() {
            return place.map(|place| self.close(place));
        }
        let mut others =
            (0..self.folders.len()).filter(|&at| self.folders[at].kind != FolderKind::Stars);
        if place.is_none() && kind != FolderKind::Stars && others.clone().count() == MOST_FOLDERS {
            place = others.next();
        }
        if matches!(kind, FolderKind::Chosen | FolderKind::Listing) {
            self.open(Shelf::Folder(place.unwrap_or(self.folders.len())));
        }
        match place {
            Some(place) => return Some(std::mem::replace(&mut self.folders[place], folder)),
            None => self.folders.push(folder),
        }
        None
    }

    fn close(&mut self, folder: usize) -> Arc<Folder> {
        self.open(Shelf::AllPresets);
        self.folders.remove(folder)
    }

    fn folder(&self) -> Option<&Arc<Folder>> {
        let Shelf::Folder(index) = self.shelf else { return None };
        self.folders.get(index)
    }

    pub(super) fn show(&mut self, ui: &mut Ui, cx: &mut PanelContext) {
        self.follow_unsaved(cx.shelf.entries());
        let hint = match self.shelf {
            _ if is_stamping(cx) => "Pick a stamp",
            Shelf::Folder(_) | Shelf::Unsaved => "Search this shelf",
            Shelf::AllPresets | Shelf::Presets(_) => "Search presets",
        };
        // The gallery has the field, and the pictures, meanwhile.
        if self.shows_gallery {
            return;
        }
        let (shown, _) = self.search_field(ui, hint, cx);
        self.shelves(ui, cx);
        let room = ui.available_rect_before_wrap();
        let height = if is_sheet(ui) { -theme::PADDING } else { DESCRIPTION_HEIGHT };
        let (grid, footer) = room.split_top_bottom_at_y(room.bottom() - height);
        let mut hovered = None;
        let view = (self.shelf, &self.search, self.dimensions, &self.subfolder);
        let mut grid = ui.new_child(UiBuilder::new().id_salt(view).max_rect(grid));
        widgets::scrolling(&mut grid, |ui| hovered = self.contents(ui, &shown, cx));
        if !is_sheet(ui) {
            let mut footer = widgets::child(ui, footer);
            footer.separator();
            describe(&mut footer, hovered, cx);
        }
    }

    /// The gallery, and any question about deleting.
    pub(super) fn show_dialogs(&mut self, cx: &mut PanelContext) {
        if self.shows_gallery {
            self.gallery(cx);
        }
        self.doomed.take_if(|doomed| match doomed {
            Doomed::Unsaved(entries) => !unsaved::confirm_deletion(entries, cx),
            Doomed::Star(path) => !confirm_unstarring(path, cx),
        });
    }

    /// Returns what is found, and the field. Enter opens the first of them.
    fn search_field(
        &mut self,
        ui: &mut Ui,
        hint: &str,
        cx: &mut PanelContext,
    ) -> (Vec<Source>, Response) {
        let edit = TextEdit::singleline(&mut self.search).hint_text(hint).char_limit(200);
        let field = widgets::text_field(ui, edit, false);
        if field.changed() && matches!(self.shelf, Shelf::Presets(_)) {
            self.shelf = Shelf::AllPresets;
        }
        let (shown, all) = self.shown(is_stamping(cx).then(|| cx.scene.now.world.rule()));
        let is_entered = field.lost_focus() && widgets::is_pressed(ui, Key::Enter);
        if let Some(first) = shown.first().filter(|_| is_entered && !self.search.is_empty()) {
            self.choose(first, cx);
        }
        if self.search.chars().count() < 15 {
            let corner = UiBuilder::new().max_rect(field.rect.shrink2(vec2(9.0, 0.0)));
            let mut corner = ui.new_child(corner.layout(Layout::right_to_left(Align::Center)));
            widgets::remark(&mut corner, format!("{} of {all}", shown.len()));
        }
        (shown, field)
    }

    /// What passes the filters, and how many there are without them.
    fn shown(&self, stamped: Option<&Rule>) -> (Vec<Source>, usize) {
        let query = Query::new(&self.search);
        if self.shelf == Shelf::Unsaved {
            let found = self.unsaved.iter().filter(|entry| query.is_in(&entry.title));
            return (found.cloned().map(Source::Unsaved).collect(), self.unsaved.len());
        }
        if let Some(Folder { path, entries, .. }) = self.folder().map(|folder| &**folder) {
            let distance = |entry: &Source| match (entry, entry.creature()) {
                (_, Some(it)) => {
                    query.distance_from(it.name()).filter(|_| !query.is_empty()).or_else(|| {
                        query.is_in(&[it.code(), it.name(), it.lineage()].join(" ")).then_some(3)
                    })
                }
                // A search goes through every subfolder.
                (Source::File(file), _) if query.is_empty() => {
                    (file.parent() == Some(&path.join(&self.subfolder))).then_some(0)
                }
                (Source::File(file), _) => {
                    let within = file.strip_prefix(path).unwrap_or(file).to_string_lossy();
                    query.distance_from(&stem_of(file)).or(query.is_in(&within).then_some(3))
                }
                _ if let Some((_, name)) = entry.zipped() => {
                    query.is_in(&name.to_string_lossy()).then_some(0)
                }
                _ => Some(0),
            };
            let mut found: Vec<_> =
                entries.iter().filter_map(|it| Some((distance(it)?, it))).collect();
            found.sort_by_key(|&(distance, _)| distance);
            return (found.into_iter().map(|(_, entry)| entry.clone()).collect(), entries.len());
        }
        let is_shown = |Preset { shelf, pattern, .. }: &Preset| {
            let kind = |rule: &Rule| (rule.family(), rule.dimensions());
            [Shelf::AllPresets, Shelf::Presets(shelf)].contains(&self.shelf)
                && match stamped {
                    Some(own) => kind(own) == kind(&pattern.rule),
                    None => self.dimensions.is_none_or(|only| only == pattern.rule.dimensions()),
                }
        };
        let found = presets::search(&query).into_iter().filter(|(_, preset)| is_shown(preset));
        (found.map(|(_, preset)| Source::Preset(preset)).collect(), presets::all().len())
    }

    fn choose(&mut self, source: &Source, cx: &mut PanelContext) {
        self.shows_gallery = false;
        match source {
            Source::Preset(preset) if is_stamping(cx) => cx.send(ToolAction::PickUp(preset)),
            _ if is_stamping(cx) && cx.scene.is_2d() => {
                cx.send(FileRequest::PickUp(source.clone()))
            }
            _ => cx.send(Edit::Load(source.clone())),
        }
    }
}

/// Returns whether it is still unanswered.
fn confirm_unstarring(path: &Path, cx: &mut PanelContext) -> bool {
    let answer = unsaved::ask(cx.egui, "Delete this star?", &["Keep", "Delete"], |ui| {
        ui.label(format!("It is {}. It can't be brought back.", stem_of(path)));
    });
    cx.send_all((answer == Some(1)).then(|| FileRequest::Unstar(path.to_owned())));
    answer.is_none()
}

fn stem_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

fn is_sheet(ui: &Ui) -> bool {
    layout::is_compact(ui.ctx().viewport_rect())
}

fn is_stamping(cx: &PanelContext) -> bool {
    cx.scene.takes_tools() && cx.tools.tool() == Tool::Stamp
}

/// A few lines on the pattern under the pointer, or else on the one that is playing.
fn describe(ui: &mut Ui, hovered: Option<String>, cx: &mut PanelContext) {
    let own = Some(words::blurb(&cx.scene.recipe)).filter(|text| !text.is_empty());
    let has_more = hovered.is_none() && own.is_some();
    let text = hovered.or(own).unwrap_or("Point at a pattern to read about it, and click to play it. You can also paste or drop one here.".to_owned());
    let mut job = LayoutJob::default();
    let text = RichText::new(text).small().color(theme::colours().muted);
    text.append_to(&mut job, ui.style(), Default::default(), Default::default());
    job.wrap.max_rows = 4;
    let label = ui.add(Label::new(job).wrap().show_tooltip_when_elided(false).sense(Sense::CLICK));
    if has_more {
        let label = label.on_hover_cursor(CursorIcon::PointingHand);
        cx.offer(label, "Click to read it all", &commands::ABOUT);
    }
}
