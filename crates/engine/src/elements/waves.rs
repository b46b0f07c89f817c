//! Waves. A sheet of liquid that has been disturbed moves as shallow water does, so it surges and
//! sloshes until it is calm. The top cell of each column holds the column's current from step to
//! step, and cells go from the tops that sink to those that rise.

use glam::{I64Vec3, Vec2};

use super::{
    Grain, Stuff, hash,
    momentum::{Flight, MOST_FOAM},
    moving::{LOOSE_LIQUID, moving_for},
    shallow_water::Medium,
    sheet::{Face, LEAST_DEPTH, Sheets, Site},
    space::Place,
    step::Step,
};

/// A sheet is calm if its tops are within so many rows, and its currents could not raise them by a cell.
const CALM_RANGE: f32 = 2.0;
/// A sheet that is shallower than this on average is calm once it is slower than this, however uneven.
const SHALLOW: f32 = 5.0;
const CREEP: f32 = 0.03;

/// What is kept between steps.
#[derive(Default)]
pub(super) struct Waves {
    pub(super) sheets: Sheets,
    /// The cells that each site of a sheet is to gain, or to lose.
    gains: Vec<i32>,
}

impl Step<'_> {
    pub(super) fn surge(&mut self, waves: &mut Waves) {
        for _ in 0..self.substeps() {
            self.begin_pass();
            waves.sheets.clear(self.space.extent);
            for seed in std::mem::take(&mut self.disturbed) {
                let grain = self.cells[seed.index];
                if self.properties_of(grain.stuff).makes_waves()
                    && !self.is_airborne(seed)
                    && let Some(first) = waves.sheets.find(self, seed)
                {
                    self.move_sheet(grain.stuff, first, waves);
                }
                // It has been covered, or left high and dry.
                if self.cells[seed.index].is_surging() && !self.is_updated(seed) {
                    self.set(seed, self.cells[seed.index].slowed_to(0));
                }
            }
        }
        self.disturbed.clear();
    }

    /// The steps of the equations in each generation. A solid world is narrower, and has far more columns.
    fn substeps(&self) -> u8 {
        if self.space.is_flat { 3 } else { 2 }
    }

    fn move_sheet(&mut self, stuff: Stuff, first: usize, Waves { sheets, gains }: &mut Waves) {
        let (flow, sites) = (self.properties_of(stuff).flow as f32, &mut sheets.sites[first..]);
        let deepest = sites.iter().map(|site| site.column.depth).fold(1.0, f32::max);
        let medium = Medium::new(flow / 65536.0, deepest, self.space.is_flat);
        sites.iter_mut().for_each(|site| self.take_current(site));
        // Every face is rounded the same way, or an even current would roughen the surface.
        let rounding = (self.chance_of_group(0) >> 40) as f32 / (1 << 24) as f32;
        gains.clear();
        gains.resize(sites.len(), 0);
        for face in &mut sheets.faces {
            let (near, far) = (face.near - first, face.far.map(|far| far - first));
            let Some((far, Ok([own, other]))) =
                far.map(|far| (far, sites.get_disjoint_mut([near, far])))
            else {
                medium.reflect(&mut sites[near].column, face.way());
                continue;
            };
            let volume = medium.exchange(&mut own.column, &mut other.column, face.way(), face.gap);
            face.flow = (volume.abs() + rounding).floor().copysign(volume) as i32;
            (gains[near], gains[far]) = (gains[near] - face.flow, gains[far] + face.flow);
        }
        self.hold_back(stuff, &sheets.faces, first, sites, gains);
        sites.iter_mut().for_each(|site| site.column.current = medium.next_current(&site.column));
        self.shift_tops(stuff, sites, gains);

        let wet = || sites.iter().filter(|site| site.column.depth >= LEAST_DEPTH);
        let crest = wet().map(|site| site.top.y).min().unwrap_or(0);
        let is_calm = is_calm(wet(), medium);
        for site in sites {
            site.crest = if is_calm { i64::MAX } else { crest };
            if site.column.depth >= LEAST_DEPTH && !is_calm {
                self.store_current(stuff, site);
            }
        }
    }

    /// The first cells of the column of `site`, from the top down.
    fn cells_of_site(&self, site: &Site) -> impl Iterator<Item = Place> + use<> {
        let (space, top) = (self.space, site.top);
        (0..site.column.depth as i64).map(move |down| space.place(top + I64Vec3::Y * down))
    }

    /// Reads the current of `site` from its cells. Unless it is a film, they move from now on only as part of it.
    fn take_current(&mut self, site: &mut Site) {
        let (mut stored, mut of_loose_cells) = (None, Vec2::ZERO);
        for place in self.cells_of_site(site) {
            let grain = self.cells[place.index];
            if grain.motion == 0 || self.is_airborne(place) {
                continue;
            }
            match grain.is_surging() {
                true => stored = Some(grain.current(self.space.is_flat)),
                false => of_loose_cells += grain.running_speed(self.space.headings()),
            }
            if site.column.depth >= LEAST_DEPTH {
                let still = Grain::new(grain.stuff, self.chance(place.index));
                let keeps_shade = self.space.is_flat || !grain.is_surging();
                self.set(place, if keeps_shade { grain.slowed_to(0) } else { still });
            }
        }
        site.column.current = stored.unwrap_or(of_loose_cells / site.column.depth.max(1.0));
    }

    fn store_current(&mut self, stuff: Stuff, site: &Site) {
        let (top, current) = (self.space.place(site.top), site.column.current);
        if self.cells[top.index].stuff == stuff && !self.is_airborne(top) {
            let rounding = (self.chance(top.index) >> 40) as f32 / (1 << 24) as f32;
            let foam = (site.column.inflow.abs() + current.length()) * f32::from(MOST_FOAM);
            let grain = self.cells[top.index];
            self.set(top, grain.surging(current, foam as u8, rounding, self.space.is_flat));
            self.disturbed.push(top);
        }
    }

    /// The cells over `site` that it could rise through, from the lowest. It takes in any of its own drops.
    fn room_over(&self, site: &Site, stuff: Stuff) -> impl Iterator<Item = Place> {
        let (space, top) = (self.space, site.top);
        let is_drop =
            move |place: Place| self.cells[place.index].stuff == stuff && self.is_airborne(place);
        let over = (0..top.y).rev().map(move |y| space.place(top.with_y(y)));
        over.take_while(move |&place| self.is_air_at(place) || is_drop(place))
    }

    /// Leaves what a site has no room for where it came from. Otherwise it would be left wherever the pairing of cells ends.
    fn hold_back(
        &self,
        stuff: Stuff,
        faces: &[Face],
        first: usize,
        sites: &[Site],
        gains: &mut [i32],
    ) {
        for &Face { near, far, flow, .. } in faces.iter().filter(|face| face.flow != 0) {
            let Some(far) = far else { continue };
            let [from, to] = if flow > 0 { [near, far] } else { [far, near] }.map(|it| it - first);
            let wanted = gains[to].max(0);
            let room = self
                .room_over(&sites[to], stuff)
                .filter(|&place| self.is_air_at(place))
                .take(wanted as usize)
                .count() as i32;
            let held = (wanted - room).min(flow.abs());
            (gains[from], gains[to]) = (gains[from] + held, gains[to] - held);
        }
    }

    /// Moves cells from the tops of the sites that lose to the tops of those that gain.
    fn shift_tops(&mut self, stuff: Stuff, sites: &mut [Site], gains: &mut [i32]) {
        let mut giver = 0;
        for taker in 0..sites.len() {
            let rise = gains[taker];
            while gains[taker] > 0 {
                let can_give = |site: usize| {
                    let Site { top, column, .. } = &sites[site];
                    gains[site] < 0 && column.depth >= 1.0 && self.stuff_at(*top) == stuff
                };
                let Some(next) = (giver..sites.len()).find(|&site| can_give(site)) else { return };
                giver = next;
                let Some(to) = self.room_over(&sites[taker], stuff).next() else { break };
                if !self.is_air_at(to) {
                    self.set(to, self.cells[to.index].slowed_to(0));
                    sites[taker].rise(1);
                    continue;
                }
                let from = self.space.place(sites[giver].top);
                (gains[giver], gains[taker]) = (gains[giver] + 1, gains[taker] - 1);
                let arrived =
                    self.arrival(self.cells[from.index], to, &sites[taker], rise, gains[taker]);
                self.exchange(arrived, from, to);
                sites[giver].rise(-1);
                sites[taker].rise((!arrived.is_flying()).into());
            }
        }
    }

    /// `grain` as it comes to `place`, on a site that rises by so many cells with `left` of them to come.
    fn arrival(&self, grain: Grain, place: Place, site: &Site, rise: i32, left: i32) -> Grain {
        let (current, random) = (site.column.current, hash(self.chance(place.index)).to_le_bytes());
        let (heading, quarters) = (heading_of(current), 4.0 * f32::from(self.substeps()));
        let speed = (quarters * current.length()) as u8;
        let below = self.space.along::<1>(place, 1);
        let is_hanging = below.is_some_and(|it| self.is_air_at(it) || self.is_airborne(it));
        let is_spray = left == 0 && i32::from(random[0]) < 70 * (rise - 1) && speed > 0;
        if is_hanging && left == 0 {
            grain.thrown(Flight { heading, speed: speed + random[1] % 2, fall: 1 })
        } else if is_spray {
            let fall = -2 - (i32::from(random[2]) % (2 + rise.min(6))) as i8;
            grain.thrown(Flight { heading, speed: speed + random[1] % 3, fall })
        } else if site.column.depth == 0.0 && left == 0 {
            grain.slowed_to(moving_for(LOOSE_LIQUID.min(1 + 2 * speed), heading))
        } else {
            grain.slowed_to(0)
        }
    }
}

/// The heading that shares a face and is nearest to `current`.
fn heading_of(current: Vec2) -> usize {
    match current.x.abs() >= current.y.abs() {
        true => usize::from(current.x < 0.0),
        false => 2 + usize::from(current.y < 0.0),
    }
}

fn is_calm<'a>(sites: impl Iterator<Item = &'a Site>, medium: Medium) -> bool {
    let (mut count, mut depth, mut squared_speed) = (0.0, 0.0, 0.0);
    let (mut highest, mut lowest) = (i64::MAX, 0);
    for Site { top, column, .. } in sites {
        (count, depth) = (count + 1.0, depth + column.depth);
        squared_speed += column.current.length_squared();
        (highest, lowest) = (highest.min(top.y), lowest.max(top.y));
    }
    let (depth, squared_speed) = (depth / count, squared_speed / count);
    let is_level =
        (lowest - highest) as f32 <= CALM_RANGE && squared_speed * depth < medium.gravity;
    is_level || (depth < SHALLOW && squared_speed < CREEP * CREEP)
}
