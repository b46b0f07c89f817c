//! Changes to a pattern that are asked for beside it, as on the command line.

use cellarium_engine::{
    Boundary, Dimensions, ElementsRule, FormulaFault, FormulaRule, MemoryLimit, Noise, Reading,
    Rule, RuleError, Size, TableRule,
};

use crate::{
    Fault, Look, Notice, Part, Pattern, PatternError, error::Place, part::room_for, tables,
};

/// Each of these that is given takes the place of what a pattern says.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Overrides {
    /// A rule's text or name. A bounded grid after it gives a size and a boundary.
    pub rule: Option<String>,
    /// The table that `rule` names, if it had to be found.
    pub table: Option<TableRule>,
    /// A size, in which the cells are centred.
    pub size: Option<Size>,
    /// A boundary.
    pub boundary: Option<Boundary>,
    /// A density of noise to fill the world with, in place of the cells.
    pub random: Option<f64>,
    /// A seed for the random parts.
    pub seed: Option<u64>,
    /// Sliders of a formula, by name, and their values.
    pub sliders: Vec<(String, f64)>,
    /// The creature to take from a [list](crate::CreatureList::pick), before the rest are applied.
    pub pick: Option<String>,
    /// A look, with its own palette.
    pub look: Option<&'static Look>,
}

impl Overrides {
    /// The rule alone as a pattern, if one is given. It still needs [`apply`](Self::apply).
    pub fn rule_alone(&self, notices: &mut Vec<Notice>) -> Result<Option<Pattern>, PatternError> {
        let read = |text| {
            read_rule(text, self.size, self.table.as_ref(), notices)
                .map(|reading| Pattern::new(reading.rule))
        };
        Ok(self.rule.as_deref().map(read).transpose()?)
    }

    /// `pattern` with these changes. No cells past `limit` are allocated on the way.
    pub fn apply(
        &self,
        mut pattern: Pattern,
        limit: MemoryLimit,
        notices: &mut Vec<Notice>,
    ) -> Result<Pattern, PatternError> {
        let world = self.size.map_or_else(|| pattern.world_size(), Ok)?;
        let (mut size, mut boundary) = (self.size, self.boundary);
        if let Some(text) = &self.rule {
            let table = self.table.as_ref().or(pattern.rule.as_table());
            let Reading { rule, grid, .. } = read_rule(text, Some(world), table, notices)?;
            if pattern.rule.loses_marks_under(&rule) && !pattern.is_random() {
                let mut plain = pattern.universe(limit)?;
                plain.set_rule(
                    pattern.rule.as_table().and_then(TableRule::unmarked).unwrap_or(&rule).clone(),
                    limit,
                )?;
                (pattern.cells, pattern.start) = (Some(Part::of_universe(&plain)), None);
            }
            size = size.or(grid.and_then(|grid| grid.size()));
            boundary = boundary.or(grid.map(|grid| grid.boundary()));
            pattern.rule = match (rule, pattern.rule) {
                // The text does not name a table or a formula, so the pattern keeps its own.
                (Rule::Elements(rule), Rule::Elements(own)) => {
                    Rule::Elements(ElementsRule { materials: own.materials, ..rule })
                }
                (Rule::Formula(_), own @ Rule::Formula(_)) => own,
                (rule, _) => rule,
            };
            notices.retain(|notice| !matches!(notice, Notice::RuleTaken(_)));
        } else if let Rule::Elements(rule) = &mut pattern.rule {
            rule.dimensions = world.dimensions();
        } else if size.is_some()
            && world.dimensions() != pattern.rule.dimensions()
            && pattern.rule.as_formula().is_none()
        {
            // A text such as B3/S23 takes the dimensions of its world.
            pattern.rule = read_rule(
                &pattern.rule.to_string(),
                Some(world),
                pattern.rule.as_table(),
                notices,
            )?
            .rule;
        }
        self.suit_formula(&mut pattern, world.dimensions())?;
        if let Some(density) = self.random {
            pattern.cells = Some(vec![Part::random(Noise { size: None, density, seed: 0 })]);
            (pattern.start, pattern.generation) = (None, 0);
        }
        let is_open = pattern.boundary.is_open();
        let needs_edges = self.rule.is_some()
            && (pattern.rule.check_boundary(Boundary::Open).is_err()
                || pattern.rule.dimensions() == Dimensions::Three);
        let takes_torus = is_open && boundary.is_none() && (size.is_some() || needs_edges);
        let boundary =
            boundary.unwrap_or(if takes_torus { Boundary::Torus } else { pattern.boundary });
        if is_open && !boundary.is_open() && size.is_none() {
            size = Some(pattern.enclosing_size(0, boundary == Boundary::Sphere)?);
        } else if !is_open && boundary.corridor().is_some() {
            // It runs through the origin, where parts are centred when there is no size.
            pattern.size = None;
        } else if !is_open && boundary == Boundary::Open {
            // The cells keep their places.
            pattern.size = Some(pattern.world_size()?);
        }
        let reshapes =
            size.is_some_and(|size| Some(size) != pattern.size) || boundary != pattern.boundary;
        if reshapes
            && pattern.rule.as_continuous().is_some()
            && !pattern.is_random()
            && let Ok(world) = pattern.universe(limit)
        {
            let mut cleared = world.clone();
            cleared.clear_seams();
            if !cleared.shares_cells_with(&world) {
                pattern.cells = Some(Part::of_universe(&cleared));
            }
        }
        if let Some(size) = size {
            pattern.rule.check_size(size)?;
            // Cells that were given no size, and fit this one, stay where they were put.
            let cells = pattern.cells.as_deref().unwrap_or_default();
            if !is_open && pattern.size.is_none() && room_for(cells, size, Place::Cells)? == size {
                pattern.size = Some(size);
            }
            if is_open && boundary.is_open() {
                pattern.size = Some(size)
            } else {
                pattern.resize(size)?
            }
            notices.extend(takes_torus.then_some(Notice::Enclosed(size)));
        }
        pattern.boundary = boundary;
        self.look.iter().for_each(|look| pattern.appearance.take_look(look));
        match self.seed {
            Some(seed) if pattern.is_random() => pattern.reseed(seed)?,
            Some(_) => notices.push(Notice::NothingToSeed),
            None => {}
        }
        Ok(pattern)
    }

    /// Brings any formula of `pattern` to the `dimensions` of its world, and moves its sliders.
    fn suit_formula(&self, pattern: &mut Pattern, dimensions: Dimensions) -> Result<(), Fault> {
        let Rule::Formula(formula) = &mut pattern.rule else {
            // What only a formula has gives way to what suits the new rule.
            pattern.cells.take_if(|parts| {
                self.rule.is_some() && parts.iter().all(Part::is_start) && !parts.is_empty()
            });
            pattern.seed = 0;
            let cause = FormulaFault::Disallowed(
                "this moves a slider of a formula, and the rule is not one",
            );
            return if self.sliders.is_empty() { Ok(()) } else { Err(Fault::Setting(cause)) };
        };
        if formula.dimensions() != dimensions {
            *formula =
                FormulaRule::read(formula.text(), dimensions).map_err(|error| error.fault)?;
        }
        if !self.sliders.is_empty() {
            let moves =
                self.sliders.iter().map(|(name, value)| Ok((formula.slider_named(name)?, *value)));
            let moved =
                moves.collect::<Result<Vec<_>, _>>().and_then(|moves| formula.with_sliders(&moves));
            *formula = moved.map_err(Fault::Setting)?;
        }
        Ok(())
    }
}

/// Reads `text`, which may name `table`, for a world of `size`, and notes any doubt once.
pub(crate) fn read_rule(
    text: &str,
    size: Option<Size>,
    table: Option<&TableRule>,
    notices: &mut Vec<Notice>,
) -> Result<Reading, RuleError> {
    if let Some(table) = table.filter(|table| tables::is_called(table, tables::name_in(text))) {
        return Reading::of_table(table.clone(), text);
    }
    let reading = Rule::read_with_grid(text, size.map(Size::dimensions))?;
    let doubt = reading.ambiguity.clone().map(Notice::Rule);
    notices.extend(doubt.filter(|notice| !notices.contains(notice)));
    Ok(reading)
}
