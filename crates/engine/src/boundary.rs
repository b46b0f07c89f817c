//! What lies beyond the edges of a world.

use std::{fmt, str::FromStr};

use glam::{BVec3, I64Vec3, UVec3, i64vec3};

use crate::{Corridor, Dimensions, Size, WorldError};

/// How the edges of a world behave.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Boundary {
    /// Each edge joins the opposite one.
    #[default]
    Torus,
    /// Nothing lies beyond the edges.
    Box,
    /// Each wall that a cell touches adds 1 to its count.
    Box1,
    /// Each wall that a cell touches adds 2 to its count.
    Box2,
    /// Left joins right, and nothing lies beyond the other edges.
    Loop,
    /// In 2D, left joins right upside down, and nothing lies above or below.
    Mobius,
    /// In 2D, left joins right upside down, and top joins bottom. Golly's `:Kw,h*`.
    Klein,
    /// In 2D, top joins bottom mirrored, and left joins right. Golly's `:Kw*,h`.
    KleinX,
    /// In 2D, both pairs of edges join reversed. Golly's `:C`.
    Cross,
    /// In a 2D square, top joins left, and bottom joins right. Golly's `:S`.
    Sphere,
    /// In 2D, a torus with the top so many cells to the left of the bottom that it joins. Golly's `:Tw+n,h`.
    TorusX(i32),
    /// The same for the left and the right. Golly's `:Tw,h+n`.
    TorusY(i32),
    /// [`Klein`](Self::Klein), with the reversed edges one cell out of line. Golly's `:Kw,h*+1`.
    KleinShifted,
    /// [`KleinX`](Self::KleinX) likewise. Golly's `:Kw*+1,h`.
    KleinXShifted,
    /// In 2D, endless empty space. Only an [`OpenWorld`](crate::OpenWorld) has it, or the next.
    Open,
    Corridor(Corridor),
}

/// How two opposite edges meet.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Seam {
    Wall,
    Straight,
    /// With a half turn, which reverses the other axis.
    Flipped,
}

/// One edge of a 2D world, as a gluing diagram marks it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edge {
    /// It adds so much to the count of a cell that touches it.
    Wall(u8),
    /// It joins the other edge of its `pair`, which is 0 or 1. Its arrow points down or right, unless it is reversed.
    Joined { pair: u8, is_reversed: bool },
}

/// A name that is not a [`Boundary`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "there is no boundary `{0}`; use torus, box, box-1, box-2, loop, mobius, klein, klein-x, cross, sphere or open, or one like torus-x+3, klein+1, tube-0x40 or strip-0x40"
)]
pub struct UnknownBoundary(String);

impl Boundary {
    /// Every boundary of a finite world, but for those with a shift.
    pub const ALL: &[Self] = &[
        Self::Torus,
        Self::Box,
        Self::Box1,
        Self::Box2,
        Self::Loop,
        Self::Mobius,
        Self::Klein,
        Self::KleinX,
        Self::Cross,
        Self::Sphere,
    ];

    /// Whether it is for a world with no size.
    pub fn is_open(self) -> bool {
        matches!(self, Self::Open | Self::Corridor(_))
    }

    pub fn corridor(self) -> Option<Corridor> {
        let Self::Corridor(corridor) = self else { return None };
        Some(corridor)
    }

    /// How far along the other axis a cell is carried when it crosses the edges across each.
    fn shifts(self) -> [i64; 2] {
        match self {
            Self::TorusX(shift) => [0, shift.into()],
            Self::TorusY(shift) => [shift.into(), 0],
            Self::KleinShifted => [-1, 0],
            Self::KleinXShifted => [0, -1],
            _ => [0, 0],
        }
    }

    /// The boundary that it would be with no shift.
    pub fn unshifted(self) -> Self {
        match self {
            Self::TorusX(_) | Self::TorusY(_) => Self::Torus,
            Self::KleinShifted => Self::Klein,
            Self::KleinXShifted => Self::KleinX,
            other => other,
        }
    }

    /// Checks that it has a meaning for a world of `size`.
    pub fn check_size(self, size: Size) -> Result<(), WorldError> {
        if (self.is_twisted() || self.is_open()) && size.dimensions() == Dimensions::Three {
            Err(WorldError::TwistIn3d { boundary: self })
        } else if self == Self::Sphere && size.extent().x != size.extent().y {
            Err(WorldError::SphereNotSquare { size })
        } else {
            Ok(())
        }
    }

    /// Whether a cell beyond an edge can lie in another row or column than the one that leads to it.
    pub fn is_twisted(self) -> bool {
        self == Self::Sphere || self != self.unshifted() || self.seams().contains(&Seam::Flipped)
    }

    /// Whether the right end of each row joins its own left end.
    pub fn joins_rows(self) -> bool {
        self.seams()[0] == Seam::Straight && self.shifts()[0] == 0
    }

    /// How the two edges across each axis meet. A sphere joins edges that are not opposite.
    fn seams(self) -> [Seam; 3] {
        use Seam::{Flipped, Straight, Wall};
        match self {
            Self::Torus | Self::TorusX(_) | Self::TorusY(_) => [Straight; 3],
            Self::Corridor(corridor) if corridor.is_tube() => match corridor.sides() {
                [0, _] => [Wall, Straight, Wall],
                _ => [Straight, Wall, Wall],
            },
            Self::Box | Self::Box1 | Self::Box2 | Self::Sphere | Self::Open | Self::Corridor(_) => {
                [Wall; 3]
            }
            Self::Loop => [Straight, Wall, Wall],
            Self::Mobius => [Flipped, Wall, Wall],
            Self::Klein | Self::KleinShifted => [Flipped, Straight, Wall],
            Self::KleinX | Self::KleinXShifted => [Straight, Flipped, Wall],
            Self::Cross => [Flipped, Flipped, Wall],
        }
    }

    /// The left, right, top and bottom edges.
    pub fn edges(self) -> [Edge; 4] {
        let joined = |pair, is_reversed| Edge::Joined { pair, is_reversed };
        std::array::from_fn(|side| match self.seams()[side / 2] {
            _ if self == Self::Sphere => joined(side as u8 % 2, false),
            Seam::Wall => Edge::Wall(self.wall_weight()),
            seam => joined(side as u8 / 2, seam == Seam::Flipped && side % 2 == 1),
        })
    }

    /// Across which axes of a world it has walls.
    pub fn walls(self, dimensions: Dimensions) -> BVec3 {
        let is_wall = |axis| {
            axis < dimensions.axes() && self != Self::Sphere && self.seams()[axis] == Seam::Wall
        };
        BVec3::from(std::array::from_fn(is_wall))
    }

    /// What one wall adds to the count of a cell that touches it.
    pub fn wall_weight(self) -> u8 {
        match self {
            Self::Box1 => 1,
            Self::Box2 => 2,
            _ => 0,
        }
    }

    /// What all the walls that `cell` touches add to its count.
    pub(crate) fn wall_count(self, cell: UVec3, size: Size) -> u8 {
        let last = size.extent() - 1;
        let walls: u8 = (0..size.dimensions().axes())
            .map(|axis| u8::from(cell[axis] == 0) + u8::from(cell[axis] == last[axis]))
            .sum();
        walls * self.wall_weight()
    }

    /// The cell seen at `place`, which may lie anywhere, unless that is beyond a wall.
    pub fn resolve(self, place: I64Vec3, size: Size) -> Option<UVec3> {
        let sides = size.extent().as_i64vec3();
        if place.min_element() >= 0 && place.cmplt(sides).all() {
            return Some(place.as_uvec3());
        }
        if self == Self::Sphere {
            // The world lies four times about each corner, a quarter turn apart. So beyond a corner is that corner, as in Golly.
            let ahead = place.rem_euclid(2 * sides);
            let back = 2 * sides - 1 - ahead;
            let (x, y) = match (ahead.x < sides.x, ahead.y < sides.y) {
                (true, true) => (ahead.x, ahead.y),
                (false, true) => (ahead.y, back.x),
                (true, false) => (back.y, ahead.x),
                (false, false) => (back.x, back.y),
            };
            return Some(i64vec3(x, y, 0).as_uvec3());
        }
        let (crossings, mut cell) = (place.div_euclid(sides), place.rem_euclid(sides));
        for (axis, seam) in self.seams().into_iter().enumerate() {
            match seam {
                Seam::Wall if crossings[axis] != 0 => return None,
                Seam::Flipped if crossings[axis] % 2 != 0 => {
                    let mirrored = sides[1 - axis] - 1 - cell[1 - axis];
                    cell[1 - axis] = (mirrored + self.shifts()[axis]).rem_euclid(sides[1 - axis])
                }
                Seam::Straight
                    if let Some(&shift) = self.shifts().get(axis)
                        && shift != 0 =>
                {
                    let carried = cell[1 - axis] + crossings[axis] * shift;
                    cell[1 - axis] = carried.rem_euclid(sides[1 - axis])
                }
                Seam::Wall | Seam::Straight | Seam::Flipped => {}
            }
        }
        Some(cell.as_uvec3())
    }
}

impl fmt::Display for Boundary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Torus => "torus",
            Self::Box => "box",
            Self::Box1 => "box-1",
            Self::Box2 => "box-2",
            Self::Loop => "loop",
            Self::Mobius => "mobius",
            Self::Klein => "klein",
            Self::KleinX => "klein-x",
            Self::Cross => "cross",
            Self::Sphere => "sphere",
            Self::Open => "open",
            Self::KleinShifted => "klein+1",
            Self::KleinXShifted => "klein-x+1",
            Self::TorusX(shift) => return write!(f, "torus-x{shift:+}"),
            Self::TorusY(shift) => return write!(f, "torus-y{shift:+}"),
            Self::Corridor(corridor) => return corridor.fmt(f),
        })
    }
}

impl FromStr for Boundary {
    type Err = UnknownBoundary;

    fn from_str(text: &str) -> Result<Self, UnknownBoundary> {
        let shift = |name: &str, start| name.strip_prefix(start)?.parse().ok();
        let corridor = |name: &str| {
            let (kind, sides) =
                name.split_once('-').filter(|it| ["tube", "strip"].contains(&it.0))?;
            let (width, height) = sides.split_once('x')?;
            Corridor::new([width.parse().ok()?, height.parse().ok()?], kind == "tube")
        };
        match text.to_lowercase().as_str() {
            name if let Some(shift) = shift(name, "torus-x") => Ok(Self::TorusX(shift)),
            name if let Some(shift) = shift(name, "torus-y") => Ok(Self::TorusY(shift)),
            name if let Some(corridor) = corridor(name) => Ok(Self::Corridor(corridor)),
            "klein+1" => Ok(Self::KleinShifted),
            "klein-x+1" => Ok(Self::KleinXShifted),
            "open" => Ok(Self::Open),
            "box-0" => Ok(Self::Box),
            "loop-1" => Ok(Self::Loop),
            "mobius-1" => Ok(Self::Mobius),
            name => (Self::ALL.iter().copied())
                .find(|boundary| boundary.to_string() == name)
                .ok_or_else(|| UnknownBoundary(text.to_owned())),
        }
    }
}
