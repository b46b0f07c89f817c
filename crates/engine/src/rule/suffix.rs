//! Golly's way to give a size and a boundary at the end of a rule, such as `:T30,20`.

use std::fmt;

use crate::{Boundary, Corridor, RuleFault, Size};

/// A 2D world's size and boundary, of the kinds that Golly has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BoundedGrid {
    size: Option<Size>,
    boundary: Boundary,
}

/// What is written for one side, such as `30*+1`.
#[derive(Clone, Copy)]
struct Side {
    length: i64,
    is_twisted: bool,
    shift: i32,
}

impl Side {
    fn read(text: &str) -> Option<Self> {
        let (length, shift) = text.split_at(text.find(['+', '-']).unwrap_or(text.len()));
        let shift: i32 = if shift.is_empty() { 0 } else { shift.parse().ok()? };
        let is_twisted = length.ends_with('*');
        let length: i64 = length.trim_end_matches('*').parse().ok()?;
        let shift = i64::from(shift).checked_rem(length).map_or(shift, |rest| rest as i32);
        Some(Self { length, is_twisted, shift })
    }

    /// Golly shifts a twisted side only if its length is even, and then by one cell whatever is written.
    fn is_shifted_twist(self) -> bool {
        self.shift != 0 && self.length % 2 == 0
    }
}

impl BoundedGrid {
    /// The grid, if Golly has such a boundary for a world of that size, or of none.
    pub fn new(size: impl Into<Option<Size>>, boundary: Boundary) -> Option<Self> {
        let size = size.into();
        let is_even = |axis: usize| size.is_some_and(|size| size.extent()[axis] % 2 == 0);
        let is_known = match boundary {
            Boundary::Box1
            | Boundary::Box2
            | Boundary::Loop
            | Boundary::Mobius
            | Boundary::Open => false,
            Boundary::KleinShifted => is_even(1),
            Boundary::KleinXShifted => is_even(0),
            boundary => boundary.is_open() == size.is_none(),
        };
        is_known.then_some(Self { size, boundary })
    }

    /// The size, unless a side is endless.
    pub fn size(self) -> Option<Size> {
        self.size
    }

    pub fn boundary(self) -> Boundary {
        self.boundary
    }

    /// Reads what follows the colon. With both sides endless it is no grid, but open space.
    pub(super) fn read(text: &str) -> Result<Option<Self>, RuleFault> {
        let text: String = text.to_uppercase().split_whitespace().collect();
        let (letter, sides) = text.split_at_checked(1).ok_or(RuleFault::BadGrid)?;
        let (width, height) = sides.split_once(',').unwrap_or((sides, sides.trim_end_matches('*')));
        let (width, height) =
            Side::read(width).zip(Side::read(height)).ok_or(RuleFault::BadGrid)?;
        let twists = [width.is_twisted, height.is_twisted];
        let boundary = match (letter, twists, [width.shift, height.shift]) {
            ("T", [false, false], [0, 0]) => Boundary::Torus,
            ("T", [false, false], [shift, 0]) => Boundary::TorusX(shift),
            ("T", [false, false], [0, shift]) => Boundary::TorusY(shift),
            ("K", [true, false], [_, 0]) if width.is_shifted_twist() => Boundary::KleinXShifted,
            ("K", [true, false], [_, 0]) => Boundary::KleinX,
            ("K", [false, true], [0, _]) if height.is_shifted_twist() => Boundary::KleinShifted,
            ("K", [false, true], [0, _]) | ("K", [false, false], [0, 0]) => Boundary::Klein,
            ("P", [false, false], [0, 0]) => Boundary::Box,
            ("C", [false, false], [0, 0]) => Boundary::Cross,
            ("S", [false, false], [0, 0]) => Boundary::Sphere,
            _ => return Err(RuleFault::BadGrid),
        };
        let lengths = [width.length, height.length];
        if !lengths.contains(&0) {
            let size = Size::new(&lengths).map_err(RuleFault::GridSize)?;
            boundary.check_size(size).map_err(|_| RuleFault::BadGrid)?;
            return Ok(Some(Self { size: Some(size), boundary }));
        }
        let (Boundary::Torus | Boundary::Box, [Ok(width), Ok(height)]) =
            (boundary, lengths.map(u32::try_from))
        else {
            return Err(RuleFault::BadGrid);
        };
        let corridor = Corridor::new([width, height], boundary == Boundary::Torus);
        Ok(corridor.map(|corridor| Self { size: None, boundary: Boundary::Corridor(corridor) }))
    }
}

impl fmt::Display for BoundedGrid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sides = self.size.map(|size| size.extent().truncate().to_array());
        let [width, height] =
            sides.or(self.boundary.corridor().map(Corridor::sides)).unwrap_or_default();
        match self.boundary {
            Boundary::Torus => write!(f, ":T{width},{height}"),
            Boundary::Corridor(corridor) if corridor.is_tube() => write!(f, ":T{width},{height}"),
            Boundary::TorusX(shift) => write!(f, ":T{width}{shift:+},{height}"),
            Boundary::TorusY(shift) => write!(f, ":T{width},{height}{shift:+}"),
            Boundary::Klein => write!(f, ":K{width},{height}*"),
            Boundary::KleinShifted => write!(f, ":K{width},{height}*+1"),
            Boundary::KleinX => write!(f, ":K{width}*,{height}"),
            Boundary::KleinXShifted => write!(f, ":K{width}*+1,{height}"),
            Boundary::Cross => write!(f, ":C{width},{height}"),
            Boundary::Sphere => write!(f, ":S{width}"),
            _ => write!(f, ":P{width},{height}"),
        }
    }
}
