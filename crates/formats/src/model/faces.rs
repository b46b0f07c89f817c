//! The faces between solid cells and empty space.

use std::iter;

use cellarium_engine::{Grid, Region};
use glam::{IVec3, UVec3, Vec3};

/// The way that each side of a cell faces: back and then forward along each axis.
const NORMALS: [IVec3; 6] =
    [IVec3::NEG_X, IVec3::X, IVec3::NEG_Y, IVec3::Y, IVec3::NEG_Z, IVec3::Z];

/// One side of a box of cells that is one cell deep.
#[derive(Clone, Copy)]
pub(super) struct Face {
    pub(super) cells: Region,
    /// Its place in [`NORMALS`].
    side: u8,
    pub(super) colour: u8,
}

impl Face {
    /// The axis that it crosses, and then the two that it lies along, in right-handed order.
    fn axes(self) -> [usize; 3] {
        [0, 1, 2].map(|turns| (usize::from(self.side / 2) + turns) % 3)
    }

    pub(super) fn normal(self) -> Vec3 {
        NORMALS[usize::from(self.side)].as_vec3()
    }

    /// Anticlockwise as seen from outside, and counted from `origin`.
    pub(super) fn corners(self, origin: UVec3) -> [Vec3; 4] {
        let [across, u, v] = self.axes().map(|axis| UVec3::AXES[axis] * self.cells.extent);
        let first = self.cells.corner - origin;
        let (first, u, v) = if self.side % 2 == 1 { (first + across, u, v) } else { (first, v, u) };
        [first, first + u, first + u + v, first + v].map(|corner| corner.as_vec3())
    }
}

/// For each 64 cells of `bounds` that are not all empty, the first, and which are bare on each side.
fn bare(cells: &Grid, bounds: Region) -> impl Iterator<Item = (UVec3, [u64; 6])> {
    let words = bounds
        .rows()
        .flat_map(move |row| (row.x..bounds.end().x).step_by(64).map(move |x| row.with_x(x)));
    words.filter_map(move |first| {
        let own = Some(cells.occupied_bits(first)).filter(|&own| own != 0)?;
        let beside = |normal: IVec3| match first.checked_add_signed(normal) {
            Some(other) if bounds.contains(other) => cells.occupied_bits(other),
            _ if normal == IVec3::NEG_X => own << 1,
            _ => 0,
        };
        Some((first, NORMALS.map(|normal| own & !beside(normal))))
    })
}

/// The places of the bits that are set.
fn ones(bits: u64) -> impl Iterator<Item = u32> {
    iter::successors(Some(bits), |bits| Some(bits & bits.wrapping_sub(1)))
        .take_while(|&bits| bits != 0)
        .map(u64::trailing_zeros)
}

pub(super) fn count(cells: &Grid, bounds: Region) -> u64 {
    bare(cells, bounds).flat_map(|(_, sides)| sides).map(|bits| u64::from(bits.count_ones())).sum()
}

/// A face for each bare side of each cell, in the colour that `colour_of` gives the cell.
pub(super) fn each(cells: &Grid, bounds: Region, colour_of: impl Fn(UVec3) -> u8) -> Vec<Face> {
    let mut faces = Vec::new();
    for (first, sides) in bare(cells, bounds) {
        for x in ones(sides.iter().fold(0, |any, bits| any | bits)) {
            let corner = first + UVec3::X * x;
            let (cells, colour) = (Region { corner, extent: UVec3::ONE }, colour_of(corner));
            let bare = (0..6).filter(|&side| sides[usize::from(side)] >> x & 1 == 1);
            faces.extend(bare.map(|side| Face { cells, side, colour }));
        }
    }
    faces
}

/// Joins faces of one colour into strips, and then strips of one length into rectangles.
pub(super) fn merge(faces: &mut Vec<Face>) {
    for (along, other) in [(1, 2), (2, 1)] {
        let lane = |face: &Face| {
            let (axes, Region { corner, extent }) = (face.axes(), face.cells);
            (face.side, face.colour, corner[axes[0]], corner[axes[other]], extent[axes[other]])
        };
        faces.sort_unstable_by_key(|face| (lane(face), face.cells.corner[face.axes()[along]]));
        faces.dedup_by(|next, face| {
            let axis = face.axes()[along];
            let joins =
                lane(face) == lane(next) && face.cells.end()[axis] == next.cells.corner[axis];
            face.cells.extent[axis] += if joins { next.cells.extent[axis] } else { 0 };
            joins
        });
    }
}
