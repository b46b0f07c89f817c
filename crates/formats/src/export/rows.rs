//! The formats that spell out every cell: plaintext and CSV.

use cellarium_engine::{Cell, Dimensions, Field, Lattice, Materials, Rule, Universe};
use glam::{I64Vec3, i64vec3};

use super::{comments, golly_grid, limits::TOO_LARGE, live_span};
use crate::{
    FILE_LIMIT, Fault, Pattern, PatternError,
    import::{
        grid::seems_numbered,
        points::{Brackets, Columns},
    },
    part::{Run, Span},
};

/// Checks that a file could hold a box of `extent` at `width` bytes a cell.
fn check_room(extent: I64Vec3, width: u128) -> Result<(), PatternError> {
    let bytes =
        extent.to_array().iter().fold(width, |bytes, &side| bytes.saturating_mul(side as u128));
    match bytes > FILE_LIMIT.into() {
        true => Err(Fault::Unwritable(
            "written cell by cell, this world is past the limit of 512 MiB; use RLE or .ron",
        )
        .into()),
        false => Ok(()),
    }
}

/// Every cell of `lattice` as CSV, with a blank line between layers.
fn dense_csv<C: Cell>(
    lattice: &Lattice<C>,
    word_for: impl Fn(C) -> String,
) -> Result<String, PatternError> {
    let mut text = String::new();
    for (row, cells) in lattice.rows() {
        text.extend((row.y == 0 && row.z > 0).then_some('\n'));
        text += &cells.iter().map(|&cell| word_for(cell)).collect::<Vec<_>>().join(",");
        text.push('\n');
        if text.len() as u64 > FILE_LIMIT {
            return Err(Fault::Unwritable(TOO_LARGE).into());
        }
    }
    Ok(text)
}

/// Adds every cell of a finite world to `text`, or the box around the cells of an open one.
/// `cell` writes one of at least `width` bytes, and its last argument says whether it ends its row.
fn spell(
    world: &Universe,
    width: u128,
    text: &mut String,
    cell: impl Fn(&mut String, u16, bool),
) -> Result<(), PatternError> {
    let Span { corner, extent } =
        world.size().map_or_else(|| live_span(world), |size| size.region().into());
    let extent = extent.max(I64Vec3::ONE);
    check_room(extent, width)?;
    let mut next = 0;
    let mut write_up_to = |end: i64, state| {
        for index in next..end {
            if index > 0 && index % (extent.x * extent.y) == 0 {
                text.push('\n');
            }
            cell(text, state, (index + 1) % extent.x == 0);
        }
        next = end;
    };
    Run::each_in(world, &mut |run| {
        let first = (run.cells.corner - corner).dot(i64vec3(1, extent.x, extent.x * extent.y));
        write_up_to(first, 0);
        write_up_to(first + run.cells.extent.x, run.state);
    });
    write_up_to(extent.element_product(), 0);
    Ok(())
}

pub(super) fn plaintext(
    pattern: &Pattern,
    world: &Universe,
    lost: &mut Vec<String>,
) -> Result<String, PatternError> {
    // The rule comes first, so that no line of a description can be taken for it.
    let (grid, extras) = golly_grid(world, &mut Vec::new());
    let rule = world.rule().restarted_at(world.generation());
    let rule =
        if let Rule::Emulated(_) = rule { rule.to_string() } else { rule.to_golly() } + &grid;
    let comments = comments(pattern, ["!Name:", "!Author:", "!"]);
    let mut text = format!("!Rule: {rule}\n{}{comments}", extras.line('!'));
    if rule != "B3/S23" {
        lost.push("the rule and the edges are only a comment in a .cells file, which Golly does not read; RLE keeps them".to_owned());
    }
    if world.rule().states() > 2 {
        let cells = if world.rule().higher_states_fade() {
            "the fading cells"
        } else {
            "the cells above state 1"
        };
        lost.push(format!("{cells} are lost: a .cells file has two states"));
    }
    if world.generation() > 0 {
        lost.push("the generation is lost: a .cells file starts at 0".to_owned());
    }
    spell(world, 1, &mut text, |text, state, ends_row| {
        text.push(if state == 1 { 'O' } else { '.' });
        text.extend(ends_row.then_some('\n'));
    })?;
    Ok(text)
}

pub(super) fn csv(world: &Universe, lost: &mut Vec<String>) -> Result<String, PatternError> {
    lost.push("the rule, the boundary, the generation and the comments are lost: CSV keeps only the cells".to_owned());
    let is_thin = world.size().is_some_and(|size| size.sides()[1..].contains(&1));
    if is_thin && world.dimensions() == Dimensions::Three {
        let loss = "the world is only one cell high or deep, so it will be read back as 2D";
        lost.push(loss.to_owned());
    }
    let numbers = |cells: &Field| dense_csv(cells, |value| value.to_string()).map(unmistakable);
    match world {
        Universe::Finite(_) | Universe::Open(_) => states_csv(world).map(unmistakable),
        Universe::Continuous(world) => numbers(world.cells()),
        Universe::Formula(world) => {
            if let [first, _, ..] = world.formula().channels() {
                lost.push(format!(
                    "only the first channel, `{}`, is kept; .ron keeps them all",
                    first.name
                ));
            }
            numbers(&world.cells().field(0, world.size().region()))
        }
        Universe::Elements(world) => {
            let (cells, table) = (world.cells(), world.materials());
            let is_custom = |stuff| Materials::built_in().find(&table.name_of(stuff)).is_err();
            if table.counts(cells).into_iter().any(|(stuff, count)| count > 0 && is_custom(stuff)) {
                return Err(Fault::Unwritable(
                    "this world has materials of its own, which CSV has no table for; use .ron",
                )
                .into());
            }
            let loss =
                "the table of materials is lost, and so is each cell's shade, age and motion";
            lost.push(loss.to_owned());
            dense_csv(cells, |grain| table.name_of(grain.stuff()))
        }
    }
}

fn states_csv(world: &Universe) -> Result<String, PatternError> {
    let mut text = String::new();
    let states = (0..world.rule().states()).map(|state| state.to_string()).collect::<Vec<_>>();
    spell(world, 2, &mut text, |text, state, ends_row| {
        text.push_str(&states[usize::from(state)]);
        text.push(if ends_row { '\n' } else { ',' });
    })?;
    Ok(text)
}

/// `grid`, under a heading if without one it would be read as a list of points, or as numbered rows.
fn unmistakable(mut grid: String) -> String {
    if Columns::of(&grid, Brackets::None).is_some() || seems_numbered(&grid) {
        grid.insert_str(0, "Generation 0:\n");
    }
    grid
}
