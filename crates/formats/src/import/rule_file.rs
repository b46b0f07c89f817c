//! Golly's rule files, alone or in the text of a pattern.

use std::ops::Range;

use cellarium_engine::{TableError, TableRule};

use super::{
    Format,
    lines::{lines, offset_in, strip_word},
    rle,
};
use crate::{Fault, PatternError, error::Place};

/// The rule in `text`, called `name`, or else what it calls itself.
pub(crate) fn parse(text: &str, name: Option<&str>) -> Result<TableRule, TableError> {
    let tidy: String = lines(text).flat_map(|line| [line, "\n"]).collect();
    TableRule::read(&tidy, name.or(TableRule::name_in(&tidy)).unwrap_or_default())
}

/// The rule in `part` of `text`. One of the older kinds, which have no name of their own, is called `stem`.
pub(super) fn read(
    text: &str,
    part: Range<usize>,
    stem: Option<&str>,
) -> Result<TableRule, PatternError> {
    let own = &text[part];
    parse(own, stem.filter(|_| heading_in(own).is_none())).map_err(|TableError { line, fault }| {
        let place = lines(own)
            .nth(line)
            .map(|line| offset_in(text, line)..offset_in(text, line) + line.len());
        place.map_or(Place::Nowhere, Place::Bytes).blame(Fault::Table(fault))
    })
}

fn heading_in(text: &str) -> Option<&str> {
    lines(text).find(|line| strip_word(line, "@RULE").is_some())
}

/// Where the cells are and where their rule is, if `text` has both. Forums put either first.
pub(crate) fn split(format: Format, text: &str) -> Option<[Range<usize>; 2]> {
    let start_of = |line| text[..offset_in(text, line)].rfind('\n').map_or(0, |end| end + 1);
    match format {
        Format::Rle | Format::Macrocell if text.contains('@') => {
            let rule = start_of(heading_in(text)?);
            Some([0..rule, rule..text.len()])
        }
        Format::RuleTable => {
            // A pattern in the description at the top is only an example.
            let law = lines(text)
                .find(|it| ["@TABLE", "@TREE"].iter().any(|mark| strip_word(it, mark).is_some()))?;
            let below = &text[offset_in(text, law)..];
            let header = lines(below)
                .find(|line| rle::header_in(line).is_some_and(|it| it.rule.is_some()))?;
            let above = text[..start_of(header)].lines().rev();
            let notes =
                above.take_while(|line| ["#C", "#N", "#O"].iter().any(|tag| line.starts_with(tag)));
            let cells = start_of(notes.last().unwrap_or(header));
            Some([cells..text.len(), 0..cells])
        }
        _ => None,
    }
}
