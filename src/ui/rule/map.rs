//! The map of where, among two numbers of a rule, its start lives.

use bevy::math::{IVec2, Vec2};
use bevy_egui::egui::{
    Align2, CursorIcon, FontId, Pos2, Rect, Sense, Ui, WidgetInfo, WidgetType, vec2,
};

use crate::{search::Survey, ui::theme};

pub(super) struct Legend<'a> {
    pub axes: &'a str,
    pub tooltip: &'a str,
}

/// Marks where the rule is, `here`, from -1 to 1. Returns the place of the survey that is clicked.
pub(super) fn show(
    ui: &mut Ui,
    height: f32,
    (survey, legend): (&mut Survey, Legend),
    here: Vec2,
) -> Option<IVec2> {
    let (whole, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, "Where it lives"));
    let (is_under_way, verdicts) = (survey.is_under_way(), survey.verdicts());
    if is_under_way {
        ui.ctx().request_repaint_after_secs(0.2);
    }
    let (colours, painter, font) = (theme::colours(), ui.painter(), FontId::proportional(11.0));
    painter.add(theme::well().paint(whole.shrink(1.0)));
    let inside = whole.shrink2(vec2(7.0, 4.0));
    let caption = match (is_under_way, verdicts.iter().any(|&(_, lives)| lives)) {
        (true, _) => "Trying where it lives…",
        (false, true) => "Where it lives",
        (false, false) => "Its start lives nowhere near",
    };
    painter.text(inside.left_top(), Align2::LEFT_TOP, caption, font.clone(), colours.muted);
    painter.text(inside.right_top(), Align2::RIGHT_TOP, legend.axes, font, colours.muted);
    let (room, reach) = (inside.with_min_y(inside.top() + 16.0), Survey::REACH.as_vec2());
    let cell = room.size() / vec2(2.0 * reach.x + 1.0, 2.0 * reach.y + 1.0);
    let point = |place: Vec2| room.center() + cell * vec2(place.x, -place.y);
    for &(place, lives) in &verdicts {
        let tile = Rect::from_center_size(point(place.as_vec2()), cell - vec2(1.0, 1.0));
        painter.rect_filled(
            tile,
            1,
            if lives { colours.right.gamma_multiply(0.8) } else { colours.control },
        );
    }
    let here = point(here.clamp(-Vec2::ONE, Vec2::ONE) * reach);
    painter.circle(here, 4.0, colours.accent, (1.5, colours.well));
    let nearest = |pointer: Pos2| {
        let steps = ((pointer - room.center()) / cell).round();
        IVec2::new(steps.x as i32, -steps.y as i32).clamp(-Survey::REACH, Survey::REACH)
    };
    let response = response.on_hover_cursor(CursorIcon::Crosshair).on_hover_text(legend.tooltip);
    response.interact_pointer_pos().filter(|_| response.clicked()).map(nearest)
}
