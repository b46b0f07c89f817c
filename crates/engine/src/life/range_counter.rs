//! Counts a tile of Larger than Life from [tables of running sums](super::range_sums).
//!
//! The sums wrap, which their differences undo.

use fearless_simd::{Level, dispatch};
use glam::{I64Vec2, IVec2, UVec2, i64vec2};

use super::range_sums::{ACROSS, OVERREACH, RangeSums, Read};
use crate::{RangedRule, grid::planes_for};

/// Sums below this have their outcomes in a table. It is above any number of cells, but not any weight.
const TABLED_SUMS: i64 = 1 << 20;

/// Which bits of some cells are wanted.
#[derive(Clone, Copy)]
pub(super) enum Layer {
    Alive,
    /// One bit of the state.
    Plane(usize),
}

/// The reads that make a sum.
struct Terms {
    /// Two to add and two to take away, which is most of them, and needs no multiplying.
    fours: Vec<[Read; 4]>,
    others: Vec<Read>,
}

/// A rule, as the tiles read it.
pub(super) struct Counter<'a> {
    level: Level,
    rule: &'a RangedRule,
    tables: Vec<Vec<IVec2>>,
    upright: Terms,
    upside_down: Option<Terms>,
    /// What makes a sum into the count of an empty cell, and of a live one.
    corrections: [i64; 2],
    /// For each sum, bit 0 if an empty cell is born and bit 1 if a live one survives.
    outcomes: Vec<u8>,
}

/// One thread's working memory.
#[derive(Default)]
pub(super) struct Tile {
    tables: Vec<Vec<u32>>,
    sums: Vec<u32>,
    upside_down_sums: Vec<u32>,
}

fn margin_for(rule: &RangedRule) -> usize {
    usize::from(rule.furthest()) + OVERREACH
}

impl Tile {
    /// Its size, when it has that `side`.
    pub(super) fn bytes(rule: &RangedRule, side: u32) -> u128 {
        let table = (u128::from(side) + 2 * margin_for(rule) as u128).pow(2);
        // A listed neighbourhood has one table, and takes long to work out.
        let tables = rule.reach().map_or(1, |_| RangeSums::of(rule).tables.len());
        4 * table * tables as u128
    }
}

impl Terms {
    fn new(reads: impl Iterator<Item = Read> + Clone) -> Self {
        let [mut added, mut taken] = [1, -1]
            .map(|weight| reads.clone().filter(|it| it.weight == weight).collect::<Vec<_>>());
        let paired = added.len().min(taken.len()) / 2 * 2;
        let others = reads.filter(|read| read.weight.abs() != 1);
        let others = others.chain(added.drain(paired..)).chain(taken.drain(paired..)).collect();
        let pairs = added.chunks(2).zip(taken.chunks(2));
        Self { fours: pairs.map(|(a, b)| [a[0], a[1], b[0], b[1]]).collect(), others }
    }

    /// Makes the `width` sums of a row. `row_of` gives that many entries from where a read begins.
    #[inline(always)]
    fn add_up<'t>(&self, sums: &mut Vec<u32>, width: usize, row_of: impl Fn(Read) -> &'t [u32]) {
        sums.clear();
        sums.resize(width, 0);
        let sums = &mut sums[..width];
        for &[a, b, c, d] in &self.fours {
            let (a, b) = (&row_of(a)[..width], &row_of(b)[..width]);
            let (c, d) = (&row_of(c)[..width], &row_of(d)[..width]);
            for x in 0..width {
                let term = a[x].wrapping_add(b[x]).wrapping_sub(c[x]).wrapping_sub(d[x]);
                sums[x] = sums[x].wrapping_add(term);
            }
        }
        for &read in &self.others {
            for (sum, entry) in sums.iter_mut().zip(row_of(read)) {
                *sum = sum.wrapping_add(entry.wrapping_mul(read.weight.cast_unsigned()));
            }
        }
    }
}

/// Adds to each entry of row `y` the one that is a `step` before it.
#[inline(always)]
fn sum_along(step: IVec2, table: &mut [u32], pitch: usize, y: usize) {
    let (earlier, row) = table[..(y + 1) * pitch].split_at_mut(y * pitch);
    let [right, left] = [step.x, -step.x].map(|across| across.max(0) as usize);
    if step.y == 0 {
        for x in right..pitch {
            row[x] = row[x].wrapping_add(row[x - right]);
        }
    } else if let Some(above) = y.checked_sub(step.y as usize) {
        let above = &earlier[above * pitch..][left..pitch];
        for (entry, before) in row[right..].iter_mut().zip(above) {
            *entry = entry.wrapping_add(*before);
        }
    }
}

/// The lowest bit of each of the eight `bytes`, side by side.
#[inline(always)]
fn lowest_bits(bytes: u64) -> u64 {
    (bytes & 0x0101_0101_0101_0101).wrapping_mul(0x0102_0408_1020_4080) >> 56
}

impl<'a> Counter<'a> {
    pub(super) fn new(level: Level, rule: &'a RangedRule) -> Self {
        let sums = RangeSums::of(rule);
        let own = i64::from(rule.counts_middle()) - i64::from(sums.surplus);
        let corrections = [rule.background(), rule.background() + own];
        let length = (i64::from(rule.most()) + i64::from(sums.surplus) + 1).min(TABLED_SUMS);
        let mut outcomes = vec![0; length as usize];
        for (bit, runs) in [rule.birth(), rule.survival()].into_iter().enumerate() {
            let sum_for = |count| (i64::from(count) - corrections[bit]).clamp(0, length) as usize;
            for run in runs {
                let taken = &mut outcomes[sum_for(*run.start())..sum_for(run.end() + 1)];
                taken.iter_mut().for_each(|outcome| *outcome |= 1 << bit);
            }
        }
        let upright = Terms::new(sums.reads(false));
        let upside_down = rule.flips().then(|| Terms::new(sums.reads(true)));
        Self { level, rule, tables: sums.tables, upright, upside_down, corrections, outcomes }
    }

    /// How far outside a tile it reads.
    pub(super) fn margin(&self) -> usize {
        margin_for(self.rule)
    }

    #[cold]
    fn untabled_outcome(&self, sum: u32) -> u8 {
        let [empty, alive] = self.corrections.map(|more| i64::from(sum.cast_signed()) + more);
        u8::from(self.rule.lives(false, empty)) | u8::from(self.rule.lives(true, alive)) << 1
    }

    /// Which of 64 cells would be born on their `sums`, and which would survive.
    #[inline(always)]
    fn look_up(&self, sums: &[u32; 64]) -> [u64; 2] {
        let (tabled, mut outcomes) = (&self.outcomes[..], [0; 64]);
        match sums.iter().fold(0, |highest, &sum| sum.max(highest)) as usize {
            // Nothing is worth looking up in empty space, unless it is born.
            0 if tabled[0] == 0 => return [0; 2],
            highest if highest < tabled.len() => {
                for (outcome, &sum) in outcomes.iter_mut().zip(sums) {
                    *outcome = tabled[sum as usize];
                }
            }
            _ => {
                for (outcome, &sum) in outcomes.iter_mut().zip(sums) {
                    let known = tabled.get(sum as usize).copied();
                    *outcome = known.unwrap_or_else(|| self.untabled_outcome(sum));
                }
            }
        }
        let mut words = [0; 2];
        for (at, &eight) in outcomes.as_chunks::<8>().0.iter().enumerate() {
            for (bit, word) in words.iter_mut().enumerate() {
                *word |= lowest_bits(u64::from_le_bytes(eight) >> bit) << (8 * at);
            }
        }
        words
    }

    /// Calls `take` with each word of a tile, by column and row, of the cells whose count lets them
    /// live. `cells` gives the 64 from any place, counted from the tile's corner, which is upright.
    pub(super) fn run(
        &self,
        tile: &mut Tile,
        words: UVec2,
        cells: impl Fn(Layer, I64Vec2) -> u64,
        take: impl FnMut(usize, usize, u64),
    ) {
        dispatch!(self.level, _simd => self.run_inline(tile, words, cells, take));
    }

    /// Writes how much more than an empty cell each cell of a row weighs, from `first` rightwards.
    /// If it `sums_across`, each includes those before it.
    #[inline(always)]
    fn weigh_row(
        &self,
        row: &mut [u32],
        first: I64Vec2,
        sums_across: bool,
        cells: &impl Fn(Layer, I64Vec2) -> u64,
    ) {
        let mut before = 0_u32;
        for (x, entries) in (first.x..).step_by(64).zip(row.chunks_mut(64)) {
            let place = first.with_x(x);
            if let weights @ [empty, ..] = self.rule.state_weights() {
                let mut states = [0; 64];
                for plane in 0..planes_for(self.rule.states()) {
                    let bits = cells(Layer::Plane(plane), place);
                    (0..64).for_each(|x| states[x] |= ((bits >> x & 1) as usize) << plane);
                }
                for (entry, state) in entries.iter_mut().zip(states) {
                    let weight = weights.get(state).copied().unwrap_or(0);
                    *entry = u32::from(weight).wrapping_sub((*empty).into()).wrapping_add(before);
                    before = if sums_across { *entry } else { 0 };
                }
            } else if sums_across {
                let alive = cells(Layer::Alive, place);
                for (x, entry) in entries.iter_mut().enumerate() {
                    *entry = before.wrapping_add((alive << (63 - (x & 63))).count_ones());
                }
                before += alive.count_ones();
            } else {
                let alive = cells(Layer::Alive, place);
                for (x, entry) in entries.iter_mut().enumerate() {
                    *entry = (alive >> (x & 63) & 1) as u32;
                }
            }
        }
    }

    #[inline(always)]
    fn run_inline(
        &self,
        Tile { tables, sums, upside_down_sums }: &mut Tile,
        words: UVec2,
        cells: impl Fn(Layer, I64Vec2) -> u64,
        mut take: impl FnMut(usize, usize, u64),
    ) {
        let (margin, width, height) = (self.margin(), words.x as usize * 64, words.y as usize);
        let (pitch, rows) = (width + 2 * margin, height + 2 * margin);
        tables.resize_with(self.tables.len(), Vec::new);
        for (table, steps) in tables.iter_mut().zip(&self.tables) {
            table.resize(pitch * rows, 0);
            let sums_across = steps.first() == Some(&ACROSS);
            let mut steps = steps[usize::from(sums_across)..].iter();
            // One step is taken while each row is still in the cache.
            let next = steps.next();
            for y in 0..rows {
                let first = i64vec2(0, y as i64) - margin as i64;
                self.weigh_row(&mut table[y * pitch..][..pitch], first, sums_across, &cells);
                if let Some(&step) = next {
                    sum_along(step, table, pitch, y);
                }
            }
            for &step in steps {
                for y in 0..rows {
                    sum_along(step, table, pitch, y);
                }
            }
        }
        for y in 0..height {
            let row_of = |read: Read| {
                let place = read.offset + margin as i32;
                &tables[read.table][(y + place.y as usize) * pitch + place.x as usize..][..width]
            };
            self.upright.add_up(sums, width, row_of);
            if let Some(terms) = &self.upside_down {
                terms.add_up(upside_down_sums, width, row_of);
                for x in (1 - y % 2..width).step_by(2) {
                    sums[x] = upside_down_sums[x];
                }
            }
            for (word, sums) in sums.as_chunks::<64>().0.iter().enumerate() {
                let alive = cells(Layer::Alive, i64vec2(word as i64 * 64, y as i64));
                let [born, survive] = self.look_up(sums);
                take(word, y, born & !alive | survive & alive);
            }
        }
    }
}
