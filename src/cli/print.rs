//! The ways that `run` prints a world.

use std::{
    io::{self, Write},
    time::Duration,
};

use cellarium_engine::{Dimensions, World};
use clap::ValueEnum;
use indicatif::HumanCount;
use serde::Serialize;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum Format {
    /// A few lines for a person
    Summary,
    /// The state of every cell
    Board,
    /// One object a line
    Json,
    /// The same fields under a header
    Csv,
}

/// The fields of `json` and `csv`, which spell the size differently.
#[derive(Serialize)]
struct Record<Size> {
    generation: u64,
    rule: String,
    size: Size,
    boundary: String,
    population: u64,
    step_seconds: f64,
}

impl<Size> Record<Size> {
    fn new(world: &World, size: Size, stepping: Duration) -> Self {
        Self {
            generation: world.generation(),
            rule: world.rule().to_string(),
            size,
            boundary: world.boundary().to_string(),
            population: world.cells().population(),
            step_seconds: stepping.as_secs_f64(),
        }
    }
}

/// Prints one generation after another.
pub(super) struct Printer<W> {
    format: Format,
    out: W,
    is_first: bool,
}

impl<W: Write> Printer<W> {
    pub(super) fn new(format: Format, out: W) -> Self {
        Self { format, out, is_first: true }
    }

    /// Prints `world`, which has taken `stepping` to reach.
    pub(super) fn print(&mut self, world: &World, stepping: Duration) -> io::Result<()> {
        match self.format {
            Format::Summary => self.summary(world, stepping)?,
            Format::Board => self.board(world)?,
            Format::Json => {
                writeln!(
                    self.out,
                    "{}",
                    serde_json::to_string(&Record::new(world, world.size().sides(), stepping))?
                )?;
            }
            Format::Csv => {
                let mut csv =
                    csv::WriterBuilder::new().has_headers(self.is_first).from_writer(Vec::new());
                csv.serialize(Record::new(world, world.size().to_string(), stepping))?;
                csv.flush()?;
                self.out.write_all(csv.get_ref())?;
            }
        }
        self.is_first = false;
        self.out.flush()
    }

    fn summary(&mut self, world: &World, stepping: Duration) -> io::Result<()> {
        if self.is_first {
            let name = world.rule().name().map(|name| format!(" ({name})")).unwrap_or_default();
            writeln!(
                self.out,
                "Rule {}{name} in a {} {}",
                world.rule(),
                world.size(),
                world.boundary()
            )?;
        }
        let population = HumanCount(world.cells().population());
        write!(self.out, "Generation {}: population {population}", HumanCount(world.generation()))?;
        match stepping {
            Duration::ZERO => writeln!(self.out),
            _ => writeln!(self.out, ", after {stepping:.1?} of stepping"),
        }
    }

    fn board(&mut self, world: &World) -> io::Result<()> {
        writeln!(self.out, "Generation {}:", world.generation())?;
        let extent = world.size().extent();
        for row in world.size().region().rows() {
            for x in 0..extent.x {
                let after = if x + 1 == extent.x { '\n' } else { ' ' };
                write!(self.out, "{}{after}", world.cells().get(row.with_x(x)))?;
            }
            if row.y + 1 == extent.y && world.size().dimensions() == Dimensions::Three {
                writeln!(self.out)?;
            }
        }
        Ok(())
    }
}
