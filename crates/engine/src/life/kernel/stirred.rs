//! Finds the blocks of an open world that need stepping at all.
//!
//! Most of what a pattern leaves behind stands still or blinks. A block whose surroundings are as
//! they were two generations ago becomes what it was one ago, and so is only copied.

use super::lanes::{CHUNK, Chunk};
use crate::{Plane, plane::Key};

/// Lists the neighbours of the block at `key` that cells touch, given its top row, the columns that
/// have any cell, and its bottom row.
#[inline(always)]
pub(super) fn list_touched(key: Key, [top, columns, bottom]: [u64; 3], touched: &mut Vec<Key>) {
    for (y, row) in [(key.y - 1, top), (key.y, columns), (key.y + 1, bottom)] {
        for (x, touches) in [
            (key.x - 1, row & 1 != 0),
            (key.x, row != 0 && y != key.y),
            (key.x + 1, row >> 63 != 0),
        ] {
            if touches {
                touched.push(Key { y, x });
            }
        }
    }
}

/// Lists the blocks that can see a difference between `block` and what it was two generations before.
#[inline(always)]
pub(super) fn list_stirred(
    key: Key,
    block: &[Chunk],
    before: Option<&[Chunk]>,
    stirred: &mut Vec<Key>,
) {
    let (mut top, mut columns, mut bottom) = (0, 0, 0);
    for (index, Chunk(rows)) in block.iter().enumerate() {
        let old = &before.map_or(&Chunk::EMPTY, |before| &before[index]).0;
        top |= rows[0] ^ old[0];
        columns |= rows.iter().zip(old).fold(0, |all, (row, old)| all | row ^ old);
        bottom |= rows[CHUNK - 1] ^ old[CHUNK - 1];
    }
    if columns != 0 {
        stirred.push(key);
        list_touched(key, [top, columns, bottom], stirred);
    }
}

/// As [`list_stirred`], for the blocks of `earlier` that are not among `keys`, and so are gone.
pub(super) fn list_vanished(earlier: &Plane, keys: &[Key], stirred: &mut Vec<Key>) {
    let mut keys = Cursor::new(keys);
    for (key, block) in earlier.blocks().filter(|&(key, _)| keys.find(key).is_none()) {
        list_stirred(key, block, None, stirred);
    }
}

/// Looks up keys that come in ascending order, in a list that ascends.
pub(super) struct Cursor<'a> {
    keys: &'a [Key],
    next: usize,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(keys: &'a [Key]) -> Self {
        Self { keys, next: 0 }
    }

    #[inline(always)]
    pub(super) fn find(&mut self, key: Key) -> Option<usize> {
        while self.keys.get(self.next).is_some_and(|&other| other < key) {
            self.next += 1;
        }
        Some(self.next).filter(|&next| self.keys.get(next) == Some(&key))
    }
}
