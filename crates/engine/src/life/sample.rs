//! How common each neighbour count is.

use glam::{I64Vec2, UVec3};
use rand_pcg::rand_core::Rng;

use super::plain;
use crate::{Area, Census, Neighbourhood, OpenCells, Region, Universe, World, noise::generator};

const SAMPLES: u32 = CountSample::MOST_CELLS;

/// How many cells have each count, among a sample of those in and around the living.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CountSample {
    empty: [u32; 27],
    alive: [u32; 27],
}

impl CountSample {
    /// The most cells that are looked at.
    pub const MOST_CELLS: u32 = 3000;

    /// A sample with so many empty and live cells of each count.
    pub fn new(empty: [u32; 27], alive: [u32; 27]) -> Self {
        Self { empty, alive }
    }

    /// Where the cells of a large pattern are taken from: along each axis, a share of 2³² of its box.
    /// They are the same every time, so that the figures move only when the cells do.
    pub fn places() -> impl Iterator<Item = UVec3> {
        let mut random = generator(0);
        (0..SAMPLES).map(move |_| UVec3::from_array([(); 3].map(|()| random.next_u32())))
    }

    fn of_finite(world: &World, neighbourhood: Neighbourhood, census: &Census) -> Self {
        let mut sample = Self::default();
        let Some(bounds) = census.bounds() else { return sample };
        let mut add = |cell| {
            let count =
                || plain::count(world.cells(), world.boundary(), neighbourhood, cell).into();
            sample.tally(world.cells().get(cell), count);
        };
        let corner = bounds.corner.saturating_sub(UVec3::ONE);
        let extent = (bounds.end() + 1).min(world.size().extent()) - corner;
        if extent.as_vec3().element_product() <= SAMPLES as f32 {
            Region { corner, extent }.cells().for_each(add);
        } else {
            for place in Self::places() {
                add(corner + ((place.as_u64vec3() * extent.as_u64vec3()) >> 32_u32).as_uvec3());
            }
        }
        sample
    }

    /// Samples `world`, whose census is `census`. A small pattern is counted in full.
    pub fn of(world: &Universe, census: &Census) -> Self {
        let (mut sample, rule) = (Self::default(), world.rule());
        let (Some(neighbourhood), Some(area)) = (rule.neighbourhood(), census.area()) else {
            return sample;
        };
        let cells = match world {
            _ if rule.as_table().is_some() => return sample,
            Universe::Finite(world) => return Self::of_finite(world, neighbourhood, census),
            Universe::Open(world) => world.cells(),
            Universe::Continuous(_) | Universe::Elements(_) | Universe::Formula(_) => {
                return sample;
            }
        };
        for cell in places_on(cells, area.widened(1)) {
            let is_alive =
                |offset: &glam::IVec3| cells.get(cell + offset.truncate().as_i64vec2()) == 1;
            sample.tally(cells.get(cell), || neighbourhood.offsets().filter(is_alive).count());
        }
        sample
    }

    fn tally(&mut self, state: u8, count: impl FnOnce() -> usize) {
        let tally = [&mut self.empty, &mut self.alive].into_iter().nth(state.into());
        if let Some(cells) = tally.and_then(|tally| tally.get_mut(count())) {
            *cells += 1;
        }
    }

    /// The number of empty cells, by count.
    pub fn empty(&self) -> &[u32] {
        &self.empty
    }

    /// The number of live cells, by count.
    pub fn alive(&self) -> &[u32] {
        &self.alive
    }
}

/// Every cell of `area` if they are few, and otherwise some from the blocks of `cells`.
fn places_on(cells: &OpenCells, area: Area) -> Vec<I64Vec2> {
    match area.volume() <= SAMPLES.into() {
        true => area.cells().collect(),
        false => cells.some_places(SAMPLES).collect(),
    }
}
