//! What `bench` times.

use bevy::math::UVec3;
use cellarium_engine::{
    Boundary, CellKind, CellView, Channels, Dimensions, ElementsWorld, Grain, Grid, InstructionSet,
    Lattice, Materials, MemoryLimit, Noise, Rule, Size, Stepper, Stuff, Universe, World,
    WorldError, formula::Benchmark,
};
use cellarium_formats::{Part, Pattern};
use cellarium_session::Problem;
use serde::Serialize;

use crate::platform;

/// A rule that stays active, and needs few logic operations.
const BUSY: &str = "4-6/3/2/M";
/// A rule with scattered counts, which needs as many logic operations as any.
pub(super) const TANGLED: &str = "0,2-3,7,9-10,13,17-18,20,23,25/1,4,6-8,11,14,16,19,22,24/2/M";

/// From blobs it stays busy everywhere, in 2D and in 3D.
pub(super) const LENIA: &str = "lenia R=8 T=10 m=0.15 s=0.04 b=1";
const SMOOTHLIFE: &str = "smoothlife R=10 b=0.257..0.336 d=0.365..0.549 dt=0.1 mix=results";

/// A rule on a torus, from 30% noise, or elements in a box.
#[derive(Clone, Copy, Serialize)]
pub(super) struct Workload {
    pub(super) id: &'static str,
    pub(super) rule: &'static str,
    pub(super) size: &'static str,
    /// The side of the cube that the noise is in, unless it is everywhere.
    blob: Option<u32>,
    #[serde(skip)]
    formula: Option<Benchmark>,
    pub(super) threads: usize,
    generations: u64,
}

pub(super) const fn work(
    id: &'static str,
    rule: &'static str,
    size: &'static str,
    generations: u64,
) -> Workload {
    Workload { id, rule, size, blob: None, formula: None, threads: 1, generations }
}

pub(super) const WORKS: &[Workload] = &[
    work("life", "B3/S23", "4096x4096", 512),
    work("2d-any", "B1357/S02468", "4096x4096", 256),
    work("2d-hexagons", "B135/S0246H", "4096x4096", 256),
    work("life-large", "B3/S23", "16384x16384", 96),
    work("2d-fading", "345/2/4", "4096x4096", 256),
    work("2d-isotropic", "B2-a3ijn/S12ek4", "4096x4096", 64),
    work("3d", BUSY, "256x256x256", 128),
    work("3d-any", TANGLED, "256x256x256", 128),
    work("3d-faces", "0,2,5/1,3/2/N", "256x256x256", 128),
    work("3d-odd", BUSY, "250x250x250", 128),
    work("3d-fading", "4-7/6-8/10/M", "256x256x256", 64),
    work("512", BUSY, "512x512x512", 48),
    work("512-any", TANGLED, "512x512x512", 48),
    Workload { threads: 2, ..work("512-threads", BUSY, "512x512x512", 48) },
    work("1024", BUSY, "1024x1024x1024", 10),
    Workload { blob: Some(32), ..work("1024-blob", BUSY, "1024x1024x1024", 10) },
    work("lenia", LENIA, "512x512", 100),
    work("lenia-3d", LENIA, "128x128x128", 12),
    work("smoothlife", SMOOTHLIFE, "512x512", 100),
    Workload {
        formula: Some(Benchmark::GrayScott),
        ..work("gray-scott", "formula", "512x512", 400)
    },
    Workload { formula: Some(Benchmark::Cyclic), ..work("cyclic", "formula", "128x128x128", 60) },
    work("sand", "elements", "1024x1024", 120),
    work("dam", "elements", "128x128x128", 120),
];

/// The start of the `sand` and `dam` rows.
fn sand_and_water(table: &Materials, size: Size) -> Result<Lattice<Grain>, Problem> {
    let (sand, water, extent) = (table.find("sand")?, table.find("water")?, size.extent());
    let stuff_at = |cell: UVec3| match size.dimensions() {
        // The upper half falls, in blocks of each.
        Dimensions::Two if cell.y >= extent.y / 2 => Stuff::EMPTY,
        Dimensions::Two if (cell / 32).element_sum().is_multiple_of(2) => sand,
        // A third of the world stands full of water, which nothing holds up.
        Dimensions::Three if cell.x >= extent.x / 3 => Stuff::EMPTY,
        _ => water,
    };
    Ok(Lattice::from_fn(size, |cell| Grain::at(stuff_at(cell), cell)))
}

impl Workload {
    pub(super) fn start(&self, size: Size, memory: MemoryLimit) -> Result<Universe, Problem> {
        let rule = Rule::read(self.rule, Some(size.dimensions()))?.rule;
        if let Some(benchmark) = self.formula {
            let pattern = Pattern::new(Rule::Formula(benchmark.formula()));
            return Ok(Pattern { size: Some(size), ..pattern }.universe(memory)?);
        }
        let noise = Noise { size: None, density: 0.3, seed: 0 };
        match (rule.cell_kind(), rule.materials()) {
            (CellKind::Material, Some(table)) => {
                let cells = sand_and_water(table, size)?;
                Ok(ElementsWorld::new(rule, Boundary::Box, cells)?.into())
            }
            (CellKind::Scalar | CellKind::Colour | CellKind::Material, _) => {
                let cells = Some(vec![Part::random(noise)]);
                let pattern = Pattern { size: Some(size), cells, ..Pattern::new(rule) };
                Ok(pattern.universe(memory)?)
            }
            (CellKind::States, _) => {
                let mut cells = Grid::for_rule(size, &rule, memory)?;
                let blob = self.blob.and_then(|side| size.centre(UVec3::splat(side)));
                noise.scatter(&mut cells, blob.unwrap_or(size.region()));
                Ok(World::new(rule, Boundary::Torus, cells)?.into())
            }
        }
    }

    /// The seconds that so many `generations` take on this work's threads. `step` is told how
    /// many are left, and says how many it did.
    fn timed(
        &self,
        generations: u64,
        mut step: impl FnMut(u64) -> Result<u64, WorldError> + Send,
    ) -> Result<f64, Problem> {
        platform::SteppingThreads::new(self.threads)?.run(|| {
            let (began, mut left) = (platform::now(), generations);
            while left > 0 {
                left -= step(left)?;
            }
            Ok((platform::now() - began).as_secs_f64())
        })
    }

    /// Checks a smaller case against the plain stepper. `step` takes so many generations on the device with this `name`.
    pub(super) fn check(
        &self,
        name: &str,
        step: impl FnOnce(&mut Universe, u64) -> Result<(), Problem>,
    ) -> Result<(), Problem> {
        let is_flat = self.size.parse::<Size>()?.dimensions() == Dimensions::Two;
        let mut world =
            self.start(if is_flat { "600x70" } else { "70x60x40" }.parse()?, MemoryLimit::DEFAULT)?;
        let mut expected = world.clone();
        step(&mut world, 2)?;
        (0..2).try_for_each(|_| Stepper::advance_plainly(&mut expected))?;
        let is_right = match (world.view(), expected.view()) {
            (CellView::Scalar(fast), CellView::Scalar(plain)) => {
                fast.cells().iter().zip(plain.cells()).all(|(a, b)| (a - b).abs() < 1e-4)
            }
            _ => world == expected,
        };
        let failure = format!("{} gave wrong cells on {name}; please report this", self.rule);
        is_right.then_some(()).ok_or(Problem::new(failure))
    }

    pub(super) fn check_on(&self, instructions: InstructionSet) -> Result<(), Problem> {
        let mut stepper = Stepper::using(instructions);
        self.check(&instructions.to_string(), |world, steps| {
            self.timed(steps, |left| stepper.advance_up_to(world, left)).map(drop)
        })
    }

    /// For elements, the steps a second of the plain stepper on the same work.
    pub(super) fn plain_steps_a_second(&self) -> Result<Option<f64>, Problem> {
        if self.rule != "elements" {
            return Ok(None);
        }
        let mut world = self.start(self.size.parse()?, MemoryLimit::DEFAULT)?;
        let seconds =
            self.timed(self.generations, |_| Stepper::advance_plainly(&mut world).map(|()| 1))?;
        Ok(Some(self.generations as f64 / seconds))
    }

    /// For a formula, the steps a second of a loop that was written for it alone.
    pub(super) fn steps_a_second_by_hand(
        &self,
        instructions: InstructionSet,
    ) -> Result<Option<f64>, Problem> {
        let Some(benchmark) = self.formula else { return Ok(None) };
        let world = self.start(self.size.parse()?, MemoryLimit::DEFAULT)?;
        let Some(cells) = world.formula().map(|world| world.cells()) else { return Ok(None) };
        let (mut from, mut to) = (Channels::clone(cells), Channels::clone(cells));
        let seconds = self.timed(self.generations, |_| {
            benchmark.step_by_hand(instructions, &from, &mut to);
            std::mem::swap(&mut from, &mut to);
            Ok(1)
        })?;
        Ok(Some(self.generations as f64 / seconds))
    }

    /// Every cell of the world counts, whether or not it had to be looked at.
    pub(super) fn cells_a_second(
        &self,
        instructions: InstructionSet,
        memory: MemoryLimit,
    ) -> Result<f64, Problem> {
        let mut world = self.start(self.size.parse()?, memory)?;
        let mut stepper = Stepper::using(instructions);
        let seconds =
            self.timed(self.generations, |left| stepper.advance_up_to(&mut world, left))?;
        Ok(world.volume() as f64 * self.generations as f64 / seconds)
    }
}
