//! Everything that a person can ask for, and what they are told in return.

use std::path::PathBuf;

use bevy::prelude::Message;
use cellarium_engine::{Boundary, Neighbourhood, Rule, Size};
use cellarium_formats::{Appearance, Ending, Part, Speed};

use crate::{files::Keep, source::Source, view::camera::CameraMode};

/// Keys, menus, panels and tests all change things by sending one of these.
#[derive(Message, Clone, Debug)]
pub(crate) enum Action {
    TogglePlay,
    /// Pauses, and advances one generation.
    Step,
    SetSpeed(Speed),
    Faster,
    Slower,
    /// One step of undo.
    Edit(Edit),
    /// An edit that shares its step of undo with the others of one drag or one spell of typing.
    Adjust(Edit, Gesture),
    Undo,
    Redo,
    SetAppearance(Appearance),
    SetEnding(Ending),
    SetRestartOnChange(bool),
    /// Dismisses the notice that the world has died or filled.
    KeepWatching,

    ChooseFile,
    Save {
        keep: Keep,
        always_ask: bool,
    },
    /// The scene, as it was after so many edits, is now in this file.
    Saved {
        path: PathBuf,
        edits: u64,
    },
    Snapshot,

    FrameCells,
    SetCameraMode(CameraMode),
    ToggleOverlay,
    ToggleHelp,
    ToggleFullScreen,
    Quit,
}

/// Tells one drag, or one spell of typing, from the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Gesture(pub(crate) u64);

/// A change that can be undone.
#[derive(Clone, Debug)]
pub(crate) enum Edit {
    Rule(RuleChange),
    Boundary(Boundary),
    Size(Size),
    /// Takes the rule from 2D to 3D or back, in a new world.
    OtherDimensions,
    /// Starts again from these cells.
    Start(Part),
    Restart,
    Reseed,
    Surprise,
    Mutate,
    Load(Source),
    /// Reads the scene's file again.
    Reload,
}

/// A switch is named, and not the rule that results, so that quick clicks all count.
#[derive(Clone, Debug)]
pub(crate) enum RuleChange {
    Replace(Rule),
    ToggleBirth(u8),
    ToggleSurvival(u8),
    States(u16),
    Neighbourhood(Neighbourhood),
}

impl From<Edit> for Action {
    fn from(edit: Edit) -> Self {
        Self::Edit(edit)
    }
}

/// News for the person at the window.
#[derive(Message, Clone, Debug, PartialEq, Eq)]
pub(crate) enum Report {
    Note(String),
    Failure(String),
    /// The scene's file has changed, but reading it would replace unsaved edits.
    FileChanged(String),
    /// Another pattern is showing, so earlier failures and offers no longer apply.
    Loaded,
}
