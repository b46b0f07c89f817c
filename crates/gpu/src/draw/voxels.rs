//! Draws a 3D world of states by marching rays through an occupancy pyramid over its packed cells.

use cellarium_engine::{Region, Size};
use cellarium_formats::{CHUNK, chunk_counts};
use glam::UVec2;
use wgpu::{BindingResource, Buffer, BufferUsages, TextureFormat, TextureView};

use super::{
    Gpu, bind, buffer, cells::CellBuffers, painter::Shading, pass_onto, staged::PreparedShot,
    texture, words::rows_of,
};

pub(super) const FORMAT: TextureFormat = TextureFormat::Rg32Uint;

pub(crate) struct Pyramid {
    /// `Rebuild` in `pyramid.wgsl`.
    rebuild: Buffer,
    /// The size of the textures of chunks.
    texels: UVec2,
    bricks: TextureView,
    chunks: TextureView,
    /// What it was last built for: whether fading cells show, the visible box, and the corner cut
    /// from that.
    built_for: Option<(bool, Region, Region)>,
}

impl Pyramid {
    pub(crate) fn new(gpu: &Gpu, size: Size) -> Self {
        let texels = rows_of(chunk_counts(size).element_product(), gpu.storage.atlas_side());
        let [bricks, chunks] =
            [texels * 8, texels].map(|size| texture(&gpu.device, size, FORMAT, Shading::Fragment));
        let rebuild = buffer(&gpu.device, 48, BufferUsages::UNIFORM);
        Self { bricks, chunks, rebuild, texels, built_for: None }
    }

    /// Its two levels, with their binding numbers.
    pub(crate) fn bindings(&self) -> [(u32, BindingResource<'_>); 2] {
        [(2, &self.bricks), (3, &self.chunks)]
            .map(|(number, masks)| (number, BindingResource::TextureView(masks)))
    }

    /// Rebuilds the pyramid wherever there are or were cells, if the cells or the cuts have
    /// changed.
    pub(crate) fn update(
        &mut self,
        gpu: &Gpu,
        (cells, cells_are_new): (&CellBuffers, bool),
        shot: &PreparedShot,
    ) {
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
        let pipelines = cells.pipelines(gpu);
        let common = [(0, gpu.uniform.as_entire_binding()), (9, self.rebuild.as_entire_binding())];
        let levels = [
            (&pipelines.make_bricks, cells.cell_bindings(), &self.bricks),
            (&pipelines.make_chunks, self.bindings()[..1].to_vec(), &self.chunks),
        ];
        // A chunk's 64 bricks each read 16 words of every plane.
        let reads_a_row = u64::from(count.x) * 64 * 16 * u64::from(cells.planes());
        let (rows, at_once) =
            (count.y * count.z, (gpu.allowance.0 / reads_a_row).clamp(1, 1 << 24));
        for (pipeline, sources, masks) in levels {
            let resources = bind(
                &gpu.device,
                &pipeline.get_bind_group_layout(0),
                sources.into_iter().chain(common.clone()),
            );
            for first in (0..rows).step_by(at_once as usize) {
                let mut encoder = gpu.device.create_command_encoder(&Default::default());
                let mut pass = pass_onto(&mut encoder, [masks], wgpu::LoadOp::Load);
                pass.set_pipeline(pipeline);
                pass.set_bind_group(0, &resources, &[]);
                pass.draw(6 * first..6 * rows.min(first + at_once as u32), 0..1);
                drop(pass);
                gpu.queue.submit([encoder.finish()]);
            }
        }
    }
}
