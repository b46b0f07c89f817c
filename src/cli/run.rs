//! `cellarium run`.

use std::{io, num::NonZeroU64, path::PathBuf};

use cellarium_engine::{Boundary, Cycle, MemoryLimit, Universe, WorldError};
use cellarium_formats::{Overrides, Pattern};
use cellarium_session::{Algorithm, Opened, Problem};
use clap::{Args, ValueEnum};

use super::{
    is_still_read,
    output::Output,
    print::{Format, Moment, Printer, Settling},
    runner::Runner,
    world::WorldArgs,
};
use crate::{files::Settings, links::PageAddress, platform};

/// The most generations that `--until-stable` waits, unless `-n` says otherwise.
const STABLE_LIMIT: u64 = 1_000_000;

const EXAMPLES: &str = "\
Examples:
  cellarium run pyroclastic -n 100
  cellarium run --rule Life --size 20x10 --random 0.3 -n 4 --every 1 --print board
  cellarium run coral -n 200 --every 10 --print csv > coral.csv
  cellarium run gun.rle -n 500 -o later.ron
  cellarium run coral --rule 5-8/6,7,9/4/M --print link
  cellarium run coral -n 60 -o coral.stl
  cellarium run acorn -n 10^12 -o far.mc
  cellarium run --rule Life --size 15x15 --boundary all --until-stable --trials 20";

/// Step a world and print it. Needs no display and no graphics driver
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct RunArgs {
    /// Generations to advance, such as 500, 10^12 or 2^40 [default: 0, or at most 1,000,000 with --until-stable]
    #[arg(short = 'n', long, value_name = "N", value_parser = generations)]
    generations: Option<u64>,
    /// Stop when the very same board comes again, and say since when and with what period
    #[arg(long)]
    until_stable: bool,
    /// Repeat a random start over N seeds, from its own upwards
    #[arg(long, value_name = "N", conflicts_with = "output", value_parser = one_or_more)]
    trials: Option<NonZeroU64>,
    /// Print the start and every Kth generation, as well as the last
    #[arg(long, value_name = "K", value_parser = one_or_more)]
    every: Option<NonZeroU64>,
    /// What to print
    #[arg(long, value_enum, default_value_t = Format::Summary)]
    print: Format,
    /// The channel of a formula that --print board prints [default: the first]
    #[arg(long, value_name = "NAME")]
    channel: Option<String>,
    /// The page that --print link points to [default: the window's setting, or http://localhost:8080/]
    #[arg(long, value_name = "ADDRESS")]
    page: Option<PageAddress>,
    /// Save the last generation as .ron, .rle, .mc, .cells, .rle3 or .csv, or as a model: .vox, .stl or .glb.
    /// The model of a 2D world is its space-time
    #[arg(short, long, value_name = "FILE", allow_hyphen_values = true)]
    output: Option<PathBuf>,
    /// How to step open space. The cells are the same either way, so this is for benchmarks
    #[arg(long, value_enum, default_value_t = AlgorithmName::Auto)]
    algorithm: AlgorithmName,
    #[command(flatten)]
    world: WorldArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum AlgorithmName {
    /// Whichever is found to be faster as the pattern runs
    Auto,
    /// Every generation in turn
    Blocks,
    /// Leaps of a power of two
    Hashlife,
}

impl AlgorithmName {
    fn choice_for(self, world: &Universe) -> Result<Algorithm, Problem> {
        match self {
            Self::Auto => Ok(Algorithm::Auto),
            Self::Blocks => Ok(Algorithm::Blocks),
            Self::Hashlife if world.can_leap() => Ok(Algorithm::HashLife),
            Self::Hashlife => {
                Err(Problem::new(WorldError::UnsuitedToHashLife).about("--algorithm"))
            }
        }
    }
}

pub(super) fn generations(text: &str) -> Result<u64, &'static str> {
    cellarium_session::words::read_count(text)
        .ok_or("use a whole number below the limit of 2^64, such as 500 or 10^12")
}

fn one_or_more(text: &str) -> Result<NonZeroU64, &'static str> {
    generations(text).ok().and_then(NonZeroU64::new).ok_or("use a whole number from 1 up")
}

/// How a run ended.
struct End {
    /// Its cycle, if one was looked for and found.
    fate: Option<Cycle>,
    /// Whether anyone is still reading the output, or why it could not be printed.
    is_still_read: Result<bool, Problem>,
    /// Why it could not reach its last generation.
    stop: Option<WorldError>,
}

impl RunArgs {
    pub(super) fn execute(mut self) -> Result<(), Problem> {
        let tries_all = self.world.take_all_boundaries();
        if tries_all && self.output.is_some() {
            let cause = "-o saves one world, and --boundary all makes several; name one boundary";
            return Err(Problem::new(cause));
        }
        let output = self.output.as_deref().map(Output::named).transpose()?;
        let Opened { mut pattern, world, .. } = self.world.open(&self.world.source()?, None)?;
        output.iter().try_for_each(|output| output.check(&world))?;
        let memory = self.world.limits(None).memory;
        let boundaries =
            if tries_all { every_boundary(&mut pattern)? } else { vec![world.boundary()] };
        let first_seed = self.first_seed(&pattern)?;
        let trials = self.trials.map_or(1, NonZeroU64::get);
        let runs = (boundaries.len() as u64).saturating_mul(trials);
        let device = self.world.device.unwrap_or_default().choice_for(&world)?;
        let algorithm = self.algorithm.choice_for(&world)?;
        let mut runner = Runner::new(
            device,
            algorithm,
            (!self.until_stable).then(|| self.limit().saturating_mul(runs)),
        );
        let mut printer = Printer::new(
            self.print,
            self.channel(&pattern)?,
            self.page()?,
            io::BufWriter::new(io::stdout().lock()),
        );
        // The world that was opened serves a lone run, so that no second copy is kept.
        let mut opened = Some(world).filter(|_| runs == 1 && !tries_all);
        for boundary in boundaries {
            let mut fates = Vec::new();
            for trial in 0..trials {
                let seed = first_seed.map(|first| first.wrapping_add(trial));
                pattern.boundary = boundary;
                seed.map_or(Ok(()), |seed| pattern.reseed(seed))?;
                let mut world = opened.take().map_or_else(|| pattern.universe(memory), Ok)?;
                let start =
                    output.filter(|output| output.needs_start(&world)).map(|_| world.clone());
                let End { fate, is_still_read, stop } =
                    self.follow(&mut world, (&pattern, seed), &mut runner, &mut printer);
                if let Some(output) = output {
                    output.save(&pattern, (start, device), &world, memory)?;
                }
                if let Some(cause) = stop {
                    let last = world.generation();
                    return Err(Problem::new(format!("stopped at generation {last}: {cause}")));
                }
                if !is_still_read? {
                    return Ok(());
                }
                fates.extend(self.until_stable.then_some(fate));
            }
            if self.trials.is_some() && self.until_stable {
                is_still_read(runner.aside(|| printer.remark(&settling_times(boundary, &fates))))?;
            }
        }
        Ok(())
    }

    /// The number of the channel to print.
    fn channel(&self, pattern: &Pattern) -> Result<usize, Problem> {
        let found = match (&self.channel, pattern.rule.as_formula()) {
            (None, _) => Ok(0),
            (Some(name), Some(formula)) => formula.channel_named(name).map_err(Problem::new),
            (Some(_), None) => {
                Err(Problem::new("this names a channel of a formula, and the rule is not one"))
            }
        };
        found.map_err(|problem| problem.about("--channel"))
    }

    fn page(&self) -> Result<PageAddress, Problem> {
        match (&self.page, platform::home()) {
            (Some(page), _) => Ok(page.clone()),
            (None, Some(home)) if self.print == Format::Link => Settings::page_address(&home),
            (None, _) => Ok(PageAddress::default()),
        }
    }

    fn limit(&self) -> u64 {
        self.generations.unwrap_or(if self.until_stable { STABLE_LIMIT } else { 0 })
    }

    /// The seed of the first trial, which is the start's own. Without trials, the start is left alone.
    fn first_seed(&self, pattern: &Pattern) -> Result<Option<u64>, Problem> {
        let own = pattern.first_seed();
        if self.trials.is_some() && own.is_none() {
            return Err(Problem::new("none of these cells are random, so every trial would be the same; add --random 0.3").about("--trials"));
        }
        Ok(self.trials.and(own))
    }

    /// Takes `world` to its last generation, printing as asked.
    fn follow(
        &self,
        world: &mut Universe,
        (pattern, seed): (&Pattern, Option<u64>),
        runner: &mut Runner,
        printer: &mut Printer<impl io::Write>,
    ) -> End {
        let (mut left, mut fate, mut stop, earlier) = (self.limit(), None, None, runner.stepping());
        if self.until_stable {
            // Where the run ends is known only in hindsight, so printing on the way takes a second pass.
            let start = self.every.map(|_| world.clone());
            match runner.find_cycle(world, left) {
                Ok(cycle) => fate = cycle,
                Err(cause) => stop = Some(cause),
            }
            left = start.map_or(0, |start| {
                std::mem::replace(world, start).generation() - world.generation()
            });
        }
        printer.begin_run();
        let mut stride = if self.every.is_some() { 0 } else { left };
        loop {
            left -= stride;
            if let Err(cause) = runner.advance(world, stride) {
                (left, stop) = (0, Some(cause));
            }
            let settling = match (self.until_stable, left) {
                (false, _) => Settling::NotAsked,
                (true, 0) => Settling::Ended(fate),
                (true, _) => Settling::Underway,
            };
            let (stepping, is_on_gpu) = (runner.stepping() - earlier, runner.is_on_gpu(world));
            let moment = Moment { pattern, world, stepping, is_on_gpu, seed, settling };
            let print = |()| is_still_read(runner.aside(|| printer.print(&moment)));
            let is_still_read = self.print.check(&moment).and_then(print);
            if left == 0 || !matches!(is_still_read, Ok(true)) {
                // If printing ended early, the world is still stepped to the end for the file.
                let owed = if self.output.is_some() { left } else { 0 };
                let stop = stop.or(runner.advance(world, owed).err());
                return End { fate, is_still_read, stop };
            }
            stride = self.every.map_or(left, |every| every.get().min(left));
        }
    }
}

/// The finite boundaries that suit `pattern`, which is given a size if it is open.
fn every_boundary(pattern: &mut Pattern) -> Result<Vec<Boundary>, Problem> {
    if pattern.boundary.is_open() {
        let edges = Overrides { boundary: Some(Boundary::Torus), ..Overrides::default() };
        *pattern = edges.apply(pattern.clone(), MemoryLimit::DEFAULT, &mut Vec::new())?;
    }
    let size = pattern.world_size()?;
    let applies = |&boundary: &Boundary| pattern.rule.check_edges(boundary, Some(size)).is_ok();
    Ok(Boundary::ALL.iter().copied().filter(applies).collect())
}

fn settling_times(boundary: Boundary, fates: &[Option<Cycle>]) -> String {
    let mut times: Vec<_> = fates.iter().flatten().map(|cycle| cycle.settled_at).collect();
    times.sort_unstable();
    let (settled, trials) = (times.len(), fates.len());
    let (Some(first), Some(last)) = (times.first(), times.last()) else {
        return format!("{boundary}: none of {trials} trials settled");
    };
    let median = (times[(settled - 1) / 2] as f64 + times[settled / 2] as f64) / 2.0;
    let mean = times.iter().map(|&time| time as f64).sum::<f64>() / settled as f64;
    format!(
        "{boundary}: {settled} of {trials} trials settled, at generations {first} to {last}; median {median}, mean {mean:.1}"
    )
}
