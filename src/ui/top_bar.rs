//! The menus, the camera's mode and the snapshot button.

use bevy_egui::egui::{
    self, Align, Button, Frame, Layout, Margin, MenuBar, Response, RichText, Ui, UiBuilder,
    containers::menu::is_in_menu, vec2,
};
use cellarium_engine::MemoryLimit;
use cellarium_formats::Form;
use cellarium_session::{Command, words};

use super::{
    PanelContext,
    commands::*,
    focus, theme,
    widgets::{self, Options},
};
use crate::{
    files::{FileRequest, Recent},
    platform::IS_PAGE,
    requests::Request,
    view::camera::{CameraMode, ViewRequest},
};

/// A menu's commands, in the groups that separators divide.
type Menu = &'static [&'static [&'static MenuCommand]];

static FILE: Menu = &[
    &[&NEW, &OPEN, &OPEN_FOLDER, &GALLERY, &UNSAVED],
    &[&STAR, &SAVE_WORLD, &SAVE_WORLD_AS, &SAVE_RECIPE, &SAVE_RECIPE_AS],
    &[&EXPORT_RLE, &EXPORT_MACROCELL, &EXPORT_CELLS, &EXPORT_RLE3, &EXPORT_CSV],
    &[&QUIT],
];
static EDIT: Menu = &[
    &[&UNDO, &REDO],
    &[&CUT, &COPY, &PASTE, &PASTE_AS_STAMP, &DELETE, &SELECT_ALL],
    &[&ROTATE, &FLIP_X, &FLIP_Y],
];
static RUN: Menu = &[
    &[&PLAY, &STEP, &STEP_BACK, &GO_TO],
    &[&FASTER, &SLOWER],
    &[&RESTART, &RESEED],
    &[&SURPRISE, &MUTATE, &TO_2D, &TO_3D],
];
static VIEW: Menu = &[
    &[&FRAME, &FOLLOW, &SURFACE, &SPACE_TIME],
    &[&AUTOPILOT, &TOUR],
    &[&OVERLAY, &CAPTION, &NEXT_PANEL, &RATES, &FULL_SCREEN],
    &[&LARGER, &SMALLER, &USUAL_SIZE, &LIGHT],
];
static SHARE: Menu = &[&[&COPY_LINK, &LINK], &[&PICTURE, &FILM, &MODEL], &[&SNAPSHOT, &RECORD]];
static MENUS: [(&str, Menu); 6] = [
    ("File", FILE),
    ("Edit", EDIT),
    ("Run", RUN),
    ("View", VIEW),
    ("Share", SHARE),
    ("Help", &[&[&WELCOME, &LAB, &MANUAL], &[&FIND, &HELP], &[&ABOUT]]),
];

pub(super) fn frame() -> Frame {
    Frame::new().fill(theme::colours().bar).inner_margin(Margin::symmetric(theme::GUTTER as i8, 8))
}

pub(super) fn show(ui: &mut Ui, recent: &Recent, cx: &mut PanelContext) {
    let from_right = Layout::right_to_left(Align::Center);
    let mut right = ui.new_child(UiBuilder::new().max_rect(ui.max_rect()).layout(from_right));
    MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 7.0;
        ui.add_space(6.0);
        ui.label(RichText::new("Cellarium").heading().color(theme::colours().accent));
        ui.add_space(14.0);
        for (name, groups) in MENUS {
            ui.menu_button(name, |ui| {
                ui.set_min_width(210.0);
                focus::keep_in_menu(cx.egui, menu(ui, groups, recent, cx));
            });
        }
    });
    camera_controls(&mut right, cx);
}

/// The menus as the sections of a sheet.
pub(super) fn show_as_list(
    ui: &mut Ui,
    open: &mut Option<&'static str>,
    recent: &Recent,
    cx: &mut PanelContext,
) {
    widgets::scrolling(ui, |ui| {
        for (name, groups) in MENUS {
            widgets::section(ui, open, name, "", |ui| {
                egui::containers::menu::menu_style(ui.style_mut());
                ui.spacing_mut().interact_size.y = 34.0;
                ui.with_layout(Layout::top_down_justified(Align::Min), |ui| {
                    menu(ui, groups, recent, cx)
                });
            });
        }
    });
}

/// Returns its items.
fn menu(ui: &mut Ui, groups: Menu, recent: &Recent, cx: &mut PanelContext) -> Vec<Response> {
    (ui.spacing_mut().item_spacing.y, ui.spacing_mut().button_padding.x) = (0.0, 8.0);
    let mut items = Vec::new();
    let groups = groups.iter().filter(|group| group.iter().any(|command| command.exists()));
    for (index, group) in groups.enumerate() {
        if index > 0 {
            ui.separator();
        }
        for command in group.iter().filter(|command| command.exists()) {
            let key = if cx.is_touched { String::new() } else { command.key_text(ui.ctx()) };
            let item =
                Button::new(command.label(cx)).shortcut_text(key).selected(command.is_on(cx));
            if items.push_mut(ui.add_enabled(command.is_available(cx), item)).clicked() {
                cx.send(command.action.clone());
                if is_in_menu(ui) {
                    ui.close();
                }
            }
            if matches!(command.action, Request::Command(Command::Redo)) {
                items.push(ui.menu_button("History budget", |ui| budget_menu(ui, cx)).response);
            }
            if matches!(command.action, Request::File(FileRequest::ChooseFolder)) {
                ui.add_enabled_ui(!recent.paths().is_empty(), |ui| {
                    let submenu = ui.menu_button("Open recent", |ui| recent_menu(ui, recent, cx));
                    items.push(submenu.response);
                });
            }
        }
    }
    items
}

fn budget_menu(ui: &mut Ui, cx: &mut PanelContext) {
    ui.spacing_mut().item_spacing.y = 0.0;
    let mut items = Vec::new();
    let most = if IS_PAGE { 1024 } else { 8192 };
    for mebibytes in (6..).map(|power| 1 << power).take_while(|&mebibytes| mebibytes <= most) {
        let budget = MemoryLimit::from_bytes(mebibytes << 20);
        let item =
            ui.add(Button::new(budget.to_string()).selected(budget == cx.simulation.budget()));
        let item = item.on_hover_text("The memory for keyframes, which make going back quick");
        if items.push_mut(item).clicked() {
            cx.send(Command::SetHistoryBudget(budget));
            ui.close();
        }
    }
    focus::keep_in_menu(ui.ctx(), items);
}

fn recent_menu(ui: &mut Ui, recent: &Recent, cx: &mut PanelContext) {
    ui.set_max_width(320.0);
    ui.spacing_mut().item_spacing.y = 0.0;
    let mut items = Vec::new();
    for path in recent.paths() {
        let item = ui.add(Button::new(words::file_name(path)).truncate());
        if items.push_mut(item.on_hover_text(path.display().to_string())).clicked() {
            cx.send(FileRequest::Open(path.clone()));
            ui.close();
        }
    }
    focus::keep_in_menu(ui.ctx(), items);
}

/// Laid out from the right.
fn camera_controls(ui: &mut Ui, cx: &mut PanelContext) {
    if IS_PAGE {
        button(ui, cx, "Link", "Copy a link to this world", &COPY_LINK);
    }
    button(ui, cx, "Snapshot", "Save the view as a PNG", &SNAPSHOT);
    ui.add_space(theme::GUTTER);
    for command in [&REDO, &UNDO] {
        button(ui, cx, command.name, &command.label(cx), command);
    }
    ui.add_space(theme::GUTTER);
    button(ui, cx, "Frame", "Bring all the cells into view", &FRAME);
    if FOLLOW.is_available(cx) {
        let is_on = if cx.scene.is_open() { cx.rig.is_following() } else { cx.rig.is_tracking() };
        let follow = ui.add(Button::new("Follow").selected(is_on));
        cx.offer(follow, "Go where the cells go, until you pan or draw", &FOLLOW);
    }
    if cx.scene.can_show_past() {
        ui.add_space(theme::GUTTER);
        let button = ui.add(Button::new("Space-time").selected(cx.scene.shows_past()));
        cx.offer(button, "Stack the generations into a solid", &SPACE_TIME);
    }
    if cx.scene.has_surface() && !cx.scene.shows_past() {
        let forms = [
            (Form::Tiles, "Tiles", "The world laid flat, to draw on  ( U )"),
            (Form::Surface, "Surface", "The world with its edges joined, in 3D  ( U )"),
        ];
        cx.send_all(pair(ui, 124.0, cx.scene.form(), &forms).map(|_| Command::ToggleSurface));
    }
    if cx.scene.form() != Form::Tiles {
        let orbit = "Right drag orbits, and the wheel zooms";
        let fly = "W A S D fly, right drag looks around, and the wheel sets the speed";
        let modes = [(CameraMode::Orbit, "Orbit", orbit), (CameraMode::Fly, "Fly", fly)];
        cx.send_all(pair(ui, 100.0, cx.rig.mode(), &modes).map(ViewRequest::SetCameraMode));
    }
}

pub(super) fn button(
    ui: &mut Ui,
    cx: &mut PanelContext,
    label: &str,
    what: &str,
    command: &MenuCommand,
) {
    let response = ui.add_enabled(command.is_available(cx), Button::new(label));
    cx.offer(response, what, command);
}

fn pair<T: Eq + Clone>(ui: &mut Ui, width: f32, current: T, options: &Options<T>) -> Option<T> {
    ui.add_space(theme::GUTTER);
    let room = vec2(width, theme::CONTROL_HEIGHT);
    let layout = Layout::top_down(Align::Min);
    ui.allocate_ui_with_layout(room, layout, |ui| widgets::choice(ui, &current, options)).inner
}
