//! The gluing diagram of a boundary: a square whose edges with the same mark are joined, arrow to arrow.

use bevy_egui::egui::{
    Align2, FontId, Rect, Response, Sense, Shape, Stroke, Ui, Vec2, WidgetInfo, WidgetType, vec2,
};
use cellarium_engine::{Boundary, Edge};

use crate::ui::theme;

const SIDE: f32 = 22.0;

/// A button that shows `boundary` over its `name`.
pub(crate) fn boundary_tile(
    ui: &mut Ui,
    width: f32,
    boundary: Boundary,
    name: &str,
    is_chosen: bool,
) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(width, 52.0), Sense::click());
    response.widget_info(|| WidgetInfo::selected(WidgetType::Button, true, is_chosen, name));
    let (colours, painter) = (theme::colours(), ui.painter());
    let outline = if is_chosen { Stroke::new(1.5, colours.accent) } else { Stroke::NONE };
    let fill = if response.hovered() { colours.hovered } else { colours.control };
    painter.rect(rect, theme::ROUNDING, fill, outline, bevy_egui::egui::StrokeKind::Inside);
    let ink = if is_chosen { colours.accent } else { colours.text };
    painter.text(
        rect.center_bottom() - vec2(0.0, 3.0),
        Align2::CENTER_BOTTOM,
        name,
        FontId::proportional(11.5),
        ink,
    );
    let square = Rect::from_center_size(rect.center_top() + vec2(0.0, 19.0), Vec2::splat(SIDE));
    let [a, b, c, d] =
        [square.left_top(), square.right_top(), square.left_bottom(), square.right_bottom()];
    for (ends @ [from, to], edge) in
        [[a, c], [b, d], [a, b], [c, d]].into_iter().zip(boundary.edges())
    {
        match edge {
            _ if boundary == Boundary::Open => {
                painter.extend(Shape::dotted_line(&ends, colours.muted, 5.5, 0.9))
            }
            Edge::Wall(weight) => {
                painter.line_segment(ends, (1.5 + 1.5 * f32::from(weight), colours.muted));
            }
            Edge::Joined { pair, is_reversed } => {
                // The second pair has two heads, so that colour is not the only cue.
                let stroke =
                    Stroke::new(1.5, if pair == 0 { colours.data } else { colours.accent });
                let way = (to - from).normalized() * if is_reversed { -3.5 } else { 3.5 };
                painter.line_segment(ends, stroke);
                for head in 0..=pair {
                    let tip = from.lerp(to, 0.5)
                        + way * (0.5 + 1.2 * f32::from(head) - 0.6 * f32::from(pair));
                    painter
                        .line(vec![tip - way + way.rot90(), tip, tip - way - way.rot90()], stroke);
                }
            }
        }
    }
    response
}
