//! The typed form of a formula: a graph of operations, in which equal ones are shared.
//!
//! It has no names. Its shape does not depend on where the sliders are, though its constants do.

use std::{
    collections::{BTreeMap, BTreeSet},
    hash::BuildHasher,
    mem::discriminant,
    ops::Index,
    sync::Arc,
};

use foldhash::fast::FixedState;

use super::{Binary, FormulaFault, Stencil, Unary, bounds::Bounds, error::Limit, stencil::Shape};
use crate::{Dimensions, Size};

type HashMap<K, V> = std::collections::HashMap<K, V, FixedState>;

/// A larger sum, or one that a slider could make larger, is not worth visiting cell by cell.
const MOST_VISITED: u32 = 32;

/// A node. It comes after all of its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Id(u32);

/// The cells of a sum, or with a weight, of a blur.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Around {
    pub shape: Shape,
    pub range: Id,
    pub weight: Option<Id>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Op {
    /// The bits of an `f64`.
    Number(u64),
    Slider(usize),
    /// How many cells a sum takes in.
    Count(Around),
    /// The `r` of a blur's weight.
    Distance,
    Side(usize),
    Time,
    Place(usize),
    /// How many of the cell's faces are not on a wall.
    Faces,
    Channel(usize),
    Random(u32),
    /// Within a gather, a value of the cell in the middle.
    Own(Id),
    Unary(Unary, Id),
    Binary(Binary, Id, Id),
    If([Id; 3]),
    Near(Id, [Id; 3]),
    /// A sum or a blur.
    Gather(Id, Around),
}

/// What a value depends on.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Inputs {
    pub sliders: bool,
    pub distance: bool,
    /// Anything but numbers, sliders and the distance.
    pub world: bool,
    pub cell: bool,
    /// Two cells at once: a neighbour, and the one that it is gathered for.
    pub pair: bool,
    pub time: bool,
    pub chance: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub op: Op,
    /// Its value, if it is made of numbers and sliders.
    pub constant: Option<f64>,
    pub bounds: Bounds,
    pub inputs: Inputs,
    depth: usize,
}

#[derive(Debug)]
pub(super) struct Graph {
    pub dimensions: Dimensions,
    nodes: Vec<Node>,
    ids: HashMap<Op, Id>,
    stencils: HashMap<Around, Arc<Stencil>>,
    /// What it has of the things that are limited.
    gathers: usize,
    taps: usize,
    weighing: usize,
}

impl Op {
    pub(super) fn operands(self) -> impl Iterator<Item = Id> {
        let operands = match self {
            Self::Own(a) | Self::Unary(_, a) => [Some(a), None, None, None],
            Self::Binary(_, a, b) => [Some(a), Some(b), None, None],
            Self::If([a, b, c]) => [Some(a), Some(b), Some(c), None],
            Self::Near(a, [x, y, z]) => [a, x, y, z].map(Some),
            Self::Gather(a, around) => [Some(a), Some(around.range), None, None],
            Self::Count(around) => [Some(around.range), None, None, None],
            Self::Number(_)
            | Self::Slider(_)
            | Self::Distance
            | Self::Side(_)
            | Self::Time
            | Self::Place(_)
            | Self::Faces
            | Self::Channel(_)
            | Self::Random(_) => [None; 4],
        };
        operands.into_iter().flatten()
    }

    /// Its value, if it is arithmetic and `value` has all of its operands.
    pub(super) fn fold(self, mut value: impl FnMut(Id) -> Option<f64>) -> Option<f64> {
        match self {
            Self::Unary(function, a) => Some(function.of(value(a)?)),
            Self::Binary(function, a, b) => Some(function.of(value(a)?, value(b)?)),
            Self::If([a, b, c]) => {
                let [condition, then, otherwise] = [value(a)?, value(b)?, value(c)?];
                Some(if condition != 0.0 { then } else { otherwise })
            }
            _ => None,
        }
    }
}

impl Inputs {
    fn and(self, other: Self) -> Self {
        Self {
            sliders: self.sliders | other.sliders,
            distance: self.distance | other.distance,
            world: self.world | other.world,
            cell: self.cell | other.cell,
            pair: self.pair | other.pair,
            time: self.time | other.time,
            chance: self.chance | other.chance,
        }
    }
}

impl Index<Id> for Graph {
    type Output = Node;

    fn index(&self, Id(index): Id) -> &Node {
        &self.nodes[index as usize]
    }
}

impl Graph {
    pub(super) fn new(dimensions: Dimensions) -> Self {
        let (nodes, ids, stencils) = Default::default();
        Self { dimensions, nodes, ids, stencils, gathers: 0, taps: 0, weighing: 0 }
    }

    pub(super) fn stencil(&self, around: Around) -> &Arc<Stencil> {
        &self.stencils[&around]
    }

    /// How far any one of its gathers goes.
    pub(super) fn reach(&self) -> u32 {
        self.stencils.values().map(|stencil| stencil.reach().x as u32).max().unwrap_or(0)
    }

    /// Whether each cell visits its neighbours in turn. If not, the whole world is gathered at once.
    pub(super) fn is_visited(&self, term: Id, around: Around) -> bool {
        let is_fixed = around.weight.is_none() && !self[around.range].inputs.sliders;
        self[term].inputs.pair || (is_fixed && self.stencil(around).count() <= MOST_VISITED)
    }

    /// All that `roots` need, in order.
    pub(super) fn needed_for(&self, roots: impl IntoIterator<Item = Id>) -> BTreeSet<Id> {
        let (mut needed, mut waiting) = (BTreeSet::new(), Vec::from_iter(roots));
        while let Some(id) = waiting.pop() {
            if needed.insert(id) {
                waiting.extend(self[id].op.operands());
            }
        }
        needed
    }

    /// A hash of what `roots` work out, which does not depend on the rest of the formula.
    pub(super) fn fingerprint(&self, roots: &[Id]) -> u64 {
        let (hasher, mut prints) = (FixedState::default(), Vec::<u64>::new());
        for node in &self.nodes {
            let of = |id: Id| prints[id.0 as usize];
            let own = match node.op {
                Op::Side(number) | Op::Place(number) | Op::Channel(number) => number as u64,
                Op::Unary(function, _) => function as u64,
                Op::Binary(function, ..) => function as u64,
                Op::Gather(_, around) => hasher.hash_one((around.shape, around.weight.map(of))),
                _ => 0,
            };
            let operands: Vec<_> = node.op.operands().map(of).collect();
            prints.push(hasher.hash_one((
                discriminant(&node.op),
                own,
                node.constant.map(f64::to_bits),
                operands,
            )));
        }
        hasher.hash_one(Vec::from_iter(roots.iter().map(|id| prints[id.0 as usize])))
    }

    pub(super) fn number(&mut self, value: f64) -> Result<Id, FormulaFault> {
        self.add(Op::Number(value.to_bits()))
    }

    /// Adds a slider or a channel, whose values the graph can't work out.
    pub(super) fn declare(
        &mut self,
        op: Op,
        constant: Option<f64>,
        bounds: Bounds,
    ) -> Result<Id, FormulaFault> {
        let id = self.add(op)?;
        let node = &mut self.nodes[id.0 as usize];
        (node.constant, node.bounds) = (constant, bounds);
        Ok(id)
    }

    /// The node for `op`. Any range in it must be a constant, and any weight a formula in the distance.
    pub(super) fn add(&mut self, op: Op) -> Result<Id, FormulaFault> {
        if let Some(&id) = self.ids.get(&op) {
            return Ok(id);
        }
        if let Op::Count(around) | Op::Gather(_, around) = op
            && !self.stencils.contains_key(&around)
        {
            let stencil = self.weigh(around)?;
            self.stencils.insert(around, stencil.into());
        }
        if let Op::Gather(term, around) = op {
            self.gathers += 1;
            let is_visited = self.is_visited(term, around);
            self.taps += if is_visited { self.stencil(around).count() as usize } else { 0 };
        }
        let (node, id) = (self.node_for(op), Id(self.nodes.len() as u32));
        Limit::OPERATIONS.check(self.nodes.len() + 1)?;
        Limit::DEPTH.check(node.depth)?;
        Limit::GATHERS.check(self.gathers)?;
        Limit::TAPS.check(self.taps)?;
        self.nodes.push(node);
        self.ids.insert(op, id);
        Ok(id)
    }

    fn node_for(&self, op: Op) -> Node {
        let of = |id: Id| self[id].bounds;
        let (none, far) = (Inputs::default(), Size::MAX_SIDE as f32);
        let (world, cell) =
            (Inputs { world: true, ..none }, Inputs { world: true, cell: true, ..none });
        let (own, bounds) = match op {
            Op::Number(_) | Op::Count(_) => (none, Bounds::whole(0.0, 0.0)),
            Op::Slider(_) => (Inputs { sliders: true, ..none }, Bounds::ANY),
            Op::Distance => (Inputs { distance: true, ..none }, Bounds::ANY),
            Op::Side(_) => (world, Bounds::whole(1.0, far)),
            Op::Time => (Inputs { time: true, ..world }, Bounds::whole(0.0, u64::MAX as f32)),
            Op::Place(_) => (cell, Bounds::whole(-far, far)),
            Op::Faces => (cell, Bounds::whole(0.0, 6.0)),
            Op::Channel(_) => (cell, Bounds::ANY),
            Op::Random(_) => {
                (Inputs { chance: true, ..cell }, Bounds::between(0.0, 1_f32.next_down()))
            }
            Op::Own(a) => (Inputs { pair: true, ..none }, of(a)),
            Op::Unary(function, a) => (none, of(a).after(function)),
            Op::Binary(function, a, b) => (none, of(a).combined(function, of(b))),
            Op::If([_, a, b]) => (none, of(a).or(of(b))),
            Op::Near(a, _) => (cell, of(a).summed(1)),
            Op::Gather(_, Around { weight: Some(_), .. }) => (cell, Bounds::ANY),
            Op::Gather(a, around) => (cell, of(a).summed(self.stencil(around).count())),
        };
        let mut inputs = op.operands().map(|id| self[id].inputs).fold(own, Inputs::and);
        inputs.pair &= !matches!(op, Op::Gather(..));
        let constant = match op {
            Op::Number(bits) => Some(f64::from_bits(bits)),
            Op::Count(around) => Some(self.stencil(around).count().into()),
            _ => op.fold(|id| self[id].constant),
        };
        let exact = constant.map(|value| Bounds::of_constant(value as f32, bounds.is_whole));
        let depth = 1 + op.operands().map(|id| self[id].depth).max().unwrap_or(0);
        Node { op, constant, bounds: exact.unwrap_or(bounds), inputs, depth }
    }

    fn weigh(&mut self, Around { shape, range, weight }: Around) -> Result<Stencil, FormulaFault> {
        let range = self[range].constant.unwrap_or(f64::NAN);
        FormulaFault::check_range(
            "a range",
            range,
            [0.0, Stencil::longest_range(self.dimensions)],
        )?;
        let stencil = Stencil::of_sum(shape, range, self.dimensions);
        let Some(weight) = weight else { return Ok(stencil) };
        let needed = self.needed_for([weight]);
        self.weighing += stencil.count() as usize + stencil.distances() * needed.len();
        Limit::WEIGHING.check(self.weighing)?;
        let mut values = vec![None; self.nodes.len()];
        let weight_at = |distance: f64| {
            for &id in &needed {
                values[id.0 as usize] = match self[id] {
                    Node { op: Op::Distance, .. } => Some(distance / range.max(f64::MIN_POSITIVE)),
                    node => node.constant.or_else(|| node.op.fold(|id| values[id.0 as usize])),
                };
            }
            values[weight.0 as usize].unwrap_or(0.0)
        };
        let cause = "the weights of this blur add up to 0; raise its range, or change its weight";
        stencil.weighted(weight_at).ok_or(FormulaFault::Disallowed(cause))
    }

    /// `term` as a value of one cell: `own` means that cell, and the rest is as `neighbour` gives it.
    pub(super) fn unpaired(
        &mut self,
        term: Id,
        neighbour: &impl Fn(&mut Self, Id) -> Result<Id, FormulaFault>,
        done: &mut BTreeMap<Id, Id>,
    ) -> Result<Id, FormulaFault> {
        if let Some(&id) = done.get(&term) {
            return Ok(id);
        }
        let Node { op, inputs, .. } = self[term];
        let mut operand = |id| self.unpaired(id, neighbour, done);
        let op = match op {
            _ if !inputs.cell => return Ok(term),
            Op::Own(id) => return Ok(id),
            Op::Unary(function, a) if inputs.pair => Op::Unary(function, operand(a)?),
            Op::Binary(function, a, b) if inputs.pair => {
                Op::Binary(function, operand(a)?, operand(b)?)
            }
            Op::If([a, b, c]) if inputs.pair => Op::If([operand(a)?, operand(b)?, operand(c)?]),
            _ => return neighbour(self, term),
        };
        let id = self.add(op)?;
        done.insert(term, id);
        Ok(id)
    }
}
