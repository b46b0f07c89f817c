//! The computer's own files.

use std::{
    fs,
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use cellarium_formats::{FILE_LIMIT, Fault};
use cellarium_session::Problem;
use tempfile::{NamedTempFile, TempPath};

use crate::platform::disk::{Version, folder_of, read_to_limit};

pub(crate) fn version(path: &Path) -> Option<Version> {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

pub(crate) fn exists(path: &Path) -> bool {
    path.exists()
}

pub(crate) fn is_folder(path: &Path) -> bool {
    path.is_dir()
}

pub(crate) fn absolute(path: &Path) -> io::Result<PathBuf> {
    std::path::absolute(path)
}

pub(crate) fn read(path: &Path) -> io::Result<Vec<u8>> {
    fs::read(path)
}

/// A file past the limit is refused before it is read.
pub(crate) fn read_pattern_file(path: &Path) -> Result<Vec<u8>, Problem> {
    if path.is_dir() {
        return Err(Problem::new(
            "this is a folder; name a file in it, or browse it with `cellarium FOLDER`",
        ));
    }
    let file = fs::File::open(path)?;
    if file.metadata()?.len() > FILE_LIMIT {
        Err(Fault::TooLarge.into())
    } else {
        read_to_limit(file)
    }
}

/// What is directly in `folder`, which is nothing if that can't be read.
pub(crate) fn list(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

/// The real path of `folder`, and all that is in it or below it and not hidden, in order of name. Each
/// comes with whether it is a file.
pub(crate) fn walk(
    folder: &Path,
) -> io::Result<(PathBuf, impl Iterator<Item = (PathBuf, bool)> + use<>)> {
    let folder = folder.canonicalize().and_then(|folder| folder.read_dir().map(|_| folder))?;
    let is_shown = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.')
    };
    let entries =
        walkdir::WalkDir::new(&folder).sort_by_file_name().into_iter().filter_entry(is_shown);
    Ok((folder, entries.flatten().map(|entry| (entry.path().to_owned(), entry.path().is_file()))))
}

pub(crate) fn rename(from: &Path, to: &Path) -> io::Result<()> {
    fs::rename(from, to)
}

/// Deletes a file, or a folder with all that is in it.
pub(crate) fn delete(path: &Path) -> io::Result<()> {
    if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }
}

/// Whether some program holds the lock on the file at `path`.
pub(crate) fn is_locked(path: &Path) -> bool {
    fs::File::open(path)
        .is_ok_and(|file| matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock)))
}

/// A file that will take the place of another once it is whole. Dropped before then, it leaves nothing.
pub(crate) struct Replacement {
    named: PathBuf,
    /// Through a link, the file that it leads to is replaced.
    real: PathBuf,
    temporary: BufWriter<NamedTempFile>,
}

/// A [`Replacement`] that is whole and closed, and has yet to take its place.
pub(crate) struct FinishedFile {
    named: PathBuf,
    real: PathBuf,
    temporary: TempPath,
}

impl Replacement {
    pub(crate) fn of(path: &Path) -> Result<Self, Problem> {
        let real = real_path(path);
        let temporary = temporary(&real).map_err(|error| unsaved(path, &error))?;
        Ok(Self { named: path.to_owned(), real, temporary: BufWriter::new(temporary) })
    }

    /// Where it is meanwhile, for another program to write. The path is absolute.
    pub(crate) fn place(&self) -> &Path {
        self.temporary.get_ref().path()
    }

    pub(crate) fn add(
        &mut self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Problem> {
        write(&mut self.temporary).map_err(|error| unsaved(&self.named, &error))
    }

    pub(crate) fn close(self) -> Result<FinishedFile, Problem> {
        let Self { named, real, temporary } = self;
        let file = temporary.into_inner().map_err(|error| unsaved(&named, error.error()))?;
        file.as_file().sync_all().map_err(|error| unsaved(&named, &error))?;
        Ok(FinishedFile { named, real, temporary: file.into_temp_path() })
    }
}

impl FinishedFile {
    pub(crate) fn put_in_place(self) -> Result<(), Problem> {
        self.temporary.persist(&self.real).map_err(|failure| unsaved(&self.named, &failure.error))
    }
}

/// Makes a folder to save in, unless it is there.
pub(crate) fn make_folder(folder: &Path) -> Result<(), Problem> {
    fs::create_dir_all(folder).map_err(|error| unsaved(folder, &error))
}

/// Checks that `path` could be saved, so that a long run does not end in a failure that was plain to see.
pub(crate) fn check_writable(path: &Path) -> Result<(), Problem> {
    let real = real_path(path);
    // The system takes this file away, however the program ends.
    let trial = permissions_to_keep(&real).and_then(|_| tempfile::tempfile_in(folder_of(&real)));
    trial.map(drop).map_err(|error| unsaved(path, &error))
}

fn real_path(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}

fn unsaved(path: &Path, error: &io::Error) -> Problem {
    // The error's own text would name the temporary file.
    let cause = match error.kind() {
        io::ErrorKind::NotFound => "its folder does not exist".to_owned(),
        io::ErrorKind::StorageFull => "the disk is full".to_owned(),
        io::ErrorKind::InvalidFilename => "the name is too long, or not allowed".to_owned(),
        kind => kind.to_string(),
    };
    Problem::new(format!("could not be saved: {cause}")).about(path.display())
}

/// The permissions of the file at `path`, if there is one. Fails if no new file could take that name.
fn permissions_to_keep(path: &Path) -> io::Result<Option<fs::Permissions>> {
    if path.to_string_lossy().ends_with(std::path::is_separator) {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    match fs::metadata(path) {
        Ok(old) if old.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
        Ok(old) if old.permissions().readonly() => Err(io::ErrorKind::PermissionDenied.into()),
        Ok(old) => Ok(Some(old.permissions())),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error),
    }
}

/// A temporary file beside `path`, with the permissions that `path` has or would get.
fn temporary(path: &Path) -> io::Result<NamedTempFile> {
    let permissions = permissions_to_keep(path)?;
    let file =
        tempfile::Builder::new().make_in(folder_of(path), |name| fs::File::create_new(name))?;
    permissions.into_iter().try_for_each(|old| file.as_file().set_permissions(old))?;
    Ok(file)
}
