//! The one table of commands, which feeds the keys, the menus, the tooltips and the help.

use bevy::{input::keyboard::KeyCode, math::Vec3};
use bevy_egui::egui::{Context, Key, KeyboardShortcut, Modifiers};
use cellarium_engine::{Discovery, Rule, Turn};
use cellarium_formats::{Export, Form};
use cellarium_session::{
    Command, Edit, Snapshot,
    tools::{Tool, ToolAction},
};

use super::PanelContext;
use crate::{
    breeding::{BreedRequest, Breeding},
    files::{FileRequest, LinkForm, Pasting, QuitRequest, SaveKind},
    platform,
    requests::{HelpPage, Request, UiRequest},
    share::{Medium, ShareRequest},
    view::camera::ViewRequest,
};

/// Something with a name that can be done at any time.
pub(super) struct MenuCommand {
    pub(super) name: &'static str,
    /// The first that the system leaves to the app is the one that is shown.
    pub(super) keys: &'static [KeyboardShortcut],
    pub(super) action: Request,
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
    ($($heading:literal { $($id:ident: $name:literal, [$($key:expr),*], $action:expr;)* })*) => {
        $($(pub(super) static $id: MenuCommand = MenuCommand { name: $name, keys: &[$($key),*], action: $action };)*)*
        pub(super) static GROUPS: &[(&str, &[&MenuCommand])] = &[$(($heading, &[$(&$id),*])),*];
        pub(super) static ALL: &[&MenuCommand] = &[$($(&$id),*),*];
    };
}

commands! {
    "Playing" {
        PLAY: "Play or pause", [plain(Key::Space)], Request::Command(Command::TogglePlay);
        STEP: "Step", [plain(Key::Period)], Request::Command(Command::Step);
        STEP_BACK: "Step back", [plain(Key::Comma)], Request::Command(Command::StepBack);
        GO_TO: "Go to generation…", [control(Key::G)], Request::Ui(UiRequest::ChooseGeneration);
        FASTER: "Faster", [plain(Key::Plus), plain(Key::Equals)], Request::Command(Command::Faster);
        SLOWER: "Slower", [plain(Key::Minus)], Request::Command(Command::Slower);
        RESTART: "Restart", [plain(Key::R)], Request::Command(Command::Edit(Edit::Restart));
        RESEED: "Reseed", [plain(Key::N)], Request::Command(Command::Edit(Edit::Reseed));
    }
    "Finding and keeping" {
        FIND: "Find a command or preset…", [control(Key::K)], Request::Ui(UiRequest::ToggleFinder);
        GALLERY: "Gallery of presets", [plain(Key::F10)], Request::Ui(UiRequest::ToggleGallery);
        TOUR: "Tour the presets", [plain(Key::F5)], Request::Ui(UiRequest::ToggleTour);
        MUTATE: "Mutate", [plain(Key::M)], Request::Breed(BreedRequest::Breed);
        SURPRISE: "Surprise me", [], Request::Command(Command::Edit(Edit::Surprise));
        TO_2D: "Try in 2D", [], Request::Command(Command::Edit(Edit::OtherDimensions));
        TO_3D: "Try in 3D", [], Request::Command(Command::Edit(Edit::OtherDimensions));
        AS_FORMULA: "Open as formula", [], Request::Command(Command::Edit(Edit::OpenAsFormula));
        STAR: "Star this world", [control(Key::D)], Request::File(FileRequest::StarWorld);
        ABOUT: "About this pattern", [plain(Key::I)], Request::Ui(UiRequest::ToggleAbout);
        WELCOME: "What is this?", [plain(Key::F1)], Request::Ui(UiRequest::ToggleHelp(HelpPage::Welcome));
        HELP: "List the keys", [plain(Key::Questionmark)], Request::Ui(UiRequest::ToggleHelp(HelpPage::Keys));
        MANUAL: "Read the manual", [], Request::Ui(UiRequest::ToggleHelp(HelpPage::Manual));
        FORMULA_HELP: "How to write a formula", [], Request::Ui(UiRequest::ToggleHelp(HelpPage::Formulas));
        LAB: "Learn in the lab", [], Request::Ui(UiRequest::ShowLab);
    }
    "Looking" {
        FRAME: "Frame the cells", [plain(Key::F)], Request::View(ViewRequest::FrameCells);
        FOLLOW: "Follow the cells", [plain(Key::J)], Request::View(ViewRequest::ToggleFollowing);
        SURFACE: "Tiles or surface", [plain(Key::U)], Request::Command(Command::ToggleSurface);
        SPACE_TIME: "Space-time", [plain(Key::F4)], Request::Command(Command::ToggleSpaceTime);
        AUTOPILOT: "Autopilot", [plain(Key::F8)], Request::Ui(UiRequest::ToggleAutopilot);
    }
    "The window" {
        OVERLAY: "Hide or show the panels", [plain(Key::Tab)], Request::Ui(UiRequest::ToggleOverlay);
        CAPTION: "Keep generation and question when hidden", [], Request::Ui(UiRequest::ToggleCaption);
        NEXT_PANEL: "Go to the next panel", [plain(Key::F6), plain(Key::F2)], Request::Ui(UiRequest::FocusNextPanel);
        RATES: "Hide or show the rates", [plain(Key::F3)], Request::Ui(UiRequest::ToggleRates);
        FULL_SCREEN: "Full screen", [plain(Key::F11)], Request::Ui(UiRequest::ToggleFullScreen);
        LARGER: "Larger interface", [control(Key::Plus), control(Key::Equals), control_shift(Key::Plus), control_shift(Key::Equals)], Request::Ui(UiRequest::Scale(1));
        SMALLER: "Smaller interface", [control(Key::Minus)], Request::Ui(UiRequest::Scale(-1));
        USUAL_SIZE: "Usual size", [control(Key::Num0)], Request::Ui(UiRequest::Scale(0));
        LIGHT: "Light theme", [], Request::Ui(UiRequest::ToggleLightTheme);
    }
    "Tools" {
        DRAW: "Draw", [plain(Key::B)], Request::Ui(UiRequest::Tool(ToolAction::Choose(Tool::Draw)));
        ERASE: "Erase", [plain(Key::C)], Request::Ui(UiRequest::Tool(ToolAction::Choose(Tool::Erase)));
        SPRAY: "Spray", [plain(Key::G)], Request::Ui(UiRequest::Tool(ToolAction::Choose(Tool::Spray)));
        LINE: "Line", [plain(Key::L)], Request::Ui(UiRequest::Tool(ToolAction::Choose(Tool::Line)));
        RECTANGLE: "Rectangle", [plain(Key::K)], Request::Ui(UiRequest::Tool(ToolAction::Choose(Tool::Rectangle)));
        SELECT: "Select", [plain(Key::V)], Request::Ui(UiRequest::Tool(ToolAction::Choose(Tool::Select)));
        STAMP: "Stamp", [plain(Key::T)], Request::Ui(UiRequest::Tool(ToolAction::Choose(Tool::Stamp)));
        INSPECT: "Inspect", [plain(Key::Z)], Request::Ui(UiRequest::Tool(ToolAction::Choose(Tool::Inspect)));
        PAN: "Pan", [plain(Key::H)], Request::Ui(UiRequest::Tool(ToolAction::Choose(Tool::Pan)));
        NARROWER: "Narrower brush", [plain(Key::OpenBracket)], Request::Ui(UiRequest::Tool(ToolAction::Widen(-1)));
        WIDER: "Wider brush", [plain(Key::CloseBracket)], Request::Ui(UiRequest::Tool(ToolAction::Widen(1)));
        LET_GO: "Let go", [plain(Key::Escape)], Request::Ui(UiRequest::Tool(ToolAction::Cancel));
    }
    "Editing" {
        UNDO: "Undo", [control(Key::Z)], Request::Command(Command::Undo);
        REDO: "Redo", [control_shift(Key::Z), control(Key::Y)], Request::Command(Command::Redo);
        SELECT_ALL: "Select all", [control(Key::A)], Request::Ui(UiRequest::Tool(ToolAction::SelectAll));
        CUT: "Cut", [control(Key::X)], Request::Ui(UiRequest::Tool(ToolAction::Cut));
        COPY: "Copy", [control(Key::C)], Request::Ui(UiRequest::Tool(ToolAction::Copy));
        PASTE: "Paste", [control(Key::V)], Request::File(FileRequest::Paste(Pasting::AsItSuits));
        PASTE_AS_STAMP: "Paste as a stamp", [control_shift(Key::V)], Request::File(FileRequest::Paste(Pasting::AsStamp));
        DELETE: "Delete", [plain(Key::Delete), plain(Key::Backspace)], Request::Ui(UiRequest::Tool(ToolAction::Delete));
        ROTATE: "Rotate", [plain(Key::O)], Request::Ui(UiRequest::Tool(ToolAction::Turn(Turn::Clockwise)));
        FLIP_X: "Flip left and right", [plain(Key::X)], Request::Ui(UiRequest::Tool(ToolAction::Turn(Turn::FlipX)));
        FLIP_Y: "Flip top and bottom", [plain(Key::Y)], Request::Ui(UiRequest::Tool(ToolAction::Turn(Turn::FlipY)));
    }
    "Files" {
        NEW: "New empty world…", [control(Key::N)], Request::Ui(UiRequest::ChooseNewWorld);
        OPEN: "Open…", [control(Key::O)], Request::File(FileRequest::ChooseFile);
        OPEN_FOLDER: "Open a folder…", [control_shift(Key::O)], Request::File(FileRequest::ChooseFolder);
        UNSAVED: "Unsaved work", [], Request::Ui(UiRequest::ShowUnsaved);
        SAVE_WORLD: "Save world", [control(Key::S)], Request::File(FileRequest::Save { kind: SaveKind::World, always_ask: false });
        SAVE_WORLD_AS: "Save world as…", [], Request::File(FileRequest::Save { kind: SaveKind::World, always_ask: true });
        SAVE_RECIPE: "Save recipe", [control_shift(Key::S)], Request::File(FileRequest::Save { kind: SaveKind::Recipe, always_ask: false });
        SAVE_RECIPE_AS: "Save recipe as…", [], Request::File(FileRequest::Save { kind: SaveKind::Recipe, always_ask: true });
        EXPORT_RLE: "Export RLE…", [control(Key::E)], Request::File(FileRequest::Export(Export::Rle));
        EXPORT_MACROCELL: "Export Macrocell…", [], Request::File(FileRequest::Export(Export::Macrocell));
        EXPORT_CELLS: "Export .cells…", [], Request::File(FileRequest::Export(Export::Plaintext));
        EXPORT_RLE3: "Export RLE3…", [], Request::File(FileRequest::Export(Export::Rle3));
        EXPORT_CSV: "Export CSV…", [], Request::File(FileRequest::Export(Export::Csv));
        QUIT: "Quit", [control(Key::Q)], Request::Quit(QuitRequest::Quit);
    }
    "Sharing" {
        COPY_LINK: "Copy link", [], Request::File(FileRequest::CopyLink { form: LinkForm::Address, to_start: false });
        LINK: "Link…", [], Request::Ui(UiRequest::ChooseShare(Medium::Link));
        SNAPSHOT: "Snapshot", [plain(Key::P)], Request::Share(ShareRequest::Snapshot);
        PICTURE: "Picture…", [control(Key::P)], Request::Ui(UiRequest::ChooseShare(Medium::Picture));
        FILM: "Film…", [control_shift(Key::P)], Request::Ui(UiRequest::ChooseShare(Medium::Film));
        MODEL: "3D model…", [], Request::Ui(UiRequest::ChooseShare(Medium::Model));
        RECORD: "Record a flight, or stop", [plain(Key::F9)], Request::Share(ShareRequest::ToggleRecording);
    }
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

/// The keys that pick the first materials, by where they are.
pub(super) const MATERIALS: [KeyCode; 10] = {
    use KeyCode::*;
    [Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9, Digit0]
};

/// The inputs that are not commands, for the help.
pub(super) const OTHER_INPUTS: [(&str, &str); 11] = [
    ("Left drag", "Orbit, or in 2D draw"),
    ("Right drag", "Orbit, look around, or pan"),
    ("Middle drag", "Pan"),
    ("Wheel, pinch", "Zoom, or flying speed"),
    ("W A S D", "Fly, or in 2D pan"),
    ("Q E", "Fly down and up"),
    ("Shift", "Fly faster"),
    ("Arrows", "Orbit, or in 2D pan"),
    ("PgUp, PgDn", "Zoom"),
    ("Enter", "Use the tool, mid-view"),
    ("1 to 9, 0", "Pick a material"),
];

/// Whichever of the two leads out of the dimensions of the scene.
pub(super) fn other_dimensions(cx: &PanelContext) -> &'static MenuCommand {
    if cx.scene.is_2d() { &TO_3D } else { &TO_2D }
}

impl MenuCommand {
    /// The command for a key. Without Ctrl, Shift is ignored, since some layouts need it for `+` or `?`.
    pub(super) fn for_key(key: Key, has_control: bool, has_shift: bool) -> Option<&'static Self> {
        let matches = |shortcut: &KeyboardShortcut| {
            (shortcut.logical_key, shortcut.modifiers.command) == (key, has_control)
                && (!has_control || shortcut.modifiers.shift == has_shift)
        };
        ALL.iter().copied().find(|command| command.keys.iter().any(matches) && command.exists())
    }

    /// Whether it has a place where the app is running.
    pub(super) fn exists(&self) -> bool {
        match self.action {
            Request::Command(Command::TogglePlay | Command::Step | Command::StepBack)
            | Request::Command(Command::Edit(Edit::Restart))
            | Request::View(ViewRequest::FrameCells) => true,
            Request::Quit(_)
            | Request::File(
                FileRequest::ChooseFolder | FileRequest::Save { always_ask: true, .. },
            ) => !platform::IS_PAGE,
            // With no keyboard there would be no way back.
            Request::Ui(
                UiRequest::ToggleOverlay | UiRequest::ToggleCaption | UiRequest::FocusNextPanel,
            ) if platform::is_touch_screen() => false,
            _ => !platform::is_embedded(),
        }
    }

    /// Its key as this system writes it, or nothing.
    pub(super) fn key_text(&self, context: &Context) -> String {
        match self.keys.iter().find(|key| platform::has_shortcut(key)) {
            Some(key) if key.modifiers.is_none() => key.logical_key.symbol_or_name().to_owned(),
            Some(key) => context.format_shortcut(key),
            None => String::new(),
        }
    }

    /// `what`, followed by its key if it has one.
    pub(super) fn tooltip(&self, context: &Context, what: &str) -> String {
        let key = self.key_text(context);
        if key.is_empty() { what.to_owned() } else { format!("{what}  ( {key} )") }
    }

    /// Its name, and for Undo and Redo what they would change.
    pub(super) fn label(&self, cx: &PanelContext) -> String {
        let change = match self.action {
            Request::Command(Command::Undo) => cx.simulation.next_undo(),
            Request::Command(Command::Redo) => cx.simulation.next_redo(),
            _ => None,
        };
        change.map_or_else(|| self.name.to_owned(), |change| format!("{} {change}", self.name))
    }

    /// Whether it would do anything now.
    pub(super) fn is_available(&self, cx: &PanelContext) -> bool {
        let Snapshot { world, timeline, .. } = &cx.scene.now;
        match &self.action {
            Request::Command(Command::Undo) => cx.simulation.next_undo().is_some(),
            Request::Command(Command::Redo) => cx.simulation.next_redo().is_some(),
            Request::Ui(UiRequest::ShowUnsaved) => !cx.shelf.entries().is_empty(),
            Request::Command(Command::Edit(Edit::Reseed)) => cx.scene.recipe.is_random(),
            Request::Command(Command::Edit(Edit::OtherDimensions)) => match world.rule() {
                Rule::Life(_) | Rule::Continuous(_) | Rule::Formula(_) => {
                    self.name == other_dimensions(cx).name
                }
                Rule::NonTotalistic(_)
                | Rule::Ranged(_)
                | Rule::Emulated(_)
                | Rule::Table(_)
                | Rule::Elements(_) => false,
            },
            Request::Command(Command::Edit(Edit::Surprise)) => Discovery::supports(world.rule()),
            Request::Command(Command::Edit(Edit::OpenAsFormula)) => world.rule().has_formula(),
            Request::Breed(_) => Breeding::suits(cx.scene),
            Request::Command(Command::StepBack) => world.generation() > *timeline.span().start(),
            Request::Command(Command::ToggleSpaceTime) => cx.scene.can_show_past(),
            Request::Ui(UiRequest::ToggleAutopilot) => cx.scene.form() != Form::Tiles,
            Request::Command(Command::ToggleSurface) => cx.scene.has_surface(),
            Request::View(ViewRequest::ToggleFollowing) => {
                cx.scene.now.shown().0.open().is_some() || cx.scene.can_track()
            }
            Request::File(FileRequest::Export(format)) => format.check_rule(world.rule()).is_ok(),
            Request::File(FileRequest::Paste(Pasting::AsStamp)) => cx.scene.is_canvas(),
            Request::Ui(UiRequest::Tool(ToolAction::Copy)) => true,
            Request::Ui(UiRequest::Tool(action)) if cx.scene.is_sculpture() => action.works_in_3d(),
            Request::Ui(UiRequest::Tool(action)) => cx.scene.is_canvas() && cx.tools.can(action),
            _ => true,
        }
    }

    /// Whether it is on, if it is a setting.
    pub(super) fn is_on(&self, cx: &PanelContext) -> bool {
        match self.action {
            Request::Ui(UiRequest::ToggleLightTheme) => cx.preferences.is_light,
            Request::Ui(UiRequest::ToggleCaption) => cx.preferences.keeps_caption,
            _ => false,
        }
    }

    /// Whether holding its key does it again and again.
    pub(super) fn repeats(&self) -> bool {
        matches!(
            self.action,
            Request::Command(Command::Step | Command::StepBack | Command::Faster | Command::Slower)
                | Request::Command(Command::Undo | Command::Redo)
                | Request::Ui(UiRequest::Tool(ToolAction::Widen(_)))
        )
    }

    /// Whether it opens a dialog, and pressed again closes it.
    pub(super) fn closes_a_dialog(&self) -> bool {
        matches!(
            self.action,
            Request::Ui(
                UiRequest::ToggleHelp(_) | UiRequest::ToggleAbout | UiRequest::ToggleGallery
            )
        )
    }

    /// Whether its key works even while a field is being typed in, or a dialog is open.
    pub(super) fn works_while_typing(&self) -> bool {
        matches!(
            self.action,
            Request::File(FileRequest::ChooseFile | FileRequest::Save { .. })
                | Request::Ui(UiRequest::FocusNextPanel | UiRequest::ToggleFullScreen)
                | Request::Ui(UiRequest::ToggleFinder | UiRequest::Scale(_))
                | Request::Quit(QuitRequest::Quit)
        )
    }
}
