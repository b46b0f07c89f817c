//! Finds the table that a pattern names.

use std::{
    io,
    path::{Path, PathBuf},
};

use cellarium_engine::{Reading, Rule, RuleError, RuleFault, TableFault, TableRule};

use crate::{import::rule_file, text::Text};

/// What the files of rules end in, in the order that Golly tries them.
pub(crate) const EXTENSIONS: [&str; 3] = ["rule", "table", "tree"];

/// The files that rules may be in.
pub trait RuleFiles {
    /// The bytes of the file at `path`, if there is one.
    fn read(&self, path: &Path) -> Option<io::Result<Vec<u8>>>;

    /// What is directly in `folder`.
    fn list(&self, folder: &Path) -> Vec<PathBuf>;
}

/// Where tables are looked for, in the order of these fields. The default has only the rules that are built in.
#[derive(Clone, Default)]
pub struct Tables<'a> {
    /// The one in the pattern's own text.
    pub carried: Option<TableRule>,
    /// The names and the bytes of those that were zipped with it.
    pub packed: &'a [(PathBuf, Vec<u8>)],
    /// The pattern's file, whose folder is looked in.
    pub pattern: Option<&'a Path>,
    /// Those that the person has dropped or pasted.
    pub given: Vec<TableRule>,
    /// The person's folders of rules. After them come the rules that are built in.
    pub folders: Vec<PathBuf>,
    /// Golly's folders.
    pub installed: Vec<PathBuf>,
    pub files: Option<&'a dyn RuleFiles>,
}

type Found = Result<Option<TableRule>, RuleFault>;

/// The part of a rule's `text` before any bounded grid.
pub(crate) fn name_in(text: &str) -> &str {
    text.split(':').next().unwrap_or(text).trim()
}

pub(crate) fn is_called(table: &TableRule, name: &str) -> bool {
    table.name().eq_ignore_ascii_case(name)
}

/// Whether `path` is where the rule `name` would be, in whatever case.
fn holds(path: &Path, name: &str) -> bool {
    path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(name)) && is_rule_file(path)
}

pub(crate) fn is_rule_file(path: &Path) -> bool {
    path.extension().is_some_and(|own| EXTENSIONS.iter().any(|it| own.eq_ignore_ascii_case(it)))
}

fn read_file(path: &Path, bytes: Result<&[u8], &io::Error>) -> Found {
    let bytes =
        bytes.map_err(|error| RuleFault::BadTable(format!("{}: {error}", path.display())))?;
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    match rule_file::parse(&Text::decode(bytes), Some(&name)) {
        // Golly keeps the colours and icons of its own rules in such files.
        Err(error) if error.fault == TableFault::NoLaw && Rule::read(&name, None).is_ok() => {
            Ok(None)
        }
        read => read.map(Some).map_err(|error| {
            RuleFault::BadTable(format!("{}, line {}: {error}", path.display(), error.line + 1))
        }),
    }
}

impl Tables<'_> {
    /// The rule `text`. That is a table if one of the person's has its name, or else what `built_in`
    /// makes of it, or else one of Golly's.
    pub fn read(
        &self,
        text: &str,
        built_in: impl FnOnce() -> Result<Reading, RuleError>,
    ) -> Result<Reading, RuleError> {
        let name = name_in(text);
        let about_name = |fault| RuleError { span: 0..text.find(':').unwrap_or(text.len()), fault };
        if let Some(table) = self.carried.clone().filter(|table| is_called(table, name)) {
            return Reading::of_table(table, text);
        }
        if is_rule_file(Path::new(name)) {
            let advice = "give the rule's name alone, and its folder with --rules";
            return Err(about_name(RuleFault::BadTable(format!("`{name}` is a file; {advice}"))));
        }
        // Golly too runs Life by itself, whatever file has that name.
        if !TableRule::is_name(name) || name.eq_ignore_ascii_case("life") || Rule::is_spelt_by(name)
        {
            return built_in();
        }
        if let Some(table) = self.find_own(name).map_err(about_name)? {
            return Reading::of_table(table, text);
        }
        let error = match built_in() {
            Err(error) if Rule::read(name, None).is_err() => error,
            known => return known,
        };
        match self.find_elsewhere(name).map_err(about_name)? {
            Some(table) => Reading::of_table(table, text),
            None if is_word(name, &error.fault) => {
                Err(about_name(RuleFault::NoTable { name: name.to_owned(), places: self.places() }))
            }
            None => Err(error),
        }
    }

    fn beside(&self) -> Option<&Path> {
        self.pattern?.parent()
    }

    fn find_own(&self, name: &str) -> Found {
        if let Some((path, bytes)) = self.packed.iter().find(|(path, _)| holds(path, name)) {
            return read_file(path, Ok(bytes));
        }
        let given = || self.given.iter().rfind(|table| is_called(table, name)).cloned();
        match self.find_in(self.beside(), name)?.or_else(given) {
            None => self.find_in(self.folders.iter().map(AsRef::as_ref), name),
            found => Ok(found),
        }
    }

    /// Among Golly's, and then in any case, as a pattern from Windows may write it.
    fn find_elsewhere(&self, name: &str) -> Found {
        let (found, files) =
            (self.find_in(self.installed.iter().map(AsRef::as_ref), name)?, self.files);
        let (None, Some(files)) = (&found, files) else { return Ok(found) };
        let mut listed = self.all_folders().flat_map(|folder| files.list(or_here(folder)));
        listed.find(|path| holds(path, name)).map_or(Ok(None), |path| self.read_path(&path))
    }

    fn find_in<'p>(&self, folders: impl IntoIterator<Item = &'p Path>, name: &str) -> Found {
        let in_folder = |folder: &Path| EXTENSIONS.map(|it| folder.join(format!("{name}.{it}")));
        let mut paths = folders.into_iter().flat_map(in_folder);
        paths.find_map(|path| self.read_path(&path).transpose()).transpose()
    }

    fn read_path(&self, path: &Path) -> Found {
        let bytes = self.files.and_then(|files| files.read(path));
        bytes.map_or(Ok(None), |bytes| read_file(path, bytes.as_deref()))
    }

    fn all_folders(&self) -> impl Iterator<Item = &Path> {
        self.beside()
            .into_iter()
            .chain(self.folders.iter().chain(&self.installed).map(AsRef::as_ref))
    }

    fn places(&self) -> String {
        let folders = self.all_folders().filter(|_| !cfg!(target_family = "wasm"));
        let named = |folder: &Path| match folder.as_os_str().is_empty() {
            true => "the current folder".to_owned(),
            false => folder.display().to_string(),
        };
        let zip = (!self.packed.is_empty()).then(|| "the zip file".to_owned());
        match &zip.into_iter().chain(folders.map(named)).collect::<Vec<_>>()[..] {
            [] => "what has been opened".to_owned(),
            [only] => only.clone(),
            [others @ .., last] => format!("{} or {last}", others.join(", ")),
        }
    }
}

fn or_here(folder: &Path) -> &Path {
    if folder.as_os_str().is_empty() { Path::new(".") } else { folder }
}

/// Whether `name`, which is no rule because of `fault`, is likelier a table's than a slip in spelling one out.
fn is_word(name: &str, fault: &RuleFault) -> bool {
    let is_foreign = |letter: char| {
        letter.is_alphabetic() && !"bsgvhcekainyqjrtwz".contains(letter.to_ascii_lowercase())
    };
    match fault {
        RuleFault::UnknownName(_) => true,
        RuleFault::Unsupported(_)
        | RuleFault::NothingToMark
        | RuleFault::MapLength(_)
        | RuleFault::MissingKey(_) => false,
        _ => name.chars().filter(|&letter| is_foreign(letter)).count() > 1,
    }
}
