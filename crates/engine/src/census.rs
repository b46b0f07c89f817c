//! Where the cells are, and whether the world has died or filled.

use glam::{UVec3, Vec3, uvec3};

use crate::{Area, Field, Grid, OpenCells, Region, Size, Spread, grid::GROUP_ROWS};

/// The side of the blocks that coverage counts: one byte wide, and one row group high.
const BLOCK: u32 = GROUP_ROWS as u32;

/// A summary of the cells at one generation.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Census {
    population: u128,
    bounds: Option<Region>,
    area: Option<Area>,
    radius: f32,
    coverage: f32,
    density: f32,
    spread: Option<Spread>,
}

/// How a world has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    /// No cell is left.
    Died,
    /// The cells have spread everywhere, or are packed nearly solid.
    Filled,
}

/// What a pass over the cells of a finite world finds, wherever they are.
#[derive(Clone, Copy, Debug)]
pub struct Survey {
    pub population: u64,
    pub bounds: Option<Region>,
    /// As [`Census::radius`].
    pub radius: f32,
    /// The blocks of 8 cells a side that have any cell.
    pub covered: u64,
}

impl Survey {
    fn of(grid: &Grid) -> Self {
        let (boxes, covered) = boxes_and_blocks(grid);
        let bounds = boxes.iter().copied().reduce(Region::union);
        let radius = bounds.map_or(0.0, |bounds| radius(grid, &boxes, bounds.middle()));
        Self { population: grid.population(), bounds, radius, covered: covered as u64 }
    }
}

impl Census {
    /// Surveys `grid`, a word at a time.
    pub fn of(grid: &Grid) -> Self {
        Self::new(grid.size(), Survey::of(grid), None)
    }

    /// The census of a world of `size`, which has a `spread` if it is continuous.
    pub fn new(size: Size, survey: Survey, spread: Option<Spread>) -> Self {
        let Survey { population, bounds, radius, covered } = survey;
        let blocks = size.extent().map(|side| side.div_ceil(BLOCK)).as_vec3().element_product();
        let density = population as f32 / size.volume() as f32;
        // A small world uses its density instead, since one glider could touch every block.
        let is_small = blocks < 4_f32.powi(size.dimensions().axes() as i32);
        Self {
            population: population.into(),
            bounds,
            area: bounds.map(Area::from),
            radius,
            coverage: if is_small { density } else { covered as f32 / blocks },
            density: spread.map_or(density, |spread| (spread.mass / size.volume() as f64) as f32),
            spread,
        }
    }

    pub(crate) fn of_open(cells: &OpenCells) -> Self {
        Self { population: cells.population(), area: cells.bounds(), ..Self::default() }
    }

    pub(crate) fn of_field(field: &Field) -> Self {
        Self::new(field.size(), Survey::of(&field.occupied()), Some(Spread::of(field)))
    }

    /// Turns off [`Fate::Filled`], for cells that are meant to spread, such as sand and water.
    pub fn never_filling(self) -> Self {
        Self { coverage: 0.0, density: 0.0, ..self }
    }

    /// The mass, and where it is, if the world is continuous.
    pub fn spread(&self) -> Option<Spread> {
        self.spread
    }

    /// How much there is in the world: the mass if it has one, and otherwise the population.
    pub fn amount(&self) -> f64 {
        self.spread.map_or(self.population as f64, |spread| spread.mass)
    }

    /// The number of cells that are not empty.
    pub fn population(&self) -> u128 {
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
    pub(crate) fn coverage(&self) -> f32 {
        self.coverage
    }

    /// Whether the world has died or filled since `start`. Noise that began everywhere has not
    /// filled the world by staying everywhere.
    pub fn fate_since(&self, start: &Self) -> Option<Fate> {
        const NEARLY_ALL: f32 = 0.9;
        // Blobs that are everywhere still leave wide gaps.
        let everywhere = if self.spread.is_some() { 0.25 } else { NEARLY_ALL };
        let has_spread = self.coverage >= NEARLY_ALL && start.coverage < everywhere;
        let is_packed = self.density >= NEARLY_ALL && start.density < NEARLY_ALL;
        if self.population == 0 {
            Some(Fate::Died)
        } else {
            (has_spread || is_packed).then_some(Fate::Filled)
        }
    }
}

/// The box around the cells of each row group that has any, and the number of blocks that have any.
fn boxes_and_blocks(grid: &Grid) -> (Vec<Region>, usize) {
    let stride = grid.stride();
    let (mut rows, mut columns) = (vec![0; GROUP_ROWS * stride], vec![0; stride]);
    // For one layer of blocks, which columns of each row of them have cells.
    let (mut blocks, mut block_layer) = (vec![0_u64; stride * grid.row_groups_a_layer()], 0);
    let count_and_clear = |blocks: &mut [u64]| {
        let bytes = blocks.iter_mut().flat_map(|word| std::mem::take(word).to_ne_bytes());
        bytes.filter(|&block| block != 0).count()
    };
    let (mut boxes, mut covered) = (Vec::new(), 0);
    for group in grid.marked_row_groups() {
        let words = grid.words_of(group);
        let rows = &mut rows[..words.len()];
        grid.occupied(words.start, rows);
        columns.fill(0);
        rows.chunks_exact(stride).for_each(|row| add_to(&mut columns, row));
        let (Some((left, right)), Some((first, end))) = (span(&columns), span(rows)) else {
            continue;
        };
        let [top, bottom] = [first, end - 1].map(|bit| (bit / 64 / stride) as u32);
        boxes.push(Region {
            corner: group.corner + uvec3(left as u32, top, 0),
            extent: uvec3((right - left) as u32, bottom + 1 - top, 1),
        });
        if std::mem::replace(&mut block_layer, group.corner.z / BLOCK) != block_layer {
            covered += count_and_clear(&mut blocks);
        }
        add_to(&mut blocks[(group.corner.y / BLOCK) as usize * stride..], &columns);
    }
    (boxes, covered + count_and_clear(&mut blocks))
}

fn add_to(all: &mut [u64], more: &[u64]) {
    all.iter_mut().zip(more).for_each(|(all, more)| *all |= more);
}

/// How far from `middle` the cells in `boxes` reach. Boxes that are too near are skipped.
fn radius(grid: &Grid, boxes: &[Region], middle: Vec3) -> f32 {
    let reach = |cells: Region| {
        ((cells.middle() - middle).abs() + cells.extent.as_vec3() / 2.0).length_squared()
    };
    let (mut row, mut furthest) = (vec![0; grid.stride()], 0_f32);
    for &cells in boxes {
        if reach(cells) <= furthest {
            continue;
        }
        for first in cells.rows() {
            grid.occupied(grid.word_index(first.with_x(0)), &mut row);
            if let Some((left, right)) = span(&row) {
                let extent = UVec3::ONE.with_x((right - left) as u32);
                furthest =
                    furthest.max(reach(Region { corner: first.with_x(left as u32), extent }));
            }
        }
    }
    furthest.sqrt()
}

/// The first set bit of `row`, and one past the last.
fn span(row: &[u64]) -> Option<(usize, usize)> {
    let first = row.iter().position(|&word| word != 0)?;
    let last = row.iter().rposition(|&word| word != 0)?;
    let left = first * 64 + row[first].trailing_zeros() as usize;
    Some((left, last * 64 + 64 - row[last].leading_zeros() as usize))
}

#[cfg(test)]
mod tests {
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
        let bounds = Region { corner: uvec3(60, 3, 33), extent: uvec3(12, 4, 3) };
        assert_eq!(census.bounds(), Some(bounds));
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
