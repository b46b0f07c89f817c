//! The palette of materials, and the editor of the chosen one.

use std::num::NonZeroU16;

use bevy_egui::egui::{
    Align2, Button, CollapsingHeader, Color32, ComboBox, FontId, Key, Rect, Sense, StrokeKind,
    TextEdit, Ui, WidgetInfo, WidgetType, vec2,
};
use cellarium_engine::{Colour, Material, Materials, Phase, Reaction, Role, Share, Stuff};
use cellarium_session::{Edit, RuleChange, tools::ToolAction, words};

use crate::ui::{
    PanelContext, commands, theme,
    widgets::{self, NumberSlider},
};

const COLUMNS: usize = 3;
const ROLES: [(Role, &str, &str); 3] = [
    (Role::Plain, "Material", "Pour the material itself"),
    (Role::Source, "Source", "Draw cells that stay put and keep making it"),
    (Role::Drain, "Drain", "Draw cells that stay put and take it away"),
];
const PHASES: [(Phase, &str, &str); 4] = [
    (Phase::Solid, "Solid", "It never moves"),
    (Phase::Powder, "Powder", "It falls, and heaps up"),
    (Phase::Liquid, "Liquid", "It falls, and finds its level"),
    (Phase::Gas, "Gas", "It wanders, and rises if its density is below 1.2"),
];

/// A colour that stands for `stuff`.
pub(in crate::ui) fn colour_of(stuff: Stuff, table: &Materials) -> Color32 {
    let colours = &table.all()[stuff.material()].colours;
    match colours.get(colours.len().saturating_sub(1) / 2) {
        _ if stuff == Stuff::EMPTY => Color32::TRANSPARENT,
        Some(&Colour([red, green, blue])) => Color32::from_rgb(red, green, blue),
        None => theme::colours().muted,
    }
}

#[derive(Default)]
pub(super) struct MaterialEditor {
    new_name: String,
    shows_hidden: bool,
    /// A material that has been added, to be chosen once the table has it.
    awaited: Option<String>,
}

impl MaterialEditor {
    pub(super) fn show(&mut self, ui: &mut Ui, table: &Materials, cx: &mut PanelContext) {
        let chosen = Some(cx.tools.stuff()).filter(|&stuff| table.has(stuff)).unwrap_or_default();
        let material = palette(ui, table, chosen.material(), self.shows_hidden)
            .map(|material| Stuff::new(material, chosen.role()));
        let role = widgets::choice(ui, &chosen.role(), &ROLES)
            .map(|role| Stuff::new(chosen.material(), role));
        cx.send_all(material.or(role).map(ToolAction::SetStuff));

        if let Some(added) = self.awaited.as_ref().and_then(|name| table.find(name).ok()) {
            self.awaited = None;
            cx.send(ToolAction::SetStuff(added));
        }
        let original = &table.all()[chosen.material()];
        let mut edited = original.clone();
        properties(ui, &mut edited);
        let heading = format!("What {} does", edited.name);
        CollapsingHeader::new(heading).id_salt("reactions").show_unindented(ui, |ui| {
            ageing(ui, &mut edited, table);
            reactions(ui, &mut edited, table);
            let tooltip = "Such as embers, which other materials become. Show them to edit them";
            widgets::toggle(ui, &mut self.shows_hidden, "Show the inner states", tooltip);
        });
        if edited != *original {
            cx.adjust(Edit::Rule(RuleChange::Material(edited)));
        }
        CollapsingHeader::new("Add a material")
            .show_unindented(ui, |ui| self.adding(ui, original, table, cx));
    }

    fn adding(&mut self, ui: &mut Ui, like: &Material, table: &Materials, cx: &mut PanelContext) {
        let name_for = |typed: &str| typed.trim().replace(' ', "_");
        let is_taken = table.find(&name_for(&self.new_name)).is_ok();
        let edit = TextEdit::singleline(&mut self.new_name).hint_text("Its name").char_limit(24);
        let field = widgets::text_field(ui, edit, is_taken);
        let is_free = !is_taken && !self.new_name.trim().is_empty();
        let button =
            ui.add_enabled(is_free, Button::new(format!("Add it, as a copy of {}", like.name)));
        let is_entered = is_free && field.lost_focus() && widgets::is_pressed(ui, Key::Enter);
        if button.on_disabled_hover_text("Type a name that no material has").clicked() || is_entered
        {
            let mut copy = like.clone();
            (copy.name, copy.hidden) = (name_for(&std::mem::take(&mut self.new_name)), false);
            self.awaited = Some(copy.name.clone());
            cx.send(Edit::Rule(RuleChange::Material(copy)));
        }
    }
}

/// A swatch for each material but `empty`. Returns the one clicked.
fn palette(ui: &mut Ui, table: &Materials, chosen: usize, shows_hidden: bool) -> Option<usize> {
    let mut offered: Vec<_> = table.all()[1..].iter().enumerate().collect();
    offered.retain(|&(place, material)| !material.hidden || shows_hidden || place + 1 == chosen);
    let pitch = vec2((ui.available_width() + 3.0) / COLUMNS as f32, theme::CONTROL_HEIGHT + 3.0);
    let rows = offered.len().div_ceil(COLUMNS) as f32;
    let (_, grid) = ui.allocate_space(vec2(ui.available_width(), pitch.y * rows - 3.0));
    let mut clicked = None;
    for (slot, (place, material)) in offered.into_iter().enumerate() {
        let corner = grid.min + pitch * vec2((slot % COLUMNS) as f32, (slot / COLUMNS) as f32);
        let rect = Rect::from_min_size(corner, pitch - vec2(3.0, 3.0));
        let (name, is_chosen) = (words::capitalised(&material.name), place + 1 == chosen);
        let swatch = ui.interact(rect, ui.id().with(("material", place)), Sense::click());
        swatch.widget_info(|| WidgetInfo::selected(WidgetType::Button, true, is_chosen, &name));
        let painter = ui.painter().with_clip_rect(rect.intersect(ui.clip_rect()));
        let fill =
            if swatch.hovered() { theme::colours().hovered } else { theme::colours().control };
        painter.rect_filled(rect, theme::ROUNDING, fill);
        let chip = Rect::from_center_size(rect.left_center() + vec2(14.0, 0.0), vec2(18.0, 18.0));
        painter.rect_filled(chip, 4, colour_of(Stuff::new(place + 1, Role::Plain), table));
        if place < commands::MATERIALS.len() {
            let (key, font) = ((place + 1) % 10, FontId::monospace(12.0));
            painter.text(chip.center(), Align2::CENTER_CENTER, key, font, theme::DARK.well);
        }
        let font = FontId::proportional(if name.len() > 7 { 11.5 } else { theme::TEXT_SIZE });
        let colour = if is_chosen { theme::colours().accent } else { theme::colours().text };
        painter.text(chip.right_center() + vec2(6.0, 0.0), Align2::LEFT_CENTER, name, font, colour);
        if is_chosen {
            painter.rect_stroke(
                rect,
                theme::ROUNDING,
                (1.5, theme::colours().accent),
                StrokeKind::Inside,
            );
        }
        clicked = swatch.clicked().then_some(place + 1).or(clicked);
    }
    clicked
}

fn share(ui: &mut Ui, name: &str, share: &mut Share) {
    let slid = NumberSlider::new(0.0..=1.0).decimals(2).row(ui, name, f64::from(share.get()));
    *share = slid.map_or(*share, |number| Share::clamped(number as f32));
}

fn properties(ui: &mut Ui, material: &mut Material) {
    widgets::pick(ui, "Kind", &mut material.kind, &PHASES);
    widgets::colour_row(ui, "Colours", &mut material.colours);
    if material.kind != Phase::Solid {
        let (range, decimals) =
            if material.kind == Phase::Gas { (0.1..=10.0, 1) } else { (100.0..=10_000.0, 0) };
        let slider = NumberSlider::new(range).logarithmic(true).decimals(decimals);
        let slid = slider.row(ui, "Density", f64::from(material.density));
        material.density = slid.map_or(material.density, |density| density as f32);
        share(ui, "Flow", &mut material.flow);
    }
    if matches!(material.kind, Phase::Liquid | Phase::Gas) {
        share(ui, "Opacity", &mut material.opacity);
    }
    if material.kind == Phase::Gas {
        share(ui, "Cling", &mut material.cling);
    }
    share(ui, "Glow", &mut material.glow);
}

/// A drop-down of the table's materials. If `none` is given, it labels a choice of no material.
fn pick_name(
    ui: &mut Ui,
    width: f32,
    name: &mut Option<String>,
    none: Option<&str>,
    table: &Materials,
) {
    let shown = name.as_deref().or(none).unwrap_or_default().to_owned();
    let menu = ComboBox::from_id_salt(ui.next_auto_id()).width(width).truncate();
    menu.selected_text(shown).show_ui(ui, |ui| {
        if let Some(none) = none {
            ui.selectable_value(name, None, none);
        }
        for other in table.all() {
            ui.selectable_value(name, Some(other.name.clone()), &other.name);
        }
    });
}

/// A material that must be named and a chance, and a button that takes them away. Returns whether they stay.
fn chance_row(
    ui: &mut Ui,
    label: &str,
    name: &mut String,
    chance: &mut Share,
    table: &Materials,
) -> bool {
    widgets::labelled(ui, label, |ui| {
        let (mut picked, mut number) = (Some(name.clone()), f64::from(chance.get()));
        pick_name(ui, ui.available_width() - 92.0, &mut picked, None, table);
        let drag = widgets::fraction(&mut number, 3, 0.002);
        let drag = ui.add_sized(vec2(56.0, theme::CONTROL_HEIGHT), drag);
        if drag.on_hover_text("The chance, from 0 to 1").changed() {
            *chance = Share::clamped(number as f32);
        }
        *name = picked.unwrap_or_default();
        !widgets::row_icon(ui, widgets::CROSS, "Take it away", false).clicked()
    })
}

fn ageing(ui: &mut Ui, material: &mut Material, table: &Materials) {
    let mut steps = material.lifetime.map_or(0, NonZeroU16::get);
    let tooltip = "The steps that a cell lasts, on average, or 0 for ever";
    NumberSlider::new(0..=2000).edit(ui, "Lifetime", tooltip, &mut steps);
    material.lifetime = NonZeroU16::new(steps);
    if material.lifetime.is_some() {
        material.leaves.retain_mut(|(name, chance)| chance_row(ui, "Leaves", name, chance, table));
        if ui.button("Leave something").clicked() {
            material.leaves.push((table.all()[0].name.clone(), Share::default()));
        }
    }
}

fn reactions(ui: &mut Ui, material: &mut Material, table: &Materials) {
    let tooltip = "How many cells away it throws things, and its reactions reach";
    NumberSlider::new(0..=Material::MAX_BLAST).edit(ui, "Blast", tooltip, &mut material.blast);
    if material.kind != Phase::Solid {
        let pick = |ui: &mut Ui| {
            pick_name(ui, ui.available_width(), &mut material.trail, Some("(none)"), table)
        };
        widgets::labelled(ui, "Trail", pick);
    }
    material.reactions.retain_mut(|reaction| {
        ui.separator();
        let Reaction { with, chance, becomes, turns, .. } = reaction;
        let stays = chance_row(ui, "Touching", with, chance, table);
        for (label, name) in [("it becomes", becomes), ("that one", turns)] {
            let pick =
                |ui: &mut Ui| pick_name(ui, ui.available_width(), name, Some("(stays)"), table);
            widgets::labelled(ui, label, pick);
        }
        stays
    });
    if ui.button("Add a reaction").clicked() {
        material.reactions.push(Reaction::new(table.all()[0].name.clone(), Share::clamped(0.1)));
    }
}
