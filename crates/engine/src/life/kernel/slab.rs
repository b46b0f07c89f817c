//! One layer of a strip with its halo, and the neighbour counts that slabs add up to.

use std::ops::Range;

use fearless_simd::prelude::*;
use glam::IVec3;

use super::{
    Step,
    circuit::COUNT_BITS,
    lanes::{Buffer, add, add_numbers, add_three, sweep},
    rows::{Apart, RowReader, Summed},
};

/// Some rows of one layer, in the form that the rule's neighbourhood is counted from.
///
/// | Counted | Buffers |
/// |---|---|
/// | A cube | The four bits of the sum of the 3x3 square around each cell |
/// | Cell by cell | Whether the cell to the west, the cell itself and the cell to the east are alive, from the halo row above |
#[derive(Default)]
pub(super) struct Slab {
    buffers: [Buffer; Self::BUFFERS],
    stride: usize,
}

/// The bits of each cell's count, lowest first.
pub(super) type Count<'a> = [&'a mut [u64]; COUNT_BITS];

impl Slab {
    pub(super) const BUFFERS: usize = 4;

    pub(super) fn fit(&mut self, step: &Step) {
        self.stride = step.from.stride();
        self.buffers.iter_mut().for_each(|buffer| buffer.fit((step.strip_rows + 2) * self.stride));
    }

    /// Fills the slab from `rows` of layer `z`. The sums of a cube's rows pass through `spare`.
    #[inline(always)]
    pub(super) fn load<S: Simd>(
        &mut self,
        simd: S,
        step: &Step,
        reader: &mut RowReader,
        spare: &mut [Buffer; 2],
        rows: &Range<usize>,
        z: i64,
    ) {
        let [first, second, third, fourth] = &mut self.buffers;
        if !step.sums_rows {
            return reader.read::<S, Apart, 3>(simd, step, rows, z, [first, second, third]);
        }
        let [ones, twos] = spare;
        reader.read::<S, Summed, 2>(simd, step, rows, z, [ones, twos]);
        let (level, below) = (self.stride, 2 * self.stride);
        let sums =
            [&ones[..], twos, &ones[level..], &twos[level..], &ones[below..], &twos[below..]];
        sweep(
            simd,
            rows.len() * self.stride,
            sums,
            [first, second, third, fourth],
            #[inline(always)]
            |[a, b, c, d, e, f]| add_three([[a, b], [c, d], [e, f]]),
        );
    }

    /// For each cell of the strip, whether the cell at `offset` in this layer is alive.
    #[inline(always)]
    pub(super) fn alive_at(&self, offset: IVec3) -> &[u64] {
        &self.buffers[(offset.x + 1) as usize][(offset.y + 1) as usize * self.stride..]
    }
}

/// Counts the 3x3x3 cube around each cell of `words` of the strip, with the cell itself.
#[inline(always)]
pub(super) fn count_cube<S: Simd>(simd: S, slabs: [&Slab; 3], words: Range<usize>, count: Count) {
    let mut squares = [&[][..]; 12];
    for (index, bit) in squares.iter_mut().enumerate() {
        *bit = &slabs[index / 4].buffers[index % 4][words.start..];
    }
    sweep(
        simd,
        words.len(),
        squares,
        count,
        #[inline(always)]
        |[a, b, c, d, e, f, g, h, i, j, k, l]| {
            add_three([[a, b, c, d], [e, f, g, h], [i, j, k, l]])
        },
    );
}

/// Counts the neighbours at `offsets`, of which there are at most 12, for each cell of `words` of the strip.
#[inline(always)]
pub(super) fn count_offsets<S: Simd>(
    simd: S,
    slabs: [&Slab; 3],
    offsets: &[IVec3],
    nobody: &[u64],
    words: Range<usize>,
    count: Count,
) {
    let mut neighbours = [nobody; 12];
    for (neighbour, &offset) in neighbours.iter_mut().zip(offsets) {
        *neighbour = &slabs[(offset.z + 1) as usize].alive_at(offset)[words.start..];
    }
    sweep(
        simd,
        words.len(),
        neighbours,
        count,
        #[inline(always)]
        |[a, b, c, d, e, f, g, h, i, j, k, l]| {
            let nine: [_; 4] = add_three([add(a, b, c), add(d, e, f), add(g, h, i)]);
            add_numbers(&nine, &add(j, k, l))
        },
    );
}
