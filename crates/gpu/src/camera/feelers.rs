//! How the autopilot senses the cells around it.

use cellarium_formats::Form;
use glam::{IVec3, Vec2, Vec3, Vec3Swizzles};

use crate::Shot;

/// So many directions, evenly over a sphere and a golden angle apart.
fn directions(count: u16) -> impl Iterator<Item = Vec3> {
    (0..count).map(move |number| {
        let y = 1.0 - (2.0 * f32::from(number) + 1.0) / f32::from(count);
        (Vec2::from_angle(2.399_963 * f32::from(number)) * (1.0 - y * y).sqrt()).extend(y).xzy()
    })
}

/// Whether the camera must keep away from `point`, which is in a cell or under the floor.
pub(super) fn is_blocked(shot: &Shot, point: Vec3) -> bool {
    let Some(size) = shot.world.size().filter(|_| shot.form() == Form::Voxels) else {
        return false;
    };
    let (cell, sides) = (point.floor().as_ivec3(), size.extent().as_ivec3());
    let cell = if shot.period().is_some() { cell.rem_euclid(sides) } else { cell };
    cell.y >= sides.y
        || (cell.cmpge(IVec3::ZERO).all() && cell.cmplt(sides).all() && shot.is_solid(cell))
}

/// For each of `count` directions from `point`, how far it is to what blocks it, if that is within `reach`.
pub(super) fn gaps(
    shot: &Shot,
    point: Vec3,
    count: u16,
    reach: f32,
) -> impl Iterator<Item = (Vec3, Option<f32>)> {
    let stride = (reach / 64.0).max(0.7);
    directions(count).map(move |way| {
        let mut places = (1..).map(|step| step as f32 * stride).take_while(|&gap| gap < reach);
        (way, places.find(|&gap| is_blocked(shot, point + way * gap)))
    })
}

/// The share of the places in a sphere that have no cell within `berth`.
pub(super) fn roominess(shot: &Shot, middle: Vec3, radius: f32, berth: f32) -> f32 {
    const PLACES: u16 = 32;
    let places = [0.5, 1.0]
        .into_iter()
        .flat_map(|out| directions(PLACES / 2).map(move |way| middle + way * out * radius));
    let is_roomy = |&place: &Vec3| gaps(shot, place, 32, berth).all(|(_, gap)| gap.is_none());
    places.filter(is_roomy).count() as f32 / f32::from(PLACES)
}
