//! Where the mass of a continuous world is.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};

use super::Field;
use crate::Area;

/// The mass of a continuous world, and the ball that it lies in if the world is taken as a torus.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spread {
    /// The sum of the cells.
    pub mass: f64,
    /// The centre of mass, found across the seams. Where there is none, it is the middle of the world.
    pub centre: Vec3,
    /// How far the cells reach from there, by the shortest way.
    pub radius: f32,
}

impl Spread {
    /// Cells fainter than this are not counted in how far the mass reaches.
    pub const FAINT: f32 = 0.02;
    /// The least length of the circular mean, as a share of the mass, that gives an axis a centre.
    pub const LEAST_LEAN: f32 = 0.1;

    /// The square around the ball, in x and y. It may reach past the edges of the world.
    pub fn area(self) -> Area {
        Area::of_cell(self.centre.truncate().as_i64vec2()).widened(self.radius as i64)
    }

    pub(crate) fn of(field: &Field) -> Self {
        let extent = field.size().extent();
        let [mut across, mut down, mut away] =
            extent.to_array().map(|side| vec![0.0; side as usize]);
        for (row, cells) in field.rows() {
            across.iter_mut().zip(cells).for_each(|(sum, cell)| *sum += cell);
            let sum: f32 = cells.iter().sum();
            down[row.y as usize] += sum;
            away[row.z as usize] += sum;
        }
        let centre = Vec3::from_array([across, down, away].map(|sums| centre_of(&sums)));
        let sides = extent.as_vec3();
        let squared_gaps = |axis: usize| -> Vec<f32> {
            let gaps = (0..extent[axis]).map(|at| (at as f32 + 0.5 - centre[axis]).abs());
            gaps.map(|gap| gap.min(sides[axis] - gap).powi(2)).collect()
        };
        let [across, down, away] = [0, 1, 2].map(squared_gaps);
        let reaches = field.rows().filter_map(|(row, cells)| {
            let gaps = cells
                .iter()
                .zip(&across)
                .filter(|&(&cell, _)| cell > Self::FAINT)
                .map(|(_, &gap)| gap);
            Some(gaps.reduce(f32::max)? + down[row.y as usize] + away[row.z as usize])
        });
        Self { mass: field.mass(), centre, radius: reaches.fold(0.0, f32::max).sqrt() + 0.5 }
    }
}

/// The circular mean of `weights`, which finds a centre across the seam of a torus.
fn centre_of(weights: &[f32]) -> f32 {
    let length = weights.len() as f32;
    let direction = |at: usize| Vec2::from_angle(TAU * (at as f32 + 0.5) / length);
    let pulls = weights.iter().enumerate().map(|(at, &weight)| weight * direction(at));
    match pulls.sum::<Vec2>() {
        pull if pull.length() > Spread::LEAST_LEAN * weights.iter().sum::<f32>() => {
            (pull.to_angle() / TAU).rem_euclid(1.0) * length
        }
        _ => length / 2.0,
    }
}
