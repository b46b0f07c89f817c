//! The editor of a formula: its text, which applies as it is typed, and its sliders.

use std::ops::Range;

use bevy_egui::egui::{
    CollapsingHeader, Color32, FontId, Margin, RichText, ScrollArea, Stroke, StrokeKind,
    TextBuffer, TextEdit, TextFormat, Ui, WidgetInfo, WidgetType, text::LayoutJob,
};
use cellarium_engine::{
    FormulaRule, FormulaWorld, Slider,
    formula::{Highlight, highlights},
};
use cellarium_session::{Edit, RuleChange};

use super::{Mistake, slider_map::SliderMap};
use crate::ui::{
    PanelContext, focus, theme,
    widgets::{self, NumberSlider},
};

const LETTER_SIZE: f32 = 12.5;
const ROW_HEIGHT: f32 = 16.0;
/// The share of the window's height past which the text scrolls, so that the sliders stay in sight.
const TALLEST: f32 = 0.42;
/// The same for the panel's height, which is what counts on a phone.
const TALLEST_IN_PANEL: f32 = 0.58;

#[derive(Default)]
pub(super) struct FormulaEditor {
    text: String,
    /// What the text last was when it was right.
    draft: Option<FormulaRule>,
    mistake: Option<Mistake>,
    held: Option<Held>,
    /// The scene that the text is of.
    scene: Option<u64>,
    map: SliderMap,
}

/// An edit that would lose cells. It waits, since it may be half typed, as `of 2` is on the way to `of 20`.
struct Held {
    line: usize,
    channel: String,
}

impl FormulaEditor {
    pub(super) fn show(&mut self, ui: &mut Ui, world: &FormulaWorld, cx: &mut PanelContext) {
        self.follow(world.formula(), cx);
        let (has_changed, cursor_line) = self.text_field(ui);
        if has_changed || self.held.as_ref().is_some_and(|held| Some(held.line) != cursor_line) {
            self.apply(world, cursor_line, cx);
        }
        if let Some(Held { channel, .. }) = &self.held {
            let message =
                format!("This applies when you leave the line, since it loses cells of {channel}.");
            ui.label(RichText::new(message).small().color(theme::colours().accent));
        }
        if let Some(mistake) = &self.mistake {
            let line = self.text[..mistake.span.start].matches('\n').count() + 1;
            let place =
                if mistake.span.is_empty() { String::new() } else { format!("Line {line}: ") };
            let message = format!(
                "{place}{} The last good rule runs on.",
                widgets::as_sentence(&mistake.message)
            );
            ui.label(RichText::new(message).small().color(theme::colours().wrong));
        }
        let Some(draft) = self.draft.clone() else { return };
        // They rewrite the last good text, which would lose what has been typed since.
        let controls = ui.add_enabled_ui(self.mistake.is_none() && self.held.is_none(), |ui| {
            let sliders = draft.sliders().iter().enumerate();
            let mut moves: Vec<_> =
                sliders.filter_map(|(number, it)| Some((number, slide(ui, it)?))).collect();
            let mut restarts = false;
            if draft.sliders().len() >= 2 {
                let map = CollapsingHeader::new("Map of two sliders")
                    .show_unindented(ui, |ui| self.map.show(ui, &draft, cx));
                self.map.rest_if(map.body_returned.is_none());
                let clicked = map.body_returned.flatten();
                restarts = clicked.is_some();
                moves.extend(clicked.into_iter().flatten());
            }
            (moves, restarts)
        });
        let (moves, restarts) = controls.inner;
        // A slider stops short of where the formula would be wrong, as at a blur with no weight.
        if !moves.is_empty()
            && let Ok(moved) = draft.with_sliders(&moves)
            && world.check_formula(&moved, cx.simulation.limits().memory).is_ok()
        {
            moved.text().clone_into(&mut self.text);
            self.apply(world, None, cx);
            restarts.then(|| cx.adjust(Edit::Restart));
        }
    }

    /// Takes the `running` text if something else has changed it, such as Undo or a rewind.
    fn follow(&mut self, running: &FormulaRule, cx: &PanelContext) {
        let is_same_scene = self.scene.replace(cx.scene.id) == Some(cx.scene.id);
        // While edits are on their way, the running text may be one that was typed a moment ago.
        if is_same_scene && cx.simulation.is_editing() {
            return;
        }
        if !is_same_scene || self.draft.as_ref() != Some(running) {
            (self.text, self.draft, self.mistake, self.held) =
                (running.text().to_owned(), Some(running.clone()), None, None);
        }
    }

    fn apply(&mut self, world: &FormulaWorld, cursor_line: Option<usize>, cx: &mut PanelContext) {
        let read = FormulaRule::read(&self.text, world.formula().dimensions())
            .map_err(|error| Mistake {
                message: error.to_string(),
                span: error.span,
                may_name_a_file: false,
            })
            .and_then(|formula| {
                match world.check_formula(&formula, cx.simulation.limits().memory) {
                    Ok(()) => Ok(formula),
                    Err(error) => Err(Mistake {
                        message: error.to_string(),
                        span: 0..0,
                        may_name_a_file: false,
                    }),
                }
            });
        self.held = read.as_ref().ok().and_then(|formula| {
            let line = cursor_line.filter(|&line| self.differs_only_in(line))?;
            Some(Held { line, channel: world.channel_harmed_by(formula)?.to_owned() })
        });
        self.mistake = match read {
            _ if self.held.is_some() => None,
            Ok(formula) if self.draft.replace(formula.clone()).as_ref() != Some(&formula) => {
                cx.adjust(Edit::Rule(RuleChange::Formula(formula)));
                None
            }
            read => read.err(),
        };
        // The text was laid out before the mistake was known.
        cx.egui.request_repaint();
    }

    /// Whether the text is as it last was when right, apart from one `line`. A pasted formula is not.
    fn differs_only_in(&self, line: usize) -> bool {
        let others = |text| str::split(text, '\n').enumerate().filter(move |&(at, _)| at != line);
        self.draft.as_ref().is_some_and(|draft| others(draft.text()).eq(others(&self.text)))
    }

    /// Returns whether the text has changed, and the line that is being typed in.
    fn text_field(&mut self, ui: &mut Ui) -> (bool, Option<usize>) {
        let wrong = self.mistake.as_ref().map_or(0..0, |mistake| mistake.span.clone());
        let mut layouter = |ui: &Ui, text: &dyn TextBuffer, width: f32| {
            ui.fonts_mut(|fonts| fonts.layout_job(coloured(text.as_str(), wrong.clone(), width)))
        };
        let tallest = (TALLEST * ui.ctx().viewport_rect().height())
            .min(TALLEST_IN_PANEL * ui.clip_rect().height())
            .max(4.0 * ROW_HEIGHT);
        let well = theme::well().show(ui, |ui| {
            // One more than fits, so that a longer paste is refused, and not cut short.
            let edit = TextEdit::multiline(&mut self.text).char_limit(FormulaRule::LONGEST + 1);
            let edit = edit
                .id_salt("formula text")
                .font(FontId::monospace(LETTER_SIZE))
                .layouter(&mut layouter);
            let edit =
                edit.frame(bevy_egui::egui::Frame::new().inner_margin(Margin::symmetric(8, 6)));
            let edit = edit.desired_width(f32::INFINITY).desired_rows(5);
            ScrollArea::vertical()
                .id_salt("formula")
                .max_height(tallest)
                .show(ui, |ui| edit.show(ui))
                .inner
        });
        let (field, cursor) = (well.inner.response, well.inner.cursor_range);
        field.widget_info(|| WidgetInfo::labeled(WidgetType::TextEdit, true, "Formula text"));
        focus::mark_as_field(&field);
        if self.mistake.is_some() || field.has_focus() {
            let colour = if self.mistake.is_some() {
                theme::colours().wrong
            } else {
                theme::colours().accent
            };
            ui.painter().rect_stroke(
                well.response.rect,
                theme::ROUNDING,
                (1.0, colour),
                StrokeKind::Inside,
            );
        }
        let cursor_line = cursor.filter(|_| field.has_focus()).map(|cursor| {
            self.text.chars().take(cursor.primary.index.0).filter(|&it| it == '\n').count()
        });
        (field.changed(), cursor_line)
    }
}

/// Returns the value that `slider` has been moved to.
fn slide(ui: &mut Ui, slider: &Slider) -> Option<f64> {
    let control = NumberSlider::new(slider.low..=slider.high).decimals(slider.decimals());
    let moved = ui.push_id(&slider.name, |ui| control.row(ui, &slider.name, slider.value)).inner?;
    // A number that is typed may be finer than a drag, unless there are steps.
    Some(if slider.step.is_some() { slider.snapped(moved) } else { moved })
        .filter(|&value| value != slider.value)
}

fn colour_of(highlight: Highlight) -> Color32 {
    let colours = theme::colours();
    match highlight {
        Highlight::Keyword => colours.keyword,
        Highlight::BuiltIn => colours.data,
        Highlight::Channel => colours.right,
        Highlight::Slider | Highlight::Number => colours.accent,
        Highlight::Comment => colours.muted,
    }
}

/// `text` in its colours, with its `wrong` part underlined.
fn coloured(text: &str, wrong: Range<usize>, width: f32) -> LayoutJob {
    let (parts, mut job) = (highlights(text), LayoutJob::default());
    let wrong = Some(wrong).filter(|wrong| text.get(wrong.clone()).is_some()).unwrap_or_default();
    let mut cuts: Vec<_> = parts
        .iter()
        .map(|(span, _)| span)
        .chain([&wrong, &(0..text.len())])
        .flat_map(|span| [span.start, span.end])
        .collect();
    cuts.sort_unstable();
    cuts.dedup();
    let plain = TextFormat {
        line_height: Some(ROW_HEIGHT),
        ..TextFormat::simple(FontId::monospace(LETTER_SIZE), theme::colours().text)
    };
    for &[start, end] in cuts.array_windows() {
        let part = parts
            .get(parts.partition_point(|(span, _)| span.end <= start))
            .filter(|(span, _)| span.start <= start);
        let format = match part {
            _ if wrong.contains(&start) => {
                let color = theme::colours().wrong;
                TextFormat { color, underline: Stroke::new(1.5, color), ..plain.clone() }
            }
            Some(&(_, highlight)) => TextFormat { color: colour_of(highlight), ..plain.clone() },
            None => plain.clone(),
        };
        job.append(&text[start..end], 0.0, format);
    }
    if text.is_empty() {
        job.append("", 0.0, plain);
    }
    job.wrap.max_width = width;
    job
}
