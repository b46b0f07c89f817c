//! The controls that choose what the library shows.

use bevy_egui::egui::{
    Align, Button, Layout, Popup, ScrollArea, Shape, Ui, WidgetInfo, WidgetType, vec2,
};
use cellarium_engine::Dimensions;
use cellarium_session::words;

use super::{Library, Shelf};
use crate::{
    files::FolderKind,
    presets::SHELVES,
    requests::UiRequest,
    ui::{
        PanelContext, commands, theme,
        widgets::{self, Icon},
    },
};

const ALL_PRESETS: &str = "All presets";
const SWITCH_WIDTH: f32 = 30.0;
const SPACING: f32 = 3.0;
#[rustfmt::skip]
const EXPAND: Icon = &[&[(1, -6), (6, -6), (6, -1)], &[(6, -6), (1, -1)], &[(-1, 6), (-6, 6), (-6, 1)], &[(-6, 6), (-1, 1)]];

impl Library {
    pub(super) fn shelves(&mut self, ui: &mut Ui, cx: &mut PanelContext) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = SPACING;
            let rest = 2.0 * SWITCH_WIDTH + theme::CONTROL_HEIGHT + 3.0 * SPACING;
            self.preset_shelves(ui, ui.available_width() - rest);
            self.dimension_switch(ui);
            let gallery = widgets::row_icon(ui, EXPAND, "Gallery", false);
            cx.offer(gallery, "See the presets in the whole window", &commands::GALLERY);
        });
        if !self.unsaved.is_empty() {
            let label = format!("{} ({})", commands::UNSAVED.name, self.unsaved.len());
            let about = "What you have made and not saved. It stays here until you delete it";
            let chosen = widgets::choice(ui, &self.shelf, &[(Shelf::Unsaved, &label, about)]);
            chosen.into_iter().for_each(|shelf| self.open(shelf));
        }
        for (index, folder) in self.folders.clone().into_iter().enumerate() {
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = SPACING;
                let is_open = self.shelf == Shelf::Folder(index);
                let button = Button::new(words::file_name(&folder.path)).selected(is_open);
                let side = theme::CONTROL_HEIGHT;
                // Nothing would bring the stars back.
                let can_close = folder.kind != FolderKind::Stars;
                let width = ui.available_width() - if can_close { side + SPACING } else { 0.0 };
                let button = ui.add_sized(vec2(width, side), button.truncate());
                if button.on_hover_text(folder.path.display().to_string()).clicked() {
                    self.open(if is_open { Shelf::AllPresets } else { Shelf::Folder(index) });
                }
                if !can_close {
                    return;
                }
                let close = widgets::row_icon(ui, widgets::CROSS, "Close the folder", false);
                if close.on_hover_text("Take this shelf away").clicked() {
                    cx.send(UiRequest::ForgetFolder(self.close(index).path.clone()));
                }
            });
        }
    }

    fn preset_shelves(&mut self, ui: &mut Ui, width: f32) {
        let shelves = SHELVES.map(|(id, title, about)| (Shelf::Presets(id), title, about));
        let open = shelves.iter().find(|(shelf, ..)| *shelf == self.shelf);
        let title = open.map_or(ALL_PRESETS, |(_, title, _)| title);
        // The space is for the chevron.
        let button = Button::new(title).right_text(" ").truncate();
        let button = ui.add_sized(vec2(width, theme::CONTROL_HEIGHT), button);
        button.widget_info(|| WidgetInfo::labeled(WidgetType::ComboBox, true, title));
        let chevron = [vec2(-4.0, -2.0), vec2(0.0, 2.0), vec2(4.0, -2.0)];
        let points = chevron.map(|point| button.rect.right_center() - vec2(9.0, 0.0) + point);
        ui.painter().add(Shape::line(points.to_vec(), (1.3, theme::colours().muted)));
        let list = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for (shelf, title, about) in
                [(Shelf::AllPresets, ALL_PRESETS, "")].into_iter().chain(shelves)
            {
                let item = ui.add(Button::new(title).selected(shelf == self.shelf));
                if item.clicked() {
                    self.open(shelf);
                    self.dimensions.take_if(|_| shelf != Shelf::AllPresets);
                }
                if !about.is_empty() {
                    item.on_hover_text(about);
                }
            }
        };
        let menu = Popup::menu(&button).width(width).layout(Layout::top_down_justified(Align::Min));
        menu.show(|ui| ScrollArea::vertical().show(ui, list));
    }

    /// A second click on the one that is on shows both kinds again.
    pub(super) fn dimension_switch(&mut self, ui: &mut Ui) {
        ui.spacing_mut().button_padding.x = 0.0;
        for dimensions in [Dimensions::Two, Dimensions::Three] {
            let is_on = self.dimensions == Some(dimensions);
            let button = Button::new(dimensions.to_string()).selected(is_on);
            let button = ui.add_sized(vec2(SWITCH_WIDTH, theme::CONTROL_HEIGHT), button);
            if button
                .on_hover_text(format!("Show only {dimensions} presets, or all again"))
                .clicked()
            {
                (self.dimensions, self.shelf) = ((!is_on).then_some(dimensions), Shelf::AllPresets);
            }
        }
    }
}
