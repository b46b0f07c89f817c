//! Pattern files for Cellarium: bytes to a [`Pattern`], a pattern to a world, and back.
//!
//! ```
//! use cellarium_engine::MemoryLimit;
//! use cellarium_formats::RonFile;
//!
//! let file = RonFile::decode(br#"(rule: "Life", cells: [Rows(rows: ["OOO"])])"#)?;
//! let pattern = file.pattern(&mut Vec::new())?;
//! assert_eq!(pattern.world(MemoryLimit::DEFAULT)?.cells().population(), 3);
//! # Ok::<(), cellarium_formats::PatternError>(())
//! ```

mod appearance;
mod error;
mod overrides;
mod part;
mod pattern;
mod presentation;
mod ron_file;

pub use appearance::{Appearance, Axis, Colour, ColourBy, Palette, Slice, Tiles};
pub use error::{Fault, Notice, PatternError};
pub use overrides::Overrides;
pub use part::Part;
pub use pattern::Pattern;
pub use presentation::{Ending, Speed, Viewpoint};
pub use ron_file::RonFile;

/// The most bytes that a pattern file may have.
pub const FILE_LIMIT: u64 = 512 << 20;
