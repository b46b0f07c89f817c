//! One thread's share of a step.

use std::ops::Range;

use fearless_simd::prelude::*;
use glam::{IVec3, ivec3, uvec3};

use super::{
    Step,
    circuit::Wires,
    fading,
    halo::{self, WALL_BITS},
    lanes::{Buffer, CHUNK, add_numbers, chunks, load_number, vectors},
    slab::{self, Slab},
};
use crate::{Dimensions, Neighbourhood, grid::low_bits};

/// The same rows of some layers, and the words that their next generation is written to.
pub(super) struct Band<'a> {
    pub(super) rows: Range<usize>,
    pub(super) layers: Range<usize>,
    pub(super) planes: Vec<&'a mut [u64]>,
}

/// One thread's working memory.
#[derive(Default)]
pub(super) struct Scratch {
    /// Layer `z` is in slab `(z + 1) % 3`.
    slabs: [Slab; 3],
    wires: Wires,
    walls: [Buffer; WALL_BITS],
    /// The bits of a strip that are cells, and not padding at the end of a row.
    inside: Buffer,
    offsets: Vec<IVec3>,
}

impl Scratch {
    pub(super) fn bytes(strip_rows: usize, stride: usize) -> u128 {
        let buffers = 3 * Slab::BUFFERS + WALL_BITS + 1;
        (8 * buffers * (strip_rows + 2)) as u128 * stride as u128
    }

    fn fit(&mut self, step: &Step) {
        let (rows, stride) = (step.strip_rows, step.from.stride());
        self.slabs.iter_mut().for_each(|slab| slab.fit(rows, stride));
        self.walls.iter_mut().for_each(|bit| bit.fit(rows * stride));
        self.wires.fit(step.circuit);
        self.inside.fit(rows * stride);
        self.inside.fill(u64::MAX);
        let last_word = low_bits((step.from.size().extent().x - 1) % 64 + 1);
        self.inside.chunks_exact_mut(stride).for_each(|row| row[stride - 1] = last_word);
        self.offsets.clear();
        self.offsets.extend(step.circuit.counted.into_iter().flat_map(Neighbourhood::offsets));
    }

    /// Sets the circuit's inputs for the chunk from word `first` of the strip in layer `z`.
    #[inline(always)]
    fn count<S: Simd>(&mut self, simd: S, step: &Step, z: usize, first: usize) {
        let slabs = [&self.slabs[z % 3], &self.slabs[(z + 1) % 3], &self.slabs[(z + 2) % 3]];
        let Some(counted) = step.circuit.counted else {
            for (bit, input) in (0..).zip(self.wires.square()) {
                input
                    .0
                    .copy_from_slice(slabs[1].alive_at(ivec3(1 - bit % 3, 1 - bit / 3, 0), first));
            }
            return;
        };
        self.wires.alive().copy_from_slice(slabs[1].alive_at(IVec3::ZERO, first));
        let count = self.wires.count();
        match counted {
            Neighbourhood::Square => slab::count_square(simd, slabs[1], first, count),
            Neighbourhood::Cube => slab::count_cube(simd, slabs, first, count),
            _ => slab::count_offsets(simd, slabs, &self.offsets, first, count),
        }
        if step.boundary.wall_weight() > 0 {
            let walls = chunks(&self.walls, first);
            for at in vectors() {
                let bits = [&count[0].0[..], &count[1].0, &count[2].0, &count[3].0, &count[4].0];
                let sum = add_numbers(
                    simd,
                    &load_number(simd, &bits, at),
                    &load_number(simd, &walls, at),
                );
                slab::store_count(sum, count, at);
            }
        }
    }
}

impl Band<'_> {
    #[inline(always)]
    pub(super) fn step<S: Simd>(&mut self, simd: S, step: &Step, scratch: &mut Scratch) {
        scratch.fit(step);
        for top in self.rows.clone().step_by(step.strip_rows) {
            self.sweep_strip(simd, step, scratch, top..(top + step.strip_rows).min(self.rows.end));
        }
    }

    #[inline(always)]
    fn sweep_strip<S: Simd>(
        &mut self,
        simd: S,
        step: &Step,
        scratch: &mut Scratch,
        rows: Range<usize>,
    ) {
        let size = step.from.size();
        let reach = i64::from(size.dimensions() == Dimensions::Three);
        let index_of = |y: usize, z: usize| step.from.word_index(uvec3(0, y as u32, z as u32));
        let band_start = index_of(self.rows.start, self.layers.start);
        let words = rows.len() * step.from.stride();
        let mut unloaded = self.layers.start as i64 - reach;
        for z in self.layers.clone() {
            while unloaded <= z as i64 + reach {
                scratch.slabs[(unloaded + 1) as usize % 3].load(simd, step, &rows, unloaded);
                unloaded += 1;
            }
            // All the layers between the near wall and the far one touch the same walls.
            let walls_differ =
                z == self.layers.start || z == 1 || z + 1 == size.extent().z as usize;
            if walls_differ && step.boundary.wall_weight() > 0 {
                halo::weigh_walls(step, &rows, z, &mut scratch.walls);
            }
            let strip_start = index_of(rows.start, z);
            for first in (0..words).step_by(CHUNK) {
                scratch.count(simd, step, z, first);
                let lives = &step.circuit.run(simd, &mut scratch.wires).0;
                let (inside, index) = (scratch.inside.chunk(first), strip_start + first);
                // With the length known here, the loops over a whole chunk are unrolled.
                match words - first {
                    CHUNK.. => self.write(step, lives, inside, index, band_start),
                    rest => self.write(step, &lives[..rest], inside, index, band_start),
                }
            }
        }
    }

    /// Writes the next states of the cells from word `index`, given those whose count lets them live.
    #[inline(always)]
    fn write(
        &mut self,
        step: &Step,
        lives: &[u64],
        inside: &[u64],
        index: usize,
        band_start: usize,
    ) {
        let (length, offset) = (lives.len(), index - band_start);
        let inside = &inside[..length];
        let now = step.from.planes().map(|plane| &plane[index..]);
        let next = self.planes.iter_mut().map(|plane| &mut plane[offset..]);
        fading::write(step.states, length, |word| lives[word] & inside[word], now, next);
    }
}
