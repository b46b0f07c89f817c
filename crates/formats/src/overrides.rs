//! Changes to a pattern that are asked for beside it, as on the command line.

use cellarium_engine::{Boundary, Noise, Rule, Size};

use crate::{Notice, Part, Pattern, PatternError, error::Place, part::room_for};

/// Each of these that is given takes the place of what a pattern says.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Overrides {
    /// A rule's text or name.
    pub rule: Option<String>,
    /// A size, in which the cells are centred.
    pub size: Option<Size>,
    /// A boundary.
    pub boundary: Option<Boundary>,
    /// A density of noise to fill the world with, in place of the cells.
    pub random: Option<f64>,
    /// A seed for the random parts.
    pub seed: Option<u64>,
}

impl Overrides {
    /// The rule alone as a pattern, if one is given. It still needs [`apply`](Self::apply).
    pub fn rule_alone(&self, notices: &mut Vec<Notice>) -> Result<Option<Pattern>, PatternError> {
        let read = |text| read_rule(text, self.size, notices).map(Pattern::new);
        self.rule.as_deref().map(read).transpose()
    }

    /// `pattern` with these changes.
    pub fn apply(
        &self,
        mut pattern: Pattern,
        notices: &mut Vec<Notice>,
    ) -> Result<Pattern, PatternError> {
        let world = self.size.map_or_else(|| pattern.world_size(), Ok)?;
        if let Some(text) = &self.rule {
            pattern.rule = read_rule(text, Some(world), notices)?;
        } else if self.size.is_some() && world.dimensions() != pattern.rule.dimensions() {
            // A text such as B3/S23 takes the dimensions of its world.
            pattern.rule = read_rule(&pattern.rule.to_string(), Some(world), notices)?;
        }
        if let Some(density) = self.random {
            pattern.cells = Some(vec![Part::random(Noise { size: None, density, seed: 0 })]);
            (pattern.start, pattern.generation) = (None, 0);
        }
        if let Some(size) = self.size {
            pattern.rule.check_size(size).map_err(|error| Place::Nowhere.blame(error))?;
            // Cells that were given no size, and fit this one, stay where they were put.
            let cells = pattern.cells.as_deref().unwrap_or_default();
            if pattern.size.is_none() && room_for(cells, size, Place::Cells)? == size {
                pattern.size = Some(size);
            }
            pattern.resize(size)?;
        }
        pattern.boundary = self.boundary.unwrap_or(pattern.boundary);
        match self.seed {
            Some(seed) if pattern.is_random() => pattern.reseed(seed)?,
            Some(_) => notices.push(Notice::NothingToSeed),
            None => {}
        }
        Ok(pattern)
    }
}

/// Reads `text` for a world of `size`, and notes any doubt once.
pub(crate) fn read_rule(
    text: &str,
    size: Option<Size>,
    notices: &mut Vec<Notice>,
) -> Result<Rule, PatternError> {
    let reading = Rule::read(text, size.map(Size::dimensions))
        .map_err(|error| Place::Nowhere.blame(error))?;
    notices.extend(reading.ambiguity.map(Notice::Rule).filter(|notice| !notices.contains(notice)));
    Ok(reading.rule)
}
