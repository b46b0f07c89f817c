//! Steps a formula by the passes of the engine's `Plan`, and works out what it shows.
//!
//! The channels are in one buffer, laid out as the engine has them, and the layers in another.

mod blur;
mod wgsl;

use std::sync::Arc;

use cellarium_engine::{
    Boundary, CellKind, ChannelKind, DeviceError, Edge, FormulaRule, FormulaWorld, MemoryLimit,
    Rule, Size,
    formula::{Addition, Chance, Goal, Pass, Plan, Source, Stage},
};
use cellarium_formats::Slabs;
use wgpu::Buffer;

use self::{
    blur::{Blur, Blurs, Padding},
    wgsl::{Table, Target},
};
use super::{
    Kept, Resident,
    compute::{Call, Compute},
    kernel::{ADDITION, FORMULA, PICTURE, Shader, Variant},
    resident::{Picture, Pool},
};
use crate::GraphicsError;

/// The most lines that a driver is asked to compile, and the most work for one cell, whose thread can't be cut short.
const MOST_LINES: usize = 3000;
const MOST_WORK: u64 = 200_000;

fn plans_of(world: &FormulaWorld, boundary: Boundary) -> [Plan; 2] {
    [Goal::Next, Goal::Show].map(|goal| {
        Plan::new(world.formula(), goal, world.size(), boundary)
            .expect("the world was checked for its cost")
    })
}

fn bytes_of(kinds: &[ChannelKind], size: Size) -> u64 {
    kinds.iter().map(|kind| 4 * kind.words(size.volume()) as u64).sum()
}

/// The bytes of the layers that `plans` need. A buffer can't be empty.
fn layer_bytes(plans: [&Plan; 2]) -> u64 {
    plans
        .map(|plan| 4 * plan.layers.len() as u64 * plan.size.volume() as u64)
        .into_iter()
        .fold(4, u64::max)
}

/// How the channels of `world` lie on a device whose buffers hold so many `bytes`, if it can step them.
pub(super) fn admit(
    world: &FormulaWorld,
    boundary: Boundary,
    bytes: u64,
) -> Result<Slabs, DeviceError> {
    let ([next, show], size) = (&plans_of(world, boundary), world.size());
    let stages = || next.stages().chain(show.stages());
    if stages().map(|stage| stage.values).sum::<usize>() > MOST_LINES
        || stages().any(|stage| stage.work() > MOST_WORK)
    {
        return Err(DeviceError(format!(
            "this formula is past a graphics device's limit of {MOST_LINES} operations, or {MOST_WORK} with those for each neighbour"
        )));
    }
    let transformed = [next, show].into_iter().flat_map(|plan| {
        plan.passes.iter().map(move |pass| match pass {
            Pass::Convolution(_, blurs) => Padding::of(plan, blurs).bytes(),
            Pass::Stage(..) | Pass::Addition(_) => 0,
        })
    });
    let picture = Slabs::whole(size, &Rule::Formula(world.formula().clone())).bytes();
    let layer_bytes = [
        layer_bytes([next, show]),
        picture,
        bytes_of(&show.kinds, size),
        bytes_of(&next.kinds, size),
    ];
    if transformed.chain(layer_bytes).any(|needed| needed > bytes) {
        let most = MemoryLimit::from_bytes(bytes);
        return Err(DeviceError(format!(
            "in a {size} world, this formula is past this graphics device's limit of {most} a buffer"
        )));
    }
    Ok(Slabs { planes: 1, layers: 1, thickness: 1, layer_bytes: layer_bytes[3] })
}

/// `shader`, with what `channels.wgsl` needs to know of `plan`.
fn across(shader: &'static Shader, plan: &Plan, is_last: bool) -> Variant {
    let (walls, edges) = (plan.boundary.walls(plan.size.dimensions()), plan.boundary.edges());
    let [x, y, z] = [0, 1, 2].map(|axis| match edges.get(2 * axis + 1) {
        _ if walls.test(axis) => 0,
        Some(Edge::Joined { is_reversed: true, .. }) => 2,
        _ => 1,
    });
    (shader.variant().with("SEAMS", format_args!("vec3i({x}, {y}, {z})")))
        .with("AXES", plan.size.dimensions().axes())
        .with("IS_SPHERE", plan.boundary == Boundary::Sphere)
        .with("IS_LAST", is_last)
}

/// The kernel for `stage`, and its table.
fn compiled(rule: &FormulaRule, plan: &Plan, stage: &Stage, target: Target) -> (Variant, Table) {
    let mut table = table_for(rule, plan);
    let code = wgsl::written_out(stage, target, &mut table);
    (across(&FORMULA, plan, matches!(target, Target::Channels(_))).with_code(&code), table)
}

fn table_for(rule: &FormulaRule, plan: &Plan) -> Table {
    Table::new(
        rule.channels().iter().map(|channel| channel.kind).collect(),
        plan.size.volume() as u32,
    )
}

/// A pass that is ready to run.
enum Task {
    Stage {
        variant: Variant,
        table: Buffer,
        cells_a_thread: u32,
        work: u32,
        is_last: bool,
    },
    /// With the rest of `Args` in `addition.wgsl`.
    Addition(Buffer, [i32; 4]),
    Blur(Blur),
}

struct Program {
    plan: Plan,
    tasks: Vec<Task>,
}

impl Program {
    async fn new(
        compute: &mut Compute,
        blurs: &mut Blurs,
        rule: &FormulaRule,
        plan: Plan,
    ) -> Result<Self, GraphicsError> {
        let mut tasks = Vec::new();
        let stage_task = async |compute: &Compute, stage: &Stage, target| {
            let ((variant, table), cells_a_thread) =
                (compiled(rule, &plan, stage, target), wgsl::cells_a_thread(target));
            let (table, is_last) =
                (compute.table(&table.words).await?, matches!(target, Target::Channels(_)));
            Ok::<_, GraphicsError>(Task::Stage {
                variant,
                table,
                cells_a_thread,
                work: stage.work() as u32,
                is_last,
            })
        };
        for pass in &plan.passes {
            let mut table = table_for(rule, &plan);
            match pass {
                Pass::Stage(stage, layer) => {
                    tasks.push(stage_task(compute, stage, Target::Layer(*layer)).await?)
                }
                &Pass::Addition(Addition { layer, keeps, ref terms }) => {
                    let first = table.end();
                    for term in terms {
                        let _ = (
                            table.offset(term.offset),
                            table.number(term.weight),
                            table.word(table.floats(term.source)),
                        );
                    }
                    let args =
                        [table.floats(Source::Layer(layer)), first, table.end(), keeps.into()];
                    tasks.push(Task::Addition(compute.table(&table.words).await?, args));
                }
                Pass::Convolution(source, all) => {
                    for (stencil, layer) in all {
                        let ends = [*source, Source::Layer(*layer)].map(|end| table.floats(end));
                        tasks.push(Task::Blur(
                            blurs
                                .prepare(compute, (Padding::of(&plan, all), stencil), ends)
                                .await?,
                        ));
                    }
                }
            }
        }
        tasks.push(stage_task(compute, &plan.last, Target::Channels(&plan.kinds)).await?);
        Ok(Self { plan, tasks })
    }

    async fn run(
        &self,
        compute: &mut Compute,
        (seed, generation): (u64, u64),
        [cells, layers, results]: [&Buffer; 3],
    ) -> Result<(), GraphicsError> {
        let (plan, volume) = (&self.plan, self.plan.size.volume() as u32);
        let ([x, y, z], Chance([first, second])) =
            (plan.size.extent().to_array(), Chance::new(seed, generation));
        for task in &self.tasks {
            match task {
                &Task::Stage { ref variant, ref table, cells_a_thread, work, is_last } => {
                    // A buffer can't be both read and written through two bindings.
                    let (reads, written) = if is_last {
                        ([cells, table, layers], results)
                    } else {
                        ([cells, table, table], layers)
                    };
                    let args = [x, y, z, (generation as f32).to_bits(), first, second];
                    let (args, reads, writes) = (bytemuck::bytes_of(&args), &reads, Some(written));
                    let (threads, cost) = (volume.div_ceil(cells_a_thread), cells_a_thread * work);
                    compute
                        .run(
                            variant,
                            Call { args, reads, writes, threads, cost, ..Call::default() },
                        )
                        .await?;
                }
                &Task::Addition(ref table, [layer, first, end, keeps]) => {
                    let args = [x as i32, y as i32, z as i32, layer, first, end, keeps];
                    let (args, reads, cost) = (
                        bytemuck::bytes_of(&args),
                        &[cells, table, table],
                        (4 + end - first) as u32,
                    );
                    let call = Call {
                        args,
                        reads,
                        writes: Some(layers),
                        threads: volume,
                        cost,
                        ..Call::default()
                    };
                    compute.run(&across(&ADDITION, plan, false), call).await?;
                }
                Task::Blur(blur) => blur.run(compute, plan, [cells, layers]).await?,
            }
        }
        Ok(())
    }
}

#[derive(Default)]
pub(super) struct Formulas {
    /// For `next`, and for `show`.
    programs: Kept<(FormulaRule, Boundary), [Program; 2]>,
    layers: Kept<u64, Buffer>,
    blurs: Blurs,
}

impl Formulas {
    /// The programs for `world`, and room for their layers.
    async fn prepared(
        &mut self,
        compute: &mut Compute,
        (world, boundary): (&FormulaWorld, Boundary),
    ) -> Result<(&[Program; 2], &Buffer), GraphicsError> {
        let (rule, blurs) = (world.formula(), &mut self.blurs);
        let make = async || {
            let [next, show] = plans_of(world, boundary);
            Ok([
                Program::new(compute, blurs, rule, next).await?,
                Program::new(compute, blurs, rule, show).await?,
            ])
        };
        let programs = self.programs.get(&(rule.clone(), boundary), make).await?;
        self.blurs.tidy();
        let bytes = layer_bytes(programs.each_ref().map(|program| &program.plan));
        Ok((programs, self.layers.get(&bytes, async || compute.buffer(bytes).await).await?))
    }

    /// Queues the step of `world` from `generation`.
    pub(super) async fn step(
        &mut self,
        compute: &mut Compute,
        (world, boundary): (&FormulaWorld, Boundary),
        generation: u64,
        [from, to]: [&Resident; 2],
    ) -> Result<(), GraphicsError> {
        let ([next, _], layers) = self.prepared(compute, (world, boundary)).await?;
        next.run(compute, (world.seed(), generation), [&from.buffers[0], layers, &to.buffers[0]])
            .await
    }

    /// Queues the picture of `cells`, which are those of `world` at `generation`.
    pub(super) async fn show(
        &mut self,
        (compute, pool): (&mut Compute, &Pool),
        (world, boundary): (&FormulaWorld, Boundary),
        generation: u64,
        cells: &Resident,
    ) -> Result<Picture, GraphicsError> {
        let ([_, show], layers) = self.prepared(compute, (world, boundary)).await?;
        let (size, rule) = (world.size(), Rule::Formula(world.formula().clone()));
        let shown = pool.buffer(compute, bytes_of(&show.plan.kinds, size)).await?;
        show.run(compute, (world.seed(), generation), [&cells.buffers[0], layers, &shown]).await?;
        let (slabs, width) = (Slabs::whole(size, &rule), size.extent().x);
        let args =
            [width, size.volume() as u32, show.plan.kinds.len() as u32, 2 * width.div_ceil(64)];
        let mut convert = async |form: &str, cost: u32| -> Result<Arc<Resident>, GraphicsError> {
            let room = pool.room(compute, size, slabs).await?;
            let (args, reads, writes) =
                (bytemuck::bytes_of(&args), &[&shown], Some(&room.buffers[0]));
            let call = Call {
                args,
                reads,
                writes,
                threads: (slabs.bytes() / 4) as u32,
                cost,
                ..Call::default()
            };
            compute.run(&PICTURE.variant().with("FORM", form), call).await.map(|()| room.clone())
        };
        let counted = match rule.cell_kind() {
            CellKind::States => convert("STATES", 32).await?,
            CellKind::Scalar | CellKind::Colour | CellKind::Material => {
                convert("BRIGHTNESS", 4).await?
            }
        };
        let drawn = if rule.cell_kind() == CellKind::Colour {
            convert("TINTS", 4).await?
        } else {
            counted.clone()
        };
        pool.give_back(shown);
        Ok(Picture { counted, drawn })
    }
}

/// The text of every shader that `world` is stepped and shown by, apart from the fixed ones.
#[cfg(test)]
pub(super) fn sources(world: &FormulaWorld, boundary: Boundary) -> Vec<String> {
    let of_plan = |plan: &Plan| {
        let earlier = plan.passes.iter().filter_map(|pass| match pass {
            Pass::Stage(stage, layer) => Some((stage, Target::Layer(*layer))),
            Pass::Addition(_) | Pass::Convolution(..) => None,
        });
        let stages = earlier.chain([(&plan.last, Target::Channels(&plan.kinds))]);
        Vec::from_iter(
            stages.map(|(stage, target)| compiled(world.formula(), plan, stage, target).0.source()),
        )
    };
    plans_of(world, boundary).iter().flat_map(of_plan).collect()
}
