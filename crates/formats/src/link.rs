//! Links: a world in the part of an address after its `#`.
//!
//! That part is a preset's id, `lab/` and an exercise's id, `lab/1.DATA` or `1.PRESET.DATA`. The 1 is the
//! version. `DATA` is an exercise's or a pattern's file, compressed by zlib and written in URL-safe Base64. If there
//! is a `PRESET`, it supplies the name, description, credit, cells and materials that are left out.

use std::io::{self, Read, Write};

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use flate2::{Compression, read::ZlibDecoder, write::ZlibEncoder};

use crate::{Fault, Part, Pattern, PatternError, part::volume_beside_largest, ron_file};

const VERSION: &str = "1";
const LAB: &str = "lab/";
/// The most characters after the `#`. With its address, a link then fits on Windows' command line.
pub const LINK_LIMIT: usize = 32_000;
/// The most bytes that fit in so many characters.
const MOST_PACKED: usize = LINK_LIMIT * 3 / 4;

/// A few characters can draw a large part again and again, and a link opens with no click. So its
/// parts, apart from the largest, have at most this many cells in all.
const MOST_OVERDRAWN: u128 = 1 << 28;

/// What a link leads to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Link {
    Preset(String),
    Lab(String),
    /// An exercise that is not built in, as packed text.
    Exercise(PackedText),
    World(PackedWorld),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PackedWorld {
    /// The id of the preset that it builds on.
    pub base: Option<String>,
    data: PackedText,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PackedText(String);

impl Link {
    /// Whether `text` is meant as a link: an address, or only the `#` and what follows.
    pub fn is_meant_by(text: &str) -> bool {
        let text = without_punctuation(text);
        let has_scheme = text.split_once("://").is_some_and(|(scheme, _)| {
            ["http", "https", "file"].iter().any(|known| scheme.eq_ignore_ascii_case(known))
        });
        // A comment of RLE starts with `#` too, and a pattern's notes may start with an address.
        let is_one_word = |text: &str| !text.contains(char::is_whitespace);
        let is_data = |mark: char| mark.is_ascii_alphanumeric() || "-_.\r\n ".contains(mark);
        match text.split_once("#1.").or(text.split_once("#lab/1.")) {
            Some((address, data))
                if has_scheme && is_one_word(address) && data.chars().all(is_data) =>
            {
                true
            }
            _ => (has_scheme || text.len() > 2 && text.starts_with('#')) && is_one_word(text),
        }
    }

    /// Reads an address, or only the end of one. Mail may have broken it into lines.
    pub fn read(text: &str) -> Result<Self, PatternError> {
        let fragment = without_punctuation(text).split_once('#').map_or("", |(_, after)| after);
        let visible = fragment.chars().filter(|mark| !mark.is_whitespace());
        let fragment: String = visible.take(LINK_LIMIT + 1).collect();
        if fragment.len() > LINK_LIMIT {
            return Err(Fault::LinkTooLong.into());
        }
        Ok(match fragment.splitn(3, '.').collect::<Vec<_>>()[..] {
            [""] => return Err(Fault::LinkToNothing.into()),
            [id] if let Some(id) = id.strip_prefix(LAB) => Self::Lab(id.to_lowercase()),
            [id] => Self::Preset(id.to_lowercase()),
            [kind, data] if kind.strip_prefix(LAB) == Some(VERSION) => {
                Self::Exercise(PackedText(data.to_owned()))
            }
            [VERSION, base, data] => {
                let base = (!base.is_empty()).then(|| base.to_owned());
                Self::World(PackedWorld { base, data: PackedText(data.to_owned()) })
            }
            [version, ..]
                if version != VERSION
                    && let Ok(version) = version.parse() =>
            {
                return Err(Fault::LinkVersion(version).into());
            }
            _ => return Err(Fault::LinkDamaged.into()),
        })
    }

    /// The link to `pattern`, which is shorter the more it has in common with a `base` preset.
    pub fn to(pattern: &Pattern, base: Option<(&str, &Pattern)>) -> Result<Self, PatternError> {
        let spelt = |pattern: &Pattern| {
            let mut pattern = pattern.clone();
            pattern.spell_out().map(|()| pattern).ok()
        };
        if let Some((id, base)) = base
            && spelt(base).as_ref() == Some(pattern)
        {
            return Ok(Self::Preset(id.to_owned()));
        }
        check_overdraw(pattern)?;
        let text = ron_file::abridged(pattern, base.map(|(_, base)| base))?;
        let (base, data) = (base.map(|(id, _)| id.to_owned()), PackedText::of(&text)?);
        Self::World(PackedWorld { base, data }).within_limit()
    }

    /// The link to the exercise whose file is `text`.
    pub fn to_exercise(text: &str) -> Result<Self, PatternError> {
        Self::Exercise(PackedText::of(text)?).within_limit()
    }

    fn within_limit(self) -> Result<Self, PatternError> {
        if self.fragment().len() > LINK_LIMIT { Err(Fault::LinkTooLong.into()) } else { Ok(self) }
    }

    /// What follows the `#`.
    pub fn fragment(&self) -> String {
        match self {
            Self::Preset(id) => id.clone(),
            Self::Lab(id) => format!("{LAB}{id}"),
            Self::Exercise(PackedText(data)) => format!("{LAB}{VERSION}.{data}"),
            Self::World(PackedWorld { base, data: PackedText(data) }) => {
                format!("{VERSION}.{}.{data}", base.as_deref().unwrap_or_default())
            }
        }
    }
}

impl PackedText {
    fn of(text: &str) -> Result<Self, Fault> {
        let packed = compressed(text.as_bytes()).map_err(|_| Fault::LinkTooLong)?;
        Ok(Self(BASE64_URL_SAFE_NO_PAD.encode(packed)))
    }

    /// Zlib gains at most 1,032 to 1, so the text is far within the limit on files.
    pub fn unpack(&self) -> Result<String, PatternError> {
        let packed = BASE64_URL_SAFE_NO_PAD.decode(&self.0).map_err(|_| Fault::LinkDamaged)?;
        let mut text = String::new();
        ZlibDecoder::new(&packed[..]).read_to_string(&mut text).map_err(|_| Fault::LinkDamaged)?;
        Ok(text)
    }
}

impl PackedWorld {
    /// `base` is the pattern of the preset that it names.
    pub fn unpack(&self, base: Option<&Pattern>) -> Result<Pattern, PatternError> {
        let pattern = ron_file::read_abridged(&self.data.unpack()?, base)?;
        check_overdraw(&pattern).map(|()| pattern)
    }
}

fn check_overdraw(pattern: &Pattern) -> Result<(), PatternError> {
    let frame = pattern.frame()?;
    let is_overdrawn = |parts: &Vec<Part>| volume_beside_largest(parts, frame) > MOST_OVERDRAWN;
    match [&pattern.cells, &pattern.start].into_iter().flatten().any(is_overdrawn) {
        true => Err(Fault::LinkOverdrawn.into()),
        false => Ok(()),
    }
}

/// It fails as soon as a link's room is full, however much is left.
fn compressed(bytes: &[u8]) -> io::Result<Vec<u8>> {
    let room = io::Cursor::new(vec![0; MOST_PACKED].into_boxed_slice());
    let mut encoder = ZlibEncoder::new(room, Compression::best());
    encoder.write_all(bytes)?;
    let room = encoder.finish()?;
    Ok(room.get_ref()[..room.position() as usize].to_vec())
}

/// `text` without what a sentence around it may have added.
fn without_punctuation(text: &str) -> &str {
    text.trim().trim_start_matches(['<', '"']).trim_end_matches(['>', '"', '.', ',', ')'])
}
