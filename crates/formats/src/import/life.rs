//! Life 1.05, which is blocks of rows, and Life 1.06, which is a list of points.

use cellarium_engine::Dimensions;
use glam::{I64Vec2, I64Vec3};

use super::{
    Draft,
    lines::{lines, numbers, strip_word, tagged},
    picture,
};
use crate::{
    Fault, Notice, PatternError,
    error::Place,
    part::{Run, Visit},
};

/// Whether text that does not say so is a list of points, and not a grid of two columns.
pub(super) fn is_point_list(text: &str) -> bool {
    let mut rows = lines(text).filter(|line| super::grid::is_row(line));
    // Two columns between commas are as likely to be a table of states.
    let has_commas = lines(text).any(|line| {
        line.eq_ignore_ascii_case("x,y") || line.contains(",-") || line.starts_with('-')
    });
    let is_point = |line: &str| (has_commas || !line.contains(',')) && numbers::<2>(line).is_some();
    let is_no_state =
        |line| numbers::<2>(line).is_some_and(|point| point.iter().any(|n| !(0..=1).contains(n)));
    !lines(text).any(|line| super::grid::generation_in(line).is_some())
        && rows.clone().all(is_point)
        && rows.any(is_no_state)
}

/// `line` without a remark at its end.
fn bare(line: &str) -> &str {
    line.split_once(" #").map_or(line, |(cells, _)| cells)
}

fn is_point(line: &str) -> bool {
    let line = bare(line);
    line.contains(|c: char| c.is_ascii_digit())
        && line.chars().all(|c| c.is_ascii_digit() || c.is_whitespace() || "+-,−–".contains(c))
}

/// The insides of the brackets, if `line` is a program's list of points such as `(1, 0), (2, 0)`.
pub(super) fn bracketed_points(line: &str) -> Option<impl Iterator<Item = &str>> {
    let is_mark = |c: char| "()[]{},;".contains(c) || c.is_whitespace();
    let is_list = line.trim_start_matches(['[', '{', ' ']).starts_with('(')
        && line.contains(|c: char| c.is_ascii_digit())
        && line.chars().all(|c| is_mark(c) || c.is_ascii_digit() || "+-".contains(c));
    is_list.then(|| {
        line.split(')')
            .map(move |point| point.trim_matches(is_mark))
            .filter(|point| !point.is_empty())
    })
}

fn is_row(line: &str) -> bool {
    !line.starts_with('#') && picture::is_nearly_row(line)
}

/// What follows `#P`, if `line` begins a block.
fn block_in(line: &str) -> Option<&str> {
    tagged(line).filter(|(letter, _)| "Pp".contains(*letter)).map(|(_, place)| place)
}

pub(super) fn read(draft: &mut Draft) -> Result<(), PatternError> {
    let mut is_announced = false;
    for line in draft.lines() {
        match tagged(line) {
            _ if strip_word(line, "#Life 1.0").is_some() || block_in(line).is_some() => {
                is_announced = true
            }
            Some(('N', "")) => draft.set_rule("B3/S23", Dimensions::Two)?,
            Some(('R', rule)) if numbers::<2>(rule).is_none() => {
                draft.set_rule(rule, Dimensions::Two)?
            }
            _ if is_point(line) || is_row(line) || bracketed_points(line).is_some() => {}
            _ => draft.stray(line)?,
        }
    }
    if draft.pattern.rule.dimensions() == Dimensions::Three {
        return Err(Place::Nowhere.blame(Fault::Line("these places are 2D, and the rule is 3D")));
    }
    if !is_announced {
        draft.notice(Notice::Reading(
            "each pair of numbers was read as the x and y of a live cell, as in Life 1.06",
        ));
    }
    draft.set_cells(runs, |draft, _| draft.origin().extend(0)).map(drop)
}

fn runs(draft: &Draft, visit: Visit) -> Result<(), PatternError> {
    let place = |text| match numbers(text) {
        Some(place) => Ok(I64Vec2::from(place).extend(0)),
        None => Err(draft.blame(
            text,
            Fault::Line("a place is two whole numbers, x and y, within the limit of 2^61"),
        )),
    };
    let mut row = I64Vec3::ZERO;
    for line in draft.lines() {
        match block_in(line) {
            Some("") => {}
            Some(text) => row = place(text)?,
            None if is_point(line) => visit(Run::new(place(bare(line))?, 1, 1)),
            None if is_row(line) => {
                picture::read_row(draft, line, None, row, visit)?;
                row.y = row.y.saturating_add(1);
            }
            None => {
                for point in bracketed_points(line).into_iter().flatten() {
                    visit(Run::new(place(point)?, 1, 1));
                }
            }
        }
    }
    Ok(())
}
