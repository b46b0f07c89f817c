//! STL, for printing. Faces are not merged, since a corner in the middle of an edge reads as a hole.

use std::io::{self, Write};

use glam::{Vec3, vec3};
use stl_io::{Triangle, Vector};

use super::{Model, faces};

pub(super) fn write(model: &Model, to: &mut impl Write) -> io::Result<()> {
    let faces = faces::each(&model.solid, model.bounds, |_| 0);
    let upright = |Vec3 { x, y, z }, floor: f32| Vector::new(vec3(x, z, floor - y).to_array());
    let triangle = |index: usize| {
        let face = faces[index / 2];
        let corners = face.corners(model.bounds.corner);
        let half = [0, 1 + index % 2, 2 + index % 2];
        Triangle {
            normal: upright(face.normal(), 0.0),
            vertices: half.map(|corner| upright(corners[corner], model.bounds.extent.y as f32)),
        }
    };
    stl_io::write_stl(to, (0..2 * faces.len()).map(triangle))
}
