//! The cells on the graphics device, with the occupancy pyramid over them.

use std::sync::Arc;

use bevy::math::{UVec2, UVec3, uvec3};
use cellarium_engine::{Dimensions, Grid, MemoryLimit, Size};
use cellarium_formats::Slice;
use wgpu::{BindGroup, BindingResource, Buffer, BufferUsages, TextureDimension, TextureFormat};

use super::{Film, Gpu, Shot, bind, buffer, texture};

/// The cells along one side of a brick, and the bricks along one side of a chunk.
const FANOUT: u32 = 4;

/// How large a world and a picture the graphics device can hold.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DeviceLimits {
    buffer: MemoryLimit,
    world_side: u32,
    picture_side: u32,
}

/// Why a world can't be drawn.
#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum Undrawable {
    #[error(
        "this world is 2D ({0}), and only 3D worlds can be drawn so far; `cellarium run` steps it without a picture"
    )]
    Flat(Size),
    #[error(
        "a {size} world with {states} states is past this graphics device's limit of {} for cells and {} cells a side; \
         use a smaller size",
        limits.buffer,
        limits.world_side
    )]
    PastDeviceLimit { size: Size, states: u16, limits: DeviceLimits },
}

impl DeviceLimits {
    pub(crate) fn of(limits: &wgpu::Limits) -> Self {
        Self {
            buffer: MemoryLimit::from_bytes(
                limits.max_storage_buffer_binding_size.min(limits.max_buffer_size),
            ),
            world_side: limits.max_texture_dimension_3d * FANOUT,
            picture_side: limits.max_texture_dimension_2d,
        }
    }

    /// Checks, without allocating, that a world of `size` can be drawn.
    pub(crate) fn admit(self, size: Size, states: u16) -> Result<(), Undrawable> {
        if size.dimensions() == Dimensions::Two {
            return Err(Undrawable::Flat(size));
        }
        if Grid::bytes_for(size, states) > self.buffer.bytes().into()
            || size.extent().max_element() > self.world_side
        {
            return Err(Undrawable::PastDeviceLimit { size, states, limits: self });
        }
        Ok(())
    }

    /// `pixels`, shrunk to a film that the device can hold.
    pub(crate) fn fit_picture(self, pixels: UVec2) -> UVec2 {
        let bytes = pixels.as_dvec2().element_product() * Film::MEAN_BYTES as f64;
        let by_side = f64::from(self.picture_side) / f64::from(pixels.max_element());
        let scale = (self.buffer.bytes() as f64 / bytes).sqrt().min(by_side).min(1.0);
        (pixels.as_dvec2() * scale).as_uvec2().max(UVec2::ONE)
    }
}

/// What a pyramid was built from.
struct Contents {
    cells: Arc<Grid>,
    fading: bool,
    slice: Option<Slice>,
}

pub(super) struct Pyramid {
    shape: (Size, usize),
    chunks: UVec3,
    cells: Buffer,
    for_bricks: BindGroup,
    for_chunks: BindGroup,
    for_tracing: BindGroup,
    contents: Option<Contents>,
}

impl Pyramid {
    /// Makes room for grids shaped like `grid`.
    pub(super) fn new(gpu: &Gpu, grid: &Grid) -> Self {
        let device = &gpu.device;
        let mut chunks = grid.size().extent().map(|side| side.div_ceil(FANOUT * FANOUT));
        // Bricks are made a 32-bit word at a time, which spans two chunks.
        chunks.x = chunks.x.next_multiple_of(2);
        let bytes = grid.planes().map(size_of_val).sum::<usize>() as u64;
        let cells = buffer(device, bytes, BufferUsages::STORAGE | BufferUsages::COPY_DST);
        let level = |size| {
            [TextureFormat::Rg32Uint, TextureFormat::Rgba8Unorm]
                .map(|format| texture(device, size, TextureDimension::D3, format))
        };
        let ([brick_masks, brick_mist], [chunk_masks, chunk_mist]) =
            (level(chunks * FANOUT), level(chunks));
        let view = BindingResource::TextureView;
        let (scene, words) = ((0, gpu.uniform.as_entire_binding()), (1, cells.as_entire_binding()));
        Self {
            for_bricks: bind(
                device,
                &gpu.make_bricks.get_bind_group_layout(0),
                [scene.clone(), words.clone(), (2, view(&brick_masks)), (3, view(&brick_mist))],
            ),
            for_chunks: bind(
                device,
                &gpu.make_chunks.get_bind_group_layout(0),
                [
                    (4, view(&brick_masks)),
                    (5, view(&brick_mist)),
                    (6, view(&chunk_masks)),
                    (7, view(&chunk_mist)),
                ],
            ),
            for_tracing: bind(
                device,
                &gpu.trace.get_bind_group_layout(0),
                [
                    scene,
                    words,
                    (2, view(&brick_masks)),
                    (3, view(&chunk_masks)),
                    (4, view(&brick_mist)),
                    (5, view(&chunk_mist)),
                    (6, BindingResource::Sampler(&gpu.sampler)),
                ],
            ),
            shape: (grid.size(), grid.planes().len()),
            chunks,
            cells,
            contents: None,
        }
    }

    pub(super) fn suits(&self, grid: &Grid) -> bool {
        self.shape == (grid.size(), grid.planes().len())
    }

    pub(super) fn for_tracing(&self) -> &BindGroup {
        &self.for_tracing
    }

    /// Uploads and rebuilds whatever `shot` has changed.
    pub(super) fn update(&mut self, gpu: &Gpu, shot: &Shot, pass: &mut wgpu::ComputePass) {
        let (cells, fading, slice) =
            (shot.world.cells(), shot.appearance.fading, shot.appearance.slice);
        match &self.contents {
            Some(old)
                if Arc::ptr_eq(&old.cells, cells) && (old.fading, old.slice) == (fading, slice) =>
            {
                return;
            }
            Some(old) if Arc::ptr_eq(&old.cells, cells) => {}
            _ => self.upload(gpu, shot),
        }
        self.contents = Some(Contents { cells: cells.clone(), fading, slice });
        let for_bricks =
            uvec3(self.chunks.x / 2, self.chunks.y.div_ceil(2), self.chunks.z.div_ceil(2));
        let for_chunks = self.chunks.map(|side| side.div_ceil(4));
        for (pipeline, resources, groups) in [
            (&gpu.make_bricks, &self.for_bricks, for_bricks),
            (&gpu.make_chunks, &self.for_chunks, for_chunks),
        ] {
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, resources, &[]);
            pass.dispatch_workgroups(groups.x, groups.y, groups.z);
        }
    }

    /// Sends the layers that have cells, and one more each side for counting neighbours.
    /// The shaders read no others.
    fn upload(&self, gpu: &Gpu, shot: &Shot) {
        let Some(bounds) = shot.census.bounds() else { return };
        let (grid, extent) = (shot.world.cells(), shot.world.size().extent());
        let layer = grid.stride() * extent.y as usize;
        let first = bounds.corner.z.saturating_sub(1) as usize * layer;
        let end = (bounds.end().z + 1).min(extent.z) as usize * layer;
        for (index, plane) in grid.planes().enumerate() {
            let offset = (index * plane.len() + first) * size_of::<u64>();
            gpu.queue.write_buffer(
                &self.cells,
                offset as u64,
                bytemuck::cast_slice(&plane[first..end]),
            );
        }
    }
}
