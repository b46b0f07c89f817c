//! Writes files so that a failure leaves the old one whole.

use std::{
    fs,
    io::{self, BufWriter, Write},
    path::Path,
};

use cellarium_engine::Universe;
use cellarium_formats::{Export, Notice, Pattern, RonFile};

use crate::problem::Problem;

/// Replaces `path` with what `write` writes, all at once or not at all.
pub(crate) fn replace(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Problem> {
    try_replace(path, write).map_err(|error| unsaved(path, &error))
}

pub(crate) fn save_pattern(path: &Path, pattern: &Pattern) -> Result<(), Problem> {
    let file = RonFile::of(pattern).map_err(|error| Problem::new(error).about(path.display()))?;
    replace(path, |to| to.write_all(file.text().as_bytes()))
}

/// Saves `world`, which has grown from `pattern`, and returns what `format` could not keep.
pub(crate) fn save_world(
    path: &Path,
    format: Export,
    pattern: &Pattern,
    world: &Universe,
) -> Result<Vec<Notice>, Problem> {
    let mut lost = Vec::new();
    let text = format
        .write(pattern, world, &mut lost)
        .map_err(|error| Problem::new(error).about(path.display()))?;
    replace(path, |to| to.write_all(text.as_bytes())).map(|()| lost)
}

/// Makes the folder that `path` is to be saved in, unless it is there.
pub(crate) fn make_folder_of(path: &Path) -> Result<(), Problem> {
    path.parent().map_or(Ok(()), fs::create_dir_all).map_err(|error| unsaved(path, &error))
}

/// Checks that `path` could be saved, so that a long run does not end in a failure that was plain to see.
pub(crate) fn check_writable(path: &Path) -> Result<(), Problem> {
    stand_in(path).map(drop).map_err(|error| unsaved(path, &error))
}

fn unsaved(path: &Path, error: &io::Error) -> Problem {
    // The error's own text would name the temporary file.
    let cause = match error.kind() {
        io::ErrorKind::NotFound => "its folder does not exist".to_owned(),
        kind => kind.to_string(),
    };
    Problem::new(format!("could not be saved: {cause}")).about(path.display())
}

fn try_replace(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    // Through a link, the file that it leads to is replaced.
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let mut writer = BufWriter::new(stand_in(&path)?);
    write(&mut writer)?;
    let file = writer.into_inner()?;
    file.as_file().sync_all()?;
    file.persist(&path)?;
    Ok(())
}

/// A temporary file beside `path`, with the permissions that `path` has or would get.
fn stand_in(path: &Path) -> io::Result<tempfile::NamedTempFile> {
    let folder = path.parent().unwrap_or(Path::new("."));
    let file = tempfile::Builder::new().make_in(folder, |name| fs::File::create_new(name))?;
    match fs::metadata(path) {
        Ok(old) if old.is_dir() => return Err(io::ErrorKind::IsADirectory.into()),
        Ok(old) if old.permissions().readonly() => {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        Ok(old) => file.as_file().set_permissions(old.permissions())?,
        Err(_) => {}
    }
    Ok(file)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_save_leaves_the_old_file_whole_and_nothing_beside_it() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("world.ron");
        replace(&path, |to| to.write_all(b"old")).unwrap();
        let failure = replace(&path, |to| {
            to.write_all(&[0; 100_000])?;
            Err(io::ErrorKind::StorageFull.into())
        });
        assert!(failure.unwrap_err().to_string().contains("no storage space"));
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
