//! The files and folders that were last opened.

use std::path::{Path, PathBuf};

use crate::platform::{self, disk};

const MOST: usize = 10;

/// By default, it is forgotten when the window closes.
#[derive(Default)]
pub(crate) struct Recent {
    paths: Vec<PathBuf>,
    kept_in: Option<PathBuf>,
}

impl Recent {
    /// The list in the person's own settings. One that can't be read is begun again.
    pub(crate) fn in_settings() -> Self {
        let kept_in = platform::home()
            .filter(|_| !platform::IS_PAGE)
            .map(|home| home.config.join("recent.ron"));
        let paths =
            kept_in.as_ref().and_then(|file| ron::de::from_bytes(&disk::read(file).ok()?).ok());
        Self { paths: paths.unwrap_or_default(), kept_in }
    }

    /// The latest comes first.
    pub(crate) fn paths(&self) -> &[PathBuf] {
        &self.paths
    }

    pub(crate) fn add(&mut self, path: &Path) {
        // RON holds only names that are text.
        let Some(path) = disk::absolute(path).ok().filter(|path| path.to_str().is_some()) else {
            return;
        };
        self.paths.retain(|other| *other != path);
        self.paths.insert(0, path);
        self.paths.truncate(MOST);
        let (Some(file), Ok(text)) = (self.kept_in.clone(), ron::to_string(&self.paths)) else {
            return;
        };
        // A list that can't be kept is not worth an interruption.
        platform::start::<_, ()>(async move |_| disk::save_in_folder(&file, text.as_bytes()));
    }
}
