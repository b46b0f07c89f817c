//! Every colour and measure of the overlay.

use std::cell::Cell;

use bevy_egui::egui::{
    Color32, Context, CornerRadius, FontId, Frame, Margin, Shadow, Stroke, TextStyle, Theme,
    os::OperatingSystem,
    style::{HandleShape, ScrollStyle},
    vec2,
};
use cellarium_engine::Boundary;

pub(super) struct Colours {
    pub(super) accent: Color32,
    pub(super) on_accent: Color32,
    /// A bar drawn on the accent.
    pub(super) deep_accent: Color32,
    pub(super) text: Color32,
    pub(super) muted: Color32,
    /// Measurements: the plot, and the bars in the counts.
    pub(super) data: Color32,
    /// The words that begin the lines of a formula.
    pub(super) keyword: Color32,
    pub(super) right: Color32,
    pub(super) wrong: Color32,
    pub(super) bar: Color32,
    pub(super) panel: Color32,
    pub(super) well: Color32,
    pub(super) control: Color32,
    pub(super) hovered: Color32,
    pub(super) edge: Color32,
}

const fn rgb(colour: u32) -> Color32 {
    let [_, red, green, blue] = colour.to_be_bytes();
    Color32::from_rgb(red, green, blue)
}

/// These are also for marks on the world, which is dark in either theme.
pub(super) const DARK: Colours = Colours {
    accent: rgb(0xffb04a),
    on_accent: rgb(0x1c1408),
    deep_accent: rgb(0x7a450a),
    text: rgb(0xeaecf4),
    muted: rgb(0xa2a8bd),
    data: rgb(0x6cb8ff),
    keyword: rgb(0xd6a2ff),
    right: rgb(0x6fe0b0),
    wrong: rgb(0xff7a7a),
    bar: rgb(0x0f1119),
    panel: rgb(0x151722),
    well: rgb(0x090a11),
    control: rgb(0x2a2e41),
    hovered: rgb(0x3b415b),
    edge: rgb(0x33384d),
};

const LIGHT: Colours = Colours {
    accent: rgb(0xb45309),
    on_accent: rgb(0xffffff),
    deep_accent: rgb(0xffd9a8),
    text: rgb(0x171a26),
    muted: rgb(0x555b70),
    data: rgb(0x1668c4),
    keyword: rgb(0x7c2fc0),
    right: rgb(0x0b7a50),
    wrong: rgb(0xc22828),
    bar: rgb(0xe9ebf2),
    panel: rgb(0xf7f8fb),
    well: rgb(0xffffff),
    control: rgb(0xdfe2ec),
    hovered: rgb(0xc9cedd),
    edge: rgb(0xbcc2d3),
};

thread_local! {
    /// Set as each frame of the overlay begins, so that no widget needs it passed in.
    static IS_LIGHT: Cell<bool> = const { Cell::new(false) };
}

pub(super) fn colours() -> &'static Colours {
    if IS_LIGHT.get() { &LIGHT } else { &DARK }
}

/// One colour for each boundary, in a comparison.
const SERIES: [u32; 10] = [
    0x6cb8ff, 0xffb04a, 0x4fd6a8, 0xf0e442, 0xe08fd0, 0xff7a5c, 0xa99bff, 0xb5e06a, 0xeaecf4,
    0xc9a27c,
];

pub(super) fn colour_of(boundary: Boundary) -> Color32 {
    let place = Boundary::ALL.iter().position(|&other| other == boundary).unwrap_or(0);
    let darkening = if IS_LIGHT.get() { 0.4 } else { 0.0 };
    rgb(SERIES[place % SERIES.len()]).lerp_to_gamma(Color32::BLACK, darkening)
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
    Frame::new()
        .fill(colours().panel)
        .stroke(Stroke::new(1.0, colours().edge))
        .corner_radius(10)
        .inner_margin(PADDING)
}

/// The frame of a field or a plot.
pub(super) fn well() -> Frame {
    let edge = Stroke::new(f32::from(IS_LIGHT.get()), colours().edge);
    Frame::new().fill(colours().well).stroke(edge).corner_radius(ROUNDING)
}

/// Takes the light colours or the dark ones for this frame. `installed` is which the context has.
pub(super) fn choose(context: &Context, is_light: bool, installed: &mut Option<bool>) {
    IS_LIGHT.set(is_light);
    if installed.replace(is_light) != Some(is_light) {
        install(context, if is_light { Theme::Light } else { Theme::Dark });
    }
}

fn install(context: &Context, theme: Theme) {
    context.set_theme(theme);
    if crate::platform::is_mac() {
        context.set_os(OperatingSystem::Mac);
    }
    // The app has its own commands for zoom, which also follows the window's size.
    context.options_mut(|options| options.zoom_with_keyboard = false);
    // One slow frame between the press and the release would otherwise cancel a click.
    context.options_mut(|options| options.input_options.max_click_duration = f64::INFINITY);
    context.style_mut_of(theme, |style| {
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
        // The light theme's own letters are too thin for a projector.
        visuals.text_options = Theme::Dark.default_visuals().text_options;
        (visuals.window_fill, visuals.panel_fill, visuals.extreme_bg_color) =
            (colours().panel, colours().panel, colours().well);
        visuals.window_stroke = Stroke::new(1.0, colours().edge);
        (visuals.window_shadow, visuals.popup_shadow) = (Shadow::NONE, Shadow::NONE);
        visuals.menu_corner_radius = CornerRadius::same(8);
        visuals.weak_text_color = Some(colours().muted);
        visuals.selection.bg_fill = colours().accent;
        visuals.selection.stroke = Stroke::new(1.0, colours().on_accent);
        visuals.text_cursor.stroke.color = colours().accent;
        // A blinking cursor would keep a resting window drawing.
        visuals.text_cursor.blink = false;
        visuals.slider_trailing_fill = true;
        visuals.handle_shape = HandleShape::Circle;
        let widgets = &mut visuals.widgets;
        for (look, fill) in [
            (&mut widgets.noninteractive, colours().control),
            (&mut widgets.inactive, colours().control),
            (&mut widgets.hovered, colours().hovered),
            (&mut widgets.active, colours().hovered),
            (&mut widgets.open, colours().hovered),
        ] {
            (look.bg_fill, look.weak_bg_fill) = (fill, fill);
            (look.bg_stroke, look.fg_stroke) = (Stroke::NONE, Stroke::new(1.5, colours().text));
            (look.corner_radius, look.expansion) = (CornerRadius::same(ROUNDING), 0.0);
        }
        widgets.noninteractive.bg_stroke = Stroke::new(1.0, colours().edge);
        // A primary button keeps its fill under the pointer, so hovering shows as an outline.
        widgets.hovered.bg_stroke = Stroke::new(1.0, colours().text.gamma_multiply(0.5));
    });
}
