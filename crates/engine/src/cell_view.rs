//! What cells look like, whichever family steps them. Drawing, picking and export match on this.

use std::sync::Arc;

use crate::{Field, Grain, Grid, Lattice, Materials, OpenCells, Rule, Tint, Universe};

/// A world's cells, by what each of them holds.
#[derive(Clone, Copy, Debug)]
pub enum CellView<'a> {
    /// A numbered state, in a finite world. State 0 is empty.
    States(&'a Arc<Grid>),
    /// A numbered state, in an open world.
    OpenStates(&'a OpenCells),
    /// A value from 0 to 1.
    Scalar(&'a Field),
    /// A colour, and its brightness from 0 to 1.
    Colour(&'a Field, &'a Lattice<Tint>),
    /// A material, and the table that describes it.
    Material(&'a Lattice<Grain>, &'a Materials),
}

/// What each cell holds: a [`CellView`] without the cells, for where only the rule is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CellKind {
    /// A numbered state.
    States,
    /// A value from 0 to 1.
    Scalar,
    /// Red, green and blue.
    Colour,
    /// A material.
    Material,
}

impl Universe {
    /// The cells, for drawing them. Those of a formula are what it shows.
    pub fn view(&self) -> CellView<'_> {
        match self {
            Self::Finite(world) => CellView::States(world.cells()),
            Self::Open(world) => CellView::OpenStates(world.cells()),
            Self::Continuous(world) => CellView::Scalar(world.cells()),
            Self::Formula(world) => world.view(),
            Self::Elements(world) => CellView::Material(world.cells(), world.materials()),
        }
    }
}

impl Rule {
    /// What each cell holds under this rule.
    pub fn cell_kind(&self) -> CellKind {
        match self {
            Self::Life(_)
            | Self::NonTotalistic(_)
            | Self::Ranged(_)
            | Self::Emulated(_)
            | Self::Table(_) => CellKind::States,
            Self::Continuous(_) => CellKind::Scalar,
            Self::Elements(_) => CellKind::Material,
            Self::Formula(rule) => rule.picture_kind().0,
        }
    }
}
