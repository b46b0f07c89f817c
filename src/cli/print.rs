//! The ways that `run` prints a world.

use std::{
    collections::BTreeMap,
    fmt::Display,
    io::{self, Write},
    time::Duration,
};

use bevy::math::I64Vec2;
use cellarium_engine::{Cycle, Dimensions, Universe};
use cellarium_formats::{Link, Pattern, PatternError};
use cellarium_session::{Problem, words};
use clap::ValueEnum;
use indicatif::HumanCount;
use serde::Serialize;

use crate::links::{PageAddress, link_to};

/// The most cells that a board of an open world may have, which is as many as a file can hold.
const LARGEST_BOARD: u128 = 1 << 28;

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
    /// An address that opens the world in the page
    Link,
}

impl Format {
    /// Checks that `world` can be printed. A few cells far apart would make an endless board.
    pub(super) fn check(self, &Moment { pattern, world, .. }: &Moment) -> Result<(), Problem> {
        if self == Self::Link
            && let Err(cause) = link_of(pattern, world)
        {
            return Err(Problem::new(format!(
                "{cause}; save it with -o as .ron, or link to an earlier generation"
            )));
        }
        let area = || world.open()?.cells().bounds();
        if self == Self::Board && area().is_some_and(|area| area.volume() > LARGEST_BOARD) {
            let (size, limit) = (size_text(world), HumanCount(LARGEST_BOARD as u64));
            return Err(Problem::new(format!(
                "the cells span {size}, past the limit of {limit} cells on a board; save them with -o as .rle or .mc"
            )));
        }
        Ok(())
    }
}

fn link_of(pattern: &Pattern, world: &Universe) -> Result<Link, PatternError> {
    match world.generation() == pattern.generation {
        true => link_to(pattern),
        false => link_to(&pattern.clone().with_universe(world)),
    }
}

/// The sides of a finite world, or of the box around the cells of an open one.
pub(super) fn sides(world: &Universe) -> Vec<i64> {
    match world.size() {
        Some(size) => size.sides().into_iter().map(i64::from).collect(),
        None => world.census().area().unwrap_or_default().extent.to_array().to_vec(),
    }
}

fn size_text(world: &Universe) -> String {
    sides(world).iter().map(i64::to_string).collect::<Vec<_>>().join("x")
}

/// The sum of the cells' values, if they have values.
fn mass(world: &Universe) -> Option<f64> {
    world.continuous().map(|world| world.cells().mass())
}

/// How many cells there are of each material, if they hold materials.
fn counts(world: &Universe) -> Option<BTreeMap<String, u64>> {
    let (table, cells) = world.elements().map(|world| (world.materials(), world.cells()))?;
    let named = |(stuff, count)| (table.name_of(stuff), count);
    Some(table.counts(cells).into_iter().map(named).collect())
}

/// The total of each channel, if it is under a formula.
fn sums(world: &Universe) -> Option<BTreeMap<String, f64>> {
    Some(world.formula()?.sums().map(|(name, sum)| (name.to_owned(), sum)).collect())
}

/// The same in one line.
fn sums_text(world: &Universe, after_name: &str, between: &str) -> Option<String> {
    let items = world
        .formula()?
        .sums()
        .map(|(name, sum)| format!("{name}{after_name}{}", (sum * 1e4).round() / 1e4));
    Some(items.collect::<Vec<_>>().join(between))
}

/// Those of `counts` that are not 0, in one line.
fn counts_text(counts: &BTreeMap<String, u64>, after_name: &str, between: &str) -> String {
    let present = counts.iter().filter(|&(_, &count)| count > 0);
    let items = present.map(|(name, count)| format!("{name}{after_name}{count}"));
    items.collect::<Vec<_>>().join(between)
}

/// One generation of one run.
pub(super) struct Moment<'a> {
    /// What the world has grown from.
    pub(super) pattern: &'a Pattern,
    pub(super) world: &'a Universe,
    /// The time that this run has spent stepping.
    pub(super) stepping: Duration,
    pub(super) is_on_gpu: bool,
    /// The seed, if the run is one of several trials.
    pub(super) seed: Option<u64>,
    pub(super) settling: Settling,
}

/// How far `--until-stable` has got.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Settling {
    NotAsked,
    Underway,
    /// With the cycle, unless the generations ran out first.
    Ended(Option<Cycle>),
}

/// The fields of `json` and `csv`, which spell the size, the counts and the sums differently.
#[derive(Serialize)]
struct Record<Size, Counts, Sums> {
    generation: u64,
    rule: String,
    size: Size,
    boundary: String,
    population: u128,
    step_seconds: f64,
    /// Only in `json`, so that the columns of `csv` stay where programs expect them.
    #[serde(skip_serializing_if = "Option::is_none")]
    device: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    seed: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    mass: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    counts: Option<Counts>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sums: Option<Sums>,
    /// These two are absent unless asked for, and null until found.
    #[serde(skip_serializing_if = "Option::is_none")]
    settled_at: Option<Option<u64>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    period: Option<Option<u64>>,
}

impl<Size, Counts, Sums> Record<Size, Counts, Sums> {
    fn new(moment: &Moment, size: Size, counts: Option<Counts>, sums: Option<Sums>) -> Self {
        let Moment { world, stepping, seed, settling, .. } = *moment;
        let cycle = match settling {
            Settling::NotAsked => None,
            Settling::Underway => Some(None),
            Settling::Ended(cycle) => Some(cycle),
        };
        Self {
            generation: world.generation(),
            rule: world.rule().to_string(),
            size,
            boundary: world.boundary().to_string(),
            population: world.population(),
            step_seconds: stepping.as_secs_f64(),
            device: None,
            seed,
            counts,
            sums,
            mass: mass(world),
            settled_at: cycle.map(|cycle| cycle.map(|cycle| cycle.settled_at)),
            period: cycle.map(|cycle| cycle.map(|cycle| cycle.period)),
        }
    }
}

/// Prints one generation after another.
pub(super) struct Printer<W> {
    format: Format,
    /// Of a formula, the channel that a board shows.
    channel: usize,
    page: PageAddress,
    out: W,
    is_first: bool,
    is_new_run: bool,
}

impl<W: Write> Printer<W> {
    pub(super) fn new(format: Format, channel: usize, page: PageAddress, out: W) -> Self {
        Self { format, channel, page, out, is_first: true, is_new_run: true }
    }

    pub(super) fn begin_run(&mut self) {
        self.is_new_run = true;
    }

    /// Prints a line for a person, and keeps it out of any output that a program reads.
    pub(super) fn remark(&mut self, line: &str) -> io::Result<()> {
        match self.format {
            Format::Summary => writeln!(self.out, "{line}").and_then(|()| self.out.flush()),
            _ => writeln!(io::stderr(), "{line}"),
        }
    }

    pub(super) fn print(&mut self, moment: &Moment) -> io::Result<()> {
        let world = moment.world;
        match self.format {
            Format::Summary => self.summary(moment)?,
            Format::Board => self.board(world)?,
            Format::Link => {
                let link = link_of(moment.pattern, world).map_err(io::Error::other)?;
                writeln!(self.out, "{}", self.page.with(&link))?;
            }
            Format::Json => {
                let device = Some(if moment.is_on_gpu { "gpu" } else { "cpu" });
                let record = Record {
                    device,
                    ..Record::new(moment, sides(world), counts(world), sums(world))
                };
                writeln!(self.out, "{}", serde_json::to_string(&record)?)?;
            }
            Format::Csv => {
                let mut csv =
                    csv::WriterBuilder::new().has_headers(self.is_first).from_writer(Vec::new());
                let counts = counts(world).map(|counts| counts_text(&counts, "=", " "));
                csv.serialize(Record::new(
                    moment,
                    size_text(world),
                    counts,
                    sums_text(world, "=", " "),
                ))?;
                csv.flush()?;
                self.out.write_all(csv.get_ref())?;
            }
        }
        (self.is_first, self.is_new_run) = (false, false);
        if let (Settling::Ended(cycle), Format::Summary | Format::Board) =
            (moment.settling, self.format)
        {
            self.out.flush()?;
            self.remark(&words::fate(cycle, world.population()))?;
        }
        self.out.flush()
    }

    fn summary(
        &mut self,
        &Moment { world, stepping, seed, is_on_gpu, .. }: &Moment,
    ) -> io::Result<()> {
        if self.is_new_run {
            let seed = seed.map(|seed| format!(", from seed {seed}")).unwrap_or_default();
            let name = world.rule().name().map(|name| format!(" ({name})")).unwrap_or_default();
            let finite = |size| format!("a {size} {}", world.boundary());
            let open =
                world.boundary().corridor().map_or("open space".to_owned(), |it| format!("a {it}"));
            let place = world.size().map_or(open, finite);
            writeln!(self.out, "Rule {}{name} in {place}{seed}", world.rule())?;
        }
        let population = words::count(world.population());
        write!(self.out, "Generation {}: population {population}", HumanCount(world.generation()))?;
        if let Some(mass) = mass(world) {
            write!(self.out, ", mass {mass:.3}")?;
        }
        if let Some(counts) = counts(world) {
            write!(self.out, " ({})", counts_text(&counts, " ", ", "))?;
        }
        if let Some(sums) = sums_text(world, " ", ", ") {
            write!(self.out, " (sums: {sums})")?;
        }
        match stepping {
            Duration::ZERO => writeln!(self.out),
            _ if is_on_gpu => writeln!(self.out, ", after {stepping:.1?} of stepping on the GPU"),
            _ => writeln!(self.out, ", after {stepping:.1?} of stepping"),
        }
    }

    fn board(&mut self, world: &Universe) -> io::Result<()> {
        writeln!(self.out, "Generation {}:", world.generation())?;
        let Some(size) = world.size() else {
            let area = world.census().area().unwrap_or_default();
            return (area.corner.y..area.end().y).try_for_each(|y| {
                self.row((area.corner.x..area.end().x).map(|x| world.get(I64Vec2 { x, y })))
            });
        };
        let extent = size.extent();
        for row in size.region().rows() {
            let cells = (0..extent.x).map(|x| row.with_x(x));
            match world {
                Universe::Finite(world) => self.row(cells.map(|cell| world.cells().get(cell)))?,
                Universe::Continuous(world) => {
                    self.row(cells.map(|cell| world.cells().get(cell)))?
                }
                Universe::Elements(world) => self.row(
                    cells.map(|cell| world.materials().name_of(world.cells().get(cell).stuff())),
                )?,
                Universe::Formula(world) => {
                    self.row(cells.map(world.cells().reader(self.channel)))?
                }
                Universe::Open(_) => {}
            }
            if row.y + 1 == extent.y && size.dimensions() == Dimensions::Three {
                writeln!(self.out)?;
            }
        }
        Ok(())
    }

    fn row(&mut self, mut states: impl Iterator<Item = impl Display>) -> io::Result<()> {
        states.next().map_or(Ok(()), |first| write!(self.out, "{first}"))?;
        states.try_for_each(|state| write!(self.out, " {state}"))?;
        writeln!(self.out)
    }
}
