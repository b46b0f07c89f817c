//! The presets, by shelf or by search.

use bevy_egui::egui::{Align, Label, Layout, RichText, TextEdit, Ui, UiBuilder, vec2};
use cellarium_engine::Dimensions;
use cellarium_formats::Pattern;

use super::{
    Desk, theme,
    thumbnails::{self, Thumbnails},
    widgets,
};
use crate::{
    presets::{self, Preset},
    simulation::{Action, Edit},
    source::Source,
    tools::{Tool, ToolAction},
    words,
};

const SHELVES_A_ROW: usize = 4;
const COLUMNS: usize = 2;
const COLUMN_GAP: f32 = 7.0;
const DESCRIPTION_HEIGHT: f32 = 72.0;

pub(super) struct Library {
    search: String,
    /// The shelf that is showing, or all of them.
    shelf: Option<&'static str>,
    thumbnails: Thumbnails,
}

impl Library {
    pub(super) fn new(thumbnails: Thumbnails) -> Self {
        Self { search: String::new(), shelf: None, thumbnails }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let is_stamping = desk.scene.is_canvas() && desk.tools.tool() == Tool::Stamp;
        let mut shown = self.shown();
        shown.retain(|preset| !is_stamping || preset.pattern.rule.dimensions() == Dimensions::Two);
        let hint = if is_stamping { "Pick a stamp" } else { "Search presets" };
        let field =
            widgets::text_field(ui, TextEdit::singleline(&mut self.search).hint_text(hint), false);
        if field.changed() {
            self.shelf = None;
        }
        let corner = UiBuilder::new()
            .max_rect(field.rect.shrink2(vec2(9.0, 0.0)))
            .layout(Layout::right_to_left(Align::Center));
        if self.search.chars().count() < 18 {
            ui.new_child(corner).label(
                RichText::new(format!("{} of {}", shown.len(), presets::all().len()))
                    .small()
                    .weak(),
            );
        }
        self.shelves(ui);
        let room = ui.available_rect_before_wrap();
        let (grid, footer) = room.split_top_bottom_at_y(room.bottom() - DESCRIPTION_HEIGHT);
        let mut hovered = None;
        let mut grid =
            ui.new_child(UiBuilder::new().id_salt((self.shelf, &self.search)).max_rect(grid));
        widgets::scrolling(&mut grid, |ui| hovered = self.grid(ui, &shown, is_stamping, desk));
        let mut footer = ui.new_child(UiBuilder::new().max_rect(footer));
        footer.separator();
        describe(&mut footer, hovered.unwrap_or(&desk.scene.recipe));
    }

    /// The presets that pass the filters. Shelves take turns, so the first screenful is varied.
    fn shown(&self) -> Vec<&'static Preset> {
        let shelves = presets::all().chunk_by(|a, b| a.shelf == b.shelf);
        let mut shown: Vec<_> = shelves.flat_map(|shelf| shelf.iter().enumerate()).collect();
        shown.sort_by_key(|&(place, _)| place);
        shown.into_iter().map(|(_, preset)| preset).filter(|preset| self.shows(preset)).collect()
    }

    fn shows(&self, Preset { id, shelf, pattern, .. }: &Preset) -> bool {
        let Pattern { name, description, credit, rule, .. } = pattern;
        let text = format!(
            "{id} {shelf} {name} {description} {credit} {rule} {}",
            rule.name().unwrap_or("")
        )
        .to_lowercase();
        self.shelf.is_none_or(|shown| shown == *shelf)
            && self.search.to_lowercase().split_whitespace().all(|word| text.contains(word))
    }

    fn shelves(&mut self, ui: &mut Ui) {
        let mut shelves: Vec<_> = presets::all().iter().map(|preset| preset.shelf).collect();
        shelves.dedup();
        let labels: Vec<_> = shelves.iter().map(|shelf| words::capitalised(shelf)).collect();
        let named =
            shelves.iter().zip(&labels).map(|(&shelf, label)| (Some(shelf), label.as_str(), ""));
        let options: Vec<_> = [(None, "All", "")].into_iter().chain(named).collect();
        for row in options.chunks(SHELVES_A_ROW) {
            if let Some(shelf) = widgets::choice(ui, &self.shelf, row) {
                (self.shelf, self.search) = (shelf, String::new());
            }
        }
    }

    /// Returns the pattern under the pointer.
    fn grid(
        &mut self,
        ui: &mut Ui,
        shown: &[&'static Preset],
        is_stamping: bool,
        desk: &mut Desk,
    ) -> Option<&'static Pattern> {
        if shown.is_empty() {
            ui.weak("No preset matches. Try a name, a rule, or a word such as glider.");
        }
        let context = ui.ctx().clone();
        self.thumbnails.collect(&context);
        let width = ((ui.available_width() + COLUMN_GAP) / COLUMNS as f32 - COLUMN_GAP).floor();
        let size = vec2(width, (width / thumbnails::ASPECT).round());
        let mut hovered = None;
        let chosen = match (desk.tools.stamp(), &desk.scene.source) {
            (Some(stamp), _) if is_stamping => stamp.preset.map(|preset| preset.id),
            (_, Source::Preset(preset)) => Some(preset.id),
            _ => None,
        };
        for row in shown.chunks(COLUMNS) {
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = COLUMN_GAP;
                for &preset in row {
                    let (name, is_chosen) = (&preset.pattern.name, chosen == Some(preset.id));
                    let tile = widgets::thumbnail(ui, size, name, is_chosen, || {
                        self.thumbnails.get(preset, &context)
                    });
                    hovered = hovered.or(tile.hovered().then_some(&preset.pattern));
                    match (tile.clicked(), is_stamping) {
                        (true, true) => desk.send(Action::Tool(ToolAction::PickUp(preset))),
                        (true, false) => desk.send(Edit::Load(Source::Preset(preset))),
                        (false, _) => {}
                    }
                }
            });
        }
        hovered
    }
}

fn describe(ui: &mut Ui, Pattern { name, description, credit, .. }: &Pattern) {
    let credit = if credit.is_empty() { String::new() } else { format!(" Credit: {credit}.") };
    let text = match (name.is_empty(), description.is_empty()) {
        (false, false) => format!("{name}. {description}{credit}"),
        (true, true) if credit.is_empty() => {
            "Point at a preset to read about it, and click to play it.".to_owned()
        }
        _ => format!("{name}{description}{credit}"),
    };
    let text: String = text.chars().take(2000).collect();
    let mut job = bevy_egui::egui::text::LayoutJob::default();
    RichText::new(text).small().color(theme::MUTED).append_to(
        &mut job,
        ui.style(),
        Default::default(),
        Default::default(),
    );
    job.wrap.max_rows = 4;
    ui.add(Label::new(job).wrap());
}
