//! A switch for each neighbour count, with a bar for how common it is.

use bevy_egui::egui::{
    Align2, Button, Rect, RichText, Sense, Shape, Stroke, StrokeKind, TextStyle, Ui, WidgetInfo,
    WidgetType, vec2,
};
use cellarium_engine::{Counts, LiveCounts};

use crate::ui::{layout, theme};

const COLUMNS: u8 = 9;
const SPACING: f32 = 3.0;
const ROUNDING: u8 = theme::ROUNDING - 1;

/// Switches for 0 to `most`, named `verb` and their count, over bars for `cells`, with a ring round any that is `lit`. Returns the one clicked.
pub(crate) fn count_switches(
    ui: &mut Ui,
    verb: &str,
    most: u8,
    taken: LiveCounts,
    cells: &[u32],
    lit: Option<u8>,
) -> Option<u8> {
    let width = (ui.available_width() + SPACING) / f32::from(COLUMNS);
    let window = ui.ctx().viewport_rect();
    let tallest = if layout::is_compact(window) { 32.0 } else { window.height() / 25.0 };
    let pitch = vec2(width, (width * 0.9).min(tallest).round());
    let rows = f32::from(most / COLUMNS + 1);
    let (_, grid) = ui.allocate_space(vec2(ui.available_width(), rows * pitch.y - SPACING));
    // Empty space would dwarf every other bar, so 0 does not set the scale.
    let commonest = cells.iter().skip(1).copied().max().unwrap_or(0).max(1) as f32;
    let mut clicked = None;
    for count in 0..=most {
        let corner = grid.min + pitch * vec2((count % COLUMNS).into(), (count / COLUMNS).into());
        let rect = Rect::from_min_size(corner, pitch - vec2(SPACING, SPACING));
        let switch = ui.interact(rect, ui.id().with((verb, count)), Sense::click());
        let (is_on, is_partly_on) = (taken.wholly.contains(count), taken.partly.contains(count));
        let name = format!("{verb} {count}{}", if is_partly_on { ", in part" } else { "" });
        switch.widget_info(|| WidgetInfo::selected(WidgetType::Checkbox, true, is_on, &name));
        let (fill, text, bar) = match (is_on, switch.hovered()) {
            (true, _) => {
                (theme::colours().accent, theme::colours().on_accent, theme::colours().deep_accent)
            }
            (false, true) => {
                (theme::colours().hovered, theme::colours().text, theme::colours().data)
            }
            (false, false) => {
                (theme::colours().control, theme::colours().text, theme::colours().data)
            }
        };
        let painter = ui.painter();
        painter.rect_filled(rect, ROUNDING, fill);
        if is_partly_on {
            // A folded corner as well as an outline, so that colour is not the only cue.
            let fold = [vec2(-11.0, 0.0), vec2(-2.0, 0.0), vec2(0.0, 2.0), vec2(0.0, 11.0)];
            let points = fold.map(|offset| rect.shrink(1.0).right_top() + offset);
            painter.add(Shape::convex_polygon(
                points.to_vec(),
                theme::colours().accent,
                Stroke::NONE,
            ));
            painter.rect_stroke(rect, ROUNDING, (1.5, theme::colours().accent), StrokeKind::Inside);
        }
        if lit == Some(count) {
            painter.rect_stroke(rect, ROUNDING, (3.0, theme::colours().right), StrokeKind::Middle);
        }
        let font = TextStyle::Button.resolve(ui.style());
        painter.text(rect.center() - vec2(0.0, 2.0), Align2::CENTER_CENTER, count, font, text);
        let having = cells.get(usize::from(count)).copied().unwrap_or(0) as f32;
        if having > 0.0 {
            let length = ((having / commonest).min(1.0) * (rect.width() - 7.0)).max(2.0);
            let start = rect.left_bottom() + vec2(3.5, -6.0);
            painter.rect_filled(Rect::from_min_size(start, vec2(length, 3.0)), 1.5, bar);
        }
        if switch.clicked() {
            clicked = Some(count);
        }
        switch.on_hover_ui(|ui| {
            let share = 100.0 * having / cells.iter().sum::<u32>().max(1) as f32;
            let about = format!("About {share:.0}% of such cells have this count now.");
            ui.label(format!("{verb} {count}. {about}"));
            if is_partly_on {
                ui.label("Only some shapes of these neighbours count. Click to take them all.");
            }
        });
    }
    clicked
}

/// A small switch for each count from 0 to `most`, which is pressed in if it is `locked`. Returns the one clicked.
pub(crate) fn lock_switches(
    ui: &mut Ui,
    verb: &str,
    most: u8,
    taken: Counts,
    locked: Counts,
) -> Option<u8> {
    let width = ((ui.available_width() + SPACING) / f32::from(COLUMNS) - SPACING).floor();
    let mut clicked = None;
    ui.horizontal_wrapped(|ui| {
        let spacing = ui.spacing_mut();
        (spacing.item_spacing, spacing.button_padding.x) = (vec2(SPACING, SPACING), 0.0);
        spacing.interact_size.x = 0.0;
        for count in 0..=most {
            let (is_locked, colours) = (locked.contains(count), theme::colours());
            let (fill, ink) = match (is_locked, taken.contains(count)) {
                (true, _) => (colours.data, colours.panel),
                (false, true) => (colours.control, colours.accent),
                (false, false) => (colours.control, colours.muted),
            };
            let text = RichText::new(count.to_string()).color(ink);
            let text = if taken.contains(count) { text.underline() } else { text };
            let switch =
                ui.add_sized(vec2(width, theme::CONTROL_HEIGHT), Button::new(text).fill(fill));
            let name = format!("Lock {verb} {count}");
            switch
                .widget_info(|| WidgetInfo::selected(WidgetType::Checkbox, true, is_locked, &name));
            clicked = switch.clicked().then_some(count).or(clicked);
        }
    });
    clicked
}
