//! Steps Larger than Life a tile at a time.

use fearless_simd::Level;
use glam::{I64Vec2, i64vec2, uvec2, uvec3};
use rayon::prelude::*;

use super::{
    blocks::{alive_in, make_room},
    fading,
    lanes::{CHUNK, Chunk, Single},
};
use crate::{
    Area, Boundary, Grid, MemoryLimit, Plane, RangedRule, WorldError,
    grid::low_bits,
    life::range_counter::{Counter, Layer, Tile},
    plane::{BLOCK, Key, bounds_of},
};

/// The least side of a tile in a finite world, where no tile is empty enough to leave out.
const LEAST_SIDE: u32 = 256;

/// A side at which a tile's margin is no more than three times the tile.
fn side_for(rule: &RangedRule) -> u32 {
    (2 * u32::from(rule.furthest())).next_multiple_of(64)
}

pub(super) fn scratch_bytes(rule: &RangedRule) -> u128 {
    Tile::bytes(rule, side_for(rule).max(LEAST_SIDE))
}

/// Which of the 64 cells from `first` are in `layer`. They may lie any way outside a finite world.
fn cells_on(grid: &Grid, boundary: Boundary, layer: Layer, first: I64Vec2) -> u64 {
    let size = grid.size().extent().truncate().as_i64vec2();
    let y = if boundary == Boundary::Torus { first.y.rem_euclid(size.y) } else { first.y };
    let (mut word, mut filled) = (0, if boundary.joins_rows() { 0 } else { (-first.x).max(0) });
    while filled < 64
        && (0..size.y).contains(&y)
        && (boundary.joins_rows() || first.x + filled < size.x)
    {
        let cell = uvec3((first.x + filled).rem_euclid(size.x) as u32, y as u32, 0);
        let cells = match layer {
            Layer::Alive => (1..grid.planes().len())
                .fold(grid.bits(0, cell), |alive, plane| alive & !grid.bits(plane, cell)),
            Layer::Plane(plane) => grid.bits(plane, cell),
        };
        word |= cells << filled;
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
                |layer, place| cells_on(from, boundary, layer, corner + place),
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

fn occupied_in(block: &[Chunk]) -> Chunk {
    Chunk(std::array::from_fn(|row| block.iter().fold(0, |cells, plane| cells | plane.0[row])))
}

pub(super) fn step_open(
    level: Level,
    rule: &RangedRule,
    from: &Plane,
    to: &mut Plane,
    limit: MemoryLimit,
) -> Result<(), WorldError> {
    let (counter, side, range) =
        (Counter::new(level, rule), i64::from(side_for(rule)), i64::from(rule.furthest()));
    let blocks = side / BLOCK;
    let mut tiles = Vec::new();
    for (key, block) in from.blocks() {
        let own = Area::of_cell(I64Vec2::ZERO);
        let counted =
            if rule.state_weights().is_empty() { alive_in(block) } else { occupied_in(block) };
        let felt = bounds_of(&counted.0).map_or(own, |counted| counted.widened(range));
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
        let seen = blocks_of(tile).widened(counter.margin().div_ceil(CHUNK) as i64);
        let near: Vec<_> =
            seen.cells().map(|block| from.find(Key { y: block.y, x: block.x })).collect();
        let alive: Vec<_> = near.iter().map(|block| block.map_or(Chunk::EMPTY, alive_in)).collect();
        let cells_at = |layer: Layer, place: I64Vec2| {
            let place = place + (blocks_of(tile).corner - seen.corner) * BLOCK;
            let word = |x: i64| {
                let block = (place.y / BLOCK * seen.extent.x + x.min(seen.extent.x - 1)) as usize;
                let row = (place.y % BLOCK) as usize;
                match layer {
                    Layer::Alive => alive[block].0[row],
                    Layer::Plane(plane) => near[block].map_or(0, |planes| planes[plane].0[row]),
                }
            };
            ((u128::from(word(place.x / BLOCK + 1)) << 64 | u128::from(word(place.x / BLOCK)))
                >> (place.x % BLOCK)) as u64
        };
        counter.run(scratch, uvec2(blocks as u32, side as u32), cells_at, |word, y, lives| {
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
