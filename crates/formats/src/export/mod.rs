//! Writes worlds for other programs.

mod limits;
mod macrocell;
mod png;
mod rle;
mod rows;

use cellarium_engine::{Boundary, BoundedGrid, Dimensions, Family, Rule, Universe};

use crate::{
    Fault, Notice, Pattern, PatternError, RonFile, extras::Extras, part::Span, text::Text,
};

/// Golly reads a line of 20,000 bytes as several, and the rest of a comment would become cells.
const LONGEST_COMMENT: usize = 4000;

/// A format that can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Export {
    /// The pattern file, which keeps everything.
    Ron,
    /// Golly's extended RLE, for 2D worlds.
    Rle,
    /// Golly's quadtree, for 2D worlds of any size.
    Macrocell,
    /// Plaintext, for 2D worlds.
    Plaintext,
    /// Golly's RLE3, for 3D worlds.
    Rle3,
    /// The state of every cell.
    Csv,
}

impl Export {
    pub const ALL: &[Self] =
        &[Self::Ron, Self::Rle, Self::Macrocell, Self::Plaintext, Self::Rle3, Self::Csv];

    /// The extension of its files.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Ron => "ron",
            Self::Rle => "rle",
            Self::Macrocell => "mc",
            Self::Plaintext => "cells",
            Self::Rle3 => "rle3",
            Self::Csv => "csv",
        }
    }

    /// The format whose files end in `extension`, in whatever case.
    pub fn of_extension(extension: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|format| format.extension().eq_ignore_ascii_case(extension))
    }

    /// Checks that it can hold a world under `rule`.
    pub fn check_rule(self, rule: &Rule) -> Result<(), PatternError> {
        let reason = match (self, rule.family(), rule.dimensions()) {
            (Self::Ron | Self::Csv, ..)
            | (Self::Rle | Self::Macrocell | Self::Plaintext, Family::LifeLike, Dimensions::Two)
            | (Self::Rle3, Family::LifeLike, Dimensions::Three) => return Ok(()),
            (_, Family::Continuous | Family::Elements | Family::Formula, _) => {
                "this format holds only life-like cells; use .ron or .csv"
            }
            (Self::Rle | Self::Macrocell | Self::Plaintext, Family::LifeLike, _) => {
                "this format is 2D, and the world is 3D; use .rle3, .csv or .ron"
            }
            (Self::Rle3, Family::LifeLike, _) => {
                "RLE3 is 3D, and the world is 2D; use .rle, .cells, .csv or .ron"
            }
        };
        Err(Fault::Unwritable(reason).into())
    }

    /// The text for `world`, which has grown from `pattern`. What it can't keep of the world is noted.
    pub fn write(
        self,
        pattern: &Pattern,
        world: &Universe,
        notices: &mut Vec<Notice>,
    ) -> Result<String, PatternError> {
        self.check_world(world)?;
        let (mut lost, mut world) = (Vec::new(), world.clone());
        if !matches!(self, Self::Ron | Self::Macrocell) {
            let cause = "cell by cell, this pattern is past the memory limit; use .mc or .ron, which keep its tree";
            world.flatten().map_err(|_| Fault::Unwritable(cause))?;
        }
        let world = &world;
        let text = match self {
            Self::Ron => return Ok(RonFile::of(&pattern.clone().with_universe(world))?.0.into()),
            Self::Rle => rle::flat(pattern, world, &mut lost)?,
            Self::Macrocell => macrocell::write(pattern, world, &mut lost)?,
            Self::Rle3 => rle::solid(pattern, world, &mut lost)?,
            Self::Plaintext => rows::plaintext(pattern, world, &mut lost)?,
            Self::Csv => rows::csv(world, &mut lost)?,
        };
        notices.extend(lost.into_iter().map(Notice::Lost));
        Ok(Text::written(text)?.into())
    }
}

/// The box around the cells, which is empty if there are none.
fn live_span(world: &Universe) -> Span {
    let census = world.census();
    census.bounds().map(Span::from).or(census.area().map(Span::from)).unwrap_or_default()
}

/// The name, the credit and the description, each line after its one of `marks`.
fn comments(pattern: &Pattern, marks: [&str; 3]) -> String {
    let mut text = String::new();
    let fields = [&pattern.name, &pattern.credit, &pattern.description];
    let is_break = |c: char| c.is_control() && c != '\t';
    for (mark, field) in marks.into_iter().zip(fields) {
        for mut line in field.lines().flat_map(|line| line.split(is_break)) {
            loop {
                let (piece, rest) = line.split_at(line.floor_char_boundary(LONGEST_COMMENT));
                text += format!("{mark} {piece}").trim_end();
                text.push('\n');
                line = rest;
                if line.is_empty() {
                    break;
                }
            }
        }
    }
    text
}

/// The bounded grid of a 2D world as Golly spells it, and what of the world that leaves out.
fn golly_grid(world: &Universe, lost: &mut Vec<String>) -> (String, Extras) {
    let (rule, boundary, mut extras) = (world.rule(), world.boundary(), Extras::default());
    let Some(size) = world.size() else {
        return (
            BoundedGrid::new(None, boundary).map(|grid| grid.to_string()).unwrap_or_default(),
            extras,
        );
    };
    if matches!(rule.step_from(0), Rule::Ranged(rule) if size.sides().iter().any(|&side| side < 2 * u32::from(rule.furthest())))
    {
        lost.push("Golly widens this grid to twice the rule's range; a comment keeps its size for Cellarium".to_owned());
        extras.size = Some(size);
    }
    let grid = BoundedGrid::new(size, boundary).or_else(|| {
        lost.push(format!(
            "Golly has no {boundary}, and will run this as box; a comment keeps it for Cellarium"
        ));
        extras.boundary = Some(boundary);
        BoundedGrid::new(size, Boundary::Box)
    });
    (grid.map(|grid| grid.to_string()).unwrap_or_default(), extras)
}
