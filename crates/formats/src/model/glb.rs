//! Binary glTF 2.0: one mesh, with a colour at each corner.

use std::io::{self, Write};

use cellarium_engine::Colour;
use glam::{Vec3, vec3};
use serde_json::json;

use super::{faces, paint::Paint, solid::Solid};

/// Further apart, a 32-bit float could not tell the two sides of a cell from each other.
pub(super) const LONGEST_SIDE: u32 = 1 << f32::MANTISSA_DIGITS;

/// A corner is a position and a normal of three floats each, and a colour of four 16-bit channels.
const CORNER_BYTES: usize = 32;
const TWO_TRIANGLES: [u32; 6] = [0, 1, 2, 0, 2, 3];

// The numbers that glTF takes from OpenGL.
const UNSIGNED_SHORT: u32 = 5123;
const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;
const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;

/// glTF takes the colours of corners as linear light.
fn linear(colour: Colour) -> [u16; 4] {
    let [red, green, blue] = colour.linear();
    [red, green, blue, 1.0].map(|light| (light * f32::from(u16::MAX)).round() as u16)
}

/// The JSON for so many `faces`, which reach `half` a width and depth either way, and stand `high`.
fn describe(faces: usize, half: Vec3, high: f32) -> String {
    let (corners, indices) = (4 * faces, 6 * faces);
    let (corner_bytes, index_bytes) = (corners * CORNER_BYTES, indices * 4);
    let document = json!({
        "asset": { "version": "2.0", "generator": "Cellarium" },
        "scene": 0,
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{
            "attributes": { "POSITION": 0, "NORMAL": 1, "COLOR_0": 2 }, "indices": 3, "material": 0,
        }] }],
        "materials": [{ "pbrMetallicRoughness": { "metallicFactor": 0.0, "roughnessFactor": 0.7 } }],
        "buffers": [{ "byteLength": corner_bytes + index_bytes }],
        "bufferViews": [
            { "buffer": 0, "byteLength": corner_bytes, "byteStride": CORNER_BYTES, "target": ARRAY_BUFFER },
            { "buffer": 0, "byteOffset": corner_bytes, "byteLength": index_bytes, "target": ELEMENT_ARRAY_BUFFER },
        ],
        "accessors": [
            {
                "bufferView": 0, "componentType": FLOAT, "count": corners, "type": "VEC3",
                "min": [-half.x, 0.0, -half.z], "max": [half.x, high, half.z],
            },
            { "bufferView": 0, "byteOffset": 12, "componentType": FLOAT, "count": corners, "type": "VEC3" },
            {
                "bufferView": 0, "byteOffset": 24, "componentType": UNSIGNED_SHORT, "normalized": true,
                "count": corners, "type": "VEC4",
            },
            { "bufferView": 1, "componentType": UNSIGNED_INT, "count": indices, "type": "SCALAR" },
        ],
    });
    let text = document.to_string();
    let padding = text.len().next_multiple_of(4) - text.len();
    text + &" ".repeat(padding)
}

pub(super) fn write(solid: &Solid, paint: &Paint, to: &mut impl Write) -> io::Result<()> {
    let mut faces: Vec<_> = faces::each(solid).map(|(face, _)| face).collect();
    faces.iter_mut().for_each(|face| face.colour = paint.number_of(face.cells.corner));
    faces::merge(&mut faces);
    let extent = solid.extent.as_vec3();
    let text = describe(faces.len(), extent / 2.0, extent.y);
    let data_bytes = faces.len() * (4 * CORNER_BYTES + size_of_val(&TWO_TRIANGLES));
    let word = |number: usize| (number as u32).to_le_bytes();
    let whole = 28 + text.len() + data_bytes;
    to.write_all([*b"glTF", word(2), word(whole), word(text.len()), *b"JSON"].as_flattened())?;
    to.write_all(text.as_bytes())?;
    to.write_all([word(data_bytes), *b"BIN\0"].as_flattened())?;

    // It stands on the origin, with y up and z towards the viewer.
    let (foot, flip) = (extent * vec3(0.5, 1.0, 0.5), vec3(1.0, -1.0, -1.0));
    let colours: Vec<_> = paint.colours.iter().copied().map(linear).collect();
    for face in &faces {
        let colour = colours[usize::from(face.colour - 1)].map(u16::to_le_bytes);
        for corner in face.corners() {
            for vector in [corner.as_vec3() - foot, face.normal().as_vec3()] {
                to.write_all((vector * flip).to_array().map(f32::to_le_bytes).as_flattened())?;
            }
            to.write_all(colour.as_flattened())?;
        }
    }
    (0..faces.len() as u32).try_for_each(|face| {
        to.write_all(TWO_TRIANGLES.map(|corner| (4 * face + corner).to_le_bytes()).as_flattened())
    })
}
