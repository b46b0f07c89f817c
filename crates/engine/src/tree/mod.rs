//! Cells on an endless plane, as a quadtree in which equal squares are one node.
//!
//! A node of level n is 2^n cells a side, and a leaf is 16x16 bit planes. The root is the smallest that
//! holds the cells, and nodes are numbered in the order of a walk from it, so equal cells make equal trees.

mod builder;
mod editing;
mod reading;
#[cfg(test)]
mod tests;

use std::fmt;

use glam::I64Vec2;

pub use self::builder::TreeBuilder;
pub(crate) use self::builder::padding;
use crate::Area;

/// One plane of a leaf. The leftmost cell of a row is its lowest bit.
pub type Rows = [u16; 16];

/// A square of cells in some tree.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct Node(u32);

impl Node {
    /// A square of any size with no cells.
    pub const EMPTY: Self = Self(0);

    /// Leaves and branches are each numbered from 1, and this bit tells them apart.
    const LEAF: u32 = 1 << 31;

    #[inline(always)]
    pub(crate) fn branch(number: usize) -> Self {
        Self(number as u32)
    }

    #[inline(always)]
    pub(crate) fn leaf(number: usize) -> Self {
        Self(number as u32 | Self::LEAF)
    }

    #[inline(always)]
    pub(crate) fn is_leaf(self) -> bool {
        self.0 & Self::LEAF != 0
    }

    /// Its place among the leaves or the branches. The empty node is the first of both.
    #[inline(always)]
    pub(crate) fn number(self) -> usize {
        (self.0 & !Self::LEAF) as usize
    }
}

/// The leaves and the branches of a tree, each after its own quarters.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Nodes {
    planes: usize,
    /// So many planes for each leaf.
    leaves: Vec<Rows>,
    branches: Vec<[Node; 4]>,
}

impl Nodes {
    fn only_empty(planes: usize) -> Self {
        Self { planes, leaves: vec![Rows::default(); planes], branches: vec![[Node::EMPTY; 4]] }
    }

    fn leaf_count(&self) -> usize {
        self.leaves.len() / self.planes
    }

    fn rows(&self, leaf: Node) -> &[Rows] {
        &self.leaves[leaf.number() * self.planes..][..self.planes]
    }

    fn quarters(&self, branch: Node) -> [Node; 4] {
        self.branches[branch.number()]
    }

    /// The cells of `leaf` that are not empty.
    fn occupied(&self, leaf: Node) -> Rows {
        std::array::from_fn(|y| self.rows(leaf).iter().fold(0, |all, plane| all | plane[y]))
    }

    fn push_leaf(&mut self, planes: &[Rows]) -> Node {
        self.leaves.extend(planes);
        Node::leaf(self.leaf_count() - 1)
    }

    fn push_branch(&mut self, quarters: [Node; 4]) -> Node {
        self.branches.push(quarters);
        Node::branch(self.branches.len() - 1)
    }
}

/// Something for each node of a tree.
struct PerNode<T>([Vec<T>; 2]);

impl<T: Clone + Default> PerNode<T> {
    fn of(nodes: &Nodes) -> Self {
        Self([nodes.branches.len(), nodes.leaf_count()].map(|count| vec![T::default(); count]))
    }

    fn at(&mut self, node: Node) -> &mut T {
        &mut self.0[usize::from(node.is_leaf())][node.number()]
    }
}

/// The state of every cell of an endless plane. Memory follows how much the pattern varies, and not its size.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Tree {
    nodes: Nodes,
    root: Node,
    level: u32,
    summary: Summary,
}

/// What the cells of a node add up to.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Summary {
    population: u128,
    /// The squares of 64x64 that have cells.
    blocks: u128,
    bounds: Option<Area>,
}

impl Tree {
    pub const LEAF_LEVEL: u32 = 4;
    /// The level of the root that just spans [`Plane::WHOLE`](crate::Plane::WHOLE).
    pub const HIGHEST_LEVEL: u32 = 62;
    /// Where north-west, north-east, south-west and south-east are in a node, in halves of its side.
    pub const QUARTERS: [I64Vec2; 4] = [I64Vec2::ZERO, I64Vec2::X, I64Vec2::Y, I64Vec2::ONE];
    /// The first cell of the root's south-east. Golly's trees lie there, so they are read and written node for node.
    const MIDDLE: I64Vec2 = I64Vec2::Y;
    const BLOCK_LEVEL: u32 = 6;

    /// The square of a root of `level`.
    fn square_of(level: u32) -> Area {
        Area { corner: Self::MIDDLE - (1 << (level - 1)), extent: I64Vec2::splat(1 << level) }
    }

    /// The root, and its level, which is above a leaf's.
    pub fn root(&self) -> (Node, u32) {
        (self.root, self.level)
    }

    /// The north-west, north-east, south-west and south-east of a node that is not a leaf.
    pub fn quarters(&self, branch: Node) -> [Node; 4] {
        self.nodes.quarters(branch)
    }

    /// The planes of a leaf, lowest first.
    pub fn rows(&self, leaf: Node) -> &[Rows] {
        self.nodes.rows(leaf)
    }

    /// The number of cells that are not empty.
    pub fn population(&self) -> u128 {
        self.summary.population
    }

    /// The smallest box around the cells, unless there are none.
    pub fn bounds(&self) -> Option<Area> {
        self.summary.bounds
    }

    /// About how many blocks its cells would take in a [`Plane`](crate::Plane).
    pub fn block_count(&self) -> u128 {
        self.summary.blocks
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> u128 {
        (size_of_val(&*self.nodes.leaves) + size_of_val(&*self.nodes.branches)) as u128
    }

    pub(crate) fn planes(&self) -> usize {
        self.nodes.planes
    }

    /// What `branch` makes of the root, given what it or `leaf` has made of each quarter. Each is
    /// called once for a node, after that node's quarters. An empty node gives the default.
    pub fn fold<T: Copy + Default, C>(
        &self,
        context: &mut C,
        mut leaf: impl FnMut(&mut C, &[Rows]) -> T,
        mut branch: impl FnMut(&mut C, [T; 4], u32) -> T,
    ) -> T {
        let mut made = PerNode::<(T, u32)>::of(&self.nodes);
        for node in (1..self.nodes.leaf_count()).map(Node::leaf) {
            *made.at(node) = (leaf(context, self.rows(node)), Self::LEAF_LEVEL);
        }
        for node in (1..self.nodes.branches.len()).map(Node::branch) {
            let quarters = self.quarters(node).map(|quarter| *made.at(quarter));
            let level = 1 + quarters.iter().fold(0, |highest, &(_, level)| level.max(highest));
            *made.at(node) = (branch(context, quarters.map(|(it, _)| it), level), level);
        }
        made.at(self.root).0
    }
}

impl fmt::Debug for Tree {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Tree({:?}, population {})", self.bounds(), self.population())
    }
}
