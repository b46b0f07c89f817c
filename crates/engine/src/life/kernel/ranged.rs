//! Steps Larger than Life a tile at a time, from a table of the sums of all the cells above and to
//! the left. A rectangle of any size is four reads of it, so a square costs the same at any range,
//! and a diamond or a circle in line with the range.

use fearless_simd::{Level, dispatch};
use glam::{I64Vec2, UVec2, i64vec2, uvec2, uvec3};
use rayon::prelude::*;

use super::{
    blocks::{alive_in, make_room},
    fading,
    lanes::{CHUNK, Chunk, Single},
};
use crate::{
    Area, Boundary, Grid, MemoryLimit, Plane, RangedRule, WorldError,
    grid::low_bits,
    plane::{BLOCK, Key, bounds_of},
};

/// The least side of a tile in a finite world, where no tile is empty enough to leave out.
const LEAST_SIDE: u32 = 256;

/// A rule, as the tiles read it.
struct Counter {
    level: Level,
    range: usize,
    /// The cells within range as rectangles: a first and an end row from the top, and a half width.
    rectangles: Vec<(usize, usize, usize)>,
    /// For each count, bit 0 if an empty cell is born and bit 1 if a live one survives.
    outcomes: Vec<u8>,
}

/// One thread's working memory.
#[derive(Default)]
struct Tile {
    sums: Vec<u32>,
    counts: Vec<u32>,
}

/// A side at which a tile's margin is no more than three times the tile.
fn side_for(rule: &RangedRule) -> u32 {
    (2 * u32::from(rule.range())).next_multiple_of(64)
}

pub(super) fn scratch_bytes(rule: &RangedRule) -> u128 {
    4 * u128::from(side_for(rule).max(LEAST_SIDE) + 2 * u32::from(rule.range()) + 1).pow(2)
}

impl Counter {
    fn new(level: Level, rule: &RangedRule) -> Self {
        let range = i32::from(rule.range());
        let widths: Vec<_> = (-range..=range).map(|row| rule.half_width(row) as usize).collect();
        let rectangles = widths.chunk_by(|a, b| a == b).scan(0, |top, rows| {
            *top += rows.len();
            Some((*top - rows.len(), *top, rows[0]))
        });
        let outcome =
            |count| u8::from(rule.lives(false, count)) | u8::from(rule.lives(true, count)) << 1;
        Self {
            level,
            range: rule.range().into(),
            rectangles: rectangles.collect(),
            outcomes: (0..=rule.most() + 1).map(outcome).collect(),
        }
    }

    /// Calls `take` with each word of a tile, by column and row, of the cells whose count lets them
    /// live. `alive` gives the 64 cells from any place, counted from the tile's corner.
    fn run(
        &self,
        tile: &mut Tile,
        words: UVec2,
        alive: impl Fn(I64Vec2) -> u64,
        take: impl FnMut(usize, usize, u64),
    ) {
        dispatch!(self.level, _simd => self.run_inline(tile, words, alive, take));
    }

    #[inline(always)]
    fn run_inline(
        &self,
        tile: &mut Tile,
        words: UVec2,
        alive: impl Fn(I64Vec2) -> u64,
        mut take: impl FnMut(usize, usize, u64),
    ) {
        let (range, width, height) = (self.range, words.x as usize * 64, words.y as usize);
        let pitch = width + 2 * range + 1;
        tile.sums.clear();
        tile.sums.resize(pitch * (height + 2 * range + 1), 0);
        for y in 0..height + 2 * range {
            let (above, row) = tile.sums[y * pitch..][..2 * pitch].split_at_mut(pitch);
            let mut before = 0;
            for (word, (sums, above)) in
                row[1..].chunks_mut(64).zip(above[1..].chunks(64)).enumerate()
            {
                let cells = alive(i64vec2(word as i64 * 64, y as i64) - range as i64);
                for (x, (sum, above)) in sums.iter_mut().zip(above).enumerate() {
                    *sum = above
                        .wrapping_add(before)
                        .wrapping_add((cells << (63 - (x & 63))).count_ones());
                }
                before += cells.count_ones();
            }
        }
        for y in 0..height {
            tile.counts.clear();
            tile.counts.resize(width, 0);
            let counts = &mut tile.counts[..width];
            for &(top, end, half) in &self.rectangles {
                let corner =
                    |row: usize, column: usize| &tile.sums[(y + row) * pitch + column..][..width];
                let (left, right) = (range - half, range + half + 1);
                let (a, b, c, d) =
                    (corner(top, left), corner(top, right), corner(end, left), corner(end, right));
                for x in 0..width {
                    counts[x] = counts[x].wrapping_add(
                        a[x].wrapping_sub(b[x]).wrapping_sub(c[x]).wrapping_add(d[x]),
                    );
                }
            }
            for (word, counts) in counts.as_chunks::<64>().0.iter().enumerate() {
                let cells = alive(i64vec2(word as i64 * 64, y as i64));
                let (mut born, mut survive) = (0, 0);
                // Nothing is worth looking up in empty space, unless it is born.
                if counts.iter().fold(self.outcomes[0].into(), |any: u32, count| any | count) != 0 {
                    for (x, &count) in counts.iter().enumerate() {
                        let outcome = u64::from(self.outcomes[count as usize]);
                        (born, survive) =
                            (born | (outcome & 1) << x, survive | (outcome >> 1) << x);
                    }
                }
                take(word, y, born & !cells | survive & cells);
            }
        }
    }
}

/// Which of the 64 cells from `first` are alive. They may lie any way outside a finite world.
fn alive_on(grid: &Grid, boundary: Boundary, first: I64Vec2) -> u64 {
    let size = grid.size().extent().truncate().as_i64vec2();
    let y = if boundary == Boundary::Torus { first.y.rem_euclid(size.y) } else { first.y };
    let (mut word, mut filled) = (0, if boundary.joins_rows() { 0 } else { (-first.x).max(0) });
    while filled < 64
        && (0..size.y).contains(&y)
        && (boundary.joins_rows() || first.x + filled < size.x)
    {
        let cell = uvec3((first.x + filled).rem_euclid(size.x) as u32, y as u32, 0);
        word |= (1..grid.planes().len())
            .fold(grid.bits(0, cell), |alive, plane| alive & !grid.bits(plane, cell))
            << filled;
        filled += size.x - i64::from(cell.x);
    }
    word
}

pub(super) fn step(
    level: Level,
    rule: &RangedRule,
    boundary: Boundary,
    from: &Grid,
    to: &mut Grid,
) {
    let (counter, side, stride) =
        (Counter::new(level, rule), side_for(rule).max(LEAST_SIDE) as usize, from.stride());
    let inside = low_bits((from.size().extent().x - 1) % 64 + 1);
    let mut bands: Vec<Vec<&mut [u64]>> = Vec::new();
    bands.resize_with(from.plane_words().div_ceil(side * stride), Vec::new);
    for plane in to.planes_mut() {
        bands
            .iter_mut()
            .zip(plane.chunks_mut(side * stride))
            .for_each(|(band, words)| band.push(words));
    }
    bands.par_iter_mut().enumerate().for_each_init(Tile::default, |tile, (band, planes)| {
        let words = planes[0].len();
        for left in (0..stride).step_by(side / 64) {
            let corner = i64vec2(left as i64 * 64, (band * side) as i64);
            let extent = uvec2((stride - left).min(side / 64) as u32, (words / stride) as u32);
            counter.run(
                tile,
                extent,
                |place| alive_on(from, boundary, corner + place),
                |word, y, lives| {
                    planes[0][y * stride + left + word] =
                        if left + word + 1 == stride { lives & inside } else { lives };
                },
            );
        }
        for first in (0..words).step_by(CHUNK) {
            let (mut lives, length) = ([0; CHUNK], CHUNK.min(words - first));
            lives[..length].copy_from_slice(&planes[0][first..][..length]);
            let now = from.planes().map(|plane| &plane[band * side * stride + first..]);
            let next = planes.iter_mut().map(|plane| &mut plane[first..]);
            fading::write(Single, rule.states(), &lives[..length], now, next);
        }
    });
}

pub(super) fn step_open(
    level: Level,
    rule: &RangedRule,
    from: &Plane,
    to: &mut Plane,
    limit: MemoryLimit,
) -> Result<(), WorldError> {
    let (counter, side, range) =
        (Counter::new(level, rule), i64::from(side_for(rule)), i64::from(rule.range()));
    let blocks = side / BLOCK;
    let mut tiles = Vec::new();
    for (key, block) in from.blocks() {
        let own = Area::of_cell(I64Vec2::ZERO);
        let felt = bounds_of(&alive_in(block).0).map_or(own, |alive| alive.widened(range));
        let [first, last] = [felt.corner, felt.end() - 1]
            .map(|cell| (key.corner() + cell).div_euclid(I64Vec2::splat(side)));
        tiles.extend(
            Area::between(first, last + 1).cells().map(|tile| Key { y: tile.y, x: tile.x }),
        );
    }
    tiles.sort();
    tiles.dedup();
    Plane::admit(tiles.len() as u128 * (blocks * blocks) as u128, rule.states(), limit)?;
    let blocks_of = |tile: &Key| Area {
        corner: i64vec2(tile.x, tile.y) * blocks,
        extent: I64Vec2::splat(blocks),
    };
    to.keys.clear();
    to.keys.extend(
        tiles
            .iter()
            .flat_map(|tile| blocks_of(tile).cells())
            .map(|block| Key { y: block.y, x: block.x }),
    );
    make_room(to, rule.states(), limit)?;

    let (planes, each) = (to.planes, (blocks * blocks) as usize);
    let shares =
        tiles.par_iter().zip(to.keys.par_chunks(each)).zip(to.chunks.par_chunks_mut(each * planes));
    shares.for_each_init(Tile::default, |scratch, ((tile, keys), chunks)| {
        let seen = blocks_of(tile).widened((range + BLOCK - 1) / BLOCK);
        let near = |block: I64Vec2| {
            from.find(Key { y: block.y, x: block.x }).map_or(Chunk::EMPTY, alive_in)
        };
        let alive: Vec<_> = seen.cells().map(near).collect();
        let alive_at = |place: I64Vec2| {
            let place = place + (blocks_of(tile).corner - seen.corner) * BLOCK;
            let word = |x: i64| {
                alive[(place.y / BLOCK * seen.extent.x + x.min(seen.extent.x - 1)) as usize].0
                    [(place.y % BLOCK) as usize]
            };
            ((u128::from(word(place.x / BLOCK + 1)) << 64 | u128::from(word(place.x / BLOCK)))
                >> (place.x % BLOCK)) as u64
        };
        counter.run(scratch, uvec2(blocks as u32, side as u32), alive_at, |word, y, lives| {
            chunks[(y / CHUNK * blocks as usize + word) * planes].0[y % CHUNK] = lives;
        });
        for (&key, next) in keys.iter().zip(chunks.chunks_exact_mut(planes)) {
            fading::write_block(Single, rule.states(), from.find(key), next);
        }
    });
    to.drop_empty_blocks();
    to.sort_blocks();
    Ok(())
}
