//! From bytes to text.

use std::{
    borrow::Cow,
    io::{self, Read},
    ops::Deref,
};

use flate2::read::MultiGzDecoder;

use crate::{FILE_LIMIT, Fault, Notice, Pattern, PatternError, error::Place};

const GZIP_MARK: [u8; 2] = [0x1f, 0x8b];
/// The bytes that are unpacked at a time.
const PART: u64 = 1 << 18;

/// The text of a file, with `\n` at the ends of its lines.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Text {
    text: String,
    had_bad_bytes: bool,
}

impl Text {
    /// Decodes UTF-8, or UTF-16 that starts with a byte-order mark, gzipped or not.
    pub(crate) fn decode(bytes: &[u8]) -> Result<Self, PatternError> {
        Self::decode_watched(bytes, |_| Ok(()))
    }

    /// As [`decode`](Self::decode). `watch` sees each part of a gzip as it is unpacked, and may refuse the file.
    pub(crate) fn decode_watched(
        bytes: &[u8],
        watch: impl FnMut(&[u8]) -> Result<(), Fault>,
    ) -> Result<Self, PatternError> {
        let bytes = unpacked(bytes, watch).map_err(|fault| Place::Nowhere.blame(fault))?;
        let (text, _, had_bad_bytes) = encoding_rs::UTF_8.decode(&bytes);
        let text = if text.contains('\r') {
            text.replace("\r\n", "\n").replace('\r', "\n")
        } else {
            text.into_owned()
        };
        Ok(Self { text, had_bad_bytes })
    }

    /// `text`, unless it would be too large to read back.
    pub(crate) fn written(text: String) -> Result<Self, PatternError> {
        if text.len() as u64 > FILE_LIMIT {
            return Err(Place::Nowhere.blame(Fault::TooLarge));
        }
        Ok(Self { text, had_bad_bytes: false })
    }

    pub(crate) fn read_by(
        &self,
        read: impl FnOnce(&str, &mut Vec<Notice>) -> Result<Pattern, PatternError>,
        notices: &mut Vec<Notice>,
    ) -> Result<Pattern, PatternError> {
        if self.trim().is_empty() {
            return Err(Place::Nowhere.blame(Fault::Empty));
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

fn unpacked(
    bytes: &[u8],
    mut watch: impl FnMut(&[u8]) -> Result<(), Fault>,
) -> Result<Cow<'_, [u8]>, Fault> {
    if bytes.len() as u64 > FILE_LIMIT {
        return Err(Fault::TooLarge);
    }
    if !bytes.starts_with(&GZIP_MARK) {
        return Ok(bytes.into());
    }
    // The last four bytes give the length. Deflate gains at most 1,032 to 1, so a longer one is damage.
    let claimed = bytes.last_chunk().map_or(0, |&length| u64::from(u32::from_le_bytes(length)));
    if claimed > FILE_LIMIT && claimed <= 1032 * bytes.len() as u64 {
        return Err(Fault::TooLargeOrCutOff);
    }
    // That length can't be trusted, so the bytes are counted before any are kept.
    let damaged = |error: io::Error| Fault::Gzip(error.to_string());
    let stream = || MultiGzDecoder::new(bytes).take(FILE_LIMIT + 1);
    let length = io::copy(&mut stream(), &mut io::sink()).map_err(damaged)?;
    if length > FILE_LIMIT {
        return Err(Fault::TooLarge);
    }
    let mut whole = Vec::new();
    // Decoding makes a second copy.
    whole.try_reserve_exact(2 * length as usize).map_err(|_| Fault::OutOfMemory)?;
    let mut rest = stream();
    while let read @ 1.. = rest.by_ref().take(PART).read_to_end(&mut whole).map_err(damaged)? {
        watch(&whole[whole.len() - read..])?;
    }
    whole.shrink_to_fit();
    Ok(whole.into())
}

impl From<Text> for String {
    fn from(text: Text) -> Self {
        text.text
    }
}
