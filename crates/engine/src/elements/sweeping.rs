//! The order in which cells move, and the work that is done a piece of a row at a time.

use glam::ivec3;

use super::{
    Grain, Phase, Stuff,
    moving::FALLING,
    pieces::{PIECE, Test, lanes, whole},
    space::Place,
    step::Step,
};

impl Step<'_> {
    /// Goes up from the bottom, so that a column falls as one. Each row goes a way of its own.
    #[inline(always)]
    pub(super) fn sweep(&mut self) {
        self.begin_pass();
        let extent = self.space.extent;
        for y in (0..extent.y).rev() {
            let is_near_first = self.chance(!(y as usize)) & 1 == 0;
            for z in (0..extent.z).map(|z| if is_near_first { z } else { extent.z - 1 - z }) {
                if self.is_idle(y, z) {
                    continue;
                }
                let (start, tiles) =
                    (self.space.place(ivec3(0, y, z)), self.activity.row(y, z).len());
                let is_rightwards = self.chance(start.index) >> 63 == 0;
                for tile in
                    (0..tiles).map(|tile| if is_rightwards { tile } else { tiles - 1 - tile })
                {
                    if self.activity.row(y, z)[tile] {
                        self.sweep_piece(
                            start.plus(tile * PIECE),
                            self.columns_of(tile).len(),
                            is_rightwards,
                        );
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn sweep_piece(&mut self, first: Place, length: usize, is_rightwards: bool) {
        let piece = &self.cells[first.index..][..length];
        if self.skips && Test::of(Stuff::EMPTY).all(piece) {
            return;
        }
        if Test::stirred(FALLING).mask(piece) != 0 && first.cell.y < self.space.extent.y - 2 {
            self.fall_freely(first, length);
        }
        let (mut left, supported) =
            if self.skips { self.movers(first, length) } else { (whole(length), 0) };
        while left != 0 {
            let lane = if is_rightwards { left.trailing_zeros() } else { left.ilog2() };
            left ^= 1 << lane;
            self.move_cell(first.plus(lane as usize), supported >> lane & 1 == 1);
        }
    }

    /// Drops the cells that were falling and still have nothing below. Most go two cells and some
    /// one, so that streams break up.
    #[inline(always)]
    fn fall_freely(&mut self, first: Place, length: usize) {
        let (random, width) = (self.chance(!first.index), self.space.extent.x as usize);
        let (own, lower) = self.cells[first.index..].split_at_mut(width);
        let (below, further) = lower.split_at_mut(width);
        let (own, below, further) =
            (&mut own[..length], &mut below[..length], &mut further[..length]);
        let (falling, nothing) = (Test::stirred(FALLING), Test::of(Stuff::EMPTY));
        let falls = falling.mask(own) & nothing.mask(below);
        let falls_twice = falls & nothing.mask(further) & (random | random >> 32) as u32;
        for (to, mask) in [(further, falls_twice), (below, falls & !falls_twice)] {
            for lane in lanes(mask) {
                to[lane] = std::mem::take(&mut own[lane]);
            }
        }
        if falls != 0 {
            self.activity.rouse(first.cell);
            self.activity.rouse(first.cell + ivec3(0, 2, 0));
        }
    }

    /// The cells of a piece that may move, and those of them that can neither fall nor slide. What
    /// lies on its own stuff stays so for the rest of its row, since that only gives way to the denser.
    #[inline(always)]
    fn movers(&self, first: Place, length: usize) -> (u32, u32) {
        let piece = |place: Place| -> &[Grain] { &self.cells[place.index..][..length] };
        let occupied = !Test::of(Stuff::EMPTY).mask(piece(first)) & whole(length);
        // One stuff is looked into. Most pieces have no other.
        let Some(stuff) = lanes(occupied).next().map(|lane| piece(first)[lane].stuff) else {
            return (0, 0);
        };
        let same = Test::of(stuff);
        // Across the seam of a torus, the row below has yet to move, or is this very row.
        let below = self.space.along::<1>(first, 1).filter(|below| below.cell.y > first.cell.y);
        match (self.traits_of(stuff).phase, below) {
            (Phase::Solid, _) => (occupied & !same.mask(piece(first)), 0),
            (Phase::Gas, _) | (_, None) => (occupied, 0),
            (_, Some(below)) => {
                let is_same = |place: Option<Place>| {
                    u32::from(place.is_none_or(|place| same.passes(self.cells[place.index])))
                };
                let (under, left, right) = (
                    same.mask(piece(below)),
                    is_same(self.space.along::<0>(below, -1)),
                    is_same(self.space.along::<0>(below.plus(length - 1), 1)),
                );
                let mut supported =
                    under & (under << 1 | left) & (under >> 1 | right << (length - 1));
                // A loose cell may also go down a diagonal.
                let mut at_corners = u32::MAX;
                for heading in 2..self.space.sides() {
                    let row = self
                        .space
                        .towards(below, heading)
                        .map_or(u32::MAX, |row| same.mask(piece(row)));
                    (supported, at_corners) = (supported & row, at_corners & row << 1 & row >> 1);
                }
                match occupied & !(supported & Test::still(stuff).mask(piece(first))) {
                    0 => (0, 0),
                    movers => (movers, supported & at_corners & same.mask(piece(first))),
                }
            }
        }
    }
}
