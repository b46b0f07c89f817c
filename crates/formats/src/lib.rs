//! Pattern files for Cellarium: bytes to a [`Pattern`], a pattern to a world, and back.
//!
//! ```
//! use cellarium_engine::MemoryLimit;
//! use cellarium_formats::PatternFile;
//!
//! let file = PatternFile::decode(b"x = 3, y = 1, rule = Life\n3o!", MemoryLimit::DEFAULT)?;
//! let pattern = file.pattern(MemoryLimit::DEFAULT, &mut Vec::new())?;
//! assert_eq!(pattern.universe(MemoryLimit::DEFAULT)?.population(), 3);
//! # Ok::<(), cellarium_formats::PatternError>(())
//! ```

mod appearance;
mod archive;
mod creatures;
mod error;
mod export;
mod extras;
mod file;
mod form;
mod golly;
mod gzip;
mod import;
mod link;
mod look;
mod model;
mod notice;
mod overrides;
mod part;
mod pattern;
mod presentation;
mod ron_file;
mod slabs;
mod tables;
mod text;

pub use appearance::{Appearance, Axis, ColourBy, Layer, Palette, Slice, Tiles};
pub use cellarium_engine::Colour;
pub use creatures::{Creature, CreatureList};
pub use error::{Fault, PatternError};
pub use export::Export;
pub use file::PatternFile;
pub use form::{
    CHUNK, DrawableLimit, Form, Undrawable, chunk_counts, is_endless, is_quilt, is_rolled,
};
pub use link::{LINK_LIMIT, Link, PackedWorld};
pub use look::{Finish, FinishKind, Floor, Look, NamedLook, Optics, Shape, Sky, Sun};
pub use model::{Layers, Model, ModelFormat};
pub use notice::Notice;
pub use overrides::Overrides;
pub use part::Part;
pub use pattern::Pattern;
pub use presentation::{Ending, Speed, Viewpoint};
pub use ron_file::RonFile;
pub use tables::{RuleFiles, Tables};

/// The most bytes that a pattern file may have, once unpacked.
pub const FILE_LIMIT: u64 = 512 << 20;

/// The keyword of the `iTXt` chunk, ahead of the pixels, in which a PNG carries a [`RonFile`].
pub const PNG_KEYWORD: &str = "Cellarium pattern";
pub use slabs::{Piece, Slabs};
