//! Controls that are mostly a picture.

use std::sync::Arc;

use bevy_egui::egui::{
    Align2, Color32, FontId, Galley, Image, Mesh, Painter, Pos2, Rect, Response, Sense, Stroke,
    StrokeKind, TextStyle, TextWrapMode, TextureHandle, Ui, Vec2, WidgetInfo, WidgetText,
    WidgetType, lerp, pos2, text::LayoutJob, vec2,
};
use cellarium_formats::{Colour, Palette};

use crate::ui::theme;

/// The height of the name under a thumbnail.
pub(crate) const CAPTION_HEIGHT: f32 = 22.0;

fn outline(ui: &Ui, rect: Rect, response: &Response, is_chosen: bool) {
    if is_chosen || response.hovered() {
        let stroke = Stroke::new(
            1.5,
            if is_chosen { theme::colours().accent } else { theme::colours().muted },
        );
        ui.painter().rect_stroke(rect, theme::ROUNDING, stroke, StrokeKind::Inside);
    }
}

/// What a thumbnail shows.
pub(crate) enum Picture<'a> {
    Taken(&'a TextureHandle),
    /// A word in its place, or nothing while it is on its way.
    Missing(&'a str),
    /// Why its file can't be opened.
    Refused(&'a str),
}

impl<'a> From<Option<&'a TextureHandle>> for Picture<'a> {
    fn from(texture: Option<&'a TextureHandle>) -> Self {
        texture.map_or(Self::Missing(""), Self::Taken)
    }
}

fn paint(ui: &Ui, rect: Rect, picture: Picture) {
    let colours = theme::colours();
    let (words, ink) = match picture {
        Picture::Taken(texture) => {
            return Image::new(texture).corner_radius(theme::ROUNDING).paint_at(ui, rect);
        }
        Picture::Missing(word) => (word.to_owned(), colours.muted),
        Picture::Refused(cause) => (format!("Can't open: {cause}"), colours.wrong),
    };
    ui.painter().rect_filled(rect, theme::ROUNDING, colours.control);
    let mut job = LayoutJob::simple(words, FontId::proportional(11.5), ink, rect.width() - 12.0);
    job.wrap.max_rows = (rect.height() / 15.0) as usize;
    let text = ui.painter().layout_job(job);
    ui.painter().galley(rect.center() - text.size() / 2.0, text, ink);
}

/// A thumbnail with no caption, which screen readers know by `name`.
pub(crate) fn small_thumbnail(ui: &mut Ui, size: Vec2, name: &str, picture: Picture) -> Response {
    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, name));
    paint(ui, rect, picture);
    outline(ui, rect, &response, false);
    response
}

/// Paints a few words over the foot of the picture of `thumbnail`.
pub(crate) fn badge(ui: &Ui, thumbnail: Rect, words: String) {
    let (colours, font) = (theme::colours(), TextStyle::Small.resolve(ui.style()));
    let text = ui.painter().layout_no_wrap(words, font, colours.text);
    let foot = thumbnail.left_bottom() + vec2(7.0 + text.size().x / 2.0, -CAPTION_HEIGHT - 4.0);
    pill(ui.painter(), foot, text, vec2(4.0, 1.0), 4.0);
}

/// A picture of `size` over `name`. It is asked for only if it would be seen.
pub(crate) fn thumbnail<'a>(
    ui: &mut Ui,
    size: Vec2,
    name: &str,
    is_chosen: bool,
    picture: impl FnOnce() -> Picture<'a>,
) -> Response {
    let (whole, response) =
        ui.allocate_exact_size(size + vec2(0.0, CAPTION_HEIGHT), Sense::click());
    let picture = ui.is_rect_visible(whole).then(picture);
    let label = match picture {
        Some(Picture::Refused(cause)) => format!("{name}, which can't open: {cause}"),
        _ => name.to_owned(),
    };
    response.widget_info(|| WidgetInfo::selected(WidgetType::Button, true, is_chosen, &label));
    let Some(picture) = picture else { return response };
    let (rect, painter) = (Rect::from_min_size(whole.min, size), ui.painter());
    paint(ui, rect, picture);
    outline(ui, rect, &response, is_chosen);
    let wrap = Some(TextWrapMode::Truncate);
    let lay_out =
        |points| WidgetText::from(name).into_galley(ui, wrap, size.x, FontId::proportional(points));
    let caption =
        Some(lay_out(theme::TEXT_SIZE)).filter(|it| !it.elided).unwrap_or_else(|| lay_out(10.5));
    let colour = if is_chosen { theme::colours().accent } else { theme::colours().text };
    painter.galley(rect.left_bottom() + vec2(1.0, 3.0), caption, colour);
    response
}

/// Paints `text` on a backing, centred above `foot`.
pub(crate) fn pill(painter: &Painter, foot: Pos2, text: Arc<Galley>, pad: Vec2, radius: f32) {
    let rect = Align2::CENTER_BOTTOM.anchor_size(foot, text.size());
    painter.rect_filled(rect.expand2(pad), radius, theme::colours().bar);
    painter.galley(rect.min, text, theme::colours().text);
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
    ui.painter().rect_filled(rect, theme::ROUNDING, theme::colours().control);
    ui.painter().add(mesh);
    outline(ui, rect, &response, is_chosen);
    response
}
