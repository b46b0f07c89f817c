//! Arrays of 32-bit words on the device: storage buffers, or on WebGL2, which has none, textures.

use cellarium_formats::{Piece, Slabs};
use glam::{UVec2, uvec2};
use wgpu::{BindingResource, Buffer, BufferUsages, Limits, TextureFormat, TextureView};

use super::{Gpu, buffer, painter::Shading, texture};

/// The most that is kept in one texture, since a browser gives no warning before it runs out.
const MOST_TEXTURE_BYTES: u64 = 256 << 20;

/// The kernels count the bytes of a buffer in 31 bits.
const MOST_BUFFER_BYTES: u64 = 1 << 31;
/// A shader picks among them by a `switch`.
const MOST_BUFFERS: u32 = 64;

/// How a device holds words. The shaders read them through `buffers.wgsl` or `textures.wgsl`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Storage {
    pub has_buffers: bool,
    /// The longest side of a texture is 2 to this power.
    pub row_shift: u32,
    /// The most in one buffer or texture, and the most of those that the cells may take.
    pub most_bytes: u64,
    pub most_buffers: u32,
}

pub(crate) enum Words {
    /// One for each of the slabs.
    Buffers(Vec<Buffer>, Slabs),
    Texture(TextureView),
}

/// Where the shaders find the buffer of a slab of cells.
pub(super) fn binding_of_slab(slab: usize) -> u32 {
    if slab == 0 { 1 } else { 9 + slab as u32 }
}

impl Storage {
    pub(crate) fn of(limits: &Limits) -> Self {
        let has_buffers = limits.max_storage_buffers_per_shader_stage >= 2;
        let row_shift = limits.max_texture_dimension_2d.ilog2().min(15);
        let (most_bytes, most_buffers) = match has_buffers {
            true => (
                limits
                    .max_storage_buffer_binding_size
                    .min(limits.max_buffer_size)
                    .min(MOST_BUFFER_BYTES),
                // One more is for the extras.
                (limits.max_storage_buffers_per_shader_stage - 1).min(MOST_BUFFERS),
            ),
            false => (MOST_TEXTURE_BYTES.min(4 << (2 * row_shift)), 1),
        };
        Self { has_buffers, row_shift, most_bytes, most_buffers }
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
    /// So many `bytes` of zeros, in one piece.
    pub(crate) fn new(gpu: &Gpu, bytes: u64) -> Self {
        Self::in_slabs(gpu, Slabs { planes: 1, layers: 1, thickness: 1, layer_bytes: bytes })
    }

    /// Zeros. A device without buffers can have only one slab.
    pub(crate) fn in_slabs(gpu: &Gpu, slabs: Slabs) -> Self {
        let Gpu { device, storage, .. } = gpu;
        if storage.has_buffers {
            let room = |_| buffer(device, slabs.bytes(), BufferUsages::STORAGE);
            return Self::Buffers((0..slabs.count()).map(room).collect(), slabs);
        }
        let size = rows_of((slabs.bytes() / 4) as u32, 1 << storage.row_shift);
        Self::Texture(texture(device, size, TextureFormat::R32Uint, Shading::Fragment))
    }

    /// One for each slab.
    pub(crate) fn bindings(&self) -> Vec<BindingResource<'_>> {
        match self {
            Self::Buffers(buffers, _) => buffers.iter().map(Buffer::as_entire_binding).collect(),
            Self::Texture(view) => vec![BindingResource::TextureView(view)],
        }
    }

    /// Overwrites the words from number `first` with `bytes`.
    pub(crate) fn write(&self, gpu: &Gpu, mut first: usize, mut bytes: &[u8]) {
        let texture = match self {
            Self::Buffers(buffers, slabs) => {
                for Piece { slab, offset, bytes: piece } in
                    slabs.pieces(4 * first..4 * first + bytes.len())
                {
                    let piece = &bytes[piece.start - 4 * first..piece.end - 4 * first];
                    gpu.queue.write_buffer(&buffers[slab], offset, piece);
                }
                return;
            }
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
