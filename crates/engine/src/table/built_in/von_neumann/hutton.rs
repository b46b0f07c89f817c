//! Tim Hutton's transitions, in which one line of ordinary arrows is a whole constructing arm.
//!
//! A new arrow takes its heading from the arm's tip, so the tip has to point the bud out even in
//! the gaps between pulses. It does so by passing for an excited special arrow. A pulse that comes
//! just as the bud is finished takes the tip away, which is how the arm draws back.

use super::super::compass::Direction;
use super::cell::{Arrow, Bud, Cell, Kind};
use super::site::Site;

pub(super) fn next(site: &Site) -> Cell {
    match site.cell {
        Cell::Ground if site.has_pulse(Kind::Ordinary) => Cell::Bud(Bud::S),
        // A special pulse can only lay an ordinary arrow straight ahead.
        Cell::Ground => builder(site)
            .map_or(Cell::Ground, |tip| Cell::arrow(Kind::Ordinary, tip.heading, false)),
        Cell::Bud(bud) => grown(site, bud),
        Cell::Arrow(arrow) if arrow.kind == Kind::Ordinary => ordinary_arrow(site, arrow),
        Cell::Arrow(arrow) => special_arrow(site, arrow),
        Cell::Junction { .. } | Cell::Crossing { .. } if site.has_pulse(Kind::Special) => {
            Cell::Ground
        }
        Cell::QUIET_JUNCTION if site.inputs().count() == 2 && site.outputs().count() == 2 => {
            site.crossing()
        }
        Cell::Junction { next, .. } => Cell::Junction { now: next, next: site.fires_junction() },
        Cell::Crossing { .. } => site.crossing(),
    }
}

/// The excited arrow that points at the cell, or the first if there are several.
fn builder(site: &Site) -> Option<Arrow> {
    site.inputs().find(|input| input.is_excited)
}

/// The codes are von Neumann's, with east read as straight ahead.
fn grown(site: &Site, bud: Bud) -> Cell {
    let part = bud.grown(site.has_pulse(Kind::Ordinary));
    let Cell::Arrow(arrow) = part else { return part };
    let Some(tip) = builder(site) else { return abandoned(bud) };
    if tip.kind == Kind::Special && part == Cell::arrow(Kind::Special, Direction::East, false) {
        // Two arms are at one bud. Hutton doesn't define the outcome, so this is the one that
        // Golly's patterns get.
        return Cell::Junction {
            now: matches!(tip.heading, Direction::West | Direction::South),
            next: !tip.heading.is_horizontal(),
        };
    }
    let heading = match arrow.heading {
        Direction::East => tip.heading,
        Direction::North => tip.heading.left(),
        Direction::West => tip.heading.back(),
        Direction::South => tip.heading.right(),
    };
    Cell::Arrow(Arrow { heading, ..arrow })
}

/// A bud that is due to become an arrow has no tip to take a heading from. This too is undefined,
/// and follows Golly.
fn abandoned(bud: Bud) -> Cell {
    match bud {
        Bud::S01 => Cell::Bud(Bud::S11),
        Bud::S10 => Cell::arrow(Kind::Special, Direction::East, false),
        Bud::S11 => Cell::arrow(Kind::Ordinary, Direction::West, true),
        _ => Cell::Bud(bud),
    }
}

fn ordinary_arrow(site: &Site, arrow: Arrow) -> Cell {
    if site.has_pulse(Kind::Special) {
        return Cell::Ground;
    }
    let is_fed = site.is_fed(arrow);
    let carries_on = Cell::Arrow(Arrow { is_excited: is_fed, ..arrow });
    let marks_a_gap = Cell::arrow(Kind::Special, arrow.heading, true);
    match site.neighbour(arrow.heading) {
        Cell::Ground if arrow.is_excited && !is_fed => marks_a_gap,
        Cell::Bud(Bud::S | Bud::S0 | Bud::S1) if arrow.is_excited && !is_fed => marks_a_gap,
        Cell::Bud(bud) => match bud.grown(arrow.is_excited) {
            Cell::Arrow(Arrow { kind: Kind::Ordinary, .. }) if is_fed => Cell::Ground,
            // An arm can't go on through a junction, so it always draws back. A pulse starts on the
            // freed cell.
            Cell::Junction { .. } if is_fed => Cell::Bud(Bud::S),
            Cell::Junction { .. } => Cell::Ground,
            _ => carries_on,
        },
        Cell::Arrow(Arrow { kind: Kind::Special, is_excited: false, .. }) if is_fed => Cell::Ground,
        _ => carries_on,
    }
}

fn special_arrow(site: &Site, arrow: Arrow) -> Cell {
    let has_ordinary_pulse = site.has_pulse(Kind::Ordinary);
    match site.neighbour(arrow.heading) {
        Cell::Bud(bud) if arrow.is_excited && site.ordinary_inputs().next().is_some() => {
            tip_in_a_gap(arrow, bud, has_ordinary_pulse)
        }
        Cell::Ground if arrow.is_excited => {
            Cell::Arrow(Arrow { is_excited: site.is_fed_by_arrow(arrow), ..arrow })
        }
        _ if has_ordinary_pulse => Cell::Ground,
        _ => Cell::Arrow(Arrow { is_excited: site.is_fed(arrow), ..arrow }),
    }
}

fn tip_in_a_gap(tip: Arrow, bud: Bud, has_pulse: bool) -> Cell {
    let is_unfinished = matches!(bud.grown(false), Cell::Bud(_));
    match (is_unfinished, has_pulse) {
        (true, true) => Cell::arrow(Kind::Ordinary, tip.heading, true),
        (true, false) => Cell::Arrow(tip),
        (false, true) => Cell::Ground,
        (false, false) => Cell::arrow(Kind::Ordinary, tip.heading, false),
    }
}
