//! The shaders for each kind of cell, each compiled when it is first used.

use std::sync::LazyLock;

use cellarium_engine::CellKind;
use wgpu::{ColorTargetState, Device, RenderPipeline, TextureFormat, VertexBufferLayout};

use super::{
    shaders::{self, MATERIAL, PYRAMID, SCALAR, STATES},
    surface, voxels,
    words::Storage,
};
use crate::Film;

type Lazy = LazyLock<RenderPipeline, Box<dyn FnOnce() -> RenderPipeline + Send>>;

pub(crate) struct Pipelines {
    pub make_bricks: Lazy,
    pub make_chunks: Lazy,
    states: Forms,
    scalar: Forms,
    material: Forms,
}

/// The ways to draw one kind of cell.
pub(crate) struct Forms {
    pub solid: Lazy,
    pub tiles: Lazy,
    pub surface: Lazy,
    pub behind_surface: Lazy,
}

/// What a pipeline is made of, besides its source.
pub struct Stages {
    pub vertex: &'static str,
    pub fragment: &'static str,
    pub vertices: Vec<VertexBufferLayout<'static>>,
    pub targets: Vec<Option<ColorTargetState>>,
}

impl Stages {
    /// Stages that need no vertex buffer, and overwrite targets of these `formats`.
    pub fn new(vertex: &'static str, fragment: &'static str, formats: &[TextureFormat]) -> Self {
        let targets = formats.iter().map(|&format| Some(format.into())).collect();
        Self { vertex, fragment, vertices: Vec::new(), targets }
    }

    pub fn compile(&self, device: &Device, source: &str) -> RenderPipeline {
        let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl(source.into()),
        });
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(self.fragment),
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(self.vertex),
                compilation_options: Default::default(),
                buffers: &self.vertices,
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(self.fragment),
                compilation_options: Default::default(),
                targets: &self.targets,
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        })
    }
}

impl Pipelines {
    pub(crate) fn new(device: &Device, storage: Storage) -> Self {
        let lazy = |source: &'static str, stages: Stages| -> Lazy {
            let device = device.clone();
            Lazy::new(Box::new(move || {
                stages.compile(&device, &shaders::complete(source, storage))
            }))
        };
        let onto_film = |fragment| Stages::new("cover_film", fragment, &Film::FORMATS);
        let onto_pyramid = |fragment| Stages::new("cover_row", fragment, &voxels::FORMATS);
        let forms = |[solid, tiles, surface]: [&'static str; 3]| Forms {
            solid: lazy(solid, onto_film("trace")),
            tiles: lazy(tiles, onto_film("trace")),
            surface: lazy(surface, surface::stages()),
            behind_surface: lazy(surface, onto_film("add_sky")),
        };
        Self {
            make_bricks: lazy(PYRAMID, onto_pyramid("make_brick")),
            make_chunks: lazy(PYRAMID, onto_pyramid("make_chunk")),
            states: forms(STATES),
            scalar: forms(SCALAR),
            material: forms(MATERIAL),
        }
    }

    pub(crate) fn of(&self, kind: CellKind) -> &Forms {
        match kind {
            CellKind::States => &self.states,
            CellKind::Scalar => &self.scalar,
            CellKind::Material => &self.material,
        }
    }
}
