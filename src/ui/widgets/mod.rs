//! The controls that panels are made of.

mod containers;
mod counts;
mod gluing;
mod graphs;
mod icons;
mod inputs;
mod pictures;
mod plot;
mod sides;
mod sun_dial;

use bevy_egui::egui::{CursorIcon, Key, Label, Response, RichText, Sense, Ui};

pub(super) use self::{
    containers::{
        child, dialog, floating, labelled, modal, panel, scrolling, section, show_modal, tabs,
        title,
    },
    counts::{count_switches, lock_switches},
    gluing::boundary_tile,
    graphs::{graph, heat_map},
    icons::{CROSS, Icon, STAR, captioned_icon, corner_button, icon_button, row_icon},
    inputs::{
        NumberSlider, Options, button_row, checkbox, choice, colour_row, fraction, labelled_choice,
        percentage, pick, primary, slider, text_field, toggle,
    },
    pictures::{CAPTION_HEIGHT, Picture, badge, palette_swatch, pill, small_thumbnail, thumbnail},
    plot::population_plot,
    sides::{Sides, size_text},
    sun_dial::sun_dial,
};
use cellarium_session::words::capitalised;

pub(super) fn is_pressed(ui: &Ui, key: Key) -> bool {
    ui.input(|input| input.key_pressed(key))
}

/// Text to click on.
pub(super) fn link(ui: &mut Ui, text: RichText) -> Response {
    let label = Label::new(text.underline()).wrap().sense(Sense::click());
    ui.add(label).on_hover_cursor(CursorIcon::PointingHand)
}

/// Small, quiet text.
pub(super) fn remark(ui: &mut Ui, text: impl Into<String>) {
    ui.label(RichText::new(text).small().weak());
}

/// A message that was written for a terminal, as a sentence. One that starts with a file's name keeps its case.
pub(super) fn as_sentence(message: &str) -> String {
    let starts_with_name =
        message.split(' ').next().is_some_and(|word| word.contains(['.', '/', '\\', ':']));
    let message = if starts_with_name { message.to_owned() } else { capitalised(message) };
    message.trim_end_matches('.').replace('`', "\"") + if message.ends_with('?') { "" } else { "." }
}
