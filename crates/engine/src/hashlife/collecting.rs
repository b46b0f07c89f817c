//! Frees the nodes that a pattern no longer needs, and closes up the rest in place.

use super::{leaves::Leaves, store::Store};
use crate::tree::Node;

/// What a collection keeps besides the cells.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Keeping {
    /// What they are known to become.
    Futures,
    Nothing,
}

/// Which of a list are kept, and so where each will be.
struct Marks {
    bits: Vec<u64>,
    /// How many are kept before each word of `bits`.
    before: Vec<u32>,
}

impl Marks {
    /// Only the first, which is the empty node.
    fn new(count: usize) -> Self {
        let mut marks = Self { bits: vec![0; count.div_ceil(64)], before: Vec::new() };
        marks.add(0);
        marks
    }

    fn has(&self, number: usize) -> bool {
        self.bits[number / 64] >> (number % 64) & 1 == 1
    }

    /// Returns whether it is new.
    fn add(&mut self, number: usize) -> bool {
        let is_new = !self.has(number);
        self.bits[number / 64] |= 1 << (number % 64);
        is_new
    }

    fn close_up<T>(&mut self, items: &mut Vec<T>) {
        let running =
            |sum: &mut u32, word: &u64| Some(std::mem::replace(sum, *sum + word.count_ones()));
        self.before = self.bits.iter().scan(0, running).collect();
        let mut numbers = 0..;
        items.retain(|_| numbers.next().is_some_and(|number| self.has(number)));
        // The other list may be the one to grow next.
        items.shrink_to_fit();
    }

    fn moved(&self, number: usize) -> usize {
        let lower = self.bits[number / 64] & !(u64::MAX << (number % 64));
        (self.before[number / 64] + lower.count_ones()) as usize
    }
}

impl<L: Leaves> Store<L> {
    /// Returns what `root` is now called.
    pub(super) fn collect(&mut self, root: Node, keeping: Keeping) -> Node {
        let mut branches = Marks::new(self.branches.items.len());
        let mut leaves = Marks::new(self.leaves.items.len());
        let mut waiting = vec![root];
        while let Some(node) = waiting.pop() {
            if node.is_leaf() {
                leaves.add(node.number());
            } else if branches.add(node.number()) {
                let branch = &mut self.branches.items[node.number()];
                if keeping == Keeping::Nothing {
                    (branch.future, branch.tag) = (Node::EMPTY, 0);
                }
                waiting.extend(branch.quarters.into_iter().chain([branch.future]));
            }
        }
        branches.close_up(&mut self.branches.items);
        leaves.close_up(&mut self.leaves.items);
        let moved = |node: Node| match node.is_leaf() {
            true => Node::leaf(leaves.moved(node.number())),
            false => Node::branch(branches.moved(node.number())),
        };
        for branch in &mut self.branches.items {
            (branch.quarters, branch.future) = (branch.quarters.map(moved), moved(branch.future));
        }
        self.branches.index_afresh();
        self.leaves.index_afresh();
        moved(root)
    }
}
