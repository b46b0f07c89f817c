//! Cells as bit planes.
//!
//! ```text
//! plane 0 (lowest bit of each state) | plane 1 | ...
//!   layer z = 0 | layer z = 1 | ...
//!     row y = 0 | row y = 1 | ...
//!       word 0: x = 0 in bit 0 ... x = 63 in bit 63 | word 1 | ...
//! ```
//!
//! Each row starts on a word, and the bits past its end are always 0.

mod row_groups;
mod transform;
mod words;

use std::fmt;

use glam::UVec3;

pub use self::transform::Turn;
use self::words::Words;
pub(crate) use self::{row_groups::GROUP_ROWS, transform::transpose, words::LINE};
use crate::{MemoryLimit, Payload, Region, Rule, Size, WorldError};

/// The state of every cell: 0 is empty, 1 alive, and the rest fading.
///
/// Methods that take a cell or a region panic if it lies outside the grid.
#[derive(Clone)]
pub struct Grid {
    size: Size,
    planes: usize,
    words: Words,
    /// For each row group, whether it may have cells.
    marks: Vec<bool>,
}

/// The bits that hold `states` different states.
pub fn planes_for(states: u16) -> usize {
    (states.clamp(2, 256) - 1).ilog2() as usize + 1
}

/// The words in one row.
pub(crate) fn stride_of(size: Size) -> usize {
    size.extent().x.div_ceil(64) as usize
}

/// A word with its lowest `bits` bits set, for `bits` from 1 up.
pub(crate) fn low_bits(bits: u32) -> u64 {
    u64::MAX >> 64_u32.saturating_sub(bits)
}

/// Of 64 cells, given as one word for each plane, those whose state is `states` or more.
pub(crate) fn beyond(planes: impl ExactSizeIterator<Item = u64>, states: u16) -> u64 {
    if states >> planes.len() != 0 {
        return 0;
    }
    planes.enumerate().fold(u64::MAX, |at_least, (bit, plane)| match states >> bit & 1 {
        1 => plane & at_least,
        _ => plane | at_least,
    })
}

impl Grid {
    /// An empty grid with room for the states of `rule`, if a world of it stays within `limit`.
    pub fn for_rule(size: Size, rule: &Rule, limit: MemoryLimit) -> Result<Self, WorldError> {
        limit.admit(size, rule)?;
        Ok(Self::empty(size, planes_for(rule.states())))
    }

    pub(crate) fn empty(size: Size, planes: usize) -> Self {
        let rows = size.extent().y as usize * size.extent().z as usize;
        let marks =
            vec![false; (size.extent().y as usize).div_ceil(GROUP_ROWS) * size.extent().z as usize];
        Self { size, planes, words: Words::zeroed(planes * rows * stride_of(size)), marks }
    }

    /// The bytes that a grid of `size` takes with so many states.
    pub fn bytes_for(size: Size, states: u16) -> u128 {
        let rows = u128::from(size.extent().y) * u128::from(size.extent().z);
        rows * (8 * stride_of(size) * planes_for(states)) as u128
    }

    /// The size of the grid.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The words in one row.
    pub fn stride(&self) -> usize {
        stride_of(self.size)
    }

    /// The bit planes, lowest bit first. In each, cell `(x, y, z)` is bit `x % 64` of word
    /// `(z * height + y) * stride + x / 64`.
    pub fn planes(&self) -> impl ExactSizeIterator<Item = &[u64]> + Clone {
        self.words.chunks_exact(self.plane_words())
    }

    /// Every plane, end to end.
    pub fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(&self.words)
    }

    pub(crate) fn planes_mut(&mut self) -> impl Iterator<Item = &mut [u64]> {
        self.marks.fill(true);
        self.planes_and_marks_mut().0
    }

    /// Every plane, end to end, and then a [`LINE`] of zeros.
    pub(crate) fn padded_words(&self) -> &[u64] {
        self.words.padded()
    }

    pub(crate) fn plane_count(&self) -> usize {
        self.planes
    }

    pub(crate) fn plane_words(&self) -> usize {
        self.size.extent().z as usize * self.size.extent().y as usize * self.stride()
    }

    /// Where in a plane the word that holds `cell` is.
    pub(crate) fn word_index(&self, cell: UVec3) -> usize {
        assert!(cell.cmplt(self.size.extent()).all(), "{cell} is outside {}", self.size);
        let row = cell.z as usize * self.size.extent().y as usize + cell.y as usize;
        row * self.stride() + cell.x as usize / 64
    }

    /// The state of `cell`.
    pub fn get(&self, cell: UVec3) -> u8 {
        let (index, plane_words) = (self.word_index(cell), self.plane_words());
        (0..self.planes).fold(0, |state, bit| {
            state | ((self.words[bit * plane_words + index] >> (cell.x % 64) & 1) as u8) << bit
        })
    }

    /// Sets the state of `cell`. Panics if the grid has no room for that state.
    pub fn set(&mut self, cell: UVec3, state: u8) {
        self.paint(cell, 1, state);
    }

    /// Sets every cell of `region` to `state`.
    pub fn fill(&mut self, region: Region, state: u8) {
        self.paint_words(region, state, || u64::MAX);
    }

    /// Walks `region` 64 cells at a time, and gives `state` to the cells that `mask` picks.
    pub(crate) fn paint_words(&mut self, region: Region, state: u8, mut mask: impl FnMut() -> u64) {
        for row in region.rows() {
            for x in (0..region.extent.x).step_by(64) {
                self.paint(row + UVec3::X * x, mask() & low_bits(region.extent.x - x), state);
            }
        }
    }

    /// Gives `state` to those of the 64 cells from `first` rightwards whose bit in `mask` is set.
    pub fn paint(&mut self, first: UVec3, mask: u64, state: u8) {
        assert!(u16::from(state) >> self.planes == 0, "no room for state {state}");
        self.write_bits(first, mask, |plane| if state >> plane & 1 == 1 { mask } else { 0 });
    }

    /// Lays down the 64 cells from `first` rightwards, given as one word for each plane.
    /// Empty cells among them erase nothing.
    pub fn overlay(&mut self, first: UVec3, planes: &[u64]) {
        assert!(planes.iter().skip(self.planes).all(|&bits| bits == 0), "no room for a state");
        let occupied = planes.iter().fold(0, |all, bits| all | bits);
        if occupied != 0 {
            self.write_bits(first, occupied, |plane| planes.get(plane).copied().unwrap_or(0));
        }
    }

    fn write_bits(&mut self, first: UVec3, mask: u64, bits_of_plane: impl Fn(usize) -> u64) {
        let (index, shift) = (self.word_index(first), first.x % 64);
        assert!(mask & !low_bits(self.size.extent().x - first.x) == 0, "past the end of a row");
        let group = first.z as usize * self.row_groups_a_layer() + first.y as usize / GROUP_ROWS;
        self.marks[group] |= mask != 0;
        let (mask, plane_words) = (u128::from(mask) << shift, self.plane_words());
        for plane in 0..self.planes {
            let bits = u128::from(bits_of_plane(plane)) << shift;
            let words = &mut self.words[plane * plane_words + index..];
            words[0] = words[0] & !(mask as u64) | bits as u64;
            if mask >> 64 != 0 {
                words[1] = words[1] & !((mask >> 64) as u64) | (bits >> 64) as u64;
            }
        }
    }

    /// One plane's bits for the 64 cells from `first` rightwards; 0 past the end of the row.
    pub fn bits(&self, plane: usize, first: UVec3) -> u64 {
        let words = &self.words[plane * self.plane_words() + self.word_index(first)..];
        let next = if first.x as usize / 64 + 1 < self.stride() { words[1] } else { 0 };
        ((u128::from(next) << 64 | u128::from(words[0])) >> (first.x % 64)) as u64
    }

    /// Those of the 64 cells from `first` rightwards that are not empty.
    pub fn occupied_bits(&self, first: UVec3) -> u64 {
        (0..self.planes).fold(0, |all, plane| all | self.bits(plane, first))
    }

    /// Lays the cells of `from` in `source` down with their corner at `to`. Empty ones erase nothing.
    /// Panics if the grid has no room for their states.
    pub(crate) fn copy_from(&mut self, source: &Self, from: Region, to: UVec3) {
        let planes = &mut [0; 8][..source.planes];
        for row in from.rows() {
            for x in (0..from.extent.x).step_by(64) {
                let first = row + UVec3::X * x;
                for (plane, bits) in planes.iter_mut().enumerate() {
                    *bits = source.bits(plane, first) & low_bits(from.extent.x - x);
                }
                self.overlay(first - from.corner + to, planes);
            }
        }
    }

    /// The cells of the word at `index` whose state is `states` or more.
    fn beyond(&self, index: usize, states: u16) -> u64 {
        beyond(self.planes().map(|plane| plane[index]), states)
    }

    /// Whether every state is below `states`.
    pub(crate) fn fits_states(&self, states: u16) -> bool {
        states >> self.planes != 0
            || self.marked_words().flatten().all(|at| self.beyond(at, states) == 0)
    }

    /// A copy with room for exactly `states`. Cells in a later state are left empty.
    pub(crate) fn with_states(&self, states: u16) -> Self {
        let mut copy = Self::empty(self.size, planes_for(states));
        let (planes, marks) = copy.planes_and_marks_mut();
        marks.copy_from_slice(&self.marks);
        for (to, from) in planes.zip(self.planes()) {
            for at in self.marked_words().flatten() {
                to[at] = from[at] & !self.beyond(at, states);
            }
        }
        copy
    }

    /// A copy with room for `states`, in which cells of odd states are alive and the rest empty.
    pub(crate) fn odd_cells(&self, states: u16) -> Self {
        let mut copy = Self::empty(self.size, planes_for(states));
        copy.words[..self.plane_words()].copy_from_slice(&self.words[..self.plane_words()]);
        copy.marks.copy_from_slice(&self.marks);
        copy
    }

    /// Writes which cells are not empty, for the words of a plane from `first` on.
    #[inline(always)]
    pub(crate) fn occupied(&self, first: usize, out: &mut [u64]) {
        out.fill(0);
        for plane in self.planes() {
            out.iter_mut().zip(&plane[first..]).for_each(|(out, bits)| *out |= bits);
        }
    }

    /// The number of cells that are not empty.
    pub fn population(&self) -> u64 {
        fearless_simd::dispatch!(fearless_simd::Level::new(), _simd => self.count_occupied())
    }

    #[inline(always)]
    fn count_occupied(&self) -> u64 {
        let mut buffer = [0; 256];
        let mut population = 0;
        for words in self.marked_words() {
            for first in words.clone().step_by(256) {
                let cells = &mut buffer[..(words.end - first).min(256)];
                self.occupied(first, cells);
                population += cells.iter().map(|word| u64::from(word.count_ones())).sum::<u64>();
            }
        }
        population
    }
}

impl Payload for Grid {
    fn size(&self) -> Size {
        self.size
    }

    fn bytes_mut(&mut self) -> &mut [u8] {
        bytemuck::cast_slice_mut(&mut self.words)
    }

    fn after_filling(&mut self) {
        self.mark_cells();
    }
}

impl fmt::Debug for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Grid({}, population {})", self.size, self.population())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use glam::uvec3;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn a_grid_agrees_with_a_plain_map(
            strokes in prop::collection::vec((0..130_u32, 1..130_u32, 0..3_u32, any::<u8>()), 0..12),
            states in 2..=256_u16,
        ) {
            let size: Size = "130x3x2".parse().unwrap();
            let (mut grid, mut map) = (Grid::empty(size, 8), HashMap::new());
            for (x, length, y, state) in strokes {
                let run = Region { corner: uvec3(x, y, y % 2), extent: uvec3(length.min(130 - x), 1, 1) };
                grid.fill(run, state);
                map.extend(run.cells().map(|cell| (cell, state)));
            }
            let narrowed = grid.with_states(states);
            let mut moved = Grid::empty("200x4x3".parse().unwrap(), 8);
            moved.copy_from(&grid, size.region(), uvec3(37, 1, 1));
            for cell in size.region().cells() {
                let state = map.get(&cell).copied().unwrap_or(0);
                prop_assert_eq!(grid.get(cell), state);
                prop_assert_eq!(moved.get(cell + uvec3(37, 1, 1)), state);
                prop_assert_eq!(narrowed.get(cell), if u16::from(state) < states { state } else { 0 });
            }
            prop_assert_eq!(grid.population(), map.values().filter(|&&state| state > 0).count() as u64);
            prop_assert_eq!(grid.fits_states(states), map.values().all(|&state| u16::from(state) < states));
        }
    }
}
