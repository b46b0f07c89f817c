//! A program's lists in brackets, however they are laid out in lines.

use cellarium_engine::MemoryLimit;

use super::{
    Draft, Format,
    lines::{lines, offset_in},
    points::Brackets,
    read_table, several,
};
use crate::{Fault, Notice, Pattern, PatternError, error::Place};

const OPENING: [char; 3] = ['[', '{', '('];

/// `line` from its first bracket on, past anything like `cells = np.array`.
fn from_bracket(line: &str) -> &str {
    let assignment = line.split_once('=').filter(|_| !line.starts_with(OPENING));
    let value = assignment.map_or(line, |(_, value)| value.trim_start());
    let called = value.trim_start_matches(|c: char| c.is_ascii_alphabetic() || "._!".contains(c));
    if called.starts_with(OPENING) && called[1..].starts_with(OPENING) { called } else { value }
}

/// Whether a list of cells begins in `line`.
pub(super) fn begins_in(line: &str) -> bool {
    let list = from_bracket(line);
    let first = list.trim_start_matches(|c: char| OPENING.contains(&c) || c.is_whitespace());
    let starts_a_cell = first.starts_with(|c: char| c.is_ascii_digit() || "-+.\"'".contains(c))
        || ["true", "false", "True", "False"].iter().any(|word| first.starts_with(word))
        || (list.starts_with("[[") && list.contains("],"));
    // A year in brackets is no list, and nor is a remark.
    let is_cells = || {
        first.contains([',', ' '])
            && first.split([']', '}', ')']).next().is_some_and(super::grid::is_row)
    };
    !line.starts_with(['#', '!'])
        && list.starts_with(OPENING)
        && ((first.is_empty() && list != "(")
            || (starts_a_cell && (list[1..].starts_with(OPENING) || is_cells())))
}

/// The text with a line for each innermost list, and a blank one after each list of those. Every
/// byte keeps its place, so that an error can point into the file.
struct Unwrapped {
    bytes: Vec<u8>,
    brackets: Brackets,
    /// Where the first list of lists ends.
    end: Option<usize>,
}

impl Unwrapped {
    /// Takes the lists from `start` to the end of the line that they close in, and returns where that is.
    fn take(&mut self, text: &[u8], start: usize) -> Option<usize> {
        // Where each open list starts, and how deep the lists inside it go.
        let mut open = Vec::<(usize, u8)>::new();
        for (at, &byte) in text.iter().enumerate().skip(start) {
            self.bytes[at] = b' ';
            match byte {
                b'\n' if open.is_empty() => return Some(at),
                b'[' | b'{' | b'(' => open.push((at, 0)),
                b']' | b'}' | b')' if let Some((from, depth)) = open.pop() => {
                    if depth == 0 {
                        let is_round = byte == b')'
                            && open.last().is_none_or(|&(outer, _)| text[outer] != b'(');
                        self.brackets = if is_round { Brackets::Round } else { Brackets::Square };
                        let inner = &text[from + 1..at];
                        for (kept, &byte) in self.bytes[from + 1..at].iter_mut().zip(inner) {
                            *kept = if b"\n'\"".contains(&byte) { b' ' } else { byte };
                        }
                    }
                    self.bytes[at] = if depth < 2 { b'\n' } else { b' ' };
                    match open.last_mut() {
                        Some((_, outer)) => *outer = depth.saturating_add(1).max(*outer),
                        None if depth > 0 => _ = self.end.get_or_insert(at + 1),
                        None => {}
                    }
                }
                _ => {}
            }
        }
        open.is_empty().then_some(text.len())
    }
}

pub(super) fn read(
    text: &str,
    limit: MemoryLimit,
    notices: &mut Vec<Notice>,
) -> Result<Pattern, PatternError> {
    let mut unwrapped = Unwrapped { bytes: text.into(), brackets: Brackets::Square, end: None };
    let mut taken = 0;
    for line in lines(text) {
        let start = offset_in(text, line);
        if start < taken || !begins_in(line) {
            continue;
        }
        if let Some(end) = unwrapped.end {
            unwrapped.bytes.truncate(end);
            notices.push(several::NOTICE);
            break;
        }
        let list = offset_in(text, from_bracket(line));
        unwrapped.bytes[start..list].fill(b' ');
        let fault = Fault::Line("this list is never closed, so it may be cut short");
        let end = unwrapped.take(text.as_bytes(), list);
        taken = end.ok_or_else(|| Place::Bytes(list..list + 1).blame(fault))?;
    }
    let rows = String::from_utf8_lossy(&unwrapped.bytes);
    let mut draft = Draft::new(&rows, limit);
    draft.written = text;
    read_table(&mut draft, unwrapped.brackets)?;
    draft.finish(Format::Lists, notices)
}
