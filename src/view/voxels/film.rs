//! What samples are gathered on.

use bevy::math::UVec2;
use wgpu::{
    BindGroup, BindingResource, BufferUsages, TextureDimension, TextureFormat, TextureView,
};

use super::{VoxelRenderer, bind, buffer, texture};

/// A picture in sRGB, and the running mean that it is developed from.
pub(crate) struct Film {
    size: UVec2,
    picture: TextureView,
    for_tracing: BindGroup,
}

impl Film {
    /// The bytes that one pixel's mean takes.
    pub(super) const MEAN_BYTES: u64 = 8;

    pub(crate) fn new(renderer: &VoxelRenderer, size: UVec2) -> Self {
        let device = &renderer.gpu.device;
        let picture =
            texture(device, size.extend(1), TextureDimension::D2, TextureFormat::Rgba8Unorm);
        let means = buffer(
            device,
            size.as_u64vec2().element_product() * Self::MEAN_BYTES,
            BufferUsages::STORAGE,
        );
        let for_tracing = bind(
            device,
            &renderer.gpu.trace.get_bind_group_layout(1),
            [(0, means.as_entire_binding()), (1, BindingResource::TextureView(&picture))],
        );
        Self { size, picture, for_tracing }
    }

    pub(crate) fn size(&self) -> UVec2 {
        self.size
    }

    pub(crate) fn picture(&self) -> &TextureView {
        &self.picture
    }

    pub(super) fn for_tracing(&self) -> &BindGroup {
        &self.for_tracing
    }
}
