//! Every square that HashLife has met, and what each is known to become.

use std::collections::HashMap;

use foldhash::fast::FixedState;

use super::{
    interner::{Interner, Keyed, mix},
    leaves::Leaves,
};
use crate::{
    Tree, TreeBuilder, WorldError,
    tree::{Node, Rows},
};

#[derive(Clone, Copy, Default)]
pub(super) struct Branch {
    pub(super) quarters: [Node; 4],
    /// Its middle, some generations on.
    pub(super) future: Node,
    /// Which generations, as a [`Stride`](super::recursion::Stride) tags them, or 0 if the future is not known.
    pub(super) tag: u32,
}

impl Keyed for Branch {
    type Key = [Node; 4];

    #[inline(always)]
    fn key(&self) -> [Node; 4] {
        self.quarters
    }

    #[inline(always)]
    fn hash(quarters: &[Node; 4]) -> u64 {
        let [north, south]: [u64; 2] = bytemuck::cast(*quarters);
        mix(north, south)
    }
}

pub(super) struct Store<L: Leaves> {
    pub(super) rule: L,
    pub(super) branches: Interner<Branch>,
    pub(super) leaves: Interner<L::Leaf>,
}

impl<L: Leaves> Store<L> {
    pub(super) fn new(rule: L) -> Self {
        Self { rule, branches: Interner::new(), leaves: Interner::new() }
    }

    pub(super) fn bytes(&self) -> u64 {
        self.branches.items.len() as u64 * Interner::<Branch>::BYTES_EACH as u64
            + self.leaves.items.len() as u64 * Interner::<L::Leaf>::BYTES_EACH as u64
    }

    #[inline(always)]
    pub(super) fn quarters(&self, branch: Node) -> [Node; 4] {
        self.branches.items[branch.number()].quarters
    }

    #[inline(always)]
    pub(super) fn leaf(&mut self, leaf: L::Leaf) -> Node {
        match leaf == L::Leaf::default() {
            true => Node::EMPTY,
            false => Node::leaf(self.leaves.intern(leaf, L::Leaf::hash(&leaf.key()))),
        }
    }

    pub(super) fn branch(&mut self, quarters: [Node; 4]) -> Node {
        self.branch_each([quarters])[0]
    }

    /// The node with each set of quarters. Their waits for memory overlap.
    #[inline(always)]
    pub(super) fn branch_each<const N: usize>(&mut self, sets: [[Node; 4]; N]) -> [Node; N] {
        let (mut hashes, mut nodes) = ([0; N], [Node::EMPTY; N]);
        for (hash, quarters) in hashes.iter_mut().zip(&sets) {
            *hash = Branch::hash(quarters);
            self.branches.prefetch(*hash);
        }
        if N > 1 {
            hashes.iter().for_each(|&hash| self.branches.prefetch_item(hash));
        }
        for ((node, quarters), hash) in nodes.iter_mut().zip(sets).zip(hashes) {
            if quarters != [Node::EMPTY; 4] {
                *node = Node::branch(
                    self.branches.intern(Branch { quarters, ..Branch::default() }, hash),
                );
            }
        }
        nodes
    }

    /// Takes in the nodes of `tree`, and returns its root.
    pub(super) fn import(&mut self, tree: &Tree) -> Node {
        let leaf =
            |store: &mut Self, planes: &[Rows]| store.import_part(planes, Tree::LEAF_LEVEL, 0, 0);
        tree.fold(self, leaf, |store, quarters, _| store.branch(quarters))
    }

    fn import_part(&mut self, planes: &[Rows], level: u32, x: usize, y: usize) -> Node {
        if level == L::LEVEL {
            return self.leaf(L::read(planes, x, y));
        }
        let half = 1 << (level - 1);
        let quarters = [0, 1, 2, 3]
            .map(|at| self.import_part(planes, level - 1, x + at % 2 * half, y + at / 2 * half));
        self.branch(quarters)
    }

    /// The cells of `root`, whose `level` is above that of a tree's leaf.
    pub(super) fn export(&self, root: Node, level: u32, states: u16) -> Result<Tree, WorldError> {
        let mut builder = TreeBuilder::new(states);
        let planes = crate::planes_for(states);
        let root = self.export_node((root, level), planes, &mut builder, &mut HashMap::default());
        builder.finish(root, level)
    }

    fn export_node(
        &self,
        (node, level): (Node, u32),
        planes: usize,
        builder: &mut TreeBuilder,
        known: &mut HashMap<Node, Node, FixedState>,
    ) -> Node {
        if node == Node::EMPTY {
            return node;
        }
        if let Some(&made) = known.get(&node) {
            return made;
        }
        let made = if level == Tree::LEAF_LEVEL {
            let planes = &mut [Rows::default(); 8][..planes];
            self.export_part(node, level, planes, 0, 0);
            builder.leaf(planes)
        } else {
            let quarters = self
                .quarters(node)
                .map(|it| self.export_node((it, level - 1), planes, builder, known));
            builder.branch(quarters)
        };
        known.insert(node, made);
        made
    }

    fn export_part(&self, node: Node, level: u32, planes: &mut [Rows], x: usize, y: usize) {
        if node.is_leaf() {
            L::write(&self.leaves.items[node.number()], planes, x, y);
        } else if node != Node::EMPTY {
            let half = 1 << (level - 1);
            for (at, quarter) in self.quarters(node).into_iter().enumerate() {
                self.export_part(quarter, level - 1, planes, x + at % 2 * half, y + at / 2 * half);
            }
        }
    }
}
