//! `cellarium run`.

use std::{io, num::NonZeroU64, path::PathBuf};

use clap::Args;

use super::{
    check_output, is_still_read,
    print::{Format, Printer},
    world::{Runner, WorldArgs},
};
use crate::{disk, problem::Problem};

const EXAMPLES: &str = "\
Examples:
  cellarium run pyroclastic -n 100
  cellarium run --rule Life --size 20x10 --random 0.3 -n 4 --every 1 --print board
  cellarium run coral -n 200 --every 10 --print csv > coral.csv
  cellarium run mine.ron -n 500 -o later.ron";

/// Step a world and print it. Needs no display and no GPU
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Run {
    /// Generations to advance
    #[arg(short = 'n', long, value_name = "N", default_value_t = 0)]
    generations: u64,
    /// Print the start and every Kth generation, as well as the last
    #[arg(long, value_name = "K")]
    every: Option<NonZeroU64>,
    /// What to print
    #[arg(long, value_enum, default_value_t = Format::Summary)]
    print: Format,
    /// Save the last generation as a .ron file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    world: WorldArgs,
}

impl Run {
    pub(super) fn execute(self) -> Result<(), Problem> {
        self.output.as_deref().map_or(Ok(()), |path| check_output(path, "ron"))?;
        let opened = self.world.open(&self.world.source()?, None)?;
        let mut world = opened.world;
        let mut runner = Runner::new(self.generations);
        let mut printer = Printer::new(self.print, io::BufWriter::new(io::stdout().lock()));
        let mut left = self.generations;
        let mut stride = if self.every.is_some() { 0 } else { left };
        loop {
            runner.advance(&mut world, stride);
            left -= stride;
            let is_read = is_still_read(runner.aside(|| printer.print(&world, runner.stepping())))?;
            if left == 0 || !is_read {
                break;
            }
            stride = self.every.map_or(left, |every| every.get().min(left));
        }
        let Some(path) = &self.output else { return Ok(()) };
        // If the reader went away early, the file is still owed its generations.
        runner.advance(&mut world, left);
        drop(runner);
        disk::save_pattern(path, &opened.pattern.with_world(&world))
    }
}
