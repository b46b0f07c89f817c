//! The overlay. Panels only read the simulation, and change it by sending actions.

mod appearance;
mod commands;
mod help;
mod keyboard;
mod layout;
mod library;
mod notices;
mod rule;
mod start;
#[cfg(test)]
mod tests;
mod theme;
mod thumbnails;
mod top_bar;
mod transport;
mod viewport;
mod widgets;
mod world;

use bevy::{
    input::mouse::AccumulatedMouseMotion,
    prelude::*,
    window::{CursorGrabMode, CursorOptions, RequestRedraw},
};
use bevy_egui::{EguiContexts, EguiPreUpdateSet, EguiPrimaryContextPass, egui};

use self::{layout::Layout, thumbnails::Thumbnails, viewport::Pointing};
use crate::{
    simulation::{Action, Edit, Gesture, Report, Scene, Simulation},
    view::camera::{Lens, Rig, Steering},
    window::Phase,
};

pub(crate) fn plugin(app: &mut App) {
    app.insert_resource(Overlay::new(Thumbnails::from_the_renderer()))
        .add_systems(
            PreUpdate,
            keyboard::read_keys
                .after(EguiPreUpdateSet::ProcessInput)
                .before(EguiPreUpdateSet::BeginPass),
        )
        .add_systems(EguiPrimaryContextPass, draw)
        .add_systems(PostUpdate, listen.in_set(Phase::Draw));
}

/// What a panel may read, and where it puts what it wants done.
struct Desk<'a> {
    simulation: &'a Simulation,
    scene: &'a Scene,
    rig: &'a Rig,
    gesture: Gesture,
    actions: Vec<Action>,
}

impl<'a> Desk<'a> {
    fn new(simulation: &'a Simulation, rig: &'a Rig) -> Self {
        Self {
            simulation,
            scene: simulation.scene(),
            rig,
            gesture: Gesture::default(),
            actions: Vec::new(),
        }
    }

    fn send(&mut self, action: impl Into<Action>) {
        self.actions.push(action.into());
    }

    /// Sends an edit that is part of the current drag or spell of typing.
    fn adjust(&mut self, edit: Edit) {
        self.actions.push(Action::Adjust(edit, self.gesture));
    }
}

/// What the panels remember between frames.
#[derive(Resource)]
struct Overlay {
    is_themed: bool,
    is_hidden: bool,
    shows_help: bool,
    gesture: Gesture,
    library: library::Library,
    rule: rule::RuleEditor,
    world: world::WorldEditor,
    start: start::StartEditor,
    open_section: Option<&'static str>,
    notices: notices::Notices,
}

impl Overlay {
    fn new(thumbnails: Thumbnails) -> Self {
        Self {
            is_themed: false,
            is_hidden: false,
            shows_help: false,
            gesture: Gesture::default(),
            library: library::Library::new(thumbnails),
            rule: default(),
            world: default(),
            start: default(),
            open_section: None,
            notices: default(),
        }
    }

    /// Draws every panel, and returns what the pointer did to the world and the lens that clears them.
    fn show(&mut self, context: &egui::Context, desk: &mut Desk) -> (Pointing, Lens) {
        if !std::mem::replace(&mut self.is_themed, true) {
            theme::install(context);
        }
        desk.gesture = self.gesture;
        if context.input(|input| input.pointer.any_pressed() || input.key_pressed(egui::Key::Enter))
        {
            self.gesture.0 += 1;
            // A press that begins a drag belongs to the new gesture, and Enter ends the old one.
            desk.gesture.0 += u64::from(context.input(|input| input.pointer.any_pressed()));
        }
        let pointing = viewport::read_pointer(context, desk);
        let layout = Layout::of(context.viewport_rect());
        let panels = layout.filter(|_| !self.is_hidden);
        if let Some(layout) = panels {
            widgets::panel(context, "top", layout.top, top_bar::frame(), |ui| {
                top_bar::show(ui, desk)
            });
            widgets::panel(context, "library", layout.left, theme::card(), |ui| {
                self.library.show(ui, desk)
            });
            widgets::panel(context, "editor", layout.right, theme::card(), |ui| {
                self.editor(ui, desk)
            });
            widgets::panel(context, "transport", layout.bottom, theme::card(), |ui| {
                transport::show(ui, desk)
            });
            help::hint(context, layout.clear, desk);
        }
        let clear = layout.map_or(context.viewport_rect(), |layout| layout.clear);
        self.notices.show(context, clear, panels.is_some(), desk);
        if self.shows_help {
            self.shows_help = help::show(context);
        }
        (pointing, viewport::lens(context, clear, panels.is_some()))
    }

    fn editor(&mut self, ui: &mut egui::Ui, desk: &mut Desk) {
        ui.spacing_mut().item_spacing.y = layout::row_gap(ui.ctx().viewport_rect());
        widgets::scrolling(ui, |ui| {
            self.rule.show(ui, desk);
            let (open, scene) = (&mut self.open_section, desk.scene);
            widgets::section(ui, open, "World", &world::summary(scene), |ui| {
                self.world.show(ui, desk)
            });
            widgets::section(ui, open, "Start", &start::summary(scene), |ui| {
                self.start.show(ui, desk)
            });
            widgets::section(ui, open, "Appearance", &appearance::summary(scene), |ui| {
                appearance::show(ui, desk)
            });
        });
    }

    fn act(&mut self, action: &Action) {
        match action {
            Action::ToggleOverlay => {
                self.is_hidden = !self.is_hidden;
                self.notices.remind_of_hidden_panels(self.is_hidden);
            }
            Action::ToggleHelp => self.shows_help = !self.shows_help,
            _ => {}
        }
    }
}

fn draw(
    mut contexts: EguiContexts,
    mut overlay: ResMut<Overlay>,
    (simulation, mut rig, mut steering): (Res<Simulation>, ResMut<Rig>, ResMut<Steering>),
    (window, mouse): (Single<(&mut Window, &mut CursorOptions)>, Res<AccumulatedMouseMotion>),
    mut actions: MessageWriter<Action>,
    mut captured_at: Local<Option<Vec2>>,
) -> Result {
    let (context, (mut window, mut cursor)) = (contexts.ctx_mut()?, window.into_inner());
    context.set_zoom_factor(layout::zoom_for(egui::vec2(window.width(), window.height())));
    let mut desk = Desk::new(&simulation, &rig);
    let (Pointing { steering: pointer, is_looking }, lens) = overlay.show(context, &mut desk);
    actions.write_batch(desk.actions);
    rig.set_lens(lens);

    // A captured pointer has no position, so looking goes by the mouse's own motion.
    let was_looking = !cursor.visible;
    let look = if is_looking && was_looking { mouse.delta } else { Vec2::ZERO };
    *steering =
        Steering { look, thrust: steering.thrust, is_boosted: steering.is_boosted, ..pointer };
    if is_looking != was_looking {
        // X11 can only confine the pointer, so it is put back where it was.
        match captured_at.take() {
            Some(place) => window.set_cursor_position(Some(place)),
            None => *captured_at = window.cursor_position().filter(|_| is_looking),
        }
        cursor.visible = !is_looking;
        cursor.grab_mode = if is_looking { CursorGrabMode::Locked } else { CursorGrabMode::None };
    }
    if is_looking {
        context.request_repaint();
    }
    Ok(())
}

fn listen(
    mut overlay: ResMut<Overlay>,
    mut actions: MessageReader<Action>,
    mut reports: MessageReader<Report>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    if !actions.is_empty() || !reports.is_empty() {
        redraw.write(RequestRedraw);
    }
    actions.read().for_each(|action| overlay.act(action));
    reports.read().for_each(|report| overlay.notices.add(report.clone()));
}
