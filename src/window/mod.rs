//! Puts the Bevy app together, and opens it.

mod clock;
mod quit_requests;
mod rescue;

use std::{
    panic::{self, AssertUnwindSafe},
    path::PathBuf,
};

use bevy::{
    app::PluginGroupBuilder,
    asset::AssetEventSystems,
    ecs::{schedule::SingleThreadedExecutor, system::NonSendMarker},
    log::{Level, LogPlugin},
    prelude::*,
    render::RenderApp,
    window::WindowCreated,
    winit::{UpdateMode, WINIT_WINDOWS, WinitSettings},
};
use bevy_egui::{EguiPlugin, EguiPostUpdateSet};
use cellarium_gpu::Picture;
use cellarium_session::Problem;
use winit::window::Icon;

use self::rescue::Rescue;
use crate::{
    files::{self, FileRequest, Settings, Shelf},
    platform, requests,
    schedule::{self, Inbox, Phase},
    share,
    simulation::{self, Simulation},
    ui, view,
};

/// Everything that needs no window.
pub(crate) fn windowless(app: &mut App) {
    app.add_plugins((
        schedule::plugin,
        simulation::plugin,
        view::camera::plugin,
        share::plugin,
        files::plugin,
        requests::plugin,
    ));
}

/// Runs in a page, on the opening preset and within what every WebGPU device can do.
#[cfg(target_family = "wasm")]
pub fn run_in_page() -> std::process::ExitCode {
    use cellarium_session::{Limits, Source};

    let device = Some(cellarium_gpu::DeviceLimits::of(&default()).worlds());
    let limits = Limits { memory: cellarium_engine::MemoryLimit::DEFAULT, device };
    let simulation = Simulation::open(Source::Preset(&crate::presets::all()[0]), default(), limits);
    let outcome = simulation.and_then(|simulation| run(simulation, None));
    u8::from(outcome.inspect_err(platform::dialog::announce).is_err()).into()
}

/// Runs the window until it is closed, with `folder` in its library.
pub(crate) fn run(simulation: Simulation, folder: Option<PathBuf>) -> Result<(), Problem> {
    let home = platform::home();
    let settings = home.as_ref().map(Settings::read);
    let window = Window {
        title: "Cellarium".to_owned(),
        name: Some("cellarium".to_owned()),
        resolution: settings
            .as_ref()
            .and_then(Settings::window_size)
            .unwrap_or(Settings::USUAL_WINDOW)
            .into(),
        ..default()
    };
    let plugins = DefaultPlugins
        .build()
        .set(WindowPlugin {
            primary_window: Some(window),
            close_when_requested: false,
            ..default()
        })
        .set(LogPlugin {
            level: Level::ERROR, // With no portal, dialogs go to zenity, and only its failure is worth a word.
            filter: "rfd::backend::xdg_desktop_portal::portal=off".to_owned(),
            custom_layer: |_| platform::dialog::failure_log(),
            ..default()
        });
    // Bevy's own handler of Ctrl+C would not wake a window at rest.
    #[cfg(not(target_family = "wasm"))]
    let plugins = place_rendering(
        plugins.disable::<bevy::app::TerminalCtrlCHandlerPlugin>(),
        cfg!(target_os = "macos"),
    );
    let mut app = App::new();
    quietly_catching(|| _ = app.add_plugins(plugins)).ok_or_else(no_display)?;

    // Nothing is drawn until something asks for it.
    let on_demand = UpdateMode::reactive_low_power(std::time::Duration::MAX);
    app.insert_resource(WinitSettings { focused_mode: on_demand, unfocused_mode: on_demand })
        .insert_resource(simulation)
        .add_plugins((
            EguiPlugin { bindless_mode_array_size: None },
            platform::plugin,
            windowless,
            clock::plugin,
            view::plugin,
            ui::plugin,
        ))
        // Otherwise a new glyph reaches the screen a frame late, and there may be no next frame.
        .configure_sets(PostUpdate, AssetEventSystems.after(EguiPostUpdateSet::PostProcessOutput))
        .add_systems(PostUpdate, (set_title, set_icon).chain().in_set(Phase::Draw));
    let data = home.as_ref().map(|home| home.data.clone());
    let (shelf, refuge) =
        (Shelf::open(data.clone()), data.unwrap_or_else(platform::temporary_folder));
    app.insert_resource(shelf);
    if let Some((home, settings)) = home.zip(settings) {
        app.insert_resource(home).insert_resource(settings);
    }
    quit_requests::listen(&mut app)?;
    let rescue = Rescue::install(&mut app);
    keep_to_one_thread(app.world_mut());
    keep_to_one_thread(app.sub_app_mut(RenderApp).world_mut());
    app.world_mut().resource_mut::<Inbox<FileRequest>>().send_all(folder.map(FileRequest::Open));
    rescue.catch_panics(refuge.clone());
    match app.run() {
        AppExit::Success => Ok(()),
        AppExit::Error(_) => Err(rescue.rescue(&refuge)).inspect_err(platform::dialog::announce),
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

/// The systems are so short that handing them to other threads, which are busy stepping, takes longer than running them.
fn keep_to_one_thread(world: &mut World) {
    for (_, schedule) in world.resource_mut::<Schedules>().iter_mut() {
        schedule.set_executor(SingleThreadedExecutor::new());
    }
}

/// Metal makes its surface only on the main thread. Bevy's thread for rendering could send that step
/// there only by its usual executor, and even then the two can wait for each other on quitting.
#[cfg(not(target_family = "wasm"))]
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

fn set_title(mut window: Single<&mut Window>, simulation: Res<Simulation>) {
    let scene = simulation.scene();
    let title = format!(
        "{}{} - Cellarium",
        scene.title(),
        if scene.is_edited() { " (edited)" } else { "" }
    );
    if window.title != title {
        window.title = title;
    }
}

#[cfg(test)]
#[test]
fn on_a_mac_the_render_world_runs_on_the_main_thread() {
    use std::{sync::mpsc, thread};

    use bevy::{
        ecs::schedule::ScheduleLabel,
        render::{Render, pipelined_rendering::PipelinedRenderingPlugin},
    };

    let runs_on_this_thread = |needs_main_thread| {
        let ((ran_on, threads), mut render) = (mpsc::channel(), SubApp::new());
        render.update_schedule = Some(Render.intern());
        // As Bevy's `create_surfaces` asks for it there.
        render.add_systems(Render, move |_: NonSendMarker| _ = ran_on.send(thread::current().id()));
        keep_to_one_thread(render.world_mut());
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
