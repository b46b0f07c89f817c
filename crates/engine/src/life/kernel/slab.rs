//! One layer of a strip with its halo, and the neighbour counts that slabs add up to.

use std::ops::Range;

use fearless_simd::prelude::*;
use glam::IVec3;

use super::{
    Step,
    circuit::{COUNT_BITS, counts_itself},
    halo,
    lanes::{
        Bits, Buffer, CHUNK, Chunk, LANES, add, add_numbers, add_three, chunks, load, load_number,
        store, vectors,
    },
};

/// The live cells of some rows of one layer, between a halo row above and one below.
#[derive(Default)]
pub(super) struct Slab {
    /// Starts one vector in, so that there is a word before the first to shift from.
    alive: Buffer,
    /// At each cell, whether its neighbour on that side is alive.
    west: Buffer,
    east: Buffer,
    /// The sum of each cell and those beside it.
    row_sums: [Buffer; 2],
    /// The sum of the 3x3 square around each cell. It has no halo rows.
    square_sums: [Buffer; 4],
    stride: usize,
}

impl Slab {
    /// The buffers in a slab.
    pub(super) const BUFFERS: usize = 9;

    pub(super) fn fit(&mut self, rows: usize, stride: usize) {
        self.stride = stride;
        let sums = self.row_sums.iter_mut().chain(&mut self.square_sums);
        for buffer in [&mut self.alive, &mut self.west, &mut self.east].into_iter().chain(sums) {
            buffer.fit((rows + 2) * stride);
        }
    }

    /// Fills the slab from `rows` of layer `z`, which may lie just outside the world.
    #[inline(always)]
    pub(super) fn load<S: Simd>(&mut self, simd: S, step: &Step, rows: &Range<usize>, z: i64) {
        let words = (rows.len() + 2) * self.stride;
        halo::gather_alive(step, rows, z, &mut self.alive[LANES..][..words]);
        self.shift_sideways(simd, words);
        halo::join_row_ends(
            step,
            rows,
            &self.alive[LANES..][..words],
            &mut self.west,
            &mut self.east,
        );
        if step.circuit.counted.is_some_and(counts_itself) {
            self.sum_rows(simd, words);
            self.sum_squares(simd, rows.len() * self.stride);
        }
    }

    #[inline(always)]
    fn shift_sideways<S: Simd>(&mut self, simd: S, words: usize) {
        for first in (0..words).step_by(CHUNK) {
            let alive = &self.alive[LANES + first - 1..][..CHUNK + 2];
            let (west, east) = (self.west.chunk_mut(first), self.east.chunk_mut(first));
            for at in vectors() {
                let here = load(simd, alive, at + 1);
                store(here << 1 | load(simd, alive, at) >> 63, west, at);
                store(here >> 1 | load(simd, alive, at + 2) << 63, east, at);
            }
        }
    }

    #[inline(always)]
    fn sum_rows<S: Simd>(&mut self, simd: S, words: usize) {
        let [ones, twos] = &mut self.row_sums;
        for first in (0..words).step_by(CHUNK) {
            let row =
                [self.west.chunk(first), self.alive.chunk(LANES + first), self.east.chunk(first)];
            let (ones, twos) = (ones.chunk_mut(first), twos.chunk_mut(first));
            for at in vectors() {
                let [west, here, east] = load_number(simd, &row, at);
                let [one, two] = add(west, here, east);
                store(one, ones, at);
                store(two, twos, at);
            }
        }
    }

    #[inline(always)]
    fn sum_squares<S: Simd>(&mut self, simd: S, words: usize) {
        let [ones, twos, fours, eights] = &mut self.square_sums;
        for first in (0..words).step_by(CHUNK) {
            let above = chunks(&self.row_sums, first);
            let level = chunks(&self.row_sums, first + self.stride);
            let below = chunks(&self.row_sums, first + 2 * self.stride);
            let mut out = [
                ones.chunk_mut(first),
                twos.chunk_mut(first),
                fours.chunk_mut(first),
                eights.chunk_mut(first),
            ];
            for at in vectors() {
                let sum: [_; 4] = add_three(simd, load_three(simd, [&above, &level, &below], at));
                for (bit, out) in sum.into_iter().zip(&mut out) {
                    store(bit, out, at);
                }
            }
        }
    }

    /// For the chunk from word `first` of the strip, whether the cell at `offset` in this layer is alive.
    #[inline(always)]
    pub(super) fn alive_at(&self, offset: IVec3, first: usize) -> &[u64] {
        let first = first + (offset.y + 1) as usize * self.stride;
        match offset.x {
            -1 => self.west.chunk(first),
            0 => self.alive.chunk(LANES + first),
            _ => self.east.chunk(first),
        }
    }
}

#[inline(always)]
fn load_three<S: Simd, const N: usize>(
    simd: S,
    [a, b, c]: [&[&[u64]; N]; 3],
    at: usize,
) -> [[Bits<S>; N]; 3] {
    [load_number(simd, a, at), load_number(simd, b, at), load_number(simd, c, at)]
}

#[inline(always)]
pub(super) fn store_count<S: Simd>(sum: [Bits<S>; COUNT_BITS], count: &mut [Chunk], at: usize) {
    for (bit, chunk) in sum.into_iter().zip(count) {
        store(bit, &mut chunk.0, at);
    }
}

/// Counts the 3x3 square around each cell of a chunk, with the cell itself.
#[inline(always)]
pub(super) fn count_square<S: Simd>(simd: S, slab: &Slab, first: usize, count: &mut [Chunk]) {
    let square = chunks(&slab.square_sums, first);
    for at in vectors() {
        store_count(add_numbers(simd, &load_number(simd, &square, at), &[]), count, at);
    }
}

/// Counts the 3x3x3 cube around each cell of a chunk, with the cell itself.
#[inline(always)]
pub(super) fn count_cube<S: Simd>(simd: S, slabs: [&Slab; 3], first: usize, count: &mut [Chunk]) {
    let near = chunks(&slabs[0].square_sums, first);
    let level = chunks(&slabs[1].square_sums, first);
    let far = chunks(&slabs[2].square_sums, first);
    for at in vectors() {
        store_count(add_three(simd, load_three(simd, [&near, &level, &far], at)), count, at);
    }
}

/// Counts the neighbours at `offsets`, of which there are at most 12, for each cell of a chunk.
#[inline(always)]
pub(super) fn count_offsets<S: Simd>(
    simd: S,
    slabs: [&Slab; 3],
    offsets: &[IVec3],
    first: usize,
    count: &mut [Chunk],
) {
    static NOBODY: Chunk = Chunk([0; CHUNK]);
    let mut neighbours = [&NOBODY.0[..]; 12];
    for (neighbour, &offset) in neighbours.iter_mut().zip(offsets) {
        *neighbour = slabs[(offset.z + 1) as usize].alive_at(offset, first);
    }
    for at in vectors() {
        let [a, b, c, d, e, f, g, h, i, j, k, l] = load_number(simd, &neighbours, at);
        let nine: [_; 4] = add_three(simd, [add(a, b, c), add(d, e, f), add(g, h, i)]);
        store_count(add_numbers(simd, &nine, &add(j, k, l)), count, at);
    }
}
