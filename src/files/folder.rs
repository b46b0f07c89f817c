//! A folder of patterns, as a shelf of the library.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::problem::Problem;

/// The most files on a shelf, and the most names that are looked through to find them.
const MOST_FILES: usize = 2000;
const MOST_NAMES: usize = 50_000;

#[derive(Debug)]
pub(crate) struct Folder {
    pub(crate) path: PathBuf,
    /// Every file in it or below it that is not hidden, since a name does not tell a format.
    pub(crate) files: Vec<PathBuf>,
    /// Whether there are more files than those.
    pub(crate) is_cut_short: bool,
}

impl Folder {
    pub(super) fn list(path: &Path) -> Result<Self, Problem> {
        let path = path
            .canonicalize()
            .and_then(|path| path.read_dir().map(|_| path))
            .map_err(|error| Problem::new(error).about(path.display()))?;
        let is_shown = |entry: &walkdir::DirEntry| {
            entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.')
        };
        let mut names =
            WalkDir::new(&path).sort_by_file_name().into_iter().filter_entry(is_shown).flatten();
        let files = names
            .by_ref()
            .take(MOST_NAMES)
            .map(walkdir::DirEntry::into_path)
            .filter(|path| path.is_file());
        let files: Vec<_> = files.take(MOST_FILES).collect();
        if files.is_empty() {
            return Err(Problem::new("this folder has no files").about(path.display()));
        }
        Ok(Self { files, is_cut_short: names.next().is_some(), path })
    }
}
