//! Things that hold other controls.

use bevy_egui::egui::{
    Align, Align2, Area, Context, Event, FontId, Frame, Id, Label, Layout, Modal, ModalResponse,
    Pos2, Rect, RichText, ScrollArea, Sense, Shape, Sides, Stroke, Ui, UiBuilder, Vec2, WidgetInfo,
    WidgetType, scroll_area::ScrollBarVisibility, vec2,
};

use crate::ui::{focus, layout, theme};

/// The width of the names beside controls.
const NAME_WIDTH: f32 = 74.0;
const MODAL_MARGIN: f32 = 20.0;

/// A `Ui` that lays out in `rect`, and takes no space in its parent.
pub(crate) fn child(ui: &mut Ui, rect: Rect) -> Ui {
    ui.new_child(UiBuilder::new().max_rect(rect))
}

/// An area that keeps the pointer over it from reaching the world.
fn solid_area(name: &str, corner: Pos2) -> Area {
    let area = Area::new(Id::new(name)).fixed_pos(corner).constrain(false).fade_in(false);
    area.sense(Sense::CLICK | Sense::DRAG)
}

/// A panel that covers exactly `rect`.
pub(crate) fn panel(
    context: &Context,
    name: &str,
    rect: Rect,
    frame: Frame,
    contents: impl FnOnce(&mut Ui),
) {
    solid_area(name, rect.min).default_size(rect.size()).show(context, |ui| {
        ui.allocate_rect(rect, Sense::hover());
        let inside = rect - frame.total_margin();
        ui.painter().add(frame.paint(inside));
        let mut ui = child(ui, inside);
        ui.set_clip_rect(rect);
        contents(&mut ui);
    });
}

/// A strip of controls over the world, as large as they need, at the top left of `room`. It scrolls if that is too little.
pub(crate) fn floating<T>(
    context: &Context,
    name: &str,
    room: Rect,
    add: impl FnOnce(&mut Ui) -> T,
) {
    solid_area(name, room.min).show(context, |ui| {
        ui.set_max_size(room.size());
        let area = ScrollArea::both().scroll_bar_visibility(ScrollBarVisibility::AlwaysHidden);
        let area = area.min_scrolled_height(0.0).min_scrolled_width(0.0);
        theme::card().inner_margin(4).show(ui, |ui| area.show(ui, add))
    });
}

pub(crate) fn modal(name: &str) -> Modal {
    Modal::new(Id::new(name)).frame(theme::card().inner_margin(MODAL_MARGIN))
}

/// Shows `modal` with its contents `width` wide, or narrower and scrolled in a small window.
pub(crate) fn show_modal<T>(
    context: &Context,
    modal: Modal,
    width: f32,
    add: impl FnOnce(&mut Ui) -> T,
) -> ModalResponse<T> {
    let window = context.viewport_rect();
    if !layout::is_compact(window) {
        return modal.show(context, |ui| {
            ui.set_width(width);
            add(ui)
        });
    }
    let room = (window.size() - Vec2::splat(2.0 * theme::PADDING + theme::GUTTER)).max(Vec2::ONE);
    let area = modal.area.clone().anchor(Align2::CENTER_TOP, [0.0, theme::GAP]);
    modal.area(area).frame(theme::card()).show(context, |ui| {
        ui.set_width(width.min(room.x));
        ui.set_max_height(room.y);
        ScrollArea::vertical().max_height(room.y).show(ui, add).inner
    })
}

/// A modal whose contents return whether to close it. Returns whether it stays open.
pub(crate) fn dialog(
    context: &Context,
    name: &str,
    width: f32,
    add: impl FnOnce(&mut Ui) -> bool,
) -> bool {
    let shown = show_modal(context, modal(name), width, add);
    !shown.inner && !shown.should_close()
}

/// Headings, of which `open` is highlighted.
pub(crate) fn tabs<T: Copy + PartialEq>(ui: &mut Ui, open: &mut T, tabs: &[(T, &str)]) {
    let room = vec2(ui.available_width(), 24.0);
    ui.allocate_ui_with_layout(room, Layout::left_to_right(Align::Min), |ui| {
        let size = (ui.available_width() / 15.2).min(17.0);
        ui.spacing_mut().item_spacing.x = 0.7 * size;
        for &(tab, name) in tabs {
            let colour = if tab == *open { theme::colours().text } else { theme::colours().muted };
            let text = RichText::new(name).size(size).color(colour);
            let heading = ui.add(Label::new(text).sense(Sense::click()));
            *open = if heading.clicked() { tab } else { *open };
            if tab == *open || heading.hovered() {
                let line = (
                    2.0,
                    if tab == *open { theme::colours().accent } else { theme::colours().hovered },
                );
                ui.painter().hline(heading.rect.x_range(), heading.rect.bottom() + 2.0, line);
            }
        }
        ui.set_min_height(room.y);
    });
}

/// The rest of a panel, scrolled if it has to be, with the bar out in the margin.
pub(crate) fn scrolling(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    let room = ui.available_rect_before_wrap();
    let mut ui = child(ui, room.with_max_x(room.right() + theme::PADDING - 2.0));
    ScrollArea::vertical().auto_shrink(false).show(&mut ui, |ui| {
        ui.set_max_width(room.width());
        contents(ui);
        let is_key = |event: &Event| matches!(event, Event::Key { .. });
        if ui.input(|input| input.events.iter().any(is_key))
            && let Some(control) = focus::holder(ui.ctx())
            && control.layer_id == ui.layer_id()
            && ui.min_rect().expand(2.0).contains_rect(control.rect)
        {
            // Arrows move to the nearest visible control, so the next row is scrolled in too.
            ui.scroll_to_rect(control.rect.expand2(vec2(0.0, 0.6 * control.rect.height())), None);
        }
    });
}

/// A heading, with a quieter remark at the right.
pub(crate) fn title(ui: &mut Ui, heading: &str, remark: &str) {
    let remark = Label::new(RichText::new(remark).weak()).truncate();
    let row = Sides::new().height(22.0).shrink_right();
    row.show(ui, |ui| ui.heading(heading), |ui| ui.add(remark));
}

/// A row of controls with a name at the left.
pub(crate) fn labelled<T>(ui: &mut Ui, name: &str, add: impl FnOnce(&mut Ui) -> T) -> T {
    let row = ui.horizontal(|ui| {
        let room = vec2(NAME_WIDTH, theme::CONTROL_HEIGHT);
        ui.allocate_ui_with_layout(room, Layout::left_to_right(Align::Center), |ui| {
            ui.set_min_width(NAME_WIDTH);
            ui.add(Label::new(RichText::new(name).weak()).truncate());
        });
        add(ui)
    });
    row.inner
}

/// A heading that opens to show `contents`, and closes whichever other section was `open`.
pub(crate) fn section(
    ui: &mut Ui,
    open: &mut Option<&'static str>,
    name: &'static str,
    summary: &str,
    contents: impl FnOnce(&mut Ui),
) {
    let height = layout::section_height(ui.ctx().viewport_rect());
    let (rect, header) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::click());
    header.widget_info(|| WidgetInfo::labeled(WidgetType::CollapsingHeader, true, name));
    if header.clicked() {
        *open = (*open != Some(name)).then_some(name);
    }
    let is_open = *open == Some(name);
    ui.painter().hline(rect.x_range(), rect.top(), Stroke::new(1.0, theme::colours().edge));
    let text = rect.with_min_y(rect.top() + 4.0);
    let colour =
        if header.hovered() || is_open { theme::colours().accent } else { theme::colours().text };
    // Painted, since the header already carries the name for screen readers.
    let heading = ui.painter().layout_no_wrap(name.to_owned(), FontId::proportional(15.0), colour);
    let paint_heading = |ui: &mut Ui| {
        let (_, place) = ui.allocate_space(heading.size());
        ui.painter().galley(place.min, heading, colour);
    };
    let summary = Label::new(RichText::new(summary).weak()).truncate();
    let add_summary = |ui: &mut Ui| ui.add(summary.show_tooltip_when_elided(false));
    let mut row = child(ui, text.with_max_x(text.right() - 16.0));
    Sides::new().height(text.height()).shrink_right().show(&mut row, paint_heading, add_summary);
    let chevron = [vec2(-2.0, -4.0), vec2(2.0, 0.0), vec2(-2.0, 4.0)];
    let middle = text.right_center() - vec2(5.0, 0.0);
    let points = chevron.map(|point| middle + if is_open { -point.rot90() } else { point });
    ui.painter().add(Shape::line(points.to_vec(), Stroke::new(1.3, theme::colours().muted)));
    if is_open {
        let body = ui.push_id(name, contents).response.rect;
        ui.add_space(theme::GAP);
        if header.clicked() {
            ui.scroll_to_rect(body.union(rect), None);
        }
    }
}
