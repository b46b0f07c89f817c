//! The cells of an open world, in either of the forms that it is stepped in.

use std::sync::Arc;

use glam::{I64Vec2, I64Vec3, i64vec2};
use rand_pcg::rand_core::Rng;

use crate::{
    Area, Dimensions, Grid, MemoryLimit, Plane, Size, Tree, WorldError, noise::generator,
    planes_for,
};

/// The state of every cell of an endless plane. A clone is cheap, and equal cells are equal in either form.
#[derive(Clone, Debug, Eq)]
pub enum OpenCells {
    /// For stepping one generation after another.
    Blocks(Arc<Plane>),
    /// For HashLife, and for patterns that are too large for blocks.
    Tree(Arc<Tree>),
}

macro_rules! in_either_form {
    ($cells:expr, $inner:pat => $result:expr) => {
        match $cells {
            OpenCells::Blocks($inner) => $result,
            OpenCells::Tree($inner) => $result,
        }
    };
}

impl OpenCells {
    pub fn is_tree(&self) -> bool {
        matches!(self, Self::Tree(_))
    }

    /// The state of `cell`.
    pub fn get(&self, cell: I64Vec2) -> u8 {
        in_either_form!(self, cells => cells.get(cell))
    }

    /// The number of cells that are not empty.
    pub fn population(&self) -> u128 {
        match self {
            Self::Blocks(cells) => cells.population().into(),
            Self::Tree(cells) => cells.population(),
        }
    }

    /// The smallest box around the cells, unless there are none.
    pub fn bounds(&self) -> Option<Area> {
        in_either_form!(self, cells => cells.bounds())
    }

    /// The number of blocks of 64 by 64 that have cells.
    pub fn block_count(&self) -> u128 {
        match self {
            Self::Blocks(cells) => cells.block_count() as u128,
            Self::Tree(cells) => cells.block_count(),
        }
    }

    /// The memory that they take.
    pub fn bytes(&self) -> u128 {
        in_either_form!(self, cells => cells.bytes())
    }

    /// The highest state that any cell has.
    pub fn highest_state(&self) -> u8 {
        in_either_form!(self, cells => cells.highest_state())
    }

    pub(crate) fn planes(&self) -> usize {
        match self {
            Self::Blocks(cells) => cells.planes,
            Self::Tree(cells) => cells.planes(),
        }
    }

    pub(crate) fn is_shared_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Blocks(own), Self::Blocks(other)) => Arc::ptr_eq(own, other),
            (Self::Tree(own), Self::Tree(other)) => Arc::ptr_eq(own, other),
            _ => false,
        }
    }

    /// The cells in blocks, unless those would be past `limit`.
    pub fn to_blocks(&self, limit: MemoryLimit) -> Result<Arc<Plane>, WorldError> {
        match self {
            Self::Blocks(cells) => Ok(cells.clone()),
            Self::Tree(cells) => Ok(cells.to_plane(Plane::WHOLE, I64Vec2::ZERO, limit)?.into()),
        }
    }

    /// The cells as a tree.
    pub fn to_tree(&self) -> Result<Arc<Tree>, WorldError> {
        match self {
            Self::Blocks(cells) => Ok(Tree::of(cells, cells.room())?.into()),
            Self::Tree(cells) => Ok(cells.clone()),
        }
    }

    /// The cells of `area`, moved so that its corner is at the origin.
    pub(crate) fn cut_out(&self, area: Area, limit: MemoryLimit) -> Result<Plane, WorldError> {
        match self {
            Self::Blocks(cells) => cells.cut_out(area, limit),
            Self::Tree(cells) => cells.to_plane(area, -area.corner, limit),
        }
    }

    /// The same with room for exactly `states`. Cells in a later state are left empty.
    pub(crate) fn with_states(&self, states: u16) -> Result<Self, WorldError> {
        if self.planes() == planes_for(states) && u16::from(self.highest_state()) < states {
            return Ok(self.clone());
        }
        Ok(in_either_form!(self, cells => cells.with_states(states)?.into()))
    }

    /// The same with cells of odd states alive, and the rest empty.
    pub(crate) fn odd_cells(&self) -> Result<Self, WorldError> {
        Ok(in_either_form!(self, cells => cells.odd_cells()?.into()))
    }

    /// As [`Plane::lay_on`].
    pub fn lay_on(&self, grid: &mut Grid, shift: I64Vec3) {
        in_either_form!(self, cells => cells.lay_on(grid, shift))
    }

    /// As [`Plane::to_grid`].
    pub fn to_grid(&self, corner: I64Vec2, size: Size, shrink: u32) -> Grid {
        let tree = match self {
            Self::Blocks(cells) => return cells.to_grid(corner, size, shrink),
            Self::Tree(tree) => tree,
        };
        let mut grid = Grid::empty(Size::clamped(size.extent(), Dimensions::Two), tree.planes());
        match shrink {
            0 => tree.lay_on(&mut grid, -corner.extend(0)),
            _ => tree.shrink_onto(&mut grid, corner, shrink),
        }
        grid
    }

    /// So many places near the cells, if there are any cells. They are the same every time.
    pub fn some_places(&self, count: u32) -> impl Iterator<Item = I64Vec2> {
        let mut random = generator(0);
        (0..if self.block_count() > 0 { count } else { 0 }).map(move |_| {
            let bits = random.next_u64();
            let within = i64vec2(bits as i64 & 63, bits as i64 >> 6 & 63);
            match self {
                Self::Blocks(cells) => {
                    cells.keys[((bits >> 12) % cells.keys.len() as u64) as usize].corner() + within
                }
                Self::Tree(tree) => {
                    tree.some_leaf(u128::from(random.next_u64()) << 52 | u128::from(bits >> 12))
                        + within / 4
                }
            }
        })
    }
}

impl PartialEq for OpenCells {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Blocks(own), Self::Blocks(other)) => own == other,
            (Self::Tree(own), Self::Tree(other)) => own == other,
            _ => {
                (self.population(), self.bounds()) == (other.population(), other.bounds())
                    && self.to_tree() == other.to_tree()
            }
        }
    }
}

impl From<Plane> for OpenCells {
    fn from(cells: Plane) -> Self {
        Self::Blocks(cells.into())
    }
}

impl From<Tree> for OpenCells {
    fn from(cells: Tree) -> Self {
        Self::Tree(cells.into())
    }
}
