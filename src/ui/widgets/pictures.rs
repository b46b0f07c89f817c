//! Controls that are mostly a picture.

use std::sync::Arc;

use bevy_egui::egui::{
    Align2, Color32, Galley, Image, Mesh, Painter, Pos2, Rect, Response, Sense, Stroke, StrokeKind,
    TextStyle, TextWrapMode, TextureHandle, Ui, Vec2, WidgetInfo, WidgetText, WidgetType, lerp,
    pos2, vec2,
};
use cellarium_formats::{Colour, Palette};

use crate::ui::theme;

/// The height of the name under a thumbnail.
pub(crate) const CAPTION_HEIGHT: f32 = 22.0;

fn outline(ui: &Ui, rect: Rect, response: &Response, is_chosen: bool) {
    if is_chosen || response.hovered() {
        let stroke = Stroke::new(1.5, if is_chosen { theme::ACCENT } else { theme::MUTED });
        ui.painter().rect_stroke(rect, theme::ROUNDING, stroke, StrokeKind::Inside);
    }
}

/// A picture of `size`, or a word in its place, over `name`. It is asked for only if it would be seen.
pub(crate) fn thumbnail<'a>(
    ui: &mut Ui,
    size: Vec2,
    name: &str,
    is_chosen: bool,
    picture: impl FnOnce() -> Result<&'a TextureHandle, &'a str>,
) -> Response {
    let (whole, response) =
        ui.allocate_exact_size(size + vec2(0.0, CAPTION_HEIGHT), Sense::click());
    response.widget_info(|| WidgetInfo::selected(WidgetType::Button, true, is_chosen, name));
    if !ui.is_rect_visible(whole) {
        return response;
    }
    let (rect, painter) = (Rect::from_min_size(whole.min, size), ui.painter());
    match picture() {
        Ok(texture) => Image::new(texture).corner_radius(theme::ROUNDING).paint_at(ui, rect),
        Err(word) => {
            let font = TextStyle::Small.resolve(ui.style());
            painter.rect_filled(rect, theme::ROUNDING, theme::CONTROL);
            painter.text(rect.center(), Align2::CENTER_CENTER, word, font, theme::MUTED);
        }
    }
    outline(ui, rect, &response, is_chosen);
    let wrap = Some(TextWrapMode::Truncate);
    let caption = WidgetText::from(name).into_galley(ui, wrap, size.x, TextStyle::Body);
    let colour = if is_chosen { theme::ACCENT } else { theme::TEXT };
    painter.galley(rect.left_bottom() + vec2(1.0, 3.0), caption, colour);
    response
}

/// Paints `text` on a dark backing, centred above `foot`.
pub(crate) fn pill(painter: &Painter, foot: Pos2, text: Arc<Galley>, pad: Vec2, radius: f32) {
    let rect = Align2::CENTER_BOTTOM.anchor_size(foot, text.size());
    painter.rect_filled(rect.expand2(pad), radius, theme::BAR);
    painter.galley(rect.min, text, theme::TEXT);
}

/// A strip of a palette's colours.
pub(crate) fn palette_swatch(
    ui: &mut Ui,
    width: f32,
    palette: &Palette,
    is_chosen: bool,
) -> Response {
    let (rect, response) =
        ui.allocate_exact_size(vec2(width, theme::CONTROL_HEIGHT), Sense::click());
    response.widget_info(|| WidgetInfo::selected(WidgetType::Button, true, is_chosen, palette));
    let (strip, colours) = (rect.shrink(4.0), palette.colours());
    let mut mesh = Mesh::default();
    for (index, &Colour([red, green, blue])) in (0_u32..).zip(&colours) {
        let x = lerp(strip.x_range(), index as f32 / (colours.len() - 1).max(1) as f32);
        for y in [strip.top(), strip.bottom()] {
            mesh.colored_vertex(pos2(x, y), Color32::from_rgb(red, green, blue));
        }
        if let Some(left) = (2 * index).checked_sub(2) {
            mesh.add_triangle(left, left + 1, left + 2);
            mesh.add_triangle(left + 1, left + 2, left + 3);
        }
    }
    ui.painter().rect_filled(rect, theme::ROUNDING, theme::CONTROL);
    ui.painter().add(mesh);
    outline(ui, rect, &response, is_chosen);
    response
}
