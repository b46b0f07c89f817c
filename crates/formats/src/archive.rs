//! A zip file of patterns and their rules, as Golly's collection has them.

use std::{
    io::{Cursor, Read},
    path::{Path, PathBuf},
};

use zip::ZipArchive;

use crate::{FILE_LIMIT, Fault, tables::is_rule_file};

pub(crate) const MARK: &[u8] = b"PK\x03\x04";

/// The files that are opened if there is one, and then if there is none, and so on.
const PREFERENCE: [&[&str]; 4] = [
    &["rle", "mc", "gz", "ron", "lif", "life", "l", "cells", "mcl", "rle3", "vox", ""],
    &["rule", "table", "tree"],
    &["lua", "py", "pl"],
    &["txt", "csv", "json"],
];

/// What is taken from a zip file.
pub(crate) struct Unpacked {
    pub(crate) name: PathBuf,
    pub(crate) pattern: Vec<u8>,
    pub(crate) rules: Vec<(PathBuf, Vec<u8>)>,
    /// The names of all the patterns, if there are several and none was chosen.
    pub(crate) choices: Vec<PathBuf>,
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    extensions.iter().any(|it| path.extension().unwrap_or_default().eq_ignore_ascii_case(it))
}

/// Whether it is a note, or what an archiver has added.
fn is_aside(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    path.starts_with("__MACOSX") || [".", "readme", "license"].iter().any(|it| name.starts_with(it))
}

/// The pattern that `choice` gives the name or the number of, or else the first, and every rule.
pub(crate) fn unpack(bytes: &[u8], choice: Option<&str>) -> Result<Unpacked, Fault> {
    let damaged = |error: &dyn std::error::Error| Fault::Zip(error.to_string());
    let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(|error| damaged(&error))?;
    let named = |index| Some((index, zip.name_for_index(index)?.replace('\\', "/")));
    let files = (0..zip.len()).filter_map(named).filter(|(_, name)| !name.ends_with('/'));
    let files =
        files.map(|(index, name)| (index, PathBuf::from(name.replace(char::is_control, "?"))));
    let mut files: Vec<_> = files.filter(|(_, path)| !is_aside(path)).collect();
    files.sort_by(|a, b| a.1.cmp(&b.1));
    let of_kind =
        |kind| files.iter().filter(|(_, path)| has_extension(path, kind)).collect::<Vec<_>>();
    let patterns = PREFERENCE.into_iter().map(of_kind).find(|files| !files.is_empty());
    let patterns = patterns.ok_or(Fault::Line("this zip file holds no pattern and no rule"))?;

    let choose = |choice: &str| {
        let is_called = |path: &Path| {
            let names = [Some(path.as_os_str()), path.file_name(), path.file_stem()];
            names.iter().flatten().any(|name| name.eq_ignore_ascii_case(choice))
        };
        (patterns.iter().find(|(_, path)| path == Path::new(choice)))
            .or_else(|| patterns.get(choice.parse::<usize>().ok()?.checked_sub(1)?))
            .or_else(|| patterns.iter().find(|(_, path)| is_called(path)))
    };
    let (index, name) =
        choice.map_or(patterns.first(), choose).ok_or(Fault::NotInZip(patterns.len()))?;

    let mut room = FILE_LIMIT;
    let mut contents = |index| {
        let (file, mut bytes) = (zip.by_index(index).map_err(|error| damaged(&error))?, Vec::new());
        // The size that is claimed refuses most at once, but can't be trusted.
        let claimed = file.size();
        room = room.checked_sub(claimed).ok_or(Fault::TooLarge)?;
        file.take(claimed + 1).read_to_end(&mut bytes).map_err(|error| damaged(&error))?;
        (bytes.len() as u64 == claimed)
            .then_some(bytes)
            .ok_or(Fault::Zip("a file is longer than it says".to_owned()))
    };
    let pattern = contents(*index)?;
    let rules = files.iter().filter(|(_, path)| is_rule_file(path));
    Ok(Unpacked {
        name: name.clone(),
        pattern,
        rules: rules
            .map(|(index, path)| Ok((path.clone(), contents(*index)?)))
            .collect::<Result<_, Fault>>()?,
        choices: patterns
            .iter()
            .filter(|_| patterns.len() > 1 && choice.is_none())
            .map(|it| it.1.clone())
            .collect(),
    })
}
