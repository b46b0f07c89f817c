//! Where one liquid is, as a bit for each cell, so that a body of it is surveyed 64 cells at a time.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{dispatch, prelude::*};
use glam::I64Vec3;

use super::{
    Stuff,
    pieces::{PIECE, Test, whole},
    space::{Place, Space},
    step::Step,
    summary::Gist,
};

/// The cells in a word.
pub(super) const WORD: usize = u64::BITS as usize;

/// A stretch of a row.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Word {
    /// The liquid.
    pub(super) still: u64,
    pub(super) moving: u64,
    pub(super) empty: u64,
    /// Still cells that no survey has reached.
    pub(super) unseen: u64,
}

/// Words are drawn when they are first asked for, so what sleeps and is left alone costs nothing.
#[derive(Default)]
pub(super) struct Chart {
    pub(super) stuff: Stuff,
    words: Vec<Word>,
    /// For each word, the edition that it was drawn for.
    editions: Vec<u8>,
    edition: u8,
    /// The words in a row, and in a layer.
    strides: [usize; 2],
}

impl Word {
    /// Cells that must be read to know what they are.
    #[inline(always)]
    pub(super) fn others(self) -> u64 {
        !(self.still | self.moving | self.empty)
    }
}

impl Chart {
    /// Forgets every word, and turns to `stuff`.
    pub(super) fn begin(&mut self, space: Space, stuff: Stuff) {
        let extent = space.extent.as_usizevec3();
        let row = extent.x.div_ceil(WORD);
        let count = row * extent.y * extent.z;
        if self.words.len() != count {
            (self.words, self.editions) = (bytemuck::zeroed_vec(count), vec![0; count]);
        }
        if self.edition == u8::MAX {
            self.editions.fill(0);
            self.edition = 0;
        }
        (self.stuff, self.strides, self.edition) = (stuff, [row, row * extent.y], self.edition + 1);
    }

    /// The word that `cell` is in.
    #[inline(always)]
    pub(super) fn word(&mut self, step: &Step, cell: I64Vec3) -> &mut Word {
        let number = cell.x as usize / WORD
            + cell.y as usize * self.strides[0]
            + cell.z as usize * self.strides[1];
        if self.editions[number] != self.edition {
            self.editions[number] = self.edition;
            self.words[number] = step.drawn(cell, self.stuff);
        }
        &mut self.words[number]
    }
}

impl Step<'_> {
    #[inline(never)]
    fn drawn(&self, cell: I64Vec3, stuff: Stuff) -> Word {
        let row = self.space.place(cell.with_x(0));
        let first = cell.x as usize / WORD * (WORD / PIECE);
        dispatch!(self.level, simd => self.drawn_from(simd, row, first, stuff))
    }

    #[inline(always)]
    fn drawn_from(&self, simd: impl Simd, row: Place, first: usize, stuff: Stuff) -> Word {
        let (mut still, mut same, mut empty) = (0, 0, 0);
        let gists = &self.summary.row(row.cell)[first..];
        for (along, &gist) in gists.iter().take(WORD / PIECE).enumerate() {
            let tests = [Test::still(stuff), Test::of(stuff), Test::of(Stuff::EMPTY)];
            let masks = if gist == Gist::UNKNOWN {
                let piece = self.piece(row, first + along);
                [tests[0].mask(simd, piece), tests[1].mask(simd, piece), tests[2].mask(simd, piece)]
            } else {
                let all = |stuff| whole(PIECE) * u32::from(gist == Gist::all(stuff));
                [all(stuff), all(stuff), all(Stuff::EMPTY)]
            };
            for (bits, mask) in [&mut still, &mut same, &mut empty].into_iter().zip(masks) {
                *bits |= u64::from(mask) << (along * PIECE);
            }
        }
        still &= u64::MAX >> (first * PIECE + WORD).saturating_sub(self.space.extent.x as usize);
        Word { still, moving: same & !still, empty, unseen: still }
    }
}
