//! Cells that have been lifted out of a world.

use std::sync::Arc;

use bevy::math::{I64Vec2, Vec2Swizzles};
use cellarium_engine::{Area, MemoryLimit, Plane, Turn, Universe};

use crate::{problem::Problem, words};

/// A piece takes little more than the world that it came from, which has met the limit.
const ANY: MemoryLimit = MemoryLimit::from_bytes(u64::MAX);

/// A box of cells, with its corner at the origin. A clone is cheap.
#[derive(Clone, Debug)]
pub(crate) struct Piece {
    pub(crate) cells: Arc<Plane>,
    pub(crate) extent: I64Vec2,
}

impl Piece {
    pub(crate) fn cut_from(world: &Universe, area: Area) -> Result<Self, Problem> {
        Ok(Self { cells: world.cut_out(area, ANY)?.into(), extent: area.extent })
    }

    /// All the cells of a 2D world.
    pub(crate) fn of(world: &Universe) -> Result<Self, Problem> {
        let area = world.census().area().ok_or(Problem::new("this pattern has no cells"))?;
        if world.dimensions().axes() == 3 {
            return Err(Problem::new("these cells are 3D, and the world is 2D"));
        }
        Self::cut_from(world, area)
    }

    pub(super) fn turned(&self, turn: Turn) -> Result<Self, Problem> {
        Ok(Self {
            cells: self.cells.turned(turn, self.extent, ANY)?.into(),
            extent: turned_extent(self.extent, turn),
        })
    }

    /// Checks that it could be laid down somewhere in `world`.
    pub(super) fn check_fits(&self, world: &Universe) -> Result<(), Problem> {
        let (room, rule) = (world.area().extent, world.rule());
        if self.extent.cmpgt(room).any() {
            let (extent, room) = (words::extent(self.extent), words::extent(room));
            return Err(Problem::new(format!(
                "these cells span {extent}, and do not fit in {room}; make the world larger"
            )));
        }
        if u16::from(self.cells.highest_state()) >= rule.states() {
            return Err(Problem::new(format!(
                "these cells have fading states that {rule} lacks; give the rule more states"
            )));
        }
        Ok(())
    }
}

pub(super) fn turned_extent(extent: I64Vec2, turn: Turn) -> I64Vec2 {
    if turn == Turn::Clockwise { extent.yx() } else { extent }
}
