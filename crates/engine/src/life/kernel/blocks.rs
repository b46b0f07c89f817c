//! Steps an open world a block at a time. A block has one word for each row, so it is one chunk.

use fearless_simd::{Level, dispatch, prelude::*};
use rayon::prelude::*;

use super::{
    circuit::{Circuit, Wires},
    fading,
    lanes::{Bits, CHUNK, Chunk, LANES, add, add_three, load, store},
    slab::store_count,
};
use crate::{
    MemoryLimit, Plane, WorldError,
    plane::{BLOCK, Key},
};

/// The least work, in blocks, that repays waking another thread.
const SHARE: usize = 1024;
/// The vectors in a chunk.
const VECTORS: usize = CHUNK / LANES;

/// What is kept between steps.
#[derive(Default)]
pub(super) struct Scratch {
    wires: Vec<Wires>,
    /// With more than two states, which cells of each block are alive.
    alive: Vec<Chunk>,
}

/// What every share of one step reads.
struct Step<'a> {
    circuit: &'a Circuit,
    states: u16,
    from: &'a Plane,
    alive: &'a [Chunk],
}

/// The cells of `block` that are in state 1.
#[inline(always)]
pub(super) fn alive_in(block: &[Chunk]) -> Chunk {
    let mut alive = block[0];
    for plane in &block[1..] {
        alive.0.iter_mut().zip(&plane.0).for_each(|(alive, fading)| *alive &= !fading);
    }
    alive
}

/// Gives `plane` a block for each of its keys, if a world may have so many, and so far out.
pub(super) fn make_room(
    plane: &mut Plane,
    states: u16,
    limit: MemoryLimit,
) -> Result<(), WorldError> {
    let reach = -Plane::REACH / BLOCK..Plane::REACH / BLOCK;
    if !plane.keys.iter().all(|key| reach.contains(&key.x) && reach.contains(&key.y)) {
        return Err(WorldError::OutOfReach);
    }
    Plane::admit(plane.keys.len() as u128, states, limit)?;
    plane.fit_blocks()
}

impl Scratch {
    pub(super) fn step(
        &mut self,
        level: Level,
        circuit: &Circuit,
        states: u16,
        from: &Plane,
        to: &mut Plane,
        limit: MemoryLimit,
    ) -> Result<(), WorldError> {
        self.alive.clear();
        if from.planes > 1 {
            self.alive.try_reserve(from.keys.len()).map_err(|_| WorldError::OpenOutOfMemory)?;
            self.alive.extend(from.blocks().map(|(_, block)| alive_in(block)));
        }
        let alive = if from.planes > 1 { &self.alive } else { &from.chunks };
        let step = Step { circuit, states, from, alive };
        dispatch!(level, _simd => step.find_keys(&mut to.keys));
        make_room(to, states, limit)?;

        let shares = match to.keys.len() / SHARE {
            0 | 1 => 1,
            shares => shares.min(rayon::current_num_threads()),
        };
        let share = to.keys.len().div_ceil(shares).max(1);
        self.wires.resize_with(shares, Wires::default);
        let run = |((keys, chunks), wires): ((&[Key], &mut [Chunk]), &mut Wires)| {
            dispatch!(level, simd => step.write(simd, keys, chunks, wires));
        };
        if shares == 1 {
            run(((&to.keys, &mut to.chunks), &mut self.wires[0]));
        } else {
            let chunks = to.chunks.par_chunks_mut(share * to.planes);
            to.keys.par_chunks(share).zip(chunks).zip(&mut self.wires).for_each(run);
        }
        dispatch!(level, _simd => to.drop_empty_blocks());
        Ok(())
    }
}

impl Step<'_> {
    /// The blocks that have cells, and those that a live cell touches.
    #[inline(always)]
    fn find_keys(&self, keys: &mut Vec<Key>) {
        keys.clear();
        for (key, alive) in self.from.keys.iter().zip(self.alive) {
            let columns = alive.0.iter().fold(0, |columns, row| columns | row);
            for (y, row) in
                [(key.y - 1, alive.0[0]), (key.y, columns), (key.y + 1, alive.0[CHUNK - 1])]
            {
                if row != 0 || y == key.y {
                    let (left, right) = (key.x - (row & 1) as i64, key.x + (row >> 63) as i64);
                    (left..right + 1).for_each(|x| keys.push(Key { y, x }));
                }
            }
        }
        keys.sort();
        keys.dedup();
    }

    #[inline(always)]
    fn write<S: Simd>(&self, simd: S, keys: &[Key], chunks: &mut [Chunk], wires: &mut Wires) {
        static NOBODY: Chunk = Chunk::EMPTY;
        let Some(first) = keys.first() else { return };
        wires.fit(self.circuit);
        let known = &self.from.keys;
        // The keys ascend, so the search for each row of neighbours only ever moves on.
        let mut cursors = [known.partition_point(|key| key.y < first.y - 1); 3];
        for (key, next) in keys.iter().zip(chunks.chunks_exact_mut(self.from.planes)) {
            let (mut around, mut now) = ([[&NOBODY; 3]; 3], None);
            for (row, cursor) in cursors.iter_mut().enumerate() {
                let leftmost = Key { y: key.y + row as i64 - 1, x: key.x - 1 };
                while known.get(*cursor).is_some_and(|&other| other < leftmost) {
                    *cursor += 1;
                }
                let mut index = *cursor;
                while let Some(other) =
                    known.get(index).filter(|other| other.y == leftmost.y && other.x <= key.x + 1)
                {
                    around[row][(other.x - leftmost.x) as usize] = &self.alive[index];
                    now = if other == key { Some(self.from.block(index)) } else { now };
                    index += 1;
                }
            }
            self.set_inputs(simd, &around, wires);
            fading::write_block(self.states, self.circuit.run(simd, wires), now, next);
        }
    }

    /// Sets the circuit's inputs for the block in the middle of `around`.
    #[inline(always)]
    fn set_inputs<S: Simd>(&self, simd: S, around: &[[&Chunk; 3]; 3], wires: &mut Wires) {
        let mut above = beside(simd, around[0], CHUNK - LANES);
        let mut level = beside(simd, around[1], 0);
        for vector in 0..VECTORS {
            let at = vector * LANES;
            let below = match vector + 1 {
                VECTORS => beside(simd, around[2], 0),
                _ => beside(simd, around[1], at + LANES),
            };
            if self.circuit.counted.is_some() {
                let [a, b, c] = [
                    add(above[0], above[1], above[2]),
                    add(level[0], level[1], level[2]),
                    add(below[0], below[1], below[2]),
                ];
                let rows = [
                    [a[0].slide::<7>(b[0]), a[1].slide::<7>(b[1])],
                    b,
                    [b[0].slide::<1>(c[0]), b[1].slide::<1>(c[1])],
                ];
                store(level[1], wires.alive(), at);
                store_count(add_three(simd, rows), wires.count(), at);
            } else {
                let inputs = wires.square();
                for column in 0..3 {
                    store(above[column].slide::<7>(level[column]), &mut inputs[8 - column].0, at);
                    store(level[column], &mut inputs[5 - column].0, at);
                    store(level[column].slide::<1>(below[column]), &mut inputs[2 - column].0, at);
                }
            }
            (above, level) = (level, below);
        }
    }
}

/// For the rows from `at` of the middle block: whether each cell's western neighbour is alive,
/// whether it is itself, and whether its eastern neighbour is.
#[inline(always)]
fn beside<S: Simd>(simd: S, [west, middle, east]: [&Chunk; 3], at: usize) -> [Bits<S>; 3] {
    let here = load(simd, &middle.0, at);
    [here << 1 | load(simd, &west.0, at) >> 63, here, here >> 1 | load(simd, &east.0, at) << 63]
}
