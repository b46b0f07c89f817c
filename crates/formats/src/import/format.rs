//! Tells a text's format by its content.

use super::{
    apgcode, dblife, grid, joined, json, lenia, life,
    lines::{lines, strip_word},
    lists, picture, rle,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Ron,
    /// RLE3 too.
    Rle,
    /// Plaintext, and other rows of marks.
    Picture,
    /// Life 1.05 and 1.06, and Xlife, which they come from.
    Life,
    Dblife,
    Macrocell,
    MCell,
    Apgcode,
    /// Rows of numbers: a grid, or a list of points.
    Table,
    /// The same, as a program's lists in brackets.
    Lists,
    /// JSON with one of the others in it.
    Json,
    /// One of the others, whose lines have been joined into one.
    Joined,
    /// Bert Chan's JSON.
    Creatures,
    /// The RLE that his program saves.
    LeniaRle,
    /// The line that his web page copies.
    LeniaLine,
    /// One of Golly's `.rule` files, or of the older `.table` and `.tree`, which hold no name.
    RuleTable,
    /// One of Golly's scripts, which often has patterns among its code.
    Script,
    NotText,
}

/// Whether `line` is beyond doubt a piece of RLE.
fn is_rle(line: &str) -> bool {
    rle::header_in(line).is_some() || (line.contains('$') && rle::can_begin(line))
}

impl Format {
    pub(crate) fn of(text: &str) -> Self {
        match Self::of_lines(text) {
            // These have strings of their own, in which `\n` is no end of a line.
            format @ (Self::NotText
            | Self::Ron
            | Self::Json
            | Self::Creatures
            | Self::Script
            | Self::RuleTable) => format,
            _ if joined::is_in(text) => Self::Joined,
            format => format,
        }
    }

    /// The format of `text`, with its lines taken as they stand.
    pub(super) fn of_lines(text: &str) -> Self {
        if text.trim_end_matches('\0').contains('\0') {
            return Self::NotText;
        }
        let (start, is_json) = (text.trim_start(), json::starts(text));
        // A file of finds may have a heading, in quotes, before its first.
        if (is_json || start.starts_with('"'))
            && ["\"params\"", "\"R\""].iter().all(|key| text.contains(key))
        {
            return Self::Creatures;
        }
        if is_json {
            return Self::Json;
        }
        let starts_as_ron = ["(", "//", "/*", "#!["].iter().any(|mark| start.starts_with(mark))
            || start.strip_prefix("Pattern").is_some_and(|rest| rest.trim_start().starts_with('('));
        let has_rule_field =
            || text.split("rule").skip(1).any(|rest| rest.trim_start().starts_with(':'));
        if starts_as_ron && has_rule_field() {
            return Self::Ron;
        }
        match lines(text).find_map(Self::marked_by) {
            // Converters leave the tags of the old format above the code.
            Some(Self::MCell | Self::Life)
                if !life::has_includes(text) && lines(text).any(is_rle) =>
            {
                Self::Rle
            }
            Some(format) => format,
            None if lines(text).any(lists::begins_in) && !lines(text).any(is_rle) => Self::Lists,
            None if starts_as_ron => Self::Ron,
            None => Self::likeliest(text),
        }
    }

    /// The format that `line` announces.
    fn marked_by(line: &str) -> Option<Self> {
        const MARKS: [(&str, Format); 14] = [
            ("[M2]", Format::Macrocell),
            ("#MCell", Format::MCell),
            ("#GAME ", Format::MCell),
            ("#L ", Format::MCell),
            ("#Life 1.0", Format::Life),
            ("@RULE", Format::RuleTable),
            ("@TABLE", Format::RuleTable),
            ("@TREE", Format::RuleTable),
            ("n_states:", Format::RuleTable),
            ("num_states=", Format::RuleTable),
            ("#CXRLE", Format::Rle),
            ("local g = golly()", Format::Script),
            ("import golly", Format::Script),
            ("from glife import", Format::Script),
        ];
        let marked = MARKS.iter().find(|(mark, _)| strip_word(line, mark).is_some());
        let by_header = |header: rle::Header| match header.rule.and_then(lenia::settings_in) {
            Some(_) => Self::LeniaRle,
            None => Self::Rle,
        };
        (marked.map(|&(_, format)| format))
            .or_else(|| life::is_structure(line).then_some(Self::Life))
            .or_else(|| lenia::line_in(line).map(|_| Self::LeniaLine))
            .or_else(|| rle::header_in(line).map(by_header))
    }

    /// The format that the most of the text is cells of.
    fn likeliest(text: &str) -> Self {
        let (mut code, mut marks, mut numbers) = (0, 0, 0);
        let (mut has_sections, mut has_apgcode) = (false, false);
        for line in lines(text) {
            has_sections |= life::is_section(line);
            if picture::is_row(line) {
                marks += line.len();
            } else if grid::is_row(line) {
                numbers += line.len();
            } else if apgcode::is_in(line) {
                has_apgcode = true;
            } else if rle::can_begin(line) {
                code += line.len();
                if line.contains('$') {
                    return Self::Rle;
                }
            }
        }
        match marks.max(numbers) {
            _ if dblife::is_in(text) => Self::Dblife,
            most if code > most => Self::Rle,
            0 if has_apgcode => Self::Apgcode,
            _ if has_sections => Self::Life,
            _ if numbers > marks => Self::Table,
            _ => Self::Picture,
        }
    }
}
