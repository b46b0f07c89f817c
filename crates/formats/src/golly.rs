//! Where Golly's files hold a world otherwise than it is held here.

use cellarium_engine::{EmulatedRule, Grid, Neighbourhood, RangedRule, Reach, Rule};
use glam::{UVec3, uvec3};

use crate::part::Run;

/// Whether Golly 3 has the rule's neighbourhood.
pub(crate) fn has_original_reach(rule: &RangedRule) -> bool {
    rule.reach().is_some_and(Reach::is_original)
}

/// What Golly runs in place of `rule`, if that has birth on 0.
pub(crate) fn emulation(rule: &Rule, has_edges: bool) -> Option<EmulatedRule> {
    // Golly 3 runs these as they are written.
    let is_literal = has_edges
        && matches!(rule, Rule::Ranged(rule) if rule.has_single_runs() && has_original_reach(rule));
    EmulatedRule::of(rule).filter(|_| !is_literal)
}

/// Two-state `cells` with alive and empty swapped.
pub(crate) fn inverted(cells: &Grid) -> Grid {
    let mut inverted = cells.clone();
    inverted.fill(cells.size().region(), 1);
    Run::each_in_grid(cells, &mut |run| inverted.set(run.cells.corner.as_uvec3(), 0));
    inverted
}

/// Takes a cell of RLE3's cube to its place here, or back. Golly's y runs up, so this is half a turn.
pub(crate) fn turned(cell: UVec3, side: u32, rule: &Rule) -> UVec3 {
    let far = UVec3::splat(side - 1) - cell;
    match rule.neighbourhood() {
        // No other half turn that stands it upright keeps these neighbours.
        Some(Neighbourhood::Hexahedral) => uvec3(far.z, far.y, far.x),
        _ => far.with_x(cell.x),
    }
}

/// Draws the cells of `from` in `to`, each at its `place`. Returns `None` if one has no room there.
pub(crate) fn copy_moved(from: &Grid, to: &mut Grid, place: impl Fn(UVec3) -> UVec3) -> Option<()> {
    let mut fits = true;
    Run::each_in_grid(from, &mut |run| match place(run.cells.corner.as_uvec3()) {
        cell if to.size().region().contains(cell) => to.set(cell, run.state as u8),
        _ => fits = false,
    });
    fits.then_some(())
}
