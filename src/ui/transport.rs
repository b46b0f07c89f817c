//! Playing, the speed, and the population.

use bevy_egui::egui::{
    Align, Button, Frame, Layout, Rect, RichText, Sides, Slider, Ui, UiBuilder, vec2,
};
use cellarium_engine::Fate;
use cellarium_formats::Speed;
use egui_plot::{HoverPosition, Line, Plot};
use indicatif::HumanCount;

use super::{Desk, commands, theme, widgets};
use crate::simulation::{Action, SPEEDS, Scene, Trend};

const BUTTON_WIDTH: f32 = 66.0;
const SPEED_WIDTH: f32 = 132.0;
const FIGURE_WIDTHS: [f32; 3] = [82.0, 94.0, 62.0];
const APART: f32 = 16.0;

pub(super) fn show(ui: &mut Ui, desk: &mut Desk) {
    let room = ui.max_rect();
    let (buttons_at, rest) =
        room.split_left_right_at_x(room.left() + 4.0 * (BUTTON_WIDTH + theme::GAP) + APART);
    let (speed_at, rest) = rest.split_left_right_at_x(rest.left() + SPEED_WIDTH);
    let (plot_at, figures_at) =
        rest.split_left_right_at_x(rest.right() - FIGURE_WIDTHS.iter().sum::<f32>());
    let mut within =
        |rect: Rect, layout| ui.new_child(UiBuilder::new().max_rect(rect).layout(layout));
    buttons(&mut within(buttons_at, Layout::left_to_right(Align::Center)), desk);
    speed(&mut within(speed_at, Layout::default()), desk);
    plot(&mut within(plot_at.expand2(vec2(-APART, 4.0)), Layout::default()), desk.scene);
    let mut left = figures_at.left();
    for ((name, value), width) in figures(desk.scene).into_iter().zip(FIGURE_WIDTHS) {
        let mut ui =
            within(figures_at.with_min_x(left).with_max_x(left + width), Layout::default());
        ui.add_space(2.0);
        ui.label(RichText::new(name).small().weak());
        ui.add(bevy_egui::egui::Label::new(RichText::new(value).size(15.0)).truncate());
        left += width;
    }
}

fn buttons(ui: &mut Ui, desk: &mut Desk) {
    let play = widgets::primary(if desk.simulation.is_playing() { "Pause" } else { "Play" });
    for (button, what, command) in [
        (Button::new("Restart"), "Go back to the start", &commands::RESTART),
        (Button::new("Reseed"), "Start again from other random cells", &commands::RESEED),
        (play, commands::PLAY.name, &commands::PLAY),
        (Button::new("Step"), "Pause, and advance one generation", &commands::STEP),
    ] {
        let is_available = command.is_available(desk.simulation);
        let button = ui
            .add_enabled_ui(is_available, |ui| ui.add_sized(vec2(BUTTON_WIDTH, 34.0), button))
            .inner;
        if widgets::tip(button, what, command)
            .on_disabled_hover_text("This start has no random cells")
            .clicked()
        {
            desk.send(command.action.clone());
        }
    }
}

fn speed(ui: &mut Ui, desk: &mut Desk) {
    let rate = desk.scene.speed.rate();
    let text = if rate.is_finite() { format!("{rate} gen/s") } else { "flat out".to_owned() };
    Sides::new().height(18.0).show(
        ui,
        |ui| ui.label(RichText::new("Speed").small().weak()),
        |ui| ui.small(text),
    );
    let mut stop = SPEEDS.iter().position(|&stop| stop >= rate).unwrap_or_default();
    let slider = widgets::slider(
        ui,
        SPEED_WIDTH,
        Slider::new(&mut stop, 0..=SPEEDS.len() - 1).smart_aim(false),
    );
    if slider.on_hover_text("Generations a second  ( + and − )").changed() {
        desk.send(Action::SetSpeed(Speed::per_second(SPEEDS[stop])));
    }
}

fn plot(ui: &mut Ui, scene: &Scene) {
    let (rect, points) = (ui.max_rect(), scene.curve.points());
    ui.painter().add(Frame::new().fill(theme::WELL).corner_radius(theme::ROUNDING).paint(rect));
    let (first, last) = (points[0][0], points[points.len() - 1][0]);
    let highest = points.iter().map(|point| point[1]).fold(1.0, f64::max);
    // A curve that starts high is kept under the caption.
    let starts_high =
        points.iter().take(points.len() / 3 + 1).any(|point| point[1] > 0.6 * highest);
    let headroom = if starts_high { 1.6 } else { 1.08 };
    let mut inside = ui.new_child(UiBuilder::new().max_rect(rect.shrink(3.0)));
    let plot = Plot::new("population")
        .min_size(vec2(1.0, 1.0))
        .show_axes(false)
        .show_grid(false)
        .show_background(false)
        .show_crosshair(false)
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .label_formatter(|hover| match hover {
            HoverPosition::NearDataPoint { position, .. } => Some(format!(
                "{} at generation {}",
                HumanCount(position.y as u64),
                HumanCount(position.x as u64)
            )),
            HoverPosition::Elsewhere { .. } => None,
        });
    plot.show(&mut inside, |plot| {
        plot.set_plot_bounds_x(first..=last.max(first + 20.0));
        plot.set_plot_bounds_y(0.0..=highest * headroom);
        plot.line(
            Line::new("", points.to_vec()).color(theme::DATA).width(1.5).fill(0.0).fill_alpha(0.25),
        );
    });
    let caption = RichText::new("Population").small().weak();
    ui.new_child(UiBuilder::new().max_rect(rect.shrink2(vec2(9.0, 5.0)))).label(caption);
}

fn figures(scene: &Scene) -> [(&'static str, String); 3] {
    let trend = match (scene.fate, scene.curve.trend()) {
        (Some(Fate::Died), _) => "died",
        (Some(_), _) => "filled",
        (None, Trend::Unknown) => "–",
        (None, Trend::Growing) => "growing",
        (None, Trend::Steady) => "steady",
        (None, Trend::Shrinking) => "shrinking",
    };
    [
        ("Generation", HumanCount(scene.now.world.generation()).to_string()),
        ("Population", HumanCount(scene.now.census.population()).to_string()),
        ("Trend", trend.to_owned()),
    ]
}
