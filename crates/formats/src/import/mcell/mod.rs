//! MCell's files. `docs/mcell.md` says what each of its games becomes.

mod board;
mod counting;
mod cyclic;
mod diversities;
mod fields;
mod games;
mod margolus;
mod named;
mod rows;
mod script;
mod tables;

use std::cell::Cell;

use cellarium_engine::BoundedGrid;
use glam::I64Vec3;

use super::{
    Draft,
    lines::{strip_word, tagged},
    rle::decode,
    several,
};
use crate::{
    Notice, PatternError,
    part::{Measure, Run, Visit, rle::Dialect},
};

/// The games whose rules are written as ours are.
const FAMILIAR_GAMES: [&str; 3] = ["Life", "Generations", "Larger than Life"];

const COLOURS_AS_ALIVE: Notice = Notice::Reading(
    "cells in states that the rule lacks were read as alive, as in MCell and Golly",
);

pub(super) fn read(draft: &mut Draft) -> Result<(), PatternError> {
    several::keep_first_under(draft, "#MCell");
    match (setting(draft, "#GOLLY"), setting(draft, "#GAME")) {
        (None, Some(game))
            if !FAMILIAR_GAMES.iter().any(|known| known.eq_ignore_ascii_case(game)) =>
        {
            games::read(draft, game)
        }
        (rule, _) => read_familiar(draft, rule.or_else(|| setting(draft, "#RULE"))),
    }
}

/// What follows `word` on each line that it begins.
fn settings<'a>(draft: &Draft<'a>, word: &'static str) -> impl Iterator<Item = &'a str> + use<'a> {
    draft.lines().filter_map(move |line| strip_word(line, word))
}

fn setting<'a>(draft: &Draft<'a>, word: &'static str) -> Option<&'a str> {
    settings(draft, word).next()
}

fn take_comments(draft: &mut Draft) -> Result<(), PatternError> {
    let is_comment = |line| tagged(line).is_some_and(|(letter, _)| "DCNO".contains(letter));
    let mut comments = draft.lines().filter(|&line| !line.starts_with('#') || is_comment(line));
    comments.try_for_each(|line| draft.stray(line))
}

/// Visits the cells as they are written.
fn each_run(draft: &Draft, visit: Visit) -> Result<(), PatternError> {
    let code = draft.lines().filter_map(tagged).filter(|&(letter, _)| "Ll".contains(letter));
    decode(draft, code.map(|(_, code)| code.trim_end_matches('!')), Dialect::MCell, visit)
}

fn read_familiar(draft: &mut Draft, rule: Option<&str>) -> Result<(), PatternError> {
    rule.map_or(Ok(()), |rule| draft.set_remarked_rule(rule))?;
    if let Some(size) = board::given_size(draft)? {
        let grid = BoundedGrid::new(size, board::boundary(draft));
        grid.into_iter().for_each(|grid| draft.set_grid(grid));
    }
    take_comments(draft)?;
    let has_colours = Cell::new(false);
    let runs = |draft: &Draft, visit: Visit| {
        each_run(draft, &mut |run| {
            let is_colour = draft.check_state(run.state).is_err();
            has_colours.set(has_colours.get() || is_colour);
            visit(if is_colour { Run { state: 1, ..run } } else { run });
        })
    };
    let centred = |draft: &Draft, measure: Measure| match (draft.grid(), measure.live) {
        (Some(grid), Some(live)) => {
            ((grid + 1 - live.area().extent) / 2).extend(0).max(I64Vec3::ZERO)
        }
        _ => I64Vec3::ZERO,
    };
    draft.set_cells(runs, centred)?;
    if has_colours.get() {
        draft.notice(COLOURS_AS_ALIVE);
    }
    if diversities::active(draft).next().is_some() {
        draft.notice(diversities::LEFT_OUT);
    }
    Ok(())
}
