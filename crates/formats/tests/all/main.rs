//! Pattern files, from bytes to stepped worlds and back.
#![cfg(test)]

mod known_answers;
mod reading;
mod saving;

use cellarium_engine::{MemoryLimit, Stepper, World};
use cellarium_formats::{Pattern, PatternError, RonFile};

fn pattern(text: &str) -> Pattern {
    RonFile::decode(text.as_bytes()).unwrap().pattern(&mut Vec::new()).unwrap()
}

fn try_world(bytes: &[u8]) -> Result<World, PatternError> {
    RonFile::decode(bytes)?.pattern(&mut Vec::new())?.world(MemoryLimit::from_bytes(64 << 20))
}

fn world(text: &str) -> World {
    try_world(text.as_bytes()).unwrap()
}

fn after(generations: u64, mut world: World) -> World {
    let mut stepper = Stepper::default();
    (0..generations).for_each(|_| stepper.step(&mut world));
    world
}

fn live_cells(world: &World) -> Vec<[u32; 3]> {
    let cells = world.size().region().cells();
    cells.filter(|&cell| world.cells().get(cell) > 0).map(|cell| cell.to_array()).collect()
}
