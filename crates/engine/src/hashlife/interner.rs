//! A list in which nothing is twice, with an open-addressed index to find what is there.

use crate::cache::prefetch;

const LEAST_SLOTS: usize = 1 << 10;

/// What is listed. Two with one key are the same.
pub(super) trait Keyed: Copy + Default {
    type Key: Copy + PartialEq;
    fn key(&self) -> Self::Key;
    fn hash(key: &Self::Key) -> u64;
}

/// Mixes two words, so that every bit of the result hangs on both.
#[inline(always)]
pub(super) fn mix(a: u64, b: u64) -> u64 {
    let product = u128::from(a ^ 0x243f_6a88_85a3_08d3) * u128::from(b ^ 0x1319_8a2e_0370_7344);
    ((product >> 64) as u64 ^ product as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

pub(super) struct Interner<T> {
    /// In the order that they were made, which keeps those that are used together near. The first is the default, and is not indexed.
    pub(super) items: Vec<T>,
    /// 0, or an item's number in the low bits and some of its hash above them. So a search seldom reads a wrong item.
    slots: Vec<u32>,
}

impl<T: Keyed> Interner<T> {
    /// An item, and its share of the index at its emptiest.
    pub(super) const BYTES_EACH: usize = size_of::<T>() + 4 * size_of::<u32>();

    pub(super) fn new() -> Self {
        Self { items: vec![T::default()], slots: vec![0; LEAST_SLOTS] }
    }

    /// The first slot to look in, and the bits of the hash that a slot keeps.
    #[inline(always)]
    fn locate(&self, hash: u64) -> (usize, u32) {
        let mask = self.slots.len() - 1;
        ((hash >> 32) as usize & mask, hash as u32 & !(mask as u32))
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, hash: u64) {
        prefetch(self.slots.as_ptr().wrapping_add(self.locate(hash).0));
    }

    /// Fetches the item that the first slot for `hash` leads to, if that may be the one. It waits for the slot.
    #[inline(always)]
    pub(super) fn prefetch_item(&self, hash: u64) {
        let (at, tag) = self.locate(hash);
        let [first, second] =
            [at, (at + 1) & (self.slots.len() - 1)].map(|at| (self.slots[at] ^ tag) as usize);
        let number = std::hint::select_unpredictable(first < self.slots.len(), first, second);
        let number = std::hint::select_unpredictable(number < self.slots.len(), number, 0);
        let item = self.items.as_ptr().wrapping_add(number);
        prefetch(item);
        // It may lie across two cache lines.
        prefetch(item.wrapping_add(1).wrapping_byte_sub(1));
    }

    /// The number of the item with the key of `item`, which has that `hash`. It is added if there is none.
    #[inline(always)]
    pub(super) fn intern(&mut self, item: T, hash: u64) -> usize {
        let ((mut at, tag), mask) = (self.locate(hash), self.slots.len() - 1);
        while let slot @ 1.. = self.slots[at] {
            let number = (slot ^ tag) as usize;
            if number <= mask && self.items[number].key() == item.key() {
                return number;
            }
            at = (at + 1) & mask;
        }
        let number = self.items.len();
        self.items.push(item);
        self.slots[at] = tag | number as u32;
        if number > mask / 2 {
            self.index_afresh();
        }
        number
    }

    /// Makes an index that is less than half full.
    #[cold]
    pub(super) fn index_afresh(&mut self) {
        const AHEAD: usize = 32;
        let size = (2 * self.items.len()).next_power_of_two().max(LEAST_SLOTS);
        self.slots.clear();
        self.slots.shrink_to(size);
        self.slots.reserve_exact(size);
        self.slots.resize(size, 0);
        for (first, items) in (1..).step_by(AHEAD).zip(self.items[1..].chunks(AHEAD)) {
            let mut hashes = [0; AHEAD];
            for (hash, item) in hashes.iter_mut().zip(items) {
                *hash = T::hash(&item.key());
                self.prefetch(*hash);
            }
            for (number, &hash) in (first..).zip(&hashes[..items.len()]) {
                let (mut at, tag) = self.locate(hash);
                while self.slots[at] != 0 {
                    at = (at + 1) & (size - 1);
                }
                self.slots[at] = tag | number;
            }
        }
    }
}
