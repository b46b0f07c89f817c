//! The board that a game is played on, and where the cells go on it.

use cellarium_engine::{Boundary, Size};
use glam::I64Vec3;

use super::{COLOURS_AS_ALIVE, Draft, each_run, fields::MOST_STATES, setting};
use crate::{
    Fault, Notice, PatternError,
    part::{Frame, Measure, Run, Span, Visit},
};

/// What MCell adds to each side's length where a file gives no board.
const ROOM: i64 = 600;

pub(super) struct Board {
    pub(super) size: Size,
    pub(super) boundary: Boundary,
    /// `#CCOLORS`, which is the number of states where the rule leaves that open.
    pub(super) colours: u16,
    cells: Measure,
}

pub(super) fn given_size(draft: &Draft) -> Result<Option<Size>, PatternError> {
    let size = |text: &str| text.parse().map_err(|error| draft.blame(text, Fault::Size(error)));
    setting(draft, "#BOARD").map(size).transpose()
}

pub(super) fn boundary(draft: &Draft) -> Boundary {
    let wraps = setting(draft, "#WRAP").is_some_and(|wraps| wraps != "0");
    if wraps { Boundary::Torus } else { Boundary::Box }
}

impl Board {
    pub(super) fn of(draft: &Draft) -> Result<Self, PatternError> {
        let mut cells = Measure::default();
        each_run(draft, &mut |run| cells.add(run))?;
        let roomy = cells.live.unwrap_or_default().extent.truncate() + ROOM;
        let size = match given_size(draft)? {
            Some(size) => size,
            None => Size::new(&roomy.to_array())?,
        };
        let colours = |text: &str| {
            let colours = text.parse().ok().filter(|&colours| colours <= MOST_STATES);
            colours.ok_or_else(|| draft.refuse(text, "#CCOLORS is a whole number, up to 256"))
        };
        let colours = setting(draft, "#CCOLORS").map_or(Ok(0), colours)?.max(2);
        Ok(Self { size, boundary: boundary(draft), colours, cells })
    }

    /// Enough states for the colours and for every cell.
    pub(super) fn states(&self) -> u16 {
        self.colours.max(self.cells.highest_state + 1).min(MOST_STATES)
    }

    /// Gives the draft this board, and its cells in the middle or `at_top`. It must have its rule.
    pub(super) fn lay(&self, draft: &mut Draft, at_top: bool) -> Result<(), PatternError> {
        (draft.pattern.size, draft.pattern.boundary) = (Some(self.size), self.boundary);
        let (sides, live) = (self.size.extent().as_i64vec3(), self.cells.live.unwrap_or_default());
        let centred = (sides / 2 - live.extent / 2).with_z(0);
        let shift = if at_top { centred.with_y(0) } else { centred } - live.corner;
        let last = draft.pattern.rule.states() - 1;
        let runs = |draft: &Draft, visit: Visit| {
            each_run(draft, &mut |run| {
                let cells = run.cells.moved(shift);
                let corner = cells.corner.max(I64Vec3::ZERO);
                let extent = cells.end().min(sides) - corner;
                if extent.min_element() > 0 {
                    visit(Run { cells: Span { corner, extent }, state: run.state.min(last) });
                }
            })
        };
        if live.extent.z > 1 {
            return Err(Fault::NotFlat.into());
        }
        draft.set_cells(runs, |_, _| I64Vec3::ZERO)?;
        if Frame::Finite(self.size).check_holds(live.moved(shift)).is_err() {
            draft.notice(Notice::Reading("cells past the board's edges were cut off, as in MCell"));
        }
        if self.cells.highest_state > last {
            draft.notice(match last {
                1 => COLOURS_AS_ALIVE,
                _ => Notice::Reading("cells in states that the rule lacks were given its last"),
            });
        }
        Ok(())
    }
}
