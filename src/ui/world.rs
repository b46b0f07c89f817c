//! The world's size and boundary.

use bevy::math::UVec3;
use bevy_egui::egui::{RichText, Ui};
use cellarium_engine::{Boundary, Size};

use super::{Desk, widgets};
use crate::simulation::{Edit, Scene};

const CUBES: [(u32, &str); 5] =
    [(32, "32³"), (64, "64³"), (128, "128³"), (256, "256³"), (512, "512³")];
/// The longest side that the panel offers. Files and `--size` may go further.
const LONGEST_SIDE: u32 = 512;

const BOUNDARIES: [(Boundary, &str, &str); 5] = [
    (Boundary::Torus, "Torus", "Each side joins the opposite one."),
    (Boundary::Box, "Box", "Nothing lies beyond the walls."),
    (Boundary::Box1, "Box 1", "Each wall that a cell touches counts as one neighbour."),
    (Boundary::Box2, "Box 2", "Each wall that a cell touches counts as two neighbours."),
    (Boundary::Loop, "Loop", "Left joins right, and nothing lies beyond the other walls."),
];

pub(super) fn summary(scene: &Scene) -> String {
    format!("{}, {}", widgets::size_text(scene.now.world.size()), scene.now.world.boundary())
}

#[derive(Default)]
pub(super) struct WorldEditor {
    sides: widgets::Sides,
}

impl WorldEditor {
    pub(super) fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let world = &desk.scene.now.world;
        let size = world.size();
        let cubes = CUBES.map(|(side, label)| (UVec3::splat(side), label, ""));
        let cube = widgets::choice(ui, &size.extent(), &cubes);
        let typed = widgets::labelled(ui, "Size", |ui| {
            self.sides.show(ui, size.extent(), UVec3::splat(LONGEST_SIDE))
        });
        if let Some(extent) = cube.or(typed) {
            desk.send(Edit::Size(Size::clamped(extent, size.dimensions())));
        }
        if let Some(boundary) = widgets::choice(ui, &world.boundary(), &BOUNDARIES) {
            desk.send(Edit::Boundary(boundary));
        }
        for (_, _, meaning) in
            BOUNDARIES.iter().filter(|(boundary, ..)| *boundary == world.boundary())
        {
            ui.label(RichText::new(*meaning).small().weak());
        }
    }
}
