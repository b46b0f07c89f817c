//! Turns a shot into a picture, as voxels or as tiles.
//!
//! This is plain `wgpu`, with no ECS, so that the window, thumbnails, snapshots and `render` all
//! go through the same code.

mod cells;
mod film;
mod limits;
mod offscreen;
mod uniform;

use std::ops::Range;

use bevy::math::UVec3;
use cellarium_engine::{Census, Dimensions, Region, World};
use cellarium_formats::Appearance;
use wgpu::{
    BindGroup, BindingResource, Buffer, BufferUsages, ComputePipeline, Device, Queue, Sampler,
};

use self::uniform::SceneUniform;
pub(super) use self::{cells::Cells, film::Film};
pub(crate) use self::{
    limits::{DeviceLimits, Undrawable},
    offscreen::{Offscreen, Picture, find_adapter},
};
use super::{
    camera::{Lens, Pose},
    tiles,
    voxels::{self, Pyramid},
};

/// The source of every shader that decides a picture.
pub(crate) const SHADERS: [&str; 3] = [voxels::PYRAMID_SHADER, voxels::SHADER, tiles::SHADER];

/// The samples a pixel has once a picture is finished.
pub(crate) const FULL_SAMPLES: u32 = 16;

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
        let lens = Lens::filling(aspect);
        let pose = Pose::from_viewpoint(&pattern.camera, &world, &census, lens);
        let lens = lens.widened(pose.immersion(&world, &census));
        Self { world, census, appearance: pattern.appearance.clone(), pose, lens }
    }

    pub(crate) fn is_flat(&self) -> bool {
        self.world.size().dimensions() == Dimensions::Two
    }

    /// The box around the cells, less whichever side of the slice the eye is on.
    pub(super) fn visible(&self) -> Region {
        let bounds =
            self.census.bounds().unwrap_or(Region { corner: UVec3::ZERO, extent: UVec3::ZERO });
        let (mut low, mut high) = (bounds.corner, bounds.end());
        if let Some(slice) = self.appearance.slice {
            let axis = slice.axis as usize;
            let plane = (slice.at * self.world.size().extent()[axis] as f32).floor();
            let cut = (plane as u32).clamp(low[axis], high[axis]);
            *if self.pose.eye()[axis] < plane { &mut low[axis] } else { &mut high[axis] } = cut;
        }
        Region { corner: low, extent: high - low }
    }

    /// Whether `other` gives the same picture. It does not compare cell by cell.
    pub(crate) fn looks_like(&self, other: &Self) -> bool {
        std::sync::Arc::ptr_eq(self.world.cells(), other.world.cells())
            && (self.world.rule(), self.world.boundary())
                == (other.world.rule(), other.world.boundary())
            && (&self.appearance, self.pose, self.lens)
                == (&other.appearance, other.pose, other.lens)
    }
}

/// The pipelines, and the cells that were last drawn.
pub(crate) struct Renderer {
    gpu: Gpu,
    loaded: Option<(Cells, Method)>,
}

/// How the loaded cells are drawn.
enum Method {
    Tiles(BindGroup),
    Voxels(Pyramid),
}

/// What lasts as long as the device.
pub(super) struct Gpu {
    pub(super) device: Device,
    pub(super) queue: Queue,
    pub(super) uniform: Buffer,
    pub(super) sampler: Sampler,
    pub(super) make_bricks: ComputePipeline,
    pub(super) make_chunks: ComputePipeline,
    pub(super) voxels: ComputePipeline,
    pub(super) tiles: ComputePipeline,
}

impl Renderer {
    pub(crate) fn new(device: Device, queue: Queue) -> Self {
        let [pyramid, voxels, tiles] = SHADERS.map(|source| shader(&device, source));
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
            voxels: pipeline(&voxels, "trace"),
            tiles: pipeline(&tiles, "trace"),
            device,
            queue,
        };
        Self { gpu, loaded: None }
    }

    /// Adds sample number `sample` of `shot` to `rows` of `film`. Sample 0 starts them afresh.
    /// The world must have passed [`DeviceLimits::admit`].
    pub(super) fn expose(&mut self, shot: &Shot, film: &Film, rows: Range<u32>, sample: u32) {
        let gpu = &self.gpu;
        let uniform = SceneUniform::new(shot, film.size(), rows.clone(), sample);
        gpu.queue.write_buffer(&gpu.uniform, 0, bytemuck::bytes_of(&uniform));
        self.loaded.take_if(|(cells, _)| !cells.has_room_for(shot.world.cells()));
        let (cells, method) = self.loaded.get_or_insert_with(|| {
            let cells = Cells::new(gpu, shot);
            let method = match shot.is_flat() {
                true => Method::Tiles(tiles::resources(gpu, &gpu.tiles, &cells)),
                false => Method::Voxels(Pyramid::new(gpu, &cells, shot.world.size())),
            };
            (cells, method)
        });
        let cells_are_new = cells.update(gpu, shot);

        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        let (pipeline, resources) = match method {
            Method::Tiles(resources) => (&gpu.tiles, &*resources),
            Method::Voxels(pyramid) => {
                pyramid.update(gpu, cells_are_new, shot, &mut pass);
                (&gpu.voxels, pyramid.for_tracing())
            }
        };
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, resources, &[]);
        pass.set_bind_group(1, &film.resources(&gpu.device, pipeline), &[]);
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
pub(super) fn texture(
    device: &Device,
    size: UVec3,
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
