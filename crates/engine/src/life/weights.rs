//! The neighbourhoods of Larger than Life that are given cell by cell.

use std::fmt;

use glam::IVec2;

/// What the cells of a listed neighbourhood stand for. Only triangles change the count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Tiles {
    Squares,
    Hexagons,
    /// Every other cell sees the neighbourhood upside down.
    Triangles,
}

/// A custom neighbourhood, `N@`, or a weighted one, `NW`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Weights {
    /// A square with an odd side, in reading order.
    cells: Vec<i8>,
    /// What a cell's weight is multiplied by in each state. If there are none, only live cells count.
    states: Vec<u8>,
    tiles: Tiles,
    is_custom: bool,
    /// The sum of the weights that are above 0.
    positive: u32,
}

impl Weights {
    /// The number of hexadecimal digits in a custom neighbourhood.
    pub(crate) fn custom_digits(range: u16) -> usize {
        Self::cells_in(range) / 4
    }

    /// The number of weights in a weighted one.
    pub(crate) fn cells_in(range: u16) -> usize {
        (2 * usize::from(range) + 1).pow(2)
    }

    /// From `digits` that have a bit for each cell but the middle one.
    pub(crate) fn custom(digits: &[u8], tiles: Tiles) -> Self {
        let bits = digits.iter().flat_map(|digit| [3, 2, 1, 0].map(|bit| (digit >> bit & 1) as i8));
        let mut cells: Vec<_> = bits.collect();
        cells.insert(cells.len() / 2, 0);
        Self { is_custom: true, ..Self::new(cells, Vec::new(), tiles) }
    }

    /// From so many `digits` for `each` cell, of which the highest bit is a minus sign.
    pub(crate) fn weighted(digits: &[u8], each: usize, states: Vec<u8>, tiles: Tiles) -> Self {
        let sign = 1 << (4 * each - 1);
        let weight = |digits: &[u8]| match digits.iter().fold(0_u8, |all, digit| all << 4 | digit) {
            code if code & sign == 0 => code as i8,
            code => -((code ^ sign) as i8),
        };
        Self::new(digits.chunks(each).map(weight).collect(), states, tiles)
    }

    fn new(cells: Vec<i8>, states: Vec<u8>, tiles: Tiles) -> Self {
        let positive = cells.iter().map(|&weight| weight.max(0) as u32).sum();
        Self { cells, states, tiles, is_custom: false, positive }
    }

    /// The same, with a weight for each of so many states. New ones weigh nothing.
    pub(super) fn with_states(mut self, states: u16) -> Self {
        self.states.resize(states.into(), 0);
        self
    }

    pub(super) fn range(&self) -> u16 {
        (self.cells.len().isqrt() / 2) as u16
    }

    pub(super) fn rows(&self) -> impl Iterator<Item = &[i8]> {
        self.cells.chunks(self.cells.len().isqrt())
    }

    pub(super) fn at(&self, offset: IVec2) -> i32 {
        let range = i32::from(self.range());
        let IVec2 { x, y } = offset + range;
        self.cells[(y * (2 * range + 1) + x) as usize].into()
    }

    pub(super) fn of_states(&self) -> &[u8] {
        &self.states
    }

    pub(super) fn tiles(&self) -> Tiles {
        self.tiles
    }

    pub(super) fn is_custom(&self) -> bool {
        self.is_custom
    }

    /// A count that none can exceed.
    pub(super) fn most(&self) -> u32 {
        self.positive * u32::from(self.states.iter().copied().max().unwrap_or(1))
    }

    /// The count where every cell is empty.
    pub(super) fn background(&self) -> i64 {
        let all = || self.cells.iter().map(|&weight| i64::from(weight)).sum::<i64>();
        self.states.first().map_or(0, |&empty| i64::from(empty) * all())
    }
}

/// What follows the `N` in a rule.
impl fmt::Display for Weights {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_custom {
            f.write_str("@")?;
            let (before, rest) = self.cells.split_at(self.cells.len() / 2);
            for four in before.chunks(4).chain(rest[1..].chunks(4)) {
                write!(f, "{:x}", four.iter().fold(0, |digit, bit| digit << 1 | bit))?;
            }
        } else {
            f.write_str("W")?;
            let each = if self.cells.iter().all(|weight| weight.abs() < 8) { 1 } else { 2 };
            for &weight in &self.cells {
                let sign = u8::from(weight < 0) << (4 * each - 1);
                write!(f, "{:0each$x}", sign | weight.unsigned_abs())?;
            }
        }
        if !self.states.is_empty() {
            f.write_str(",")?;
            self.states.iter().try_for_each(|weight| write!(f, "{weight:x}"))?;
        }
        f.write_str(match self.tiles {
            Tiles::Squares => "",
            Tiles::Hexagons => "H",
            Tiles::Triangles => "L",
        })
    }
}
