//! A pattern file in any format.

use std::{ops::Range, path::PathBuf};

use cellarium_engine::MemoryLimit;

use crate::{
    CreatureList, Notice, Pattern, PatternError, RonFile, Tables,
    archive::{self, Unpacked},
    error::Place,
    gzip,
    import::{self, Format, png, vox},
    ron_file,
    text::Text,
};

/// A pattern file. Its content decides its format.
#[derive(Clone, Debug, PartialEq)]
pub struct PatternFile {
    text: Text,
    format: Format,
    /// The bytes of a MagicaVoxel file, which has no text.
    voxels: Option<Vec<u8>>,
    zipped: Option<Zipped>,
}

/// What came with a pattern out of a zip file.
#[derive(Clone, Debug, PartialEq)]
struct Zipped {
    name: PathBuf,
    rules: Vec<(PathBuf, Vec<u8>)>,
    choices: Vec<PathBuf>,
}

impl PatternFile {
    /// Takes a PNG with a pattern in it, a `.vox`, or text: UTF-8, or UTF-16 that starts with a
    /// byte-order mark, gzipped or not. Gzipped RLE whose cells are past `limit` is refused without
    /// being unpacked whole. Of a zip file, it takes the first pattern.
    pub fn decode(bytes: &[u8], limit: MemoryLimit) -> Result<Self, PatternError> {
        Self::decode_choosing(bytes, None, limit)
    }

    /// The same, but of a zip file it takes the pattern that has the name or the number `choice`.
    pub fn decode_choosing(
        bytes: &[u8],
        choice: Option<&str>,
        limit: MemoryLimit,
    ) -> Result<Self, PatternError> {
        if !bytes.starts_with(archive::MARK) {
            return Self::decode_one(bytes, limit);
        }
        let Unpacked { name, pattern, rules, choices } = archive::unpack(bytes, choice)?;
        Ok(Self {
            zipped: Some(Zipped { name, rules, choices }),
            ..Self::decode_one(&pattern, limit)?
        })
    }

    fn decode_one(bytes: &[u8], limit: MemoryLimit) -> Result<Self, PatternError> {
        // A comment could start with these letters too, but a version number has zeros in it.
        let is_vox = bytes.starts_with(vox::MARK) && bytes.get(7) == Some(&0);
        let text = if is_vox {
            Text::decode(&[])
        } else if bytes.starts_with(png::MARK) {
            Text::decode(&png::pattern_text(bytes)?)
        } else {
            Text::decode(&gzip::unpack(bytes, Some(limit))?)
        };
        Ok(Self {
            format: Format::of(&text),
            text,
            voxels: is_vox.then(|| bytes.to_vec()),
            zipped: None,
        })
    }

    /// The text, which is empty for a `.vox`.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether it is JSON, an apgcode or Lenia's own text, any of which is one line that can look like a rule.
    pub fn is_one_line_format(&self) -> bool {
        matches!(
            self.format,
            Format::Json | Format::Creatures | Format::Apgcode | Format::LeniaLine
        )
    }

    /// Its name within a zip file, if it came from one.
    pub fn name_in_zip(&self) -> Option<&std::path::Path> {
        self.zipped.as_ref().map(|zipped| &*zipped.name)
    }

    /// The patterns of its zip file, if there are several and none was chosen.
    pub fn choices_in_zip(&self) -> &[PathBuf] {
        self.zipped.as_ref().map_or(&[], |zipped| &zipped.choices)
    }

    /// Whether it is a rule's table or tree, with no cells.
    pub fn is_rule_alone(&self) -> bool {
        self.format == Format::RuleTable
            && import::rule_file::split(self.format, &self.text).is_none()
    }

    /// The pattern that it holds, if its rule is built in or comes with it.
    pub fn pattern(
        &self,
        limit: MemoryLimit,
        notices: &mut Vec<Notice>,
    ) -> Result<Pattern, PatternError> {
        self.pattern_among(&Tables::default(), limit, notices)
    }

    /// The pattern that it holds, whose rule may be one of `tables`. Cells past `limit` are refused before they are allocated.
    pub fn pattern_among(
        &self,
        tables: &Tables,
        limit: MemoryLimit,
        notices: &mut Vec<Notice>,
    ) -> Result<Pattern, PatternError> {
        let mut tables = tables.clone();
        if let Some(zipped) = &self.zipped {
            notices.extend(
                (!zipped.choices.is_empty()).then_some(Notice::Zipped(zipped.choices.len())),
            );
            tables.packed = &zipped.rules;
            tables.pattern = if self.is_rule_alone() { Some(&zipped.name) } else { tables.pattern };
        }
        if let Some(bytes) = &self.voxels {
            return vox::read(bytes, limit, notices);
        }
        self.text.read_by(
            |text, notices| import::read(self.format, text, &tables, limit, notices),
            notices,
        )
    }

    /// Its creatures, if it is a list of them.
    pub fn creatures(&self) -> Result<Option<CreatureList>, PatternError> {
        (self.format == Format::Creatures).then(|| CreatureList::read(&self.text)).transpose()
    }

    /// The bytes of the text that `error` is about, if it is about some.
    pub fn locate(&self, error: &PatternError) -> Option<Range<usize>> {
        match (&error.place, self.format) {
            _ if self.voxels.is_some() => None,
            (_, Format::Ron) => ron_file::span_of(&self.text, error),
            (Place::Bytes(span), _) => Some(span.clone()),
            _ => None,
        }
    }
}

impl From<RonFile> for PatternFile {
    fn from(RonFile(text): RonFile) -> Self {
        Self { text, format: Format::Ron, voxels: None, zipped: None }
    }
}
