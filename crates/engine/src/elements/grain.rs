//! One cell of an elements world.

use bytemuck::{Pod, Zeroable};

/// What a cell is made of: a material's place in its table, and whether the cell is plain, a source
/// or a drain.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct Stuff(pub(super) u8);

/// Whether a cell is its material, or a source or a drain of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It is the material.
    Plain,
    /// It stays put, and fills the empty cells beside it.
    Source,
    /// It stays put, and empties the cells beside it. A drain of `empty` takes whatever can move.
    Drain,
}

impl Role {
    /// Each, in the order of their numbers.
    pub const ALL: [Self; 3] = [Self::Plain, Self::Source, Self::Drain];
}

impl Stuff {
    /// Nothing.
    pub const EMPTY: Self = Self(0);

    /// Material number `material` of a table, in `role`.
    pub fn new(material: usize, role: Role) -> Self {
        Self((role as u8) << 6 | (material % 64) as u8)
    }

    /// Its material's place in the table.
    pub fn material(self) -> usize {
        usize::from(self.0 % 64)
    }

    /// Whether it is plain, a source or a drain.
    pub fn role(self) -> Role {
        Role::ALL[usize::from(self.0 >> 6).min(2)]
    }

    /// Whether it is one of `materials`, which has a bit for each. No source or drain is.
    #[inline(always)]
    pub(super) fn is_among(self, materials: u64) -> bool {
        (materials >> (self.0 % 64) & 1 == 1) & (self.0 < 64)
    }

    /// The material in the low six bits, and the role in the high two.
    pub fn number(self) -> u8 {
        self.0
    }
}

impl From<u8> for Stuff {
    fn from(number: u8) -> Self {
        Self(number)
    }
}

/// One cell: what it is made of, its shade, its age and its motion, a byte each and in that order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(4))]
pub struct Grain {
    pub(super) stuff: Stuff,
    /// Which of its material's shades it has. It keeps that as it moves.
    pub(super) shade: u8,
    /// How much of its lifetime is spent, out of 256.
    pub(super) age: u8,
    /// The low four bits count the steps until it is still again. The next three are its heading.
    /// The highest says that it has a velocity, as `momentum.rs` describes.
    pub(super) motion: u8,
}

impl Grain {
    /// A new cell of `stuff`, whose shade is picked by `salt`.
    pub fn new(stuff: Stuff, salt: u64) -> Self {
        if stuff == Stuff::EMPTY {
            Self::default()
        } else {
            Self { stuff, shade: (super::hash(salt) >> 56) as u8, age: 0, motion: 0 }
        }
    }

    /// What it is.
    pub fn stuff(self) -> Stuff {
        self.stuff
    }

    /// Whether it has not moved of late.
    pub fn is_still(self) -> bool {
        self.motion == 0
    }
}
