//! The pieces that a pattern's cells are written as.

mod layout;
mod packed;
mod position;
mod rle;
mod rows;

use cellarium_engine::{Census, Dimensions, Grid, Noise, Region, Size};
use glam::UVec3;
use serde::{Deserialize, Deserializer, Serialize, de::Error};

use self::position::Position;
pub(crate) use self::{
    layout::{lay_down, recentre, room_for},
    position::Sides,
};
use crate::Fault;

/// Cells that fit in a box of this volume are saved as RLE, which a person can read.
const LARGEST_AS_RLE: u128 = 4096;

/// Some cells, centred in the world unless they say where they go.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Part(Shape);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename = "cells")]
enum Shape {
    Rows {
        rows: Vec<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        at: Option<Position>,
    },
    Rle {
        code: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        at: Option<Position>,
    },
    Points {
        points: Vec<Position>,
    },
    Solid {
        size: Sides,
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
        #[serde(skip_serializing_if = "Option::is_none")]
        at: Option<Position>,
    },
    Packed {
        size: Sides,
        #[serde(skip_serializing_if = "Option::is_none")]
        at: Option<Position>,
        planes: u8,
        data: String,
    },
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

/// Cells of one state, side by side.
#[derive(Clone, Copy)]
struct Run {
    cells: Region,
    state: u16,
}

impl Run {
    fn new(first: UVec3, length: u32, state: u16) -> Self {
        Self { cells: Region { corner: first, extent: UVec3::ONE.with_x(length) }, state }
    }
}

impl Part {
    /// A filled box in the centre.
    pub fn solid(size: Size) -> Self {
        Self(Shape::Solid { size: Sides(size), at: None })
    }

    /// Noise in the centre, or everywhere.
    pub fn random(Noise { size, density, seed }: Noise) -> Self {
        Self(Shape::Random { size: size.map(Sides), density, seed, at: None })
    }

    /// Every cell of `grid` in its place, unless it has none.
    pub fn of_cells(grid: &Grid) -> Option<Self> {
        let bounds = Census::of(grid).bounds()?;
        let size = Size::clamped(bounds.extent, grid.size().dimensions());
        let at = Some(Position::new(bounds.corner, size.dimensions()));
        if size.volume() > LARGEST_AS_RLE {
            let (planes, data) = (grid.planes().len() as u8, packed::pack(grid, bounds));
            return Some(Self(Shape::Packed { size: Sides(size), at, planes, data }));
        }
        let runs =
            bounds.cells().map(|cell| Run::new(cell - bounds.corner, 1, grid.get(cell).into()));
        Some(Self(Shape::Rle { code: rle::write(runs), at }))
    }

    /// The size of the box, if this is a filled one.
    pub fn as_solid(&self) -> Option<Size> {
        let Shape::Solid { size, .. } = self.0 else { return None };
        Some(size.0)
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
            Shape::Points { .. } => None,
            Shape::Rows { at, .. }
            | Shape::Rle { at, .. }
            | Shape::Solid { at, .. }
            | Shape::Random { at, .. }
            | Shape::Packed { at, .. } => at,
        }
    }

    /// Whether it is noise that reaches the far corner of any world.
    fn is_everywhere(&self) -> bool {
        matches!(self.0, Shape::Random { size: None, .. })
    }

    /// Calls `visit` with each run of a part that is written cell by cell, empty runs included.
    /// Flat points lie in layer `flat_layer`.
    fn runs(&self, flat_layer: u32, visit: &mut dyn FnMut(Run)) -> Result<(), Fault> {
        match &self.0 {
            Shape::Rows { rows, .. } => rows::read(rows, visit),
            Shape::Rle { code, .. } => rle::read(code, visit),
            Shape::Points { points } => {
                points.iter().for_each(|point| visit(Run::new(point.in_layer(flat_layer), 1, 1)));
                Ok(())
            }
            Shape::Solid { .. } | Shape::Random { .. } | Shape::Packed { .. } => Ok(()),
        }
    }

    /// Moves the part so that `live`, its cells as written, start at `to`. Blank margins are cut,
    /// since they may no longer fit.
    fn move_to(
        &mut self,
        live: Region,
        to: Option<UVec3>,
        old: Size,
        dimensions: Dimensions,
    ) -> Result<(), Fault> {
        let position = to.map(|to| Position::new(to, dimensions));
        let mut runs = Vec::new();
        self.runs(middle_layer(old), &mut |run| runs.push(run))?;
        let has_margins =
            runs.iter().any(|run| live.union(run.cells) != live) || live.corner != UVec3::ZERO;
        let cropped = runs.into_iter().filter(|run| run.state > 0).map(|mut run| {
            run.cells.corner -= live.corner;
            run
        });
        match &mut self.0 {
            Shape::Points { points } => {
                let to = to.unwrap_or_default();
                *points =
                    cropped.map(|run| Position::new(run.cells.corner + to, dimensions)).collect();
            }
            Shape::Rows { .. } | Shape::Rle { .. } if has_margins => {
                self.0 = Shape::Rle { code: rle::write(cropped), at: position };
            }
            Shape::Rows { at, .. }
            | Shape::Rle { at, .. }
            | Shape::Solid { at, .. }
            | Shape::Random { at, .. }
            | Shape::Packed { at, .. } => *at = position,
        }
        Ok(())
    }
}

/// The layer that flat things lie in.
fn middle_layer(size: Size) -> u32 {
    (size.extent().z - 1) / 2
}
