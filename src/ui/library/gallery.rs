//! The presets in the whole window, shelf by shelf.

use bevy_egui::egui::{Align, Key, Layout, RichText, Ui, Vec2};
use cellarium_session::Source;

use super::{Library, Shelf, is_sheet};
use crate::{
    presets::SHELVES,
    ui::{PanelContext, theme, widgets},
};

const COLUMN_WIDTH: f32 = 165.0;
const SHEET_COLUMN_WIDTH: f32 = 110.0;

impl Library {
    pub(super) fn gallery(&mut self, cx: &mut PanelContext) {
        self.shelf = Shelf::AllPresets;
        let frame = theme::card().corner_radius(0);
        let room = (cx.egui.viewport_rect().size() - frame.total_margin().sum()).max(Vec2::ONE);
        let shown = widgets::modal("gallery").frame(frame).show(cx.egui, |ui| {
            let (_, rect) = ui.allocate_space(room);
            self.gallery_contents(&mut widgets::child(ui, rect), cx)
        });
        self.shows_gallery &= !shown.should_close();
    }

    fn gallery_contents(&mut self, ui: &mut Ui, cx: &mut PanelContext) {
        let row = ui.horizontal(|ui| {
            ui.scope(|ui| self.dimension_switch(ui));
            let room = Vec2::new((ui.available_width() - 65.0).min(480.0), theme::CONTROL_HEIGHT);
            let found = ui.allocate_ui(room, |ui| self.search_field(ui, "Search presets", cx));
            let close =
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.button("Close"));
            self.shows_gallery &= !close.inner.clicked();
            found.inner
        });
        let (shown, field) = row.inner;
        let is_free = ui.memory(|memory| memory.focused().is_none());
        if is_free && !cx.is_touched && self.shows_gallery && !widgets::is_pressed(ui, Key::Escape)
        {
            field.request_focus();
        }
        let width = if is_sheet(ui) { SHEET_COLUMN_WIDTH } else { COLUMN_WIDTH };
        let columns = ((ui.available_width() / width) as usize).max(1);
        let (list, footer) =
            ui.available_rect_before_wrap().split_top_bottom_at_y(ui.max_rect().bottom() - 20.0);
        let mut hovered = None;
        let mut list = widgets::child(ui, list);
        list.push_id((self.search.clone(), self.dimensions), |ui| {
            widgets::scrolling(ui, |ui| hovered = self.sections(ui, &shown, columns, cx))
        });
        let about = RichText::new(hovered.unwrap_or_default()).color(theme::colours().muted);
        widgets::child(ui, footer.translate(Vec2::Y * 6.0))
            .add(bevy_egui::egui::Label::new(about).truncate());
    }

    /// Returns what there is to say of the preset under the pointer.
    fn sections(
        &mut self,
        ui: &mut Ui,
        shown: &[Source],
        columns: usize,
        cx: &mut PanelContext,
    ) -> Option<String> {
        if shown.is_empty() {
            ui.weak(self.why_nothing_shows());
        }
        if !self.search.is_empty() {
            return self.grid(ui, shown, columns, cx);
        }
        let mut hovered = None;
        for (id, title, about) in SHELVES {
            let is_on_it =
                |source: &&Source| matches!(source, Source::Preset(it) if it.shelf == id);
            let presets: Vec<_> = shown.iter().filter(is_on_it).cloned().collect();
            if !presets.is_empty() {
                ui.add_space(theme::GAP);
                ui.horizontal_wrapped(|ui| (ui.heading(title), ui.weak(about)));
                hovered = self.grid(ui, &presets, columns, cx).or(hovered);
            }
        }
        hovered
    }
}
