//! The passes of `lens.wgsl`, which turn a film's linear light into its picture.

use wgpu::{BindingResource, LoadOp};

use super::{Gpu, bind, drawing::Drawing, pass_onto, workload};
use crate::{Film, Rect, film::Sheet, rect::URect};

/// Shrinks the brightest light level by level, and then adds each level to the next larger one.
pub(super) fn make_bloom(gpu: &Gpu, film: &mut Film) {
    let (light, pipelines) = (film.sheet(Sheet::Light), &gpu.pipelines);
    let levels: Vec<_> = (0..Sheet::BLOOMS).map(|level| film.sheet(Sheet::Bloom(level))).collect();
    let gather = (&pipelines.gather_bloom, [&light, &levels[0]], levels[0].texture().width());
    let shrink = levels.windows(2).map(|pair| (&pipelines.shrink_bloom, [&pair[0], &pair[1]], 0));
    let add = levels.windows(2).rev().map(|pair| (&pipelines.add_bloom, [&pair[1], &pair[0]], 1));
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    for (pipeline, [from, to], stage) in [gather].into_iter().chain(shrink).chain(add) {
        let source =
            [(0, BindingResource::TextureView(from)), (1, BindingResource::Sampler(&gpu.sampler))];
        let mut pass = pass_onto(&mut encoder, [to], LoadOp::Load);
        pass.set_pipeline(pipeline);
        for (index, group) in (0..).zip([&[(0, gpu.uniform.as_entire_binding())][..], &source]) {
            let layout = pipeline.get_bind_group_layout(index);
            pass.set_bind_group(index, &bind(&gpu.device, &layout, group.to_vec()), &[]);
        }
        pass.draw(3 * stage..3 * stage + 3, 0..1);
    }
    gpu.queue.submit([encoder.finish()]);
}

pub(super) fn develop(gpu: &Gpu, film: &mut Film, pixels: URect, hidden: &[Rect]) {
    let painter = &*gpu.pipelines.develop;
    let sheets = [(0, Sheet::Light), (2, film.ratio()), (3, Sheet::Bloom(0))]
        .map(|(number, sheet)| (number, film.sheet(sheet)));
    let views = sheets.iter().map(|(number, view)| (*number, BindingResource::TextureView(view)));
    let sources = views.chain([(1, BindingResource::Sampler(&gpu.sampler))]);
    let groups = [gpu.scene_alone(painter), painter.bind(&gpu.device, 1, sources)];
    let drawing = Drawing { painter, groups, targets: vec![film.sheet(Sheet::Picture)], stage: 0 };
    for band in gpu.allowance.bands(pixels, workload::FILTER_READS) {
        drawing.submit(gpu, film, band, hidden);
    }
}
