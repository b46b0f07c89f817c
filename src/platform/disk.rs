//! Reads files, and writes them so that a failure leaves the old one whole.

use std::{
    io::{self, Read, Write},
    path::{Path, PathBuf},
    time::SystemTime,
};

use cellarium_engine::Universe;
use cellarium_formats::{Export, FILE_LIMIT, Notice, Pattern, RonFile};
use cellarium_session::Problem;

pub(crate) use super::system::storage::*;

/// When a file was last changed, and its length.
pub(crate) type Version = (SystemTime, u64);

/// Reads one byte past the limit on files, so that a stream that is too long can be told.
pub(super) fn read_to_limit(reader: impl Read) -> Result<Vec<u8>, Problem> {
    let mut bytes = Vec::new();
    reader.take(FILE_LIMIT + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Replaces `path` with what `write` writes, all at once or not at all.
pub(crate) fn replace(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Problem> {
    let mut file = Replacement::of(path)?;
    file.add(write)?;
    file.close()?.put_in_place()
}

pub(crate) fn save_bytes(path: &Path, bytes: &[u8]) -> Result<(), Problem> {
    replace(path, |to| to.write_all(bytes))
}

/// The paths in `folder` for `name` and `extension`, and then for its numbered copies.
fn namesakes(folder: &Path, name: &str, extension: &str) -> impl Iterator<Item = PathBuf> {
    let copies = (2_u64..).map(move |copy| format!("{name}-{copy}"));
    let names = [name.to_owned()].into_iter().chain(copies);
    names.map(move |name| folder.join(format!("{name}.{extension}")))
}

/// A path in `folder` for `name` and `extension` that no file has yet.
pub(crate) fn free_path(folder: &Path, name: &str, extension: &str) -> PathBuf {
    namesakes(folder, name, extension).find(|path| !exists(path)).unwrap_or_default()
}

/// Sees that `pattern` is in `folder`, as `name` or a numbered copy, and returns where. No file is
/// replaced, and if one of those is the very same, no other is made.
pub(crate) fn add_pattern(
    folder: &Path,
    name: &str,
    pattern: &Pattern,
) -> Result<PathBuf, Problem> {
    let file = RonFile::of(pattern)?;
    let bytes = file.text().as_bytes();
    let is_same = |path: &PathBuf| {
        version(path).is_some_and(|(_, length)| length == bytes.len() as u64)
            && read(path).is_ok_and(|old| old == bytes)
    };
    let mut taken = namesakes(folder, name, "ron").take_while(|path| exists(path));
    if let Some(path) = taken.find(is_same) {
        return Ok(path);
    }
    let path = free_path(folder, name, "ron");
    save_bytes(&path, bytes).map(|()| path)
}

pub(crate) fn save_pattern(path: &Path, pattern: &Pattern) -> Result<(), Problem> {
    let file = RonFile::of(pattern).map_err(|error| Problem::new(error).about(path.display()))?;
    save_bytes(path, file.text().as_bytes())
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
    save_bytes(path, text.as_bytes()).map(|()| lost)
}

/// As [`save_bytes`], in a folder that may not be there yet.
pub(crate) fn save_in_folder(path: &Path, bytes: &[u8]) -> Result<(), Problem> {
    make_folder(folder_of(path)).and_then(|()| save_bytes(path, bytes))
}

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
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
        assert!(failure.unwrap_err().to_string().contains("the disk is full"));
        assert_eq!(read(&path).unwrap(), b"old");
        assert_eq!(list(folder.path()).count(), 1);
    }
}
