//! Puts the Bevy app together, for a desktop or a page.

#[cfg(target_family = "wasm")]
mod address;
mod clock;
#[cfg(not(target_family = "wasm"))]
pub(crate) mod desktop;
#[cfg(target_family = "wasm")]
pub(crate) mod page;
#[cfg(not(target_family = "wasm"))]
mod quit_requests;
mod rescue;

use bevy::{
    app::PluginGroupBuilder,
    asset::AssetEventSystems,
    ecs::schedule::SingleThreadedExecutor,
    log::{Level, LogPlugin},
    prelude::*,
    render::RenderApp,
    winit::{UpdateMode, WinitSettings},
};
use bevy_egui::{EguiPlugin, EguiPostUpdateSet};
use cellarium_session::Scene;

use self::rescue::Rescue;
use crate::{
    breeding,
    files::{self, FileRequest, Settings, Shelf},
    platform, requests,
    schedule::{self, Inbox},
    share,
    simulation::{self, Simulation},
    ui, view,
};

/// Everything that needs no window.
pub(crate) fn windowless(app: &mut App) {
    app.add_plugins((
        schedule::plugin,
        simulation::plugin,
        breeding::plugin,
        view::camera::plugin,
        share::plugin,
        files::plugin,
        requests::plugin,
    ));
}

fn base_plugins(window: Window) -> PluginGroupBuilder {
    let primary_window = Some(Window { title: "Cellarium".to_owned(), ..window });
    // With no portal, dialogs go to zenity, and only its failure is worth a word.
    let filter = "rfd::backend::xdg_desktop_portal::portal=off".to_owned();
    DefaultPlugins
        .set(WindowPlugin { primary_window, close_when_requested: false, ..default() })
        .set(LogPlugin {
            level: Level::ERROR,
            filter,
            custom_layer: |_| platform::dialog::failure_log(),
            ..default()
        })
}

/// Adds all the rest to an app that has its [`base_plugins`].
fn assemble(
    app: &mut App,
    simulation: Simulation,
    settings: Option<Settings>,
    first: Option<FileRequest>,
) -> Rescue {
    // Nothing is drawn until something asks for it.
    let on_demand = UpdateMode::reactive_low_power(std::time::Duration::MAX);
    app.insert_resource(WinitSettings { focused_mode: on_demand, unfocused_mode: on_demand })
        .insert_resource(simulation)
        .add_plugins(EguiPlugin { bindless_mode_array_size: None })
        .add_plugins((platform::plugin, windowless, clock::plugin, view::plugin, ui::plugin))
        // Otherwise a new glyph reaches the screen a frame late, and there may be no next frame.
        .configure_sets(PostUpdate, AssetEventSystems.after(EguiPostUpdateSet::PostProcessOutput));
    if !platform::is_embedded() {
        app.insert_resource(Shelf::open(platform::home().map(|home| home.data)));
    }
    if let Some((home, settings)) = platform::home().zip(settings) {
        app.insert_resource(home).insert_resource(settings);
    }
    app.world_mut().resource_mut::<Inbox<FileRequest>>().send_all(first);
    let rescue = Rescue::install(app);
    keep_to_one_thread(app.world_mut());
    keep_to_one_thread(app.sub_app_mut(RenderApp).world_mut());
    rescue
}

/// The systems are so short that handing them to other threads, which are busy stepping, takes longer than running them.
fn keep_to_one_thread(world: &mut World) {
    for (_, schedule) in world.resource_mut::<Schedules>().iter_mut() {
        schedule.set_executor(SingleThreadedExecutor::new());
    }
}

fn title(scene: &Scene) -> String {
    format!("{}{} - Cellarium", scene.title(), if scene.is_edited() { " (edited)" } else { "" })
}
