//! Flies the camera around and through a 3D view by itself.
//!
//! It chases a point that swings from one side of the cells to the other, through them if they have
//! room. Feelers in every direction take away whatever part of its velocity would bring it too near a
//! cell, so it slides around what is in its way. In an endless world it heads for where there is most room.

use std::f32::consts::{PI, TAU};

use cellarium_engine::CellKind;
use cellarium_formats::{Form, Viewpoint};
use glam::{FloatExt, Vec2, Vec3, Vec3Swizzles, vec2, vec3};

use super::{
    feelers::{gaps, is_blocked, roominess},
    lens::HALF_ANGLE,
};
use crate::{Pose, Shot};

/// The seconds in one step of the flight, so that it is the same at any frame rate.
const STEP: f32 = 1.0 / 60.0;
/// How far out it swings, in radii of the cells, and how near their middle it passes through them or around them.
const FURTHEST: f32 = 2.6;
const THROUGH: f32 = 0.35;
const AROUND: f32 = 1.45;
/// It goes through cells if this share of the places among them has room for it.
const ROOMY: f32 = 0.2;
/// Radians a second that the swing circles.
const CIRCLING: f32 = 0.13;
/// In radii a second.
const TOP_SPEED: f32 = 0.55;
const ENDLESS_SPEED: f32 = 0.16;
/// It goes no faster towards a cell than would take so many seconds to get there.
const BRAKING: f32 = 1.0;
/// The seconds in which its velocity, its heading and its idea of the cells mostly catch up.
const INERTIA: f32 = 0.3;
const TURNING: f32 = 0.9;
const SETTLING: f32 = 0.8;
const FEELERS: u16 = 96;
/// The steps between two feels.
const STEPS_A_FEEL: u32 = 4;

#[derive(Clone, Debug)]
pub struct Autopilot {
    pose: Pose,
    velocity: Vec3,
    /// The velocity that the feelers last allowed.
    wanted: Vec3,
    /// Radians a second of yaw and pitch.
    turn: Vec2,
    /// The way that it is making for in an endless world.
    heading: Vec3,
    /// The sphere around the cells, and how near its middle the swing passes.
    middle: Vec3,
    radius: f32,
    nearest: f32,
    first_yaw: f32,
    /// From the furthest point of a swing.
    steps: u32,
    /// Time that is not yet a whole step.
    spare: f32,
}

/// The middle and the radius of what a camera would frame.
fn sphere_of(shot: &Shot) -> (Vec3, f32) {
    let viewpoint = Viewpoint { follow: shot.pose.roll != Vec3::ZERO, ..Viewpoint::default() };
    let framed =
        Pose::from_viewpoint(&viewpoint, shot.form(), &shot.world, &shot.census, shot.lens);
    (framed.target, framed.distance * HALF_ANGLE.sin())
}

/// How far it keeps from the cells, whose sphere has this `radius`.
fn berth(radius: f32) -> f32 {
    (0.1 * radius).clamp(2.5, 6.0)
}

/// How near the middle of the cells it should pass, in radii.
fn nearest_in(shot: &Shot, (middle, radius): (Vec3, f32)) -> f32 {
    // Among a few cells there would be nothing to see.
    let is_roomy = radius > 20.0 && roominess(shot, middle, 0.45 * radius, berth(radius)) >= ROOMY;
    // A scene of elements stands on its ground, with only air in its middle.
    let is_scene = shot.world.rule().cell_kind() == CellKind::Material;
    if shot.form() == Form::Voxels && is_roomy && !is_scene { THROUGH } else { AROUND }
}

impl Autopilot {
    /// The seconds from one side of the cells to the other.
    pub const SWING: f32 = 18.0;

    /// It takes over from the camera of `shot`.
    pub fn taking_over(shot: &Shot) -> Self {
        let ((middle, radius), pose) = (sphere_of(shot), shot.pose);
        let (velocity, wanted, turn) = Default::default();
        let mut autopilot = Self {
            pose,
            velocity,
            wanted,
            turn,
            heading: pose.forward(),
            middle,
            radius,
            nearest: nearest_in(shot, (middle, radius)),
            first_yaw: pose.yaw,
            steps: 0,
            spare: 0.0,
        };
        // A camera that is already close joins the swing there, and does not back out first.
        let is_as_close = |&steps: &u32| {
            autopilot.guide(steps as f32 * STEP).distance(middle) <= pose.eye().distance(middle)
        };
        let halfway = (Self::SWING / 2.0 / STEP) as u32;
        autopilot.steps = (0..halfway).find(is_as_close).unwrap_or(halfway);
        autopilot.first_yaw += CIRCLING * autopilot.steps as f32 * STEP;
        autopilot
    }

    /// The camera, so many `seconds` further on through the cells of `shot`.
    pub fn advance(&mut self, shot: &Shot, seconds: f32) -> Pose {
        let sphere = sphere_of(shot);
        let nearest = nearest_in(shot, sphere);
        self.spare += seconds;
        while self.spare >= STEP {
            self.spare -= STEP;
            self.nearest = self.nearest.lerp(nearest, STEP / SETTLING);
            self.step(shot, sphere);
        }
        let eye = self.pose.eye() + self.velocity * self.spare;
        Pose { roll: shot.pose.roll, ..self.pose.orbited(self.turn * self.spare).with_eye(eye) }
    }

    fn step(&mut self, shot: &Shot, (middle, radius): (Vec3, f32)) {
        let (eye, seconds, period) = (self.pose.eye(), self.steps as f32 * STEP, shot.period());
        let swelling = (radius - self.radius) / SETTLING;
        self.middle = self.middle.lerp(middle, STEP / SETTLING);
        self.radius += swelling * STEP;
        let offset = (eye - self.middle) / self.radius;
        if self.steps.is_multiple_of(STEPS_A_FEEL) {
            let top_speed = TOP_SPEED * self.radius;
            let course = match period {
                Some(_) => self.find_heading(shot, seconds) * ENDLESS_SPEED * self.radius,
                // It backs away as fast as the cells grow, or they would swallow it.
                None => {
                    ((self.guide(seconds + 1.5) - eye) / 1.5).clamp_length_max(top_speed)
                        + offset * swelling.max(0.0)
                }
            };
            self.wanted = self.kept_clear(course, shot);
        }
        self.steps += 1;
        self.velocity = self.velocity.lerp(self.wanted, STEP / INERTIA);

        // It turns late, so it aims from where it will be.
        let sight = match period {
            Some(_) => self.heading,
            None => -offset - TURNING * self.velocity / self.radius,
        };
        let yaw = (f32::atan2(-sight.x, sight.z) - self.pose.yaw + PI).rem_euclid(TAU) - PI;
        let pitch = f32::atan2(sight.y, sight.xz().length()).clamp(-0.9, 0.9) - self.pose.pitch;
        let turn = (vec2(yaw, pitch) / TURNING).clamp_length_max(0.8);
        self.turn = self.turn.lerp(turn, STEP / INERTIA);

        let eye = eye + self.velocity * STEP;
        let eye = period.map_or(eye, |period| eye.rem_euclid(period));
        let distance = eye.distance(self.middle).max(0.5 * self.radius);
        self.pose = Pose { distance, ..self.pose.orbited(self.turn * STEP) }.with_eye(eye);
    }

    /// Turns its heading a little towards the longest clear way that is not far from it.
    fn find_heading(&mut self, shot: &Shot, seconds: f32) -> Vec3 {
        let reach = 0.7 * self.radius;
        let pull = |(way, gap): (Vec3, Option<f32>)| {
            let room = gap.unwrap_or(reach) / reach;
            way * room.powi(3) * (2.5 * way.dot(self.heading) - way.y.abs()).exp()
        };
        let open: Vec3 = gaps(shot, self.pose.eye(), FEELERS, reach).map(pull).sum();
        let wandering = 0.15 * (0.3 * seconds).sin() * self.pose.right();
        let turned = self.heading.lerp(open.normalize_or_zero() + wandering, 0.12);
        self.heading = turned.normalize_or(self.heading);
        self.heading
    }

    /// The point that it chases.
    fn guide(&self, seconds: f32) -> Vec3 {
        // It is slowest in the middle, where there is most to see.
        let swing = (PI * seconds / Self::SWING).cos();
        let out = FURTHEST * swing * (0.4 + 0.6 * swing * swing);
        let yaw = self.first_yaw - CIRCLING * seconds;
        let (outward, across) = (vec3(yaw.sin(), 0.0, -yaw.cos()), vec3(yaw.cos(), 0.0, yaw.sin()));
        let height = 0.3 * self.nearest + out * out * (0.08 + 0.04 * (0.23 * seconds).sin());
        let aside = self.nearest * (1.0 - swing.powi(4));
        self.middle + self.radius * (out * outward - aside * across - height * Vec3::Y)
    }

    /// `velocity`, less what would bring it too near the cells.
    fn kept_clear(&self, mut velocity: Vec3, shot: &Shot) -> Vec3 {
        let (eye, berth, top_speed) =
            (self.pose.eye(), berth(self.radius), TOP_SPEED * self.radius);
        // A world that has grown over the camera is left by the shortest way.
        if is_blocked(shot, eye) {
            let outward = (eye - self.middle - 0.3 * self.radius * Vec3::Y).normalize_or(-Vec3::Y);
            return if shot.period().is_some() { velocity } else { outward * top_speed };
        }
        let most = velocity.length().max(top_speed);
        let feelers = gaps(shot, eye, FEELERS, berth + BRAKING * top_speed);
        let obstacles: Vec<_> = feelers.filter_map(|(way, gap)| Some((way, gap?))).collect();
        // Each round takes the mean of the excesses, so that walls on both sides balance.
        for _ in 0..12 {
            let (mut push, mut total) = (Vec3::ZERO, 1e-6);
            for &(way, gap) in &obstacles {
                let excess = (velocity.dot(way) - (gap - berth) / BRAKING).max(0.0);
                (push, total) = (push + way * excess * excess, total + excess);
            }
            velocity -= push / total;
        }
        velocity.clamp_length_max(most)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::shot_of;

    /// The camera in each frame of a minute's flight.
    fn flight(shot: &Shot, frames_a_second: u16) -> Vec<Pose> {
        let mut autopilot = Autopilot::taking_over(shot);
        (0..60 * frames_a_second)
            .map(|_| autopilot.advance(shot, 1.0 / f32::from(frames_a_second)))
            .collect()
    }

    fn caves(appearance: &str) -> Shot {
        shot_of(&format!(
            r#"rule: "13-26/13-14,17-19/2/M", size: [96, 96, 96], showcase: 60,
            cells: [Random(density: 0.5, seed: 1)], appearance: ({appearance})"#
        ))
    }

    #[test]
    fn it_flies_smoothly_through_caves_and_round_a_solid_and_touches_no_cell() {
        let solid =
            shot_of(r#"rule: "4555", size: [64, 64, 64], cells: [Solid(size: [30, 30, 30])]"#);
        for (shot, nearest) in [(caves(""), 0.6), (solid, 1.7)] {
            let (poses, (middle, radius)) = (flight(&shot, 30), sphere_of(&shot));
            let eyes: Vec<_> = poses.iter().map(|pose| pose.eye()).collect();
            assert!(eyes.iter().all(|&eye| !is_blocked(&shot, eye)));
            assert!(eyes.iter().any(|eye| eye.distance(middle) < nearest * radius));
            assert!(
                eyes.iter().any(|&eye| (eye - middle).dot(eyes[0] - middle) < -radius * radius)
            );
            for (eyes, poses) in eyes.windows(3).zip(poses.windows(2)) {
                assert!((eyes[0] - 2.0 * eyes[1] + eyes[2]).length() < 0.004 * radius);
                assert!(poses[0].forward().angle_between(poses[1].forward()) < 0.03);
            }
        }
    }

    #[test]
    fn a_world_that_grows_fast_does_not_swallow_it() {
        let mut shot = shot_of(
            r#"rule: "4-7/6-8/10/M", size: [96, 96, 96], cells: [Random(size: [10, 10, 10], density: 0.2, seed: 3)]"#,
        );
        let (mut autopilot, mut stepper) =
            (Autopilot::taking_over(&shot), cellarium_engine::Stepper::default());
        for _ in 0..200 {
            stepper.advance(&mut shot.world).unwrap();
            shot.census = shot.world.census();
            let eye = autopilot.advance(&shot, 1.0 / 15.0).eye();
            assert!(
                gaps(&shot, eye, 32, 2.0).all(|(_, gap)| gap.is_none()),
                "{}",
                shot.world.generation()
            );
        }
    }

    #[test]
    fn it_keeps_going_in_an_endless_world() {
        let shot = caves("endless: true");
        let eyes: Vec<_> = flight(&shot, 30).iter().map(|pose| pose.eye()).collect();
        let steps =
            eyes.windows(2).map(|pair| pair[0].distance(pair[1])).filter(|&step| step < 48.0);
        assert!(steps.skip(900).sum::<f32>() > 200.0);
        // It may begin in a cell, and takes a moment to get clear.
        assert!(eyes[150..].iter().all(|&eye| !is_blocked(&shot, eye)));
    }
}
