//! Edits of the rule.

use cellarium_engine::{
    ContinuousRule, ElementsRule, Fate, Find, LifeRule, Neighbourhood, Rule, Search, Size,
};
use cellarium_formats::{Appearance, Overrides, Part, Pattern};

use super::Draft;
use crate::{Problem, RuleChange, Source, timeline::Change, work::Effort};

impl Draft {
    pub(super) fn set_rule(&mut self, rule: Rule) -> Result<(), Problem> {
        if rule.family() != self.scene.family() {
            return self.change_family(rule);
        }
        let mut world = self.scene.now.world.clone();
        world.size().map_or(Ok(()), |size| self.limits.check_drawable(size, &rule))?;
        world.set_rule(rule.clone(), self.limits.memory)?;
        self.impact.loses_cells |= rule.states() < self.scene.recipe.rule.states()
            && world.population() < self.scene.now.census.population();
        self.change_to(world, Change::Rule(rule.clone()));
        self.bring_start_under(rule)
    }

    /// Gives the recipe `rule`. Cells of its start in states that the rule lacks are dropped, as in the world.
    fn bring_start_under(&mut self, rule: Rule) -> Result<(), Problem> {
        if let Some(whole) = self.start_before_drag.take().map(|start| start.pattern()) {
            let recipe = self.edit_recipe();
            (recipe.rule, recipe.cells) = (whole.rule, whole.cells);
        }
        let (memory, old) = (self.limits.memory, self.scene.recipe.clone());
        let may_misfit = rule.materials().is_some()
            || (rule.states() < old.rule.states() && self.scene.has_own_cells());
        let recipe = self.edit_recipe();
        recipe.rule = rule.clone();
        if may_misfit && recipe.universe(memory).is_err() {
            let mut start = old.universe(memory)?;
            start.set_rule(rule, memory)?;
            recipe.cells = Some(Part::of_universe(&start).into_iter().collect());
            self.impact.loses_cells = true;
        }
        Ok(())
    }

    /// No cells carry over from one family to another, so this starts a world of the same dimensions.
    fn change_family(&mut self, rule: Rule) -> Result<(), Problem> {
        let size = Some(Pattern::new(rule.clone()).world_size()?);
        let overrides = Overrides { size, rule: Some(rule.to_string()), ..Overrides::default() };
        self.load(Source::RuleAlone, overrides)?;
        let family = rule.family();
        let note =
            format!("This rule is {family}, so it has a new world. Undo brings back the old one.");
        self.notes.push(note);
        Ok(())
    }

    fn check_searchable(&self) -> Result<(), Problem> {
        let is_supported = Search::supports(self.scene.now.world.rule());
        is_supported.then_some(()).ok_or(Problem::new("only life-like rules can be searched"))
    }

    pub(super) fn change_rule(&mut self, change: RuleChange) -> Result<(), Problem> {
        let rule = match (change, self.scene.now.world.rule().clone()) {
            // Its text names no table, so the world keeps its own.
            (RuleChange::Replace(Rule::Elements(_)), own @ Rule::Elements(_)) => own,
            (RuleChange::Replace(rule), _) => rule,
            (RuleChange::Law(law), rule) => {
                Rule::Continuous(ContinuousRule::new(law, rule.dimensions())?)
            }
            (RuleChange::Material(material), Rule::Elements(rule)) => {
                let materials = rule.materials.with(vec![material])?;
                Rule::Elements(ElementsRule { materials, ..rule })
            }
            (RuleChange::States(states), rule) => rule.with_states(states),
            (RuleChange::ToggleBirth(count), Rule::Life(rule)) => {
                rule.with_birth(rule.birth().toggled(count)).into()
            }
            (RuleChange::ToggleSurvival(count), Rule::Life(rule)) => {
                rule.with_survival(rule.survival().toggled(count)).into()
            }
            (RuleChange::ToggleBirth(count), Rule::NonTotalistic(rule)) => {
                rule.with_birth_toggled(count)
            }
            (RuleChange::ToggleSurvival(count), Rule::NonTotalistic(rule)) => {
                rule.with_survival_toggled(count)
            }
            (RuleChange::Neighbourhood(neighbourhood), Rule::Life(rule)) => {
                self.with_neighbourhood(rule, neighbourhood)
            }
            _ => return Err(Problem::new("this rule has no such switch")),
        };
        self.set_rule(rule)?;
        let has_ended =
            self.scene.fate == Some(Fate::Died) || self.scene.fate_to_announce().is_some();
        if self.restarts_on_change || has_ended { self.restart() } else { Ok(()) }
    }

    pub(super) fn change_dimensions(&mut self) -> Result<(), Problem> {
        let (rule, mut overrides) = (self.scene.now.world.rule().clone(), Overrides::default());
        overrides.rule = Some(match rule {
            Rule::Life(rule) => {
                self.with_neighbourhood(rule, rule.neighbourhood().counterpart()).to_string()
            }
            Rule::Continuous(_) => {
                overrides.size =
                    Some(if self.scene.is_2d() { "96x96x96" } else { "256x256" }.parse()?);
                rule.to_string()
            }
            Rule::NonTotalistic(_) | Rule::Ranged(_) | Rule::Emulated(_) | Rule::Elements(_) => {
                return Err(Problem::new("this rule has no counts to carry over"));
            }
        });
        let Appearance { look, palette, .. } = self.scene.appearance.clone();
        self.load(Source::RuleAlone, overrides)?;
        (self.scene.appearance.look, self.scene.appearance.palette) = (look, palette);
        Ok(())
    }

    /// `rule` with other neighbours, and a note if it loses counts by that.
    fn with_neighbourhood(&mut self, rule: LifeRule, neighbourhood: Neighbourhood) -> Rule {
        let narrowed = rule.with_neighbourhood(neighbourhood);
        if (narrowed.birth(), narrowed.survival()) != (rule.birth(), rule.survival()) {
            let most = neighbourhood.size();
            self.notes
                .push(format!("Counts above {most} were switched off. Undo brings them back."));
        }
        narrowed.into()
    }

    pub(super) async fn surprise(&mut self) -> Result<(), Problem> {
        self.check_searchable()?;
        let find = Search::new(rand::random()).surprise(self.scene.now.world.dimensions()).await;
        let failure = Problem::new("none of the rules tried this time lasted; try again");
        self.adopt(find.ok_or(failure)?)?;
        self.scene.appearance.colour_by = None;
        Ok(())
    }

    pub(super) async fn mutate(&mut self) -> Result<(), Problem> {
        self.check_searchable()?;
        let start = self.scene.only_part().and_then(Part::as_noise);
        let find = Search::new(rand::random()).mutate(self.scene.now.world.rule(), start).await;
        let failure = Problem::new("every rule tried near this one died or filled its world");
        self.adopt(find.ok_or(failure)?)
    }

    /// Starts a found rule from the cells that it was tried on.
    fn adopt(&mut self, Find { rule, mut start, .. }: Find) -> Result<(), Problem> {
        let world = self.scene.recipe.world_size()?;
        let fit =
            |patch: Size| Size::clamped(patch.extent().min(world.extent()), world.dimensions());
        start.size = start.size.map(fit);
        self.set_rule(rule)?;
        self.impact.effort = Effort::Luck;
        let recipe = self.edit_recipe();
        (recipe.name, recipe.description, recipe.credit) = Default::default();
        self.reframe();
        if matches!(self.scene.source, Source::Preset(_) | Source::Found(_) | Source::Unsaved(_)) {
            self.scene.source = Source::RuleAlone;
        }
        self.plays = Some(true);
        self.start_from(Part::random(start))
    }
}
