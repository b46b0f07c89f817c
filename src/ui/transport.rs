//! Playing, the speed, and the population.

use bevy_egui::egui::{
    Align, FontId, Frame, Key, Label, Layout, Rect, RichText, Sides, Slider, TextEdit, Ui,
    UiBuilder, WidgetInfo, WidgetType, vec2,
};
use cellarium_formats::Speed;
use cellarium_session::{Command, Snapshot, speeds_of, words};
use indicatif::HumanCount;

use super::{
    PanelContext, commands, focus,
    outlook::Outlook,
    theme,
    widgets::{self, Icon},
};
use crate::requests::Request;

const BUTTON_WIDTH: f32 = 50.0;
const BUTTON_HEIGHT: f32 = 44.0;
const SPEED_WIDTH: f32 = 132.0;
const FIGURE_WIDTHS: [f32; 3] = [90.0, 88.0, 172.0];
/// The room for a digit or a comma, on average, and what is left of the plot when the figures are long.
const DIGIT_WIDTH: f32 = 7.8;
const LEAST_PLOT: f32 = 80.0;
const APART: f32 = 16.0;
const FIGURE_SIZE: f32 = 15.0;

#[rustfmt::skip]
mod icons {
    use super::Icon;

    pub(super) const RESTART: Icon = &[&[(-6, -6), (-6, 6)], &[(6, -6), (-3, 0), (6, 6), (6, -6)]];
    pub(super) const RESEED: Icon = &[&[(-7, -7), (7, -7), (7, 7), (-7, 7), (-7, -7)], &[(-3, -3)], &[(0, 0)], &[(3, 3)]];
    pub(super) const BACK: Icon = &[&[(3, -6), (-3, 0), (3, 6)]];
    pub(super) const PLAY: Icon = &[&[(-4, -7), (7, 0), (-4, 7), (-4, -7)]];
    pub(super) const PAUSE: Icon = &[&[(-5, -6), (-2, -6), (-2, 6), (-5, 6), (-5, -6)], &[(5, -6), (2, -6), (2, 6), (5, 6), (5, -6)]];
    pub(super) const STEP: Icon = &[&[(-3, -6), (3, 0), (-3, 6)]];
}

#[derive(Default)]
pub(super) struct Transport {
    outlook: Outlook,
    /// The generation, while it is being typed.
    typed: Option<String>,
    /// Whether its field is to take the keyboard.
    pub(super) asks_generation: bool,
}

impl Transport {
    pub(super) fn show(&mut self, ui: &mut Ui, cx: &mut PanelContext) {
        let room = ui.max_rect();
        let (buttons_at, rest) =
            room.split_left_right_at_x(room.left() + 5.0 * (BUTTON_WIDTH + theme::GAP) + APART);
        let (speed_at, rest) = rest.split_left_right_at_x(rest.left() + SPEED_WIDTH);
        let figures_width = figure_widths(&cx.scene.now).iter().sum::<f32>();
        let figures_width =
            figures_width.min(rest.width() - LEAST_PLOT).max(FIGURE_WIDTHS.iter().sum());
        let (plot_at, figures_at) = rest.split_left_right_at_x(rest.right() - figures_width);
        let mut within =
            |rect: Rect, layout| ui.new_child(UiBuilder::new().max_rect(rect).layout(layout));
        buttons(&mut within(buttons_at, Layout::left_to_right(Align::Center)), BUTTON_WIDTH, cx);
        speed(&mut within(speed_at, Layout::default()), cx);
        let plot = plot_at.expand2(vec2(-APART, 4.0));
        widgets::population_plot(&mut within(plot_at, Layout::default()), plot, cx);
        self.figures(ui, figures_at, cx);
    }

    /// The same in rows, for a sheet.
    pub(super) fn show_upright(&mut self, ui: &mut Ui, cx: &mut PanelContext) {
        ui.horizontal(|ui| buttons(ui, (ui.available_width() - 4.0 * theme::GAP) / 5.0, cx));
        speed(ui, cx);
        let rest = ui.available_rect_before_wrap();
        let (plot, figures_at) = rest.split_top_bottom_at_y(rest.bottom() - 40.0);
        widgets::population_plot(&mut widgets::child(ui, plot), plot, cx);
        self.figures(ui, figures_at, cx);
    }

    fn figures(&mut self, ui: &mut Ui, room: Rect, cx: &mut PanelContext) {
        let Snapshot { world, census, .. } = &cx.scene.now;
        let amount = match cx.scene.is_comparing() {
            true => words::boundary_name(world.boundary()),
            false => words::amount_name(census),
        };
        let generation =
            rush_done(cx).map(|share| format!("{:.0}% of the way", (100.0 * share).floor()));
        let widths = figure_widths(&cx.scene.now);
        let (outlook, verdict) = self.outlook.words(cx);
        let figures = [
            (generation.unwrap_or("Generation".to_owned()), None),
            (amount.to_owned(), Some(words::amount_of(census))),
            (outlook, Some(verdict)),
        ];
        let (mut left, scale) = (room.left(), room.width() / widths.iter().sum::<f32>());
        for ((name, value), width) in figures.into_iter().zip(widths) {
            let mut ui = widgets::child(ui, room.with_min_x(left).with_max_x(left + width * scale));
            ui.add_space(2.0);
            ui.add(Label::new(RichText::new(name).small().weak()).truncate());
            match value {
                Some(value) => {
                    _ = ui.add(
                        Label::new(RichText::new(value).size(FIGURE_SIZE * scale.min(1.0)))
                            .truncate(),
                    )
                }
                None => self.generation_field(&mut ui, FIGURE_SIZE * scale.min(1.0), cx),
            }
            left += width * scale;
        }
    }

    /// It shows the generation until it has the keyboard, and is then empty for another.
    fn generation_field(&mut self, ui: &mut Ui, size: f32, cx: &mut PanelContext) {
        let (id, now) =
            (ui.id().with("generation"), HumanCount(cx.scene.now.world.generation()).to_string());
        if std::mem::take(&mut self.asks_generation) {
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        let is_typing = ui.memory(|memory| memory.has_focus(id));
        let mut text = if is_typing { self.typed.take().unwrap_or_default() } else { now.clone() };
        let is_wrong = !text.is_empty() && words::read_count(&text).is_none();
        let ink = if is_wrong { theme::colours().wrong } else { theme::colours().text };
        let edit =
            TextEdit::singleline(&mut text).id(id).hint_text(now).char_limit(26).text_color(ink);
        let edit = edit.font(FontId::proportional(size)).frame(Frame::NONE).margin(0);
        let field = ui.add(edit.desired_width(ui.available_width() - theme::GUTTER));
        focus::mark_as_field(&field);
        field
            .widget_info(|| WidgetInfo::labeled(WidgetType::TextEdit, true, "Generation to go to"));
        let line = if is_typing || field.hovered() {
            theme::colours().accent
        } else {
            theme::colours().edge
        };
        ui.painter().hline(field.rect.x_range(), field.rect.bottom() + 1.0, (1.0, line));
        if let Some(share) = rush_done(cx) {
            let right = field.rect.left() + field.rect.width() * share;
            ui.painter().hline(
                field.rect.left()..=right,
                field.rect.bottom() + 1.0,
                (3.0, theme::colours().accent),
            );
        }
        if field.lost_focus() && widgets::is_pressed(ui, Key::Enter) {
            cx.send_all(words::read_count(&text).map(Command::RunTo));
            // What is no number stays, to be mended.
            self.asks_generation = is_wrong;
        }
        self.typed = (is_typing && (field.has_focus() || self.asks_generation)).then_some(text);
        field.on_hover_text(commands::GO_TO.tooltip(
            cx.egui,
            "Type a generation to go there, such as 500 or 10^12. Pause stops on the way",
        ));
    }
}

/// The share that has been done of the way to a generation that was typed.
fn rush_done(cx: &PanelContext) -> Option<f32> {
    let done = cx.scene.now.world.generation().saturating_add(cx.scene.now.leap_done);
    cx.simulation.rushing_to().map(|goal| (done as f32 / goal as f32).min(1.0))
}

/// The widths of the generation, the population and the outlook. The first two grow by a thousand at a time.
fn figure_widths(now: &Snapshot) -> [f32; 3] {
    let mut widths = FIGURE_WIDTHS;
    for (width, count) in
        widths.iter_mut().zip([now.world.generation().into(), now.census.population()])
    {
        let groups = count.max(1).ilog10() / 3 + 1;
        *width = width.max(
            4.0 * DIGIT_WIDTH * groups as f32 * f32::from(groups > 2 && count >= 100_000_000)
                + theme::GUTTER,
        );
    }
    widths
}

fn buttons(ui: &mut Ui, width: f32, cx: &mut PanelContext) {
    let play =
        if cx.simulation.is_playing() { ("Pause", icons::PAUSE) } else { ("Play", icons::PLAY) };
    let back = "Pause, and go back one generation. Drag along the plot to go further";
    for ((name, icon), what, command) in [
        (("Restart", icons::RESTART), "Go back to the start", &commands::RESTART),
        (("Reseed", icons::RESEED), "Start again from other random cells", &commands::RESEED),
        (("Back", icons::BACK), back, &commands::STEP_BACK),
        (play, commands::PLAY.name, &commands::PLAY),
        (("Step", icons::STEP), "Pause, and advance one generation", &commands::STEP),
    ] {
        let why_disabled = match command.action {
            Request::Command(Command::StepBack) => "This is the first generation",
            _ => "This start has no random cells",
        };
        let add = |ui: &mut Ui| {
            widgets::captioned_icon(ui, vec2(width, BUTTON_HEIGHT), icon, name, name == play.0)
        };
        let button = ui.add_enabled_ui(command.is_available(cx), add).inner;
        cx.offer(button.on_disabled_hover_text(why_disabled), what, command);
    }
}

fn speed(ui: &mut Ui, cx: &mut PanelContext) {
    let rate = cx.scene.speed.rate();
    let text = match rate {
        f32::INFINITY => "flat out".to_owned(),
        2048.0.. if rate.log2().fract() == 0.0 => format!("2^{} gen/s", rate.log2()),
        _ => format!("{rate} gen/s"),
    };
    Sides::new().height(18.0).show(ui, |ui| widgets::remark(ui, "Speed"), |ui| ui.small(text));
    let speeds = speeds_of(&cx.scene.now.world);
    let mut stop = speeds.iter().position(|&stop| stop >= rate).unwrap_or(speeds.len() - 1);
    let slider = Slider::new(&mut stop, 0..=speeds.len() - 1).smart_aim(false);
    let slider = widgets::slider(ui, ui.available_width(), slider);
    if slider.on_hover_text("Generations a second  ( + and − )").changed() {
        cx.send(Command::SetSpeed(Speed::per_second(speeds[stop])));
    }
}
