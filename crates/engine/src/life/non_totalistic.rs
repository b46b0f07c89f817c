//! Non-totalistic 2D rules, which depend on where the neighbours are and not only on how many.

use std::fmt;

use base64::{Engine, prelude::BASE64_STANDARD_NO_PAD};
use glam::IVec3;

use super::{emulated::Inversion, isotropic, rule::fading_in_words};
use crate::{Counts, LifeRule, Neighbourhood, Rule};

/// Which cells of a 3x3 square are alive, in reading order from bit 8 down.
pub(crate) type Square = usize;
/// The bit of the cell itself.
pub(crate) const MIDDLE: Square = 1 << 4;
/// The number of different squares.
pub(crate) const SQUARES: usize = 512;

/// The bit of the cell at `offset` from the middle.
pub(crate) fn bit_of(offset: IVec3) -> Square {
    1 << (4 - offset.x - 3 * offset.y)
}

/// The bits of the neighbours.
pub(crate) fn mask_of(neighbourhood: Neighbourhood) -> Square {
    neighbourhood.offsets().map(bit_of).sum()
}

/// How a rule is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Notation {
    Letters,
    Map,
    Wolfram,
}

/// Whether the middle of `square` lives when each row is a generation of Wolfram's rule `number`.
fn lives_under_wolfram(number: u8, square: Square) -> bool {
    square & MIDDLE != 0 || number >> (square >> 6) & 1 == 1
}

/// An isotropic, MAP or Wolfram rule: for each way that a cell and its neighbours can be alive, whether
/// the cell is born or survives. Cells fade as under a [`LifeRule`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NonTotalisticRule {
    outcomes: [u64; SQUARES / 64],
    neighbourhood: Neighbourhood,
    states: u16,
    notation: Notation,
}

/// The neighbour counts on which a cell is born, or on which it survives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LiveCounts {
    /// Those that apply in every arrangement of the neighbours.
    pub wholly: Counts,
    /// Those that apply only in some.
    pub partly: Counts,
}

impl From<Counts> for LiveCounts {
    fn from(wholly: Counts) -> Self {
        Self { wholly, partly: Counts::default() }
    }
}

impl NonTotalisticRule {
    /// The rule by `lives`, which turning or mirroring a square must not change. It is a plain
    /// life-like rule if only the count matters.
    pub(crate) fn isotropic(
        neighbourhood: Neighbourhood,
        lives: impl Fn(Square) -> bool,
        states: u16,
    ) -> Rule {
        let rule = Self { outcomes: [0; 8], neighbourhood, states, notation: Notation::Letters };
        rule.with_outcomes(lives)
    }

    /// Wolfram's one-dimensional rule, with each generation drawn under the last.
    pub(crate) fn wolfram(number: u8) -> Rule {
        let neighbourhood = Neighbourhood::Square;
        let rule = Self { outcomes: [0; 8], neighbourhood, states: 2, notation: Notation::Wolfram };
        rule.with_outcomes(|square| lives_under_wolfram(number, square))
    }

    /// Its number, if it is one of Wolfram's rules and is written as one.
    pub fn wolfram_number(&self) -> Option<u8> {
        let bit = |above: Square| u8::from(self.lives(above << 6)) << above;
        (self.notation == Notation::Wolfram).then(|| (0..8).map(bit).sum())
    }

    /// The rule as a MAP, if a change has left it with a Wolfram number that does not say what it does.
    fn in_true_notation(self) -> Self {
        let is_true = |number: u8| {
            let agrees = |square| self.lives(square) == lives_under_wolfram(number, square);
            number.is_multiple_of(2) && self.states == 2 && (0..SQUARES).all(agrees)
        };
        if self.wolfram_number().is_none_or(is_true) { self } else { self.as_map() }
    }

    fn as_map(self) -> Self {
        Self { notation: Notation::Map, ..self }
    }

    /// The rule by a MAP's bits, of which there is one for each square within `neighbourhood`.
    pub(crate) fn map(neighbourhood: Neighbourhood, bits: &[u8], states: u16) -> Rule {
        let rule = Self { outcomes: [0; 8], neighbourhood, states, notation: Notation::Map };
        let cells = rule.map_cells();
        rule.with_outcomes(|square| {
            let index =
                cells.iter().fold(0, |index, cell| index << 1 | usize::from(square & cell != 0));
            bits[index / 8] << (index % 8) & 0x80 != 0
        })
    }

    fn with_outcomes(mut self, lives: impl Fn(Square) -> bool) -> Rule {
        self.outcomes.fill(0);
        for square in (0..SQUARES).filter(|&square| lives(square)) {
            self.outcomes[square / 64] |= 1 << (square % 64);
        }
        let (birth, survival) = (self.birth(), self.survival());
        if self.notation != Notation::Letters
            || [birth.partly, survival.partly] != [Counts::default(); 2]
        {
            return Rule::NonTotalistic(self.in_true_notation());
        }
        LifeRule::new(self.neighbourhood, birth.wholly, survival.wholly, self.states).into()
    }

    /// Whether the middle of `square` is born or survives. Its bits are the 3x3 cells, in reading order from bit 8 down.
    pub fn lives(&self, square: Square) -> bool {
        self.outcomes[square / 64] >> (square % 64) & 1 == 1
    }

    /// The bit of each cell that makes up the index of a MAP, highest first.
    fn map_cells(&self) -> Vec<Square> {
        let seen = mask_of(self.neighbourhood) | MIDDLE;
        let mut cells: Vec<_> =
            (0..9).rev().map(|bit| 1 << bit).filter(|cell| cell & seen != 0).collect();
        // Golly reads the rows of a two-state hexagonal MAP from the bottom up, and no other.
        if self.neighbourhood == Neighbourhood::Hexagon && self.states == 2 {
            cells = [&cells[5..], &cells[2..5], &cells[..2]].concat();
        }
        cells
    }

    /// The squares with nothing outside the neighbourhood, ascending.
    fn squares(&self) -> impl Iterator<Item = Square> + use<> {
        let seen = mask_of(self.neighbourhood) | MIDDLE;
        (0..SQUARES).filter(move |square| square & !seen == 0)
    }

    fn taken(&self, middle: Square) -> LiveCounts {
        let mut outcomes = [[false; 2]; 9];
        for square in self.squares().filter(|square| square & MIDDLE == middle) {
            outcomes[(square ^ middle).count_ones() as usize][usize::from(self.lives(square))] =
                true;
        }
        let with =
            |wanted| (0..9).filter(|&count| outcomes[usize::from(count)] == wanted).collect();
        LiveCounts { wholly: with([false, true]), partly: with([true, true]) }
    }

    /// The counts on which an empty cell is born.
    pub fn birth(&self) -> LiveCounts {
        self.taken(0)
    }

    /// The counts on which a live cell stays.
    pub fn survival(&self) -> LiveCounts {
        self.taken(MIDDLE)
    }

    /// The cells that it looks at.
    pub fn neighbourhood(&self) -> Neighbourhood {
        self.neighbourhood
    }

    /// The number of states, with empty and alive.
    pub fn states(&self) -> u16 {
        self.states
    }

    pub(crate) fn with_states(self, states: u16) -> Self {
        Self { states: states.clamp(2, LifeRule::MAX_STATES), ..self }.in_true_notation()
    }

    pub(super) fn inverted(self, Inversion { before, after }: Inversion) -> Rule {
        let swapped = if before { SQUARES - 1 } else { 0 };
        self.with_outcomes(|square| self.lives(square ^ swapped) != after)
    }

    /// The rule with birth on `count` off if it was wholly on, and otherwise wholly on.
    pub fn with_birth_toggled(self, count: u8) -> Rule {
        self.toggled(0, count)
    }

    /// The rule with survival on `count` off if it was wholly on, and otherwise wholly on.
    pub fn with_survival_toggled(self, count: u8) -> Rule {
        self.toggled(MIDDLE, count)
    }

    fn toggled(self, middle: Square, count: u8) -> Rule {
        let was_on = self.taken(middle).wholly.contains(count);
        let mask = mask_of(self.neighbourhood);
        self.with_outcomes(|square| match (square & MIDDLE, (square & mask).count_ones() as u8) {
            switched if switched == (middle, count) => !was_on,
            _ => self.lives(square),
        })
    }

    /// The rule with the other outcome for `square` and its turned and mirrored images. Birth on 0 is left as it is.
    /// Wolfram's rules go by the top row of `square` alone, and so stay his.
    pub(crate) fn with_shape_toggled(self, square: Square) -> Rule {
        if let Some(number) = self.wolfram_number() {
            return Self::wolfram((number ^ 1 << (square >> 6)) & !1);
        }
        let seen = mask_of(self.neighbourhood) | MIDDLE;
        let images = isotropic::images(self.neighbourhood, square & seen);
        let toggles = |seen| seen != 0 && images.contains(&seen);
        self.with_outcomes(|other| self.lives(other) != toggles(other & seen))
    }

    pub(crate) fn sentence(&self) -> String {
        if let Some(number) = self.wolfram_number() {
            return wolfram_sentence(number);
        }
        let is_hexagonal = self.neighbourhood == Neighbourhood::Hexagon;
        let words = |LiveCounts { wholly, partly }| match (wholly.in_words(), partly.in_words()) {
            (Some(wholly), Some(partly)) => format!("with {wholly}, or some shapes of {partly}"),
            (Some(wholly), None) => format!("with {wholly}"),
            (None, Some(partly)) => format!("with some shapes of {partly}"),
            (None, None) => "never".to_owned(),
        };
        format!(
            "Where the {}neighbours are matters. A cell is born {}; survives {}; and otherwise {}.",
            if is_hexagonal { "6 hexagonal " } else { "" },
            words(self.birth()),
            words(self.survival()),
            fading_in_words(self.states)
        )
    }

    pub(crate) fn to_golly(self) -> String {
        // Golly has no letters for hexagons.
        if self.neighbourhood == Neighbourhood::Hexagon {
            return self.as_map().to_string();
        }
        if self.notation != Notation::Letters || self.states == 2 {
            return self.to_string();
        }
        format!("{}/{}/{}", self.letters(MIDDLE), self.letters(0), self.states)
    }

    fn letters(&self, middle: Square) -> String {
        isotropic::write(self.neighbourhood, |neighbours| self.lives(neighbours | middle))
    }
}

fn wolfram_sentence(number: u8) -> String {
    let rows = (0..8).rev().filter(|above| number >> above & 1 == 1);
    let birth = match &rows.map(|above| format!("{above:03b}")).collect::<Vec<_>>()[..] {
        [] => "none is born".to_owned(),
        [only] => format!("a cell is born if the three above it are {only}"),
        [most @ .., last] => {
            format!("a cell is born if the three above it are {} or {last}", most.join(", "))
        }
    };
    format!(
        "Each row is the next generation of the one above, by Wolfram's rule {number}. Live cells stay, and {birth}."
    )
}

impl fmt::Display for NonTotalisticRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(number) = self.wolfram_number() {
            return write!(f, "W{number}");
        }
        let is_map = self.notation == Notation::Map;
        if is_map {
            let double = |squares: Vec<Square>, cell| {
                squares.into_iter().flat_map(|square| [square, square | cell]).collect()
            };
            let squares = self.map_cells().into_iter().fold(vec![0], double);
            let byte = |eight: &[Square]| {
                eight.iter().fold(0, |byte, &square| byte << 1 | u8::from(self.lives(square)))
            };
            let bytes: Vec<_> = squares.chunks(8).map(byte).collect();
            write!(f, "MAP{}", BASE64_STANDARD_NO_PAD.encode(bytes))?;
        } else {
            write!(f, "B{}/S{}", self.letters(0), self.letters(MIDDLE))?;
        }
        if self.states > 2 {
            write!(f, "/{}{}", if is_map { "" } else { "C" }, self.states)?;
        }
        f.write_str(if is_map { "" } else { self.neighbourhood.letter() })
    }
}
