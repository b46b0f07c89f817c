//! The picture of the world: the camera, the renderer, and their place in a frame.

pub(crate) mod camera;
mod pacing;
mod pass;
pub(crate) mod renderer;
mod tiles;
mod voxels;

use bevy::{
    core_pipeline::tonemapping::DebandDither,
    prelude::*,
    render::renderer::{RenderAdapterInfo, RenderDevice},
    window::RequestRedraw,
};

use self::{
    camera::Rig,
    pacing::Pacer,
    pass::Plan,
    renderer::{DeviceLimits, Shot},
};
use crate::{simulation::Simulation, window::Phase};

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins(pass::plugin)
        .add_systems(Startup, set_up)
        .add_systems(PostUpdate, plan.in_set(Phase::Draw));
}

/// What the camera sees of the simulation now.
pub(crate) fn current_shot(simulation: &Simulation, rig: &Rig) -> Shot {
    let scene = simulation.scene();
    Shot {
        world: scene.now.world.clone(),
        census: scene.now.census,
        appearance: scene.appearance.clone(),
        pose: rig.pose(),
        lens: rig.lens(),
    }
}

fn set_up(mut commands: Commands, adapter: Res<RenderAdapterInfo>) {
    // The voxels and the overlay are both drawn flat onto this one camera's target.
    commands.spawn((Camera2d, Msaa::Off, DebandDither::Disabled));
    commands.insert_resource(Pacer::new(adapter.device_type == wgpu::DeviceType::Cpu));
}

fn plan(
    mut commands: Commands,
    mut pacer: ResMut<Pacer>,
    mut redraw: MessageWriter<RequestRedraw>,
    (simulation, rig): (Res<Simulation>, Res<Rig>),
    (window, device, time): (Single<&Window>, Res<RenderDevice>, Res<Time<Real>>),
) {
    let pixels =
        DeviceLimits::of(&device.limits()).fit_picture(window.physical_size().max(UVec2::ONE));
    let shot = current_shot(&simulation, &rig);
    let work = pacer.plan(&shot, pixels, simulation.is_playing(), time.delta());
    if !pacer.is_finished() {
        redraw.write(RequestRedraw);
    }
    commands.insert_resource(Plan { shot, pixels, work });
}
