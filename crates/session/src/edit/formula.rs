//! Edits of a formula, and the way to one from another family.

use std::sync::Arc;

use cellarium_engine::{
    Boundary, FormulaRule, FormulaWorld, MemoryLimit, Rule, Size, Universe, WorldError,
};
use cellarium_formats::{ColourBy, Overrides, Part, Pattern};

use super::Draft;
use crate::{Problem, Source};

/// `world` under `formula`, which is the same rule.
fn translated(
    world: &Universe,
    formula: &FormulaRule,
    limit: MemoryLimit,
) -> Result<Universe, Problem> {
    let size = world.size().ok_or(WorldError::NotFinite)?;
    let boundary =
        if world.boundary().wall_weight() > 0 { Boundary::Box } else { world.boundary() };
    let mut new = FormulaWorld::at_rest(formula, (size, boundary), 0, limit)?;
    let value = |cell| match world.continuous() {
        Some(world) => world.cells().get(cell),
        None => world.finite().map_or(0, |world| world.cells().get(cell)).into(),
    };
    new.cells_mut().write(0, size.region().cells().map(|cell| (cell, value(cell))));
    Ok(Universe::from(new).at_generation(world.generation()))
}

impl Draft {
    /// The running cells go on under `formula`, unless the edit could show only by starting again.
    pub(super) fn change_formula(&mut self, formula: FormulaRule) -> Result<(), Problem> {
        let old =
            self.scene.now.world.formula().ok_or(Problem::new("this world has no formula"))?;
        let is_of_start = formula.differs_only_in_start(old.formula());
        let has_died = self.scene.fate.is_some() && old.cells().stirred().next().is_none();
        let is_at_start =
            self.scene.now.world.generation() == 0 && self.scene.recipe.is_started_by_formula();
        self.set_rule(Rule::Formula(formula))?;
        if is_of_start && !self.scene.recipe.is_started_by_formula() {
            self.notes
                .push("The formula now makes the start. Undo brings back the old one.".to_owned());
            self.start_from(Part::start())
        } else if is_of_start || has_died || is_at_start || self.restarts_on_change {
            self.restart()
        } else {
            Ok(())
        }
    }

    /// Goes on with the same cells and start, under the same rule as a text.
    pub(super) fn open_as_formula(&mut self) -> Result<(), Problem> {
        if self.scene.is_open() {
            self.change_boundary(Boundary::Torus)?;
        }
        let (old, memory) = (self.scene.now.world.clone(), self.limits.memory);
        let formula =
            FormulaRule::of(old.rule(), old.size().ok_or(WorldError::NotFinite)?, old.boundary())?;
        let world = translated(&old, &formula, memory)?;
        let name = crate::words::title(&self.scene.recipe.name, old.rule());
        let mut recipe = Pattern {
            name,
            rule: world.rule().clone(),
            boundary: world.boundary(),
            ..Pattern::clone(&self.scene.recipe)
        };
        // Noise is blobs in a continuous world, and would be specks under a formula.
        if old.continuous().is_some() {
            recipe.cells = Some(Part::of_universe(&translated(
                &self.scene.recipe.universe(memory)?,
                &formula,
                memory,
            )?));
        }
        *self.edit_recipe() = recipe;
        // A formula keeps no ages.
        self.scene.appearance.trails = false;
        self.scene.appearance.colour_by.take_if(|by| *by == ColourBy::Age);
        self.begin(world);
        Ok(())
    }

    /// The same text, in a new world with the other number of dimensions.
    pub(super) fn change_formula_dimensions(
        &mut self,
        formula: &FormulaRule,
    ) -> Result<(), Problem> {
        let size: Size = if self.scene.is_2d() { "64x64x64" } else { "256x256" }.parse()?;
        let rule = Rule::Formula(FormulaRule::read(formula.text(), size.dimensions())?);
        let mut pattern =
            Pattern { size: Some(size), speed: self.scene.speed, ..Pattern::new(rule) };
        (pattern.appearance.look, pattern.appearance.palette) =
            (self.scene.appearance.look.clone(), self.scene.appearance.palette.clone());
        let random = (!formula.has_start()).then_some(0.3);
        self.load(Source::Found(Arc::new(pattern)), Overrides { random, ..Overrides::default() })?;
        // No preset has this text, so it is the person's own work.
        self.scene.note_edit();
        Ok(())
    }
}
