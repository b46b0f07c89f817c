//! Every shader, as its pipelines are given it, with no device.

use std::{collections::BTreeSet, fs};

use cellarium_formats::Slabs;
use wgpu::Limits;
use wgpu::naga::{
    Module, back,
    front::wgsl,
    valid::{Capabilities, ModuleInfo, ValidationFlags, Validator},
};

use super::{
    super::{painter::Entry, uniform::SceneUniform},
    PRESENT, SHADERS, STATES, Storage, complete, operators,
};
use crate::film::Sheet;

fn sources() -> Vec<String> {
    let each_way = |source| {
        let slabs = Slabs { planes: 2, layers: 20, thickness: 8, layer_bytes: 64 };
        let [buffers, textures] =
            [Limits::defaults(), Limits::downlevel_webgl2_defaults()].map(|it| Storage::of(&it));
        [(buffers, None), (textures, None), (buffers, Some(slabs))]
            .map(|way| complete(source, way, way.0.has_buffers))
    };
    let entry = Entry { function: "trace", targets: &[(".light", Sheet::MeanLight(0))] };
    let computed = entry.for_compute(&each_way(STATES[1])[0]);
    SHADERS.concat().into_iter().flat_map(each_way).chain([PRESENT.to_owned(), computed]).collect()
}

pub(crate) fn validated(source: &str) -> (Module, ModuleInfo) {
    let module =
        wgsl::parse_str(source).unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
    // Packing two 16-bit floats in a word is part of WGSL itself, and nothing optional is used.
    let info = Validator::new(ValidationFlags::all(), Capabilities::SHADER_FLOAT16_IN_FLOAT32)
        .validate(&module)
        .unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
    (module, info)
}

#[test]
fn every_file_is_in_a_shader() {
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders")).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            continue;
        }
        let text = fs::read_to_string(&path).unwrap();
        assert!(sources().iter().any(|source| source.contains(&text)), "{}", path.display());
    }
}

#[test]
fn operators_are_mixed_only_as_wgsl_allows() {
    let sources = sources();
    let faults: BTreeSet<_> = sources.iter().flat_map(|text| operators::ill_mixed(text)).collect();
    assert!(faults.is_empty(), "these need parentheses: {faults:#?}");
}

#[test]
fn every_shader_is_valid_and_translates_for_this_system() {
    for (module, info) in sources().iter().map(|source| validated(source)) {
        assert!(!module.entry_points.is_empty());
        for text in translations(&module, &info) {
            for entry in &module.entry_points {
                assert!(text.contains(&entry.name), "{}", entry.name);
            }
        }
    }
}

#[test]
fn the_scene_is_as_long_in_a_shader_as_in_rust() {
    let (module, _) = validated(&sources()[0]);
    let (_, scene) =
        module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some("Uniforms")).unwrap();
    assert_eq!(scene.inner.size(module.to_ctx()) as usize, size_of::<SceneUniform>());
}

/// For Vulkan and DirectX 12. `wgpu` builds only the back ends that a system can use.
#[cfg(not(target_vendor = "apple"))]
pub(crate) fn translations(module: &Module, info: &ModuleInfo) -> [String; 2] {
    let spirv = back::spv::write_vec(module, info, &Default::default(), None).unwrap();
    let (mut hlsl, options, pipeline) = (String::new(), Default::default(), Default::default());
    back::hlsl::Writer::new(&mut hlsl, &options, &pipeline).write(module, info, None).unwrap();
    [String::from_utf8_lossy(bytemuck::cast_slice(&spirv)).into_owned(), hlsl]
}

/// For Metal.
#[cfg(target_vendor = "apple")]
pub(crate) fn translations(module: &Module, info: &ModuleInfo) -> [String; 1] {
    let options = back::msl::Options { lang_version: (2, 0), ..Default::default() };
    [back::msl::write_string(module, info, &options, &Default::default()).unwrap().0]
}
