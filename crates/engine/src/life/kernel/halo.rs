//! The only part of the kernel that knows the boundary: it fetches what lies around a strip.

use std::ops::Range;

use glam::{i64vec3, uvec3};

use super::{Step, lanes::Buffer};

/// The bits of what walls can add to a count: six walls of weight 2.
pub(super) const WALL_BITS: usize = 4;

/// Writes which cells are alive in `rows` of layer `z`, and in the row above and the row below.
#[inline(always)]
pub(super) fn gather_alive(step: &Step, rows: &Range<usize>, z: i64, out: &mut [u64]) {
    let (above, rest) = out.split_at_mut(step.from.stride());
    let (inside, below) = rest.split_at_mut(rows.len() * step.from.stride());
    let first = rows.start as i64;
    for (y, out) in [(first - 1, above), (first, inside), (rows.end as i64, below)] {
        let Some(cell) = step.boundary.resolve(i64vec3(0, y, z), step.from.size()) else {
            out.fill(0);
            continue;
        };
        let index = step.from.word_index(cell);
        for (bit, plane) in step.from.planes().enumerate() {
            let words = &plane[index..][..out.len()];
            match bit {
                0 => out.copy_from_slice(words),
                _ => out.iter_mut().zip(words).for_each(|(alive, fading)| *alive &= !fading),
            }
        }
    }
}

/// Corrects the first cell of each row in `west` and the last in `east`, which were shifted in
/// from the rows before and after.
#[inline(always)]
pub(super) fn join_row_ends(step: &Step, alive: &[u64], west: &mut [u64], east: &mut [u64]) {
    let stride = step.from.stride();
    let last_bit = (step.from.size().extent().x - 1) % 64;
    let wraps = u64::from(step.boundary.wraps().x);
    let shifted = west.chunks_exact_mut(stride).zip(east.chunks_exact_mut(stride));
    for (row, (west, east)) in alive.chunks_exact(stride).zip(shifted) {
        west[0] = row[0] << 1 | (row[stride - 1] >> last_bit & wraps);
        east[stride - 1] = row[stride - 1] >> 1 | (row[0] & wraps) << last_bit;
    }
}

/// Writes what the walls add to the count of each cell in `rows` of layer `z`.
pub(super) fn weigh_walls(
    step: &Step,
    rows: &Range<usize>,
    z: usize,
    out: &mut [Buffer; WALL_BITS],
) {
    let (size, stride) = (step.from.size(), step.from.stride());
    let last_x = size.extent().x - 1;
    for (row, y) in rows.clone().enumerate() {
        let count_at = |x| step.boundary.wall_count(uvec3(x, y as u32, z as u32), size);
        let (at_ends, between) = (count_at(0), count_at(last_x / 2));
        for (bit, buffer) in out.iter_mut().enumerate() {
            let words = &mut buffer[row * stride..][..stride];
            words.fill(if between >> bit & 1 == 1 { u64::MAX } else { 0 });
            if (at_ends ^ between) >> bit & 1 == 1 {
                words[0] ^= 1;
                words[stride - 1] ^= 1 << (last_x % 64);
            }
        }
    }
}
