//! The cells that a run starts from, and what happens when it ends.

use std::num::NonZeroU32;

use bevy::math::UVec3;
use bevy_egui::egui::{Button, TextEdit, Ui};
use cellarium_engine::{FormulaRule, Noise, Size};
use cellarium_formats::{Ending, Part};
use cellarium_session::{Command, Edit, Scene};

use super::{
    PanelContext,
    widgets::{self, NumberSlider},
};

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Noise,
    Everywhere,
    Symmetric,
    Solid,
    Ball,
    Shell,
}

const SHAPES: [(Shape, &str, &str); 6] = [
    (Shape::Noise, "Noise", "Random cells in a box at the centre"),
    (Shape::Symmetric, "Symmetric", "The same, mirrored every way, like a snowflake"),
    (Shape::Everywhere, "Noise everywhere", "Random cells throughout the world"),
    (Shape::Solid, "Solid", "A filled box at the centre, down to one cell"),
    (Shape::Ball, "Solid ball", "A filled ball at the centre"),
    (Shape::Shell, "Shell", "A hollow ball at the centre"),
];

const ENDINGS: [(Ending, &str, &str); 3] = [
    (Ending::RunOn, "Run on", "Keep stepping once the world has died or filled"),
    (Ending::Pause, "Pause", "Stop once the world has died or filled"),
    (
        Ending::Reseed,
        "Reseed",
        "Start again once the world has died or filled, from a new seed if the start is random",
    ),
];

/// The shape of the start and the size of any box that it is in, unless its cells were drawn or read.
fn shape_of(scene: &Scene) -> Option<(Shape, Option<Size>)> {
    let only = scene.only_part()?;
    Some(match (only.as_noise(), only.as_ball()) {
        (Some(Noise { size, .. }), _) if only.is_symmetric() => (Shape::Symmetric, size),
        (Some(Noise { size: None, .. }), _) => (Shape::Everywhere, None),
        (Some(Noise { size, .. }), _) => (Shape::Noise, size),
        (None, Some((size, None))) => (Shape::Ball, Some(size)),
        (None, Some((size, Some(_)))) => (Shape::Shell, Some(size)),
        (None, None) => (Shape::Solid, Some(only.as_solid()?)),
    })
}

/// A start of `shape` in a box of `size`, which takes what it needs from `noise`.
fn part(shape: Shape, size: Option<Size>, noise: Noise, thickness: Option<NonZeroU32>) -> Part {
    match (shape, size) {
        (Shape::Solid, Some(size)) => Part::solid(size),
        (Shape::Ball, Some(size)) => Part::ball(size, None),
        (Shape::Shell, Some(size)) => Part::ball(size, thickness.or(NonZeroU32::new(2))),
        _ => Part::noise(Noise { size, ..noise }, shape == Shape::Symmetric),
    }
}

pub(super) fn summary(scene: &Scene) -> String {
    if scene.only_part().is_some_and(Part::is_start) {
        return "by the formula".to_owned();
    }
    let Some((shape, size)) = shape_of(scene) else { return "the pattern's own cells".to_owned() };
    let place = size.map_or("everywhere".to_owned(), widgets::size_text);
    let density = percent(scene.start_as_noise().map_or(1.0, |noise| noise.density));
    match shape {
        Shape::Noise | Shape::Everywhere => format!("noise {place} at {density}%"),
        Shape::Symmetric => format!("symmetric {place} at {density}%"),
        Shape::Solid if size.is_some_and(|size| size.volume() == 1) => "one cell".to_owned(),
        Shape::Solid => format!("solid {place}"),
        Shape::Ball => format!("ball {place}"),
        Shape::Shell => format!("shell {place}"),
    }
}

fn percent(density: f64) -> f64 {
    (density * 1e6).round() / 1e4
}

#[derive(Default)]
pub(super) struct StartEditor {
    sides: widgets::Sides,
    /// The seed while it is being typed. A number widget would round a long one.
    seed: Option<String>,
}

impl StartEditor {
    pub(super) fn show(&mut self, ui: &mut Ui, cx: &mut PanelContext) {
        let world = &cx.scene.now.world;
        // In open space, noise that is everywhere fills a box of the usual size.
        let Ok(room) = cx.scene.recipe.world_size() else { return };
        let (shape, size) =
            shape_of(cx.scene).map_or((None, None), |(shape, size)| (Some(shape), size));
        let only = cx.scene.only_part();
        let (noise, thickness) =
            (only.and_then(Part::as_noise), only.and_then(|it| it.as_ball()?.1));
        let suited = noise.unwrap_or(Noise::suiting(world.rule(), room, 0));
        let boxed = |extent: UVec3| Size::clamped(extent.min(room.extent()), room.dimensions());
        if world.rule().as_formula().is_some_and(FormulaRule::has_start) {
            let option = [(true, "By the formula", "As its start lines say")];
            let chosen = widgets::choice(ui, &only.is_some_and(Part::is_start), &option);
            cx.send_all(chosen.map(|_| Edit::Start(Part::start())));
        }
        let rows = SHAPES.chunks(3).map(|row| widgets::button_row(ui, shape.as_ref(), row));
        if let Some(chosen) = rows.fold(None, Option::or) {
            let extent = size.map(Size::extent);
            let extent = match chosen {
                Shape::Everywhere => None,
                Shape::Solid => extent.or(Some(UVec3::splat(2))),
                // A smaller one would not look round.
                Shape::Ball | Shape::Shell => {
                    Some(extent.unwrap_or_default().max(UVec3::splat(16)))
                }
                Shape::Noise | Shape::Symmetric => {
                    suited.size.map(Size::extent).or(Some(room.extent() / 2))
                }
            };
            cx.send(Edit::Start(part(chosen, extent.map(boxed), suited, thickness)));
        }
        if let Some((shape, size)) = shape.zip(size)
            && let Some(sides) = self.sides.row(ui, "Size", boxed(size.extent()), room.extent())
        {
            cx.send(Edit::Start(part(shape, Some(boxed(sides)), suited, thickness)));
        }
        if let Some(cells) =
            thickness.and_then(|it| NumberSlider::new(1..=12).row(ui, "Thickness", it.get()))
        {
            cx.adjust(Edit::Start(part(Shape::Shell, size, suited, NonZeroU32::new(cells))));
        }
        if let Some((shape, noise)) = shape.zip(noise) {
            let start = |noise| Edit::Start(part(shape, size, noise, None));
            let slider = NumberSlider::new(0.0..=100.0).suffix("%");
            if let Some(percent) = slider.row(ui, "Density", percent(noise.density)) {
                cx.adjust(start(Noise { density: percent / 100.0, ..noise }));
            }
            let seed = widgets::labelled(ui, "Seed", |ui| self.seed_field(ui, noise.seed));
            cx.send_all(seed.map(|seed| start(Noise { seed, ..noise })));
        }
        let has_moved_on = world.generation() != cx.scene.recipe.generation;
        let start_here =
            ui.add_enabled(has_moved_on, Button::new("Start from the cells as they are"));
        let tooltip = "Make this generation 0, which Restart goes back to";
        cx.on_click(start_here.on_hover_text(tooltip), Edit::StartHere);
        let ending = widgets::labelled_choice(ui, "At the end", &cx.scene.ending, &ENDINGS);
        cx.send_all(ending.map(Command::SetEnding));
    }

    /// Returns a new seed once it has been typed.
    fn seed_field(&mut self, ui: &mut Ui, current: u64) -> Option<u64> {
        let mut text = self.seed.take().unwrap_or_else(|| current.to_string());
        let is_wrong = text.trim().parse::<u64>().is_err();
        let field =
            widgets::text_field(ui, TextEdit::singleline(&mut text).char_limit(24), is_wrong);
        let typed = text.trim().parse().ok().filter(|&seed| seed != current && field.lost_focus());
        self.seed = field.has_focus().then_some(text);
        field.on_hover_text("A whole number. The same seed gives the same cells");
        typed
    }
}
