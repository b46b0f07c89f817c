//! The thumbnails of a shelf, and the subfolders of a folder.

use std::{collections::BTreeMap, ffi::OsStr};

use bevy_egui::egui::{Align, Button, Layout, RichText, Ui, vec2};
use cellarium_session::{Source, words};

use super::{Doomed, Library, Shelf, is_sheet, is_stamping, stem_of};
use crate::{
    files::FolderKind,
    ui::{
        PanelContext,
        thumbnails::{self, Failure},
        unsaved, widgets,
    },
};

const COLUMNS: usize = 2;
/// A sheet has as many columns as fit at about this width.
const SHEET_COLUMN_WIDTH: f32 = 95.0;
const COLUMN_GAP: f32 = 7.0;

impl Library {
    pub(super) fn why_nothing_shows(&self) -> String {
        match self.dimensions.filter(|_| self.folder().is_none()) {
            Some(only) => {
                format!("Nothing matches in {only}. Click {only} again to see both kinds.")
            }
            None => "Nothing matches. Try a name, a rule, or a word such as glider.".to_owned(),
        }
    }

    /// Returns what there is to say of the pattern under the pointer.
    pub(super) fn contents(
        &mut self,
        ui: &mut Ui,
        shown: &[Source],
        cx: &mut PanelContext,
    ) -> Option<String> {
        let has_subfolders = self.search.is_empty() && self.subfolders(ui);
        if shown.is_empty() && !has_subfolders {
            ui.weak(self.why_nothing_shows());
        }
        let fitting = ((ui.available_width() / SHEET_COLUMN_WIDTH) as usize).max(1);
        let hovered = self.grid(ui, shown, if is_sheet(ui) { fitting } else { COLUMNS }, cx);
        let shows_all_unsaved = self.shelf == Shelf::Unsaved && self.search.is_empty();
        if shows_all_unsaved && shown.len() > 1 && ui.button("Delete all…").clicked() {
            self.doomed = Some(Doomed::Unsaved(self.unsaved.clone()));
        }
        if let Some(folder) = self.folder().filter(|folder| folder.is_cut_short) {
            let advice = "Open a smaller folder or list for the rest.";
            ui.weak(format!("These are only its first {}. {advice}", folder.entries.len()));
        }
        hovered
    }

    /// The way up from the open subfolder, and those inside it. Returns whether there are any.
    fn subfolders(&mut self, ui: &mut Ui) -> bool {
        let Some(folder) = self.folder().cloned() else { return false };
        let (here, mut counts) =
            (folder.path.join(&self.subfolder), BTreeMap::<&OsStr, usize>::new());
        for entry in &folder.entries {
            if let Source::File(file) = entry
                && let Some(first) =
                    file.parent().and_then(|it| it.strip_prefix(&here).ok()?.iter().next())
            {
                *counts.entry(first).or_default() += 1;
            }
        }
        ui.with_layout(Layout::top_down_justified(Align::Min), |ui| {
            ui.spacing_mut().item_spacing.y = 3.0;
            let up = format!("Up from {}", words::file_name(&here));
            if self.subfolder.file_name().is_some() && ui.add(Button::new(up).truncate()).clicked()
            {
                self.subfolder.pop();
            }
            for (name, count) in &counts {
                let row = Button::new(format!("{}/", name.to_string_lossy())).truncate();
                if ui.add(row.right_text(RichText::new(count.to_string()).weak())).clicked() {
                    self.subfolder.push(name);
                }
            }
        });
        !counts.is_empty()
    }

    /// Returns what there is to say of the pattern under the pointer.
    pub(super) fn grid(
        &mut self,
        ui: &mut Ui,
        shown: &[Source],
        columns: usize,
        cx: &mut PanelContext,
    ) -> Option<String> {
        let width = ((ui.available_width() + COLUMN_GAP) / columns as f32 - COLUMN_GAP).floor();
        let size = vec2(width, (width / thumbnails::ASPECT).round());
        let chosen = match (cx.tools.stamp(), cx.tools.figure()) {
            (Some(stamp), _) if is_stamping(cx) => stamp.preset.map(|preset| preset.id.to_owned()),
            (_, Some(figure)) => Some(figure.preset.id.to_owned()),
            (_, None) => Some(cx.scene.source.label()),
        };
        let mut hovered = None;
        let row_size = vec2(ui.available_width(), size.y + widgets::CAPTION_HEIGHT);
        // The rows just out of sight are laid out too, so that the keyboard can go on to them.
        let near = ui.clip_rect().y_range().expand(2.0 * row_size.y);
        for row in shown.chunks(columns) {
            if !near.contains(ui.cursor().top()) {
                ui.allocate_space(row_size);
                continue;
            }
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = COLUMN_GAP;
                for source in row {
                    let (name, is_chosen) = (self.name_of(source), chosen == Some(source.label()));
                    let tile = widgets::thumbnail(ui, size, &name, is_chosen, || {
                        self.thumbnails.get(source, cx.egui).picture()
                    });
                    if tile.hovered() || tile.has_focus() {
                        hovered = Some(self.about(source, ui));
                    }
                    if tile.clicked() {
                        self.choose(source, cx);
                    }
                    let doomed = match source {
                        Source::Unsaved(entry) => {
                            // Many share a title.
                            widgets::badge(ui, tile.rect, unsaved::age(entry));
                            Doomed::Unsaved(vec![entry.clone()])
                        }
                        Source::File(path) if self.shows_stars() => Doomed::Star(path.clone()),
                        _ => continue,
                    };
                    let (corner, name) =
                        (tile.rect.right_top() + vec2(-3.0, 3.0), format!("Delete {name}"));
                    let delete = widgets::corner_button(ui, corner, widgets::CROSS, &name, false);
                    if delete.on_hover_text("Delete it").clicked() {
                        self.doomed = Some(doomed);
                    }
                }
            });
        }
        hovered
    }

    fn shows_stars(&self) -> bool {
        self.folder().is_some_and(|folder| folder.kind == FolderKind::Stars)
    }

    fn name_of(&self, source: &Source) -> String {
        match source {
            Source::Preset(preset) => preset.pattern.name.clone(),
            Source::File(path) if self.shows_stars() => stem_of(path),
            Source::File(path) => words::file_name(path),
            Source::Unsaved(entry) => entry.title.clone(),
            _ if let Some(creature) = source.creature() => {
                format!("{} {}", creature.code(), creature.name()).trim().to_owned()
            }
            _ if let Some((_, name)) = source.zipped() => words::file_name(name),
            _ => source.label(),
        }
    }

    fn about(&mut self, source: &Source, ui: &Ui) -> String {
        let name = self.name_of(source);
        match (source, &self.thumbnails.get(source, ui.ctx()).about) {
            (Source::Preset(preset), _) => words::blurb(&preset.pattern),
            (Source::Unsaved(entry), None | Some(Ok(_))) => {
                format!(
                    "{name}, changed {}. It opens paused, as your last edit left it.",
                    unsaved::age(entry)
                )
            }
            (Source::Listed(..), Some(Ok(about))) => about.clone(),
            (_, Some(Ok(about))) if about.starts_with(&format!("{name}.")) => about.clone(),
            (_, Some(Err(Failure::Exercise))) => format!("{name}: an exercise for the lab"),
            (_, Some(Ok(about) | Err(Failure::Unreadable(about) | Failure::NoPicture(about)))) => {
                format!("{name}: {about}").trim_end_matches(": ").to_owned()
            }
            (_, None) => name,
        }
    }
}
