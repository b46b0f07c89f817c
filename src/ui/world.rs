//! The world's size and boundary.

use bevy::math::UVec3;
use bevy_egui::egui::{RichText, Ui};
use cellarium_engine::{Boundary, Size};

use super::{Desk, widgets};
use crate::simulation::{Edit, Scene};

const CUBES: [(u32, &str); 5] =
    [(32, "32³"), (64, "64³"), (128, "128³"), (256, "256³"), (512, "512³")];
const SQUARES: [(u32, &str); 5] =
    [(25, "25²"), (64, "64²"), (256, "256²"), (1024, "1024²"), (4096, "4096²")];
/// The longest sides that the panel offers. Files and `--size` may go further.
const LONGEST_SOLID: u32 = 512;
const LONGEST_FLAT: u32 = 16_384;

const BOUNDARIES: [(Boundary, &str, &str); 10] = [
    (Boundary::Torus, "Torus", "Each side joins the opposite one."),
    (Boundary::Box, "Box", "Nothing lies beyond the walls."),
    (Boundary::Box1, "Box 1", "Each wall that a cell touches counts as one neighbour."),
    (Boundary::Box2, "Box 2", "Each wall that a cell touches counts as two neighbours."),
    (Boundary::Loop, "Loop", "Left joins right, and nothing lies beyond the other walls."),
    (Boundary::Mobius, "Möbius", "Left joins right upside down, and nothing lies above or below."),
    (Boundary::Klein, "Klein", "Left joins right upside down, and top joins bottom."),
    (Boundary::KleinX, "Klein X", "Top joins bottom mirrored, and left joins right."),
    (Boundary::Cross, "Cross", "Both pairs of edges join reversed."),
    (
        Boundary::Sphere,
        "Sphere",
        "Top joins left, and bottom joins right. The world must be square.",
    ),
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
        let (usual, longest, rows) = if desk.scene.is_flat() {
            (SQUARES, LONGEST_FLAT, 2)
        } else {
            (CUBES, LONGEST_SOLID, 1)
        };
        let even = |side| Size::clamped(UVec3::splat(side), size.dimensions());
        let clicked = widgets::choice(
            ui,
            &size.extent(),
            &usual.map(|(side, label)| (even(side).extent(), label, "")),
        );
        let typed =
            widgets::labelled(ui, "Size", |ui| self.sides.show(ui, size, UVec3::splat(longest)));
        if let Some(extent) = clicked.or(typed) {
            desk.send(Edit::Size(Size::clamped(extent, size.dimensions())));
        }
        // The second row holds the twists, which only a flat world can have.
        for row in BOUNDARIES.chunks(5).take(rows) {
            if let Some(boundary) = widgets::choice(ui, &world.boundary(), row) {
                desk.send(Edit::Boundary(boundary));
            }
        }
        for (_, _, meaning) in
            BOUNDARIES.iter().filter(|(boundary, ..)| *boundary == world.boundary())
        {
            ui.label(RichText::new(*meaning).small().weak());
        }
    }
}
