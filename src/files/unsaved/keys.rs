//! Keys to entries of the shelf, which a page keeps in the browser's history. A key is the end of a path.

use std::{path::PathBuf, sync::Arc};

use cellarium_formats::Pattern;
use cellarium_session::{Problem, Unsaved, Work};

use super::{Shelf, folder::Folder};
use crate::platform::disk;

impl Shelf {
    /// What finds `work` on the shelf again, once it has been written there.
    pub(crate) fn key_of(work: &Work) -> String {
        match work.origin.as_ref().filter(|_| work.is_as_opened) {
            Some(entry) => entry.path.to_string_lossy().into_owned(),
            None => format!(" {}.ron", work.id),
        }
    }

    pub(crate) fn find(data: PathBuf, key: &str) -> Option<Arc<Unsaved>> {
        let is_sought = |entry: &Unsaved| entry.path.to_string_lossy().ends_with(key);
        Folder::in_data(Some(data)).list().find(is_sought).map(Arc::new)
    }

    /// Puts `pattern` straight on the shelf, and returns its key.
    pub(crate) fn add(data: PathBuf, title: &str, pattern: &Pattern) -> Result<String, Problem> {
        let id = format!("{:016x}", rand::random::<u64>());
        let path = Folder::in_data(Some(data)).path_of(title, id);
        disk::save_pattern(&path, pattern).map(|()| path.to_string_lossy().into_owned())
    }
}
