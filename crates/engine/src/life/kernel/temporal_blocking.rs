//! Temporal blocking: a 2D world that is too large for the cache is taken through several
//! generations, one panel of rows at a time.
//!
//! A panel is stepped as a world of its own. Errors from its cut edges spread by a row each
//! generation, so it has a margin of that many rows, which is thrown away.

use super::Kernel;
use crate::{Boundary, Dimensions, Grid, Rule, Size, grid::GROUP_ROWS};

/// The generations that each panel is stepped through.
pub(crate) const BLOCKED_STEPS: usize = 16;
/// The words of a panel, for each thread.
const PANEL_WORDS: usize = 1 << 17;
/// With fewer panels, a world gains little, and two of them would add much to its memory.
const FEWEST_PANELS: usize = 16;

/// The rows that each panel keeps, if temporal blocking is quicker for a world like `cells`.
pub(crate) fn panel_rows(rule: &Rule, boundary: Boundary, cells: &Grid) -> Option<usize> {
    let words = PANEL_WORDS * rayon::current_num_threads();
    let rows = words / (cells.stride() * cells.plane_count()) / GROUP_ROWS * GROUP_ROWS;
    let is_local = !matches!(rule, Rule::Ranged(_) | Rule::Table(_)) && !boundary.is_twisted();
    let is_tall = cells.size().extent().y as usize >= FEWEST_PANELS * rows;
    (rule.dimensions() == Dimensions::Two && is_local && is_tall && rows >= 8 * BLOCKED_STEPS)
        .then_some(rows)
}

impl Kernel {
    /// Writes the cells [`BLOCKED_STEPS`] generations after `from` into `to`, which has the same shape.
    pub(crate) fn step_blocked(
        &mut self,
        rule: &Rule,
        boundary: Boundary,
        rows: usize,
        from: &Grid,
        to: &mut Grid,
    ) {
        let (extent, whole) = (from.size().extent(), rows + 2 * BLOCKED_STEPS);
        let (height, planes) = (extent.y as usize, from.plane_count());
        let size = Size::clamped(extent.with_y(whole as u32), Dimensions::Two);
        let [mut now, mut next] = (self.panels.take())
            .filter(|[panel, _]| (panel.size(), panel.plane_count()) == (size, planes))
            .unwrap_or_else(|| [(); 2].map(|()| Grid::empty(size, planes)));
        for first in (0..height).step_by(rows) {
            let top = match boundary {
                Boundary::Torus => (first + height - BLOCKED_STEPS) % height,
                // Without wrapping, the first and last panels end at the world's own edges.
                _ => first.saturating_sub(BLOCKED_STEPS).min(height - whole),
            };
            now.copy_rows(0..whole, from, top);
            for _ in 0..BLOCKED_STEPS {
                self.step(rule, boundary, &now, &mut next);
                std::mem::swap(&mut now, &mut next);
            }
            to.copy_rows(first..(first + rows).min(height), &now, (first + height - top) % height);
        }
        self.panels = Some([now, next]);
    }
}
