//! Steps one block of an open world, which has a word for each row.

use fearless_simd::prelude::*;

use super::{
    bits::Vector,
    circuit::Wires,
    lanes::{CHUNK, Chunk, Lanes, Single, Wide, sweep},
    pairs::{Loop, PAIRS, Pairs, Row, Terms, fate},
};
use crate::grid::low_bits;

/// Which columns and which rows of a block have live cells.
#[derive(Clone, Copy, Default)]
pub(crate) struct Extent {
    pub(super) columns: u64,
    pub(super) rows: u64,
}

impl Extent {
    #[inline(always)]
    pub(super) fn of<S: Simd>(simd: S, alive: &Chunk) -> Self {
        let mut tally = Tally::new(simd);
        for (index, rows) in alive.0.chunks_exact(Wide::<S>::WORDS).enumerate() {
            tally.add(Wide(simd).load(rows), index * Wide::<S>::WORDS);
        }
        tally.extent()
    }
}

/// An extent being gathered.
struct Tally<S: Simd> {
    simd: S,
    columns: Vector<S>,
    rows: u64,
}

impl<S: Simd> Tally<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        Self { simd, columns: Wide(simd).splat(0), rows: 0 }
    }

    /// Takes in the rows from `y`.
    #[inline(always)]
    fn add(&mut self, rows: Vector<S>, y: usize) {
        self.columns = self.columns | rows;
        self.rows |= (rows.0.simd_eq(Wide(self.simd).splat(0).0).to_bitmask()
            ^ low_bits(Wide::<S>::WORDS as u32))
            << y;
    }

    #[inline(always)]
    fn extent(self) -> Extent {
        Extent {
            columns: self.columns.0.as_slice().iter().fold(0, |all, row| all | row),
            rows: self.rows,
        }
    }
}

/// The live cells of a block, and of the eight around it.
pub(super) struct Around<'a> {
    pub(super) alive: [[&'a Chunk; 3]; 3],
    /// Of the block to the west, the block itself and the block to the east.
    pub(super) extents: [Extent; 3],
}

/// Finds the cells of one block whose count lets them live.
pub(super) struct Decision<'a, S> {
    pub(super) simd: S,
    pub(super) around: &'a Around<'a>,
    pub(super) lives: &'a mut Chunk,
    /// Where those are.
    pub(super) extent: &'a mut Extent,
}

impl<S: Simd> Loop for Decision<'_, S> {
    #[inline(always)]
    fn run<const AROUND: u8, const USED: u8>(self, pairs: &Pairs) {
        let Self {
            simd,
            around: Around { alive: [above, level, below], extents: [west, own, east] },
            lives,
            extent,
        } = self;
        let beyond = (west.rows & (west.columns >> 63).wrapping_neg())
            | (east.rows & (east.columns & 1).wrapping_neg());
        let near = (own.rows | beyond) << 1 | own.rows | beyond | (own.rows | beyond) >> 1;
        *lives = Chunk::EMPTY;

        // The first row and the last look into other blocks, so they are done on their own.
        let (lanes, words, mut tally) = (Wide(simd), Wide::<S>::WORDS, Tally::new(simd));
        let (terms, mut left) = (pairs.spread::<_, USED>(lanes), near & !(1 | 1 << 63));
        while left != 0 {
            let at = (left.trailing_zeros() as usize).min(CHUNK - 1 - words);
            let these = low_bits(words as u32) << at;
            let middle = column::<_, AROUND>(lanes, level[1], at);
            let cells = if beyond & (these << 1 | these >> 1) == 0 {
                let nobody = Row::of::<AROUND>(lanes.splat(0), lanes.splat(0), lanes.splat(0));
                beside::<Wide<S>, USED>(&terms, nobody, middle, nobody)
            } else {
                let (west, east) = (
                    column::<_, AROUND>(lanes, level[0], at),
                    column::<_, AROUND>(lanes, level[2], at),
                );
                beside::<Wide<S>, USED>(&terms, west, middle, east)
            };
            Wide::<S>::store(cells, &mut lives.0[at..]);
            tally.add(cells, at);
            left &= !these;
        }
        *extent = tally.extent();
        let (terms, last) = (pairs.spread::<_, USED>(Single), CHUNK - 1);
        let ends = |blocks: &[&Chunk; 3], y: usize| {
            blocks[0].0[y] >> 63 | blocks[1].0[y] | blocks[2].0[y] & 1
        };
        let mut decide_row = |y: usize, blocks: [&[&Chunk; 3]; 3]| {
            let column = |side: usize| {
                Row::of::<AROUND>(
                    blocks[0][side].0[(y + last) % CHUNK],
                    blocks[1][side].0[y],
                    blocks[2][side].0[(y + 1) % CHUNK],
                )
            };
            lives.0[y] = beside::<Single, USED>(&terms, column(0), column(1), column(2));
            *extent = Extent {
                columns: extent.columns | lives.0[y],
                rows: extent.rows | u64::from(lives.0[y] != 0) << y,
            };
        };
        if near & 1 | ends(above, last) != 0 {
            decide_row(0, [above, level, level]);
        }
        if near >> last | ends(below, 0) != 0 {
            decide_row(last, [level, level, below]);
        }
    }
}

/// Each cell of the rows from `y` with those above and below it. Every neighbourhood is its own
/// mirror image in the diagonal, so a column is summed as a row would be.
#[inline(always)]
fn column<L: Lanes, const AROUND: u8>(lanes: L, block: &Chunk, y: usize) -> Row<L::Cells> {
    let rows = &block.0[y - 1..][..L::WORDS + 2];
    Row::of::<AROUND>(lanes.load(rows), lanes.load(&rows[1..]), lanes.load(&rows[2..]))
}

/// The cells of `own` that live, between the columns of the blocks to either side.
#[inline(always)]
fn beside<L: Lanes, const USED: u8>(
    terms: &[Terms<L::Cells>; PAIRS],
    west: Row<L::Cells>,
    own: Row<L::Cells>,
    east: Row<L::Cells>,
) -> L::Cells {
    let before = [
        own.as_above[0] << 1 | west.as_above[0] >> 63,
        own.as_above[1] << 1 | west.as_above[1] >> 63,
    ];
    let after = [
        own.as_below[0] >> 1 | east.as_below[0] << 63,
        own.as_below[1] >> 1 | east.as_below[1] << 63,
    ];
    fate::<_, USED>(terms, own.alive, [before, own.as_level, after])
}

impl Around<'_> {
    /// Sets the inputs of a circuit that reads the square around each cell.
    #[inline(always)]
    pub(super) fn set_inputs<S: Simd>(&self, simd: S, wires: &mut Wires) {
        let [above, level, below] = self.alive;
        // For each side, whether the cell there is alive, from the row above the block to the row below.
        let mut sides = [[0; CHUNK + 2]; 3];
        let [west, own, east] = &mut sides;
        sweep(
            simd,
            CHUNK,
            [&level[0].0, &level[1].0, &level[2].0],
            [&mut west[1..], &mut own[1..], &mut east[1..]],
            #[inline(always)]
            |[west, own, east]| [own << 1 | west >> 63, own, own >> 1 | east << 63],
        );
        for (at, blocks, y) in [(0, above, CHUNK - 1), (CHUNK + 1, below, 0)] {
            let row = blocks[1].0[y];
            (west[at], own[at], east[at]) =
                (row << 1 | blocks[0].0[y] >> 63, row, row >> 1 | blocks[2].0[y] << 63);
        }
        for (cell, input) in wires.square().iter_mut().rev().enumerate() {
            input.0.copy_from_slice(&sides[cell % 3][cell / 3..][..CHUNK]);
        }
    }
}
