//! Adds and removes blocks of a plane, moving each of the others at most once.

use super::{Key, Plane};
use crate::{WorldError, life::Chunk};

/// The blocks that come and go. Each list ascends.
#[derive(Default)]
pub(crate) struct BlockChanges {
    /// Places in the plane.
    removed: Vec<usize>,
    keys: Vec<Key>,
    /// The blocks of those keys, and perhaps one more that was opened.
    chunks: Vec<Chunk>,
}

impl BlockChanges {
    pub(crate) fn clear(&mut self) {
        self.removed.clear();
        self.keys.clear();
        self.chunks.clear();
    }

    pub(crate) fn remove(&mut self, block: usize) {
        self.removed.push(block);
    }

    /// An empty block, which is added only if it is then [kept](Self::keep_opened). Otherwise it must be left empty.
    #[inline(always)]
    pub(crate) fn open(&mut self, planes: usize) -> Result<&mut [Chunk], WorldError> {
        let first = self.keys.len() * planes;
        if self.chunks.len() == first {
            self.chunks.try_reserve(planes).map_err(|_| WorldError::OpenOutOfMemory)?;
            self.chunks.resize(first + planes, Chunk::EMPTY);
        }
        Ok(&mut self.chunks[first..])
    }

    pub(crate) fn keep_opened(&mut self, key: Key) {
        self.keys.push(key);
    }

    /// Takes in `later`, whose blocks of so many `planes` all come after these.
    pub(crate) fn extend(&mut self, later: &Self, planes: usize) -> Result<(), WorldError> {
        self.chunks.truncate(self.keys.len() * planes);
        self.chunks.try_reserve(later.chunks.len()).map_err(|_| WorldError::OpenOutOfMemory)?;
        self.chunks.extend(&later.chunks);
        self.keys.extend(&later.keys);
        self.removed.extend(&later.removed);
        Ok(())
    }
}

impl Plane {
    /// If memory runs out, the plane is left as it was.
    pub(crate) fn apply_changes(&mut self, changes: &BlockChanges) -> Result<(), WorldError> {
        if changes.keys.is_empty() && changes.removed.is_empty() {
            return Ok(());
        }
        let planes = self.planes;
        let count = self.keys.len() + changes.keys.len() - changes.removed.len();
        let chunks = self.chunks.len().max(count * planes);
        (self.chunks.try_reserve_exact(chunks - self.chunks.len()))
            .map_err(|_| WorldError::OpenOutOfMemory)?;
        self.chunks.resize(chunks, Chunk::EMPTY);

        let (mut keys, mut arrivals, mut moves) =
            (Vec::with_capacity(count), Vec::new(), Vec::new());
        let mut removed = changes.removed.iter().peekable();
        let mut added = changes.keys.iter().peekable();
        for (from, key) in self.keys.iter().map(Some).chain([None]).enumerate() {
            while let Some(&new) = added.next_if(|&new| key.is_none_or(|key| new < key)) {
                arrivals.push(keys.len());
                keys.push(new);
            }
            if let Some(&key) = key.filter(|_| removed.next_if_eq(&&from).is_none()) {
                moves.extend((from != keys.len()).then_some((from, keys.len())));
                keys.push(key);
            }
        }
        // In these orders no block lands on one that has yet to move.
        let backwards = moves.iter().filter(|(from, to)| to < from);
        for &(from, to) in backwards.chain(moves.iter().rev().filter(|(from, to)| to > from)) {
            self.chunks.copy_within(from * planes..(from + 1) * planes, to * planes);
        }
        for (to, block) in arrivals.into_iter().zip(changes.chunks.chunks_exact(planes)) {
            self.chunks[to * planes..][..planes].copy_from_slice(block);
        }
        self.keys = keys;
        self.chunks.truncate(count * planes);
        Ok(())
    }
}
