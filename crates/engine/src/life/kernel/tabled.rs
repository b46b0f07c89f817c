//! Steps bit planes under a table. Rows are unpacked to a byte a cell, and only cells near others are looked up.

use glam::{I64Vec3, i64vec3};

use super::{band::Band, dirty::Patch, lanes::Chunk};
use crate::{
    Boundary, Grid,
    grid::{GROUP_ROWS, low_bits},
    table::Memo,
};

const LOWEST_BITS: u64 = 0x0101_0101_0101_0101;

/// A word of cells, between the cell before it and the cell after it.
#[derive(Clone, Copy)]
struct Line {
    /// With room to read a whole word from any cell.
    states: [u8; 72],
    /// The cells that are not empty, or are beside one that is not.
    near: u64,
}

impl Line {
    const EMPTY: Self = Self { states: [0; 72], near: 0 };

    /// Takes the first `length` cells of a word for each plane, and the two `ends` beside them.
    #[inline(always)]
    fn set(&mut self, planes: &[u64], length: usize, ends: [u8; 2]) {
        let occupied = planes.iter().fold(0, |all, bits| all | bits);
        let near = occupied << 1 | occupied | occupied >> 1;
        let near = near | u64::from(ends[0] > 0) | u64::from(ends[1] > 0) << (length - 1);
        if std::mem::replace(&mut self.near, near) | near == 0 {
            return;
        }
        for (eighth, states) in self.states[1..65].as_chunks_mut().0.iter_mut().enumerate() {
            let spread = |all: u64, bits: &u64| {
                let own_bits =
                    (bits >> (8 * eighth) & 255).wrapping_mul(LOWEST_BITS) & 0x8040_2010_0804_0201;
                all << 1 | (own_bits + 0x7f * LOWEST_BITS) >> 7 & LOWEST_BITS
            };
            *states = planes.iter().rfold(0, spread).to_le_bytes();
        }
        (self.states[0], self.states[length + 1]) = (ends[0], ends[1]);
    }
}

/// The next states of the `wanted` cells of the middle of three lines, as a word for each of so many `planes`.
#[inline(always)]
fn step_line(memo: &mut Memo, lines: [&Line; 3], wanted: u64, planes: usize) -> [u64; 8] {
    let (mut states, mut words, mut left) = ([0; 64], [0; 8], wanted);
    if wanted == 0 {
        return words;
    }
    while left != 0 {
        let x = left.trailing_zeros() as usize % 64;
        let from = |line: &Line| bytemuck::pod_read_unaligned::<[u8; 8]>(&line.states[x..x + 8]);
        states[x] = memo.next([0, 1, 2].map(|row| u64::from_le_bytes(from(lines[row]))));
        left &= left - 1;
    }
    for (plane, word) in words[..planes].iter_mut().enumerate() {
        let gather = |all: u64, &eight: &[u8; 8]| {
            let bits = u64::from_le_bytes(eight) >> plane & LOWEST_BITS;
            all << 8 | bits.wrapping_mul(0x0102_0408_1020_4080) >> 56
        };
        *word = states.as_chunks().0.iter().rfold(0, gather);
    }
    words
}

fn near_any(lines: [&Line; 3]) -> u64 {
    lines[0].near | lines[1].near | lines[2].near
}

/// Writes the cells of `patch` into `next`. `blocks` are its own and the eight around it, where there are any.
#[inline(always)]
pub(super) fn step_patch(
    memo: &mut Memo,
    blocks: &[[&[Chunk]; 3]; 3],
    patch: Patch,
    next: &mut [Chunk],
) {
    let (planes, mut lines) = (next.len(), [Line::EMPTY; 3]);
    // `y` is counted from the row above the block.
    let read = |line: &mut Line, y: usize| {
        let ([west, own, east], y) = (blocks[y.div_ceil(64)], (y + 63) % 64);
        let state = |block: &[Chunk], x: u32| {
            block.iter().rfold(0, |state, plane| state << 1 | (plane.0[y] >> x & 1) as u8)
        };
        let mut words = [0; 8];
        words.iter_mut().zip(own).for_each(|(word, plane)| *word = plane.0[y]);
        line.set(&words[..planes], 64, [state(west, 63), state(east, 0)]);
    };
    let mut unread = 0;
    for y in (0..64).filter(|y| patch.rows >> y & 1 == 1) {
        (y.max(unread)..y + 3).for_each(|y| read(&mut lines[y % 3], y));
        unread = y + 3;
        let lines = [0, 1, 2].map(|row| &lines[(y + row) % 3]);
        let words = step_line(memo, lines, near_any(lines) & patch.columns, planes);
        for (plane, word) in next.iter_mut().zip(words) {
            plane.0[y] = plane.0[y] & !patch.columns | word;
        }
    }
}

/// Reads row `y` of `grid`, which may be just beyond its top or bottom.
fn read_row(grid: &Grid, boundary: Boundary, y: i64, lines: &mut [Line]) {
    let (size, planes) = (grid.size(), grid.plane_count());
    let at = |place: I64Vec3| boundary.resolve(place, size).map_or(0, |cell| grid.get(cell));
    let width = size.extent().x as usize;
    let words_of = |word: usize| {
        let mut words = [0; 8];
        if (0..size.extent().y.into()).contains(&y) {
            let index = y as usize * grid.stride() + word;
            words.iter_mut().zip(grid.planes()).for_each(|(word, plane)| *word = plane[index]);
            return words;
        }
        for x in 64 * word..width.min(64 * word + 64) {
            let state = u64::from(at(i64vec3(x as i64, y, 0)));
            (0..planes).for_each(|plane| words[plane] |= (state >> plane & 1) << (x % 64));
        }
        words
    };
    let state = |words: &[u64; 8], x: u32| {
        words[..planes].iter().rfold(0, |state, bits| state << 1 | (bits >> x & 1) as u8)
    };
    let (mut before, mut own) = (at(i64vec3(-1, y, 0)), words_of(0));
    for (word, line) in lines.iter_mut().enumerate() {
        let is_last = 64 * (word + 1) >= width;
        let following = if is_last { own } else { words_of(word + 1) };
        let after = if is_last { at(i64vec3(width as i64, y, 0)) } else { state(&following, 0) };
        line.set(&own[..planes], (width - 64 * word).min(64), [before, after]);
        (before, own) = (state(&own, 63), following);
    }
}

/// Writes the next generation of a band of the flat grid `from`.
pub(super) fn step_band(memo: &mut Memo, boundary: Boundary, from: &Grid, band: &mut Band) {
    let (stride, width) = (from.stride(), from.size().extent().x);
    let everywhere = u64::from(memo.rule().has_birth_on_0()).wrapping_neg();
    let mut rows = [(); 3].map(|()| vec![Line::EMPTY; stride]);
    (0..2).for_each(|row| {
        read_row(from, boundary, (band.rows.start + row) as i64 - 1, &mut rows[row])
    });
    band.marks.fill(false);
    for (row, y) in band.rows.clone().enumerate() {
        read_row(from, boundary, y as i64 + 1, &mut rows[(row + 2) % 3]);
        for word in 0..stride {
            let lines = [0, 1, 2].map(|line| &rows[(row + line) % 3][word]);
            let wanted = (near_any(lines) | everywhere) & low_bits(width - 64 * word as u32);
            let words = step_line(memo, lines, wanted, band.planes.len());
            for (plane, bits) in band.planes.iter_mut().zip(words) {
                plane[row * stride + word] = bits;
                band.marks[row / GROUP_ROWS] |= bits != 0;
            }
        }
    }
}
