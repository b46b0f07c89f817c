//! Places and sizes, which files write as lists of two or three numbers.

use cellarium_engine::{Dimensions, Plane, Size, SizeError, WorldError};
use glam::{I64Vec2, I64Vec3};
use serde::{Deserialize, Serialize};

/// A [`Size`] as `[w, h]` or `[w, h, d]`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<i64>", into = "Vec<u32>")]
pub(crate) struct Sides(pub(crate) Size);

impl TryFrom<Vec<i64>> for Sides {
    type Error = SizeError;

    fn try_from(sides: Vec<i64>) -> Result<Self, SizeError> {
        Size::new(&sides).map(Self)
    }
}

impl From<Sides> for Vec<u32> {
    fn from(Sides(size): Sides) -> Self {
        size.sides()
    }
}

/// A place as `[x, y]` or `[x, y, z]`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<i64>", into = "Vec<i64>")]
pub(super) struct Position {
    flat: I64Vec2,
    layer: Option<i64>,
}

impl Position {
    pub(super) fn new(cell: I64Vec3, dimensions: Dimensions) -> Self {
        Self { flat: cell.truncate(), layer: (dimensions == Dimensions::Three).then_some(cell.z) }
    }

    /// The cell, in `layer` unless it has its own.
    pub(super) fn in_layer(self, layer: i64) -> I64Vec3 {
        self.flat.extend(self.layer.unwrap_or(layer))
    }
}

impl TryFrom<Vec<i64>> for Position {
    type Error = String;

    fn try_from(numbers: Vec<i64>) -> Result<Self, String> {
        let count = numbers.len();
        match numbers[..] {
            _ if !numbers.iter().all(|n| (-Plane::REACH..Plane::REACH).contains(n)) => {
                Err(WorldError::OutOfReach.to_string())
            }
            [x, y] | [x, y, _] => {
                Ok(Self { flat: I64Vec2 { x, y }, layer: numbers.get(2).copied() })
            }
            _ => Err(format!("a place is [x, y] or [x, y, z], and this has {count} numbers")),
        }
    }
}

impl From<Position> for Vec<i64> {
    fn from(Position { flat, layer }: Position) -> Self {
        flat.to_array().into_iter().chain(layer).collect()
    }
}
