//! What lies beyond the edges of a world.

use std::{fmt, str::FromStr};

use glam::{BVec3, I64Vec3, UVec3};

use crate::Size;

/// How the edges of a world behave.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Boundary {
    /// Each edge joins the opposite one.
    #[default]
    Torus,
    /// Nothing lies beyond the edges.
    Box,
    /// Each wall that a cell touches adds 1 to its count.
    Box1,
    /// Each wall that a cell touches adds 2 to its count.
    Box2,
    /// Left joins right, and nothing lies beyond the other edges.
    Loop,
}

/// A name that is not a [`Boundary`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no boundary `{0}`; use torus, box, box-1, box-2 or loop")]
pub struct UnknownBoundary(String);

impl Boundary {
    /// Every boundary.
    pub const ALL: &[Self] = &[Self::Torus, Self::Box, Self::Box1, Self::Box2, Self::Loop];

    /// The axes along which the far edge joins the near one.
    pub(crate) fn wraps(self) -> BVec3 {
        match self {
            Self::Torus => BVec3::TRUE,
            Self::Loop => BVec3::new(true, false, false),
            Self::Box | Self::Box1 | Self::Box2 => BVec3::FALSE,
        }
    }

    /// What one wall adds to the count of a cell that touches it.
    pub(crate) fn wall_weight(self) -> u8 {
        match self {
            Self::Box1 => 1,
            Self::Box2 => 2,
            Self::Torus | Self::Box | Self::Loop => 0,
        }
    }

    /// What all the walls that `cell` touches add to its count.
    pub(crate) fn wall_count(self, cell: UVec3, size: Size) -> u8 {
        let last = size.extent() - 1;
        let walls: u8 = (0..size.dimensions().axes())
            .map(|axis| u8::from(cell[axis] == 0) + u8::from(cell[axis] == last[axis]))
            .sum();
        walls * self.wall_weight()
    }

    /// The cell seen at `place`, which may lie outside the world.
    pub(crate) fn resolve(self, place: I64Vec3, size: Size) -> Option<UVec3> {
        let mut cell = UVec3::ZERO;
        for axis in 0..3 {
            let side = i64::from(size.extent()[axis]);
            cell[axis] = match place[axis] {
                inside if (0..side).contains(&inside) => inside as u32,
                outside if self.wraps().test(axis) => outside.rem_euclid(side) as u32,
                _ => return None,
            };
        }
        Some(cell)
    }
}

impl fmt::Display for Boundary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Torus => "torus",
            Self::Box => "box",
            Self::Box1 => "box-1",
            Self::Box2 => "box-2",
            Self::Loop => "loop",
        })
    }
}

impl FromStr for Boundary {
    type Err = UnknownBoundary;

    fn from_str(text: &str) -> Result<Self, UnknownBoundary> {
        match text.to_lowercase().as_str() {
            "box-0" => Ok(Self::Box),
            "loop-1" => Ok(Self::Loop),
            name => (Self::ALL.iter().copied())
                .find(|boundary| boundary.to_string() == name)
                .ok_or_else(|| UnknownBoundary(text.to_owned())),
        }
    }
}
