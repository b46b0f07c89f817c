//! Starts that have the symmetry of their box: balls, shells and mirrored noise.

use std::num::NonZeroU32;

use cellarium_engine::{Dimensions, Region};
use glam::{DVec3, UVec3};

/// The runs of cells in the ball that fits `region`, less its core if it has a `thickness`.
pub(super) fn ball(
    region: Region,
    thickness: Option<NonZeroU32>,
    dimensions: Dimensions,
) -> impl Iterator<Item = Region> {
    let outer = region.extent.as_dvec3() / 2.0;
    let inner = outer - thickness.map_or(f64::INFINITY, |cells| cells.get().into());
    let inner = if dimensions == Dimensions::Two { inner.with_z(1.0) } else { inner };
    region.rows().flat_map(move |first| {
        let offset = (first - region.corner).as_dvec3() + 0.5 - outer;
        // The cells at each end of the row that are outside a ball of these radii.
        let margin = |radii: DVec3| {
            let left = 1.0 - (offset / radii).with_x(0.0).length_squared();
            (radii.min_element() > 0.0 && left > 0.0)
                .then(|| (outer.x - radii.x * left.sqrt() - 0.5).ceil().max(0.0) as u32)
        };
        let (width, from) = (region.extent.x, margin(outer).unwrap_or(region.extent.x));
        let length = margin(inner).unwrap_or(width).min(width.div_ceil(2)).saturating_sub(from);
        let starts = [from, width.saturating_sub(from + length)].into_iter();
        let run =
            move |x| Region { corner: first + UVec3::X * x, extent: UVec3::ONE.with_x(length) };
        starts.filter(move |_| length > 0).map(run)
    })
}

/// The cell of a box of `extent` that `cell` is a copy of, under its mirrors and the swaps of equal sides.
pub(super) fn original(cell: UVec3, extent: UVec3) -> UVec3 {
    let mut folded = cell.min(extent - 1 - cell);
    for (one, other) in [(0, 1), (1, 2), (0, 1), (0, 2)] {
        if extent[one] == extent[other] && folded[one] > folded[other] {
            (folded[one], folded[other]) = (folded[other], folded[one]);
        }
    }
    folded
}
