//! Edits of the world's size.

use cellarium_engine::{Size, World};
use cellarium_formats::{Part, Pattern};

use super::Draft;
use crate::{problem::Problem, simulation::Report, words};

impl Draft {
    /// Centres the cells in `size` if they have room, and otherwise says what cropping would cost.
    pub(super) fn resize(&mut self, size: Size) -> Result<(), Report> {
        let bounds = self.scene.now.census.bounds();
        if bounds.is_some_and(|bounds| size.centre(bounds.extent).is_none()) {
            return Err(Report::WouldCut { size, cells: self.cropped(size)?.1 });
        }
        let mut world = self.scene.now.world.clone();
        self.limits.check_drawable(size, world.rule())?;
        world.resize(size, self.limits.memory).map_err(Problem::new)?;
        self.adopt_size(world)?;
        let is_everywhere = |part: &Part| part.as_noise().is_some_and(|noise| noise.size.is_none());
        if bounds.is_none() || self.scene.recipe.cells.iter().flatten().any(is_everywhere) {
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

    /// The middle of the world, and how many cells that leaves out.
    fn cropped(&self, size: Size) -> Result<(World, u64), Problem> {
        let mut world = self.scene.now.world.clone();
        self.limits.check_drawable(size, world.rule())?;
        let cut = world.crop(size, self.limits.memory)?;
        Ok((world, cut))
    }

    /// Goes on with `world`, and brings the start to its size.
    fn adopt_size(&mut self, world: World) -> Result<(), Problem> {
        let (size, memory) = (world.size(), self.limits.memory);
        let is_at_start = world.generation() == self.scene.recipe.generation;
        let recipe = self.edit_recipe();
        if recipe.resize(size).is_err() {
            let mut start = recipe.world(memory)?;
            let cut = start.crop(size, memory)?;
            *recipe = Pattern::clone(recipe).with_world(&start);
            (recipe.start, recipe.camera.target, recipe.camera.distance) = (None, None, None);
            if !is_at_start {
                self.notes.push(format!("The start lost {} to the new size.", words::cells(cut)));
            }
        }
        let curve = self.scene.curve.clone();
        self.scene.begin(world);
        (self.scene.curve, self.scene.staging) = (curve, rand::random());
        Ok(())
    }
}
