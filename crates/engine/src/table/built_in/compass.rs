//! The four directions in which a cell shares a side with another.

use crate::table::Around;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Direction {
    East,
    North,
    West,
    South,
}

impl Direction {
    /// In the order of their discriminants, which is anticlockwise.
    pub(super) const ALL: [Self; 4] = [Self::East, Self::North, Self::West, Self::South];

    pub(super) fn left(self) -> Self {
        Self::ALL[(self as usize + 1) % 4]
    }

    pub(super) fn back(self) -> Self {
        self.left().left()
    }

    pub(super) fn right(self) -> Self {
        self.back().left()
    }

    pub(super) fn is_horizontal(self) -> bool {
        matches!(self, Self::East | Self::West)
    }

    /// The state of the neighbour on this side.
    pub(super) fn of(self, around: Around) -> u8 {
        let [_, north, _, west, _, east, _, south, _] = around;
        match self {
            Self::East => east,
            Self::North => north,
            Self::West => west,
            Self::South => south,
        }
    }
}
