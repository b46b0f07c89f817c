//! What the kernels add up, as `sums.wgsl` lays it out.

use std::f32::consts::TAU;

use bytemuck::{Pod, Zeroable};
use cellarium_engine::{CountSample, Region, Size, Spread, Survey, Tally};
use glam::{UVec3, Vec2, Vec3};

use super::compute::in_layers;

const UNIT: f64 = 65_536.0;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Record {
    population: Slot,
    covered: Slot,
    mass: Slot,
    hash: [Slot; 2],
    cosines: [Slot; 3],
    sines: [Slot; 3],
    low: [Slot; 3],
    high: [Slot; 3],
    radius: Slot,
    mass_radius: Slot,
    unused_slots: [Slot; 13],
    counts: [[u32; 27]; 2],
    unused_words: [u32; 10],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Slot {
    low: u32,
    high: u32,
}

impl Slot {
    fn sum(self) -> u64 {
        u64::from(self.high) << 32 | u64::from(self.low)
    }

    fn mass(self) -> f64 {
        self.sum() as f64 / UNIT
    }
}

impl Record {
    pub(super) fn tally(&self, has_mass: bool) -> Tally {
        let population = self.population.sum();
        let hash = Slot { low: self.hash[0].low, high: self.hash[1].low }.sum();
        Tally {
            population,
            amount: if has_mass { self.mass.mass() } else { population as f64 },
            hash,
        }
    }

    pub(super) fn survey(&self, size: Size) -> Survey {
        let [low, end] = [self.low, self.high].map(|slots| {
            in_layers(UVec3::from_array(slots.map(|slot| slot.low)), size.dimensions())
        });
        let (population, corner) = (self.population.sum(), size.extent() - low);
        Survey {
            population,
            bounds: (population > 0).then(|| Region { corner, extent: end - corner }),
            radius: f32::from_bits(self.radius.low).sqrt(),
            covered: self.covered.sum(),
        }
    }

    pub(super) fn spread(&self, size: Size) -> Spread {
        let mass = self.mass.mass();
        let share = |axis: usize| {
            let pull = [self.cosines, self.sines].map(|sums| (sums[axis].mass() - mass) as f32);
            let pull = Vec2::from_array(pull);
            let leans = pull.length() > Spread::LEAST_LEAN * mass as f32;
            if leans { (pull.to_angle() / TAU).rem_euclid(1.0) } else { 0.5 }
        };
        let shares = in_layers(Vec3::from_array([0, 1, 2].map(share)), size.dimensions());
        let radius = f32::from_bits(self.mass_radius.low).sqrt() + 0.5;
        Spread { mass, centre: shares * size.extent().as_vec3(), radius }
    }

    pub(super) fn counts(&self) -> CountSample {
        CountSample::new(self.counts[0], self.counts[1])
    }
}
