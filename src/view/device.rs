//! Shares the window's graphics device with the jobs that step on it.

use bevy::{
    prelude::*,
    render::{
        Render, RenderApp, RenderSystems,
        renderer::{RenderAdapterInfo, RenderDevice, RenderQueue},
        view::window::{create_surfaces, prepare_windows},
    },
};

use crate::platform;

pub(super) fn plugin(app: &mut App) {
    let hold = |is_held| move || platform::graphics().iter().for_each(|it| it.hold(is_held));
    app.add_systems(PreStartup, share).sub_app_mut(RenderApp).add_systems(
        Render,
        (
            hold(true).after(RenderSystems::ExtractCommands).before(create_surfaces),
            hold(false).after(create_surfaces).before(prepare_windows),
        )
            .chain(),
    );
}

fn share(device: Res<RenderDevice>, queue: Res<RenderQueue>, adapter: Res<RenderAdapterInfo>) {
    let (device, queue) = (device.wgpu_device().clone(), wgpu::Queue::clone(&queue));
    platform::share_device(device, queue, adapter.device_type);
}
