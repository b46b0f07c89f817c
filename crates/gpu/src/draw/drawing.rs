//! One pass of a painter over a film, and what it reads and writes.

use glam::UVec2;
use wgpu::{BindGroup, BindingResource, BufferUsages, TextureView};

use super::{
    Gpu, buffer, confine,
    painter::{GROUP_SIDE, Painter},
    parts, pass_onto,
};
use crate::{Film, Rect, rect::URect};

pub(super) struct Drawing<'a> {
    pub painter: &'a Painter,
    /// Group 0, for the scene, and group 1, for the film.
    pub groups: [BindGroup; 2],
    pub targets: Vec<TextureView>,
    pub stage: u32,
}

impl Drawing<'_> {
    /// Draws those of `pixels` of `film` that are not `hidden`.
    pub(super) fn submit(&self, gpu: &Gpu, film: &Film, pixels: URect, hidden: &[Rect]) {
        let parts = parts::uncovered(pixels, film.size(), hidden);
        self.submit_texels(gpu, parts.into_iter().map(|part| film.texels_of(part)));
    }

    /// Draws these `boxes` of the targets.
    pub(super) fn submit_texels(&self, gpu: &Gpu, boxes: impl IntoIterator<Item = URect>) {
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let groups = (0..).zip(&self.groups);
        match self.painter {
            Painter::Fragment(pipeline) => {
                let mut pass = pass_onto(&mut encoder, &self.targets, wgpu::LoadOp::Load);
                pass.set_pipeline(pipeline);
                groups.for_each(|(index, group)| pass.set_bind_group(index, group, &[]));
                for texels in boxes {
                    confine(&mut pass, texels);
                    pass.draw(3 * self.stage..3 * self.stage + 3, 0..1);
                }
            }
            Painter::Compute(pipeline) => {
                let mut pass = encoder.begin_compute_pass(&Default::default());
                pass.set_pipeline(pipeline);
                groups.for_each(|(index, group)| pass.set_bind_group(index, group, &[]));
                for texels in boxes {
                    let count = texels.size().map(|side| side.div_ceil(GROUP_SIDE));
                    pass.set_bind_group(2, &self.box_and_targets(gpu, texels), &[]);
                    pass.dispatch_workgroups(count.x, count.y, 1);
                }
            }
        }
        gpu.queue.submit([encoder.finish()]);
    }

    /// Group 2 of `compute.wgsl`.
    fn box_and_targets(&self, gpu: &Gpu, texels: URect) -> BindGroup {
        let fields = [texels.min, texels.max, UVec2::new(self.stage, 0), UVec2::ZERO];
        let uniform = buffer(&gpu.device, size_of_val(&fields) as u64, BufferUsages::UNIFORM);
        gpu.queue.write_buffer(&uniform, 0, bytemuck::bytes_of(&fields));
        let targets = (1..).zip(self.targets.iter().map(BindingResource::TextureView));
        self.painter.bind(&gpu.device, 2, targets.chain([(0, uniform.as_entire_binding())]))
    }
}
