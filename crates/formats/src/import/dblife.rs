//! David Bell's dblife: a row on each line, with counts, as in `12.3O`.

use glam::i64vec3;

use super::{
    Draft,
    lines::{is_blank, lines},
    several,
};
use crate::{
    PatternError,
    part::{Run, Visit},
};

const MARKS: [char; 4] = ['.', 'O', 'o', '*'];

fn is_row(line: &str) -> bool {
    line.ends_with(MARKS)
        && !line.starts_with('0')
        && line.chars().all(|c| c.is_ascii_digit() || MARKS.contains(&c))
}

/// A line such as `1k7h@!`, which moves its editor's cursor.
fn is_command(line: &str) -> bool {
    let Some(moves) = line.trim_end_matches('!').strip_suffix('@') else { return false };
    (!moves.is_empty() || line.ends_with('!')) && moves.chars().all(|c| c.is_ascii_alphanumeric())
}

/// The name in a line such as `! "glider" (cells 5 length 3 width 3 generation 0)`.
fn name_in(line: &str) -> Option<&str> {
    let (name, _) = line.strip_prefix('!')?.split_once("(cells ")?;
    Some(name.trim_matches(|c| c == '"' || is_blank(c))).filter(|_| line.contains(" generation "))
}

/// Whether `text` has what neither plaintext nor RLE would.
pub(super) fn is_in(text: &str) -> bool {
    let is_counted = |line: &str| {
        is_row(line) && line.contains('O') && line.contains(|c: char| c.is_ascii_digit())
    };
    let ends_code =
        |line: &str| line.ends_with('!') && !line.starts_with(['!', '#']) && !is_command(line);
    lines(text).any(|line| {
        is_counted(line) || name_in(line).is_some() || (is_command(line) && line.ends_with('!'))
    }) && !lines(text).any(ends_code)
}

pub(super) fn read(draft: &mut Draft) -> Result<(), PatternError> {
    if let Some(second) = draft.lines().filter(|line| name_in(line).is_some()).nth(1) {
        several::cut_at(draft, second);
    }
    several::keep_first_rows(draft, is_row);
    for line in draft.lines().filter(|line| !is_row(line) && !is_command(line)) {
        if let Some(name) = name_in(line) {
            draft.pattern.name = name.to_owned();
        } else if line.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
            let fault = "a row of dblife is `.` and `O`, each perhaps after a count";
            return Err(draft.refuse(line, fault));
        } else {
            draft.stray(line)?;
        }
    }
    draft.set_cells(runs, Draft::centred).map(drop)
}

fn runs(draft: &Draft, visit: Visit) -> Result<(), PatternError> {
    let rows = draft.lines().skip_while(|line| !is_row(line));
    for (y, row) in (0..).zip(rows.filter(|line| line.is_empty() || is_row(line))) {
        let mut x = 0_i64;
        for run in row.split_inclusive(MARKS) {
            let (count, mark) = run.split_at(run.len() - 1);
            // A count that is too long to read is past the edge of any world.
            let length =
                if count.is_empty() { 1 } else { count.parse().unwrap_or(i64::MAX).max(1) };
            visit(Run::new(i64vec3(x, y, 0), length, (mark != ".").into()));
            x = x.saturating_add(length);
        }
    }
    Ok(())
}
