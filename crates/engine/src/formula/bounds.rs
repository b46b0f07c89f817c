//! The type of a value: what can be said of it without knowing the cells.
//!
//! It decides whether `show` gives states, and which values the processor keeps in bytes.

use super::{Binary, Unary};

/// Below this, every whole number is a 32-bit float.
const EXACT: f32 = (1 << 24) as f32;

/// The first three hold wherever the value is a number at all.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Bounds {
    pub low: f32,
    pub high: f32,
    pub is_whole: bool,
    /// Whether it is certain to be finite, and within those ends whatever the rounding.
    is_sure: bool,
}

impl Bounds {
    pub(super) const ANY: Self =
        Self { low: f32::NEG_INFINITY, high: f32::INFINITY, is_whole: false, is_sure: false };
    const TRUTH: Self = Self::whole(0.0, 1.0);

    pub(super) const fn whole(low: f32, high: f32) -> Self {
        Self { low, high, is_whole: true, is_sure: true }
    }

    pub(super) const fn between(low: f32, high: f32) -> Self {
        Self { low, high, is_whole: false, is_sure: true }
    }

    pub(super) fn of_constant(value: f32, is_whole: bool) -> Self {
        let is_whole = is_whole && value.fract() == 0.0;
        if value.is_finite() { Self { is_whole, ..Self::between(value, value) } } else { Self::ANY }
    }

    pub(super) fn is_byte(self) -> bool {
        self.is_whole && self.is_sure && self.low >= 0.0 && self.high <= 255.0
    }

    /// The bounds of a value that is one of the two.
    pub(super) fn or(self, other: Self) -> Self {
        self.with(other, [self.low.min(other.low), self.high.max(other.high)])
    }

    /// Those of a result of this and `other` that lies among `ends`, and is whole if both are.
    fn with<const N: usize>(self, other: Self, ends: [f32; N]) -> Self {
        let is_whole = self.is_whole && other.is_whole;
        if ends.iter().any(|end| end.is_nan()) {
            return Self { is_whole, ..Self::ANY };
        }
        Self {
            low: ends.into_iter().fold(f32::INFINITY, f32::min),
            high: ends.into_iter().fold(f32::NEG_INFINITY, f32::max),
            is_whole,
            is_sure: self.is_sure && other.is_sure && ends.iter().all(|end| end.abs() < EXACT),
        }
    }

    /// Those of a sum of up to so many values like this.
    pub(super) fn summed(self, count: u32) -> Self {
        self.with(self, [0.0, self.low * count as f32, self.high * count as f32])
    }

    pub(super) fn after(self, function: Unary) -> Self {
        let ends = [self.low, self.high].map(|end| function.of(end.into()) as f32);
        match function {
            Unary::Not => Self::TRUTH,
            Unary::Negate => self.with(self, ends),
            Unary::Abs => self.with(self, [ends[0], ends[1], 0.0]),
            Unary::Floor | Unary::Round => Self { is_whole: true, ..self.with(self, ends) },
            Unary::Sin | Unary::Cos | Unary::Tanh => Self { low: -1.0, high: 1.0, ..Self::ANY },
            Unary::Sqrt | Unary::Exp | Unary::Log => Self::ANY,
        }
    }

    pub(super) fn combined(self, function: Binary, other: Self) -> Self {
        let pairs = [self.low, self.high].map(|a| [other.low, other.high].map(|b| (a, b)));
        let corners: [f32; 4] = std::array::from_fn(|corner| {
            let (a, b) = pairs.as_flattened()[corner];
            function.of(a.into(), b.into()) as f32
        });
        let monotonic = self.with(other, corners);
        match function {
            Binary::Add | Binary::Subtract | Binary::Multiply | Binary::Min | Binary::Max => {
                monotonic
            }
            Binary::Divide if other.low > 0.0 => Self { is_whole: false, ..monotonic },
            Binary::FloorDivide if other.low > 0.0 => {
                let is_sure = monotonic.is_sure && monotonic.is_whole;
                Self { is_whole: true, is_sure, ..monotonic }
            }
            Binary::Remainder if other.low > 0.0 && monotonic.is_whole => {
                let is_sure = self.with(other, [self.low, self.high, other.high]).is_sure;
                Self { is_sure, ..Self::whole(0.0, other.high - 1.0) }
            }
            Binary::Divide => Self::ANY,
            Binary::FloorDivide => Self { is_whole: true, ..Self::ANY },
            Binary::Remainder => Self { is_whole: monotonic.is_whole, ..Self::ANY },
            Binary::Power => Self { is_whole: monotonic.is_whole && other.low >= 0.0, ..Self::ANY },
            Binary::Less
            | Binary::AtMost
            | Binary::Equal
            | Binary::Unequal
            | Binary::And
            | Binary::Or => Self::TRUTH,
        }
    }
}
