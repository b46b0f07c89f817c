//! HashLife: takes an open world on by a power of two in generations, working each square's future out only once.
//!
//! A leap is made in short bursts. It doubles while memory allows, and is halved when it does not, so
//! nodes are only ever collected between bursts, when the root is all that must be kept.

mod collecting;
mod interner;
mod leaves;
mod recursion;
mod store;
#[cfg(test)]
mod tests;

use std::sync::{Arc, Weak};

use fearless_simd::Level;

use self::{
    collecting::Keeping,
    leaves::Leaves,
    recursion::{NODES_A_UNIT, Recursion, Stride, Unfinished},
    store::Store,
};
use crate::{
    MemoryLimit, Rule, Tree, WorldError,
    life::LeafKernel,
    table::Memo,
    tree::{Node, padding},
};

/// The futures that a burst works out, which takes a few milliseconds.
const BURST: usize = 1 << 15;
/// No node takes more, with its share of the index.
const NODE_BYTES: u64 = 48;
/// Nodes are numbered in 31 bits.
const MOST_BYTES: u64 = 32 << 30;
const LONGEST_POWER: u32 = 62;

/// What one burst of HashLife has done.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Leap {
    /// The world has gone on by so many generations.
    Landed(u64),
    /// The world is as it was, with about this `share` of a leap of so many `generations` worked out.
    Underway { generations: u64, share: f32 },
}

/// What is asked of a burst.
pub(crate) struct Request<'a> {
    pub(crate) cells: &'a mut Arc<Tree>,
    pub(crate) generation: u64,
    pub(crate) most: u64,
    pub(crate) limit: MemoryLimit,
}

/// All that is known under one rule.
pub(crate) struct HashLife {
    rule: Rule,
    run: AnyRun,
}

enum AnyRun {
    Bits(Run<LeafKernel>),
    Bytes(Run<Memo>),
}

impl HashLife {
    /// `rule` must be one that it [suits](Rule::suits_hashlife).
    pub(crate) fn new(level: Level, rule: &Rule) -> Self {
        let run = match rule.states() {
            2 => AnyRun::Bits(Run::new(LeafKernel::new(level, rule))),
            _ => AnyRun::Bytes(Run::new(Memo::new(rule))),
        };
        Self { rule: rule.clone(), run }
    }

    pub(crate) fn rule(&self) -> &Rule {
        &self.rule
    }

    /// Works for one burst. A leap of one generation always lands, or fails.
    pub(crate) fn leap(&mut self, request: Request) -> Result<Leap, WorldError> {
        match &mut self.run {
            AnyRun::Bits(run) => run.leap(&self.rule, request),
            AnyRun::Bytes(run) => run.leap(&self.rule, request),
        }
    }
}

struct Run<L: Leaves> {
    store: Store<L>,
    /// The tree that `root` is. Any other is imported.
    tree: Weak<Tree>,
    root: Node,
    level: u32,
    /// The power of two that the next leap should be.
    power: u32,
    /// The bytes that the leap under way has added to the store.
    added: u64,
    /// The hardest collection since this leap began.
    collected: Option<Keeping>,
}

impl<L: Leaves> Run<L> {
    fn new(rule: L) -> Self {
        let (store, tree) = (Store::new(rule), Weak::new());
        Self { store, tree, root: Node::EMPTY, level: 0, power: 0, added: 0, collected: None }
    }

    fn leap(&mut self, rule: &Rule, request: Request) -> Result<Leap, WorldError> {
        let Request { cells, generation, most, limit } = request;
        // The rest is for the trees that are made of it, and for making them.
        let room = (limit.bytes() / 4 * 3).min(MOST_BYTES);
        if self.tree.as_ptr() != Arc::as_ptr(cells) {
            if self.store.bytes() > room / 2 {
                self.store.collect(Node::EMPTY, Keeping::Nothing);
            }
            (self.root, self.level) = (self.store.import(cells), cells.root().1);
            (self.tree, self.power, self.added, self.collected) =
                (Arc::downgrade(cells), 0, 0, None);
        }
        let is_odd = rule.alternates() && generation % 2 == 1;
        loop {
            let stride = Stride { power: self.power.min(most.max(1).ilog2()), is_odd };
            let generations = 1 << stride.power;
            let share = match self.burst(stride, room) {
                Some(Ok((root, level))) => match self.store.export(root, level, rule.states()) {
                    Ok(tree) => {
                        *cells = Arc::new(tree);
                        self.land((root, level), cells, stride, room);
                        return Ok(Leap::Landed(generations));
                    }
                    Err(cause) if stride.power == 0 => return Err(cause),
                    // It goes on by shorter leaps, up to the last generation that is within reach.
                    Err(_) => {
                        self.power = stride.power - 1;
                        0.0
                    }
                },
                Some(Err(Unfinished(share))) => share,
                None if self.make_room(stride, room) => 0.0,
                None => return Err(WorldError::OpenPastLimit { limit }),
            };
            if stride.power > 0 {
                return Ok(Leap::Underway { generations, share });
            }
        }
    }

    /// The next root and its level, or how far it got. There is neither if the store is full.
    fn burst(&mut self, stride: Stride, room: u64) -> Option<Result<(Node, u32), Unfinished>> {
        // Calls that were begun in earlier bursts, and the padding, make some nodes too.
        const BESIDES: usize = 4 * LONGEST_POWER as usize;
        let before = self.store.bytes();
        let affordable = room.saturating_sub(before) / (NODES_A_UNIT as u64 * NODE_BYTES);
        let fuel = (affordable.min(BURST as u64) as usize)
            .checked_sub(BESIDES)
            .filter(|&it| it > BESIDES)?;
        let nodes = (fuel + BESIDES) * NODES_A_UNIT;
        self.store
            .branches
            .items
            .try_reserve(nodes)
            .and(self.store.leaves.items.try_reserve(nodes))
            .ok()?;

        // The future is half as wide as its node, and must hold all that the cells could reach.
        let level = (self.level + 2).max(stride.power + 3);
        let root = (self.level..level).fold(self.root, |root, _| {
            let quarters = self.store.branch_each(padding(self.store.quarters(root)));
            self.store.branch(quarters)
        });
        let future = Recursion { store: &mut self.store, stride, fuel }.future(root, level);
        self.added += self.store.bytes() - before;
        Some(future.map(|future| (future, level - 1)))
    }

    /// Goes on from `root`, which `cells` were made of.
    fn land(&mut self, (root, level): (Node, u32), cells: &Arc<Tree>, stride: Stride, room: u64) {
        (self.tree, self.level) = (Arc::downgrade(cells), cells.root().1);
        self.root = (self.level..level).fold(root, |root, _| {
            let quarters = self.store.quarters(root);
            self.store.branch(std::array::from_fn(|at| self.store.quarters(quarters[at])[3 - at]))
        });
        if stride.power == self.power && self.added < room / 4 {
            self.power = (self.power + 1).min(LONGEST_POWER);
        }
        (self.added, self.collected) = (0, None);
    }

    /// Collects, and shortens the leap if that was not enough before. Returns false if nothing more can be done.
    fn make_room(&mut self, stride: Stride, room: u64) -> bool {
        match (self.collected, stride.power) {
            (None, _) if self.added < room / 2 => {}
            (Some(Keeping::Nothing), 0) => {
                self.collected = None;
                return false;
            }
            (_, power) => self.power = power.saturating_sub(1),
        }
        let mut keeping = Keeping::Futures;
        self.root = self.store.collect(self.root, keeping);
        if self.store.bytes() > room / 2 || (self.collected.is_some() && stride.power == 0) {
            keeping = Keeping::Nothing;
            self.root = self.store.collect(self.root, keeping);
        }
        (self.added, self.collected) = (0, Some(keeping));
        true
    }
}
