//! The controls that panels are made of.

mod containers;
mod counts;
mod inputs;
mod pictures;
mod sides;

pub(super) use self::{
    containers::{labelled, panel, scrolling, section, title},
    counts::count_switches,
    inputs::{button_row, choice, primary, slider, slider_with_number, text_field, tip},
    pictures::{palette_swatch, thumbnail},
    sides::{Sides, size_text},
};

/// `text` with a capital to start.
pub(super) fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
