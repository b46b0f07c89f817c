//! The colours of a model, as near to the window's as a palette of 255 allows.

use cellarium_engine::{CellView, Census, Colour, Neighbourhood, Region, Stuff, Universe};
use glam::UVec3;

use crate::{Appearance, ColourBy};

/// The steps of a colour that goes by place. With more, few faces could be merged.
const BANDS: u8 = 16;

/// The number of the band that is so far `along` a palette, from 0 to 1.
fn band(along: f32) -> u8 {
    1 + (along.clamp(0.0, 1.0) * f32::from(BANDS - 1)).round() as u8
}

fn colour_of_band(palette: &[Colour], number: u8) -> Colour {
    Colour::along(palette, f32::from(number - 1) / f32::from(BANDS - 1))
}

/// The number of the nearest colour with six levels each of red, green and blue.
fn number_in_cube(Colour(parts): Colour) -> u8 {
    1 + parts.into_iter().fold(0, |number, part| 6 * number + part.saturating_add(25) / 51)
}

fn colour_in_cube(number: u8) -> Colour {
    Colour([36, 6, 1].map(|place| (number - 1) / place % 6 * 51))
}

/// Gives each solid cell a number from 1, and each number a colour.
pub(super) struct Paint {
    /// There is none if the colours go by height alone.
    world: Option<Universe>,
    by: ColourBy,
    bounds: Region,
    radius: f32,
    /// The colours of the numbers from 1 to 255.
    pub(super) colours: Vec<Colour>,
}

impl Paint {
    /// If it `keeps_states`, a cell's number tells its state, whatever `appearance` colours by.
    pub(super) fn new(
        world: &Universe,
        appearance: &Appearance,
        census: &Census,
        keeps_states: bool,
    ) -> Self {
        let (rule, palette) = (world.rule(), appearance.palette().colours());
        let by = match appearance.colouring(rule) {
            ColourBy::Age => ColourBy::State,
            _ if keeps_states && rule.states() > 2 => ColourBy::State,
            by => by,
        };
        let colour = |number: u8| match world.view() {
            CellView::Material(_, table) => {
                let material = table.all().get(Stuff::from(number).material());
                Colour::along(material.map_or(&[], |material| &material.colours), 0.4)
            }
            CellView::Colour(..) => colour_in_cube(number),
            CellView::Scalar(_) => Colour::along(&palette, 1.0 - f32::from(number) / 255.0),
            CellView::States(_) | CellView::OpenStates(_) if by == ColourBy::State => {
                Colour::along(&palette, f32::from(number - 1) / f32::from(rule.states().max(4) - 2))
            }
            CellView::States(_) | CellView::OpenStates(_) => colour_of_band(&palette, number),
        };
        Self {
            world: Some(world.clone()),
            by,
            bounds: census.bounds().unwrap_or(Region { corner: UVec3::ZERO, extent: UVec3::ONE }),
            radius: census.radius().max(1.0),
            colours: (1..=u8::MAX).map(colour).collect(),
        }
    }

    /// Colours a solid of `extent` by height alone.
    pub(super) fn by_height(appearance: &Appearance, extent: UVec3) -> Self {
        let palette = appearance.palette().colours();
        Self {
            world: None,
            by: ColourBy::Height,
            bounds: Region { corner: UVec3::ZERO, extent },
            radius: 1.0,
            colours: (1..=u8::MAX).map(|number| colour_of_band(&palette, number)).collect(),
        }
    }

    /// The number of the cell that is at `place` in the box around the solid ones.
    pub(super) fn number_of(&self, place: UVec3) -> u8 {
        let height = (place.y as f32 + 0.5) / self.bounds.extent.y as f32;
        let Some(world) = &self.world else { return band(height) };
        let cell = self.bounds.corner + place;
        let cells = match world.view() {
            CellView::States(cells) => cells,
            CellView::OpenStates(_) => {
                unreachable!("a model is of a 3D world, and those are finite")
            }
            CellView::Scalar(cells) => return (cells.get(cell) * 255.0).ceil() as u8,
            CellView::Colour(_, tints) => return number_in_cube(tints.get(cell).hue()),
            CellView::Material(cells, _) => return cells.get(cell).stuff().number(),
        };
        let middle = cell.as_vec3() + 0.5;
        let along = match self.by {
            ColourBy::Distance => {
                0.9 * (1.0 - (middle.distance(self.bounds.middle()) / self.radius).powi(2))
            }
            ColourBy::Height => height,
            ColourBy::Neighbours => {
                let neighbourhood = world.rule().neighbourhood().unwrap_or(Neighbourhood::Cube);
                let around =
                    neighbourhood.offsets().filter_map(|step| cell.checked_add_signed(step));
                let live =
                    around.filter(|&other| self.bounds.contains(other) && cells.get(other) == 1);
                live.count() as f32 / (0.75 * f32::from(neighbourhood.size()))
            }
            ColourBy::State | ColourBy::Age => return cells.get(cell),
        };
        band(along)
    }
}
