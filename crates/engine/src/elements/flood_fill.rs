//! A scanline flood fill, which finds the surfaces of one body of still liquid.

use std::ops::Range;

use glam::I64Vec3;

use super::{
    Phase, Stuff,
    liquid_mask::{LiquidMask, WORD},
    segments::lanes,
    space::{Place, Space},
    step::Step,
};

/// How many cells of moving liquid still liquid can push through. It must be less than a tile.
const THICKEST_SKIN: usize = 12;

/// Some cells of a row.
#[derive(Clone, Copy)]
pub(super) struct Strip {
    /// The cell of the lowest bit.
    pub(super) first: I64Vec3,
    /// For openings, the heading that leads there unless that is up.
    pub(super) heading: Option<u8>,
    pub(super) bits: u64,
}

#[derive(Default)]
pub(super) struct Surface {
    /// The cells of a body that have none of it above them.
    pub(super) tops: Vec<Strip>,
    /// The cells that it could flow into.
    pub(super) openings: Vec<Strip>,
}

/// What is kept from one body to the next.
#[derive(Default)]
pub(super) struct FloodFill {
    pub(super) mask: LiquidMask,
    /// The stack of cells that are still to be filled from.
    pending: Vec<I64Vec3>,
    /// Where it meets the air, and where it meets what floats on it. They are levelled apart, or
    /// oil would be carried off to wherever the water is highest.
    pub(super) open: Surface,
    pub(super) covered: Surface,
}

impl Surface {
    /// The row of its highest cells.
    pub(super) fn highest(&self) -> Option<i64> {
        self.tops.iter().map(|top| top.first.y).min()
    }

    /// Whether no opening is lower than that.
    pub(super) fn is_level(&self) -> bool {
        self.highest().is_none_or(|y| self.openings.iter().all(|opening| opening.first.y <= y))
    }
}

impl Strip {
    #[inline(always)]
    fn one(cell: I64Vec3, heading: Option<u8>) -> Self {
        Self { first: cell, heading, bits: 1 }
    }

    #[inline(always)]
    fn only(self, bits: u64) -> Self {
        Self { bits: self.bits & bits, ..self }
    }

    #[inline(always)]
    pub(super) fn cells(self) -> impl Iterator<Item = I64Vec3> {
        lanes(self.bits).map(move |lane| self.first.with_x(self.first.x + lane as i64))
    }

    #[inline(always)]
    fn add_to(self, strips: &mut Vec<Self>) {
        push_if(strips, self, self.bits != 0);
    }
}

/// Pushes without a branch, which is quicker where `is_wanted` can't be predicted.
#[inline(always)]
pub(super) fn push_if<T: Copy>(list: &mut Vec<T>, item: T, is_wanted: bool) {
    list.push(item);
    list.truncate(list.len() - usize::from(!is_wanted));
}

/// The words that `run` reaches into in the row of `cell`, each with the bits that it covers.
#[inline(always)]
fn strips(cell: I64Vec3, run: &Range<usize>) -> impl Iterator<Item = Strip> + use<> {
    let Range { start, end } = *run;
    (start / WORD..end.div_ceil(WORD)).map(move |word| {
        let x = word * WORD;
        let bits = u64::MAX << start.saturating_sub(x) & u64::MAX >> (x + WORD).saturating_sub(end);
        Strip { first: cell.with_x(x as i64), heading: None, bits }
    })
}

/// The cell one step from `cell` along `heading`.
#[inline(always)]
fn towards(space: &Space, cell: I64Vec3, heading: u8) -> Option<I64Vec3> {
    space.towards(space.place(cell), heading.into()).map(|place| place.cell)
}

impl FloodFill {
    /// Finds the tops and the openings of the body at `seed`, and marks it as seen.
    pub(super) fn take(&mut self, step: &Step, seed: I64Vec3) {
        for Surface { tops, openings } in [&mut self.open, &mut self.covered] {
            tops.clear();
            openings.clear();
        }
        self.pending.push(seed);
        while let Some(cell) = self.pending.pop() {
            if self.mask.word(step, cell).unseen >> (cell.x as usize % WORD) & 1 == 1 {
                let run = self.run_through(step, cell);
                self.look_around(step, cell, &run);
            }
        }
        if !self.covered.tops.is_empty() {
            self.look_through_covers(step);
        }
    }

    /// Adds openings above any layer that floats on the body, since liquid put there sinks through
    /// and lifts it. Drops that are already sinking count as part of the layer.
    fn look_through_covers(&mut self, step: &Step) {
        let Some(highest) = self.open.highest() else { return };
        let stuff = self.mask.stuff;
        for &Strip { first: top, .. } in &self.covered.tops {
            let upwards = (highest..top.y).rev().map(|y| top.with_y(y));
            let air = upwards
                .take_while(|&cell| step.can_pass(stuff, cell) || step.stuff_at(cell) == stuff)
                .find(|&cell| step.is_air(cell));
            self.open.openings.extend(air.map(|cell| Strip::one(cell, None)));
        }
    }

    /// The columns of the run that `cell` is in.
    #[inline(always)]
    fn run_through(&mut self, step: &Step, cell: I64Vec3) -> Range<usize> {
        let (x, width) = (cell.x as usize, step.space.extent.x as usize);
        let mut gaps = |x: usize| !self.mask.word(step, cell.with_x(x as i64)).still;
        let (own, onward) = (gaps(x), u64::MAX << (x % WORD));
        let (mut left, mut before) = (x / WORD * WORD, own & !onward);
        let (mut right, mut after) = (left, own & onward);
        while before == 0 && left > 0 {
            left -= WORD;
            before = gaps(left);
        }
        while after == 0 && right + WORD < width {
            right += WORD;
            after = gaps(right);
        }
        left + WORD - before.leading_zeros() as usize..right + after.trailing_zeros() as usize
    }

    #[inline(always)]
    fn look_around(&mut self, step: &Step, cell: I64Vec3, run: &Range<usize>) {
        let space = &step.space;
        for (heading, x) in [(0, run.end - 1), (1, run.start)] {
            if let Some(beside) = towards(space, cell.with_x(x as i64), heading) {
                if beside.x.abs_diff(x as i64) > 1 {
                    // The run may go on across the seam.
                    self.pending.push(beside);
                }
                self.note_side(step, Strip::one(beside, Some(heading)));
            }
        }
        for own in strips(cell, run) {
            self.mask.word(step, own.first).unseen &= !own.bits;
            for heading in 2..space.sides() as u8 {
                if let Some(first) = towards(space, own.first, heading) {
                    let rest = self.follow(step, Strip { first, heading: Some(heading), ..own });
                    self.note_side(step, rest);
                }
            }
            // Height means nothing across a seam between top and bottom.
            if cell.y + 1 < space.extent.y {
                self.follow(step, Strip { first: own.first + I64Vec3::Y, ..own });
            }
            if cell.y == 0 {
                self.open.tops.push(own);
            } else {
                let rest = self.follow(step, Strip { first: own.first - I64Vec3::Y, ..own });
                self.note_top(step, rest);
            }
        }
    }

    /// Notes the runs of the body that go through `strip`, which starts a word, and returns the rest of it.
    #[inline(always)]
    fn follow(&mut self, step: &Step, strip: Strip) -> Strip {
        let word = *self.mask.word(step, strip.first);
        let unseen = word.unseen & strip.bits;
        for start in strip.only(unseen & !(unseen << 1)).cells() {
            self.pending.push(start);
        }
        strip.only(!word.still)
    }

    /// Finds the openings in `strip`, or further along its heading past a skin of the liquid in motion.
    #[inline(always)]
    fn note_side(&mut self, step: &Step, mut strip: Strip) {
        for _ in 0..THICKEST_SKIN {
            if strip.bits == 0 {
                return;
            }
            let (word, lane) = (*self.mask.word(step, strip.first), strip.first.x as usize % WORD);
            strip.only(word.empty >> lane).add_to(&mut self.open.openings);
            for cell in strip.only(word.others() >> lane).cells() {
                if step.can_pass(self.mask.stuff, cell) {
                    let surface =
                        if step.is_air(cell) { &mut self.open } else { &mut self.covered };
                    surface.openings.push(Strip::one(cell, strip.heading));
                }
            }
            let onward =
                strip.heading.and_then(|heading| towards(&step.space, strip.first, heading));
            let Some(first) = onward else { return };
            strip = Strip { first, ..strip.only(word.moving >> lane) };
        }
    }

    /// Takes in the cells `above`, which lie on the body and start a word.
    #[inline(always)]
    fn note_top(&mut self, step: &Step, above: Strip) {
        if above.bits == 0 {
            return;
        }
        let (stuff, word) = (self.mask.stuff, *self.mask.word(step, above.first));
        self.open.tops.push(Strip { first: above.first + I64Vec3::Y, ..above });
        above.only(word.empty).add_to(&mut self.open.openings);
        // A pool that has waves on it can still be filled from a higher one.
        for top in above.only(word.moving).cells().filter(|top| top.y > 0) {
            let is_surging = step.cells[step.space.place(top).index].is_surging();
            let over = Strip::one(top - I64Vec3::Y, None);
            push_if(&mut self.open.openings, over, is_surging && step.is_air(over.first));
        }
        for cell in above.only(word.others()).cells().filter(|&cell| step.can_pass(stuff, cell)) {
            if step.is_air(cell) {
                self.open.openings.push(Strip::one(cell, None));
            } else {
                self.covered.tops.push(Strip::one(cell + I64Vec3::Y, None));
            }
        }
    }
}

impl Step<'_> {
    #[inline(always)]
    pub(super) fn stuff_at(&self, cell: I64Vec3) -> Stuff {
        self.cells[self.space.place(cell).index].stuff
    }

    /// Whether `stuff` could take the place of `cell`.
    #[inline(always)]
    pub(super) fn can_pass(&self, stuff: Stuff, cell: I64Vec3) -> bool {
        self.properties_of(stuff).can_pass(self.stuff_at(cell))
    }

    #[inline(always)]
    pub(super) fn is_air(&self, cell: I64Vec3) -> bool {
        self.is_air_at(self.space.place(cell))
    }

    #[inline(always)]
    pub(super) fn is_air_at(&self, place: Place) -> bool {
        let stuff = self.cells[place.index].stuff;
        stuff == Stuff::EMPTY || self.properties_of(stuff).phase == Phase::Gas
    }
}
