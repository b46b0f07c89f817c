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
        if step.boundary.is_twisted() && !(0..i64::from(step.from.size().extent().y)).contains(&y) {
            gather_across_twist(step, y, out);
            continue;
        }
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

/// 1 if the cell seen at `(x, y)` of a flat world is alive.
fn alive_at(step: &Step, x: i64, y: i64) -> u64 {
    let cell = step.boundary.resolve(i64vec3(x, y, 0), step.from.size());
    cell.is_some_and(|cell| step.from.get(cell) == 1).into()
}

/// Writes the row beyond the top or bottom, which may be a reversed row or a column.
fn gather_across_twist(step: &Step, y: i64, out: &mut [u64]) {
    out.fill(0);
    for x in 0..step.from.size().extent().x {
        out[x as usize / 64] |= alive_at(step, x.into(), y) << (x % 64);
    }
}

/// Corrects the first cell of each row in `west` and the last in `east`, which were shifted in
/// from the rows before and after.
#[inline(always)]
pub(super) fn join_row_ends(
    step: &Step,
    rows: &Range<usize>,
    alive: &[u64],
    west: &mut [u64],
    east: &mut [u64],
) {
    let (stride, width) = (step.from.stride(), step.from.size().extent().x);
    let last_bit = (width - 1) % 64;
    let (is_twisted, joins) = (step.boundary.is_twisted(), u64::from(step.boundary.joins_rows()));
    let shifted = west.chunks_exact_mut(stride).zip(east.chunks_exact_mut(stride));
    for (y, (row, (west, east))) in
        (rows.start as i64 - 1..).zip(alive.chunks_exact(stride).zip(shifted))
    {
        let (before, after) = match is_twisted {
            true => (alive_at(step, -1, y), alive_at(step, width.into(), y)),
            false => (row[stride - 1] >> last_bit & joins, row[0] & joins),
        };
        west[0] = row[0] << 1 | before;
        east[stride - 1] = row[stride - 1] >> 1 | after << last_bit;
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
