//! The shaders for each kind of cell, each compiled when it is first used.

use std::sync::LazyLock;

use cellarium_engine::CellKind;
use cellarium_formats::Slabs;
use wgpu::{
    BlendComponent, BlendFactor, BlendState, ColorTargetState, Device, RenderPipeline,
    TextureFormat, VertexBufferLayout,
};

use super::{
    module,
    painter::{Entry, Painter, Shading},
    shaders::{self, ALLOT, COLOUR, DENOISE, LENS, MATERIAL, PYRAMID, SCALAR, STATES},
    surface, voxels,
    words::Storage,
};
use crate::film::Sheet;

type Lazy<T = Painter> = LazyLock<T, Box<dyn FnOnce() -> T + Send>>;
type Targets = &'static [(&'static str, Sheet)];

const LIT: Targets = &[(".light", Sheet::Light), (".ratio", Sheet::Ratio(0))];
const MEANS: Targets = &[(".light", Sheet::MeanLight(0)), (".guide", Sheet::MeanGuide(0))];
const EXPOSED: Targets = &[(".picture", Sheet::Picture), (".mean", Sheet::FlatMeans(0))];

pub(crate) struct Pipelines {
    pub make_bricks: Lazy<RenderPipeline>,
    pub make_chunks: Lazy<RenderPipeline>,
    pub weigh: Lazy,
    pub allot: Lazy,
    pub divide: Lazy,
    pub blur: Lazy,
    pub multiply: Lazy,
    pub add_up: Lazy,
    pub gather_bloom: Lazy<RenderPipeline>,
    pub shrink_bloom: Lazy<RenderPipeline>,
    pub add_bloom: Lazy<RenderPipeline>,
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
    pub surface: Lazy<RenderPipeline>,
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

    /// The same, where what is drawn is added to what each target had.
    fn adding(mut self) -> Self {
        let sum = BlendComponent { dst_factor: BlendFactor::One, ..BlendComponent::REPLACE };
        for target in self.targets.iter_mut().flatten() {
            target.blend = Some(BlendState { color: sum, alpha: sum });
        }
        self
    }

    pub fn compile(&self, device: &Device, source: &str) -> RenderPipeline {
        let module = &module(device, self.fragment, source);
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
    pub(crate) fn new(
        device: &Device,
        (storage, slabs): (Storage, Option<Slabs>),
        shading: Shading,
    ) -> Self {
        let complete =
            move |source, is_plain| shaders::complete(source, (storage, slabs), is_plain);
        let pipeline = |source, stages: Stages| -> Lazy<RenderPipeline> {
            let device = device.clone();
            Lazy::new(Box::new(move || stages.compile(&device, &complete(source, false))))
        };
        let variant = |source, entry, shading, is_plain| -> Lazy {
            let device = device.clone();
            Lazy::new(Box::new(move || {
                Painter::compile(&device, &complete(source, is_plain), entry, shading)
            }))
        };
        let painter = |source, function, targets| {
            variant(source, Entry { function, targets }, shading, false)
        };
        let both = |source, function, targets| {
            [false, true]
                .map(|is_plain| variant(source, Entry { function, targets }, shading, is_plain))
        };
        // A 2D world takes little arithmetic.
        let flat = |source, function| {
            variant(source, Entry { function, targets: EXPOSED }, Shading::Fragment, false)
        };
        let forms = |[quick, traced, tiles, surface]: [&'static str; 4]| Forms {
            quick: both(quick, "light_quickly", LIT),
            traced: both(traced, "trace", MEANS),
            tiles: flat(tiles, "draw_tiles"),
            surface: pipeline(surface, surface::stages()),
            behind_surface: flat(surface, "add_sky"),
        };
        let onto_pyramid = |fragment| Stages::new("cover_row", fragment, &[voxels::FORMAT]);
        let onto_bloom =
            |fragment| Stages::new("cover_film", fragment, &[Sheet::Bloom(0).format()]);
        Self {
            make_bricks: pipeline(PYRAMID, onto_pyramid("make_brick")),
            make_chunks: pipeline(PYRAMID, onto_pyramid("make_chunk")),
            weigh: painter(ALLOT, "weigh", &[("", Sheet::Needs)]),
            allot: painter(ALLOT, "allot", &[("", Sheet::Rate)]),
            divide: painter(DENOISE, "divide", &[("", Sheet::MeanLight(0))]),
            blur: painter(DENOISE, "blur", &[("", Sheet::MeanLight(0))]),
            multiply: painter(DENOISE, "multiply", LIT),
            add_up: painter(DENOISE, "add_up", &[("", Sheet::MeanLight(0))]),
            gather_bloom: pipeline(LENS, onto_bloom("gather_bloom")),
            shrink_bloom: pipeline(LENS, onto_bloom("spread_bloom")),
            add_bloom: pipeline(LENS, onto_bloom("spread_bloom").adding()),
            develop: painter(LENS, "develop", &[("", Sheet::Picture)]),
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
