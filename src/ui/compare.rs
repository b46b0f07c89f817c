//! One start under several boundaries: which ones, their table of fates, and the captions on the views.

use bevy_egui::egui::{self, FontId, Label, LayerId, RichText, Sides, Ui, vec2};
use cellarium_engine::Boundary;
use cellarium_session::{
    Edit, Snapshot,
    words::{self, BOUNDARIES},
};

use super::{PanelContext, theme, widgets};

/// What one click compares, where they apply.
const USUAL: [Boundary; 4] = [Boundary::Torus, Boundary::Box, Boundary::Loop, Boundary::Mobius];
/// The widths of the table's first two columns.
const NAME_WIDTH: f32 = 76.0;
const CELLS_WIDTH: f32 = 34.0;

fn short_fate(now: &Snapshot) -> String {
    words::short_fate(now.cycle(), now.census.population())
}

pub(super) fn show(ui: &mut Ui, cx: &mut PanelContext) {
    let scene = cx.scene;
    let Some(size) = scene.now.world.size() else {
        widgets::remark(ui, "Open space has no edges to compare.");
        return cx.on_click(ui.button("Put the cells on a torus"), Edit::Boundary(Boundary::Torus));
    };
    widgets::scrolling(ui, |ui| {
        let about = "Run this start and rule under several boundaries, side by side and in step.";
        widgets::remark(ui, about);
        let sets = [(&USUAL[..], "The usual edges", ""), (Boundary::ALL, "All of them", "")];
        if let Some(set) = widgets::button_row(ui, None, &sets) {
            let applies = |&boundary: &Boundary| scene.check_boundary(boundary).is_ok();
            cx.send(Edit::Compare(set.iter().copied().filter(applies).collect()));
        }
        ui.scope(|ui| {
            (ui.spacing_mut().item_spacing.y, ui.spacing_mut().interact_size.y) = (1.0, 21.0);
            let amount = if scene.now.census.spread().is_some() { "Mass" } else { "Cells" };
            row(ui, |ui| _ = ui.weak("Boundary"), amount, "Fate", theme::colours().muted);
            for &(boundary, name, meaning) in BOUNDARIES.iter() {
                let fits = scene.is_2d() || boundary.check_size(size).is_ok();
                if boundary != Boundary::Open && fits && scene.family_has(boundary) {
                    boundary_row(ui, boundary, name, meaning, cx);
                }
            }
        });
        if cx.scene.is_comparing() {
            let height = (ui.available_height() - 2.0).clamp(110.0, 260.0);
            let (_, rect) = ui.allocate_space(vec2(ui.available_width(), height));
            widgets::population_plot(ui, rect, cx);
        }
    });
}

fn row(ui: &mut Ui, name: impl FnOnce(&mut Ui), cells: &str, fate: &str, colour: egui::Color32) {
    let text = |text: &str| Label::new(RichText::new(text).small().color(colour)).truncate();
    ui.horizontal(|ui| {
        let left = ui.cursor().left();
        name(ui);
        ui.add_space((left + NAME_WIDTH - ui.cursor().left()).max(0.0));
        let add_cells = |ui: &mut Ui| {
            ui.set_min_width(CELLS_WIDTH);
            ui.add(text(cells).extend())
        };
        Sides::new().shrink_right().spacing(2.0).show(ui, add_cells, |ui| ui.add(text(fate)));
    });
}

fn boundary_row(ui: &mut Ui, boundary: Boundary, name: &str, meaning: &str, cx: &mut PanelContext) {
    let (world, mut compared) = (&cx.scene.now.world, cx.scene.boundaries());
    let run = cx.scene.runs().map(|(now, _)| now).find(|now| now.world.boundary() == boundary);
    let is_own = boundary == world.boundary();
    let refusal = match cx.scene.check_boundary(boundary) {
        Err(error) => Some(widgets::as_sentence(&error.to_string())),
        Ok(()) if is_own => Some("This is the world's own boundary. Change it under World.".into()),
        Ok(()) => None,
    };
    let tick = |ui: &mut Ui| {
        ui.visuals_mut().override_text_color = run.map(|_| theme::colour_of(boundary));
        ui.visuals_mut().disabled_alpha = if run.is_some() { 1.0 } else { 0.4 };
        let mut is_in = run.is_some();
        let checkbox = |ui: &mut Ui| widgets::checkbox(ui, &mut is_in, name);
        let tick = ui.add_enabled_ui(refusal.is_none(), checkbox).inner.on_hover_text(meaning);
        if tick.on_disabled_hover_text(refusal.unwrap_or_default()).changed() {
            compared.retain(|&other| other != boundary);
            compared.extend(is_in.then_some(boundary));
            cx.send(Edit::Compare(compared));
        }
    };
    let cells = run.map(|now| words::amount(now.census.amount())).unwrap_or_default();
    row(ui, tick, &cells, &run.map(short_fate).unwrap_or_default(), theme::colours().text);
}

/// Names each view of a comparison.
pub(super) fn captions(cx: &PanelContext) {
    let window = cx.egui.viewport_rect().size();
    let painter = cx.egui.layer_painter(LayerId::background());
    for ((now, _), lens) in cx.scene.runs().zip(cx.rig.lenses(cx.scene.runs().count())) {
        let boundary = now.world.boundary();
        let centre = (window * vec2(lens.centre.x, lens.centre.y)).to_pos2();
        let top = centre - vec2(0.0, lens.room.y * window.y / 2.0 + 4.0);
        let (name, colour) = (words::boundary_name(boundary), theme::colour_of(boundary));
        let line = |text| painter.layout_no_wrap(text, FontId::proportional(12.0), colour);
        let with_fate = now.cycle().map(|_| line(format!("{name}: {}", short_fate(now))));
        let with_fate = with_fate.filter(|text| text.size().x < lens.room.x * window.y);
        let text = with_fate.unwrap_or_else(|| line(name.to_owned()));
        widgets::pill(&painter, top, text, vec2(8.0, 3.0), 10.0);
    }
}
