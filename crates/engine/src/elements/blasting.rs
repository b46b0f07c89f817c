//! Explosions. In each step a cell with a blast sends one ray out. Its reactions work all along that
//! ray, and the first loose cell on it is thrown out beyond the last.

use glam::{I64Vec3, i64vec3};

use super::{
    Grain, Role, Stuff, hash,
    momentum::Flight,
    segments::lanes,
    space::{HEADINGS, Place},
    step::Step,
};

/// The parts of a ray's direction are from minus this to this.
const FINENESS: i64 = 8;

impl Step<'_> {
    pub(super) fn blast(&mut self) {
        self.begin_pass();
        let blasts = |stuff: Stuff| self.properties_of(stuff).blast > 0;
        if !lanes(self.activity.present).any(|material| blasts(Stuff::new(material, Role::Plain))) {
            return;
        }
        let mut origins = Vec::new();
        for z in 0..self.space.extent.z {
            self.awake_segments(0..self.space.extent.y, z, |first, _, cells| {
                let blasting = cells.iter().enumerate().filter(|(_, grain)| blasts(grain.stuff));
                origins.extend(blasting.map(|(lane, grain)| (first.plus(lane), grain.stuff)));
            });
        }
        origins.into_iter().for_each(|(origin, stuff)| self.send_ray(origin, stuff));
    }

    fn send_ray(&mut self, origin: Place, stuff: Stuff) {
        self.activity.wake(origin.cell);
        let (properties, mut random) = (self.properties_of(stuff), self.chance(origin.index));
        let part = |shift: u32| (random >> shift & 0xffff) as i64 % (2 * FINENESS + 1) - FINENESS;
        let way = i64vec3(part(0), part(16), if self.space.is_flat { 0 } else { part(32) });
        let (longest, reach) = (way.abs().max_element().max(1), i64::from(properties.blast));
        let mut loose = None;
        for distance in 1..=reach {
            let offset = way * distance / longest;
            let is_within = offset.length_squared() <= reach * reach;
            let Some(place) = self.space.offset(origin, offset).filter(|_| is_within) else {
                return;
            };
            let met = self.cells[place.index].stuff;
            let mut changes = properties.changes.iter().filter(|change| change.with == met);
            let turned = changes.find(|change| {
                random = hash(random);
                (random as u32 >> 16) < change.chance
            });
            if let Some(into) = turned.and_then(|change| change.turns) {
                self.activity.note(into);
                self.set(place, Grain::new(into, random));
            }
            if !self.is_air_at(place) {
                if !self.properties_of(self.cells[place.index].stuff).has_momentum {
                    return;
                }
                loose.get_or_insert(place);
            } else if let Some(from) = loose {
                return self.exchange(
                    self.cells[from.index].thrown(flight_along(way)),
                    from,
                    place,
                );
            }
        }
    }
}

fn flight_along(way: I64Vec3) -> Flight {
    // The length of a diagonal is about 7 to a side's 5.
    let agreement = |&(x, z): &(i64, i64)| (x * way.x + z * way.z) * if x * z == 0 { 7 } else { 5 };
    let heading = (0..HEADINGS.len()).rev().max_by_key(|&at| agreement(&HEADINGS[at])).unwrap_or(0);
    let speed = way.x.abs().max(way.z.abs()) as u8;
    Flight { heading, speed, fall: (way.y - FINENESS / 2) as i8 }
}
