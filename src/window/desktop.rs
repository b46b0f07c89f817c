//! Opens the app in a window of its own.

use std::{
    io::{self, Write},
    panic::{self, AssertUnwindSafe},
    path::{Path, PathBuf},
    sync::Once,
};

use bevy::{
    app::PluginGroupBuilder, ecs::system::NonSendMarker, prelude::*, window::WindowCreated,
    winit::WINIT_WINDOWS,
};
use cellarium_engine::MemoryLimit;
use cellarium_gpu::Picture;
use cellarium_session::{Command, DeviceChoice, Placement, Problem};
use winit::window::Icon;

use super::{assemble, base_plugins, quit_requests, rescue::Rescue};
use crate::{
    files::{FileRequest, Settings},
    platform::{self, disk},
    schedule::Phase,
    simulation::Simulation,
};

/// Runs the window until it is closed, and begins by carrying out `first`.
pub(crate) fn run(
    mut simulation: Simulation,
    first: Option<FileRequest>,
    device: Option<DeviceChoice>,
) -> Result<(), Problem> {
    let settings = platform::home().map(|home| Settings::read(&home).on(device));
    device.into_iter().for_each(|device| simulation.enqueue(Command::SetDevice(device)));
    let size = settings.as_ref().and_then(Settings::window_size).unwrap_or(Settings::USUAL_WINDOW);
    let window =
        Window { name: Some("cellarium".to_owned()), resolution: size.into(), ..default() };
    // Bevy's own handler of Ctrl+C would not wake a window at rest.
    let plugins = base_plugins(window).disable::<bevy::app::TerminalCtrlCHandlerPlugin>();
    let (mut app, plugins) = (App::new(), place_rendering(plugins, platform::is_mac()));
    quietly_catching(|| _ = app.add_plugins(plugins)).ok_or_else(no_display)?;
    app.add_systems(PostUpdate, (set_title, set_icon).chain().in_set(Phase::Draw));
    quit_requests::listen(&mut app)?;
    let memory = simulation.limits().memory;
    let rescue = assemble(&mut app, simulation, settings, first);
    let refuge = platform::home().map_or_else(platform::temporary_folder, |home| home.data);
    catch_panics(rescue.clone(), refuge.clone(), memory);
    match app.run() {
        AppExit::Success => Ok(()),
        AppExit::Error(_) => give_up(&rescue, &refuge, memory),
    }
}

/// Has a panic end the program with a rescue, unless it ends only a job. After a lost
/// device `wgpu` may panic again while unwinding, which aborts, so the rescue can't wait for that.
fn catch_panics(rescue: Rescue, folder: PathBuf, memory: MemoryLimit) {
    static RESCUE: Once = Once::new();
    let usual = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if rescue.cause().is_none() {
            usual(panic);
        }
        if !platform::is_in_job() {
            RESCUE.call_once(|| give_up(&rescue, &folder, memory));
        }
    }));
}

/// Saves the world and says so. If the graphics device was stepping it, that may be what failed, so
/// the app starts again on the processor. Otherwise it would likely fail again, so it ends.
fn give_up(rescue: &Rescue, folder: &Path, memory: MemoryLimit) -> ! {
    let (problem, to_reopen) = save(rescue, folder);
    let _ = writeln!(io::stderr(), "{}", problem.report(false));
    platform::dialog::announce(&problem);
    if let Some(path) = to_reopen {
        let memory = format!("--max-memory={}", memory.bytes());
        platform::restart(&[path.as_os_str(), "--device=cpu".as_ref(), memory.as_ref()]);
    }
    platform::exit(1)
}

/// Saves the world in `folder`, and says what happened and where it is. Also returns the file, if it should be opened again.
pub(super) fn save(rescue: &Rescue, folder: &Path) -> (Problem, Option<PathBuf>) {
    let cause = rescue.cause().unwrap_or("the window failed");
    let Some((scene, camera)) = rescue.salvage() else { return (Problem::new(cause), None) };
    let path = disk::free_path(folder, &format!("{}-rescued", scene.dated_stem()), "ron");
    let saved =
        disk::make_folder(folder).and_then(|()| disk::save_pattern(&path, &scene.saved(camera)));
    if let Err(problem) = saved {
        return (Problem::new(format!("{cause}, and {problem}")), None);
    }
    let reopens = rescue.cause().is_some()
        && matches!(scene.now.placement, Placement::Gpu | Placement::Failed(_));
    let next = if reopens { ", and opens again on the processor" } else { "; open that to go on" };
    let problem = Problem::new(format!("{cause}. Your world is saved as {}{next}", path.display()));
    (problem, reopens.then_some(path))
}

fn set_title(mut window: Single<&mut Window>, simulation: Res<Simulation>) {
    let title = super::title(simulation.scene());
    if window.title != title {
        window.title = title;
    }
}

/// Windows and X11 show it. macOS and Wayland take icons only from an installer's files.
fn set_icon(_: NonSendMarker, mut opened: MessageReader<WindowCreated>) {
    for &WindowCreated { window } in opened.read() {
        let icon = Picture::from_png(include_bytes!("../../assets/icon.png"))
            .and_then(|Picture { size, rgba, .. }| Icon::from_rgba(rgba, size.x, size.y).ok());
        WINIT_WINDOWS.with_borrow(|windows| {
            windows
                .get_window(window)
                .into_iter()
                .for_each(|window| window.set_window_icon(icon.clone()));
        });
    }
}

/// Metal makes its surface only on the main thread. Bevy's thread for rendering could send that step
/// there only by its usual executor, and even then the two can wait for each other on quitting.
fn place_rendering(plugins: PluginGroupBuilder, needs_main_thread: bool) -> PluginGroupBuilder {
    if needs_main_thread {
        plugins.disable::<bevy::render::pipelined_rendering::PipelinedRenderingPlugin>()
    } else {
        plugins
    }
}

/// Bevy reports a missing display only by panicking, and `winit` can't be asked first, since it
/// allows one event loop in a process.
fn quietly_catching(work: impl FnOnce()) -> Option<()> {
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    panic::set_hook(hook);
    outcome.ok()
}

fn no_display() -> Problem {
    Problem::new(
        "no display could be opened. Start Cellarium from a desktop, where DISPLAY or WAYLAND_DISPLAY is set; \
         X11 also needs libxkbcommon-x11-0, libxcursor1 and libxi6. `cellarium run` and `cellarium render` need no display",
    )
}

#[cfg(test)]
#[test]
fn on_a_mac_the_render_world_runs_on_the_main_thread() {
    use std::{sync::mpsc, thread};

    use bevy::{
        ecs::schedule::ScheduleLabel,
        render::{Render, RenderApp, pipelined_rendering::PipelinedRenderingPlugin},
    };

    let runs_on_this_thread = |needs_main_thread| {
        let ((ran_on, threads), mut render) = (mpsc::channel(), SubApp::new());
        render.update_schedule = Some(Render.intern());
        // As Bevy's `create_surfaces` asks for it there.
        render.add_systems(Render, move |_: NonSendMarker| _ = ran_on.send(thread::current().id()));
        super::keep_to_one_thread(render.world_mut());
        let (mut app, plugins) = (App::new(), MinimalPlugins.build());
        app.insert_sub_app(RenderApp, render);
        app.add_plugins(place_rendering(plugins.add(PipelinedRenderingPlugin), needs_main_thread));
        app.finish();
        app.cleanup();
        app.update();
        threads.recv().unwrap() == thread::current().id()
    };
    assert_eq!([true, false].map(runs_on_this_thread), [true, false]);
}
