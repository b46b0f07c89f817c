//! The guided lab: one file for each exercise under `assets/lab`. No file holds an answer.

mod ask;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;

use cellarium_engine::Boundary;
use cellarium_formats::RonFile;
use cellarium_session::{Edit, Preset, Scene, Source, tools::Symmetry};
use include_dir::{Dir, File, include_dir};
use ron::{extensions::Extensions, value::RawValue};
use serde::{Deserialize, Deserializer, de::Error};

pub(crate) use self::ask::{Ask, Finding};

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/lab");

static EXERCISES: LazyLock<Vec<Exercise>> =
    LazyLock::new(|| FILES.files().filter_map(of_file).collect());

/// A few questions on one theme.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Exercise {
    /// Its file's name, without the number that sets its place.
    #[serde(skip)]
    pub(crate) id: &'static str,
    pub(crate) title: String,
    pub(crate) summary: String,
    pub(crate) questions: Vec<Question>,
}

/// A world, and something to predict about it. A random world gets a new seed each time.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Question {
    pub(crate) text: String,
    pub(crate) ask: Ask,
    /// Shown with the result.
    pub(crate) lesson: String,
    #[serde(deserialize_with = "pattern")]
    world: Preset,
    /// Boundaries to run beside the world's own.
    #[serde(default, deserialize_with = "boundaries")]
    against: Vec<Boundary>,
    /// If the person draws the start, the symmetry of their brush.
    pub(crate) drawn_with: Option<Symmetry>,
}

fn of_file(file: &'static File) -> Option<Exercise> {
    let name = file.path().file_stem()?.to_str()?;
    let id = name.trim_start_matches(|mark: char| mark.is_ascii_digit()).trim_start_matches('-');
    Some(Exercise { id, ..read(file.contents()).ok()? })
}

fn read(bytes: &[u8]) -> ron::error::SpannedResult<Exercise> {
    ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME).from_bytes(bytes)
}

fn pattern<'de, D: Deserializer<'de>>(from: D) -> Result<Preset, D::Error> {
    let file = RonFile::decode(Box::<RawValue>::deserialize(from)?.get_ron().as_bytes())
        .map_err(Error::custom)?;
    let pattern = file.pattern(&mut Vec::new()).map_err(Error::custom)?;
    Ok(Preset { id: "lab", shelf: "lab", file, pattern })
}

fn boundaries<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Boundary>, D::Error> {
    let names = Vec::<String>::deserialize(from)?;
    names.iter().map(|name| name.parse().map_err(Error::custom)).collect()
}

/// Every exercise, in the order of their files' names.
pub(crate) fn exercises() -> &'static [Exercise] {
    &EXERCISES
}

impl Question {
    /// The edit that loads its world.
    pub(crate) fn set_up(&'static self) -> Edit {
        Edit::SetUp(&self.world, &self.against)
    }

    /// Whether `scene` is this question's world. Its cells and its rule may have been edited.
    pub(crate) fn is_set_up_in(&self, scene: &Scene) -> bool {
        matches!(scene.source, Source::Preset(preset) if std::ptr::eq(preset, &self.world))
            && scene.now.world.size() == self.world.pattern.size
    }
}
