//! Finds where in a file an error lies. It runs only after a failure, so good files are parsed once.

use std::ops::Range;

use cellarium_engine::{MaterialFault, WorldError};
use ron::{
    Error,
    error::{Position, SpannedError},
    value::RawValue,
};
use serde::Deserialize;

use super::{formula, options};
use crate::{Fault, PatternError, error::Place};

/// The text of each field that an error can be about.
#[derive(Deserialize)]
#[serde(rename = "Pattern")]
struct Sources<'a> {
    #[serde(borrow)]
    version: Option<&'a RawValue>,
    rule: Option<&'a RawValue>,
    formula: Option<&'a RawValue>,
    table: Option<&'a RawValue>,
    size: Option<&'a RawValue>,
    boundary: Option<&'a RawValue>,
    cells: Option<Vec<&'a RawValue>>,
    start: Option<Vec<&'a RawValue>>,
    materials: Option<Vec<&'a RawValue>>,
    more_materials: Option<Vec<&'a RawValue>>,
}

pub(crate) fn span_of(text: &str, error: &PatternError) -> Option<Range<usize>> {
    let sources = || options().from_str::<Sources>(text).ok();
    let source = match error.place.clone() {
        Place::Nowhere => None,
        Place::Bytes(span) => return Some(span),
        Place::Version => sources()?.version,
        Place::Rule => sources()?.rule,
        Place::Formula(_) => sources()?.formula,
        Place::Table => sources()?.table,
        Place::Size => sources()?.size,
        Place::Boundary => sources()?.boundary,
        Place::Cells(index) => sources()?.cells?.get(index).copied(),
        Place::Start(index) => sources()?.start?.get(index).copied(),
        Place::Material(index) => sources()?.materials?.get(index).copied(),
        Place::MoreMaterial(index) => sources()?.more_materials?.get(index).copied(),
    };
    let source = source?.trim().get_ron();
    let start = source.as_ptr().addr() - text.as_ptr().addr();
    match error.fault() {
        _ if let Place::Formula(span) = &error.place
            && let Some(span) = formula::span_in(source, span.clone()) =>
        {
            Some(start + span.start..start + span.end)
        }
        // Escapes would shift the rule's own positions.
        Fault::Rule(rule) if source.starts_with('"') && !source.contains('\\') => {
            Some(start + 1 + rule.span.start..start + 1 + rule.span.end)
        }
        Fault::World(WorldError::Material(MaterialFault::Unknown { name, .. }))
            if let quoted = format!("{name:?}")
                && let Some(at) = source.find(&quoted) =>
        {
            Some(start + at + 1..start + at + quoted.len() - 1)
        }
        _ => Some(start..start + source.len()),
    }
}

pub(super) fn syntax_error(text: &str, error: &SpannedError) -> PatternError {
    let offset = |Position { line, col }| offset_of(text, line, col);
    let [start, end] = [error.span.start, error.span.end].map(offset);
    // Web pages and word processors put these in, and they look just like what was meant.
    let is_look_alike =
        |c: &char| !c.is_ascii() && (c.is_whitespace() || "“”\u{200b}".contains(*c));
    if let Some(found) = text[end..].chars().next().filter(is_look_alike) {
        return Place::Bytes(end..end + found.len_utf8()).blame(Fault::LookAlike(found));
    }
    let place = Place::Bytes(start.min(end)..end);
    let cause = match &error.code {
        Error::ExpectedAttribute
        | Error::ExpectedNamedStructLike("Pattern")
        | Error::ExpectedDifferentStructName { expected: "Pattern", .. } => {
            return place.blame(Fault::NotRon);
        }
        Error::ExpectedString => "text goes between straight double quotes, as in \"4/4/5/M\"",
        Error::ExpectedArray => "a list goes between square brackets, as in [64, 64, 64]",
        Error::ExpectedIdentifier => "expected a name without quotes, such as Torus or rule",
        other => &other.to_string(),
    };
    place.blame(Fault::Syntax(cause.to_owned()))
}

/// Where a line and a column, each from 1, are in `text`.
pub(crate) fn offset_of(text: &str, line: usize, col: usize) -> usize {
    let line_start: usize =
        text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
    line_start + text[line_start..].chars().take(col - 1).map(char::len_utf8).sum::<usize>()
}
