//! JSON with one pattern in it. That is written out as text, and read as such text always is.

use cellarium_engine::MemoryLimit;
use serde_json::{Deserializer, Map, Value};

use super::{
    Format, apgcode, grid,
    json_fields::{Field, Fields, plain},
    json_world::{self, Sides},
    lines::{lines, offset_in},
    picture,
    points::{self, Columns},
    rle, several,
};
use crate::{Fault, Notice, Pattern, PatternError, Tables, error::Place, ron_file::offset_of};

/// Keys that say what their list is, in lower case and with only their letters.
const POINTS: [&str; 8] =
    ["points", "coords", "coordinates", "positions", "alive", "live", "livecells", "alivecells"];
const GRIDS: [&str; 4] = ["grid", "board", "matrix", "rows"];

/// Those of the name, the credit and the description.
const LABELS: [[&str; 2]; 3] =
    [["name", "title"], ["author", "credit"], ["description", "comment"]];

/// `text` without the marks of a forum or a chat around it.
fn unwrapped(text: &str) -> &str {
    let mut written = lines(text).filter(|line| !line.is_empty());
    let first = written.next().unwrap_or(&text[..0]);
    let last = written.last().unwrap_or(first);
    &text[offset_in(text, first)..offset_in(text, last) + last.len()]
}

/// Whether `text` starts as an object does, or a list of objects or of strings.
pub(super) fn starts(text: &str) -> bool {
    let Some(first) = lines(text).find(|line| !line.is_empty()) else { return false };
    let start = &text[offset_in(text, first)..];
    let item = start.strip_prefix('[').unwrap_or(start).trim_start();
    let is_rows = || {
        start.starts_with('[')
            && item.starts_with('"')
            && !item.contains(['[', '{'])
            && lines(text).filter(|line| line.contains(']')).count() == 1
    };
    item.strip_prefix('{').is_some_and(|fields| fields.trim_start().starts_with('"')) || is_rows()
}

/// Each value in `text`. Lenia's program puts a comma after each that it copies or finds.
pub(crate) fn values(text: &str) -> Result<Vec<Value>, PatternError> {
    let (mut rest, mut values) = (unwrapped(text), Vec::new());
    loop {
        let mut stream = Deserializer::from_str(rest).into_iter();
        let Some(value) = stream.next() else { return Ok(values) };
        values.push(value.map_err(|error| {
            let within = offset_of(rest, error.line(), 1) + error.column().saturating_sub(1);
            let at = text.floor_char_boundary(offset_in(text, rest) + within);
            let cause = if error.is_eof() { "the JSON is cut short" } else { "this is not JSON" };
            Place::Bytes(at..at).blame(Fault::Syntax(format!("{cause}: {error}")))
        })?);
        rest = rest[stream.byte_offset()..]
            .trim_start_matches(|c: char| ",;".contains(c) || c.is_whitespace());
    }
}

fn joined<'a>(values: impl IntoIterator<Item = &'a Value>, between: &str) -> String {
    values.into_iter().map(plain).collect::<Vec<_>>().join(between)
}

fn is_column(value: &Value) -> bool {
    value.is_number() || value.is_boolean()
}

/// Points such as `{"x": 1, "y": 0}`, as rows under their headings.
fn headed_rows(first: &Map<String, Value>, points: &[Value]) -> Option<String> {
    let keys = || first.iter().filter(|(_, value)| is_column(value)).map(|(key, _)| key.as_str());
    let headings = keys().collect::<Vec<_>>().join(",");
    Columns::headed(&headings)?;
    let rows = points.iter().map(|point| joined(keys().map(|key| &point[key]), ",") + "\n");
    Some(format!("{headings}\n{}", rows.collect::<String>()))
}

/// The cells in `value` as text, if it has any. A flat list has rows of the width in `sides`.
fn cells_in(key: &str, value: &Value, sides: Sides) -> Option<String> {
    let [width, height, _] = sides.map(|side| side.and_then(|side| usize::try_from(side).ok()));
    let is_cells = |line: &str| {
        picture::is_row(line)
            || grid::is_row(line)
            || rle::can_begin(line)
            || rle::header_in(line).is_some()
            || apgcode::is_in(line)
    };
    let items = match value {
        Value::String(text) => {
            if LABELS.as_flattened().contains(&key) {
                return None;
            }
            let is_rows = lines(text).filter(|line| is_cells(line)).count() > 1;
            let is_code = lines(text).any(|line| rle::can_begin(line) && line.ends_with('!'));
            return (is_rows || is_code || apgcode::is_in(text)).then(|| text.clone());
        }
        value => value.as_array()?,
    };
    match items.first()? {
        Value::Array(first) => {
            let heading = match first.len() {
                2 if POINTS.contains(&key) => "x,y",
                3 if POINTS.contains(&key) => "x,y,z",
                _ if GRIDS.contains(&key) => "Generation 0:",
                length if (width, height) == (Some(length), Some(items.len())) => "Generation 0:",
                _ => "",
            };
            Some(format!("{heading}\n{}", value.to_string().replace("null", "0")))
        }
        Value::Object(first) => headed_rows(first, items),
        Value::String(_) => {
            let is_row =
                |row: &Value| row.as_str().is_some_and(|row| row.is_empty() || is_cells(row));
            items.iter().all(is_row).then(|| joined(items, "\n"))
        }
        _ => {
            let width =
                width.filter(|&width| items.len() > 3 && items.len().is_multiple_of(width))?;
            let rows = items.chunks(width).map(|row| joined(row, ",") + "\n");
            let is_grid = ["cells", "data"].contains(&key) || GRIDS.contains(&key);
            is_grid.then(|| format!("Generation 0:\n{}", rows.collect::<String>()))
        }
    }
}

pub(super) fn read(
    text: &str,
    tables: &Tables,
    limit: MemoryLimit,
    notices: &mut Vec<Notice>,
) -> Result<Pattern, PatternError> {
    let mut values = values(text)?;
    if let [Value::Array(items)] = &mut values[..]
        && let Some(Value::Object(first)) = items.first()
        && headed_rows(first, &[]).is_none()
    {
        values = std::mem::take(items);
    }
    let fields = Fields::of(values.first().unwrap_or(&Value::Null));
    let sides = json_world::sides(&fields);
    let mut found =
        fields.iter().filter_map(|field| Some((field, cells_in(&field.key, field.value, sides)?)));
    let (holder, cells) = found.next().ok_or(Fault::Line(
        "this JSON has no cells: no grid, list of points, rows or RLE, nor a Lenia creature's `params`",
    ))?;
    if let Some((other, _)) = found.next() {
        let [key, other] = [holder, other].map(Field::quoted);
        let cause =
            format!("this JSON has cells under both {key} and {other}; keep only one of them");
        return Err(Fault::Syntax(cause).into());
    }
    let counts = |field: &Field| joined(field.take().as_array().into_iter().flatten(), ",");
    let birth = fields.find(&["birth", "born", "b"], Value::is_array);
    let survival = fields.find(&["survival", "survive", "s"], Value::is_array);
    let named = fields.find(&["rule", "rules", "rulestring"], |rule| !rule.is_null());
    let rule = match (named, birth, survival) {
        (Some(rule), ..) if rule.value.is_string() => {
            format!("rule = {}\n", plain(rule.take()).replace('\n', " "))
        }
        (_, Some(birth), Some(survival)) => {
            format!("rule = B{}/S{}\n", counts(birth), counts(survival))
        }
        (None, None, None) => String::new(),
        _ => {
            let cause = "this JSON's rule is neither a text such as \"B3/S23\" nor lists of `birth` and `survival`";
            return Err(Fault::Line(cause).into());
        }
    };
    let inner = rule + &cells;
    let format = Format::of_lines(&inner);
    if let Format::Json | Format::Ron = format {
        return Err(Fault::NoCells.into());
    }
    let unplaced = |error| PatternError { place: Place::Nowhere, ..error };
    let mut pattern = super::read(format, &inner, tables, limit, notices).map_err(unplaced)?;
    json_world::apply(&fields, sides, &mut pattern, notices).map_err(unplaced)?;
    let labels = [&mut pattern.name, &mut pattern.credit, &mut pattern.description];
    for (keys, kept) in LABELS.iter().zip(labels) {
        fields.find(keys, Value::is_string).into_iter().for_each(|text| *kept = plain(text.take()));
    }
    let generation = fields.find(&["generation"], Value::is_u64).map(Field::take);
    pattern.generation = generation.and_then(Value::as_u64).unwrap_or(pattern.generation);
    let first_point = holder.take()[0].as_object().into_iter().flatten();
    let unread = first_point.filter(|(key, value)| !(points::is_heading(key) && is_column(value)));
    notices.extend(fields.passed_over(unread.map(|(key, _)| key.as_str())));
    notices.extend((values.len() > 1).then_some(several::NOTICE));
    Ok(pattern)
}
