//! How the cells are drawn.

use std::fmt;

use cellarium_engine::{Colour, Dimensions, Rule, StateLabel};
use glam::Vec3;
use serde::{Deserialize, Deserializer, Serialize, de::Error};

use crate::{Look, presentation::number_in, ron_file::is_default};

/// Colours, lighting, and the ways to see inside.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename = "appearance")]
pub struct Appearance {
    #[serde(skip_serializing_if = "is_default", with = "crate::look::named")]
    pub look: Look,
    /// Without it, the look's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub palette: Option<Palette>,
    /// What picks each cell's colour from the palette. Without it, whatever suits the rule.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub colour_by: Option<ColourBy>,
    /// How much live cells shine, from 0 to 1.
    #[serde(deserialize_with = "fraction")]
    pub glow: f32,
    /// Whether there is sun, shadow and occlusion, or flat colour. A continuous 2D world is lit in relief.
    pub shading: bool,
    /// Whether fading cells are drawn.
    pub fading: bool,
    /// Whether the floor and the outline of the world are drawn, or in 2D its grid and edges.
    pub stage: bool,
    /// Cells nearer to the camera than this are hidden.
    #[serde(deserialize_with = "hollow")]
    pub hollow: f32,
    /// In 2D, the shape of a cell.
    #[serde(skip_serializing_if = "is_default")]
    pub tiles: Tiles,
    /// In 2D, whether a torus is repeated across the picture.
    #[serde(skip_serializing_if = "is_default")]
    pub quilt: bool,
    /// In 2D, whether a cell leaves a fading mark when it is gone.
    #[serde(skip_serializing_if = "is_default")]
    pub trails: bool,
    /// In 2D, whether the world is drawn on the surface that its joined edges make, if they make one.
    #[serde(skip_serializing_if = "is_default")]
    pub surface: bool,
    /// In 3D, whether a torus is repeated in every direction, into the haze.
    #[serde(skip_serializing_if = "is_default")]
    pub endless: bool,
    /// The point that is sharp when the lens blurs. Without it, the near side of the cells.
    #[serde(skip_serializing_if = "Option::is_none", with = "crate::presentation::point")]
    pub focus: Option<Vec3>,
    /// A cut through the world.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slice: Option<Slice>,
    /// Cuts away the corner nearest to the camera, this far along each side of the box around the cells.
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "corner")]
    pub corner: Option<f32>,
    /// In a continuous 2D world, what the colours show.
    #[serde(skip_serializing_if = "is_default")]
    pub layer: Layer,
    /// In a continuous 3D world, the value at which a surface is drawn. Without it, the cells glow.
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "level")]
    pub level: Option<f32>,
}

impl Appearance {
    /// The largest [`hollow`](Self::hollow).
    pub const MAX_HOLLOW: f32 = 64.0;

    pub fn palette(&self) -> &Palette {
        self.palette.as_ref().unwrap_or(&self.look.palette)
    }

    /// Takes `look`, and drops whatever would keep it from showing as it is meant to.
    pub fn take_look(&mut self, look: &Look) {
        (self.look, self.palette) = (look.clone(), None);
        (self.glow, self.shading, self.stage) = (0.0, true, true);
    }

    /// Whether it shows how long cells have been as they are.
    pub fn needs_ages(&self) -> bool {
        self.trails || self.colour_by == Some(ColourBy::Age)
    }

    /// Whether the states above 1 are drawn. Only those that are fading can be hidden.
    pub fn shows_higher_states(&self, rule: &Rule) -> bool {
        self.fading || !rule.higher_states_fade()
    }

    /// The states of `rule`, if it is a table whose own colours show: they do unless another palette or colouring is chosen.
    pub fn own_colours<'a>(&self, rule: &'a Rule) -> Option<&'a [StateLabel]> {
        let shows = self.palette.is_none() && self.colouring(rule) == ColourBy::State;
        rule.as_table().filter(|_| shows).map(|table| table.labels())
    }

    /// What picks each cell's colour under `rule`.
    pub fn colouring(&self, rule: &Rule) -> ColourBy {
        // With one state to show, colouring by state would give one colour, which hides depth.
        let suited = if rule.states() == 2 && rule.dimensions() == Dimensions::Three {
            ColourBy::Distance
        } else {
            ColourBy::State
        };
        self.colour_by.unwrap_or(suited)
    }
}

impl Default for Appearance {
    fn default() -> Self {
        Self {
            look: Look::default(),
            palette: None,
            colour_by: None,
            glow: 0.0,
            shading: true,
            fading: true,
            stage: true,
            hollow: 18.0,
            tiles: Tiles::Squares,
            quilt: false,
            trails: false,
            surface: false,
            endless: false,
            focus: None,
            slice: None,
            corner: None,
            layer: Layer::Cells,
            level: None,
        }
    }
}

pub(crate) fn fraction<'de, D: Deserializer<'de>>(from: D) -> Result<f32, D::Error> {
    number_in(from, 0.0..=1.0)
}

fn corner<'de, D: Deserializer<'de>>(from: D) -> Result<Option<f32>, D::Error> {
    fraction(from).map(Some)
}

fn level<'de, D: Deserializer<'de>>(from: D) -> Result<Option<f32>, D::Error> {
    number_in(from, 0.01..=0.99).map(Some)
}

fn hollow<'de, D: Deserializer<'de>>(from: D) -> Result<f32, D::Error> {
    number_in(from, 0.0..=Appearance::MAX_HOLLOW)
}

/// What picks a cell's colour. The first named end gets the palette's first colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ColourBy {
    /// From alive to nearly gone.
    State,
    /// From the outermost cells to the centre.
    Distance,
    /// From the top to the bottom.
    Height,
    /// From few live neighbours to many.
    Neighbours,
    /// From newborn to old.
    Age,
}

/// What the colours of a continuous world show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Layer {
    /// The value of each cell.
    #[default]
    Cells,
    /// The mean that each senses.
    Sensed,
    /// How fast each grows or fades.
    Growth,
}

/// The shape of a cell in 2D.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tiles {
    /// Squares, or hexagons under a hexagonal rule.
    #[default]
    Squares,
    /// Discs.
    Discs,
}

/// Hides the cells on the camera's side of a plane.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename = "slice")]
pub struct Slice {
    /// The axis that the plane crosses.
    pub axis: Axis,
    /// How far along it, from 0 to 1.
    #[serde(deserialize_with = "fraction")]
    pub at: f32,
}

impl Slice {
    /// A cut through the middle.
    pub fn halfway(axis: Axis) -> Self {
        Self { axis, at: 0.5 }
    }
}

/// A direction in the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Axis {
    /// Left to right.
    X,
    /// Top to bottom.
    Y,
    /// Near to far.
    Z,
}

/// A run of colours, brightest first.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Palette {
    /// Gold through crimson to violet.
    Ember,
    /// Yellow through red to cinder.
    Lava,
    /// White through sky blue to navy.
    Glacier,
    /// Mint through teal to deep blue.
    Lagoon,
    /// Lime through green to pine.
    Moss,
    /// Lilac through purple to indigo.
    Amethyst,
    /// Peach through coral to plum.
    Reef,
    /// Cream through brass to umber.
    Gold,
    /// Cyan through violet to magenta.
    Neon,
    /// The rainbow.
    Prism,
    /// Amber through grey to blue.
    Dusk,
    /// White to slate.
    Marble,
    /// From 1 to [`Palette::MAX_COLOURS`] colours of one's own.
    Custom(#[serde(deserialize_with = "colours")] Vec<Colour>),
}

fn colours<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Colour>, D::Error> {
    let colours = Vec::deserialize(from)?;
    let most = Palette::MAX_COLOURS;
    match colours.len() {
        1..=Palette::MAX_COLOURS => Ok(colours),
        count => Err(Error::custom(format!("a palette has 1 to {most} colours, not {count}"))),
    }
}

impl Palette {
    /// The most colours in a custom palette.
    pub const MAX_COLOURS: usize = 8;

    /// Every palette that has a name.
    pub const NAMED: &[Self] = &[
        Self::Ember,
        Self::Lava,
        Self::Glacier,
        Self::Lagoon,
        Self::Moss,
        Self::Amethyst,
        Self::Reef,
        Self::Gold,
        Self::Neon,
        Self::Prism,
        Self::Dusk,
        Self::Marble,
    ];

    /// The colours, which are blended evenly from first to last.
    pub fn colours(&self) -> Vec<Colour> {
        let hex = match self {
            Self::Ember => [0xffd27a, 0xff8a45, 0xe63a62, 0x922690, 0x3a1c78],
            Self::Lava => [0xfff0a0, 0xffa51f, 0xf0481a, 0x96161e, 0x352029],
            Self::Glacier => [0xf2fbff, 0x9fdcf7, 0x46a2e8, 0x2660c4, 0x1c2c78],
            Self::Lagoon => [0xd4ffe4, 0x58e6c0, 0x14b0b4, 0x146ea0, 0x1a3070],
            Self::Moss => [0xd2f57e, 0x8fd850, 0x3fae58, 0x187a62, 0x14444e],
            Self::Amethyst => [0xfbe4ff, 0xd69cff, 0xa05cf0, 0x6232c0, 0x2a1c70],
            Self::Reef => [0xffe6cc, 0xffa089, 0xf55c7c, 0xb03480, 0x4e2466],
            Self::Gold => [0xfff3cf, 0xf7c94f, 0xd38f26, 0x91521f, 0x452a24],
            Self::Neon => [0x6cfff0, 0x2cb0ff, 0x6a5cff, 0xd030e0, 0xff2c84],
            Self::Prism => [0xff5a5f, 0xffc43d, 0x4fd66f, 0x2ea8f0, 0x8a52f0],
            Self::Dusk => [0xffe27a, 0xf2a93b, 0x9a8f96, 0x3f6fc0, 0x162c6e],
            Self::Marble => [0xfaf6ee, 0xd4d0cc, 0xa2a4ac, 0x6a7080, 0x383e52],
            Self::Custom(colours) => return colours.clone(),
        };
        hex.map(Colour::from_hex).to_vec()
    }

    /// Whether it darkens steadily and sets no red against green, so that it reads with any
    /// colour vision.
    pub fn is_colour_blind_safe(&self) -> bool {
        matches!(self, Self::Glacier | Self::Amethyst | Self::Gold | Self::Dusk | Self::Marble)
    }
}

impl fmt::Display for Palette {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Custom(_) => f.write_str("Custom"),
            named => fmt::Debug::fmt(named, f),
        }
    }
}
