//! The nodes of Golly's Macrocell: a quadtree, one node a line, whose nodes share their children.
//!
//! A line is 8x8 cells of two states, or a level and four quarters. At level 1 those are states, and
//! above it they are the numbers of earlier lines, from 1, or 0 for nothing.

use std::{collections::HashMap, fmt::Write, sync::Arc};

use cellarium_engine::{Node, Rows, Tree, TreeBuilder};
use glam::I64Vec2;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

use crate::Fault;

/// The level of 8x8 cells.
const PICTURE_LEVEL: u32 = 3;

/// A tree, as a pattern file holds it.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Nodes(pub(super) Arc<Tree>);

impl Serialize for Nodes {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        write(&self.0, self.0.highest_state() < 2).serialize(to)
    }
}

impl<'de> Deserialize<'de> for Nodes {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let text = String::deserialize(from)?;
        let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
        let states = if lines.clone().any(|line| line.starts_with("1 ")) { 256 } else { 2 };
        read(lines, states).map(|tree| Self(tree.into())).map_err(|placed| Error::custom(placed.1))
    }
}

fn is_picture(line: &str) -> bool {
    line.starts_with(['.', '*', '$'])
}

pub(crate) fn is_node(line: &str) -> bool {
    is_picture(line)
        || (line.starts_with(|c: char| c.is_ascii_digit()) && !line.contains(char::is_alphabetic))
}

#[derive(Clone, Copy)]
enum Contents {
    Picture([u8; 8]),
    /// States, or the numbers of lines.
    Quarters([u32; 4]),
}

struct Line {
    level: u32,
    contents: Contents,
    /// What it is in the tree, unless it is smaller than a leaf.
    node: Node,
    is_held: bool,
}

struct Reader {
    lines: Vec<Line>,
    builder: TreeBuilder,
    states: u16,
}

/// The tree of `lines`, under a rule with so many `states`. A fault comes with any line that it is in.
pub(crate) fn read<'a>(
    lines: impl IntoIterator<Item = &'a str>,
    states: u16,
) -> Result<Tree, Box<(Option<&'a str>, Fault)>> {
    let mut reader = Reader { lines: Vec::new(), builder: TreeBuilder::new(states), states };
    for line in lines {
        reader.take(line).map_err(|fault| (Some(line), fault))?;
    }
    reader.finish().map_err(|fault| (None, fault).into())
}

fn picture(line: &str) -> Result<[u8; 8], Fault> {
    let (mut rows, mut x, mut y) = ([0; 8], 0_usize, 0_usize);
    for mark in line.chars().filter(|c| !c.is_whitespace()) {
        match mark {
            '$' => (x, y) = (0, y + 1),
            '.' => x += 1,
            '*' if x.max(y) < 8 => (rows[y], x) = (rows[y] | 1 << x, x + 1),
            _ => {
                return Err(Fault::Line(
                    "a leaf of Macrocell is up to 8 rows of up to 8 `.` and `*`, each ending in `$`",
                ));
            }
        }
    }
    Ok(rows)
}

impl Reader {
    fn take(&mut self, line: &str) -> Result<(), Fault> {
        let (level, contents) = match is_picture(line) {
            true => (PICTURE_LEVEL, Contents::Picture(picture(line)?)),
            false => self.branch(line)?,
        };
        let node = match contents {
            Contents::Quarters(numbers) if level > Tree::LEAF_LEVEL => {
                let quarters =
                    numbers.map(|number| self.line(number).map_or(Node::EMPTY, |it| it.node));
                self.builder.branch(quarters)
            }
            _ if level == Tree::LEAF_LEVEL => self.leaf(level, contents, I64Vec2::ZERO),
            _ => Node::EMPTY,
        };
        self.lines.push(Line { level, contents, node, is_held: false });
        Ok(())
    }

    fn line(&self, number: u32) -> Option<&Line> {
        self.lines.get(number.checked_sub(1)? as usize)
    }

    fn branch(&mut self, line: &str) -> Result<(u32, Contents), Fault> {
        let mut words = line.split_whitespace().map(|word| word.parse::<u32>().ok());
        let [Some(Some(level)), Some(Some(a)), Some(Some(b)), Some(Some(c)), Some(Some(d)), None] =
            std::array::from_fn(|_| words.next())
        else {
            return Err(Fault::Line(
                "a node of Macrocell is five whole numbers: a level and four quarters; this one is damaged or cut short",
            ));
        };
        if !(1..=1 << 16).contains(&level) {
            return Err(Fault::Line("a node's level is from 1 to the limit of 65,536"));
        }
        for quarter in [a, b, c, d].into_iter().filter(|&quarter| quarter > 0) {
            match self.lines.get_mut(quarter as usize - 1) {
                _ if level == 1 && quarter < self.states.into() => {}
                _ if level == 1 => {
                    return Err(Fault::State {
                        state: quarter.try_into().unwrap_or(u16::MAX),
                        last: self.states - 1,
                    });
                }
                Some(child) if child.level + 1 == level => child.is_held = true,
                _ => return Err(Fault::Line("a quarter must be an earlier node, one level lower")),
            }
        }
        Ok((level, Contents::Quarters([a, b, c, d])))
    }

    /// The leaf that has a node no larger than itself at `corner`. What misses it is left out.
    fn leaf(&mut self, level: u32, contents: Contents, corner: I64Vec2) -> Node {
        let mut planes = [Rows::default(); 8];
        self.paint(level, contents, corner, &mut planes);
        self.builder.leaf(&planes)
    }

    fn paint(&self, level: u32, contents: Contents, corner: I64Vec2, planes: &mut [Rows; 8]) {
        let mut set = |plane: usize, first: I64Vec2, bits: u8| {
            if let Some(row) = planes[plane].get_mut(first.y as usize) {
                *row |= (u64::from(bits) << (16 + first.x) >> 16) as u16;
            }
        };
        match contents {
            Contents::Picture(rows) => {
                (corner.y..).zip(rows).for_each(|(y, row)| set(0, corner.with_y(y), row))
            }
            Contents::Quarters(states) if level == 1 => {
                for (at, state) in Tree::QUARTERS.into_iter().zip(states).filter(|it| it.1 > 0) {
                    (0..=state.ilog2() as usize)
                        .for_each(|plane| set(plane, corner + at, (state >> plane & 1) as u8));
                }
            }
            Contents::Quarters(numbers) => {
                for (at, line) in Tree::QUARTERS.into_iter().zip(numbers.map(|it| self.line(it))) {
                    let Some(line) = line else { continue };
                    self.paint(line.level, line.contents, corner + (at << line.level), planes);
                }
            }
        }
    }

    /// Children come first, so what is left of a file that was cut short is only fragments, and no root that holds them all.
    fn finish(mut self) -> Result<Tree, Fault> {
        let (root, others) = self.lines.split_last().ok_or(Fault::Line(
            "the Macrocell file has no nodes, so it is cut short or holds no cells",
        ))?;
        let Line { level, contents, node, .. } = *root;
        if matches!(contents, Contents::Picture(_)) || others.iter().any(|line| !line.is_held) {
            return Err(Fault::Line(
                "the Macrocell file is cut short: it does not end in a node that holds all the others",
            ));
        }
        if level > Tree::LEAF_LEVEL {
            return Ok(self.builder.finish(node, level)?);
        }
        let leaves =
            Tree::QUARTERS.map(|at| self.leaf(level, contents, 16 - 16 * at - (1 << (level - 1))));
        let root = self.builder.branch(leaves);
        Ok(self.builder.finish(root, Tree::LEAF_LEVEL + 1)?)
    }
}

#[derive(Default)]
struct Writer {
    text: String,
    count: u32,
    /// The numbers of the lines that are smaller than a leaf, by their level and what they hold.
    small: HashMap<(u32, [u32; 4]), u32>,
}

/// The lines of `tree`. Golly reads pictures only under rules that `are_life_like` with two states, and then nothing else.
pub(crate) fn write(tree: &Tree, are_life_like: bool) -> String {
    let mut writer = Writer::default();
    let leaf = |writer: &mut Writer, planes: &[Rows]| {
        writer.square(planes, Tree::LEAF_LEVEL, I64Vec2::ZERO, are_life_like)
    };
    if tree.fold(&mut writer, leaf, |writer, quarters, level| writer.branch(level, quarters)) == 0 {
        writer.branch(Tree::LEAF_LEVEL, [0; 4]);
    }
    writer.text
}

impl Writer {
    fn branch(&mut self, level: u32, [a, b, c, d]: [u32; 4]) -> u32 {
        _ = writeln!(self.text, "{level} {a} {b} {c} {d}");
        self.count += 1;
        self.count
    }

    fn picture(&mut self, rows: [u8; 8]) -> u32 {
        for row in &rows[..rows.iter().rposition(|&row| row != 0).map_or(0, |last| last + 1)] {
            let marks =
                (0..8 - row.leading_zeros()).map(|x| if row >> x & 1 == 1 { '*' } else { '.' });
            self.text.extend(marks.chain(['$']));
        }
        self.text.push('\n');
        self.count += 1;
        self.count
    }

    /// The number of the square at `corner` of a leaf, or at level 0 the state there.
    fn square(&mut self, planes: &[Rows], level: u32, corner: I64Vec2, has_pictures: bool) -> u32 {
        let row = |plane: &Rows, y: usize| plane[corner.y as usize + y] >> corner.x;
        if level == 0 {
            return planes
                .iter()
                .rfold(0, |state, plane| state << 1 | u32::from(row(plane, 0) & 1));
        }
        let picture = (has_pictures && level == PICTURE_LEVEL)
            .then(|| std::array::from_fn(|y| row(&planes[0], y) as u8));
        let contents = match picture {
            Some(rows) => bytemuck::cast([rows, [0_u8; 8]]),
            None => Tree::QUARTERS.map(|at| {
                self.square(planes, level - 1, corner + (at << (level - 1)), has_pictures)
            }),
        };
        if contents == [0; 4] {
            return 0;
        }
        self.small.get(&(level, contents)).copied().unwrap_or_else(|| {
            let number = match picture {
                Some(rows) => self.picture(rows),
                None => self.branch(level, contents),
            };
            self.small.insert((level, contents), number);
            number
        })
    }
}
