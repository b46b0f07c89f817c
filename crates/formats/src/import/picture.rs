//! Cells drawn as rows of marks: plaintext `.cells`, and its kin.

use glam::{I64Vec3, i64vec3};

use super::{
    Draft,
    lines::{is_blank, spaced_lines, tidy},
    several,
};
use crate::{
    Fault, Notice, PatternError,
    part::{Run, Visit},
};

pub(super) const LIVE: &str = "Oo*Xx#@+█■●◼⬛•";
pub(super) const EMPTY: &str = "._-·□○◻⬜░";

fn is_mark(c: char) -> bool {
    c == '.' || c == 'O' || LIVE.contains(c) || EMPTY.contains(c)
}

/// Whether `line` is all marks.
pub(super) fn is_row(line: &str) -> bool {
    !line.is_empty() && line.chars().all(|c| is_mark(c) || is_blank(c))
}

/// Whether `line` is a row, or so nearly that the rest must be a mistake.
pub(super) fn is_nearly_row(line: &str) -> bool {
    let is_mostly_marks =
        || 2 * line.chars().filter(|&c| is_mark(c)).count() >= line.chars().count();
    let is_comment = line.starts_with(['#', '!']);
    is_row(line) || (!is_comment && line.contains('.') && !line.contains(' ') && is_mostly_marks())
}

/// `also_empty` is a mark, or a space, that in this picture is an empty cell.
pub(super) fn read_row(
    draft: &Draft,
    row: &str,
    also_empty: Option<char>,
    first: I64Vec3,
    visit: Visit,
) -> Result<(), PatternError> {
    let is_cell = |c: char| !is_blank(c) || (also_empty == Some(' ') && c.is_whitespace());
    for (x, (at, mark)) in (0..).zip(row.char_indices().filter(|&(_, c)| is_cell(c))) {
        if !is_mark(mark) && !is_blank(mark) {
            let cause = "this is not a cell; write `.` for an empty cell and `O` for a live one";
            return Err(draft.refuse(&row[at..at + mark.len_utf8()], cause));
        }
        let is_alive = mark != '.' && LIVE.contains(mark) && Some(mark) != also_empty;
        visit(Run::new(first.saturating_add(i64vec3(x, 0, 0)), 1, is_alive.into()));
    }
    Ok(())
}

/// The marks that one picture is drawn with.
#[derive(Clone, Copy)]
struct Marks {
    /// Without one, spaces are the empty cells.
    empty: Option<char>,
    has_hashes: bool,
}

impl Marks {
    fn of<'a>(lines: impl Iterator<Item = &'a str> + Clone) -> Self {
        let rows = lines.filter(|line| is_row(line));
        let with_life = rows.clone().filter(|row| row.contains(|c| LIVE.contains(c)));
        let empty = EMPTY.chars().find(|&mark| with_life.clone().any(|row| row.contains(mark)));
        let has_hashes = !rows.clone().any(|row| row.contains(|c| c != '#' && LIVE.contains(c)));
        let has = |mark: char| rows.clone().any(|row| row.contains(mark));
        let noughts =
            || ['O', 'o'].into_iter().find(|&nought| has(nought) && "Xx*#@".chars().any(has));
        Self { empty: empty.or_else(|| has('.').then_some('.')).or_else(noughts), has_hashes }
    }

    /// Whether `line` is a row, and not a ruled line or a comment that is made of other marks.
    fn draw(self, line: &str) -> bool {
        let is_ruled = line.chars().all(|c| EMPTY.contains(c) && Some(c) != self.empty);
        is_nearly_row(line) && !is_ruled && (self.has_hashes || !line.starts_with('#'))
    }
}

pub(super) fn read(draft: &mut Draft) -> Result<(), PatternError> {
    let marks = Marks::of(draft.lines());
    several::keep_first_rows(draft, |line| marks.draw(line));
    draft.take_extras(draft.lines().take_while(|line| !marks.draw(line)))?;
    let (mut rows, mut gaps, mut blanks) = (0, 0, 0);
    for line in draft.lines() {
        if marks.draw(line) {
            (gaps, rows, blanks) = (gaps + usize::from(rows > 0 && blanks > 0), rows + 1, 0);
        } else {
            blanks += usize::from(line.is_empty());
            draft.stray(line)?;
        }
    }
    if rows == 0 {
        return Err(Fault::NoCells.into());
    }
    if marks.empty.is_some_and(|empty| LIVE.contains(empty)) {
        draft.notice(Notice::Reading(
            "the rows are noughts and crosses, and the noughts were read as empty",
        ));
    }
    if gaps > 0 {
        draft.notice(Notice::Reading("blank lines between the rows were read as empty rows"));
    }
    let runs = |draft: &Draft, visit: Visit| {
        let lines = spaced_lines(draft.text).skip_while(|line| !marks.draw(tidy(line)));
        let rows = lines.filter(|line| marks.draw(tidy(line)) || tidy(line).is_empty());
        for (y, line) in (0..).zip(rows) {
            let is_spaced = marks.empty.is_none() && is_row(line);
            let (row, empty) =
                if is_spaced { (line, Some(' ')) } else { (tidy(line), marks.empty) };
            read_row(draft, row, empty, i64vec3(0, y, 0), visit)?;
        }
        Ok(())
    };
    draft.set_cells(runs, Draft::centred).map(drop)
}

/// Whether `line` can only be cells, though in marks that its format does not have.
pub(super) fn is_foreign_row(line: &str) -> bool {
    let is_live = |c| LIVE.contains(c) || "01".contains(c);
    line.chars().all(|c| is_mark(c) || is_blank(c) || "01b|".contains(c))
        && line.contains(is_live)
        && line.contains(['.', 'b', '|'])
}

/// The text after the cells, if `line` starts with what can only be a row and goes on with something else.
pub(super) fn remark_after_row(line: &str) -> Option<&str> {
    let (row, remark) = line.split_once(is_blank)?;
    let is_plain = row.len() >= 3 && row.contains('O') && row.chars().all(|c| ".O".contains(c));
    Some(remark.trim_start()).filter(|_| is_plain)
}
