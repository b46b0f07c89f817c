//! What can be wrong with a pattern.

use std::ops::Range;

use cellarium_engine::{
    FormulaError, FormulaFault, RuleError, Size, SizeError, TableFault, WorldError,
};

use crate::{FILE_LIMIT, LINK_LIMIT, ron_file::VERSION};

/// A pattern that can't be read, built or written. [`PatternFile::locate`](crate::PatternFile::locate)
/// finds its place in the file.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{fault}")]
pub struct PatternError {
    pub(crate) place: Place,
    pub(crate) fault: Box<Fault>,
}

impl PatternError {
    /// What is wrong.
    pub fn fault(&self) -> &Fault {
        &self.fault
    }

    /// The same error, in a text that has so many more bytes before it.
    pub(crate) fn moved(self, by: usize) -> Self {
        let Place::Bytes(span) = self.place else { return self };
        Self { place: Place::Bytes(span.start + by..span.end + by), ..self }
    }

    pub(crate) fn in_formula(FormulaError { span, fault }: FormulaError) -> Self {
        Place::Formula(span).blame(fault)
    }
}

/// A fault that is about no one place in the file.
impl<F: Into<Fault>> From<F> for PatternError {
    fn from(fault: F) -> Self {
        Place::Nowhere.blame(fault)
    }
}

/// The part of a file that an error is about.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Place {
    Nowhere,
    Bytes(Range<usize>),
    Version,
    Rule,
    /// These bytes of the formula.
    Formula(Range<usize>),
    Table,
    Size,
    Boundary,
    Cells(usize),
    Start(usize),
    Material(usize),
    MoreMaterial(usize),
}

impl Place {
    pub(crate) fn blame(self, fault: impl Into<Fault>) -> PatternError {
        PatternError { place: self, fault: Box::new(fault.into()) }
    }
}

/// What is wrong with a pattern.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Fault {
    /// There is nothing in the file.
    #[error("the file is empty; the shortest pattern is (rule: \"4/4/5/M\")")]
    Empty,
    /// More than [`FILE_LIMIT`] bytes.
    #[error("the file is past the limit of {} MiB", FILE_LIMIT >> 20)]
    TooLarge,
    /// Some other kind of file.
    #[error("this is not a RON pattern, which starts with `(`, as in (rule: \"4/4/5/M\")")]
    NotRon,
    /// Text that is not RON, or a field or value that a pattern can't have.
    #[error("{0}")]
    Syntax(String),
    /// A curly quote or a special space.
    #[error("U+{:04X} is a curly quote or a special space; retype it as a plain one", u32::from(*.0))]
    LookAlike(char),
    /// A format version that this release does not know.
    #[error(
        "the file is version {0}, and this release reads version {VERSION}; a newer Cellarium may open it"
    )]
    Version(u64),
    /// The rule's text is wrong.
    #[error(transparent)]
    Rule(#[from] RuleError),
    /// A formula is wrong, or something names what it lacks.
    #[error(transparent)]
    Formula(#[from] FormulaFault),
    /// A line of a rule's table or tree is wrong.
    #[error(transparent)]
    Table(TableFault),
    /// A slider that `--set` can't move.
    #[error(transparent)]
    Setting(FormulaFault),
    /// A size is wrong.
    #[error(transparent)]
    Size(#[from] SizeError),
    /// The world can't be made.
    #[error(transparent)]
    World(#[from] WorldError),
    /// A part reaches outside the world.
    #[error("these cells do not fit in the {size} world; they need {needed}")]
    DoesNotFit {
        /// The size of the world.
        size: Size,
        /// A size that would hold the part.
        needed: Size,
    },
    /// A part with depth in a flat world.
    #[error(
        "these cells are 3D, but the world is 2D; give a 3D rule, such as 4/4/5/M, and a 3D size"
    )]
    NotFlat,
    /// A character of `Rows` that is not a cell.
    #[error(
        "row {row} has {found:?}; write `.` for an empty cell and `O` for a live one, or among elements give a `key`"
    )]
    RowCharacter {
        /// The row, from 1.
        row: usize,
        found: char,
    },
    /// A mark that a part's `key` does not have.
    #[error("the key has no material for {0:?}; add it there, or write `.` for an empty cell")]
    NotInKey(char),
    /// A character that RLE does not use.
    #[error(
        "the RLE has {found:?} at character {position}; it takes counts, b, o, state letters, $, / and !"
    )]
    RleCharacter {
        /// The character's position, from 1.
        position: usize,
        found: char,
    },
    /// RLE that ends in a count, or half of a state.
    #[error("the RLE breaks off after a count or in the middle of a state")]
    RleUnfinished,
    /// A state above the rule's last.
    #[error(
        "a cell has state {state}, but the rule's states are 0 to {last}; use a rule with more states"
    )]
    State {
        state: u16,
        /// The rule's last state.
        last: u16,
    },
    /// `Packed` data that does not unpack to its size.
    #[error("the packed cells are damaged: {0}")]
    Damaged(String),
    /// A place below 0 in a finite world.
    #[error(
        "a cell at {0} does not fit in a finite world, whose places count from 0 at the corner; use a larger grid, or open space"
    )]
    BeforeCorner(i64),
    /// A bounded grid after the rule, and a size or a boundary that is not the same.
    #[error(
        "the rule's `:` suffix gives another size or boundary than the file's own fields; keep only one"
    )]
    GridDiffers,
    /// A gzip file whose last bytes claim more than [`FILE_LIMIT`].
    #[error("by its last bytes, the file unpacks past the limit of {} MiB, unless it was cut off", FILE_LIMIT >> 20)]
    TooLargeOrCutOff,
    /// A gzip file that does not unpack.
    #[error("the gzip data is damaged: {0}")]
    Gzip(String),
    /// A zip file that does not unpack.
    #[error("the zip file can't be unpacked: {0}")]
    Zip(String),
    /// A choice that is none of the patterns of a zip file, which has so many.
    #[error("the zip file has no such pattern among its {0}; without --pick, they are listed")]
    NotInZip(usize),
    /// A PNG file that can't be read.
    #[error("the picture is damaged: {0}")]
    Png(String),
    /// Cells that lie further apart than a model can.
    #[error(
        "the cells span {}x{}x{}, and a .{} model has at most {longest} a side; use {}a smaller world or an earlier generation",
        span.x, span.y, span.z, format.extension(),
        if *format == crate::ModelFormat::Vox { ".glb or .stl, or " } else { "" }
    )]
    TooWide {
        /// The sides of the box around them.
        span: glam::I64Vec3,
        /// The model's format.
        format: crate::ModelFormat,
        /// The longest side that it can have.
        longest: u32,
    },
    /// A mesh with more faces than this limit.
    #[error(
        "the model would be past the limit of {0} faces; use a smaller world or an earlier generation"
    )]
    TooManyFaces(u64),
    /// A file that is allowed, but larger than the system can hold.
    #[error("the file unpacks past the limit of this machine's memory")]
    OutOfMemory,
    /// Bytes that are not text.
    #[error(
        "this is not text, nor a PNG or .vox, which are the only pictures and models that open; unpack any archive but a zip file first, and save a document as plain text in UTF-8"
    )]
    NotText,
    /// Text with no cells in any format.
    #[error(
        "no cells were found; the formats are RLE, .cells, Life 1.05 and 1.06, Xlife, dblife, Macrocell, MCell, RLE3, apgcodes, grids of numbers, lists of points, JSON with one of those, Lenia creatures, rule tables, zip, .vox, RON, and PNG with RON in it"
    )]
    NoCells,
    /// A rule in another program's file that is wrong, or that only other programs run.
    #[error("the rule `{text}` can't be run: {cause}")]
    ForeignRule {
        /// The rule as written.
        text: String,
        /// Why not.
        cause: String,
    },
    /// A list of creatures, where one pattern was wanted.
    #[error("this is a list of {0} creatures; choose one with --pick and its code, name or number")]
    Unpicked(usize),
    /// A choice that is not in a list.
    #[error(
        "no creature here is `{choice}`; did you mean `{nearest}`? Their numbers are 1 to {count}, and without --pick they are listed"
    )]
    UnknownCreature {
        /// The choice as written.
        choice: String,
        /// The code or the name most like it.
        nearest: String,
        /// How many there are.
        count: usize,
    },
    /// An entry of a list that can't be run.
    #[error("{name} can't be run: {cause}")]
    Creature {
        /// Which one.
        name: String,
        /// Why not.
        cause: String,
    },
    /// A link, or a world for one, that is past [`LINK_LIMIT`].
    #[error("this world is too large for a link, which has at most {LINK_LIMIT} characters")]
    LinkTooLong,
    /// A link, or a world for one, whose parts would take long to draw.
    #[error("this world has too many large parts for a link; share it as a file")]
    LinkOverdrawn,
    /// An address with nothing after a `#`.
    #[error(
        "this address has no world after a `#`. Cellarium downloads nothing, so if it is a pattern's address, save that file and open it"
    )]
    LinkToNothing,
    /// A link of a later release.
    #[error(
        "this link is version {0}, and this release reads version 1; a newer Cellarium may open it"
    )]
    LinkVersion(u64),
    /// A link that does not unpack.
    #[error("this link is cut off or damaged; copy the whole of it again")]
    LinkDamaged,
    /// An id that no built-in look has.
    #[error("there is no look `{id}`; use one of {known}")]
    NoSuchLook { id: String, known: String },
    /// A line that its format does not allow.
    #[error("{0}")]
    Line(&'static str),
    /// A world of a kind that a format has no place for.
    #[error("{0}")]
    Unwritable(&'static str),
}
