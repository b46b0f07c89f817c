//! Steps an open world: finds the blocks that may have cells next, and shares them between threads.

use fearless_simd::{Level, dispatch, prelude::*};
use rayon::prelude::*;

use super::{
    Logic,
    block::{Around, Decision, Extent},
    circuit::Wires,
    fading,
    lanes::{CHUNK, Chunk, Wide, has_cells},
    stirred::{Cursor, list_stirred, list_touched, list_vanished},
};
use crate::{
    MemoryLimit, Plane, WorldError,
    plane::{BLOCK, Key},
};

/// The least work, in blocks, that repays waking another thread.
const SHARE: usize = 1024;
/// What is kept between steps.
#[derive(Default)]
pub(super) struct Scratch {
    shares: Vec<Share>,
    /// With more than two states, which cells of each block are alive.
    alive: Vec<Chunk>,
    /// For a plane that does not know its own.
    extents: Vec<Extent>,
    /// The blocks that a live cell of another touches.
    touched: Vec<Key>,
    /// The blocks whose surroundings are not as they were two generations ago, if that is known.
    stirred: Option<Vec<Key>>,
}

/// What one thread keeps.
#[derive(Default)]
struct Share {
    wires: Wires,
    stirred: Vec<Key>,
}

/// The generation to step from, and the one before it if the last step led from that to this.
#[derive(Clone, Copy)]
pub(crate) struct Lineage<'a> {
    pub(crate) now: &'a Plane,
    pub(crate) earlier: Option<&'a Plane>,
}

/// What every share of one step reads.
struct Step<'a> {
    logic: &'a Logic,
    states: u16,
    from: &'a Plane,
    alive: &'a [Chunk],
    extents: &'a [Extent],
    touched: &'a [Key],
    earlier: Option<&'a Plane>,
    stirred: Option<&'a [Key]>,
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
        logic: &Logic,
        states: u16,
        Lineage { now: from, earlier }: Lineage,
        to: &mut Plane,
        limit: MemoryLimit,
    ) -> Result<(), WorldError> {
        self.alive.clear();
        if from.planes > 1 {
            self.alive.try_reserve(from.keys.len()).map_err(|_| WorldError::OpenOutOfMemory)?;
            self.alive.extend(from.blocks().map(|(_, block)| alive_in(block)));
        }
        let alive = if from.planes > 1 { &self.alive } else { &from.chunks };
        self.extents.clear();
        if from.extents.is_empty() {
            dispatch!(level, simd => for block in alive { self.extents.push(Extent::of(simd, block)); });
        }
        let extents = if from.extents.is_empty() { &self.extents } else { &from.extents };
        find_touched(&from.keys, alive, extents, &mut self.touched);
        merge(&from.keys, &self.touched, &mut to.keys);
        let stirred = self.stirred.take().filter(|_| earlier.is_some());
        let step = Step {
            logic,
            states,
            from,
            alive,
            extents,
            touched: &self.touched,
            earlier,
            stirred: stirred.as_deref(),
        };
        make_room(to, states, limit)?;

        let shares = match to.keys.len() / SHARE {
            0 | 1 => 1,
            shares => shares.min(rayon::current_num_threads()),
        };
        let share = to.keys.len().div_ceil(shares).max(1);
        self.shares.resize_with(shares, Share::default);
        self.shares.iter_mut().for_each(|share| share.stirred.clear());
        earlier
            .into_iter()
            .for_each(|earlier| list_vanished(earlier, &to.keys, &mut self.shares[0].stirred));
        let run = |keys: &mut [Key],
                   chunks: &mut [Chunk],
                   share: &mut Share,
                   extents: &mut Vec<Extent>| dispatch!(level, simd => step.write(simd, keys, chunks, share, extents));
        if shares == 1 {
            let kept = run(&mut to.keys, &mut to.chunks, &mut self.shares[0], &mut to.extents);
            to.keys.truncate(kept);
            to.chunks.truncate(kept * to.planes);
            // A block that was copied may have come without its extent.
            if to.extents.len() < kept {
                to.extents.clear();
            }
        } else {
            let chunks = to.chunks.par_chunks_mut(share * to.planes);
            to.keys.par_chunks_mut(share).zip(chunks).zip(&mut self.shares).for_each(
                |((keys, chunks), share)| {
                    let kept = run(keys, chunks, share, &mut Vec::new());
                    chunks[kept * from.planes..].fill(Chunk::EMPTY);
                },
            );
            dispatch!(level, _simd => to.drop_empty_blocks());
        }
        if earlier.is_some() {
            let stirred = self.stirred.insert(stirred.unwrap_or_default());
            stirred.clear();
            self.shares.iter().for_each(|share| stirred.extend(&share.stirred));
            stirred.sort();
            stirred.dedup();
        }
        Ok(())
    }
}

/// Lists, in order, the blocks that a live cell of another touches.
fn find_touched(keys: &[Key], alive: &[Chunk], extents: &[Extent], touched: &mut Vec<Key>) {
    const ENDS: u64 = 1 | 1 << 63;
    touched.clear();
    for ((key, alive), extent) in keys.iter().zip(alive).zip(extents) {
        if (extent.columns | extent.rows) & ENDS != 0 {
            list_touched(*key, [alive.0[0], extent.columns, alive.0[CHUNK - 1]], touched);
        }
    }
    touched.sort();
    touched.dedup();
}

/// Writes the keys that are in either of two ascending lists.
fn merge(keys: &[Key], mut others: &[Key], merged: &mut Vec<Key>) {
    merged.clear();
    for &key in keys {
        while let Some((&other, rest)) = others.split_first().filter(|&(&other, _)| other <= key) {
            merged.extend((other < key).then_some(other));
            others = rest;
        }
        merged.push(key);
    }
    merged.extend(others);
}

impl Step<'_> {
    /// Steps the blocks at `keys`. Those that then have cells are moved to the front, and counted.
    /// Their `extents` are listed too, where stepping finds those out.
    #[inline(always)]
    fn write<S: Simd>(
        &self,
        simd: S,
        keys: &mut [Key],
        chunks: &mut [Chunk],
        Share { wires, stirred }: &mut Share,
        extents: &mut Vec<Extent>,
    ) -> usize {
        static NOBODY: Chunk = Chunk::EMPTY;
        let Some(&first) = keys.first() else { return 0 };
        if let Logic::Circuit(circuit) = self.logic {
            wires.fit(circuit);
        }
        let (known, planes, mut kept) = (&self.from.keys[..], self.from.planes, 0);
        // The keys ascend, so the search for each row of neighbours only ever moves on.
        let mut cursors = [known.partition_point(|key| key.y < first.y - 1); 3];
        let [mut own, mut touched, mut earlier, mut restless] = [
            known,
            self.touched,
            self.earlier.map_or(&[], |earlier| &earlier.keys),
            self.stirred.unwrap_or_default(),
        ]
        .map(Cursor::new);
        for index in 0..keys.len() {
            let key = keys[index];
            let before = earlier.find(key).zip(self.earlier);
            if self.stirred.is_some() && restless.find(key).is_none() {
                if let Some((at, earlier)) = before {
                    chunks[kept * planes..][..planes].copy_from_slice(earlier.block(at));
                    extents.extend(earlier.extents.get(at));
                    keys[kept] = key;
                    kept += 1;
                }
                continue;
            }
            let now = own.find(key);
            let mut around = Around { alive: [[&NOBODY; 3]; 3], extents: Default::default() };
            if let Some(own) = now {
                (around.alive[1][1], around.extents[1]) = (&self.alive[own], self.extents[own]);
            }
            let is_touched = touched.find(key).is_some();
            for (row, cursor) in cursors.iter_mut().enumerate().take(if is_touched { 3 } else { 0 })
            {
                let leftmost = Key { y: key.y + row as i64 - 1, x: key.x - 1 };
                while known.get(*cursor).is_some_and(|&other| other < leftmost) {
                    *cursor += 1;
                }
                let mut at = *cursor;
                while let Some(other) =
                    known.get(at).filter(|other| other.y == leftmost.y && other.x <= key.x + 1)
                {
                    let side = (other.x - leftmost.x) as usize;
                    around.alive[row][side] = &self.alive[at];
                    if row == 1 {
                        around.extents[side] = self.extents[at];
                    }
                    at += 1;
                }
            }
            let (next, mut extent) = (&mut chunks[kept * planes..][..planes], None);
            match self.logic {
                Logic::Pairs(pairs) => pairs.run(Decision {
                    simd,
                    around: &around,
                    lives: &mut next[0],
                    extent: extent.insert(Extent::default()),
                }),
                Logic::Lookup(_) => unreachable!("open space is flat and has no walls"),
                Logic::Circuit(circuit) => {
                    around.set_inputs(simd, wires);
                    circuit.run(simd, wires, &mut next[0].0);
                }
            }
            fading::write_block(Wide(simd), self.states, now.map(|at| self.from.block(at)), next);
            if self.earlier.is_some() {
                list_stirred(key, next, before.map(|(at, earlier)| earlier.block(at)), stirred);
            }
            let extent = extent.filter(|_| self.states == 2);
            if extent
                .map_or_else(|| has_cells(bytemuck::cast_slice(next)), |extent| extent.rows != 0)
            {
                extents.extend(extent);
                keys[kept] = key;
                kept += 1;
            }
        }
        kept
    }
}
