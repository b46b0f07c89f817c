//! Draws shots onto a film, as voxels, as tiles or as a surface. It needs only what WebGL2 has.

mod cells;
pub(crate) mod clearance;
mod drawing;
mod edges;
mod grains;
mod lens;
mod look;
pub(crate) mod painter;
mod pane;
mod parts;
mod pass;
mod pipelines;
pub(crate) mod shaders;
mod staged;
pub(crate) mod surface;
mod uniform;
mod voxels;
pub(crate) mod words;
pub(crate) mod workload;

use std::ops::Range;

use glam::UVec2;
use wgpu::{
    BindGroup, BindGroupLayout, BindingResource, Buffer, BufferUsages, Device, Queue, TextureView,
};

use self::{
    drawing::Drawing,
    painter::{Painter, Shading},
    pane::Pane,
    pipelines::Pipelines,
    staged::PreparedShot,
    uniform::SceneUniform,
    words::Storage,
    workload::Allowance,
};
pub(crate) use self::{
    look::blur_radius,
    pass::{DENOISER_REACH, FIRST_SAMPLES},
};
pub use self::{
    pass::Pass,
    pipelines::Stages,
    shaders::{PRESENT, SHADERS},
};
use crate::{
    Film, Graphics, Shot,
    film::{Sheet, Tally},
    rect::URect,
};

/// The samples a pixel has once a picture is finished.
pub const FULL_SAMPLES: u32 = 16;

/// The pipelines, and the cells that were last drawn in each pane.
pub struct Renderer {
    pub(crate) gpu: Gpu,
    panes: Vec<Option<Pane>>,
    /// The very small traced picture that corrects the quick light.
    probe: Option<Film>,
}

/// What lasts as long as the device.
pub(crate) struct Gpu {
    pub graphics: Graphics,
    pub device: Device,
    pub queue: Queue,
    pub uniform: Buffer,
    pub sampler: wgpu::Sampler,
    pub storage: Storage,
    pub shading: Shading,
    pub pipelines: Pipelines,
    pub allowance: Allowance,
}

impl Renderer {
    pub fn new(graphics: Graphics) -> Self {
        Self::with_shading(Shading::of(&graphics), graphics)
    }

    pub(crate) fn with_shading(shading: Shading, graphics: Graphics) -> Self {
        let (device, queue) = (graphics.device.clone(), graphics.queue.clone());
        let storage = Storage::of(&device.limits());
        let (mag_filter, min_filter) = (wgpu::FilterMode::Linear, wgpu::FilterMode::Linear);
        let smoothly = wgpu::SamplerDescriptor { mag_filter, min_filter, ..Default::default() };
        let gpu = Gpu {
            sampler: device.create_sampler(&smoothly),
            uniform: buffer(&device, size_of::<SceneUniform>() as u64, BufferUsages::UNIFORM),
            storage,
            shading,
            pipelines: Pipelines::new(&device, (storage, None), shading),
            allowance: Allowance::of(device.adapter_info().device_type),
            graphics,
            device,
            queue,
        };
        Self { gpu, panes: Vec::new(), probe: None }
    }

    /// What reads a texture between its texels.
    pub fn sampler(&self) -> &wgpu::Sampler {
        &self.gpu.sampler
    }

    /// Carries out `pass` for `shots` on `rows` of `film`. Each pass must be done on all the rows
    /// before the next is begun. The worlds must have passed the device's limits.
    pub fn run(&mut self, pass: Pass, shots: &[Shot], film: &mut Film, rows: Range<u32>) {
        let is_first = rows.start == film.band().start;
        let rows = URect::new(0, rows.start, film.size().x, rows.end);
        match pass {
            Pass::Probe => return self.trace_probe(shots, film),
            Pass::Bloom | Pass::Develop => {
                // The lens works on the whole picture, whatever its panes.
                let first = shots.first().and_then(|shot| PreparedShot::of(shot, film.size()));
                let Some(shot) = &first else { return };
                self.gpu.set_scene(shot, film);
                return match pass {
                    Pass::Bloom => lens::make_bloom(&self.gpu, film),
                    _ => lens::develop(&self.gpu, film, rows, &shot.lens.hidden),
                };
            }
            Pass::Allot => return self.gpu.allot(film),
            Pass::Quick | Pass::Sample(0) => film.tally = Tally::FIRST,
            Pass::Sample(number) => film.tally.add_sample(number),
            Pass::ExtraRay(number) => film.tally.extra_rays = number + 1,
            // Their neighbours read the texels that panels hide, where a zero counts for nothing.
            Pass::Weigh if is_first => self.gpu.clear(film, &[Sheet::Needs]),
            Pass::Divide if is_first => self.gpu.clear(film, &Sheet::means(1 - film.tally.turn())),
            Pass::Weigh | Pass::Divide | Pass::Blur(_) | Pass::Multiply { .. } | Pass::AddUp => {}
        }
        self.panes.resize_with(shots.len(), || None);
        for (shot, pane) in shots.iter().zip(&mut self.panes) {
            let [min, max] = [shot.lens.pane.min, shot.lens.pane.max]
                .map(|corner| (corner * film.size().as_vec2()).round().as_uvec2());
            let pixels = URect { min, max }.intersect(rows);
            if !pixels.is_empty()
                && let Some(shot) = &PreparedShot::of(shot, film.size())
            {
                pane.take_if(|pane| !pane.suits(&self.gpu, shot));
                let pane = pane.get_or_insert_with(|| Pane::new(&self.gpu, shot));
                self.gpu.set_scene(shot, film);
                pane.update(&self.gpu, shot);
                let probe = self.probe.as_mut().map(|probe| probe.sheet(probe.ratio()));
                pane.run(&self.gpu, pass, (shot, probe), film, pixels);
            }
        }
    }

    fn trace_probe(&mut self, shots: &[Shot], film: &Film) {
        let fresh = film.probe(self);
        let mut probe =
            self.probe.take().filter(|probe| probe.size() == fresh.size()).unwrap_or(fresh);
        // What panels hide is traced too, so that nothing stale is blurred into what shows.
        let mut shots = shots.to_vec();
        shots.iter_mut().for_each(|shot| shot.lens.hidden = Default::default());
        probe.begin_frame(&shots);
        for pass in Pass::of_probe(probe.last_pose().is_some()) {
            let rows = probe.band();
            self.run(pass, &shots, &mut probe, rows);
        }
        self.probe = Some(probe);
    }
}

impl Gpu {
    fn set_scene(&self, shot: &PreparedShot, film: &Film) {
        let uniform = SceneUniform::new(shot, film);
        self.queue.write_buffer(&self.uniform, 0, bytemuck::bytes_of(&uniform));
    }

    /// Group 0 of a painter that reads no cells.
    fn scene_alone(&self, painter: &Painter) -> BindGroup {
        painter.bind(&self.device, 0, [(0, self.uniform.as_entire_binding())])
    }

    /// Group 1 of `painter`.
    fn reading(&self, painter: &Painter, sheets: &[(u32, TextureView)]) -> BindGroup {
        let views =
            sheets.iter().map(|(number, view)| (*number, BindingResource::TextureView(view)));
        painter.bind(&self.device, 1, views)
    }

    fn clear(&self, film: &mut Film, sheets: &[Sheet]) {
        let views: Vec<_> = sheets.iter().map(|&sheet| film.sheet(sheet)).collect();
        let mut encoder = self.device.create_command_encoder(&Default::default());
        drop(pass_onto(&mut encoder, &views, wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT)));
        self.queue.submit([encoder.finish()]);
    }

    fn allot(&self, film: &mut Film) {
        let painter = &*self.pipelines.allot;
        let needs = self.reading(painter, &[(4, film.sheet(Sheet::Needs))]);
        let groups = [self.scene_alone(painter), needs];
        let drawing = Drawing { painter, groups, targets: vec![film.sheet(Sheet::Rate)], stage: 0 };
        drawing.submit_texels(self, [URect::new(0, 0, 1, 1)]);
        film.tally.is_allotted = true;
    }
}

/// A buffer that can be written, and has this `usage` too.
pub(crate) fn buffer(device: &Device, size: u64, usage: BufferUsages) -> Buffer {
    let usage = usage | BufferUsages::COPY_DST;
    device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size,
        usage,
        mapped_at_creation: false,
    })
}

/// A group of resources that each have their binding number.
pub fn bind<'a>(
    device: &Device,
    layout: &BindGroupLayout,
    resources: impl IntoIterator<Item = (u32, BindingResource<'a>)>,
) -> BindGroup {
    let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
    let entries: &Vec<_> = &resources.into_iter().map(entry).collect();
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries })
}

pub(crate) fn module(device: &Device, label: &str, source: &str) -> wgpu::ShaderModule {
    let (label, source) = (Some(label), wgpu::ShaderSource::Wgsl(source.into()));
    device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source })
}

/// Has `pass` draw only these `texels`.
fn confine(pass: &mut wgpu::RenderPass, texels: URect) {
    let (corner, size) = (texels.min, texels.size());
    pass.set_scissor_rect(corner.x, corner.y, size.x, size.y);
}

/// Begins to draw on `targets`.
pub fn pass_onto<'a, 'b>(
    encoder: &'a mut wgpu::CommandEncoder,
    targets: impl IntoIterator<Item = &'b TextureView>,
    load: wgpu::LoadOp<wgpu::Color>,
) -> wgpu::RenderPass<'a> {
    let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
    let onto = |view| wgpu::RenderPassColorAttachment {
        view,
        depth_slice: None,
        resolve_target: None,
        ops,
    };
    let color_attachments: &Vec<_> = &targets.into_iter().map(onto).map(Some).collect();
    encoder
        .begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments, ..Default::default() })
}

/// A texture that can be read and copied, and written by fragments or in this `shading`.
pub(crate) fn texture(
    device: &Device,
    size: UVec2,
    format: wgpu::TextureFormat,
    shading: Shading,
) -> TextureView {
    use wgpu::TextureUsages as Usage;
    let stored = if shading == Shading::Compute { Usage::STORAGE_BINDING } else { Usage::empty() };
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: Usage::RENDER_ATTACHMENT
            | Usage::TEXTURE_BINDING
            | Usage::COPY_SRC
            | Usage::COPY_DST
            | stored,
        view_formats: &[],
    });
    texture.create_view(&Default::default())
}
