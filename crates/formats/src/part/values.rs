//! Continuous cells, written as rows of numbers.

use glam::{I64Vec3, i64vec3};
use serde::{Deserialize, Serialize};

use crate::appearance::fraction;

/// A number from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct Value(#[serde(deserialize_with = "fraction")] f32);

/// Each number and its place. An empty row starts the next layer.
pub(super) fn placed(rows: &[Vec<Value>]) -> impl Iterator<Item = (I64Vec3, f32)> {
    let layers = (0..).zip(rows.split(Vec::is_empty));
    let rows = layers.flat_map(|(z, rows)| (0..).zip(rows).map(move |(y, row)| (y, z, row)));
    rows.flat_map(|(y, z, row)| (0..).zip(row).map(move |(x, value)| (i64vec3(x, y, z), value.0)))
}
