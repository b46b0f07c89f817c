//! Large sums, as additions of whole layers.
//!
//! Each builds on the sums along shorter runs. Nothing is ever subtracted or transformed, so whole
//! numbers stay exact, and a huge value or a NaN spoils only the sums that it is in.

use glam::IVec3;

use super::{Addition, Source, Term};
use crate::{
    Boundary,
    formula::{Stencil, stencil::Shape},
};

pub(super) const SPARE_LAYERS: usize = 3;
/// Up to so many cells are quicker to add one by one.
const FEW: u32 = 24;
/// The most in one addition, which a thread of a graphics device loops over.
const MOST_TERMS: usize = 4096;

/// Across the seams of a sphere, a row goes on as a column.
fn is_direct(stencil: &Stencil, boundary: Boundary) -> bool {
    stencil.count() <= FEW || boundary == Boundary::Sphere
}

/// No fewer than the terms of its [`additions`].
pub(super) fn most_terms(stencil: &Stencil, boundary: Boundary) -> usize {
    let rows = if stencil.shape == Shape::Cube { 0 } else { stencil.rows().count() };
    let reach = stencil.reach().x as usize;
    if is_direct(stencil, boundary) { stencil.count() as usize } else { rows + 6 * reach + 9 }
}

fn terms(source: Source, offsets: impl IntoIterator<Item = IVec3>) -> Vec<Term> {
    offsets.into_iter().map(|offset| Term { source, offset, weight: 1.0 }).collect()
}

#[derive(Default)]
struct Additions(Vec<Addition>);

impl Additions {
    fn push(&mut self, layer: usize, keeps: bool, terms: &[Term]) {
        let pieces = terms.chunks(MOST_TERMS).chain(terms.is_empty().then_some(terms));
        self.0.extend(pieces.enumerate().map(|(piece, terms)| Addition {
            layer,
            keeps: keeps || piece > 0,
            terms: terms.to_vec(),
        }));
    }
}

pub(super) fn direct(stencil: &Stencil, source: Source, layer: usize) -> Vec<Addition> {
    let terms: Vec<_> =
        stencil.taps().map(|(offset, weight)| Term { source, offset, weight }).collect();
    let mut additions = Additions::default();
    additions.push(layer, false, &terms);
    additions.0
}

/// What puts the sum of `source` over `stencil` in `layer`.
pub(super) fn additions(
    stencil: &Stencil,
    boundary: Boundary,
    source: Source,
    layer: usize,
    spare: [usize; SPARE_LAYERS],
) -> Vec<Addition> {
    match stencil.shape {
        _ if is_direct(stencil, boundary) => direct(stencil, source, layer),
        Shape::Cube => by_axes(stencil.reach(), source, layer, spare).0,
        Shape::Diamond | Shape::Ball => by_rows(stencil, source, layer, spare[0]).0,
    }
}

/// The sum along a row is widened, and at each width is added for the rows that are that wide.
fn by_rows(stencil: &Stencil, source: Source, layer: usize, run: usize) -> Additions {
    let ends =
        |from: i32, to: i32| terms(source, (from..=to).flat_map(|x| [IVec3::X * x, IVec3::X * -x]));
    let mut additions = Additions::default();
    additions.push(layer, false, &ends(1, stencil.reach().x));
    additions.push(run, false, &terms(source, [IVec3::ZERO]));
    let mut rows: Vec<_> = stencil.rows().filter(|&(middle, _)| middle != IVec3::ZERO).collect();
    rows.sort_by_key(|&(_, half)| half);
    let mut reached = 0;
    for rows in rows.chunk_by(|a, b| a.1 == b.1) {
        let half = rows[0].1;
        if half > reached {
            additions.push(run, true, &ends(reached + 1, half));
        }
        additions.push(layer, true, &terms(Source::Layer(run), rows.iter().map(|row| row.0)));
        reached = half;
    }
    additions
}

/// The middle is a cell, then a row, and then a square. Each has two arms along the next axis.
fn by_axes(
    reach: IVec3,
    mut middle: Source,
    layer: usize,
    [arms, whole, block]: [usize; 3],
) -> Additions {
    let mut additions = Additions::default();
    for axis in (0..3).filter(|&axis| reach[axis] > 0) {
        // A long arm is made of blocks. They point away from the middle, so one that begins beyond a wall is empty.
        let (length, side) = (reach[axis], if reach[axis] > 12 { reach[axis].isqrt() } else { 1 });
        for (arm, way) in [IVec3::AXES[axis], -IVec3::AXES[axis]].into_iter().enumerate() {
            let blocks = if side > 1 { length / side } else { 0 };
            if blocks > 0 {
                additions.push(block, false, &terms(middle, (0..side).map(|at| way * at)));
            }
            let near = terms(Source::Layer(block), (0..blocks).map(|at| way * (1 + at * side)));
            let far = terms(middle, (1 + blocks * side..=length).map(|at| way * at));
            additions.push(arms, arm > 0, &[near, far].concat());
        }
        let both = terms(Source::Layer(arms), [IVec3::ZERO]);
        additions.push(layer, axis > 0, &both);
        if axis == 0 {
            additions.push(whole, false, &[both, terms(middle, [IVec3::ZERO])].concat());
        } else if axis == 1 && reach.z > 0 {
            additions.push(whole, true, &both);
        }
        middle = Source::Layer(whole);
    }
    additions
}
