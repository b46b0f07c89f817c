//! Edits of the world's size. An open world that is given one becomes a torus.

use cellarium_engine::{Boundary, MemoryLimit, Size, Universe, World, WorldError};
use cellarium_formats::{Part, Pattern};

use super::Draft;
use crate::{problem::Problem, simulation::Report, words};

/// The middle of `world`, and how many cells that leaves out.
fn cropped(world: &Universe, size: Size, limit: MemoryLimit) -> Result<(World, u64), WorldError> {
    let middle = match (world.finite().cloned(), world.open()) {
        (Some(mut finite), _) => finite.crop(size, limit).map(|_| finite)?,
        (_, open) => open.ok_or(WorldError::NotFinite)?.enclosed(size, Boundary::Torus)?,
    };
    let cut = world.population() - middle.cells().population();
    Ok((middle, cut))
}

impl Draft {
    /// Centres the cells in `size` if they have room, and otherwise says what cropping would cost.
    pub(super) fn resize(&mut self, size: Size) -> Result<(), Report> {
        let census = self.scene.now.census;
        let depth = census.bounds().map_or(1, |bounds| bounds.extent.z);
        let needed = census.area().unwrap_or_default().extent.extend(depth.into());
        if needed.cmpgt(size.extent().as_i64vec3()).any() {
            return Err(Report::WouldCut { size, cells: self.cropped(size)?.1 });
        }
        Ok(self.centre_in(size)?)
    }

    /// Centres the cells in `size`, which has room for them.
    pub(super) fn centre_in(&mut self, size: Size) -> Result<(), Problem> {
        let world = match self.scene.now.world.finite().cloned() {
            Some(mut world) => {
                self.limits.check_drawable(size, world.rule())?;
                world.resize(size, self.limits.memory).map(|()| world)?
            }
            None => self.cropped(size)?.0,
        };
        self.adopt_size(world)?;
        let is_everywhere = |part: &Part| part.as_noise().is_some_and(|noise| noise.size.is_none());
        if self.scene.now.census.population() == 0
            || self.scene.recipe.cells.iter().flatten().any(is_everywhere)
        {
            self.notes.push(format!("Started again, to suit the new size of {size}."));
            self.restart()?;
        }
        Ok(())
    }

    pub(super) fn crop(&mut self, size: Size) -> Result<(), Problem> {
        let (world, cut) = self.cropped(size)?;
        self.notes.push(format!("Cut {}, which Undo brings back.", words::cells(cut)));
        self.adopt_size(world)
    }

    fn cropped(&self, size: Size) -> Result<(World, u64), Problem> {
        self.limits.check_drawable(size, self.scene.now.world.rule())?;
        Ok(cropped(&self.scene.now.world, size, self.limits.memory)?)
    }

    /// Goes on with `world`, and brings the start to its size and boundary.
    pub(super) fn adopt_size(&mut self, world: World) -> Result<(), Problem> {
        let (size, memory) = (world.size(), self.limits.memory);
        let is_at_start = world.generation() == self.scene.recipe.generation;
        let (recipe, mut cut) = (self.edit_recipe(), 0);
        if recipe.resize(size).is_err() {
            let start;
            (start, cut) = cropped(&recipe.universe(memory)?, size, memory)?;
            *recipe = Pattern::clone(recipe).with_world(&start);
            recipe.start = None;
        }
        recipe.boundary = world.boundary();
        recipe.camera.reframe();
        if cut > 0 && !is_at_start {
            self.notes.push(format!("The start lost {} to the new size.", words::cells(cut)));
        }
        let curve = self.scene.curve.clone();
        self.scene.begin(world.into());
        (self.scene.curve, self.scene.staging) = (curve, rand::random());
        Ok(())
    }
}
