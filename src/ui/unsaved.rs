//! The questions about unsaved work: whether to delete some, and whether to leave what can't be kept.

use std::{sync::Arc, time::Duration};

use bevy_egui::egui::{Context, Ui};
use cellarium_session::{Command, Unsaved};
use indicatif::HumanDuration;

use super::{
    PanelContext,
    commands::{self, MenuCommand},
    theme, widgets,
};
use crate::files::{FileRequest, QuitRequest, Quitting};

/// When `entry` was last changed, as in "5 minutes ago".
pub(super) fn age(entry: &Unsaved) -> String {
    match crate::platform::date().duration_since(entry.changed_at) {
        Ok(age) if age >= Duration::from_secs(90) => format!("{} ago", HumanDuration(age)),
        _ => "just now".to_owned(),
    }
}

/// Asks whether to delete `entries`, and returns whether that is still unanswered.
pub(super) fn confirm_deletion(entries: &[Arc<Unsaved>], cx: &mut PanelContext) -> bool {
    let heading = match entries {
        [_] => "Delete this unsaved work?".to_owned(),
        _ => format!("Delete all {} works?", entries.len()),
    };
    let answer = ask(cx.egui, &heading, &["Keep", "Delete"], |ui| {
        if let [only] = entries {
            ui.label(format!("It is {}, as you changed it {}.", only.title, age(only)));
        }
        ui.label("Work that is deleted from the shelf can't be brought back. No file of yours is touched.");
    });
    if answer == Some(1) {
        cx.send(FileRequest::DeleteUnsaved(entries.to_vec()));
    }
    answer.is_none()
}

/// Saving, if the world in view holds the work that is at risk, and otherwise the shelf to open that from.
pub(super) fn way_to_save(cx: &PanelContext) -> &'static MenuCommand {
    let is_in_view = cx.scene.unsaved_work().is_some_and(|work| {
        cx.simulation.has_unkept_work() && (!work.is_drawn_in_run() || work.is_current_in(cx.scene))
    });
    let save = if commands::SAVE_WORLD_AS.exists() {
        &commands::SAVE_WORLD_AS
    } else {
        &commands::SAVE_WORLD
    };
    if is_in_view { save } else { &commands::UNSAVED }
}

/// Asks before a quit or a load leaves work that is only in memory.
pub(super) fn confirm_leaving(cx: &mut PanelContext) {
    let is_quitting = cx.quitting == Quitting::Asking;
    if !is_quitting && !cx.simulation.is_asking_to_leave() {
        return;
    }
    // If the work has been written since the question came up, there is nothing to ask.
    let Some(failure) = cx.shelf.failure() else { return answer_leaving(true, cx) };
    let (leave, loss) = match is_quitting {
        true => ("Quit and lose it", "If you quit now, it is lost."),
        false => {
            ("Go on", "It stays under Unsaved work in the library only until Cellarium is closed.")
        }
    };
    let save = way_to_save(cx);
    let answer = ask(cx.egui, "Your work can't be kept", &["Stay", save.name, leave], |ui| {
        ui.label(format!("{loss} Make room for it, or save it somewhere else."));
        widgets::remark(ui, widgets::as_sentence(&failure.to_string()));
    });
    answer.into_iter().for_each(|answer| answer_leaving(answer == 2, cx));
    cx.send_all((answer == Some(1)).then(|| save.action.clone()));
}

fn answer_leaving(leaves: bool, cx: &mut PanelContext) {
    cx.send(QuitRequest::Confirm(leaves));
    cx.send(Command::ConfirmLoad(leaves));
}

/// Returns which of `answers` was given. The first loses nothing, and Escape gives it too.
pub(super) fn ask(
    context: &Context,
    heading: &str,
    answers: &[&str],
    explain: impl FnOnce(&mut Ui),
) -> Option<usize> {
    let modal = widgets::show_modal(context, widgets::modal(answers[0]), 380.0, |ui| {
        ui.spacing_mut().item_spacing.y = theme::GUTTER;
        ui.heading(heading);
        explain(ui);
        let row = ui.horizontal_wrapped(|ui| {
            let mut buttons = vec![ui.add(widgets::primary(answers[0]))];
            buttons.extend(answers[1..].iter().map(|&answer| ui.button(answer)));
            buttons
        });
        row.inner.iter().position(|button| button.clicked())
    });
    modal.inner.or(modal.should_close().then_some(0))
}
