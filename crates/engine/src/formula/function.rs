//! The functions of one and two numbers, and what each of them means.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unary {
    Negate,
    Not,
    Abs,
    Floor,
    Round,
    Sqrt,
    Exp,
    Log,
    Sin,
    Cos,
    Tanh,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    /// `floor(a / b)`, which must be exact even where division is not.
    FloorDivide,
    Remainder,
    Power,
    Min,
    Max,
    Less,
    AtMost,
    Equal,
    Unequal,
    And,
    Or,
}

impl Unary {
    pub(super) fn of(self, a: f64) -> f64 {
        match self {
            Self::Negate => -a,
            Self::Not => (a == 0.0).into(),
            Self::Abs => a.abs(),
            Self::Floor => a.floor(),
            Self::Round => a.floor() + f64::from(a - a.floor() >= 0.5),
            Self::Sqrt => a.sqrt(),
            Self::Exp => a.exp(),
            Self::Log => a.ln(),
            Self::Sin => a.sin(),
            Self::Cos => a.cos(),
            Self::Tanh => a.tanh(),
        }
    }
}

impl Binary {
    pub(super) fn of(self, a: f64, b: f64) -> f64 {
        match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
            Self::FloorDivide => (a / b).floor(),
            Self::Remainder => a - b * (a / b).floor(),
            Self::Power => a.powf(b),
            Self::Min | Self::Max if a.is_nan() || b.is_nan() => f64::NAN,
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::Less => (a < b).into(),
            Self::AtMost => (a <= b).into(),
            Self::Equal => (a == b).into(),
            Self::Unequal => (a != b).into(),
            Self::And => (a != 0.0 && b != 0.0).into(),
            Self::Or => (a != 0.0 || b != 0.0).into(),
        }
    }
}

/// What `random()` is a hash of, besides the cell and its place in the text. Saved worlds go on by
/// it, so it can never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chance(pub [u32; 2]);

#[inline(always)]
fn scrambled(word: u32) -> u32 {
    let word = (word ^ word >> 16).wrapping_mul(0x7feb_352d);
    let word = (word ^ word >> 15).wrapping_mul(0x846c_a68b);
    word ^ word >> 16
}

impl Chance {
    pub fn new(seed: u64, generation: u64) -> Self {
        let words = [seed, seed >> 32, generation, generation >> 32].map(|word| word as u32);
        let hash = |key: u32, word: &u32| scrambled(key.wrapping_add(0x9e37_79b9) ^ word);
        Self([1, 2].map(|first| words.iter().fold(scrambled(first), hash)))
    }

    /// The value of `random()` number `site` in the cell at `index`.
    #[inline(always)]
    pub(super) fn at(self, index: u32, site: u32) -> f32 {
        let Self([first, second]) = self;
        let salt = second.wrapping_add(site.wrapping_mul(0x9e37_79b9));
        let bits = scrambled(scrambled(index.wrapping_add(first)) ^ salt);
        (bits >> 8) as i32 as f32 / (1 << 24) as f32
    }
}
