//! Fetches what lies around a strip, across the boundary.

use std::ops::Range;

use glam::{i64vec3, uvec3};

use super::{Step, lanes::Buffer};
use crate::grid::{GROUP_ROWS, LINE};

/// The bits of what walls can add to a count: six walls of weight 2.
pub(super) const WALL_BITS: usize = 4;

/// Padding before and after a strip, so that vector loads may overrun it.
pub(super) const MARGIN: usize = 32;

/// Which cells are alive in `rows` of layer `z` and in the rows above and below, between margins.
/// They are gathered in `buffer`, unless the grid holds just that.
#[inline(always)]
pub(super) fn alive<'a>(
    step: &Step<'a>,
    rows: &Range<usize>,
    z: i64,
    buffer: &'a mut Buffer,
) -> &'a [u64] {
    let (extent, stride) = (step.from.size().extent(), step.from.stride());
    let words = (rows.len() + 2) * stride;
    if step.states == 2
        && rows.start > 0
        && rows.end < extent.y as usize
        && (0..extent.z.into()).contains(&z)
    {
        let first = (z as usize * extent.y as usize + rows.start - 1) * stride;
        if let Some(alive) =
            step.from.padded_words().get(first.wrapping_sub(MARGIN)..first + words + MARGIN + LINE)
        {
            return alive;
        }
    }
    gather_alive(step, rows, z, &mut buffer[MARGIN..][..words]);
    buffer
}

/// Writes which cells are alive in `rows` of layer `z`, and in the row above and the row below.
#[inline(always)]
fn gather_alive(step: &Step, rows: &Range<usize>, z: i64, out: &mut [u64]) {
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
        let plane = |bit: usize| &step.from.padded_words()[bit * step.from.plane_words() + index..];
        match step.from.plane_count() {
            1 => out.copy_from_slice(&plane(0)[..out.len()]),
            planes => {
                // Four planes are read at once. The last stands in for those that are missing.
                let [odd, a, b, c] = [0, 1, 2, 3].map(|bit| plane(bit.min(planes - 1)));
                for ((alive, odd), ((a, b), c)) in
                    out.iter_mut().zip(odd).zip(a.iter().zip(b).zip(c))
                {
                    *alive = odd & !(a | b | c);
                }
                for bit in 4..planes {
                    out.iter_mut().zip(plane(bit)).for_each(|(alive, fading)| *alive &= !fading);
                }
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

/// Lists, for each row of `alive`, the cell before its first, and the cell after its last in the last one's bit.
#[inline(always)]
pub(super) fn beyond_row_ends(
    step: &Step,
    rows: &Range<usize>,
    alive: &[u64],
    beyond: &mut Vec<[u64; 2]>,
) {
    let (stride, width) = (step.from.stride(), step.from.size().extent().x);
    let last_bit = (width - 1) % 64;
    beyond.clear();
    if step.boundary.is_twisted() {
        let places = rows.start as i64 - 1..rows.end as i64 + 1;
        return beyond.extend(
            places.map(|y| [alive_at(step, -1, y), alive_at(step, width.into(), y) << last_bit]),
        );
    }
    let joins = u64::from(step.boundary.joins_rows());
    beyond.extend((0..rows.len() + 2).map(|row| {
        [
            alive[(row + 1) * stride - 1] >> last_bit & joins,
            (alive[row * stride] & joins) << last_bit,
        ]
    }));
}

/// Whether `rows` of layer `z` may have cells, or any next to them.
pub(super) fn is_near_cells(step: &Step, rows: &Range<usize>, z: usize) -> bool {
    // Every edge is taken to join its opposite, which at worst steps an empty strip.
    let (depth, groups) = (step.from.size().extent().z as usize, step.from.row_groups_a_layer());
    let (first, end) = (rows.start / GROUP_ROWS, rows.end.div_ceil(GROUP_ROWS));
    let above = first.checked_sub(1).unwrap_or(groups - 1);
    let below = if end == groups { 0 } else { end };
    [z, z.checked_sub(1).unwrap_or(depth - 1), if z + 1 == depth { 0 } else { z + 1 }]
        .into_iter()
        .any(|z| {
            let marks = step.from.marks(z);
            marks[above] || marks[below] || marks[first..end].contains(&true)
        })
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
