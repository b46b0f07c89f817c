//! Edits of the world's size. An open world that is given one becomes a torus.

use cellarium_engine::{MemoryLimit, Size, Universe, WorldError};
use cellarium_formats::{Part, Pattern};

use super::Draft;
use crate::{Problem, Report, timeline::Change, words};

/// The middle of `world`, and how many cells that leaves out.
fn cropped(world: &Universe, size: Size, limit: MemoryLimit) -> Result<(Universe, u128), Problem> {
    let mut middle = world.clone();
    let cut = middle.crop(size, limit)?;
    Ok((middle, cut))
}

impl Draft {
    /// Centres the cells in `size` if they have room, and otherwise says what cropping would cost.
    pub(super) fn resize(&mut self, size: Size) -> Result<(), Report> {
        if self.centre_in(size)? {
            return Ok(());
        }
        Err(Report::WouldCut { size, cells: self.cropped(size)?.1 })
    }

    /// Centres the cells in `size`, and says whether they had room.
    pub(super) fn centre_in(&mut self, size: Size) -> Result<bool, Problem> {
        let mut world = self.scene.now.world.clone();
        self.limits.check_drawable(size, world.rule())?;
        if !world.resize(size, self.limits.memory)? {
            return Ok(false);
        }
        self.adopt_size(world)?;
        let fills_world = self.scene.recipe.cells.iter().flatten().any(Part::is_everywhere);
        if self.scene.now.census.population() == 0 || fills_world {
            self.notes.push(format!("Started again, to suit the new size of {size}."));
            self.restart()?;
        }
        Ok(true)
    }

    pub(super) fn crop(&mut self, size: Size) -> Result<(), Problem> {
        let (world, cut) = self.cropped(size)?;
        self.impact.loses_cells |= cut > 0;
        self.notes.push(format!("Cut {}, which Undo brings back.", words::cells(cut)));
        self.adopt_size(world)
    }

    fn cropped(&self, size: Size) -> Result<(Universe, u128), Problem> {
        self.limits.check_drawable(size, self.scene.now.world.rule())?;
        cropped(&self.scene.now.world, size, self.limits.memory)
    }

    /// Goes on with `world`, and brings the start to its size and boundary.
    pub(super) fn adopt_size(&mut self, world: Universe) -> Result<(), Problem> {
        let (size, memory) = (world.size().ok_or(WorldError::NotFinite)?, self.limits.memory);
        let is_at_start = world.generation() == self.scene.recipe.generation;
        let (recipe, mut cut) = (self.edit_recipe(), 0);
        if recipe.resize(size).is_err() {
            let start;
            (start, cut) = cropped(&recipe.universe(memory)?, size, memory)?;
            *recipe = Pattern::clone(recipe).with_universe(&start);
            recipe.start = None;
        }
        recipe.boundary = world.boundary();
        self.reframe();
        self.impact.loses_cells |= cut > 0;
        if cut > 0 && !is_at_start {
            self.notes.push(format!("The start lost {} to the new size.", words::cells(cut)));
        }
        self.change_to(world.clone(), Change::World(world));
        self.scene.now.ages = None;
        self.scene.judge_afresh();
        Ok(())
    }
}
