//! Shows on the live view what a picture or a film will take in.

use bevy::math::Vec2;
use bevy_egui::egui::{Color32, Context, LayerId, Rect, Stroke, StrokeKind, vec2};
use cellarium_gpu::Lens;

use super::theme;

/// The largest frame of this `aspect` that `clear` has room for.
pub(super) fn frame_in(clear: Rect, aspect: f32) -> Rect {
    let room = clear.shrink(theme::GUTTER).size();
    Rect::from_center_size(clear.center(), vec2(aspect, 1.0) * room.y.min(room.x / aspect).max(1.0))
}

/// Outlines that frame, and dims the rest. Returns the window's `lens`, changed so that the frame
/// holds just what a picture of its shape does.
pub(super) fn show(context: &Context, clear: Rect, aspect: f32, lens: Lens) -> Lens {
    let (window, frame) = (context.viewport_rect(), frame_in(clear, aspect));
    let painter = context.layer_painter(LayerId::background());
    let beside = window.with_min_y(frame.top()).with_max_y(frame.bottom());
    let around = [
        window.with_max_y(frame.top()),
        window.with_min_y(frame.bottom()),
        beside.with_max_x(frame.left()),
        beside.with_min_x(frame.right()),
    ];
    for part in around {
        painter.rect_filled(part, 0.0, Color32::from_black_alpha(200));
    }
    painter.rect_stroke(frame, 0.0, Stroke::new(1.5, theme::DARK.text), StrokeKind::Outside);
    let (picture, scale) = (Lens::filling(aspect), frame.height() / window.height());
    let centre = frame.center().to_vec2() / window.size();
    Lens {
        centre: Vec2::new(centre.x, centre.y),
        side: picture.side * scale,
        room: picture.room * scale,
        ..lens
    }
}
