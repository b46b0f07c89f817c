//! What the graphics device can hold.

use bevy::math::UVec2;
use cellarium_engine::{Dimensions, Family, Grid, MemoryLimit, Rule, Size};

use super::Film;
use crate::view::voxels::FANOUT;

/// Past this, 32-bit floats in the shader no longer tell the parts of a tile apart.
const LONGEST_FLAT_SIDE: u32 = 1 << 16;

/// How large a world and a picture the graphics device can hold.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DeviceLimits {
    buffer: MemoryLimit,
    /// The bytes that can be read back at once.
    readable: u64,
    world_side: u32,
    picture_side: u32,
}

/// A world that is too large to draw.
#[derive(Clone, Debug, thiserror::Error)]
#[error(
    "a {size} world of {bytes} is past this graphics device's limit of {buffer} for cells and \
     {longest_side} cells a side; use a smaller size"
)]
pub(crate) struct Undrawable {
    size: Size,
    bytes: MemoryLimit,
    buffer: MemoryLimit,
    longest_side: u32,
}

impl DeviceLimits {
    pub(crate) fn of(limits: &wgpu::Limits) -> Self {
        Self {
            buffer: MemoryLimit::from_bytes(
                limits.max_storage_buffer_binding_size.min(limits.max_buffer_size),
            ),
            readable: limits.max_buffer_size,
            world_side: limits.max_texture_dimension_3d * FANOUT,
            picture_side: limits.max_texture_dimension_2d,
        }
    }

    /// Checks, without allocating, that a world of `size` can be drawn.
    pub(crate) fn admit(self, size: Size, rule: &Rule) -> Result<(), Undrawable> {
        let longest_side =
            if size.dimensions() == Dimensions::Two { LONGEST_FLAT_SIDE } else { self.world_side };
        let bytes = if rule.family() == Family::LifeLike {
            Grid::bytes_for(size, rule.states())
        } else {
            4 * size.volume()
        };
        if bytes > self.buffer.bytes().into() || size.extent().max_element() > longest_side {
            return Err(Undrawable {
                size,
                bytes: MemoryLimit::from_bytes(bytes.try_into().unwrap_or(u64::MAX)),
                buffer: self.buffer,
                longest_side,
            });
        }
        Ok(())
    }

    /// `pixels`, shrunk to a film that the device can hold whole, as the window's must be.
    pub(crate) fn fit_film(self, pixels: UVec2) -> UVec2 {
        self.fit(pixels, self.buffer.bytes() / Film::MEAN_BYTES)
    }

    /// `pixels`, shrunk to a picture that can be taken band by band.
    pub(crate) fn fit_picture(self, pixels: UVec2) -> UVec2 {
        self.fit(pixels, self.readable / 4)
    }

    fn fit(self, pixels: UVec2, most: u64) -> UVec2 {
        let by_area = (most as f64 / pixels.as_dvec2().element_product()).sqrt();
        let by_side = f64::from(self.picture_side) / f64::from(pixels.max_element());
        (pixels.as_dvec2() * by_area.min(by_side).min(1.0)).as_uvec2().max(UVec2::ONE)
    }
}
