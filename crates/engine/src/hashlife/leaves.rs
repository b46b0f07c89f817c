//! The smallest squares of HashLife, which are stepped cell by cell: bits for two states, and bytes for more.

use super::interner::{Keyed, mix};
use crate::{
    Tree,
    life::{BitLeaf, LeafKernel},
    table::Memo,
    tree::Rows,
};

/// A rule, made ready for some kind of leaf.
pub(super) trait Leaves {
    type Leaf: Keyed + PartialEq;
    /// It is at most [`Tree::LEAF_LEVEL`].
    const LEVEL: u32;

    /// The middle of four leaves, so many `generations` on, which are at most half of a leaf's side.
    fn step(&mut self, leaves: [&Self::Leaf; 4], generations: u32, is_odd: bool) -> Self::Leaf;

    fn middle(leaves: [&Self::Leaf; 4]) -> Self::Leaf;

    /// The leaf that has its corner at `x` and `y` of a tree's leaf.
    fn read(planes: &[Rows], x: usize, y: usize) -> Self::Leaf;

    /// The reverse, into planes that are empty there.
    fn write(leaf: &Self::Leaf, planes: &mut [Rows], x: usize, y: usize);
}

impl Keyed for BitLeaf {
    type Key = [u64; 4];

    #[inline(always)]
    fn key(&self) -> [u64; 4] {
        bytemuck::cast(*self)
    }

    #[inline(always)]
    fn hash(&[a, b, c, d]: &[u64; 4]) -> u64 {
        mix(a, b) ^ mix(!c, d).rotate_left(23)
    }
}

impl Leaves for LeafKernel {
    type Leaf = BitLeaf;
    const LEVEL: u32 = Tree::LEAF_LEVEL;

    #[inline(always)]
    fn step(&mut self, leaves: [&BitLeaf; 4], generations: u32, is_odd: bool) -> BitLeaf {
        LeafKernel::step(self, leaves, generations, is_odd)
    }

    fn middle(leaves: [&BitLeaf; 4]) -> BitLeaf {
        LeafKernel::middle(leaves)
    }

    fn read(planes: &[Rows], _: usize, _: usize) -> BitLeaf {
        BitLeaf::of(&planes[0])
    }

    fn write(leaf: &BitLeaf, planes: &mut [Rows], _: usize, _: usize) {
        planes[0] = leaf.rows();
    }
}

/// 4x4 cells. The leftmost cell of a row is its lowest byte.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct ByteLeaf([u32; 4]);

impl Keyed for ByteLeaf {
    type Key = [u64; 2];

    #[inline(always)]
    fn key(&self) -> [u64; 2] {
        bytemuck::cast(self.0)
    }

    #[inline(always)]
    fn hash(&[a, b]: &[u64; 2]) -> u64 {
        mix(a, b)
    }
}

/// The rows of 8x8 cells.
#[inline(always)]
fn joined(leaves: [&ByteLeaf; 4]) -> [u64; 8] {
    std::array::from_fn(|y| {
        let [west, east] = [0, 1].map(|side| u64::from(leaves[y / 4 * 2 + side].0[y % 4]));
        west | east << 32
    })
}

/// The next generation of the `SIDE` by `SIDE` cells that lie within the first `SIDE + 2` each way of `rows`.
#[inline(always)]
fn step_rows<const SIDE: usize>(memo: &mut Memo, rows: &[u64]) -> [u64; SIDE] {
    let mut next = [0; SIDE];
    for (next, rows) in next.iter_mut().zip(rows.windows(3)) {
        if rows[0] | rows[1] | rows[2] != 0 {
            for shift in (0..SIDE).map(|x| 8 * x) {
                let state = memo.next([rows[0] >> shift, rows[1] >> shift, rows[2] >> shift]);
                *next |= u64::from(state) << shift;
            }
        }
    }
    next
}

impl Leaves for Memo {
    type Leaf = ByteLeaf;
    const LEVEL: u32 = 2;

    #[inline]
    fn step(&mut self, leaves: [&ByteLeaf; 4], generations: u32, _: bool) -> ByteLeaf {
        let rows = joined(leaves);
        let inner: [u64; 6] = match generations {
            1 => std::array::from_fn(|y| rows[y + 1] >> 8),
            _ => step_rows(self, &rows),
        };
        ByteLeaf(step_rows(self, &inner).map(|row| row as u32))
    }

    fn middle(leaves: [&ByteLeaf; 4]) -> ByteLeaf {
        let rows = joined(leaves);
        ByteLeaf(std::array::from_fn(|y| (rows[y + 2] >> 16) as u32))
    }

    fn read(planes: &[Rows], x: usize, y: usize) -> ByteLeaf {
        let spread = |row: u16| (u32::from(row >> x & 15) * 0x0020_4081) & 0x0101_0101;
        ByteLeaf(
            [0, 1, 2, 3]
                .map(|row| planes.iter().rfold(0, |all, it| all << 1 | spread(it[y + row]))),
        )
    }

    fn write(leaf: &ByteLeaf, planes: &mut [Rows], x: usize, y: usize) {
        for (bit, rows) in planes.iter_mut().enumerate() {
            for (row, states) in rows[y..].iter_mut().zip(leaf.0) {
                let gathered = (states >> bit & 0x0101_0101).wrapping_mul(0x1020_4080) >> 28;
                *row |= (gathered as u16) << x;
            }
        }
    }
}
