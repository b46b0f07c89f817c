//! A 3D world, or the past of a 2D one, as a model, for voxel editors, printers and 3D programs.

mod faces;
mod glb;
mod layers;
mod manifold;
mod paint;
mod solid;
mod stl;
pub(crate) mod vox;

use std::io::{self, Write};

use cellarium_engine::{CellView, Census, Dimensions, Field, Universe};
use glam::I64Vec3;

pub use self::layers::Layers;
use self::{
    paint::Paint,
    solid::{Solid, SolidBuilder, runs_of},
    vox::Voxels,
};
use crate::{Fault, Notice, Pattern, PatternError};

/// A format that a [`Model`] can be written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ModelFormat {
    /// MagicaVoxel's, which can also be read.
    Vox,
    /// Binary STL: every face between a cell and empty space, as a closed manifold with z up.
    Stl,
    /// Binary glTF: the same faces, coloured and merged, with y up.
    Glb,
}

impl ModelFormat {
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

    /// Checks that it can hold cells that lie so far apart.
    fn check_span(self, span: I64Vec3) -> Result<(), PatternError> {
        let longest = match self {
            Self::Vox => vox::LONGEST_SIDE,
            Self::Stl => stl::LONGEST_SIDE,
            Self::Glb => glb::LONGEST_SIDE,
        };
        match span.max_element() > longest.into() {
            true => Err(Fault::TooWide { span, format: self, longest }.into()),
            false => Ok(()),
        }
    }
}

const NO_CELLS: Fault = Fault::Unwritable("there are no cells to make a model of");

/// Cells that are known to suit a format.
pub struct Model(Body);

enum Body {
    Vox(Voxels),
    Stl(Solid),
    Glb(Solid, Paint),
}

impl Model {
    /// The cells of `world`, in the colours of `pattern`. What `format` can't keep of them is noted.
    pub fn new(
        format: ModelFormat,
        pattern: &Pattern,
        world: &Universe,
        notices: &mut Vec<Notice>,
    ) -> Result<Self, PatternError> {
        let level = pattern.appearance.level.unwrap_or(Field::SOLID);
        let solid = match world.view() {
            CellView::States(cells) => Some(cells.clone()),
            CellView::OpenStates(_) => None,
            CellView::Scalar(cells) | CellView::Colour(cells, _) => Some(cells.above(level).into()),
            CellView::Material(cells, _) => Some(cells.occupied().into()),
        };
        let flat = Fault::Unwritable("a model is 3D, and the world is 2D; take its space-time");
        let solid = solid.filter(|_| world.dimensions() == Dimensions::Three).ok_or(flat)?;
        let census = Census::of(&solid);
        let bounds = census.bounds().ok_or(NO_CELLS)?;
        format.check_span(bounds.extent.as_i64vec3())?;
        let paint = Paint::new(world, &pattern.appearance, &census, format == ModelFormat::Vox);
        let in_runs = || {
            let mut runs = SolidBuilder::default();
            runs_of(&solid, bounds).try_for_each(|(first, length)| runs.add(first, length))?;
            runs.into_solid(bounds.corner, bounds.extent)
        };
        let body = match format {
            ModelFormat::Stl => Body::Stl(in_runs()?),
            ModelFormat::Glb => Body::Glb(in_runs()?, paint),
            ModelFormat::Vox => {
                Body::Vox(Voxels { solid, bounds, paint, label: vox::label(pattern, world)? })
            }
        };
        if format == ModelFormat::Vox && world.formula().is_some() {
            notices.push(Notice::Lost(
                "the model has what the formula shows, and not the formula; .ron keeps that"
                    .to_owned(),
            ));
        }
        if let CellView::Scalar(_) | CellView::Colour(..) = world.view() {
            notices.push(Notice::Lost(format!("the model has only the cells above {level}")));
        }
        Ok(Self(body))
    }

    /// Writes its file.
    pub fn write(&self, mut to: impl Write) -> io::Result<()> {
        match &self.0 {
            Body::Vox(voxels) => vox::write(voxels, &mut to),
            Body::Stl(solid) => stl::write(solid, &mut to),
            Body::Glb(solid, paint) => glb::write(solid, paint, &mut to),
        }
    }
}
