//! The parts of a 3D world that are hidden so that one can see in. The shaders and the pointer both go by these.

use cellarium_engine::{CellKind, Dimensions, Region, Size, Universe};
use cellarium_formats::Slice;
use glam::{UVec3, Vec3};

use crate::Shot;

const NOWHERE: Region = Region { corner: UVec3::ZERO, extent: UVec3::ZERO };

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Cuts {
    /// The box around the cells, less whichever side of the slice the eye is on.
    pub visible: Region,
    /// What is cut from its corner.
    pub corner: Region,
    /// Cells nearer to the eye than this are hidden.
    pub hollow: f32,
}

/// How far along its axis `slice` cuts a world of `size`, in cells. It leaves a layer on either side.
pub fn plane_of(slice: Slice, size: Size) -> u32 {
    let side = size.extent()[slice.axis as usize];
    ((slice.at * side as f32) as u32).max(1).min(side - 1)
}

impl Cuts {
    /// `world` is that of `shot`, or the part of it in view.
    pub(crate) fn of(world: &Universe, shot: &Shot, eye: Vec3) -> Self {
        let Shot { census, appearance, transition, .. } = shot;
        let earlier = transition.as_ref().and_then(|transition| transition.census.bounds());
        let cells = census.bounds().into_iter().chain(earlier).reduce(Region::union);
        let (size, cells) = (world.size(), cells.unwrap_or(NOWHERE));
        let bounds = match world.rule().cell_kind() {
            CellKind::States => cells,
            // These are blended into the empty cells beside them, so they show outside their box.
            CellKind::Scalar | CellKind::Colour | CellKind::Material => {
                size.map_or(cells, Size::region)
            }
        };
        let (mut low, mut high) = (bounds.corner, bounds.end());
        // In a 2D world the cuts are for its space-time view, and don't apply to its tiles.
        let is_solid = world.dimensions() == Dimensions::Three;
        if let Some((slice, size)) = appearance.slice.zip(size).filter(|_| is_solid) {
            let (axis, plane) = (slice.axis as usize, plane_of(slice, size));
            let cut = plane.clamp(low[axis], high[axis]);
            *if eye[axis] < plane as f32 { &mut low[axis] } else { &mut high[axis] } = cut;
        }
        let corner = appearance.corner.filter(|_| is_solid).map_or(NOWHERE, |share| {
            let extent = (bounds.extent.as_vec3() * share).round().as_uvec3();
            Region {
                corner: UVec3::select(
                    eye.cmplt(bounds.middle()),
                    bounds.corner,
                    bounds.end() - extent,
                ),
                extent,
            }
        });
        Self {
            visible: Region { corner: low, extent: high - low },
            corner,
            // It must not hide all of a small pattern, and must hide the cell that the camera is
            // in.
            hollow: appearance.hollow.min(census.radius()).max(0.9),
        }
    }
}
