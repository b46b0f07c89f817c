//! A world with no edges.

use glam::I64Vec2;

use crate::{
    Area, Boundary, Corridor, Dimensions, Grid, MemoryLimit, OpenCells, Plane, Rule, Size, Sketch,
    World, WorldError, grid::planes_for,
};

/// Cells on an endless plane under a 2D rule, at some generation. A clone is a cheap snapshot.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OpenWorld {
    pub(crate) rule: Rule,
    pub(crate) cells: OpenCells,
    /// The part of the plane that it is kept to, if any.
    pub(crate) corridor: Option<Corridor>,
    pub(crate) generation: u64,
    pub(crate) limit: MemoryLimit,
}

impl OpenWorld {
    /// A world at generation 0, which will never grow past `limit`.
    pub fn new(rule: Rule, cells: OpenCells, limit: MemoryLimit) -> Result<Self, WorldError> {
        if 1 << cells.planes() > rule.states() && u16::from(cells.highest_state()) >= rule.states()
        {
            return Err(WorldError::StateTooHigh { rule });
        }
        let mut world = Self { rule: rule.clone(), cells, corridor: None, generation: 0, limit };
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

    pub fn cells(&self) -> &OpenCells {
        &self.cells
    }

    /// The most memory that its cells may take.
    pub fn limit(&self) -> MemoryLimit {
        self.limit
    }

    pub(crate) fn boundary(&self) -> Boundary {
        self.corridor.map_or(Boundary::Open, Boundary::Corridor)
    }

    /// Where there can be cells.
    pub(crate) fn area(&self) -> Area {
        self.corridor.map_or(Plane::WHOLE, Corridor::area)
    }

    pub(crate) fn set_boundary(&mut self, boundary: Boundary) -> Result<(), WorldError> {
        boundary.is_open().then_some(()).ok_or(WorldError::NotFinite)?;
        self.rule.check_boundary(boundary)?;
        if let Some((corridor, bounds)) = boundary.corridor().zip(self.cells.bounds())
            && bounds.intersection(corridor.area()) != bounds
        {
            return Err(WorldError::OutsideCorridor(corridor));
        }
        self.corridor = boundary.corridor();
        Ok(())
    }

    pub(crate) fn set_rule(&mut self, rule: Rule) -> Result<(), WorldError> {
        rule.check_family(crate::Family::LifeLike)?;
        if rule.dimensions() == Dimensions::Three {
            return Err(WorldError::TwistIn3d { boundary: self.boundary() });
        }
        rule.check_boundary(self.boundary())?;
        match &self.cells {
            OpenCells::Tree(tree) if tree.bytes() > self.limit.bytes().into() => {
                return Err(WorldError::OpenPastLimit { limit: self.limit });
            }
            OpenCells::Tree(_) if rule.suits_hashlife() => {}
            cells => Plane::admit(cells.block_count(), rule.states(), self.limit)?,
        }
        if self.rule.loses_marks_under(&rule) {
            self.cells = self.cells.odd_cells()?;
        }
        if rule.states() < self.rule.states() || planes_for(rule.states()) != self.cells.planes() {
            self.cells = self.cells.with_states(rule.states())?;
        }
        self.rule = rule;
        Ok(())
    }

    /// Sets every cell of `areas`, which must be in the world, to `state`.
    pub(crate) fn fill(&mut self, areas: &[Area], state: u8) -> Result<(), WorldError> {
        self.cells = match &self.cells {
            OpenCells::Tree(tree) => tree.filled(areas, state)?.into(),
            OpenCells::Blocks(cells) => {
                self.drawn_on(cells, |sketch| areas.iter().for_each(|&it| sketch.fill(it, state)))?
            }
        };
        Ok(())
    }

    /// Lays down those of `cells` that are in the world when they are moved by `shift`.
    pub(crate) fn lay(&mut self, cells: &Plane, shift: I64Vec2) -> Result<(), WorldError> {
        let part = self.corridor.map_or(Plane::WHOLE, |corridor| corridor.area().moved(-shift));
        self.cells = match &self.cells {
            OpenCells::Tree(tree) if self.corridor.is_none() => tree.overlaid(cells, shift)?.into(),
            own => {
                self.drawn_on(&*own.to_blocks(self.limit)?, |it| it.lay_part(cells, part, shift))?
            }
        };
        Ok(())
    }

    fn drawn_on(&self, cells: &Plane, draw: impl Fn(&mut Sketch)) -> Result<OpenCells, WorldError> {
        let both = |sketch: &mut Sketch| {
            sketch.lay(cells, I64Vec2::ZERO);
            draw(sketch);
        };
        Plane::sketched(self.rule.states(), self.limit, both).map(OpenCells::from)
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
