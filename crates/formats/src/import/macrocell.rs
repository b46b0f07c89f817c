//! Golly's Macrocell: a quadtree, one node a line, whose nodes share their children.

use std::cell::OnceCell;

use cellarium_engine::{Area, Plane, Sketch};
use glam::{I64Vec2, i64vec2};

use super::{
    Draft,
    lines::{numbers, strip_word, tagged},
    several,
};
use crate::{Fault, PatternError, part::Span};

/// A node of level n is 2^n cells a side. This one is a block of an open world.
const BLOCK_LEVEL: u32 = 6;
const LEAF_LEVEL: u32 = 3;
const HIGHEST_LEVEL: u32 = 62;

/// North-west, north-east, south-west and south-east.
const QUARTERS: [I64Vec2; 4] = [I64Vec2::ZERO, I64Vec2::X, I64Vec2::Y, I64Vec2::ONE];

enum Contents {
    /// Eight rows of eight.
    Rows([u8; 8]),
    States([u8; 4]),
    /// Line numbers among the nodes, from 1, or 0 for an empty quarter.
    Nodes([usize; 4]),
}

/// A node keeps its bounds and its count of blocks, so that a huge tree is refused before it is
/// drawn.
struct Node {
    level: u32,
    cells: Contents,
    live: Option<Area>,
    blocks: u128,
    /// At the level of a block, its rows, once it has been drawn. A node may be drawn very many times.
    rows: OnceCell<Option<Box<[u64; 64]>>>,
}

struct Tree(Vec<Node>);

fn is_leaf(line: &str) -> bool {
    line.starts_with(['.', '*', '$'])
}

fn is_branch(line: &str) -> bool {
    line.starts_with(|c: char| c.is_ascii_digit()) && !line.contains(char::is_alphabetic)
}

pub(super) fn read(draft: &mut Draft) -> Result<(), PatternError> {
    several::keep_first_under(draft, "[M2]");
    for line in draft.lines().filter(|line| !is_leaf(line) && !is_branch(line)) {
        match tagged(line) {
            Some(('R', rule)) => draft.set_remarked_rule(rule)?,
            Some(('G', generation)) => draft.set_generation(generation)?,
            _ if strip_word(line, "#FRAME").is_some() => {
                let cause = "Golly's timelines are not supported; save one generation";
                return Err(draft.refuse(line, cause));
            }
            _ if strip_word(line, "[M2]").is_some() => {}
            _ => draft.stray(line)?,
        }
    }
    let mut tree = Tree(Vec::new());
    for line in draft.lines().filter(|line| is_leaf(line) || is_branch(line)) {
        let node = if is_leaf(line) { leaf(line) } else { tree.branch(draft, line) };
        tree.0.push(node.map_err(|fault| draft.blame(line, fault))?);
    }
    tree.check_whole()?;
    let Some(root @ &Node { live: Some(live), .. }) = tree.0.last() else { return Ok(()) };
    // Golly's y runs up inside its tree, which puts the origin one row further up.
    let corner = draft.origin() - (1 << (root.level - 1)) + I64Vec2::Y;
    draft.check_holds(Span::from(live.moved(corner)))?;
    let (states, limit) = (draft.pattern.rule.states(), draft.limit);
    let plane = Plane::admit(root.blocks, states, limit)
        .and_then(|()| Plane::sketched(states, limit, |sketch| tree.draw(root, corner, sketch)));
    draft.set_plane(plane?);
    Ok(())
}

fn leaf(line: &str) -> Result<Node, Fault> {
    let (mut rows, mut live, mut cell) = ([0; 8], None::<Area>, I64Vec2::ZERO);
    for mark in line.chars().filter(|c| !c.is_whitespace()) {
        match mark {
            '$' => cell = i64vec2(-1, cell.y + 1),
            '.' => {}
            '*' if cell.max_element() < 8 => {
                rows[cell.y as usize] |= 1 << cell.x;
                let here = Area::of_cell(cell);
                live = Some(live.map_or(here, |live| live.union(here)));
            }
            _ => {
                return Err(Fault::Line(
                    "a leaf of Macrocell is up to 8 rows of up to 8 `.` and `*`, each ending in `$`",
                ));
            }
        }
        cell.x += 1;
    }
    let blocks = live.is_some().into();
    Ok(Node { level: LEAF_LEVEL, cells: Contents::Rows(rows), live, blocks, rows: OnceCell::new() })
}

impl Tree {
    fn get(&self, number: usize) -> Option<&Node> {
        self.0.get(number.checked_sub(1)?)
    }

    /// The nodes with `numbers` that are not empty, each with the quarter that it fills.
    fn children(&self, numbers: [usize; 4]) -> impl Iterator<Item = (I64Vec2, &Node)> {
        QUARTERS.into_iter().zip(numbers).filter_map(|(at, number)| Some((at, self.get(number)?)))
    }

    /// Checks that the last node is the root, which holds all the others. Children come first, so
    /// what is left of a file that was cut short is only fragments.
    fn check_whole(&self) -> Result<(), Fault> {
        let mut is_held = vec![false; self.0.len() + 1];
        for node in &self.0 {
            if let Contents::Nodes(numbers) = node.cells {
                numbers.into_iter().for_each(|number| is_held[number] = true);
            }
        }
        let has_orphans = || is_held[1..self.0.len()].contains(&false);
        match self.0.last().map(|root| &root.cells) {
            Some(Contents::Nodes(_) | Contents::States(_)) if !has_orphans() => Ok(()),
            None => Err(Fault::Line(
                "the Macrocell file has no nodes, so it is cut short or holds no cells",
            )),
            _ => Err(Fault::Line(
                "the Macrocell file is cut short: it does not end in a node that holds all the others",
            )),
        }
    }

    fn branch(&self, draft: &Draft, line: &str) -> Result<Node, Fault> {
        let [level, quarters @ ..] = numbers::<5>(line).ok_or(Fault::Line(
            "a node of Macrocell is five whole numbers: a level and four quarters; this one is damaged or cut short",
        ))?;
        let level = u32::try_from(level).ok().filter(|level| (1..=HIGHEST_LEVEL).contains(level));
        let level = level.ok_or(Fault::Line("a node's level is from 1 to the limit of 62"))?;
        let cells = if level == 1 {
            let mut states = [0; 4];
            for (kept, written) in states.iter_mut().zip(quarters) {
                let state = draft.state(written.try_into().unwrap_or(u16::MAX))?;
                *kept = draft.check_state(state).map(|()| state as u8)?;
            }
            Contents::States(states)
        } else {
            Contents::Nodes(quarters.map(|number| number as usize))
        };
        let mut node = Node { level, cells, live: None, blocks: 0, rows: OnceCell::new() };
        for (index, quarter) in QUARTERS.into_iter().enumerate() {
            let (live, blocks) = match &node.cells {
                Contents::States(states) if states[index] > 0 => {
                    (Some(Area::of_cell(I64Vec2::ZERO)), 1)
                }
                Contents::Nodes(numbers) if numbers[index] > 0 => {
                    let child = self.get(numbers[index]).filter(|child| child.level + 1 == level);
                    let cause = "a quarter must be an earlier node, one level lower";
                    child.map(|child| (child.live, child.blocks)).ok_or(Fault::Line(cause))?
                }
                _ => continue,
            };
            let live = live.map(|live| live.moved(quarter << (level - 1)));
            node.live = node.live.into_iter().chain(live).reduce(Area::union);
            node.blocks =
                if level > BLOCK_LEVEL { node.blocks + blocks } else { node.blocks.max(blocks) };
        }
        Ok(node)
    }

    /// Sets the cells of `node` in the rows of a block, unless it has states.
    fn gather(&self, node: &Node, corner: I64Vec2, block: &mut [u64; 64]) -> Option<()> {
        match &node.cells {
            Contents::Rows(rows) => block[corner.y as usize..]
                .iter_mut()
                .zip(rows)
                .for_each(|(word, &row)| *word |= u64::from(row) << corner.x),
            Contents::States(_) => return None,
            Contents::Nodes(numbers) => {
                for (quarter, child) in self.children(*numbers) {
                    self.gather(child, corner + (quarter << child.level), block)?;
                }
            }
        }
        Some(())
    }

    fn draw(&self, node: &Node, corner: I64Vec2, sketch: &mut Sketch) {
        let Some(live) = node.live else { return };
        let gathered = || {
            let mut block = Box::new([0; 64]);
            self.gather(node, I64Vec2::ZERO, &mut block).map(|()| block)
        };
        if node.level == BLOCK_LEVEL
            && !sketch.is_surveying()
            && let Some(rows) = node.rows.get_or_init(gathered)
        {
            return (0..)
                .zip(rows.iter())
                .for_each(|(y, &row)| sketch.overlay(corner + i64vec2(0, y), &[row]));
        }
        match &node.cells {
            _ if node.level <= BLOCK_LEVEL && sketch.is_surveying() => {
                sketch.fill(live.moved(corner), 1)
            }
            Contents::Rows(rows) => (0..)
                .zip(rows)
                .for_each(|(y, &row)| sketch.overlay(corner + i64vec2(0, y), &[row.into()])),
            Contents::States(states) => {
                for (quarter, &state) in
                    QUARTERS.iter().zip(states).filter(|(_, state)| **state > 0)
                {
                    sketch.fill(Area::of_cell(corner + quarter), state);
                }
            }
            Contents::Nodes(numbers) => {
                for (quarter, child) in self.children(*numbers) {
                    self.draw(child, corner + (quarter << child.level), sketch);
                }
            }
        }
    }
}
