//! One thread's share of a step.

use std::ops::Range;

use fearless_simd::dispatch;

use super::{
    Step, fading, halo,
    lanes::{Buffer, Wide, has_cells},
    prefetch::Prefetch,
    scratch::Scratch,
};
use crate::grid::{GROUP_ROWS, LINE, low_bits};

/// The most words in a row for which masking every word is quicker than masking the last of each.
const NARROW: usize = 8;

/// One thread's share of the output: some rows, from the start of a row group, in each of some layers.
pub(super) struct Band<'a> {
    pub(super) rows: Range<usize>,
    pub(super) layers: Range<usize>,
    pub(super) planes: Vec<&'a mut [u64]>,
    pub(super) marks: &'a mut [bool],
}

/// What the thread of a band keeps between steps.
#[derive(Default)]
pub(super) struct Worker {
    scratch: Scratch,
    /// The cells of a strip whose count lets them live, where that is not yet their next state.
    lives: Buffer,
    /// In a narrow world, a mask that clears the bits past the end of each row.
    inside: Vec<u64>,
}

impl Worker {
    pub(super) fn bytes(strip_rows: usize, stride: usize) -> u128 {
        (8 * (Scratch::BUFFERS + 2) * (strip_rows + 2)) as u128 * stride as u128
    }
}

/// Some rows of one layer, and where they are in a band's planes and marks.
struct Strip {
    rows: Range<usize>,
    z: usize,
    words: Range<usize>,
    groups: Range<usize>,
}

impl Band<'_> {
    pub(super) fn step(&mut self, step: &Step, worker: &mut Worker) {
        worker.scratch.fit(step);
        worker.lives.fit(step.strip_rows * step.from.stride());
        let (width, stride) = (step.from.size().extent().x, step.from.stride());
        worker.inside.clear();
        if stride <= NARROW && width % 64 > 0 {
            worker.inside.extend(
                (0..stride as u32)
                    .map(|word| low_bits(width - 64 * word))
                    .cycle()
                    .take(step.strip_rows * stride),
            );
        }
        let height = step.from.size().extent().y as usize;
        let groups = self.rows.len().div_ceil(GROUP_ROWS);
        let layers: Vec<_> = (self.layers.clone().zip(self.marks.chunks(groups)))
            .filter(|&(z, marks)| {
                !step.skips_empty_space
                    || marks.contains(&true)
                    || halo::is_near_cells(step, &(0..height), z)
            })
            .map(|(z, _)| z)
            .collect();

        for top in self.rows.clone().step_by(step.strip_rows) {
            for &z in &layers {
                let strip = self.strip(step, top, z);
                if !step.skips_empty_space || halo::is_near_cells(step, &strip.rows, z) {
                    self.step_strip(step, worker, &strip);
                } else if self.marks[strip.groups.clone()].contains(&true) {
                    self.planes.iter_mut().for_each(|plane| plane[strip.words.clone()].fill(0));
                    self.marks[strip.groups].fill(false);
                }
            }
        }
    }

    fn strip(&self, step: &Step, top: usize, z: usize) -> Strip {
        let (rows, stride) = (top..(top + step.strip_rows).min(self.rows.end), step.from.stride());
        let (layer, row) = (z - self.layers.start, top - self.rows.start);
        let word = (layer * self.rows.len() + row) * stride;
        let group = layer * self.rows.len().div_ceil(GROUP_ROWS) + row / GROUP_ROWS;
        Strip {
            words: word..word + rows.len() * stride,
            groups: group..group + rows.len().div_ceil(GROUP_ROWS),
            rows,
            z,
        }
    }

    /// What to prefetch after `strip`: the same rows of a later layer, or in 2D the next rows.
    fn ahead(&self, step: &Step, strip: &Strip) -> Prefetch {
        let (from, first) = (step.from, step.first_word(strip.rows.start, strip.z));
        let (read, written) = match from.size().extent().z {
            1 => (strip.words.len() + from.stride(), strip.words.len()),
            _ => (2 * step.first_word(0, 1), step.first_word(0, 1)),
        };
        let places =
            [(from.padded_words(), first + read), (self.planes[0], strip.words.start + written)];
        Prefetch::at(places, from.plane_count(), from.plane_words())
    }

    fn step_strip(&mut self, step: &Step, worker: &mut Worker, strip: &Strip) {
        let ahead = self.ahead(step, strip);
        let (Worker { scratch, lives, inside }, words) = (worker, strip.words.len());
        if let (lines, []) = self.planes[0][strip.words.clone()].as_chunks_mut()
            && step.states == 2
        {
            scratch.decide(step, &strip.rows, strip.z, lines, ahead);
        } else {
            scratch.decide(
                step,
                &strip.rows,
                strip.z,
                &mut lives.as_chunks_mut().0[..words.div_ceil(LINE)],
                ahead,
            );
            let first = step.first_word(strip.rows.start, strip.z);
            let now = (0..self.planes.len())
                .map(|bit| &step.from.padded_words()[bit * step.from.plane_words() + first..]);
            match step.states {
                2 => self.planes[0][strip.words.clone()].copy_from_slice(&lives[..words]),
                states => {
                    let next = self.planes.iter_mut().map(|plane| &mut plane[strip.words.start..]);
                    dispatch!(step.level, simd => fading::write(Wide(simd), states, &lives[..words], now, next));
                }
            }
        }
        dispatch!(step.level, _simd => self.finish(step, strip, inside));
    }

    /// Clears what was born past the end of each row, and marks the row groups that have cells.
    #[inline(always)]
    fn finish(&mut self, step: &Step, Strip { words, groups, .. }: &Strip, inside: &[u64]) {
        let (stride, spare) = (step.from.stride(), step.from.size().extent().x % 64);
        self.planes[0][words.clone()]
            .iter_mut()
            .zip(inside)
            .for_each(|(word, inside)| *word &= inside);
        if spare > 0 && inside.is_empty() {
            for row in self.planes[0][words.clone()].chunks_exact_mut(stride) {
                row[stride - 1] &= low_bits(spare);
            }
        }
        for (index, mark) in self.marks[groups.clone()].iter_mut().enumerate() {
            let first = words.start + index * GROUP_ROWS * stride;
            *mark = self
                .planes
                .iter()
                .any(|plane| has_cells(&plane[first..words.end.min(first + GROUP_ROWS * stride)]));
        }
    }
}
