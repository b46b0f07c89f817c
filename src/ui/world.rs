//! The world's size and boundary.

use bevy::math::UVec3;
use bevy_egui::egui::{Button, Key, Ui};
use cellarium_engine::{Boundary, Dimensions, Family, Size};
use cellarium_session::{Edit, Scene, words::BOUNDARIES};

use super::{PanelContext, focus, theme, widgets};

/// The sides that the panel has buttons for.
const CUBES: [u32; 6] = [32, 64, 128, 256, 512, 1024];
const SQUARES: [u32; 6] = [25, 64, 256, 1024, 4096, 32_768];
/// The same for the families that take a word for each cell.
const DENSE_CUBES: [u32; 6] = [48, 64, 96, 128, 192, 256];
const DENSE_SQUARES: [u32; 6] = [64, 128, 256, 512, 1024, 2048];
/// The longest sides that the panel offers. Files and `--size` may go further.
const LONGEST_SOLID: u32 = 1024;
const LONGEST_FLAT: u32 = 32_768;

/// A button for each usual size. Returns the one clicked, unless it is `current`.
fn usual_sizes(
    ui: &mut Ui,
    scene: &Scene,
    dimensions: Dimensions,
    current: Option<Size>,
) -> Option<Size> {
    let is_dense = match scene.family() {
        Family::LifeLike => false,
        Family::Continuous | Family::Elements => scene.now.world.dimensions() == dimensions,
    };
    let (sides, power) = match dimensions {
        Dimensions::Two => (if is_dense { DENSE_SQUARES } else { SQUARES }, '²'),
        _ => (if is_dense { DENSE_CUBES } else { CUBES }, '³'),
    };
    let sizes =
        sides.map(|side| (Size::clamped(UVec3::splat(side), dimensions), format!("{side}{power}")));
    let options = sizes.each_ref().map(|(size, label)| (*size, label.as_str(), ""));
    widgets::button_row(ui, current.as_ref(), &options)
}

pub(super) fn summary(scene: &Scene) -> String {
    let world = &scene.now.world;
    world.size().map_or("open space".to_owned(), |size| {
        format!("{}, {}", widgets::size_text(size), world.boundary())
    })
}

#[derive(Default)]
pub(super) struct WorldEditor {
    sides: widgets::Sides,
}

impl WorldEditor {
    pub(super) fn show(&mut self, ui: &mut Ui, cx: &mut PanelContext) {
        let world = &cx.scene.now.world;
        let (dimensions, is_2d) = (world.dimensions(), cx.scene.is_2d());
        let longest = UVec3::splat(if is_2d { LONGEST_FLAT } else { LONGEST_SOLID });
        let sized = |extent| Size::clamped(extent, dimensions);
        let clicked = usual_sizes(ui, cx.scene, dimensions, world.size());
        let typed = world.size().and_then(|size| self.sides.row(ui, "Size", size, longest));
        cx.send_all(clicked.or(typed.map(sized)).map(Edit::Size));
        // The second row is what only a flat world can have.
        let (plain, flat) = BOUNDARIES.split_at(5);
        for row in [plain, flat].into_iter().take(if is_2d { 2 } else { 1 }) {
            let mut row = row.to_vec();
            row.retain(|&(boundary, ..)| cx.scene.family_has(boundary));
            if !row.is_empty() {
                cx.send_all(widgets::choice(ui, &world.boundary(), &row).map(Edit::Boundary));
            }
        }
        if let Some((.., meaning)) = BOUNDARIES.iter().find(|row| row.0 == world.boundary()) {
            widgets::remark(ui, *meaning);
        }
    }
}

/// Asks for the size of a new 2D world.
pub(super) struct NewWorld {
    size: Size,
    sides: widgets::Sides,
}

fn flat(extent: UVec3) -> Size {
    Size::clamped(extent, Dimensions::Two)
}

impl Default for NewWorld {
    fn default() -> Self {
        Self { size: flat(UVec3::splat(64)), sides: widgets::Sides::default() }
    }
}

impl NewWorld {
    /// Returns whether to go on asking.
    pub(super) fn show(&mut self, cx: &mut PanelContext) -> bool {
        widgets::dialog(cx.egui, "new world", 320.0, |ui| {
            ui.spacing_mut().item_spacing.y = theme::GUTTER;
            ui.heading("New empty world");
            self.size =
                usual_sizes(ui, cx.scene, Dimensions::Two, Some(self.size)).unwrap_or(self.size);
            let typed = self.sides.row(ui, "Size", self.size, UVec3::splat(LONGEST_FLAT));
            self.size = typed.map_or(self.size, flat);
            let can_be_open = !cx.scene.is_2d() || cx.scene.family_has(Boundary::Open);
            let row = ui.horizontal(|ui| {
                let create = ui.add(widgets::primary("Create"));
                let open = ui.add_enabled(can_be_open, Button::new("Use open space"));
                [create, open.on_hover_text("No size and no edges"), ui.button("Cancel")]
            });
            let [mut creates, opens, cancels] = row.inner.map(|button| button.clicked());
            creates |= widgets::is_pressed(ui, Key::Enter) && focus::holder(cx.egui).is_none();
            cx.send_all((creates || opens).then_some(Edit::New(creates.then_some(self.size))));
            creates || opens || cancels
        })
    }
}
