//! How a graphics device holds the cells of a world that is larger than one of its buffers.

use std::ops::Range;

use cellarium_engine::{CellKind, Dimensions, Rule, Size, planes_for};

/// A world cut across its last axis, into slabs that each have a buffer.
///
/// A layer is a z of a 3D world, or a y of a 2D one. Each buffer has its slab's part of every plane
/// in turn, and they are all as long as the first. So one slab is laid out just as the engine's cells are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slabs {
    /// The bit planes, or 1 if each cell has a word.
    pub planes: u32,
    pub layers: u32,
    /// The layers in each slab but the last.
    pub thickness: u32,
    /// Of one plane.
    pub layer_bytes: u64,
}

/// Some bytes of the engine's cells that lie together in one buffer.
pub struct Piece {
    pub slab: usize,
    /// Where they begin in that buffer.
    pub offset: u64,
    pub bytes: Range<usize>,
}

impl Slabs {
    /// Slabs are cut between the blocks that a census counts, if they are thick enough.
    pub const BLOCK: u32 = 8;

    /// A world of `size` under `rule`, in one slab.
    pub fn whole(size: Size, rule: &Rule) -> Self {
        let extent = size.extent();
        let (rows, layers) = match size.dimensions() {
            Dimensions::Two => (1, extent.y),
            Dimensions::Three => (extent.y, extent.z),
        };
        let (planes, row_bytes) = match rule.cell_kind() {
            CellKind::States => (planes_for(rule.states()), 8 * u64::from(extent.x.div_ceil(64))),
            CellKind::Scalar | CellKind::Colour | CellKind::Material => {
                (1, 4 * u64::from(extent.x))
            }
        };
        let layer_bytes = row_bytes * u64::from(rows);
        Self { planes: planes as u32, layers, thickness: layers, layer_bytes }
    }

    /// The same cells in as few slabs of at most so many `bytes` as can be, unless one layer is larger.
    pub fn within(self, bytes: u64) -> Option<Self> {
        let most =
            (bytes / self.layer_bytes / u64::from(self.planes)).min(self.layers.into()) as u32;
        let block = if (Self::BLOCK..self.layers).contains(&most) { Self::BLOCK } else { 1 };
        let count = (most > 0).then(|| self.layers.div_ceil(most - most % block))?;
        Some(Self { thickness: self.layers.div_ceil(count).next_multiple_of(block), ..self })
    }

    pub fn count(self) -> usize {
        self.layers.div_ceil(self.thickness) as usize
    }

    /// The length of one plane of a buffer.
    pub fn plane_bytes(self) -> u64 {
        u64::from(self.thickness) * self.layer_bytes
    }

    /// The length of each buffer.
    pub fn bytes(self) -> u64 {
        u64::from(self.planes) * self.plane_bytes()
    }

    pub fn layers_of(self, slab: usize) -> Range<u32> {
        let first = slab as u32 * self.thickness;
        first..(first + self.thickness).min(self.layers)
    }

    /// Where these `bytes` of the engine's cells are.
    pub fn pieces(self, mut bytes: Range<usize>) -> impl Iterator<Item = Piece> {
        let whole_plane = u64::from(self.layers) * self.layer_bytes;
        std::iter::from_fn(move || {
            let start = bytes.clone().next()?;
            let (plane, in_plane) = (start as u64 / whole_plane, start as u64 % whole_plane);
            let (slab, in_slab) = (in_plane / self.plane_bytes(), in_plane % self.plane_bytes());
            let room = (self.plane_bytes() - in_slab).min(whole_plane - in_plane);
            bytes.start += room.min(bytes.len() as u64) as usize;
            let offset = plane * self.plane_bytes() + in_slab;
            Some(Piece { slab: slab as usize, offset, bytes: start..bytes.start })
        })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn every_word_has_a_place_of_its_own_within_the_limit(layers in 1..70_i64, limit in 0..4000_u64) {
            let size = Size::new(&[70, 2, layers]).unwrap();
            let Some(slabs) = Slabs::whole(size, &"4/4/5/M".parse().unwrap()).within(limit) else {
                prop_assert!(limit < 3 * 32);
                return Ok(());
            };
            prop_assert!(slabs.bytes() <= limit);
            let (mut places, mut next) = (HashSet::new(), 0);
            for Piece { slab, offset, bytes } in slabs.pieces(0..3 * 32 * layers as usize) {
                prop_assert!(slab < slabs.count() && offset + bytes.len() as u64 <= slabs.bytes());
                prop_assert_eq!(std::mem::replace(&mut next, bytes.end), bytes.start);
                places.extend((offset..).take(bytes.len()).map(|at| (slab, at)));
            }
            prop_assert_eq!(places.len(), 3 * 32 * layers as usize);
        }
    }
}
