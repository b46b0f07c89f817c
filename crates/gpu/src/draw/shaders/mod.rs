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

/// For each kind of cell: in 3D, as tiles, and on a surface.
pub(super) const STATES: [&str; 3] = [
    of_scene!("film", "ray", "atlas", "march", "lighting", "sky", "stage", "trace"),
    of_scene!("film", "flat", "board", "tiles"),
    of_scene!("film", "flat", "board", "sky", "surface"),
];
pub(super) const SCALAR: [&str; 3] = [
    of_scene!("film", "ray", "values", "clearance", "sky", "stage", "volume"),
    of_scene!("film", "flat", "values", "field", "tiles"),
    of_scene!("film", "flat", "values", "field", "sky", "surface"),
];
pub(super) const MATERIAL: [&str; 3] = [
    of_scene!("film", "ray", "grains", "clearance", "sky", "stage", "diorama"),
    of_scene!("film", "flat", "grains", "sandbox", "tiles"),
    of_scene!("film", "flat", "grains", "sandbox", "sky", "surface"),
];

/// The source of every shader that decides a picture.
pub const SHADERS: [&[&str]; 4] = [&[PYRAMID], &STATES, &SCALAR, &MATERIAL];

/// One of those, with the way that the device reads its cells.
pub(super) fn complete(source: &str, Storage { has_buffers, row_shift }: Storage) -> String {
    let reading = if has_buffers { BUFFERS } else { TEXTURES };
    format!("{source}{reading}const ROW_SHIFT = {row_shift}u;\n")
}
