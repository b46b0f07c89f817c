//! Draws a 3D world by marching rays through its packed cells.
//!
//! This is plain `wgpu`, with no ECS, so that the window, thumbnails, snapshots and `render` all
//! go through the same code.

mod film;
mod offscreen;
mod pyramid;
mod uniform;

use std::ops::Range;

use cellarium_engine::{Census, World};
use cellarium_formats::Appearance;
use wgpu::{BindingResource, Buffer, BufferUsages, ComputePipeline, Device, Queue, Sampler};

pub(crate) use self::{
    film::Film,
    offscreen::{Offscreen, Picture, find_adapter},
    pyramid::{DeviceLimits, Undrawable},
};
use self::{pyramid::Pyramid, uniform::SceneUniform};
use super::camera::{Lens, Pose};

/// The samples a pixel has once a picture is finished.
pub(crate) const FULL_SAMPLES: u32 = 16;

pub(crate) const PYRAMID_SHADER: &str = concat!(
    include_str!("../../../assets/shaders/scene.wgsl"),
    include_str!("../../../assets/shaders/pyramid.wgsl"),
);
pub(crate) const TRACE_SHADER: &str = concat!(
    include_str!("../../../assets/shaders/scene.wgsl"),
    include_str!("../../../assets/shaders/march.wgsl"),
    include_str!("../../../assets/shaders/surface.wgsl"),
    include_str!("../../../assets/shaders/stage.wgsl"),
    include_str!("../../../assets/shaders/trace.wgsl"),
);

/// Everything that decides a picture.
#[derive(Clone)]
pub(crate) struct Shot {
    pub(crate) world: World,
    pub(crate) census: Census,
    pub(crate) appearance: Appearance,
    pub(crate) pose: Pose,
    pub(crate) lens: Lens,
}

impl Shot {
    /// `world` as its pattern asks to be seen, filling the picture.
    pub(crate) fn framed(world: World, pattern: &cellarium_formats::Pattern, aspect: f32) -> Self {
        let census = Census::of(world.cells());
        let pose = Pose::from_viewpoint(&pattern.camera, &census, world.size());
        let lens = Lens::filling(aspect).widened(pose.immersion(&census));
        Self { world, census, appearance: pattern.appearance.clone(), pose, lens }
    }

    /// Whether `other` gives the same picture. It does not compare cell by cell.
    pub(crate) fn looks_like(&self, other: &Self) -> bool {
        std::sync::Arc::ptr_eq(self.world.cells(), other.world.cells())
            && self.world.rule() == other.world.rule()
            && (&self.appearance, self.pose, self.lens)
                == (&other.appearance, other.pose, other.lens)
    }
}

/// The pipelines, and the cells that were last drawn.
pub(crate) struct VoxelRenderer {
    gpu: Gpu,
    pyramid: Option<Pyramid>,
}

/// What lasts as long as the device.
struct Gpu {
    device: Device,
    queue: Queue,
    uniform: Buffer,
    sampler: Sampler,
    make_bricks: ComputePipeline,
    make_chunks: ComputePipeline,
    trace: ComputePipeline,
}

impl VoxelRenderer {
    pub(crate) fn new(device: Device, queue: Queue) -> Self {
        let (pyramid, trace) = (shader(&device, PYRAMID_SHADER), shader(&device, TRACE_SHADER));
        let pipeline = |module, entry_point| {
            device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(entry_point),
                layout: None,
                module,
                entry_point: Some(entry_point),
                compilation_options: Default::default(),
                cache: None,
            })
        };
        let gpu = Gpu {
            uniform: buffer(
                &device,
                size_of::<SceneUniform>() as u64,
                BufferUsages::UNIFORM | BufferUsages::COPY_DST,
            ),
            sampler: device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                ..Default::default()
            }),
            make_bricks: pipeline(&pyramid, "make_bricks"),
            make_chunks: pipeline(&pyramid, "make_chunks"),
            trace: pipeline(&trace, "trace"),
            device,
            queue,
        };
        Self { gpu, pyramid: None }
    }

    /// Adds sample number `sample` of `shot` to `rows` of `film`. Sample 0 starts them afresh.
    /// The world must have passed [`DeviceLimits::admit`].
    pub(crate) fn expose(&mut self, shot: &Shot, film: &Film, rows: Range<u32>, sample: u32) {
        let gpu = &self.gpu;
        let uniform = SceneUniform::new(shot, film.size(), rows.clone(), sample);
        gpu.queue.write_buffer(&gpu.uniform, 0, bytemuck::bytes_of(&uniform));
        self.pyramid.take_if(|pyramid| !pyramid.suits(shot.world.cells()));
        let pyramid = self.pyramid.get_or_insert_with(|| Pyramid::new(gpu, shot.world.cells()));

        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pyramid.update(gpu, shot, &mut pass);
        pass.set_pipeline(&gpu.trace);
        pass.set_bind_group(0, pyramid.for_tracing(), &[]);
        pass.set_bind_group(1, film.for_tracing(), &[]);
        pass.dispatch_workgroups(film.size().x.div_ceil(8), (rows.len() as u32).div_ceil(8), 1);
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
    }

    /// The sampler that blends between texels.
    pub(crate) fn sampler(&self) -> &Sampler {
        &self.gpu.sampler
    }
}

pub(crate) fn shader(device: &Device, source: &'static str) -> wgpu::ShaderModule {
    device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: None,
        source: wgpu::ShaderSource::Wgsl(source.into()),
    })
}

fn buffer(device: &Device, size: u64, usage: BufferUsages) -> Buffer {
    device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size,
        usage,
        mapped_at_creation: false,
    })
}

/// A bind group of resources, each with its binding number.
pub(crate) fn bind<const N: usize>(
    device: &Device,
    layout: &wgpu::BindGroupLayout,
    resources: [(u32, BindingResource); N],
) -> wgpu::BindGroup {
    let entries = resources.map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource });
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
}

/// A texture that one shader writes and another reads.
fn texture(
    device: &Device,
    size: bevy::math::UVec3,
    dimension: wgpu::TextureDimension,
    format: wgpu::TextureFormat,
) -> wgpu::TextureView {
    use wgpu::TextureUsages as Usage;
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: size.z },
        mip_level_count: 1,
        sample_count: 1,
        dimension,
        format,
        usage: Usage::STORAGE_BINDING | Usage::TEXTURE_BINDING | Usage::COPY_SRC,
        view_formats: &[],
    });
    texture.create_view(&Default::default())
}
