//! MCell's files, of the games that are life-like.

use std::cell::Cell;

use cellarium_engine::{Boundary, BoundedGrid, Size};
use glam::I64Vec3;

use super::{
    Draft,
    lines::{strip_word, tagged},
    rle::decode,
    several,
};
use crate::{
    Fault, Notice, PatternError,
    part::{Measure, Run, Visit, rle::Dialect},
};

const GAMES: [&str; 3] = ["Life", "Generations", "Larger than Life"];

fn code_in(line: &str) -> Option<&str> {
    let (letter, code) = tagged(line)?;
    "Ll".contains(letter).then(|| code.trim_end_matches('!'))
}

pub(super) fn read(draft: &mut Draft) -> Result<(), PatternError> {
    several::keep_first_under(draft, "#MCell");
    let lines = draft.lines();
    let field = |word| lines.clone().find_map(|line| strip_word(line, word));
    match (field("#GOLLY"), field("#GAME"), field("#RULE")) {
        (None, Some(game), _) if !GAMES.iter().any(|known| known.eq_ignore_ascii_case(game)) => {
            let cause =
                "of MCell's games, only Life, Generations and Larger than Life are supported";
            return Err(draft.refuse_rule(game, cause));
        }
        (Some(rule), ..) | (_, _, Some(rule)) => draft.set_remarked_rule(rule)?,
        _ => {}
    }
    if let Some(board) = field("#BOARD") {
        let size: Size = board.parse().map_err(|error| draft.blame(board, Fault::Size(error)))?;
        let wraps = field("#WRAP").is_some_and(|wraps| wraps != "0");
        let boundary = if wraps { Boundary::Torus } else { Boundary::Box };
        BoundedGrid::new(size, boundary).into_iter().for_each(|grid| draft.set_grid(grid));
    }
    let is_comment = |line| tagged(line).is_some_and(|(letter, _)| "DCNO".contains(letter));
    for line in lines.clone().filter(|&line| !line.starts_with('#') || is_comment(line)) {
        draft.stray(line)?;
    }
    let has_colours = Cell::new(false);
    let runs = |draft: &Draft, visit: Visit| {
        decode(draft, lines.clone().filter_map(code_in), Dialect::MCell, &mut |run| {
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
        draft.notice(Notice::Reading(
            "cells in states that the rule lacks were read as alive, as in MCell and Golly",
        ));
    }
    Ok(())
}
