//! How common each neighbour count is.

use glam::UVec3;
use rand_pcg::rand_core::Rng;

use super::plain;
use crate::{Census, Region, Rule, World, noise::generator};

/// The most cells that are looked at.
const SAMPLES: u32 = 3000;

/// How many cells have each count, among a sample of those in and around the living.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CountSample {
    empty: [u32; 27],
    alive: [u32; 27],
}

impl CountSample {
    /// Samples `world`, whose census is `census`. A small pattern is counted in full.
    pub fn of(world: &World, census: &Census) -> Self {
        let mut sample = Self::default();
        let Some(bounds) = census.bounds() else { return sample };
        let corner = bounds.corner.saturating_sub(UVec3::ONE);
        let extent = (bounds.end() + 1).min(world.size().extent()) - corner;
        if extent.as_vec3().element_product() <= SAMPLES as f32 {
            Region { corner, extent }.cells().for_each(|cell| sample.add(world, cell));
        } else {
            // The same places every time, so that the figures move only when the cells do.
            let mut random = generator(0);
            for _ in 0..SAMPLES {
                let mut along =
                    |side: u32| ((u64::from(random.next_u32()) * u64::from(side)) >> 32) as u32;
                sample.add(world, corner + UVec3::from_array(extent.to_array().map(&mut along)));
            }
        }
        sample
    }

    fn add(&mut self, world: &World, cell: UVec3) {
        let Rule::Life(rule) = world.rule();
        let tally = match world.cells().get(cell) {
            0 => &mut self.empty,
            1 => &mut self.alive,
            _ => return,
        };
        let count = plain::count(world.cells(), world.boundary(), rule.neighbourhood(), cell);
        if let Some(cells) = tally.get_mut(usize::from(count)) {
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
