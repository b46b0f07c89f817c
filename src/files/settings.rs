//! The choices that outlast a run.

use std::{fs, io::ErrorKind, path::PathBuf};

use bevy::{
    prelude::*,
    tasks::{IoTaskPool, Task, block_on, futures::check_ready},
    window::RequestRedraw,
};
use cellarium_engine::MemoryLimit;
use serde::{Deserialize, Serialize};

use super::{Home, home::set_aside};
use crate::{
    disk,
    problem::Problem,
    simulation::{Action, Report, Simulation, USUAL_BUDGET},
};

/// A window outside these sides is minimised, or a mistake.
const SIDES: std::ops::RangeInclusive<u32> = 320..=16_384;

/// Fields that a later release adds are passed over.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Choices {
    history_mib: u32,
    restart_on_change: bool,
    shows_rates: bool,
    window: (u32, u32),
}

#[derive(Resource)]
pub(crate) struct Settings {
    file: PathBuf,
    choices: Choices,
    written: Choices,
    writing: Option<Task<Result<(), Problem>>>,
    damage: Option<Report>,
}

impl Default for Choices {
    fn default() -> Self {
        Self {
            history_mib: (USUAL_BUDGET.bytes() >> 20) as u32,
            restart_on_change: false,
            shows_rates: false,
            window: crate::window::USUAL_SIZE,
        }
    }
}

impl Settings {
    /// A file that can't be read is set aside, and the usual settings are taken.
    pub(crate) fn read(home: &Home) -> Self {
        let file = home.config.join("settings.ron");
        let read = match fs::read_to_string(&file) {
            Ok(text) => ron::from_str(text.trim_start_matches('\u{feff}')).map_err(Problem::new),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Choices::default()),
            Err(error) => Err(error.into()),
        };
        let damage =
            read.as_ref().err().map(|cause| set_aside("your settings", &file, &home.config, cause));
        let choices = read.unwrap_or_default();
        Self { file, written: choices.clone(), choices, writing: None, damage }
    }

    pub(crate) fn window_size(&self) -> Option<(u32, u32)> {
        Some(self.choices.window)
            .filter(|(width, height)| SIDES.contains(width) && SIDES.contains(height))
    }
}

pub(super) fn apply(
    settings: If<ResMut<Settings>>,
    mut actions: MessageWriter<Action>,
    mut reports: MessageWriter<Report>,
) {
    let Settings { choices, damage, .. } = settings.0.into_inner();
    actions.write(Action::SetHistoryBudget(MemoryLimit::from_bytes(
        u64::from(choices.history_mib) << 20,
    )));
    actions.write(Action::SetRestartOnChange(choices.restart_on_change));
    // It is switched on again as the action goes by.
    actions.write_batch(std::mem::take(&mut choices.shows_rates).then_some(Action::ToggleRates));
    reports.write_batch(damage.take());
}

pub(super) fn keep(
    settings: If<ResMut<Settings>>,
    (simulation, window): (Res<Simulation>, Option<Single<&Window>>),
    (mut actions, exits): (MessageReader<Action>, MessageReader<AppExit>),
    mut reports: MessageWriter<Report>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    let Settings { file, choices, written, writing, .. } = settings.0.into_inner();
    actions.read().for_each(|action| choices.shows_rates ^= matches!(action, Action::ToggleRates));
    (choices.history_mib, choices.restart_on_change) =
        ((simulation.budget().bytes() >> 20) as u32, simulation.restarts_on_change());
    let size = window
        .map(|window| window.size().as_uvec2())
        .filter(|size| SIDES.contains(&size.min_element()));
    choices.window = size.map_or(choices.window, Into::into);
    let is_quitting = !exits.is_empty();
    if let Some(outcome) = writing
        .as_mut()
        .and_then(|task| if is_quitting { Some(block_on(task)) } else { check_ready(task) })
    {
        *writing = None;
        reports.write_batch(outcome.err().map(|problem| Report::Note(problem.to_string())));
    }
    if writing.is_none() && choices != written {
        written.clone_from(choices);
        let (file, text) = (file.clone(), ron::ser::to_string_pretty(choices, default()));
        let task = IoTaskPool::get().spawn(async move {
            let text = text?;
            disk::make_folder_of(&file)?;
            disk::save_bytes(&file, text.as_bytes())
        });
        if is_quitting { drop(block_on(task)) } else { *writing = Some(task) }
    }
    if writing.is_some() {
        redraw.write(RequestRedraw);
    }
}
