//! The pattern that rides inside a picture.

use std::io::Cursor;

use png::{Decoder, Limits};

use crate::{FILE_LIMIT, Fault, PNG_KEYWORD};

pub(crate) const MARK: &[u8] = b"\x89PNG";

/// The text of the pattern. The pixels are not read.
pub(crate) fn pattern_text(bytes: &[u8]) -> Result<String, Fault> {
    let damaged = |error: png::DecodingError| Fault::Png(error.to_string());
    let limit = FILE_LIMIT as usize;
    let decoder = Decoder::new_with_limits(Cursor::new(bytes), Limits { bytes: 2 * limit });
    let reader = decoder.read_info().map_err(damaged)?;
    let chunk = reader.info().utf8_text.iter().find(|chunk| chunk.keyword == PNG_KEYWORD);
    let mut chunk = chunk.cloned().ok_or(Fault::Line(
        "this picture has no pattern in it; Cellarium puts one in each picture but a film's frames, and editors, websites and damage can take it out",
    ))?;
    chunk.decompress_text_with_limit(limit).map_err(damaged)?;
    chunk.get_text().map_err(damaged)
}
