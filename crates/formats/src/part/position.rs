//! Places and sizes, which files write as lists of two or three numbers.

use cellarium_engine::{Dimensions, Size, SizeError};
use glam::{UVec2, UVec3};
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
#[serde(try_from = "Vec<i64>", into = "Vec<u32>")]
pub(super) struct Position {
    flat: UVec2,
    layer: Option<u32>,
}

impl Position {
    pub(super) fn new(cell: UVec3, dimensions: Dimensions) -> Self {
        Self { flat: cell.truncate(), layer: (dimensions == Dimensions::Three).then_some(cell.z) }
    }

    /// The cell, in `layer` unless it has its own.
    pub(super) fn in_layer(self, layer: u32) -> UVec3 {
        self.flat.extend(self.layer.unwrap_or(layer))
    }
}

impl TryFrom<Vec<i64>> for Position {
    type Error = String;

    fn try_from(numbers: Vec<i64>) -> Result<Self, String> {
        if let Some(outside) = numbers.iter().find(|n| !(0..i64::from(Size::MAX_SIDE)).contains(n))
        {
            return Err(format!(
                "{outside} does not fit in any world; places count from 0 at the corner"
            ));
        }
        match numbers[..] {
            [x, y] | [x, y, _] => Ok(Self {
                flat: UVec2::new(x as u32, y as u32),
                layer: numbers.get(2).map(|&z| z as u32),
            }),
            _ => Err(format!(
                "a place is [x, y] or [x, y, z], and this has {} numbers",
                numbers.len()
            )),
        }
    }
}

impl From<Position> for Vec<u32> {
    fn from(Position { flat, layer }: Position) -> Self {
        flat.to_array().into_iter().chain(layer).collect()
    }
}
