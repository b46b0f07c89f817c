//! One thread's share of a step.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*};
use glam::{IVec3, ivec3};

use super::{
    Logic, Step,
    circuit::{COUNT_BITS, Circuit, Wires},
    fading,
    halo::{self, WALL_BITS},
    lanes::{Buffer, CHUNK, Chunk, Wide, add_numbers, has_cells, sweep},
    rows::RowReader,
    slab::{self, Slab},
};
use crate::{
    Dimensions, Neighbourhood,
    grid::{SLAT, low_bits},
};

/// The same rows of some layers, from the start of a slat, and the words and marks that their next generation is written to.
pub(super) struct Band<'a> {
    pub(super) rows: Range<usize>,
    pub(super) layers: Range<usize>,
    pub(super) planes: Vec<&'a mut [u64]>,
    pub(super) marks: &'a mut [bool],
}

/// One thread's working memory.
#[derive(Default)]
pub(super) struct Scratch {
    /// Layer `z` is in slab `(z + 1) % 3`.
    slabs: [Slab; 3],
    row_sums: [Buffer; 2],
    reader: RowReader,
    wires: Wires,
    walls: [Buffer; WALL_BITS],
    /// The cells of a strip whose count lets them live.
    lives: Buffer,
    offsets: Vec<IVec3>,
}

impl Scratch {
    pub(super) fn bytes(strip_rows: usize, stride: usize) -> u128 {
        let buffers = 3 * Slab::BUFFERS + RowReader::BUFFERS + WALL_BITS + 3;
        (8 * buffers * (strip_rows + 2)) as u128 * stride as u128
    }

    fn fit(&mut self, step: &Step) {
        let words = (step.strip_rows + 2) * step.from.stride();
        self.lives.fit(words);
        self.reader.fit(step);
        if let Logic::Circuit(circuit) = step.logic {
            self.slabs.iter_mut().for_each(|slab| slab.fit(step));
            self.walls.iter_mut().chain(&mut self.row_sums).for_each(|bit| bit.fit(words));
            self.wires.fit(circuit);
            self.offsets.clear();
            self.offsets.extend(circuit.counted.into_iter().flat_map(Neighbourhood::offsets));
        }
    }

    /// Sets the inputs of `circuit` for `words` of the strip in layer `z`, at most a chunk, given the strip's lowest plane.
    #[inline(always)]
    fn count<S: Simd>(
        &mut self,
        simd: S,
        step: &Step,
        circuit: &Circuit,
        z: usize,
        alive: &[u64],
        words: Range<usize>,
    ) {
        let slabs = [&self.slabs[z % 3], &self.slabs[(z + 1) % 3], &self.slabs[(z + 2) % 3]];
        let (first, length) = (words.start, words.len());
        if circuit.counted.is_none() {
            for (bit, input) in (0..).zip(self.wires.square()) {
                let cells = slabs[1].alive_at(ivec3(1 - bit % 3, 1 - bit / 3, 0));
                sweep(
                    simd,
                    CHUNK,
                    [&cells[first..]],
                    [&mut input.0],
                    #[inline(always)]
                    |cells| cells,
                );
            }
            return;
        }
        sweep(
            simd,
            length,
            [&alive[first..]],
            [self.wires.alive()],
            #[inline(always)]
            |cells| cells,
        );
        match step.sums_rows {
            true => slab::count_cube(simd, slabs, words, self.wires.count()),
            false => slab::count_offsets(
                simd,
                slabs,
                &self.offsets,
                &self.reader.nobody,
                words,
                self.wires.count(),
            ),
        }
        if step.boundary.wall_weight() > 0 {
            let mut cells = [Chunk::EMPTY; COUNT_BITS];
            cells
                .iter_mut()
                .zip(self.wires.count())
                .for_each(|(copy, bit)| copy.0.copy_from_slice(bit));
            let ([a, b, c, d, e], [f, g, h, i]) = (
                cells.each_ref().map(|bit| &bit.0[..]),
                self.walls.each_ref().map(|bit| &bit[first..]),
            );
            sweep(
                simd,
                length,
                [a, b, c, d, e, f, g, h, i],
                self.wires.count(),
                #[inline(always)]
                |bits| add_numbers(&bits[..COUNT_BITS], &bits[COUNT_BITS..]),
            );
        }
    }
}

impl Band<'_> {
    pub(super) fn step(&mut self, level: Level, step: &Step, scratch: &mut Scratch) {
        dispatch!(level, simd => self.step_with(simd, step, scratch));
    }

    #[inline(always)]
    fn step_with<S: Simd>(&mut self, simd: S, step: &Step, scratch: &mut Scratch) {
        scratch.fit(step);
        let (height, slats) =
            (step.from.size().extent().y as usize, self.rows.len().div_ceil(SLAT));
        let layers: Vec<_> = (self.layers.clone().zip(self.marks.chunks(slats)))
            .filter(|&(z, marks)| {
                !step.skips_empty_space
                    || marks.contains(&true)
                    || halo::is_near_cells(step, &(0..height), z)
            })
            .map(|(z, _)| z)
            .collect();
        for top in self.rows.clone().step_by(step.strip_rows) {
            self.sweep_strip(
                simd,
                step,
                scratch,
                top..(top + step.strip_rows).min(self.rows.end),
                &layers,
            );
        }
    }

    #[inline(always)]
    fn sweep_strip<S: Simd>(
        &mut self,
        simd: S,
        step: &Step,
        scratch: &mut Scratch,
        rows: Range<usize>,
        layers: &[usize],
    ) {
        let (size, stride) = (step.from.size(), step.from.stride());
        let reach = i64::from(size.dimensions() == Dimensions::Three);
        let mut unloaded = -reach;
        for &z in layers {
            let (layer, row) = (z - self.layers.start, rows.start - self.rows.start);
            let offset = (layer * self.rows.len() + row) * stride;
            let words = offset..offset + rows.len() * stride;
            let first_slat = layer * self.rows.len().div_ceil(SLAT) + row / SLAT;
            let slats = first_slat..first_slat + rows.len().div_ceil(SLAT);
            if step.skips_empty_space && !halo::is_near_cells(step, &rows, z) {
                if self.marks[slats.clone()].contains(&true) {
                    self.planes.iter_mut().for_each(|plane| plane[words.clone()].fill(0));
                    self.marks[slats].fill(false);
                }
                continue;
            }
            let source = (z * size.extent().y as usize + rows.start) * stride;
            match step.logic {
                Logic::Pairs(pairs) => {
                    let is_final = step.states == 2;
                    let lives = if is_final {
                        &mut self.planes[0][words.clone()]
                    } else {
                        &mut scratch.lives[..words.len()]
                    };
                    scratch.reader.strip(step, &rows).decide(simd, pairs, lives);
                }
                Logic::Circuit(circuit) => {
                    for near in unloaded.max(z as i64 - reach)..z as i64 + reach + 1 {
                        scratch.slabs[(near + 1) as usize % 3].load(
                            simd,
                            step,
                            &mut scratch.reader,
                            &mut scratch.row_sums,
                            &rows,
                            near,
                        );
                    }
                    unloaded = z as i64 + reach + 1;
                    // All the layers between the near wall and the far one touch the same walls.
                    let walls_differ = layer == 0 || z == 1 || z + 1 == size.extent().z as usize;
                    if walls_differ && step.boundary.wall_weight() > 0 {
                        halo::weigh_walls(step, &rows, z, &mut scratch.walls);
                    }
                    for first in (0..words.len()).step_by(CHUNK) {
                        let chunk = first..words.len().min(first + CHUNK);
                        // The lowest plane will do for which cells are alive, since the fate of a fading cell is not read.
                        scratch.count(
                            simd,
                            step,
                            circuit,
                            z,
                            &step.from.padded_words()[source..],
                            chunk.clone(),
                        );
                        let lives = if step.states == 2 {
                            &mut self.planes[0][words.clone()]
                        } else {
                            &mut scratch.lives[..]
                        };
                        circuit.run(simd, &mut scratch.wires, &mut lives[chunk]);
                    }
                }
            }
            if step.states > 2 {
                let now = (0..self.planes.len())
                    .map(|bit| &step.from.padded_words()[bit * step.from.plane_words() + source..]);
                let next = self.planes.iter_mut().map(|plane| &mut plane[words.start..]);
                fading::write(Wide(simd), step.states, &scratch.lives[..words.len()], now, next);
            }
            self.finish_strip(step, words, slats);
        }
    }

    /// Clears what was born past the end of each row, and marks the slats that have cells.
    #[inline(always)]
    fn finish_strip(&mut self, step: &Step, words: Range<usize>, slats: Range<usize>) {
        let (stride, spare) = (step.from.stride(), step.from.size().extent().x % 64);
        if spare > 0 {
            let mut end = words.start + stride;
            while end <= words.end {
                self.planes[0][end - 1] &= low_bits(spare);
                end += stride;
            }
        }
        for (index, mark) in self.marks[slats].iter_mut().enumerate() {
            let first = words.start + index * SLAT * stride;
            *mark = self
                .planes
                .iter()
                .any(|plane| has_cells(&plane[first..words.end.min(first + SLAT * stride)]));
        }
    }
}
