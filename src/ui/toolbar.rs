//! The drawing tools, and the options of the chosen one.

use bevy_egui::egui::{
    Align, Button, DragValue, Label, Layout, Popup, Rect, RichText, ScrollArea, Ui, Vec2,
    WidgetInfo, WidgetType, emath::Numeric, vec2,
};
use cellarium_engine::{ChannelKind, Family, FormulaRule, TableRule};
use cellarium_formats::{Axis, Pattern, Slice};
use cellarium_session::{
    Command, Edit,
    tools::{Brush, Brush3d, Ink, Symmetry, Tool, ToolAction},
};

use super::{
    PanelContext,
    commands::{self, MenuCommand},
    layout,
    rule::states,
    theme,
    widgets::{self, Icon, NumberSlider},
};
use crate::requests::{Request, UiRequest};

const TOOL_SIDE: f32 = 30.0;
const STATES_WIDTH: f32 = 250.0;
/// How much the two strips take from the left and the top of the view.
const TAKEN: Vec2 = vec2(TOOL_SIDE + 10.0 + theme::GUTTER, theme::CONTROL_HEIGHT + 10.0);

#[rustfmt::skip]
static TOOLS: [(&MenuCommand, &str, Icon); 9] = [
    (&commands::DRAW, "Draw. While paused, a stroke that starts on a live cell erases",
        &[&[(-7, 7), (-6, 2), (3, -7), (7, -3), (-2, 6), (-7, 7)], &[(1, -5), (5, -1)]]),
    (&commands::ERASE, "Erase",
        &[&[(7, 6), (-4, 6), (-8, 2), (1, -7), (7, -1), (0, 6)], &[(-4, -2), (2, 4)]]),
    (&commands::SPRAY, "Spray random cells",
        &[&[(0, 0)], &[(-6, -2)], &[(-3, -6)], &[(3, -5)], &[(6, 0)], &[(4, 5)], &[(-1, 6)], &[(-5, 3)]]),
    (&commands::LINE, "Draw a straight line", &[&[(-7, 7), (7, -7)]]),
    (&commands::RECTANGLE, "Draw a rectangle", &[&[(0, -6), (7, -6), (7, 6), (-7, 6), (-7, -6), (0, -6)]]),
    (&commands::SELECT, "Select cells, to move, copy or turn",
        &[&[(-7, -3), (-7, -7), (-3, -7)], &[(3, -7), (7, -7), (7, -3)], &[(7, 3), (7, 7), (3, 7)], &[(-3, 7), (-7, 7), (-7, 3)]]),
    (&commands::STAMP, "Stamp a preset from the library",
        &[&[(-7, 4), (-7, 0), (-2, 0), (-3, -7), (3, -7), (2, 0), (7, 0), (7, 4), (-7, 4)], &[(-6, 7), (6, 7)]]),
    (&commands::INSPECT, "Point at a cell to see what will become of it, and why",
        &[&[(-2, -7), (2, -6), (3, -2), (2, 2), (-2, 3), (-6, 2), (-7, -2), (-6, -6), (-2, -7)], &[(2, 2), (7, 7)]]),
    (&commands::PAN, "Move the camera, as a right drag always does",
        &[&[(-8, 0), (8, 0)], &[(0, -8), (0, 8)], &[(-5, -2), (-8, 0), (-5, 2)], &[(5, -2), (8, 0), (5, 2)],
          &[(-2, -5), (0, -8), (2, -5)], &[(-2, 5), (0, 8), (2, 5)]]),
];

#[rustfmt::skip]
const SYMMETRIES: [(Symmetry, &str, Icon); 4] = [
    (Symmetry::None, "No symmetry", &[&[(0, 0)]]),
    (Symmetry::Mirror, "Mirror", &[&[(0, -8), (0, 8)], &[(-5, 0)], &[(5, 0)]]),
    (Symmetry::Four, "Four-fold symmetry", &[&[(0, -8), (0, 8)], &[(-8, 0), (8, 0)]]),
    (Symmetry::Eight, "Eight-fold symmetry", &[&[(0, -8), (0, 8)], &[(-8, 0), (8, 0)], &[(-6, -6), (6, 6)], &[(-6, 6), (6, -6)]]),
];

#[rustfmt::skip]
const TIPS: [(bool, &str, Icon); 2] = [
    (false, "Ball", &[&[(0, -7), (5, -5), (7, 0), (5, 5), (0, 7), (-5, 5), (-7, 0), (-5, -5), (0, -7)]]),
    (true, "Cube", &[&[(0, 0), (0, 7), (-6, 4), (-6, -4), (0, -7), (6, -4), (6, 4), (0, 7)], &[(-6, -4), (0, 0), (6, -4)]]),
];

#[rustfmt::skip]
static TURNS: [(&MenuCommand, Icon); 3] = [
    (&commands::ROTATE, &[&[(5, 4), (1, 6), (-3, 5), (-6, 2), (-6, -2), (-3, -5), (1, -6), (6, -3)], &[(6, -8), (6, -2), (1, -1)]]),
    (&commands::FLIP_X, &[&[(0, -8), (0, 8)], &[(-3, -4), (-8, 0), (-3, 4), (-3, -4)], &[(3, -4), (8, 0), (3, 4), (3, -4)]]),
    (&commands::FLIP_Y, &[&[(-8, 0), (8, 0)], &[(-4, -3), (0, -8), (4, -3), (-4, -3)], &[(-4, 3), (0, 8), (4, 3), (-4, 3)]]),
];

/// What the strips for `cx`'s scene leave of `clear`.
pub(super) fn room_left(clear: Rect, cx: &PanelContext) -> Rect {
    match (cx.scene.takes_tools(), cx.scene.is_comparing()) {
        // A 3D world has few tools, and on a narrow screen it can't spare the width.
        (true, _) if !cx.scene.is_2d() && layout::is_compact(cx.egui.viewport_rect()) => clear,
        (true, _) => Rect { min: clear.min + TAKEN, ..clear },
        (_, true) => clear.with_min_y(clear.top() + TAKEN.y),
        _ => clear,
    }
}

pub(super) fn show(clear: Rect, cx: &mut PanelContext) {
    let room = clear.shrink2(vec2(theme::GUTTER, 0.0));
    if cx.scene.is_comparing() {
        widgets::floating(cx.egui, "comparing", room, |ui| ui.horizontal(|ui| comparing(ui, cx)));
    } else if cx.scene.takes_tools() {
        widgets::floating(cx.egui, "tools", room, |ui| tools(ui, cx));
        if cx.tools.tool() != Tool::Pan && (cx.tools.tool() != Tool::Inspect || !cx.scene.is_2d()) {
            let room = room.with_min_x(room.left() + TAKEN.x - theme::GAP);
            widgets::floating(cx.egui, "options", room, |ui| {
                // A phone has no height to spare, and there a strip is dragged sideways.
                if layout::is_compact(cx.egui.viewport_rect()) {
                    return ui.horizontal(|ui| options(ui, cx));
                }
                ui.set_max_width(room.width() - 2.0 * theme::GAP);
                ui.horizontal_wrapped(|ui| options(ui, cx))
            });
        }
    }
}

fn caption(ui: &mut Ui, text: impl Into<RichText>) {
    ui.add_space(theme::GAP);
    ui.add(Label::new(text.into().weak()).extend());
    ui.add_space(theme::GAP);
}

fn comparing(ui: &mut Ui, cx: &mut PanelContext) {
    caption(ui, format!("One start under {} boundaries", cx.scene.runs().count()));
    cx.on_click(ui.button("Stop comparing"), Edit::Compare(Vec::new()));
}

fn tools(ui: &mut Ui, cx: &mut PanelContext) {
    ui.spacing_mut().item_spacing.y = 3.0;
    for (command, what, icon) in TOOLS {
        if !command.is_available(cx) {
            continue;
        }
        let is_on = matches!(command.action, Request::Ui(UiRequest::Tool(ToolAction::Choose(tool))) if tool == cx.tools.tool());
        cx.offer(widgets::icon_button(ui, TOOL_SIDE, icon, command.name, is_on), what, command);
    }
}

fn options(ui: &mut Ui, cx: &mut PanelContext) {
    ui.spacing_mut().item_spacing.x = 3.0;
    match (cx.tools.tool(), cx.tools.stamp()) {
        (Tool::Inspect, _) => working_surface(ui, cx),
        (Tool::Stamp, _) if let Some(figure) = cx.tools.figure() => {
            working_surface(ui, cx);
            caption(ui, format!("{}. Pick another in the library", figure.preset.pattern.name));
        }
        (Tool::Select, _) => {
            for command in [&commands::CUT, &commands::COPY, &commands::PASTE, &commands::DELETE] {
                let button = ui.add_enabled(command.is_available(cx), Button::new(command.name));
                cx.offer(button, command.name, command);
            }
            turns(ui, cx);
            if let Some(selection) = cx.tools.selection() {
                caption(ui, format!("{} × {}", selection.extent.x, selection.extent.y));
            }
        }
        (_, Some(stamp)) => {
            turns(ui, cx);
            let is_continuous = cx.scene.family() == Family::Continuous;
            if is_continuous {
                let degrees = NumberSlider::new(0.0..=360.0).suffix("°");
                cx.send_all(slider(ui, "Angle", degrees, stamp.angle).map(ToolAction::SetAngle));
            }
            let Some(Pattern { name, rule, .. }) = stamp.preset.map(|preset| &preset.pattern)
            else {
                let extent = stamp.piece.extent;
                return caption(ui, format!("Pasting {} × {}", extent.x, extent.y));
            };
            let text = match (is_continuous, rule == cx.scene.now.world.rule()) {
                (true, true) => name.clone(),
                (true, false) => format!("{name}, of another rule"),
                (false, true) => format!("{name}. Pick another in the library"),
                (false, false) => format!("{name}, made for {rule}"),
            };
            caption(ui, text);
        }
        _ => brush(ui, cx),
    }
}

/// Chooses between the faces and the working plane, which is that of the slice.
fn working_surface(ui: &mut Ui, cx: &mut PanelContext) {
    let (brush_3d, mut look) = (cx.tools.brush_3d(), cx.scene.appearance.clone());
    for (is_on_plane, name, what) in [
        (false, "Faces", "Work on the face under the pointer"),
        (true, "Plane", "Work on the plane of the slice, which you can drag"),
    ] {
        let is_chosen = (brush_3d.is_on_plane && look.slice.is_some()) == is_on_plane;
        if ui.add(Button::new(name).selected(is_chosen)).on_hover_text(what).clicked() {
            cx.send(ToolAction::SetBrush3d(Brush3d { is_on_plane, ..brush_3d }));
            if is_on_plane && look.slice.is_none() {
                (look.slice, look.corner) = (Some(Slice::halfway(Axis::Y)), None);
                cx.send(Command::SetAppearance(look.clone().into(), None));
            }
        }
    }
}

/// A row of so many icons, which goes to the next line as a whole.
fn icons(ui: &mut Ui, count: usize, add: impl FnOnce(&mut Ui)) {
    let pitch = theme::CONTROL_HEIGHT + ui.spacing().item_spacing.x;
    let size = vec2(count as f32 * pitch, theme::CONTROL_HEIGHT);
    ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), add);
}

fn turns(ui: &mut Ui, cx: &mut PanelContext) {
    icons(ui, TURNS.len(), |ui| {
        for (command, icon) in TURNS {
            let button = |ui: &mut Ui| widgets::row_icon(ui, icon, command.name, false);
            cx.offer(
                ui.add_enabled_ui(command.is_available(cx), button).inner,
                command.name,
                command,
            );
        }
    });
}

/// A slider of a fixed width, after its name.
fn slider<T: Numeric>(ui: &mut Ui, name: &str, slider: NumberSlider<T>, value: T) -> Option<T> {
    caption(ui, name);
    let row = ui.allocate_ui(vec2(124.0, theme::CONTROL_HEIGHT), |ui| {
        ui.spacing_mut().item_spacing.x = theme::GAP;
        slider.show(ui, value)
    });
    row.inner
}

/// Chooses the channel that the brush paints, and its value.
fn ink(ui: &mut Ui, formula: &FormulaRule, cx: &mut PanelContext) {
    let mut ink = cx.tools.ink(formula);
    ui.add_space(theme::GUTTER);
    for (number, channel) in formula.channels().iter().enumerate() {
        let button = ui.add(
            Button::new(&channel.name)
                .selected(number == ink.channel)
                .min_size(Vec2::splat(theme::CONTROL_HEIGHT)),
        );
        if button.on_hover_text(format!("Paint the channel {}", channel.name)).clicked() {
            ink = Ink::usual(formula, number);
        }
    }
    ui.label("=");
    let value = match formula.channels()[ink.channel].kind {
        ChannelKind::State(states) => {
            DragValue::new(&mut ink.value).range(0..=states - 1).max_decimals(0).speed(0.1)
        }
        ChannelKind::Field(_) => DragValue::new(&mut ink.value).speed(0.01),
    };
    ui.add(value.update_while_editing(false))
        .on_hover_text("The value to paint. Drag it, or click to type");
    cx.send_all((ink != cx.tools.ink(formula)).then_some(ToolAction::SetInk(ink)));
}

/// Shows the state that the brush paints, and opens the choice of them all.
fn state(ui: &mut Ui, table: &TableRule, cx: &mut PanelContext) {
    let chosen = cx.tools.state(cx.scene);
    caption(ui, "State");
    let swatch = states::swatch(
        ui,
        theme::CONTROL_HEIGHT,
        chosen,
        &table.labels()[usize::from(chosen)],
        false,
        cx.scene,
    );
    swatch.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, "Choose a state"));
    Popup::menu(&swatch).width(STATES_WIDTH).show(|ui| {
        ui.set_max_width(STATES_WIDTH);
        let tallest =
            ui.ctx().viewport_rect().bottom() - swatch.rect.bottom() - 3.0 * theme::GUTTER;
        ScrollArea::vertical()
            .max_height(tallest)
            .min_scrolled_height(tallest)
            .show(ui, |ui| states::show(ui, table, cx))
    });
}

fn brush(ui: &mut Ui, cx: &mut PanelContext) {
    let mut brush = cx.tools.brush();
    let widths = NumberSlider::new(1..=Brush::WIDEST).logarithmic(true);
    brush.width = slider(ui, "Size", widths, brush.width).unwrap_or(brush.width);
    let paints_value = !matches!(cx.tools.tool(), Tool::Erase | Tool::Spray);
    let formula = cx.scene.now.world.rule().as_formula().filter(|_| cx.tools.tool() != Tool::Erase);
    formula.into_iter().for_each(|formula| ink(ui, formula, cx));
    let table = cx.scene.now.world.rule().as_table().filter(|_| cx.tools.tool() != Tool::Erase);
    table.into_iter().for_each(|table| state(ui, table, cx));
    if cx.scene.family() == Family::Continuous && cx.scene.is_2d() && paints_value {
        let values = NumberSlider::new(0.01..=1.0).decimals(2);
        let strength = slider(ui, "Value", values, f64::from(cx.tools.strength()));
        cx.send_all(strength.map(|strength| ToolAction::SetStrength(strength as f32)));
        ui.add_space(theme::GAP);
    } else if cx.scene.is_2d() {
        caption(ui, if formula.is_some() || table.is_some() { "" } else { "Symmetry" });
    } else {
        let brush_3d = cx.tools.brush_3d();
        for (is_cube, name, icon) in TIPS {
            let tip = widgets::row_icon(ui, icon, name, brush_3d.is_cube == is_cube);
            let choose = ToolAction::SetBrush3d(Brush3d { is_cube, ..brush_3d });
            cx.on_click(tip.on_hover_text(name), choose);
        }
        ui.add_space(theme::GAP);
        working_surface(ui, cx);
        ui.add_space(theme::GAP);
    }

    icons(ui, SYMMETRIES.len(), |ui| {
        for (symmetry, name, icon) in SYMMETRIES {
            let applies = symmetry != Symmetry::Eight || !cx.tools.board(cx.scene).is_hexagonal;
            let button =
                |ui: &mut Ui| widgets::row_icon(ui, icon, name, symmetry == brush.symmetry);
            let button = ui.add_enabled_ui(applies, button).inner.on_hover_text(name);
            if button.on_disabled_hover_text("Hexagons have no eight-fold symmetry").clicked() {
                brush.symmetry = symmetry;
            }
        }
    });
    if brush != cx.tools.brush() {
        cx.send(ToolAction::SetBrush(brush));
    }
}
