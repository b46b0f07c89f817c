//! How large a world is, and boxes of cells inside it. x runs right, y down and z away.

use std::{fmt, str::FromStr};

use glam::{UVec3, Vec3, uvec3};

/// Whether a world or a rule is flat or solid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dimensions {
    /// A plane of tiles.
    Two,
    /// A volume of voxels.
    Three,
}

impl Dimensions {
    /// The number of axes.
    pub fn axes(self) -> usize {
        match self {
            Self::Two => 2,
            Self::Three => 3,
        }
    }
}

impl fmt::Display for Dimensions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}D", self.axes())
    }
}

/// Two or three sides, each 1 or more. Written as `64x64` or `64x64x64`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    extent: UVec3,
    dimensions: Dimensions,
}

/// Why some numbers are not a [`Size`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SizeError {
    /// Not two or three sides.
    #[error("a size has two or three sides, and this has {0}")]
    SideCount(usize),
    /// A side of 0 or less.
    #[error("each side must be 1 or more, not {0}")]
    TooShort(i64),
    /// A side past [`Size::MAX_SIDE`].
    #[error("a side of {0} is past the limit of {max}", max = Size::MAX_SIDE)]
    TooLong(i64),
    /// Text that is not numbers between `x`s.
    #[error("`{0}` is not a size; write it like 64x64 or 64x64x64")]
    Unreadable(String),
}

impl Size {
    /// The longest side, which keeps the sum of any two coordinates within 32 bits.
    pub const MAX_SIDE: u32 = i32::MAX as u32;

    /// A size from `[w, h]` or `[w, h, d]`.
    pub fn new(sides: &[i64]) -> Result<Self, SizeError> {
        let dimensions = match sides.len() {
            2 => Dimensions::Two,
            3 => Dimensions::Three,
            count => return Err(SizeError::SideCount(count)),
        };
        let mut extent = UVec3::ONE;
        for (axis, &side) in sides.iter().enumerate() {
            if side < 1 {
                return Err(SizeError::TooShort(side));
            }
            if side > i64::from(Self::MAX_SIDE) {
                return Err(SizeError::TooLong(side));
            }
            extent[axis] = side as u32;
        }
        Ok(Self { extent, dimensions })
    }

    /// The size nearest to `extent`: sides are brought into range, and 2D has no depth.
    pub fn clamped(extent: UVec3, dimensions: Dimensions) -> Self {
        let mut extent = extent.clamp(UVec3::ONE, UVec3::splat(Self::MAX_SIDE));
        if dimensions == Dimensions::Two {
            extent.z = 1;
        }
        Self { extent, dimensions }
    }

    /// Width, height and depth. A 2D size is 1 deep.
    pub fn extent(self) -> UVec3 {
        self.extent
    }

    /// The two or three sides, as written.
    pub fn sides(self) -> Vec<u32> {
        self.extent.to_array()[..self.dimensions.axes()].to_vec()
    }

    /// Whether there are two sides or three.
    pub fn dimensions(self) -> Dimensions {
        self.dimensions
    }

    /// The number of cells.
    pub fn volume(self) -> u128 {
        self.sides().into_iter().map(u128::from).product()
    }

    /// Where `cell` comes in reading order. It panics if that lies outside.
    pub fn index_of(self, cell: UVec3) -> usize {
        assert!(cell.cmplt(self.extent).all(), "{cell} is outside {self}");
        (cell.z as usize * self.extent.y as usize + cell.y as usize) * self.extent.x as usize
            + cell.x as usize
    }

    /// Every cell.
    pub fn region(self) -> Region {
        Region { corner: UVec3::ZERO, extent: self.extent }
    }

    /// Where something of `extent` lies when centred, if it fits.
    pub fn centre(self, extent: UVec3) -> Option<Region> {
        let corner = self.extent.checked_sub(extent)? / 2;
        Some(Region { corner, extent })
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sides: Vec<_> = self.sides().iter().map(u32::to_string).collect();
        f.write_str(&sides.join("x"))
    }
}

impl FromStr for Size {
    type Err = SizeError;

    fn from_str(text: &str) -> Result<Self, SizeError> {
        let sides: Result<Vec<i64>, _> =
            text.split(['x', 'X', '×']).map(|side| side.trim().parse()).collect();
        Self::new(&sides.map_err(|_| SizeError::Unreadable(text.to_owned()))?)
    }
}

/// A box of cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Region {
    /// The cell with the lowest coordinates.
    pub corner: UVec3,
    /// The number of cells along each axis.
    pub extent: UVec3,
}

impl Region {
    /// The region of one cell.
    pub fn of_cell(cell: UVec3) -> Self {
        Self { corner: cell, extent: UVec3::ONE }
    }

    /// One past the highest coordinates.
    pub fn end(self) -> UVec3 {
        self.corner.saturating_add(self.extent)
    }

    /// The point in the middle.
    pub fn middle(self) -> Vec3 {
        self.corner.as_vec3() + self.extent.as_vec3() / 2.0
    }

    /// The smallest region that holds both.
    pub fn union(self, other: Self) -> Self {
        let corner = self.corner.min(other.corner);
        Self { corner, extent: self.end().max(other.end()) - corner }
    }

    /// Whether `cell` is one of its cells.
    pub fn contains(self, cell: UVec3) -> bool {
        cell.cmpge(self.corner).all() && cell.cmplt(self.end()).all()
    }

    /// The first cell of each row, layer by layer.
    pub fn rows(self) -> impl Iterator<Item = UVec3> {
        let (corner, end) = (self.corner, self.end());
        (corner.z..end.z).flat_map(move |z| (corner.y..end.y).map(move |y| uvec3(corner.x, y, z)))
    }

    /// Every cell, in reading order.
    pub fn cells(self) -> impl Iterator<Item = UVec3> {
        self.rows().flat_map(move |row| (row.x..self.end().x).map(move |x| row.with_x(x)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_read_back_and_bad_ones_say_why() {
        for text in ["5x7", "1x2x3"] {
            assert_eq!(text.parse::<Size>().unwrap().to_string(), text);
        }
        assert_eq!("64".parse::<Size>(), Err(SizeError::SideCount(1)));
        assert_eq!("4x0".parse::<Size>(), Err(SizeError::TooShort(0)));
        assert_eq!("4x9999999999".parse::<Size>(), Err(SizeError::TooLong(9_999_999_999)));
        assert!(matches!("big".parse::<Size>(), Err(SizeError::Unreadable(_))));
    }

    #[test]
    fn centring_rounds_down() {
        let size: Size = "6x5".parse().unwrap();
        assert_eq!(size.centre(uvec3(3, 2, 1)).unwrap().corner, uvec3(1, 1, 0));
        assert_eq!(size.centre(uvec3(7, 2, 1)), None);
    }
}
