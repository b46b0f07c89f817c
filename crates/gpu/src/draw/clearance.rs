//! How much empty space surrounds each part of a 3D world, for `clearance.wgsl`.

use cellarium_engine::{Cell, Lattice, Size};
use glam::UVec3;

/// The least side of a brick. Bricks are stretched to divide the world evenly.
const BRICK: u32 = 4;
/// The largest clearance that is measured, in bricks.
pub(crate) const SIGHT: u32 = 5;
/// Fainter continuous cells than this are not drawn in 3D.
pub(crate) const FAINTEST: f32 = 0.005;

pub(crate) fn bricks_of(size: Size) -> UVec3 {
    (size.extent() / BRICK).max(UVec3::ONE)
}

/// For each brick, the distance in bricks to the nearest one with a cell that `is_seen`. It wraps
/// as on a torus.
pub(crate) fn clearances<C: Cell>(cells: &Lattice<C>, is_seen: impl Fn(C) -> bool) -> Vec<u32> {
    let [sides, bricks] =
        [cells.size().extent(), bricks_of(cells.size())].map(|sides| sides.as_usizevec3());
    let mut gaps = vec![SIGHT; bricks.element_product()];
    for (row, cells) in cells.rows() {
        let brick = row.as_usizevec3() * bricks / sides;
        let gaps = &mut gaps[(brick.z * bricks.y + brick.y) * bricks.x..];
        if cells.iter().fold(false, |any, &cell| any | is_seen(cell)) {
            cells
                .iter()
                .enumerate()
                .filter(|&(_, &cell)| is_seen(cell))
                .for_each(|(x, _)| gaps[x * bricks.x / sides.x] = 0);
        }
    }
    // The Chebyshev distance is separable, so it is found one axis at a time.
    for (stride, length) in [(1, bricks.x), (bricks.x, bricks.y), (bricks.x * bricks.y, bricks.z)] {
        for line in gaps.chunks_exact_mut(stride * length) {
            let before = line.to_vec();
            for steps in 1..SIGHT {
                let shift = steps as usize % length * stride;
                for shift in [shift, before.len() - shift] {
                    let others = before[shift..].iter().chain(&before[..shift]);
                    line.iter_mut()
                        .zip(others)
                        .for_each(|(gap, &other)| *gap = other.max(steps).min(*gap));
                }
            }
        }
    }
    gaps
}

#[cfg(test)]
#[test]
fn clearance_is_the_distance_in_bricks_across_the_seams_too() {
    let (size, lone) = ("50x16x40".parse::<Size>().unwrap(), UVec3::new(49, 5, 21));
    let gaps =
        clearances(&Lattice::from_fn(size, |cell| f32::from(cell == lone)), |value| value > 0.0);
    let bricks = bricks_of(size);
    for (brick, gap) in Size::clamped(bricks, size.dimensions()).region().cells().zip(gaps) {
        let apart =
            (brick.as_ivec3() - (lone * bricks / size.extent()).as_ivec3()).abs().as_uvec3();
        assert_eq!(gap, apart.min(bricks - apart).max_element().min(SIGHT));
    }
}
