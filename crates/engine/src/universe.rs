//! A world of any kind.

use std::sync::Arc;

use glam::I64Vec2;

use crate::{
    Area, Boundary, Census, Dimensions, Grid, MemoryLimit, OpenWorld, Plane, Rule, Size, World,
    WorldError,
};

/// A finite world or an open one. A clone is a cheap snapshot.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Universe {
    /// With a size and edges.
    Finite(World),
    /// With neither.
    Open(OpenWorld),
}

impl Universe {
    /// The world, if it is finite.
    pub fn finite(&self) -> Option<&World> {
        let Self::Finite(world) = self else { return None };
        Some(world)
    }

    /// The world, if it is open.
    pub fn open(&self) -> Option<&OpenWorld> {
        let Self::Open(world) = self else { return None };
        Some(world)
    }

    /// The rule that makes the next generation.
    pub fn rule(&self) -> &Rule {
        match self {
            Self::Finite(world) => world.rule(),
            Self::Open(world) => &world.rule,
        }
    }

    /// What lies beyond the edges.
    pub fn boundary(&self) -> Boundary {
        self.finite().map_or(Boundary::Open, World::boundary)
    }

    /// The size, unless it is open.
    pub fn size(&self) -> Option<Size> {
        self.finite().map(World::size)
    }

    /// Whether it is flat or solid.
    pub fn dimensions(&self) -> Dimensions {
        self.rule().dimensions()
    }

    /// How many steps have been taken.
    pub fn generation(&self) -> u64 {
        match self {
            Self::Finite(world) => world.generation,
            Self::Open(world) => world.generation,
        }
    }

    /// The same world, counted as `generation`.
    pub fn at_generation(self, generation: u64) -> Self {
        match self {
            Self::Finite(world) => world.at_generation(generation).into(),
            Self::Open(world) => world.at_generation(generation).into(),
        }
    }

    /// The number of cells that are not empty.
    pub fn population(&self) -> u64 {
        match self {
            Self::Finite(world) => world.cells.population(),
            Self::Open(world) => world.cells.population(),
        }
    }

    /// The number of cells that it keeps in memory, empty or not.
    pub fn volume(&self) -> u128 {
        match self {
            Self::Finite(world) => world.size().volume(),
            Self::Open(world) => world.cells.block_count() as u128 * 64 * 64,
        }
    }

    /// The memory that its cells take.
    pub fn bytes(&self) -> u128 {
        match self {
            Self::Finite(world) => Grid::bytes_for(world.size(), world.rule().states()),
            Self::Open(world) => world.cells.bytes(),
        }
    }

    /// Where there can be cells, seen from the front.
    pub fn area(&self) -> Area {
        self.size().map_or(Plane::WHOLE, |size| size.region().into())
    }

    /// Surveys the cells.
    pub fn census(&self) -> Census {
        match self {
            Self::Finite(world) => Census::of(&world.cells),
            Self::Open(world) => Census::of_plane(&world.cells),
        }
    }

    /// Whether `other` shares these very cells, and so need not be compared with them.
    pub fn shares_cells_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Finite(a), Self::Finite(b)) => Arc::ptr_eq(&a.cells, &b.cells),
            (Self::Open(a), Self::Open(b)) => Arc::ptr_eq(&a.cells, &b.cells),
            _ => false,
        }
    }

    /// Changes the rule and keeps the cells. Those that have faded past its last state are gone.
    pub fn set_rule(&mut self, rule: Rule, limit: MemoryLimit) -> Result<(), WorldError> {
        match self {
            Self::Finite(world) => world.set_rule(rule, limit),
            Self::Open(world) => world.set_rule(rule),
        }
    }

    /// The state of `cell` in the first layer. It is 0 outside the world.
    pub fn get(&self, cell: I64Vec2) -> u8 {
        match self {
            Self::Finite(world) => Area::of_cell(cell)
                .within(world.size())
                .map_or(0, |cell| world.cells.get(cell.corner)),
            Self::Open(world) => world.cells.get(cell),
        }
    }

    /// The cells of `area` in the first layer, moved so that its corner is at the origin.
    pub fn cut_out(&self, area: Area, limit: MemoryLimit) -> Result<Plane, WorldError> {
        match self {
            Self::Finite(world) => {
                let part = area.intersection(self.area());
                Plane::sketched(world.rule().states(), limit, |sketch| {
                    let region = part.within(world.size());
                    region.into_iter().for_each(|region| {
                        sketch.lay_grid(&world.cells, region, part.corner - area.corner)
                    });
                })
            }
            Self::Open(world) => world.cells.cut_out(area, limit),
        }
    }

    /// Sets the cells of `areas` that are in the world to `state`.
    pub fn fill(&mut self, areas: &[Area], state: u8) -> Result<(), WorldError> {
        self.check_state(state)?;
        let whole = self.area();
        let inside = || areas.iter().map(|area| area.intersection(whole));
        match self {
            Self::Finite(world) => {
                let size = world.size();
                let regions = inside().filter_map(|area| area.within(size));
                world.draw(|grid| regions.for_each(|region| grid.fill(region, state)));
            }
            Self::Open(world) => {
                world.draw(|sketch| inside().for_each(|area| sketch.fill(area, state)))?
            }
        }
        Ok(())
    }

    /// Lays `cells` down, moved by `shift`. Empty ones erase nothing, and any that miss a finite
    /// world are left out.
    pub fn lay(&mut self, cells: &Plane, shift: I64Vec2) -> Result<(), WorldError> {
        self.check_state(cells.highest_state())?;
        match self {
            Self::Finite(world) => world.draw(|grid| cells.lay_on(grid, shift.extend(0))),
            Self::Open(world) => world.draw(|sketch| sketch.lay(cells, shift))?,
        }
        Ok(())
    }

    fn check_state(&self, state: u8) -> Result<(), WorldError> {
        match u16::from(state) < self.rule().states() {
            true => Ok(()),
            false => Err(WorldError::StateTooHigh { rule: self.rule().clone() }),
        }
    }
}

impl From<World> for Universe {
    fn from(world: World) -> Self {
        Self::Finite(world)
    }
}

impl From<OpenWorld> for Universe {
    fn from(world: OpenWorld) -> Self {
        Self::Open(world)
    }
}
