//! One field that finds any command or preset by its name.

use bevy_egui::egui::{Align, Align2, Button, Key, Layout, Modifiers, RichText, TextEdit, Ui};
use cellarium_session::{Edit, Source};

use super::{PanelContext, commands, theme, widgets};
use crate::{
    presets::{self, Query},
    requests::Request,
};

const MOST_SHOWN: usize = 10;

#[derive(Default)]
pub(super) struct Finder {
    typed: String,
    chosen: usize,
}

struct Entry {
    distance: u8,
    name: String,
    /// Its key, or what kind of thing it is.
    remark: String,
    /// Without one, it can't be done now.
    request: Option<Request>,
}

fn entries(query: &Query, cx: &PanelContext) -> Vec<Entry> {
    let commands = commands::GROUPS.iter().flat_map(|&(heading, group)| {
        group.iter().filter(|command| command.exists()).filter_map(move |command| {
            let by_heading = || query.is_in(&format!("{heading} {}", command.name)).then_some(3);
            Some(Entry {
                distance: query.distance_from(command.name).or_else(by_heading)?,
                name: command.label(cx),
                remark: command.key_text(cx.egui),
                request: command.is_available(cx).then(|| command.action.clone()),
            })
        })
    });
    let presets = presets::search(query).into_iter().map(|(distance, preset)| Entry {
        distance,
        name: preset.pattern.name.clone(),
        remark: format!("{} preset", preset.pattern.rule.dimensions()),
        request: Some(Edit::Load(Source::Preset(preset)).into()),
    });
    let mut entries: Vec<_> = commands.chain(presets).collect();
    entries.sort_by_key(|entry| (entry.request.is_none(), entry.distance));
    entries.truncate(MOST_SHOWN);
    entries
}

impl Finder {
    /// Returns whether it stays open.
    pub(super) fn show(&mut self, cx: &mut PanelContext) -> bool {
        let modal = widgets::modal("finder");
        // It hangs from the top, so that the field stays put as the list changes.
        let area = modal.area.clone().anchor(Align2::CENTER_TOP, [0.0, 70.0]);
        let shown =
            widgets::show_modal(cx.egui, modal.area(area), 420.0, |ui| self.contents(ui, cx));
        !shown.inner && !shown.should_close()
    }

    /// Returns whether something was chosen.
    fn contents(&mut self, ui: &mut Ui, cx: &mut PanelContext) -> bool {
        let [up, down, is_entered] = [Key::ArrowUp, Key::ArrowDown, Key::Enter]
            .map(|key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)));
        let edit = TextEdit::singleline(&mut self.typed).hint_text("Type a command or a preset");
        let field = widgets::text_field(ui, edit.char_limit(80), false);
        if !field.has_focus() && !widgets::is_pressed(ui, Key::Escape) {
            field.request_focus();
        }
        let entries = entries(&Query::new(&self.typed), cx);
        let chosen = if field.changed() { 0 } else { self.chosen + entries.len() };
        self.chosen = (chosen + usize::from(down)).saturating_sub(up.into()) % entries.len().max(1);
        if entries.is_empty() {
            ui.weak("Nothing has that name.");
        }
        ui.spacing_mut().item_spacing.y = 2.0;
        let mut picked = None;
        ui.with_layout(Layout::top_down_justified(Align::Min), |ui| {
            for (place, Entry { name, remark, request, .. }) in entries.into_iter().enumerate() {
                let is_chosen = place == self.chosen && request.is_some();
                let ink =
                    if is_chosen { theme::colours().on_accent } else { theme::colours().muted };
                let row = Button::new(name).right_text(RichText::new(remark).small().color(ink));
                let row = ui.add_enabled(request.is_some(), row.selected(is_chosen));
                if row.clicked() || (is_chosen && is_entered) {
                    picked = request;
                }
            }
        });
        picked.map(|request| cx.send(request)).is_some()
    }
}
