//! Functions, and the ways to reach other cells.

use std::{collections::BTreeMap, ops::Range};

use super::{
    Reader, Reading,
    token::{Kind, Line},
};
use crate::{
    Dimensions,
    formula::{
        Binary, FormulaFault, Unary,
        graph::{Around, Graph, Id, Op},
        stencil::Shape,
    },
};

/// Each function, and how it is written.
pub(super) const USAGES: [(&str, &str); 23] = [
    ("if", "if(condition, then, otherwise)"),
    ("abs", "abs(a)"),
    ("min", "min(a, b)"),
    ("max", "max(a, b)"),
    ("clamp", "clamp(a, low, high)"),
    ("floor", "floor(a)"),
    ("round", "round(a)"),
    ("mix", "mix(a, b, share)"),
    ("sqrt", "sqrt(a)"),
    ("exp", "exp(a)"),
    ("log", "log(a)"),
    ("sin", "sin(a)"),
    ("cos", "cos(a)"),
    ("tanh", "tanh(a)"),
    ("random", "random()"),
    ("sum", "sum(a) or sum(a, ball(3))"),
    ("mean", "mean(a) or mean(a, ball(3))"),
    ("near", "near(a, dx, dy) or near(a, dx, dy, dz)"),
    ("laplace", "laplace(a)"),
    ("blur", "blur(a, 5, 1 - r)"),
    ("cube", "sum(a, cube(3))"),
    ("diamond", "sum(a, diamond(3))"),
    ("ball", "sum(a, ball(3))"),
];
const UNARY: [(&str, Unary); 9] = [
    ("abs", Unary::Abs),
    ("floor", Unary::Floor),
    ("round", Unary::Round),
    ("sqrt", Unary::Sqrt),
    ("exp", Unary::Exp),
    ("log", Unary::Log),
    ("sin", Unary::Sin),
    ("cos", Unary::Cos),
    ("tanh", Unary::Tanh),
];
const SHAPES: [(&str, Shape); 3] =
    [("cube", Shape::Cube), ("diamond", Shape::Diamond), ("ball", Shape::Ball)];
const FURTHEST_OFFSET: f64 = 100_000.0;

impl<'a> Reader<'a> {
    /// The rest of a call, whose `name` and bracket have been taken.
    pub(super) fn call(
        &mut self,
        name: &str,
        span: Range<usize>,
        line: &mut Line<'a>,
    ) -> Reading<Id> {
        let Some(&(_, usage)) = USAGES.iter().find(|(known, _)| *known == name) else {
            let fault = match name {
                "pow" => FormulaFault::Spelt("a^b"),
                "mod" => FormulaFault::Spelt("a % b"),
                _ => FormulaFault::unknown("function", name, USAGES.map(|(known, _)| known)),
            };
            return Err(fault.at(span));
        };
        let (opening, misuse) = (line.last(), FormulaFault::Usage(usage).at(span.clone()));
        let is_empty = line.peek().is_some_and(|token| token.text == ")");
        let made = if matches!(name, "sum" | "mean" | "near" | "laplace" | "blur") && !is_empty {
            let was_gathering = std::mem::replace(&mut self.is_gathering, true);
            let term = self.expression(line)?;
            self.is_gathering = was_gathering;
            self.gather(name, term, line)?
        } else {
            let arguments = if is_empty { Vec::new() } else { self.list(line)? };
            self.function(name, &Vec::from_iter(arguments.into_iter().map(|(id, _)| id)))
        };
        if line.peek().is_some_and(|token| token.text == ",") {
            return Err(misuse);
        }
        Self::close(opening, line)?;
        made.ok_or(misuse)?.map_err(|fault| fault.at(span.start..line.last().end))
    }

    /// The value of a function of one cell, unless it takes other arguments.
    fn function(&mut self, name: &str, arguments: &[Id]) -> Option<Result<Id, FormulaFault>> {
        let graph = &mut self.formula.graph;
        let mut binary = |function, a, b| graph.add(Op::Binary(function, a, b));
        Some(match (name, arguments) {
            ("min" | "max", [first, rest @ ..]) if !rest.is_empty() => {
                let function = if name == "min" { Binary::Min } else { Binary::Max };
                rest.iter().try_fold(*first, |a, &b| binary(function, a, b))
            }
            ("clamp", &[a, low, high]) => {
                binary(Binary::Max, a, low).and_then(|raised| binary(Binary::Min, raised, high))
            }
            ("mix", &[a, b, share]) => binary(Binary::Subtract, b, a)
                .and_then(|gap| binary(Binary::Multiply, gap, share))
                .and_then(|part| binary(Binary::Add, a, part)),
            ("if", &[condition, a, b]) => graph.add(Op::If([condition, a, b])),
            ("random", []) => {
                self.randoms += 1;
                graph.add(Op::Random(self.randoms))
            }
            ("floor", &[a]) if let Op::Binary(Binary::Divide, a, b) = graph[a].op => {
                graph.add(Op::Binary(Binary::FloorDivide, a, b))
            }
            (_, &[a]) => graph.add(Op::Unary(UNARY.iter().find(|(known, _)| *known == name)?.1, a)),
            _ => return None,
        })
    }

    /// The same for one that takes `term` from other cells, and reads any more arguments itself.
    fn gather(
        &mut self,
        name: &str,
        term: Id,
        line: &mut Line<'a>,
    ) -> Reading<Option<Result<Id, FormulaFault>>> {
        let op = match name {
            "laplace" => return Ok(Some(laplace(&mut self.formula.graph, term))),
            "near" => {
                let Some(offset) = self.offset(line)? else { return Ok(None) };
                return Ok(Some(near(&mut self.formula.graph, term, offset)));
            }
            "blur" => {
                let Some(around) = self.weighted_ball(line)? else { return Ok(None) };
                Op::Gather(term, around)
            }
            "sum" => Op::Gather(term, self.shape(line)?),
            _ => {
                let around = self.shape(line)?;
                return Ok(Some(mean(&mut self.formula.graph, term, around)));
            }
        };
        Ok(Some(self.formula.graph.add(op)))
    }

    /// A range or an offset.
    fn constant(&mut self, line: &mut Line<'a>) -> Reading<(Id, f64)> {
        let (id, span) = self.located(line)?;
        let cause = "a range or an offset must be made of numbers and sliders";
        Ok((id, self.formula.graph[id].constant.ok_or(FormulaFault::Disallowed(cause).at(span))?))
    }

    fn shape(&mut self, line: &mut Line<'a>) -> Reading<Around> {
        if !line.takes(",") {
            return Ok(Around {
                shape: Shape::Cube,
                range: self.number(1.0, line.last())?,
                weight: None,
            });
        }
        let word =
            line.take(Kind::Word, "a shape, such as `cube(2)`, `diamond(2)` or `ball(2)`,")?;
        let unknown = || FormulaFault::unknown("shape", word.text, SHAPES.map(|(name, _)| name));
        let found = SHAPES.iter().find(|(name, _)| *name == word.text);
        let &(_, shape) = found.ok_or_else(|| unknown().at(word.span.clone()))?;
        line.require("(", "a range in brackets")?;
        let (opening, (range, _)) = (line.last(), self.constant(line)?);
        Self::close(opening, line).map(|()| Around { shape, range, weight: None })
    }

    fn offset(&mut self, line: &mut Line<'a>) -> Reading<Option<[Id; 3]>> {
        let (mut offset, mut given) = ([self.number(0.0, line.last())?; 3], 0);
        while given < 3 && line.takes(",") {
            let (start, (id, value)) = (line.position(), self.constant(line)?);
            FormulaFault::check_range("an offset", value, [-FURTHEST_OFFSET, FURTHEST_OFFSET])
                .map_err(|fault| fault.at(start..line.last().end))?;
            if given < 2 || self.formula.graph.dimensions == Dimensions::Three {
                offset[given] = id;
            }
            given += 1;
        }
        Ok((given >= 2).then_some(offset))
    }

    fn weighted_ball(&mut self, line: &mut Line<'a>) -> Reading<Option<Around>> {
        let range = line.takes(",").then(|| self.constant(line)).transpose()?;
        let Some((range, _)) = range.filter(|_| line.takes(",")) else { return Ok(None) };
        let was_weighing = std::mem::replace(&mut self.is_weighing, true);
        let (weight, span) = self.located(line)?;
        self.is_weighing = was_weighing;
        if self.formula.graph[weight].inputs.world {
            let cause = "a blur's weight must be made of `r`, numbers and sliders";
            return Err(FormulaFault::Disallowed(cause).at(span));
        }
        Ok(Some(Around { shape: Shape::Ball, range, weight: Some(weight) }))
    }
}

fn mean(graph: &mut Graph, term: Id, around: Around) -> Result<Id, FormulaFault> {
    let (sum, count) = (graph.add(Op::Gather(term, around))?, graph.add(Op::Count(around))?);
    graph.add(Op::Binary(Binary::Divide, sum, count))
}

fn laplace(graph: &mut Graph, term: Id) -> Result<Id, FormulaFault> {
    let around = Around { shape: Shape::Diamond, range: graph.number(1.0)?, weight: None };
    let here = graph.unpaired(term, &|_, id| Ok(id), &mut BTreeMap::new())?;
    let (inflow, faces) = (graph.add(Op::Gather(term, around))?, graph.add(Op::Faces)?);
    let outflow = graph.add(Op::Binary(Binary::Multiply, faces, here))?;
    graph.add(Op::Binary(Binary::Subtract, inflow, outflow))
}

fn near(graph: &mut Graph, term: Id, offset: [Id; 3]) -> Result<Id, FormulaFault> {
    let shifted = |graph: &mut Graph, id| graph.add(Op::Near(id, offset));
    if !graph[term].inputs.pair {
        return shifted(graph, term);
    }
    let value = graph.unpaired(term, &shifted, &mut BTreeMap::new())?;
    let (one, zero) = (graph.number(1.0)?, graph.number(0.0)?);
    let is_inside = shifted(graph, one)?;
    graph.add(Op::If([is_inside, value, zero]))
}
