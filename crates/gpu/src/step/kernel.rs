//! The compute shaders, each joined from the files of `shaders/step` and compiled when it is first used.

use std::{collections::HashMap, fmt::Display, sync::Mutex};

use cellarium_engine::lock;
use wgpu::{BindGroupLayout, BufferBindingType, ComputePipeline};

use crate::{Graphics, GraphicsError, draw::module};

/// The bindings of the buffer that a kernel writes, and of its sums. Those that it reads count from 1.
pub(super) const WRITTEN: u32 = 8;
pub(super) const TOTALS: u32 = 9;

/// Past so many kernels, those of formulas are forgotten, since typing makes them without end.
const MOST_KEPT: usize = 1000;

/// A shader, without its constants.
pub(super) struct Shader {
    name: &'static str,
    source: &'static str,
    reads: u32,
    pub(super) writes: bool,
    pub(super) sums: bool,
}

macro_rules! shaders {
    ($($name:ident: $reads:literal, $writes:literal, $sums:tt, [$($file:literal),*];)*) => {
        #[cfg(test)]
        pub(super) const ALL: &[&Shader] = &[$(&$name),*];
        $(        pub(super) const $name: Shader = Shader {
            name: stringify!($name),
            source: concat!(wgsl!("job"), shaders!(@ $sums), $(wgsl!($file),)*),
            reads: $reads,
            writes: $writes,
            sums: $sums,
        };
    )*};
    (@ true) => { wgsl!("sums") };
    (@ false) => { wgsl!("no_sums") };
}

macro_rules! wgsl {
    ($name:literal) => {
        include_str!(concat!("../../shaders/step/", $name, ".wgsl"))
    };
}

// How many buffers each reads, whether it writes one, and whether it adds to the totals.
shaders! {
    TOTALISTIC: 4, true, false, ["planes", "fading", "rows", "adders", "totalistic"];
    ARRANGED: 5, true, false, ["planes", "fading", "rows", "arranged"];
    RIM: 2, true, false, ["planes", "rim"];
    BAND: 1, true, false, ["planes", "band"];
    RANGED: 3, true, false, ["planes", "fading", "ranged"];
    TALLY: 3, true, true, ["planes", "tally"];
    CENSUS: 1, false, true, ["planes", "census"];
    COUNTS: 5, false, true, ["planes", "rows", "adders", "counts"];
    TILE: 1, true, false, ["values", "tile"];
    FOURIER: 2, true, false, ["fourier"];
    RESPOND: 2, true, false, ["values", "growth", "respond"];
    TALLY_VALUES: 1, false, true, ["values", "tally_values"];
    SPREAD: 1, true, true, ["values", "spread"];
    BRICKS: 1, true, false, ["values", "bricks"];
    WIDEN: 1, true, false, ["widen"];
    FORMULA: 3, true, false, ["channels", "formula"];
    ADDITION: 3, true, false, ["channels", "addition"];
    BLUR: 3, true, false, ["channels", "blur"];
    FLAWS: 1, true, false, ["flaws"];
    PICTURE: 1, true, false, ["picture"];
    HASH: 1, false, true, ["hash"];
    COPY: 1, true, false, ["copy"];
    BASELINE: 1, true, false, ["baseline"];
    BASELINE_SUM: 2, true, false, ["values", "growth", "baseline_sum"];
}

/// A shader, and what is compiled into it. A rule's counts and numbers never are, so a click on one compiles nothing.
pub(super) struct Variant {
    pub(super) shader: &'static Shader,
    additions: String,
}

/// A compiled [`Variant`].
#[derive(Clone)]
pub(super) struct Kernel {
    pub(super) pipeline: ComputePipeline,
    pub(super) layout: BindGroupLayout,
}

/// Those that have been compiled for a device.
#[derive(Default)]
pub(crate) struct Kernels(Mutex<HashMap<(&'static str, String), Kernel>>);

impl Shader {
    pub(super) fn variant(&'static self) -> Variant {
        Variant { shader: self, additions: String::new() }
    }
}

impl Variant {
    /// The same with a constant, whose `value` is written as in WGSL.
    pub(super) fn with(self, name: &str, value: impl Display) -> Self {
        self.with_code(&format!("const {name} = {value};\n"))
    }

    pub(super) fn with_unsigned(self, name: &str, value: u32) -> Self {
        self.with(name, format_args!("{value}u"))
    }

    pub(super) fn with_code(mut self, code: &str) -> Self {
        self.additions += code;
        self
    }

    pub(super) fn source(&self) -> String {
        format!("{}{}", self.shader.source, self.additions)
    }

    pub(super) async fn compiled(&self, graphics: &Graphics) -> Result<Kernel, GraphicsError> {
        let key = (self.shader.name, self.additions.clone());
        if let Some(kernel) = lock(&graphics.kernels.0).get(&key) {
            return Ok(kernel.clone());
        }
        let kernel = graphics.attempt(|device| self.compile(device)).await?;
        let mut kernels = lock(&graphics.kernels.0);
        if kernels.len() >= MOST_KEPT {
            kernels.retain(|(name, _), _| *name != FORMULA.name);
        }
        kernels.insert(key, kernel.clone());
        Ok(kernel)
    }

    fn compile(&self, device: &wgpu::Device) -> Kernel {
        let (&Shader { name, reads, writes, sums, .. }, source) = (self.shader, self.source());
        let storage = |read_only| BufferBindingType::Storage { read_only };
        let written = [writes.then_some(WRITTEN), sums.then_some(TOTALS)].into_iter().flatten();
        let bindings = [(0, BufferBindingType::Uniform)]
            .into_iter()
            .chain((1..=reads).map(|binding| (binding, storage(true))))
            .chain(written.map(|binding| (binding, storage(false))));
        let entry = |(binding, ty)| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty: wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None },
            count: None,
        };
        let (label, entries) = (Some(name), &bindings.map(entry).collect::<Vec<_>>());
        let layout =
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries });
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label,
            layout: Some(&device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                bind_group_layouts: &[Some(&layout)],
                ..Default::default()
            })),
            module: &module(device, name, &source),
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        });
        Kernel { pipeline, layout }
    }
}
