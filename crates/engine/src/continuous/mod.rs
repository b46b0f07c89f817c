//! The continuous family, Lenia and SmoothLife: cells from 0 to 1 that sense weighted means of those around.

mod law;
mod painting;
pub(crate) mod plain;
mod response;
mod rule;
mod scaling;
mod spread;
#[cfg(test)]
mod tests;

pub use self::{
    law::{Core, Growth, Law, Lenia, Mix, SmoothLife},
    painting::Dab,
    response::Aspect,
    rule::ContinuousRule,
    spread::Spread,
};
pub(crate) use self::{
    plain::inspect,
    response::{Kernel, bytes_to_step},
};
use crate::{Cell, DenseWorld, Family, Grid, Lattice, Rule, WorldError};

/// A value from 0 to 1 for every cell.
pub type Field = Lattice<f32>;

impl Field {
    /// Where a cell must be solid or not, and no level has been chosen, it is solid above this value.
    pub const SOLID: f32 = 0.3;

    /// A live cell for each that is above `level`.
    pub fn above(&self, level: f32) -> Grid {
        self.marked(|value| value > level)
    }

    /// The sum of the cells.
    pub fn mass(&self) -> f64 {
        // Independent sums let the additions overlap.
        let mut sums = [0.0; 8];
        for cells in self.cells().chunks(sums.len()) {
            sums.iter_mut().zip(cells).for_each(|(sum, &cell)| *sum += f64::from(cell));
        }
        sums.iter().sum()
    }
}

/// A world under a [`ContinuousRule`].
pub type ContinuousWorld = DenseWorld<f32>;

/// A step takes smaller values to be 0. They are below the rounding of the sums, and would
/// dwindle into the subnormal numbers, which processors are slow at.
const FAINTEST: f32 = 1.0 / (1 << 24) as f32;

impl Cell for f32 {
    type Cache = ();

    /// Takes the larger, or a faint rim would erase what it is laid on.
    fn over(self, under: Self) -> Self {
        self.max(under)
    }

    fn check(cells: &[f32], rule: &Rule) -> Result<(), WorldError> {
        rule.check_family(Family::Continuous)?;
        match cells.iter().all(|value| (0.0..=1.0).contains(value)) {
            true => Ok(()),
            false => Err(WorldError::ValueOutOfRange),
        }
    }
}

impl ContinuousWorld {
    pub fn continuous_rule(&self) -> &ContinuousRule {
        self.rule.as_continuous().expect("its rule was checked to be continuous")
    }
}
