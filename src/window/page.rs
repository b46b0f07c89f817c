//! Runs the app in a web page, and passes messages between the two.

use std::{cell::RefCell, panic, process::ExitCode};

use bevy::{
    prelude::*,
    render::{
        RenderPlugin,
        settings::{Backends, WgpuSettings},
    },
};
use bevy_egui::{EguiContext, EguiOutput};
use cellarium_engine::MemoryLimit;
use cellarium_gpu::DeviceLimits;
use cellarium_session::{Command, Edit, Limits, Problem, Report, Source};
use wasm_bindgen::closure::Closure;

use super::{
    address::{self, Address},
    assemble, base_plugins,
    rescue::{LOST, Rescue},
};
use crate::{
    files::{FileRequest, Pasting, Settings, Shelf},
    links::Destination,
    platform::{self, page},
    presets,
    requests::Request,
    schedule::Inbox,
    simulation::Simulation,
};

/// A page has 4 GiB in all, and a world shares that with its copies and its past.
const MEMORY: MemoryLimit = MemoryLimit::from_bytes(1 << 30);

const EMPTY_WORLD: &str = r#"(rule: "Life", boundary: Open, cells: [])"#;

thread_local! {
    /// Each is a kind and a text, as `web/messages.js` lists them.
    static MESSAGES: RefCell<Vec<(String, String)>> = RefCell::default();
}

/// Starts the app on what the page's address leads to. It returns at once, and the browser runs the frames.
pub fn main() -> ExitCode {
    panic::set_hook(Box::new(|panic| page::show_failure(&panic.to_string())));
    let (backends, limits) = graphics();
    let open = |source| Simulation::open(source, default(), limits);
    let opening = || open(Source::Preset(&presets::all()[0]));
    let (simulation, first) = match address::current() {
        Ok(Destination::World(source)) if let Ok(simulation) = open(source.clone()) => {
            (Ok(simulation), None)
        }
        // The app follows it again, to open the lab or to say what is wrong. In another's page,
        // a preset would pass for the world that was meant.
        _ if platform::is_embedded() => (
            open(Source::Pasted(EMPTY_WORLD.into())),
            Some(FileRequest::FollowLink(address::current_link())),
        ),
        _ => (opening(), Some(FileRequest::FollowLink(address::current_link()))),
    };
    let Ok(simulation) = simulation.inspect_err(platform::dialog::announce) else {
        return ExitCode::FAILURE;
    };
    let window = Window {
        canvas: Some("#world".to_owned()),
        // Taking the focus would scroll a page around it.
        focused: !platform::is_embedded(),
        ..default()
    };
    let render_creation = WgpuSettings { backends: Some(backends), ..default() }.into();
    let mut app = App::new();
    app.add_plugins(base_plugins(window).set(RenderPlugin { render_creation, ..default() }))
        .insert_resource(Address::on_arrival())
        .add_systems(PreUpdate, read_messages)
        .add_systems(
            Last,
            (
                address::follow.run_if(not(platform::is_resting)),
                show_status,
                show_keyboard,
                show_controls,
                stop_on_failure,
            ),
        );
    let settings = platform::home().as_ref().map(Settings::read);
    listen(assemble(&mut app, simulation, settings, first));
    app.run();
    ExitCode::SUCCESS
}

/// What the page has found that it can draw with.
fn graphics() -> (Backends, Limits) {
    let (backends, usual) = match page::has_web_gpu() {
        true => (Backends::BROWSER_WEBGPU, wgpu::Limits::defaults()),
        false => (Backends::GL, wgpu::Limits::downlevel_webgl2_defaults()),
    };
    let bytes = page::most_buffer_bytes() as u64;
    let limits = wgpu::Limits {
        max_texture_dimension_2d: page::most_texture_side(),
        max_storage_buffer_binding_size: bytes,
        max_buffer_size: bytes,
        ..usual
    };
    (backends, Limits { memory: MEMORY, device: Some(DeviceLimits::of(&limits).worlds()) })
}

/// Takes the page's messages, and panics. What can't wait for a frame is done at once.
fn listen(rescue: Rescue) {
    let hook = rescue.clone();
    panic::set_hook(Box::new(move |panic| {
        fail(&hook, &format!("Cellarium has a bug, and {panic}"))
    }));
    let handler = Closure::new(move |kind: String, text: String| match &*kind {
        "hidden" => drop(rescue.salvage()),
        "lost" => fail(&rescue, LOST),
        "crashed" => fail(&rescue, &text),
        _ => {
            MESSAGES.with_borrow_mut(|messages| messages.push((kind, text)));
            platform::wake();
        }
    });
    page::listen(&handler);
    handler.forget();
}

/// Puts the world on the shelf, where a reload will find it, and has the page say what happened.
fn fail(rescue: &Rescue, cause: &str) {
    // This comes first, in case saving fails too.
    page::show_failure(rescue.cause().unwrap_or(cause));
    let Some(((scene, camera), home)) = rescue.salvage().zip(platform::home()) else { return };
    if let Ok(key) = Shelf::add(home.data, &scene.title(), &scene.saved(camera)) {
        page::remember_work(Some(&key));
    }
}

fn stop_on_failure(rescue: Res<Rescue>, mut has_failed: Local<bool>) {
    if let Some(cause) = rescue.cause().filter(|_| !*has_failed) {
        *has_failed = true;
        fail(&rescue, cause);
    }
}

fn read_messages(
    (mut requests, mut reports): (ResMut<Inbox<Request>>, ResMut<Inbox<Report>>),
    (mut address, mut shelf): (ResMut<Address>, ResMut<Shelf>),
    mut egui: Single<&mut EguiContext>,
) {
    for (kind, text) in MESSAGES.take() {
        let egui = egui.get_mut();
        match &*kind {
            // The field has had it already.
            "paste" | "paste-stamp" if egui.text_edit_focused() => {}
            "paste" => requests.send(FileRequest::Pasted(text.into(), Pasting::AsItSuits)),
            "paste-stamp" => requests.send(FileRequest::Pasted(text.into(), Pasting::AsStamp)),
            "file" => requests.send(FileRequest::Open(text.into())),
            "navigate" => requests.send(address.arrive(&mut shelf)),
            "play" => requests.send(Command::TogglePlay),
            "restart" => requests.send(Edit::Restart),
            "problem" => reports.send(Problem::new(text)),
            "controls" => egui.enable_accesskit(),
            _ => {}
        }
    }
}

/// Tells the page what is showing, for its title, its buttons and screen readers.
fn show_status(simulation: Res<Simulation>, mut shown: Local<Option<([String; 3], bool)>>) {
    let (scene, world) = (simulation.scene(), &simulation.scene().now.world);
    let texts = [super::title(scene), world.rule().to_string(), world.generation().to_string()];
    let status = (texts, simulation.is_playing());
    if shown.as_ref() != Some(&status) {
        let ([title, rule, generation], is_playing) = shown.insert(status);
        page::show_status(title, rule, generation, *is_playing);
    }
}

/// `bevy_egui` looks for a field only as a finger lifts, which is just before that field takes the focus.
fn show_keyboard(mut egui: Single<&mut EguiContext>, mut was_typing: Local<bool>) {
    let is_typing = egui.get_mut().text_edit_focused();
    if std::mem::replace(&mut *was_typing, is_typing) != is_typing {
        page::show_keyboard(is_typing);
    }
}

/// Once a script has asked, tells the page the name and the box of each control.
fn show_controls(egui: Single<(&mut EguiContext, &EguiOutput)>) {
    let (mut context, output) = egui.into_inner();
    let Some(tree) = &output.platform_output.accesskit_update else { return };
    let (zoom, mut names, mut boxes) = (context.get_mut().zoom_factor(), Vec::new(), Vec::new());
    for (_, node) in &tree.nodes {
        if let Some((name, at)) =
            node.label().or(node.value()).or(node.placeholder()).zip(node.bounds())
        {
            names.push(name.trim().to_owned());
            boxes
                .extend([at.x0, at.y0, at.width(), at.height()].map(|points| points as f32 * zoom));
        }
    }
    page::show_controls(names, &boxes);
}
