//! The pieces that a pattern's cells are written as.

mod channels;
mod dense;
mod draw;
mod layout;
pub(crate) mod macrocell;
mod packed;
mod position;
pub(crate) mod rle;
mod round;
mod rows;
mod run;
mod values;

use std::{collections::BTreeMap, num::NonZeroU32, sync::Arc};

use cellarium_engine::{
    Area, Cell, Census, Dimensions, Family, Field, Grain, Grid, Lattice, MemoryLimit, Noise,
    OpenCells, Plane, Region, Size, Tree, Universe,
};
use glam::{I64Vec2, I64Vec3};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

pub(crate) use self::{
    channels::build_channels,
    dense::{build_field, build_grains},
    draw::{build_grid, build_open},
    layout::{Frame, live_span, recentre, room_for, volume_beside_largest},
    position::Sides,
    run::{Measure, Run, Span, Visit, size_near},
};
use self::{macrocell::Nodes, position::Position, values::Value};
use crate::{Fault, ron_file::is_default};

/// Cells that fit in a box of this volume are saved as RLE, which a person can read.
const LARGEST_AS_RLE: u128 = 4096;
/// A tree is saved as one if its cells would take more than this in blocks.
const LARGEST_IN_BLOCKS: MemoryLimit = MemoryLimit::from_bytes(1 << 20);

/// Some cells, centred in the world unless they say where they go.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(transparent)]
pub struct Part(Shape);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename = "cells")]
enum Shape {
    Rows {
        rows: Vec<String>,
        #[serde(default, skip_serializing_if = "Key::is_empty")]
        key: Key,
        #[serde(skip_serializing_if = "Option::is_none")]
        at: Option<Position>,
    },
    Rle {
        code: String,
        #[serde(default, skip_serializing_if = "Key::is_empty")]
        key: Key,
        #[serde(skip_serializing_if = "Option::is_none")]
        at: Option<Position>,
    },
    Points {
        points: Vec<Position>,
    },
    Solid {
        size: Sides,
        #[serde(skip_serializing_if = "Option::is_none")]
        material: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        at: Option<Position>,
    },
    /// What fits in a box of `size`. With a `thickness`, it is a hollow shell.
    Ball {
        size: Sides,
        #[serde(skip_serializing_if = "Option::is_none")]
        thickness: Option<NonZeroU32>,
        #[serde(skip_serializing_if = "Option::is_none")]
        material: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        at: Option<Position>,
    },
    Random {
        #[serde(skip_serializing_if = "Option::is_none")]
        size: Option<Sides>,
        #[serde(default = "even_chance", deserialize_with = "chance")]
        density: f64,
        #[serde(default)]
        seed: u64,
        #[serde(default, skip_serializing_if = "is_default")]
        symmetric: bool,
        #[serde(skip_serializing_if = "Option::is_none")]
        material: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        at: Option<Position>,
    },
    Packed {
        size: Sides,
        #[serde(skip_serializing_if = "Option::is_none")]
        at: Option<Position>,
        #[serde(default, skip_serializing_if = "is_default")]
        holds: Holds,
        /// The channel of a formula that its values are for.
        #[serde(skip_serializing_if = "Option::is_none")]
        channel: Option<String>,
        #[serde(default, skip_serializing_if = "is_default")]
        planes: u8,
        data: String,
    },
    Values {
        rows: Vec<Vec<Value>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        at: Option<Position>,
    },
    /// A quadtree, which can hold a pattern that is far too large to spell out.
    Macrocell {
        nodes: Nodes,
        #[serde(skip_serializing_if = "Option::is_none")]
        at: Option<Position>,
    },
    /// What the `start` lines of a formula give.
    Start,
    /// Cells in memory, which lie in `bounds` of their plane. They are written as `Rle` or `Packed`.
    #[serde(skip)]
    InMemory {
        cells: Arc<Plane>,
        bounds: Area,
        at: Option<Position>,
    },
}

/// The material that each mark of a part stands for. A mark's state is its place here, from 1.
type Key = BTreeMap<char, String>;

/// What `Packed` data is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename = "holds")]
enum Holds {
    #[default]
    States,
    Values,
    Grains,
}

impl Shape {
    fn packed_states(grid: &Grid, region: Region, at: Option<Position>) -> Self {
        let size = Sides(Size::clamped(region.extent, grid.size().dimensions()));
        let planes = grid.planes().len() as u8;
        Self::Packed {
            size,
            at,
            holds: Holds::States,
            channel: None,
            planes,
            data: packed::pack(grid, region),
        }
    }
}

impl Serialize for Part {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        if let Shape::Macrocell { nodes: Nodes(tree), at } = &self.0
            && let Ok(cells) = OpenCells::Tree(tree.clone()).to_blocks(LARGEST_IN_BLOCKS)
            && let Some(bounds) = cells.bounds()
        {
            return Self(Shape::InMemory { cells, bounds, at: *at }).serialize(to);
        }
        let &Shape::InMemory { ref cells, bounds, at } = &self.0 else {
            return self.0.serialize(to);
        };
        let size = size_near(bounds.extent.extend(1), Dimensions::Two);
        // Reading `Packed` takes room for every block that its bounds touch, however thin they are.
        let is_dense = bounds.volume() == size.volume()
            && Plane::blocks_touching(bounds) <= 2 * cells.block_count() as u128;
        if is_dense && bounds.volume() > LARGEST_AS_RLE {
            let grid = cells.to_grid(bounds.corner, size, 0);
            return Shape::packed_states(&grid, size.region(), at).serialize(to);
        }
        let code = rle::write(bounds.corner.extend(0), |visit| Run::each_on_plane(cells, visit));
        Shape::Rle { code, key: Key::new(), at }.serialize(to)
    }
}

fn even_chance() -> f64 {
    0.5
}

fn chance<'de, D: Deserializer<'de>>(from: D) -> Result<f64, D::Error> {
    match f64::deserialize(from)? {
        density @ 0.0..=1.0 => Ok(density),
        density => {
            Err(Error::custom(format!("a density is from 0 to 1, such as 0.3, not {density}")))
        }
    }
}

impl Part {
    /// A filled box in the centre.
    pub fn solid(size: Size) -> Self {
        Self(Shape::Solid { size: Sides(size), material: None, at: None })
    }

    /// Noise in the centre, or everywhere.
    pub fn random(noise: Noise) -> Self {
        Self::noise(noise, false)
    }

    /// The same, which if it is `symmetric` has every symmetry of its box.
    pub fn noise(Noise { size, density, seed }: Noise, symmetric: bool) -> Self {
        let size = size.map(Sides);
        Self(Shape::Random { size, density, seed, symmetric, material: None, at: None })
    }

    /// A ball or a disc in the centre, which is hollow if it has a `thickness`.
    pub fn ball(size: Size, thickness: Option<NonZeroU32>) -> Self {
        Self(Shape::Ball { size: Sides(size), thickness, material: None, at: None })
    }

    /// Every cell of `grid` in its place, unless it has none.
    pub(crate) fn of_cells(grid: &Grid) -> Option<Self> {
        let bounds = Census::of(grid).bounds()?;
        let size = Size::clamped(bounds.extent, grid.size().dimensions());
        let at = Some(Position::new(bounds.corner.as_i64vec3(), size.dimensions()));
        if size.volume() > LARGEST_AS_RLE {
            return Some(Self(Shape::packed_states(grid, bounds, at)));
        }
        let code = rle::write(bounds.corner.as_i64vec3(), |visit| Run::each_in_grid(grid, visit));
        Some(Self(Shape::Rle { code, key: Key::new(), at }))
    }

    /// Every cell of `world` in its place. An empty world has no parts.
    pub fn of_universe(world: &Universe) -> Vec<Self> {
        let only = match world {
            Universe::Finite(world) => Self::of_cells(world.cells()),
            Universe::Open(world) => match world.cells().clone() {
                OpenCells::Blocks(cells) => Self::of_plane(cells, I64Vec2::ZERO),
                OpenCells::Tree(cells) => Self::of_tree(cells, I64Vec2::ZERO),
            },
            Universe::Continuous(world) => Self::of_lattice(world.cells(), Holds::Values),
            Universe::Elements(world) => Self::of_lattice(world.cells(), Holds::Grains),
            Universe::Formula(world) => {
                let bounds = world.cells().bounds();
                return bounds.map_or(Vec::new(), |bounds| Self::of_channels(world, bounds, true));
            }
        };
        only.into_iter().collect()
    }

    /// Continuous cells, in the centre.
    pub fn values(cells: &Field) -> Self {
        Self::packed(cells, Holds::Values, None)
    }

    /// Cells of the materials of the pattern that they are put in, in the centre.
    pub fn grains(cells: &Lattice<Grain>) -> Self {
        Self::packed(cells, Holds::Grains, None)
    }

    fn of_lattice<C: Cell>(cells: &Lattice<C>, holds: Holds) -> Option<Self> {
        let bounds = Census::of(&cells.occupied()).bounds()?;
        let at = Position::new(bounds.corner.as_i64vec3(), cells.size().dimensions());
        Some(Self::packed(&cells.cut_out(bounds), holds, Some(at)))
    }

    fn packed<C: Cell>(cells: &Lattice<C>, holds: Holds, at: Option<Position>) -> Self {
        let data = packed::pack_words(cells);
        Self(Shape::Packed { size: Sides(cells.size()), at, holds, channel: None, planes: 0, data })
    }

    /// The family that these cells are of, if that matters to a world of `family`.
    fn family(&self, family: Family) -> Option<Family> {
        match &self.0 {
            Shape::Start | Shape::Packed { channel: Some(_), .. }
                if self.holds() != Holds::Grains =>
            {
                Some(Family::Formula)
            }
            Shape::Values { .. } | Shape::Packed { holds: Holds::Values, .. }
                if family == Family::Formula =>
            {
                None
            }
            Shape::Rows { key, .. } | Shape::Rle { key, .. } if !key.is_empty() => {
                Some(Family::Elements)
            }
            Shape::Solid { material: Some(_), .. }
            | Shape::Ball { material: Some(_), .. }
            | Shape::Random { material: Some(_), .. }
            | Shape::Packed { holds: Holds::Grains, .. } => Some(Family::Elements),
            Shape::Values { .. } | Shape::Packed { holds: Holds::Values, .. } => {
                Some(Family::Continuous)
            }
            _ => None,
        }
    }

    fn holds(&self) -> Holds {
        if let Shape::Packed { holds, .. } = self.0 { holds } else { Holds::States }
    }

    /// `cells`, moved by `shift`, unless there are none.
    pub(crate) fn of_plane(cells: Arc<Plane>, shift: I64Vec2) -> Option<Self> {
        let bounds = cells.bounds()?;
        let at = Some(Position::new((bounds.corner + shift).extend(0), Dimensions::Two));
        Some(Self(Shape::InMemory { cells, bounds, at }))
    }

    /// The same for a tree.
    pub(crate) fn of_tree(cells: Arc<Tree>, shift: I64Vec2) -> Option<Self> {
        let at = Some(Position::new((cells.bounds()?.corner + shift).extend(0), Dimensions::Two));
        Some(Self(Shape::Macrocell { nodes: Nodes(cells), at }))
    }

    /// Its cells and the box around them, if it holds them ready for an open world.
    fn open_cells(&self) -> Option<(OpenCells, Area)> {
        match &self.0 {
            Shape::InMemory { cells, bounds, .. } => {
                Some((OpenCells::Blocks(cells.clone()), *bounds))
            }
            Shape::Macrocell { nodes: Nodes(tree), .. } => {
                Some((OpenCells::Tree(tree.clone()), tree.bounds()?))
            }
            _ => None,
        }
    }

    /// Cells in layers, which `runs` gives in reading order, with their origin at `at`.
    pub(crate) fn layered(at: I64Vec3, runs: impl Fn(Visit)) -> Self {
        let at = Some(Position::new(at, Dimensions::Three));
        Self(Shape::Rle { code: rle::write(I64Vec3::ZERO, runs), key: Key::new(), at })
    }

    /// The size of the box, if this is a filled one.
    pub fn as_solid(&self) -> Option<Size> {
        let Shape::Solid { size, .. } = self.0 else { return None };
        Some(size.0)
    }

    /// The size and any thickness, if this is a ball.
    pub fn as_ball(&self) -> Option<(Size, Option<NonZeroU32>)> {
        let Shape::Ball { size, thickness, .. } = self.0 else { return None };
        Some((size.0, thickness))
    }

    pub fn is_symmetric(&self) -> bool {
        matches!(self.0, Shape::Random { symmetric: true, .. })
    }

    /// The noise, if this is random.
    pub fn as_noise(&self) -> Option<Noise> {
        let Shape::Random { size, density, seed, .. } = self.0 else { return None };
        Some(Noise { size: size.map(|size| size.0), density, seed })
    }

    pub(crate) fn seed_mut(&mut self) -> Option<&mut u64> {
        let Shape::Random { seed, .. } = &mut self.0 else { return None };
        Some(seed)
    }

    fn at(&self) -> Option<Position> {
        match self.0 {
            Shape::Points { .. } | Shape::Start => None,
            Shape::Rows { at, .. }
            | Shape::Rle { at, .. }
            | Shape::Solid { at, .. }
            | Shape::Ball { at, .. }
            | Shape::Random { at, .. }
            | Shape::Packed { at, .. }
            | Shape::Values { at, .. }
            | Shape::Macrocell { at, .. }
            | Shape::InMemory { at, .. } => at,
        }
    }

    /// Whether it reaches the far corner of any world.
    pub fn is_everywhere(&self) -> bool {
        matches!(self.0, Shape::Random { size: None, .. } | Shape::Start)
    }

    /// Calls `visit` with each run of a part that is written cell by cell, empty runs included.
    /// Flat points lie in layer `flat_layer`.
    fn runs(&self, flat_layer: i64, visit: Visit) -> Result<(), Fault> {
        match &self.0 {
            Shape::Rows { rows, key, .. } => rows::read(rows, key, visit),
            Shape::Rle { code, key, .. } if key.is_empty() => rle::read(code, visit),
            Shape::Rle { code, key, .. } => rows::read_keyed_code(code, key, visit),
            Shape::Points { points } => {
                points.iter().for_each(|point| visit(Run::new(point.in_layer(flat_layer), 1, 1)));
                Ok(())
            }
            Shape::Solid { .. }
            | Shape::Ball { .. }
            | Shape::Random { .. }
            | Shape::Packed { .. }
            | Shape::Values { .. }
            | Shape::Start
            | Shape::Macrocell { .. }
            | Shape::InMemory { .. } => Ok(()),
        }
    }

    /// Moves the part so that `live`, its cells as written, start at `to`. Blank margins are cut,
    /// since they may no longer fit.
    fn move_to(
        &mut self,
        live: Span,
        to: Option<I64Vec3>,
        old: Frame,
        dimensions: Dimensions,
    ) -> Result<(), Fault> {
        let position = to.map(|to| Position::new(to, dimensions));
        let mut runs = Vec::new();
        self.runs(old.middle_layer(), &mut |run| runs.push(run))?;
        let has_margins =
            runs.iter().any(|run| live.union(run.cells) != live) || live.corner != I64Vec3::ZERO;
        match &mut self.0 {
            Shape::Points { points } => {
                let shift = to.unwrap_or_default() - live.corner;
                let moved = |run: &Run| Position::new(run.cells.corner + shift, dimensions);
                *points = runs.iter().map(moved).collect();
            }
            Shape::Start => {}
            Shape::Rows { key, .. } | Shape::Rle { key, .. } if has_margins && key.is_empty() => {
                let code = rle::write(live.corner, |visit| runs.iter().copied().for_each(visit));
                self.0 = Shape::Rle { code, key: Key::new(), at: position };
            }
            Shape::Rows { at, .. }
            | Shape::Rle { at, .. }
            | Shape::Solid { at, .. }
            | Shape::Ball { at, .. }
            | Shape::Random { at, .. }
            | Shape::Packed { at, .. }
            | Shape::Values { at, .. }
            | Shape::Macrocell { at, .. }
            | Shape::InMemory { at, .. } => *at = position,
        }
        Ok(())
    }
}
