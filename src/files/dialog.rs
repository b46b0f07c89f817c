//! The system's file dialogs.

use std::{
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use rfd::{AsyncFileDialog, FileHandle};

use crate::problem::Problem;

/// `rfd` answers alike for a cancelled dialog and for one that could not open. Nobody cancels this fast.
const TOO_FAST_TO_CANCEL: Duration = Duration::from_millis(250);

fn beside(file: Option<PathBuf>) -> AsyncFileDialog {
    let folder = file.and_then(|file| Some(std::path::absolute(file).ok()?.parent()?.to_owned()));
    let dialog = AsyncFileDialog::new();
    folder.into_iter().filter(|folder| folder.is_dir()).fold(dialog, AsyncFileDialog::set_directory)
}

async fn answer(
    dialog: impl Future<Output = Option<FileHandle>>,
) -> Result<Option<PathBuf>, Problem> {
    let asked = Instant::now();
    match dialog.await {
        None if asked.elapsed() < TOO_FAST_TO_CANCEL => Err(Problem::new(
            "no file dialog could be opened; on Linux, install xdg-desktop-portal or zenity",
        )),
        file => Ok(file.map(PathBuf::from)),
    }
}

/// Asks for a pattern to open, or a folder of them, starting beside `current`.
pub(super) async fn open(
    current: Option<PathBuf>,
    is_folder: bool,
) -> Result<Option<PathBuf>, Problem> {
    match is_folder {
        true => answer(beside(current).set_title("Open a folder of patterns").pick_folder()).await,
        false => answer(beside(current).set_title("Open a pattern").pick_file()).await,
    }
}

/// Asks where to save a file with `extension`, starting beside `current`.
pub(super) async fn save(
    current: Option<PathBuf>,
    stem: String,
    extension: &str,
) -> Result<Option<PathBuf>, Problem> {
    let dialog = beside(current)
        .set_title(format!("Save as {}", extension.to_uppercase()))
        .add_filter(extension.to_uppercase(), &[extension]);
    let chosen = answer(dialog.set_file_name(format!("{stem}.{extension}")).save_file()).await?;
    chosen.map(|path| with_extension(&path, extension)).transpose()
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
