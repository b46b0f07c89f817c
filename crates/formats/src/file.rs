//! A pattern file in any format.

use std::ops::Range;

use cellarium_engine::MemoryLimit;

use crate::{
    CreatureList, Notice, Pattern, PatternError, RonFile,
    error::Place,
    import::{self, Format},
    ron_file,
    text::Text,
};

/// The text of a pattern file. Its content decides its format.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PatternFile {
    text: Text,
    format: Format,
}

impl PatternFile {
    /// Decodes UTF-8, or UTF-16 that starts with a byte-order mark, gzipped or not.
    pub fn decode(bytes: &[u8]) -> Result<Self, PatternError> {
        let text = Text::decode(bytes)?;
        Ok(Self { format: Format::of(&text), text })
    }

    /// The text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The pattern that it holds. Cells past `limit` are refused before they are allocated.
    pub fn pattern(
        &self,
        limit: MemoryLimit,
        notices: &mut Vec<Notice>,
    ) -> Result<Pattern, PatternError> {
        self.text.read_by(|text, notices| import::read(self.format, text, limit, notices), notices)
    }

    /// Its creatures, if it is a list of them.
    pub fn creatures(&self) -> Result<Option<CreatureList>, PatternError> {
        (self.format == Format::Creatures).then(|| CreatureList::read(&self.text)).transpose()
    }

    /// The bytes of the text that `error` is about, if it is about some.
    pub fn locate(&self, error: &PatternError) -> Option<Range<usize>> {
        match (&error.place, self.format) {
            (_, Format::Ron) => ron_file::span_of(&self.text, error),
            (Place::Bytes(span), _) => Some(span.clone()),
            _ => None,
        }
    }
}

impl From<RonFile> for PatternFile {
    fn from(RonFile(text): RonFile) -> Self {
        Self { text, format: Format::Ron }
    }
}
