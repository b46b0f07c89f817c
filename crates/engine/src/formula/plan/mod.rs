//! How a formula is worked out in one world, as passes over all of its cells. Both back ends run these.
//!
//! Whatever a cell takes from its neighbours is first written to a *layer*, unless it is a channel.
//! A stage then visits the neighbours one by one. A large sum is made by additions of whole
//! layers instead, and a large blur by Fourier transforms.

mod cost;
mod lowering;
mod running_sums;

use std::sync::Arc;

use glam::IVec3;

pub(crate) use self::cost::{bytes_to_step, check_cost};
use self::lowering::Planner;
use super::{Binary, ChannelKind, FormulaRule, Stencil, Unary, graph::Id};
use crate::{Boundary, Size, WorldError};

/// Which lines of a formula to work out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    Start,
    Next,
    Show,
    /// Every `let`, and then every `next`.
    Inspect,
}

#[derive(Clone, Debug)]
pub struct Plan {
    pub size: Size,
    pub boundary: Boundary,
    /// For each layer, whether all that is put in it is a whole number from 0 to 255.
    pub layers: Vec<bool>,
    pub passes: Vec<Pass>,
    /// The stage after those, whose results are stored in channels of these `kinds`.
    pub last: Stage,
    pub kinds: Vec<ChannelKind>,
}

#[derive(Clone, Debug)]
pub enum Pass {
    /// Writes the one result of a stage to a layer.
    Stage(Stage, usize),
    Addition(Addition),
    /// Blurs one source of floats by several stencils, each into its layer.
    Convolution(Source, Vec<(Arc<Stencil>, usize)>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Channel(usize),
    Layer(usize),
}

/// Sets each cell of a layer to a weighted sum of floats from elsewhere, or if it `keeps` what is there, adds that.
#[derive(Clone, Debug)]
pub struct Addition {
    pub layer: usize,
    pub keeps: bool,
    pub terms: Vec<Term>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Term {
    pub source: Source,
    pub offset: IVec3,
    pub weight: f32,
}

/// What each cell does in one pass, with no branches.
#[derive(Clone, Debug, Default)]
pub struct Stage {
    pub lines: Vec<Line>,
    pub results: Vec<Value>,
    /// How many values its lines make, those within gathers too.
    pub values: usize,
}

/// The number of a line's result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Value(pub usize);

#[derive(Clone, Debug)]
pub struct Line {
    pub value: Value,
    /// Whether that is always a whole number from 0 to 255.
    pub is_byte: bool,
    pub step: Step,
}

#[derive(Clone, Debug)]
pub enum Step {
    Constant(f32),
    Time,
    Place(usize),
    /// How many of the cell's faces are not on a wall.
    Faces,
    Random(u32),
    Load(Source),
    /// The same at an offset, or 0 beyond a wall.
    Near(Source, IVec3),
    Unary(Unary, Value),
    Binary(Binary, Value, Value),
    If([Value; 3]),
    /// Within a gather, a source at the neighbour that is being visited.
    Neighbour(Source),
    /// The weighted sum of what the last of these lines gives for each neighbour that is not beyond a wall.
    Gather(Arc<Stencil>, Vec<Line>),
}

impl Step {
    /// The values that it is made from, other than those of the lines within it.
    pub fn operands(&self) -> Vec<Value> {
        match *self {
            Self::Unary(_, a) => vec![a],
            Self::Binary(_, a, b) => vec![a, b],
            Self::If(operands) => operands.to_vec(),
            _ => Vec::new(),
        }
    }
}

impl Line {
    /// The lines within it if it is a gather, and then itself.
    pub fn with_inner(&self) -> impl Iterator<Item = &Self> {
        let inner = if let Step::Gather(_, lines) = &self.step { &lines[..] } else { &[] };
        inner.iter().chain([self])
    }
}

impl Stage {
    /// Every line in order, with those of a gather just before it.
    pub fn all_lines(&self) -> impl Iterator<Item = &Line> {
        self.lines.iter().flat_map(Line::with_inner)
    }
}

impl Plan {
    pub fn new(
        rule: &FormulaRule,
        goal: Goal,
        size: Size,
        boundary: Boundary,
    ) -> Result<Self, WorldError> {
        let formula = &rule.0;
        let own = || formula.channels.iter().map(|channel| channel.kind);
        let (results, kinds): (Vec<Id>, _) = match goal {
            Goal::Start => (formula.starts.clone(), own().collect()),
            Goal::Next => (formula.nexts.clone(), own().collect()),
            Goal::Show => (formula.shown.clone(), rule.shown_kinds()),
            Goal::Inspect => {
                let lets = formula.lets.iter().map(|&(_, id)| (id, ChannelKind::Field(f32::NAN)));
                lets.chain(formula.nexts.iter().copied().zip(own())).unzip()
            }
        };
        Planner::plan(formula, &results, kinds, (size, boundary))
    }

    /// Each stage in order.
    pub fn stages(&self) -> impl Iterator<Item = &Stage> {
        let earlier = self.passes.iter().filter_map(|pass| match pass {
            Pass::Stage(stage, _) => Some(stage),
            Pass::Addition(_) | Pass::Convolution(..) => None,
        });
        earlier.chain([&self.last])
    }
}
