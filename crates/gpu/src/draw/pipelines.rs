//! The shaders for each kind of cell, each compiled when it is first used.

use std::sync::LazyLock;

use cellarium_engine::CellKind;
use cellarium_formats::Slabs;
use wgpu::{
    BlendComponent, BlendFactor, BlendState, ColorTargetState, Device, RenderPipeline,
    TextureFormat, VertexBufferLayout,
};

use super::{
    shaders::{self, ANTIALIAS, COLOUR, DENOISE, LENS, MATERIAL, PYRAMID, SCALAR, STATES},
    surface, voxels,
    words::Storage,
};
use crate::film::Sheet;

type Lazy = LazyLock<RenderPipeline, Box<dyn FnOnce() -> RenderPipeline + Send>>;

pub(crate) struct Pipelines {
    pub make_bricks: Lazy,
    pub make_chunks: Lazy,
    pub divide: Lazy,
    pub blur: Lazy,
    pub multiply: Lazy,
    /// For any shot of states, and then for a plain one.
    pub antialias: [Lazy; 2],
    pub gather_bloom: Lazy,
    pub shrink_bloom: Lazy,
    pub add_bloom: Lazy,
    pub develop: Lazy,
    states: Forms,
    scalar: Forms,
    colour: Forms,
    material: Forms,
}

/// The ways to draw one kind of cell.
pub(crate) struct Forms {
    /// Each of these for any shot, and then for a plain one.
    pub quick: [Lazy; 2],
    pub traced: [Lazy; 2],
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

    /// The same, where each target is the sum of what is drawn and what it had, times these factors.
    fn blended(mut self, src_factor: BlendFactor, dst_factor: BlendFactor) -> Self {
        let sum = BlendComponent { src_factor, dst_factor, ..BlendComponent::REPLACE };
        for target in self.targets.iter_mut().flatten() {
            target.blend = Some(BlendState { color: sum, alpha: sum });
        }
        self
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
    /// For cells in one buffer, or in these `slabs`.
    pub(crate) fn new(device: &Device, storage: Storage, slabs: Option<Slabs>) -> Self {
        let variant = |source: &'static str, stages: Stages, is_plain| -> Lazy {
            let device = device.clone();
            Lazy::new(Box::new(move || {
                stages.compile(&device, &shaders::complete(source, (storage, slabs), is_plain))
            }))
        };
        let lazy = |source, stages| variant(source, stages, false);
        let onto = |fragment, sheets: &[Sheet]| {
            let formats: Vec<_> = sheets.iter().map(|sheet| sheet.format()).collect();
            Stages::new("cover_film", fragment, &formats)
        };
        let onto_pyramid = |fragment| Stages::new("cover_row", fragment, &[voxels::FORMAT]);
        let (lit, means) = ([Sheet::Light, Sheet::Ratio(0)], Sheet::means(0));
        let (flat, bloom) = ([Sheet::Picture, Sheet::FlatMeans(0)], [Sheet::Bloom(0)]);
        let forms = |[quick, traced, tiles, surface]: [&'static str; 4]| Forms {
            quick: [false, true]
                .map(|is_plain| variant(quick, onto("light_quickly", &lit), is_plain)),
            traced: [false, true].map(|is_plain| variant(traced, onto("trace", &means), is_plain)),
            tiles: lazy(tiles, onto("draw_tiles", &flat)),
            surface: lazy(surface, surface::stages()),
            behind_surface: lazy(surface, onto("add_sky", &flat)),
        };
        let adding = onto("spread_bloom", &bloom).blended(BlendFactor::One, BlendFactor::One);
        let averaging = || {
            onto("antialias", &lit[..1])
                .blended(BlendFactor::Constant, BlendFactor::OneMinusConstant)
        };
        Self {
            make_bricks: lazy(PYRAMID, onto_pyramid("make_brick")),
            make_chunks: lazy(PYRAMID, onto_pyramid("make_chunk")),
            divide: lazy(DENOISE, onto("divide", &means[..1])),
            blur: lazy(DENOISE, onto("blur", &means[..1])),
            multiply: lazy(DENOISE, onto("multiply", &lit)),
            antialias: [false, true].map(|is_plain| variant(ANTIALIAS, averaging(), is_plain)),
            gather_bloom: lazy(LENS, onto("gather_bloom", &bloom)),
            shrink_bloom: lazy(LENS, onto("spread_bloom", &bloom)),
            add_bloom: lazy(LENS, adding),
            develop: lazy(LENS, onto("develop", &[Sheet::Picture])),
            states: forms(STATES),
            scalar: forms(SCALAR),
            colour: forms(COLOUR),
            material: forms(MATERIAL),
        }
    }

    pub(crate) fn of(&self, kind: CellKind) -> &Forms {
        match kind {
            CellKind::States => &self.states,
            CellKind::Scalar => &self.scalar,
            CellKind::Colour => &self.colour,
            CellKind::Material => &self.material,
        }
    }
}
