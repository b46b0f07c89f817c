//! A folder of patterns, a zip file or a list of creatures, as a shelf of the library.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use cellarium_session::{Listing, Problem, Source};

use crate::platform::disk;

/// The most files on a shelf, and the most names that are looked through to find them.
const MOST_FILES: usize = 2000;
const MOST_NAMES: usize = 50_000;

#[derive(Debug)]
pub(crate) struct Folder {
    pub(crate) path: PathBuf,
    /// Every file in it or below it that is not hidden, since a name does not tell a format.
    pub(crate) entries: Vec<Source>,
    /// Whether there are more files than those.
    pub(crate) is_cut_short: bool,
    pub(crate) kind: FolderKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FolderKind {
    /// The person has just opened it.
    Chosen,
    /// It was open last time.
    Remembered,
    Stars,
    Listing,
}

impl Folder {
    pub(crate) fn of(listing: &Arc<Listing>) -> Self {
        let count = listing.count();
        let entries =
            (0..count.min(MOST_FILES)).map(|index| Source::Listed(listing.clone(), index));
        Self {
            path: listing.label.clone().into(),
            entries: entries.collect(),
            is_cut_short: count > MOST_FILES,
            kind: FolderKind::Listing,
        }
    }

    /// One that is missing or can't be read has no entries.
    pub(super) fn of_stars(path: &Path) -> Self {
        let kind = FolderKind::Stars;
        let empty = |_| Self { path: path.into(), entries: Vec::new(), is_cut_short: false, kind };
        Self::list(path, kind).unwrap_or_else(empty)
    }

    pub(super) fn list(path: &Path, kind: FolderKind) -> Result<Self, Problem> {
        let (path, mut names) =
            disk::walk(path).map_err(|error| Problem::new(error).about(path.display()))?;
        let files = names.by_ref().take(MOST_NAMES).filter(|&(_, is_file)| is_file);
        let files: Vec<_> = files.take(MOST_FILES).map(|(file, _)| Source::File(file)).collect();
        if files.is_empty() {
            return Err(Problem::new("this folder has no files").about(path.display()));
        }
        Ok(Self { entries: files, is_cut_short: names.next().is_some(), kind, path })
    }
}
