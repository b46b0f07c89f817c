//! A finite world.

use std::sync::Arc;

use crate::{
    Boundary, Census, Corridor, Dimensions, Family, Grid, MaterialFault, MemoryLimit, Region, Rule,
    Size, grid::planes_for, memory::in_units, remote::Stored,
};

/// Cells under a rule, at some generation.
///
/// A clone is a cheap snapshot: the cells are shared, and never change in place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct World {
    rule: Rule,
    boundary: Boundary,
    pub(crate) cells: Stored<Grid>,
    pub(crate) generation: u64,
}

const MORE_MEMORY: &str = match cfg!(target_family = "wasm") {
    true => "open it in the desktop app, which has more",
    false => "raise the limit with --max-memory",
};

/// Why a world can't be made or changed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum WorldError {
    /// The world is larger than is allowed.
    #[error(
        "a {size} world needs {}, past the memory limit of {limit}; \
         use a smaller size, or {MORE_MEMORY}",
        in_units(*needed)
    )]
    PastMemoryLimit {
        /// The size asked for.
        size: Size,
        /// The bytes that it needs.
        needed: u128,
        /// The limit in force.
        limit: MemoryLimit,
    },
    /// The world is allowed, but larger than the system can give.
    #[error("a {size} world needs {}, past the limit of this machine's memory", in_units(*needed))]
    OutOfMemory {
        /// The size asked for.
        size: Size,
        /// The bytes that it needs.
        needed: u128,
    },
    /// A 2D rule with a 3D size, or the reverse.
    #[error(
        "the rule {rule} is {}, but the size {size} is {}; give a {0} size, such as --size {}",
        rule.dimensions(),
        size.dimensions(),
        if rule.dimensions() == Dimensions::Two { "256x256" } else { "64x64x64" }
    )]
    DimensionsDiffer { rule: Rule, size: Size },
    /// Cells of one family under a rule of another.
    #[error(
        "these cells are {cells}, and the rule is {rule}; give a rule of their family, or other cells with --random"
    )]
    FamiliesDiffer {
        /// The family of the cells.
        cells: Family,
        /// The family of the rule.
        rule: Family,
    },
    /// A kernel that would meet itself.
    #[error(
        "the kernel is {width} cells across, wider than the {size} world; use a smaller R or a larger size"
    )]
    KernelTooWide {
        /// The cells along each side of the kernel.
        width: u32,
        /// The size of the world.
        size: Size,
    },
    /// A formula whose step would take too long.
    #[error(
        "in a {size} world this formula takes {:.0} billion operations a step, past the limit of {} billion; use a smaller size or shorter ranges",
        (*work as f64 / 1e9).ceil(), most / 1_000_000_000
    )]
    TooCostly { size: Size, work: u128, most: u128 },
    /// A formula that would take too long even to prepare.
    #[error(
        "in this world the formula is past the limit of {most} parts to a step; use fewer or smaller sums"
    )]
    TooIntricate { most: usize },
    /// A cell of a material that the table lacks.
    #[error("a cell is of a material that is not in the table")]
    UnknownStuff,
    /// A name that the table lacks.
    #[error(transparent)]
    Material(#[from] MaterialFault),
    /// A continuous cell that is not from 0 to 1.
    #[error("a continuous cell must be a number from 0 to 1")]
    ValueOutOfRange,
    /// A boundary that only flat worlds can have.
    #[error("{boundary} has no meaning in 3D; use torus, box, box-1, box-2 or loop")]
    TwistIn3d { boundary: Boundary },
    /// A sphere whose sides differ.
    #[error("a sphere joins its top to its left side, so it must be square, not {size}")]
    SphereNotSquare { size: Size },
    /// A boundary that has no meaning under the rule.
    #[error("the boundary `{boundary}` does not suit this rule: {reason}")]
    Unsuited {
        boundary: Boundary,
        /// Why not, and what would work.
        reason: &'static str,
    },
    /// The open boundary, where only a finite world will do.
    #[error("an open world has no size, and this needs a finite one")]
    NotFinite,
    /// An open world has more cells than are allowed.
    #[error("the cells need more than the memory limit of {limit}; {MORE_MEMORY}")]
    OpenPastLimit {
        /// The limit in force.
        limit: MemoryLimit,
    },
    /// An open world is allowed, but larger than the system can give.
    #[error("the cells need more than the limit of this machine's memory")]
    OpenOutOfMemory,
    /// A cell past [`Plane::REACH`](crate::Plane::REACH).
    #[error("a cell lies past the limit of 2^61 from the origin")]
    OutOfReach,
    /// A cell of an open world past the edge of its corridor.
    #[error(
        "some cells lie past the edges of the {0}, which runs through the origin; use a wider one"
    )]
    OutsideCorridor(Corridor),
    /// A world that HashLife was asked for, and can't run.
    #[error(
        "HashLife runs only in open space with no edges, and under rules on the nearest neighbours"
    )]
    UnsuitedToHashLife,
    /// A cell is in a state that the rule lacks.
    #[error("a cell has a state above {}, the last state of {rule}", rule.states() - 1)]
    StateTooHigh { rule: Rule },
    /// The cells are wider than the size asked for.
    #[error("the cells span {cells}, and do not fit in {size}")]
    CellsDoNotFit {
        /// The size of the box around the cells.
        cells: Size,
        /// The size asked for.
        size: Size,
    },
}

pub(crate) fn check_edges(rule: &Rule, boundary: Boundary, size: Size) -> Result<(), WorldError> {
    rule.check_edges(boundary, Some(size))?;
    if boundary.is_open() { Err(WorldError::NotFinite) } else { Ok(()) }
}

impl World {
    /// A world at generation 0.
    pub fn new(rule: Rule, boundary: Boundary, mut cells: Grid) -> Result<Self, WorldError> {
        rule.check_family(Family::LifeLike)?;
        rule.check_size(cells.size())?;
        check_edges(&rule, boundary, cells.size())?;
        if !cells.fits_states(rule.states()) {
            return Err(WorldError::StateTooHigh { rule });
        }
        if cells.planes().len() != planes_for(rule.states()) {
            cells = cells.with_states(rule.states());
        }
        Ok(Self { rule, boundary, cells: cells.into(), generation: 0 })
    }

    /// The rule of its next step.
    pub(crate) fn next_rule(&self) -> &Rule {
        self.rule().step_from(self.generation)
    }

    /// The same world, counted as `generation`.
    pub fn at_generation(self, generation: u64) -> Self {
        Self { generation, ..self }
    }

    /// The rule that makes the next generation.
    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// What lies beyond the edges.
    pub fn boundary(&self) -> Boundary {
        self.boundary
    }

    /// The size of the world.
    pub fn size(&self) -> Size {
        self.cells.size()
    }

    /// The cells, which are fetched if they are on a device.
    pub fn cells(&self) -> &Arc<Grid> {
        &self.cells
    }

    /// How many steps have been taken.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// Changes the rule and keeps the cells. Those that have faded past its last state are gone.
    pub(crate) fn set_rule(&mut self, rule: Rule, limit: MemoryLimit) -> Result<(), WorldError> {
        rule.check_family(Family::LifeLike)?;
        rule.check_size(self.size())?;
        rule.check_boundary(self.boundary)?;
        if self.rule.loses_marks_under(&rule) {
            limit.admit(self.size(), &rule)?;
            self.cells = self.cells.odd_cells(rule.states()).into();
        } else if rule.states() != self.rule.states() {
            limit.admit(self.size(), &rule)?;
            self.cells = self.cells.with_states(rule.states()).into();
        }
        self.rule = rule;
        Ok(())
    }

    /// Changes the boundary and keeps the cells.
    pub(crate) fn set_boundary(&mut self, boundary: Boundary) -> Result<(), WorldError> {
        check_edges(&self.rule, boundary, self.size())?;
        self.boundary = boundary;
        Ok(())
    }

    /// Changes the cells by `draw`, which must not replace the grid, or use a state that the rule lacks.
    pub(crate) fn draw(&mut self, draw: impl FnOnce(&mut Grid)) {
        draw(self.cells.make_mut());
    }

    /// Changes the size about the middle of the world.
    pub(crate) fn crop(&mut self, size: Size, limit: MemoryLimit) -> Result<(), WorldError> {
        self.rule.check_size(size)?;
        self.boundary.check_size(size)?;
        let mut cropped = Grid::for_rule(size, &self.rule, limit)?;
        let extent = size.extent().min(self.size().extent());
        let kept = Region { corner: (self.size().extent() - extent) / 2, extent };
        cropped.copy_from(&self.cells, kept, (size.extent() - extent) / 2);

        self.cells = cropped.into();
        Ok(())
    }

    /// Changes the size and centres the cells, unless they would not fit.
    pub(crate) fn resize(&mut self, size: Size, limit: MemoryLimit) -> Result<(), WorldError> {
        self.rule.check_size(size)?;
        self.boundary.check_size(size)?;
        let mut resized = Grid::for_rule(size, &self.rule, limit)?;
        if let Some(from) = Census::of(&self.cells).bounds() {
            let cells = Size::clamped(from.extent, size.dimensions());
            let to = size.centre(from.extent).ok_or(WorldError::CellsDoNotFit { cells, size })?;
            resized.copy_from(&self.cells, from, to.corner);
        }
        self.cells = resized.into();
        Ok(())
    }
}
