//! The overlay. Panels only read the simulation, and change it by sending requests.

mod about;
mod appearance;
mod breed;
mod canvas;
mod clicks;
mod commands;
mod compare;
mod discover;
#[cfg(test)]
mod feel_tests;
#[cfg(test)]
mod find_tests;
mod finder;
mod focus;
#[cfg(test)]
mod formula_tests;
mod framing;
mod help;
mod hint;
mod inspector;
#[cfg(test)]
mod journey_tests;
mod keyboard;
mod keyboard_pointer;
mod lab;
mod layout;
mod library;
mod link;
mod look;
#[cfg(test)]
mod look_tests;
mod manual;
mod new_world;
mod notices;
mod outlook;
mod panels;
mod rates;
mod rule;
mod sculptor;
mod share;
mod sheets;
mod slicer;
mod start;
#[cfg(test)]
mod table_tests;
#[cfg(test)]
mod tests;
mod theme;
mod thumbnails;
mod toolbar;
mod top_bar;
mod touch;
mod tour;
mod transport;
mod unsaved;
mod viewport;
mod visited;
mod widgets;
mod wireframe;
mod world;

use bevy::{
    input::mouse::AccumulatedMouseMotion,
    prelude::*,
    window::{CursorGrabMode, CursorOptions, WindowMode},
};
use bevy_egui::{
    EguiContexts, EguiInput, EguiPreUpdateSet, EguiPrimaryContextPass,
    egui::{self, Context},
};
use cellarium_engine::{Area, Switch};
use cellarium_formats::{Appearance, Form};
use cellarium_gpu::{Lens, Tiling};
use cellarium_session::{
    Command, Edit, Gesture, Report, Scene,
    tools::{Drawing, Tool, ToolAction, Toolbox},
};

use self::{
    canvas::{Canvas, Projection},
    keyboard_pointer::press_with_enter,
    notices::Message,
    panels::Panels,
    thumbnails::Thumbnails,
    touch::Fingers,
    viewport::Pointing,
};
use crate::{
    breeding::Breeding,
    files::{FileReply, FileRequest, Preferences, Quitting, Recent, Settings, Shelf},
    lab::Exercise,
    links::PageAddress,
    platform, presets,
    requests::{Request, UiRequest},
    schedule::{Inbox, Phase},
    share::Sharing,
    simulation::Simulation,
    view::camera::{CameraMode, Rig, Steering},
};

/// How fast a tour zooms in on tiles, as the logarithm of the scale per second.
const TOUR_ZOOM: f32 = 0.02;

pub(crate) fn plugin(app: &mut App) {
    let input = (
        set_time,
        touch::read_touches,
        clicks::spread_over_frames,
        keyboard::read_keys,
        press_with_enter,
    );
    let input = input.chain().after(EguiPreUpdateSet::ProcessInput);
    app.insert_resource(Overlay::new(Thumbnails::rendered(), Recent::in_settings()))
        .add_systems(PreUpdate, input.before(EguiPreUpdateSet::BeginPass))
        .add_systems(Startup, restore)
        .add_systems(EguiPrimaryContextPass, draw)
        .add_systems(PostUpdate, listen.after(Phase::Draw));
}

/// Bevy's clock leaves out the time that the window sleeps, and tooltips and double clicks must not.
fn set_time(mut input: Single<&mut EguiInput>) {
    input.time = Some(platform::now().as_secs_f64());
}

/// What a panel may read, and where it puts what it wants done.
struct PanelContext<'a> {
    egui: &'a Context,
    simulation: &'a Simulation,
    scene: &'a Scene,
    rig: &'a Rig,
    breeding: &'a Breeding,
    sharing: &'a Sharing,
    preferences: &'a Preferences,
    shelf: &'a Shelf,
    quitting: Quitting,
    page_address: &'a PageAddress,
    /// Whether the pointer is a finger.
    is_touched: bool,
    tools: &'a Toolbox,
    gesture: Gesture,
    /// The switch that decides the fate of the cell under the pointer.
    inspected: Option<Switch>,
    /// What a brush that is held down is pouring.
    spout: Option<(Drawing, Gesture)>,
    requests: Vec<Request>,
}

impl PanelContext<'_> {
    fn send(&mut self, request: impl Into<Request>) {
        self.requests.push(request.into());
    }

    fn send_all(&mut self, requests: impl IntoIterator<Item: Into<Request>>) {
        self.requests.extend(requests.into_iter().map(Into::into));
    }

    fn on_click(&mut self, button: egui::Response, request: impl Into<Request>) {
        self.send_all(button.clicked().then_some(request));
    }

    /// Binds `button` to `command`, with a tooltip that says `what` and the shortcut.
    fn offer(&mut self, button: egui::Response, what: &str, command: &commands::MenuCommand) {
        let tooltip = command.tooltip(&button.ctx, what);
        self.on_click(button.on_hover_text(tooltip), command.action.clone());
    }

    /// Changes the appearance as part of the current drag, if it differs.
    fn set_appearance(&mut self, appearance: Appearance) {
        if appearance != self.scene.appearance {
            self.send(Command::SetAppearance(appearance.into(), Some(self.gesture)));
        }
    }

    /// Sends an edit that is part of the current drag or spell of typing.
    fn adjust(&mut self, edit: Edit) {
        self.send(Command::Adjust(edit, self.gesture));
    }
}

/// What one frame of the overlay asks for.
struct Outcome {
    requests: Vec<Request>,
    pointing: Pointing,
    /// The lens that clears the panels.
    lens: Lens,
}

#[derive(Resource)]
pub(crate) struct Overlay {
    preferences: Preferences,
    /// Whether the theme that egui has is the light one.
    installed_theme: Option<bool>,
    /// What was being poured in the last frame, and in which scene.
    spout: Option<(u64, Drawing, Gesture)>,
    /// Counts the presses and the Enters, which divide one gesture from the next.
    gestures: u64,
    tools: Toolbox,
    tool_actions: Vec<ToolAction>,
    canvas: Canvas,
    fingers: Fingers,
    panels: Panels,
}

impl Overlay {
    fn new(thumbnails: Thumbnails, recent: Recent) -> Self {
        let (tools, panels) = (Toolbox::new(presets::all()), Panels::new(thumbnails, recent));
        let (tool_actions, canvas, preferences, installed_theme, spout) = default();
        let fingers = Fingers::new(platform::is_touch_screen());
        Self {
            preferences,
            installed_theme,
            spout,
            gestures: 0,
            tools,
            tool_actions,
            canvas,
            fingers,
            panels,
        }
    }

    fn show(
        &mut self,
        context: &Context,
        (simulation, breeding): (&Simulation, &Breeding),
        rig: &Rig,
        (sharing, shelf, &quitting, page_address): (&Sharing, &Shelf, &Quitting, &PageAddress),
    ) -> Outcome {
        theme::choose(context, self.preferences.is_light, &mut self.installed_theme);
        let requests = if breeding.is_on() {
            self.put_tools_down()
        } else {
            self.use_tools(context, simulation, rig)
        };
        // A press that begins a drag belongs to the new gesture, and Enter ends the old one.
        self.gestures += u64::from(context.input(|input| input.pointer.any_pressed()));
        let (scene, gesture) = (simulation.scene(), Gesture::OnPanel(self.gestures));
        self.gestures += u64::from(context.input(|input| input.key_pressed(egui::Key::Enter)));
        let mut cx = PanelContext {
            egui: context,
            simulation,
            scene,
            rig,
            breeding,
            sharing,
            preferences: &self.preferences,
            shelf,
            quitting,
            page_address,
            is_touched: self.fingers.are_in_use,
            tools: &self.tools,
            gesture,
            inspected: None,
            spout: self.tools.held_spout(scene).map(|poured| (poured, self.canvas.gesture())),
            requests,
        };
        let mut pointing = viewport::read_pointer(&cx, self.fingers.take_pinch());
        // Tiles can't be orbited, so a tour zooms in on them. It stops while the next preset loads,
        // since zooming would stop that preset's camera from following its cells.
        let shows_board = scene.is_canvas() && !scene.is_open();
        if self.panels.is_touring() && shows_board && !simulation.is_editing() {
            pointing.steering.zoom += TOUR_ZOOM * context.input(|input| input.stable_dt);
        }
        let (lens, clear) = self.panels.show(&mut cx);
        pointing.steering.is_on_autopilot = self.panels.is_touring();
        let flies = !self.panels.is_touring()
            && cx.is_touched
            && rig.mode() == CameraMode::Fly
            && scene.form() != Form::Tiles;
        pointing.steering.thrust = self.fingers.show_stick(context, flies.then_some(clear));
        unsaved::confirm_leaving(&mut cx);
        focus::ring(context);
        let PanelContext { mut requests, spout, .. } = cx;
        requests.extend(self.follow_spout(spout, scene).into_iter().map(Request::from));
        Outcome { requests, pointing, lens }
    }

    /// Tells the session what is being poured. The last of it is an edit, so that all of it counts as the person's work.
    fn follow_spout(&mut self, held: Option<(Drawing, Gesture)>, scene: &Scene) -> Vec<Command> {
        let held = held.map(|(poured, gesture)| (scene.id, poured, gesture));
        match (std::mem::replace(&mut self.spout, held), &self.spout) {
            (_, Some((_, poured, _))) => vec![Command::HoldSpout(Some(poured.clone()))],
            (Some((id, last, gesture)), None) if id == scene.id => {
                vec![Command::HoldSpout(None), Command::Adjust(Edit::Draw(last), gesture)]
            }
            (Some(_), None) => vec![Command::HoldSpout(None)],
            (None, None) => Vec::new(),
        }
    }

    /// While there is breeding, the pointer picks children.
    fn put_tools_down(&mut self) -> Vec<Request> {
        self.tool_actions.clear();
        Vec::new()
    }

    /// Returns the edits that the keys and the pointer make with the tools.
    fn use_tools(&mut self, context: &Context, simulation: &Simulation, rig: &Rig) -> Vec<Request> {
        let scene = simulation.scene();
        self.tools.follow(scene, rig.pose().middle_cell(Tiling::of(&scene.now.world)));
        if platform::is_embedded() {
            self.tool_actions = vec![ToolAction::Choose(Tool::Pan)];
        }
        if !scene.is_canvas() {
            return self.use_tools_without_canvas(scene);
        }
        let mut requests = Vec::new();
        while let Some(action) = self.tool_actions.first() {
            if self.tools.selection().is_some() && !scene.ask_for_cells() {
                break;
            }
            if matches!(action, ToolAction::Cut | ToolAction::Copy) {
                // A copy must wait for the edit before it, or it would take the old cells.
                if simulation.is_editing() || !requests.is_empty() {
                    break;
                }
                let selection = self.tools.selection();
                if selection.is_some() || matches!(action, ToolAction::Copy) {
                    requests.push(FileRequest::Copy(selection).into());
                }
            }
            match self.tools.act(self.tool_actions.remove(0), scene) {
                Ok(drawing) => requests.extend(drawing.map(|drawing| Edit::Draw(drawing).into())),
                Err(problem) => self.panels.notices.take_report(problem.into()),
            }
        }
        let projection = Projection::new(context, scene, rig);
        if !self.panels.is_touring() {
            projection.show_beyond_seams(scene);
            let strokes = self.canvas.read(&projection, &mut self.tools, simulation);
            requests.extend(strokes.into_iter().map(Request::from));
            self.canvas.show(&projection, &self.tools, scene);
        }
        if let Some(cell) = self.panels.lab.marked_cell(scene) {
            projection.outline(Area::of_cell(cell), 3.0);
        }
        requests
    }

    fn use_tools_without_canvas(&mut self, scene: &Scene) -> Vec<Request> {
        let (notices, mut requests) = (&mut self.panels.notices, Vec::new());
        for action in self.tool_actions.drain(..) {
            // The rule editor shows the chosen material, so one can be chosen in any view.
            let picks_material = matches!(action, ToolAction::SetStuff(_));
            if matches!(action, ToolAction::Copy) {
                requests.push(FileRequest::Copy(None).into());
            } else if picks_material || (scene.is_sculpture() && action.works_in_3d()) {
                if let Err(problem) = self.tools.act(action, scene) {
                    notices.take_report(problem.into());
                }
            } else if matches!(action, ToolAction::Hold(_)) {
                notices.add(Message::Failure("a stamp needs the tiles of one 2D world".to_owned()));
            }
        }
        requests
    }

    /// Takes the preferences of last time, and returns what brings back their folders.
    fn restore(&mut self, preferences: Preferences) -> Vec<FileRequest> {
        self.preferences = preferences;
        self.preferences.folders.iter().cloned().map(FileRequest::Reopen).collect()
    }

    fn act(&mut self, request: UiRequest) {
        self.panels.act(request, &mut self.tool_actions, &mut self.preferences);
    }

    fn take_report(&mut self, report: Report) {
        match &report {
            Report::Exercise(text) => match Exercise::read(text) {
                Ok(exercise) => self.panels.open_lab(exercise.into()),
                Err(problem) => self.panels.notices.take_report(problem.into()),
            },
            _ => self.panels.notices.take_report(report),
        }
    }

    fn take_reply(&mut self, reply: FileReply) {
        match reply {
            FileReply::Listed(folder) => self.panels.shelve(folder, &mut self.preferences.folders),
            FileReply::Starred(path, name) => {
                self.panels.notices.add(Message::Starred { path, name, typed: String::new() })
            }
            FileReply::Tool(action) => self.tool_actions.push(action),
            FileReply::FileChanged(name) => self.panels.notices.add(Message::FileChanged(name)),
            FileReply::Lab(exercise) => self.panels.open_lab(exercise),
            FileReply::TooLargeToLink { form, start_fits } => {
                self.panels.notices.add(Message::TooLargeToLink { form, start_fits })
            }
            FileReply::StillSharing => self.panels.notices.add(Message::StillSharing),
        }
    }
}

/// What a page's address goes by.
#[cfg(target_family = "wasm")]
impl Overlay {
    pub(crate) fn is_touring(&self) -> bool {
        self.panels.is_touring()
    }

    /// The exercise that `scene` belongs to.
    pub(crate) fn exercise_in(&self, scene: &Scene) -> Option<&Exercise> {
        self.panels.lab.exercise_in(scene)
    }

    pub(crate) fn is_about_to_edit(&self) -> bool {
        self.panels.lab.linked.is_some()
    }
}

fn draw(
    mut contexts: EguiContexts,
    mut overlay: ResMut<Overlay>,
    (sharing, shelf, quitting, page): (Res<Sharing>, Res<Shelf>, Res<Quitting>, Res<PageAddress>),
    (simulation, mut rig, mut steering): (Res<Simulation>, ResMut<Rig>, ResMut<Steering>),
    (window, mouse): (Single<(&mut Window, &mut CursorOptions)>, Res<AccumulatedMouseMotion>),
    (breeding, mut requests): (Res<Breeding>, ResMut<Inbox<Request>>),
    mut captured_at: Local<Option<Vec2>>,
) -> Result {
    let (context, (mut window, mut cursor)) = (contexts.ctx_mut()?, window.into_inner());
    let size = egui::vec2(window.width(), window.height());
    let zoom = layout::zoom_for(size, platform::is_touch_screen());
    context.set_zoom_factor(layout::scaled(zoom, overlay.preferences.scale, size));
    let outcome =
        overlay.show(context, (&simulation, &breeding), &rig, (&sharing, &shelf, &quitting, &page));
    let Pointing { steering: pointer, is_looking } = outcome.pointing;
    requests.send_all(outcome.requests);
    rig.set_lens(outcome.lens);

    // A captured pointer has no position, so looking goes by the mouse's own motion.
    let was_looking = !cursor.visible;
    let look = if is_looking && was_looking { mouse.delta } else { pointer.look };
    let thrust = if pointer.thrust == Vec3::ZERO { steering.thrust } else { pointer.thrust };
    *steering = Steering { look, thrust, is_boosted: steering.is_boosted, ..pointer };
    if is_looking != was_looking {
        // X11 can only confine the pointer, so it is put back where it was.
        match captured_at.take() {
            Some(place) => window.set_cursor_position(Some(place)),
            None => {
                *captured_at = window.cursor_position().filter(|_| is_looking && !platform::IS_PAGE)
            }
        }
        cursor.visible = !is_looking;
        cursor.grab_mode = if is_looking { CursorGrabMode::Locked } else { CursorGrabMode::None };
    }
    if is_looking {
        context.request_repaint();
    }
    Ok(())
}

fn restore(
    (mut settings, mut overlay): (If<ResMut<Settings>>, ResMut<Overlay>),
    mut requests: ResMut<Inbox<Request>>,
) {
    requests.send_all(settings.shows_rates().then_some(UiRequest::ToggleRates));
    requests.send_all(overlay.restore(settings.preferences().clone()));
}

fn listen(
    (mut overlay, mut window): (ResMut<Overlay>, Single<&mut Window>),
    (mut requests, mut replies): (ResMut<Inbox<UiRequest>>, ResMut<Inbox<FileReply>>),
    (mut reports, settings): (ResMut<Inbox<Report>>, Option<ResMut<Settings>>),
) {
    requests.take().into_iter().for_each(|request| overlay.act(request));
    if std::mem::take(&mut overlay.panels.toggles_full_screen) {
        window.mode = match window.mode {
            WindowMode::Windowed => WindowMode::BorderlessFullscreen(MonitorSelection::Current),
            _ => WindowMode::Windowed,
        };
    }
    reports.take().into_iter().for_each(|report| overlay.take_report(report));
    replies.take().into_iter().for_each(|reply| overlay.take_reply(reply));
    if let Some(mut settings) = settings {
        *settings.shows_rates() = overlay.panels.shows_rates();
        settings.preferences().clone_from(&overlay.preferences);
    }
}
