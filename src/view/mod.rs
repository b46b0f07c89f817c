//! The picture of the world: the camera, the renderer, and their place in a frame.

pub(crate) mod aim;
pub(crate) mod brood;
pub(crate) mod camera;
mod device;
mod folding;
mod frame_log;
mod governor;
mod growth;
mod pacing;
mod pass;
mod present;
mod screen;

use bevy::{
    prelude::*,
    render::renderer::{RenderAdapterInfo, RenderDevice},
    window::RequestRedraw,
};
use cellarium_formats::Viewpoint;
use cellarium_gpu::{DeviceLimits, Lens, Pose, Shot};
use cellarium_session::Scene;

use self::{
    camera::Rig,
    folding::Folding,
    growth::Growth,
    pacing::{Pacer, Tracing},
    pass::Plan,
    screen::Screen,
};
use crate::{breeding::Breeding, schedule::Phase, simulation::Simulation};

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins((
        device::plugin,
        pass::plugin,
        present::plugin,
        screen::plugin,
        frame_log::plugin,
    ))
    .add_systems(Startup, set_up)
    .add_systems(PostUpdate, plan.in_set(Phase::Draw));
}

/// What the camera sees of each run now.
pub(crate) fn current_shots(simulation: &Simulation, rig: &Rig) -> Vec<Shot> {
    let scene = simulation.scene();
    shots(scene, rig.pose(), rig.lenses(scene.runs().count()))
}

/// Each run of `scene` from `viewpoint`, filling a picture that is `aspect` times as wide as it is high.
pub(crate) fn shots_from(scene: &Scene, viewpoint: &Viewpoint, aspect: f32) -> Vec<Shot> {
    let ((world, census), panes) = (scene.now.shown(), scene.runs().count());
    let lens = Lens::filling(aspect).share(0, panes);
    let pose = Pose::from_viewpoint(viewpoint, scene.form(), world, census, lens);
    shots_at(scene, (pose, immersion(scene, pose)), aspect)
}

/// The same from a pose, with a lens that is widened for some immersion.
pub(crate) fn shots_at(scene: &Scene, (pose, immersion): (Pose, f32), aspect: f32) -> Vec<Shot> {
    let panes = scene.runs().count();
    let lens_of = |pane| Lens::filling(aspect).share(pane, panes).widened(immersion);
    shots(scene, pose, (0..panes).map(lens_of))
}

/// How far in among the cells of `scene` a camera at `pose` is, from 0 to 1.
pub(crate) fn immersion(scene: &Scene, pose: Pose) -> f32 {
    let (world, census) = scene.now.shown();
    pose.immersion(world, census, &scene.shown_appearance())
}

fn shots(scene: &Scene, pose: Pose, lenses: impl Iterator<Item = Lens>) -> Vec<Shot> {
    let appearance = scene.shown_appearance();
    let shots = scene.runs().zip(lenses).map(|((now, _), lens)| Shot {
        world: now.shown().0.clone(),
        census: *now.shown().1,
        ages: now.ages.clone().filter(|_| appearance.needs_ages()),
        appearance: appearance.clone(),
        pose,
        lens,
        transition: None,
        fold: 1.0,
    });
    shots.collect()
}

fn set_up(mut commands: Commands, adapter: Res<RenderAdapterInfo>) {
    commands.spawn(present::camera());
    commands.insert_resource(Pacer::new(adapter.device_type == wgpu::DeviceType::Cpu));
}

fn plan(
    mut commands: Commands,
    (mut pacer, mut growth, mut folding): (ResMut<Pacer>, Local<Growth>, Local<Folding>),
    breeding: Res<Breeding>,
    mut redraw: MessageWriter<RequestRedraw>,
    (simulation, rig, screen): (Res<Simulation>, Res<Rig>, Res<Screen>),
    (window, device, time): (Single<&Window>, Res<RenderDevice>, Res<Time<Real>>),
) {
    let pixels =
        DeviceLimits::of(&device.limits()).fit_picture(window.physical_size().max(UVec2::ONE));
    if !screen.shows_window() {
        return commands.insert_resource(Plan { shots: Vec::new(), work: Tracing::default() });
    }
    let mut shots = current_shots(&simulation, &rig);
    growth.apply(&mut shots, &simulation, time.delta_secs());
    let is_folding = folding.apply(&mut shots, simulation.scene().id, time.delta_secs());
    if let Some(children) = breeding.children() {
        shots = brood::shots(simulation.scene(), children, &rig);
    }
    shots.iter_mut().for_each(Shot::make_do_with_what_is_at_hand);
    pacer.set_refresh(screen.refresh);
    let work = pacer.plan(&shots, pixels, simulation.is_playing(), time.delta());
    if is_folding || !pacer.is_finished() {
        redraw.write(RequestRedraw);
    }
    commands.insert_resource(Plan { shots, work });
}
