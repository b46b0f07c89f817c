//! Saves the world when the window can't go on, as when its graphics device is lost.

use std::{
    path::Path,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use bevy::{
    prelude::*,
    render::error_handler::{ErrorType, RenderError, RenderErrorHandler, RenderErrorPolicy},
};
use cellarium_formats::Viewpoint;

use super::dated_stem;
use crate::{
    disk,
    problem::Problem,
    simulation::{Scene, Simulation},
    view::camera::Rig,
};

/// The latest scene, held from outside the app so that it outlasts even a panic in a driver's wrapper.
#[derive(Resource, Clone, Default)]
pub(crate) struct Lifeline(Arc<Mutex<Held>>);

#[derive(Default)]
struct Held {
    work: Option<(Scene, Viewpoint)>,
    cause: Option<String>,
}

impl Lifeline {
    pub(crate) fn tied_to(app: &mut App) -> Self {
        let lifeline = Self::default();
        app.insert_resource(lifeline.clone())
            .insert_resource(RenderErrorHandler(give_up))
            .add_systems(
                Last,
                |lifeline: Res<Self>, simulation: Res<Simulation>, rig: Res<Rig>| {
                    lifeline.held().work = Some((simulation.scene().clone(), rig.viewpoint()));
                },
            );
        lifeline
    }

    fn held(&self) -> MutexGuard<'_, Held> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Saves the world in `folder`, and says what happened and where it is.
    pub(crate) fn rescue(&self, folder: &Path) -> Problem {
        let Held { work, cause } = std::mem::take(&mut *self.held());
        let cause = cause.unwrap_or_else(|| "the window failed".to_owned());
        let Some((scene, camera)) = work else { return Problem::new(cause) };
        let path = disk::free_path(folder, &format!("{}-rescued", dated_stem(&scene)), "ron");
        let saved = disk::make_folder_of(&path)
            .and_then(|()| disk::save_pattern(&path, &scene.saved(camera)));
        Problem::new(match saved {
            Ok(()) => {
                format!("{cause}. Your world is saved as {}; open that to go on", path.display())
            }
            Err(problem) => format!("{cause}, and {problem}"),
        })
    }
}

fn give_up(error: &RenderError, main: &mut World, _render: &mut World) -> RenderErrorPolicy {
    let cause = match error.ty {
        ErrorType::DeviceLost => {
            "the graphics device was lost, as happens when its driver is reset or updated"
        }
        ErrorType::OutOfMemory => {
            "the graphics device ran out of memory; a smaller world or window needs less"
        }
        ErrorType::Validation | ErrorType::Internal => "the graphics device failed",
    };
    main.resource::<Lifeline>().held().cause.get_or_insert(cause.to_owned());
    main.write_message(AppExit::error());
    RenderErrorPolicy::StopRendering
}

#[cfg(test)]
#[test]
fn a_lost_or_exhausted_device_ends_the_app_and_the_world_opens_again() {
    use crate::{
        simulation::tests::{Rehearsal, preset},
        source::Source,
    };

    for (ty, words) in
        [(ErrorType::DeviceLost, "was lost"), (ErrorType::OutOfMemory, "out of memory")]
    {
        let (folder, mut app) =
            (tempfile::tempdir().unwrap(), Rehearsal::open(preset("glider-5766")));
        let lifeline = Lifeline::tied_to(&mut app.app);
        app.play(1, 10);
        let handle = app.app.world().resource::<RenderErrorHandler>().0;
        let error = RenderError { ty, description: String::new(), source: None };
        handle(&error, app.app.world_mut(), &mut World::new());
        assert!(app.app.should_exit().unwrap().is_error());

        let message = lifeline.rescue(folder.path()).to_string();
        let file = folder.path().read_dir().unwrap().next().unwrap().unwrap().path();
        assert!(message.contains(words) && message.contains(file.to_str().unwrap()), "{message}");
        assert_eq!(Rehearsal::open(Source::File(file)).universe(), app.universe());
    }
}
