//! A pattern, as a reader finds out about it.

use std::{cell::Cell, sync::Arc};

use cellarium_engine::{Boundary, BoundedGrid, Dimensions, MemoryLimit, Plane, Rule, Size};
use glam::{I64Vec2, I64Vec3, UVec3};

use super::{
    lines::{self, strip_key, strip_word, tagged},
    picture,
};
use crate::{
    Fault, Notice, Part, Pattern, PatternError,
    error::Place,
    part::{Frame, Measure, Span, Visit},
};

/// The room around the cells of a rule with birth on 0, which can't have open space.
const MARGIN: i64 = 64;
/// The most of a rule that a message quotes.
const QUOTED: usize = 60;

pub(super) struct Draft<'a> {
    pub(super) text: &'a str,
    pub(super) limit: MemoryLimit,
    pub(super) pattern: Pattern,
    /// Whether the file has given the rule. Otherwise it is Life.
    pub(super) has_rule: bool,
    /// Set once the cells are known to be too many, so that a reader need not go through the rest.
    pub(super) is_past_limit: Cell<bool>,
    is_history: bool,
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
            limit,
            pattern,
            has_rule: false,
            is_past_limit: Cell::new(false),
            is_history: false,
            notices: Vec::new(),
            strays: None,
        }
    }

    pub(super) fn lines(&self) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
        lines::lines(self.text)
    }

    /// Where `piece`, which is a slice of the text, starts in it.
    pub(super) fn offset_of(&self, piece: &str) -> usize {
        piece.as_ptr().addr() - self.text.as_ptr().addr()
    }

    /// An error about `piece`, which is a slice of the text.
    pub(super) fn blame(&self, piece: &str, fault: impl Into<Fault>) -> PatternError {
        let start = self.offset_of(piece);
        Place::Bytes(start..start + piece.len()).blame(fault)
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
        } else if letter.is_some_and(|letter| "PR".contains(letter))
            && lines::numbers::<2>(text).is_some()
        {
            // A place for the corner, which Golly too leaves aside.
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
        self.set_rule(rule, Dimensions::Two).map(|()| true)
    }

    /// As [`comment`](Self::comment), with a notice if nothing marks the line as one.
    pub(super) fn stray(&mut self, line: &'a str) -> Result<(), PatternError> {
        if line.is_empty() {
            return Ok(());
        }
        if !line.starts_with(['#', '!']) && rule_in(line).is_none() {
            if let Some(remark) = picture::remark_after_row(line) {
                return Err(self.blame(
                    remark,
                    Fault::Line(
                        "text follows a row of cells; put it on a line of its own, after a `!`",
                    ),
                ));
            }
            if picture::is_foreign_row(line) {
                return Err(self.blame(line, Fault::Line("these look like cells, in marks that don't go together; write `.` for an empty cell and `O` for a live one")));
            }
            self.strays.get_or_insert((line, 0)).1 += 1;
        }
        self.comment(line)
    }

    pub(super) fn refuse_rule(&self, text: &str, cause: impl ToString) -> PatternError {
        self.blame(
            text,
            Fault::ForeignRule {
                text: text.chars().take(QUOTED).collect(),
                cause: cause.to_string(),
            },
        )
    }

    pub(super) fn set_rule(
        &mut self,
        text: &str,
        dimensions: Dimensions,
    ) -> Result<(), PatternError> {
        let (name, suffix) = text.split_at(text.find(':').unwrap_or(text.len()));
        let history = name
            .to_ascii_lowercase()
            .strip_suffix("history")
            .map(|plain| format!("{}{suffix}", &name[..plain.len()]));
        let reading = Rule::read_with_grid(history.as_deref().unwrap_or(text), Some(dimensions))
            .map_err(|error| self.refuse_rule(text, error))?;
        (self.pattern.rule, self.has_rule, self.is_history) =
            (reading.rule, true, history.is_some());
        self.notices.extend(reading.ambiguity.map(Notice::Rule));
        self.notices.extend(history.map(|_| Notice::History(self.pattern.rule.clone())));
        reading.grid.into_iter().for_each(|grid| self.set_grid(grid));
        Ok(())
    }

    pub(super) fn set_grid(&mut self, grid: BoundedGrid) {
        let least = if let Rule::Ranged(rule) = &self.pattern.rule {
            2 * u32::from(rule.range())
        } else {
            1
        };
        let size = Size::clamped(grid.size().extent().max(UVec3::splat(least)), Dimensions::Two);
        if size != grid.size() {
            self.notice(Notice::Reading(
                "the grid was widened to twice the rule's range, as in Golly",
            ));
        }
        (self.pattern.size, self.pattern.boundary) = (Some(size), grid.boundary());
    }

    pub(super) fn set_generation(&mut self, text: &str) -> Result<(), PatternError> {
        let fault = Fault::Line("a generation is a whole number, below the limit of 2^64");
        self.pattern.generation =
            text.replace(',', "").parse().map_err(|_| self.blame(text, fault))?;
        Ok(())
    }

    /// The width and height, if the world has edges.
    pub(super) fn grid(&self) -> Option<I64Vec2> {
        self.pattern
            .size
            .filter(|_| self.pattern.boundary != Boundary::Open)
            .map(|size| size.extent().truncate().as_i64vec2())
    }

    /// Where Golly's origin lies among the cells.
    pub(super) fn origin(&self) -> I64Vec2 {
        self.grid().unwrap_or_default() / 2
    }

    /// The state that a state in the file stands for.
    pub(super) fn state(&self, written: u16) -> u16 {
        if self.is_history { written & 1 } else { written }
    }

    /// Checks that the rule has `state`.
    pub(super) fn check_state(&self, state: u16) -> Result<(), Fault> {
        let last = self.pattern.rule.states() - 1;
        if state > last { Err(Fault::State { state, last }) } else { Ok(()) }
    }

    /// Checks that the world has room for `live`.
    pub(super) fn check_holds(&self, live: Span) -> Result<(), PatternError> {
        let frame = self.grid().and(self.pattern.size).map_or(Frame::Open(None), Frame::Finite);
        frame.check_holds(live).map_err(|fault| Place::Nowhere.blame(fault))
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
        if is_solid || self.grid().is_some() {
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
        self.set_plane(plane.map_err(|error| Place::Nowhere.blame(error))?);
        Ok(measure)
    }

    fn check_cells(&self, measure: Measure, shift: I64Vec3) -> Result<(), PatternError> {
        measure.live.map_or(Ok(()), |live| self.check_holds(live.moved(shift)))?;
        self.check_state(measure.highest_state).map_err(|fault| Place::Nowhere.blame(fault))
    }

    pub(super) fn set_plane(&mut self, cells: Plane) {
        self.pattern.cells = Some(Part::held(Arc::new(cells), I64Vec2::ZERO).into_iter().collect());
    }

    pub(super) fn finish(mut self, notices: &mut Vec<Notice>) -> Result<Pattern, PatternError> {
        if let Some((first, lines)) = self.strays {
            let first_line = self.text[..self.offset_of(first)].matches('\n').count() + 1;
            self.notices.push(Notice::Comments { first_line, lines });
        }
        let mut pattern = self.pattern;
        pattern.description.truncate(pattern.description.trim_end().len());
        if pattern.rule.has_birth_on_0() {
            if pattern.boundary == Boundary::Open {
                pattern.resize(pattern.enclosing_size(MARGIN, false)?)?;
                pattern.boundary = Boundary::Torus;
            }
            self.notices.push(Notice::BirthOn0(pattern.world_size()?));
        }
        notices.append(&mut self.notices);
        Ok(pattern)
    }
}

/// The letter that tags a comment, if any, and its text.
fn untagged(line: &str) -> (Option<char>, &str) {
    match tagged(line) {
        Some((letter, text)) => (Some(letter), text),
        None => (None, line.trim_start_matches(['#', '!']).trim_start()),
    }
}

/// The rule that a line gives, if it is not cells: as `#r X`, `rule = X`, `Rule X`, just `B36/S23`,
/// or at the end of something like a header.
fn rule_in(line: &str) -> Option<&str> {
    let (letter, text) = untagged(line);
    let plainly = match letter {
        Some(letter) => "Rr".contains(letter).then_some(text),
        None => strip_key(text, "rule"),
    };
    // Digits alone could be a date, and a name could be the pattern's.
    let is_bare = || {
        let is_spelled = text.contains(['/', ',']) || text.starts_with("MAP");
        let is_word = !text.contains(' ');
        text.starts_with(char::is_alphabetic)
            && is_spelled
            && is_word
            && text.parse::<Rule>().is_ok()
    };
    let after_a_side = |(at, _)| {
        let follows_number = text[..at].ends_with(|c: char| c.is_ascii_digit());
        keyed_rule(text[at + 1..].trim_start()).filter(|_| follows_number)
    };
    plainly.or_else(|| {
        keyed_rule(text)
            .or_else(|| text.match_indices([',', ';']).find_map(after_a_side))
            .or_else(|| is_bare().then_some(text))
            .filter(|rule| !rule.is_empty() && !rule.contains(' '))
    })
}

fn keyed_rule(text: &str) -> Option<&str> {
    strip_key(text, "rule").or_else(|| strip_word(text, "rule "))
}
