//! The session as an ECS resource: `FixedUpdate` grants it generations, and each frame drives it.

#[cfg(test)]
mod monkey;
#[cfg(test)]
mod rewind_tests;
#[cfg(test)]
pub(crate) mod tests;
#[cfg(test)]
mod tool_tests;

use std::time::Duration;

use bevy::{prelude::*, window::RequestRedraw};
use cellarium_formats::Overrides;
use cellarium_session::{Command, Limits, Problem, Report, Session, Source};

use crate::{
    platform::{self, HOST, IS_PAGE, is_resting},
    schedule::{Inbox, Phase},
};

/// How long a frame waits for an edit that it has asked for, which otherwise shows a frame or two later.
const EDIT_WAIT: Duration = Duration::from_millis(6);

#[derive(Resource, Deref, DerefMut)]
pub(crate) struct Simulation(Session);

impl Simulation {
    pub(crate) fn open(source: Source, given: Overrides, limits: Limits) -> Result<Self, Problem> {
        Session::open(HOST, source, given, limits).map(Self)
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins((Inbox::<Command>::plugin, Inbox::<Report>::plugin))
        .add_systems(FixedUpdate, tick.run_if(not(is_resting)))
        .add_systems(PostUpdate, drive.in_set(Phase::Simulate).run_if(not(is_resting)));
}

fn tick(time: Res<Time>, mut simulation: ResMut<Simulation>) {
    simulation.tick(time.delta())
}

fn drive(
    mut simulation: ResMut<Simulation>,
    (mut commands, mut reports): (ResMut<Inbox<Command>>, ResMut<Inbox<Report>>),
    mut redraw: MessageWriter<RequestRedraw>,
) {
    let commands = commands.take();
    // A page has no other thread to wait for.
    let deadline = (!commands.is_empty() && !IS_PAGE).then(|| platform::now() + EDIT_WAIT);
    commands.into_iter().for_each(|command| simulation.enqueue(command));
    if simulation.is_playing() || !simulation.is_idle() {
        redraw.write(RequestRedraw);
    }
    simulation.update();
    while simulation.is_editing() && deadline.is_some_and(|it| platform::now() < it) {
        platform::slow_down(EDIT_WAIT / 20);
        simulation.update();
    }
    reports.send_all(simulation.take_reports());
}
