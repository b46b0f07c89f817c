//! The choices that outlast a run.

use std::{io::ErrorKind, path::PathBuf};

use bevy::prelude::*;
use cellarium_engine::MemoryLimit;
use cellarium_session::{Command, DeviceChoice, Problem, Report, USUAL_BUDGET, job::Job};
use serde::{Deserialize, Serialize};

use crate::{
    links::PageAddress,
    platform::{self, Home, IS_PAGE, disk},
    schedule::Inbox,
    simulation::Simulation,
};

const FILE: &str = "settings.ron";
/// A window outside these sides is minimised, or a mistake.
const SIDES: std::ops::RangeInclusive<u32> = 320..=16_384;

/// Fields that a later release adds are passed over.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Choices {
    history_mib: u32,
    restart_on_change: bool,
    device: DeviceChoice,
    shows_rates: bool,
    window: (u32, u32),
    page_address: PageAddress,
    interface: Preferences,
}

/// How the overlay is set up.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Preferences {
    /// The steps by which it is larger than usual.
    pub(crate) scale: i8,
    pub(crate) is_light: bool,
    /// Whether the generation and the lab's question stay when the panels are hidden.
    pub(crate) keeps_caption: bool,
    /// The folders in the library.
    pub(crate) folders: Vec<PathBuf>,
}

#[derive(Resource)]
pub(crate) struct Settings {
    file: PathBuf,
    choices: Choices,
    written: Choices,
    /// The device in force, which the command line may have chosen for this run alone.
    device: DeviceChoice,
    writing: Option<Job<(), ()>>,
    damage: Option<Report>,
}

impl Default for Choices {
    fn default() -> Self {
        Self {
            history_mib: (USUAL_BUDGET.bytes() >> 20) as u32,
            restart_on_change: false,
            device: DeviceChoice::default(),
            shows_rates: false,
            window: Settings::USUAL_WINDOW,
            page_address: PageAddress::default(),
            interface: Preferences::default(),
        }
    }
}

impl Choices {
    fn read(home: &Home) -> Result<Self, Problem> {
        match disk::read(&home.config.join(FILE)) {
            Ok(bytes) => Ok(ron::de::from_bytes(
                bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes),
            )?),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Self::default()),
            Err(error) => Err(error.into()),
        }
    }
}

impl Settings {
    pub(crate) const USUAL_WINDOW: (u32, u32) = (1280, 720);

    /// A file that can't be read is set aside, and the usual settings are taken.
    pub(crate) fn read(home: &Home) -> Self {
        let (file, read) = (home.config.join(FILE), Choices::read(home));
        let damage = read.as_ref().err().map(|cause| {
            let aside = disk::free_path(&home.config, "settings-damaged", "ron");
            let place = if disk::rename(&file, &aside).is_ok() { &aside } else { &file };
            let place = place.display();
            Report::Failure(format!(
                "your settings could not be read ({cause}). The file is kept as {place}"
            ))
        });
        let choices = read.unwrap_or_default();
        Self {
            file,
            device: choices.device,
            written: choices.clone(),
            choices,
            writing: None,
            damage,
        }
    }

    /// The one setting that the command line uses. The file is left as it is.
    pub(crate) fn page_address(home: &Home) -> Result<PageAddress, Problem> {
        let blame = |problem: Problem| problem.about(home.config.join(FILE).display());
        Choices::read(home).map(|choices| choices.page_address).map_err(blame)
    }

    /// The same, with any `device` in force that was given for this run.
    #[cfg(not(target_family = "wasm"))]
    pub(crate) fn on(self, device: Option<DeviceChoice>) -> Self {
        Self { device: device.unwrap_or(self.device), ..self }
    }

    pub(crate) fn shows_rates(&mut self) -> &mut bool {
        &mut self.choices.shows_rates
    }

    pub(crate) fn preferences(&mut self) -> &mut Preferences {
        &mut self.choices.interface
    }

    pub(crate) fn window_size(&self) -> Option<(u32, u32)> {
        Some(self.choices.window)
            .filter(|(width, height)| SIDES.contains(width) && SIDES.contains(height))
    }
}

pub(super) fn apply(
    (mut settings, mut page_address): (If<ResMut<Settings>>, ResMut<PageAddress>),
    (mut commands, mut reports): (ResMut<Inbox<Command>>, ResMut<Inbox<Report>>),
) {
    let budget = MemoryLimit::from_bytes(u64::from(settings.choices.history_mib) << 20);
    commands.send(Command::SetHistoryBudget(budget));
    commands.send(Command::SetRestartOnChange(settings.choices.restart_on_change));
    commands.send(Command::SetDevice(settings.device));
    reports.send_all(settings.damage.take());
    // A page links to itself, wherever it has been moved.
    if !IS_PAGE {
        page_address.clone_from(&settings.choices.page_address);
    }
}

pub(super) fn keep(
    (settings, page_address): (If<ResMut<Settings>>, Res<PageAddress>),
    (simulation, window): (Res<Simulation>, Option<Single<&Window>>),
    (exits, mut reports): (MessageReader<AppExit>, ResMut<Inbox<Report>>),
) {
    let Settings { file, choices, written, writing, device, .. } = settings.0.into_inner();
    if !simulation.is_editing() && std::mem::replace(device, simulation.device()) != *device {
        choices.device = *device;
    }
    (choices.history_mib, choices.restart_on_change) =
        ((simulation.budget().bytes() >> 20) as u32, simulation.restarts_on_change());
    let size = window
        .map(|window| window.size().as_uvec2())
        .filter(|size| SIDES.contains(&size.min_element()));
    if !IS_PAGE {
        choices.window = size.map_or(choices.window, Into::into);
        choices.page_address.clone_from(&page_address);
    }
    let mut finish = |writing: &mut Option<Job<(), ()>>| {
        let outcome = if exits.is_empty() {
            Job::finish(writing)
        } else {
            writing.take().map(platform::wait_for)
        };
        reports.send_all(
            outcome.and_then(Result::err).map(|problem| Report::Note(problem.to_string())),
        );
    };
    finish(writing);
    if writing.is_none() && choices != written {
        written.clone_from(choices);
        let (file, text) = (file.clone(), ron::ser::to_string_pretty(choices, default()));
        *writing =
            Some(platform::start(async move |_| disk::save_in_folder(&file, text?.as_bytes())));
        finish(writing);
    }
}
