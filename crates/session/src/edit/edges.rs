//! Edits of the boundary, which may open a world or enclose it.

use cellarium_engine::{
    Area, Boundary, BoundedGrid, Grid, OpenWorld, Plane, Rule, Size, Universe, World, WorldError,
};
use cellarium_formats::Part;
use glam::I64Vec3;

use super::Draft;
use crate::{Problem, timeline::Change, words};

/// The sides of a world that is given edges are multiples of this, with at least this much to spare.
const SPARE: i64 = 64;

impl Draft {
    pub(super) fn change_boundary(&mut self, boundary: Boundary) -> Result<(), Problem> {
        let mut world = self.scene.now.world.clone();
        match (&world, boundary) {
            (Universe::Open(_), _) if boundary == world.boundary() => return Ok(()),
            (_, Boundary::Corridor(_)) => return self.enter_corridor(boundary),
            (Universe::Open(_), Boundary::Open) => world.set_boundary(boundary)?,
            (Universe::Open(_), _) => return self.enclose(boundary),
            (Universe::Finite(finite), Boundary::Open) => {
                self.reframe();
                world = OpenWorld::of(finite, self.limits.memory)?.into();
            }
            (Universe::Continuous(_), Boundary::Box) => {
                world.clear_seams();
                world.set_boundary(boundary)?;
                self.reframe();
            }
            _ => world.set_boundary(boundary)?,
        }
        self.edit_recipe().boundary = boundary;
        self.change_to(world.clone(), Change::World(world));
        Ok(())
    }

    /// Moves the cells and their start alike to lie along a corridor, unless they do already.
    fn enter_corridor(&mut self, boundary: Boundary) -> Result<(), Problem> {
        let (memory, now) = (self.limits.memory, self.scene.now.world.clone());
        now.rule().check_edges(boundary, now.size())?;
        let start = self.scene.recipe.universe(memory)?;
        let both = [&now, &start]
            .iter()
            .filter_map(|it| it.census().area())
            .reduce(Area::union)
            .unwrap_or_default();
        let is_within = boundary.corridor().is_some_and(|it| it.area().intersection(both) == both);
        let corner = if is_within { both.corner } else { -both.extent / 2 };
        let moved = |world: &Universe| -> Result<Universe, WorldError> {
            let mut open = Universe::from(OpenWorld::new(
                world.rule().clone(),
                Plane::empty(2).into(),
                memory,
            )?);
            open.lay(&world.cut_out(both, memory)?, corner)?;
            open.set_boundary(boundary)?;
            Ok(open.at_generation(world.generation()))
        };
        let (now, start) = (moved(&now)?, moved(&start)?);
        let recipe = self.edit_recipe();
        (recipe.size, recipe.boundary, recipe.cells) =
            (None, boundary, Some(Part::of_universe(&start)));
        self.reframe();
        self.change_to(now.clone(), Change::World(now));
        Ok(())
    }

    /// Gives an open world edges: where it had them before if the cells are still within those,
    /// and otherwise well clear of the cells.
    fn enclose(&mut self, boundary: Boundary) -> Result<(), Problem> {
        let Some(open) = self.scene.now.world.open().cloned() else { return Ok(()) };
        let area = self.scene.now.census.area().unwrap_or_default();
        let rule = self.scene.now.world.rule();
        let holds =
            |size: &Size| area.within(*size).is_some() && boundary.check_size(*size).is_ok();
        if let Some(size) = self.scene.recipe.size.filter(holds) {
            self.limits.check_drawable(size, rule)?;
            let mut cells = Grid::for_rule(size, rule, self.limits.memory)?;
            open.cells().lay_on(&mut cells, I64Vec3::ZERO);
            let world = World::new(rule.clone(), boundary, cells)?;
            return self.adopt_size(world.at_generation(self.scene.now.world.generation()).into());
        }
        let start =
            self.scene.recipe.universe(self.limits.memory)?.census().area().unwrap_or_default();
        let mut extent = (area.extent.max(start.extent) / SPARE + 2) * SPARE;
        if boundary == Boundary::Sphere {
            extent = extent.max(extent.with_x(extent.y).with_y(extent.x));
        }
        let size = Size::new(&extent.to_array())?;
        self.limits.check_drawable(size, rule)?;
        self.notes.push(format!("The world is now {size}, which holds every cell."));
        self.adopt_size(open.enclosed(size, boundary)?.into())
    }

    pub(super) fn set_rule_on(&mut self, rule: Rule, grid: BoundedGrid) -> Result<(), Problem> {
        if rule.family() != self.scene.family() {
            return self.load_rule(format!("{rule}{grid}"));
        }
        let Some(size) = grid.size() else {
            self.set_rule(rule)?;
            return self.change_boundary(grid.boundary());
        };
        let area = self.scene.now.census.area().unwrap_or_default();
        if area.extent.cmpgt(size.extent().truncate().as_i64vec2()).any() {
            return Err(Problem::new(format!(
                "the cells span {}, and do not fit in {size}; give a larger grid, or erase some first",
                words::extent(area.extent)
            )));
        }
        // A torus suits every rule and size, so nothing on the way is refused.
        if !self.scene.is_open() {
            self.change_boundary(Boundary::Torus)?;
        }
        if self.scene.now.world.size() != Some(size) {
            self.centre_in(size)?;
        }
        self.set_rule(rule)?;
        self.change_boundary(grid.boundary())
    }
}
