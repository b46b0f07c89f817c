//! One triangle over a film, and what its fragments read and write.

use wgpu::{BindGroup, RenderPipeline, TextureView};

use super::{Gpu, parts, pass_onto};
use crate::{Film, Rect, rect::URect};

pub(super) struct Drawing<'a> {
    pub pipeline: &'a RenderPipeline,
    /// Group 0, for the scene, and group 1, for the film.
    pub groups: [BindGroup; 2],
    pub targets: Vec<TextureView>,
    pub stage: u32,
    /// Its weight against what the targets hold, if the pipeline blends by a constant.
    pub share: f64,
}

impl Drawing<'_> {
    /// Draws those of `pixels` of `film` that are not `hidden`.
    pub(super) fn submit(&self, gpu: &Gpu, film: &Film, pixels: URect, hidden: &[Rect]) {
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let mut pass = pass_onto(&mut encoder, &self.targets, wgpu::LoadOp::Load);
        pass.set_pipeline(self.pipeline);
        let share = self.share;
        pass.set_blend_constant(wgpu::Color { r: share, g: share, b: share, a: share });
        (0..).zip(&self.groups).for_each(|(index, group)| pass.set_bind_group(index, group, &[]));
        for part in parts::uncovered(pixels, film.size(), hidden) {
            film.confine(&mut pass, part);
            pass.draw(3 * self.stage..3 * self.stage + 3, 0..1);
        }
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
    }
}
