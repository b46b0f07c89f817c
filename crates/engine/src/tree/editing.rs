//! Changed copies of a tree. Each takes time by the number of nodes, however many cells it changes.

use std::collections::HashMap;

use glam::I64Vec2;

use super::{Node, Rows, Tree, TreeBuilder};
use crate::{Area, Plane, WorldError, grid::beyond};

impl Tree {
    /// The cells of `plane`, with room for so many `states`.
    pub fn of(plane: &Plane, states: u16) -> Result<Self, WorldError> {
        let mut builder = TreeBuilder::new(states);
        let (root, level) = builder.plant(plane, I64Vec2::ZERO)?;
        builder.finish(root, level)
    }

    /// A copy with room for exactly `states`. Cells in a later state are left empty.
    pub(crate) fn with_states(&self, states: u16) -> Result<Self, WorldError> {
        self.with_leaves(states, |planes| {
            for y in 0..16 {
                let lost = beyond(planes.iter().map(|rows| rows[y].into()), states) as u16;
                planes.iter_mut().for_each(|rows| rows[y] &= !lost);
            }
        })
    }

    /// A copy in which cells of odd states are alive, and the rest empty.
    pub(crate) fn odd_cells(&self) -> Result<Self, WorldError> {
        self.with_leaves(2, |planes| planes[1..].fill(Rows::default()))
    }

    fn with_leaves(&self, states: u16, change: impl Fn(&mut [Rows])) -> Result<Self, WorldError> {
        let mut builder = TreeBuilder::new(states);
        let (root, level) = builder.copy(self, change);
        builder.finish(root, level)
    }

    /// A copy with every cell of `areas` in `state`.
    pub(crate) fn filled(&self, areas: &[Area], state: u8) -> Result<Self, WorldError> {
        let mut builder = TreeBuilder::new(1 << self.planes());
        let (mut root, mut level) = builder.copy(self, |_| {});
        let mut known = HashMap::new();
        for &area in areas.iter().filter(|area| !area.is_empty()) {
            while state > 0 && Self::square_of(level).intersection(area) != area {
                if level == Self::HIGHEST_LEVEL {
                    return Err(WorldError::OutOfReach);
                }
                (root, level) = (builder.padded(root), level + 1);
            }
            let area = area.moved(-Self::square_of(level).corner);
            root = builder.fill((root, level), area, state, &mut known);
        }
        builder.finish(root, level)
    }

    /// A copy with `cells` laid over it, moved by `shift`. Empty ones erase nothing.
    pub(crate) fn overlaid(&self, cells: &Plane, shift: I64Vec2) -> Result<Self, WorldError> {
        let mut builder = TreeBuilder::new(1 << self.planes());
        let roots = [builder.copy(self, |_| {}), builder.plant(cells, shift)?];
        let level = roots[0].1.max(roots[1].1);
        let [under, over] =
            roots.map(|(root, own)| (own..level).fold(root, |it, _| builder.padded(it)));
        let root = builder.overlay(under, over);
        builder.finish(root, level)
    }
}

impl TreeBuilder {
    /// `area` is counted from the node's corner. `known` has the answers so far for this `state`.
    fn fill(
        &mut self,
        (node, level): (Node, u32),
        area: Area,
        state: u8,
        known: &mut HashMap<(Node, u32, Area), Node>,
    ) -> Node {
        let square = Area { corner: I64Vec2::ZERO, extent: I64Vec2::splat(1 << level) };
        let area = area.intersection(square);
        let node = if area == square { Node::EMPTY } else { node };
        if area.is_empty() || (node == Node::EMPTY && state == 0) {
            return node;
        }
        if let Some(&filled) = known.get(&(node, level, area)) {
            return filled;
        }
        let filled = if level == Tree::LEAF_LEVEL {
            let mut planes = self.nodes.rows(node).to_vec();
            let mask = u16::MAX >> (16 - area.extent.x) << area.corner.x;
            for (bit, rows) in planes.iter_mut().enumerate() {
                for row in &mut rows[area.corner.y as usize..area.end().y as usize] {
                    *row = if state >> bit & 1 == 1 { *row | mask } else { *row & !mask };
                }
            }
            self.leaf(&planes)
        } else {
            let mut quarters = self.nodes.quarters(node);
            for (quarter, at) in quarters.iter_mut().zip(Tree::QUARTERS) {
                let area = area.moved(-(at << (level - 1)));
                *quarter = self.fill((*quarter, level - 1), area, state, known);
            }
            self.branch(quarters)
        };
        known.insert((node, level, area), filled);
        filled
    }

    fn overlay(&mut self, under: Node, over: Node) -> Node {
        if under == Node::EMPTY || over == Node::EMPTY {
            return if over == Node::EMPTY { under } else { over };
        }
        if !over.is_leaf() {
            let [under, over] = [under, over].map(|node| self.nodes.quarters(node));
            let quarters = std::array::from_fn(|at| self.overlay(under[at], over[at]));
            return self.branch(quarters);
        }
        let (mut planes, covered) = (self.nodes.rows(under).to_vec(), self.nodes.occupied(over));
        for (rows, upper) in planes.iter_mut().zip(self.nodes.rows(over)) {
            *rows = std::array::from_fn(|y| rows[y] & !covered[y] | upper[y]);
        }
        self.leaf(&planes)
    }
}
