//! Cells on an endless plane, kept in blocks of 64 by 64 wherever there are any.
//!
//! ```text
//! keys:   (y, x) of each block, ascending
//! chunks: block 0, plane 0 | block 0, plane 1 | ... | block 1, plane 0 | ...
//!           row y = 0: x = 0 in bit 0 ... x = 63 in bit 63 | row y = 1 | ...
//! ```
//!
//! No block is empty, so equal cells make equal planes.

mod block_changes;
mod sketch;
#[cfg(test)]
mod tests;
mod transform;

use std::{
    cmp::Ordering,
    fmt,
    hash::{Hash, Hasher},
    ops::Range,
};

use glam::{I64Vec2, i64vec2};

pub use self::sketch::Sketch;
pub(crate) use self::{block_changes::BlockChanges, transform::halved};
use crate::{
    Area, MemoryLimit, WorldError,
    grid::{beyond, planes_for},
    life::Chunk,
};

/// The side of a block.
pub(crate) const BLOCK: i64 = 64;

/// Which block. Keys are ordered as text is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Key {
    pub(crate) y: i64,
    pub(crate) x: i64,
}

impl Ord for Key {
    /// Compares both as one number, without a branch.
    #[inline(always)]
    fn cmp(&self, other: &Self) -> Ordering {
        let number = |key: &Self| i128::from(key.y) << 64 | i128::from((key.x ^ i64::MIN) as u64);
        number(self).cmp(&number(other))
    }
}

impl PartialOrd for Key {
    #[inline(always)]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Key {
    pub(crate) fn of(cell: I64Vec2) -> Self {
        Self { y: cell.y.div_euclid(BLOCK), x: cell.x.div_euclid(BLOCK) }
    }

    pub(crate) fn corner(self) -> I64Vec2 {
        i64vec2(self.x, self.y) * BLOCK
    }
}

/// The state of every cell of an endless plane. Memory follows the cells, and not the distance
/// between them.
#[derive(Clone, PartialEq, Eq)]
pub struct Plane {
    pub(crate) planes: usize,
    pub(crate) keys: Vec<Key>,
    pub(crate) chunks: Vec<Chunk>,
}

/// The cells of a block that are not empty.
#[inline(always)]
pub(crate) fn occupied(block: &[Chunk]) -> [u64; 64] {
    let mut rows = block[0].0;
    for plane in &block[1..] {
        rows.iter_mut().zip(&plane.0).for_each(|(row, bits)| *row |= bits);
    }
    rows
}

/// The box around the set bits of `rows`, from the corner of their block.
pub(crate) fn bounds_of(rows: &[u64; 64]) -> Option<Area> {
    let top = rows.iter().position(|&row| row != 0)?;
    let bottom = rows.iter().rposition(|&row| row != 0)?;
    let columns = rows.iter().fold(0, |columns, row| columns | row);
    let corner = i64vec2(columns.trailing_zeros().into(), top as i64);
    let end = i64vec2(BLOCK - i64::from(columns.leading_zeros()), bottom as i64 + 1);
    Some(Area::between(corner, end))
}

/// The rows of the block at `key` that lie in `area`, and the bits of each that do.
fn part_in(area: Area, key: Key) -> (Range<usize>, u64) {
    let part = area.intersection(Area { corner: key.corner(), extent: I64Vec2::splat(BLOCK) });
    let (from, to) = (part.corner - key.corner(), part.end() - key.corner());
    (from.y as usize..to.y as usize, u64::MAX >> (BLOCK - part.extent.x) << from.x)
}

/// The index of each of `keys` whose block reaches into `area`.
fn blocks_in(keys: &[Key], area: Area) -> impl Iterator<Item = usize> {
    let (first, last) = (Key::of(area.corner), Key::of(area.end().saturating_sub(I64Vec2::ONE)));
    let seek = |wanted: Key| keys.partition_point(|&key| key < wanted);
    let mut next = if area.is_empty() { keys.len() } else { seek(first) };
    std::iter::from_fn(move || {
        loop {
            let key = keys.get(next).filter(|key| key.y <= last.y)?;
            if (first.x..=last.x).contains(&key.x) {
                next += 1;
                return Some(next - 1);
            }
            next = seek(Key { y: key.y + i64::from(key.x > last.x), x: first.x });
        }
    })
}

impl Plane {
    /// How far from the origin a cell can be, which keeps every distance within 64 bits.
    pub const REACH: i64 = 1 << 61;

    /// Everywhere that a cell can be.
    pub const WHOLE: Area =
        Area { corner: I64Vec2::splat(-Self::REACH), extent: I64Vec2::splat(2 * Self::REACH) };

    /// No cells, with room for so many states.
    pub fn empty(states: u16) -> Self {
        Self::with_planes(planes_for(states))
    }

    pub(crate) fn with_planes(planes: usize) -> Self {
        Self { planes, keys: Vec::new(), chunks: Vec::new() }
    }

    /// Checks, without allocating, that a world of so many blocks of 64 by 64 could be stepped.
    pub fn admit(blocks: u128, states: u16, limit: MemoryLimit) -> Result<(), WorldError> {
        match blocks > Self::most_blocks(states, limit) {
            true => Err(WorldError::OpenPastLimit { limit }),
            false => Ok(()),
        }
    }

    /// The most blocks that a world may have. A step needs a second copy of them.
    pub fn most_blocks(states: u16, limit: MemoryLimit) -> u128 {
        u128::from(limit.bytes()) / (2 * Self::block_bytes(planes_for(states)))
    }

    /// How many blocks it takes to fill `area`, which must not be empty.
    pub fn blocks_touching(area: Area) -> u128 {
        let (first, last) = (Key::of(area.corner), Key::of(area.end() - 1));
        (last.x - first.x + 1) as u128 * (last.y - first.y + 1) as u128
    }

    fn block_bytes(planes: usize) -> u128 {
        (size_of::<Key>() + planes * size_of::<Chunk>()) as u128
    }

    /// Gives it a block for each of its keys. What the blocks hold is left as it was, or empty.
    pub(crate) fn fit_blocks(&mut self) -> Result<(), WorldError> {
        let chunks = self.keys.len() * self.planes;
        (self.chunks.try_reserve_exact(chunks.saturating_sub(self.chunks.len())))
            .map_err(|_| WorldError::OpenOutOfMemory)?;
        self.chunks.resize(chunks, Chunk::EMPTY);
        Ok(())
    }

    /// Makes it a copy of `other`, in the memory that it has.
    pub(crate) fn copy_from(&mut self, other: &Self) -> Result<(), WorldError> {
        self.planes = other.planes;
        self.keys.clone_from(&other.keys);
        self.fit_blocks()?;
        self.chunks.copy_from_slice(&other.chunks);
        Ok(())
    }

    /// Lets go of the blocks that have no cells.
    #[inline(always)]
    pub(crate) fn drop_empty_blocks(&mut self) {
        let mut kept = 0;
        for index in 0..self.keys.len() {
            if occupied(self.block(index)).iter().fold(0, |all, row| all | row) == 0 {
                continue;
            }
            if kept < index {
                self.keys[kept] = self.keys[index];
                let block = index * self.planes..(index + 1) * self.planes;
                self.chunks.copy_within(block, kept * self.planes);
            }
            kept += 1;
        }
        self.keys.truncate(kept);
        self.chunks.truncate(kept * self.planes);
    }

    /// Puts blocks that were written in another order into that of their keys.
    pub(crate) fn sort_blocks(&mut self) {
        let mut order: Vec<_> = (0..self.keys.len()).collect();
        order.sort_by_key(|&index| self.keys[index]);
        self.keys.sort();
        // Each loop of the permutation is walked once, so no second copy is needed.
        for start in 0..order.len() {
            let mut at = start;
            loop {
                let source = std::mem::replace(&mut order[at], at);
                if source == start || source == at {
                    break;
                }
                (0..self.planes).for_each(|bit| {
                    self.chunks.swap(at * self.planes + bit, source * self.planes + bit)
                });
                at = source;
            }
        }
    }

    #[inline(always)]
    pub(crate) fn block(&self, index: usize) -> &[Chunk] {
        &self.chunks[index * self.planes..][..self.planes]
    }

    pub(crate) fn find(&self, key: Key) -> Option<&[Chunk]> {
        self.keys.binary_search(&key).ok().map(|index| self.block(index))
    }

    pub(crate) fn blocks(&self) -> impl Iterator<Item = (Key, &[Chunk])> {
        self.keys.iter().copied().zip(self.chunks.chunks_exact(self.planes))
    }

    /// The blocks that reach into `area`.
    pub(crate) fn blocks_in(&self, area: Area) -> impl Iterator<Item = (Key, &[Chunk])> {
        blocks_in(&self.keys, area).map(|index| (self.keys[index], self.block(index)))
    }

    /// The number of blocks of 64 by 64 that have cells.
    pub fn block_count(&self) -> usize {
        self.keys.len()
    }

    /// The memory that its cells take.
    pub fn bytes(&self) -> u128 {
        self.keys.len() as u128 * Self::block_bytes(self.planes)
    }

    /// The state of `cell`.
    pub fn get(&self, cell: I64Vec2) -> u8 {
        let within = cell.rem_euclid(I64Vec2::splat(BLOCK));
        self.find(Key::of(cell))
            .map_or(0, |block| state_in(block, within.x as u32, within.y as usize))
    }

    /// The number of cells that are not empty.
    pub fn population(&self) -> u64 {
        fearless_simd::dispatch!(fearless_simd::Level::new(), _simd => self.count_occupied())
    }

    #[inline(always)]
    fn count_occupied(&self) -> u64 {
        let mut population = 0;
        for block in self.chunks.chunks_exact(self.planes) {
            population +=
                occupied(block).iter().map(|row| u64::from(row.count_ones())).sum::<u64>();
        }
        population
    }

    /// The smallest box around the cells, unless there are none.
    pub fn bounds(&self) -> Option<Area> {
        let (top, bottom) = (self.keys.first()?.y, self.keys.last()?.y);
        let columns = || self.keys.iter().map(|key| key.x);
        let (left, right) = (columns().min()?, columns().max()?);
        let outermost = self
            .blocks()
            .filter(|(key, _)| [top, bottom].contains(&key.y) || [left, right].contains(&key.x));
        let placed = |(key, block): (Key, _)| {
            bounds_of(&occupied(block)).map(|area| area.moved(key.corner()))
        };
        outermost.filter_map(placed).reduce(Area::union)
    }

    /// The highest state that any cell has.
    pub fn highest_state(&self) -> u8 {
        (0..self.planes).rev().fold(0, |highest, bit| {
            let raised = highest | 1 << bit;
            let has_one = |(_, block)| (0..64).any(|y| cells_beyond(block, y, raised.into()) != 0);
            if self.blocks().any(has_one) { raised } else { highest }
        })
    }

    /// A copy with room for exactly `states`. Cells in a later state are left empty.
    pub(crate) fn with_states(&self, states: u16) -> Result<Self, WorldError> {
        let mut copy = Self { keys: self.keys.clone(), ..Self::empty(states) };
        copy.fit_blocks()?;
        for (to, (_, from)) in copy.chunks.chunks_exact_mut(copy.planes).zip(self.blocks()) {
            for (to, plane) in to.iter_mut().zip(from) {
                to.0 = std::array::from_fn(|y| plane.0[y] & !cells_beyond(from, y, states));
            }
        }
        copy.drop_empty_blocks();
        Ok(copy)
    }

    /// A copy in which cells of odd states are alive, and the rest empty.
    pub(crate) fn odd_cells(&self) -> Result<Self, WorldError> {
        let mut copy = Self { keys: self.keys.clone(), ..Self::empty(2) };
        copy.fit_blocks()?;
        copy.chunks.iter_mut().zip(self.blocks()).for_each(|(to, (_, from))| *to = from[0]);
        copy.drop_empty_blocks();
        Ok(copy)
    }

    /// Calls `visit` with the first cell, length and state of each run of like cells that are not
    /// empty, in reading order. A run may be given in pieces.
    pub fn runs(&self, mut visit: impl FnMut(I64Vec2, u32, u8)) {
        let mut first = 0;
        for band in self.keys.chunk_by(|a, b| a.y == b.y) {
            for y in 0..64 {
                for (index, key) in (first..).zip(band) {
                    let block = self.block(index);
                    let mut left = block.iter().fold(0, |left, plane| left | plane.0[y]);
                    while left != 0 {
                        let x = left.trailing_zeros();
                        let alike =
                            |plane: &Chunk| plane.0[y] >> x ^ (plane.0[y] >> x & 1).wrapping_neg();
                        let lengths = block.iter().map(|plane| alike(plane).trailing_zeros());
                        let length = lengths.fold(64 - x, u32::min);
                        let cell = key.corner() + i64vec2(x.into(), y as i64);
                        visit(cell, length, state_in(block, x, y));
                        left &= u64::MAX.unbounded_shl(x + length);
                    }
                }
            }
            first += band.len();
        }
    }
}

fn state_in(block: &[Chunk], x: u32, y: usize) -> u8 {
    block.iter().rfold(0, |state, plane| state << 1 | (plane.0[y] >> x & 1) as u8)
}

/// The cells of row `y` whose state is `states` or more.
fn cells_beyond(block: &[Chunk], y: usize, states: u16) -> u64 {
    beyond(block.iter().map(|plane| plane.0[y]), states)
}

impl Hash for Plane {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.keys, &self.chunks).hash(state);
    }
}

impl fmt::Debug for Plane {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Plane({:?}, population {})", self.bounds(), self.population())
    }
}
