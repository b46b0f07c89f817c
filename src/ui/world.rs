//! The world's size and boundary.

use bevy::math::UVec3;
use bevy_egui::egui::{Ui, vec2};
use cellarium_engine::{Dimensions, Family, Size};
use cellarium_session::{
    Command, DeviceChoice, Edit, Placement, Scene,
    words::{self, BOUNDARIES},
};

use super::{PanelContext, widgets};
use crate::platform;

/// The sides that the panel has buttons for.
const CUBES: [u32; 6] = [32, 64, 128, 256, 512, 1024];
const SQUARES: [u32; 6] = [25, 64, 256, 1024, 4096, 32_768];
/// The same for the families that take a word for each cell.
const DENSE_CUBES: [u32; 6] = [48, 64, 96, 128, 192, 256];
const DENSE_SQUARES: [u32; 6] = [64, 128, 256, 512, 1024, 2048];

/// A button for each usual size of a `family`. Returns the one clicked, unless it is `current`.
pub(super) fn usual_sizes(
    ui: &mut Ui,
    family: Family,
    dimensions: Dimensions,
    current: Option<Size>,
) -> Option<Size> {
    let is_flat = dimensions == Dimensions::Two;
    let sides = match family {
        Family::LifeLike => [CUBES, SQUARES],
        Family::Continuous | Family::Elements | Family::Formula => [DENSE_CUBES, DENSE_SQUARES],
    };
    let power = if is_flat { '²' } else { '³' };
    let sizes = sides[usize::from(is_flat)]
        .map(|side| (Size::clamped(UVec3::splat(side), dimensions), format!("{side}{power}")));
    let options = sizes.each_ref().map(|(size, label)| (*size, label.as_str(), ""));
    widgets::button_row(ui, current.as_ref(), &options)
}

/// The longest sides that the panel offers. Files and `--size` may go further.
pub(super) fn longest_sides(dimensions: Dimensions) -> UVec3 {
    UVec3::splat(if dimensions == Dimensions::Two { 32_768 } else { 2048 })
}

pub(super) fn summary(scene: &Scene) -> String {
    let world = &scene.now.world;
    let open = world.boundary().corridor().map_or("open space".to_owned(), |it| it.to_string());
    world.size().map_or(open, |size| format!("{}, {}", widgets::size_text(size), world.boundary()))
}

#[derive(Default)]
pub(super) struct WorldEditor {
    sides: widgets::Sides,
}

impl WorldEditor {
    pub(super) fn show(&mut self, ui: &mut Ui, cx: &mut PanelContext) {
        let world = &cx.scene.now.world;
        let (dimensions, is_2d) = (world.dimensions(), cx.scene.is_2d());
        let longest = longest_sides(dimensions);
        let sized = |extent| Size::clamped(extent, dimensions);
        let clicked = usual_sizes(ui, cx.scene.family(), dimensions, world.size());
        let typed = world.size().and_then(|size| self.sides.row(ui, "Size", size, longest));
        cx.send_all(clicked.or(typed.map(sized)).map(Edit::Size));
        // After the first five come those that only a flat world can have.
        let mut offered = BOUNDARIES[..if is_2d { BOUNDARIES.len() } else { 5 }].to_vec();
        offered.retain(|&(boundary, ..)| cx.scene.family_has(boundary));
        let width = ((ui.available_width() + 3.0) / offered.len().clamp(5, 6) as f32).floor() - 3.0;
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = vec2(3.0, 3.0);
            for (boundary, name, meaning) in offered {
                let is_own = boundary == world.boundary();
                let tile = widgets::boundary_tile(ui, width, boundary, name, is_own);
                cx.send_all(
                    (tile.on_hover_text(meaning).clicked() && !is_own)
                        .then_some(Edit::Boundary(boundary)),
                );
            }
        });
        widgets::remark(ui, words::boundary_meaning(world.boundary()));
        choose_device(ui, cx);
    }
}

fn choose_device(ui: &mut Ui, cx: &mut PanelContext) {
    if !platform::may_compute() || cx.scene.now.world.check_remote().is_err() {
        return;
    }
    let options = [
        (DeviceChoice::Auto, "Auto", "Step on whichever is faster for this world"),
        (DeviceChoice::Cpu, "CPU", "Step on the processor"),
        (DeviceChoice::Gpu, "GPU", "Step on the graphics card, where the cells are drawn"),
    ];
    let chosen = widgets::labelled_choice(ui, "Step on", &cx.simulation.device(), &options);
    cx.send_all(chosen.map(Command::SetDevice));
    match &cx.scene.now.placement {
        // The next step may be elsewhere.
        Placement::Cpu | Placement::Gpu if !cx.simulation.is_playing() => {}
        placement => widgets::remark(ui, placement.to_string()),
    }
}
