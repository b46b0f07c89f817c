//! Buttons with a small drawing for a label.

use bevy_egui::egui::{
    Pos2, Rect, Response, Sense, Shape, Stroke, Ui, Vec2, WidgetInfo, WidgetType, vec2,
};

use crate::ui::theme;

/// Lines through points, in a square from -8 to 8. A line of one point is a dot.
pub(crate) type Icon = &'static [&'static [(i8, i8)]];

/// For closing, or taking away.
pub(crate) const CROSS: Icon = &[&[(-4, -4), (4, 4)], &[(-4, 4), (4, -4)]];

/// A square button that screen readers and tests know by `name`.
pub(crate) fn icon_button(ui: &mut Ui, side: f32, icon: Icon, name: &str, is_on: bool) -> Response {
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(side), Sense::click());
    response.widget_info(|| WidgetInfo::selected(WidgetType::Button, ui.is_enabled(), is_on, name));
    let (fill, ink) = match (is_on, response.hovered()) {
        (true, _) => (theme::ACCENT, theme::ON_ACCENT),
        (false, true) => (theme::HOVERED, theme::TEXT),
        (false, false) => (theme::CONTROL, theme::TEXT),
    };
    ui.painter().rect_filled(rect, theme::ROUNDING, fill);
    for line in icon {
        let points: Vec<_> =
            line.iter().map(|&(x, y)| rect.center() + vec2(x.into(), y.into())).collect();
        ui.painter().add(match points[..] {
            [dot] => Shape::circle_filled(dot, 1.3, ink),
            _ => Shape::line(points, Stroke::new(1.4, ink)),
        });
    }
    response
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
