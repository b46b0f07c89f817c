//! Which panels show, and in what order.

use std::{path::PathBuf, sync::Arc};

use bevy::utils::default;
use bevy_egui::egui::{Rect, RichText, Ui, UiBuilder};
use cellarium_formats::Form;
use cellarium_gpu::Lens;
use cellarium_session::{
    Listing, Source,
    tools::{Tool, ToolAction},
};
use indicatif::HumanCount;

use super::{
    PanelContext, about, appearance, breed, canvas, compare, discover,
    finder::Finder,
    focus::{self, Focus, Region},
    framing,
    help::Help,
    hint, inspector, lab,
    layout::{self, Layout, SheetLayout},
    library, look,
    new_world::NewWorld,
    notices, rates, rule, sculptor, share,
    sheets::{self, Sheet},
    slicer, start, theme,
    thumbnails::Thumbnails,
    toolbar, top_bar,
    tour::Tour,
    transport::Transport,
    viewport,
    visited::Visited,
    widgets::{self, panel, section},
    world,
};
use crate::{
    breeding::BreedRequest,
    files::{Folder, FolderKind, Preferences, Recent},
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
    help: Option<Help>,
    finder: Option<Finder>,
    visited: Visited,
    transport: Transport,
    about: Option<about::About>,
    rates: Option<rates::Rates>,
    recent: Recent,
    /// The scene's file when the recent ones were last brought up to date.
    file: Option<PathBuf>,
    /// The list that was last put on a shelf.
    listing: Option<Arc<Listing>>,
    /// Whether the dialog for one is to open.
    wants_new_world: bool,
    new_world: Option<NewWorld>,
    share: share::Share,
    focus: Focus,
    tour: Option<Tour>,
    sculptor: sculptor::Sculptor,
    slicer: slicer::Slicer,
    inspector: inspector::Inspector,
    discover: discover::Discover,
    tab: Tab,
    /// The one that is open, in a small window.
    sheet: Option<Sheet>,
    open_menu: Option<&'static str>,
    pub(super) library: library::Library,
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
    pub(super) fn act(
        &mut self,
        request: UiRequest,
        tool_actions: &mut Vec<ToolAction>,
        preferences: &mut Preferences,
    ) {
        match request {
            UiRequest::ToggleTour => self.tour = self.tour.is_none().then(Tour::of_presets),
            UiRequest::ToggleAutopilot => self.tour = self.tour.is_none().then(Tour::of_this_world),
            UiRequest::ToggleOverlay => {
                self.are_hidden = !self.are_hidden;
                self.notices.remind_of_hidden_panels(self.are_hidden);
            }
            UiRequest::ToggleCaption => preferences.keeps_caption ^= true,
            UiRequest::ToggleLightTheme => preferences.is_light ^= true,
            UiRequest::Scale(0) => preferences.scale = 0,
            UiRequest::Scale(steps) => {
                let (least, most) = layout::SCALES.into_inner();
                preferences.scale = preferences.scale.saturating_add(steps).clamp(least, most)
            }
            UiRequest::ForgetFolder(path) => preferences.folders.retain(|other| *other != path),
            UiRequest::ToggleHelp(page) => {
                self.help =
                    self.help.as_ref().is_none_or(|it| it.page != page).then(|| Help::at(page))
            }
            UiRequest::ToggleFinder => self.finder = self.finder.is_none().then(default),
            UiRequest::ToggleGallery => self.library.shows_gallery ^= true,
            UiRequest::ShowLab => self.go_to(Tab::Lab),
            UiRequest::ChooseGeneration => {
                (self.transport.asks_generation, self.are_hidden) = (true, false);
                self.sheet = Some(Sheet::Time);
            }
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
            UiRequest::ChooseNewWorld => self.wants_new_world = true,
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

    pub(super) fn open_lab(&mut self, exercise: Arc<Exercise>) {
        (self.lab.linked, self.tour) = (Some(exercise), None);
        self.go_to(Tab::Lab);
    }

    pub(super) fn shelve(&mut self, folder: Arc<Folder>, remembered: &mut Vec<PathBuf>) {
        let (path, replaced) = (folder.path.clone(), self.library.shelve(folder.clone()));
        if folder.kind == FolderKind::Chosen {
            self.recent.add(&path);
            self.tab = Tab::Library;
            remembered.retain(|other| {
                *other != path && replaced.as_ref().is_none_or(|it| it.path != *other)
            });
            // RON holds only names that are text.
            remembered.extend(path.to_str().is_some().then_some(path));
        }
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
        self.library.thumbnails.collect(cx.egui);
        self.visited.watch(cx);
        breed::views(cx);
        self.share.open.take_if(|_| cx.sharing.is_recording());
        let is_sharing = self.share.open.is_some();
        cx.send_all((is_sharing && cx.breeding.is_on()).then_some(BreedRequest::Stop));
        // Each has a panel of its own, and the world to itself.
        let own =
            cx.breeding.is_on().then_some(Sheet::Breed).or(is_sharing.then_some(Sheet::Share));
        let sheet = own.or(self.sheet);
        let wide = Layout::of(window).map(|layout| match cx.scene.now.world.formula() {
            _ if is_sharing => layout.without_left(),
            Some(_) if own.is_none() => layout.for_writing(),
            _ => layout,
        });
        let compact = SheetLayout::of(window, sheet.map_or(0.0, Sheet::share));
        let room = wide.map(|layout| layout.clear).or(compact.map(|layout| layout.clear));
        let clear = room
            .map_or(window, |room| if own.is_some() { room } else { toolbar::room_left(room, cx) });
        let (wide, compact) = if self.are_hidden { (None, None) } else { (wide, compact) };
        let panels = wide.map(Layout::covers).or(compact.map(SheetLayout::covers));
        if !cx.breeding.is_on() {
            self.over_world(clear, panels.is_some() && !is_sharing, cx);
        }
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
            panel(cx.egui, "transport", layout.bottom, card, |ui| self.transport.show(ui, cx));
        }
        if let Some(layout) = compact {
            let bar = sheets::bar_frame();
            enter(Region::Menus);
            panel(cx.egui, "heading", layout.top, bar.fill(theme::colours().bar), |ui| {
                sheets::heading(ui, cx)
            });
            enter(Region::Left);
            panel(cx.egui, "tabs", layout.tabs, bar.fill(theme::colours().bar), |ui| {
                let mut chosen = sheet;
                sheets::tabs(ui, &mut chosen, cx);
                if chosen != sheet {
                    (self.sheet, self.share.open) = (chosen, None);
                    cx.send(BreedRequest::Stop);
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
            let mut foot = compact.map_or(room, |layout| room.with_max_y(layout.tabs.top()));
            let has_foot = sheet.is_none() || wide.is_some();
            if own.is_none() {
                toolbar::show(room, cx);
                if has_foot {
                    foot = self.visited.show(foot, &mut self.library.thumbnails, cx);
                }
            }
            if has_foot {
                hint::show(foot, cx);
            }
        }
        if self.are_hidden && cx.preferences.keeps_caption {
            self.caption(window, cx);
        }
        self.rates.iter_mut().for_each(|rates| rates.show(clear, cx));
        let below_toolbar = clear.with_min_y(clear.top() + theme::GAP);
        enter(Region::Notices);
        self.notices.show(below_toolbar, panels.is_some(), cx);
        self.dialogs(cx);
        if let Some(aspect) = self.share.aspect().filter(|_| panels.is_some()) {
            let lens = viewport::lens(cx.egui, clear, panels);
            return (framing::show(cx.egui, clear, aspect, lens), clear);
        }
        let has_hint = cx.scene.is_2d() || cx.breeding.is_on();
        let hint_height = if has_hint { hint::HINT_HEIGHT } else { 0.0 };
        let mut lens =
            viewport::lens(cx.egui, clear.with_max_y(clear.bottom() - hint_height), panels);
        if let Some(size) =
            cx.scene.now.world.size().filter(|_| canvas::shows_seams(cx.scene) && own.is_none())
        {
            let sides = size.extent().truncate().as_vec2();
            lens.room *= sides / (sides + 1.0);
        }
        (lens, clear)
    }

    fn dialogs(&mut self, cx: &mut PanelContext) {
        self.library.show_dialogs(cx);
        if std::mem::take(&mut self.wants_new_world) {
            self.new_world = Some(NewWorld::after(cx.scene));
        }
        self.new_world.take_if(|new_world| !new_world.show(cx));
        self.about.take_if(|about| !about.show(cx.egui, cx.scene));
        self.help.take_if(|help| !help.show(cx));
        self.finder.take_if(|finder| !finder.show(cx));
    }

    /// What a class still needs to see while the panels are hidden.
    fn caption(&mut self, window: Rect, cx: &mut PanelContext) {
        widgets::floating(cx.egui, "caption", window.shrink(theme::GUTTER), |ui| {
            bevy_egui::egui::Frame::new().inner_margin(8).show(ui, |ui| {
                let generation =
                    format!("Generation {}", HumanCount(cx.scene.now.world.generation()));
                ui.label(RichText::new(generation).size(20.0));
                self.lab.show_question(ui, cx);
            })
        });
    }

    fn sheet(&mut self, ui: &mut Ui, sheet: Sheet, cx: &mut PanelContext) {
        match sheet {
            Sheet::Explore => self.left(ui, cx),
            Sheet::Edit => self.editor(ui, cx),
            Sheet::Share => self.share.show(ui, cx),
            Sheet::Breed => breed::panel(ui, cx),
            Sheet::Time => self.transport.show_upright(ui, cx),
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
        if cx.breeding.is_on() {
            return breed::panel(ui, cx);
        }
        widgets::tabs(ui, &mut self.tab, &TABS);
        match self.tab {
            Tab::Library => self.library.show(ui, cx),
            Tab::Discover => self.discover.show(ui, &mut self.library.thumbnails, cx),
            Tab::Compare => compare::show(ui, cx),
            Tab::Lab => self.lab.show(ui, cx),
        }
    }

    fn editor(&mut self, ui: &mut Ui, cx: &mut PanelContext) {
        ui.spacing_mut().item_spacing.y = layout::row_gap(ui.ctx().viewport_rect());
        self.rule.show_heading(ui, cx);
        // Another world has a scroll of its own, which begins at the top.
        let rest = UiBuilder::new().id_salt(cx.scene.id).max_rect(ui.available_rect_before_wrap());
        widgets::scrolling(&mut ui.new_child(rest), |ui| {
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
