//! Takes a square of 32x32 cells through up to 8 generations in registers, for HashLife.
//!
//! A register holds every fourth row. So the rows above and below are just other registers, and only
//! the first and the last of the four need a neighbour that is moved along by a lane.

use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

use bytemuck::{Pod, Zeroable};
use fearless_simd::{Level, dispatch, prelude::*, u32x8};

use super::{
    bits::Bits,
    circuit::Circuit,
    lanes::Lanes,
    pairs::{Loop, Pairs, Row, fate},
};
use crate::{Rule, tree::Rows};

/// 16x16 cells of two states. Row `y` is at `[y % 4][y / 4]`.
#[derive(Clone, Copy, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(32))]
pub(crate) struct BitLeaf([[u16; 4]; 4]);

impl BitLeaf {
    pub(crate) fn of(rows: &Rows) -> Self {
        Self(std::array::from_fn(|class| std::array::from_fn(|lane| rows[4 * lane + class])))
    }

    pub(crate) fn rows(&self) -> Rows {
        std::array::from_fn(|y| self.0[y % 4][y / 4])
    }
}

/// 32x32 cells. Row `y` is at `[y % 4][y / 4]`.
type Square = [[u32; 8]; 4];

#[inline(always)]
fn joined([north_west, north_east, south_west, south_east]: [&BitLeaf; 4]) -> Square {
    let mut square = [[0; 8]; 4];
    for (class, rows) in square.iter_mut().enumerate() {
        for (half, [west, east]) in
            [[north_west, north_east], [south_west, south_east]].into_iter().enumerate()
        {
            for lane in 0..4 {
                rows[4 * half + lane] =
                    u32::from(west.0[class][lane]) | u32::from(east.0[class][lane]) << 16;
            }
        }
    }
    square
}

#[inline(always)]
fn middle_of(square: &Square) -> BitLeaf {
    let mut leaf = BitLeaf::default();
    for (to, from) in leaf.0.iter_mut().zip(square) {
        to.iter_mut().zip(&from[2..]).for_each(|(to, from)| *to = (from >> 8) as u16);
    }
    leaf
}

/// A 2D rule of two states on the nearest neighbours, made ready for leaves.
pub(crate) struct LeafKernel {
    level: Level,
    /// That of even generations, and that of odd ones if they differ.
    logics: Vec<Logic>,
}

enum Logic {
    Pairs(Box<Pairs>),
    /// With a place for the value of each wire.
    Circuit(Circuit, Vec<[u32; 32]>),
}

impl LeafKernel {
    pub(crate) fn new(level: Level, rule: &Rule) -> Self {
        let logic = |generation| match rule.step_from(generation) {
            &Rule::Life(rule) => Logic::Pairs(Pairs::of(rule).into()),
            rule => {
                let lives = |square: usize| {
                    let around = std::array::from_fn(|cell| (square >> (8 - cell) & 1) as u8);
                    crate::life::plain::next_among(rule, around) == 1
                };
                Logic::Circuit(Circuit::of(lives), Vec::new())
            }
        };
        Self { level, logics: (0..=rule.alternates().into()).map(logic).collect() }
    }

    /// The middle of four leaves, so many `generations` on from one that `is_odd` or not.
    #[inline]
    pub(crate) fn step(
        &mut self,
        leaves: [&BitLeaf; 4],
        generations: u32,
        is_odd: bool,
    ) -> BitLeaf {
        dispatch!(self.level, simd => {
            let mut square = joined(leaves);
            let (turns, each) = if self.logics.len() == 1 { (1, generations) } else { (generations, 1) };
            for turn in 0..turns {
                let phase = (turn as usize + usize::from(is_odd)) & (self.logics.len() - 1);
                match &mut self.logics[phase] {
                    Logic::Pairs(pairs) => pairs.run(Steps { simd, square: &mut square, generations: each }),
                    Logic::Circuit(circuit, wires) => for _ in 0..each {
                        square = bytemuck::cast(circuit.run_once(neighbours(&square), wires));
                    },
                }
            }
            middle_of(&square)
        })
    }

    pub(crate) fn middle(leaves: [&BitLeaf; 4]) -> BitLeaf {
        middle_of(&joined(leaves))
    }
}

/// For each of the 3x3 cells in reading order, whether it is alive around each cell of `square`.
#[inline(always)]
fn neighbours(square: &Square) -> [[u32; 32]; 9] {
    let (mut above, mut below) = ([[0; 8]; 4], [[0; 8]; 4]);
    above[0][1..].copy_from_slice(&square[3][..7]);
    above[1..].copy_from_slice(&square[..3]);
    below[..3].copy_from_slice(&square[1..]);
    below[3][..7].copy_from_slice(&square[0][1..]);
    let mut inputs = [[0; 32]; 9];
    for ([west, own, east], rows) in
        inputs.as_chunks_mut().0.iter_mut().zip([&above, square, &below])
    {
        for (at, &row) in rows.as_flattened().iter().enumerate() {
            (west[at], own[at], east[at]) = (row << 1, row, row >> 1);
        }
    }
    inputs
}

struct Steps<'a, S> {
    simd: S,
    square: &'a mut Square,
    generations: u32,
}

impl<S: Simd> Loop for Steps<'_, S> {
    #[inline(always)]
    fn run<const AROUND: u8, const USED: u8>(self, pairs: &Pairs) {
        let terms = pairs.spread::<_, USED>(EightRows(self.simd));
        let mut cells = [EightRows(self.simd).splat(0); 4];
        for (cells, rows) in cells.iter_mut().zip(&*self.square) {
            *cells = Register(u32x8::from_slice(self.simd, rows));
        }
        // What comes in at the edges is wrong, and spreads by a cell a generation, short of the middle.
        for _ in 0..self.generations {
            let before = Register(cells[3].0.slide::<7>(cells[3].0));
            let after = Register(cells[0].0.slide::<1>(cells[0].0));
            let rows = [
                row::<S, AROUND>(before),
                row::<S, AROUND>(cells[0]),
                row::<S, AROUND>(cells[1]),
                row::<S, AROUND>(cells[2]),
                row::<S, AROUND>(cells[3]),
                row::<S, AROUND>(after),
            ];
            for (class, cells) in cells.iter_mut().enumerate() {
                let sums =
                    [rows[class].as_above, rows[class + 1].as_level, rows[class + 2].as_below];
                *cells = fate::<_, USED>(&terms, *cells, sums);
            }
        }
        for (rows, cells) in self.square.iter_mut().zip(cells) {
            cells.0.store_slice(rows);
        }
    }
}

#[inline(always)]
fn row<S: Simd, const AROUND: u8>(cells: Register<S>) -> Row<Register<S>> {
    Row::of::<AROUND>(cells << 1, cells, cells >> 1)
}

#[derive(Clone, Copy)]
struct EightRows<S>(S);

#[derive(Clone, Copy)]
struct Register<S: Simd>(u32x8<S>);

impl<S: Simd> Bits for Register<S> {}

super::bits::operators!(Register);

impl<S: Simd> Lanes for EightRows<S> {
    type Register = Register<S>;
    const WORDS: usize = 4;

    #[inline(always)]
    fn splat(self, word: u64) -> Register<S> {
        self.load(&[word; 4])
    }

    #[inline(always)]
    fn load(self, words: &[u64]) -> Register<S> {
        Register(u32x8::from_slice(self.0, bytemuck::cast_slice(&words[..4])))
    }

    #[inline(always)]
    fn store(cells: Register<S>, words: &mut [u64]) {
        cells.0.store_slice(bytemuck::cast_slice_mut(&mut words[..4]));
    }
}
