//! Which panels show, and in what order.

use std::{path::PathBuf, sync::Arc};

use bevy::utils::default;
use bevy_egui::egui::{Rect, Ui};
use cellarium_formats::Form;
use cellarium_gpu::Lens;
use cellarium_session::{
    Listing, Source,
    tools::{Tool, ToolAction},
};

use super::{
    PanelContext, about, appearance, compare, discover,
    focus::{self, Focus, Region},
    framing, help, inspector, lab,
    layout::{self, Layout, SheetLayout},
    library, look, notices, rates, rule, sculptor, share,
    sheets::{self, Sheet},
    slicer, start, theme,
    thumbnails::Thumbnails,
    toolbar, top_bar,
    tour::Tour,
    transport, unsaved, viewport,
    widgets::{self, panel, section},
    world,
};
use crate::{
    files::{Folder, Recent},
    lab::Exercise,
    platform,
    requests::UiRequest,
    view::current_shots,
};

/// What the panels remember between frames.
#[derive(Default)]
pub(super) struct Panels {
    /// Whether the window has yet to be taken into or out of full screen.
    pub(super) toggles_full_screen: bool,
    are_hidden: bool,
    shows_help: bool,
    about: Option<about::About>,
    rates: Option<rates::Rates>,
    recent: Recent,
    /// The scene's file when the recent ones were last brought up to date.
    file: Option<PathBuf>,
    /// The list that was last put on a shelf.
    listing: Option<Arc<Listing>>,
    new_world: Option<world::NewWorld>,
    share: share::Share,
    focus: Focus,
    tour: Option<Tour>,
    sculptor: sculptor::Sculptor,
    slicer: slicer::Slicer,
    inspector: inspector::Inspector,
    gallery: discover::Gallery,
    tab: Tab,
    /// The one that is open, in a small window.
    sheet: Option<Sheet>,
    open_menu: Option<&'static str>,
    library: library::Library,
    pub(super) lab: lab::Lab,
    rule: rule::RuleEditor,
    world: world::WorldEditor,
    start: start::StartEditor,
    look: look::LookEditor,
    open_section: Option<&'static str>,
    pub(super) notices: notices::Notices,
}

/// What the left panel shows.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Tab {
    #[default]
    Library,
    Discover,
    Compare,
    Lab,
}

const TABS: [(Tab, &str); 4] = [
    (Tab::Library, "Library"),
    (Tab::Discover, "Discover"),
    (Tab::Compare, "Compare"),
    (Tab::Lab, "Lab"),
];

impl Panels {
    pub(super) fn new(thumbnails: Thumbnails, recent: Recent) -> Self {
        Self { recent, library: library::Library::new(thumbnails), ..default() }
    }

    /// The one reader of [`UiRequest`]. Actions for the tools are queued in `tool_actions`.
    pub(super) fn act(&mut self, request: UiRequest, tool_actions: &mut Vec<ToolAction>) {
        match request {
            UiRequest::ToggleTour => self.tour = self.tour.is_none().then(Tour::of_presets),
            UiRequest::ToggleAutopilot => self.tour = self.tour.is_none().then(Tour::of_this_world),
            UiRequest::ToggleOverlay => {
                self.are_hidden = !self.are_hidden;
                self.notices.remind_of_hidden_panels(self.are_hidden);
            }
            UiRequest::ToggleHelp => self.shows_help = !self.shows_help,
            UiRequest::ToggleAbout => self.about = self.about.is_none().then(default),
            UiRequest::ToggleRates => self.rates = self.rates.is_none().then(default),
            UiRequest::ShowUnsaved => {
                self.library.show_unsaved();
                self.go_to(Tab::Library);
            }
            UiRequest::ChooseShare(medium) => {
                (self.share.open, self.are_hidden) = (Some(medium), false);
                // The tools are out of sight meanwhile, and a drag should frame the shot.
                tool_actions.push(ToolAction::Choose(Tool::Pan));
            }
            UiRequest::FocusNextPanel => {
                self.are_hidden = false;
                self.focus.move_on();
            }
            UiRequest::ChooseNewWorld => self.new_world = Some(default()),
            UiRequest::ToggleFullScreen => self.toggles_full_screen = !self.toggles_full_screen,
            UiRequest::Tool(action) => {
                if matches!(action, ToolAction::Choose(Tool::Stamp)) {
                    (self.tab, self.sheet) = (Tab::Library, Some(Sheet::Explore));
                }
                tool_actions.push(action);
            }
        }
    }

    fn go_to(&mut self, tab: Tab) {
        (self.tab, self.sheet, self.are_hidden) = (tab, Some(Sheet::Explore), false);
    }

    pub(super) fn open_lab(&mut self, exercise: &'static Exercise) {
        (self.lab.linked, self.tour) = (Some(exercise), None);
        self.go_to(Tab::Lab);
    }

    pub(super) fn shelve(&mut self, folder: Arc<Folder>) {
        if !folder.is_own {
            self.recent.add(&folder.path);
            self.tab = Tab::Library;
        }
        self.library.shelve(folder);
    }

    pub(super) fn shows_rates(&self) -> bool {
        self.rates.is_some()
    }

    pub(super) fn is_touring(&self) -> bool {
        self.tour.is_some()
    }

    /// Draws every panel, and returns the lens that clears them and what they leave clear.
    pub(super) fn show(&mut self, cx: &mut PanelContext) -> (Lens, Rect) {
        let window = cx.egui.viewport_rect();
        let has_ended = self.tour.take_if(|tour| !tour.go_on(cx)).is_some();
        if has_ended || self.is_touring() {
            return (viewport::lens(cx.egui, window, None), window);
        }
        self.lab.watch(cx);
        if platform::is_embedded() {
            self.notices.show(window.shrink(theme::GAP), false, cx);
            return (Lens::filling(window.width().max(1.0) / window.height().max(1.0)), window);
        }
        if let Source::File(path) = &cx.scene.source
            && self.file.as_ref() != Some(path)
        {
            self.recent.add(self.file.insert(path.clone()));
        }
        if let Some(listing) = &cx.scene.listing
            && !self.listing.as_ref().is_some_and(|last| Arc::ptr_eq(last, listing))
        {
            self.listing = Some(listing.clone());
            self.library.shelve(Folder::of(listing).into());
            self.tab = Tab::Library;
        }
        if cx.scene.is_comparing() {
            compare::captions(cx);
        }
        self.share.open.take_if(|_| cx.sharing.is_recording());
        let is_sharing = self.share.open.is_some();
        let sheet = if is_sharing { Some(Sheet::Share) } else { self.sheet };
        let wide = Layout::of(window)
            .map(|layout| if is_sharing { layout.without_left() } else { layout });
        let compact = SheetLayout::of(window, sheet.map_or(0.0, Sheet::share));
        let room = wide.map(|layout| layout.clear).or(compact.map(|layout| layout.clear));
        let clear = room
            .map_or(window, |room| if is_sharing { room } else { toolbar::room_left(room, cx) });
        let (wide, compact) = if self.are_hidden { (None, None) } else { (wide, compact) };
        let panels = wide.map(Layout::covers).or(compact.map(SheetLayout::covers));
        self.over_world(clear, panels.is_some() && !is_sharing, cx);
        let due = self.focus.due(cx.egui, self.notices.has_question(cx));
        let enter = |region| {
            if due == Some(region) {
                focus::give_to_next(cx.egui);
            }
        };
        if let Some(layout) = wide {
            let (bar, card) = (top_bar::frame(), theme::card());
            enter(Region::Menus);
            panel(cx.egui, "top", layout.top, bar, |ui| top_bar::show(ui, &self.recent, cx));
            enter(Region::Left);
            if is_sharing {
                enter(Region::Right);
                panel(cx.egui, "share", layout.right, card, |ui| self.share.show(ui, cx));
            } else {
                panel(cx.egui, "library", layout.left, card, |ui| self.left(ui, cx));
                enter(Region::Right);
                panel(cx.egui, "editor", layout.right, card, |ui| self.editor(ui, cx));
            }
            enter(Region::Transport);
            panel(cx.egui, "transport", layout.bottom, card, |ui| transport::show(ui, cx));
        }
        if let Some(layout) = compact {
            let bar = sheets::bar_frame();
            enter(Region::Menus);
            panel(cx.egui, "heading", layout.top, bar.fill(theme::BAR), |ui| {
                sheets::heading(ui, cx)
            });
            enter(Region::Left);
            panel(cx.egui, "tabs", layout.tabs, bar.fill(theme::BAR), |ui| {
                let mut chosen = sheet;
                sheets::tabs(ui, &mut chosen, cx);
                if chosen != sheet {
                    (self.sheet, self.share.open) = (chosen, None);
                }
            });
            enter(Region::Right);
            if let Some(sheet) = sheet.filter(|_| layout.sheet.is_positive()) {
                let name = format!("{sheet:?}");
                panel(cx.egui, &name, layout.sheet, sheets::frame(), |ui| {
                    self.sheet(ui, sheet, cx)
                });
            }
        }
        if let Some(room) = room.filter(|_| panels.is_some() && !is_sharing) {
            enter(Region::Toolbar);
            toolbar::show(room, cx);
            if self.sheet.is_none() || wide.is_some() {
                help::hint(compact.map_or(room, |layout| room.with_max_y(layout.tabs.top())), cx);
            }
        }
        self.rates.iter_mut().for_each(|rates| rates.show(clear, cx));
        let below_toolbar = clear.with_min_y(clear.top() + theme::GAP);
        enter(Region::Notices);
        self.notices.show(below_toolbar, panels.is_some(), cx);
        self.library.deleting.take_if(|entries| !unsaved::confirm_deletion(entries, cx));
        self.new_world.take_if(|new_world| !new_world.show(cx));
        self.about.take_if(|about| !about.show(cx.egui, cx.scene));
        if self.shows_help {
            self.shows_help = help::show(cx.egui);
        }
        if let Some(aspect) = self.share.aspect().filter(|_| panels.is_some()) {
            let lens = viewport::lens(cx.egui, clear, panels);
            return (framing::show(cx.egui, clear, aspect, lens), clear);
        }
        let hint_height = if cx.scene.is_2d() { help::HINT_HEIGHT } else { 0.0 };
        (viewport::lens(cx.egui, clear.with_max_y(clear.bottom() - hint_height), panels), clear)
    }

    fn sheet(&mut self, ui: &mut Ui, sheet: Sheet, cx: &mut PanelContext) {
        match sheet {
            Sheet::Explore => self.left(ui, cx),
            Sheet::Edit => self.editor(ui, cx),
            Sheet::Share => self.share.show(ui, cx),
            Sheet::Time => transport::show_upright(ui, cx),
            Sheet::Menu => top_bar::show_as_list(ui, &mut self.open_menu, &self.recent, cx),
        }
    }

    /// What the pointer does in the world, and what is drawn on it.
    fn over_world(&mut self, clear: Rect, has_panels: bool, cx: &mut PanelContext) {
        let [shot] = &current_shots(cx.simulation, cx.rig)[..] else { return };
        if cx.scene.is_sculpture() {
            self.sculptor.work(shot, cx);
        }
        if cx.scene.form() == Form::Voxels {
            look::focus_on_click(shot, cx);
        }
        if has_panels && cx.scene.form() == Form::Voxels {
            self.slicer.show(clear, shot, cx);
        } else {
            self.slicer = default();
        }
        cx.inspected = self.inspector.show(clear, shot, self.slicer.hovered, cx);
    }

    fn left(&mut self, ui: &mut Ui, cx: &mut PanelContext) {
        ui.spacing_mut().item_spacing.y = layout::row_gap(ui.ctx().viewport_rect()).max(theme::GAP);
        widgets::tabs(ui, &mut self.tab, &TABS);
        match self.tab {
            Tab::Library => self.library.show(ui, cx),
            Tab::Discover => self.gallery.show(ui, &mut self.library.thumbnails, cx),
            Tab::Compare => compare::show(ui, cx),
            Tab::Lab => self.lab.show(ui, cx),
        }
    }

    fn editor(&mut self, ui: &mut Ui, cx: &mut PanelContext) {
        ui.spacing_mut().item_spacing.y = layout::row_gap(ui.ctx().viewport_rect());
        widgets::scrolling(ui, |ui| {
            self.rule.show(ui, cx);
            let (open, scene) = (&mut self.open_section, cx.scene);
            section(ui, open, "World", &world::summary(scene), |ui| self.world.show(ui, cx));
            section(ui, open, "Start", &start::summary(scene), |ui| self.start.show(ui, cx));
            if scene.form() == Form::Voxels {
                let thumbnails = &mut self.library.thumbnails;
                section(ui, open, "Look", look::summary(scene), |ui| {
                    self.look.show(ui, thumbnails, cx)
                });
            }
            section(ui, open, "Appearance", &appearance::summary(scene), |ui| {
                appearance::show(ui, cx)
            });
        });
    }
}
