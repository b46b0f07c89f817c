//! Steps an open world, across threads. Only dirty cells are written, over the generation before
//! last.

use fearless_simd::{Level, dispatch, prelude::*};
use rayon::prelude::*;

use super::{
    Logic,
    block::{Around, Decision},
    circuit::Wires,
    dirty::{Difference, LAST, Patch, gather},
    fading,
    lanes::{CHUNK, Chunk, Wide, has_cells},
    tabled,
};
use crate::{
    MemoryLimit, Plane, Rule, WorldError,
    plane::{BLOCK, BlockChanges, Key},
    table::Memo,
};

/// The least work, in blocks, that repays waking another thread.
const SHARE: usize = 1024;
const TABLE_SHARE: usize = 64;

static EMPTY_BLOCK: Chunk = Chunk::EMPTY;

/// What is kept between steps.
#[derive(Default)]
pub(super) struct Scratch {
    shares: Vec<Share>,
    /// With more than two states, which cells of each block are alive.
    alive: Vec<Chunk>,
    /// The cells whose surroundings may not be as they were two generations ago.
    dirty: Vec<Patch>,
    /// Whether the last step left that list complete.
    knows_dirty: bool,
}

/// What one thread keeps.
#[derive(Default)]
struct Share {
    wires: Wires,
    memo: Option<Memo>,
    /// A block as it was before it was written over.
    before: Vec<Chunk>,
    dirty: Vec<Patch>,
    changes: BlockChanges,
}

/// The generation to step from.
#[derive(Clone, Copy)]
pub(crate) struct OpenSource<'a> {
    pub(crate) now: &'a Plane,
    /// Whether the last step led to it, from the generation that is about to be written over.
    pub(crate) is_consecutive: bool,
}

/// What decides the cells.
#[derive(Clone, Copy)]
pub(super) enum Law<'a> {
    Logic(&'a Logic),
    Table(&'a Rule),
}

/// What every share of one step reads.
struct Step<'a> {
    law: Law<'a>,
    states: u16,
    from: &'a Plane,
    alive: &'a [Chunk],
    /// The keys of the plane that is written over.
    keys: &'a [Key],
}

/// Some patches, and the blocks that they may be in.
struct Part<'a> {
    patches: &'a [Patch],
    first_block: usize,
    chunks: &'a mut [Chunk],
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

fn check_reach(mut keys: impl Iterator<Item = Key>) -> Result<(), WorldError> {
    let reach = -Plane::REACH / BLOCK..Plane::REACH / BLOCK;
    let is_within = keys.all(|key| reach.contains(&key.x) && reach.contains(&key.y));
    is_within.then_some(()).ok_or(WorldError::OutOfReach)
}

/// Gives `plane` a block for each of its keys, if a world may have so many, and so far out.
pub(super) fn make_room(
    plane: &mut Plane,
    states: u16,
    limit: MemoryLimit,
) -> Result<(), WorldError> {
    check_reach(plane.keys.iter().copied())?;
    Plane::admit(plane.keys.len() as u128, states, limit)?;
    plane.fit_blocks()
}

impl Scratch {
    pub(super) fn step(
        &mut self,
        level: Level,
        law: Law,
        states: u16,
        OpenSource { now: from, is_consecutive }: OpenSource,
        to: &mut Plane,
        limit: MemoryLimit,
    ) -> Result<(), WorldError> {
        // One block can dirty at most nine. Near the memory limit the list is always made afresh,
        // so that the generation which is refused does not depend on what came before.
        let has_earlier =
            is_consecutive && Plane::admit(9 * from.keys.len() as u128, states, limit).is_ok();
        if !has_earlier {
            to.keys.clear();
            to.chunks.clear();
        }
        if !(std::mem::take(&mut self.knows_dirty) && has_earlier) {
            // Only cells near a cell of either generation can differ from the one that is written
            // over.
            self.dirty.clear();
            dispatch!(level, _simd => for (key, block) in from.blocks().chain(to.blocks()) {
                Difference::between(block, None).list_dirty(key, &mut self.dirty);
            });
        }
        gather(&mut self.dirty);
        let dirty_keys = self.dirty.iter().map(|patch| patch.key);
        if has_earlier {
            check_reach(dirty_keys)?;
        } else {
            to.keys.extend(dirty_keys);
            make_room(to, states, limit)?;
        }
        self.alive.clear();
        let is_table = matches!(law, Law::Table(_));
        if from.planes > 1 && !is_table {
            self.alive.try_reserve(from.keys.len()).map_err(|_| WorldError::OpenOutOfMemory)?;
            self.alive.extend(from.blocks().map(|(_, block)| alive_in(block)));
        }

        let alive = if from.planes > 1 { &self.alive } else { &from.chunks };
        let step = Step { law, states, from, alive, keys: &to.keys };
        let shares = match self.dirty.len() / if is_table { TABLE_SHARE } else { SHARE } {
            0 | 1 => 1,
            shares => shares.min(rayon::current_num_threads()),
        };
        self.shares.resize_with(shares, Share::default);
        let run =
            |part: Part, share: &mut Share| dispatch!(level, simd => step.write(simd, part, share));
        let whole = Part { patches: &self.dirty, first_block: 0, chunks: &mut to.chunks };
        match &mut self.shares[..] {
            [only] => run(whole, only)?,
            shares => (step.split(whole, shares.len()).into_par_iter().zip(shares))
                .try_for_each(|(part, share)| run(part, share))?,
        }

        let (first, others) = self.shares.split_first_mut().expect("there is at least one share");
        for other in others {
            first.dirty.append(&mut other.dirty);
            first.changes.extend(&other.changes, from.planes)?;
        }
        to.apply_changes(&first.changes)?;
        std::mem::swap(&mut self.dirty, &mut first.dirty);
        self.knows_dirty = has_earlier;
        Ok(())
    }
}

impl Step<'_> {
    /// Cuts `whole` into at most `count` parts.
    fn split<'a>(&self, whole: Part<'a>, count: usize) -> Vec<Part<'a>> {
        let mut chunks = whole.chunks;
        let pieces = whole.patches.chunks(whole.patches.len().div_ceil(count));
        let part = |patches: &'a [Patch]| {
            let first_block = self.keys.partition_point(|&key| key < patches[0].key);
            let own = chunks.split_off_mut(first_block * self.from.planes..);
            Part { patches, first_block, chunks: own.unwrap_or_default() }
        };
        let mut parts: Vec<_> = pieces.rev().map(part).collect();
        parts.reverse();
        parts
    }

    /// Steps the cells of the patches, and notes which blocks come and go.
    #[inline(always)]
    fn write<S: Simd>(
        &self,
        simd: S,
        Part { patches, first_block, chunks }: Part,
        Share { wires, memo, before, dirty, changes }: &mut Share,
    ) -> Result<(), WorldError> {
        dirty.clear();
        changes.clear();
        let Some(first) = patches.first() else { return Ok(()) };
        if let Law::Logic(Logic::Circuit(circuit)) = self.law {
            wires.fit(circuit);
        }
        // The keys ascend, so each search only ever moves on.
        let mut cursors = [self.from.keys.partition_point(|key| key.y < first.key.y - 1); 3];
        let (planes, mut at) = (self.from.planes, first_block);
        for &patch in patches {
            while self.keys.get(at).is_some_and(|&key| key < patch.key) {
                at += 1;
            }
            let is_new = self.keys.get(at) != Some(&patch.key);
            let next = match is_new {
                true => changes.open(planes)?,
                false => &mut chunks[(at - first_block) * planes..][..planes],
            };
            let difference = match self.law {
                Law::Logic(logic) => {
                    self.step_by_logic(simd, logic, (patch, &mut cursors), (wires, before), next)
                }
                Law::Table(rule) => {
                    let mut blocks = [[&[][..]; 3]; 3];
                    self.each_around(patch, &mut cursors, |row, side, at| {
                        blocks[row][side] = self.from.block(at)
                    });
                    next.clone_into(before);
                    tabled::step_patch(Memo::kept_in(memo, rule), &blocks, patch, next);
                    Difference::between(next, Some(before))
                }
            };
            difference.list_dirty(patch.key, dirty);
            // A quick test for a block that is not empty: most have cells near the first row that
            // changed.
            let likeliest = (difference.rows.trailing_zeros() as usize).min(CHUNK - 4);
            let is_kept = next[0].0[likeliest..][..4].iter().fold(0, |all, row| all | row) != 0
                || (!(is_new && difference.rows == 0) && has_cells(bytemuck::cast_slice(next)));
            match (is_new, is_kept) {
                (true, true) => changes.keep_opened(patch.key),
                (false, false) => changes.remove(at),
                _ => {}
            }
        }
        Ok(())
    }

    /// Writes the cells of `patch` into `next`, and returns how that has changed it.
    #[inline(always)]
    fn step_by_logic<S: Simd>(
        &self,
        simd: S,
        logic: &Logic,
        (patch, cursors): (Patch, &mut [usize; 3]),
        (wires, before): (&mut Wires, &mut Vec<Chunk>),
        next: &mut [Chunk],
    ) -> Difference {
        let is_circuit = matches!(logic, Logic::Circuit(_));
        let is_compared_whole = next.len() > 1 || is_circuit;
        if is_compared_whole {
            next.clone_into(before);
            next[0] = alive_in(next);
        }
        let (mut around, mut own) = (Around([[&EMPTY_BLOCK; 3]; 3]), None);
        // A circuit steps the whole block.
        let seeing = Patch { rows: if is_circuit { u64::MAX } else { patch.rows }, ..patch };
        self.each_around(
            seeing,
            cursors,
            #[inline(always)]
            |row, side, at| {
                around.0[row][side] = &self.alive[at];
                own = own.or((row == 1 && side == 1).then_some(at));
            },
        );
        let mut difference = Difference::default();
        match logic {
            Logic::Pairs(pairs) => pairs.run(Decision {
                simd,
                around: &around,
                patch,
                lives: &mut next[0],
                difference: &mut difference,
            }),
            Logic::Lookup(_) => unreachable!("open space is flat and has no walls"),
            Logic::Circuit(circuit) => {
                around.set_inputs(simd, wires);
                circuit.run(simd, wires, &mut next[0].0);
            }
        }
        if is_compared_whole {
            fading::write_block(Wide(simd), self.states, own.map(|at| self.from.block(at)), next);
            difference = Difference::between(next, Some(before));
        }
        difference
    }

    /// Gives `found` the row, the side and the index of each block that `patch` can see. `cursors` are no
    /// later than the first of those in each of three rows.
    #[inline(always)]
    fn each_around(
        &self,
        patch: Patch,
        cursors: &mut [usize; 3],
        mut found: impl FnMut(usize, usize, usize),
    ) {
        let known = &self.from.keys;
        for (row, cursor) in cursors.iter_mut().enumerate() {
            if patch.rows & [1, u64::MAX, LAST][row] == 0 {
                continue;
            }
            let leftmost = Key { y: patch.key.y + row as i64 - 1, x: patch.key.x - 1 };
            while known.get(*cursor).is_some_and(|&other| other < leftmost) {
                *cursor += 1;
            }
            let mut at = *cursor;
            for side in 0..3 {
                if known.get(at) == Some(&Key { x: leftmost.x + side as i64, ..leftmost }) {
                    found(row, side, at);
                    at += 1;
                }
            }
        }
    }
}
