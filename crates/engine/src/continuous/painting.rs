//! Ways to put values into a field: blobs of noise, a soft brush, and turned copies.

use glam::{DVec3, I64Vec2, UVec3, Vec2, Vec3Swizzles, dvec3, i64vec2};
use rand_pcg::rand_core::Rng;

use super::{ContinuousRule, ContinuousWorld, FAINTEST, Field, Law};
use crate::{Area, Dimensions, Noise, Region, Size, noise::generator};

/// A touch of a soft, round brush.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dab {
    /// How far it reaches, in cells.
    pub radius: f32,
    /// What it raises the cells under its middle to. With none, it erases.
    pub value: Option<f32>,
}

/// From 1 in the inner `solid` share of a radius, smoothly down to 0 at its end.
fn falloff(share_of_radius: f32, solid: f32) -> f32 {
    let t = ((1.0 - share_of_radius) / (1.0 - solid)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

impl ContinuousWorld {
    /// Touches each of `cells` with a brush. Touching again changes nothing more.
    pub fn dab(&mut self, cells: impl Iterator<Item = I64Vec2>, Dab { radius, value }: Dab) {
        let radius = radius.clamp(0.5, ContinuousRule::MAX_RADIUS as f32) + 0.5;
        for middle in cells {
            self.draw(Area::of_cell(middle).widened(radius as i64), |place, cell| {
                let cover = falloff((place - middle).as_vec2().length() / radius, 0.45);
                *cell =
                    value.map_or(cell.min(1.0 - cover), |value| cell.max(cover * value).min(1.0));
            });
        }
    }
}

impl Field {
    /// The first layer, turned clockwise by `angle` radians and made `scale` times as large, in a
    /// field that has room for it.
    pub fn transformed(&self, angle: f32, scale: f32) -> Self {
        let (turn, half) = (Vec2::from_angle(angle), self.size().extent().xy().as_vec2() / 2.0);
        let new_half = turn.rotate(half).abs().max(turn.rotate(half.with_y(-half.y)).abs()) * scale;
        let extent = (2.0 * new_half - 0.01).ceil().max(Vec2::ONE);
        Self::from_fn(Size::clamped(extent.as_uvec2().extend(1), Dimensions::Two), |cell| {
            let from_middle = (cell.xy().as_vec2() + 0.5 - extent / 2.0) / scale;
            let value = self.between_cells(turn.with_y(-turn.y).rotate(from_middle) + half - 0.5);
            if value < 1e-3 { 0.0 } else { value.min(1.0) }
        })
    }

    /// The value at `place`, by a Catmull-Rom spline. Blending only four cells would blur a creature to death.
    fn between_cells(&self, place: Vec2) -> f32 {
        let weight = |gap: f32| match gap.abs() {
            near @ ..1.0 => (1.5 * near - 2.5) * near * near + 1.0,
            far => ((2.5 - 0.5 * far) * far - 4.0) * far + 2.0,
        };
        let around = Area { corner: place.floor().as_i64vec2() - 1, extent: i64vec2(4, 4) };
        let share = |cell: I64Vec2| (cell.as_vec2() - place).map(weight).element_product();
        around.cells().map(|cell| share(cell) * self.get_or_empty(cell.extend(0))).sum()
    }
}

impl Noise {
    /// Drops blobs about as wide as the rule's radius into `region`. Side by side, they would
    /// cover the share of it that is the density.
    pub fn scatter_blobs(&self, field: &mut Field, region: Region, rule: &ContinuousRule) {
        let (mut random, extent, axes) =
            (generator(self.seed), region.extent.as_dvec3(), rule.dimensions().axes());
        let mut chance = || f64::from(random.next_u32()) / 2_f64.powi(32);
        // Lenia dies in a solid blob, so it gets random values. SmoothLife needs solid ones.
        let richest =
            if let Law::Lenia(law) = rule.law() { Some(law.mean.max(0.15) / 0.15) } else { None };
        // A ball fills less of a kernel than a disc does.
        let least_radius = if axes == 2 { 0.45 } else { 0.6 };
        let mut uncovered = self.density * extent.element_product();
        while uncovered > 0.0 {
            let radius = (rule.law().radius() * (least_radius + 0.4 * chance())).max(1.0);
            // A blob is not cut off at the edge, unless it is wider than the region.
            let margin = DVec3::splat(radius).min(extent / 2.0);
            let middle = margin + dvec3(chance(), chance(), chance()) * (extent - 2.0 * margin);
            let corner = (middle - radius).as_uvec3();
            let end = ((middle + radius).as_uvec3() + UVec3::ONE).min(region.extent);
            let height = 0.5 + 0.5 * chance();
            for cell in (Region { corner, extent: end - corner }).cells() {
                let cover =
                    falloff(((cell.as_dvec3() + 0.5).distance(middle) / radius) as f32, 0.75);
                let value = cover
                    * richest.map_or(1.0, |richest| (richest * height * chance()).min(1.0) as f32);
                let cell = field.get_mut(region.corner + cell);
                *cell = if value < FAINTEST { *cell } else { cell.max(value) };
            }
            uncovered -= radius.powi(axes as i32) * std::f64::consts::PI * (axes + 1) as f64 / 3.0;
        }
    }
}
