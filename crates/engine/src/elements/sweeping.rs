//! The order in which cells move, and the work that is done a segment of a row at a time.

use fearless_simd::prelude::*;
use glam::{I64Vec3, i64vec3};

use super::{
    Phase, Stuff,
    moving::FALLING,
    segments::{CellTest, SEGMENT, lanes, whole},
    space::Place,
    step::Step,
    summary::SegmentFill,
};

/// How many rows ahead the cells are prefetched. Rows of one height are a layer apart in memory,
/// which the processor does not predict.
const PREFETCH_DISTANCE: i64 = 3;

/// The first cell of a row, and the number of its first segment.
#[derive(Clone, Copy)]
struct Row {
    start: Place,
    segments: usize,
}

/// What a row lies on.
#[derive(Clone, Copy)]
enum Support {
    /// The row below, and those before and behind that. Past a wall, the first stands in.
    Rows([Row; 3]),
    Floor,
    /// Across the seam of a torus, the row below has yet to move, or is this very row.
    Seam,
}

/// The cells of a segment that may move.
struct Movers {
    all: u32,
    /// Those that can neither fall nor slide. A cell that lies on its own stuff stays supported for
    /// the whole row, since only denser cells displace that.
    supported: u32,
}

impl Step<'_> {
    /// Sweeps from the bottom up, so that a column falls together. Each row goes left or right at
    /// random.
    #[inline(always)]
    pub(super) fn sweep(&mut self, simd: impl Simd) {
        self.begin_pass();
        let extent = self.space.extent;
        for y in (0..extent.y).rev() {
            let is_near_first = self.chance_of_group(y as u64) & 1 == 0;
            let layer = |turn: i64| if is_near_first { turn } else { extent.z - 1 - turn };
            for turn in 0..extent.z {
                if self.activity.is_row_awake(y, layer(turn)) {
                    self.fetch_row(i64vec3(0, y, layer(turn + PREFETCH_DISTANCE)));
                    self.sweep_row(simd, self.row(self.space.place(i64vec3(0, y, layer(turn)))));
                }
            }
        }
    }

    #[inline(always)]
    fn row(&self, start: Place) -> Row {
        Row { start, segments: self.summary.number_of(start.cell) }
    }

    #[inline(always)]
    fn support_of(&self, row: Row) -> Support {
        match self.space.along::<1>(row.start, 1) {
            None => Support::Floor,
            Some(below) if below.cell.y <= row.start.cell.y => Support::Seam,
            Some(below) => {
                let beside = |step| self.row(self.space.along::<2>(below, step).unwrap_or(below));
                Support::Rows([self.row(below), beside(1), beside(-1)])
            }
        }
    }

    #[inline(always)]
    fn sweep_row(&mut self, simd: impl Simd, row: Row) {
        let fills = self.summary.row(row.start.cell);
        if SegmentFill::are_all_empty(fills) {
            return;
        }
        let (tiles, support) = (fills.len(), self.support_of(row));
        let is_rightwards = self.chance(row.start.index) >> 63 == 0;
        let activity = self.activity.index_of(row.start.cell);
        for tile in (0..tiles).map(|tile| if is_rightwards { tile } else { tiles - 1 - tile }) {
            let fill = self.summary.get(row.segments + tile);
            if fill == SegmentFill::EMPTY || !self.activity.is_awake(activity + tile) {
                continue;
            }
            let Movers { mut all, supported } = match fill.stuff() {
                Some(stuff) => {
                    let cells = whole(self.length_of(tile));
                    self.movers(simd, &support, tile, stuff, [cells; 3])
                }
                None => self.read_segment(simd, row, &support, tile),
            };
            while all != 0 {
                let lane = if is_rightwards { all.trailing_zeros() } else { all.ilog2() };
                all ^= 1 << lane;
                self.move_cell(
                    row.start.plus(tile * SEGMENT + lane as usize),
                    supported >> lane & 1 == 1,
                );
            }
        }
    }

    /// For a segment that is not known to be uniform: drops its cells in free fall, updates its
    /// summary, and finds the cells that may still move.
    #[inline(always)]
    fn read_segment(
        &mut self,
        simd: impl Simd,
        row: Row,
        support: &Support,
        tile: usize,
    ) -> Movers {
        let (first, length) = (row.start.plus(tile * SEGMENT), self.length_of(tile));
        if CellTest::moving_for(FALLING).mask(simd, self.segment(row.start, tile)) != 0
            && first.cell.y < self.space.extent.y - 2
        {
            self.fall_freely(simd, first, length);
        }
        if !self.skips {
            return Movers { all: whole(length), supported: 0 };
        }
        let segment = self.segment(row.start, tile);
        let occupied = !CellTest::of(Stuff::EMPTY).mask(simd, segment) & whole(length);
        // Only the first stuff is tested in bulk. Most segments have no other.
        let Some(stuff) = lanes(occupied).next().map(|lane| segment[lane].stuff) else {
            self.summary.set(row.segments + tile, SegmentFill::EMPTY);
            return Movers { all: 0, supported: 0 };
        };
        let same = CellTest::of(stuff).mask(simd, segment);
        let still = CellTest::still(stuff).mask(simd, segment);
        let fill =
            if still == whole(length) { SegmentFill::all(stuff) } else { SegmentFill::UNKNOWN };
        self.summary.set(row.segments + tile, fill);
        self.movers(simd, support, tile, stuff, [occupied, same, still])
    }

    /// Drops the cells that were falling and still have nothing below. Most go two cells and some
    /// one, so that streams break up.
    #[inline(always)]
    fn fall_freely(&mut self, simd: impl Simd, first: Place, length: usize) {
        let (random, width) =
            (self.chance_of_group(first.index as u64), self.space.extent.x as usize);
        let (own, lower) = self.cells[first.index..].split_at_mut(width);
        let (below, further) = lower.split_at_mut(width);
        let (own, below, further) =
            (&mut own[..length], &mut below[..length], &mut further[..length]);
        let (falling, nothing) = (CellTest::moving_for(FALLING), CellTest::of(Stuff::EMPTY));
        let falls = falling.mask(simd, own) & nothing.mask(simd, below);
        let falls_twice = falls & nothing.mask(simd, further) & (random | random >> 32) as u32;
        for (to, mask) in [(further, falls_twice), (below, falls & !falls_twice)] {
            for lane in lanes(mask) {
                to[lane] = std::mem::take(&mut own[lane]);
            }
        }
        if falls != 0 {
            (1..=2).for_each(|down| self.summary.forget(first.cell + I64Vec3::Y * down));
            self.activity.wake(first.cell);
            self.activity.wake(first.cell + I64Vec3::Y * 2);
        }
    }

    /// The cells that may move in the segment at `tile`, given masks of those that are occupied,
    /// those of `stuff`, and those of `stuff` at rest.
    #[inline(always)]
    fn movers(
        &self,
        simd: impl Simd,
        support: &Support,
        tile: usize,
        stuff: Stuff,
        [occupied, same, still]: [u32; 3],
    ) -> Movers {
        let [below, before, behind] = match (self.properties_of(stuff).phase, support) {
            (Phase::Solid, _) => return Movers { all: occupied & !same, supported: 0 },
            (Phase::Gas, _) | (_, Support::Seam) => return Movers { all: occupied, supported: 0 },
            (_, Support::Floor) => return Movers { all: occupied & !still, supported: occupied },
            (_, Support::Rows(rows)) => rows,
        };
        let (first, last) = (below.start.plus(tile * SEGMENT), self.length_of(tile) - 1);
        let is_same = |place: Option<Place>| {
            u32::from(place.is_none_or(|place| {
                let fill = self.summary.get(below.segments + place.cell.x as usize / SEGMENT);
                fill.stuff().unwrap_or_else(|| self.cells[place.index].stuff) == stuff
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

    /// A bit for each cell of a segment that is `stuff`. Some past its end may be set too.
    #[inline(always)]
    fn cells_of(&self, simd: impl Simd, row: &Row, tile: usize, stuff: Stuff) -> u32 {
        match self.summary.get(row.segments + tile) {
            SegmentFill::UNKNOWN => CellTest::of(stuff).mask(simd, self.segment(row.start, tile)),
            fill => whole(SEGMENT) * u32::from(fill == SegmentFill::all(stuff)),
        }
    }
}
