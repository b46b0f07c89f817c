//! The controls that panels are made of.

mod containers;
mod counts;
mod inputs;
mod pictures;
mod sides;

pub(super) use self::{
    containers::{labelled, panel, scrolling, section, title},
    counts::count_switches,
    inputs::{button_row, checkbox, choice, primary, slider, slider_with_number, text_field, tip},
    pictures::{palette_swatch, thumbnail},
    sides::{Sides, size_text},
};

/// `text` with a capital to start.
pub(super) fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// A message that was written for a terminal, as a sentence. One that starts with a file's name keeps its case.
pub(super) fn as_sentence(message: &str) -> String {
    let starts_with_name =
        message.split(' ').next().is_some_and(|word| word.contains(['.', '/', '\\', ':']));
    let message = if starts_with_name { message.to_owned() } else { capitalised(message) };
    message.trim_end_matches('.').replace('`', "\"") + if message.ends_with('?') { "" } else { "." }
}
