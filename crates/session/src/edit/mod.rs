//! What each edit does to a scene. This runs in the background on a copy, so one that fails
//! leaves the running world alone.

mod cells;
mod edges;
mod formula;
mod radius;
mod rivals;
mod rule;
mod size;
mod tables;

use std::sync::Arc;

use cellarium_engine::{MemoryLimit, Stepper, Universe};
use cellarium_formats::{Overrides, Part, Pattern, Speed};

use crate::{
    Edit, Entries, Host, Limits, Listing, Opened, Problem, Report, Scene, Source, Work,
    backend::fetch,
    job::yield_now,
    timeline::{Change, Start},
    work::Impact,
};

/// Slow enough to stay under three flashes a second.
const FLASHING_SPEED: Speed = Speed::per_second(2.0);

/// A scene being edited.
pub(crate) struct Draft {
    pub(crate) scene: Scene,
    /// Notes to show the user.
    pub(crate) notes: Vec<String>,
    /// Whether to play or pause afterwards, unless the edit leaves that as it is.
    pub(crate) plays: Option<bool>,
    pub(crate) restarts_on_change: bool,
    /// The start as it was when the drag of a rule's slider began, with all its states.
    pub(crate) start_before_drag: Option<Start>,
    pub(crate) impact: Impact,
    /// What was last to be opened, if it could not be.
    pub(crate) unopened: Option<Source>,
    /// The memory that the timeline may take.
    budget: MemoryLimit,
    /// What has been done to the world, unless that has begun a new run.
    change: Option<Change>,
    limits: Limits,
    host: &'static dyn Host,
}

impl Draft {
    pub(crate) fn new(
        host: &'static dyn Host,
        scene: Scene,
        limits: Limits,
        budget: MemoryLimit,
    ) -> Self {
        Self {
            scene,
            notes: Vec::new(),
            plays: None,
            restarts_on_change: false,
            start_before_drag: None,
            impact: Impact::default(),
            unopened: None,
            budget,
            change: None,
            limits,
            host,
        }
    }

    /// The scene after `edit`, or why it was not made.
    pub(crate) async fn apply(mut self, edit: Edit) -> Result<Self, Report> {
        if edit.needs_cells(self.scene.now.world.rule()) {
            fetch(&self.scene.now.world, &self.scene.now.ages).await;
        }
        let (mut is_load, unedited) = (edit.is_load(), self.scene.clone());
        // A speed that the person has raised since the warning is kept, unless the edit brings its own.
        let flashed = self.scene.now.world.rule().flashes()
            && !is_load
            && !matches!(edit, Edit::OtherDimensions);
        let mut compared =
            if self.scene.is_comparing() { self.scene.boundaries() } else { Vec::new() };
        if !matches!(edit, Edit::Draw(_)) {
            self.write_down_drawn_start();
        }
        let before = self.scene.start();
        match edit {
            Edit::Rule(change) => self.change_rule(change)?,
            Edit::RuleOnGrid(rule, grid) => self.set_rule_on(rule, grid)?,
            Edit::Boundary(boundary) => {
                // The new boundary replaces the old. If it was already compared, both are kept.
                if !compared.is_empty() && !compared.contains(&boundary) {
                    compared.remove(0);
                }
                self.change_boundary(boundary)?;
            }
            Edit::Compare(boundaries) => compared = self.admit_rivals(boundaries)?,
            Edit::Size(size) => self.resize(size)?,
            Edit::Crop(size) => self.crop(size)?,
            Edit::Draw(drawing) => self.draw(&drawing)?,
            Edit::New(size) => {
                compared.clear();
                self.start_empty(size)?;
            }
            Edit::NewSandbox(size) => {
                compared.clear();
                self.start_sandbox(size)?;
            }
            Edit::OtherDimensions => self.change_dimensions()?,
            Edit::OpenAsFormula => self.open_as_formula()?,
            Edit::Start(part) => self.start_from(part)?,
            Edit::StartHere => {
                self.impact.loses_cells = true;
                self.start_here()?;
            }
            Edit::Restart => self.restart()?,
            Edit::Reseed => self.reseed()?,
            Edit::Surprise => self.surprise().await?,
            Edit::Adopt(child) => self.adopt(Pattern::clone(&child))?,
            Edit::Load(source) => is_load = self.open(source).await?,
            Edit::LoadRule(text) => self.load_rule(text)?,
            Edit::Reload => self.reload()?,
            Edit::SetUp(world, boundaries) => {
                compared = boundaries;
                self.set_up(world)?;
            }
        }
        // A comparison runs from the start, which would lose the cells of a saved world.
        if is_load && self.scene.now.world.generation() > 0 {
            compared.clear();
        }
        self.line_up(&compared)?;
        self.mark(before);
        if !flashed {
            self.slow_if_flashing();
        }
        if !is_load && self.scene.is_edited() && self.scene.edits != unedited.edits {
            self.scene.work = Work::edited(&unedited, &self.scene, self.impact).map(Arc::new);
        }
        Ok(self)
    }

    /// Continues the run from `world`, which is the running world after `change`.
    fn change_to(&mut self, world: Universe, change: Change) {
        // An edit of several steps is kept as a whole.
        let is_first = self.change.is_none();
        self.change = Some(if is_first { change } else { Change::World(world.clone()) });
        self.scene.now = self.scene.now.edited(world);
    }

    fn begin(&mut self, world: Universe) {
        self.change = None;
        self.scene.begin(world);
    }

    /// Puts the edit on the timeline and the plot, and into the past if that is shown.
    fn mark(&mut self, before: Start) {
        let starts = [before, self.scene.start()];
        let can_show_past = self.scene.can_show_past();
        let Scene { now, curve, .. } = &mut self.scene;
        now.past.take_if(|_| !can_show_past);
        let Some(change) = self.change.take() else { return };
        now.timeline.mark(change, &now.world, starts, self.budget);
        curve.branch(now);
        if now.past.is_some() {
            now.record_past();
        }
    }

    /// Restarts a world that has ended. Small random starts can die by chance, and nobody may be
    /// there to try again, so the best of a few is taken where that is quick.
    pub(crate) async fn replay(mut self) -> Result<Self, Problem> {
        self.write_down_drawn_start();
        let tries = if self.scene.now.world.volume() <= 1 << 22 { 4 } else { 1 };
        let original = self.scene.recipe.clone();
        let mut best = None;
        for _ in 0..tries {
            let mut recipe = Pattern::clone(&original);
            if !recipe.is_random() || recipe.reseed(fresh_seed()).is_err() {
                continue;
            }
            let population = if tries > 1 { self.population_soon(&recipe).await } else { None };
            if population >= best {
                (best, self.scene.recipe) = (population, Arc::new(recipe));
            }
        }
        self.restart().map(|()| self)
    }

    async fn population_soon(&self, recipe: &Pattern) -> Option<u128> {
        let mut world = recipe.universe(self.limits.memory).ok()?;
        let mut stepper = Stepper::default();
        for _ in 0..50 {
            stepper.advance(&mut world).ok()?;
            yield_now().await;
        }
        Some(world.population())
    }

    /// A saved world opens paused, so that it is seen just as it was.
    pub(crate) fn arrive(&mut self) {
        self.plays = Some(self.scene.now.world.generation() == 0);
        if let Source::Unsaved(entry) = &self.scene.source {
            self.scene.work = Some(Work::opened(entry.clone(), &self.scene).into());
            self.scene.note_edit();
            self.plays = Some(false);
        }
    }

    pub(crate) fn slow_if_flashing(&mut self) {
        if self.scene.now.world.rule().flashes() {
            let rate = self.scene.speed.rate().min(FLASHING_SPEED.rate());
            self.scene.speed = Speed::per_second(rate);
            let note = "This rule flashes the whole world on and off, so it plays slowly.";
            self.notes.push(note.to_owned());
        }
    }

    fn edit_recipe(&mut self) -> &mut Pattern {
        self.scene.note_edit();
        Arc::make_mut(&mut self.scene.recipe)
    }

    /// Has the camera find the cells again.
    fn reframe(&mut self) {
        self.edit_recipe().camera.reframe();
        self.scene.framing = rand::random();
    }

    fn restart(&mut self) -> Result<(), Problem> {
        let world = self.scene.recipe.universe(self.limits.memory)?;
        self.plays = self.plays.or(self.scene.fate.map(|_| true));
        self.begin(world);
        Ok(())
    }

    fn reseed(&mut self) -> Result<(), Problem> {
        if !self.scene.recipe.is_random() {
            let cause = "this start has no random cells to reseed; choose Noise under Start";
            return Err(Problem::new(cause));
        }
        Arc::make_mut(&mut self.scene.recipe).reseed(fresh_seed())?;
        // A new seed does not count as unsaved work, but existing work keeps the latest seed.
        if let Some(work) = self.scene.unsaved_work().filter(|work| !work.is_drawn_in_run()) {
            self.impact.effort = work.effort();
            self.scene.note_edit();
        }
        self.restart()
    }

    fn start_from(&mut self, part: Part) -> Result<(), Problem> {
        self.impact.loses_cells = true;
        let recipe = self.edit_recipe();
        (recipe.cells, recipe.generation) = (Some(vec![part]), 0);
        self.restart()
    }

    fn load_rule(&mut self, text: String) -> Result<(), Problem> {
        self.load(Source::RuleAlone, Overrides { rule: Some(text), ..Overrides::default() })
    }

    fn load(&mut self, source: Source, overrides: Overrides) -> Result<(), Problem> {
        let opened = source.open(self.host, &overrides, self.limits)?;
        self.take_up(source, overrides, opened);
        Ok(())
    }

    fn take_up(&mut self, source: Source, overrides: Overrides, mut opened: Opened) {
        let is_list = |listing: &Arc<Listing>| matches!(listing.entries, Entries::Creatures(_));
        if source.creature().is_some() || opened.listing.as_ref().is_some_and(is_list) {
            self.notes.extend(radius::refine(&mut opened));
        }
        self.notes.extend(opened.notices.iter().map(ToString::to_string));
        (self.scene, self.change) = (Scene::new(source, overrides, opened), None);
        self.arrive();
    }

    fn set_up(&mut self, world: Arc<Pattern>) -> Result<(), Problem> {
        self.load(Source::Found(world), Overrides::default())?;
        if self.scene.recipe.is_random() {
            self.reseed()?;
        }
        self.plays = Some(false);
        Ok(())
    }

    fn reload(&mut self) -> Result<(), Problem> {
        let old = self.scene.clone();
        self.load(old.source, old.overrides)?;
        // Someone trying out changes in an editor keeps their place.
        let new = &self.scene.recipe;
        if old.recipe.camera == new.camera && old.recipe.size == new.size {
            self.scene.framing = old.framing;
        }
        self.notes.push(format!("Reloaded {}.", self.scene.title()));
        Ok(())
    }
}

/// A seed short enough to read out or type.
pub fn fresh_seed() -> u64 {
    rand::random_range(0..1_000_000)
}
