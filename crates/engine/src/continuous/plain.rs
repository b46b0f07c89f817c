//! A direct convolution in full precision. This is the specification that the transforms are tested against.

use glam::UVec3;

use super::{ContinuousRule, FAINTEST, Field, Law};
use crate::Boundary;

/// The generation after `field`.
pub(crate) fn step(rule: &ContinuousRule, boundary: Boundary, field: &Field) -> Field {
    let extent = field.size().extent().as_i64vec3();
    let kernels: Vec<Vec<_>> = (0..rule.law().senses())
        .map(|sense| rule.kernel(sense).filter(|&(_, weight)| weight > 0.0).collect())
        .collect();
    let sensed = |cell: UVec3, sense: usize| -> f64 {
        let places = kernels[sense]
            .iter()
            .map(|&(offset, weight)| (cell.as_i64vec3() + offset.as_i64vec3(), weight));
        let seen = |place: glam::I64Vec3| {
            if boundary == Boundary::Torus { place.rem_euclid(extent) } else { place }
        };
        places.map(|(place, weight)| weight * f64::from(field.get_or_empty(seen(place)))).sum()
    };
    Field::from_fn(field.size(), |cell| {
        let now = f64::from(field.get(cell));
        let next = match rule.law() {
            Law::Lenia(law) => now + law.growth_at(sensed(cell, 0)) / law.steps,
            Law::SmoothLife(law) => {
                let goal = law.transition(sensed(cell, 0), sensed(cell, 1));
                law.time_step.map_or(goal, |step| now + step * (2.0 * goal - 1.0))
            }
        };
        if next < FAINTEST.into() { 0.0 } else { next.min(1.0) as f32 }
    })
}
