//! The rule, as text and as switches. Each follows the other.

mod continuous;
mod formula;
mod habitat;
mod map;
mod materials;
mod slider_map;
pub(super) mod states;
mod switches;

use std::ops::Range;

use bevy_egui::egui::{
    Align, FontId, Key, Layout, RichText, Sides, Stroke, TextBuffer, TextEdit, TextFormat,
    TextStyle, Ui, WidgetInfo, WidgetType, text::LayoutJob,
};
use cellarium_engine::{Dimensions, Reading, Rule, RuleFault, TableRule};
use cellarium_session::{Command, Edit, RuleChange};

pub(super) use self::materials::colour_of;
use super::{PanelContext, commands, theme, widgets};

/// Seconds without a key before typed text reaches the world. On the way to one rule, the text
/// passes through others that could kill it.
const TYPING_PAUSE: f64 = 0.6;
/// Far more than any rule needs.
const LONGEST_TEXT: usize = 400;

/// What is wrong with the text, and where.
struct Mistake {
    span: Range<usize>,
    message: String,
    /// Whether it could be the name of a rule's file.
    may_name_a_file: bool,
}

#[derive(Default)]
pub(super) struct RuleEditor {
    text: String,
    /// The running rule when the text last followed it.
    followed: Option<Rule>,
    /// When the last key was typed, while the text is yet to be sent.
    typed_at: Option<f64>,
    /// What Escape goes back to.
    before_typing: Option<Rule>,
    switches: switches::Switches,
    materials: materials::MaterialEditor,
    formula: formula::FormulaEditor,
}

impl RuleEditor {
    /// The name and the text, which stay in sight while the rest scrolls.
    pub(super) fn show_heading(&mut self, ui: &mut Ui, cx: &mut PanelContext) {
        let corner = ui.available_rect_before_wrap().right_top();
        ui.scope(|ui| {
            ui.set_max_width(ui.available_width() - 28.0);
            if cx.scene.now.world.formula().is_none() {
                return widgets::title(
                    ui,
                    "Rule",
                    cx.scene.now.world.rule().name().unwrap_or_default(),
                );
            }
            let row = Sides::new().height(22.0);
            let (_, help) = row.show(
                ui,
                |ui| ui.heading("Formula"),
                |ui| widgets::link(ui, "How to write one".into()),
            );
            cx.offer(help, "The language, from Life in three lines", &commands::FORMULA_HELP);
        });
        if cx.scene.now.world.formula().is_none() {
            self.text_field(ui, cx);
        }
        let star = widgets::corner_button(ui, corner, widgets::STAR, commands::STAR.name, false);
        cx.offer(star, "Keep this world, as it is now, on your own shelf", &commands::STAR);
    }

    pub(super) fn show(&mut self, ui: &mut Ui, cx: &mut PanelContext) {
        let rule = cx.scene.now.world.rule();
        if let Some(table) = rule.materials() {
            self.materials.show(ui, table, cx);
            // Its panel has no room for words that say nothing new.
            if self.text != rule.to_string() {
                self.explanation(ui, rule);
            }
            return;
        }
        if let Some(world) = cx.scene.now.world.formula() {
            self.formula.show(ui, world, cx);
        } else {
            self.switches.show(ui, cx);
            self.explanation(ui, rule);
        }
        ui.horizontal(|ui| {
            let mut restarts = cx.simulation.restarts_on_change();
            let tooltip = "Replay the start under each edit of the rule. A world that has died or filled always does";
            if widgets::checkbox(ui, &mut restarts, "Restart on change").on_hover_text(tooltip).changed() {
                cx.send(Command::SetRestartOnChange(restarts));
            }
            if commands::AS_FORMULA.is_available(cx) {
                let link = ui.with_layout(Layout::right_to_left(Align::Center), |ui| widgets::link(ui, commands::AS_FORMULA.name.into()));
                cx.offer(link.inner, "Write this rule out as a text, and go on to any rule that you can say", &commands::AS_FORMULA);
            }
        });
        let offers = [
            (commands::other_dimensions(cx), "Try the same numbers in a new world"),
            (&commands::SURPRISE, "Find a new rule that is worth seeing"),
            (
                &commands::MUTATE,
                "See eight children of this rule, and breed from the one that you like",
            ),
        ];
        let tooltips = offers.map(|(command, what)| command.tooltip(ui.ctx(), what));
        let available = (0..offers.len()).filter(|&at| offers[at].0.is_available(cx));
        let row: Vec<_> = available.map(|at| (at, offers[at].0.name, &*tooltips[at])).collect();
        cx.send_all(widgets::button_row(ui, None, &row).map(|at| offers[at].0.action.clone()));
        ui.add_space(theme::GAP);
    }

    fn text_field(&mut self, ui: &mut Ui, cx: &mut PanelContext) {
        let (running, id) = (cx.scene.now.world.rule(), ui.id().with("rule text"));
        let is_typing = ui.memory(|memory| memory.has_focus(id)) || self.typed_at.is_some();
        let says_running = read(&self.text, running)
            .is_ok_and(|reading| reading.rule.to_string() == running.to_string());
        let has_changed = self.followed.replace(running.clone()).as_ref() != Some(running);
        if has_changed && !is_typing && !says_running {
            self.text = running.to_string();
        }
        let width = ui.available_width();
        let mut layouter = |ui: &Ui, text: &dyn TextBuffer, _: f32| {
            let span = read(text.as_str(), running).err().map_or(0..0, |mistake| mistake.span);
            ui.fonts_mut(|fonts| fonts.layout_job(underlined(text.as_str(), span, width)))
        };
        let is_wrong = read(&self.text, running).is_err();
        let edit = TextEdit::singleline(&mut self.text).id(id).char_limit(LONGEST_TEXT);
        let edit = edit.layouter(&mut layouter).font(TextStyle::Monospace);
        let field = widgets::text_field(ui, edit, is_wrong);
        field.widget_info(|| WidgetInfo::labeled(WidgetType::TextEdit, true, "Rule text"));
        let now = ui.input(|input| input.time);
        if field.changed() {
            self.typed_at = Some(now);
            self.before_typing.get_or_insert_with(|| running.clone());
        }
        if let Some(before) = self.before_typing.take_if(|_| !field.has_focus())
            && widgets::is_pressed(ui, Key::Escape)
        {
            (self.text, self.typed_at) = (before.to_string(), Some(now));
        }
        let reading = read(&self.text, running);
        // The file of the running table may have changed.
        let has_file = |rule: &Rule| rule.as_table().is_some_and(|table| table.text().is_some());
        if reading
            .as_ref()
            .map_or_else(|it| it.may_name_a_file, |it| it.grid.is_none() && has_file(&it.rule))
            && field.lost_focus()
            && widgets::is_pressed(ui, Key::Enter)
        {
            cx.send(Edit::Rule(RuleChange::Find(self.text.trim().to_owned())));
        }
        let reading = reading.ok();
        let waits = reading.as_ref().is_some_and(|reading| {
            reading.grid.is_some() || self.waits_for_enter(&reading.rule, running)
        });
        let has_paused = |at: f64| now - at > TYPING_PAUSE && !waits;
        let is_due = self.typed_at.take_if(|at| !field.has_focus() || has_paused(*at)).is_some();
        let is_idle = !field.has_focus() && !cx.simulation.is_editing();
        match reading {
            Some(Reading { rule, grid: Some(grid), .. }) if is_due => {
                cx.adjust(Edit::RuleOnGrid(rule, grid))
            }
            Some(reading) if is_due && reading.rule.to_string() != running.to_string() => {
                cx.adjust(Edit::Rule(RuleChange::Replace(reading.rule)))
            }
            // Text with two readings stays, so that its notice can be read.
            Some(Reading { ambiguity: None, .. }) if is_idle => self.text = running.to_string(),
            _ => {}
        }
        if self.typed_at.is_some() && !waits {
            ui.ctx().request_repaint();
        }
    }

    /// Whether applying `typed` could destroy cells by accident. An unfinished text reads as two
    /// states, which erases the fading cells, and another family replaces the world.
    fn waits_for_enter(&self, typed: &Rule, running: &Rule) -> bool {
        // A 3D rule ends with its neighbourhood, though a C may also be on its way to the states.
        let text = self.text.trim().to_uppercase();
        let is_whole = typed.dimensions() == Dimensions::Three
            && (text.ends_with(['M', 'N', 'V', 'F', 'E', 'H']) || typed.to_string() == text);
        // Under a table, the same numbers mean other things.
        let is_other_table = typed != running && running.as_table().is_some();
        (typed.states() < running.states() && !is_whole)
            || is_other_table
            || typed.family() != running.family()
    }

    /// How the text was understood. It keeps room for three lines, so that the buttons below stay put.
    fn explanation(&self, ui: &mut Ui, running: &Rule) {
        let (colour, sentence) = match read(&self.text, running) {
            Err(mistake) if mistake.may_name_a_file => {
                let sentence = widgets::as_sentence(&mistake.message);
                (
                    theme::colours().wrong,
                    format!("{sentence} Enter looks for a rule file of that name."),
                )
            }
            Err(mistake) => (theme::colours().wrong, widgets::as_sentence(&mistake.message)),
            Ok(reading) => match self.caveat(reading, running) {
                Some(caveat) => (theme::colours().accent, caveat),
                None => (theme::colours().muted, running.sentence()),
            },
        };
        ui.vertical(|ui| {
            ui.set_min_height(3.0 * ui.text_style_height(&TextStyle::Small));
            ui.label(RichText::new(sentence).small().color(colour));
        });
    }

    /// Why a valid text waits for Enter, or how else it could be read.
    fn caveat(&self, reading: Reading, running: &Rule) -> Option<String> {
        let Reading { rule, grid, ambiguity, .. } = reading;
        let (is_pending, family) = (self.typed_at.is_some(), rule.family());
        Some(if is_pending && let Some(grid) = grid {
            let size = grid.size().map(|size| format!("{size} ")).unwrap_or_default();
            format!("Press Enter to use this rule in a {size}{}.", grid.boundary())
        } else if is_pending && family != running.family() {
            format!("This rule is {family}. Press Enter to start a new world under it.")
        } else if is_pending && running.as_table().is_some() && rule != *running {
            format!("Press Enter to put these cells under {rule}.")
        } else if is_pending && self.waits_for_enter(&rule, running) {
            format!("So far this is {rule}, which has fewer states. Press Enter to use it.")
        } else {
            widgets::as_sentence(&ambiguity?.to_string())
        })
    }
}

/// Reads `text` for a world under the rule `running`, which can't change its dimensions.
fn read(text: &str, running: &Rule) -> Result<Reading, Mistake> {
    let (name, dimensions) = (text.split(':').next().unwrap_or(text).trim(), running.dimensions());
    let reading = match running.as_table().filter(|table| table.name().eq_ignore_ascii_case(name)) {
        Some(table) => Reading::of_table(table.clone(), text),
        None => Rule::read_with_grid(text, Some(dimensions)),
    };
    let reading = reading.map_err(|error| Mistake {
        may_name_a_file: TableRule::is_name(name) && !matches!(error.fault, RuleFault::BadGrid),
        message: error.to_string(),
        span: error.span,
    })?;
    let (rule, typed) = (&reading.rule, reading.rule.dimensions());
    if typed != dimensions {
        let message = format!("this is the {typed} rule {rule}, and the world is {dimensions}");
        return Err(Mistake { span: 0..text.len(), message, may_name_a_file: false });
    }
    Ok(reading)
}

/// `text` with its `wrong` part marked, in letters small enough for a field of `width` to hold it.
fn underlined(text: &str, wrong: Range<usize>, width: f32) -> LayoutJob {
    let size = (2.0 * (width - 22.0) / (0.61 * text.len().max(1) as f32)).floor() / 2.0;
    // A text of several words can go on to a second line.
    let wraps = text.contains(' ') && size < 11.0;
    let font = FontId::monospace(if wraps { 11.5 } else { size.clamp(7.5, theme::TEXT_SIZE) });
    let plain =
        TextFormat { line_height: Some(16.0), ..TextFormat::simple(font, theme::colours().text) };
    let underline = Stroke::new(1.5, theme::colours().wrong);
    let marked = TextFormat { color: theme::colours().wrong, underline, ..plain.clone() };
    let mut job = LayoutJob::default();
    job.wrap.max_width = if wraps { width - 22.0 } else { f32::INFINITY };
    job.append(&text[..wrong.start], 0.0, plain.clone());
    job.append(&text[wrong.clone()], 0.0, marked);
    job.append(&text[wrong.end..], 0.0, plain);
    job
}
