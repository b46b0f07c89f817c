//! The named neighbourhoods of Larger than Life.

use glam::IVec2;

use crate::RangedRule;

/// The shape of the cells within range.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reach {
    /// Moore's neighbourhood, `NM`.
    Square,
    /// Von Neumann's, `NN`.
    Diamond,
    /// The cells whose middles are within the range and a half, `NC`.
    Circle,
    /// The cells whose middles are within the range, `N2`.
    Euclidean,
    /// The cells of the other colour on a chessboard, `NB`.
    Checkerboard,
    /// The cells of the same colour, `ND`.
    AlignedCheckerboard,
    /// The cell's row and column, `N+`.
    Cross,
    /// Its diagonals, `NX`.
    Saltire,
    /// Both of those, `N*`.
    Star,
    /// The rows and columns to either side of it, `N#`.
    Hash,
    /// The cells within so many steps among hexagons, `NH`.
    Hexagon,
    /// Six arms among hexagons, `NA`.
    Asterisk,
    /// Every other one of those arms, `N3`.
    Tripod,
    /// So many rings of triangles, `NL`. Every other cell sees it upside down.
    Triangles,
    /// A square whose cells weigh more towards the middle, `NG`.
    Gaussian,
}

impl Reach {
    pub const ALL: [Self; 15] = [
        Self::Square,
        Self::Diamond,
        Self::Circle,
        Self::Euclidean,
        Self::Checkerboard,
        Self::AlignedCheckerboard,
        Self::Cross,
        Self::Saltire,
        Self::Star,
        Self::Hash,
        Self::Hexagon,
        Self::Asterisk,
        Self::Tripod,
        Self::Triangles,
        Self::Gaussian,
    ];

    /// What follows the `N` in a rule.
    pub fn letter(self) -> char {
        match self {
            Self::Square => 'M',
            Self::Diamond => 'N',
            Self::Circle => 'C',
            Self::Euclidean => '2',
            Self::Checkerboard => 'B',
            Self::AlignedCheckerboard => 'D',
            Self::Cross => '+',
            Self::Saltire => 'X',
            Self::Star => '*',
            Self::Hash => '#',
            Self::Hexagon => 'H',
            Self::Asterisk => 'A',
            Self::Tripod => '3',
            Self::Triangles => 'L',
            Self::Gaussian => 'G',
        }
    }

    /// The longest range that it can have.
    pub fn max_range(self) -> u16 {
        match self {
            Self::Triangles => RangedRule::MAX_RANGE / 2,
            Self::Gaussian => 50,
            _ => RangedRule::MAX_RANGE,
        }
    }

    /// Whether it is one of the three that Larger than Life had before Golly 4.
    pub fn is_original(self) -> bool {
        matches!(self, Self::Square | Self::Diamond | Self::Circle)
    }

    /// What a live cell at `offset` adds to the count. This is the specification of each shape.
    pub(super) fn weight(self, range: i32, offset: IVec2) -> i32 {
        let (IVec2 { x, y }, far) = (offset, offset.abs());
        let is_in_range = far.y <= range && (far.x <= range || self == Self::Triangles);
        let is_in_shape = match self {
            _ if !is_in_range => false,
            Self::Gaussian => return (range + 1 - far.x) * (range + 1 - far.y),
            Self::Square => true,
            Self::Diamond => far.x + far.y <= range,
            Self::Circle => f64::from(x).hypot(y.into()) < f64::from(range) + 0.5,
            Self::Euclidean => offset.length_squared() <= range * range,
            Self::Checkerboard => (x + y) % 2 != 0,
            Self::AlignedCheckerboard => (x + y) % 2 == 0,
            Self::Cross => x == 0 || y == 0,
            Self::Saltire => far.x == far.y,
            Self::Star => x == 0 || y == 0 || far.x == far.y,
            Self::Hash => far.x == 1 || far.y == 1,
            Self::Hexagon => (x - y).abs() <= range,
            Self::Asterisk => x == 0 || y == 0 || x == y,
            Self::Tripod => (x == 0 && y < 0) || (y == 0 && x < 0) || (x == y && x > 0),
            Self::Triangles => far.x + far.y <= 2 * range + i32::from(y < 0),
        };
        (is_in_shape && offset != IVec2::ZERO).into()
    }

    /// The sum of its weights.
    pub(super) fn total(self, range: u32) -> u32 {
        match self {
            Self::Square => 4 * range * (range + 1),
            Self::Diamond | Self::Checkerboard | Self::AlignedCheckerboard => {
                2 * range * (range + 1)
            }
            Self::Circle | Self::Euclidean => {
                4 * (0..=range).filter_map(|row| self.half_width(range, row)).sum::<u32>()
            }
            Self::Cross | Self::Saltire => 4 * range,
            Self::Star | Self::Hash => 8 * range,
            Self::Hexagon => 3 * range * (range + 1),
            Self::Asterisk => 6 * range,
            Self::Tripod => 3 * range,
            Self::Triangles => 6 * range * (range + 1),
            Self::Gaussian => (range + 1).pow(4),
        }
    }

    /// How far it goes to each side, `row` rows above or below the middle, if that describes it.
    pub(super) fn half_width(self, range: u32, row: u32) -> Option<u32> {
        match self {
            Self::Square => Some(range),
            Self::Diamond => Some(range - row),
            Self::Circle => Some((range * range + range - row * row).isqrt()),
            Self::Euclidean => Some((range * range - row * row).isqrt()),
            Self::Cross => Some(if row == 0 { range } else { 0 }),
            _ => None,
        }
    }

    /// What narrows down "the cells within range" in a sentence.
    pub(super) fn qualifier(self) -> &'static str {
        match self {
            Self::Square | Self::Diamond | Self::Circle | Self::Euclidean | Self::Gaussian => "",
            Self::Checkerboard => " on the other colour of a chessboard",
            Self::AlignedCheckerboard => " on its own colour of a chessboard",
            Self::Cross => " in its row and column",
            Self::Saltire => " on its diagonals",
            Self::Star => " in its row, column and diagonals",
            Self::Hash => " in the rows and columns beside its own",
            Self::Hexagon => " among hexagons",
            Self::Asterisk => " on six arms among hexagons",
            Self::Tripod => " on three arms among hexagons",
            Self::Triangles => " among triangles",
        }
    }
}

#[cfg(test)]
#[test]
fn each_total_is_the_sum_of_the_weights() {
    for (reach, range) in Reach::ALL.into_iter().flat_map(|it| [1, 2, 5, 12].map(|far| (it, far))) {
        let offsets = (-25..=25).flat_map(|y| (-25..=25).map(move |x| IVec2 { x, y }));
        let sum: i32 = offsets.map(|offset| reach.weight(range, offset)).sum();
        assert_eq!(sum as u32, reach.total(range as u32), "{reach:?} at {range}");
    }
}
