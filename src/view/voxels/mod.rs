//! Draws a 3D world by marching rays through an occupancy pyramid over its packed cells.

use bevy::math::{UVec3, uvec3};
use cellarium_engine::{Region, Size};
use wgpu::{BindGroup, BindingResource, TextureDimension, TextureFormat};

use super::renderer::{Cells, Gpu, Staged, bind, texture};

pub(super) const PYRAMID_SHADER: &str = concat!(
    include_str!("../../../assets/shaders/scene.wgsl"),
    include_str!("../../../assets/shaders/pyramid.wgsl"),
);
pub(super) const SHADER: &str = concat!(
    include_str!("../../../assets/shaders/scene.wgsl"),
    include_str!("../../../assets/shaders/colour.wgsl"),
    include_str!("../../../assets/shaders/film.wgsl"),
    include_str!("../../../assets/shaders/march.wgsl"),
    include_str!("../../../assets/shaders/lighting.wgsl"),
    include_str!("../../../assets/shaders/sky.wgsl"),
    include_str!("../../../assets/shaders/stage.wgsl"),
    include_str!("../../../assets/shaders/trace.wgsl"),
);

/// The cells along one side of a brick, and the bricks along one side of a chunk.
pub(super) const FANOUT: u32 = 4;

pub(super) struct Pyramid {
    chunks: UVec3,
    for_bricks: BindGroup,
    for_chunks: BindGroup,
    for_tracing: BindGroup,
    /// Whether fading cells were shown, and in what box, when it was last built.
    built_for: Option<(bool, Region)>,
}

impl Pyramid {
    pub(super) fn new(gpu: &Gpu, cells: &Cells, size: Size) -> Self {
        let device = &gpu.device;
        let mut chunks = size.extent().map(|side| side.div_ceil(FANOUT * FANOUT));
        // Bricks are made a 32-bit word at a time, which spans two chunks.
        chunks.x = chunks.x.next_multiple_of(2);
        let level = |size| {
            [TextureFormat::Rg32Uint, TextureFormat::Rgba8Unorm]
                .map(|format| texture(device, size, TextureDimension::D3, format))
        };
        let ([brick_masks, brick_mist], [chunk_masks, chunk_mist]) =
            (level(chunks * FANOUT), level(chunks));
        let view = BindingResource::TextureView;
        let (scene, [words, ages]) = ((0, gpu.uniform.as_entire_binding()), cells.bindings());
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
                &gpu.voxels.get_bind_group_layout(0),
                [
                    scene,
                    words,
                    ages,
                    (2, view(&brick_masks)),
                    (3, view(&chunk_masks)),
                    (4, view(&brick_mist)),
                    (5, view(&chunk_mist)),
                    (6, BindingResource::Sampler(&gpu.sampler)),
                ],
            ),
            chunks,
            built_for: None,
        }
    }

    pub(super) fn for_tracing(&self) -> &BindGroup {
        &self.for_tracing
    }

    /// Builds the pyramid again if the cells are new, or others of them are to be drawn.
    pub(super) fn update(
        &mut self,
        gpu: &Gpu,
        cells_are_new: bool,
        shot: &Staged,
        pass: &mut wgpu::ComputePass,
    ) {
        let wanted = (shot.appearance.fading, shot.visible());
        if self.built_for.replace(wanted) == Some(wanted) && !cells_are_new {
            return;
        }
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
}
