//! The source of each shader, joined from the files of `shaders`.

#[cfg(test)]
pub(crate) mod operators;
#[cfg(test)]
pub(crate) mod tests;

use cellarium_formats::Slabs;

use super::words::{Storage, binding_of_slab};

/// The files with these names, end to end.
macro_rules! joined {
    ($($name:literal),*) => {
        concat!($(include_str!(concat!("../../../shaders/", $name, ".wgsl")),)*)
    };
}

/// The same, after the two that every shader of a scene needs.
macro_rules! of_scene {
    ($($name:literal),*) => { joined!("scene", "colour", $($name),*) };
}

pub const PRESENT: &str = joined!("present");
pub(super) const PYRAMID: &str = of_scene!("atlas", "pyramid");
pub(super) const COMPUTE: &str = joined!("compute");
const WHOLE: &str = joined!("buffers", "whole");
const SLABS: &str = joined!("buffers", "slabs");
const TEXTURES: &str = joined!("textures");

pub(super) const DENOISE: &str = joined!("scene", "pixel", "means", "quota", "denoise");
pub(super) const ALLOT: &str = joined!("scene", "pixel", "means", "allot");
pub(super) const LENS: &str = joined!("scene", "pixel", "lens");

/// From the files for one kind of cell in 3D and in 2D: the quick light, the path tracer, tiles and a surface.
macro_rules! forms {
    ([$($solid:literal),*], [$($flat:literal),*]) => {[
        of_scene!("pixel", "means", "ray", "sky", "material", "stage", "lighting", $($solid,)* "quick"),
        of_scene!("pixel", "means", "ray", "sky", "material", "stage", "lighting", $($solid,)* "quota", "path"),
        of_scene!("pixel", "film", "flat", $($flat,)* "tiles"),
        of_scene!("pixel", "film", "flat", $($flat,)* "surface"),
    ]};
}

pub(super) const STATES: [&str; 4] = forms!(["atlas", "march", "voxels"], ["board"]);
pub(super) const SCALAR: [&str; 4] =
    forms!(["scalars", "values", "clearance", "volume"], ["scalars", "values", "field"]);
pub(super) const COLOUR: [&str; 4] =
    forms!(["tints", "values", "clearance", "volume"], ["tints", "values", "field"]);
pub(super) const MATERIAL: [&str; 4] =
    forms!(["grains", "clearance", "diorama"], ["grains", "sandbox"]);

/// The source of every shader that decides a picture.
pub const SHADERS: [&[&str]; 5] =
    [&[PYRAMID, DENOISE, ALLOT, LENS], &STATES, &SCALAR, &COLOUR, &MATERIAL];

/// One of those, with the way that the device reads its cells. One that `is_plain` leaves out what few looks need.
pub(super) fn complete(
    source: &str,
    (Storage { has_buffers, row_shift, .. }, slabs): (Storage, Option<Slabs>),
    is_plain: bool,
) -> String {
    let reading =
        slabs.map_or_else(|| if has_buffers { WHOLE } else { TEXTURES }.to_owned(), reading_of);
    format!("{source}{reading}const ROW_SHIFT = {row_shift}u;\nconst PLAIN = {is_plain};\n")
}

/// `slabs.wgsl`, and what it needs for these `slabs`. WGSL has no array of buffers.
fn reading_of(slabs: Slabs) -> String {
    let (mut bindings, mut cases) = (String::new(), String::new());
    for slab in 1..slabs.count() {
        let binding = binding_of_slab(slab);
        bindings +=
            &format!("@group(0) @binding({binding}) var<storage, read> slab_{slab}: array<u32>;\n");
        cases += &format!("case {slab}u {{ return slab_{slab}[at]; }}\n");
    }
    let [plane, slab] =
        [slabs.layers, slabs.thickness].map(|layers| u64::from(layers) * slabs.layer_bytes / 4);
    format!(
        "{SLABS}{bindings}const PLANE_WORDS = {plane}u;\nconst SLAB_WORDS = {slab}u;\n\
         fn slab_word(slab: u32, at: u32) -> u32 {{ switch slab {{\n{cases}default {{ return cells[at]; }} }} }}\n"
    )
}
