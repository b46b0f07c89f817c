//! Falling, sliding, running and drifting. A move is always an exchange of two cells.

use super::{
    Grain, Phase, Role, Stuff, hash,
    segments::{CellTest, lanes},
    space::{HEADINGS, Place},
    step::Step,
};

/// The motion of a cell in free fall. A lower one counts the steps until a cell settles, during
/// which a liquid keeps running sideways.
pub(super) const FALLING: u8 = 9;
/// The highest motion. Above [`FALLING`], it counts the steps for which a falling liquid also moves
/// sideways.
pub(super) const MOST_MOTION: u8 = 15;
/// The motion of a liquid and of a powder that have just been dislodged.
pub(super) const LOOSE_LIQUID: u8 = 8;
pub(super) const LOOSE_POWDER: u8 = 2;

/// Packs `steps` and a `heading` into a grain's motion.
#[inline(always)]
pub(super) fn moving_for(steps: u8, heading: usize) -> u8 {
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
    /// `is_supported` says that it is known to be able neither to fall nor to slide.
    #[inline(always)]
    pub(super) fn move_cell(&mut self, place: Place, is_supported: bool) {
        let grain = self.cells[place.index];
        let properties = self.properties_of(grain.stuff);
        if properties.phase == Phase::Solid || self.is_updated(place) {
            return;
        }
        if grain.has_velocity() {
            return if grain.is_flying() { self.fly(place) } else { self.ride_wave(place, grain) };
        }
        let random = self.chance(place.index);
        let mover = Mover {
            place,
            grain,
            passes: properties.passes,
            flows: (random as u32 >> 16) < properties.flow,
            random,
        };
        match properties.phase {
            Phase::Gas => self.drift(mover, if properties.rises { -1 } else { 1 }),
            phase => {
                let motion = if phase == Phase::Liquid { LOOSE_LIQUID } else { LOOSE_POWDER };
                let has_moved = !is_supported
                    && match self.open_to(mover, self.space.along::<1>(place, 1)) {
                        Some(below) => {
                            (self.is_pushed_off(mover) && self.slide(mover, motion))
                                || self.fall(mover, below, motion)
                        }
                        None => self.slide(mover, motion),
                    };
                if !has_moved && grain.motion > 0 {
                    let has_landed =
                        phase == Phase::Liquid && grain.motion & MOST_MOTION >= FALLING;
                    if !(has_landed && self.splash(place, grain)) {
                        self.run_on(mover, phase == Phase::Liquid);
                    }
                } else if !has_moved && !is_supported && phase == Phase::Liquid {
                    self.well_up(mover);
                }
            }
        }
    }

    /// The top of a wave moves with its sheet, apart from following its column down.
    fn ride_wave(&mut self, place: Place, grain: Grain) {
        let below = self.space.along::<1>(place, 1).filter(|&below| self.is_air_at(below));
        below.into_iter().for_each(|below| self.exchange(grain, place, below));
        self.disturbed.push(below.unwrap_or(place));
    }

    /// Whether it is on the face of a cliff of its own stuff, and so may slide where it could fall.
    /// If falling always came first, such a face would sink a column at a time and never crumble.
    #[inline(always)]
    fn is_pushed_off(&self, mover: Mover) -> bool {
        let behind = || {
            self.space
                .towards(mover.place, (mover.random >> 40) as usize & (self.space.sides() - 1))
        };
        mover.grain.motion > 0
            && behind().is_some_and(|behind| {
                CellTest::still(mover.grain.stuff).passes(self.cells[behind.index])
            })
    }

    /// `place`, if `mover` could take it.
    #[inline(always)]
    fn open_to(&self, mover: Mover, place: Option<Place>) -> Option<Place> {
        place.filter(|place| self.cells[place.index].stuff.is_among(mover.passes))
    }

    /// Moves to `to`, which is open. Anything but empty space gives way only half of the time, and once a step.
    #[inline(always)]
    fn try_move(&mut self, mover: Mover, to: Place, motion: u8) {
        if self.cells[to.index].stuff == Stuff::EMPTY
            || (mover.random & 1 == 0 && !self.is_updated(to))
        {
            self.exchange(Grain { motion, ..mover.grain }, mover.place, to);
            if let Some(trail) = self.properties_of(mover.grain.stuff).trail {
                self.activity.note(trail);
                self.set(mover.place, Grain::new(trail, mover.random));
            }
        } else {
            self.activity.wake(mover.place.cell);
        }
    }

    /// The way that it is going, or else one at random.
    #[inline(always)]
    fn heading_of(&self, mover: Mover) -> usize {
        usize::from(if mover.grain.motion > 0 {
            mover.grain.motion >> 4
        } else {
            mover.random as u8 >> 1
        }) & self.space.headings()
    }

    #[inline(always)]
    fn fall(&mut self, mover: Mover, mut to: Place, loose: u8) -> bool {
        let is_empty = |place: &Place| self.cells[place.index].stuff == Stuff::EMPTY;
        let (steps, heading) = (mover.grain.motion & MOST_MOTION, self.heading_of(mover));
        let steps = match steps {
            _ if steps == 0 || !is_empty(&to) => loose,
            // What runs over an edge is thrown clear of it.
            ..LOOSE_LIQUID if loose == LOOSE_LIQUID => {
                (FALLING + (mover.random >> 44) as u8 % steps).min(MOST_MOTION)
            }
            ..=FALLING => FALLING,
            _ => {
                to = self
                    .beside(mover, to, heading)
                    .filter(is_empty)
                    .filter(|_| mover.flows)
                    .unwrap_or(to);
                steps - 1
            }
        };
        self.try_move(mover, to, moving_for(steps, heading));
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

    /// `heading`, and the cell down the slope that way, if that is open.
    #[inline(always)]
    fn slope(&self, mover: Mover, heading: usize) -> Option<(usize, Place)> {
        Some((
            heading,
            self.open_to(
                mover,
                self.space.along::<1>(self.beside(mover, mover.place, heading)?, 1),
            )?,
        ))
    }

    /// A bit for each heading that shares a face and has an open slope. It does not branch on the
    /// cells.
    #[inline(always)]
    fn open_slopes(&self, mover: Mover) -> u32 {
        let Some(below) = self.space.along::<1>(mover.place, 1) else { return 0 };
        let drop = below.index.wrapping_sub(mover.place.index);
        let is_open = |index: usize| self.cells[index].stuff.is_among(mover.passes);
        let slope = |beside: Option<Place>| {
            u32::from(beside.is_some_and(|Place { index, .. }| {
                is_open(index) & is_open(index.wrapping_add(drop))
            }))
        };
        let level = slope(self.space.along::<0>(mover.place, 1))
            | slope(self.space.along::<0>(mover.place, -1)) << 1;
        if self.space.is_flat {
            return level;
        }
        level
            | slope(self.space.along::<2>(mover.place, 1)) << 2
            | slope(self.space.along::<2>(mover.place, -1)) << 3
    }

    /// Goes down a slope. Only a loose cell goes down a diagonal of the floor, which rounds off heaps.
    #[inline(always)]
    fn slide(&mut self, mover: Mover, motion: u8) -> bool {
        let (sides, turn) = (self.space.sides(), (mover.random >> 8) as usize);
        let mut found = None;
        if mover.grain.motion > 0 {
            // A powder picks a new heading each time, or it would always run down one side of a
            // heap.
            found = self.slope(
                mover,
                if motion == LOOSE_POWDER {
                    turn >> 2 & self.space.headings()
                } else {
                    self.heading_of(mover)
                },
            );
        }
        if found.is_none() {
            let open = self.open_slopes(mover);
            let headings = (0..sides).map(|heading| (heading ^ turn) & (sides - 1));
            let in_turn = headings.rfold(0, |bits, heading| bits << 1 | open >> heading & 1);
            let first = lanes(in_turn).next().map(|heading| (heading ^ turn) & (sides - 1));
            found = first.and_then(|heading| {
                Some((
                    heading,
                    self.space.along::<1>(self.space.towards(mover.place, heading)?, 1)?,
                ))
            });
        }
        let Some((heading, to)) = found else { return false };
        if mover.flows {
            self.try_move(mover, to, moving_for(motion, heading));
            // It may have been at the foot of a cliff, which is about to collapse.
            let behind = self.space.towards(mover.place, heading ^ 1).filter(|behind| {
                motion == LOOSE_LIQUID && self.cells[behind.index].stuff == mover.grain.stuff
            });
            self.disturbed.extend(behind);
        } else if self.properties_of(mover.grain.stuff).flow > 0 {
            self.activity.wake(mover.place.cell);
        } else {
            return false;
        }
        true
    }

    /// Counts down the motion of a cell that has landed. Meanwhile a liquid keeps running sideways.
    #[inline(always)]
    fn run_on(&mut self, mover: Mover, is_liquid: bool) {
        let steps =
            (mover.grain.motion & MOST_MOTION).min(if is_liquid { FALLING } else { LOOSE_POWDER });
        let heading = self.heading_of(mover);
        match self.beside(mover, mover.place, heading).filter(|_| is_liquid && mover.flows) {
            Some(next) => {
                let further = self.beside(mover, next, heading).filter(|_| {
                    mover.random >> 4 & 1 == 0 && self.cells[next.index].stuff == Stuff::EMPTY
                });
                self.try_move(
                    mover,
                    further.unwrap_or(next),
                    moving_for(steps.saturating_sub(1), heading),
                );
            }
            None => {
                self.cells[mover.place.index].motion =
                    moving_for(steps.saturating_sub(3), (mover.random >> 32) as usize & 7);
                self.activity.wake(mover.place.cell);
            }
        }
    }

    /// Pushes aside a liquid that lies on its own source, or one drop would block the source.
    #[inline(always)]
    fn well_up(&mut self, mover: Mover) {
        let source = Stuff::new(mover.grain.stuff.material(), Role::Source);
        let is = |place: Option<Place>, stuff| {
            place.is_some_and(|place| self.cells[place.index].stuff == stuff)
        };
        if !is(self.space.along::<1>(mover.place, 1), source) {
            return;
        }
        let sides = self.space.sides();
        let mut headings =
            (0..sides).map(|side| (side ^ (mover.random >> 8) as usize) & (sides - 1));
        if let Some(heading) =
            headings.find(|&way| is(self.space.towards(mover.place, way), Stuff::EMPTY))
            && self.properties_of(mover.grain.stuff).flow > 0
        {
            self.set(
                mover.place,
                Grain { motion: moving_for(LOOSE_LIQUID, heading), ..mover.grain },
            );
        }
    }

    /// Moves a gas at random, mostly the way `up` along y. Nearby cells share a draught that rises
    /// with them, so that smoke curls.
    fn drift(&mut self, mover: Mover, up: i64) {
        let (cell, random) = (mover.place.cell, mover.random);
        let patch =
            [cell.x >> 4, (cell.y + i64::from((self.generation / 2) as u32)) >> 3, cell.z >> 4];
        let draught =
            patch.into_iter().fold(self.generation >> 5, |key, part| hash(key ^ part as u64));
        let heading = (if random >> 4 & 3 == 0 { random >> 8 } else { draught }) as usize
            & self.space.headings();
        let is_clinging =
            ((random >> 32) as u16 as u32) < self.properties_of(mover.grain.stuff).cling;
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
                self.activity.wake(cell)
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
