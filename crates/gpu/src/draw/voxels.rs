//! Draws a 3D world of states by marching rays through an occupancy pyramid over its packed cells.

use cellarium_engine::{Region, Size};
use cellarium_formats::{CHUNK, chunk_counts};
use glam::UVec2;
use wgpu::{BindGroup, BindingResource, Buffer, BufferUsages, TextureFormat, TextureView};

use super::{
    Gpu, bind, buffer, cells::CellBuffers, pass_onto, staged::PreparedShot, texture, words::rows_of,
};

pub(super) const FORMAT: TextureFormat = TextureFormat::Rg32Uint;

pub(crate) struct Pyramid {
    /// `Rebuild` in `pyramid.wgsl`.
    rebuild: Buffer,
    /// The size of the textures of chunks.
    texels: UVec2,
    bricks: Level,
    chunks: Level,
    /// What it was last built for: whether fading cells show, the visible box, and the corner cut
    /// from that.
    built_for: Option<(bool, Region, Region)>,
}

/// The masks of one level, and what they are built from.
struct Level {
    masks: TextureView,
    resources: BindGroup,
}

impl Pyramid {
    pub(crate) fn new(gpu: &Gpu, cells: &CellBuffers, size: Size) -> Self {
        let Gpu { device, pipelines, .. } = gpu;
        let texels = rows_of(chunk_counts(size).element_product(), gpu.storage.atlas_side());
        let [bricks, chunks] = [texels * 8, texels].map(|size| texture(device, size, FORMAT));
        let rebuild = buffer(device, 48, BufferUsages::UNIFORM);
        let [scene, words, _] = cells.bindings(gpu);
        let reading = |source| [scene.clone(), (9, rebuild.as_entire_binding()), source];
        let for_bricks = bind(device, &pipelines.make_bricks, 0, reading(words));
        let from_bricks = reading((2, BindingResource::TextureView(&bricks)));
        let for_chunks = bind(device, &pipelines.make_chunks, 0, from_bricks);
        Self {
            bricks: Level { masks: bricks, resources: for_bricks },
            chunks: Level { masks: chunks, resources: for_chunks },
            rebuild,
            texels,
            built_for: None,
        }
    }

    /// Its two levels, with their binding numbers.
    pub(crate) fn bindings(&self) -> [(u32, BindingResource<'_>); 2] {
        [(2, &self.bricks), (3, &self.chunks)]
            .map(|(number, level)| (number, BindingResource::TextureView(&level.masks)))
    }

    /// Rebuilds the pyramid wherever there are or were cells, if the cells or the cuts have
    /// changed.
    pub(crate) fn update(&mut self, gpu: &Gpu, cells_are_new: bool, shot: &PreparedShot) {
        let shows_fading = shot.appearance.shows_higher_states(shot.world.rule());
        let wanted = (shows_fading, shot.cuts.visible, shot.cuts.corner);
        let built = self.built_for.replace(wanted);
        let boxes = [wanted].into_iter().chain(built).map(|(_, cells, _)| cells);
        let stale = boxes.filter(|cells| cells.extent.min_element() > 0).reduce(Region::union);
        let Some(stale) = stale.filter(|_| cells_are_new || built != Some(wanted)) else { return };
        let first = stale.corner / CHUNK;
        let count = stale.end().map(|end| end.div_ceil(CHUNK)) - first;
        let rebuild = [first, count, self.texels.extend(0)].map(|field| field.extend(0));
        gpu.queue.write_buffer(&self.rebuild, 0, bytemuck::bytes_of(&rebuild));
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let pipelines = [&gpu.pipelines.make_bricks, &gpu.pipelines.make_chunks];
        for (pipeline, level) in pipelines.into_iter().zip([&self.bricks, &self.chunks]) {
            let mut pass = pass_onto(&mut encoder, [&level.masks], wgpu::LoadOp::Load);
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &level.resources, &[]);
            pass.draw(0..6 * count.y * count.z, 0..1);
        }
        gpu.queue.submit([encoder.finish()]);
    }
}
