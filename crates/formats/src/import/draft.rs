//! A pattern while it is being read, and the steps that the readers share.

use std::{cell::Cell, sync::Arc};

use cellarium_engine::{
    Boundary, BoundedGrid, Dimensions, MemoryLimit, Plane, Rule, RuleFault, Size,
};
use glam::{I64Vec2, I64Vec3, UVec3};

use super::{
    Format, birth_on_0, life,
    lines::{self, offset_in, strip_key, untagged},
    picture,
    rule_line::{self, rule_in},
};
use crate::{
    Fault, Notice, Part, Pattern, PatternError, Tables,
    error::Place,
    extras::Extras,
    part::{Frame, Measure, Span, Visit},
};

/// The most of a rule that a message quotes.
const QUOTED: usize = 60;

pub(super) struct Draft<'a> {
    /// The text to read. It may be cut short, or have had its brackets blanked out.
    pub(super) text: &'a str,
    /// The text as the file has it.
    pub(super) written: &'a str,
    pub(super) limit: MemoryLimit,
    pub(super) pattern: Pattern,
    /// Whether the file has given the rule. Otherwise it is Life.
    pub(super) has_rule: bool,
    /// Whether the cells are written in 2D or 3D, which decides how an ambiguous rule is read.
    pub(super) dimensions: Dimensions,
    pub(super) extras: Extras,
    /// Set once the cells are known to be too many, so that a reader need not go through the rest.
    pub(super) is_past_limit: Cell<bool>,
    pub(super) tables: Tables<'a>,
    notices: Vec<Notice>,
    /// The first line among the cells that was taken as a comment, and how many were.
    strays: Option<(&'a str, usize)>,
}

impl<'a> Draft<'a> {
    pub(super) fn new(text: &'a str, limit: MemoryLimit) -> Self {
        let mut pattern = Pattern::new("B3/S23".parse().expect("Life is a rule"));
        (pattern.boundary, pattern.cells) = (Boundary::Open, Some(Vec::new()));
        Self {
            text,
            written: text,
            dimensions: Dimensions::Two,
            extras: Extras::default(),
            limit,
            pattern,
            has_rule: false,
            is_past_limit: Cell::new(false),
            tables: Tables::default(),
            notices: Vec::new(),
            strays: None,
        }
    }

    pub(super) fn lines(&self) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
        lines::lines(self.text)
    }

    /// Where `piece`, which is a slice of the text, starts in it.
    pub(super) fn offset_of(&self, piece: &str) -> usize {
        offset_in(self.text, piece)
    }

    /// An error about `piece`, which is a slice of the text.
    pub(super) fn blame(&self, piece: &str, fault: impl Into<Fault>) -> PatternError {
        let start = self.offset_of(piece);
        Place::Bytes(start..start + piece.len()).blame(fault)
    }

    /// As [`blame`](Self::blame), for something that the format does not allow.
    pub(super) fn refuse(&self, piece: &str, cause: &'static str) -> PatternError {
        self.blame(piece, Fault::Line(cause))
    }

    pub(super) fn notice(&mut self, notice: Notice) {
        if !self.notices.contains(&notice) {
            self.notices.push(notice);
        }
    }

    /// Keeps a line that is not cells: as the name, the credit, the rule or part of the description.
    pub(super) fn comment(&mut self, line: &'a str) -> Result<(), PatternError> {
        let (letter, text) = untagged(line);
        let named = |letters: &str, key| match letter {
            Some(letter) => letters.contains(letter).then_some(text),
            None => strip_key(text, key),
        };
        let Pattern { name, credit, .. } = &mut self.pattern;
        if let Some(text) = named("Nn", "name").filter(|_| name.is_empty()) {
            *name = text.to_owned();
        } else if let Some(text) = named("Oo", "author").filter(|_| credit.is_empty()) {
            *credit = text.to_owned();
        } else if life::is_section(line) || Extras::settings_in(line).is_some() {
            // A position, which Golly ignores too, or our own comment, which has been read already.
        } else if !self.take_rule(line)? {
            let description = &mut self.pattern.description;
            if !text.is_empty() || !description.is_empty() {
                description.push_str(text);
                description.push('\n');
            }
        }
        Ok(())
    }

    /// Takes the rule that `line` gives, if the file has not given one yet, and says whether it did.
    pub(super) fn take_rule(&mut self, line: &str) -> Result<bool, PatternError> {
        let Some(rule) = (!self.has_rule).then_some(line).and_then(rule_in) else {
            return Ok(false);
        };
        self.set_rule(rule, self.dimensions).map(|()| true)
    }

    /// Takes our own comment, if it is among `lines`. That must come before the rule is set.
    pub(super) fn take_extras(
        &mut self,
        mut lines: impl Iterator<Item = &'a str>,
    ) -> Result<(), PatternError> {
        if let Some(settings) = lines.find_map(Extras::settings_in) {
            self.extras = Extras::read(settings).map_err(|fault| self.blame(settings, fault))?;
        }
        Ok(())
    }

    /// Keeps what follows the cells on their line. A rule there needs no key.
    pub(super) fn remark_beside_cells(&mut self, remark: &'a str) -> Result<(), PatternError> {
        match rule_line::without_remark(remark) {
            rule if rule_line::is_spelled(rule) => self.set_rule(rule, self.dimensions),
            _ => self.comment(remark),
        }
    }

    /// Takes a rule that suits cells which are not those of Life, if the file gives none.
    pub(super) fn suit_rule(&mut self, measure: Measure) -> Result<(), PatternError> {
        let is_solid = self.dimensions == Dimensions::Three;
        if !self.has_rule && (is_solid || measure.highest_state > 1) {
            self.set_rule(if is_solid { "4555" } else { "B3/S23" }, self.dimensions)?;
            self.pattern.rule =
                self.pattern.rule.clone().with_states(measure.highest_state.saturating_add(1));
            self.notice(Notice::RuleTaken(self.pattern.rule.clone()));
        }
        Ok(())
    }

    /// As [`comment`](Self::comment), with a notice if nothing marks the line as one.
    pub(super) fn stray(&mut self, line: &'a str) -> Result<(), PatternError> {
        if line.is_empty() {
            return Ok(());
        }
        if !line.starts_with(['#', '!']) && rule_in(line).is_none() {
            if let Some(remark) = picture::remark_after_row(line) {
                let cause = "text follows a row of cells; put it on a line of its own, after a `!`";
                return Err(self.refuse(remark, cause));
            }
            if picture::is_foreign_row(line) {
                return Err(self.refuse(line, "these look like cells, in marks that don't go together; write `.` for an empty cell and `O` for a live one"));
            }
            self.strays.get_or_insert((line, 0)).1 += 1;
        }
        self.comment(line)
    }

    pub(super) fn refuse_rule(&self, text: &str, cause: impl ToString) -> PatternError {
        let quoted = text.chars().take(QUOTED).collect();
        self.blame(text, Fault::ForeignRule { text: quoted, cause: cause.to_string() })
    }

    pub(super) fn set_rule(
        &mut self,
        text: &str,
        dimensions: Dimensions,
    ) -> Result<(), PatternError> {
        let reading = self.tables.read(text, || rule_line::read(text, dimensions));
        let reading = reading.map_err(|error| match error.fault {
            RuleFault::NoTable { .. } => self.blame(text, error),
            _ => self.refuse_rule(text, error),
        })?;
        (self.pattern.rule, self.has_rule) = (reading.rule, true);
        self.notices.extend(reading.ambiguity.map(Notice::Rule));
        reading.grid.into_iter().for_each(|grid| self.set_grid(grid));
        Ok(())
    }

    /// As [`set_rule`](Self::set_rule), for a text that may end in a remark.
    pub(super) fn set_remarked_rule(&mut self, text: &str) -> Result<(), PatternError> {
        self.set_rule(rule_line::without_remark(text), self.dimensions)
    }

    pub(super) fn set_grid(&mut self, grid: BoundedGrid) {
        let Some(written) = grid.size() else { return self.pattern.boundary = grid.boundary() };
        let least = match self.pattern.rule.step_from(0) {
            Rule::Ranged(rule) if self.extras.size != Some(written) => 2 * rule.furthest(),
            _ => 1,
        };
        let extent = written.extent().max(UVec3::splat(least.into()));
        let size = Size::clamped(extent, Dimensions::Two);
        if size != written {
            self.notice(Notice::Reading(
                "the grid was widened to twice the rule's range, as in Golly",
            ));
        }
        // Golly keeps the comment even when the box has since been given other edges.
        let is_box = grid.boundary() == Boundary::Box;
        let own = self.extras.boundary.filter(|&own| is_box && !own.is_open());
        (self.pattern.size, self.pattern.boundary) = (Some(size), own.unwrap_or(grid.boundary()));
    }

    pub(super) fn set_generation(&mut self, text: &str) -> Result<(), PatternError> {
        let fault = Fault::Line("a generation is a whole number, below the limit of 2^64");
        self.pattern.generation =
            text.replace(',', "").parse().map_err(|_| self.blame(text, fault))?;
        Ok(())
    }

    /// The width and height, if the world has edges.
    pub(super) fn grid(&self) -> Option<I64Vec2> {
        let size = self.pattern.size.filter(|_| !self.pattern.boundary.is_open());
        size.map(|size| size.extent().truncate().as_i64vec2())
    }

    /// Where Golly's origin lies among the cells.
    pub(super) fn origin(&self) -> I64Vec2 {
        self.grid().unwrap_or_default() / 2
    }

    /// The shift that centres rows in the world, if it has edges.
    pub(super) fn centred(&self, rows: Measure) -> I64Vec3 {
        match self.pattern.boundary {
            Boundary::Open => I64Vec3::ZERO,
            _ => (self.origin() - rows.end.truncate() / 2).extend(0),
        }
    }

    /// Checks that the rule has `state`.
    pub(super) fn check_state(&self, state: u16) -> Result<(), Fault> {
        let last = self.pattern.rule.states() - 1;
        if state > last { Err(Fault::State { state, last }) } else { Ok(()) }
    }

    /// Checks that the world has room for `live`.
    pub(super) fn check_holds(&self, live: Span) -> Result<(), Fault> {
        let frame = self.grid().and(self.pattern.size).map_or(Frame::Open(None), Frame::Finite);
        frame.check_holds(live)
    }

    /// Takes the cells that `runs` gives, moved by what `place` makes of their measure. Open space
    /// has nothing to centre them in, so there `place` is asked before they are measured.
    pub(super) fn set_cells(
        &mut self,
        runs: impl Fn(&Self, Visit) -> Result<(), PatternError>,
        place: impl FnOnce(&Self, Measure) -> I64Vec3,
    ) -> Result<Measure, PatternError> {
        let mut measure = Measure::default();
        let is_solid = self.pattern.rule.dimensions() == Dimensions::Three;
        if is_solid || self.pattern.boundary != Boundary::Open {
            runs(self, &mut |run| measure.add(run))?;
        }
        let shift = place(self, measure);
        self.check_cells(measure, shift)?;
        if is_solid {
            // The runs have been read once, so they won't fail now.
            let part = |live: Span| {
                Part::layered(shift + live.corner, |visit| {
                    drop(runs(self, &mut |run| visit(run.moved(-live.corner))))
                })
            };
            self.pattern.cells = Some(measure.live.map(part).into_iter().collect());
            return Ok(measure);
        }
        let plane = Plane::drawn(self.pattern.rule.states(), self.limit, |sketch| {
            runs(self, &mut |run| {
                measure.add(run);
                if run.state > 0 {
                    sketch.fill(run.cells.moved(shift).area(), run.state as u8);
                    self.is_past_limit.set(sketch.is_refused());
                }
            })?;
            self.check_cells(measure, shift)
        })?;
        self.set_plane(plane?);
        // The cells may have been taken for a comment.
        if measure.live.is_none()
            && measure.end == I64Vec3::ZERO
            && let Some((line, _)) = self.strays
        {
            let cause = "no cells were found, and this line is neither cells of the file's format nor marked as a comment";
            return Err(self.refuse(line, cause));
        }
        Ok(measure)
    }

    fn check_cells(&self, measure: Measure, shift: I64Vec3) -> Result<(), PatternError> {
        measure.live.map_or(Ok(()), |live| self.check_holds(live.moved(shift)))?;
        Ok(self.check_state(measure.highest_state)?)
    }

    fn set_plane(&mut self, cells: Plane) {
        self.pattern.cells =
            Some(Part::of_plane(Arc::new(cells), I64Vec2::ZERO).into_iter().collect());
    }

    pub(super) fn finish(
        mut self,
        format: Format,
        notices: &mut Vec<Notice>,
    ) -> Result<Pattern, PatternError> {
        if let Some((first, lines)) = self.strays {
            let above = self.written.bytes().take(self.offset_of(first));
            let first_line = above.filter(|&byte| byte == b'\n').count() + 1;
            self.notices.push(Notice::Comments { first_line, lines });
        }
        let Pattern { rule, name, description, .. } = &mut self.pattern;
        description.truncate(description.trim_end().len());
        if !self.has_rule
            && [name, description].iter().any(|text| rule_line::mentions_another(text, rule))
        {
            self.notice(Notice::Reading(
                "a comment speaks of another rule, but none is given as the pattern's, so Life was taken; --rule gives another",
            ));
        }
        birth_on_0::settle(&mut self, format)?;
        notices.append(&mut self.notices);
        Ok(self.pattern)
    }
}
