//! Cuts the graph of a formula into passes.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    Line, Pass, Plan, Source, Stage, Step, Value,
    running_sums::{self, SPARE_LAYERS},
};
use crate::{
    Boundary, ChannelKind, Size, WorldError,
    formula::{
        graph::{Around, Id, Op},
        plain::offset_of,
        rule::Formula,
    },
};

/// A blur of more cells is quicker by Fourier transforms.
const MOST_ADDED: u32 = 60;
/// The most lines and terms in all the passes. Several stages may each work out the same `let`.
const MOST_PARTS: usize = 100_000;

pub(super) struct Planner<'a> {
    formula: &'a Formula,
    plan: Plan,
    needed: BTreeSet<Id>,
    /// The values that are the same for every cell and generation of this world.
    constants: BTreeMap<Id, f64>,
    /// Where values are, and whether each is in bytes.
    stored: BTreeMap<(Id, bool), Source>,
    /// The layers that running sums work in.
    spare: Option<[usize; SPARE_LAYERS]>,
    parts: usize,
}

/// A stage that is being written.
#[derive(Default)]
struct Draft {
    stage: Stage,
    values: BTreeMap<Id, Value>,
}

impl Draft {
    fn line(&mut self, step: Step, is_byte: bool) -> Line {
        self.stage.values += 1;
        Line { value: Value(self.stage.values - 1), is_byte, step }
    }
}

impl<'a> Planner<'a> {
    pub(super) fn plan(
        formula: &'a Formula,
        results: &[Id],
        kinds: Vec<ChannelKind>,
        (size, boundary): (Size, Boundary),
    ) -> Result<Plan, WorldError> {
        let (layers, passes, last, constants, stored) = Default::default();
        let plan = Plan { size, boundary, layers, passes, last, kinds };
        let needed = formula.graph.needed_for(results.iter().copied());
        let mut planner = Self { formula, plan, needed, constants, stored, spare: None, parts: 0 };
        for id in planner.needed.clone() {
            planner.prepare(id)?;
        }
        let last = planner.stage(results)?;
        Ok(Plan { last, ..planner.plan })
    }

    fn spend(&mut self, parts: usize) -> Result<(), WorldError> {
        self.parts += parts;
        if self.parts <= MOST_PARTS {
            Ok(())
        } else {
            Err(WorldError::TooIntricate { most: MOST_PARTS })
        }
    }

    /// Adds the passes that must come before any stage that has `id`. Those of its operands have been added.
    fn prepare(&mut self, id: Id) -> Result<(), WorldError> {
        let (graph, Plan { size, boundary, .. }) = (&self.formula.graph, &self.plan);
        let constant = match graph[id].op {
            _ if graph[id].constant.is_some() => graph[id].constant,
            Op::Side(axis) => Some(size.extent()[axis].into()),
            Op::Faces if !boundary.walls(size.dimensions()).any() => {
                Some(2.0 * size.dimensions().axes() as f64)
            }
            op => op.fold(|operand| self.constants.get(&operand).map(|&it| (it as f32).into())),
        };
        self.constants.extend(constant.map(|constant| (id, constant)));
        match graph[id].op {
            Op::Channel(channel) => {
                let is_bytes = matches!(self.formula.channels[channel].kind, ChannelKind::State(_));
                self.stored.insert((id, is_bytes), Source::Channel(channel));
            }
            Op::Near(term, _) => self.keep(term)?,
            Op::Gather(term, around) if graph.is_visited(term, around) => {
                self.taken_from_neighbours(term).into_iter().try_for_each(|id| self.keep(id))?
            }
            Op::Gather(_, _) if self.source(id).is_some() => {}
            Op::Gather(term, Around { weight: Some(_), .. }) => self.blur(term)?,
            Op::Gather(term, around) => {
                let source = self.store(term, false)?;
                let layer = self.float_layer(id);
                let spare =
                    self.spare.unwrap_or_else(|| std::array::from_fn(|_| self.layer(false)));
                self.spare = Some(spare);
                let (stencil, boundary) = (graph.stencil(around), self.plan.boundary);
                self.spend(running_sums::most_terms(stencil, boundary))?;
                let additions = running_sums::additions(stencil, boundary, source, layer, spare);
                self.plan.passes.extend(additions.into_iter().map(Pass::Addition));
            }
            _ => {}
        }
        Ok(())
    }

    /// Makes every blur of `term`, since they can share its transform.
    fn blur(&mut self, term: Id) -> Result<(), WorldError> {
        let (graph, source, mut large) =
            (&self.formula.graph, self.store(term, false)?, Vec::new());
        for id in self.needed.clone() {
            let Op::Gather(blurred, around @ Around { weight: Some(_), .. }) = graph[id].op else {
                continue;
            };
            if blurred == term {
                let (stencil, layer) = (graph.stencil(around), self.float_layer(id));
                if stencil.count() > MOST_ADDED {
                    large.push((stencil.clone(), layer));
                } else {
                    let additions = running_sums::direct(stencil, source, layer);
                    self.plan.passes.extend(additions.into_iter().map(Pass::Addition));
                }
            }
        }
        self.plan.passes.extend((!large.is_empty()).then_some(Pass::Convolution(source, large)));
        Ok(())
    }

    /// The largest parts of a gather's `term` that depend on the neighbour alone.
    fn taken_from_neighbours(&self, term: Id) -> BTreeSet<Id> {
        let graph = &self.formula.graph;
        let (mut seen, mut waiting) = (BTreeSet::new(), vec![term]);
        while let Some(id) = waiting.pop() {
            if seen.insert(id) && graph[id].inputs.pair && !matches!(graph[id].op, Op::Own(_)) {
                waiting.extend(graph[id].op.operands().filter(|&id| graph[id].inputs.cell));
            }
        }
        seen.retain(|&id| !graph[id].inputs.pair);
        seen
    }

    fn source(&self, id: Id) -> Option<Source> {
        [true, false].iter().find_map(|&is_bytes| self.stored.get(&(id, is_bytes))).copied()
    }

    fn layer(&mut self, is_bytes: bool) -> usize {
        self.plan.layers.push(is_bytes);
        self.plan.layers.len() - 1
    }

    fn float_layer(&mut self, id: Id) -> usize {
        let layer = self.layer(false);
        self.stored.insert((id, false), Source::Layer(layer));
        layer
    }

    /// Sees to it that `id` is stored in some form.
    fn keep(&mut self, id: Id) -> Result<(), WorldError> {
        // A slider must not change the passes, and could take the value out of a byte.
        let node = self.formula.graph[id];
        if self.source(id).is_none() {
            self.store(id, node.bounds.is_byte() && !node.inputs.sliders)?;
        }
        Ok(())
    }

    fn store(&mut self, id: Id, is_bytes: bool) -> Result<Source, WorldError> {
        if !self.stored.contains_key(&(id, is_bytes)) {
            let (stage, layer) = (self.stage(&[id])?, self.layer(is_bytes));
            self.plan.passes.push(Pass::Stage(stage, layer));
            self.stored.insert((id, is_bytes), Source::Layer(layer));
        }
        Ok(self.stored[&(id, is_bytes)])
    }

    fn stage(&mut self, results: &[Id]) -> Result<Stage, WorldError> {
        let mut draft = Draft::default();
        let results = results.iter().map(|&id| self.value(id, &mut draft)).collect();
        self.spend(draft.stage.values)?;
        Ok(Stage { results, ..draft.stage })
    }

    fn stored_source(&self, id: Id) -> Source {
        self.source(id).expect("what a cell takes from its neighbours has been stored")
    }

    /// Writes the lines for `id`, unless they have been.
    fn value(&self, id: Id, draft: &mut Draft) -> Value {
        if let Some(&value) = draft.values.get(&id) {
            return value;
        }
        let graph = &self.formula.graph;
        let step = match graph[id].op {
            _ if let Some(&constant) = self.constants.get(&id) => Step::Constant(constant as f32),
            _ if let Some(source) = self.source(id) => Step::Load(source),
            Op::Time => Step::Time,
            Op::Place(axis) => Step::Place(axis),
            Op::Faces => Step::Faces,
            Op::Random(site) => Step::Random(site),
            Op::Near(term, offset) => {
                Step::Near(self.stored_source(term), offset_of(graph, offset))
            }
            Op::Gather(term, around) => {
                let mut lines = Vec::new();
                self.term(term, draft, &mut lines, &mut BTreeMap::new());
                if lines.is_empty() {
                    // The term is the same for every neighbour, and a gather needs a last line.
                    let own = draft.values[&graph[term].op.operands().next().unwrap_or(term)];
                    lines.push(draft.line(Step::If([own; 3]), graph[term].bounds.is_byte()));
                }
                Step::Gather(graph.stencil(around).clone(), lines)
            }
            op => arithmetic(op, |operand| self.value(operand, draft)),
        };
        let line = draft.line(step, graph[id].bounds.is_byte());
        draft.values.insert(id, line.value);
        draft.stage.lines.push_mut(line).value
    }

    /// The same for a part of a gather's term. What depends on the neighbour goes into `lines`.
    fn term(
        &self,
        id: Id,
        draft: &mut Draft,
        lines: &mut Vec<Line>,
        values: &mut BTreeMap<Id, Value>,
    ) -> Value {
        let graph = &self.formula.graph;
        let step = match graph[id].op {
            _ if let Some(&value) = values.get(&id) => return value,
            Op::Own(own) => return self.value(own, draft),
            _ if !graph[id].inputs.pair => Step::Neighbour(self.stored_source(id)),
            op => arithmetic(op, |operand| match graph[operand].inputs.cell {
                true => self.term(operand, draft, lines, values),
                false => self.value(operand, draft),
            }),
        };
        let line = draft.line(step, graph[id].bounds.is_byte());
        values.insert(id, line.value);
        lines.push_mut(line).value
    }
}

fn arithmetic(op: Op, mut value: impl FnMut(Id) -> Value) -> Step {
    match op {
        Op::Unary(function, a) => Step::Unary(function, value(a)),
        Op::Binary(function, a, b) => Step::Binary(function, value(a), value(b)),
        Op::If(operands) => Step::If(operands.map(value)),
        _ => unreachable!("every other operation is a constant, or has a step of its own"),
    }
}
