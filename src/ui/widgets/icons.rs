//! Buttons with a small drawing for a label.

use bevy_egui::egui::{
    Align2, Color32, FontId, Pos2, Rect, Response, Sense, Shape, Stroke, Ui, Vec2, WidgetInfo,
    WidgetType, vec2,
};

use crate::ui::theme;

/// Lines through points, in a square from -8 to 8. A line of one point is a dot.
pub(crate) type Icon = &'static [&'static [(i8, i8)]];

/// For closing, or taking away.
pub(crate) const CROSS: Icon = &[&[(-4, -4), (4, 4)], &[(-4, 4), (4, -4)]];

#[rustfmt::skip]
pub(crate) const STAR: Icon = &[&[(0, -7), (2, -2), (7, -2), (3, 2), (4, 7), (0, 4), (-4, 7), (-3, 2), (-7, -2), (-2, -2), (0, -7)]];

/// A square button that screen readers and tests know by `name`.
pub(crate) fn icon_button(ui: &mut Ui, side: f32, icon: Icon, name: &str, is_on: bool) -> Response {
    let (response, ink) = blank_button(ui, Vec2::splat(side), name, is_on);
    paint(ui, response.rect.center(), icon, ink);
    response
}

/// A button with its `name` under its icon.
pub(crate) fn captioned_icon(
    ui: &mut Ui,
    size: Vec2,
    icon: Icon,
    name: &str,
    is_on: bool,
) -> Response {
    let (response, ink) = blank_button(ui, size, name, is_on);
    let (middle, font) = (response.rect.center(), FontId::proportional(11.0));
    paint(ui, middle - vec2(0.0, 7.0), icon, ink);
    ui.painter().text(middle + vec2(0.0, 12.0), Align2::CENTER_CENTER, name, font, ink);
    response
}

/// Also returns the colour to draw on it in.
fn blank_button(ui: &mut Ui, size: Vec2, name: &str, is_on: bool) -> (Response, Color32) {
    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
    response.widget_info(|| WidgetInfo::selected(WidgetType::Button, ui.is_enabled(), is_on, name));
    let (fill, ink) = match (is_on, response.hovered()) {
        (true, _) => (theme::colours().accent, theme::colours().on_accent),
        (false, true) => (theme::colours().hovered, theme::colours().text),
        (false, false) => (theme::colours().control, theme::colours().text),
    };
    ui.painter().rect_filled(rect, theme::ROUNDING, fill);
    (response, ink)
}

fn paint(ui: &Ui, middle: Pos2, icon: Icon, ink: Color32) {
    for line in icon {
        let points: Vec<_> = line.iter().map(|&(x, y)| middle + vec2(x.into(), y.into())).collect();
        ui.painter().add(match points[..] {
            [dot] => Shape::circle_filled(dot, 1.3, ink),
            _ => Shape::line(points, Stroke::new(1.4, ink)),
        });
    }
}

/// An icon button as tall as the other controls in a row.
pub(crate) fn row_icon(ui: &mut Ui, icon: Icon, name: &str, is_on: bool) -> Response {
    icon_button(ui, theme::CONTROL_HEIGHT, icon, name, is_on)
}

/// A small icon button over a thumbnail, with its top right corner `at`.
pub(crate) fn corner_button(ui: &mut Ui, at: Pos2, icon: Icon, name: &str, on: bool) -> Response {
    const SIDE: f32 = 22.0;
    let rect = Rect::from_min_size(at - vec2(SIDE, 0.0), Vec2::splat(SIDE));
    icon_button(&mut super::child(ui, rect), SIDE, icon, name, on)
}
