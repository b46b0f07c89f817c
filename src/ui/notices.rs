//! News, failures, and the notice that the world has died or filled.

use std::{path::PathBuf, time::Duration};

use bevy_egui::egui::{
    Align2, Area, Button, Color32, Id, Key, Margin, Order, ProgressBar, Rect, Sides, TextEdit, Ui,
    vec2,
};
use cellarium_engine::{Fate, Size};
use cellarium_session::{Command, Edit, Problem, Report, job::Progress, words};
use indicatif::HumanCount;
use indicatif::HumanDuration;

use super::{PanelContext, commands, theme, unsaved, widgets};
use crate::{
    files::{FileRequest, LinkForm, QuitRequest},
    requests::Request,
    share::ShareRequest,
};

/// How long a note stays. Failures and offers stay until they are dismissed or no longer apply.
const NOTE_SECONDS: f64 = 5.0;
const MOST_SHOWN: usize = 3;
const WIDTH: f32 = 430.0;
const HIDDEN_PANELS: &str = "Tab brings the panels back.";

#[derive(PartialEq)]
pub(super) enum Message {
    Note(String),
    Failure(String),
    WouldCut {
        size: Size,
        cells: u128,
    },
    FileChanged(String),
    StillSharing,
    /// With the name in its field.
    Starred {
        path: PathBuf,
        name: String,
        typed: String,
    },
    TooLargeToLink {
        form: LinkForm,
        start_fits: bool,
    },
}

struct Notice {
    message: Message,
    first_shown: Option<f64>,
}

#[derive(Default)]
pub(super) struct Notices {
    shown: Vec<Notice>,
    /// Whether the person has dismissed the warning that work can't be kept. Leaving it still asks.
    knows_of_risk: bool,
}

impl Notices {
    pub(super) fn take_report(&mut self, report: Report) {
        match report {
            Report::Note(text) => self.add(Message::Note(text)),
            Report::Failure(text) => self.add(Message::Failure(text)),
            Report::WouldCut { size, cells } => self.add(Message::WouldCut { size, cells }),
            // The panels open it.
            Report::Exercise(_) => {}
            Report::Loaded => self.shown.clear(),
            Report::Edited => self.shown.retain(|old| !matches!(old.message, Message::Failure(_))),
        }
    }

    pub(super) fn add(&mut self, message: Message) {
        if matches!(message, Message::FileChanged(_)) {
            // What was wrong with the file may be so no longer.
            self.shown.clear();
        }
        // A newer note replaces the last, and nothing is said twice.
        let is_replaced = |old: &Notice| match (&old.message, &message) {
            (Message::WouldCut { .. }, Message::WouldCut { .. })
            | (Message::Starred { .. }, Message::Starred { .. }) => true,
            (Message::Note(_), Message::Note(_)) if old.first_shown.is_some() => true,
            (old, new) => old == new,
        };
        self.shown.retain(|old| !is_replaced(old));
        self.shown.push(Notice { message, first_shown: None });
        if self.shown.len() > MOST_SHOWN {
            self.shown.remove(0);
        }
    }

    pub(super) fn remind_of_hidden_panels(&mut self, are_hidden: bool) {
        let reminder = Message::Note(HIDDEN_PANELS.to_owned());
        self.shown.retain(|notice| notice.message != reminder);
        if are_hidden {
            self.add(reminder);
        }
    }

    /// Whether any has a button.
    pub(super) fn has_question(&self, cx: &PanelContext) -> bool {
        self.shown.iter().any(|notice| !matches!(notice.message, Message::Note(_)))
            || cx.scene.fate_to_announce().is_some()
            || cx.sharing.progress().is_some()
            || cx.simulation.delay().is_some()
            || (cx.shelf.failure().is_some() && !self.knows_of_risk)
    }

    /// Shows the notices at the top of `clear`.
    pub(super) fn show(&mut self, clear: Rect, has_panels: bool, cx: &mut PanelContext) {
        let now = cx.egui.input(|input| input.time);
        let fate = cx.scene.fate_to_announce().filter(|_| has_panels);
        self.shown.retain_mut(|notice| {
            let age = now - *notice.first_shown.get_or_insert(now);
            let is_star = matches!(notice.message, Message::Starred { .. });
            // It waits for as long as a name may be being typed.
            notice.first_shown.take_if(|_| is_star && cx.egui.text_edit_focused());
            let age = if is_star { age / 2.0 } else { age };
            let is_note = is_star || matches!(notice.message, Message::Note(_));
            if is_note {
                cx.egui.request_repaint_after(Duration::from_millis(250));
            }
            !is_note || age < NOTE_SECONDS
        });
        let progress = cx.sharing.progress();
        let recording = cx.sharing.recording().filter(|recording| recording.is_going_on);
        let delay = cx.simulation.delay();
        let is_at_work = progress.is_some() || recording.is_some() || delay.is_some();
        self.knows_of_risk &= cx.shelf.failure().is_some();
        let risk = cx.shelf.failure().filter(|_| !self.knows_of_risk);
        if self.shown.is_empty() && fate.is_none() && risk.is_none() && !is_at_work {
            return;
        }
        let area = Area::new(Id::new("notices")).order(Order::Foreground).pivot(Align2::CENTER_TOP);
        area.fixed_pos(clear.center_top()).show(cx.egui, |ui| {
            ui.set_width(WIDTH.min(clear.width() - 2.0 * theme::GUTTER).max(60.0));
            if let Some(seconds) = recording.map(|recording| recording.flight.seconds()) {
                card(ui, theme::colours().wrong, |ui| show_recording(ui, seconds, cx));
            }
            if let Some(progress) = progress {
                // Its Cancel would otherwise take the keyboard before the question does.
                let is_asking =
                    self.shown.iter().any(|notice| notice.message == Message::StillSharing);
                card(ui, theme::colours().edge, |ui| show_progress(ui, progress, !is_asking, cx));
            }
            if let Some(failure) = risk {
                self.knows_of_risk =
                    card(ui, theme::colours().wrong, |ui| warn_of_risk(ui, failure, cx));
            }
            if let Some(fate) = fate {
                card(ui, theme::colours().accent, |ui| announce(ui, fate, cx));
            }
            self.shown.retain_mut(|notice| show_message(ui, &mut notice.message, cx));
            // It comes and goes by itself, so it is last, where it moves no button.
            if let Some(delay) = delay {
                card(ui, theme::colours().edge, |ui| show_delay(ui, delay, cx));
            }
        });
    }
}

fn card<T>(ui: &mut Ui, edge: Color32, contents: impl FnOnce(&mut Ui) -> T) -> T {
    let frame = theme::card().stroke((1.0, edge)).inner_margin(Margin::symmetric(12, 9));
    let card = frame.show(ui, |ui| {
        ui.set_min_size(vec2(ui.available_width(), 0.0));
        contents(ui)
    });
    card.inner
}

/// Returns whether it was dismissed.
fn warn_of_risk(ui: &mut Ui, failure: &Problem, cx: &mut PanelContext) -> bool {
    ui.label("Your unsaved work can't be kept for next time.");
    widgets::remark(ui, widgets::as_sentence(&failure.to_string()));
    let row = ui.horizontal(|ui| {
        let save = unsaved::way_to_save(cx);
        cx.offer(ui.add(widgets::primary(save.name)), "Put it in a file of your own", save);
        ui.button("Dismiss").clicked()
    });
    row.inner
}

fn show_delay(ui: &mut Ui, doing: &str, cx: &mut PanelContext) {
    let (_, cancel) = Sides::new().show(ui, |ui| ui.label(doing), |ui| ui.button("Cancel"));
    let is_escaped = widgets::is_pressed(ui, Key::Escape);
    if cancel.on_hover_text("Keep the world as it is  ( Escape )").clicked() || is_escaped {
        cx.send(Command::CancelEdit);
    }
}

fn show_recording(ui: &mut Ui, seconds: f32, cx: &mut PanelContext) {
    let (text, stop) = (format!("Recording a flight: {seconds:.0} s"), widgets::primary("Stop"));
    let (_, stop) = Sides::new().show(ui, |ui| ui.label(text), |ui| ui.add(stop));
    cx.offer(stop, "End the flight, and film it", &commands::RECORD);
}

fn show_progress(ui: &mut Ui, progress: Progress, can_cancel: bool, cx: &mut PanelContext) {
    let percent = (100.0 * progress.share).floor();
    let left = cx.sharing.time_left().map(|left| format!(", {} left", HumanDuration(left)));
    let text = format!("{}: {percent}%{}", progress.doing, left.unwrap_or_default());
    let cancel = |ui: &mut Ui| ui.add_enabled(can_cancel, Button::new("Cancel"));
    let (_, cancel) = Sides::new().show(ui, |ui| ui.label(text), cancel);
    ui.add(ProgressBar::new(percent / 100.0).desired_height(6.0));
    cx.on_click(cancel, ShareRequest::Cancel);
}

/// Returns whether the message is still wanted.
fn show_message(ui: &mut Ui, message: &mut Message, cx: &mut PanelContext) -> bool {
    match message {
        Message::Note(text) => card(ui, theme::colours().edge, |ui| {
            ui.label(words::capitalised(text));
            true
        }),
        Message::Failure(text) => card(ui, theme::colours().wrong, |ui| {
            ui.label(widgets::as_sentence(&text.chars().take(1000).collect::<String>()));
            !ui.button("Dismiss").clicked()
        }),
        Message::FileChanged(name) => {
            let text =
                format!("{name} was changed by another program, and you have unsaved edits.");
            ask(ui, &text, [("Reload", Some(Edit::Reload.into())), ("Keep my edits", None)], cx)
        }
        &mut Message::WouldCut { size, cells } => {
            let answers = [("Shrink", Some(Edit::Crop(size).into())), ("Keep the size", None)];
            let (size, cells) = (widgets::size_text(size), words::cells(cells));
            ask(ui, &format!("Shrinking to {size} would cut {cells}."), answers, cx)
        }
        &mut Message::TooLargeToLink { form, start_fits } => {
            card(ui, theme::colours().accent, |ui| {
                ui.label("This world has too many cells for a link. A file holds them all.");
                let save = ("Save the file", Some(commands::SAVE_WORLD.action.clone()));
                let start = (
                    "Link to its start",
                    Some(FileRequest::CopyLink { form, to_start: true }.into()),
                );
                answer(
                    ui,
                    [save]
                        .into_iter()
                        .chain(start_fits.then_some(start))
                        .chain([("Dismiss", None)]),
                    cx,
                )
            })
        }
        Message::Starred { path, name, typed } => card(ui, theme::colours().accent, |ui| {
            ui.label("It is on the Starred shelf, under this name:");
            let field = widgets::text_field(
                ui,
                TextEdit::singleline(typed).hint_text(&*name).char_limit(80),
                false,
            );
            let is_named = field.lost_focus()
                && !typed.trim().is_empty()
                && !widgets::is_pressed(ui, Key::Escape);
            cx.send_all(
                is_named.then(|| FileRequest::RenameStar(path.clone(), typed.trim().to_owned())),
            );
            !field.lost_focus()
        }),
        Message::StillSharing => {
            let text = "If you quit now, the file that is being made will be lost.";
            let answers = [("Keep going", None), ("Quit", Some(QuitRequest::QuitAnyway.into()))];
            cx.sharing.is_busy() && ask(ui, text, answers, cx)
        }
    }
}

/// A button's label, and what it sends.
type Answer = (&'static str, Option<Request>);

/// Asks `question`, and returns whether it is still unanswered. The first answer is the one suggested.
fn ask(ui: &mut Ui, question: &str, answers: [Answer; 2], cx: &mut PanelContext) -> bool {
    card(ui, theme::colours().accent, |ui| {
        ui.label(question);
        answer(ui, answers, cx)
    })
}

fn answer(ui: &mut Ui, answers: impl IntoIterator<Item = Answer>, cx: &mut PanelContext) -> bool {
    let mut is_unanswered = true;
    ui.horizontal_wrapped(|ui| {
        for (place, (label, request)) in answers.into_iter().enumerate() {
            if ui
                .add(if place == 0 { widgets::primary(label) } else { Button::new(label) })
                .clicked()
            {
                cx.send_all(request);
                is_unanswered = false;
            }
        }
    });
    is_unanswered
}

fn announce(ui: &mut Ui, fate: Fate, cx: &mut PanelContext) {
    let what = match (fate, cx.scene.now.cycle()) {
        (Fate::Died, Some(cycle)) => {
            format!("The last cell died at generation {}.", HumanCount(cycle.settled_at))
        }
        (Fate::Died, None) => "Every cell has died.".to_owned(),
        _ => "The cells have filled the world.".to_owned(),
    };
    let next = if cx.simulation.will_replay() { " Starting again in a moment…" } else { "" };
    ui.label(what + next);
    ui.horizontal_wrapped(|ui| {
        let again = ui.add(widgets::primary("Start again"));
        cx.offer(again, "Go back to the start", &commands::RESTART);
        for (label, command) in [("New seed", &commands::RESEED), ("Undo", &commands::UNDO)] {
            if command.is_available(cx) {
                cx.offer(ui.button(label), &command.label(cx), command);
            }
        }
        let dismiss = if fate == Fate::Died { "Dismiss" } else { "Keep watching" };
        cx.on_click(ui.button(dismiss), Command::KeepWatching);
    });
}
