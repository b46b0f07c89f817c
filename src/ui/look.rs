//! The looks of a 3D view, and the materials, light and lens behind them.

use bevy::math::Vec3;
use bevy_egui::egui::{Button, Frame, Margin, Ui, vec2};
use cellarium_engine::CellKind;
use cellarium_formats::{Appearance, Finish, FinishKind, Look, NamedLook, Optics, Shape, Sky, Sun};
use cellarium_gpu::Shot;
use cellarium_session::{Scene, tools::Tool};

use super::{
    PanelContext,
    canvas::is_over_world,
    theme,
    thumbnails::{self, Thumbnails},
    widgets::{self, NumberSlider, percentage, section, toggle},
    wireframe::Wireframe,
};

const COLUMNS: usize = 4;
const DIAL_SIDE: f32 = 84.0;
/// Sliders go no further than this, though files do.
const STRONGEST_LIGHT: f32 = 5.0;
const STRONGEST_GLOW: f32 = 20.0;

const KINDS: [(FinishKind, &str, &str); 4] = [
    (FinishKind::Matte, "Matte", "Paint or stone. A smooth one is glossy"),
    (FinishKind::Metal, "Metal", "Mirrors what is around it"),
    (FinishKind::Glass, "Glass", "Bends and tints the light that goes through"),
    (FinishKind::Glow, "Glow", "Lights the cells around it"),
];
const SHAPES: [(Shape, &str, &str); 3] =
    [(Shape::Cubes, "Cubes", ""), (Shape::Bevelled, "Bevelled", ""), (Shape::Balls, "Balls", "")];

#[derive(Default)]
pub(super) struct LookEditor {
    open: Option<&'static str>,
}

pub(super) fn summary(scene: &Scene) -> &'static str {
    NamedLook::of(&scene.appearance.look).map_or("your own", |named| &named.name)
}

/// The kind of the cells that are drawn, which in a space-time are not the world's own.
fn kind_shown(scene: &Scene) -> CellKind {
    scene.now.shown().0.rule().cell_kind()
}

impl LookEditor {
    pub(super) fn show(&mut self, ui: &mut Ui, thumbnails: &mut Thumbnails, cx: &mut PanelContext) {
        let mut appearance = cx.scene.appearance.clone();
        gallery(ui, &mut appearance, thumbnails);
        let (open, kind) = (&mut self.open, kind_shown(cx.scene));
        let is_lit = cx.scene.shown_appearance().shading;
        if !is_lit {
            widgets::remark(ui, "The colours are flat. Choose a look to light them again.");
        }
        let inset =
            Frame::new().inner_margin(Margin { left: theme::PADDING as i8, ..Margin::ZERO });
        inset.show(ui, |ui| {
            if !is_lit {
                ui.disable();
            }
            let camera_yaw = cx.rig.pose().yaw.to_degrees();
            // Elements have materials of their own, and a glowing volume has no surface.
            let has_surface =
                matches!(kind, CellKind::Scalar | CellKind::Colour) && appearance.level.is_some();
            if kind == CellKind::States || has_surface {
                section(ui, open, "Materials", "", |ui| materials(ui, &mut appearance.look, kind));
            }
            section(ui, open, "Light", "", |ui| light(ui, &mut appearance.look, camera_yaw));
            section(ui, open, "Stage", "", |ui| stage(ui, &mut appearance));
            section(ui, open, "Lens", "", |ui| lens(ui, &mut appearance));
        });
        cx.set_appearance(appearance);
    }
}

fn gallery(ui: &mut Ui, appearance: &mut Appearance, thumbnails: &mut Thumbnails) {
    let width = ((ui.available_width() + theme::GAP) / COLUMNS as f32 - theme::GAP).floor();
    let (size, context) = (vec2(width, (width / thumbnails::ASPECT).round()), ui.ctx().clone());
    for row in NamedLook::all().chunks(COLUMNS) {
        ui.horizontal(|ui| {
            for named in row {
                let is_chosen = named.look == appearance.look;
                let tile = widgets::thumbnail(ui, size, &named.name, is_chosen, || {
                    thumbnails.of_look(named, &context).into()
                });
                if tile.on_hover_text(&named.description).clicked() {
                    appearance.take_look(&named.look);
                }
            }
        });
    }
}

fn strength(ui: &mut Ui, name: &str, tooltip: &str, most: f32, value: &mut f32) {
    NumberSlider::new(0.0..=most).decimals(2).edit(ui, name, tooltip, value);
}

fn materials(ui: &mut Ui, look: &mut Look, kind: CellKind) {
    if kind == CellKind::States {
        widgets::pick(ui, "Cells", &mut look.shape, &SHAPES);
        percentage(ui, "Grain", "How much the cells differ in brightness", &mut look.grain);
    }
    let (finishes, mut removed) = (&mut look.materials, None);
    for index in 0..finishes.len() {
        let earliest = index.checked_sub(1).map(|before| finishes[before].from);
        let latest = finishes.get(index + 1).map_or(1.0, |next| next.from);
        let finish = &mut finishes[index];
        ui.push_id(index, |ui| {
            if let Some(earliest) = earliest {
                ui.separator();
                percentage(
                    ui,
                    "From",
                    "Where on the palette this material begins",
                    &mut finish.from,
                );
                finish.from = finish.from.clamp(earliest, latest);
            }
            finish.kind = widgets::choice(ui, &finish.kind, &KINDS).unwrap_or(finish.kind);
            percentage(ui, "Roughness", "From polished to dull", &mut finish.roughness);
            if finish.kind == FinishKind::Glow {
                strength(
                    ui,
                    "Brightness",
                    "How much light it gives",
                    STRONGEST_GLOW,
                    &mut finish.brightness,
                );
            }
            if earliest.is_some() && ui.button("Remove").clicked() {
                removed = Some(index);
            }
        });
    }
    removed.into_iter().for_each(|index| _ = finishes.remove(index));
    let add = ui.add_enabled(finishes.len() < Look::MAX_MATERIALS, Button::new("Add a material"));
    if add
        .on_hover_text(
            "For the rest of the palette, so for later states, older cells or lower ones",
        )
        .clicked()
    {
        let from = finishes.last().map_or(0.0, |last| last.from.midpoint(1.0));
        finishes.push(Finish {
            from,
            kind: FinishKind::Metal,
            roughness: 0.4,
            ..Finish::default()
        });
    }
}

fn light(ui: &mut Ui, look: &mut Look, camera_yaw: f32) {
    let sun = &mut look.sun;
    strength(ui, "Sun", "How strong the sun is", STRONGEST_LIGHT, &mut sun.strength);
    ui.add_enabled_ui(sun.strength > 0.0, |ui| {
        ui.vertical_centered(|ui| widgets::sun_dial(ui, DIAL_SIDE, sun, camera_yaw));
        let angle = |range| NumberSlider::new(range).suffix("°");
        angle(-180.0..=180.0).edit(ui, "Direction", "Where the sun stands", &mut sun.yaw);
        angle(0.0..=90.0).edit(ui, "Height", "How high the sun stands", &mut sun.pitch);
        angle(Sun::SIZES).decimals(1).edit(
            ui,
            "Softness",
            "A larger sun has softer shadows",
            &mut sun.size,
        );
        widgets::colour_row(ui, "Sun colour", std::slice::from_mut(&mut sun.colour));
    });
    strength(
        ui,
        "Sky",
        "How much light comes from all around",
        STRONGEST_LIGHT,
        &mut look.sky.strength,
    );
    sky_colours(ui, "Sky colours", &mut look.sky);
    percentage(ui, "Lamp", "A light on the camera, for when it is among the cells", &mut look.lamp);
}

fn sky_colours(ui: &mut Ui, name: &str, sky: &mut Sky) {
    let mut colours = [sky.top, sky.horizon, sky.bottom];
    widgets::colour_row(ui, name, &mut colours);
    [sky.top, sky.horizon, sky.bottom] = colours;
}

fn stage(ui: &mut Ui, Appearance { look, stage, .. }: &mut Appearance) {
    let before = [*stage && look.floor.is_some(), *stage && look.frame];
    let ([mut has_floor, mut has_frame], mut has_backdrop) = (before, look.backdrop.is_some());
    ui.horizontal(|ui| {
        toggle(ui, &mut has_floor, "Floor", "Without it, the cells float in the sky");
        toggle(ui, &mut has_frame, "Outline", "The edges of the world, and a grid on the floor");
        toggle(
            ui,
            &mut has_backdrop,
            "Backdrop",
            "Colours of its own behind the cells, in place of the sky",
        );
    });
    if [has_floor, has_frame] != before {
        look.floor = has_floor.then(|| look.floor.unwrap_or_default());
        (look.frame, *stage) = (has_frame, true);
    }
    look.backdrop = has_backdrop.then(|| look.backdrop.or(Look::default().backdrop)).flatten();
    look.backdrop.iter_mut().for_each(|backdrop| sky_colours(ui, "Behind", backdrop));
    if let Some(floor) = look.floor.as_mut().filter(|_| has_floor) {
        widgets::colour_row(ui, "Below", std::slice::from_mut(&mut floor.colour));
        percentage(ui, "Mirror", "How much the floor reflects", &mut floor.mirror);
        ui.add_enabled_ui(floor.mirror > 0.0, |ui| {
            percentage(ui, "Roughness", "How blurred its reflections are", &mut floor.roughness)
        });
    }
    percentage(ui, "Haze", "How soon far cells fade", &mut look.haze);
}

fn lens(ui: &mut Ui, Appearance { look: Look { lens, .. }, focus, .. }: &mut Appearance) {
    let stops = NumberSlider::new(Optics::EXPOSURES).decimals(1);
    stops.edit(ui, "Exposure", "Each step doubles the light", &mut lens.exposure);
    percentage(ui, "Bloom", "The halo around bright light", &mut lens.bloom);
    percentage(ui, "Filmic", "From true colours to the contrast of film", &mut lens.filmic);
    percentage(ui, "Blur", "Blurs what is nearer or further than the focus", &mut lens.blur);
    if lens.blur > 0.0 {
        ui.horizontal(|ui| {
            if ui.add_enabled(focus.is_some(), Button::new("Autofocus")).clicked() {
                *focus = None;
            }
            widgets::remark(ui, "Click a cell to focus on it.");
        });
    }
}

/// Focuses the lens on the cell of `shot` that is clicked, unless a tool has the pointer.
pub(super) fn focus_on_click(shot: &Shot, cx: &mut PanelContext) {
    let has_tool = cx.scene.takes_tools() && cx.tools.tool() != Tool::Pan;
    if has_tool || !shot.appearance.shading || shot.appearance.look.lens.blur == 0.0 {
        return;
    }
    // A click lasts some frames, in which the cells can come from the graphics device.
    if cx
        .egui
        .input(|input| input.pointer.primary_down() && input.pointer.could_any_button_be_click())
    {
        shot.world.ask_for_cells();
    }
    let click = cx
        .egui
        .input(|input| input.pointer.interact_pos().filter(|_| input.pointer.primary_clicked()));
    let ray = click
        .filter(|&point| is_over_world(cx.egui, point))
        .map(|point| Wireframe::new(cx.egui, shot).ray(point));
    if let Some(hit) = ray.and_then(|ray| shot.pick(ray)) {
        let focus = Some(hit.cell.as_vec3() + Vec3::splat(0.5));
        cx.set_appearance(Appearance { focus, ..cx.scene.appearance.clone() });
    }
}
