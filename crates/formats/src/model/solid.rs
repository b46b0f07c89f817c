//! The cells of a mesh as runs along x, so that its cost follows its surface and not the box around it.

use std::{array, iter, ops::Range};

use cellarium_engine::{Grid, Region};
use glam::{IVec3, UVec3, uvec3};

use crate::{Fault, PatternError};

/// The most faces in a mesh. As STL they take 1.6 GiB, or about twice that if they are of noise.
const MOST_FACES: u64 = 1 << 24;

const TOO_MANY_FACES: Fault = Fault::TooManyFaces(MOST_FACES);

/// Solid cells side by side, with an empty one at each end. The fields are in the order of a [`Solid`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Segment {
    z: u32,
    y: u32,
    x: u32,
    length: u32,
}

impl Segment {
    pub(super) fn first(self) -> UVec3 {
        uvec3(self.x, self.y, self.z)
    }

    pub(super) fn columns(self) -> Range<u32> {
        self.x..self.x + self.length
    }
}

/// Builds a [`Solid`]. Coordinates wrap modulo 2^32 until its corner is known.
#[derive(Default)]
pub(super) struct SolidBuilder(Vec<Segment>);

impl SolidBuilder {
    /// Adds `length` cells from `first` rightwards. The cells of a row must come together, from the left.
    pub(super) fn add(&mut self, first: UVec3, length: u32) -> Result<(), PatternError> {
        match self.0.last_mut() {
            Some(last) if last.first().wrapping_add(UVec3::X * last.length) == first => {
                last.length += length
            }
            _ => self.0.push(Segment { z: first.z, y: first.y, x: first.x, length }),
        }
        // Each has a face at either end, so a world that is far too large is refused early.
        if 2 * self.0.len() as u64 > MOST_FACES { Err(TOO_MANY_FACES.into()) } else { Ok(()) }
    }

    /// The solid whose cells lie within `extent` of `corner`, unless it has too many faces.
    pub(super) fn into_solid(self, corner: UVec3, extent: UVec3) -> Result<Solid, PatternError> {
        let Self(mut runs) = self;
        for run in &mut runs {
            [run.x, run.y, run.z] = run.first().wrapping_sub(corner).to_array();
        }
        runs.sort_unstable();
        let solid = Solid { runs, extent };
        if solid.count_faces() > MOST_FACES { Err(TOO_MANY_FACES.into()) } else { Ok(solid) }
    }
}

/// The first cell and the length of each run in `bounds`, which has all of the cells. A run may come in pieces.
pub(super) fn runs_of(cells: &Grid, bounds: Region) -> impl Iterator<Item = (UVec3, u32)> {
    let starts = (bounds.corner.x..bounds.end().x).step_by(64);
    let words = bounds.rows().flat_map(move |row| starts.clone().map(move |x| row.with_x(x)));
    words.flat_map(|first| {
        let mut left = cells.occupied_bits(first);
        iter::from_fn(move || {
            let start = (left != 0).then(|| left.trailing_zeros())?;
            let length = (left >> start).trailing_ones();
            left &= u64::MAX.unbounded_shl(start + length);
            Some((first + UVec3::X * start, length))
        })
    })
}

/// Cells, counted from the corner of the box around them.
pub(super) struct Solid {
    runs: Vec<Segment>,
    pub(super) extent: UVec3,
}

impl Solid {
    /// The runs of each row that has any, and the rows around it.
    pub(super) fn rows(&self) -> impl Iterator<Item = (&[Segment], Beside<'_>)> {
        self.runs.chunk_by(|a, b| (a.z, a.y) == (b.z, b.y)).map(|row| {
            let near = |own: u32, step: usize| (own + step as u32).wrapping_sub(1);
            let row_at = |z, y| self.row(near(row[0].z, z), near(row[0].y, y));
            (row, Beside(array::from_fn(|z| array::from_fn(|y| row_at(z, y)))))
        })
    }

    fn row(&self, z: u32, y: u32) -> &[Segment] {
        let rest = &self.runs[self.runs.partition_point(|run| (run.z, run.y) < (z, y))..];
        &rest[..rest.iter().take_while(|run| (run.z, run.y) == (z, y)).count()]
    }

    fn count_faces(&self) -> u64 {
        let in_row = |(row, beside): (&[Segment], Beside)| -> u64 {
            let normals = [IVec3::NEG_Y, IVec3::Y, IVec3::NEG_Z, IVec3::Z];
            let bare = row.iter().flat_map(|&run| normals.map(|normal| beside.bare(run, normal)));
            2 * row.len() as u64 + bare.flatten().map(|columns| columns.len() as u64).sum::<u64>()
        };
        self.rows().map(in_row).sum()
    }
}

/// A row and the eight around it, by z and then y.
#[derive(Clone, Copy)]
pub(super) struct Beside<'a>([[&'a [Segment]; 3]; 3]);

impl<'a> Beside<'a> {
    /// The runs of the row that is a `step` away, from the first that reaches `x`.
    fn runs_from(self, step: IVec3, x: u32) -> &'a [Segment] {
        let row = self.0[(step.z + 1) as usize][(step.y + 1) as usize];
        &row[row.partition_point(|run| run.columns().end <= x)..]
    }

    /// The stretches of `run` that have no cell in the row that is a `step` away.
    pub(super) fn bare(
        self,
        run: Segment,
        step: IVec3,
    ) -> impl Iterator<Item = Range<u32>> + use<'a> {
        let Range { mut start, end } = run.columns();
        let covered = self.runs_from(step, start).iter().map(|other| other.columns());
        let covered =
            covered.take_while(move |other| other.start < end).chain(iter::once(end..end));
        covered
            .map(move |other| std::mem::replace(&mut start, other.end)..other.start)
            .filter(|gap| !gap.is_empty())
    }

    /// The cells around the one at `x` in the middle row.
    pub(super) fn around(self, x: u32) -> Around {
        let mut cells = 0;
        for (y, z) in (-1..=1).flat_map(|y| (-1..=1).map(move |z| (y, z))) {
            let step = IVec3::new(0, y, z);
            for run in self.runs_from(step, x.saturating_sub(1)).iter().take(2) {
                for across in -1..=1 {
                    let is_solid = run.columns().contains(&x.wrapping_add_signed(across));
                    cells |= u32::from(is_solid) << Around::bit(step.with_x(across));
                }
            }
        }
        Around(cells)
    }
}

/// Which of the 3 by 3 by 3 cells about one are solid.
#[derive(Clone, Copy)]
pub(super) struct Around(u32);

impl Around {
    fn bit(step: IVec3) -> i32 {
        (step + 1).dot(IVec3::new(1, 3, 9))
    }

    pub(super) fn has(self, step: IVec3) -> bool {
        self.0 >> Self::bit(step) & 1 == 1
    }
}
