//! Every colour and measure of the overlay.

use bevy_egui::egui::{
    Color32, Context, CornerRadius, FontId, Frame, Margin, Shadow, Stroke, TextStyle, Theme,
    os::OperatingSystem,
    style::{HandleShape, ScrollStyle},
    vec2,
};
use cellarium_engine::Boundary;

pub(super) const ACCENT: Color32 = Color32::from_rgb(0xff, 0xb0, 0x4a);
pub(super) const ON_ACCENT: Color32 = Color32::from_rgb(0x1c, 0x14, 0x08);
/// A bar drawn on the accent.
pub(super) const DEEP_ACCENT: Color32 = Color32::from_rgb(0x7a, 0x45, 0x0a);
pub(super) const TEXT: Color32 = Color32::from_rgb(0xea, 0xec, 0xf4);
pub(super) const MUTED: Color32 = Color32::from_rgb(0xa2, 0xa8, 0xbd);
/// Measurements: the plot, and the bars in the counts.
pub(super) const DATA: Color32 = Color32::from_rgb(0x6c, 0xb8, 0xff);
pub(super) const RIGHT: Color32 = Color32::from_rgb(0x6f, 0xe0, 0xb0);
pub(super) const WRONG: Color32 = Color32::from_rgb(0xff, 0x7a, 0x7a);
pub(super) const BAR: Color32 = Color32::from_rgb(0x0f, 0x11, 0x19);
pub(super) const PANEL: Color32 = Color32::from_rgb(0x15, 0x17, 0x22);
pub(super) const WELL: Color32 = Color32::from_rgb(0x09, 0x0a, 0x11);
pub(super) const CONTROL: Color32 = Color32::from_rgb(0x2a, 0x2e, 0x41);
pub(super) const HOVERED: Color32 = Color32::from_rgb(0x3b, 0x41, 0x5b);
pub(super) const EDGE: Color32 = Color32::from_rgb(0x33, 0x38, 0x4d);

/// One colour for each boundary, in a comparison.
const SERIES: [u32; 10] = [
    0x6cb8ff, 0xffb04a, 0x4fd6a8, 0xf0e442, 0xe08fd0, 0xff7a5c, 0xa99bff, 0xb5e06a, 0xeaecf4,
    0xc9a27c,
];

pub(super) fn colour_of(boundary: Boundary) -> Color32 {
    let place = Boundary::ALL.iter().position(|&other| other == boundary).unwrap_or(0);
    let [_, red, green, blue] = SERIES[place % SERIES.len()].to_be_bytes();
    Color32::from_rgb(red, green, blue)
}

/// Between panels, inside them, and between controls.
pub(super) const GUTTER: f32 = 10.0;
pub(super) const PADDING: f32 = 12.0;
pub(super) const GAP: f32 = 5.0;
pub(super) const CONTROL_HEIGHT: f32 = 26.0;
pub(super) const TEXT_SIZE: f32 = 13.5;
pub(super) const ROUNDING: u8 = 6;

/// The frame of a panel or a notice.
pub(super) fn card() -> Frame {
    Frame::new().fill(PANEL).stroke(Stroke::new(1.0, EDGE)).corner_radius(10).inner_margin(PADDING)
}

/// The dark frame of a field or a plot.
pub(super) fn well() -> Frame {
    Frame::new().fill(WELL).corner_radius(ROUNDING)
}

pub(super) fn install(context: &Context) {
    context.set_theme(Theme::Dark);
    if crate::platform::is_mac() {
        context.set_os(OperatingSystem::Mac);
    }
    // Zoom follows the window's size, and `+` and `-` belong to the speed.
    context.options_mut(|options| options.zoom_with_keyboard = false);
    // One slow frame between the press and the release would otherwise cancel a click.
    context.options_mut(|options| options.input_options.max_click_duration = f64::INFINITY);
    context.style_mut_of(Theme::Dark, |style| {
        style.text_styles = [
            (TextStyle::Heading, FontId::proportional(17.0)),
            (TextStyle::Body, FontId::proportional(TEXT_SIZE)),
            (TextStyle::Button, FontId::proportional(TEXT_SIZE)),
            (TextStyle::Small, FontId::proportional(12.0)),
            (TextStyle::Monospace, FontId::monospace(TEXT_SIZE)),
        ]
        .into();
        style.interaction.selectable_labels = false;
        style.interaction.tooltip_delay = 0.35;

        let spacing = &mut style.spacing;
        spacing.item_spacing = vec2(GAP, GAP);
        spacing.button_padding = vec2(10.0, 4.0);
        spacing.interact_size = vec2(40.0, CONTROL_HEIGHT);
        spacing.slider_rail_height = 5.0;
        spacing.icon_width = 16.0;
        spacing.tooltip_width = 280.0;
        spacing.menu_margin = Margin::same(8);
        spacing.scroll = ScrollStyle {
            dormant_handle_opacity: 0.35,
            floating_width: 3.0,
            bar_width: 7.0,
            ..ScrollStyle::floating()
        };

        let visuals = &mut style.visuals;
        (visuals.window_fill, visuals.panel_fill, visuals.extreme_bg_color) = (PANEL, PANEL, WELL);
        visuals.window_stroke = Stroke::new(1.0, EDGE);
        (visuals.window_shadow, visuals.popup_shadow) = (Shadow::NONE, Shadow::NONE);
        visuals.menu_corner_radius = CornerRadius::same(8);
        visuals.weak_text_color = Some(MUTED);
        visuals.selection.bg_fill = ACCENT;
        visuals.selection.stroke = Stroke::new(1.0, ON_ACCENT);
        visuals.text_cursor.stroke.color = ACCENT;
        // A blinking cursor would keep a resting window drawing.
        visuals.text_cursor.blink = false;
        visuals.slider_trailing_fill = true;
        visuals.handle_shape = HandleShape::Circle;
        let widgets = &mut visuals.widgets;
        for (look, fill) in [
            (&mut widgets.noninteractive, CONTROL),
            (&mut widgets.inactive, CONTROL),
            (&mut widgets.hovered, HOVERED),
            (&mut widgets.active, HOVERED),
            (&mut widgets.open, HOVERED),
        ] {
            (look.bg_fill, look.weak_bg_fill) = (fill, fill);
            (look.bg_stroke, look.fg_stroke) = (Stroke::NONE, Stroke::new(1.5, TEXT));
            (look.corner_radius, look.expansion) = (CornerRadius::same(ROUNDING), 0.0);
        }
        widgets.noninteractive.bg_stroke = Stroke::new(1.0, EDGE);
        // A primary button keeps its fill under the pointer, so hovering shows as an outline.
        widgets.hovered.bg_stroke = Stroke::new(1.0, TEXT.gamma_multiply(0.5));
    });
}
