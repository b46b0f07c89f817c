//! Makes a creature larger or smaller, so that it lives on when the radius of its rule changes.

use glam::{UVec3, Vec3};

use super::{ContinuousRule, ContinuousWorld, Field, Law, Spread};
use crate::{Boundary, Rule, Size, WorldError};

/// Catmull and Rom's curve. A straight line would blur a little more with each change.
fn weight(distance: f32) -> f32 {
    match distance.abs() {
        near @ ..1.0 => (1.5 * near - 2.5) * near * near + 1.0,
        far @ ..2.0 => ((2.5 - 0.5 * far) * far - 4.0) * far + 2.0,
        _ => 0.0,
    }
}

impl Field {
    /// The cells, `factor` times as large, in a field of `size`. What was at `from` comes to `to`.
    fn scaled(&self, factor: f32, [from, to]: [Vec3; 2], size: Size, wraps: bool) -> Self {
        let axes = 0..size.dimensions().axes();
        axes.fold(self.clone(), |field, axis| {
            let (old, new) = (field.size().extent()[axis] as i32, size.extent()[axis] as f32);
            let taps_for = |at: u32| -> Vec<(u32, f32)> {
                let offset = at as f32 + 0.5 - to[axis];
                let offset =
                    if wraps { (offset + new / 2.0).rem_euclid(new) - new / 2.0 } else { offset };
                // A torus that shrinks leaves a margin, and is not repeated.
                let is_inside = (offset / factor).abs() <= old as f32 / 2.0 || !wraps;
                let (middle, width) = (from[axis] + offset / factor - 0.5, factor.recip().max(1.0));
                let cells = (middle - 2.0 * width).ceil() as i32..=(middle + 2.0 * width) as i32;
                let cells = cells.filter(|cell| is_inside && (wraps || (0..old).contains(cell)));
                let tap = |cell: i32| {
                    (cell.rem_euclid(old) as u32, weight((cell as f32 - middle) / width) / width)
                };
                cells.map(tap).collect()
            };
            let taps: Vec<_> = (0..size.extent()[axis]).map(taps_for).collect();
            let mut extent = field.size().extent();
            extent[axis] = size.extent()[axis];
            Self::from_fn(Size::clamped(extent, size.dimensions()), |cell: UVec3| {
                let value = |&(at, weight): &(u32, f32)| {
                    let mut source = cell;
                    source[axis] = at;
                    weight * field.get(source)
                };
                // `max` keeps a negative zero, which would not count as empty.
                let sum: f32 = taps[cell[axis] as usize].iter().map(value).sum();
                if sum > 0.0 { sum.min(1.0) } else { 0.0 }
            })
        })
    }
}

impl Law {
    pub fn with_radius(mut self, new: f64) -> Self {
        match &mut self {
            Self::Lenia(law) => law.radius = new,
            Self::SmoothLife(law) => law.radius = new,
        }
        self
    }
}

impl ContinuousWorld {
    /// The world under `rule`, with its cells scaled about their centre of mass as its radius is.
    pub fn scaled_for(&self, rule: ContinuousRule) -> Result<Self, WorldError> {
        let centre = Spread::of(&self.cells).centre;
        self.scaled(rule, [centre; 2], self.size())
    }

    /// The same world with `factor` times as many cells along each side and in its radius.
    pub fn refined(&self, factor: f64) -> Option<Self> {
        let (old, dimensions) = (self.continuous_rule().law(), self.size().dimensions());
        let rule = ContinuousRule::new(old.clone().with_radius(old.radius() * factor), dimensions);
        let extent = (self.size().extent().as_dvec3() * factor).round().as_uvec3();
        let size = Size::clamped(extent, dimensions);
        self.scaled(rule.ok()?, [self.size(), size].map(|it| it.region().middle()), size).ok()
    }

    /// The world under `rule` and of `size`, scaled about its centre of mass, which comes to the middle.
    pub(crate) fn centred_in(&self, rule: ContinuousRule, size: Size) -> Result<Self, WorldError> {
        self.scaled(rule, [Spread::of(&self.cells).centre, size.region().middle()], size)
    }

    fn scaled(
        &self,
        rule: ContinuousRule,
        pivot: [Vec3; 2],
        size: Size,
    ) -> Result<Self, WorldError> {
        let factor = (rule.law().radius() / self.continuous_rule().law().radius()) as f32;
        let rule = Rule::Continuous(rule);
        rule.check_size(size)?;
        let cells = self.cells.scaled(factor, pivot, size, self.boundary == Boundary::Torus);
        Ok(Self { generation: self.generation, ..Self::new(rule, self.boundary, cells)? })
    }
}
