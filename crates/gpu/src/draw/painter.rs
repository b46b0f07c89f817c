//! A pipeline that works out each pixel of a film by itself.
//!
//! It is written as a fragment shader, which is all that WebGL2 has. A discrete card runs it as a
//! compute shader instead, since one that is built for computing has very few units that run fragments.

use cellarium_engine::DeviceClass;
use wgpu::{BindGroup, BindingResource, ComputePipeline, Device, RenderPipeline};

use super::{Stages, bind, module};
use crate::{Graphics, film::Sheet};

/// The side of the square of pixels that a workgroup takes.
pub(super) const GROUP_SIDE: u32 = 8;

/// The kind of shader that a film's pixels are worked out in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shading {
    Fragment,
    Compute,
}

impl Shading {
    pub(crate) fn of(graphics: &Graphics) -> Self {
        let can_compute = graphics.device.limits().max_storage_textures_per_shader_stage >= 2;
        match graphics.class() {
            DeviceClass::Discrete if can_compute => Self::Compute,
            DeviceClass::Discrete | DeviceClass::Integrated | DeviceClass::Software => {
                Self::Fragment
            }
        }
    }
}

/// A fragment shader's function, and the sheets that its results go on.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub function: &'static str,
    /// Each with the member of the result that it gets, such as `.light`. A lone one gets the whole.
    pub targets: &'static [(&'static str, Sheet)],
}

impl Entry {
    pub(super) fn stages(self) -> Stages {
        let formats: Vec<_> = self.targets.iter().map(|(_, sheet)| sheet.format()).collect();
        Stages::new("cover_film", self.function, &formats)
    }

    /// `source`, with its fragment shaders as plain functions, and `compute.wgsl` to call this one.
    pub(super) fn for_compute(self, source: &str) -> String {
        let functions = source.replace("@fragment\n", "").replace("-> @location(0) ", "-> ");
        let (mut bindings, mut stores) = (String::new(), String::new());
        for (number, (member, sheet)) in (1..).zip(self.targets) {
            let format = format!("{:?}", sheet.format()).to_lowercase();
            bindings += &format!(
                "@group(2) @binding({number}) var target_{number}: texture_storage_2d<{format}, write>;\n"
            );
            stores += &format!("textureStore(target_{number}, texel, result{member});\n");
        }
        format!(
            "{functions}{}{bindings}const GROUP_SIDE = {GROUP_SIDE};\n\
             fn paint(texel: vec2u, fragment: Fragment) {{\nlet result = {}(fragment);\n{stores}}}\n",
            super::shaders::COMPUTE,
            self.function
        )
    }
}

pub(crate) enum Painter {
    Fragment(RenderPipeline),
    Compute(ComputePipeline),
}

impl Painter {
    pub(super) fn compile(device: &Device, source: &str, entry: Entry, shading: Shading) -> Self {
        if shading == Shading::Fragment {
            return Self::Fragment(entry.stages().compile(device, source));
        }
        let module = &module(device, entry.function, &entry.for_compute(source));
        Self::Compute(device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(entry.function),
            layout: None,
            module,
            entry_point: Some("paint_box"),
            compilation_options: Default::default(),
            cache: None,
        }))
    }

    /// One `group`, from resources that each have their binding number.
    pub(crate) fn bind<'a>(
        &self,
        device: &Device,
        group: u32,
        resources: impl IntoIterator<Item = (u32, BindingResource<'a>)>,
    ) -> BindGroup {
        let layout = match self {
            Self::Fragment(pipeline) => pipeline.get_bind_group_layout(group),
            Self::Compute(pipeline) => pipeline.get_bind_group_layout(group),
        };
        bind(device, &layout, resources)
    }
}
