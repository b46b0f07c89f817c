//! The guided lab: one file for each exercise, under `assets/lab` or from a teacher. No file holds an answer.

mod ask;
#[cfg(test)]
mod tests;

use std::sync::{Arc, LazyLock};

use cellarium_engine::{Boundary, Dimensions, Family, MemoryLimit};
use cellarium_formats::{Link, Pattern, PatternError, RonFile};
use cellarium_session::{Edit, Problem, Scene, Source, tools::Symmetry};
use include_dir::{Dir, File, include_dir};
use ron::{extensions::Extensions, value::RawValue};
use serde::{Deserialize, Deserializer, de::Error};

pub(crate) use self::ask::{Ask, Finding};

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/lab");

static EXERCISES: LazyLock<Vec<Arc<Exercise>>> =
    LazyLock::new(|| FILES.files().filter_map(of_file).map(Arc::new).collect());

/// The limits on an exercise, which may come from a stranger's link.
const MOST_BYTES: usize = 256 << 10;
const MOST_QUESTIONS: usize = 50;
const MOST_CELLS: u128 = 512 * 512;

/// A few questions on one theme.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Exercise {
    /// If it is built in, its file's name without the number that sets its place.
    #[serde(skip)]
    pub(crate) id: Option<&'static str>,
    #[serde(skip)]
    text: String,
    pub(crate) title: String,
    #[serde(default)]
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
    #[serde(default)]
    pub(crate) lesson: String,
    #[serde(deserialize_with = "pattern")]
    world: Arc<Pattern>,
    /// Boundaries to run beside the world's own.
    #[serde(default, deserialize_with = "boundaries")]
    against: Vec<Boundary>,
    /// If the person draws the start, the symmetry of their brush.
    pub(crate) drawn_with: Option<Symmetry>,
}

fn of_file(file: &'static File) -> Option<Exercise> {
    let name = file.path().file_stem()?.to_str()?;
    let id = name.trim_start_matches(|mark: char| mark.is_ascii_digit()).trim_start_matches('-');
    Some(Exercise { id: Some(id), ..Exercise::read(file.contents_utf8()?).ok()? })
}

impl Exercise {
    pub(crate) fn read(text: &str) -> Result<Self, Problem> {
        let blame = |cause: String| Problem::new(format!("this exercise can't be opened: {cause}"));
        if text.len() > MOST_BYTES {
            return Err(blame(format!("it is over {} KiB", MOST_BYTES >> 10)));
        }
        let options = ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME);
        let read = options.from_str::<Self>(text);
        let exercise =
            read.map_err(|error| blame(format!("line {}: {}", error.span.start.line, error.code)))?;
        if !(1..=MOST_QUESTIONS).contains(&exercise.questions.len()) {
            return Err(blame(format!("it must have 1 to {MOST_QUESTIONS} questions")));
        }
        for (number, question) in (1..).zip(&exercise.questions) {
            question.check().map_err(|cause| blame(format!("question {number}: {cause}")))?;
        }
        Ok(Self { text: text.to_owned(), ..exercise })
    }

    pub(crate) fn link(&self) -> Result<Link, PatternError> {
        self.id.map_or_else(|| Link::to_exercise(&self.text), |id| Ok(Link::Lab(id.to_owned())))
    }
}

fn pattern<'de, D: Deserializer<'de>>(from: D) -> Result<Arc<Pattern>, D::Error> {
    let file = RonFile::decode(Box::<RawValue>::deserialize(from)?.get_ron().as_bytes());
    file.and_then(|file| file.pattern(&mut Vec::new())).map(Arc::new).map_err(Error::custom)
}

fn boundaries<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Boundary>, D::Error> {
    let names = Vec::<String>::deserialize(from)?;
    names.iter().map(|name| name.parse().map_err(Error::custom)).collect()
}

/// Every exercise, in the order of their files' names.
pub(crate) fn exercises() -> &'static [Arc<Exercise>] {
    &EXERCISES
}

impl Question {
    fn check(&self) -> Result<(), Problem> {
        let Pattern { rule, size, boundary, generation, .. } = &*self.world;
        let is_board = rule.family() == Family::LifeLike
            && rule.dimensions() == Dimensions::Two
            && (!boundary.is_open() && *generation == 0);
        let size = size.filter(|size| is_board && size.volume() <= MOST_CELLS).ok_or(Problem::new(
            "its world must be 2D and life-like, with edges, at generation 0, and with a `size` of at most 512x512",
        ))?;
        self.world.universe(MemoryLimit::DEFAULT)?;
        self.against.iter().try_for_each(|&other| rule.check_edges(other, Some(size)))?;
        self.ask.check(size, !self.against.is_empty()).map_err(Problem::new)
    }

    /// The edit that loads its world.
    pub(crate) fn set_up(&self) -> Edit {
        Edit::SetUp(self.world.clone(), self.against.clone())
    }

    /// Whether `scene` is this question's world. Its cells and its rule may have been edited.
    pub(crate) fn is_set_up_in(&self, scene: &Scene) -> bool {
        matches!(&scene.source, Source::Found(world) if Arc::ptr_eq(world, &self.world))
            && scene.now.world.size() == self.world.size
    }
}
