//! The text of a formula in a file, where it is indented to suit the fields around it.

use std::ops::Range;

use cellarium_engine::{Dimensions, FormulaError, FormulaRule};

const INDENT: &str = "        ";

/// The formula that is `written` in a file. An error is about the text as it stands there.
pub(super) fn read(written: &str, dimensions: Dimensions) -> Result<FormulaRule, FormulaError> {
    let tidy = textwrap::dedent(&written.replace("\r\n", "\n"));
    let tidy = tidy.trim_start_matches('\n').trim_end();
    FormulaRule::read(tidy, dimensions)
        .map_err(|error| FormulaRule::read(written, dimensions).err().unwrap_or(error))
}

/// `text` on lines of its own, between those of its field.
pub(super) fn indented(text: &str) -> String {
    format!("\n{}\n    ", textwrap::indent(text.trim_end(), INDENT))
}

/// Where `span` of a string's value is in its `source`, which has its quotes and any escapes.
pub(super) fn span_in(source: &str, span: Range<usize>) -> Option<Range<usize>> {
    let first = source.find('"')? + 1;
    let place = |wanted: usize| {
        let (mut at, mut decoded) = (first, 0);
        while decoded < wanted {
            let mut rest = source.get(at..)?.chars();
            let (written, meant) = match (rest.next()?, rest.next()) {
                ('\\', Some('x' | 'u' | '\n' | '\r')) if first == 1 => return None,
                ('\\', _) if first == 1 => (2, 1),
                (plain, _) => (plain.len_utf8(), plain.len_utf8()),
            };
            (at, decoded) = (at + written, decoded + meant);
        }
        Some(at)
    };
    Some(place(span.start)?..place(span.end)?)
}
