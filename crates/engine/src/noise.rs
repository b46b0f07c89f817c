//! Random cells that are the same for a seed on every machine and in every release.

use glam::UVec3;
use rand_pcg::{Pcg64, rand_core::Rng};

use crate::{Dimensions, Grid, Region, Rule, Size};

/// Live cells scattered at random.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Noise {
    /// The box that they fall in, or everywhere.
    pub size: Option<Size>,
    /// The chance that a cell is alive, from 0 to 1. In a continuous world, how much of it the blobs would cover.
    pub density: f64,
    /// The same seed gives the same cells.
    pub seed: u64,
}

/// The generator behind a seed.
pub(crate) fn generator(seed: u64) -> Pcg64 {
    // Saved recipes depend on this stream, so it can never change.
    const STREAM: u128 = 0x0a02_bdbf_7bb3_c0a7_ac28_fa16_a64a_bf96;
    Pcg64::new(seed.into(), STREAM)
}

impl Noise {
    /// A start from which `rule` is likely to do something in a world of `size`.
    pub fn suiting(rule: &Rule, size: Size, seed: u64) -> Self {
        let everywhere = |density| Self { size: None, density, seed };
        let rule = match rule {
            Rule::Life(rule) if size.dimensions() == Dimensions::Three => rule,
            Rule::Ranged(rule) => return everywhere(rule.liveliest_density()),
            Rule::Continuous(_) => return everywhere(0.4),
            Rule::Elements(_) | Rule::Formula(_) => return everywhere(0.3),
            Rule::Life(_) | Rule::NonTotalistic(_) | Rule::Emulated(_) | Rule::Table(_) => {
                return everywhere(0.35);
            }
        };
        // Aim the typical count just above the lowest that gives birth.
        let lowest_birth = rule.birth().iter().next().unwrap_or(u8::MAX);
        let density = (f64::from(lowest_birth) + 0.5) / f64::from(rule.neighbourhood().size());
        if density > 0.38 {
            // Such a rule can't grow outwards from a flat face, only wear a full world down.
            return everywhere(0.5);
        }
        let patch = Size::clamped(size.extent().min(UVec3::splat(20)), Dimensions::Three);
        Self { size: Some(patch), density: (density * 100.0).round() / 100.0, seed }
    }

    /// Brings cells of `region` to life, and leaves the others as they are.
    pub fn scatter(&self, grid: &mut Grid, region: Region) {
        if self.density >= 1.0 {
            return grid.fill(region, 1);
        }
        let threshold = (self.density * 2_f64.powi(64)) as u64;
        let mut random = generator(self.seed);
        grid.paint_words(region, 1, || below(threshold, &mut random));
    }
}

/// Which of 64 random numbers are below `threshold`. They are drawn a bit at a time, highest first,
/// and all are told apart from it after about seven draws.
fn below(mut threshold: u64, random: &mut Pcg64) -> u64 {
    let (mut below, mut tied) = (0, u64::MAX);
    while tied != 0 && threshold != 0 {
        let bits = random.next_u64();
        if threshold >> 63 == 1 {
            below |= tied & !bits;
            tied &= bits;
        } else {
            tied &= !bits;
        }
        threshold <<= 1;
    }
    below
}

/// A world with 30% of its cells alive, for tests.
#[cfg(test)]
pub(crate) fn soup(rule: &str, size: &str, boundary: crate::Boundary, seed: u64) -> crate::World {
    let (rule, size): (Rule, Size) = (rule.parse().unwrap(), size.parse().unwrap());
    let mut cells = Grid::empty(size, 1);
    Noise { size: None, density: 0.3, seed }.scatter(&mut cells, size.region());
    crate::World::new(rule, boundary, cells).unwrap()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scattered(density: f64, seed: u64) -> Grid {
        let mut grid = Grid::empty("100x100x100".parse().unwrap(), 1);
        let everywhere = grid.size().region();
        Noise { size: None, density, seed }.scatter(&mut grid, everywhere);
        grid
    }

    #[test]
    fn density_is_met_within_four_deviations() {
        for density in [0.0, 0.0001, 0.3, 0.5, 0.97, 1.0] {
            let error = scattered(density, 1).population() as f64 - density * 1e6;
            assert!(error.abs() <= 4.0 * (1e6 * density * (1.0 - density)).sqrt(), "{density}");
        }
    }

    #[test]
    fn a_seed_keeps_its_cells_between_releases() {
        let grid = scattered(0.3, 7);
        assert_eq!(grid.population(), 299_216);
        assert_eq!(grid.bits(0, UVec3::ZERO), 4_620_839_684_930_810_060);
        assert_ne!(grid, scattered(0.3, 8));
    }
}
