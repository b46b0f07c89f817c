//! The RON pattern file.

mod locate;
mod schema;

use std::ops::Range;

use ron::{Options, extensions::Extensions, ser::PrettyConfig};

use self::schema::{Fields, VersionOnly};
use crate::{FILE_LIMIT, Fault, Notice, Pattern, PatternError, error::Place};

/// The format version that this release writes, and the latest that it reads.
pub(crate) const VERSION: u64 = 1;

/// The text of a pattern file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RonFile {
    text: String,
    had_bad_bytes: bool,
}

fn options() -> Options {
    Options::default().with_default_extension(Extensions::IMPLICIT_SOME)
}

impl RonFile {
    /// Decodes UTF-8, or UTF-16 that starts with a byte-order mark.
    pub fn decode(bytes: &[u8]) -> Result<Self, PatternError> {
        if bytes.len() as u64 > FILE_LIMIT {
            return Err(Place::Nowhere.blame(Fault::TooLarge));
        }
        let (text, _, had_bad_bytes) = encoding_rs::UTF_8.decode(bytes);
        Ok(Self { text: text.replace("\r\n", "\n").replace('\r', "\n"), had_bad_bytes })
    }

    /// The file that holds `pattern`, unless it would be too large to read back.
    pub fn of(pattern: &Pattern) -> Result<Self, PatternError> {
        let one_field_a_line = PrettyConfig::new().depth_limit(1).new_line("\n");
        let text = (options().to_string_pretty(&Fields::of(pattern), one_field_a_line))
            .map_err(|error| Place::Nowhere.blame(Fault::Syntax(error.to_string())))?;
        if text.len() as u64 >= FILE_LIMIT {
            return Err(Place::Nowhere.blame(Fault::TooLarge));
        }
        Ok(Self { text: text + "\n", had_bad_bytes: false })
    }

    /// The text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The pattern that it holds.
    pub fn pattern(&self, notices: &mut Vec<Notice>) -> Result<Pattern, PatternError> {
        if self.text.trim().is_empty() {
            return Err(Place::Nowhere.blame(Fault::Empty));
        }
        let fields = options().from_str::<Fields>(&self.text);
        // A later version explains any field that this release does not know.
        let version = match &fields {
            Ok(fields) => Some(fields.version),
            Err(_) => options().from_str::<VersionOnly>(&self.text).ok().map(|only| only.version),
        };
        if let Some(version) = version.filter(|&version| version != VERSION) {
            return Err(Place::Version.blame(Fault::Version(version)));
        }
        let pattern = fields
            .map_err(|error| locate::syntax_error(&self.text, &error))?
            .into_pattern(notices)?;
        notices.extend(self.had_bad_bytes.then_some(Notice::NotUnicode));
        Ok(pattern)
    }

    /// The bytes of the text that `error` is about, if it is about some.
    pub fn locate(&self, error: &PatternError) -> Option<Range<usize>> {
        locate::span_of(&self.text, error)
    }
}

/// Whether a field can be left out of a file.
pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
