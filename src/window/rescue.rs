//! Holds on to the world, so that it can be saved when the window can't go on, as when its graphics device is lost.

use std::sync::{Arc, Mutex, MutexGuard};

use bevy::{
    prelude::*,
    render::{
        error_handler::{ErrorType, RenderError, RenderErrorHandler, RenderErrorPolicy},
        renderer::RenderDevice,
    },
};
use cellarium_formats::Viewpoint;
use cellarium_gpu::Graphics;
use cellarium_session::{Scene, job::lock};

use crate::{files::Shelf, platform, simulation::Simulation, view::camera::Rig};

pub(super) const LOST: &str =
    "the graphics device was lost, as happens when its driver is reset or updated";

/// The latest scene, held from outside the app so that it outlasts that.
#[derive(Resource, Clone, Default)]
pub(crate) struct Rescue(Arc<Mutex<Latest>>);

#[derive(Clone, Default)]
struct Latest {
    work: Option<(Scene, Viewpoint)>,
    cause: Option<&'static str>,
    flush_shelf: Option<Arc<dyn Fn() + Send + Sync>>,
}

impl Rescue {
    pub(crate) fn install(app: &mut App) -> Self {
        let rescue = Self::default();
        rescue.latest().flush_shelf =
            Some(Arc::new(app.world().resource::<Shelf>().emergency_flush()));
        app.add_systems(Startup, watch_for_loss).add_systems(Last, end_on_failure);
        app.insert_resource(rescue.clone())
            .insert_resource(RenderErrorHandler(give_up))
            .add_systems(Last, |rescue: Res<Self>, simulation: Res<Simulation>, rig: Res<Rig>| {
                rescue.latest().work = Some((simulation.scene().clone(), rig.viewpoint()));
            });
        rescue
    }

    fn latest(&self) -> MutexGuard<'_, Latest> {
        lock(&self.0)
    }

    /// What has gone wrong with the graphics device, if anything.
    pub(super) fn cause(&self) -> Option<&'static str> {
        self.latest().cause
    }

    /// Writes what the shelf has waiting, and returns the latest scene with its camera.
    pub(super) fn salvage(&self) -> Option<(Scene, Viewpoint)> {
        let Latest { work, flush_shelf, .. } = self.latest().clone();
        flush_shelf.iter().for_each(|flush| flush());
        work
    }
}

/// Bevy's own watch would tell of a loss only in the next frame, which may not come.
fn watch_for_loss(device: If<Res<RenderDevice>>, rescue: Res<Rescue>) {
    let rescue = rescue.clone();
    device.wgpu_device().set_device_lost_callback(move |_, _| {
        rescue.latest().cause = Some(LOST);
        platform::graphics().iter().for_each(Graphics::report_loss);
        platform::wake();
    });
}

fn end_on_failure(rescue: Res<Rescue>, mut exit: MessageWriter<AppExit>) {
    exit.write_batch(rescue.latest().cause.map(|_| AppExit::error()));
}

fn give_up(error: &RenderError, main: &mut World, _render: &mut World) -> RenderErrorPolicy {
    main.resource::<Rescue>().latest().cause.get_or_insert(match error.ty {
        ErrorType::DeviceLost => LOST,
        ErrorType::OutOfMemory => {
            "the graphics device ran out of memory; a smaller world or window needs less"
        }
        ErrorType::Validation | ErrorType::Internal => "the graphics device failed",
    });
    main.write_message(AppExit::error());
    RenderErrorPolicy::StopRendering
}

#[cfg(test)]
#[test]
fn a_lost_or_exhausted_device_ends_the_app_and_the_world_opens_again() {
    use cellarium_session::Source;

    use crate::testing::{TestApp, preset};

    for (ty, words) in
        [(ErrorType::DeviceLost, "was lost"), (ErrorType::OutOfMemory, "out of memory")]
    {
        let (folder, mut app) =
            (tempfile::tempdir().unwrap(), TestApp::open(preset("glider-5766")));
        let rescue = Rescue::install(&mut app.app);
        app.play(1, 10);
        let handle = app.app.world().resource::<RenderErrorHandler>().0;
        let error = RenderError { ty, description: String::new(), source: None };
        handle(&error, app.app.world_mut(), &mut World::new());
        assert!(app.app.should_exit().unwrap().is_error());

        let message = super::desktop::save(&rescue, folder.path()).0.to_string();
        let file = folder.path().read_dir().unwrap().next().unwrap().unwrap().path();
        assert!(message.contains(words) && message.contains(file.to_str().unwrap()), "{message}");
        assert_eq!(TestApp::open(Source::File(file)).universe(), app.universe());
    }
}
