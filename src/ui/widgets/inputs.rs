//! Buttons, choices, sliders and fields.

use std::ops::RangeInclusive;

use bevy_egui::egui::{
    Align, Button, DragValue, Margin, Response, RichText, Sense, Slider, SliderClamping, Stroke,
    StrokeKind, TextEdit, TextStyle, TextWrapMode, Ui,
    emath::{Numeric, round_to_decimals},
    vec2,
};

use cellarium_engine::Colour;

use super::labelled;
use crate::ui::{focus, theme};

/// The width of the number beside a slider.
const NUMBER_WIDTH: f32 = 52.0;

/// The value, the label and the tooltip of each button in a row. An empty tooltip is not shown.
pub(crate) type Options<'a, T> = [(T, &'a str, &'a str)];

/// A button in the accent.
pub(crate) fn primary(text: &str) -> Button<'_> {
    Button::new(RichText::new(text).color(theme::colours().on_accent)).fill(theme::colours().accent)
}

/// Buttons that fill the row, the longer ones taking more of it. Returns the value that was
/// clicked, unless it is `current`.
pub(crate) fn button_row<T: PartialEq + Clone>(
    ui: &mut Ui,
    current: Option<&T>,
    options: &Options<T>,
) -> Option<T> {
    let font = TextStyle::Button.resolve(ui.style());
    let layout = |label: &str| {
        ui.painter().layout_no_wrap(label.into(), font.clone(), theme::colours().text)
    };
    let widths: Vec<f32> = options.iter().map(|(_, label, _)| layout(label).size().x).collect();
    let gaps = 3.0 * (options.len() as f32 - 1.0);
    let spare = (ui.available_width() - gaps - widths.iter().sum::<f32>()) / options.len() as f32;
    let selected = options.iter().position(|(value, ..)| Some(value) == current);
    let mut clicked = None;
    ui.horizontal(|ui| {
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (3.0, 0.0);
        for (index, (value, label, tooltip)) in options.iter().enumerate() {
            let size = vec2(widths[index] + spare.max(0.0), theme::CONTROL_HEIGHT);
            let button = Button::new(*label).selected(selected == Some(index));
            let button = ui.add_sized(size, button.wrap_mode(TextWrapMode::Extend));
            let button = if tooltip.is_empty() { button } else { button.on_hover_text(*tooltip) };
            if button.clicked() && Some(value) != current {
                clicked = Some(value.clone());
            }
        }
    });
    clicked
}

/// A [`button_row`] in which `current` is selected.
pub(crate) fn choice<T: PartialEq + Clone>(
    ui: &mut Ui,
    current: &T,
    options: &Options<T>,
) -> Option<T> {
    button_row(ui, Some(current), options)
}

/// A [`choice`] with a name at the left.
pub(crate) fn labelled_choice<T: PartialEq + Clone>(
    ui: &mut Ui,
    name: &str,
    current: &T,
    options: &Options<T>,
) -> Option<T> {
    labelled(ui, name, |ui| choice(ui, current, options))
}

/// A checkbox with an outline, so that it shows while unticked.
pub(crate) fn checkbox(ui: &mut Ui, is_ticked: &mut bool, label: &str) -> Response {
    let scope = ui.scope(|ui| {
        let widgets = &mut ui.visuals_mut().widgets;
        for look in [&mut widgets.inactive, &mut widgets.hovered, &mut widgets.active] {
            (look.bg_stroke, look.corner_radius) =
                (Stroke::new(1.0, theme::colours().muted), 3.into());
        }
        ui.checkbox(is_ticked, label)
    });
    scope.inner
}

/// A [`checkbox`] with a tooltip.
pub(crate) fn toggle(ui: &mut Ui, is_on: &mut bool, label: &str, tooltip: &str) {
    checkbox(ui, is_on, label).on_hover_text(tooltip);
}

/// A slider of some width, with a bright handle and no number.
pub(crate) fn slider(ui: &mut Ui, width: f32, slider: Slider) -> Response {
    let scope = ui.scope(|ui| {
        (ui.spacing_mut().slider_width, ui.spacing_mut().interact_size.y) = (width, 17.0);
        let widgets = &mut ui.visuals_mut().widgets;
        // The handle shares its fill with the rail, so it is coloured by its outline.
        for look in [&mut widgets.inactive, &mut widgets.hovered, &mut widgets.active] {
            (look.fg_stroke, look.expansion) = (Stroke::new(8.0, theme::colours().text), -3.5);
        }
        // A slider senses only drags, and would miss a press and a release within one frame.
        let rail = ui.add(slider.show_value(false));
        let _ = rail.interact(Sense::CLICK);
        rail
    });
    scope.inner
}

/// A slider that fills the row, and a number to drag or type.
pub(crate) struct NumberSlider<T> {
    range: RangeInclusive<T>,
    /// What may be typed, which can be more than the slider spans.
    typed: RangeInclusive<T>,
    is_logarithmic: bool,
    decimals: usize,
    suffix: &'static str,
}

impl<T: Numeric> NumberSlider<T> {
    pub(crate) fn new(range: RangeInclusive<T>) -> Self {
        Self { typed: range.clone(), range, is_logarithmic: false, decimals: 0, suffix: "" }
    }

    pub(crate) fn logarithmic(self, is_logarithmic: bool) -> Self {
        Self { is_logarithmic, ..self }
    }

    pub(crate) fn typed_within(self, typed: RangeInclusive<T>) -> Self {
        Self { typed, ..self }
    }

    pub(crate) fn decimals(self, decimals: usize) -> Self {
        Self { decimals, ..self }
    }

    pub(crate) fn suffix(self, suffix: &'static str) -> Self {
        Self { suffix, ..self }
    }

    /// Returns the value if it has changed.
    pub(crate) fn show(self, ui: &mut Ui, current: T) -> Option<T> {
        let mut value = current;
        let rail = Slider::new(&mut value, self.range.clone()).logarithmic(self.is_logarithmic);
        let rail = rail.clamping(SliderClamping::Edits).max_decimals(self.decimals);
        let width = ui.available_width() - NUMBER_WIDTH - theme::GAP;
        let is_slid = slider(ui, width, rail.smart_aim(self.decimals == 0)).changed();
        ui.spacing_mut().button_padding.x = 4.0;
        let number = DragValue::new(&mut value)
            .range(self.typed)
            .clamp_existing_to_range(false)
            .update_while_editing(false)
            .custom_formatter(|number, _| format!("{}", number as f32))
            .speed(0.2 / 10_f64.powi(self.decimals as i32))
            .suffix(self.suffix);
        let is_typed = ui.add_sized(vec2(NUMBER_WIDTH, theme::CONTROL_HEIGHT), number).changed();
        ((is_slid || is_typed) && value != current).then_some(value)
    }

    /// As [`Self::show`], with a name at the left.
    pub(crate) fn row(self, ui: &mut Ui, name: &str, current: T) -> Option<T> {
        labelled(ui, name, |ui| self.show(ui, current))
    }

    /// A row with a tooltip, which changes `value` in place.
    pub(crate) fn edit(self, ui: &mut Ui, name: &str, tooltip: &str, value: &mut T) {
        let row = ui.scope(|ui| self.row(ui, name, *value));
        *value = row.inner.unwrap_or(*value);
        row.response.on_hover_text(tooltip);
    }
}

/// Edits a `share` from 0 to 1 as a percentage.
pub(crate) fn percentage(ui: &mut Ui, name: &str, tooltip: &str, share: &mut f32) {
    let shown = (*share * 100.0).round();
    let mut percent = shown;
    NumberSlider::new(0.0..=100.0).suffix("%").edit(ui, name, tooltip, &mut percent);
    if percent != shown {
        *share = percent / 100.0;
    }
}

/// A line of text that fills the row, outlined while it has the focus or `is_wrong`.
pub(crate) fn text_field(ui: &mut Ui, edit: TextEdit, is_wrong: bool) -> Response {
    let well = theme::well().inner_margin(Margin::symmetric(9, 6));
    let response =
        ui.add(edit.frame(well).desired_width(ui.available_width()).vertical_align(Align::Center));
    focus::mark_as_field(&response);
    if is_wrong || response.has_focus() {
        let outline = Stroke::new(
            1.0,
            if is_wrong { theme::colours().wrong } else { theme::colours().accent },
        );
        ui.painter().rect_stroke(response.rect, theme::ROUNDING, outline, StrokeKind::Inside);
    }
    response
}

/// A named row of options, of which `value` is one.
pub(crate) fn pick<T: PartialEq + Clone>(ui: &mut Ui, name: &str, value: &mut T, row: &Options<T>) {
    if let Some(chosen) = labelled_choice(ui, name, value, row) {
        *value = chosen;
    }
}

/// A named row of buttons, each of which edits one of `colours`.
pub(crate) fn colour_row(ui: &mut Ui, name: &str, colours: &mut [Colour]) {
    labelled(ui, name, |ui| {
        let count = colours.len().max(1) as f32;
        ui.spacing_mut().interact_size.x =
            ((ui.available_width() - theme::GAP * (count - 1.0)) / count).floor();
        colours.iter_mut().for_each(|colour| drop(ui.color_edit_button_srgb(&mut colour.0)));
    });
}

/// A number from 0 to 1 that is dragged or typed. It is `changed` only if the person changed it.
pub(crate) fn fraction(value: &mut f64, decimals: usize, speed: f64) -> DragValue<'_> {
    let shown = round_to_decimals(*value, decimals);
    // As the keyboard leaves it, egui reads back the rounded text, which would make a third 0.33.
    DragValue::from_get_set(move |new| {
        *value = new.filter(|&new| new != shown).unwrap_or(*value);
        *value
    })
    .range(0.0..=1.0)
    .speed(speed)
    .max_decimals(decimals)
    .update_while_editing(false)
}
