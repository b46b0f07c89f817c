//! The order in which cells move, and the work that is done a piece of a row at a time.

use fearless_simd::prelude::*;
use glam::{I64Vec3, i64vec3};

use super::{
    Phase, Stuff,
    moving::FALLING,
    pieces::{PIECE, Test, lanes, whole},
    space::Place,
    step::Step,
    summary::Gist,
};

/// How many rows ahead the cells are asked for. Rows of one height lie a layer apart, which the processor does not foresee.
const FORESIGHT: i64 = 3;

/// The first cell of a row, and the number of its first piece.
#[derive(Clone, Copy)]
struct Row {
    start: Place,
    pieces: usize,
}

/// What a row lies on.
#[derive(Clone, Copy)]
enum Bed {
    /// The row below, and those before and behind that. Past a wall, the first stands in.
    Rows([Row; 3]),
    Floor,
    /// Across the seam of a torus, the row below has yet to move, or is this very row.
    Seam,
}

/// The cells of a piece that may move.
struct Movers {
    all: u32,
    /// Those that can neither fall nor slide. What lies on its own stuff stays so for the rest of
    /// its row, since that only gives way to the denser.
    supported: u32,
}

impl Step<'_> {
    /// Goes up from the bottom, so that a column falls as one. Each row goes a way of its own.
    #[inline(always)]
    pub(super) fn sweep(&mut self, simd: impl Simd) {
        self.begin_pass();
        let extent = self.space.extent;
        for y in (0..extent.y).rev() {
            let is_near_first = self.chance(!(y as usize)) & 1 == 0;
            let layer = |turn: i64| if is_near_first { turn } else { extent.z - 1 - turn };
            for turn in 0..extent.z {
                if self.activity.is_row_awake(y, layer(turn)) {
                    self.fetch_row(i64vec3(0, y, layer(turn + FORESIGHT)));
                    self.sweep_row(simd, self.row(self.space.place(i64vec3(0, y, layer(turn)))));
                }
            }
        }
    }

    #[inline(always)]
    fn row(&self, start: Place) -> Row {
        Row { start, pieces: self.summary.number_of(start.cell) }
    }

    #[inline(always)]
    fn bed_of(&self, row: Row) -> Bed {
        match self.space.along::<1>(row.start, 1) {
            None => Bed::Floor,
            Some(below) if below.cell.y <= row.start.cell.y => Bed::Seam,
            Some(below) => {
                let beside = |step| self.row(self.space.along::<2>(below, step).unwrap_or(below));
                Bed::Rows([self.row(below), beside(1), beside(-1)])
            }
        }
    }

    #[inline(always)]
    fn sweep_row(&mut self, simd: impl Simd, row: Row) {
        let gists = self.summary.row(row.start.cell);
        if Gist::are_all_empty(gists) {
            return;
        }
        let (tiles, bed) = (gists.len(), self.bed_of(row));
        let is_rightwards = self.chance(row.start.index) >> 63 == 0;
        let activity = self.activity.index_of(row.start.cell);
        for tile in (0..tiles).map(|tile| if is_rightwards { tile } else { tiles - 1 - tile }) {
            let gist = self.summary.get(row.pieces + tile);
            if gist == Gist::EMPTY || !self.activity.is_awake(activity + tile) {
                continue;
            }
            let Movers { mut all, supported } = match gist.stuff() {
                Some(stuff) => {
                    let cells = whole(self.length_of(tile));
                    self.movers(simd, &bed, tile, stuff, [cells; 3])
                }
                None => self.read_piece(simd, row, &bed, tile),
            };
            while all != 0 {
                let lane = if is_rightwards { all.trailing_zeros() } else { all.ilog2() };
                all ^= 1 << lane;
                self.move_cell(
                    row.start.plus(tile * PIECE + lane as usize),
                    supported >> lane & 1 == 1,
                );
            }
        }
    }

    /// Deals with a piece of which nothing is known, but for moving its cells one by one.
    #[inline(always)]
    fn read_piece(&mut self, simd: impl Simd, row: Row, bed: &Bed, tile: usize) -> Movers {
        let (first, length) = (row.start.plus(tile * PIECE), self.length_of(tile));
        if Test::stirred(FALLING).mask(simd, self.piece(row.start, tile)) != 0
            && first.cell.y < self.space.extent.y - 2
        {
            self.fall_freely(simd, first, length);
        }
        if !self.skips {
            return Movers { all: whole(length), supported: 0 };
        }
        let piece = self.piece(row.start, tile);
        let occupied = !Test::of(Stuff::EMPTY).mask(simd, piece) & whole(length);
        // One stuff is looked into. Most pieces have no other.
        let Some(stuff) = lanes(occupied).next().map(|lane| piece[lane].stuff) else {
            self.summary.set(row.pieces + tile, Gist::EMPTY);
            return Movers { all: 0, supported: 0 };
        };
        let (same, still) =
            (Test::of(stuff).mask(simd, piece), Test::still(stuff).mask(simd, piece));
        let gist = if still == whole(length) { Gist::all(stuff) } else { Gist::UNKNOWN };
        self.summary.set(row.pieces + tile, gist);
        self.movers(simd, bed, tile, stuff, [occupied, same, still])
    }

    /// Drops the cells that were falling and still have nothing below. Most go two cells and some
    /// one, so that streams break up.
    #[inline(always)]
    fn fall_freely(&mut self, simd: impl Simd, first: Place, length: usize) {
        let (random, width) = (self.chance(!first.index), self.space.extent.x as usize);
        let (own, lower) = self.cells[first.index..].split_at_mut(width);
        let (below, further) = lower.split_at_mut(width);
        let (own, below, further) =
            (&mut own[..length], &mut below[..length], &mut further[..length]);
        let (falling, nothing) = (Test::stirred(FALLING), Test::of(Stuff::EMPTY));
        let falls = falling.mask(simd, own) & nothing.mask(simd, below);
        let falls_twice = falls & nothing.mask(simd, further) & (random | random >> 32) as u32;
        for (to, mask) in [(further, falls_twice), (below, falls & !falls_twice)] {
            for lane in lanes(mask) {
                to[lane] = std::mem::take(&mut own[lane]);
            }
        }
        if falls != 0 {
            (1..=2).for_each(|down| self.summary.forget(first.cell + I64Vec3::Y * down));
            self.activity.rouse(first.cell);
            self.activity.rouse(first.cell + I64Vec3::Y * 2);
        }
    }

    /// Of the piece at `tile`, given which of its cells are occupied, which by `stuff`, and which by that lying still.
    #[inline(always)]
    fn movers(
        &self,
        simd: impl Simd,
        bed: &Bed,
        tile: usize,
        stuff: Stuff,
        [occupied, same, still]: [u32; 3],
    ) -> Movers {
        let [below, before, behind] = match (self.traits_of(stuff).phase, bed) {
            (Phase::Solid, _) => return Movers { all: occupied & !same, supported: 0 },
            (Phase::Gas, _) | (_, Bed::Seam) => return Movers { all: occupied, supported: 0 },
            (_, Bed::Floor) => return Movers { all: occupied & !still, supported: occupied },
            (_, Bed::Rows(rows)) => rows,
        };
        let (first, last) = (below.start.plus(tile * PIECE), self.length_of(tile) - 1);
        let is_same = |place: Option<Place>| {
            u32::from(place.is_none_or(|place| {
                let gist = self.summary.get(below.pieces + place.cell.x as usize / PIECE);
                gist.stuff().unwrap_or_else(|| self.cells[place.index].stuff) == stuff
            }))
        };
        let left = is_same(self.space.along::<0>(first, -1));
        let right = is_same(self.space.along::<0>(first.plus(last), 1));
        let under = self.cells_of(simd, below, tile, stuff);
        let mut supported =
            under & (under << 1 | left) & (under >> 1 & whole(last) | right << last);
        // A loose cell may also go down a diagonal.
        let mut at_corners = same;
        if !self.space.is_flat {
            let rows =
                self.cells_of(simd, before, tile, stuff) & self.cells_of(simd, behind, tile, stuff);
            (supported, at_corners) =
                (supported & rows, same & rows << 1 & rows >> 1 & whole(last));
        }
        Movers { all: occupied & !(supported & still), supported: supported & at_corners }
    }

    /// A bit for each cell of a piece that is `stuff`. Some past its end may be set too.
    #[inline(always)]
    fn cells_of(&self, simd: impl Simd, row: &Row, tile: usize, stuff: Stuff) -> u32 {
        match self.summary.get(row.pieces + tile) {
            Gist::UNKNOWN => Test::of(stuff).mask(simd, self.piece(row.start, tile)),
            gist => whole(PIECE) * u32::from(gist == Gist::all(stuff)),
        }
    }
}
