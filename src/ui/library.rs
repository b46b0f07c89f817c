//! The presets, the unsaved work and the opened folders, by shelf or by search.

use std::{collections::HashSet, iter::zip, sync::Arc};

use bevy_egui::egui::{
    Align, Button, CursorIcon, Key, Label, Layout, Rect, RichText, ScrollArea, Sense, TextEdit,
    TextStyle, Ui, UiBuilder, text::LayoutJob, vec2,
};
use cellarium_engine::Rule;
use cellarium_formats::Pattern;
use cellarium_session::{
    Edit, Preset, Source, Unsaved,
    tools::{Tool, ToolAction},
    words,
};

use super::{
    PanelContext, commands, layout, theme,
    thumbnails::{self, Thumbnail, Thumbnails},
    unsaved, widgets,
};
use crate::{
    files::{FileRequest, Folder},
    presets,
};

const SHELVES_A_ROW: usize = 4;
/// Opening one more closes the first.
const MOST_FOLDERS: usize = 4;
const COLUMNS: usize = 2;
/// A sheet has as many columns as fit at about this width.
const SHEET_COLUMN_WIDTH: f32 = 95.0;
const COLUMN_GAP: f32 = 7.0;
const DESCRIPTION_HEIGHT: f32 = 72.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
enum Filter {
    #[default]
    AllPresets,
    Presets(&'static str),
    Unsaved,
    Folder(usize),
}

#[derive(Default)]
pub(super) struct Library {
    search: String,
    shelf: Filter,
    folders: Vec<Arc<Folder>>,
    /// The unsaved work that the thumbnails are of.
    unsaved: Vec<Arc<Unsaved>>,
    /// What the person is being asked about deleting.
    pub(super) deleting: Option<Vec<Arc<Unsaved>>>,
    pub(super) thumbnails: Thumbnails,
}

impl Library {
    pub(super) fn new(thumbnails: Thumbnails) -> Self {
        Self { thumbnails, ..Self::default() }
    }

    pub(super) fn show_unsaved(&mut self) {
        self.open(Filter::Unsaved);
    }

    fn open(&mut self, shelf: Filter) {
        (self.shelf, self.search) = (shelf, String::new());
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
        if self.shelf == Filter::Unsaved && entries.is_empty() {
            self.shelf = Filter::AllPresets;
        }
    }

    /// Adds `folder`, or brings it up to date, and shows it unless it is the person's own shelf.
    pub(super) fn shelve(&mut self, folder: Arc<Folder>) {
        folder.entries.iter().for_each(|entry| self.thumbnails.refresh(entry));
        let mut place = self.folders.iter().position(|other| other.path == folder.path);
        if place.is_none() && self.folders.len() == MOST_FOLDERS {
            place = self.folders.iter().position(|other| !other.is_own);
        }
        if !folder.is_own {
            self.open(Filter::Folder(place.unwrap_or(self.folders.len())));
        }
        match place {
            Some(place) => self.folders[place] = folder,
            None => self.folders.push(folder),
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, cx: &mut PanelContext) {
        self.follow_unsaved(cx.shelf.entries());
        let is_stamping = is_stamping(cx);
        let hint = match self.shelf {
            _ if is_stamping => "Pick a stamp",
            Filter::Folder(_) | Filter::Unsaved => "Search this shelf",
            _ => "Search presets",
        };
        let field =
            widgets::text_field(ui, TextEdit::singleline(&mut self.search).hint_text(hint), false);
        if field.changed() && matches!(self.shelf, Filter::Presets(_)) {
            self.shelf = Filter::AllPresets;
        }
        let (shown, all) = self.shown(is_stamping.then(|| cx.scene.now.world.rule()));
        let is_entered = field.lost_focus() && widgets::is_pressed(ui, Key::Enter);
        if let Some(first) = shown.first().filter(|_| is_entered && !self.search.is_empty()) {
            choose(first, cx);
        }
        if self.search.chars().count() < 15 {
            let corner = UiBuilder::new().max_rect(field.rect.shrink2(vec2(9.0, 0.0)));
            let mut corner = ui.new_child(corner.layout(Layout::right_to_left(Align::Center)));
            widgets::remark(&mut corner, format!("{} of {all}", shown.len()));
        }
        self.shelves(ui);
        let room = ui.available_rect_before_wrap();
        let height = if is_sheet(ui) { -theme::PADDING } else { DESCRIPTION_HEIGHT };
        let (grid, footer) = room.split_top_bottom_at_y(room.bottom() - height);
        let mut hovered = None;
        let mut grid =
            ui.new_child(UiBuilder::new().id_salt((self.shelf, &self.search)).max_rect(grid));
        widgets::scrolling(&mut grid, |ui| hovered = self.grid(ui, &shown, cx));
        if !is_sheet(ui) {
            let mut footer = widgets::child(ui, footer);
            footer.separator();
            describe(&mut footer, hovered, cx);
        }
    }

    /// What passes the filters, and how many there are without them.
    fn shown(&self, stamped: Option<&Rule>) -> (Vec<Source>, usize) {
        let search = self.search.to_lowercase();
        let is_found = |text: &str| {
            let text = text.to_lowercase();
            search.split_whitespace().all(|word| text.contains(word))
        };
        if self.shelf == Filter::Unsaved {
            let found = self.unsaved.iter().filter(|entry| is_found(&entry.title));
            return (found.cloned().map(Source::Unsaved).collect(), self.unsaved.len());
        }
        if let Filter::Folder(index) = self.shelf {
            let Folder { path, entries, .. } = &*self.folders[index];
            let found = entries.iter().filter(|entry| match (entry, entry.creature()) {
                (_, Some(creature)) => {
                    is_found(&[creature.code(), creature.name(), creature.lineage()].join(" "))
                }
                (Source::File(file), _) => {
                    is_found(&file.strip_prefix(path).unwrap_or(file).to_string_lossy())
                }
                _ => true,
            });
            return (found.cloned().collect(), entries.len());
        }
        let is_shown = |&Preset { id, shelf, ref pattern, .. }: &Preset| {
            let Pattern { name, description, credit, rule, .. } = pattern;
            let kind = |rule: &Rule| (rule.family(), rule.dimensions());
            let rule_name = || rule.name().unwrap_or("");
            let text =
                || format!("{id} {shelf} {name} {description} {credit} {rule} {}", rule_name());
            [Filter::AllPresets, Filter::Presets(shelf)].contains(&self.shelf)
                && stamped.is_none_or(|own| kind(own) == kind(rule))
                && (search.is_empty() || is_found(&text()))
        };
        // What is found by its name comes first. Shelves take turns, so that the first screenful is varied.
        let shelves = presets::all().chunk_by(|a, b| a.shelf == b.shelf);
        let placed = shelves.flat_map(|shelf| shelf.iter().enumerate());
        let mut shown: Vec<_> = placed.filter(|(_, preset)| is_shown(preset)).collect();
        shown.sort_by_key(|&(place, preset)| (!is_found(&preset.pattern.name), place));
        let sources = shown.into_iter().map(|(_, preset)| Source::Preset(preset));
        (sources.collect(), presets::all().len())
    }

    fn shelves(&mut self, ui: &mut Ui) {
        let mut shelves: Vec<_> = presets::all().iter().map(|preset| preset.shelf).collect();
        shelves.dedup();
        let labels: Vec<_> = shelves.iter().map(|shelf| words::capitalised(shelf)).collect();
        let mut options = vec![(Filter::AllPresets, "All", "")];
        options
            .extend(zip(shelves, &labels).map(|(id, label)| (Filter::Presets(id), &**label, "")));
        let label = format!("{} ({})", commands::UNSAVED.name, self.unsaved.len());
        if is_sheet(ui) {
            let names: Vec<_> =
                self.folders.iter().map(|folder| words::file_name(&folder.path)).collect();
            let folders =
                names.iter().enumerate().map(|(index, name)| (Filter::Folder(index), &**name, ""));
            let unsaved = (!self.unsaved.is_empty()).then_some((Filter::Unsaved, &*label, ""));
            options.splice(1..1, unsaved.into_iter().chain(folders));
            return self.shelves_in_a_row(ui, &options);
        }
        let mut chosen = None;
        for row in options.chunks(SHELVES_A_ROW) {
            chosen = widgets::choice(ui, &self.shelf, row).or(chosen);
        }
        if !self.unsaved.is_empty() {
            let about = "What you have made and not saved. It stays here until you delete it";
            chosen =
                widgets::choice(ui, &self.shelf, &[(Filter::Unsaved, &label, about)]).or(chosen);
        }
        let mut closed = None;
        for (index, folder) in self.folders.iter().enumerate() {
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 3.0;
                let is_open = self.shelf == Filter::Folder(index);
                let button = Button::new(words::file_name(&folder.path)).selected(is_open);
                let side = theme::CONTROL_HEIGHT;
                let size = vec2(ui.available_width() - side - 3.0, side);
                let button = ui.add_sized(size, button.truncate());
                if button.on_hover_text(folder.path.display().to_string()).clicked() {
                    chosen = Some(Filter::Folder(index));
                }
                let close = widgets::row_icon(ui, widgets::CROSS, "Close the folder", false);
                if close.on_hover_text("Take this shelf away").clicked() {
                    closed = Some(index);
                }
            });
        }
        if let Some(index) = closed {
            self.folders.remove(index);
            self.open(Filter::AllPresets);
        } else if let Some(shelf) = chosen {
            self.open(shelf);
        }
    }

    fn shelves_in_a_row(&mut self, ui: &mut Ui, shelves: &widgets::Options<Filter>) {
        ScrollArea::horizontal().show(ui, |ui| {
            ui.horizontal(|ui| {
                for &(shelf, name, _) in shelves {
                    if ui.add(Button::new(name).selected(shelf == self.shelf)).clicked() {
                        self.open(shelf);
                    }
                }
            })
        });
    }

    /// Returns what there is to say of the pattern under the pointer.
    fn grid(&mut self, ui: &mut Ui, shown: &[Source], cx: &mut PanelContext) -> Option<String> {
        if shown.is_empty() {
            ui.weak("Nothing matches. Try a name, a rule, or a word such as glider.");
        }
        self.thumbnails.collect(cx.egui);
        let fitting = ((ui.available_width() / SHEET_COLUMN_WIDTH) as usize).max(1);
        let columns = if is_sheet(ui) { fitting } else { COLUMNS };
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
                    let is_chosen = chosen == Some(source.label());
                    let tile = widgets::thumbnail(ui, size, &name_of(source), is_chosen, || {
                        let Thumbnail { texture, about, .. } = self.thumbnails.get(source, cx.egui);
                        texture.as_ref().ok_or(if about.is_some() { "No picture" } else { "" })
                    });
                    if tile.hovered() || tile.has_focus() {
                        hovered = Some(self.about(source, ui));
                    }
                    if tile.clicked() {
                        choose(source, cx);
                    }
                    if let Source::Unsaved(entry) = source
                        && delete_button(ui, tile.rect, entry)
                    {
                        self.deleting = Some(vec![entry.clone()]);
                    }
                }
            });
        }
        let shows_all_unsaved = self.shelf == Filter::Unsaved && self.search.is_empty();
        if shows_all_unsaved && shown.len() > 1 && ui.button("Delete all…").clicked() {
            self.deleting = Some(self.unsaved.clone());
        }
        if let Filter::Folder(index) = self.shelf
            && let Some(folder) = self.folders.get(index).filter(|folder| folder.is_cut_short)
        {
            let advice = "Open a smaller folder or list for the rest.";
            ui.weak(format!("These are only its first {}. {advice}", folder.entries.len()));
        }
        hovered
    }

    fn about(&mut self, source: &Source, ui: &Ui) -> String {
        match (source, &self.thumbnails.get(source, ui.ctx()).about) {
            (Source::Preset(preset), _) => words::blurb(&preset.pattern),
            (Source::Unsaved(entry), None | Some(Ok(_))) => {
                let (title, age) = (&entry.title, unsaved::age(entry));
                format!("{title}, changed {age}. It opens paused, as your last edit left it.")
            }
            (Source::Creature(..), Some(Ok(about) | Err(about))) => about.clone(),
            (_, Some(Ok(about) | Err(about))) => {
                format!("{}: {about}", name_of(source)).trim_end_matches(": ").to_owned()
            }
            (_, None) => name_of(source),
        }
    }
}

/// Puts the age of `entry` on its `tile`, since many share a title, and a button. Returns whether that was clicked.
fn delete_button(ui: &mut Ui, tile: Rect, entry: &Unsaved) -> bool {
    let font = TextStyle::Small.resolve(ui.style());
    let age = ui.painter().layout_no_wrap(unsaved::age(entry), font, theme::TEXT);
    let at = tile.left_bottom() + vec2(7.0, -widgets::CAPTION_HEIGHT - age.size().y - 4.0);
    let backing = Rect::from_min_size(at, age.size()).expand2(vec2(4.0, 1.0));
    ui.painter().rect_filled(backing, 4.0, theme::BAR);
    ui.painter().galley(at, age, theme::TEXT);
    let (corner, name) = (tile.right_top() + vec2(-3.0, 3.0), format!("Delete {}", entry.title));
    let button = widgets::corner_button(ui, corner, widgets::CROSS, &name, false);
    button.on_hover_text("Delete this work").clicked()
}

fn is_sheet(ui: &Ui) -> bool {
    layout::is_compact(ui.ctx().viewport_rect())
}

fn is_stamping(cx: &PanelContext) -> bool {
    cx.scene.takes_tools() && cx.tools.tool() == Tool::Stamp
}

fn choose(source: &Source, cx: &mut PanelContext) {
    match source {
        Source::Preset(preset) if is_stamping(cx) => cx.send(ToolAction::PickUp(preset)),
        _ if is_stamping(cx) && cx.scene.is_2d() => cx.send(FileRequest::PickUp(source.clone())),
        _ => cx.send(Edit::Load(source.clone())),
    }
}

fn name_of(source: &Source) -> String {
    match source {
        Source::Preset(preset) => preset.pattern.name.clone(),
        Source::File(path) => words::file_name(path),
        Source::Unsaved(entry) => entry.title.clone(),
        _ if let Some(creature) = source.creature() => {
            format!("{} {}", creature.code(), creature.name()).trim().to_owned()
        }
        _ => source.label(),
    }
}

/// A few lines on the pattern under the pointer, or else on the one that is playing.
fn describe(ui: &mut Ui, hovered: Option<String>, cx: &mut PanelContext) {
    let own = Some(words::blurb(&cx.scene.recipe)).filter(|text| !text.is_empty());
    let has_more = hovered.is_none() && own.is_some();
    let text = hovered.or(own).unwrap_or("Point at a pattern to read about it, and click to play it. You can also paste or drop one here.".to_owned());
    let mut job = LayoutJob::default();
    let text = RichText::new(text).small().color(theme::MUTED);
    text.append_to(&mut job, ui.style(), Default::default(), Default::default());
    job.wrap.max_rows = 4;
    let label = ui.add(Label::new(job).wrap().show_tooltip_when_elided(false).sense(Sense::CLICK));
    if has_more {
        let label = label.on_hover_cursor(CursorIcon::PointingHand);
        cx.offer(label, "Click to read it all", &commands::ABOUT);
    }
}
