//! Finite worlds whose cells are more than a few bits.

mod lattice;

use std::{fmt::Debug, sync::Arc};

use bytemuck::Pod;
use glam::{I64Vec2, I64Vec3, UVec3};

pub use self::lattice::Lattice;
use crate::{
    Area, Boundary, Census, MemoryLimit, Region, Rule, Size, WorldError, remote::Stored,
    world::check_edges,
};

/// What a [`Lattice`] can hold. A cell whose bytes are all 0 is empty.
pub trait Cell: Pod + Default + PartialEq + Send + Sync {
    /// What one step keeps to speed up the next. Any edit clears it.
    type Cache: Clone + Debug + Default + Send + Sync;

    /// What is left when this is laid on `under`.
    fn over(self, under: Self) -> Self {
        if self == Self::default() { under } else { self }
    }

    /// Checks that `rule` is of the family, and could have `cells`.
    fn check(cells: &[Self], rule: &Rule) -> Result<(), WorldError>;
}

/// A [`Lattice`] under a rule, at some generation. A clone is a cheap snapshot.
#[derive(Clone, Debug)]
pub struct DenseWorld<C: Cell> {
    pub(crate) rule: Rule,
    pub(crate) boundary: Boundary,
    pub(crate) cells: Stored<Lattice<C>>,
    pub(crate) generation: u64,
    pub(crate) cache: C::Cache,
}

impl<C: Cell> PartialEq for DenseWorld<C> {
    fn eq(&self, other: &Self) -> bool {
        (&self.rule, self.boundary, self.generation, &self.cells)
            == (&other.rule, other.boundary, other.generation, &other.cells)
    }
}

impl<C: Cell> Eq for DenseWorld<C> {}

impl<C: Cell> DenseWorld<C> {
    /// A world at generation 0.
    pub fn new(rule: Rule, boundary: Boundary, cells: Lattice<C>) -> Result<Self, WorldError> {
        C::check(cells.cells(), &rule)?;
        rule.check_size(cells.size())?;
        check_edges(&rule, boundary, cells.size())?;
        let cache = C::Cache::default();
        Ok(Self { rule, boundary, cells: cells.into(), generation: 0, cache })
    }

    /// The cells, which are fetched if they are on a device.
    pub fn cells(&self) -> &Arc<Lattice<C>> {
        &self.cells
    }

    pub(crate) fn cells_mut(&mut self) -> &mut Lattice<C> {
        self.cache = C::Cache::default();
        self.cells.make_mut()
    }

    pub(crate) fn set_boundary(&mut self, boundary: Boundary) -> Result<(), WorldError> {
        check_edges(&self.rule, boundary, self.size())?;
        (self.boundary, self.cache) = (boundary, C::Cache::default());
        Ok(())
    }

    pub fn size(&self) -> Size {
        self.cells.size()
    }

    pub(crate) fn at_generation(self, generation: u64) -> Self {
        Self { generation, ..self }
    }

    pub(crate) fn population(&self) -> u64 {
        self.cells.population()
    }

    /// The memory that its cells take.
    pub(crate) fn bytes(&self) -> u128 {
        self.size().volume() * size_of::<C>() as u128
    }

    /// Takes a `rule` whose cells mean what these do.
    pub(crate) fn set_rule(&mut self, rule: Rule, limit: MemoryLimit) -> Result<(), WorldError> {
        rule.check_family(self.rule.family())?;
        rule.check_size(self.size())?;
        limit.admit(self.size(), &rule)?;
        (self.rule, self.cache) = (rule, C::Cache::default());
        Ok(())
    }

    /// Changes the size about the middle of the world, or of the cells if `centres_them`.
    pub(crate) fn reframe(
        &mut self,
        size: Size,
        centres_them: bool,
        limit: MemoryLimit,
    ) -> Result<(), WorldError> {
        self.rule.check_size(size)?;
        limit.admit(size, &self.rule)?;
        let bounds = centres_them.then(|| Census::of(&self.cells.occupied()).bounds()).flatten();
        let kept = bounds.unwrap_or(self.size().region());
        let margin = (size.extent().as_i64vec3() - kept.extent.as_i64vec3()) / 2;
        self.cells = self.cells.reframed(kept.corner.as_i64vec3() - margin, size).into();
        self.cache = C::Cache::default();
        Ok(())
    }

    /// Where `place` of the first layer is among the cells. On a torus, any place is somewhere.
    fn resolve(&self, place: I64Vec2) -> Option<UVec3> {
        let (place, extent) = (place.extend(0), self.size().extent().as_i64vec3());
        let cell = place.rem_euclid(extent);
        (cell == place || self.boundary == Boundary::Torus).then(|| cell.as_uvec3())
    }

    /// Calls `change` with each place of `area` that is in the world, and the cell there.
    pub(crate) fn draw(&mut self, area: Area, mut change: impl FnMut(I64Vec2, &mut C)) {
        for place in area.cells() {
            if let Some(cell) = self.resolve(place) {
                change(place, self.cells_mut().get_mut(cell));
            }
        }
    }

    /// The cells of `area` in the first layer. On a torus it may reach past the edges.
    pub fn cut_out(&self, area: Area) -> Lattice<C> {
        let size = Size::clamped(area.extent.as_uvec2().extend(1), crate::Dimensions::Two);
        Lattice::from_fn(size, |cell| {
            self.resolve(area.corner + cell.truncate().as_i64vec2())
                .map_or(C::default(), |cell| self.cells.get(cell))
        })
    }

    /// Lays `from` of `cells` down with its corner at `to`, where it must fit.
    pub(crate) fn stamp(&mut self, cells: &Lattice<C>, from: Region, to: UVec3) {
        let own = self.cells_mut();
        for cell in from.cells() {
            let under = own.get_mut(cell - from.corner + to);
            *under = cells.get(cell).over(*under);
        }
    }

    /// Lays `cells` down with their corner at `at`. Empty ones erase nothing.
    pub fn lay(&mut self, cells: &Lattice<C>, at: I64Vec2) -> Result<(), WorldError> {
        C::check(cells.cells(), &self.rule)?;
        self.draw(Area { corner: at, ..cells.size().region().into() }, |place, cell| {
            let laid = cells.get_or_empty(I64Vec3::from((place - at, 0)));
            *cell = laid.over(*cell);
        });
        Ok(())
    }
}
