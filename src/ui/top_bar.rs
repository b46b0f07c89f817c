//! The menus, the camera's mode and the snapshot button.

use bevy_egui::egui::{
    Align, Button, Frame, Layout, Margin, MenuBar, RichText, Ui, UiBuilder, vec2,
};

use super::{
    Desk,
    commands::{self, Command},
    theme, widgets,
};
use crate::{simulation::Action, view::camera::CameraMode};

/// Each menu's groups of commands.
static MENUS: [(&str, &[&[&Command]]); 4] = {
    use commands::*;
    [
        (
            "File",
            &[
                &[&OPEN],
                &[&SAVE_WORLD, &SAVE_WORLD_AS, &SAVE_RECIPE, &SAVE_RECIPE_AS],
                &[&SNAPSHOT],
                &[&QUIT],
            ],
        ),
        ("Edit", &[&[&UNDO, &REDO], &[&RESTART, &RESEED], &[&SURPRISE, &MUTATE]]),
        ("View", &[&[&PLAY, &STEP, &FASTER, &SLOWER], &[&FRAME, &OVERLAY, &FULL_SCREEN]]),
        ("Help", &[&[&HELP]]),
    ]
};

pub(super) fn frame() -> Frame {
    Frame::new().fill(theme::BAR).inner_margin(Margin::symmetric(theme::GUTTER as i8, 8))
}

pub(super) fn show(ui: &mut Ui, desk: &mut Desk) {
    let mut right = ui.new_child(
        UiBuilder::new().max_rect(ui.max_rect()).layout(Layout::right_to_left(Align::Center)),
    );
    camera_controls(&mut right, desk);
    MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 10.0;
        ui.add_space(6.0);
        ui.label(RichText::new("Cellarium").heading().color(theme::ACCENT));
        ui.add_space(14.0);
        for (name, groups) in MENUS {
            ui.menu_button(name, |ui| menu(ui, groups, desk));
        }
    });
}

fn menu(ui: &mut Ui, groups: &[&[&Command]], desk: &mut Desk) {
    ui.set_min_width(210.0);
    (ui.spacing_mut().item_spacing.y, ui.spacing_mut().button_padding.x) = (0.0, 8.0);
    for (index, group) in groups.iter().enumerate() {
        if index > 0 {
            ui.separator();
        }
        for command in *group {
            let item = Button::new(command.name).shortcut_text(command.key_text(ui.ctx()));
            if ui.add_enabled(command.is_available(desk.simulation), item).clicked() {
                desk.send(command.action.clone());
            }
        }
    }
}

/// Laid out from the right.
fn camera_controls(ui: &mut Ui, desk: &mut Desk) {
    let mut button = |ui: &mut Ui, label: &str, what: &str, command: &Command| {
        let response = ui.add_enabled(command.is_available(desk.simulation), Button::new(label));
        if widgets::tip(response, what, command).clicked() {
            desk.actions.push(command.action.clone());
        }
    };
    button(ui, "Snapshot", "Save the view as a PNG", &commands::SNAPSHOT);
    ui.add_space(theme::GUTTER);
    button(ui, "Frame", "Bring all the cells into view, and follow them", &commands::FRAME);
    let modes = [
        (CameraMode::Orbit, "Orbit", "Right drag orbits, and the wheel zooms"),
        (
            CameraMode::Fly,
            "Fly",
            "W A S D fly, right drag looks around, and the wheel sets the speed",
        ),
    ];
    let room = vec2(108.0, theme::CONTROL_HEIGHT);
    let chosen = ui.allocate_ui_with_layout(room, Layout::top_down(Align::Min), |ui| {
        if desk.scene.is_flat() {
            ui.disable();
        }
        widgets::choice(ui, &desk.rig.mode(), &modes)
    });
    ui.add_space(theme::GUTTER);
    button(ui, "Redo", "Redo what was undone", &commands::REDO);
    button(ui, "Undo", "Go back to just before the last change", &commands::UNDO);
    desk.actions.extend(chosen.inner.map(Action::SetCameraMode));
}
