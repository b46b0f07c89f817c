//! Edits that bring in a rule from a file.

use cellarium_engine::{Family, Rule, RuleFault};
use cellarium_formats::Overrides;

use super::Draft;
use crate::{Problem, Source, backend::fetch, tables::Files};

impl Draft {
    /// Goes on under the table that `text` names.
    pub(super) fn find_rule(&mut self, text: &str) -> Result<(), Problem> {
        let files = Files(self.host);
        let reading =
            files.tables(self.scene.file()).read(text, || Rule::read_with_grid(text, None));
        // The running table may have come with its pattern, and have no file.
        if reading.as_ref().is_err_and(|error| matches!(error.fault, RuleFault::NoTable { .. }))
            && self.scene.now.world.rule().to_string().eq_ignore_ascii_case(text)
        {
            return Ok(());
        }
        let reading = reading?;
        match reading.grid {
            _ if !self.takes_tables() => self.load_rule(text.to_owned()),
            Some(grid) => self.set_rule_on(reading.rule, grid),
            None => self.set_rule(reading.rule),
        }
    }

    fn takes_tables(&self) -> bool {
        self.scene.is_2d() && self.scene.family() == Family::LifeLike
    }

    /// Opens `source`, and returns whether it has replaced the scene. A rule's file first lets a pattern
    /// open that has failed to for want of it, or else becomes the rule of the cells in hand.
    pub(super) async fn open(&mut self, source: Source) -> Result<bool, Problem> {
        let plain = Overrides::default();
        let opened = source.open(self.host, &plain, self.limits)?;
        if let Some(table) = opened.world.rule().as_table().filter(|_| opened.is_rule_file) {
            let rule = opened.world.rule();
            self.host.give_table(table.clone());
            if let Some(wanting) = self.unopened.take()
                && let Ok(pattern) = wanting.open(self.host, &plain, self.limits)
                && pattern.world.rule() == rule
                && !pattern.is_rule_file
            {
                self.take_up(wanting, plain, pattern);
                return Ok(true);
            }
            if self.takes_tables() && rule.check_boundary(self.scene.now.world.boundary()).is_ok() {
                fetch(&self.scene.now.world, &self.scene.now.ages).await;
                self.set_rule(rule.clone())?;
                self.notes.push(format!(
                    "The rule is now {rule}, and a pattern that names it will open."
                ));
                return Ok(false);
            }
        }
        self.take_up(source, plain, opened);
        Ok(true)
    }
}
