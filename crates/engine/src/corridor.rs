//! Open space that is endless only one way.

use std::fmt;

use glam::{I64Vec2, i64vec2};

use crate::{Area, MemoryLimit, Plane, WorldError};

/// A band through the origin, with walls along it or with its two edges joined. Golly's `:P0,h` and `:T0,h`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Corridor {
    /// The width and the height, of which just one is 0, for endless.
    sides: [u32; 2],
    is_tube: bool,
}

impl Corridor {
    /// There is none unless just one of the `sides` is 0.
    pub fn new(sides: [u32; 2], is_tube: bool) -> Option<Self> {
        ((sides[0] == 0) != (sides[1] == 0)).then_some(Self { sides, is_tube })
    }

    /// The width and the height. The endless one is 0.
    pub fn sides(self) -> [u32; 2] {
        self.sides
    }

    /// Whether its edges join.
    pub fn is_tube(self) -> bool {
        self.is_tube
    }

    /// The step from one edge to just past the other.
    fn across(self) -> I64Vec2 {
        i64vec2(self.sides[0].into(), self.sides[1].into())
    }

    /// Where its cells can be.
    pub fn area(self) -> Area {
        let is_endless = self.across().cmpeq(I64Vec2::ZERO);
        Area {
            corner: I64Vec2::select(is_endless, Plane::WHOLE.corner, -self.across() / 2),
            extent: I64Vec2::select(is_endless, Plane::WHOLE.extent, self.across()),
        }
    }

    /// The cell that is seen at `place`, which is at most one past an edge.
    pub(crate) fn resolve(self, place: I64Vec2) -> I64Vec2 {
        let images = [place - self.across(), place + self.across()].into_iter();
        images.filter(|_| self.is_tube).find(|&it| self.area().contains(it)).unwrap_or(place)
    }

    /// `cells`, and just beyond each edge, those that are seen there.
    pub(crate) fn with_rim(self, cells: &Plane, limit: MemoryLimit) -> Result<Plane, WorldError> {
        let seen = self.area().widened(self.is_tube.into());
        Plane::sketched(cells.room(), limit, |sketch| {
            for shift in [I64Vec2::ZERO, self.across(), -self.across()] {
                sketch.lay_part(cells, seen.moved(-shift), shift);
            }
        })
    }

    /// Those of `cells` that are in it.
    pub fn trimmed(self, cells: &Plane, limit: MemoryLimit) -> Result<Plane, WorldError> {
        Plane::sketched(cells.room(), limit, |it| it.lay_part(cells, self.area(), I64Vec2::ZERO))
    }
}

impl fmt::Display for Corridor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [width, height] = self.sides;
        write!(f, "{}-{width}x{height}", if self.is_tube { "tube" } else { "strip" })
    }
}
