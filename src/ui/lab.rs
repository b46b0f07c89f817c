//! The guided lab: set up a world, take a prediction, run it, and say what happened.

use std::{collections::HashMap, sync::Arc};

use bevy::math::I64Vec2;
use bevy_egui::egui::{Button, RichText, Sides, Ui, vec2};
use cellarium_session::{
    Command, Edit, Scene,
    tools::{Brush, Tool, ToolAction},
};

use super::{PanelContext, commands, theme, widgets};
use crate::{
    files::FileRequest,
    lab::{self, Exercise, Finding, Question},
};

#[derive(Default)]
pub(super) struct Lab {
    attempt: Option<Attempt>,
    /// The exercise that a link has led to, until it is begun.
    pub(super) linked: Option<Arc<Exercise>>,
    /// Those that came from a file or a link.
    opened: Vec<Arc<Exercise>>,
    /// The right predictions in each exercise that has been finished, by title.
    scores: HashMap<String, usize>,
}

struct Attempt {
    exercise: Arc<Exercise>,
    /// For each question before the current one, whether the prediction was right.
    marks: Vec<bool>,
    stage: Stage,
}

enum Stage {
    Asking,
    Running { choices: Vec<String>, guess: usize },
    Answered { choices: Vec<String>, guess: usize, finding: Finding },
}

fn set_up(question: &Question, cx: &mut PanelContext) {
    cx.send(question.set_up());
    let symmetry = question.drawn_with.unwrap_or_default();
    cx.send(ToolAction::Choose(Tool::Draw));
    cx.send(ToolAction::SetBrush(Brush { width: 1, symmetry }));
}

fn wide(ui: &mut Ui, button: Button) -> bool {
    ui.add_sized(vec2(ui.available_width(), theme::CONTROL_HEIGHT + 2.0), button).clicked()
}

impl Lab {
    /// The cell that the current question is about.
    pub(super) fn marked_cell(&self, scene: &Scene) -> Option<I64Vec2> {
        let question = self.attempt.as_ref()?.question()?;
        question.ask.cell().filter(|_| question.is_set_up_in(scene))
    }

    #[cfg(target_family = "wasm")]
    pub(super) fn exercise_in(&self, scene: &Scene) -> Option<&Exercise> {
        let is_own = |exercise: &&Exercise| {
            exercise.questions.iter().any(|question| question.is_set_up_in(scene))
        };
        self.attempt.as_ref().map(|attempt| &*attempt.exercise).filter(is_own)
    }

    /// Takes the finding once the world has got there, even while the lab is out of sight.
    pub(super) fn watch(&mut self, cx: &mut PanelContext) {
        self.linked.take().into_iter().for_each(|exercise| self.begin(exercise, cx));
        let Some(attempt) = &mut self.attempt else { return };
        let question = attempt.exercise.questions.get(attempt.marks.len());
        let Some(question) = question.filter(|_| !cx.simulation.is_editing()) else { return };
        let Stage::Running { choices, guess } = &attempt.stage else { return };
        if !question.is_set_up_in(cx.scene) || *choices != question.ask.choices(cx.scene) {
            attempt.stage = Stage::Asking;
        } else if cx.scene.has_reached(question.ask.goal()) {
            if cx.scene.ask_for_cells() {
                let (choices, finding) = (choices.clone(), question.ask.finding(cx.scene));
                attempt.stage = Stage::Answered { choices, guess: *guess, finding };
            }
        } else if !cx.simulation.has_goal() {
            // An edit or an undo has cut the run short.
            attempt.stage = Stage::Asking;
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, cx: &mut PanelContext) {
        ui.spacing_mut().item_spacing.y += 2.0;
        widgets::scrolling(ui, |ui| {
            let Some(attempt) = &mut self.attempt else { return self.list(ui, cx) };
            let exercise = attempt.exercise.clone();
            let Exercise { title, questions, .. } = &*exercise;
            let count = questions.len();
            let progress = format!("{} of {count}", (attempt.marks.len() + 1).min(count));
            let buttons = |ui: &mut Ui| (ui.button("All exercises"), ui.button("Link"));
            let ((back, link), _) = Sides::new().show(ui, buttons, |ui| ui.weak(progress));
            let link = link.on_hover_text("Copy a link that opens this exercise");
            cx.on_click(link, FileRequest::CopyLabLink(exercise.clone()));
            ui.label(RichText::new(title).size(15.0).color(theme::colours().accent));
            let Some(question) = questions.get(attempt.marks.len()) else {
                let score = attempt.marks.iter().filter(|&&is_right| is_right).count();
                self.scores.insert(title.clone(), score);
                ui.label(format!("Finished. You predicted {score} of {count}."));
                let next = lab::exercises()
                    .iter()
                    .skip_while(|other| !Arc::ptr_eq(other, &exercise))
                    .nth(1);
                match next.filter(|_| wide(ui, widgets::primary("Next exercise"))) {
                    Some(next) => self.begin(next.clone(), cx),
                    None => _ = self.attempt.take_if(|_| back.clicked()),
                }
                return;
            };
            attempt.show(ui, question, cx);
            self.attempt.take_if(|_| back.clicked());
        });
    }

    /// Only the question, for while the panels are hidden. There is none unless its world is in view.
    pub(super) fn show_question(&mut self, ui: &mut Ui, cx: &mut PanelContext) {
        let Some(attempt) = &mut self.attempt else { return };
        let exercise = attempt.exercise.clone();
        let question = exercise.questions.get(attempt.marks.len());
        if let Some(question) = question.filter(|question| question.is_set_up_in(cx.scene)) {
            ui.set_width(260.0);
            attempt.show(ui, question, cx);
        }
    }

    fn begin(&mut self, exercise: Arc<Exercise>, cx: &mut PanelContext) {
        exercise.questions.first().into_iter().for_each(|question| set_up(question, cx));
        if exercise.id.is_none() {
            self.opened.retain(|other| other.title != exercise.title);
            self.opened.insert(0, exercise.clone());
        }
        self.attempt = Some(Attempt { exercise, marks: Vec::new(), stage: Stage::Asking });
    }

    fn list(&mut self, ui: &mut Ui, cx: &mut PanelContext) {
        widgets::remark(ui, "Predict what a world will do, and then watch it.");
        for exercise in self.opened.clone().iter().chain(lab::exercises()) {
            let score = self.scores.get(exercise.title.as_str());
            let score = score.map(|score| format!("{score}/{}", exercise.questions.len()));
            let score = RichText::new(score.unwrap_or_default()).color(theme::colours().right);
            if wide(ui, Button::new(&exercise.title).right_text(score)) {
                self.begin(exercise.clone(), cx);
            }
            ui.add_space(-4.0);
            widgets::remark(ui, &exercise.summary);
        }
        cx.offer(
            ui.button("Open an exercise…"),
            "A teacher can write one as a file",
            &commands::OPEN,
        );
    }
}

impl Attempt {
    fn question(&self) -> Option<&Question> {
        self.exercise.questions.get(self.marks.len())
    }

    fn show(&mut self, ui: &mut Ui, question: &Question, cx: &mut PanelContext) {
        ui.label(&question.text);
        match &self.stage {
            Stage::Asking if question.is_set_up_in(cx.scene) => self.ask(ui, question, cx),
            Stage::Asking if cx.simulation.is_editing() => {}
            Stage::Asking => {
                if wide(ui, widgets::primary("Set up its world")) {
                    set_up(question, cx);
                }
            }
            Stage::Running { choices, guess } => {
                show_choices(ui, choices, *guess, &[]);
                let is_playing = cx.simulation.is_playing();
                ui.weak(if is_playing { "Watch the world…" } else { "Press Play to go on." });
            }
            Stage::Answered { choices, guess, finding } => {
                let is_right = finding.right.contains(guess);
                show_choices(ui, choices, *guess, &finding.right);
                let verdict = if is_right { "Right!" } else { "Not this time." };
                let colour = if is_right { theme::colours().right } else { theme::colours().wrong };
                ui.label(RichText::new(verdict).size(15.0).color(colour));
                ui.label(&finding.sentence);
                // The lesson is about the world as it was set, which the person may have changed.
                if question.drawn_with.is_some() || !cx.scene.is_edited() {
                    widgets::remark(ui, &question.lesson);
                }
                let is_last = self.marks.len() + 1 == self.exercise.questions.len();
                let next = widgets::primary(if is_last { "Finish" } else { "Next" });
                let (next, again) =
                    ui.horizontal(|ui| (ui.add(next), ui.button("Try again"))).inner;
                if !next.clicked() && !again.clicked() {
                    return;
                }
                self.marks.extend(next.clicked().then_some(is_right));
                self.stage = Stage::Asking;
                if again.clicked() && question.drawn_with.is_some() {
                    // What was drawn is kept, to be changed.
                    cx.send(Edit::Restart);
                } else if let Some(question) = self.question() {
                    set_up(question, cx);
                }
            }
        }
    }

    fn ask(&mut self, ui: &mut Ui, question: &Question, cx: &mut PanelContext) {
        let is_blank =
            cx.scene.now.world.generation() == 0 && cx.scene.now.census.population() == 0;
        let choices = question.ask.choices(cx.scene);
        let add = |ui: &mut Ui| choices.iter().map(|text| wide(ui, Button::new(text))).collect();
        let clicks: Vec<bool> = ui.add_enabled_ui(!is_blank, add).inner;
        if is_blank {
            ui.weak("Draw some cells first.");
        }
        if let Some(guess) = clicks.iter().position(|&is_clicked| is_clicked) {
            cx.send(Edit::Restart);
            cx.send(Command::PlayTo(question.ask.goal()));
            self.stage = Stage::Running { choices, guess };
        }
    }
}

fn show_choices(ui: &mut Ui, choices: &[String], guess: usize, right: &[usize]) {
    ui.scope(|ui| {
        ui.visuals_mut().disabled_alpha = 1.0;
        ui.disable();
        for (index, choice) in choices.iter().enumerate() {
            let outline = if right.contains(&index) {
                (2.0, theme::colours().right)
            } else {
                (0.0, theme::colours().control)
            };
            wide(ui, Button::new(choice).selected(index == guess).stroke(outline));
        }
    });
}
