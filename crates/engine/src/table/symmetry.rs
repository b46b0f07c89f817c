//! The neighbourhoods of a `@TABLE`, and the symmetries that each can have.

use super::{TableFault, error::quoted};
use crate::Neighbourhood;

/// A neighbourhood, as a table writes it.
pub(super) struct Ring {
    name: &'static str,
    pub(super) neighbourhood: Neighbourhood,
    /// Where in an [`Around`](super::Around) each neighbour is: clockwise from the north, or west and then east.
    pub(super) cells: &'static [usize],
    /// Each symmetry's name, its number of turns, and whether it has their mirror images too.
    symmetries: &'static [(&'static str, usize, bool)],
}

const RINGS: [Ring; 4] = [
    Ring {
        name: "vonNeumann",
        neighbourhood: Neighbourhood::Cross,
        cells: &[1, 5, 7, 3],
        symmetries: &[
            ("rotate4", 4, false),
            ("rotate4reflect", 4, true),
            ("reflect_horizontal", 1, true),
        ],
    },
    Ring {
        name: "Moore",
        neighbourhood: Neighbourhood::Square,
        cells: &[1, 2, 5, 8, 7, 6, 3, 0],
        symmetries: &[
            ("rotate4", 4, false),
            ("rotate8", 8, false),
            ("rotate4reflect", 4, true),
            ("rotate8reflect", 8, true),
            ("reflect_horizontal", 1, true),
        ],
    },
    Ring {
        name: "hexagonal",
        neighbourhood: Neighbourhood::Hexagon,
        cells: &[1, 5, 8, 7, 3, 0],
        symmetries: &[
            ("rotate2", 2, false),
            ("rotate3", 3, false),
            ("rotate6", 6, false),
            ("rotate6reflect", 6, true),
        ],
    },
    Ring {
        name: "oneDimensional",
        neighbourhood: Neighbourhood::Cross,
        cells: &[3, 5],
        // To swap two neighbours is half a turn.
        symmetries: &[("reflect", 2, false)],
    },
];

/// The ways in which a transition may be laid on the neighbours.
pub(super) enum Symmetry {
    /// For each way, the cell that each of a transition's neighbours stands for.
    Images(Vec<Vec<usize>>),
    /// In any order. There are 40,320 of those, so they are never listed.
    Permute,
}

impl Ring {
    pub(super) fn named(name: &str) -> Result<&'static Self, TableFault> {
        let ring = RINGS.iter().find(|ring| ring.name.eq_ignore_ascii_case(name));
        ring.ok_or_else(|| TableFault::Neighbourhood(quoted(name)))
    }

    pub(super) fn symmetry(&self, name: &str) -> Result<Symmetry, TableFault> {
        if name.eq_ignore_ascii_case("permute") {
            return Ok(Symmetry::Permute);
        }
        let all = || [("none", 1, false)].iter().chain(self.symmetries);
        let Some(&(_, turns, is_mirrored)) = all().find(|it| it.0.eq_ignore_ascii_case(name))
        else {
            let known: Vec<_> = all().map(|it| it.0).chain(["permute"]).collect();
            return Err(TableFault::Symmetry { found: quoted(name), known: known.join(", ") });
        };
        let count = self.cells.len();
        let image = |start: usize, step: usize| {
            (0..count).map(|place| self.cells[(start + place * step) % count]).collect()
        };
        let steps = [1].into_iter().chain(is_mirrored.then_some(count - 1));
        let turned = |step| (0..turns).map(move |turn| image(turn * count / turns, step));
        Ok(Symmetry::Images(steps.flat_map(turned).collect()))
    }
}
