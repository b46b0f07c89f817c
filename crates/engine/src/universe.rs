//! A world of any kind.

use glam::{I64Vec2, UVec3};

use crate::{
    Area, Boundary, Census, ContinuousWorld, Dimensions, ElementsWorld, Family, FormulaWorld,
    Grain, Grid, MemoryLimit, OpenCells, OpenWorld, Plane, Region, Rule, Size, World, WorldError,
};

/// A `match` on a universe, in which the families that are not life-like share the last arm.
macro_rules! by_kind {
    ($universe:expr, Finite($a:pat) => $finite:expr, Open($b:pat) => $open:expr, Dense($c:pat) => $dense:expr $(,)?) => {
        match $universe {
            Universe::Finite($a) => $finite,
            Universe::Open($b) => $open,
            Universe::Continuous($c) => $dense,
            Universe::Elements($c) => $dense,
            Universe::Formula($c) => $dense,
        }
    };
}

/// A world of any family, finite or open. A clone is a cheap snapshot.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Universe {
    /// Life-like, with a size and edges.
    Finite(World),
    /// Life-like, with neither.
    Open(OpenWorld),
    /// Lenia or SmoothLife.
    Continuous(ContinuousWorld),
    /// Sand, water and fire.
    Elements(ElementsWorld),
    /// Whatever a formula says.
    Formula(FormulaWorld),
}

impl Universe {
    /// The world, if it is life-like and finite.
    pub fn finite(&self) -> Option<&World> {
        let Self::Finite(world) = self else { return None };
        Some(world)
    }

    /// The world, if it is open.
    pub fn open(&self) -> Option<&OpenWorld> {
        let Self::Open(world) = self else { return None };
        Some(world)
    }

    /// The world, if it is continuous.
    pub fn continuous(&self) -> Option<&ContinuousWorld> {
        let Self::Continuous(world) = self else { return None };
        Some(world)
    }

    /// The world, if it is of elements.
    pub fn elements(&self) -> Option<&ElementsWorld> {
        let Self::Elements(world) = self else { return None };
        Some(world)
    }

    /// The world, if it is under a formula.
    pub fn formula(&self) -> Option<&FormulaWorld> {
        let Self::Formula(world) = self else { return None };
        Some(world)
    }

    /// The rule that makes the next generation.
    pub fn rule(&self) -> &Rule {
        by_kind!(self, Finite(world) => world.rule(), Open(world) => &world.rule, Dense(world) => &world.rule)
    }

    /// What lies beyond the edges.
    pub fn boundary(&self) -> Boundary {
        by_kind!(self, Finite(world) => world.boundary(), Open(world) => world.boundary(), Dense(world) => world.boundary)
    }

    /// The size, unless it is open.
    pub fn size(&self) -> Option<Size> {
        by_kind!(self, Finite(world) => Some(world.size()), Open(_) => None, Dense(world) => Some(world.size()))
    }

    /// Whether it is flat or solid.
    pub fn dimensions(&self) -> Dimensions {
        self.rule().dimensions()
    }

    /// How many steps have been taken.
    pub fn generation(&self) -> u64 {
        by_kind!(self, Finite(world) => world.generation, Open(world) => world.generation, Dense(world) => world.generation)
    }

    /// The same world, counted as `generation`.
    pub fn at_generation(self, generation: u64) -> Self {
        by_kind!(self,
            Finite(world) => world.at_generation(generation).into(),
            Open(world) => world.at_generation(generation).into(),
            Dense(world) => world.at_generation(generation).into(),
        )
    }

    /// The number of cells that are not empty.
    pub fn population(&self) -> u128 {
        if let Some(tally) = self.tally() {
            return tally.population.into();
        }
        by_kind!(self,
            Finite(world) => world.cells.population().into(),
            Open(world) => world.cells.population(),
            Dense(world) => world.population().into(),
        )
    }

    /// Whether HashLife can take it many generations at a time.
    pub fn can_leap(&self) -> bool {
        self.boundary() == Boundary::Open && self.rule().suits_hashlife()
    }

    /// Whether its cells are in the form that HashLife works on.
    pub fn is_tree(&self) -> bool {
        self.open().is_some_and(|world| world.cells.is_tree())
    }

    /// Puts the cells of a tree into blocks, unless those would be past its limit.
    pub fn flatten(&mut self) -> Result<(), WorldError> {
        if let Self::Open(world) = self {
            world.cells = OpenCells::Blocks(world.cells.to_blocks(world.limit)?);
        }
        Ok(())
    }

    /// The number of cells that it keeps in memory, empty or not, or would if it were no tree.
    pub fn volume(&self) -> u128 {
        by_kind!(self,
            Finite(world) => world.size().volume(),
            Open(world) => world.cells.block_count() * 64 * 64,
            Dense(world) => world.size().volume(),
        )
    }

    /// The memory that its cells take.
    pub fn bytes(&self) -> u128 {
        by_kind!(self,
            Finite(world) => Grid::bytes_for(world.size(), world.rule().states()),
            Open(world) => world.cells.bytes(),
            Dense(world) => world.bytes(),
        )
    }

    /// Where there can be cells, seen from the front.
    pub fn area(&self) -> Area {
        by_kind!(self, Finite(world) => world.size().region().into(), Open(world) => world.area(), Dense(world) => world.size().region().into())
    }

    /// Surveys the cells.
    pub fn census(&self) -> Census {
        match self {
            Self::Finite(world) => Census::of(&world.cells),
            Self::Open(world) => Census::of_open(&world.cells),
            Self::Continuous(world) => Census::of_field(&world.cells),
            Self::Formula(world) => world.census(),
            Self::Elements(world) => Census::of(&world.cells.occupied()).never_filling(),
        }
    }

    /// Whether `other` shares these very cells and any formula's picture of them, and so need not be compared.
    pub fn shares_cells_with(&self, other: &Self) -> bool {
        match self {
            Self::Finite(a) => other.finite().is_some_and(|b| a.cells.is_shared_with(&b.cells)),
            Self::Open(a) => other.open().is_some_and(|b| a.cells.is_shared_with(&b.cells)),
            Self::Continuous(a) => {
                other.continuous().is_some_and(|b| a.cells.is_shared_with(&b.cells))
            }
            Self::Formula(a) => other.formula().is_some_and(|b| a.looks_as(b)),
            Self::Elements(a) => other.elements().is_some_and(|b| a.cells.is_shared_with(&b.cells)),
        }
    }

    /// Changes the rule and keeps the cells. Those that have faded past its last state are gone.
    /// Materials are matched by name.
    pub fn set_rule(&mut self, rule: Rule, limit: MemoryLimit) -> Result<(), WorldError> {
        if let (Self::Elements(world), Some(materials)) = (&*self, rule.materials()) {
            let cells = materials.translated(&world.cells, world.materials())?;
            *self = Self::from(ElementsWorld::new(rule, world.boundary, cells)?)
                .at_generation(world.generation);
            return Ok(());
        }
        by_kind!(self,
            Finite(world) => world.set_rule(rule, limit),
            Open(world) => world.set_rule(rule),
            Dense(world) => world.set_rule(rule, limit),
        )
    }

    /// Changes the boundary, and keeps the cells. A world neither gains a size by this nor loses one.
    pub fn set_boundary(&mut self, boundary: Boundary) -> Result<(), WorldError> {
        by_kind!(self,
            Finite(world) => world.set_boundary(boundary),
            Open(world) => world.set_boundary(boundary),
            Dense(world) => world.set_boundary(boundary),
        )
    }

    /// Changes the size about the middle of the world, and returns how many cells that cut off. An
    /// open world becomes a torus about the middle of its cells.
    pub fn crop(&mut self, size: Size, limit: MemoryLimit) -> Result<u128, WorldError> {
        // What a formula does not show is lost too.
        let count = |world: &Self| {
            world
                .formula()
                .map_or_else(|| world.population(), |it| it.cells().stirred().count() as u128)
        };
        let before = count(self);
        by_kind!(self,
            Finite(world) => world.crop(size, limit)?,
            Open(world) => *self = world.enclosed(size, Boundary::Torus)?.into(),
            Dense(world) => world.reframe(size, false, limit)?,
        );
        Ok(before - count(self))
    }

    /// Rolls a continuous torus whose cells lie across a seam, so that their centre of mass is in its
    /// middle. A new size or a wall would otherwise tear a creature apart.
    pub fn clear_seams(&mut self) {
        if let Self::Continuous(world) = self
            && world.boundary == Boundary::Torus
            && let census = Census::of_field(&world.cells)
            && let (Some(spread), Some(bounds)) = (census.spread(), census.bounds())
            && (0..world.size().dimensions().axes())
                .any(|axis| bounds.extent[axis] == world.size().extent()[axis])
        {
            let shift = (world.size().region().middle() - spread.centre).round();
            world.cells = world.cells.rolled(shift.as_i64vec3()).into();
        }
    }

    /// Changes the size and centres the cells, unless they would not fit, when it returns `false`. An
    /// open world becomes a torus.
    pub fn resize(&mut self, size: Size, limit: MemoryLimit) -> Result<bool, WorldError> {
        let mut resized = self.clone();
        resized.clear_seams();
        let needed = match &resized {
            Self::Formula(world) => {
                world.cells().bounds().unwrap_or(Region::of_cell(UVec3::ZERO)).extent.into()
            }
            world => {
                let census = world.census();
                let depth = census.bounds().map_or(1, |bounds| bounds.extent.z);
                census.area().unwrap_or_default().extent.extend(depth.into())
            }
        };
        if needed.cmpgt(size.extent().as_i64vec3()).any() {
            return Ok(false);
        }
        by_kind!(&mut resized,
            Finite(world) => world.resize(size, limit)?,
            Open(_) => _ = resized.crop(size, limit)?,
            Dense(world) => world.reframe(size, true, limit)?,
        );
        *self = resized;
        Ok(true)
    }

    /// The state of `cell` in the first layer. It is 0 outside the world, and 1 for any continuous cell that is not empty.
    pub fn get(&self, cell: I64Vec2) -> u8 {
        match self {
            Self::Finite(world) => Area::of_cell(cell)
                .within(world.size())
                .map_or(0, |cell| world.cells.get(cell.corner)),
            Self::Open(world) => world.cells.get(cell),
            Self::Continuous(world) => (world.cells.get_or_empty(cell.extend(0)) > 0.0).into(),
            Self::Formula(world) => Area::of_cell(cell)
                .within(world.size())
                .map_or(0, |cell| world.cells().reader(0)(cell.corner).ceil() as u8),
            Self::Elements(world) => world.cells.get_or_empty(cell.extend(0)).stuff().number(),
        }
    }

    /// The life-like cells of `area` in the first layer, moved so that its corner is at the origin.
    pub fn cut_out(&self, area: Area, limit: MemoryLimit) -> Result<Plane, WorldError> {
        match self {
            Self::Finite(world) => {
                let part = area.intersection(self.area());
                Plane::sketched(world.rule().states(), limit, |sketch| {
                    if let Some(region) = part.within(world.size()) {
                        sketch.lay_grid(&world.cells, region, part.corner - area.corner);
                    }
                })
            }
            Self::Open(world) => world
                .cells
                .cut_out(area, if self.is_tree() { limit.min(world.limit) } else { limit }),
            Self::Continuous(_) | Self::Elements(_) | Self::Formula(_) => Err(self.not_life_like()),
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
            Self::Open(world) => world.fill(&inside().collect::<Vec<_>>(), state)?,
            Self::Formula(world) => {
                let cells = areas.iter().flat_map(|area| area.cells()).map(|cell| cell.extend(0));
                world.paint(
                    cells,
                    (state > 0).then(|| (world.formula().inked_channel(), state.into())),
                )
            }
            Self::Elements(world) => inside().for_each(|area| {
                world.draw(area, |place, cell| {
                    *cell = Grain::at(state.into(), place.as_uvec2().extend(0))
                })
            }),
            Self::Continuous(world) => {
                areas.iter().for_each(|&area| world.draw(area, |_, cell| *cell = state.into()))
            }
        }
        Ok(())
    }

    /// As [`fill`](Self::fill), for boxes of a finite world of any depth. Of a continuous cell, `state` is the value.
    pub fn sculpt(&mut self, regions: &[Region], state: u8) -> Result<(), WorldError> {
        self.check_state(state)?;
        let extent = self.size().ok_or(WorldError::NotFinite)?.extent();
        let inside = regions.iter().map(|region| Region {
            corner: region.corner,
            extent: region.end().min(extent).saturating_sub(region.corner),
        });
        let inside = inside.filter(|region| region.extent.min_element() > 0);
        match self {
            Self::Finite(world) => {
                world.draw(|grid| inside.for_each(|region| grid.fill(region, state)))
            }
            Self::Continuous(world) => {
                let cells = world.cells_mut();
                inside.flat_map(Region::cells).for_each(|cell| *cells.get_mut(cell) = state.into());
            }
            Self::Formula(world) => {
                let cells = inside.flat_map(Region::cells).map(Into::into);
                world.paint(
                    cells,
                    (state > 0).then(|| (world.formula().inked_channel(), state.into())),
                )
            }
            Self::Elements(world) => world.pour(regions, state.into(), 1.0)?,
            Self::Open(_) => {}
        }
        Ok(())
    }

    /// Lays the cells of `from` in another finite world of this family down with their corner at `to`.
    /// Empty ones erase nothing, and states that the rule lacks are left out.
    pub fn stamp(&mut self, other: &Self, from: Region, to: UVec3) -> Result<(), WorldError> {
        let size = self.size().ok_or(WorldError::NotFinite)?;
        if (to + from.extent).cmpgt(size.extent()).any() {
            let cells = Size::clamped(from.extent, other.dimensions());
            return Err(WorldError::CellsDoNotFit { cells, size });
        }
        match (self, other) {
            (Self::Finite(world), Self::Finite(other)) => {
                let cells = other.cells.with_states(world.rule().states());
                world.draw(|grid| grid.copy_from(&cells, from, to));
            }
            (Self::Continuous(world), Self::Continuous(other)) => {
                world.stamp(&other.cells, from, to)
            }
            (Self::Formula(world), Self::Formula(other)) => world.stamp(other, from, to.into()),
            (Self::Elements(world), Self::Elements(other)) => {
                let cells = world.materials().translated(&other.cells, other.materials())?;
                world.stamp(&cells, from, to);
            }
            (
                world @ (Self::Finite(_)
                | Self::Open(_)
                | Self::Continuous(_)
                | Self::Elements(_)
                | Self::Formula(_)),
                other,
            ) => {
                world.rule().check_family(other.rule().family())?;
                return Err(WorldError::NotFinite);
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
            Self::Open(world) => world.lay(cells, shift)?,
            Self::Continuous(_) | Self::Elements(_) | Self::Formula(_) => {
                return Err(self.not_life_like());
            }
        }
        Ok(())
    }

    fn not_life_like(&self) -> WorldError {
        WorldError::FamiliesDiffer { cells: Family::LifeLike, rule: self.rule().family() }
    }

    fn check_state(&self, state: u8) -> Result<(), WorldError> {
        let is_known = match self.rule().materials() {
            Some(table) => table.has(state.into()),
            None => u16::from(state) < self.rule().states(),
        };
        if is_known { Ok(()) } else { Err(WorldError::StateTooHigh { rule: self.rule().clone() }) }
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

impl From<ContinuousWorld> for Universe {
    fn from(world: ContinuousWorld) -> Self {
        Self::Continuous(world)
    }
}

impl From<ElementsWorld> for Universe {
    fn from(world: ElementsWorld) -> Self {
        Self::Elements(world)
    }
}

impl From<FormulaWorld> for Universe {
    fn from(world: FormulaWorld) -> Self {
        Self::Formula(world)
    }
}
