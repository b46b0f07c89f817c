//! Everything that a person can ask for. Keys, menus, panels and tests all send a [`Request`], and
//! each kind goes to its one reader.

use bevy::prelude::*;
use cellarium_session::{Command, Edit, tools::ToolAction};

use crate::{
    breeding::BreedRequest,
    files::{FileRequest, QuitRequest},
    schedule::{Inbox, Phase},
    share::{Medium, ShareRequest, Sharing},
    view::camera::ViewRequest,
};

#[derive(Clone, Debug)]
pub(crate) enum Request {
    Command(Command),
    Breed(BreedRequest),
    View(ViewRequest),
    Share(ShareRequest),
    File(FileRequest),
    Quit(QuitRequest),
    Ui(UiRequest),
}

/// What changes only the overlay, or the window around it.
#[derive(Clone, Debug)]
pub(crate) enum UiRequest {
    Tool(ToolAction),
    ChooseNewWorld,
    /// Opens the choices for making one.
    ChooseShare(Medium),
    /// Opens the library at the shelf of unsaved work.
    ShowUnsaved,
    /// Gives the keyboard to the next panel.
    FocusNextPanel,
    ToggleOverlay,
    /// Whether the generation and the lab's question stay when the panels are hidden.
    ToggleCaption,
    ToggleHelp(HelpPage),
    ToggleGallery,
    /// Opens the field that finds any command or preset.
    ToggleFinder,
    ShowLab,
    /// Has a folder that has left the library not come back next time.
    ForgetFolder(std::path::PathBuf),
    /// Gives the keyboard to the field that takes a generation.
    ChooseGeneration,
    /// Makes the overlay so many steps larger, or with 0, its usual size.
    Scale(i8),
    ToggleLightTheme,
    ToggleAbout,
    ToggleRates,
    ToggleTour,
    ToggleAutopilot,
    ToggleFullScreen,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum HelpPage {
    Welcome,
    Keys,
    Manual,
    /// The manual, at the language of formulas.
    Formulas,
}

macro_rules! into_request {
    ($($kind:ty: $wrap:expr;)*) => {
        $(impl From<$kind> for Request {
            fn from(request: $kind) -> Self {
                $wrap(request)
            }
        })*
    };
}

into_request! {
    Command: Self::Command;
    BreedRequest: Self::Breed;
    ViewRequest: Self::View;
    ShareRequest: Self::Share;
    FileRequest: Self::File;
    QuitRequest: Self::Quit;
    UiRequest: Self::Ui;
    Edit: |edit| Self::Command(Command::Edit(edit));
    ToolAction: |action| Self::Ui(UiRequest::Tool(action));
}

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins((Inbox::<Request>::plugin, Inbox::<UiRequest>::plugin))
        .add_systems(PostUpdate, route.in_set(Phase::Route));
}

fn route(
    (mut requests, sharing): (ResMut<Inbox<Request>>, Res<Sharing>),
    (mut commands, mut view): (ResMut<Inbox<Command>>, ResMut<Inbox<ViewRequest>>),
    (mut share, mut files): (ResMut<Inbox<ShareRequest>>, ResMut<Inbox<FileRequest>>),
    (mut quit, mut ui): (ResMut<Inbox<QuitRequest>>, ResMut<Inbox<UiRequest>>),
    mut breeding: ResMut<Inbox<BreedRequest>>,
) {
    for request in requests.take() {
        // A few requests bring another with them.
        match request {
            Request::Command(Command::Adjust(Edit::Draw(_), _)) => {
                view.send(ViewRequest::HoldStill)
            }
            Request::Ui(UiRequest::Tool(_)) => view.send(ViewRequest::StopCircling),
            Request::Share(ShareRequest::ToggleRecording) if sharing.is_recording() => {
                ui.send(UiRequest::ChooseShare(Medium::Film))
            }
            _ => {}
        }
        match request {
            Request::Command(command) => commands.send(command),
            Request::Breed(request) => breeding.send(request),
            Request::View(request) => view.send(request),
            Request::Share(request) => share.send(request),
            Request::File(request) => files.send(request),
            Request::Quit(request) => quit.send(request),
            Request::Ui(request) => ui.send(request),
        }
    }
}
