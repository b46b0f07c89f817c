//! Joins the sums and products of floats into [`Chain`]s.
//!
//! A result that is needed once is not written down. Its chain waits, to be made longer by what needs it.

use glam::IVec2;

use super::{Compiler, Instruction, Operand};
use crate::formula::{Binary, Line, Source, Stage, Stencil, Step, Value, cpu::chain::Chain};

/// The furthest that a chain gathers from. Its windows are kept to the end of the stage.
const REACH: i32 = 3;

/// A register of floats, read at an offset if it holds a window.
#[derive(Clone, Copy, Debug)]
pub(in crate::formula::cpu) struct Tap {
    pub register: usize,
    pub offset: IVec2,
}

/// The cells of `source` that are `z` layers from a tile, with so many more rows `above` and below.
#[derive(Clone, Copy)]
pub(in crate::formula::cpu) struct Window {
    pub source: Source,
    pub z: i32,
    pub above: usize,
}

/// A chain that has not been emitted, with what it keeps in registers until then.
pub(super) struct Waiting {
    chain: Chain<Tap>,
    values: Vec<Value>,
    copies: Vec<Operand>,
}

impl Waiting {
    fn new(first: Tap) -> Self {
        Self { chain: Chain::new(first), values: Vec::new(), copies: Vec::new() }
    }
}

impl Compiler<'_> {
    /// What `line` sums, if that is only a source of floats from nearby.
    fn near_gather<'a>(&self, line: &'a Line) -> Option<(Source, &'a Stencil)> {
        let Step::Gather(stencil, lines) = &line.step else { return None };
        let [Line { step: Step::Neighbour(source), .. }] = lines[..] else { return None };
        let is_near = stencil.reach().max_element() <= REACH && stencil.taps().next().is_some();
        (is_near && !self.holds_bytes(source)).then_some((source, stencil))
    }

    /// Fetches each window that the chains of `stage` read, once for all of them.
    pub(super) fn open_windows(&mut self, stage: &Stage) {
        let gathers: Vec<_> = stage.lines.iter().filter_map(|it| self.near_gather(it)).collect();
        for (source, stencil) in gathers {
            for (offset, _) in stencil.taps() {
                let (z, above) = (offset.z, offset.y.unsigned_abs() as usize);
                match self.window(source, z) {
                    Some(register) => {
                        let window = &mut self.program.windows[register];
                        window.above = window.above.max(above);
                    }
                    None => self.program.windows.push(Window { source, z, above }),
                }
            }
        }
        self.program.floats = self.program.windows.len();
    }

    /// The register that holds a window on this layer of `source`, if one does.
    pub(super) fn window(&self, source: Source, z: i32) -> Option<usize> {
        self.program.windows.iter().position(|window| (window.source, window.z) == (source, z))
    }

    /// Returns whether `line` could be made part of a chain.
    pub(super) fn chain(&mut self, line: &Line) -> bool {
        let waiting = match line.step {
            Step::Binary(function, a, b) if !line.is_byte => self.joined(function, a, b),
            _ => self.gathered(line),
        };
        let Some(waiting) = waiting else { return false };
        self.waiting.insert(line.value, waiting);
        if self.uses[line.value.0] > 1 {
            self.settle(line.value);
        }
        true
    }

    /// Puts `value` in a register, if its chain is waiting.
    pub(super) fn settle(&mut self, value: Value) {
        let Some(Waiting { chain, values, copies }) = self.waiting.remove(&value) else { return };
        let to = self.take_floats();
        self.emit(Instruction::Chain(to, chain));
        self.places.insert(value, Operand::Floats(to));
        values.into_iter().for_each(|value| self.release(value));
        copies.into_iter().for_each(|copy| self.give_back(copy));
    }

    /// Where a result of the stage is, with its chain if that is left for the machine to store directly.
    pub(super) fn result(&mut self, value: Value) -> (Operand, Option<Chain<Tap>>) {
        match self.waiting.remove(&value) {
            Some(Waiting { chain, .. }) => (self.take(false), Some(chain)),
            None => (self.register(self.places[&value]), None),
        }
    }

    fn gathered(&self, line: &Line) -> Option<Waiting> {
        let (source, stencil) = self.near_gather(line)?;
        let mut taps = stencil.taps().filter_map(|(offset, weight)| {
            Some((
                Tap { register: self.window(source, offset.z)?, offset: offset.truncate() },
                weight,
            ))
        });
        let (first, weight) = taps.next()?;
        let mut waiting = Waiting::new(first);
        waiting.chain.scale(weight);
        taps.for_each(|(tap, weight)| waiting.chain.add(tap, weight));
        Some(waiting)
    }

    fn constant(&self, value: Value) -> Option<f32> {
        if let Some(&Operand::Constant(it)) = self.places.get(&value) { Some(it) } else { None }
    }

    /// The chain of `value` if it has one, or else one that begins with it.
    fn chain_of(&mut self, value: Value) -> Waiting {
        self.waiting.remove(&value).unwrap_or_else(|| {
            let mut copies = Vec::new();
            let Operand::Floats(register) =
                self.suited(self.places[&value], false, false, &mut copies)
            else {
                unreachable!("it was copied")
            };
            self.uses[value.0] += 1;
            Waiting {
                values: vec![value],
                copies,
                ..Waiting::new(Tap { register, offset: IVec2::ZERO })
            }
        })
    }

    fn joined(&mut self, function: Binary, a: Value, b: Value) -> Option<Waiting> {
        let signs = match function {
            Binary::Add | Binary::Multiply => [1.0, 1.0],
            Binary::Subtract => [1.0, -1.0],
            _ => return None,
        };
        // The chain goes on from the side that would cost more to write down.
        let cost = |value| match self.waiting.get(&value) {
            _ if self.constant(value).is_some() => 0,
            None => 1,
            Some(waiting) if waiting.chain.as_term().is_some() => 2,
            Some(_) => 3,
        };
        let [(own, own_sign), (other, sign)] = if cost(a) >= cost(b) {
            [(a, signs[0]), (b, signs[1])]
        } else {
            [(b, signs[1]), (a, signs[0])]
        };
        let (is_product, other_cost) = (function == Binary::Multiply, cost(other));
        if cost(own) == 0 {
            return None;
        }
        if is_product || other_cost == 3 {
            self.settle(other);
        }
        let mut waiting = self.chain_of(own);
        waiting.chain.scale(own_sign);
        match self.constant(other) {
            Some(factor) if is_product => waiting.chain.scale(factor),
            Some(term) => waiting.chain.shift(sign * term),
            None => {
                let Waiting { chain, values, copies } = self.chain_of(other);
                let (tap, weight) = chain.as_term().expect("any longer chain was settled");
                if is_product {
                    waiting.chain.multiply(tap);
                } else {
                    waiting.chain.add(tap, sign * weight);
                }
                waiting.values.extend(values);
                waiting.copies.extend(copies);
            }
        }
        Some(waiting)
    }
}
