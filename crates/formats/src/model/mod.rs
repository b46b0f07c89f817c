//! A 3D world as a model, for voxel editors, printers and 3D programs.

mod faces;
mod glb;
mod paint;
mod stl;
pub(crate) mod vox;

use std::{
    io::{self, Write},
    sync::Arc,
};

use cellarium_engine::{Census, Dimensions, Field, Grid, Region, Size, Universe};

use self::paint::Paint;
use crate::{Fault, Notice, Pattern, PatternError, error::Place};

/// The most faces in a mesh. As STL they take 1.6 GiB.
const MOST_FACES: u64 = 1 << 24;

/// A format that a [`Model`] can be written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ModelFormat {
    /// MagicaVoxel's, which can also be read.
    Vox,
    /// Binary STL: every face between a cell and empty space, with z up.
    Stl,
    /// Binary glTF: the same faces, coloured and merged, with y up.
    Glb,
}

impl ModelFormat {
    /// Every format.
    pub const ALL: &[Self] = &[Self::Vox, Self::Stl, Self::Glb];

    /// The extension of its files.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Vox => "vox",
            Self::Stl => "stl",
            Self::Glb => "glb",
        }
    }

    /// The format whose files end in `extension`, in whatever case.
    pub fn of_extension(extension: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|format| format.extension().eq_ignore_ascii_case(extension))
    }
}

/// Cells that are known to suit a format.
pub struct Model {
    format: ModelFormat,
    /// The cells that are solid, and the box around them.
    solid: Arc<Grid>,
    bounds: Region,
    paint: Paint,
    /// What a `.vox` keeps of the world besides its cells.
    label: String,
}

impl Model {
    /// The cells of `world`, in the colours of `pattern`. What `format` can't keep of them is noted.
    pub fn new(
        format: ModelFormat,
        pattern: &Pattern,
        world: &Universe,
        notices: &mut Vec<Notice>,
    ) -> Result<Self, PatternError> {
        let refusal = |reason| Place::Nowhere.blame(Fault::Unwritable(reason));
        let level = pattern.appearance.level.unwrap_or(Field::SOLID);
        let solid = match world {
            Universe::Finite(world) => Some(world.cells().clone()),
            Universe::Continuous(world) => Some(world.cells().marked(|value| value > level).into()),
            _ => world.elements().map(|world| world.cells().occupied().into()),
        };
        let solid = solid
            .filter(|_| world.dimensions() == Dimensions::Three)
            .ok_or_else(|| refusal("a model is 3D, and the world is 2D; take its space-time"))?;
        let census = Census::of(&solid);
        let bounds =
            census.bounds().ok_or_else(|| refusal("there are no cells to make a model of"))?;
        if format == ModelFormat::Vox && bounds.extent.max_element() > vox::LONGEST_SIDE {
            let span = Size::clamped(bounds.extent, Dimensions::Three);
            return Err(Place::Nowhere.blame(Fault::TooWideForVox(span)));
        }
        let faces = if format == ModelFormat::Vox { 0 } else { faces::count(&solid, bounds) };
        if faces > MOST_FACES {
            return Err(Place::Nowhere.blame(Fault::TooManyFaces { faces, most: MOST_FACES }));
        }
        if world.continuous().is_some() {
            notices.push(Notice::Lost(format!("the model has only the cells above {level}")));
        }
        let paint = Paint::new(world, &pattern.appearance, &census, format == ModelFormat::Vox);
        let label =
            if format == ModelFormat::Vox { vox::label(pattern, world)? } else { String::new() };
        Ok(Self { format, solid, bounds, paint, label })
    }

    /// Writes its file.
    pub fn write(&self, mut to: impl Write) -> io::Result<()> {
        match self.format {
            ModelFormat::Vox => vox::write(self, &mut to),
            ModelFormat::Stl => stl::write(self, &mut to),
            ModelFormat::Glb => glb::write(self, &mut to),
        }
    }
}
