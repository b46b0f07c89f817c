//! The system's dialogs.

use std::{
    fmt::Debug,
    io::{self, IsTerminal},
    path::{Path, PathBuf},
    sync::atomic::{AtomicBool, Ordering},
};

use bevy::log::{
    BoxedLayer, Level,
    tracing::{Event, Subscriber, field::Field},
    tracing_subscriber::{Layer, layer::Context},
};
use cellarium_session::{Problem, words};
use rfd::{AsyncFileDialog, AsyncMessageDialog, FileHandle, MessageLevel};

static HAS_FAILED: AtomicBool = AtomicBool::new(false);

/// `rfd` returns the same for a dialog that can't open as for one that is cancelled. Only its log tells them apart.
struct FailureLog;

impl<S: Subscriber> Layer<S> for FailureLog {
    fn on_event(&self, event: &Event, _: Context<S>) {
        event.record(&mut |field: &Field, value: &dyn Debug| {
            let is_rfd = || format!("{value:?}") == "\"rfd::backend::xdg_desktop_portal\"";
            if field.name() == "log.target" && *event.metadata().level() == Level::ERROR && is_rfd()
            {
                HAS_FAILED.store(true, Ordering::Relaxed);
            }
        });
    }
}

pub(crate) fn failure_log() -> Option<BoxedLayer> {
    Some(Box::new(FailureLog))
}

fn answered(chosen: Option<FileHandle>) -> Result<Option<PathBuf>, Problem> {
    let advice =
        "no file dialog could be opened; install `xdg-desktop-portal` with a back end, or `zenity`";
    let has_failed = HAS_FAILED.swap(false, Ordering::Relaxed) && chosen.is_none();
    if has_failed { Err(Problem::new(advice)) } else { Ok(chosen.map(PathBuf::from)) }
}

fn beside(file: Option<PathBuf>) -> AsyncFileDialog {
    let folder = file.and_then(|file| Some(std::path::absolute(file).ok()?.parent()?.to_owned()));
    let dialog = AsyncFileDialog::new();
    folder.into_iter().filter(|folder| folder.is_dir()).fold(dialog, AsyncFileDialog::set_directory)
}

/// Asks for a pattern to open, or a folder of them, starting beside `current`.
pub(crate) async fn open(
    current: Option<PathBuf>,
    is_folder: bool,
) -> Result<Option<PathBuf>, Problem> {
    let chosen = match is_folder {
        true => beside(current).set_title("Open a folder of patterns").pick_folder().await,
        false => beside(current).set_title("Open a pattern").pick_file().await,
    };
    answered(chosen)
}

/// Asks where to save a file with `extension`, starting beside `current`.
pub(crate) async fn save(
    current: Option<PathBuf>,
    stem: String,
    extension: &str,
) -> Result<Option<PathBuf>, Problem> {
    let dialog = beside(current)
        .set_title(format!("Save as {}", extension.to_uppercase()))
        .add_filter(extension.to_uppercase(), &[extension]);
    let chosen = dialog.set_file_name(format!("{stem}.{extension}")).save_file().await;
    answered(chosen)?.map(|path| with_extension(&path, extension)).transpose()
}

/// `path`, ending in `extension`. The dialog asked about replacing only the name as typed.
fn with_extension(path: &Path, extension: &str) -> Result<PathBuf, Problem> {
    if path.extension().is_some_and(|given| given.eq_ignore_ascii_case(extension)) {
        return Ok(path.to_owned());
    }
    match path.with_added_extension(extension) {
        taken if taken.exists() => Err(Problem::new(format!(
            "was not replaced; type its name with the .{extension} to replace it"
        ))
        .about(taken.display())),
        free => Ok(free),
    }
}

/// Shows `problem` to a person who would otherwise see the window only vanish: one with no terminal,
/// or on Windows, where the console may be the app's own and close with it.
pub(crate) fn announce(problem: &Problem) {
    if cfg!(windows) || !io::stderr().is_terminal() {
        let dialog =
            AsyncMessageDialog::new().set_level(MessageLevel::Error).set_title("Cellarium");
        // The blocking dialog runs on macOS's main thread, which may be waiting for this one.
        super::run(dialog.set_description(words::capitalised(&format!("{problem}."))).show());
    }
}
