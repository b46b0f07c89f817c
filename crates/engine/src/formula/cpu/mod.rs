//! Runs a [`Plan`] on the processor, with SIMD and threads.

mod blurring;
mod chain;
mod lanes;
mod machine;
mod program;
mod space;
mod tiling;

use fearless_simd::{Level, dispatch};
use glam::I64Vec3;
use rayon::prelude::*;

use self::{blurring::Blurrer, machine::Machine, program::Program, space::Space, tiling::Tiling};
use super::{
    Addition, Chance, ChannelKind, Channels, FormulaRule, FormulaWorld, Goal, Pass, Plan, Source,
    Stage,
    channels::{Values, ValuesMut},
};
use crate::InstructionSet;

/// The least work that repays waking another thread.
const SHARE: u64 = 1 << 19;

/// Keeps the plan, the layers and the spectra from one step to the next.
#[derive(Default)]
pub(crate) struct Kernel {
    prepared: Option<Prepared>,
    /// They outlast a plan, since a keystroke seldom changes a blur.
    blurrers: Vec<Blurrer>,
}

struct Prepared {
    rule: FormulaRule,
    goal: Goal,
    plan: Plan,
    layers: Vec<Option<Channels>>,
    /// One for each stage.
    programs: Vec<Program>,
}

/// All that a pass can read.
#[derive(Clone, Copy)]
struct Inputs<'a> {
    level: Level,
    space: Space,
    chance: Chance,
    cells: &'a Channels,
    layers: &'a [Option<Channels>],
}

impl<'a> Inputs<'a> {
    fn values(self, source: Source) -> Values<'a> {
        match source {
            Source::Channel(channel) => self.cells.values(channel),
            Source::Layer(layer) => {
                self.layers[layer].as_ref().expect("a layer is written before it is read").values(0)
            }
        }
    }

    fn floats(self, source: Source) -> &'a [f32] {
        let Values::Floats(floats) = self.values(source) else {
            unreachable!("the plan stores floats for this")
        };
        floats
    }
}

impl Kernel {
    /// Works out `goal` once, with nothing kept.
    pub(super) fn once(world: &FormulaWorld, goal: Goal) -> Channels {
        Self::default().run(InstructionSet::default().level, world, goal, None)
    }

    /// The results of `goal` for every cell of `world`. They are written over `spare`, if it suits.
    pub(crate) fn run(
        &mut self,
        level: Level,
        world: &FormulaWorld,
        goal: Goal,
        spare: Option<Channels>,
    ) -> Channels {
        let (rule, size, boundary) = (world.formula(), world.size(), world.boundary);
        self.prepared.take_if(|kept| {
            (&kept.rule, kept.goal, kept.plan.size, kept.plan.boundary)
                != (rule, goal, size, boundary)
        });
        let Prepared { plan, layers, programs, .. } = self.prepared.get_or_insert_with(|| {
            let plan =
                Plan::new(rule, goal, size, boundary).expect("the world was checked for its cost");
            let layers = vec![None; plan.layers.len()];
            Prepared { rule: rule.clone(), goal, plan, layers, programs: Vec::new() }
        });
        if programs.is_empty() || programs.iter().any(|program| program.reads_time) {
            let compile = |stage| Program::new(stage, plan, rule, world.generation as f32);
            *programs = plan.stages().map(compile).collect();
        }
        let (space, chance) =
            (Space::new(size, boundary), Chance::new(world.seed, world.generation));
        let inputs = Inputs { level, space, chance, cells: &world.cells, layers: &[] };
        let (mut programs, mut earlier) = (programs.iter(), std::mem::take(&mut self.blurrers));
        let mut next_program = || programs.next().expect("each stage has one");
        let take = |layers: &mut [Option<Channels>], layer: usize| {
            let kind =
                if plan.layers[layer] { ChannelKind::State(256) } else { ChannelKind::Field(0.0) };
            layers[layer].take().unwrap_or_else(|| Channels::zeroed(size, vec![kind]))
        };
        for pass in &plan.passes {
            match pass {
                Pass::Stage(stage, layer) => {
                    let mut to = take(layers, *layer);
                    run_stage((stage, next_program()), Inputs { layers, ..inputs }, &mut to, false);
                    layers[*layer] = Some(to);
                }
                Pass::Addition(addition) => {
                    let mut to = take(layers, addition.layer);
                    add(addition, Inputs { layers, ..inputs }, floats_of(&mut to));
                    layers[addition.layer] = Some(to);
                }
                Pass::Convolution(source, blurs) => {
                    let stencils: Vec<_> =
                        blurs.iter().map(|(stencil, _)| stencil.clone()).collect();
                    let kept = earlier.extract_if(.., |kept| kept.suits(space, &stencils)).next();
                    let blurrer = kept.unwrap_or_else(|| Blurrer::new(space, stencils));
                    let mut to: Vec<_> =
                        blurs.iter().map(|&(_, layer)| take(layers, layer)).collect();
                    let from = Inputs { layers, ..inputs }.floats(*source);
                    self.blurrers
                        .push_mut(blurrer)
                        .blur(from, to.iter_mut().map(floats_of).collect());
                    blurs.iter().zip(to).for_each(|(&(_, layer), to)| layers[layer] = Some(to));
                }
            }
        }
        let spare = spare.filter(|spare| (spare.size(), spare.kinds()) == (size, &plan.kinds));
        let mut to = spare.unwrap_or_else(|| Channels::zeroed(size, plan.kinds.clone()));
        run_stage((&plan.last, next_program()), Inputs { layers, ..inputs }, &mut to, true);
        to
    }
}

fn floats_of(layer: &mut Channels) -> &mut [f32] {
    let Some(ValuesMut::Floats(floats)) = layer.each_mut().next() else {
        unreachable!("the plan made this layer for floats")
    };
    floats
}

/// Cuts `to` into shares of whole rows, and calls `work` with each and the numbers of its rows.
fn in_shares<'a>(
    space: Space,
    work_a_cell: u64,
    mut to: Vec<ValuesMut<'a>>,
    work: impl Fn(std::ops::Range<usize>, Vec<ValuesMut<'a>>) + Sync,
) {
    let (width, rows, threads) = (space.width(), space.rows(), rayon::current_num_threads());
    let least = SHARE.div_ceil(work_a_cell.max(1) * width as u64) as usize;
    let share = if threads == 1 { rows } else { rows.div_ceil(4 * threads).max(least) };
    let cut = |first: usize| {
        let rows = first..rows.min(first + share);
        (rows.clone(), to.iter_mut().map(|all| all.split_off(rows.len() * width)).collect())
    };
    let shares: Vec<_> = (0..rows).step_by(share).map(cut).collect();
    shares.into_par_iter().for_each(|(rows, to)| work(rows, to));
}

/// Unless its results are `stored` as channels hold them, they are written as they are.
fn run_stage(
    (stage, program): (&Stage, &Program),
    inputs: Inputs,
    to: &mut Channels,
    stored: bool,
) {
    let tiling = Tiling::new(inputs.space, stage.margin(), program.lanes());
    let kinds: Vec<_> = to.kinds().iter().map(|&kind| stored.then_some(kind)).collect();
    in_shares(inputs.space, stage.work(), to.each_mut().collect(), |rows, mut to| {
        let mut machine = Machine::new(program, inputs, tiling);
        for tile in tiling.tiles(rows) {
            let to = to.iter_mut().map(|all| all.split_off(tile.width * tile.rows));
            dispatch!(inputs.level, _simd => machine.run(tile, to.zip(&kinds)));
        }
    });
}

fn add(Addition { keeps, terms, .. }: &Addition, inputs: Inputs, to: &mut [f32]) {
    let (space, tiling) = (inputs.space, Tiling::new(inputs.space, 0, 2048));
    let terms: Vec<_> = terms
        .iter()
        .map(|it| (inputs.floats(it.source), I64Vec3::from(it.offset), it.weight))
        .collect();
    in_shares(space, terms.len() as u64, vec![ValuesMut::Floats(to)], |rows, mut to| {
        for tile in tiling.tiles(rows) {
            let ValuesMut::Floats(sums) = to[0].split_off(tile.width * tile.rows) else { return };
            if !keeps {
                sums.fill(0.0);
            }
            dispatch!(inputs.level, _simd => for &(from, offset, weight) in &terms {
                space.add(from, weight, tile.moved(offset), sums);
            });
        }
    });
}
