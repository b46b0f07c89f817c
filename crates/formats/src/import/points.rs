//! A row for each live cell, with its place in 2D or 3D.

use std::collections::HashSet;

use cellarium_engine::{Boundary, Dimensions, Grid, LifeRule, Rule, Size};
use glam::I64Vec3;

use super::{
    Draft,
    grid::{self, generation_in},
    lines::{lines, offset_in},
    rule_line::rule_in,
    several,
};
use crate::{
    Fault, Notice, Part, PatternError,
    part::{Measure, Run, Visit},
};

/// The room that points in 3D are given to grow in, on each side.
const MARGIN: i64 = 32;
/// Enough rows to tell a list from a grid by.
const SAMPLE: usize = 1000;
/// More headings than these are those of a grid's columns.
const MOST_HEADINGS: usize = 6;

/// The headings of each column.
const X: [&str; 3] = ["x", "col", "column"];
const Y: [&str; 2] = ["y", "row"];
const Z: [&str; 2] = ["z", "layer"];
const STATE: [&str; 4] = ["state", "value", "alive", "live"];

const UNEVEN: Fault = Fault::Line(
    "this row is shorter than others, so it is no point; delete it if it is a size or a wrong count, or put `Generation 0:` above a grid",
);
const NOT_A_POINT: Fault = Fault::Line(
    "a point has a whole number in each of the list's columns, within the limit of 2^61",
);

/// What stood around each row.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Brackets {
    None,
    Square,
    Round,
}

/// Which field of a row is which.
#[derive(Clone, Copy)]
pub(crate) struct Columns {
    count: usize,
    x: usize,
    y: usize,
    z: Option<usize>,
    state: Option<usize>,
    has_headings: bool,
    /// Whether the first row is the number of points.
    has_count: bool,
}

/// What rows of numbers are read as.
pub(super) enum Table {
    Points(Columns),
    /// A grid that could also be points.
    NarrowGrid,
    Grid,
}

pub(super) fn is_heading(word: &str) -> bool {
    [&X[..], &Y, &Z, &STATE].concat().iter().any(|name| word.eq_ignore_ascii_case(name))
}

/// The fields of `row`, without empty ones at its end.
fn fields(row: &str) -> impl Iterator<Item = &str> + Clone {
    grid::fields(row.trim_end_matches([',', ';']))
}

fn is_row(line: &str) -> bool {
    grid::is_row(line) && fields(line).any(|field| !field.is_empty())
}

fn whole_number(field: &str) -> Option<i64> {
    // NumPy saves 1 as 1.000000000000000000e+00.
    let is_exact = |number: &f64| number.fract() == 0.0 && number.abs() < 1e15;
    let as_float = || field.parse().ok().filter(is_exact).map(|number| number as i64);
    field.parse().ok().or_else(as_float)
}

/// Whether `rows`, which could be either, look more like points than like a grid.
fn are_points(rows: &[Vec<i64>], brackets: Brackets) -> bool {
    let different = rows.iter().collect::<HashSet<_>>().len();
    if rows.iter().flatten().any(|&number| number > 1) {
        return 2 * different > rows.len();
    }
    // With only 0 and 1, they must be the corners of a square or a cube. Our own CSV has no brackets.
    let corners = 1 << rows[0].len();
    let fewest = if corners == 4 && brackets == Brackets::Square { 3 } else { corners };
    different == rows.len() && different >= fewest
}

impl Table {
    pub(super) fn of(text: &str, brackets: Brackets) -> Self {
        let mut rows = lines(text).filter(|line| is_row(line));
        let first =
            rows.clone().next().and_then(|row| row.trim_end_matches([',', ';']).parse().ok());
        let has_count = rows.clone().nth(1).is_some_and(|row| fields(row).count() > 1)
            && first.is_some_and(|count: usize| count == rows.clone().count() - 1);
        if has_count {
            rows.next();
        }
        let start = rows.clone().next().map_or(text.len(), |row| offset_in(text, row));
        let above = lines(&text[..start]);
        if let Some(columns) = above.clone().find_map(Columns::headed) {
            return Self::Points(Columns { has_count, ..columns });
        }
        let numbers = |row| {
            let numbers = fields(row).take(4).map(whole_number).collect::<Option<Vec<_>>>();
            numbers.filter(|numbers| numbers.len() <= 3)
        };
        let sample: Vec<_> =
            rows.take(SAMPLE).map(numbers).collect::<Option<_>>().unwrap_or_default();
        let count = sample.iter().map(Vec::len).max().unwrap_or(0);
        if count < 2 || above.clone().any(|line| generation_in(line).is_some()) {
            return Self::Grid;
        }
        let z = (count == 3).then_some(2);
        let columns = Columns { count, x: 0, y: 1, z, state: None, has_headings: false, has_count };
        let exceed = |states| sample.iter().flatten().any(|number| !(0..states).contains(number));
        let reading =
            above.clone().find_map(rule_in).and_then(|rule| Rule::read_with_grid(rule, None).ok());
        let has_fading_states = reading.is_some_and(|read| {
            read.rule.states() > 2 && read.rule.dimensions() == Dimensions::Two
        });
        let is_even = sample.iter().all(|row| row.len() == count);
        if brackets == Brackets::Round || exceed(LifeRule::MAX_STATES.into()) {
            Self::Points(columns)
        } else if !is_even && !exceed(2) {
            Self::Grid
        } else if !has_fading_states && !grid::has_layers(text) && are_points(&sample, brackets) {
            Self::Points(columns)
        } else if has_count && first > Some(1) && !has_fading_states {
            // The number above the grid may be its size or a cell, so it is refused as a short row.
            Self::Points(Columns { has_count: false, ..columns })
        } else {
            Self::NarrowGrid
        }
    }
}

impl Columns {
    /// Those that a line such as `x,y,z` names.
    pub(super) fn headed(line: &str) -> Option<Self> {
        let headings = fields(line.trim_start_matches(['#', ' ']));
        let find = |names: &[&str]| {
            let is_named =
                |heading: &str| names.iter().any(|name| heading.eq_ignore_ascii_case(name));
            headings.clone().position(is_named)
        };
        let (x, y) = (find(&X)?, find(&Y)?);
        let (z, state) = (find(&Z), find(&STATE));
        let count = headings.clone().count();
        // Between spaces, any other word makes it a sentence.
        let is_whole =
            line.contains([',', ';', '\t']) || count == 2 + z.iter().chain(&state).count();
        let columns = Self { count, x, y, z, state, has_headings: true, has_count: false };
        (count <= MOST_HEADINGS && is_whole).then_some(columns)
    }

    /// The columns, if the rows of `text` are points and not a narrow grid.
    pub(crate) fn of(text: &str, brackets: Brackets) -> Option<Self> {
        match Table::of(text, brackets) {
            Table::Points(columns) => Some(columns),
            Table::NarrowGrid | Table::Grid => None,
        }
    }

    fn runs(self, draft: &Draft, visit: Visit) -> Result<(), PatternError> {
        for row in draft.lines().filter(|line| is_row(line)).skip(self.has_count.into()) {
            if !self.has_headings && fields(row).count() < self.count {
                return Err(draft.blame(row, UNEVEN));
            }
            let fault = || draft.blame(row, NOT_A_POINT);
            let field =
                |column| fields(row).nth(column).filter(|_| fields(row).count() <= self.count);
            let number = |column| field(column).and_then(whole_number).ok_or_else(fault);
            let state = |column| {
                let state = field(column).and_then(grid::value);
                let state = state.filter(|state| state.fract() == 0.0 && *state >= 0.0);
                state.map(|state| state as u16).ok_or_else(fault)
            };
            let cell =
                I64Vec3::new(number(self.x)?, number(self.y)?, self.z.map_or(Ok(0), number)?);
            visit(Run::new(cell, 1, self.state.map_or(Ok(1), state)?));
        }
        Ok(())
    }
}

pub(super) fn read(draft: &mut Draft, columns: Columns) -> Result<(), PatternError> {
    several::keep_first_rows(draft, is_row);
    if columns.z.is_some() {
        draft.dimensions = Dimensions::Three;
    }
    let mut has_begun = false;
    for line in draft.lines() {
        if grid::is_row(line) || Columns::headed(line).is_some() {
            has_begun = true;
            continue;
        }
        // A spreadsheet's `#N/A` is no comment.
        let is_comment = line.starts_with(['#', '!']) && line.contains(' ');
        let has_number = !is_comment && fields(line).any(|field| whole_number(field).is_some());
        if has_number
            && (has_begun || line.contains([',', ';']))
            && fields(line).count() == columns.count
            && rule_in(line).is_none()
        {
            return Err(draft.blame(line, NOT_A_POINT));
        }
        draft.stray(line.trim_end_matches([',', ';']))?;
    }
    if !columns.has_headings {
        draft.notice(Notice::Reading(match columns.z {
            None => "each pair of numbers was read as the x and y of a live cell, as in Life 1.06; if they are a grid, put `Generation 0:` above them",
            Some(_) => "each three numbers were read as the x, y and z of a live cell; if they are a grid, put `Generation 0:` above them",
        }));
    }
    if columns.has_count {
        draft.notice(Notice::Reading("the first number was read as the count of the points"));
    }
    let mut measure = Measure::default();
    columns.runs(draft, &mut |run| measure.add(run))?;
    let live = measure.live.ok_or(Fault::NoCells)?;
    draft.suit_rule(measure)?;
    if draft.pattern.rule.dimensions() == Dimensions::Two {
        let place = |draft: &Draft, _| draft.origin().extend(0);
        return draft.set_cells(|draft, visit| columns.runs(draft, visit), place).map(drop);
    }
    draft.check_state(measure.highest_state)?;
    let sides = live.extent.saturating_add(I64Vec3::splat(2 * MARGIN));
    let size = Size::new(&sides.to_array())?;
    let mut cells = Grid::for_rule(size, &draft.pattern.rule, draft.limit)?;
    columns.runs(draft, &mut |run| {
        if run.state > 0 {
            cells.set((run.cells.corner - live.corner + MARGIN).as_uvec3(), run.state as u8);
        }
    })?;
    (draft.pattern.size, draft.pattern.boundary) = (Some(size), Boundary::Torus);
    draft.pattern.cells = Some(Part::of_cells(&cells).into_iter().collect());
    Ok(())
}
