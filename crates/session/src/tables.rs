//! Where a session looks for the tables that rules name.

use std::{
    io,
    path::{Path, PathBuf},
};

use cellarium_formats::{RuleFiles, Tables};

use crate::{Host, RuleFolders};

/// The files of a host.
pub(crate) struct Files<'a>(pub(crate) &'a dyn Host);

impl RuleFiles for Files<'_> {
    fn read(&self, path: &Path) -> Option<io::Result<Vec<u8>>> {
        let read =
            || self.0.read_file(path).map_err(|problem| io::Error::other(problem.to_string()));
        self.0.has_file(path).then(read)
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        self.0.list_folder(folder)
    }
}

impl Files<'_> {
    /// The tables for a pattern in `file`. With none, the current folder stands for its own.
    pub(crate) fn tables<'a>(&'a self, file: Option<&'a Path>) -> Tables<'a> {
        let RuleFolders { own, installed } = self.0.rule_folders();
        Tables {
            pattern: file.or(Some(Path::new("Table"))),
            given: self.0.given_tables(),
            folders: own,
            installed,
            files: Some(self),
            ..Tables::default()
        }
    }
}
