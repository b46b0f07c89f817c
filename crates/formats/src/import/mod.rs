//! Reads other programs' files: one module for each format, and what they share.

mod apgcode;
mod birth_on_0;
mod dblife;
mod dense;
mod draft;
mod format;
pub(crate) mod grid;
mod header;
mod joined;
pub(crate) mod json;
mod json_fields;
mod json_world;
mod lenia;
mod life;
mod lines;
mod lists;
mod macrocell;
mod mcell;
mod picture;
pub(crate) mod png;
pub(crate) mod points;
pub(crate) mod rle;
mod rle3;
pub(crate) mod rule_file;
mod rule_line;
mod several;
pub(crate) mod vox;

use cellarium_engine::{MemoryLimit, Rule};

pub(crate) use self::format::Format;
use self::{
    draft::Draft,
    points::{Brackets, Table},
};
use crate::{CreatureList, Fault, Notice, Pattern, PatternError, Tables, ron_file};

pub(crate) fn read(
    format: Format,
    text: &str,
    tables: &Tables,
    limit: MemoryLimit,
    notices: &mut Vec<Notice>,
) -> Result<Pattern, PatternError> {
    let Some([cells, rule]) = rule_file::split(format, text) else {
        return read_alone(format, text, tables, limit, notices);
    };
    let tables = Tables { carried: Some(rule_file::read(text, rule, None)?), ..tables.clone() };
    let format = if format == Format::RuleTable { Format::Rle } else { format };
    read_alone(format, &text[cells.clone()], &tables, limit, notices)
        .map_err(|error| error.moved(cells.start))
}

/// Reads a text that is a pattern or a rule, and not both.
fn read_alone(
    format: Format,
    text: &str,
    tables: &Tables,
    limit: MemoryLimit,
    notices: &mut Vec<Notice>,
) -> Result<Pattern, PatternError> {
    let read = match format {
        Format::Ron => return ron_file::read(text, tables, notices),
        Format::Creatures => {
            return match CreatureList::read(text)?.all() {
                [only] => only.pattern(limit),
                all => Err(Fault::Unpicked(all.len()).into()),
            };
        }
        Format::LeniaRle => return lenia::read_rle(text, limit),
        Format::LeniaLine => return lenia::read_line(text, limit, notices),
        Format::Joined => {
            notices.push(joined::NOTICE);
            let parted = joined::parted(text);
            return read(Format::of_lines(&parted), &parted, tables, limit, notices);
        }
        Format::Json => return json::read(text, tables, limit, notices),
        Format::Lists => return lists::read(text, limit, notices),
        Format::NotText => return Err(Fault::NotText.into()),
        Format::Script => {
            let cause = "this is a script for Golly; run it there, and save the pattern as RLE";
            return Err(Fault::Line(cause).into());
        }
        Format::RuleTable => {
            let stem = tables.pattern.and_then(|path| path.file_stem()?.to_str());
            return Ok(Pattern::new(Rule::Table(rule_file::read(text, 0..text.len(), stem)?)));
        }
        Format::Rle => rle::read,
        Format::Picture => picture::read,
        Format::Life => life::read,
        Format::Dblife => dblife::read,
        Format::Macrocell => macrocell::read,
        Format::MCell => mcell::read,
        Format::Apgcode => apgcode::read,
        Format::Table => |draft: &mut Draft| read_table(draft, Brackets::None),
    };
    let mut draft = Draft::new(text, limit);
    draft.tables = tables.clone();
    read(&mut draft)?;
    draft.finish(format, notices)
}

fn read_table(draft: &mut Draft, brackets: Brackets) -> Result<(), PatternError> {
    match Table::of(draft.text, brackets) {
        Table::Points(columns) => points::read(draft, columns),
        Table::NarrowGrid => {
            draft.notice(Notice::Reading(
                "the rows of two or three numbers were read as a grid; if they are points, put `x,y` or `x,y,z` above them",
            ));
            grid::read(draft)
        }
        Table::Grid => grid::read(draft),
    }
}
