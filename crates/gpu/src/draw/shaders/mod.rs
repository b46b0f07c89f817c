//! The source of each shader, joined from the files of `shaders`.

#[cfg(test)]
mod operators;
#[cfg(test)]
mod tests;

use super::words::Storage;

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
const BUFFERS: &str = joined!("buffers");
const TEXTURES: &str = joined!("textures");

pub(super) const DENOISE: &str = joined!("scene", "pixel", "means", "denoise");
pub(super) const LENS: &str = joined!("scene", "pixel", "lens");

pub(super) const ANTIALIAS: &str = of_scene!(
    "pixel",
    "ray",
    "sky",
    "material",
    "stage",
    "lighting",
    "atlas",
    "march",
    "voxels",
    "antialias"
);

/// From the files for one kind of cell in 3D and in 2D: the quick light, the path tracer, tiles and a surface.
macro_rules! forms {
    ([$($solid:literal),*], [$($flat:literal),*]) => {[
        of_scene!("pixel", "means", "ray", "sky", "material", "stage", "lighting", $($solid,)* "quick"),
        of_scene!("pixel", "means", "ray", "sky", "material", "stage", "lighting", $($solid,)* "path"),
        of_scene!("pixel", "film", "flat", $($flat,)* "tiles"),
        of_scene!("pixel", "film", "flat", $($flat,)* "surface"),
    ]};
}

pub(super) const STATES: [&str; 4] = forms!(["atlas", "march", "voxels"], ["board"]);
pub(super) const SCALAR: [&str; 4] = forms!(["values", "clearance", "volume"], ["values", "field"]);
pub(super) const MATERIAL: [&str; 4] =
    forms!(["grains", "clearance", "diorama"], ["grains", "sandbox"]);

/// The source of every shader that decides a picture.
pub const SHADERS: [&[&str]; 4] =
    [&[PYRAMID, DENOISE, ANTIALIAS, LENS], &STATES, &SCALAR, &MATERIAL];

/// One of those, with the way that the device reads its cells. One that `is_plain` leaves out what few looks need.
pub(super) fn complete(
    source: &str,
    Storage { has_buffers, row_shift }: Storage,
    is_plain: bool,
) -> String {
    let reading = if has_buffers { BUFFERS } else { TEXTURES };
    format!("{source}{reading}const ROW_SHIFT = {row_shift}u;\nconst PLAIN = {is_plain};\n")
}
