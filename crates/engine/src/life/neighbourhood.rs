//! Which cells count as neighbours.

use glam::{IVec3, ivec3};

use crate::Dimensions;

/// The cells around a cell that are counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Neighbourhood {
    /// In 2D, all 8.
    Square,
    /// In 2D, the 4 that share a side.
    Cross,
    /// In 2D, all but north-east and south-west: 6.
    Hexagon,
    /// In 3D, all 26.
    Cube,
    /// In 3D, the 6 that share a face.
    Faces,
    /// In 3D, the 12 that share only an edge.
    Edges,
    /// In 3D, the 8 that share only a corner.
    Corners,
    /// In 3D, the 12 of closely packed spheres.
    Hexahedral,
}

impl Neighbourhood {
    /// Every neighbourhood of a world with those dimensions.
    pub fn all(dimensions: Dimensions) -> &'static [Self] {
        match dimensions {
            Dimensions::Two => &[Self::Square, Self::Cross, Self::Hexagon],
            Dimensions::Three => {
                &[Self::Cube, Self::Faces, Self::Edges, Self::Corners, Self::Hexahedral]
            }
        }
    }

    /// The neighbourhood of every cell that touches.
    pub fn moore(dimensions: Dimensions) -> Self {
        match dimensions {
            Dimensions::Two => Self::Square,
            Dimensions::Three => Self::Cube,
        }
    }

    /// Whether it is flat or solid.
    pub fn dimensions(self) -> Dimensions {
        match self {
            Self::Square | Self::Cross | Self::Hexagon => Dimensions::Two,
            _ => Dimensions::Three,
        }
    }

    /// The neighbourhood most like it in the other number of dimensions.
    pub fn counterpart(self) -> Self {
        match self {
            Self::Square => Self::Cube,
            Self::Cross => Self::Faces,
            Self::Hexagon => Self::Hexahedral,
            Self::Cube | Self::Edges | Self::Corners => Self::Square,
            Self::Faces => Self::Cross,
            Self::Hexahedral => Self::Hexagon,
        }
    }

    /// The number of neighbours.
    pub fn size(self) -> u8 {
        self.offsets().count() as u8
    }

    /// Where each neighbour lies from the cell.
    pub fn offsets(self) -> impl Iterator<Item = IVec3> {
        (0..27)
            .map(|index| ivec3(index % 3, index / 3 % 3, index / 9) - 1)
            .filter(move |&offset| self.includes(offset))
    }

    fn includes(self, offset: IVec3) -> bool {
        let steps = offset.abs().element_sum();
        let is_flat = offset.z == 0;
        match self {
            Self::Square => is_flat && steps > 0,
            Self::Cross => is_flat && steps == 1,
            Self::Hexagon => is_flat && steps > 0 && offset.x != -offset.y,
            Self::Cube => steps > 0,
            Self::Faces => steps == 1,
            Self::Edges => steps == 2,
            Self::Corners => steps == 3,
            Self::Hexahedral => steps == 1 || (steps == 2 && offset.element_sum() == 0),
        }
    }

    /// How it is written at the end of a rule.
    pub(crate) fn letter(self) -> &'static str {
        match self {
            Self::Square => "",
            Self::Cross => "V",
            Self::Hexagon | Self::Hexahedral => "H",
            Self::Cube => "M",
            Self::Faces => "N",
            Self::Edges => "E",
            Self::Corners => "C",
        }
    }

    /// What the neighbours are called in a sentence.
    pub(crate) fn noun(self) -> &'static str {
        match self {
            Self::Square | Self::Cube => "neighbours",
            Self::Cross => "side neighbours",
            Self::Hexagon => "hexagonal neighbours",
            Self::Faces => "face neighbours",
            Self::Edges => "edge neighbours",
            Self::Corners => "corner neighbours",
            Self::Hexahedral => "hexahedral neighbours",
        }
    }
}
