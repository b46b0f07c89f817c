//! A direct convolution in full precision. This is the specification that the transforms are tested against.

use glam::{IVec3, UVec3};

use super::{ContinuousRule, ContinuousWorld, FAINTEST, Field, Law};
use crate::{Boundary, Inspection};

/// The cells that each sense reads, and their weights.
type Kernels = Vec<Vec<(IVec3, f64)>>;

fn kernels_of(rule: &ContinuousRule) -> Kernels {
    (0..rule.law().senses())
        .map(|sense| rule.kernel(sense).filter(|&(_, weight)| weight > 0.0).collect())
        .collect()
}

/// What `cell` senses, and its next value.
fn sensed_and_next(
    law: &Law,
    kernels: &Kernels,
    boundary: Boundary,
    field: &Field,
    cell: UVec3,
) -> (Vec<f64>, f32) {
    let extent = field.size().extent().as_i64vec3();
    let seen = |offset: IVec3| {
        let place = cell.as_i64vec3() + offset.as_i64vec3();
        let place = if boundary == Boundary::Torus { place.rem_euclid(extent) } else { place };
        f64::from(field.get_or_empty(place))
    };
    let mean = |kernel: &Vec<_>| kernel.iter().map(|&(at, weight)| weight * seen(at)).sum();
    let sensed: Vec<f64> = kernels.iter().map(mean).collect();
    let now = f64::from(field.get(cell));
    let next = match law {
        Law::Lenia(law) => now + law.growth_at(sensed[0]) / law.steps,
        Law::SmoothLife(law) => {
            let goal = law.transition(sensed[0], sensed[1]);
            law.time_step.map_or(goal, |step| now + step * (2.0 * goal - 1.0))
        }
    };
    (sensed, if next < FAINTEST.into() { 0.0 } else { next.min(1.0) as f32 })
}

/// The generation after `field`.
pub(crate) fn step(rule: &ContinuousRule, boundary: Boundary, field: &Field) -> Field {
    let kernels = kernels_of(rule);
    Field::from_fn(field.size(), |cell| {
        sensed_and_next(rule.law(), &kernels, boundary, field, cell).1
    })
}

pub(crate) fn inspect(world: &ContinuousWorld, cell: UVec3) -> Inspection {
    let (rule, now) = (world.continuous_rule(), world.cells.get(cell));
    let (sensed, next) =
        sensed_and_next(rule.law(), &kernels_of(rule), world.boundary, &world.cells, cell);
    let reason = match rule.law() {
        Law::Lenia(law) => format!("{:.3}, and grows best on {:.3}", sensed[0], law.mean),
        Law::SmoothLife(_) => {
            format!("{:.3} in its ring and {:.3} in its middle", sensed[0], sensed[1])
        }
    };
    let fate = match next - now {
        0.0005.. => "grow to",
        ..-0.0005 => "fade to",
        _ => "stay at",
    };
    let sentence = format!("Senses {reason}, so it will {fate} {next:.3}.");
    Inspection {
        state: format!("Value {now:.3}"),
        neighbours: Vec::new(),
        sentence,
        values: Vec::new(),
        switch: None,
    }
}
