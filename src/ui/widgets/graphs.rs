//! Small pictures of functions.

use bevy_egui::egui::{
    Align2, FontId, Mesh, Rect, Sense, Shape, Stroke, Ui, Vec2, WidgetInfo, WidgetType, lerp, pos2,
    vec2,
};

use crate::ui::theme;

/// A plot's caption, the label of its right end, and its tooltip.
type Labels<'a> = [&'a str; 3];

/// Draws the background and the labels of a plot. Returns the room to draw in.
fn well(ui: &mut Ui, size: Vec2, [caption, end, tooltip]: Labels) -> Rect {
    let (rect, response) = ui.allocate_exact_size(size, Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Image, true, caption));
    response.on_hover_text(tooltip);
    ui.painter().rect_filled(rect, theme::ROUNDING, theme::colours().well);
    let inside = rect.shrink2(vec2(7.0, 4.0));
    let font = FontId::proportional(11.0);
    ui.painter().text(
        inside.left_top(),
        Align2::LEFT_TOP,
        caption,
        font.clone(),
        theme::colours().muted,
    );
    ui.painter().text(inside.right_top(), Align2::RIGHT_TOP, end, font, theme::colours().muted);
    Rect { min: inside.min + vec2(0.0, 17.0), max: inside.max - vec2(0.0, 2.0) }
}

/// The curve `y`, filled to the height `base`. Both axes run from 0 to 1.
pub(crate) fn graph(ui: &mut Ui, size: Vec2, labels: Labels, base: f32, y: impl Fn(f64) -> f64) {
    let room = well(ui, size, labels);
    let columns = room.width().max(2.0) as u32;
    let level = |height: f32| lerp(room.bottom()..=room.top(), height);
    let point = |column: u32| {
        let along = column as f32 / columns as f32;
        pos2(lerp(room.x_range(), along), level(y(along.into()) as f32))
    };
    let (points, mut fill): (Vec<_>, _) = ((0..=columns).map(point).collect(), Mesh::default());
    for pair in points.windows(2) {
        let (above, below) = (
            theme::colours().data.gamma_multiply(0.35),
            theme::colours().wrong.gamma_multiply(0.1),
        );
        let colour = if pair[0].y <= level(base) { above } else { below };
        fill.add_colored_rect(Rect::from_two_pos(pair[0], pos2(pair[1].x, level(base))), colour);
    }
    ui.painter().add(fill);
    ui.painter().hline(room.x_range(), level(base), Stroke::new(1.0, theme::colours().edge));
    ui.painter().add(Shape::line(points, Stroke::new(1.5, theme::colours().data)));
}

/// `value`, from 0 to 1, over x to the right and y upwards, each from 0 to 1.
pub(crate) fn heat_map(ui: &mut Ui, size: Vec2, labels: Labels, value: impl Fn(f64, f64) -> f64) {
    const COLUMNS: u32 = 80;
    const ROWS: u32 = 24;
    let (room, mut mesh) = (well(ui, size, labels), Mesh::default());
    for index in 0..COLUMNS * ROWS {
        let (column, row) = (index % COLUMNS, index / COLUMNS);
        let (x, y) = (column as f32 / (COLUMNS - 1) as f32, row as f32 / (ROWS - 1) as f32);
        let colour = theme::colours()
            .control
            .lerp_to_gamma(theme::colours().data, value(x.into(), y.into()) as f32);
        mesh.colored_vertex(room.lerp_inside(vec2(x, 1.0 - y)), colour);
        if column > 0 && row > 0 {
            mesh.add_triangle(index, index - 1, index - COLUMNS);
            mesh.add_triangle(index - 1, index - COLUMNS, index - COLUMNS - 1);
        }
    }
    ui.painter().add(mesh);
}
