//! Colours, and the ways to see inside.

use bevy_egui::egui::Ui;
use cellarium_engine::{Ageing, Boundary, CellKind, Family, Field};
use cellarium_formats::{Appearance, Axis, ColourBy, Form, Layer, Palette, Slice, Tiles};
use cellarium_session::Scene;

use super::{
    PanelContext, theme,
    widgets::{self, NumberSlider, percentage, toggle},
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
    let appearance = &scene.appearance;
    let shown = match scene.cell_kind() {
        CellKind::Material => return if appearance.shading { "lit" } else { "flat" }.to_owned(),
        kind if kind == CellKind::Colour
            || scene.shown_appearance().own_colours(scene.now.world.rule()).is_some() =>
        {
            return "its own colours".to_owned();
        }
        CellKind::Scalar if scene.is_2d() => name_in(&LAYERS, appearance.layer),
        CellKind::Scalar => name_in(&VOLUMES, appearance.level.is_some()),
        CellKind::States | CellKind::Colour => {
            format!("by {}", name_in(&COLOURINGS, appearance.colouring(scene.now.world.rule())))
        }
    };
    match (&appearance.palette, appearance.palette()) {
        (None, Palette::Custom(_)) => shown,
        (_, palette) => format!("{palette}, {shown}"),
    }
}

fn name_in<T: PartialEq>(options: &[(T, &str, &str)], value: T) -> String {
    options.iter().find(|option| option.0 == value).map_or("", |option| option.1).to_lowercase()
}

pub(super) fn show(ui: &mut Ui, cx: &mut PanelContext) {
    let mut appearance = cx.scene.appearance.clone();
    let has_palette = match cx.scene.cell_kind() {
        CellKind::States | CellKind::Scalar => true,
        CellKind::Colour | CellKind::Material => cx.scene.shows_past(),
    };
    let rule = cx.scene.now.world.rule();
    let is_of_table = rule.as_table().is_some() && !cx.scene.shows_past();
    let mut shows_own = is_of_table && appearance.own_colours(rule).is_some();
    if is_of_table && widgets::checkbox(ui, &mut shows_own, "The rule's own colours").changed() {
        (appearance.palette, appearance.colour_by) =
            ((!shows_own).then(|| appearance.palette().clone()), None);
    }
    if has_palette && !shows_own {
        appearance.palette = palettes(ui, appearance.palette()).or(appearance.palette);
    }
    match (cx.scene.cell_kind(), cx.scene.is_2d()) {
        _ if cx.scene.shows_past() => slice(ui, &mut appearance, cx.scene),
        (CellKind::Scalar | CellKind::Colour, true) => field(ui, &mut appearance, cx.scene),
        (CellKind::Scalar | CellKind::Colour, false) => volume(ui, &mut appearance, cx.scene),
        (CellKind::Material, _) => elements(ui, &mut appearance, cx.scene),
        (CellKind::States, _) => states(ui, &mut appearance, cx.scene),
    }
    if !cx.scene.is_2d() && !cx.scene.is_comparing() {
        let tooltip = "Repeat the torus in every direction, and fly without end";
        on_torus(ui, cx.scene, &mut appearance.endless, "Endless", tooltip);
    }
    cx.set_appearance(appearance);
}

/// A formula may show states too, but they neither age nor fade.
fn is_life_like(scene: &Scene) -> bool {
    scene.family() == Family::LifeLike
}

fn states(ui: &mut Ui, appearance: &mut Appearance, scene: &Scene) {
    let colouring = appearance.colouring(scene.now.world.rule());
    let mut colourings = COLOURINGS.to_vec();
    colourings.retain(|&(by, ..)| by != ColourBy::Age || is_life_like(scene));
    appearance.colour_by = widgets::choice(ui, &colouring, &colourings).or(appearance.colour_by);
    if scene.is_2d() {
        flat(ui, appearance, scene)
    } else {
        solid(ui, appearance, scene)
    }
    if is_life_like(scene) && appearance.needs_ages() && !Ageing::suits(&scene.now.world) {
        ui.weak("This world is too large for ages and trails.");
    }
}

fn field(ui: &mut Ui, appearance: &mut Appearance, scene: &Scene) {
    if scene.family() == Family::Continuous {
        appearance.layer =
            widgets::choice(ui, &appearance.layer, &LAYERS).unwrap_or(appearance.layer);
    }
    ui.horizontal(|ui| {
        toggle(ui, &mut appearance.shading, "Relief", "Light the values as if they were heights");
        let tooltip = "Dots that show motion, and marks that show how the edges join";
        toggle(ui, &mut appearance.stage, "Dots", tooltip);
        if scene.form() != Form::Surface {
            quilt(ui, appearance, scene);
        }
    });
}

fn volume(ui: &mut Ui, appearance: &mut Appearance, scene: &Scene) {
    if let Some(has_surface) = widgets::choice(ui, &appearance.level.is_some(), &VOLUMES) {
        appearance.level = has_surface.then_some(Field::SOLID);
    }
    if let Some(level) = &mut appearance.level {
        let slid = NumberSlider::new(0.01..=0.99).decimals(2).row(ui, "Level", f64::from(*level));
        *level = slid.map_or(*level, |level| level as f32);
    }
    percentage(ui, "Glow", "How much the live cells shine", &mut appearance.glow);
    ui.horizontal(|ui| {
        toggle(ui, &mut appearance.shading, "Shading", "Sun and shadow, or flat colours");
        toggle(ui, &mut appearance.stage, "Floor", "The floor and the outline of the world");
    });
    slice(ui, appearance, scene);
}

fn elements(ui: &mut Ui, appearance: &mut Appearance, scene: &Scene) {
    ui.horizontal(|ui| {
        let tooltip = "Light, shade and the glow of fire, or flat colours";
        toggle(ui, &mut appearance.shading, "Lighting", tooltip);
        let label = if scene.is_2d() { "Edges" } else { "Floor" };
        toggle(ui, &mut appearance.stage, label, "What shows where the world ends");
        if scene.form() == Form::Tiles {
            quilt(ui, appearance, scene);
        }
    });
    if !scene.is_2d() {
        slice(ui, appearance, scene);
    }
}

fn quilt(ui: &mut Ui, appearance: &mut Appearance, scene: &Scene) {
    on_torus(ui, scene, &mut appearance.quilt, "Quilt", "Repeat the torus across the window");
}

/// A checkbox that only a torus has a use for.
fn on_torus(ui: &mut Ui, scene: &Scene, is_on: &mut bool, label: &str, tooltip: &str) {
    let is_torus = scene.now.world.boundary() == Boundary::Torus;
    let checkbox = ui.add_enabled_ui(is_torus, |ui| widgets::checkbox(ui, is_on, label));
    checkbox.inner.on_hover_text(tooltip).on_disabled_hover_text("Only a torus repeats");
}

fn solid(ui: &mut Ui, appearance: &mut Appearance, scene: &Scene) {
    percentage(ui, "Glow", "How much the live cells shine", &mut appearance.glow);
    ui.horizontal(|ui| {
        toggle(ui, &mut appearance.shading, "Shading", "Sun, shadow and haze, or flat colours");
        if is_life_like(scene) {
            toggle(
                ui,
                &mut appearance.fading,
                "Fading cells",
                "Without them, only the live cells show",
            );
        }
        toggle(ui, &mut appearance.stage, "Floor", "The floor and the outline of the world");
    });
    let tooltip = "Cells this near the camera are hidden, so that you can see while inside";
    NumberSlider::new(0.0..=Appearance::MAX_HOLLOW).edit(
        ui,
        "Hollow",
        tooltip,
        &mut appearance.hollow,
    );
    slice(ui, appearance, scene);
}

/// A cut through the middle of the cells, which may be far from that of the world.
fn through_cells(axis: Axis, scene: &Scene) -> Slice {
    let ((world, census), mut slice) = (scene.now.shown(), Slice::halfway(axis));
    if let Some((cells, size)) = census.bounds().zip(world.size()) {
        slice.at = (cells.middle() / size.extent().as_vec3())[axis as usize];
    }
    slice
}

fn slice(ui: &mut Ui, appearance: &mut Appearance, scene: &Scene) {
    let uncut = if appearance.corner.is_some() { Cut::Corner } else { Cut::None };
    let cut = appearance.slice.map_or(uncut, |slice| Cut::Slice(slice.axis));
    if let Some(cut) = widgets::labelled_choice(ui, "Slice", &cut, &CUTS) {
        (appearance.slice, appearance.corner) = match cut {
            Cut::None => (None, None),
            Cut::Slice(axis) => (Some(through_cells(axis, scene)), None),
            Cut::Corner => (None, Some(0.5)),
        };
    }
    let depth = appearance.slice.as_mut().map(|slice| &mut slice.at).or(appearance.corner.as_mut());
    ui.add_enabled_ui(depth.is_some(), |ui| {
        percentage(ui, "Cut at", "How far through the cut is", depth.unwrap_or(&mut 0.5))
    });
}

fn flat(ui: &mut Ui, appearance: &mut Appearance, scene: &Scene) {
    let shapes = [
        (Tiles::Squares, "Tiles", "Squares, or hexagons under a hexagonal rule"),
        (Tiles::Discs, "Discs", ""),
    ];
    widgets::pick(ui, "Cells", &mut appearance.tiles, &shapes);
    ui.horizontal(|ui| {
        toggle(
            ui,
            &mut appearance.stage,
            "Grid",
            "Grid lines, and marks that show how the edges join",
        );
        if is_life_like(scene) {
            toggle(
                ui,
                &mut appearance.fading,
                "Fading",
                "Without the fading cells, only the live ones show",
            );
            toggle(ui, &mut appearance.trails, "Trails", "Cells leave a mark that dies away");
        }
        if scene.form() == Form::Surface {
            toggle(ui, &mut appearance.shading, "Shading", "Light and sheen, or flat colours");
            return;
        }
        quilt(ui, appearance, scene);
    });
}

/// Returns the palette that takes the place of `current`, if one does.
fn palettes(ui: &mut Ui, current: &Palette) -> Option<Palette> {
    let mut chosen = None;
    let width = ((ui.available_width() + theme::GAP) / SWATCH_COLUMNS as f32 - theme::GAP).floor();
    for row in Palette::NAMED.chunks(SWATCH_COLUMNS) {
        ui.horizontal(|ui| {
            for palette in row {
                let is_safe = palette.is_colour_blind_safe();
                let remark = if is_safe { ", safe for colour-blind eyes" } else { "" };
                let swatch = widgets::palette_swatch(ui, width, palette, palette == current);
                if swatch.on_hover_text(format!("{palette}{remark}")).clicked() {
                    chosen = Some(palette.clone());
                }
            }
        });
    }
    let mut colours = current.colours();
    widgets::colour_row(ui, "Custom", &mut colours);
    chosen.or((colours != current.colours()).then_some(Palette::Custom(colours)))
}
