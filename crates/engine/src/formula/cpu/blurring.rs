//! Large blurs, by Fourier transforms.

use std::sync::Arc;

use glam::{IVec3, UVec3};

use super::space::Space;
use crate::{
    Size,
    formula::Stencil,
    fourier::{Convolver, quick_length},
};

/// A cell is spoilt by values that are not finite if they have this much of its weight. Less could be rounding.
const SPOILING: f32 = 1e-6;

pub(super) struct Blurrer {
    space: Space,
    stencils: Vec<Arc<Stencil>>,
    convolver: Convolver,
    /// If the boundary is twisted: the size of the world with a margin of what lies beyond it, and that margin.
    unfolded: Option<(Size, UVec3)>,
}

impl Blurrer {
    pub(super) fn new(space: Space, stencils: Vec<Arc<Stencil>>) -> Self {
        let reach = stencils.iter().fold(IVec3::ZERO, |most, it| most.max(it.reach())).as_uvec3();
        let extent = space.size.extent();
        let unfolded = space.boundary.is_twisted().then(|| {
            let sides = (extent + 2 * reach)
                .map(|side| if side > 1 { quick_length(side) as u32 } else { 1 });
            (Size::clamped(sides, space.size.dimensions()), reach)
        });
        let (size, walls) =
            unfolded.map_or((space.size, space.walls), |(size, _)| (size, [false; 3]));
        let kernels =
            stencils.iter().map(|it| it.taps().map(|(offset, weight)| (offset, weight.into())));
        let convolver = Convolver::new(size, (reach.max_element(), walls), kernels);
        Self { space, stencils, convolver, unfolded }
    }

    pub(super) fn suits(&self, space: Space, stencils: &[Arc<Stencil>]) -> bool {
        self.space == space && self.stencils == stencils
    }

    /// Writes `from`, blurred by each stencil, to each of `to`.
    pub(super) fn blur(&mut self, from: &[f32], mut to: Vec<&mut [f32]>) {
        self.convolve(
            from,
            |value| if value.is_finite() { value } else { 0.0 },
            &mut to,
            |_, sum| sum,
        );
        // A transform would spread one such value over the whole world.
        if !from.iter().fold(true, |all, value| all & value.is_finite()) {
            let spoil = |sum, share: f32| if share.abs() > SPOILING { f32::NAN } else { sum };
            self.convolve(from, |value| f32::from(!value.is_finite()), &mut to, spoil);
        }
    }

    /// `merge` is given what a cell of `to` has, and its sum of what `taken` makes of `from`.
    fn convolve(
        &mut self,
        from: &[f32],
        taken: impl Fn(f32) -> f32 + Sync,
        to: &mut [&mut [f32]],
        merge: impl Fn(f32, f32) -> f32 + Sync,
    ) {
        let Space { size, boundary, .. } = self.space;
        let merge_row = |to: &mut [f32], sums: &[f32]| {
            to.iter_mut().zip(sums).for_each(|(to, &sum)| *to = merge(*to, sum))
        };
        let Some((whole, margin)) = self.unfolded else {
            self.convolver.filter(from, taken);
            for (kernel, to) in to.iter_mut().enumerate() {
                self.convolver.read(kernel..kernel + 1, to, |_, [sums, _], to| merge_row(to, sums));
            }
            return;
        };
        let original =
            |place: UVec3| boundary.resolve(place.as_i64vec3() - margin.as_i64vec3(), size);
        let cells = whole
            .region()
            .cells()
            .map(|place| original(place).map_or(0.0, |cell| from[size.index_of(cell)]));
        let mut cells: Vec<_> = cells.collect();
        self.convolver.filter(&cells, taken);
        for (kernel, to) in to.iter_mut().enumerate() {
            self.convolver
                .read(kernel..kernel + 1, &mut cells, |_, [sums, _], to| to.copy_from_slice(sums));
            for (row, to) in size.region().rows().zip(to.chunks_exact_mut(self.space.width())) {
                merge_row(to, &cells[whole.index_of(row + margin)..]);
            }
        }
    }
}
