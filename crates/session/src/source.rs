//! Turns a source and its options into a world, for the window and the command line alike.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::SystemTime,
};

use cellarium_engine::{MemoryLimit, Rule, RuleFault, Size, Universe};
use cellarium_formats::{
    Creature, CreatureList, DrawableLimit, Fault, Link, Notice, Overrides, Pattern, PatternError,
    PatternFile, RonFile,
};

use crate::{Host, Problem, link, tables::Files};

/// A built-in pattern.
#[derive(Debug)]
pub struct Preset {
    /// Its file's name, without `.ron`.
    pub id: &'static str,
    /// Its folder's name.
    pub shelf: &'static str,
    pub file: RonFile,
    pub pattern: Pattern,
}

/// Where a pattern comes from.
#[derive(Clone, Debug)]
pub enum Source {
    File(PathBuf),
    StandardInput,
    /// Text from the clipboard.
    Pasted(Arc<str>),
    /// The text of a link.
    Link(Arc<str>),
    Preset(&'static Preset),
    /// A pattern in memory, such as one that a search has found.
    Found(Arc<Pattern>),
    Unsaved(Arc<Unsaved>),
    /// One entry of a list, by its index.
    Listed(Arc<Listing>, usize),
    /// No pattern: the world is made from the rule that the overrides give.
    RuleAlone,
}

/// The patterns of a file that has several.
#[derive(Debug)]
pub struct Listing {
    pub label: String,
    pub entries: Entries,
}

#[derive(Debug)]
pub enum Entries {
    Creatures(CreatureList),
    Zipped { file: PathBuf, names: Vec<PathBuf> },
}

impl Listing {
    pub fn count(&self) -> usize {
        match &self.entries {
            Entries::Creatures(creatures) => creatures.all().len(),
            Entries::Zipped { names, .. } => names.len(),
        }
    }
}

/// An entry of the shelf of unsaved work.
#[derive(Debug)]
pub struct Unsaved {
    pub title: String,
    pub path: PathBuf,
    pub changed_at: SystemTime,
    /// The work itself, if it could not be written to `path`.
    pub in_memory: Option<Arc<Pattern>>,
}

/// How large a world may be.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub memory: MemoryLimit,
    /// The graphics device's, if the world is to be drawn.
    pub device: Option<DrawableLimit>,
}

/// A pattern, with its size and cells spelt out, and its world.
pub struct Opened {
    pub pattern: Pattern,
    pub world: Universe,
    pub notices: Vec<Notice>,
    /// The list that it is from, if the source is one.
    pub listing: Option<Arc<Listing>>,
    /// Whether the source is a rule's table or tree, and so the cells are only noise.
    pub is_rule_file: bool,
}

impl Opened {
    /// `pattern` and its `world`, with no notices.
    pub fn bare(pattern: Pattern, world: Universe) -> Self {
        Self { pattern, world, notices: Vec::new(), listing: None, is_rule_file: false }
    }
}

impl Limits {
    /// Checks that the device, if there is one, can draw such a world.
    pub fn check_drawable(self, size: Size, rule: &Rule) -> Result<(), Problem> {
        Ok(self.device.map_or(Ok(()), |device| device.admit(size, rule))?)
    }
}

/// Whether `text`, which is no pattern, is meant as an exercise of the lab.
fn is_exercise(text: &str) -> bool {
    let has_field = |name| text.split(name).skip(1).any(|rest| rest.trim_start().starts_with(':'));
    has_field("questions") || has_field("summary")
}

impl Source {
    /// Reads the pattern, applies `overrides` and builds the world.
    pub fn open(
        &self,
        host: &dyn Host,
        overrides: &Overrides,
        limits: Limits,
    ) -> Result<Opened, Problem> {
        // A link has no name or lines that a person could look at.
        let is_link = matches!(self, Self::Link(_));
        let named = |problem: Problem| if is_link { problem } else { problem.about(self.label()) };
        let file = self.read(host, overrides.pick.as_deref(), limits.memory).map_err(named)?;
        let (files, in_zip) = (Files(host), file.as_ref().and_then(PatternFile::name_in_zip));
        let path =
            if let Self::File(path) = self { Some(&**path) } else { self.zipped().map(|it| it.0) };
        let tables = files.tables(path);
        let label = path
            .zip(in_zip)
            .map_or(self.label(), |(zip, name)| zip.join(name).display().to_string());
        let in_file = |error: PatternError| {
            if let Some(text) = file.as_ref().map(PatternFile::text).filter(|it| is_exercise(it)) {
                return Problem::of_exercise(text).about(self.label());
            }
            let Some(file) = file.as_ref().filter(|_| !is_link) else { return Problem::new(error) };
            let problem = Problem::new(&error).about(&label);
            match file.locate(&error) {
                Some(span) => problem.pointing_at(file.text(), span),
                None => problem,
            }
        };
        let is_reshaped =
            overrides.size.is_some() || overrides.rule.is_some() || overrides.boundary.is_some();
        let in_options = |error: PatternError| match (error.fault(), &overrides.rule) {
            (Fault::Rule(fault), Some(text)) => {
                Problem::new(fault).about("--rule").pointing_at(text, fault.span.clone())
            }
            (Fault::Setting(fault), _) => Problem::new(fault).about("--set"),
            (Fault::World(_), _) if is_reshaped => Problem::new(error),
            _ => in_file(error),
        };
        let (mut notices, mut overrides) = (Vec::new(), overrides.clone());
        if let Some(text) = &overrides.rule {
            match tables.read(text, || Rule::read_with_grid(text, None)) {
                Ok(reading) => overrides.table = reading.rule.as_table().cloned(),
                // The pattern may bring that table itself.
                Err(_)
                    if file.as_ref().is_some_and(|it| {
                        text.split(':')
                            .next()
                            .is_some_and(|name| it.text().contains(&format!("@RULE {name}")))
                    }) => {}
                Err(error)
                    if matches!(
                        error.fault,
                        RuleFault::NoTable { .. } | RuleFault::BadTable(_)
                    ) =>
                {
                    return Err(in_options(error.into()));
                }
                Err(_) => {}
            }
        }
        let creatures = file.as_ref().map_or(Ok(None), PatternFile::creatures).map_err(in_file)?;
        let pattern_of = |creature: &Creature| creature.pattern(limits.memory);
        let written = match (&file, &creatures, &overrides.pick) {
            (_, Some(list), Some(choice)) => {
                list.pick(choice, &mut notices).and_then(pattern_of).map_err(in_file)?
            }
            (_, None, Some(_)) if in_zip.is_none() => {
                let cause = "this chooses from a list of Lenia creatures or a zip file, and the source is not one";
                return Err(Problem::new(cause).about("--pick"));
            }
            // The first that can be run stands for the list.
            (_, Some(list), None) => {
                let runnable = list.all().iter().map(pattern_of).find(Result::is_ok);
                runnable.unwrap_or_else(|| pattern_of(&list.all()[0])).map_err(in_file)?
            }
            (Some(file), ..) => {
                file.pattern_among(&tables, limits.memory, &mut notices).map_err(in_file)?
            }
            _ if let Some(pattern) = self.in_memory() => pattern.clone(),
            _ if let Some(creature) = self.creature() => pattern_of(creature)?,
            _ => overrides
                .rule_alone(&mut notices)
                .map_err(in_options)?
                .ok_or(Problem::new("no rule was given"))?,
        };
        let mut pattern =
            overrides.apply(written, limits.memory, &mut notices).map_err(in_options)?;
        let size = pattern.world_size().map_err(in_options)?;
        // The device's limit is checked last, since the other errors point at a place in the file.
        if !pattern.boundary.is_open()
            && pattern.rule.check_size(size).and(limits.memory.admit(size, &pattern.rule)).is_ok()
        {
            let blame =
                |fault: Problem| if file.is_some() { fault.about(self.label()) } else { fault };
            limits.check_drawable(size, &pattern.rule).map_err(blame)?;
        }
        let world = pattern.universe(limits.memory).map_err(in_options)?;
        pattern.spell_out().map_err(in_options)?;
        let entries = match (self, file.as_ref().map(PatternFile::choices_in_zip)) {
            (Self::File(file), Some(names @ [_, ..])) => {
                Some(Entries::Zipped { file: file.clone(), names: names.to_vec() })
            }
            _ => creatures.map(Entries::Creatures),
        };
        let listing = entries.map(|entries| Arc::new(Listing { label: self.label(), entries }));
        let is_rule_file = file.as_ref().is_some_and(PatternFile::is_rule_alone);
        Ok(Opened { pattern, world, notices, listing, is_rule_file })
    }

    fn in_memory(&self) -> Option<&Pattern> {
        match self {
            Self::Found(pattern) => Some(pattern),
            Self::Unsaved(entry) => entry.in_memory.as_deref(),
            _ => None,
        }
    }

    pub fn creature(&self) -> Option<&Creature> {
        let Self::Listed(listing, index) = self else { return None };
        let Entries::Creatures(creatures) = &listing.entries else { return None };
        creatures.all().get(*index)
    }

    /// Its zip file and its name in that, if it is an entry of one.
    pub fn zipped(&self) -> Option<(&Path, &Path)> {
        let Self::Listed(listing, index) = self else { return None };
        let Entries::Zipped { file, names } = &listing.entries else { return None };
        Some((file, names.get(*index)?))
    }

    /// What to call it in a message.
    pub fn label(&self) -> String {
        match self {
            Self::File(path) => path.display().to_string(),
            Self::StandardInput => "standard input".to_owned(),
            Self::Pasted(_) => "the pasted text".to_owned(),
            Self::Link(_) => "the link".to_owned(),
            Self::Preset(preset) => preset.id.to_owned(),
            _ if let Some((file, name)) = self.zipped() => {
                format!("{}/{}", file.display(), name.display())
            }
            Self::Listed(listing, index) => format!("{}, number {}", listing.label, index + 1),
            Self::Found(pattern) => format!("the world of {}", pattern.rule),
            Self::Unsaved(entry) => entry.path.display().to_string(),
            Self::RuleAlone => "--rule".to_owned(),
        }
    }

    fn read(
        &self,
        host: &dyn Host,
        pick: Option<&str>,
        limit: MemoryLimit,
    ) -> Result<Option<PatternFile>, Problem> {
        let pick = self.zipped().and_then(|(_, name)| name.to_str()).or(pick);
        let bytes = match self {
            _ if let Some((file, _)) = self.zipped() => &host.read_file(file)?,
            Self::File(path) => &host.read_file(path)?,
            Self::Unsaved(entry) if entry.in_memory.is_none() => &host.read_file(&entry.path)?,
            Self::StandardInput => &host.read_standard_input()?,
            Self::Pasted(text) => text.as_bytes(),
            Self::Link(text) => return link::follow(text, host.presets()).map(Some),
            Self::Preset(preset) => return Ok(Some(preset.file.clone().into())),
            Self::RuleAlone | Self::Listed(..) | Self::Found(_) | Self::Unsaved(_) => {
                return Ok(None);
            }
        };
        let file = PatternFile::decode_choosing(bytes, pick, limit)?;
        let is_link = Link::is_meant_by(file.text());
        Ok(Some(if is_link { link::follow(file.text(), host.presets())? } else { file }))
    }
}
