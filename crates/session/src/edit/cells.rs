//! Edits of the cells themselves.

use std::sync::Arc;

use cellarium_engine::{Boundary, Dimensions, Rule, Size};
use cellarium_formats::{Overrides, Pattern};

use super::Draft;
use crate::{Opened, Problem, Scene, Source, timeline::Change, tools::Drawing, work::Effort};

impl Draft {
    /// What is drawn on the start, or on an empty world that is paused, becomes the start.
    pub(super) fn draw(&mut self, drawing: &Drawing) -> Result<(), Problem> {
        let now = &self.scene.now;
        let is_start = now.world.generation() == 0
            || (now.census.population() == 0 && !self.impact.is_playing);
        let mut world = now.world.clone();
        drawing.apply(&mut world)?;
        self.change_to(world, Change::Draw(drawing.clone()));
        self.scene.note_edit();
        if is_start {
            self.impact.loses_cells = self.scene.now.world.generation() > 0;
            self.start_here()?;
        } else {
            self.impact.effort = Effort::DrawnInRun;
            self.scene.judge_afresh();
        }
        Ok(())
    }

    pub(super) fn start_here(&mut self) -> Result<(), Problem> {
        let world = &self.scene.now.world;
        let rule = world.rule().restarted_at(world.generation());
        if rule != *world.rule() {
            self.set_rule(rule)?;
        }
        self.impact.effort = Effort::DrawnStart;
        let recipe = self.edit_recipe();
        (recipe.cells, recipe.generation) = (Some(Vec::new()), 0);
        self.scene.drawn = Some(self.scene.now.world.clone());
        self.begin(self.scene.now.world.clone().at_generation(0));
        Ok(())
    }

    /// Puts a start that was drawn into the recipe, where the other edits look for it.
    pub(super) fn write_down_drawn_start(&mut self) {
        if self.scene.drawn.is_some() {
            (self.scene.recipe, self.scene.drawn) = (Arc::new(self.scene.pattern()), None);
        }
    }

    /// An empty world, paused. It keeps what it can of a 2D scene's rule, boundary and look.
    pub(super) fn start_empty(&mut self, size: Option<Size>) -> Result<(), Problem> {
        let old = &self.scene.now.world;
        let keeps_boundary =
            |size| self.scene.has_surface() && old.boundary().check_size(size).is_ok();
        let mut pattern = Pattern::new("Life".parse::<Rule>()?);
        pattern.boundary = match size {
            None => Boundary::Open,
            Some(size) if keeps_boundary(size) => old.boundary(),
            Some(_) => Boundary::Torus,
        };
        if old.dimensions() == Dimensions::Two {
            pattern.rule = old.rule().clone();
            pattern.appearance = self.scene.appearance.clone();
        }
        (pattern.size, pattern.cells, pattern.appearance.surface) = (size, Some(Vec::new()), false);
        size.map_or(Ok(()), |size| self.limits.check_drawable(size, &pattern.rule))?;
        let world = pattern.universe(self.limits.memory)?;
        let opened = Opened::bare(pattern, world);
        self.scene = Scene::new(Source::RuleAlone, Overrides::default(), opened);
        self.plays = Some(false);
        Ok(())
    }
}
