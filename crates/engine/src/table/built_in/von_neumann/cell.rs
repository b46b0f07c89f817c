//! What the states of von Neumann's rules stand for.

use super::super::compass::Direction;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cell {
    Ground,
    Bud(Bud),
    Arrow(Arrow),
    /// Whether it is sending a pulse now, and whether it will in the next generation.
    Junction {
        now: bool,
        next: bool,
    },
    /// A junction that is passing a pulse straight over, along one axis or both.
    Crossing {
        horizontal: bool,
        vertical: bool,
    },
}

/// A cell that is being built, named by the pulses and gaps that it has had since the pulse that
/// started it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bud {
    S,
    S0,
    S1,
    S00,
    S01,
    S10,
    S11,
    S000,
}

/// A pulse of one kind destroys an arrow of the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Ordinary,
    Special,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Arrow {
    pub(super) kind: Kind,
    pub(super) heading: Direction,
    pub(super) is_excited: bool,
}

impl Cell {
    pub(super) const QUIET_JUNCTION: Self = Self::Junction { now: false, next: false };

    pub(super) fn arrow(kind: Kind, heading: Direction, is_excited: bool) -> Self {
        Self::Arrow(Arrow { kind, heading, is_excited })
    }

    pub(super) fn of(state: u8) -> Self {
        let arrow = |kind, offset: u8| {
            Self::arrow(kind, Direction::ALL[usize::from(offset % 4)], offset >= 4)
        };
        match state {
            1..=8 => Self::Bud(Bud::ALL[usize::from(state - 1)]),
            9..=16 => arrow(Kind::Ordinary, state - 9),
            17..=24 => arrow(Kind::Special, state - 17),
            25..=28 => Self::Junction { now: state >= 27, next: matches!(state, 26 | 28) },
            29..=31 => Self::Crossing { horizontal: state != 30, vertical: state != 29 },
            _ => Self::Ground,
        }
    }

    pub(super) fn state(self) -> u8 {
        match self {
            Self::Ground => 0,
            Self::Bud(bud) => 1 + bud as u8,
            Self::Arrow(Arrow { kind, heading, is_excited }) => {
                9 + 8 * kind as u8 + 4 * u8::from(is_excited) + heading as u8
            }
            Self::Junction { now, next } => 25 + 2 * u8::from(now) + u8::from(next),
            // With nothing to pass on, a crossing is a junction like any other.
            Self::Crossing { horizontal: false, vertical: false } => Self::QUIET_JUNCTION.state(),
            Self::Crossing { horizontal, vertical } => {
                28 + u8::from(horizontal) + 2 * u8::from(vertical)
            }
        }
    }
}

impl Bud {
    const ALL: [Self; 8] =
        [Self::S, Self::S0, Self::S1, Self::S00, Self::S01, Self::S10, Self::S11, Self::S000];

    /// Von Neumann's tree of codes.
    pub(super) fn grown(self, has_pulse: bool) -> Cell {
        let ordinary = |heading| Cell::arrow(Kind::Ordinary, heading, false);
        let special = |heading| Cell::arrow(Kind::Special, heading, false);
        let (after_gap, after_pulse) = match self {
            Self::S => (Cell::Bud(Self::S0), Cell::Bud(Self::S1)),
            Self::S0 => (Cell::Bud(Self::S00), Cell::Bud(Self::S01)),
            Self::S1 => (Cell::Bud(Self::S10), Cell::Bud(Self::S11)),
            Self::S00 => (Cell::Bud(Self::S000), ordinary(Direction::West)),
            Self::S01 => (ordinary(Direction::South), special(Direction::East)),
            Self::S10 => (special(Direction::North), special(Direction::West)),
            Self::S11 => (special(Direction::South), Cell::QUIET_JUNCTION),
            Self::S000 => (ordinary(Direction::East), ordinary(Direction::North)),
        };
        if has_pulse { after_pulse } else { after_gap }
    }
}

impl Kind {
    pub(super) fn other(self) -> Self {
        match self {
            Self::Ordinary => Self::Special,
            Self::Special => Self::Ordinary,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_state_comes_back_from_its_cell() {
        for state in 0..32 {
            assert_eq!(Cell::of(state).state(), state);
        }
    }
}
