//! The camera over tiles: panning, zooming, and following cells through open space.

use bevy::math::{Vec2, Vec3, Vec3Swizzles};
use cellarium_engine::{Plane, Spread};
use cellarium_formats::{Form, Viewpoint, is_rolled};
use cellarium_gpu::{Pose, Tiling};
use cellarium_session::Scene;

use super::{CLOSEST, Rig, Steering};
use crate::simulation::Simulation;

/// How far the middle of the cells may stray before the camera goes after it, and how far the
/// camera may then lag, in picture heights. Without the slack, every oscillator would shake it.
const SLACK: f32 = 0.03;
const MOST_LAG: f32 = 0.2;
/// The camera zooms in only once it is this many times further off than the cells need.
const SPARE_DISTANCE: f32 = 1.5;

impl Rig {
    /// Brings the cells into view. They are not followed, unless they already were.
    pub(super) fn frame_tiles(&mut self, scene: &Scene) {
        let (world, census) = (&scene.now.world, &scene.now.census);
        let whole =
            Pose::from_viewpoint(&Viewpoint::default(), Form::Tiles, world, census, self.lens());
        if scene.is_open() {
            self.following = self.is_following().then(Viewpoint::default);
            self.pose = self.pose.counted_from(whole.origin, Tiling::of(world));
            self.goal = whole;
            return;
        }
        let spread = census.spread().filter(|spread| spread.mass > 0.0 && is_rolled(world));
        let area = spread.map(Spread::area).or(census.area()).unwrap_or(world.area());
        let cells = Pose::over(world, area, self.lens());
        let distance = cells.distance * 1.1 + 8.0;
        self.goal = if distance < whole.distance { Pose { distance, ..cells } } else { whole };
        self.following = None;
    }

    /// Pans, and zooms about the pointer.
    pub(super) fn take_flat_steering(&mut self, steering: &Steering, scene: &Scene, seconds: f32) {
        let (world, focal_length) = (&scene.now.world, self.lens().focal_length());
        let whole = Pose::over(world, world.area(), self.lens());
        let furthest = (8.0 * whole.distance).clamp(CLOSEST, 4.0 * Plane::REACH as f32);
        let distance = (self.goal.distance / steering.zoom.exp()).clamp(CLOSEST, furthest);
        let speed = if steering.is_boosted { 2.0 } else { 0.7 };
        let keys = Vec2::new(steering.thrust.x, -steering.thrust.z) * seconds * speed;
        let shift = steering.zoom_about * (self.goal.distance - distance)
            + (keys - steering.pan) * distance;
        let reach = Vec3::splat(furthest);
        let target = (self.goal.target + shift.extend(0.0) / focal_length)
            .clamp(whole.target - reach, whole.target + reach);
        (self.goal, self.following) = (Pose { target, distance, ..self.goal }, None);
    }

    /// In open space, goes after the cells if they are followed, and keeps the origin in view.
    pub(super) fn roam(&mut self, simulation: &Simulation) {
        let (now, lens) = (&simulation.scene().now, self.lens());
        let tiling = Tiling::of(&now.world);
        let follows = self.is_following() && now.census.population() > 0;
        if let Some(viewpoint) = self.following.filter(|_| follows) {
            let framed =
                Pose::from_viewpoint(&viewpoint, Form::Tiles, &now.world, &now.census, lens);
            let middle = framed.target.xy();
            let held = |pose: Pose, heights: f32| {
                let reach = heights * pose.distance / lens.focal_length();
                let pose = pose.counted_from(framed.origin, tiling);
                let target = pose.target.xy().clamp(middle - reach, middle + reach);
                Pose { target: target.extend(0.0), ..pose }
            };
            let spare = if viewpoint.distance.is_some() { 1.0 } else { SPARE_DISTANCE };
            self.goal.distance = self.goal.distance.clamp(framed.distance, spare * framed.distance);
            self.goal = held(self.goal, SLACK);
            if simulation.is_playing() {
                self.pose = held(self.pose, MOST_LAG);
            }
        }
        let origin = self.goal.middle_cell(tiling);
        self.pose = self.pose.counted_from(origin, tiling);
        self.goal = self.goal.counted_from(origin, tiling);
    }
}
