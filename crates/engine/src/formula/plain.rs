//! A formula worked out one cell at a time. This is the specification that both back ends are tested against.

use std::collections::HashMap;

use foldhash::fast::FixedState;
use glam::{I64Vec3, IVec3, UVec3};

use super::{
    Chance, Channels, FormulaWorld, Unary,
    graph::{Graph, Id, Op},
};

pub(super) struct Evaluator<'a> {
    graph: &'a Graph,
    world: &'a FormulaWorld,
    known: HashMap<(Id, UVec3), f32, FixedState>,
    /// The neighbours that it may yet visit. Once there are none, its values are wrong.
    pub allowance: u64,
}

/// The offset of `near`, from its three constants.
pub(super) fn offset_of(graph: &Graph, offset: [Id; 3]) -> IVec3 {
    offset.map(|id| Unary::Round.of(graph[id].constant.unwrap_or(0.0)) as i32).into()
}

impl<'a> Evaluator<'a> {
    pub(super) fn of(world: &'a FormulaWorld) -> Self {
        let graph = &world.formula().0.graph;
        Self { graph, world, known: HashMap::default(), allowance: u64::MAX }
    }

    fn neighbour(&self, cell: UVec3, offset: IVec3) -> Option<UVec3> {
        self.world.boundary.resolve(cell.as_i64vec3() + I64Vec3::from(offset), self.world.size())
    }

    /// The value of `id` at `cell`, which within a gather is a neighbour of `own`.
    pub(super) fn value(&mut self, id: Id, cell: UVec3, own: UVec3) -> f32 {
        let (graph, world, size) = (self.graph, self.world, self.world.size());
        let node = graph[id];
        let value = match node.op {
            _ if let Some(constant) = node.constant => return constant as f32,
            Op::Channel(channel) => return world.cells.reader(channel)(cell),
            _ if let Some(&value) = self.known.get(&(id, cell)) => return value,
            Op::Side(axis) => size.extent()[axis].into(),
            Op::Time => world.generation as f64,
            Op::Place(axis) => f64::from(cell[axis]) - f64::from(size.extent()[axis] / 2),
            Op::Faces => {
                let faces =
                    IVec3::AXES[..size.dimensions().axes()].iter().flat_map(|&it| [it, -it]);
                faces.filter_map(|offset| self.neighbour(cell, offset)).count() as f64
            }
            Op::Random(site) => Chance::new(world.seed, world.generation)
                .at(size.index_of(cell) as u32, site)
                .into(),
            Op::Own(value) => self.value(value, own, own).into(),
            Op::Near(term, offset) => {
                let other = self.neighbour(cell, offset_of(graph, offset));
                other.map_or(0.0, |other| self.value(term, other, cell).into())
            }
            Op::Gather(term, around) => {
                let stencil = graph.stencil(around);
                self.allowance = self.allowance.saturating_sub(stencil.count().into());
                let mut sum = 0.0;
                for (offset, weight) in stencil.taps().take(self.allowance.min(1 << 30) as usize) {
                    if let Some(other) = self.neighbour(cell, offset) {
                        sum += f64::from(weight) * f64::from(self.value(term, other, cell));
                    }
                }
                sum
            }
            op => {
                op.fold(|operand| Some(self.value(operand, cell, own).into())).unwrap_or(f64::NAN)
            }
        };
        if !node.inputs.pair {
            self.known.insert((id, cell), value as f32);
        }
        value as f32
    }
}

/// The generation after that of `world`.
pub(crate) fn step(world: &FormulaWorld) -> Channels {
    let (mut evaluator, mut next) = (Evaluator::of(world), Channels::clone(&world.cells));
    for (channel, &id) in world.formula().0.nexts.iter().enumerate() {
        let cells = world.size().region().cells();
        next.write(channel, cells.map(|cell| (cell, evaluator.value(id, cell, cell))));
    }
    next
}
