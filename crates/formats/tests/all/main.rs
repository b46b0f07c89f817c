//! Pattern files, from bytes to stepped worlds and back.
#![cfg_attr(test, allow(clippy::disallowed_methods, reason = "tests may use files and threads"))]
#![cfg(test)]

mod any_bytes;
mod birth_on_0;
mod continuous;
mod doubts;
mod elements;
mod exporting;
mod formulas;
mod golly;
mod importing;
mod known_answers;
mod later_golly;
mod lenia;
mod mcell;
mod misreading;
mod models;
mod pictures;
mod reading;
mod saving;
mod solids;
mod tables;
mod trees;

use cellarium_engine::{MemoryLimit, Plane, Stepper, Universe, World};
use cellarium_formats::{Notice, Pattern, PatternError, PatternFile, RonFile};

fn pattern(text: &str) -> Pattern {
    RonFile::decode(text.as_bytes()).unwrap().pattern(&mut Vec::new()).unwrap()
}

fn try_world(bytes: &[u8]) -> Result<World, PatternError> {
    finite(&RonFile::decode(bytes)?.pattern(&mut Vec::new())?)
}

fn finite(pattern: &Pattern) -> Result<World, PatternError> {
    Ok(pattern.universe(MemoryLimit::from_bytes(64 << 20))?.finite().unwrap().clone())
}

fn world(text: &str) -> World {
    try_world(text.as_bytes()).unwrap()
}

fn after(generations: u64, world: World) -> World {
    later(generations, world.into()).finite().unwrap().clone()
}

fn live_cells(world: &World) -> Vec<[u32; 3]> {
    let cells = world.size().region().cells();
    cells.filter(|&cell| world.cells().get(cell) > 0).map(|cell| cell.to_array()).collect()
}

/// A file in any format: its pattern, its world and its notices.
fn try_open(bytes: impl AsRef<[u8]>) -> Result<(Pattern, Universe, Vec<Notice>), PatternError> {
    let mut notices = Vec::new();
    let pattern = PatternFile::decode(bytes.as_ref(), MemoryLimit::DEFAULT)?
        .pattern(MemoryLimit::DEFAULT, &mut notices)?;
    let world = pattern.universe(MemoryLimit::DEFAULT)?;
    Ok((pattern, world, notices))
}

fn universe(text: &str) -> Universe {
    try_open(text).unwrap_or_else(|error| panic!("{text}: {error}")).1
}

/// Checks that `text` is refused for `cause`, at `place`.
fn assert_refused(text: &str, cause: &str, place: &str) {
    let error = try_open(text).unwrap_err();
    let span =
        PatternFile::decode(text.as_bytes(), MemoryLimit::DEFAULT).unwrap().locate(&error).unwrap();
    assert!(error.to_string().contains(cause), "{error}");
    assert!(text[span.start - 1..span.end + 1].contains(place), "{text}: {}", &text[span]);
}

fn later(generations: u64, mut world: Universe) -> Universe {
    let mut stepper = Stepper::default();
    (0..generations).for_each(|_| stepper.advance(&mut world).unwrap());
    world
}

/// The cells of a 2D world, wherever they are.
fn shape(world: &Universe) -> Plane {
    world.cut_out(world.census().area().unwrap_or_default(), MemoryLimit::DEFAULT).unwrap()
}
