//! A page's files. A path from the root is in the browser's storage. A bare name is a file that the
//! person has handed over, if it is read, or a download, if it is written.

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use cellarium_session::Problem;

use super::page;
use crate::platform::disk::Version;

pub(crate) fn version(path: &Path) -> Option<Version> {
    let [milliseconds, length] = page::stored_version(path.to_str()?)?.try_into().ok()?;
    Some((SystemTime::UNIX_EPOCH + Duration::from_millis(milliseconds as u64), length as u64))
}

pub(crate) fn exists(path: &Path) -> bool {
    version(path).is_some()
}

pub(crate) fn is_folder(_: &Path) -> bool {
    false
}

pub(crate) fn absolute(path: &Path) -> io::Result<PathBuf> {
    Ok(path.to_owned())
}

pub(crate) fn read(path: &Path) -> io::Result<Vec<u8>> {
    let name = path.to_string_lossy();
    let bytes = if path.has_root() { page::read_stored(&name) } else { page::take_opened(&name) };
    bytes.ok_or(io::Error::new(io::ErrorKind::NotFound, "it is no longer there"))
}

pub(crate) fn read_pattern_file(path: &Path) -> Result<Vec<u8>, Problem> {
    Ok(read(path)?)
}

pub(crate) fn list(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let (paths, folder) = (page::stored_paths().into_iter().map(PathBuf::from), folder.to_owned());
    paths.filter(move |path| path.parent() == Some(&folder))
}

pub(crate) fn walk(
    folder: &Path,
) -> io::Result<(PathBuf, impl Iterator<Item = (PathBuf, bool)> + use<>)> {
    Ok((folder.to_owned(), list(folder).map(|path| (path, true))))
}

pub(crate) fn rename(from: &Path, to: &Path) -> io::Result<()> {
    let refusal = page::store(&to.to_string_lossy(), &read(from)?);
    refusal.map_or_else(|| delete(from), |cause| Err(io::Error::other(cause)))
}

pub(crate) fn delete(path: &Path) -> io::Result<()> {
    page::delete_stored(&path.to_string_lossy());
    Ok(())
}

pub(crate) fn is_locked(_: &Path) -> bool {
    false
}

pub(crate) fn make_folder(_: &Path) -> Result<(), Problem> {
    Ok(())
}

pub(crate) fn check_writable(_: &Path) -> Result<(), Problem> {
    Ok(())
}

/// A file that is gathered in memory, and is stored or downloaded once it is whole.
pub(crate) struct Replacement {
    path: PathBuf,
    bytes: Vec<u8>,
}

pub(crate) struct FinishedFile(Replacement);

impl Replacement {
    pub(crate) fn of(path: &Path) -> Result<Self, Problem> {
        Ok(Self { path: path.to_owned(), bytes: Vec::new() })
    }

    pub(crate) fn place(&self) -> &Path {
        &self.path
    }

    pub(crate) fn add(
        &mut self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Problem> {
        write(self).map_err(|error| Problem::new(error).about(self.path.display()))
    }

    pub(crate) fn close(self) -> Result<FinishedFile, Problem> {
        Ok(FinishedFile(self))
    }
}

/// A `Vec` would end the page if it could not grow.
impl Write for Replacement {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let too_large = |_| io::Error::other("it is too large for a page's memory");
        self.bytes.try_reserve(bytes.len()).map_err(too_large)?;
        self.bytes.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl FinishedFile {
    pub(crate) fn put_in_place(self) -> Result<(), Problem> {
        let Replacement { path, bytes } = self.0;
        if !path.has_root() {
            page::download(&path.to_string_lossy(), &bytes);
            return Ok(());
        }
        page::store(&path.to_string_lossy(), &bytes)
            .map_or(Ok(()), |cause| Err(Problem::new(cause)))
    }
}
