//! Writes MagicaVoxel's `.vox`, in which z is up. `import/vox.rs` reads it.

use std::{
    io::{self, Write},
    sync::Arc,
};

use cellarium_engine::{Colour, Grid, LifeRule, Neighbourhood, Region, Universe};
use dot_vox::{Color, Dict, DotVoxData, Frame, SceneNode, ShapeModel, Voxel};
use glam::{IVec3, UVec3, ivec3};

use super::paint::Paint;
use crate::{Pattern, PatternError, RonFile, part::Run};

pub(super) const LONGEST_SIDE: u32 = 256;
/// The root node's attribute that holds the pattern, without its cells.
pub(crate) const LABEL: &str = "cellarium";
/// MagicaVoxel's number for no layer.
const NO_LAYER: u32 = u32::MAX;

/// All that goes into a file.
pub(super) struct Voxels {
    /// The cells that are solid, and the box around them.
    pub(super) solid: Arc<Grid>,
    pub(super) bounds: Region,
    pub(super) paint: Paint,
    /// What it keeps of the world besides its cells.
    pub(super) label: String,
}

/// Where MagicaVoxel has the cell that is `cell` in a world of `extent`, whose floor is centred on its origin.
fn place_of(cell: UVec3, extent: UVec3) -> IVec3 {
    let (cell, extent) = (cell.as_ivec3(), extent.as_ivec3());
    ivec3(cell.x - extent.x / 2, cell.z - extent.z / 2, extent.y - 1 - cell.y)
}

/// The reverse of [`place_of`].
pub(crate) fn cell_at(place: IVec3, extent: UVec3) -> IVec3 {
    let extent = extent.as_ivec3();
    ivec3(extent.x / 2, extent.y - 1, extent.z / 2)
        .saturating_add(ivec3(place.x, -place.z, place.y))
}

pub(super) fn label(pattern: &Pattern, world: &Universe) -> Result<String, PatternError> {
    let mut pattern = pattern.clone();
    (pattern.rule, pattern.size, pattern.boundary) =
        (world.rule().clone(), world.size(), world.boundary());
    // A picture can't be turned back into channels, so it opens as cells that stay as they are.
    if world.formula().is_some() {
        pattern.rule = LifeRule::still(Neighbourhood::Cube, world.rule().states()).into();
        pattern.seed = 0;
    }
    (pattern.generation, pattern.showcase) = (world.generation(), 0);
    (pattern.cells, pattern.start) = (Some(Vec::new()), None);
    Ok(RonFile::of(&pattern)?.0.into())
}

pub(super) fn write(model: &Voxels, to: &mut impl Write) -> io::Result<()> {
    let (bounds, extent) = (model.bounds, model.solid.size().extent());
    let low = place_of(bounds.corner.with_y(bounds.end().y - 1), extent);
    let mut voxels = Vec::new();
    Run::each_in_grid(&model.solid, &mut |run| {
        let cell = run.cells.corner.as_uvec3();
        let [x, y, z] = (place_of(cell, extent) - low).as_u8vec3().to_array();
        voxels.push(Voxel { x, y, z, i: model.paint.number_of(cell - bounds.corner) - 1 });
    });
    let size = dot_vox::Size { x: bounds.extent.x, y: bounds.extent.z, z: bounds.extent.y };
    // A model is placed by its middle.
    let IVec3 { x, y, z } = low + UVec3::new(size.x, size.y, size.z).as_ivec3() / 2;
    let one = |key: &str, value: String| Dict::from([(key.to_owned(), value)]);
    let transform = |attributes, frame, child, layer_id| SceneNode::Transform {
        attributes,
        frames: vec![Frame::new(frame)],
        child,
        layer_id,
    };
    let shape = ShapeModel { model_id: 0, attributes: Dict::new() };
    let colours = model.paint.colours.iter().chain([&Colour([0; 3])]);
    let file = DotVoxData {
        version: 150,
        index_map: Vec::new(),
        models: vec![dot_vox::Model { size, voxels }],
        palette: colours.map(|&Colour([r, g, b])| Color { r, g, b, a: u8::MAX }).collect(),
        materials: Vec::new(),
        scenes: vec![
            transform(one(LABEL, model.label.clone()), Dict::new(), 1, NO_LAYER),
            SceneNode::Group { attributes: Dict::new(), children: vec![2] },
            transform(Dict::new(), one("_t", format!("{x} {y} {z}")), 3, 0),
            SceneNode::Shape { attributes: Dict::new(), models: vec![shape] },
        ],
        layers: vec![dot_vox::Layer { attributes: Dict::new() }],
    };
    file.write_vox(to)
}
