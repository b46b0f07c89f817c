//! Arrays of 32-bit words on the device: storage buffers, or on WebGL2, which has none, textures.

use glam::{UVec2, uvec2};
use wgpu::{BindingResource, Buffer, BufferUsages, Limits, TextureFormat, TextureView};

use super::{Gpu, buffer, texture};

/// The most that is kept in one texture, since a browser gives no warning before it runs out.
const MOST_TEXTURE_BYTES: u64 = 256 << 20;

/// How a device holds words. The shaders read them through `buffers.wgsl` or `textures.wgsl`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Storage {
    pub has_buffers: bool,
    /// The longest side of a texture is 2 to this power.
    pub row_shift: u32,
}

pub(crate) enum Words {
    Buffer(Buffer),
    Texture(TextureView),
}

impl Storage {
    pub(crate) fn of(limits: &Limits) -> Self {
        Self {
            has_buffers: limits.max_storage_buffers_per_shader_stage >= 2,
            row_shift: limits.max_texture_dimension_2d.ilog2().min(15),
        }
    }

    pub(crate) fn most_bytes(self, limits: &Limits) -> u64 {
        match self.has_buffers {
            true => limits.max_storage_buffer_binding_size.min(limits.max_buffer_size),
            false => MOST_TEXTURE_BYTES.min(4 << (2 * self.row_shift)),
        }
    }

    /// The most chunks in a row of `atlas.wgsl`, and the most rows.
    pub(crate) fn atlas_side(self) -> u32 {
        1 << (self.row_shift - 3)
    }
}

/// The size of a texture that holds `count` texels in rows of at most `row`.
pub(super) fn rows_of(count: u32, row: u32) -> UVec2 {
    uvec2(count.min(row), count.div_ceil(row))
}

impl Words {
    /// So many `bytes` of zeros.
    pub(crate) fn new(gpu: &Gpu, bytes: u64) -> Self {
        let Gpu { device, storage, .. } = gpu;
        if storage.has_buffers {
            return Self::Buffer(buffer(device, bytes, BufferUsages::STORAGE));
        }
        let size = rows_of((bytes / 4) as u32, 1 << storage.row_shift);
        Self::Texture(texture(device, size, TextureFormat::R32Uint))
    }

    pub(crate) fn binding(&self) -> BindingResource<'_> {
        match self {
            Self::Buffer(buffer) => buffer.as_entire_binding(),
            Self::Texture(view) => BindingResource::TextureView(view),
        }
    }

    /// Overwrites the words from number `first` with `bytes`.
    pub(crate) fn write(&self, gpu: &Gpu, mut first: usize, mut bytes: &[u8]) {
        let texture = match self {
            Self::Buffer(buffer) => return gpu.queue.write_buffer(buffer, 4 * first as u64, bytes),
            Self::Texture(view) => view.texture(),
        };
        // The end of a row, then whole rows, and then the start of one.
        while !bytes.is_empty() {
            let (row, left) = (texture.width(), bytes.len() as u32 / 4);
            let origin = wgpu::Origin3d { x: first as u32 % row, y: first as u32 / row, z: 0 };
            let width = left.min(row - origin.x);
            let height = if width == row { left / row } else { 1 };
            let (now, later) = bytes.split_at(4 * (width * height) as usize);
            gpu.queue.write_texture(
                wgpu::TexelCopyTextureInfo { origin, ..texture.as_image_copy() },
                now,
                wgpu::TexelCopyBufferLayout {
                    bytes_per_row: Some(4 * width),
                    ..Default::default()
                },
                wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            );
            (first, bytes) = (first + now.len() / 4, later);
        }
    }
}
