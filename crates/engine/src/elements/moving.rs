//! Falling, sliding, running and drifting. A move is always an exchange of two cells.

use glam::ivec3;

use super::{
    Grain, Phase, Stuff, scramble,
    space::{HEADINGS, Place},
    step::{Step, are_all},
};

/// The steps that a liquid runs on for after a drop, and that a powder stays loose for.
pub(super) const LIQUID_STIR: u8 = 9;
const POWDER_STIR: u8 = 2;
/// A stir above a liquid's own is a throw, which carries it sideways as it falls. This is the longest.
pub(super) const MOST_STIR: u8 = 15;

/// A stir of so many steps along a heading.
#[inline(always)]
pub(super) fn stirred(steps: u8, heading: usize) -> u8 {
    if steps == 0 { 0 } else { steps | (heading as u8) << 4 }
}

/// A cell that is about to move, and its random bits.
#[derive(Clone, Copy)]
struct Mover {
    place: Place,
    grain: Grain,
    passes: u64,
    /// Whether it moves sideways in this step, if it can.
    flows: bool,
    random: u64,
}

impl Step<'_> {
    /// Goes up from the bottom, so that a column falls as one. Each row goes a way of its own.
    pub(super) fn sweep(&mut self) {
        self.begin_pass();
        let extent = self.space.extent;
        for y in (0..extent.y).rev() {
            let is_near_first = self.chance(!(y as usize)) & 1 == 0;
            for z in (0..extent.z).map(|z| if is_near_first { z } else { extent.z - 1 - z }) {
                if !self.activity.row(y, z).contains(&true) {
                    continue;
                }
                let (start, tiles) =
                    (self.space.place(ivec3(0, y, z)), self.activity.row(y, z).len());
                let is_rightwards = self.chance(start.index) >> 63 == 0;
                for tile in
                    (0..tiles).map(|tile| if is_rightwards { tile } else { tiles - 1 - tile })
                {
                    let columns = self.columns_of(tile);
                    let at =
                        |x: i32| Place { cell: ivec3(x, y, z), index: start.index + x as usize };
                    if !self.activity.row(y, z)[tile]
                        || (self.skips && self.is_stuck(at(columns.start), columns.len()))
                    {
                        continue;
                    }
                    for step in 0..columns.len() as i32 {
                        self.move_cell(at(if is_rightwards {
                            columns.start + step
                        } else {
                            columns.end - 1 - step
                        }));
                    }
                }
            }
        }
    }

    /// Whether `length` cells from `first` are one stuff that never moves, or that lies still on more of itself.
    #[inline(always)]
    fn is_stuck(&self, first: Place, length: usize) -> bool {
        let stuff = self.cells[first.index].stuff;
        let is_same = |place: Option<Place>, length| {
            place.is_none_or(|place| {
                are_all(&self.cells[place.index..][..length], Grain::still(stuff))
            })
        };
        match self.traits_of(stuff).phase {
            _ if !is_same(Some(first), length) => false,
            Phase::Solid => true,
            Phase::Gas => false,
            Phase::Powder | Phase::Liquid => self.space.along::<1>(first, 1).is_none_or(|below| {
                let last = Place {
                    cell: below.cell.with_x(below.cell.x + length as i32 - 1),
                    index: below.index + length - 1,
                };
                is_same(Some(below), length)
                    && is_same(self.space.along::<0>(below, -1), 1)
                    && is_same(self.space.along::<0>(last, 1), 1)
                    && (2..self.space.sides())
                        .all(|heading| is_same(self.space.towards(below, heading), length))
            }),
        }
    }

    #[inline(always)]
    fn move_cell(&mut self, place: Place) {
        let grain = self.cells[place.index];
        let traits = self.traits_of(grain.stuff);
        if traits.phase == Phase::Solid || self.is_dealt_with(place) {
            return;
        }
        let random = self.chance(place.index);
        let mover = Mover {
            place,
            grain,
            passes: traits.passes,
            flows: (random as u32 >> 16) < traits.flow,
            random,
        };
        match traits.phase {
            Phase::Gas => self.drift(mover, if traits.rises { -1 } else { 1 }),
            phase => {
                let stir = if phase == Phase::Liquid { LIQUID_STIR } else { POWDER_STIR };
                let has_moved = (self.is_pushed_off(mover) && self.slide(mover, stir))
                    || self.fall(mover, stir)
                    || self.slide(mover, stir);
                if !has_moved && grain.stir > 0 {
                    self.run_on(mover, phase == Phase::Liquid);
                }
            }
        }
    }

    /// Whether it is on the face of a cliff of its own stuff, and so may slide where it could fall.
    /// If falling always came first, such a face would sink a column at a time and never crumble.
    #[inline(always)]
    fn is_pushed_off(&self, mover: Mover) -> bool {
        let behind = || {
            self.space
                .towards(mover.place, (mover.random >> 40) as usize & (self.space.sides() - 1))
        };
        mover.grain.stir > 0
            && behind().is_some_and(|behind| {
                self.cells[behind.index].posture() == Grain::still(mover.grain.stuff)
            })
    }

    /// `place`, if `mover` could take it.
    #[inline(always)]
    fn open_to(&self, mover: Mover, place: Option<Place>) -> Option<Place> {
        place.filter(|place| {
            mover.passes.checked_shr(self.cells[place.index].stuff.0.into()).unwrap_or(0) & 1 == 1
        })
    }

    /// Moves to `to`, which is open. Anything but empty space gives way only half of the time, and once a step.
    #[inline(always)]
    fn try_move(&mut self, mover: Mover, to: Place, stir: u8) {
        if self.cells[to.index].stuff == Stuff::EMPTY
            || (mover.random & 1 == 0 && !self.is_dealt_with(to))
        {
            self.exchange(Grain { stir, ..mover.grain }, mover.place, to);
        } else {
            self.activity.rouse(mover.place.cell);
        }
    }

    /// The way that it is going, or else one at random.
    #[inline(always)]
    fn heading_of(&self, mover: Mover) -> usize {
        usize::from(if mover.grain.stir > 0 {
            mover.grain.stir >> 4
        } else {
            mover.random as u8 >> 1
        }) & if self.space.is_flat { 1 } else { 7 }
    }

    #[inline(always)]
    fn fall(&mut self, mover: Mover, stir: u8) -> bool {
        let Some(mut to) = self.open_to(mover, self.space.along::<1>(mover.place, 1)) else {
            return false;
        };
        let is_empty = |place: &Place| self.cells[place.index].stuff == Stuff::EMPTY;
        // Once it is falling it goes further, and not always as far, so that streams break up.
        if mover.grain.stir > 0 && mover.random >> 4 & 3 != 0 && is_empty(&to) {
            to = self.space.along::<1>(to, 1).filter(is_empty).unwrap_or(to);
        }
        let (steps, heading) = (mover.grain.stir & MOST_STIR, self.heading_of(mover));
        let steps = match steps {
            // What runs over an edge is thrown clear of it.
            1..LIQUID_STIR if stir == LIQUID_STIR => {
                (stir + (mover.random >> 44) as u8 % steps).min(MOST_STIR)
            }
            _ if steps > LIQUID_STIR => {
                to = self
                    .beside(mover, to, heading)
                    .filter(is_empty)
                    .filter(|_| mover.flows && is_empty(&to))
                    .unwrap_or(to);
                steps - 1
            }
            _ => stir,
        };
        self.try_move(mover, to, stirred(steps, heading));
        true
    }

    /// The cell beside `from` along `heading`, if it is open and can be reached without cutting a corner.
    #[inline(always)]
    fn beside(&self, mover: Mover, from: Place, heading: usize) -> Option<Place> {
        if heading >= 4 {
            let (x, z) = HEADINGS[heading];
            self.open_to(
                mover,
                if mover.random >> 6 & 1 == 0 {
                    self.space.along::<0>(from, x)
                } else {
                    self.space.along::<2>(from, z)
                },
            )?;
        }
        self.open_to(mover, self.space.towards(from, heading))
    }

    /// Goes down a slope. Only a loose cell goes down a diagonal of the floor, which rounds off heaps.
    #[inline(always)]
    fn slide(&mut self, mover: Mover, stir: u8) -> bool {
        let slope = |heading| {
            Some((
                heading,
                self.open_to(
                    mover,
                    self.space.along::<1>(self.beside(mover, mover.place, heading)?, 1),
                )?,
            ))
        };
        let (sides, turn) = (self.space.sides(), (mover.random >> 8) as usize);
        // A grain keeps no direction, or it would run down one side of a heap for good.
        let ahead = if stir == POWDER_STIR && !self.space.is_flat {
            turn >> 2 & 7
        } else if stir == POWDER_STIR {
            turn & 1
        } else {
            self.heading_of(mover)
        };
        let mut found = if mover.grain.stir > 0 { slope(ahead) } else { None };
        for heading in 0..sides {
            found = found.or_else(|| slope((heading ^ turn) & (sides - 1)));
        }
        let Some((heading, to)) = found else { return false };
        if mover.flows {
            self.try_move(mover, to, stirred(stir - 1, heading));
        } else if self.traits_of(mover.grain.stuff).flow > 0 {
            self.activity.rouse(mover.place.cell);
        } else {
            return false;
        }
        true
    }

    /// Calms a cell that has landed. A liquid runs on along the level meanwhile.
    fn run_on(&mut self, mover: Mover, is_liquid: bool) {
        let (steps, heading) =
            ((mover.grain.stir & MOST_STIR).min(LIQUID_STIR), self.heading_of(mover));
        match self.beside(mover, mover.place, heading).filter(|_| is_liquid && mover.flows) {
            Some(next) => {
                let further = self.beside(mover, next, heading).filter(|_| {
                    mover.random >> 4 & 1 == 0 && self.cells[next.index].stuff == Stuff::EMPTY
                });
                self.try_move(
                    mover,
                    further.unwrap_or(next),
                    stirred(steps.saturating_sub(1), heading),
                );
            }
            None => {
                self.cells[mover.place.index].stir =
                    stirred(steps.saturating_sub(3), (mover.random >> 32) as usize & 7);
                self.activity.rouse(mover.place.cell);
            }
        }
    }

    /// Wanders, mostly the way `up` along y. Patches that rise with the gas share a draught, so that it curls.
    fn drift(&mut self, mover: Mover, up: i32) {
        let (cell, random) = (mover.place.cell, mover.random);
        let patch = [
            i64::from(cell.x) >> 4,
            (i64::from(cell.y) + (self.generation / 2) as u32 as i64) >> 3,
            i64::from(cell.z) >> 4,
        ];
        let draught =
            patch.into_iter().fold(self.generation >> 5, |key, part| scramble(key ^ part as u64));
        let heading = (if random >> 4 & 3 == 0 { random >> 8 } else { draught }) as usize
            & if self.space.is_flat { 1 } else { 7 };
        let is_clinging = ((random >> 32) as u16 as u32) < self.traits_of(mover.grain.stuff).cling;
        let heading = if is_clinging { self.towards_its_kind(mover) } else { Some(heading) };
        let aside = heading
            .and_then(|heading| self.beside(mover, mover.place, heading))
            .filter(|_| mover.flows);
        let from = aside.unwrap_or(mover.place);
        let onward =
            self.open_to(mover, self.space.along::<1>(from, up)).filter(|_| random >> 12 & 15 != 0);
        match onward.or(aside) {
            Some(to) => self.try_move(mover, to, 0),
            // It stays awake for as long as it has anywhere to go.
            None if self
                .space
                .faces(mover.place)
                .into_iter()
                .any(|face| self.open_to(mover, face).is_some()) =>
            {
                self.activity.rouse(cell)
            }
            None => {}
        }
    }

    /// Along one axis, the heading towards more of its own stuff, if either has more.
    fn towards_its_kind(&self, mover: Mover) -> Option<usize> {
        const SIGHT: usize = 5;
        let heading = (mover.random >> 48) as usize & (self.space.sides() - 1);
        let [ahead, behind] = [heading, heading ^ 1].map(|heading| {
            let seen = std::iter::successors(Some(mover.place), |&place| {
                self.space.towards(place, heading)
            })
            .take(SIGHT + 1);
            seen.filter(|place| self.cells[place.index].stuff == mover.grain.stuff).count()
        });
        (ahead != behind).then_some(heading ^ usize::from(ahead < behind))
    }
}
