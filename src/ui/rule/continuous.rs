//! The plots and the sliders of Lenia and SmoothLife.

use std::ops::RangeInclusive;

use bevy_egui::egui::{Button, CollapsingHeader, Ui, Vec2, vec2};
use cellarium_engine::{ContinuousRule, Core, Growth, Law, Lenia, Mix, SmoothLife};
use cellarium_session::{Edit, RuleChange};

use super::habitat::{self, Habitat};
use crate::ui::{
    PanelContext, theme,
    widgets::{self, NumberSlider},
};

type Span = RangeInclusive<f64>;

/// The panel has room for so many rings. The text takes more.
const MOST_RINGS: usize = 5;
const CORES: [(Core, &str, &str); 4] = [
    (Core::Polynomial, "Poly", "Each ring is a broad hump (kernel=polynomial)"),
    (Core::Exponential, "Exp", "Each ring is a hump with flatter feet (kernel=exponential)"),
    (Core::Step, "Step", "Each ring has hard edges (kernel=step)"),
    (Core::Staircase, "Stairs", "The step, with a half inside it (kernel=staircase)"),
];
const GROWTHS: [(Growth, &str, &str); 3] = [
    (Growth::Polynomial, "Poly", "A hump that ends three widths from the mean"),
    (Growth::Exponential, "Exp", "A bell curve (growth=exponential)"),
    (Growth::Step, "Step", "Full growth within a width of the mean (growth=step)"),
];
const TIMES: [(bool, &str, &str); 2] = [
    (false, "Discrete", "Each step replaces the cell"),
    (true, "Smooth", "Each step moves the cell by at most dt"),
];
const MIXES: [(Mix, &str, &str); 2] = [
    (Mix::Bounds, "Bounds", "The range slides from birth to survival as the disc fills"),
    (Mix::Results, "Results", "The outcome of birth fades into that of survival as the disc fills"),
];

pub(super) fn show(
    ui: &mut Ui,
    rule: &ContinuousRule,
    habitat: &mut Habitat,
    cx: &mut PanelContext,
) {
    let sides = cx.scene.now.world.size().map(|size| size.sides()).unwrap_or_default();
    let halves = sides.iter().map(|side| f64::from((side - 1) / 2));
    let (home, most) =
        (habitat.home(rule.law(), cx), halves.fold(ContinuousRule::MAX_RADIUS, f64::min));
    // Past these, a creature is too coarse to live, or meets itself round the world.
    let (own, roomy) = (home.radius(), (0.6 * most).floor());
    let radii = (own / 2.0).ceil().max(own.min(10.0))..=(2.0 * own).min(roomy).max(own);
    let radii = NumberSlider::new(radii).typed_within(2.0..=most.max(2.0));
    let height = (ui.ctx().viewport_rect().height() / 11.0).round();
    let plot = vec2((ui.available_width() - theme::GAP) / 2.0, height);
    let mut law = rule.law().clone();
    // It is rounded, so that the end of the plot stands still while the mean moves a little.
    let most_sensed = ((law.most_nourishing() * 1.4 + 0.05) * 5.0).ceil().min(5.0) / 5.0;
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y -= 2.0;
        match (&mut law, &home) {
            (Law::Lenia(law), Law::Lenia(home)) => {
                habitat.map(ui, 1.6 * height, [home, law], cx);
                lenia(ui, law, home, radii);
                CollapsingHeader::new("Kernel and growth")
                    .show_unindented(ui, |ui| shapes(ui, law, plot, most_sensed));
            }
            (Law::SmoothLife(law), _) => smooth_life(ui, law, radii, plot, most_sensed),
            (Law::Lenia(_), Law::SmoothLife(_)) => {}
        }
    });
    if law != *rule.law() {
        cx.adjust(Edit::Rule(RuleChange::Law(law)));
    }
}

/// A slider that is logarithmic unless its range starts at 0.
fn slider(range: Span, decimals: usize) -> NumberSlider<f64> {
    let is_logarithmic = *range.start() > 0.0;
    NumberSlider::new(range).logarithmic(is_logarithmic).decimals(decimals)
}

fn lenia(ui: &mut Ui, law: &mut Lenia, home: &Lenia, radii: NumberSlider<f64>) {
    let [means, widths] = habitat::spans(home).map(NumberSlider::new);
    let tooltip = "What a cell grows fastest on";
    means.typed_within(0.0..=1.0).decimals(4).edit(ui, "Mean m", tooltip, &mut law.mean);
    let tooltip = "How far from the mean it still grows";
    widths.typed_within(1e-5..=1.0).decimals(4).edit(ui, "Width s", tooltip, &mut law.spread);
    let tooltip = "How far a cell senses. The creatures grow and shrink with it";
    radii.edit(ui, "Radius R", tooltip, &mut law.radius);
}

fn shapes(ui: &mut Ui, law: &mut Lenia, plot: Vec2, most_sensed: f64) {
    ui.horizontal(|ui| {
        let tooltip = "How much a cell counts, by its distance";
        let weight = |along| law.weight(along * law.radius);
        widgets::graph(ui, plot, ["Kernel", &format!("0 to {}", law.radius), tooltip], 0.0, weight);
        let tooltip = "How a cell changes, by the mean that it senses. It grows above the line";
        let growth = |along| (law.growth_at(along * most_sensed) + 1.0) / 2.0;
        widgets::graph(ui, plot, ["Growth", &format!("0 to {most_sensed}"), tooltip], 0.5, growth);
    });
    let tooltip = "The steps in which a cell can fill. More are smoother and slower";
    slider(1.0..=100.0, 0).edit(ui, "Steps T", tooltip, &mut law.steps);
    widgets::labelled(ui, "Rings b", |ui| peaks(ui, &mut law.peaks));
    if law.peaks.len() > MOST_RINGS {
        ui.weak(format!("These are {MOST_RINGS} of {}. The text has them all.", law.peaks.len()));
    }
    widgets::pick(ui, "Ring shape", &mut law.core, &CORES);
    widgets::pick(ui, "Growth", &mut law.growth, &GROWTHS);
}

fn peaks(ui: &mut Ui, peaks: &mut Vec<f64>) {
    let spacing = ui.spacing_mut();
    (spacing.item_spacing.x, spacing.button_padding.x, spacing.interact_size.x) = (3.0, 0.0, 0.0);
    let (button, count) = (vec2(20.0, theme::CONTROL_HEIGHT), peaks.len());
    let width = (ui.available_width() - 2.0 * button.x - 3.0) / count.min(MOST_RINGS) as f32 - 3.0;
    for peak in peaks.iter_mut().take(MOST_RINGS) {
        let tooltip = "The height of a ring, from the middle outwards. Drag it, or click to type";
        ui.add_sized(vec2(width, button.y), widgets::fraction(peak, 2, 0.005))
            .on_hover_text(tooltip);
    }
    let mut clicked = |label, is_enabled, tooltip| {
        let button = ui.add_enabled(is_enabled, Button::new(label).min_size(button));
        button.on_hover_text(tooltip).clicked()
    };
    if clicked("−", count > 1, "Take away the outermost ring") {
        peaks.pop();
    }
    peaks.extend(clicked("+", count < MOST_RINGS, "Add a ring").then_some(0.5));
}

fn smooth_life(
    ui: &mut Ui,
    law: &mut SmoothLife,
    radii: NumberSlider<f64>,
    plot: Vec2,
    most_sensed: f64,
) {
    ui.horizontal(|ui| {
        let words = ["Disc, ring", &format!("0 to {}", law.radius), "How much a cell counts, by its distance: in the disc below the line, and in the ring above it"];
        widgets::graph(ui, plot, words, 0.5, |along| {
            let [ring, disc] = law.weights(along * (law.radius + 1.0));
            (1.0 + ring - disc) / 2.0
        });
        let words = ["Transition", &format!("0 to {most_sensed}"), "A cell fills where this is bright. The ring is fuller to the right, and the disc upwards"];
        widgets::heat_map(ui, plot, words, |along, disc| law.transition(along * most_sensed, disc));
    });
    for (name, tooltip, ends) in [
        ("Born from", "How full the ring must be around an empty disc (b)", &mut law.birth),
        ("Stays from", "How full the ring must be around a full disc (d)", &mut law.survival),
    ] {
        // Each end pushes the other.
        slider(0.0..=0.7, 3).edit(ui, name, tooltip, &mut ends[0]);
        ends[1] = ends[1].max(ends[0]);
        slider(0.0..=0.7, 3).edit(ui, "    up to", tooltip, &mut ends[1]);
        ends[0] = ends[0].min(ends[1]);
    }
    let tooltip = "The outer radius of the ring. The disc's is a third of it";
    radii.edit(ui, "Radius R", tooltip, &mut law.radius);
    let tooltip = "How soft the ends of the two ranges are (an)";
    slider(0.002..=0.3, 3).edit(ui, "Ring edge", tooltip, &mut law.ring_softness);
    let tooltip = "How softly an empty disc turns into a full one (am)";
    slider(0.01..=1.0, 3).edit(ui, "Disc edge", tooltip, &mut law.disc_softness);
    widgets::pick(ui, "Mix", &mut law.mix, &MIXES);
    if let Some(is_smooth) = widgets::labelled_choice(ui, "Time", &law.time_step.is_some(), &TIMES)
    {
        law.time_step = is_smooth.then_some(0.1);
    }
    if let Some(step) = &mut law.time_step {
        slider(0.01..=1.0, 3).edit(ui, "Step dt", "The most that a cell moves in a step", step);
    }
}
