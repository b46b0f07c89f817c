//! The cells that a run starts from, and what happens when it ends.

use bevy::math::UVec3;
use bevy_egui::egui::{Button, TextEdit, Ui};
use cellarium_engine::{Noise, Size};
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
    Solid,
    /// Cells that were drawn or read, which the panel can replace but not edit.
    Drawn,
}

const SHAPES: [(Shape, &str, &str); 3] = [
    (Shape::Noise, "Noise", "Random cells in a box at the centre"),
    (Shape::Everywhere, "Noise everywhere", "Random cells throughout the world"),
    (Shape::Solid, "Solid", "A filled box at the centre, down to one cell"),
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

/// The start's noise or solid box, if that is all that it is.
fn simple_start(scene: &Scene) -> (Option<Noise>, Option<Size>) {
    scene.only_part().map_or((None, None), |only| (only.as_noise(), only.as_solid()))
}

pub(super) fn summary(scene: &Scene) -> String {
    match simple_start(scene) {
        (Some(Noise { size, density, .. }), _) => {
            let size = size.map_or("everywhere".to_owned(), widgets::size_text);
            format!("noise {size} at {}%", percent(density))
        }
        (_, Some(size)) if size.volume() == 1 => "one cell".to_owned(),
        (_, Some(size)) => format!("solid {}", widgets::size_text(size)),
        _ => "the pattern's own cells".to_owned(),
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
        let (noise, solid) = simple_start(cx.scene);
        let shape = match (noise, solid) {
            (Some(Noise { size: None, .. }), _) => Shape::Everywhere,
            (Some(_), _) => Shape::Noise,
            (None, Some(_)) => Shape::Solid,
            (None, None) => Shape::Drawn,
        };
        let boxed = |extent: UVec3| Size::clamped(extent.min(room.extent()), room.dimensions());
        if let Some(chosen) = widgets::choice(ui, &shape, &SHAPES) {
            let suited = noise.unwrap_or(Noise::suiting(world.rule(), room, 0));
            let solid = noise.and_then(|noise| noise.size).map_or(UVec3::splat(2), Size::extent);
            let size = suited.size.or(Some(boxed(room.extent() / 2)));
            cx.send(Edit::Start(match chosen {
                Shape::Solid => Part::solid(boxed(solid)),
                Shape::Everywhere => Part::random(Noise { size: None, ..suited }),
                Shape::Noise | Shape::Drawn => Part::random(Noise { size, ..suited }),
            }));
        }
        if let Some(size) = solid.or(noise.and_then(|noise| noise.size))
            && let Some(sides) = self.sides.row(ui, "Size", boxed(size.extent()), room.extent())
        {
            let size = boxed(sides);
            let random = noise.map(|noise| Part::random(Noise { size: Some(size), ..noise }));
            cx.send(Edit::Start(random.unwrap_or(Part::solid(size))));
        }
        if let Some(noise) = noise {
            let slider = NumberSlider::new(0.0..=100.0).suffix("%");
            if let Some(percent) = slider.row(ui, "Density", percent(noise.density)) {
                cx.adjust(Edit::Start(Part::random(Noise { density: percent / 100.0, ..noise })));
            }
            let seed = widgets::labelled(ui, "Seed", |ui| self.seed_field(ui, noise.seed));
            cx.send_all(seed.map(|seed| Edit::Start(Part::random(Noise { seed, ..noise }))));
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
