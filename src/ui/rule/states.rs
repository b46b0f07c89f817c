//! The states of a table, from which the brush takes one.

use bevy_egui::egui::{
    Align2, Color32, FontId, Response, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo, WidgetType,
};
use cellarium_engine::{Colour, StateLabel, TableRule};
use cellarium_session::{Scene, tools::ToolAction};

use crate::ui::{PanelContext, theme, widgets};

/// With more states than this, the swatches are small.
const FEW: usize = 40;

/// A button with the number of a state, in its colour if that is what it is drawn in.
pub(in crate::ui) fn swatch(
    ui: &mut Ui,
    side: f32,
    number: u8,
    label: &StateLabel,
    is_chosen: bool,
    scene: &Scene,
) -> Response {
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(side), Sense::click());
    let (title, Colour([red, green, blue])) = (label.title(number), label.colour);
    response.widget_info(|| WidgetInfo::selected(WidgetType::Button, true, is_chosen, &title));
    let own = scene.appearance.own_colours(scene.now.world.rule());
    let fill = own.map_or(theme::colours().control, |_| Color32::from_rgb(red, green, blue));
    let is_marked = is_chosen || response.hovered() || response.has_focus();
    let rim = if is_chosen { theme::colours().text } else { theme::colours().muted };
    let rim = if is_marked { Stroke::new(2.0, rim) } else { Stroke::NONE };
    ui.painter().rect(rect, theme::ROUNDING, Color32::TRANSPARENT, rim, StrokeKind::Inside);
    ui.painter().rect_filled(rect.shrink(if is_marked { 3.5 } else { 0.5 }), theme::ROUNDING, fill);
    let ink = if fill.intensity() > 0.5 { Color32::BLACK } else { Color32::WHITE };
    ui.painter().text(
        rect.center(),
        Align2::CENTER_CENTER,
        number,
        FontId::proportional(0.44 * side),
        ink,
    );
    response.on_hover_text(title)
}

pub(in crate::ui) fn show(ui: &mut Ui, table: &TableRule, cx: &mut PanelContext) {
    let (chosen, labels) = (cx.tools.state(cx.scene), table.labels());
    let side = if labels.len() > FEW { 21.0 } else { 28.0 };
    ui.weak("Click a state to draw with it");
    ui.horizontal_wrapped(|ui| {
        (ui.spacing_mut().item_spacing, ui.spacing_mut().interact_size.y) =
            (Vec2::splat(3.0), side);
        for (number, label) in (0..=u8::MAX).zip(labels).skip(1) {
            cx.on_click(
                swatch(ui, side, number, label, number == chosen, cx.scene),
                ToolAction::SetState(number),
            );
        }
    });
    widgets::remark(ui, labels[usize::from(chosen)].title(chosen));
}
