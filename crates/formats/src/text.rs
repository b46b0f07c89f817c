//! From bytes to text.

use std::ops::Deref;

use crate::{FILE_LIMIT, Fault, Notice, Pattern, PatternError};

/// The text of a file, with `\n` at the ends of its lines.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Text {
    text: String,
    had_bad_bytes: bool,
}

impl Text {
    /// Decodes UTF-8, or UTF-16 that starts with a byte-order mark.
    pub(crate) fn decode(bytes: &[u8]) -> Self {
        let (text, _, had_bad_bytes) = encoding_rs::UTF_8.decode(bytes);
        let text = if text.contains('\r') {
            text.replace("\r\n", "\n").replace('\r', "\n")
        } else {
            text.into_owned()
        };
        Self { text, had_bad_bytes }
    }

    /// `text`, unless it would be too large to read back.
    pub(crate) fn written(text: String) -> Result<Self, PatternError> {
        if text.len() as u64 > FILE_LIMIT {
            return Err(Fault::TooLarge.into());
        }
        Ok(Self { text, had_bad_bytes: false })
    }

    pub(crate) fn read_by(
        &self,
        read: impl FnOnce(&str, &mut Vec<Notice>) -> Result<Pattern, PatternError>,
        notices: &mut Vec<Notice>,
    ) -> Result<Pattern, PatternError> {
        if self.trim().is_empty() {
            return Err(Fault::Empty.into());
        }
        let pattern = read(self, notices)?;
        notices.extend(self.had_bad_bytes.then_some(Notice::NotUnicode));
        Ok(pattern)
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

impl From<Text> for String {
    fn from(text: Text) -> Self {
        text.text
    }
}
