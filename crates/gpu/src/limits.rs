//! What the graphics device can hold.

use cellarium_formats::DrawableLimit;
use glam::UVec2;

use crate::draw::words::Storage;

/// How large a world and a picture the graphics device can hold.
#[derive(Clone, Copy, Debug)]
pub struct DeviceLimits {
    worlds: DrawableLimit,
    picture_bytes: u64,
    picture_side: u32,
}

impl DeviceLimits {
    pub fn of(limits: &wgpu::Limits) -> Self {
        let storage = Storage::of(limits);
        Self {
            worlds: DrawableLimit {
                buffer_bytes: storage.most_bytes,
                buffers: storage.most_buffers,
                atlas_side: storage.atlas_side(),
            },
            picture_bytes: limits.max_buffer_size,
            picture_side: limits.max_texture_dimension_2d,
        }
    }

    pub fn worlds(self) -> DrawableLimit {
        self.worlds
    }

    /// `pixels`, shrunk to a picture that can be taken.
    pub fn fit_picture(self, pixels: UVec2) -> UVec2 {
        let by_area =
            ((self.picture_bytes / 4) as f64 / pixels.as_dvec2().element_product()).sqrt();
        let by_side = f64::from(self.picture_side) / f64::from(pixels.max_element());
        (pixels.as_dvec2() * by_area.min(by_side).min(1.0)).as_uvec2().max(UVec2::ONE)
    }
}
