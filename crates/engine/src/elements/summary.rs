//! Records which segments of a row hold a single material at rest. Most do, and a step skips them
//! without reading their cells.

use bytemuck::{Pod, Zeroable};
use glam::I64Vec3;

use super::{Stuff, segments::SEGMENT, space::Space};

/// The stuff that fills a segment, if that is known to be uniform.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct SegmentFill(u8);

impl SegmentFill {
    /// Its cells must be read. No stuff has this number.
    pub(super) const UNKNOWN: Self = Self(u8::MAX);
    pub(super) const EMPTY: Self = Self::all(Stuff::EMPTY);

    /// Every cell is `stuff`, and still.
    #[inline(always)]
    pub(super) const fn all(stuff: Stuff) -> Self {
        Self(stuff.0)
    }

    #[inline(always)]
    pub(super) fn are_all_empty(fills: &[Self]) -> bool {
        let (words, rest) = bytemuck::cast_slice::<_, u8>(fills).as_chunks::<8>();
        words.iter().all(|word| *word == [0; 8]) && rest.iter().all(|&fill| fill == 0)
    }

    #[inline(always)]
    pub(super) fn stuff(self) -> Option<Stuff> {
        (self != Self::UNKNOWN).then_some(Stuff(self.0))
    }
}

/// The fill of each segment, in the order of the cells.
#[derive(Clone, Debug)]
pub(super) struct Summary {
    fills: Vec<SegmentFill>,
    /// The segments in a row, and in a layer.
    strides: [usize; 2],
}

impl Summary {
    /// With nothing known.
    pub(super) fn new(space: Space) -> Self {
        let extent = space.extent.as_usizevec3();
        let row = extent.x.div_ceil(SEGMENT);
        let fills = vec![SegmentFill::UNKNOWN; row * extent.y * extent.z];
        Self { fills, strides: [row, row * extent.y] }
    }

    /// The number of the segment that `cell` is in. Those of a row follow one another.
    #[inline(always)]
    pub(super) fn number_of(&self, cell: I64Vec3) -> usize {
        cell.x as usize / SEGMENT
            + cell.y as usize * self.strides[0]
            + cell.z as usize * self.strides[1]
    }

    #[inline(always)]
    pub(super) fn get(&self, segment: usize) -> SegmentFill {
        self.fills[segment]
    }

    #[inline(always)]
    pub(super) fn set(&mut self, segment: usize, fill: SegmentFill) {
        self.fills[segment] = fill;
    }

    /// The segments of the row that `cell` is in.
    #[inline(always)]
    pub(super) fn row(&self, cell: I64Vec3) -> &[SegmentFill] {
        &self.fills[self.number_of(cell.with_x(0))..][..self.strides[0]]
    }

    /// Takes in that `cell` has changed.
    #[inline(always)]
    pub(super) fn forget(&mut self, cell: I64Vec3) {
        self.set(self.number_of(cell), SegmentFill::UNKNOWN);
    }
}
