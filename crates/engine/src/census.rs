//! Where the cells are, and whether the world has died or filled.

use glam::{UVec3, Vec3};

use crate::{Area, Dimensions, Grid, Plane, Region};

/// The side of the blocks by which [`Census::coverage`] is counted. A byte of a word spans one.
const BLOCK: u32 = 8;

/// A summary of the cells at one generation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Census {
    population: u64,
    bounds: Option<Region>,
    area: Option<Area>,
    radius: f32,
    coverage: f32,
    density: f32,
}

/// How a world has run out of things to show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fate {
    /// No cell is left.
    Died,
    /// The cells have spread everywhere, or are packed nearly solid.
    Filled,
}

impl Census {
    /// Surveys `grid`, a word at a time.
    pub fn of(grid: &Grid) -> Self {
        let (extent, stride) = (grid.size().extent(), grid.stride());
        let blocks = extent.map(|side| side.div_ceil(BLOCK));
        let mut row = vec![0; stride];
        let mut block_layer = vec![0_u64; stride * blocks.y as usize];
        let mut covered = 0;
        // The ends of the occupied part of each row are enough for both the box and the sphere.
        let mut spans = Vec::new();
        for first in grid.size().region().rows() {
            grid.occupied(grid.word_index(first), &mut row);
            if let Some((left, right)) = span(&row) {
                spans.push(Region {
                    corner: first.with_x(left),
                    extent: UVec3::ONE.with_x(right - left),
                });
                let block_row = &mut block_layer[(first.y / BLOCK) as usize * stride..];
                block_row.iter_mut().zip(&row).for_each(|(blocks, cells)| *blocks |= cells);
            }
            let layer_ends = first.y + 1 == extent.y;
            if layer_ends && ((first.z + 1) % BLOCK == 0 || first.z + 1 == extent.z) {
                let bytes: &[u8] = bytemuck::cast_slice(&block_layer);
                covered += bytes.iter().filter(|&&block| block != 0).count();
                block_layer.fill(0);
            }
        }
        let bounds = spans.iter().copied().reduce(Region::union);
        let middle = bounds.map_or(Vec3::ZERO, Region::middle);
        let reach = |span: &Region| (span.middle() - middle).abs() + span.extent.as_vec3() / 2.0;
        let population = grid.population();
        Self {
            population,
            bounds,
            area: bounds.map(Area::from),
            radius: spans
                .iter()
                .map(|span| reach(span).length_squared())
                .fold(0.0, f32::max)
                .sqrt(),
            coverage: covered as f32 / blocks.as_vec3().element_product(),
            density: population as f32 / grid.size().volume() as f32,
        }
        .ignoring_coverage_of_small(blocks, grid.size().dimensions())
    }

    pub(crate) fn of_plane(plane: &Plane) -> Self {
        let (population, area) = (plane.population(), plane.bounds());
        Self { population, bounds: None, area, radius: 0.0, coverage: 0.0, density: 0.0 }
    }

    /// In a world a few blocks wide, one glider can touch every block.
    fn ignoring_coverage_of_small(self, blocks: UVec3, dimensions: Dimensions) -> Self {
        let is_small = blocks.as_vec3().element_product() < 4_f32.powi(dimensions.axes() as i32);
        Self { coverage: if is_small { self.density } else { self.coverage }, ..self }
    }

    /// The number of cells that are not empty.
    pub fn population(&self) -> u64 {
        self.population
    }

    /// The smallest box around the cells as seen from the front, unless there are none.
    pub fn area(&self) -> Option<Area> {
        self.area
    }

    /// The smallest box around the cells of a finite world, unless there are none.
    pub fn bounds(&self) -> Option<Region> {
        self.bounds
    }

    /// How far the cells reach from the middle of their [`bounds`](Self::bounds).
    pub fn radius(&self) -> f32 {
        self.radius
    }

    /// The share of the world, from 0 to 1, that has a cell nearby.
    pub fn coverage(&self) -> f32 {
        self.coverage
    }

    /// Whether the world has died or filled since `start`. Noise that began everywhere has not
    /// filled the world by staying everywhere.
    pub fn fate_since(&self, start: &Self) -> Option<Fate> {
        const NEARLY_ALL: f32 = 0.9;
        let has_spread = self.coverage >= NEARLY_ALL && start.coverage < NEARLY_ALL;
        let is_packed = self.density >= NEARLY_ALL && start.density < NEARLY_ALL;
        if self.population == 0 {
            Some(Fate::Died)
        } else {
            (has_spread || is_packed).then_some(Fate::Filled)
        }
    }
}

/// The first set bit of `row`, and one past the last.
fn span(row: &[u64]) -> Option<(u32, u32)> {
    let first = row.iter().position(|&word| word != 0)?;
    let last = row.iter().rposition(|&word| word != 0)?;
    let left = first as u32 * 64 + row[first].trailing_zeros();
    Some((left, last as u32 * 64 + 64 - row[last].leading_zeros()))
}

#[cfg(test)]
mod tests {
    use glam::uvec3;

    use super::*;
    use crate::Noise;

    fn empty() -> Grid {
        Grid::empty("100x40x36".parse().unwrap(), 2)
    }

    #[test]
    fn a_census_finds_the_box_and_sphere_around_the_cells() {
        let mut grid = empty();
        grid.set(uvec3(60, 3, 35), 2);
        grid.set(uvec3(71, 6, 33), 1);
        let census = Census::of(&grid);
        assert_eq!(census.population(), 2);
        assert_eq!(
            census.bounds(),
            Some(Region { corner: uvec3(60, 3, 33), extent: uvec3(12, 4, 3) })
        );
        assert_eq!(census.radius(), 6.5);
        assert_eq!(census.coverage(), 2.0 / (13.0 * 5.0 * 5.0));
    }

    #[test]
    fn filling_is_judged_against_the_start() {
        let noise = |density| {
            let mut grid = empty();
            let everywhere = grid.size().region();
            Noise { size: None, density, seed: 1 }.scatter(&mut grid, everywhere);
            Census::of(&grid)
        };
        assert_eq!(noise(0.0).fate_since(&noise(0.3)), Some(Fate::Died));
        assert_eq!(noise(0.1).fate_since(&noise(0.0001)), Some(Fate::Filled));
        assert_eq!(noise(0.1).fate_since(&noise(0.3)), None);
        assert_eq!(noise(0.95).fate_since(&noise(0.3)), Some(Fate::Filled));
    }
}
