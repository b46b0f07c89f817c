//! What a cell will do under a table, in words.

use glam::UVec3;

use super::{CENTRE, TableRule};
use crate::{Boundary, Grid, Inspection, life::plain};

pub(crate) fn inspect(
    rule: &TableRule,
    boundary: Boundary,
    grid: &Grid,
    cell: UVec3,
) -> Inspection {
    let around = plain::around(grid, boundary, cell);
    let (state, next) = (around[CENTRE], rule.next(around));
    let title = |state: u8| rule.labels()[usize::from(state)].title(state);
    let is_occupied = |it: glam::IVec3| around[(CENTRE as i32 + it.x + 3 * it.y) as usize] > 0;
    Inspection {
        state: title(state),
        neighbours: rule.neighbourhood().offsets().map(|it| (it, is_occupied(it))).collect(),
        sentence: match next == state {
            true => "With these neighbours, it will stay as it is.".to_owned(),
            false => {
                format!(
                    "With these neighbours, it will go to {}.",
                    title(next).replacen('S', "s", 1)
                )
            }
        },
        values: Vec::new(),
        switch: None,
    }
}
