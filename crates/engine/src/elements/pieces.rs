//! Tests on a row of a tile at once. They are written so that the compiler turns them into vectors.

use super::{Grain, Stuff, tiles::TILE};

/// The most cells in a piece.
pub(super) const PIECE: usize = TILE as usize;

/// Some bits of a cell, and what they must be.
#[derive(Clone, Copy)]
pub(super) struct Test {
    bits: u32,
    wanted: u32,
}

impl Test {
    /// Of `stuff`, however it moves.
    #[inline(always)]
    pub(super) fn of(stuff: Stuff) -> Self {
        Self::bytes([0xff, 0, 0, 0], [stuff.0, 0, 0, 0])
    }

    /// Of `stuff`, and lying still.
    #[inline(always)]
    pub(super) fn still(stuff: Stuff) -> Self {
        Self::bytes([0xff, 0, 0, 0xff], [stuff.0, 0, 0, 0])
    }

    /// Of any stuff, with so many steps of stir.
    #[inline(always)]
    pub(super) fn stirred(steps: u8) -> Self {
        Self::bytes([0, 0, 0, 0x0f], [0, 0, 0, steps])
    }

    #[inline(always)]
    fn bytes(bits: [u8; 4], wanted: [u8; 4]) -> Self {
        Self { bits: u32::from_ne_bytes(bits), wanted: u32::from_ne_bytes(wanted) }
    }

    #[inline(always)]
    pub(super) fn passes(self, grain: Grain) -> bool {
        bytemuck::cast::<_, u32>(grain) & self.bits == self.wanted
    }

    /// Whether every one of `cells` passes.
    #[inline(always)]
    pub(super) fn all(self, cells: &[Grain]) -> bool {
        cells.iter().fold(0, |differing, &grain| {
            differing | (bytemuck::cast::<_, u32>(grain) ^ self.wanted)
        }) & self.bits
            == 0
    }

    /// A bit for each cell of `piece` that passes.
    #[inline(always)]
    pub(super) fn mask(self, piece: &[Grain]) -> u32 {
        const BITS: [u32; PIECE] = {
            let (mut bits, mut lane) = ([0; PIECE], 0);
            while lane < PIECE {
                bits[lane] = 1 << lane;
                lane += 1;
            }
            bits
        };
        let gathered = |cells: &[Grain]| {
            cells.iter().zip(&BITS).fold(0, |mask, (&grain, bit)| {
                mask | bit & u32::from(self.passes(grain)).wrapping_neg()
            })
        };
        // The same, at a length that the compiler knows.
        <&[Grain; PIECE]>::try_from(piece).map_or_else(|_| gathered(piece), |whole| gathered(whole))
    }

    /// How many of `cells` pass before one does not.
    #[inline(always)]
    pub(super) fn leading(self, cells: &[Grain]) -> usize {
        let whole = cells.chunks_exact(PIECE).take_while(|piece| self.all(piece)).count() * PIECE;
        whole + cells[whole..].iter().take_while(|&&grain| self.passes(grain)).count()
    }

    /// The same from the end.
    #[inline(always)]
    pub(super) fn trailing(self, cells: &[Grain]) -> usize {
        let whole = cells.rchunks_exact(PIECE).take_while(|piece| self.all(piece)).count() * PIECE;
        whole + cells.iter().rev().skip(whole).take_while(|&&grain| self.passes(grain)).count()
    }
}

/// A bit for each cell of a piece of `length`.
#[inline(always)]
pub(super) fn whole(length: usize) -> u32 {
    (1 << length) - 1
}

/// The place of each set bit, from the lowest.
#[inline(always)]
pub(super) fn lanes(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lane
    })
}
