//! Cells that have been lifted out of a world.

use std::sync::Arc;

use cellarium_engine::{
    Area, Family, Field, FormulaWorld, Grain, Lattice, Materials, MemoryLimit, Plane, Turn,
    Universe,
};
use cellarium_formats::Part;
use glam::{I64Vec2, Vec2Swizzles};

use crate::{Problem, words};

/// A piece needs no limit, since it takes little more memory than the world that it came from.
const ANY: MemoryLimit = MemoryLimit::from_bytes(u64::MAX);

/// A box of cells, with its corner at the origin. A clone is cheap.
#[derive(Clone, Debug)]
pub struct Piece {
    pub cells: PieceCells,
    pub extent: I64Vec2,
}

#[derive(Clone, Debug, PartialEq)]
pub enum PieceCells {
    States(Arc<Plane>),
    /// With the radius of the rule that they lived under.
    Values(Arc<Field>, f64),
    /// With the table of materials that they refer to.
    Grains(Arc<Lattice<Grain>>, Materials),
    /// As a small world, whose formula names and shows them.
    Channels(FormulaWorld),
}

impl PieceCells {
    pub fn family(&self) -> Family {
        match self {
            Self::States(_) => Family::LifeLike,
            Self::Values(..) => Family::Continuous,
            Self::Grains(..) => Family::Elements,
            Self::Channels(_) => Family::Formula,
        }
    }

    pub(super) fn bytes(&self) -> u128 {
        match self {
            Self::States(cells) => cells.bytes(),
            Self::Values(cells, _) => cells.bytes().len() as u128,
            Self::Grains(cells, _) => cells.bytes().len() as u128,
            Self::Channels(world) => world.cells().bytes().len() as u128,
        }
    }

    fn turned(&self, turn: Turn, extent: I64Vec2) -> Result<Self, Problem> {
        Ok(match self {
            Self::States(cells) => Self::States(cells.turned(turn, extent, ANY)?.into()),
            Self::Values(cells, radius) => Self::Values(cells.turned(turn).into(), *radius),
            Self::Grains(cells, table) => Self::Grains(cells.turned(turn).into(), table.clone()),
            Self::Channels(world) => Self::Channels(world.turned(turn)),
        })
    }

    /// Whether `other` is a clone of these.
    pub fn is_shared_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::States(a), Self::States(b)) => Arc::ptr_eq(a, b),
            (Self::Values(a, _), Self::Values(b, _)) => Arc::ptr_eq(a, b),
            (Self::Grains(a, _), Self::Grains(b, _)) => Arc::ptr_eq(a, b),
            (Self::Channels(a), Self::Channels(b)) => Arc::ptr_eq(a.cells(), b.cells()),
            _ => false,
        }
    }

    /// As parts of a pattern. There are none if they are life-like.
    pub fn to_parts(&self) -> Vec<Part> {
        match self {
            Self::States(_) => Vec::new(),
            Self::Values(cells, _) => vec![Part::values(cells)],
            Self::Grains(cells, _) => vec![Part::grains(cells)],
            Self::Channels(world) => Part::of_channels(world, world.size().region(), false),
        }
    }
}

impl Piece {
    pub fn cut_from(world: &Universe, area: Area) -> Result<Self, Problem> {
        let cells = match world {
            Universe::Continuous(world) => PieceCells::Values(
                world.cut_out(area).into(),
                world.continuous_rule().law().radius(),
            ),
            Universe::Elements(world) => {
                PieceCells::Grains(world.cut_out(area).into(), world.materials().clone())
            }
            Universe::Formula(world) => PieceCells::Channels(world.cut_out(area)),
            Universe::Finite(_) | Universe::Open(_) => {
                PieceCells::States(world.cut_out(area, ANY)?.into())
            }
        };
        Ok(Self { cells, extent: area.extent })
    }

    /// All the cells of a 2D world.
    pub fn of(world: &Universe) -> Result<Self, Problem> {
        let area = world.census().area().ok_or(Problem::new("this pattern has no cells"))?;
        if world.dimensions().axes() == 3 {
            return Err(Problem::new("these cells are 3D, and the world is 2D"));
        }
        Self::cut_from(world, area)
    }

    pub(super) fn turned(&self, turn: Turn) -> Result<Self, Problem> {
        let cells = self.cells.turned(turn, self.extent)?;
        Ok(Self { cells, extent: turned_extent(self.extent, turn) })
    }

    /// Continuous cells turned by `degrees`, and scaled to the radius of `world`'s rule. Others are left as they are.
    pub(super) fn posed(&self, degrees: f32, world: &Universe) -> Self {
        let PieceCells::Values(cells, own) = &self.cells else { return self.clone() };
        let Some(world) = world.continuous() else { return self.clone() };
        let radius = world.continuous_rule().law().radius();
        // It is refused later if it is wider than the world, and need not grow much past that.
        let most =
            2.0 * world.size().extent().max_element() as f32 / self.extent.max_element() as f32;
        if degrees == 0.0 && radius == *own {
            return self.clone();
        }
        let cells = cells.transformed(degrees.to_radians(), ((radius / own) as f32).min(most));
        let extent = cells.size().extent().truncate().as_i64vec2();
        Self { extent, cells: PieceCells::Values(cells.into(), radius) }
    }

    /// Lays it down with its corner at `at`, once it is known to fit.
    pub(super) fn lay(&self, world: &mut Universe, at: I64Vec2) -> Result<(), Problem> {
        Ok(match (&self.cells, world) {
            (PieceCells::States(cells), world) => world.lay(cells, at),
            (PieceCells::Values(cells, _), Universe::Continuous(world)) => world.lay(cells, at),
            (PieceCells::Grains(cells, table), Universe::Elements(world)) => {
                world.lay(&world.materials().translated(cells, table)?, at)
            }
            (PieceCells::Channels(cells), Universe::Formula(world)) => {
                world.lay(cells, at);
                Ok(())
            }
            (cells, world) => world.rule().check_family(cells.family()),
        }?)
    }

    /// Checks that it could be laid down somewhere in `world`.
    pub fn check_fits(&self, world: &Universe) -> Result<(), Problem> {
        let (room, rule) = (world.area().extent, world.rule());
        let (own, family) = (self.cells.family(), rule.family());
        if own != family {
            return Err(Problem::new(format!("these cells are {own}, and this world is {family}")));
        }
        if self.extent.cmpgt(room).any() {
            let (extent, room) = (words::extent(self.extent), words::extent(room));
            return Err(Problem::new(format!(
                "these cells span {extent}, and do not fit in {room}; make the world larger"
            )));
        }
        if matches!(&self.cells, PieceCells::States(cells) if u16::from(cells.highest_state()) >= rule.states())
        {
            return Err(Problem::new(format!(
                "these cells have states that {rule} lacks; use a rule with more states"
            )));
        }
        Ok(())
    }
}

pub(super) fn turned_extent(extent: I64Vec2, turn: Turn) -> I64Vec2 {
    if turn == Turn::Clockwise { extent.yx() } else { extent }
}
