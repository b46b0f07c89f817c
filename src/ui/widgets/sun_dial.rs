//! The sky as it is seen from above, with a sun to drag.

use bevy_egui::egui::{
    Color32, CursorIcon, Sense, Shape, Stroke, Ui, Vec2, WidgetInfo, WidgetType, vec2,
};
use cellarium_formats::Sun;

use crate::ui::theme;

const SUN_RADIUS: f32 = 7.0;

/// The rim is the horizon. The camera, whose yaw is in degrees, stands at the bottom.
pub(crate) fn sun_dial(ui: &mut Ui, side: f32, sun: &mut Sun, camera_yaw: f32) {
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(side), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, "Sun's place"));
    let (middle, radius) = (rect.center(), side / 2.0 - SUN_RADIUS);
    if let Some(pointer) = response.interact_pointer_pos() {
        let offset = (pointer - middle) / radius;
        let yaw = camera_yaw + f32::atan2(offset.x, offset.y).to_degrees();
        sun.yaw = ((yaw + 180.0).rem_euclid(360.0) - 180.0).round();
        sun.pitch = (90.0 * (1.0 - offset.length().min(1.0))).round();
    }
    let painter = ui.painter();
    painter.circle(
        middle,
        radius,
        theme::colours().well,
        Stroke::new(1.0, theme::colours().hovered),
    );
    painter.circle_stroke(middle, radius / 2.0, Stroke::new(1.0, theme::colours().edge));
    let camera = [vec2(0.0, -4.0), vec2(5.0, 5.0), vec2(-5.0, 5.0)];
    let camera = camera.map(|corner| middle + vec2(0.0, radius) + corner);
    painter.add(Shape::convex_polygon(camera.to_vec(), theme::colours().muted, Stroke::NONE));
    let (across, down) = (sun.yaw - camera_yaw).to_radians().sin_cos();
    let place = middle + vec2(across, down) * radius * (1.0 - sun.pitch.max(0.0) / 90.0);
    let [red, green, blue] = sun.colour.0;
    painter.line_segment([middle, place], Stroke::new(1.0, theme::colours().muted));
    painter.circle(
        place,
        SUN_RADIUS - 1.0,
        Color32::from_rgb(red, green, blue),
        Stroke::new(1.5, theme::colours().accent),
    );
    let tooltip = "Drag the sun across the sky. The arrow is the camera";
    response.on_hover_cursor(CursorIcon::Grab).on_hover_text(tooltip);
}
