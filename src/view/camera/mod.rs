//! Orbiting and flying. Input moves a goal, and the camera eases after it.

mod flat;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;

use bevy::{prelude::*, window::RequestRedraw};
use cellarium_formats::{Form, Viewpoint};
use cellarium_gpu::{Autopilot, Lens, Pose, Shot};
use cellarium_session::Scene;

use super::{current_shots, immersion};
use crate::{
    schedule::{Inbox, Phase},
    simulation::Simulation,
};

/// How fast the camera closes on its goal, and the goal on growing cells: the gap shrinks by e
/// so many times a second.
const EASING: f32 = 14.0;
const FOLLOWING: f32 = 6.0;
/// Radians a second that an untouched camera circles, which is towards the sunny side at first.
const CIRCLING: f32 = 0.1;
/// Radians for each point that the pointer moves.
const ORBIT_TURN: f32 = 0.006;
const LOOK_TURN: f32 = 0.0035;
/// The share of the world's longest side flown in a second, before the wheel and Shift.
const CRUISE: f32 = 0.4;
const BOOST: f32 = 3.5;
/// The nearest that the camera orbits, in cells.
const CLOSEST: f32 = 2.0;
/// How many cameras are remembered, which is more than there are steps of undo.
const MOST_REMEMBERED: usize = 512;
/// The most seconds that one slow frame moves the camera by.
const LONGEST_FRAME: f32 = 0.5;

pub(crate) fn plugin(app: &mut App) {
    let rig = Rig::staged(app.world().resource::<Simulation>().scene(), Lens::filling(1.0));
    app.add_plugins(Inbox::<ViewRequest>::plugin)
        .insert_resource(rig)
        .init_resource::<Steering>()
        .add_systems(PostUpdate, steer.in_set(Phase::Aim).run_if(not(crate::platform::is_resting)));
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum ViewRequest {
    FrameCells,
    ToggleFollowing,
    SetCameraMode(CameraMode),
    /// A stroke is being drawn, so the cells must stay put under the pointer.
    HoldStill,
    /// A tool has been taken up.
    StopCircling,
}

/// What the right button and the wheel do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CameraMode {
    Orbit,
    Fly,
}

/// The mouse and keyboard input to the camera in this frame.
#[derive(Resource, Clone, Debug, Default, PartialEq)]
pub(crate) struct Steering {
    /// Points that the pointer moved.
    pub(crate) orbit: Vec2,
    pub(crate) look: Vec2,
    /// Picture heights that the pointer moved.
    pub(crate) pan: Vec2,
    /// The logarithm of how much nearer, or in flight faster, to go.
    pub(crate) zoom: f32,
    /// Where the pointer was as it zoomed, in picture heights from the middle of the lens.
    pub(crate) zoom_about: Vec2,
    /// Rightwards, downwards and forwards, each from -1 to 1.
    pub(crate) thrust: Vec3,
    pub(crate) is_boosted: bool,
    /// Whether the camera is left to fly itself.
    pub(crate) is_on_autopilot: bool,
}

/// The camera.
#[derive(Resource, Clone, Debug)]
pub(crate) struct Rig {
    pose: Pose,
    goal: Pose,
    lens: Lens,
    /// How many views share the lens.
    panes: usize,
    form: Form,
    immersion: f32,
    mode: CameraMode,
    /// What keeps the cells in view, until the camera is zoomed, panned or flown.
    following: Option<Viewpoint>,
    /// Whether the centre of mass of a continuous torus is kept in the middle. Zooming does not end that.
    is_tracking: bool,
    is_touched: bool,
    /// The pattern's own camera.
    given: Viewpoint,
    /// What the wheel has multiplied the flying speed by.
    throttle: f32,
    autopilot: Option<Autopilot>,
    framing: u64,
    was_moving: bool,
}

impl Rig {
    fn staged(scene: &Scene, lens: Lens) -> Self {
        let (form, panes) = (scene.form(), scene.runs().count());
        let (world, census) = scene.now.shown();
        // A camera that was set for the tiles means nothing to their surface, nor the reverse.
        let is_meant = form == Form::of(&scene.now.world, &scene.recipe.appearance);
        let viewpoint = if is_meant { scene.recipe.camera } else { form.usual_viewpoint() };
        let pose = Pose::from_viewpoint(&viewpoint, form, world, census, lens.share(0, panes));
        Self {
            pose,
            goal: pose,
            lens,
            panes,
            form,
            immersion: immersion(scene, pose),
            mode: CameraMode::Orbit,
            following: Some(viewpoint),
            is_tracking: viewpoint.follow && scene.can_track(),
            is_touched: false,
            given: scene.recipe.camera,
            throttle: 1.0,
            autopilot: None,
            framing: scene.framing,
            was_moving: false,
        }
    }

    pub(crate) fn pose(&self) -> Pose {
        self.pose
    }

    /// The lens of the first view. The others differ only in where they are.
    pub(crate) fn lens(&self) -> Lens {
        self.lens.share(0, self.panes).widened(self.immersion)
    }

    /// The lens of each of `count` views side by side.
    pub(crate) fn lenses(&self, count: usize) -> impl Iterator<Item = Lens> {
        (0..count).map(move |index| self.lens.share(index, count).widened(self.immersion))
    }

    /// Frames things in the part of the window that the overlay leaves clear.
    pub(crate) fn set_lens(&mut self, lens: Lens) {
        self.lens = lens;
    }

    pub(crate) fn mode(&self) -> CameraMode {
        self.mode
    }

    pub(crate) fn throttle(&self) -> f32 {
        self.throttle
    }

    pub(crate) fn is_moving(&self) -> bool {
        self.was_moving
    }

    /// Whether it goes where the cells go.
    pub(crate) fn is_following(&self) -> bool {
        self.following.is_some_and(|viewpoint| viewpoint.target.is_none())
    }

    pub(crate) fn is_tracking(&self) -> bool {
        self.is_tracking
    }

    /// The camera as a file keeps it. One that follows the cells goes on following them.
    pub(crate) fn viewpoint(&self) -> Viewpoint {
        let mut viewpoint = self.goal.viewpoint();
        viewpoint.follow = self.is_tracking;
        if let Some(following) = self.following {
            (viewpoint.target, viewpoint.distance, viewpoint.origin) =
                (following.target, following.distance, following.origin);
        }
        viewpoint
    }

    /// The same, unless it is still as the pattern had it, apart from circling by itself.
    pub(crate) fn chosen_viewpoint(&self) -> Option<Viewpoint> {
        let is_as_given = !self.is_touched && self.following == Some(self.given);
        (!is_as_given).then(|| self.viewpoint())
    }

    fn act(&mut self, request: ViewRequest, scene: &Scene) {
        match request {
            ViewRequest::FrameCells if scene.form() == Form::Tiles => self.frame_tiles(scene),
            ViewRequest::FrameCells => {
                (self.following, self.mode) = (Some(Viewpoint::default()), CameraMode::Orbit)
            }
            ViewRequest::ToggleFollowing if scene.now.shown().0.open().is_some() => {
                self.following = (!self.is_following()).then(Viewpoint::default)
            }
            ViewRequest::ToggleFollowing if scene.can_track() => {
                self.set_tracking(!self.is_tracking)
            }
            ViewRequest::SetCameraMode(mode) => (self.mode, self.is_touched) = (mode, true),
            ViewRequest::HoldStill if self.is_tracking || !scene.is_2d() => {
                (self.is_tracking, self.following, self.is_touched) = (false, None, true)
            }
            ViewRequest::HoldStill if scene.is_open() => {
                (self.goal, self.following) = (self.pose, None)
            }
            ViewRequest::StopCircling => self.is_touched |= !scene.is_2d(),
            ViewRequest::ToggleFollowing | ViewRequest::HoldStill => {}
        }
    }

    /// Switches cameras if the scene has changed. One that was seen `earlier` gets its old camera back.
    fn restage(&mut self, scene: &Scene, earlier: &mut VecDeque<Self>) {
        let wanted = (scene.framing, scene.form(), scene.runs().count());
        let is_of_scene = |rig: &Self| (rig.framing, rig.form, rig.panes) == wanted;
        if is_of_scene(self) {
            return;
        }
        let known = earlier.iter().position(is_of_scene).and_then(|place| earlier.remove(place));
        let lens = self.lens;
        let next = known.map_or_else(|| Self::staged(scene, lens), |rig| Self { lens, ..rig });
        earlier.push_front(std::mem::replace(self, next));
        earlier.truncate(MOST_REMEMBERED);
    }

    fn set_tracking(&mut self, is_tracking: bool) {
        (self.is_tracking, self.pose.roll, self.goal.roll) = (is_tracking, Vec3::ZERO, Vec3::ZERO);
        // Tiles stay where they have got to.
        self.following.take_if(|_| !is_tracking && self.form == Form::Tiles);
    }

    /// Moves the camera on by `seconds`, and says whether it has further to go.
    fn advance(&mut self, steering: &Steering, simulation: &Simulation, seconds: f32) -> bool {
        let scene = simulation.scene();
        let (world, census) = scene.now.shown();
        let is_panned =
            self.form == Form::Tiles && (steering.pan, steering.thrust) != (Vec2::ZERO, Vec3::ZERO);
        if self.is_tracking && (is_panned || !scene.can_track()) {
            self.set_tracking(false);
        }
        self.following.iter_mut().for_each(|viewpoint| viewpoint.follow = self.is_tracking);
        let shot = &current_shots(simulation, self)[0];
        let has_further = if steering.is_on_autopilot && self.form != Form::Tiles {
            self.fly_itself(shot, scene, seconds);
            true
        } else {
            self.autopilot = None;
            self.ease(steering, simulation, seconds)
        };
        if let Some(period) =
            shot.period().filter(|_| self.mode == CameraMode::Fly && self.following.is_none())
        {
            // Every copy of the world looks the same, so the camera stays in the one that tools work on.
            let shift = self.pose.eye().div_euclid(period) * period;
            self.pose.target -= shift;
            self.goal.target -= shift;
        }
        if self.is_tracking {
            [self.pose, self.goal] =
                [self.pose, self.goal].map(|pose| pose.tracking(self.form, world, census));
        }
        has_further
    }

    fn fly_itself(&mut self, shot: &Shot, scene: &Scene, seconds: f32) {
        if !shot.world.ask_for_cells() {
            return;
        }
        let autopilot = self.autopilot.get_or_insert_with(|| Autopilot::taking_over(shot));
        self.pose = autopilot.advance(shot, seconds);
        (self.goal, self.following, self.is_touched) = (self.pose, None, true);
        self.immersion = eased_immersion(self.immersion, scene, self.pose, seconds);
    }

    fn take_steering(&mut self, steering: &Steering, scene: &Scene, seconds: f32) {
        self.is_touched = true;
        let Some(size) = scene.now.shown().0.size() else { return };
        let longest_side = size.extent().max_element() as f32;
        let furthest = 20.0 * longest_side + 100.0;
        let mut goal = self.goal.orbited(steering.orbit * Vec2::new(-1.0, 1.0) * ORBIT_TURN);
        goal = goal.orbited(steering.look * Vec2::new(-1.0, 1.0) * LOOK_TURN).with_eye(goal.eye());
        let pan = steering.pan * goal.distance / self.lens().focal_length();
        goal.target -= pan.x * goal.right() + pan.y * goal.down();
        if steering.thrust != Vec3::ZERO {
            self.mode = CameraMode::Fly;
            let Vec3 { x, y, z } = steering.thrust;
            let heading = (x * goal.right() + y * Vec3::Y + z * goal.forward()).normalize_or_zero();
            let boost = if steering.is_boosted { BOOST } else { 1.0 };
            let speed =
                CRUISE * longest_side * self.throttle * boost * steering.thrust.length().min(1.0);
            let middle = size.region().middle();
            let eye = middle
                + (goal.eye() + heading * speed * seconds - middle).clamp_length_max(furthest);
            // A later orbit turns about the depth of the middle, or something near once that is passed.
            goal.distance = (middle - eye).dot(goal.forward()).max(0.15 * longest_side);
            goal = goal.with_eye(eye);
        }
        let is_zoomed = steering.zoom != 0.0 && self.mode == CameraMode::Orbit;
        if is_zoomed {
            goal.distance = (goal.distance / steering.zoom.exp()).clamp(CLOSEST, furthest);
        } else {
            self.throttle = (self.throttle * steering.zoom.exp()).clamp(0.05, 8.0);
        }
        let is_moved = steering.thrust != Vec3::ZERO || steering.pan != Vec2::ZERO;
        if is_zoomed || is_moved || steering.look != Vec2::ZERO {
            self.following = None;
        }
        self.goal = goal;
    }

    fn ease(&mut self, steering: &Steering, simulation: &Simulation, seconds: f32) -> bool {
        let scene = simulation.scene();
        let (world, census) = scene.now.shown();
        let &Steering { is_boosted, is_on_autopilot, .. } = steering;
        let is_steered = *steering != Steering { is_boosted, is_on_autopilot, ..default() };
        if is_steered && self.form == Form::Tiles {
            self.take_flat_steering(steering, scene, seconds);
        } else if is_steered {
            self.take_steering(steering, scene, seconds);
        }
        if !self.is_touched && simulation.is_playing() && self.form != Form::Tiles {
            self.goal.yaw -= CIRCLING * seconds;
        }
        let share = |rate: f32| 1.0 - (-rate * seconds).exp();
        let mut rest = self.goal;
        if world.open().is_some() {
            self.roam(simulation);
            rest = self.goal;
        } else if let Some(viewpoint) = &self.following {
            let framed = Pose::from_viewpoint(viewpoint, self.form, world, census, self.lens());
            (rest.target, rest.distance) = (framed.target, framed.distance);
            self.goal = self.goal.towards(rest, share(FOLLOWING));
            if self.form == Form::Tiles {
                // The board stays fitted to the window as that changes.
                (self.pose, self.goal) = (rest, rest);
            }
        }
        let immersion = immersion(scene, rest);
        self.immersion = self.immersion.lerp(immersion, share(FOLLOWING));
        let has_arrived = self.pose.is_near(rest) && self.goal.is_near(rest);
        if has_arrived && (self.immersion - immersion).abs() < 1e-3 {
            (self.pose, self.goal, self.immersion) = (rest, rest, immersion);
            return is_steered;
        }
        let eased = self.pose.towards(self.goal, share(EASING));
        self.pose = match self.mode {
            CameraMode::Orbit => eased,
            // Turning the head must not swing the eye about.
            CameraMode::Fly => eased.with_eye(self.pose.eye().lerp(self.goal.eye(), share(EASING))),
        };
        true
    }
}

/// The immersion of a camera that flies itself, so many `seconds` after it was `last`. It is slow
/// to change, or the picture would pump as the cells do.
pub(crate) fn eased_immersion(last: f32, scene: &Scene, pose: Pose, seconds: f32) -> f32 {
    last.lerp(immersion(scene, pose), 1.0 - (-seconds).exp())
}

fn steer(
    mut rig: ResMut<Rig>,
    mut steering: ResMut<Steering>,
    mut requests: ResMut<Inbox<ViewRequest>>,
    mut redraw: MessageWriter<RequestRedraw>,
    simulation: Res<Simulation>,
    time: Res<Time<Real>>,
    mut earlier: Local<VecDeque<Rig>>,
) {
    requests.take().into_iter().for_each(|request| rig.act(request, simulation.scene()));
    rig.restage(simulation.scene(), &mut earlier);
    let steering = std::mem::take(&mut *steering);
    rig.was_moving = rig.advance(&steering, &simulation, time.delta_secs().min(LONGEST_FRAME));
    if rig.was_moving {
        redraw.write(RequestRedraw);
    }
}
