//! Playing, the speed, and the population.

use bevy_egui::egui::{
    Align, Button, Label, Layout, Rect, RichText, Sides, Slider, Ui, UiBuilder, vec2,
};
use cellarium_engine::Fate;
use cellarium_formats::Speed;
use cellarium_session::{Command, SPEEDS, Scene, Snapshot, Trend, words};
use indicatif::HumanCount;

use super::{PanelContext, commands, theme, widgets};
use crate::requests::Request;

const BUTTON_WIDTH: f32 = 62.0;
const SPEED_WIDTH: f32 = 132.0;
const FIGURE_WIDTHS: [f32; 3] = [82.0, 94.0, 138.0];
const APART: f32 = 16.0;

pub(super) fn show(ui: &mut Ui, cx: &mut PanelContext) {
    let room = ui.max_rect();
    let (buttons_at, rest) =
        room.split_left_right_at_x(room.left() + 5.0 * (BUTTON_WIDTH + theme::GAP) + APART);
    let (speed_at, rest) = rest.split_left_right_at_x(rest.left() + SPEED_WIDTH);
    let (plot_at, figures_at) =
        rest.split_left_right_at_x(rest.right() - FIGURE_WIDTHS.iter().sum::<f32>());
    let mut within =
        |rect: Rect, layout| ui.new_child(UiBuilder::new().max_rect(rect).layout(layout));
    buttons(&mut within(buttons_at, Layout::left_to_right(Align::Center)), BUTTON_WIDTH, cx);
    speed(&mut within(speed_at, Layout::default()), cx);
    let plot = plot_at.expand2(vec2(-APART, 4.0));
    widgets::population_plot(&mut within(plot_at, Layout::default()), plot, cx);
    show_figures(ui, figures_at, cx.scene);
}

/// The same in rows, for a sheet.
pub(super) fn show_upright(ui: &mut Ui, cx: &mut PanelContext) {
    ui.horizontal(|ui| {
        ui.spacing_mut().button_padding.x = 0.0;
        buttons(ui, (ui.available_width() - 4.0 * theme::GAP) / 5.0, cx)
    });
    speed(ui, cx);
    let rest = ui.available_rect_before_wrap();
    let (plot, figures_at) = rest.split_top_bottom_at_y(rest.bottom() - 40.0);
    widgets::population_plot(&mut widgets::child(ui, plot), plot, cx);
    show_figures(ui, figures_at, cx.scene);
}

fn show_figures(ui: &mut Ui, room: Rect, scene: &Scene) {
    let mut left = room.left();
    for ((name, value), width) in figures(scene).into_iter().zip(FIGURE_WIDTHS) {
        let mut ui = widgets::child(ui, room.with_min_x(left).with_max_x(left + width));
        ui.add_space(2.0);
        ui.add(Label::new(RichText::new(name).small().weak()).truncate());
        ui.add(Label::new(RichText::new(value).size(15.0)).truncate());
        left += width;
    }
}

fn buttons(ui: &mut Ui, width: f32, cx: &mut PanelContext) {
    let play = widgets::primary(if cx.simulation.is_playing() { "Pause" } else { "Play" });
    let back = "Pause, and go back one generation. Drag along the plot to go further";
    for (button, what, command) in [
        (Button::new("Restart"), "Go back to the start", &commands::RESTART),
        (Button::new("Reseed"), "Start again from other random cells", &commands::RESEED),
        (Button::new("Back"), back, &commands::STEP_BACK),
        (play, commands::PLAY.name, &commands::PLAY),
        (Button::new("Step"), "Pause, and advance one generation", &commands::STEP),
    ] {
        let why_disabled = match command.action {
            Request::Command(Command::StepBack) => "This is the first generation",
            _ => "This start has no random cells",
        };
        let add = |ui: &mut Ui| ui.add_sized(vec2(width, 34.0), button);
        let button = ui.add_enabled_ui(command.is_available(cx), add).inner;
        cx.offer(button.on_disabled_hover_text(why_disabled), what, command);
    }
}

fn speed(ui: &mut Ui, cx: &mut PanelContext) {
    let rate = cx.scene.speed.rate();
    let text = if rate.is_finite() { format!("{rate} gen/s") } else { "flat out".to_owned() };
    Sides::new().height(18.0).show(ui, |ui| widgets::remark(ui, "Speed"), |ui| ui.small(text));
    let mut stop = SPEEDS.iter().position(|&stop| stop >= rate).unwrap_or_default();
    let slider = Slider::new(&mut stop, 0..=SPEEDS.len() - 1).smart_aim(false);
    let slider = widgets::slider(ui, ui.available_width(), slider);
    if slider.on_hover_text("Generations a second  ( + and − )").changed() {
        cx.send(Command::SetSpeed(Speed::per_second(SPEEDS[stop])));
    }
}

fn figures(scene: &Scene) -> [(String, String); 3] {
    let Snapshot { world, census, .. } = &scene.now;
    let name = match scene.is_comparing() {
        true => words::boundary_name(world.boundary()),
        false => words::amount_name(census),
    };
    let generation = ("Generation".to_owned(), HumanCount(world.generation()).to_string());
    [generation, (name.to_owned(), words::amount(census.amount())), outlook(scene)]
}

/// The name and the value of the figure that says where the world is heading.
fn outlook(scene: &Scene) -> (String, String) {
    if let runs @ 2.. = scene.runs().count() {
        let settled = scene.runs().filter(|(now, _)| now.cycle().is_some()).count();
        return ("Settled".to_owned(), format!("{settled} of {runs}"));
    }
    if let Some(cycle) = scene.now.cycle() {
        let fate = match (cycle.period, scene.now.census.population()) {
            (1, 0) => "dead".to_owned(),
            (1, _) => "standing still".to_owned(),
            (period, _) => format!("period {}", HumanCount(period)),
        };
        return (format!("Since generation {}", HumanCount(cycle.settled_at)), fate);
    }
    let trend = match (scene.fate, scene.curve.trend(scene.now.world.generation())) {
        (Some(Fate::Died), _) => "died",
        (Some(_), _) => "filled",
        (None, Trend::Unknown) => "–",
        (None, Trend::Growing) => "growing",
        (None, Trend::Steady) => "steady",
        (None, Trend::Shrinking) => "shrinking",
    };
    ("Trend".to_owned(), trend.to_owned())
}
