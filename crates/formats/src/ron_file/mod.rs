//! The RON pattern file.

mod formula;
mod locate;
mod schema;

use ron::{Options, extensions::Extensions, ser::PrettyConfig};

pub(crate) use self::locate::{offset_of, span_of};
use self::schema::{Fields, VersionOnly};
use crate::{Fault, Notice, Pattern, PatternError, Tables, error::Place, gzip, text::Text};

/// The format version that this release writes, and the latest that it reads.
pub(crate) const VERSION: u64 = 1;

/// The text of a pattern file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RonFile(pub(crate) Text);

pub(crate) fn options() -> Options {
    Options::default().with_default_extension(Extensions::IMPLICIT_SOME)
}

impl RonFile {
    /// Decodes UTF-8, or UTF-16 that starts with a byte-order mark, gzipped or not.
    pub fn decode(bytes: &[u8]) -> Result<Self, PatternError> {
        Ok(Self(Text::decode(&gzip::unpack(bytes, None)?)))
    }

    /// The file that holds `pattern`, unless it would be too large to read back.
    pub fn of(pattern: &Pattern) -> Result<Self, PatternError> {
        // A table of materials has a line for each, too.
        let depth = if pattern.rule.materials().is_some() { 2 } else { 1 };
        let one_field_a_line = PrettyConfig::new().depth_limit(depth).new_line("\n");
        // A formula or a table is written as it is read, with its lines.
        let has_text = pattern.rule.as_formula().is_some()
            || pattern.rule.as_table().is_some_and(|it| it.text().is_some());
        let style = one_field_a_line.escape_strings(!has_text);
        let text = (options().to_string_pretty(&Fields::of(pattern).indented(), style))
            .map_err(|error| Fault::Syntax(error.to_string()))?;
        Text::written(text + "\n").map(Self)
    }

    pub fn text(&self) -> &str {
        &self.0
    }

    /// The pattern that it holds.
    pub fn pattern(&self, notices: &mut Vec<Notice>) -> Result<Pattern, PatternError> {
        self.0.read_by(|text, notices| read(text, &Tables::default(), notices), notices)
    }
}

pub(crate) fn read(
    text: &str,
    tables: &Tables,
    notices: &mut Vec<Notice>,
) -> Result<Pattern, PatternError> {
    fields_of(text)?.into_pattern(tables, notices)
}

fn fields_of(text: &str) -> Result<Fields, PatternError> {
    let fields = options().from_str::<Fields>(text);
    // A later version explains any field that this release does not know.
    let version = match &fields {
        Ok(fields) => Some(fields.version),
        Err(_) => options().from_str::<VersionOnly>(text).ok().map(|only| only.version),
    };
    if let Some(version) = version.filter(|&version| version != VERSION) {
        return Err(Place::Version.blame(Fault::Version(version)));
    }
    fields.map_err(|error| locate::syntax_error(text, &error))
}

/// The text of `pattern` in a link: one line, without what it has in common with `base`.
pub(crate) fn abridged(pattern: &Pattern, base: Option<&Pattern>) -> Result<String, Fault> {
    let fields = base.map_or_else(|| Fields::of(pattern), |base| Fields::beyond(pattern, base));
    options().to_string(&fields).map_err(|error| Fault::Syntax(error.to_string()))
}

pub(crate) fn read_abridged(text: &str, base: Option<&Pattern>) -> Result<Pattern, PatternError> {
    let fields = base.into_iter().fold(fields_of(text)?, Fields::filled_from);
    fields.into_pattern(&Tables::default(), &mut Vec::new())
}

/// Whether a field can be left out of a file.
pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
