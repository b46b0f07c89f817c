//! From which cells may live, to their next states.

use super::lanes::{CHUNK, Chunk};

/// Writes the next states of `length` words, at most a chunk. `lives` gives the cells of each
/// whose neighbours let them live, and `now` and `next` give the planes.
#[inline(always)]
pub(super) fn write<'a, 'b>(
    states: u16,
    length: usize,
    lives: impl Fn(usize) -> u64,
    now: impl Iterator<Item = &'a [u64]> + Clone,
    mut next: impl Iterator<Item = &'b mut [u64]>,
) {
    let Some(lowest) = next.next().map(|plane| &mut plane[..length]) else { return };
    if states == 2 {
        return (0..length).for_each(|word| lowest[word] = lives(word));
    }
    // No state is above the last, so a cell is in it if it has all of its set bits.
    let (mut odd, mut fading, mut expired) = ([0; CHUNK], [0; CHUNK], [u64::MAX; CHUNK]);
    for (bit, plane) in now.clone().enumerate() {
        let (now, seen) = (&plane[..length], if bit == 0 { &mut odd } else { &mut fading });
        (0..length).for_each(|word| seen[word] |= now[word]);
        if (states - 1) >> bit & 1 == 1 {
            (0..length).for_each(|word| expired[word] &= now[word]);
        }
    }
    // A cell that ages has 1 added to its state, with the carry rippling up the planes.
    let (mut ages, mut carry) = ([0; CHUNK], odd);
    for word in 0..length {
        let alive = lives(word) & !fading[word];
        ages[word] = (odd[word] | fading[word]) & !alive & !expired[word];
        lowest[word] = alive | (ages[word] & !odd[word]);
    }
    for (now, next) in now.skip(1).zip(next) {
        let (now, next) = (&now[..length], &mut next[..length]);
        for word in 0..length {
            next[word] = ages[word] & (now[word] ^ carry[word]);
            carry[word] &= now[word];
        }
    }
}

/// Writes the next states of a block of an open world.
#[inline(always)]
pub(super) fn write_block(states: u16, lives: &Chunk, now: Option<&[Chunk]>, next: &mut [Chunk]) {
    static NOTHING: [Chunk; 8] = [Chunk::EMPTY; 8];
    let now = now.unwrap_or(&NOTHING[..next.len()]).iter().map(|plane| &plane.0[..]);
    write(states, CHUNK, |word| lives.0[word], now, next.iter_mut().map(|plane| &mut plane.0[..]));
}
