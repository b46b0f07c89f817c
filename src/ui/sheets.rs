//! The bars of a small window, and which sheet they have opened.

use bevy_egui::egui::{Align, Button, Frame, Label, Layout, Margin, RichText, Ui, vec2};
use cellarium_formats::Form;
use indicatif::HumanCount;

use super::{PanelContext, commands, theme, top_bar, widgets};
use crate::view::camera::{CameraMode, ViewRequest};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sheet {
    /// The left panel of a wide window.
    Explore,
    /// The right one.
    Edit,
    /// The transport.
    Time,
    Menu,
    /// These have no tab, and are opened by a command.
    Share,
    Breed,
}

const SHEETS: [(Sheet, &str); 4] = [
    (Sheet::Explore, "Explore"),
    (Sheet::Edit, "Edit"),
    (Sheet::Time, "Time"),
    (Sheet::Menu, "Menu"),
];

impl Sheet {
    /// How much of an upright window's height it takes.
    pub(super) fn share(self) -> f32 {
        match self {
            Self::Explore | Self::Edit | Self::Menu | Self::Share => 0.42,
            Self::Time => 0.32,
            Self::Breed => 0.25,
        }
    }
}

pub(super) fn frame() -> Frame {
    Frame::new().fill(theme::colours().panel).inner_margin(theme::PADDING)
}

pub(super) fn bar_frame() -> Frame {
    Frame::new().inner_margin(Margin::symmetric(8, 6))
}

/// Play, and a tab for each sheet. The tab of the one that is `open` closes it.
pub(super) fn tabs(ui: &mut Ui, open: &mut Option<Sheet>, cx: &mut PanelContext) {
    let size = vec2((ui.available_width() - 4.0 * theme::GAP) / 5.0, ui.available_height());
    ui.horizontal(|ui| {
        ui.spacing_mut().button_padding.x = 0.0;
        let play = widgets::primary(if cx.simulation.is_playing() { "Pause" } else { "Play" });
        cx.on_click(ui.add_sized(size, play), commands::PLAY.action.clone());
        for (sheet, name) in SHEETS {
            let is_open = *open == Some(sheet);
            let colour = if is_open { theme::colours().accent } else { theme::colours().text };
            let tab = Button::new(RichText::new(name).color(colour));
            if ui.add_sized(size, tab.frame_when_inactive(is_open)).clicked() {
                *open = (!is_open).then_some(sheet);
            }
        }
    });
}

/// The world's name and generation, and the few buttons that are always at hand.
pub(super) fn heading(ui: &mut Ui, cx: &mut PanelContext) {
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        ui.spacing_mut().interact_size.y = ui.available_height();
        if cx.scene.form() != Form::Tiles {
            let is_flying = cx.rig.mode() == CameraMode::Fly;
            let other = if is_flying { CameraMode::Orbit } else { CameraMode::Fly };
            let fly = ui.add(Button::new("Fly").selected(is_flying));
            cx.on_click(fly, ViewRequest::SetCameraMode(other));
        }
        top_bar::button(ui, cx, "Frame", "Bring all the cells into view", &commands::FRAME);
        top_bar::button(ui, cx, "Undo", &commands::UNDO.label(cx), &commands::UNDO);
        ui.with_layout(Layout::top_down(Align::Min), |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let generation = format!("Generation {}", HumanCount(cx.scene.now.world.generation()));
            ui.add(
                Label::new(RichText::new(cx.scene.title()).color(theme::colours().accent))
                    .truncate(),
            );
            ui.add(Label::new(RichText::new(generation).small().weak()).truncate());
        });
    });
}
