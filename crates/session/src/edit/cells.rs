//! Edits of the cells themselves.

use std::sync::Arc;

use cellarium_engine::{Boundary, Dimensions, Family, Rule, Size};
use cellarium_formats::{Overrides, Pattern, Speed};

use super::Draft;
use crate::{Opened, Problem, Scene, Source, timeline::Change, tools::Drawing, work::Effort};

/// Fast enough for things to seem to fall.
pub(super) const SANDBOX_SPEED: Speed = Speed::per_second(60.0);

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

    /// An empty world, paused. It keeps what it can of the rule, the boundary and the look of one with as many dimensions.
    pub(super) fn start_empty(&mut self, size: Option<Size>) -> Result<(), Problem> {
        let (old, dimensions) =
            (&self.scene.now.world, size.map_or(Dimensions::Two, Size::dimensions));
        let usual = if dimensions == Dimensions::Two { "Life" } else { "Pyroclastic" };
        let mut pattern = Pattern::new(usual.parse::<Rule>()?);
        if old.dimensions() == dimensions && self.scene.family() != Family::Elements {
            pattern.rule = old.rule().clone();
            // Many 3D looks are lit by their cells, and would leave an empty world in the dark.
            if dimensions == Dimensions::Two {
                pattern.appearance = self.scene.appearance.clone();
            }
            let fits = size.is_some_and(|size| old.boundary().check_size(size).is_ok());
            pattern.boundary =
                if fits && !self.scene.is_open() { old.boundary() } else { Boundary::Torus };
        }
        pattern.boundary = if size.is_some() { pattern.boundary } else { Boundary::Open };
        self.plays = Some(false);
        self.open_empty(Pattern { size, ..pattern })
    }

    /// An empty world of elements. It keeps the materials of this one, if it has any.
    pub(super) fn start_sandbox(&mut self, size: Size) -> Result<(), Problem> {
        let mut rule = Rule::read("elements", Some(size.dimensions()))?.rule;
        if let (Rule::Elements(new), Some(own)) =
            (&mut rule, self.scene.now.world.rule().materials())
        {
            new.materials = own.clone();
        }
        let name = "Sandbox".to_owned();
        self.plays = Some(true);
        self.open_empty(Pattern {
            name,
            size: Some(size),
            speed: SANDBOX_SPEED,
            ..Pattern::new(rule)
        })
    }

    fn open_empty(&mut self, mut pattern: Pattern) -> Result<(), Problem> {
        (pattern.cells, pattern.appearance.surface) = (Some(Vec::new()), false);
        pattern.size.map_or(Ok(()), |size| self.limits.check_drawable(size, &pattern.rule))?;
        let world = pattern.universe(self.limits.memory)?;
        let opened = Opened::bare(pattern, world);
        self.scene = Scene::new(Source::RuleAlone, Overrides::default(), opened);
        Ok(())
    }
}
