//! One material, as a file writes it.

use std::num::NonZeroU16;

use serde::{Deserialize, Deserializer, Serialize, de::Error};

use crate::Colour;

/// How a material looks, moves, ages and reacts. Other materials are given by name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename = "material")]
pub struct Material {
    /// Letters, digits and `_`.
    pub name: String,
    /// How it moves.
    pub kind: Phase,
    /// What is denser sinks through what is lighter. Water is 1000, and empty space 1.2.
    #[serde(default = "like_water")]
    pub density: f32,
    /// Its shades, or if it has a lifetime, its colours from new to spent.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub colours: Vec<Colour>,
    /// How much it shines.
    #[serde(default, skip_serializing_if = "is_none")]
    pub glow: Share,
    /// How much a liquid or a gas hides what is behind it.
    #[serde(default = "all", skip_serializing_if = "is_all")]
    pub opacity: Share,
    /// The chance in a step that it moves sideways when it can.
    #[serde(default = "all", skip_serializing_if = "is_all")]
    pub flow: Share,
    /// How much a gas draws together, as flames do, and does not spread.
    #[serde(default, skip_serializing_if = "is_none")]
    pub cling: Share,
    /// The steps that a cell lasts, on average.
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "lifetime")]
    pub lifetime: Option<NonZeroU16>,
    /// What it may then become, each with its chance. Otherwise it leaves nothing.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub leaves: Vec<(String, Share)>,
    /// What it leaves in each place that it moves from, in place of whatever it moved through.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub trail: Option<String>,
    /// How many cells away it throws things, and its reactions reach.
    #[serde(default, skip_serializing_if = "is_default")]
    pub blast: u8,
    /// Whether it is only a state of another material, and so is not offered for pouring.
    #[serde(default, skip_serializing_if = "is_default")]
    pub hidden: bool,
    /// What happens where it touches others.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub reactions: Vec<Reaction>,
}

impl Material {
    /// The furthest that a blast reaches. It must be less than a tile.
    pub const MAX_BLAST: u8 = 14;
}

/// How a material moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename = "kind")]
pub enum Phase {
    /// It never does.
    Solid,
    /// It falls, and heaps up.
    Powder,
    /// It falls, and finds its level.
    Liquid,
    /// It wanders, and rises if it is lighter than empty space.
    Gas,
}

/// What may happen to a cell, and to one that shares a face with it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename = "reaction")]
pub struct Reaction {
    /// The material of the other cell.
    pub with: String,
    /// In each step, for each such cell.
    pub chance: Share,
    /// What this cell becomes, unless it stays.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub becomes: Option<String>,
    /// What it turns the other into, unless that stays.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub turns: Option<String>,
}

/// A number from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "f32", into = "f32")]
pub struct Share(f32);

fn lifetime<'de, D: Deserializer<'de>>(from: D) -> Result<Option<NonZeroU16>, D::Error> {
    let cause = "a lifetime is 1 to 65535 steps; leave it out for a material that lasts for ever";
    let Some(steps) = Option::<i64>::deserialize(from)? else { return Ok(None) };
    let steps = u16::try_from(steps).ok().and_then(NonZeroU16::new);
    steps.map(Some).ok_or_else(|| D::Error::custom(cause))
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn like_water() -> f32 {
    1000.0
}
fn all() -> Share {
    Share(1.0)
}
fn is_all(share: &Share) -> bool {
    share.0 == 1.0
}
fn is_none(share: &Share) -> bool {
    share.0 == 0.0
}

impl Share {
    /// The nearest to `number`.
    pub fn clamped(number: f32) -> Self {
        Self(if number > 0.0 { number.min(1.0) } else { 0.0 })
    }

    pub fn get(self) -> f32 {
        self.0
    }
}

impl TryFrom<f32> for Share {
    type Error = String;

    fn try_from(number: f32) -> Result<Self, String> {
        (0.0..=1.0)
            .contains(&number)
            .then_some(Self(number))
            .ok_or_else(|| format!("{number} is out of range; use a number from 0 to 1"))
    }
}

impl From<Share> for f32 {
    fn from(share: Share) -> Self {
        share.0
    }
}

impl Reaction {
    /// A reaction `with` a material, in which nothing changes yet.
    pub fn new(with: String, chance: Share) -> Self {
        Self { with, chance, becomes: None, turns: None }
    }
}
