//! How a pattern is played and watched. None of it changes the cells.

use std::ops::RangeInclusive;

use cellarium_engine::Plane;
use glam::{I64Vec2, Vec3};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

/// Reads a number, and refuses one outside `range`.
pub(crate) fn number_in<'de, D: Deserializer<'de>>(
    from: D,
    range: RangeInclusive<f32>,
) -> Result<f32, D::Error> {
    let number = f32::deserialize(from)?;
    let (low, high) = (range.start(), range.end());
    match range.contains(&number) {
        true => Ok(number),
        false => Err(Error::custom(format!("{number} is out of range; use {low} to {high}"))),
    }
}

/// Generations a second.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Speed(#[serde(deserialize_with = "speed")] f32);

fn speed<'de, D: Deserializer<'de>>(from: D) -> Result<f32, D::Error> {
    number_in(from, 1.0..=f32::INFINITY)
}

impl Speed {
    /// As fast as the machine goes.
    pub const UNLIMITED: Self = Self(f32::INFINITY);

    /// So many generations a second, and at least 1.
    pub const fn per_second(generations: f32) -> Self {
        Self(generations.max(1.0))
    }

    /// The generations in a second, which is infinite when unlimited.
    pub fn rate(self) -> f32 {
        self.0
    }
}

impl Default for Speed {
    fn default() -> Self {
        Self(15.0)
    }
}

/// What the window does once the world has died or filled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    /// Keeps stepping.
    #[default]
    RunOn,
    /// Stops.
    Pause,
    /// Starts again, from a new seed if the start is random.
    Reseed,
}

/// Where the camera is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename = "camera")]
pub struct Viewpoint {
    /// Degrees around the vertical. At 0 the camera looks along z.
    #[serde(deserialize_with = "yaw")]
    pub yaw: f32,
    /// Degrees above the level.
    #[serde(deserialize_with = "pitch")]
    pub pitch: f32,
    /// The point looked at, in cells. Without it, the camera follows the middle of the cells.
    #[serde(skip_serializing_if = "Option::is_none", with = "point")]
    pub target: Option<Vec3>,
    /// Cells from the target. Without it, the camera keeps all the cells in view.
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "distance")]
    pub distance: Option<f32>,
    /// In an open world, the cell that `target` is counted from.
    #[serde(skip_serializing_if = "crate::ron_file::is_default", with = "cell")]
    pub origin: I64Vec2,
    /// On a continuous torus, whether the centre of mass is kept in the middle, across the seams.
    #[serde(skip_serializing_if = "crate::ron_file::is_default")]
    pub follow: bool,
}

impl Viewpoint {
    /// How far from the origin, in cells, a target can be.
    pub const REACH: f32 = 100_000.0;

    /// The longest distance, from which all of an open world is in view.
    pub const FURTHEST: f32 = 1e20;

    /// Drops the target and the distance, so that the camera frames the cells from the same side.
    pub fn reframe(&mut self) {
        (self.target, self.distance, self.origin) = (None, None, I64Vec2::ZERO);
    }
}

impl Default for Viewpoint {
    fn default() -> Self {
        Self {
            yaw: 30.0,
            pitch: 22.0,
            target: None,
            distance: None,
            origin: I64Vec2::ZERO,
            follow: false,
        }
    }
}

pub(crate) fn yaw<'de, D: Deserializer<'de>>(from: D) -> Result<f32, D::Error> {
    number_in(from, -360.0..=360.0)
}

pub(crate) fn pitch<'de, D: Deserializer<'de>>(from: D) -> Result<f32, D::Error> {
    number_in(from, -90.0..=90.0)
}

fn distance<'de, D: Deserializer<'de>>(from: D) -> Result<Option<f32>, D::Error> {
    number_in(from, 0.1..=Viewpoint::FURTHEST).map(Some)
}

/// A point as `[x, y, z]`, like every other place in a file. RON would write a tuple.
pub(crate) mod point {
    use super::*;

    pub(crate) fn serialize<S: Serializer>(point: &Option<Vec3>, to: S) -> Result<S::Ok, S::Error> {
        point.map(|point| point.to_array().to_vec()).serialize(to)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(
        from: D,
    ) -> Result<Option<Vec3>, D::Error> {
        let reach = Viewpoint::REACH;
        match Vec::<f32>::deserialize(from)?[..] {
            [x, y, z] if [x, y, z].iter().all(|n| n.abs() <= reach) => Ok(Some(Vec3::new(x, y, z))),
            _ => Err(Error::custom(format!("a point is [x, y, z], each within {reach}"))),
        }
    }
}

/// A cell as `[x, y]`.
mod cell {
    use super::*;

    pub(super) fn serialize<S: Serializer>(cell: &I64Vec2, to: S) -> Result<S::Ok, S::Error> {
        cell.to_array().to_vec().serialize(to)
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<I64Vec2, D::Error> {
        match Vec::<i64>::deserialize(from)?[..] {
            [x, y] if Plane::WHOLE.contains(I64Vec2 { x, y }) => Ok(I64Vec2 { x, y }),
            _ => Err(Error::custom("an origin is [x, y], each within 2^61")),
        }
    }
}
