//! Whether two generations of a world are the same, so that it must repeat from there on.

use std::hash::{BuildHasher, Hash};

use crate::{FormulaRule, OpenCells, Tally, Universe};

fn hash(cells: impl Hash) -> u64 {
    foldhash::quality::FixedState::default().hash_one(cells)
}

impl Universe {
    /// Whether the next step is the second of an alternating rule's two. An empty world stays empty under both.
    fn is_in_odd_phase(&self) -> bool {
        self.rule().alternates() && self.generation() % 2 == 1 && self.population() > 0
    }

    fn can_repeat(&self) -> bool {
        self.rule().as_formula().is_none_or(FormulaRule::can_repeat)
    }

    /// The hash of a `generation` of it that a device has tallied.
    pub(super) fn hash_of_tally(&self, generation: u64, tally: &Tally) -> u64 {
        let is_odd = self.rule().alternates() && generation % 2 == 1 && tally.population > 0;
        tally.hash ^ if self.can_repeat() { is_odd.into() } else { hash(generation) }
    }

    /// As [`has_cells_of`](Self::has_cells_of). Cells are fetched only if their hashes leave a doubt.
    pub(super) async fn proves_to_have_cells_of(&self, other: &Self) -> bool {
        if self.tally().zip(other.tally()).is_none_or(|(own, other)| own.hash == other.hash) {
            self.fetch().await;
            other.fetch().await;
        }
        self.has_cells_of(other)
    }

    pub(super) fn has_cells_of(&self, other: &Self) -> bool {
        let are_equal = match self {
            Self::Finite(a) => other.finite().is_some_and(|b| a.cells == b.cells),
            Self::Open(a) => other.open().is_some_and(|b| a.cells == b.cells),
            Self::Continuous(a) => other.continuous().is_some_and(|b| a.cells == b.cells),
            Self::Formula(a) => {
                other.formula().is_some_and(|b| self.can_repeat() && a.cells == b.cells)
            }
            // Moves are random, so equal cells prove nothing until the world is at rest.
            Self::Elements(a) => other
                .elements()
                .is_some_and(|b| (a.is_at_rest() || b.is_at_rest()) && a.cells == b.cells),
        };
        are_equal && self.is_in_odd_phase() == other.is_in_odd_phase()
    }

    pub(super) fn hash_of_cells(&self) -> u64 {
        match self {
            Self::Finite(world) => hash((world.cells(), self.is_in_odd_phase())),
            Self::Open(world) => match &world.cells {
                OpenCells::Blocks(cells) => hash((cells, self.is_in_odd_phase())),
                OpenCells::Tree(cells) => hash((cells, self.is_in_odd_phase())),
            },
            Self::Continuous(world) => hash(world.cells()),
            Self::Formula(world) if self.can_repeat() => hash(world.cells().bytes()),
            Self::Formula(world) => hash(world.generation),
            Self::Elements(world) => hash((!world.is_at_rest()).then_some(world.generation)),
        }
    }
}
