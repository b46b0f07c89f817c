//! Runs and boxes of cells, at coordinates that may be negative or very large.

use cellarium_engine::{
    Area, CellView, Dimensions, Grid, OpenCells, Plane, Region, Size, Universe,
};
use glam::{I64Vec3, UVec3};

/// A box of cells.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Span {
    pub(crate) corner: I64Vec3,
    pub(crate) extent: I64Vec3,
}

impl Span {
    pub(crate) fn end(self) -> I64Vec3 {
        self.corner.saturating_add(self.extent)
    }

    pub(crate) fn union(self, other: Self) -> Self {
        let corner = self.corner.min(other.corner);
        Self { corner, extent: self.end().max(other.end()).saturating_sub(corner) }
    }

    pub(crate) fn moved(self, by: I64Vec3) -> Self {
        Self { corner: self.corner.saturating_add(by), ..self }
    }

    /// The same cells in a finite world, which they must be known to fit.
    pub(crate) fn region(self) -> Region {
        Region { corner: self.corner.as_uvec3(), extent: self.extent.as_uvec3() }
    }

    pub(crate) fn area(self) -> Area {
        Area { corner: self.corner.truncate(), extent: self.extent.truncate() }
    }
}

impl From<Region> for Span {
    fn from(region: Region) -> Self {
        Self { corner: region.corner.as_i64vec3(), extent: region.extent.as_i64vec3() }
    }
}

impl From<Area> for Span {
    fn from(area: Area) -> Self {
        Self { corner: area.corner.extend(0), extent: area.extent.extend(1) }
    }
}

/// The size nearest to `extent`.
pub(crate) fn size_near(extent: I64Vec3, dimensions: Dimensions) -> Size {
    Size::clamped(extent.clamp(I64Vec3::ONE, UVec3::MAX.as_i64vec3()).as_uvec3(), dimensions)
}

/// Cells of one state, side by side.
#[derive(Clone, Copy)]
pub(crate) struct Run {
    pub(crate) cells: Span,
    pub(crate) state: u16,
}

/// Whatever takes runs, one after another.
pub(crate) type Visit<'a> = &'a mut dyn FnMut(Run);

impl Run {
    pub(crate) fn new(first: I64Vec3, length: i64, state: u16) -> Self {
        Self { cells: Span { corner: first, extent: I64Vec3::ONE.with_x(length) }, state }
    }

    pub(crate) fn moved(self, by: I64Vec3) -> Self {
        Self { cells: self.cells.moved(by), ..self }
    }

    /// Its cells, unless they are empty, in a finite world that they must be known to fit.
    pub(crate) fn live_cells(self) -> impl Iterator<Item = UVec3> {
        (self.state > 0).then(|| self.cells.region().cells()).into_iter().flatten()
    }

    /// Visits the cells of `world` that are not empty, in reading order.
    pub(crate) fn each_in(world: &Universe, visit: Visit) {
        match world.view() {
            CellView::States(cells) => Self::each_in_grid(cells, visit),
            CellView::OpenStates(OpenCells::Blocks(cells)) => Self::each_on_plane(cells, visit),
            CellView::OpenStates(OpenCells::Tree(_))
            | CellView::Scalar(_)
            | CellView::Colour(..)
            | CellView::Material(..) => {
                unreachable!("only states are written as runs, and a tree is flattened first")
            }
        }
    }

    pub(crate) fn each_on_plane(plane: &Plane, visit: Visit) {
        plane.runs(|first, length, state| {
            visit(Self::new(first.extend(0), length.into(), state.into()))
        });
    }

    pub(crate) fn each_in_grid(grid: &Grid, visit: Visit) {
        for row in grid.size().region().rows() {
            for first in (0..grid.size().extent().x).step_by(64).map(|x| row.with_x(x)) {
                let mut left = grid.occupied_bits(first);
                while left != 0 {
                    let cell = first + UVec3::X * left.trailing_zeros();
                    visit(Self::new(cell.as_i64vec3(), 1, grid.get(cell).into()));
                    left &= left - 1;
                }
            }
        }
    }
}

/// What some runs add up to.
#[derive(Clone, Copy, Default)]
pub(crate) struct Measure {
    /// The far corner of all of them, empty ones included.
    pub(crate) end: I64Vec3,
    /// The box around the cells that are not empty.
    pub(crate) live: Option<Span>,
    pub(crate) highest_state: u16,
}

impl Measure {
    pub(crate) fn add(&mut self, run: Run) {
        self.end = self.end.max(run.cells.end());
        self.highest_state = self.highest_state.max(run.state);
        if run.state > 0 {
            self.live = Some(self.live.map_or(run.cells, |live| live.union(run.cells)));
        }
    }
}
