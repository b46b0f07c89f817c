//! The one table of commands, which feeds the keys, the menus, the tooltips and the help.

use bevy::{input::keyboard::KeyCode, math::Vec3};
use bevy_egui::egui::{Context, Key, KeyboardShortcut, Modifiers};

use crate::{
    files::Keep,
    simulation::{Action, Edit, Simulation},
};

/// Something with a name that can be done at any time.
pub(super) struct Command {
    pub(super) name: &'static str,
    /// The first is the one that is shown.
    pub(super) keys: &'static [KeyboardShortcut],
    pub(super) action: Action,
}

const fn plain(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::NONE, key)
}

const fn control(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND, key)
}

const fn control_shift(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND.plus(Modifiers::SHIFT), key)
}

macro_rules! commands {
    ($($id:ident: $name:literal, [$($key:expr),*], $action:expr;)*) => {
        $(pub(super) static $id: Command = Command { name: $name, keys: &[$($key),*], action: $action };)*
        pub(super) static ALL: &[&Command] = &[$(&$id),*];
    };
}

commands! {
    PLAY: "Play or pause", [plain(Key::Space)], Action::TogglePlay;
    STEP: "Step", [plain(Key::Period)], Action::Step;
    FASTER: "Faster", [plain(Key::Plus), plain(Key::Equals)], Action::Faster;
    SLOWER: "Slower", [plain(Key::Minus)], Action::Slower;
    RESTART: "Restart", [plain(Key::R)], Action::Edit(Edit::Restart);
    RESEED: "Reseed", [plain(Key::N)], Action::Edit(Edit::Reseed);
    SURPRISE: "Surprise me", [], Action::Edit(Edit::Surprise);
    MUTATE: "Mutate", [plain(Key::M)], Action::Edit(Edit::Mutate);
    TO_2D: "Try in 2D", [], Action::Edit(Edit::OtherDimensions);
    TO_3D: "Try in 3D", [], Action::Edit(Edit::OtherDimensions);
    UNDO: "Undo", [control(Key::Z)], Action::Undo;
    REDO: "Redo", [control_shift(Key::Z), control(Key::Y)], Action::Redo;
    OPEN: "Open…", [control(Key::O)], Action::ChooseFile;
    SAVE_WORLD: "Save world", [control(Key::S)], Action::Save { keep: Keep::World, always_ask: false };
    SAVE_WORLD_AS: "Save world as…", [], Action::Save { keep: Keep::World, always_ask: true };
    SAVE_RECIPE: "Save recipe", [control_shift(Key::S)], Action::Save { keep: Keep::Recipe, always_ask: false };
    SAVE_RECIPE_AS: "Save recipe as…", [], Action::Save { keep: Keep::Recipe, always_ask: true };
    SNAPSHOT: "Snapshot", [plain(Key::P)], Action::Snapshot;
    FRAME: "Frame the cells", [plain(Key::F)], Action::FrameCells;
    OVERLAY: "Hide or show the panels", [plain(Key::Tab)], Action::ToggleOverlay;
    FULL_SCREEN: "Full screen", [plain(Key::F11)], Action::ToggleFullScreen;
    HELP: "List the keys", [plain(Key::Questionmark), plain(Key::F1)], Action::ToggleHelp;
    QUIT: "Quit", [control(Key::Q)], Action::Quit;
}

/// The keys that fly, by where they are on the keyboard, and which way: right, down and forward.
pub(super) const FLIGHT: [(KeyCode, Vec3); 6] = [
    (KeyCode::KeyW, Vec3::Z),
    (KeyCode::KeyA, Vec3::NEG_X),
    (KeyCode::KeyS, Vec3::NEG_Z),
    (KeyCode::KeyD, Vec3::X),
    (KeyCode::KeyQ, Vec3::Y),
    (KeyCode::KeyE, Vec3::NEG_Y),
];

/// What moves the camera, for the help.
pub(super) const CAMERA: [(&str, &str); 8] = [
    ("Left drag", "Orbit"),
    ("Right drag", "Orbit, or in flight look around"),
    ("Middle drag", "Pan"),
    ("Wheel, pinch", "Zoom, or in flight set the speed"),
    ("W A S D", "Fly"),
    ("Q E", "Fly down and up"),
    ("Shift", "Fly faster"),
    ("In 2D", "Any drag or W A S D pans"),
];

impl Command {
    /// The command for a key. Without Ctrl, Shift is ignored, since some layouts need it for `+` or `?`.
    pub(super) fn for_key(key: Key, has_control: bool, has_shift: bool) -> Option<&'static Self> {
        let matches = |shortcut: &KeyboardShortcut| {
            (shortcut.logical_key, shortcut.modifiers.command) == (key, has_control)
                && (!has_control || shortcut.modifiers.shift == has_shift)
        };
        ALL.iter().copied().find(|command| command.keys.iter().any(matches))
    }

    /// Its key as this system writes it, or nothing.
    pub(super) fn key_text(&self, context: &Context) -> String {
        match self.keys.first() {
            Some(key) if key.modifiers.is_none() => key.logical_key.symbol_or_name().to_owned(),
            Some(key) => context.format_shortcut(key),
            None => String::new(),
        }
    }

    /// Whether it would do anything now.
    pub(super) fn is_available(&self, simulation: &Simulation) -> bool {
        match self.action {
            Action::Undo => simulation.can_undo(),
            Action::Redo => simulation.can_redo(),
            Action::Edit(Edit::Reseed) => simulation.scene().recipe.is_random(),
            _ => true,
        }
    }

    /// Whether holding its key does it again and again.
    pub(super) fn repeats(&self) -> bool {
        matches!(
            self.action,
            Action::Step | Action::Faster | Action::Slower | Action::Undo | Action::Redo
        )
    }

    /// Whether its key works even while a field is being typed in.
    pub(super) fn works_while_typing(&self) -> bool {
        matches!(
            self.action,
            Action::ChooseFile | Action::Save { .. } | Action::ToggleFullScreen | Action::Quit
        )
    }
}
