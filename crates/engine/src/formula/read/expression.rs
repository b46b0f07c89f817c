//! Operators, from the loosest to the tightest, and names.

use std::ops::Range;

use super::{
    BUILT_IN, Reader, Reading,
    call::USAGES,
    token::{Kind, Line, Token},
};
use crate::{
    Dimensions,
    formula::{
        Binary, FormulaFault, Unary,
        error::Limit,
        graph::{Id, Op},
    },
};

/// How tightly an operator binds.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binding {
    Loosest,
    Or,
    And,
    Comparison,
    Sum,
    Product,
    Power,
}

const INFIX: [(&str, Binding, Binary); 14] = [
    ("or", Binding::Or, Binary::Or),
    ("and", Binding::And, Binary::And),
    ("<", Binding::Comparison, Binary::Less),
    ("<=", Binding::Comparison, Binary::AtMost),
    (">", Binding::Comparison, Binary::Less),
    (">=", Binding::Comparison, Binary::AtMost),
    ("==", Binding::Comparison, Binary::Equal),
    ("!=", Binding::Comparison, Binary::Unequal),
    ("+", Binding::Sum, Binary::Add),
    ("-", Binding::Sum, Binary::Subtract),
    ("*", Binding::Product, Binary::Multiply),
    ("/", Binding::Product, Binary::Divide),
    ("%", Binding::Product, Binary::Remainder),
    ("^", Binding::Power, Binary::Power),
];

/// A whole power up to this is written out as products.
const HIGHEST_PRODUCT: f64 = 64.0;

impl<'a> Reader<'a> {
    pub(super) fn expression(&mut self, line: &mut Line<'a>) -> Reading<Id> {
        self.tighter_than(Binding::Loosest, line)
    }

    /// Expressions between commas, and where each is.
    pub(super) fn list(&mut self, line: &mut Line<'a>) -> Reading<Vec<(Id, Range<usize>)>> {
        let mut items = vec![self.located(line)?];
        while line.takes(",") {
            items.push(self.located(line)?);
        }
        Ok(items)
    }

    pub(super) fn located(&mut self, line: &mut Line<'a>) -> Reading<(Id, Range<usize>)> {
        let start = line.position();
        Ok((self.expression(line)?, start..line.last().end))
    }

    fn tighter_than(&mut self, loosest: Binding, line: &mut Line<'a>) -> Reading<Id> {
        self.nesting += 1;
        Limit::NESTING.check(self.nesting).map_err(|fault| fault.at(line.last()))?;
        let (mut left, mut has_compared) = (self.operand(loosest, line)?, false);
        while let Some(Token { text, span, .. }) = line.peek().cloned() {
            let (binding, function) = match INFIX.iter().find(|(sign, ..)| *sign == text) {
                Some(&(_, binding, function)) if binding > loosest => (binding, function),
                _ if text == "=" => return Err(FormulaFault::Spelt("==").at(span)),
                _ => break,
            };
            if std::mem::replace(&mut has_compared, binding == Binding::Comparison) && has_compared
            {
                let cause = "comparisons don't chain; write `a < b and b < c`";
                return Err(FormulaFault::Disallowed(cause).at(span));
            }
            line.takes(text);
            // Powers group from the right.
            let floor = if binding == Binding::Power { Binding::Product } else { binding };
            let right = self.tighter_than(floor, line)?;
            left = match function {
                Binary::Power => self.power(left, right, span)?,
                _ if text.starts_with('>') => self.add(Op::Binary(function, right, left), span)?,
                _ => self.add(Op::Binary(function, left, right), span)?,
            };
        }
        self.nesting -= 1;
        Ok(left)
    }

    fn power(&mut self, base: Id, exponent: Id, span: Range<usize>) -> Reading<Id> {
        let times = match self.formula.graph[exponent].op {
            Op::Number(bits) => f64::from_bits(bits),
            _ => 0.0,
        };
        if times.fract() != 0.0 || !(1.0..=HIGHEST_PRODUCT).contains(&times) {
            return self.add(Op::Binary(Binary::Power, base, exponent), span);
        }
        (0..(times as u32).ilog2()).rev().try_fold(base, |power, bit| {
            let square = self.add(Op::Binary(Binary::Multiply, power, power), span.clone())?;
            match times as u32 >> bit & 1 {
                0 => Ok(square),
                _ => self.add(Op::Binary(Binary::Multiply, square, base), span.clone()),
            }
        })
    }

    fn operand(&mut self, loosest: Binding, line: &mut Line<'a>) -> Reading<Id> {
        let Some(Token { kind, text, span, .. }) = line.peek().cloned() else {
            return Err(line.lacks("a value"));
        };
        if kind == Kind::Number {
            return self.number(line.unsigned()?, span);
        }
        if (kind == Kind::Sign && !"(+-".contains(text)) || matches!(text, "and" | "or") {
            return Err(line.lacks("a value"));
        }
        line.takes(text);
        match text {
            "(" => {
                let inner = self.expression(line)?;
                Self::close(span, line).map(|()| inner)
            }
            "+" => self.tighter_than(Binding::Product, line),
            "-" => {
                let value = self.tighter_than(Binding::Product, line)?;
                self.add(Op::Unary(Unary::Negate, value), span)
            }
            "not" => {
                let floor = if loosest > Binding::And { loosest } else { Binding::And };
                let value = self.tighter_than(floor, line)?;
                self.add(Op::Unary(Unary::Not, value), span)
            }
            "own" => self.own(span, line),
            _ if line.takes("(") => self.call(text, span, line),
            _ => self.name(text, span),
        }
    }

    /// Takes the bracket that closes the one at `opening`.
    pub(super) fn close(opening: Range<usize>, line: &mut Line) -> Reading<()> {
        match line.peek() {
            Some(_) => line.require(")", "an operator or `)`"),
            None => Err(FormulaFault::Unclosed.at(opening)),
        }
    }

    fn own(&mut self, span: Range<usize>, line: &mut Line<'a>) -> Reading<Id> {
        line.require(".", "a dot and a name, as in `own.s`,")?;
        let name = line.take(Kind::Word, "a name")?;
        if !self.is_gathering {
            let cause = "`own` is for the inside of `sum`, `mean`, `near`, `laplace` or `blur`; here, write the name alone";
            return Err(FormulaFault::Disallowed(cause).at(span));
        }
        let value = self.name(name.text, name.span)?;
        if self.formula.graph[value].inputs.cell {
            self.add(Op::Own(value), span)
        } else {
            Ok(value)
        }
    }

    fn name(&mut self, name: &str, span: Range<usize>) -> Reading<Id> {
        let is_flat = self.formula.graph.dimensions == Dimensions::Two;
        let op = match name {
            "r" if self.is_weighing => Op::Distance,
            _ if let Some(&id) = self.names.get(name) => return Ok(id),
            "z" | "depth" if is_flat => return self.number((name == "depth").into(), span),
            _ => match BUILT_IN.iter().position(|known| *known == name) {
                Some(axis @ 0..3) => Op::Place(axis),
                Some(side @ 3..6) => Op::Side(side - 3),
                Some(_) => Op::Time,
                None => return Err(self.unknown(name).at(span)),
            },
        };
        self.add(op, span)
    }

    fn unknown(&self, name: &str) -> FormulaFault {
        match USAGES.iter().find(|(function, _)| *function == name) {
            _ if self.all_names.contains(&name) => {
                FormulaFault::DeclaredBelow(name.chars().take(40).collect())
            }
            Some((_, usage)) => FormulaFault::Usage(usage),
            None if name == "r" => FormulaFault::Disallowed("`r` is only for the weight of a blur"),
            None => FormulaFault::unknown("name", name, self.names.keys().copied().chain(BUILT_IN)),
        }
    }
}
