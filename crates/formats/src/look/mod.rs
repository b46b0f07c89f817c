//! What a 3D view is made of and how it is lit: its materials, its stage and its lens.

pub(crate) mod named;

use std::ops::RangeInclusive;

use cellarium_engine::Colour;
use glam::{Vec3, vec3};
use serde::{Deserialize, Deserializer, Serialize, de::Error};

pub use self::named::NamedLook;
use crate::{Palette, appearance::fraction, presentation::number_in};

/// It goes with any world. A 2D view takes only its palette.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename = "look")]
pub struct Look {
    pub palette: Palette,
    /// In order along the palette. There is at least one.
    #[serde(deserialize_with = "finishes")]
    pub materials: Vec<Finish>,
    pub shape: Shape,
    /// How much the cells differ in brightness, which tells them apart on a flat wall.
    #[serde(deserialize_with = "fraction")]
    pub grain: f32,
    pub sun: Sun,
    /// What lights the cells from all around.
    pub sky: Sky,
    /// What the camera sees in place of the sky.
    pub backdrop: Option<Sky>,
    pub floor: Option<Floor>,
    /// Whether the edges of the world, and a grid on the floor, are drawn.
    pub frame: bool,
    #[serde(deserialize_with = "fraction")]
    pub haze: f32,
    /// The strength of a light on the camera, for when it is among the cells.
    #[serde(deserialize_with = "fraction")]
    pub lamp: f32,
    pub lens: Optics,
}

/// The material of the cells in one stretch of the palette.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename = "material")]
pub struct Finish {
    /// Where the stretch begins, from 0 to 1. The first always begins at 0.
    #[serde(deserialize_with = "fraction")]
    pub from: f32,
    pub kind: FinishKind,
    #[serde(deserialize_with = "fraction")]
    pub roughness: f32,
    /// The radiance of a white cell that glows.
    #[serde(deserialize_with = "strength")]
    pub brightness: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FinishKind {
    Matte,
    Metal,
    Glass,
    Glow,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Shape {
    Cubes,
    Bevelled,
    Balls,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename = "sun")]
pub struct Sun {
    /// It stands where a camera of this yaw and pitch would.
    #[serde(deserialize_with = "crate::presentation::yaw")]
    pub yaw: f32,
    #[serde(deserialize_with = "crate::presentation::pitch")]
    pub pitch: f32,
    pub colour: Colour,
    /// The radiance of a white cell that faces it. At 0 there is no sun.
    #[serde(deserialize_with = "strength")]
    pub strength: f32,
    /// Its radius in degrees, which is how soft its shadows are.
    #[serde(deserialize_with = "sun_size")]
    pub size: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename = "sky")]
pub struct Sky {
    pub top: Colour,
    pub horizon: Colour,
    pub bottom: Colour,
    /// The radiance of white.
    #[serde(deserialize_with = "strength")]
    pub strength: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename = "floor")]
pub struct Floor {
    pub colour: Colour,
    #[serde(deserialize_with = "fraction")]
    pub mirror: f32,
    #[serde(deserialize_with = "fraction")]
    pub roughness: f32,
}

/// What the camera makes of the light.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename = "lens")]
pub struct Optics {
    /// In stops, each of which doubles the light.
    #[serde(deserialize_with = "exposure")]
    pub exposure: f32,
    #[serde(deserialize_with = "fraction")]
    pub bloom: f32,
    /// How much what is out of focus is blurred.
    #[serde(deserialize_with = "fraction")]
    pub blur: f32,
    /// From a curve that keeps every hue to one with a film's contrast, in which fire turns yellow.
    #[serde(deserialize_with = "fraction")]
    pub filmic: f32,
}

impl Look {
    pub const MAX_MATERIALS: usize = 4;
    /// Of a sun, a sky or a glow.
    pub const STRENGTHS: RangeInclusive<f32> = 0.0..=50.0;
}

impl Sun {
    pub const SIZES: RangeInclusive<f32> = 0.0..=30.0;

    /// Towards it, with y down.
    pub fn direction(self) -> Vec3 {
        let (yaw, pitch) = (self.yaw.to_radians(), self.pitch.to_radians());
        vec3(yaw.sin() * pitch.cos(), -pitch.sin(), -yaw.cos() * pitch.cos())
    }
}

impl Optics {
    pub const EXPOSURES: RangeInclusive<f32> = -6.0..=6.0;
}

/// A dark studio, in which the palette keeps its colours. A file that names no look has this one.
impl Default for Look {
    fn default() -> Self {
        let [top, horizon] = [0x0f111b, 0x222737].map(Colour::from_hex);
        Self {
            palette: Palette::Ember,
            materials: vec![Finish::default()],
            shape: Shape::Bevelled,
            grain: 0.25,
            sun: Sun::default(),
            sky: Sky::default(),
            backdrop: Some(Sky { top, horizon, bottom: top, strength: 1.0 }),
            floor: Some(Floor::default()),
            frame: true,
            haze: 0.25,
            lamp: 1.0,
            lens: Optics::default(),
        }
    }
}

impl Default for Finish {
    fn default() -> Self {
        Self { from: 0.0, kind: FinishKind::Matte, roughness: 1.0, brightness: 4.0 }
    }
}

impl Default for Sun {
    fn default() -> Self {
        let colour = Colour::from_hex(0xfffaf1);
        Self { yaw: -41.0, pitch: 51.0, colour, strength: 1.1, size: 3.5 }
    }
}

impl Default for Sky {
    fn default() -> Self {
        let [top, horizon, bottom] = [0xe4e6ff, 0xb8b4d0, 0x706880].map(Colour::from_hex);
        Self { top, horizon, bottom, strength: 1.0 }
    }
}

impl Default for Floor {
    fn default() -> Self {
        Self { colour: Colour::from_hex(0x2c303a), mirror: 0.0, roughness: 0.2 }
    }
}

fn strength<'de, D: Deserializer<'de>>(from: D) -> Result<f32, D::Error> {
    number_in(from, Look::STRENGTHS)
}

fn sun_size<'de, D: Deserializer<'de>>(from: D) -> Result<f32, D::Error> {
    number_in(from, Sun::SIZES)
}

fn exposure<'de, D: Deserializer<'de>>(from: D) -> Result<f32, D::Error> {
    number_in(from, Optics::EXPOSURES)
}

fn finishes<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Finish>, D::Error> {
    let (finishes, most) = (Vec::<Finish>::deserialize(from)?, Look::MAX_MATERIALS);
    match finishes.len() {
        1..=Look::MAX_MATERIALS if finishes.is_sorted_by_key(|finish| finish.from) => Ok(finishes),
        1..=Look::MAX_MATERIALS => Err(Error::custom("list the materials in order of `from`")),
        count => Err(Error::custom(format!("a look has 1 to {most} materials, not {count}"))),
    }
}
