//! Where a 3D tool lands when the pointer looks into the picture.

use bevy::math::{IVec3, UVec3};
use cellarium_gpu::{Ray, Shot, plane_of};
use cellarium_session::tools::{Tool, Toolbox};

/// The axis of the slice in `shot`, and the layer of cells that it exposes.
pub(crate) fn open_layer(shot: &Shot) -> Option<(usize, i32)> {
    let (slice, size) = shot.appearance.slice.zip(shot.world.size())?;
    let (axis, plane) = (slice.axis as usize, plane_of(slice, size) as i32);
    let layer = plane - i32::from(shot.pose.eye()[axis] >= plane as f32);
    Some((axis, layer.clamp(0, size.extent()[axis] as i32 - 1)))
}

/// The cell that the tool would work on. If `ray` misses every cell, that is one by the far wall.
pub(crate) fn aim(tools: &Toolbox, shot: &Shot, ray: Ray) -> Option<IVec3> {
    let (whole, layer) = (shot.world.size()?.region(), open_layer(shot));
    let cell = match (layer, tools.tool()) {
        (Some((axis, layer)), _) if tools.brush_3d().is_on_plane => {
            let near_face = layer + i32::from(ray.along[axis] < 0.0);
            let mut cell = ray.crossing(axis, near_face as f32)?.floor().as_ivec3();
            cell[axis] = layer;
            cell
        }
        _ if !shot.world.ask_for_cells() => return None,
        (_, Tool::Erase | Tool::Inspect) => shot.pick(ray)?.cell,
        _ => {
            let hit = shot.pick(ray).or_else(|| ray.far_wall(whole))?;
            let mut cell = (hit.cell + hit.normal).clamp(IVec3::ZERO, whole.extent.as_ivec3() - 1);
            // Nothing is put down where the slice would hide it.
            if let Some((axis, layer)) = layer {
                let clamp = if ray.from[axis] < layer as f32 { i32::max } else { i32::min };
                cell[axis] = clamp(cell[axis], layer);
            }
            cell
        }
    };
    UVec3::try_from(cell).is_ok_and(|cell| whole.contains(cell)).then_some(cell)
}
