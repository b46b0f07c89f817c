//! Colours, lighting, and the ways to see inside.

use bevy_egui::egui::Ui;
use cellarium_engine::{Ageing, Boundary, Family, Field};
use cellarium_formats::{Appearance, Axis, ColourBy, Form, Layer, Palette, Slice, Tiles};
use cellarium_session::Scene;

use super::{
    PanelContext, theme,
    widgets::{self, NumberSlider},
};

const SWATCH_COLUMNS: usize = 4;

const COLOURINGS: [(ColourBy, &str, &str); 5] = [
    (ColourBy::State, "State", "Colour from alive to nearly gone"),
    (ColourBy::Age, "Age", "Colour from newborn to old, as the world plays"),
    (ColourBy::Distance, "Distance", "Colour by distance from the centre"),
    (ColourBy::Height, "Height", "Colour from top to bottom"),
    (ColourBy::Neighbours, "Neighbours", "Colour from few live neighbours to many"),
];

/// A way to look inside.
#[derive(Clone, Copy, PartialEq)]
enum Cut {
    None,
    Slice(Axis),
    Corner,
}

const CUTS: [(Cut, &str, &str); 5] = [
    (Cut::None, "Off", ""),
    (Cut::Slice(Axis::X), "X", "Cut across the width, and hide the side that you are on"),
    (Cut::Slice(Axis::Y), "Y", "Cut across the height, and hide the side that you are on"),
    (Cut::Slice(Axis::Z), "Z", "Cut across the depth, and hide the side that you are on"),
    (Cut::Corner, "Corner", "Cut away the corner that is nearest to you"),
];

const LAYERS: [(Layer, &str, &str); 3] = [
    (Layer::Cells, "Cells", "The value of each cell, from 0 to 1"),
    (
        Layer::Sensed,
        "What they sense",
        "The weighted mean around each cell. The middle of the palette is about what it grows on",
    ),
    (Layer::Growth, "Growth", "Cells grow inside the white line, and fade outside it"),
];
const VOLUMES: [(bool, &str, &str); 2] = [
    (false, "Glowing volume", "See through the cells"),
    (true, "Lit surface", "Draw where the cells reach some level"),
];

pub(super) fn summary(scene: &Scene) -> String {
    let look = &scene.appearance;
    let shown = match scene.family() {
        Family::Elements => return if look.shading { "lit" } else { "flat" }.to_owned(),
        Family::Continuous if scene.is_2d() => name_in(&LAYERS, look.layer),
        Family::Continuous => name_in(&VOLUMES, look.level.is_some()),
        Family::LifeLike => {
            format!("by {}", name_in(&COLOURINGS, look.colouring(scene.now.world.rule())))
        }
    };
    format!("{}, {shown}", look.palette)
}

fn name_in<T: PartialEq>(options: &[(T, &str, &str)], value: T) -> String {
    options.iter().find(|option| option.0 == value).map_or("", |option| option.1).to_lowercase()
}

fn toggle(ui: &mut Ui, is_on: &mut bool, label: &str, tooltip: &str) {
    widgets::checkbox(ui, is_on, label).on_hover_text(tooltip);
}

pub(super) fn show(ui: &mut Ui, cx: &mut PanelContext) {
    let mut look = cx.scene.appearance.clone();
    let has_palette = match cx.scene.family() {
        Family::LifeLike | Family::Continuous => true,
        Family::Elements => cx.scene.shows_past(),
    };
    if has_palette {
        palettes(ui, &mut look.palette);
    }
    match (cx.scene.family(), cx.scene.is_2d()) {
        _ if cx.scene.shows_past() => slice(ui, &mut look, cx.scene),
        (Family::Continuous, true) => field(ui, &mut look, cx.scene),
        (Family::Continuous, false) => volume(ui, &mut look, cx.scene),
        (Family::Elements, _) => elements(ui, &mut look, cx.scene),
        (Family::LifeLike, _) => life_like(ui, &mut look, cx.scene),
    }
    cx.set_appearance(look);
}

fn life_like(ui: &mut Ui, look: &mut Appearance, scene: &Scene) {
    let colouring = look.colouring(scene.now.world.rule());
    look.colour_by = widgets::choice(ui, &colouring, &COLOURINGS).or(look.colour_by);
    if scene.is_2d() {
        flat(ui, look, scene)
    } else {
        solid(ui, look, scene)
    }
    if look.needs_ages() && !Ageing::suits(&scene.now.world) {
        ui.weak("This world is too large for ages and trails.");
    }
}

fn field(ui: &mut Ui, look: &mut Appearance, scene: &Scene) {
    look.layer = widgets::choice(ui, &look.layer, &LAYERS).unwrap_or(look.layer);
    ui.horizontal(|ui| {
        toggle(ui, &mut look.shading, "Relief", "Light the values as if they were heights");
        let tooltip = "Dots that show motion, and marks that show how the edges join";
        toggle(ui, &mut look.stage, "Dots", tooltip);
        if scene.form() != Form::Surface {
            quilt(ui, look, scene);
        }
    });
}

fn volume(ui: &mut Ui, look: &mut Appearance, scene: &Scene) {
    if let Some(has_surface) = widgets::choice(ui, &look.level.is_some(), &VOLUMES) {
        look.level = has_surface.then_some(Field::SOLID);
    }
    if let Some(level) = &mut look.level {
        let slid = NumberSlider::new(0.01..=0.99).decimals(2).row(ui, "Level", f64::from(*level));
        *level = slid.map_or(*level, |level| level as f32);
    }
    share(ui, "Glow", &mut look.glow);
    ui.horizontal(|ui| {
        toggle(ui, &mut look.shading, "Shading", "Sun and shadow, or flat colours");
        toggle(ui, &mut look.stage, "Floor", "The floor and the outline of the world");
    });
    slice(ui, look, scene);
}

fn elements(ui: &mut Ui, look: &mut Appearance, scene: &Scene) {
    ui.horizontal(|ui| {
        let tooltip = "Light, shade and the glow of fire, or flat colours";
        toggle(ui, &mut look.shading, "Lighting", tooltip);
        let label = if scene.is_2d() { "Edges" } else { "Floor" };
        toggle(ui, &mut look.stage, label, "What shows where the world ends");
        if scene.form() == Form::Tiles {
            quilt(ui, look, scene);
        }
    });
    if !scene.is_2d() {
        slice(ui, look, scene);
    }
}

fn quilt(ui: &mut Ui, look: &mut Appearance, scene: &Scene) {
    let is_torus = scene.now.world.boundary() == Boundary::Torus;
    let quilt = ui.add_enabled_ui(is_torus, |ui| widgets::checkbox(ui, &mut look.quilt, "Quilt"));
    let quilt = quilt.inner.on_hover_text("Repeat the torus across the window");
    quilt.on_disabled_hover_text("Only a torus repeats");
}

fn solid(ui: &mut Ui, look: &mut Appearance, scene: &Scene) {
    share(ui, "Glow", &mut look.glow);
    ui.horizontal(|ui| {
        toggle(ui, &mut look.shading, "Shading", "Sun, shadow and haze, or flat colours");
        toggle(ui, &mut look.fading, "Fading cells", "Without them, only the live cells show");
        toggle(ui, &mut look.stage, "Floor", "The floor and the outline of the world");
    });
    let tooltip = "Cells this near the camera are hidden, so that you can see while inside";
    NumberSlider::new(0.0..=Appearance::MAX_HOLLOW).edit(ui, "Hollow", tooltip, &mut look.hollow);
    slice(ui, look, scene);
}

/// A cut through the middle of the cells, which may be far from that of the world.
fn through_cells(axis: Axis, scene: &Scene) -> Slice {
    let ((world, census), mut slice) = (scene.now.shown(), Slice::halfway(axis));
    if let Some((cells, size)) = census.bounds().zip(world.size()) {
        slice.at = (cells.middle() / size.extent().as_vec3())[axis as usize];
    }
    slice
}

fn slice(ui: &mut Ui, look: &mut Appearance, scene: &Scene) {
    let uncut = if look.corner.is_some() { Cut::Corner } else { Cut::None };
    let cut = look.slice.map_or(uncut, |slice| Cut::Slice(slice.axis));
    if let Some(cut) = widgets::labelled_choice(ui, "Slice", &cut, &CUTS) {
        (look.slice, look.corner) = match cut {
            Cut::None => (None, None),
            Cut::Slice(axis) => (Some(through_cells(axis, scene)), None),
            Cut::Corner => (None, Some(0.5)),
        };
    }
    let depth = look.slice.as_mut().map(|slice| &mut slice.at).or(look.corner.as_mut());
    ui.add_enabled_ui(depth.is_some(), |ui| share(ui, "Cut at", depth.unwrap_or(&mut 0.5)));
}

fn flat(ui: &mut Ui, look: &mut Appearance, scene: &Scene) {
    let shapes = [
        (Tiles::Squares, "Tiles", "Squares, or hexagons under a hexagonal rule"),
        (Tiles::Discs, "Discs", ""),
    ];
    widgets::pick(ui, "Cells", &mut look.tiles, &shapes);
    ui.horizontal(|ui| {
        toggle(ui, &mut look.stage, "Grid", "Grid lines, and marks that show how the edges join");
        toggle(ui, &mut look.fading, "Fading", "Without the fading cells, only the live ones show");
        toggle(ui, &mut look.trails, "Trails", "Cells leave a mark that dies away");
        if scene.form() == Form::Surface {
            toggle(ui, &mut look.shading, "Shading", "Light and sheen, or flat colours");
            return;
        }
        quilt(ui, look, scene);
    });
}

/// Edits a share from 0 to 1 as a percentage.
fn share(ui: &mut Ui, name: &str, share: &mut f32) {
    let slider = NumberSlider::new(0.0..=100.0).suffix("%");
    let slid = slider.row(ui, name, (*share * 100.0).round());
    *share = slid.map_or(*share, |percent| percent / 100.0);
}

fn palettes(ui: &mut Ui, chosen: &mut Palette) {
    let width = ((ui.available_width() + theme::GAP) / SWATCH_COLUMNS as f32 - theme::GAP).floor();
    for row in Palette::NAMED.chunks(SWATCH_COLUMNS) {
        ui.horizontal(|ui| {
            for palette in row {
                let is_safe = palette.is_colour_blind_safe();
                let remark = if is_safe { ", safe for colour-blind eyes" } else { "" };
                let swatch = widgets::palette_swatch(ui, width, palette, palette == chosen);
                if swatch.on_hover_text(format!("{palette}{remark}")).clicked() {
                    *chosen = palette.clone();
                }
            }
        });
    }
    let mut colours = chosen.colours();
    widgets::colour_row(ui, "Custom", &mut colours);
    if colours != chosen.colours() {
        *chosen = Palette::Custom(colours);
    }
}
