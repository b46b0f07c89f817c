//! Finds sheets. A sheet is the free surface of a pool: columns of one liquid that lie side by side
//! with air above them, and the dry places along its banks.

use glam::{I64Vec3, Vec2};

use super::{
    Stuff,
    shallow_water::Column,
    space::{HEADINGS, Place},
    step::Step,
};

/// A column that is shallower than this is a film, which is left to move as loose cells.
pub(super) const LEAST_DEPTH: f32 = 2.0;
/// The thickest wall that a wave passes under.
const THICKEST_GATE: usize = 16;
const NONE: u32 = u32::MAX;

/// A column, and where it is.
pub(super) struct Site {
    /// Its top cell. In a dry place, this is the cell under the lowest that could be filled, and may be outside the world.
    pub(super) top: I64Vec3,
    pub(super) column: Column,
    /// The row of the highest top in its sheet.
    pub(super) crest: i64,
    /// A bit for each heading whose face has been found.
    joined: u8,
    /// The site before it that has the same x and z.
    earlier: u32,
}

/// A face between two sites, or between a site and a wall.
pub(super) struct Face {
    pub(super) near: usize,
    pub(super) far: Option<usize>,
    pub(super) heading: usize,
    /// The cells that cross it from `near` to `far`.
    pub(super) flow: i32,
    /// Its height, if it is under a gate.
    pub(super) gap: f32,
}

/// The sites of every sheet that has been found in this pass.
#[derive(Default)]
pub(super) struct Sheets {
    pub(super) sites: Vec<Site>,
    /// Those of the latest sheet only.
    pub(super) faces: Vec<Face>,
    /// For each x and z, the latest site there.
    latest: Vec<u32>,
    width: usize,
}

impl Site {
    pub(super) fn rise(&mut self, cells: i8) {
        self.top.y -= i64::from(cells);
        self.column.depth += f32::from(cells);
    }
}

impl Face {
    pub(super) fn way(&self) -> Vec2 {
        let (x, z) = HEADINGS[self.heading];
        Vec2::new(x as f32, z as f32)
    }
}

impl Sheets {
    pub(super) fn clear(&mut self, extent: I64Vec3) {
        let (width, count) = (extent.x as usize, (extent.x * extent.z) as usize);
        if (self.width, self.latest.len()) != (width, count) {
            (self.latest, self.width) = (vec![NONE; count], width);
            self.sites.clear();
        }
        for Site { top, .. } in self.sites.drain(..) {
            self.latest[top.z as usize * width + top.x as usize] = NONE;
        }
    }

    /// The sites that have the x and z of `cell`.
    fn under_or_over(&self, cell: I64Vec3) -> impl Iterator<Item = usize> {
        let known = |site: u32| (site != NONE).then_some(site as usize);
        let latest = self.latest[cell.z as usize * self.width + cell.x as usize];
        std::iter::successors(known(latest), move |&site| known(self.sites[site].earlier))
    }

    /// The site whose column has `cell` in it, or whose top that is.
    fn holding(&self, cell: I64Vec3) -> Option<usize> {
        self.under_or_over(cell).find(|&site| {
            let Site { top, column, .. } = &self.sites[site];
            (0..(column.depth as i64).max(1)).contains(&(cell.y - top.y))
        })
    }

    /// The crest of the nearest sheet below `cell`.
    pub(super) fn crest_under(&self, cell: I64Vec3) -> Option<i64> {
        let sites = self.under_or_over(cell).map(|site| &self.sites[site]);
        sites.filter(|site| site.top.y >= cell.y).min_by_key(|site| site.top.y).map(|it| it.crest)
    }

    fn add(&mut self, top: I64Vec3, depth: u32) -> usize {
        let latest = &mut self.latest[top.z as usize * self.width + top.x as usize];
        let earlier = std::mem::replace(latest, self.sites.len() as u32);
        let column = Column { level: -top.y as f32, depth: depth as f32, ..Column::default() };
        self.sites.push(Site { top, column, crest: top.y, joined: 0, earlier });
        self.sites.len() - 1
    }

    /// Finds the sheet that the liquid at `seed` is under, and returns the number of its first site.
    /// There is none if it is known already, or if it lies still and has no cliff at `seed`.
    pub(super) fn find(&mut self, step: &Step, seed: Place) -> Option<usize> {
        let (grain, first) = (step.cells[seed.index], self.sites.len());
        if self.holding(seed.cell).is_some() {
            return None;
        }
        let top = step.top_of(seed).filter(|top| self.holding(top.cell).is_none())?;
        let depth = step.depth_from(top).filter(|&depth| depth as f32 >= LEAST_DEPTH)?;
        (grain.is_surging() || step.is_cliff(top, depth)).then_some(())?;
        self.faces.clear();
        let mut near = self.add(top.cell, depth);
        while near < self.sites.len() {
            let is_film = self.sites[near].column.depth < LEAST_DEPTH;
            for heading in (0..step.space.sides()).filter(|_| !is_film) {
                if self.sites[near].joined >> heading & 1 == 0 {
                    let (far, gap) = match self.beside(step, near, heading, grain.stuff) {
                        Some(far) => (Some(far), None),
                        None => self.under_gate(step, near, heading, grain.stuff).unzip(),
                    };
                    let gap = gap.map_or(f32::INFINITY, |cells| cells as f32);
                    let far = far.filter(|&far| far >= first && far != near);
                    far.into_iter().for_each(|far| self.sites[far].joined |= 1 << (heading ^ 1));
                    self.faces.push(Face { near, far, heading, flow: 0, gap });
                }
            }
            near += 1;
        }
        Some(first)
    }

    /// The site that the liquid of site `near` would run to along `heading`, unless there is a wall.
    fn beside(&mut self, step: &Step, near: usize, heading: usize, stuff: Stuff) -> Option<usize> {
        let Site { top, column, .. } = self.sites[near];
        let mut place = step.space.towards(step.space.place(top), heading)?;
        let bed = top.y + column.depth as i64;
        while step.is_air_at(place) || step.is_airborne(place) {
            if place.cell.y + 1 == bed {
                return self.site_at(place.cell.with_y(bed), || Some(0));
            }
            place = step.space.along::<1>(place, 1)?;
        }
        if step.cells[place.index].stuff != stuff {
            return self.site_at(place.cell, || Some(0)).filter(|_| place.cell.y > top.y);
        }
        self.holding(place.cell).or_else(|| {
            let top = step.top_of(place)?;
            self.site_at(top.cell, || step.depth_from(top))
        })
    }

    /// The site that lies beyond a wall which stops short of the bed of site `near`, and the height of the gap.
    fn under_gate(
        &mut self,
        step: &Step,
        near: usize,
        heading: usize,
        stuff: Stuff,
    ) -> Option<(usize, usize)> {
        let Site { top, column, .. } = self.sites[near];
        let is_open =
            |&place: &Place| step.is_air_at(place) || step.cells[place.index].stuff == stuff;
        let mut gap = column.depth as usize;
        let mut place = step.space.place(top + I64Vec3::Y * (gap as i64 - 1));
        for _ in 0..THICKEST_GATE {
            place = step.space.towards(place, heading).filter(is_open)?;
            let upwards = (0..=place.cell.y).rev().map(|y| step.space.place(place.cell.with_y(y)));
            gap = upwards.take(gap).take_while(is_open).count();
            if step.is_air_at(place) || step.is_airborne(place) {
                return Some((self.site_at(place.cell + I64Vec3::Y, || Some(0))?, gap));
            }
            if let Some(top) = step.top_of(place) {
                return Some((self.site_at(top.cell, || step.depth_from(top))?, gap));
            }
        }
        None
    }

    fn site_at(&mut self, top: I64Vec3, depth: impl FnOnce() -> Option<u32>) -> Option<usize> {
        let known = self.under_or_over(top).find(|&site| self.sites[site].top.y == top.y);
        known.or_else(|| Some(self.add(top, depth()?)))
    }
}

impl Step<'_> {
    /// The most cells of a column that take part in a wave. Reading those of a solid world is what a wave costs.
    fn deepest(&self) -> u32 {
        if self.space.is_flat { 160 } else { 20 }
    }

    /// The top of the column that `place` is in, unless something lies on it.
    fn top_of(&self, mut place: Place) -> Option<Place> {
        let stuff = self.cells[place.index].stuff;
        while place.cell.y > 0 {
            let above = self.space.along::<1>(place, -1)?;
            if self.is_air_at(above) || self.is_airborne(above) {
                break;
            }
            place = (self.cells[above.index].stuff == stuff).then_some(above)?;
        }
        Some(place)
    }

    /// How deep the column under `top` is, unless it is in the air.
    fn depth_from(&self, top: Place) -> Option<u32> {
        let (stuff, mut place) = (self.cells[top.index].stuff, top);
        for depth in 1..self.deepest() {
            if place.cell.y + 1 == self.space.extent.y {
                return (!self.space.wraps[1]).then_some(depth);
            }
            place = self.space.along::<1>(place, 1)?;
            if self.cells[place.index].stuff != stuff {
                return (!self.is_air_at(place)).then_some(depth);
            }
        }
        Some(self.deepest())
    }

    /// Whether the column under `top` stands so far above a neighbour that it should make a wave.
    fn is_cliff(&self, top: Place, depth: u32) -> bool {
        const HEIGHT: u32 = 4;
        let is_bare = |heading| {
            let beside = self.space.towards(top, heading);
            let face = std::iter::successors(beside, |&place| self.space.along::<1>(place, 1));
            let is_open = |&place: &Place| self.is_air_at(place) || self.is_airborne(place);
            face.take(HEIGHT as usize).take_while(is_open).count() == HEIGHT as usize
        };
        depth >= HEIGHT && (0..self.space.sides()).any(is_bare)
    }
}
