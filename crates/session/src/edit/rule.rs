//! Edits of the rule.

use cellarium_engine::{
    ContinuousRule, Discovery, ElementsRule, Family, Fate, LifeRule, Neighbourhood, Rule, Scope,
};
use cellarium_formats::{Appearance, Overrides, Part, Pattern};

use super::{Draft, cells::SANDBOX_SPEED};
use crate::{Problem, RuleChange, Source, pattern_of, timeline::Change, work::Effort};

impl Draft {
    pub(super) fn set_rule(&mut self, rule: Rule) -> Result<(), Problem> {
        if rule.family() != self.scene.family() {
            return self.change_family(rule);
        }
        let mut world = self.scene.now.world.clone();
        if let Some((old, new)) = world.rule().as_continuous().zip(rule.as_continuous())
            && old.law().radius() != new.law().radius()
        {
            return self.rescale(new);
        }
        world.size().map_or(Ok(()), |size| self.limits.check_drawable(size, &rule))?;
        world.set_rule(rule.clone(), self.limits.memory)?;
        self.impact.loses_cells |= match rule.as_formula().zip(self.scene.recipe.rule.as_formula())
        {
            Some((new, old)) => old.channels().iter().any(|it| !new.channels().contains(it)),
            None => {
                rule.states() < self.scene.recipe.rule.states()
                    && world.population() < self.scene.now.census.population()
            }
        };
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
        let is_narrower = match rule.as_formula().zip(old.rule.as_formula()) {
            Some((new, old)) => new.channels() != old.channels(),
            None => rule.states() < old.rule.states() || old.rule.loses_marks_under(&rule),
        };
        let may_misfit = rule.materials().is_some() || (is_narrower && self.scene.has_own_cells());
        let recipe = self.edit_recipe();
        recipe.rule = rule.clone();
        if may_misfit && (old.rule.loses_marks_under(&rule) || recipe.universe(memory).is_err()) {
            let mut start = old.universe(memory)?;
            start.set_rule(rule, memory)?;
            recipe.cells = Some(Part::of_universe(&start));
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
        if family == Family::Elements {
            self.scene.speed = SANDBOX_SPEED;
        }
        let note =
            format!("This rule is {family}, so it has a new world. Undo brings back the old one.");
        self.notes.push(note);
        Ok(())
    }

    pub(super) fn change_rule(&mut self, change: RuleChange) -> Result<(), Problem> {
        let rule = match (change, self.scene.now.world.rule().clone()) {
            (RuleChange::Find(text), _) => return self.find_rule(&text),
            (RuleChange::Formula(formula), _) => return self.change_formula(formula),
            // Its text names no table or formula, so the world keeps its own.
            (RuleChange::Replace(Rule::Elements(_)), own @ Rule::Elements(_))
            | (RuleChange::Replace(Rule::Formula(_)), own @ Rule::Formula(_)) => own,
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
            Rule::Formula(formula) => return self.change_formula_dimensions(&formula),
            Rule::Continuous(_) => {
                overrides.size =
                    Some(if self.scene.is_2d() { "96x96x96" } else { "256x256" }.parse()?);
                rule.to_string()
            }
            Rule::NonTotalistic(_)
            | Rule::Ranged(_)
            | Rule::Emulated(_)
            | Rule::Table(_)
            | Rule::Elements(_) => {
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
        let world = &self.scene.now.world;
        if !Discovery::supports(world.rule()) {
            return Err(Problem::new("only rules by counts or shapes can be searched"));
        }
        let search = Discovery::new(rand::random(), Scope::Anywhere(world.dimensions()));
        let failure = Problem::new("none of the rules tried this time was worth seeing; try again");
        let mut found = pattern_of(&search.first_good().await.ok_or(failure)?);
        let Appearance { look, palette, .. } = self.scene.appearance.clone();
        (found.appearance.look, found.appearance.palette) = (look, palette);
        self.adopt(found)
    }

    /// Plays what a search has found, in the world that it was tried in, as an edit of this scene.
    pub(super) fn adopt(&mut self, found: Pattern) -> Result<(), Problem> {
        self.limits.check_drawable(found.world_size()?, &found.rule)?;
        (self.scene.appearance, self.scene.speed) = (found.appearance.clone(), found.speed);
        *self.edit_recipe() = found;
        (self.impact.effort, self.impact.loses_cells) = (Effort::Luck, true);
        self.reframe();
        if !matches!(self.scene.source, Source::File(_)) {
            self.scene.source = Source::RuleAlone;
        }
        self.plays = Some(true);
        self.restart()
    }
}
