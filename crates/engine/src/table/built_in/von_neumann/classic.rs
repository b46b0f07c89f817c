//! Von Neumann's own transitions, and Nobili's, which differ only in what junctions do.

use super::super::compass::Direction;
use super::cell::{Arrow, Bud, Cell, Kind};
use super::site::Site;

pub(super) fn original(site: &Site) -> Cell {
    let has_pulse = site.has_pulse(Kind::Ordinary) || site.has_pulse(Kind::Special);
    match site.cell {
        Cell::Ground if has_pulse => Cell::Bud(Bud::S),
        Cell::Ground => Cell::Ground,
        Cell::Bud(bud) => bud.grown(has_pulse),
        Cell::Arrow(arrow) if site.has_pulse(arrow.kind.other()) => Cell::Ground,
        Cell::Arrow(arrow) => Cell::Arrow(Arrow { is_excited: site.is_fed(arrow), ..arrow }),
        Cell::Junction { .. } | Cell::Crossing { .. } if site.has_pulse(Kind::Special) => {
            Cell::Ground
        }
        Cell::Junction { next, .. } => Cell::Junction { now: next, next: site.fires_junction() },
        Cell::Crossing { .. } => Cell::Junction { now: false, next: site.fires_junction() },
    }
}

pub(super) fn nobili(site: &Site) -> Cell {
    let is_crossroads = has_both_axes(site.ordinary_inputs().map(|input| input.heading))
        && has_both_axes(site.outputs());
    match (site.cell, original(site)) {
        (_, Cell::Ground) => Cell::Ground,
        (Cell::Junction { .. } | Cell::Crossing { .. }, _) if is_crossroads => site.crossing(),
        // A junction with no way out keeps what it holds, and so serves as memory.
        (Cell::Junction { .. }, _) if site.outputs().next().is_none() && !site.fires_junction() => {
            site.cell
        }
        (_, next) => next,
    }
}

fn has_both_axes(directions: impl Iterator<Item = Direction>) -> bool {
    let mut axes = directions.map(Direction::is_horizontal);
    axes.next().is_some_and(|first| axes.any(|axis| axis != first))
}
