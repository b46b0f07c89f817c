//! How a world is laid out in a picture, and how large a one the graphics device can draw.

use cellarium_engine::{Boundary, CellKind, Dimensions, Grid, MemoryLimit, Rule, Size, Universe};

use glam::UVec3;

use crate::{Appearance, Slabs, Viewpoint};

/// Past this, 32-bit floats in a shader no longer tell the parts of a tile apart.
const LONGEST_FLAT_SIDE: u32 = 1 << 16;
/// The side of the cubes in which the renderer keeps track of the empty parts of a 3D world.
pub const CHUNK: u32 = 16;

/// The three ways to draw a world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Voxels,
    Tiles,
    /// Tiles, on the surface that joining the edges makes.
    Surface,
}

impl Form {
    pub fn of(world: &Universe, appearance: &Appearance) -> Self {
        match world.dimensions() {
            Dimensions::Three => Self::Voxels,
            Dimensions::Two if appearance.surface && world.size().is_some() => Self::Surface,
            Dimensions::Two => Self::Tiles,
        }
    }

    /// Where to see it from, if its pattern does not say. A ring shows its hole only from well above.
    pub fn usual_viewpoint(self) -> Viewpoint {
        let usual = Viewpoint::default();
        if self == Self::Surface { Viewpoint { pitch: 42.0, ..usual } } else { usual }
    }
}

/// Whether `world` is a torus that is shown cut open opposite the camera, wherever that goes.
pub fn is_rolled(world: &Universe) -> bool {
    match world.rule().cell_kind() {
        CellKind::Scalar | CellKind::Colour => world.boundary() == Boundary::Torus,
        CellKind::States | CellKind::Material => false,
    }
}

/// Whether a world with `boundary` is repeated across the picture.
pub fn is_quilt(boundary: Boundary, appearance: &Appearance) -> bool {
    appearance.quilt && boundary == Boundary::Torus
}

/// Whether a 3D world with `boundary` is repeated in every direction.
pub fn is_endless(boundary: Boundary, appearance: &Appearance) -> bool {
    appearance.endless && boundary == Boundary::Torus
}

/// The chunks along each side of a world. The renderer needs a power of two of them along x.
pub fn chunk_counts(size: Size) -> UVec3 {
    let counts = size.extent().map(|side| side.div_ceil(CHUNK));
    counts.with_x(counts.x.next_power_of_two())
}

/// The largest world that a graphics device can hold.
#[derive(Clone, Copy, Debug)]
pub struct DrawableLimit {
    /// The most bytes in a buffer, and the most buffers that a shader can read the cells from.
    pub buffer_bytes: u64,
    pub buffers: u32,
    /// The chunks must fit in a square with so many a side.
    pub atlas_side: u32,
}

/// A world that is too large to draw.
#[derive(Clone, Debug, thiserror::Error)]
#[error(
    "a {size} world of {bytes} is past this graphics device's limit of {most} for cells and \
     {longest_side} cells a side; use a smaller size"
)]
pub struct Undrawable {
    size: Size,
    bytes: MemoryLimit,
    most: MemoryLimit,
    longest_side: u32,
}

impl DrawableLimit {
    /// Checks, without allocating, that a world of `size` can be drawn.
    pub fn admit(self, size: Size, rule: &Rule) -> Result<(), Undrawable> {
        let room = u64::from(self.atlas_side).pow(2);
        let longest_side = match size.dimensions() {
            Dimensions::Two => LONGEST_FLAT_SIDE,
            Dimensions::Three if chunk_counts(size).as_dvec3().element_product() <= room as f64 => {
                CHUNK * self.atlas_side
            }
            // That of a cube that always fits.
            Dimensions::Three => CHUNK << (room.ilog2() / 3),
        };
        let bytes = match rule.cell_kind() {
            CellKind::States => Grid::bytes_for(size, rule.states()),
            CellKind::Scalar | CellKind::Colour | CellKind::Material => 4 * size.volume(),
        };
        // The shaders count words in 32 bits.
        let most = (self.buffer_bytes * u64::from(self.buffers)).min(4 << 32);
        let slabs = || Slabs::whole(size, rule).within(self.buffer_bytes);
        if bytes > most.into()
            || size.extent().max_element() > longest_side
            || slabs().is_none_or(|slabs| slabs.count() > self.buffers as usize)
        {
            let bytes = MemoryLimit::from_bytes(bytes.try_into().unwrap_or(u64::MAX));
            return Err(Undrawable {
                size,
                bytes,
                most: MemoryLimit::from_bytes(most),
                longest_side,
            });
        }
        Ok(())
    }
}
