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
    let dialog = AsyncFileDialog::new().add_filter("Cellarium patterns", &["ron", "RON"]);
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

/// Asks for a pattern to open, starting beside `current`.
pub(super) fn open(
    current: Option<PathBuf>,
) -> impl Future<Output = Result<Option<PathBuf>, Problem>> {
    answer(beside(current).set_title("Open a pattern").pick_file())
}

/// Asks where to save a pattern, starting beside `current`.
pub(super) async fn save(
    current: Option<PathBuf>,
    suggestion: String,
) -> Result<Option<PathBuf>, Problem> {
    let chosen =
        answer(beside(current).set_title("Save a pattern").set_file_name(suggestion).save_file())
            .await?;
    chosen.map(|path| with_extension(&path)).transpose()
}

/// `path`, ending in `.ron`. The dialog asked about replacing only the name as typed.
fn with_extension(path: &Path) -> Result<PathBuf, Problem> {
    if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ron")) {
        return Ok(path.to_owned());
    }
    match path.with_added_extension("ron") {
        taken if taken.exists() => {
            Err(Problem::new("was not replaced; type its name with the .ron to replace it")
                .about(taken.display()))
        }
        free => Ok(free),
    }
}
