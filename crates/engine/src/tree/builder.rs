//! Makes a tree from the leaves up.

use std::collections::HashMap;

use foldhash::fast::FixedState;
use glam::{I64Vec2, i64vec2};

use super::{Node, Nodes, PerNode, Rows, Summary, Tree};
use crate::{Area, MemoryLimit, Plane, WorldError, planes_for};

/// Gives equal squares the same node.
pub struct TreeBuilder {
    pub(super) nodes: Nodes,
    leaves: HashMap<Box<[Rows]>, Node, FixedState>,
    branches: HashMap<[Node; 4], Node, FixedState>,
}

impl TreeBuilder {
    /// A builder with room for so many states.
    pub fn new(states: u16) -> Self {
        let nodes = Nodes::only_empty(planes_for(states));
        Self { nodes, leaves: HashMap::default(), branches: HashMap::default() }
    }

    /// The leaf with these `planes`, lowest first. Those that there is no room for must be empty.
    pub fn leaf(&mut self, planes: &[Rows]) -> Node {
        let mut all = [Rows::default(); 8];
        all[..planes.len()].copy_from_slice(planes);
        let planes = &all[..self.nodes.planes];
        if planes.as_flattened().iter().all(|&row| row == 0) {
            return Node::EMPTY;
        }
        self.leaves.get(planes).copied().unwrap_or_else(|| {
            let leaf = self.nodes.push_leaf(planes);
            self.leaves.insert(planes.into(), leaf);
            leaf
        })
    }

    /// The node with these `quarters`, which must be of one level.
    pub fn branch(&mut self, quarters: [Node; 4]) -> Node {
        if quarters == [Node::EMPTY; 4] {
            return Node::EMPTY;
        }
        *self.branches.entry(quarters).or_insert_with(|| self.nodes.push_branch(quarters))
    }

    /// Takes in every node of `tree`, with each leaf as `change` leaves it, and returns its root and level.
    pub(super) fn copy(&mut self, tree: &Tree, change: impl Fn(&mut [Rows])) -> (Node, u32) {
        let leaf = |builder: &mut Self, planes: &[Rows]| {
            let copy = &mut [Rows::default(); 8][..planes.len()];
            copy.copy_from_slice(planes);
            change(copy);
            builder.leaf(copy)
        };
        (tree.fold(self, leaf, |builder, quarters, _| builder.branch(quarters)), tree.level)
    }

    /// The root one level up, with empty space all round it.
    pub(super) fn padded(&mut self, root: Node) -> Node {
        let quarters = padding(self.nodes.quarters(root)).map(|quarter| self.branch(quarter));
        self.branch(quarters)
    }

    /// The tree whose `root`, which is above a leaf, has `level`.
    pub fn finish(mut self, mut root: Node, mut level: u32) -> Result<Tree, WorldError> {
        while level > Tree::LEAF_LEVEL + 1 {
            let Some(inner) = unpadded(self.nodes.quarters(root).map(|it| self.nodes.quarters(it)))
            else {
                break;
            };
            (root, level) = (self.branch(inner), level - 1);
        }
        if level > Tree::HIGHEST_LEVEL {
            return Err(WorldError::OutOfReach);
        }
        let Self { nodes: old, .. } = self;
        let mut nodes = Nodes::only_empty(old.planes);
        let root = renumber(&old, root, &mut nodes, &mut PerNode::of(&old));
        drop(old);
        let mut tree = Tree { nodes, root, level, summary: Summary::default() };
        let summary = tree.fold(
            &mut (),
            |(), rows| Summary::of_leaf(rows),
            |(), parts, level| Summary::of_branch(parts, level),
        );
        let bounds = summary.bounds.map(|bounds| bounds.moved(Tree::square_of(level).corner));
        if bounds.is_some_and(|bounds| bounds.intersection(Plane::WHOLE) != bounds) {
            return Err(WorldError::OutOfReach);
        }
        tree.summary = Summary { bounds, ..summary };
        Ok(tree)
    }

    /// Takes in the cells of `plane`, moved by `shift`, and returns their root and its level.
    pub(super) fn plant(
        &mut self,
        plane: &Plane,
        shift: I64Vec2,
    ) -> Result<(Node, u32), WorldError> {
        let (any, shift) = (MemoryLimit::from_bytes(u64::MAX), shift - Tree::MIDDLE);
        let aligned = Plane::sketched(plane.room(), any, |sketch| sketch.lay(plane, shift))?;
        let mut squares = HashMap::<_, _, FixedState>::default();
        for (key, block) in aligned.blocks() {
            let mut leaf = |corner: I64Vec2| {
                let mut planes = [Rows::default(); 8];
                for (rows, chunk) in planes.iter_mut().zip(block) {
                    *rows = std::array::from_fn(|y| {
                        (chunk.0[corner.y as usize + y] >> corner.x) as u16
                    });
                }
                self.leaf(&planes)
            };
            let leaves =
                Tree::QUARTERS.map(|outer| Tree::QUARTERS.map(|it| leaf(32 * outer + 16 * it)));
            let quarters = leaves.map(|leaves| self.branch(leaves));
            squares.insert(i64vec2(key.x, key.y), self.branch(quarters));
        }
        // The four squares around the middle never join, and are the root's quarters.
        let mut level = Tree::BLOCK_LEVEL;
        while squares.keys().any(|place| place.min_element() < -1 || place.max_element() > 0) {
            let mut parents = HashMap::<_, [Node; 4], FixedState>::default();
            for (place, node) in squares {
                let quarter = (place.x & 1) + 2 * (place.y & 1);
                parents.entry(place >> 1_u8).or_default()[quarter as usize] = node;
            }
            squares =
                parents.into_iter().map(|(place, parts)| (place, self.branch(parts))).collect();
            level += 1;
        }
        let quarters = Tree::QUARTERS.map(|at| squares.get(&(at - 1)).copied().unwrap_or_default());
        Ok((self.branch(quarters), level + 1))
    }
}

/// The quarters of the quarters of a node that has `quarters` in its middle, and nothing else.
pub(crate) fn padding(quarters: [Node; 4]) -> [[Node; 4]; 4] {
    let mut padded = [[Node::EMPTY; 4]; 4];
    (0..4).for_each(|quarter| padded[quarter][3 - quarter] = quarters[quarter]);
    padded
}

/// The reverse of [`padding`], if there is nothing else.
fn unpadded(sixteenths: [[Node; 4]; 4]) -> Option<[Node; 4]> {
    let inner = std::array::from_fn(|quarter| sixteenths[quarter][3 - quarter]);
    (padding(inner) == sixteenths).then_some(inner)
}

fn renumber(from: &Nodes, node: Node, to: &mut Nodes, moved: &mut PerNode<Node>) -> Node {
    if node != Node::EMPTY && *moved.at(node) == Node::EMPTY {
        *moved.at(node) = if node.is_leaf() {
            to.push_leaf(from.rows(node))
        } else {
            let quarters = from.quarters(node).map(|quarter| renumber(from, quarter, to, moved));
            to.push_branch(quarters)
        };
    }
    *moved.at(node)
}

impl Summary {
    fn of_leaf(planes: &[Rows]) -> Self {
        let mut rows = [0; 64];
        planes
            .iter()
            .for_each(|it| rows.iter_mut().zip(it).for_each(|(all, &row)| *all |= u64::from(row)));
        let population = rows[..16].iter().map(|row| row.count_ones()).sum::<u32>().into();
        Self { population, blocks: 1, bounds: crate::plane::bounds_of(&rows) }
    }

    fn of_branch(quarters: [Self; 4], level: u32) -> Self {
        let placed = |(part, at): (&Self, I64Vec2)| Some(part.bounds?.moved(at << (level - 1)));
        let blocks = quarters.iter().map(|part| part.blocks).sum();
        Self {
            population: quarters.iter().map(|part| part.population).sum(),
            blocks: if level > Tree::BLOCK_LEVEL { blocks } else { 1 },
            bounds: quarters.iter().zip(Tree::QUARTERS).filter_map(placed).reduce(Area::union),
        }
    }
}
