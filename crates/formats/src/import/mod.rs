//! Reads other programs' files: one module for each format, and what they share.

mod dense;
mod draft;
pub(crate) mod forecast;
mod grid;
mod life;
mod lines;
mod macrocell;
mod mcell;
mod picture;
pub(crate) mod png;
mod rle;
pub(crate) mod vox;

use cellarium_engine::MemoryLimit;

use self::{
    draft::Draft,
    lines::{lines, strip_word},
};
use crate::{
    CreatureList, Fault, Notice, Pattern, PatternError, creatures, error::Place, ron_file,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Ron,
    /// RLE3 too.
    Rle,
    /// Plaintext, and other rows of marks.
    Picture,
    /// Life 1.05 and 1.06.
    Life,
    Macrocell,
    MCell,
    Grid,
    /// Bert Chan's JSON.
    Creatures,
    /// One of Golly's `.rule` files, or of the older `.table` and `.tree`, which hold no name.
    RuleTable,
    /// One of Golly's scripts, which often has patterns among its code.
    Script,
    NotText,
}

impl Format {
    pub(crate) fn of(text: &str) -> Self {
        if text.trim_end_matches('\0').contains('\0') {
            return Self::NotText;
        }
        if creatures::is_list(text) {
            return Self::Creatures;
        }
        let start = text.trim_start();
        let starts_as_ron = ["(", "//", "/*", "#!["].iter().any(|mark| start.starts_with(mark))
            || start.strip_prefix("Pattern").is_some_and(|rest| rest.trim_start().starts_with('('));
        let has_rule_field = || {
            text.match_indices("rule")
                .any(|(at, word)| text[at + word.len()..].trim_start().starts_with(':'))
        };
        if starts_as_ron && has_rule_field() {
            return Self::Ron;
        }
        lines(text)
            .find_map(Self::marked_by)
            .unwrap_or_else(|| if starts_as_ron { Self::Ron } else { Self::likeliest(text) })
    }

    /// The format that `line` announces.
    fn marked_by(line: &str) -> Option<Self> {
        const MARKS: [(&str, Format); 12] = [
            ("[M2]", Format::Macrocell),
            ("#MCell", Format::MCell),
            ("#GAME ", Format::MCell),
            ("#L ", Format::MCell),
            ("#Life 1.0", Format::Life),
            ("@RULE", Format::RuleTable),
            ("n_states:", Format::RuleTable),
            ("num_states=", Format::RuleTable),
            ("#CXRLE", Format::Rle),
            ("local g = golly()", Format::Script),
            ("import golly", Format::Script),
            ("from glife import", Format::Script),
        ];
        let marked = MARKS
            .iter()
            .find(|(mark, _)| strip_word(line, mark).is_some())
            .map(|&(_, format)| format);
        marked
            .or_else(|| rle::header_in(line).map(|_| Self::Rle))
            .or_else(|| life::bracketed_points(line).map(|_| Self::Life))
    }

    /// The format that the most of the text is cells of.
    fn likeliest(text: &str) -> Self {
        let (mut code, mut marks, mut numbers, mut has_blocks) = (0, 0, 0, false);
        for line in lines(text) {
            has_blocks |= strip_word(line, "#P ").is_some();
            if picture::is_row(line) {
                marks += line.len();
            } else if grid::is_row(line) {
                numbers += line.len();
            } else if rle::can_begin(line) {
                code += line.len();
                if line.contains('$') {
                    return Self::Rle;
                }
            }
        }
        match marks.max(numbers) {
            most if code > most => Self::Rle,
            _ if has_blocks || (numbers > marks && life::is_point_list(text)) => Self::Life,
            _ if numbers > marks => Self::Grid,
            _ => Self::Picture,
        }
    }
}

pub(crate) fn read(
    format: Format,
    text: &str,
    limit: MemoryLimit,
    notices: &mut Vec<Notice>,
) -> Result<Pattern, PatternError> {
    let read = match format {
        Format::Ron => return ron_file::read(text, notices),
        Format::Creatures => {
            return match CreatureList::read(text)?.all() {
                [only] => only.pattern(limit),
                all => Err(Place::Nowhere.blame(Fault::Unpicked(all.len()))),
            };
        }
        Format::NotText => return Err(Place::Nowhere.blame(Fault::NotText)),
        Format::Script => {
            return Err(Place::Nowhere.blame(Fault::Line(
                "this is a script for Golly; run it there, and save the pattern as RLE",
            )));
        }
        Format::RuleTable => refuse_table,
        Format::Rle => rle::read,
        Format::Picture => picture::read,
        Format::Life => life::read,
        Format::Macrocell => macrocell::read,
        Format::MCell => mcell::read,
        Format::Grid => grid::read,
    };
    let mut draft = Draft::new(text, limit);
    read(&mut draft)?;
    draft.finish(notices)
}

fn refuse_table(draft: &mut Draft) -> Result<(), PatternError> {
    const CAUSE: &str = "this file is a rule table, and those are not supported";
    Err(match draft.lines().find_map(|line| strip_word(line, "@RULE")) {
        Some(name) => draft.refuse_rule(name, CAUSE),
        None => Place::Nowhere.blame(Fault::Line(CAUSE)),
    })
}
