//! Draws shots onto a film, as voxels, as tiles or as a surface. It uses only what WebGL2 has.

mod cells;
mod clearance;
mod edges;
mod grains;
mod parts;
mod pipelines;
mod shaders;
mod staged;
pub(crate) mod surface;
mod uniform;
mod voxels;
pub(crate) mod words;
pub(crate) mod workload;

use std::{mem, ops::Range};

use cellarium_engine::CellKind;
use cellarium_formats::{Form, is_quilt};
use glam::UVec2;
use wgpu::{
    BindGroup, BindingResource, Buffer, BufferUsages, Device, Queue, RenderPipeline, TextureView,
};

use self::{
    cells::CellBuffers, pipelines::Pipelines, staged::PreparedShot, surface::SurfaceMesh,
    uniform::SceneUniform, voxels::Pyramid, words::Storage, workload::Allowance,
};
pub use self::{
    pipelines::Stages,
    shaders::{PRESENT, SHADERS},
};
use crate::{Film, Shot, rect::URect};

/// The samples a pixel has once a picture is finished.
pub const FULL_SAMPLES: u32 = 16;

/// The pipelines, and the cells that were last drawn in each pane.
pub struct Renderer {
    pub(crate) gpu: Gpu,
    panes: Vec<Option<Loaded>>,
}

/// One world on the device.
struct Loaded {
    form: Form,
    cells: CellBuffers,
    method: Method,
}

/// How the loaded cells are drawn.
enum Method {
    /// Straight from the cells.
    Plain(RenderPipeline, BindGroup),
    Voxels(Box<Pyramid>),
    Surface(SurfaceMesh),
}

/// What lasts as long as the device.
pub(crate) struct Gpu {
    pub device: Device,
    pub queue: Queue,
    pub uniform: Buffer,
    pub storage: Storage,
    pub pipelines: Pipelines,
    pub allowance: Allowance,
}

impl Renderer {
    pub fn new(device: Device, queue: Queue) -> Self {
        let storage = Storage::of(&device.limits());
        let gpu = Gpu {
            uniform: buffer(&device, size_of::<SceneUniform>() as u64, BufferUsages::UNIFORM),
            storage,
            pipelines: Pipelines::new(&device, storage),
            allowance: Allowance::of(device.adapter_info().device_type),
            device,
            queue,
        };
        Self { gpu, panes: Vec::new() }
    }

    /// Adds sample number `sample` of `shots` to `rows` of `film`. Sample 0 starts them afresh,
    /// and the others must follow in order.
    /// The worlds must have passed the device's limits.
    pub fn expose(&mut self, shots: &[Shot], film: &Film, rows: Range<u32>, sample: u32) {
        self.panes.resize_with(shots.len(), || None);
        for (shot, loaded) in shots.iter().zip(&mut self.panes) {
            let [min, max] = [shot.lens.pane.min, shot.lens.pane.max]
                .map(|corner| (corner * film.size().as_vec2()).round().as_uvec2());
            let pixels =
                URect { min, max }.intersect(URect::new(0, rows.start, film.size().x, rows.end));
            if !pixels.is_empty()
                && let Some(shot) = &PreparedShot::of(shot, film.size())
            {
                loaded
                    .take_if(|loaded| loaded.form != shot.form || !loaded.cells.has_room_for(shot));
                loaded
                    .get_or_insert_with(|| Loaded::new(&self.gpu, shot))
                    .expose(&self.gpu, shot, film, pixels, sample);
            }
        }
    }
}

impl Loaded {
    fn new(gpu: &Gpu, shot: &PreparedShot) -> Self {
        let (form, cells) = (shot.form, CellBuffers::new(gpu, shot));
        let forms = gpu.pipelines.of(shot.world.rule().cell_kind());
        let plain = |pipeline: &RenderPipeline| {
            Method::Plain(pipeline.clone(), bind(&gpu.device, pipeline, 0, cells.bindings(gpu)))
        };
        let method = match form {
            Form::Tiles => plain(&forms.tiles),
            Form::Voxels => match shot.world.rule().cell_kind() {
                CellKind::States => Method::Voxels(Pyramid::new(gpu, &cells, shot.size).into()),
                CellKind::Scalar | CellKind::Material => plain(&forms.solid),
            },
            Form::Surface => Method::Surface(SurfaceMesh::new(gpu, &cells, shot)),
        };
        Self { form, cells, method }
    }

    fn expose(&mut self, gpu: &Gpu, shot: &PreparedShot, film: &Film, pixels: URect, sample: u32) {
        let uniform = SceneUniform::new(shot, film, sample);
        gpu.queue.write_buffer(&gpu.uniform, 0, bytemuck::bytes_of(&uniform));
        let mut cells_are_new = self.cells.update(gpu, shot);
        let is_quilt = is_quilt(shot.world.boundary(), shot.appearance);
        let reads =
            workload::reads_a_pixel(shot.world.rule().cell_kind(), shot.form, shot.size, is_quilt);
        for band in gpu.allowance.bands(pixels, reads) {
            self.submit(gpu, shot, (film, sample), band, mem::take(&mut cells_are_new));
        }
    }

    fn submit(
        &mut self,
        gpu: &Gpu,
        shot: &PreparedShot,
        (film, sample): (&Film, u32),
        pixels: URect,
        cells_are_new: bool,
    ) {
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let forms = gpu.pipelines.of(shot.world.rule().cell_kind());
        let (pipeline, resources) = match &mut self.method {
            Method::Plain(pipeline, resources) => (&*pipeline, resources.clone()),
            Method::Voxels(pyramid) => {
                pyramid.update(gpu, cells_are_new, shot, &mut encoder);
                (&*forms.solid, pyramid.for_tracing().clone())
            }
            Method::Surface(skin) => {
                (&*forms.behind_surface, skin.draw(gpu, shot, film, pixels, &mut encoder))
            }
        };
        let (earlier, targets) = film.for_sample(sample);
        let earlier = [(0, BindingResource::TextureView(earlier))];
        let mut pass = pass_onto(&mut encoder, targets, wgpu::LoadOp::Load);
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &resources, &[]);
        pass.set_bind_group(1, &bind(&gpu.device, pipeline, 1, earlier), &[]);
        for part in parts::uncovered(pixels, film.size(), &shot.lens.hidden) {
            film.confine(&mut pass, part);
            pass.draw(0..3, 0..1);
        }
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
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

/// A `group` of `pipeline`, from resources that each have their binding number.
pub fn bind<'a>(
    device: &Device,
    pipeline: &RenderPipeline,
    group: u32,
    resources: impl IntoIterator<Item = (u32, BindingResource<'a>)>,
) -> BindGroup {
    let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
    let entries: &Vec<_> = &resources.into_iter().map(entry).collect();
    let layout = &pipeline.get_bind_group_layout(group);
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries })
}

/// Begins to draw on `targets`.
pub fn pass_onto<'a, const N: usize>(
    encoder: &'a mut wgpu::CommandEncoder,
    targets: [&TextureView; N],
    load: wgpu::LoadOp<wgpu::Color>,
) -> wgpu::RenderPass<'a> {
    let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
    let color_attachments = &targets.map(|view| {
        Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })
    });
    encoder
        .begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments, ..Default::default() })
}

/// A texture that can be drawn on, read and copied.
pub(crate) fn texture(device: &Device, size: UVec2, format: wgpu::TextureFormat) -> TextureView {
    use wgpu::TextureUsages as Usage;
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
            | Usage::COPY_DST,
        view_formats: &[],
    });
    texture.create_view(&Default::default())
}
