//! The cells that a sum or a blur takes in, and their weights.

use glam::{IVec3, ivec3};

use crate::Dimensions;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Shape {
    Cube,
    Diamond,
    Ball,
}

/// It is its own mirror image along every axis.
#[derive(Clone, Debug, PartialEq)]
pub struct Stencil {
    pub(super) shape: Shape,
    dimensions: Dimensions,
    reach: i32,
    /// For a ball, the greatest squared distance.
    squared_range: i32,
    /// For a blur, the weight at each squared distance. A sum has none, and leaves out the middle.
    weights: Option<Vec<f32>>,
    count: u32,
}

impl Stencil {
    pub(super) fn longest_range(dimensions: Dimensions) -> f64 {
        if dimensions == Dimensions::Two { 500.0 } else { 100.0 }
    }

    pub(super) fn of_sum(shape: Shape, range: f64, dimensions: Dimensions) -> Self {
        // So that `ball(sqrt(3))` has its corners, whichever way the root was rounded.
        let range = range * (1.0 + 1e-12);
        let (reach, squared_range) = (range as i32, (range * range) as i32);
        let mut stencil = Self { shape, dimensions, reach, squared_range, weights: None, count: 0 };
        stencil.count = stencil.rows().map(|(_, half)| 2 * half as u32 + 1).sum::<u32>() - 1;
        stencil
    }

    /// The same cells and the middle, with a `weight` for each distance, unless those add up to 0.
    pub(super) fn weighted(mut self, mut weight: impl FnMut(f64) -> f64) -> Option<Self> {
        let distances = (0..=self.squared_range).map(|squared| f64::from(squared).sqrt());
        let finite = |weight: f64| if weight.is_finite() { weight } else { 0.0 };
        let weights: Vec<_> = distances.map(|distance| finite(weight(distance))).collect();
        let total: f64 = self.cells().map(|cell| weights[cell.length_squared() as usize]).sum();
        let weights: Vec<_> = weights.iter().map(|weight| (weight / total) as f32).collect();
        weights.iter().all(|weight| weight.is_finite()).then_some(())?;
        self.weights = Some(weights);
        self.count = self.taps().count() as u32;
        Some(self)
    }

    /// The cells that it takes in.
    pub fn count(&self) -> u32 {
        self.count
    }

    /// The distances that a weight would have to be worked out for.
    pub(super) fn distances(&self) -> usize {
        self.squared_range as usize + 1
    }

    pub(super) fn is_weighted(&self) -> bool {
        self.weights.is_some()
    }

    /// How far it goes along each axis.
    pub fn reach(&self) -> IVec3 {
        ivec3(self.reach, self.reach, self.reach * i32::from(self.dimensions == Dimensions::Three))
    }

    /// The middle of each row, and how far that row goes to either side.
    pub(super) fn rows(&self) -> impl Iterator<Item = (IVec3, i32)> {
        let IVec3 { y, z, .. } = self.reach();
        let middles = (-z..=z).flat_map(move |z| (-y..=y).map(move |y| ivec3(0, y, z)));
        let rows = middles.map(|middle| match self.shape {
            Shape::Cube => (middle, self.reach),
            Shape::Diamond => (middle, self.reach - middle.abs().element_sum()),
            Shape::Ball => (
                middle,
                (self.squared_range - middle.length_squared()).checked_isqrt().unwrap_or(-1),
            ),
        });
        rows.filter(|&(_, half)| half >= 0)
    }

    fn cells(&self) -> impl Iterator<Item = IVec3> {
        self.rows().flat_map(|(middle, half)| (-half..=half).map(move |x| middle.with_x(x)))
    }

    /// Each offset that has any weight, and that weight, in reading order.
    pub fn taps(&self) -> impl Iterator<Item = (IVec3, f32)> {
        let weighed = self.cells().map(|offset| match &self.weights {
            Some(weights) => (offset, weights[offset.length_squared() as usize]),
            None => (offset, f32::from(offset != IVec3::ZERO)),
        });
        weighed.filter(|&(_, weight)| weight != 0.0)
    }
}
