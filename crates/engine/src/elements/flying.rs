//! Cells in flight: spray, what runs off an edge, and what a blast has thrown.

use super::{
    Grain, Phase, hash,
    momentum::Flight,
    moving::{FALLING, LOOSE_LIQUID, LOOSE_POWDER, moving_for},
    space::Place,
    step::Step,
};

/// The speed of an ordinary fall, in quarters of a cell a step. A cell that is dropping straight down
/// that fast needs no flight of its own.
const FULL_FALL: i8 = 7;
/// Out of 256: the chance in a step that gravity adds a quarter, that drag takes one, and that a drop splashes.
const GRAVITY: u8 = 80;
const DRAG: u8 = 10;
const SPLASH: u8 = 70;

impl Step<'_> {
    /// Moves a cell along its arc, as far as the way is clear.
    pub(super) fn fly(&mut self, from: Place) {
        let (grain, random) = (self.cells[from.index], self.chance(from.index).to_le_bytes());
        let mut flight = grain.flight();
        flight.heading &= self.space.headings();
        let rows = (flight.fall + (random[0] & 3) as i8) >> 2;
        let columns = (flight.speed + (random[1] & 3)) >> 2;
        let (mut place, mut has_landed) = (from, false);
        // Behind another cell in flight, it only waits.
        let is_obstacle = |ahead: Option<Place>| !ahead.is_some_and(|it| self.is_airborne(it));
        for turn in 0..rows.unsigned_abs().max(columns) {
            if turn < rows.unsigned_abs() && flight.fall != 0 && !has_landed {
                match self.space.along::<1>(place, rows.signum().into()) {
                    Some(ahead) if self.is_air_at(ahead) => place = ahead,
                    ahead if is_obstacle(ahead) && rows > 0 => has_landed = true,
                    ahead if is_obstacle(ahead) => flight.fall = 0,
                    _ => {}
                }
            }
            if turn < columns && flight.speed > 0 {
                match self.step_aside(place, flight.heading) {
                    Some(ahead) if self.is_air_at(ahead) => place = ahead,
                    ahead if is_obstacle(ahead) => flight.speed = 0,
                    _ => {}
                }
            }
        }
        flight.fall += i8::from(random[2] < GRAVITY);
        flight.speed = flight.speed.saturating_sub((random[3] < DRAG).into());
        let is_liquid = self.properties_of(grain.stuff).phase == Phase::Liquid;
        let loose = if is_liquid { LOOSE_LIQUID } else { LOOSE_POWDER };
        let later = if has_landed {
            grain.slowed_to(moving_for(loose, flight.heading))
        } else if flight.fall >= FULL_FALL && flight.speed == 0 {
            grain.slowed_to(moving_for(FALLING, flight.heading))
        } else {
            grain.thrown(Flight { fall: flight.fall.min(FULL_FALL + 2), ..flight })
        };
        self.exchange(later, from, place);
    }

    /// The next cell along `heading`. On a diagonal it is the first that is in the way, if any is.
    fn step_aside(&self, place: Place, heading: usize) -> Option<Place> {
        let across = self.space.towards(place, heading & 1).filter(|_| heading >= 4);
        across.filter(|&it| !self.is_air_at(it)).or(self.space.towards(place, heading))
    }

    /// Whether a cell is falling or flying.
    #[inline(always)]
    pub(super) fn is_airborne(&self, place: Place) -> bool {
        let grain = self.cells[place.index];
        grain.is_flying() || (!grain.has_velocity() && grain.motion & 15 >= FALLING)
    }

    /// Now and then throws a drop of liquid back up, as it lands from a fall. Returns whether it did.
    pub(super) fn splash(&mut self, place: Place, grain: Grain) -> bool {
        let (properties, random) =
            (self.properties_of(grain.stuff), hash(self.chance(place.index)).to_le_bytes());
        let odds = (u32::from(SPLASH) * (properties.flow >> 8).pow(2)) >> 16;
        let heading = usize::from(random[1]) & self.space.headings();
        let over = || self.space.along::<1>(self.space.towards(place, heading)?, -1);
        let splashes = properties.has_momentum
            && u32::from(random[0]) < odds
            && over().is_some_and(|over| self.is_air_at(over));
        if splashes {
            // It comes down again too slowly to splash a second time.
            let (speed, fall) = (2 + random[2] % 3, -1 - (random[3] % 4) as i8);
            self.set(place, grain.thrown(Flight { heading, speed, fall }));
        }
        splashes
    }
}
