//! Keeps the cells of a continuous world in scale with the radius of its rule.

use cellarium_engine::{ContinuousRule, Dimensions, Universe};
use cellarium_formats::Part;

use super::Draft;
use crate::{Opened, Problem, timeline::Change};

/// Under the first radius a rule is all but discrete, and needs its very cells. From the second it is sharp.
const BLURRED: std::ops::Range<f64> = 9.0..20.0;

/// Doubles a small flat creature of a list, and returns a note if it did.
pub(super) fn refine(opened: &mut Opened) -> Option<String> {
    let world = opened.world.continuous().filter(|it| it.size().dimensions() == Dimensions::Two)?;
    let radius = Some(world.continuous_rule().law().radius()).filter(|it| BLURRED.contains(it))?;
    opened.world = world.refined(2.0)?.into();
    let (pattern, world) = (&mut opened.pattern, &opened.world);
    (pattern.rule, pattern.size) = (world.rule().clone(), world.size());
    pattern.cells = Some(Part::of_universe(world));
    Some(format!("It has twice the radius of {radius} that its list gives, so that it is sharp."))
}

impl Draft {
    /// Takes `rule`, which has another radius, and scales the cells and the start to match.
    pub(super) fn rescale(&mut self, rule: &ContinuousRule) -> Result<(), Problem> {
        let scaled = |world: &Universe| -> Result<Universe, Problem> {
            let world = world.continuous().ok_or(Problem::new("this rule has no radius"))?;
            Ok(world.scaled_for(rule.clone())?.into())
        };
        let world = scaled(&self.scene.now.world)?;
        // Noise is made to suit the radius already.
        if self.scene.has_own_cells() {
            let start = self.start_before_drag.take().unwrap_or_else(|| self.scene.start());
            let start = scaled(&start.pattern().universe(self.limits.memory)?)?;
            self.edit_recipe().cells = Some(Part::of_universe(&start));
        }
        self.edit_recipe().rule = world.rule().clone();
        self.change_to(world.clone(), Change::World(world));
        self.scene.judge_afresh();
        Ok(())
    }
}
