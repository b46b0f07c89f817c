//! A number for each cell: `board`, CSV, TSV and the like.

use cellarium_engine::{Boundary, Dimensions, LifeRule};
use glam::{I64Vec3, i64vec3};

use super::{
    Draft, dense,
    lines::{is_blank, offset_in, spaced_lines, strip_word, tagged, tidy},
    picture, several,
};
use crate::{
    Fault, Notice, PatternError,
    part::{Measure, Run, Visit, size_near},
};

const SEPARATORS: [char; 4] = [';', '\t', ',', '|'];

/// The number in a line such as `Generation 4:`.
pub(super) fn generation_in(line: &str) -> Option<&str> {
    let number = strip_word(line, "Generation ")?.strip_suffix(':')?;
    number.starts_with(|c: char| c.is_ascii_digit()).then_some(number)
}

/// The fields of `line`. Only a separator that is not a space can leave one empty.
pub(super) fn fields(line: &str) -> impl Iterator<Item = &str> + Clone {
    let separator = SEPARATORS.into_iter().find(|&separator| {
        line.contains(separator) && (separator != '\t' || !line.trim().contains(' '))
    });
    let split =
        line.split(move |c: char| separator.map_or(c.is_whitespace(), |separator| c == separator));
    split
        .map(|field| field.trim_matches(|c| c == '"' || is_blank(c)))
        .filter(move |field| separator.is_some() || !field.is_empty())
}

/// The number that `field` stands for.
pub(super) fn value(field: &str) -> Option<f64> {
    let is_one_of = |marks: &str| field.chars().count() == 1 && marks.contains(field);
    match field.as_bytes() {
        [] => Some(0.0),
        &[digit @ b'0'..=b'9'] => Some((digit - b'0').into()),
        _ if field.eq_ignore_ascii_case("true") || is_one_of(picture::LIVE) => Some(1.0),
        _ if field.eq_ignore_ascii_case("false") || is_one_of(picture::EMPTY) => Some(0.0),
        _ if field.contains(|c: char| c.is_ascii_digit()) => field.replace(',', ".").parse().ok(),
        _ => None,
    }
}

/// Whether `line` is cells, or so nearly that the rest must be a mistake.
pub(super) fn is_row(line: &str) -> bool {
    // A material's name alone on a line is a title.
    if dense::stuff_named(line).is_some() {
        return false;
    }
    let (mut cells, mut others, mut all) = (0, 0, 0);
    for field in fields(line) {
        all += 1;
        match field {
            "" => {}
            _ if value(field).is_some() || dense::stuff_named(field).is_some() => cells += 1,
            _ => others += 1,
        }
    }
    let is_comment = || line == "#" || line.starts_with("# ") || line.starts_with('!');
    all > 0 && (others == 0 || cells > others) && !is_comment() && tagged(line).is_none()
}

/// How the rows of one file are written.
#[derive(Clone, Copy, Default)]
struct Sheet<'a> {
    text: &'a str,
    /// Whether the digits stand side by side, with nothing between them.
    is_packed: bool,
    /// The rows and columns at the start that only number the others.
    numbering: (usize, usize),
    /// Whether an empty field at the end of a row is a cell, and not just what follows a last separator.
    has_blank_cells: bool,
    /// The empty rows between a title and the cells.
    gap: usize,
    /// The rows of each layer, once it is known to have several.
    layer_height: Option<i64>,
}

impl<'a> Sheet<'a> {
    fn plain(text: &'a str) -> Self {
        Self { text, ..Self::default() }
    }

    /// Under a `Generation N:` heading, every row and column is cells.
    fn of(text: &'a str, has_heading: bool) -> Self {
        let mut sheet = Self::plain(text);
        let rows = sheet.rows().map(|(_, row)| row);
        sheet.is_packed =
            rows.clone().all(|row| tidy(row).bytes().all(|digit| b"01".contains(&digit)));
        let is_binary = |row, skipped| {
            fields(row).skip(skipped).all(|field| value(field).is_some_and(|state| state <= 1.0))
        };
        let first = rows.clone().next().unwrap_or_default();
        let has_corner = fields(first).next() == Some("");
        if !has_heading
            && counts_up(fields(first.trim_end_matches(SEPARATORS)).skip(has_corner.into()))
            && rows.clone().nth(1).is_some()
            && rows.clone().skip(1).all(|row| is_binary(row, has_corner.into()))
        {
            sheet.numbering = (1, has_corner.into());
        } else if !has_heading
            && counts_up(rows.clone().filter_map(|row| fields(row).next()))
            && fields(first).nth(1).is_some()
            && rows.clone().all(|row| is_binary(row, 1))
        {
            sheet.numbering = (0, 1);
        }
        let cells = |row| fields(row).skip(sheet.numbering.1);
        let has_gap =
            |row| cells(row).skip_while(|field| !field.is_empty()).any(|field| !field.is_empty());
        let rows = sheet.rows().map(|(_, row)| row);
        let has_zero = |row| cells(row).any(|field| !field.is_empty() && value(field) == Some(0.0));
        let starts_blank = |row| fields(row).next() == Some("");
        sheet.has_blank_cells = !rows.clone().any(has_zero)
            && (rows.clone().any(has_gap) || rows.clone().any(starts_blank));
        if !sheet.has_blank_cells {
            let is_bare = |(_, row): &(bool, &str)| fields(row).all(str::is_empty);
            sheet.gap = sheet.rows().take_while(is_bare).count();
        }
        sheet
    }

    fn cells(self, row: &'a str) -> impl Iterator<Item = &'a str> + Clone {
        let is_padding = |c| SEPARATORS.contains(&c) || is_blank(c);
        let end =
            if self.has_blank_cells { row.len() } else { row.trim_end_matches(is_padding).len() };
        fields(row).skip(self.numbering.1).take_while(move |field| {
            !field.is_empty() || offset_in(row, field) < end + usize::from(self.has_blank_cells)
        })
    }

    /// The first row that follows a blank line and is not as wide as all those above it, if they agree.
    fn second_grid(self) -> Option<&'a str> {
        let width = |row| if self.is_packed { tidy(row).len() } else { self.cells(row).count() };
        let first = width(self.rows().next()?.1);
        let (follows_blank, row) = self.rows().find(|(_, row)| width(row) != first)?;
        follows_blank.then_some(row)
    }

    /// Each row, and whether a blank line is above it.
    fn rows(self) -> impl Iterator<Item = (bool, &'a str)> + Clone {
        let marked = spaced_lines(self.text).scan(false, |follows_blank, line| {
            let is_empty = tidy(line).is_empty() && !line.contains('\t');
            Some((std::mem::replace(follows_blank, is_empty), line))
        });
        marked
            .filter(|(_, line)| is_row(line) && (line.contains('\t') || !tidy(line).is_empty()))
            .skip(self.numbering.0 + self.gap)
    }

    /// The rows of each layer, if blank lines part them into several of one height.
    fn find_layer_height(self) -> Option<i64> {
        let height = self.rows().skip(1).position(|(follows_blank, _)| follows_blank)? + 1;
        let mut rows = self.rows().enumerate().skip(1);
        let is_even = rows.all(|(row, (follows_blank, _))| follows_blank == (row % height == 0));
        let has_layers = height > 1 && is_even && self.rows().count().is_multiple_of(height);
        has_layers.then_some(height as i64)
    }

    /// Each row, and where its first cell is.
    fn placed_rows(self) -> impl Iterator<Item = (I64Vec3, &'a str)> + Clone {
        let height = self.layer_height;
        let first = move |y| height.map_or(i64vec3(0, y, 0), |rows| i64vec3(0, y % rows, y / rows));
        (0..).zip(self.rows()).map(move |(y, (_, row))| (first(y), row))
    }

    /// Each field, and its place.
    fn placed_fields(self) -> impl Iterator<Item = (I64Vec3, &'a str)> + Clone {
        self.placed_rows().flat_map(move |(first, row)| {
            (0..).zip(self.cells(row)).map(move |(x, field)| (first.with_x(x), field))
        })
    }

    fn runs(self, draft: &Draft, visit: Visit) -> Result<(), PatternError> {
        for (first, row) in self.placed_rows() {
            if self.is_packed {
                (0..).zip(tidy(row).bytes()).for_each(|(x, digit)| {
                    visit(Run::new(first.with_x(x), 1, (digit - b'0').into()))
                });
                continue;
            }
            for (x, field) in (0..).zip(self.cells(row)) {
                let state = value(field).filter(|state| {
                    state.fract() == 0.0 && (0.0..LifeRule::MAX_STATES.into()).contains(state)
                });
                let cause = "this is not a state; write 0 for an empty cell, 1 for a live one, and up to 255 for fading ones";
                let fault = || draft.refuse(field, cause);
                visit(Run::new(first.with_x(x), 1, state.ok_or_else(fault)? as u16));
            }
        }
        Ok(())
    }
}

/// Whether blank lines part the rows of `text` into equal groups.
pub(super) fn has_layers(text: &str) -> bool {
    Sheet::plain(text).find_layer_height().is_some()
}

/// Whether the first row or column of `text` would be taken for headings.
pub(crate) fn seems_numbered(text: &str) -> bool {
    Sheet::of(text, false).numbering != (0, 0)
}

/// Whether `fields` are 0, 1, 2 and so on, or the same from 1.
fn counts_up<'a>(fields: impl Iterator<Item = &'a str> + Clone) -> bool {
    fields.clone().nth(2).is_some()
        && [0, 1].into_iter().any(|first: u32| {
            fields.clone().zip(first..).all(|(field, number)| field.parse() == Ok(number))
        })
}

/// The text of the one board that is read.
fn board<'a>(draft: &mut Draft<'a>) -> Result<&'a str, PatternError> {
    if let Some(second) = draft.lines().filter(|line| line.starts_with("<Channel")).nth(1) {
        let cause = "this is a second channel of Lenia, and only one is supported";
        return Err(draft.refuse(second, cause));
    }
    let headings = draft.lines().filter(|line| generation_in(line).is_some());
    if let Some(last) = headings.clone().last() {
        generation_in(last).map_or(Ok(()), |generation| draft.set_generation(generation))?;
        if headings.count() > 1 {
            draft.notice(Notice::Reading("the file has several boards, and the last was read"));
        }
        return Ok(&draft.text[draft.offset_of(last) + last.len()..]);
    }
    if let Some(second) = Sheet::of(draft.text, false).second_grid() {
        several::cut_at(draft, second);
    }
    if Sheet::of(draft.text, false).find_layer_height().is_none() {
        several::keep_first_rows(draft, |line| {
            is_row(line) && !line.trim_matches(SEPARATORS).is_empty()
        });
    }
    Ok(draft.text)
}

pub(super) fn read(draft: &mut Draft) -> Result<(), PatternError> {
    let has_heading = draft.lines().any(|line| generation_in(line).is_some());
    let mut sheet = Sheet::of(board(draft)?, has_heading);
    if sheet.numbering != (0, 0) {
        draft.notice(Notice::Reading(
            "the first row or column counts upwards, so it was read as headings and not as cells",
        ));
    }
    sheet.layer_height = sheet.find_layer_height();
    if sheet.layer_height.is_some() {
        draft.notice(Notice::Reading(
            "blank lines part the rows evenly, so they were read as the layers of a 3D world",
        ));
        (draft.pattern.boundary, draft.dimensions) = (Boundary::Torus, Dimensions::Three);
    } else if sheet.rows().skip(1).any(|(follows_blank, _)| follows_blank) {
        draft.notice(Notice::Reading("blank lines among the rows were passed over"));
    }
    let is_tag = |line: &str| {
        generation_in(line).is_some() || line.starts_with("<Channel") || line == "</Channel>"
    };
    for line in draft.lines().filter(|line| !is_row(line) && !is_tag(line)) {
        draft.stray(line.trim_end_matches(SEPARATORS))?;
    }
    let mut first_row = sheet.placed_fields().take_while(|(cell, _)| cell.y == 0);
    if first_row.any(|(_, field)| dense::stuff_named(field).is_some()) {
        return dense::read_materials(draft, sheet.placed_fields());
    }
    let is_fraction = |field: &str| {
        field.len() > 1 && value(field).is_some_and(|value| value > 0.0 && value < 1.0)
    };
    if !sheet.is_packed && sheet.placed_fields().any(|(_, field)| is_fraction(field)) {
        return dense::read_values(draft, sheet.placed_fields());
    }
    let mut measure = Measure::default();
    sheet.runs(draft, &mut |run| measure.add(run))?;
    if sheet.rows().next().is_none() {
        return Err(Fault::NoCells.into());
    }

    draft.suit_rule(measure)?;
    draft.pattern.size.get_or_insert(size_near(measure.end, draft.pattern.rule.dimensions()));
    if draft.pattern.rule.dimensions() == Dimensions::Three {
        draft.pattern.boundary = Boundary::Torus;
    }
    draft.set_cells(|draft, visit| sheet.runs(draft, visit), |_, _| I64Vec3::ZERO).map(drop)
}
