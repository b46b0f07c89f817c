//! Population against generation.

use bevy_egui::egui::{
    CursorIcon, Pos2, Rect, Sense, Shape, Stroke, Ui, WidgetInfo, WidgetType, pos2, vec2,
};
use cellarium_session::{Command, words};
use egui_plot::{HoverPosition, Line, Plot, PlotPoint, PlotResponse};
use indicatif::HumanCount;

use crate::ui::{PanelContext, theme};

/// Draws a line in `rect` for each run of the scene. A click or a drag goes to that generation.
pub(in crate::ui) fn population_plot(ui: &mut Ui, rect: Rect, cx: &mut PanelContext) {
    let scene = cx.scene;
    let points = scene.curve.points();
    let highest_of = |share: usize| {
        let count = points.len() / share + 1;
        let all = scene.runs().flat_map(|(_, curve)| curve.points().iter().take(count));
        all.map(|point| point[1]).fold(1.0, f64::max)
    };
    ui.painter().add(theme::well().paint(rect));
    let (first, last) = (points[0][0], points[points.len() - 1][0]);
    let (highest, showcase) = (highest_of(1), scene.showcase());
    // A curve that starts high is kept under the caption.
    let is_tall = rect.height() > 100.0;
    let under_caption = 1.0 - if is_tall { 36.0 } else { 20.0 } / f64::from(rect.height());
    let headroom = if highest_of(3) > under_caption * highest { 1.0 / under_caption } else { 1.08 };
    let mut inside = super::child(ui, rect.shrink(3.0));
    let plot = Plot::new(ui.id().with("population"))
        .min_size(vec2(1.0, 1.0))
        .sense(Sense::click_and_drag())
        .show_axes(false)
        .show_grid(false)
        .show_background(false)
        .show_crosshair(false)
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .label_formatter(|hover| {
            let HoverPosition::NearDataPoint { plot_name, position, .. } = hover else {
                return None;
            };
            let (amount, generation) = (words::amount(position.y), HumanCount(position.x as u64));
            Some(format!("{plot_name}{amount} at generation {generation}"))
        });
    let shown = plot.show(&mut inside, |plot| {
        plot.set_plot_bounds_x(
            first..=last.max(first + 20.0).max(1.04 * showcase.unwrap_or(0) as f64),
        );
        plot.set_plot_bounds_y(0.0..=highest * headroom);
        for (now, curve) in scene.runs() {
            let (boundary, points) = (now.world.boundary(), curve.points().to_vec());
            let name = words::boundary_name(boundary);
            let line = match scene.is_comparing() {
                true => Line::new(format!("{name}: "), points).color(theme::colour_of(boundary)),
                false => {
                    Line::new("", points).color(theme::colours().data).fill(0.0).fill_alpha(0.25)
                }
            };
            plot.line(line.width(1.5));
        }
    });
    timeline(ui, rect, shown, cx);
    let name = words::amount_name(&scene.now.census);
    let caption = if is_tall {
        let (first, last) = (HumanCount(first as u64), HumanCount(last as u64));
        format!("{name} up to {}, over generations {first} to {last}", words::amount(highest))
    } else if last > first && rect.width() > 190.0 {
        format!("{name}. Drag to rewind")
    } else {
        name.to_owned()
    };
    super::remark(&mut super::child(ui, rect.shrink2(vec2(9.0, 5.0))), caption);
}

/// A diamond, which goes to the generation at which the pattern looks its best.
fn showcase_mark(ui: &Ui, at: Pos2, generation: u64, cx: &mut PanelContext) {
    let rect = Rect::from_center_size(at, vec2(14.0, 14.0));
    let mark = ui.interact(rect, ui.id().with("showcase"), Sense::click_and_drag());
    mark.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, "Showcase"));
    let size = if mark.hovered() { 6.0 } else { 4.5 };
    let corners = [vec2(0.0, -1.0), vec2(1.0, 0.0), vec2(0.0, 1.0), vec2(-1.0, 0.0)];
    let corners = corners.map(|corner| at + size * corner).to_vec();
    ui.painter().add(Shape::convex_polygon(
        corners,
        theme::colours().accent,
        (1.0, theme::colours().well),
    ));
    let tooltip =
        format!("It is at its best at generation {}. Click to go there", HumanCount(generation));
    cx.on_click(
        mark.on_hover_cursor(CursorIcon::PointingHand).on_hover_text(tooltip),
        Command::RunTo(generation),
    );
}

/// Marks the edits and the current generation, and seeks to the pointer while it is down.
fn timeline(ui: &Ui, rect: Rect, plot: PlotResponse<()>, cx: &mut PanelContext) {
    let PlotResponse { response, transform, .. } = plot;
    let (timeline, painter) = (&cx.scene.now.timeline, ui.painter().with_clip_rect(rect));
    let x_of = |generation: u64| {
        transform.position_from_point(&PlotPoint::new(generation as f64, 0.0)).x.round()
    };
    let mut marks: Vec<_> =
        timeline.marks().iter().map(|mark| (x_of(mark.generation), mark.is_of_rule())).collect();
    marks.dedup();
    for (x, is_of_rule) in marks {
        // They differ in shape too, so that colour is not the only cue.
        if is_of_rule {
            painter.vline(x, rect.bottom() - 20.0..=rect.bottom(), (2.0, theme::colours().accent));
        } else {
            painter.circle_filled(pos2(x, rect.bottom() - 5.0), 3.0, theme::colours().right);
        }
    }
    let now = cx.simulation.sought().unwrap_or(cx.scene.now.world.generation());
    if now < *timeline.span().end() {
        painter.rect_filled(
            rect.with_min_x(x_of(now)),
            0,
            theme::colours().well.gamma_multiply(0.6),
        );
        painter.vline(x_of(now), rect.y_range(), Stroke::new(1.5, theme::colours().text));
    }
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Slider, true, "Timeline"));
    let (first, last) = timeline.span().into_inner();
    if let Some(showcase) = cx.scene.showcase().filter(|&showcase| showcase >= first) {
        showcase_mark(ui, pos2(x_of(showcase), rect.center().y + 5.0), showcase, cx);
    }
    let wanted = response
        .interact_pointer_pos()
        .map(|point| (transform.value_from_position(point).x.round() as u64).clamp(first, last));
    cx.send_all(wanted.filter(|&wanted| wanted != now).map(Command::GoTo));
    response.on_hover_cursor(CursorIcon::ResizeHorizontal);
}
