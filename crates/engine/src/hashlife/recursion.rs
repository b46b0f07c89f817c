//! Gosper's recursion: the middle of a square, up to a quarter of its side in generations later.
//!
//! It stops when its fuel is spent. What it has found by then is in the store, so the same call takes
//! only a few steps to get back to where it was.

use super::{leaves::Leaves, store::Store};
use crate::tree::Node;

/// The most nodes that are made for one unit of fuel.
pub(super) const NODES_A_UNIT: usize = 10;

/// How far a leap goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Stride {
    /// It is 2 to this power in generations.
    pub(super) power: u32,
    /// Whether it begins with the second step of a rule that alternates.
    pub(super) is_odd: bool,
}

impl Stride {
    /// As much of it as a node of `level` can take.
    #[inline(always)]
    fn power_at(self, level: u32) -> u32 {
        self.power.min(level - 2)
    }

    #[inline(always)]
    fn tag_at(self, level: u32) -> u32 {
        1 + 2 * self.power_at(level) + u32::from(self.is_odd)
    }
}

pub(super) struct Recursion<'a, L: Leaves> {
    pub(super) store: &'a mut Store<L>,
    pub(super) stride: Stride,
    /// How many more futures it may work out.
    pub(super) fuel: usize,
}

/// The fuel ran out when about this share of the work was done.
pub(super) struct Unfinished(pub(super) f32);

impl<L: Leaves> Recursion<'_, L> {
    #[inline(always)]
    pub(super) fn future(&mut self, node: Node, level: u32) -> Result<Node, Unfinished> {
        let branch = &self.store.branches.items[node.number()];
        if branch.tag == self.stride.tag_at(level) || node == Node::EMPTY {
            return Ok(branch.future);
        }
        self.work_out(node, level)
    }

    fn work_out(&mut self, node: Node, level: u32) -> Result<Node, Unfinished> {
        self.fuel = self.fuel.checked_sub(1).ok_or(Unfinished(0.0))?;
        let quarters = self.store.quarters(node);
        let future = if level == L::LEVEL + 1 {
            let Store { rule, leaves, .. } = &mut *self.store;
            let leaves = quarters.map(|leaf| &leaves.items[leaf.number()]);
            let leaf = rule.step(leaves, 1 << self.stride.power_at(level), self.stride.is_odd);
            self.store.leaf(leaf)
        } else {
            self.future_of_quarters(quarters, level)?
        };
        let branch = &mut self.store.branches.items[node.number()];
        (branch.future, branch.tag) = (future, self.stride.tag_at(level));
        Ok(future)
    }

    #[inline(always)]
    fn future_of_quarters(&mut self, quarters: [Node; 4], level: u32) -> Result<Node, Unfinished> {
        let [north_west, north_east, south_west, south_east] = quarters;
        let (a, b) = (self.store.quarters(north_west), self.store.quarters(north_east));
        let (c, d) = (self.store.quarters(south_west), self.store.quarters(south_east));
        let [north, west, middle, east, south] = self.store.branch_each([
            [a[1], b[0], a[3], b[2]],
            [a[2], a[3], c[0], c[1]],
            [a[3], b[2], c[1], d[0]],
            [b[2], b[3], d[0], d[1]],
            [c[1], d[0], c[3], d[2]],
        ]);
        let nine =
            [north_west, north, north_east, west, middle, east, south_west, south, south_east];
        let is_in_two_halves = self.stride.power >= level - 2;
        let first_share = if is_in_two_halves { 0.5 } else { 1.0 };
        let nine = (self.futures(nine, level - 1)).map_err(|it| Unfinished(first_share * it.0))?;
        let square = |at: usize| [nine[at], nine[at + 1], nine[at + 3], nine[at + 4]];
        let four = [square(0), square(1), square(3), square(4)];
        let four = if is_in_two_halves {
            let four = self.store.branch_each(four);
            self.futures(four, level - 1).map_err(|it| Unfinished(0.5 + 0.5 * it.0))?
        } else {
            four.map(|quarters| self.middle(quarters, level - 2))
        };
        Ok(self.store.branch_each([four])[0])
    }

    #[inline(always)]
    fn futures<const N: usize>(
        &mut self,
        mut nodes: [Node; N],
        level: u32,
    ) -> Result<[Node; N], Unfinished> {
        for (done, node) in nodes.iter_mut().enumerate() {
            *node = (self.future(*node, level))
                .map_err(|it| Unfinished((done as f32 + it.0) / N as f32))?;
        }
        Ok(nodes)
    }

    /// The middle of four nodes of `level`, as it is now.
    fn middle(&mut self, four: [Node; 4], level: u32) -> Node {
        if level == L::LEVEL {
            let leaf = L::middle(four.map(|leaf| &self.store.leaves.items[leaf.number()]));
            return self.store.leaf(leaf);
        }
        self.store.branch(std::array::from_fn(|at| self.store.quarters(four[at])[3 - at]))
    }
}
