//! A world with no edges.

use std::sync::Arc;

use crate::{
    Boundary, Dimensions, Grid, MemoryLimit, Plane, Rule, Size, Sketch, World, WorldError,
    grid::planes_for,
};

/// Cells on an endless plane under a 2D rule, at some generation. A clone is a cheap snapshot.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OpenWorld {
    pub(crate) rule: Rule,
    pub(crate) cells: Arc<Plane>,
    pub(crate) generation: u64,
    pub(crate) limit: MemoryLimit,
}

impl OpenWorld {
    /// A world at generation 0, which will never grow past `limit`.
    pub fn new(rule: Rule, cells: Arc<Plane>, limit: MemoryLimit) -> Result<Self, WorldError> {
        if cells.room() > rule.states() && u16::from(cells.highest_state()) >= rule.states() {
            return Err(WorldError::StateTooHigh { rule });
        }
        let mut world = Self { rule: rule.clone(), cells, generation: 0, limit };
        world.set_rule(rule)?;
        Ok(world)
    }

    /// The cells of `world` at the same coordinates, with its edges gone.
    pub fn of(world: &World, limit: MemoryLimit) -> Result<Self, WorldError> {
        Boundary::Open.check_size(world.size())?;
        let whole = |sketch: &mut Sketch| {
            sketch.lay_grid(world.cells(), world.size().region(), Default::default())
        };
        let cells = Plane::sketched(world.rule().states(), limit, whole)?;
        Ok(Self::new(world.rule().clone(), cells.into(), limit)?.at_generation(world.generation()))
    }

    /// The same world, counted as `generation`.
    pub fn at_generation(self, generation: u64) -> Self {
        Self { generation, ..self }
    }

    pub fn cells(&self) -> &Arc<Plane> {
        &self.cells
    }

    pub(crate) fn set_rule(&mut self, rule: Rule) -> Result<(), WorldError> {
        rule.check_family(crate::Family::LifeLike)?;
        if rule.dimensions() == Dimensions::Three {
            return Err(WorldError::TwistIn3d { boundary: Boundary::Open });
        }
        rule.check_boundary(Boundary::Open)?;
        Plane::admit(self.cells.block_count() as u128, rule.states(), self.limit)?;
        if rule.states() < self.rule.states() || planes_for(rule.states()) != self.cells.planes {
            self.cells = Arc::new(self.cells.with_states(rule.states())?);
        }
        self.rule = rule;
        Ok(())
    }

    /// Draws over the cells, as [`Plane::sketched`] does.
    pub(crate) fn draw(&mut self, draw: impl Fn(&mut Sketch)) -> Result<(), WorldError> {
        self.cells = Arc::new(Plane::sketched(self.rule.states(), self.limit, |sketch| {
            sketch.lay(&self.cells, Default::default());
            draw(sketch);
        })?);
        Ok(())
    }

    /// A finite world with the cells centred in it. Those that it has no room for are left out.
    pub fn enclosed(&self, size: Size, boundary: Boundary) -> Result<World, WorldError> {
        self.rule.check_size(size)?;
        let mut grid = Grid::for_rule(size, &self.rule, self.limit)?;
        let bounds = self.cells.bounds().unwrap_or_default();
        let corner = (size.extent().truncate().as_i64vec2() - bounds.extent) / 2;
        self.cells.lay_on(&mut grid, (corner - bounds.corner).extend(0));
        Ok(World::new(self.rule.clone(), boundary, grid)?.at_generation(self.generation))
    }
}
