//! All that undo brings back. A clone is cheap.

use std::{mem, ops::RangeInclusive, path::Path, sync::Arc};

use cellarium_engine::{
    Boundary, CellKind, Census, Dimensions, Family, Fate, Noise, SpaceTime, Universe, WorldError,
};
use cellarium_formats::{
    Appearance, ColourBy, Ending, Form, Overrides, Part, Pattern, Speed, Viewpoint, is_rolled,
};

use crate::{
    Curve, DeviceChoice, Goal, Listing, Opened, Snapshot, Source, Timeline, Work, timeline::Start,
    words,
};

/// A world as it is, and its population so far.
#[derive(Clone)]
pub(crate) struct Trajectory {
    pub(crate) now: Snapshot,
    pub(crate) curve: Curve,
}

/// What can be changed, and undone, without touching the cells.
#[derive(Clone, PartialEq)]
pub(crate) struct Presentation {
    pub(crate) appearance: Appearance,
    pub(crate) ending: Ending,
}

/// A world, where it came from, and how it is shown.
#[derive(Clone)]
pub struct Scene {
    pub source: Source,
    /// What the command line changed, which a reload changes again.
    pub(crate) overrides: Overrides,
    /// The patterns in its file, if it has several.
    pub listing: Option<Arc<Listing>>,
    /// What a restart builds. Its rule, size and boundary follow the world's.
    pub recipe: Arc<Pattern>,
    /// A start that was drawn, which stands in for the recipe's cells. Writing it into the recipe
    /// at each touch of the brush would be slow.
    pub(crate) drawn: Option<Universe>,
    pub now: Snapshot,
    pub curve: Curve,
    /// Its start and rule under other boundaries.
    pub(crate) rivals: Vec<Trajectory>,
    pub appearance: Appearance,
    pub speed: Speed,
    pub ending: Ending,
    /// Where its next generations are stepped. The session sets this, so undo leaves it alone.
    pub device: DeviceChoice,
    pub fate: Option<Fate>,
    pub(crate) is_fate_dismissed: bool,
    /// The census that later ones are compared with, to tell whether the world has filled.
    first_census: Census,
    /// Tells this scene, however it is edited, from any other that is opened.
    pub id: u64,
    /// Changes when the camera should find the cells afresh.
    pub framing: u64,
    /// A random id of the last edit. A counter would repeat its values after an undo.
    pub edits: u64,
    pub(crate) saved_edits: u64,
    /// Changes when the world starts again.
    pub(crate) run: u64,
    /// What the last edit left, whether or not that has been saved.
    pub work: Option<Arc<Work>>,
}

impl Scene {
    pub fn new(source: Source, overrides: Overrides, opened: Opened) -> Self {
        let Opened { pattern, world, listing, .. } = opened;
        let now = Snapshot::of(world);
        Self {
            source,
            overrides,
            listing,
            curve: Curve::starting_at(&now),
            appearance: pattern.appearance.clone(),
            speed: pattern.speed,
            ending: pattern.ending,
            recipe: Arc::new(pattern.recipe()),
            drawn: None,
            rivals: Vec::new(),
            device: DeviceChoice::default(),
            fate: None,
            is_fate_dismissed: false,
            first_census: now.census,
            now,
            id: rand::random(),
            framing: rand::random(),
            edits: 0,
            saved_edits: 0,
            run: rand::random(),
            work: None,
        }
    }

    /// Begins a new run with `world`.
    pub(crate) fn begin(&mut self, world: Universe) {
        let shows_past = self.shows_past();
        (self.now, self.run) = (Snapshot::of(world), rand::random());
        if shows_past {
            self.now.record_past();
        }
        self.curve = Curve::starting_at(&self.now);
        self.judge_afresh();
    }

    /// Judges dying and filling against the cells as they now are.
    pub(crate) fn judge_afresh(&mut self) {
        (self.first_census, self.fate, self.is_fate_dismissed) = (self.now.census, None, false);
    }

    pub(crate) fn start(&self) -> Start {
        Start { recipe: self.recipe.clone(), drawn: self.drawn.clone() }
    }

    pub(crate) fn timelines(&mut self) -> impl Iterator<Item = &mut Timeline> {
        let rivals = self.rivals.iter_mut().map(|rival| &mut rival.now.timeline);
        [&mut self.now.timeline].into_iter().chain(rivals)
    }

    /// Moves to another generation of the same [`runs`](Self::runs), if any are given.
    pub(crate) fn advance_to(&mut self, runs: Vec<Trajectory>) {
        let mut runs = runs.into_iter();
        let Some(Trajectory { now: later, curve }) = runs.next() else { return };
        (self.curve, self.rivals) = (curve, runs.collect());
        if let Some(Start { recipe, drawn }) = later.timeline.start().cloned() {
            (self.recipe, self.drawn) = (recipe, drawn);
        }
        if later.world.size() != self.now.world.size() {
            self.framing = rand::random();
        }
        self.fate.take_if(|_| later.world.generation() < self.now.world.generation());
        // A flashing world is empty and full by turns, so it never ends. Nor does a world that began
        // empty, or one that is being compared.
        let can_end = !later.world.rule().flashes()
            && self.first_census.population() > 0
            && !self.is_comparing();
        let fate = later.census.fate_since(&self.first_census).filter(|_| can_end);
        // A full world stays so, even if it dips below the threshold.
        let fate = fate.or(self.fate.filter(|&earlier| earlier == Fate::Filled));
        self.is_fate_dismissed &= fate == self.fate;
        (self.now, self.fate) = (later, fate);
    }

    /// How the world has ended, unless the person has chosen to watch on.
    pub fn fate_to_announce(&self) -> Option<Fate> {
        self.fate.filter(|_| !self.is_fate_dismissed)
    }

    /// Its own run, and then any that it is compared with.
    pub fn runs(&self) -> impl Iterator<Item = (&Snapshot, &Curve)> {
        let rivals = self.rivals.iter().map(|rival| (&rival.now, &rival.curve));
        [(&self.now, &self.curve)].into_iter().chain(rivals)
    }

    /// Whether the cells of every run are in the processor's memory. If not, they will be in a frame or two.
    pub fn ask_for_cells(&self) -> bool {
        self.runs().filter(|(now, _)| !now.world.ask_for_cells()).count() == 0
    }

    /// Brings the cells of every run to the processor.
    pub async fn fetch(&self) {
        for (now, _) in self.runs() {
            now.world.fetch().await;
        }
    }

    pub(crate) fn cloned_runs(&self) -> Vec<Trajectory> {
        let own = Trajectory { now: self.now.clone(), curve: self.curve.clone() };
        [own].into_iter().chain(self.rivals.iter().cloned()).collect()
    }

    /// The boundary of each run.
    pub fn boundaries(&self) -> Vec<Boundary> {
        self.runs().map(|(now, _)| now.world.boundary()).collect()
    }

    pub fn is_comparing(&self) -> bool {
        !self.rivals.is_empty()
    }

    pub fn has_reached(&self, goal: Goal) -> bool {
        goal.is_reached(self.runs().map(|(now, _)| (now.world.generation(), now.cycle())))
    }

    pub fn is_2d(&self) -> bool {
        self.now.world.dimensions() == Dimensions::Two
    }

    pub fn is_open(&self) -> bool {
        self.now.world.open().is_some()
    }

    pub fn has_surface(&self) -> bool {
        self.is_2d() && !self.is_open()
    }

    /// Whether a 2D world is drawn as the solid that its past makes.
    pub fn shows_past(&self) -> bool {
        self.now.past.is_some()
    }

    /// The generations in that solid, from the floor up.
    pub fn past_span(&self) -> Option<RangeInclusive<u64>> {
        let (now, depth) = (self.now.world.generation(), SpaceTime::depth(self.now.world.size()));
        let first = now.saturating_sub(u64::from(depth) - 1).max(*self.now.timeline.span().start());
        self.shows_past().then_some(first..=now)
    }

    pub fn can_show_past(&self) -> bool {
        self.is_2d() && !self.is_comparing()
    }

    /// Checks that the world, at its size and under its rule, could have `boundary`.
    pub fn check_boundary(&self, boundary: Boundary) -> Result<(), WorldError> {
        let world = &self.now.world;
        world.rule().check_edges(boundary, world.size())
    }

    pub fn family(&self) -> Family {
        self.now.world.rule().family()
    }

    pub fn cell_kind(&self) -> CellKind {
        self.now.world.rule().cell_kind()
    }

    /// Whether `boundary` is worth offering. A life-like rule that lacks one can be edited into one that has it.
    pub fn family_has(&self, boundary: Boundary) -> bool {
        match self.family() {
            Family::LifeLike => true,
            Family::Continuous | Family::Elements => self.check_boundary(boundary).is_ok(),
            Family::Formula => self.now.world.rule().check_boundary(boundary).is_ok(),
        }
    }

    /// Whether the camera can stay with its centre of mass across the seams.
    pub fn can_track(&self) -> bool {
        is_rolled(self.now.shown().0) && self.form() != Form::Surface && !self.is_comparing()
    }

    pub fn form(&self) -> Form {
        Form::of(self.now.shown().0, &self.appearance)
    }

    /// Whether the pointer can work on it in 3D.
    pub fn is_sculpture(&self) -> bool {
        !self.is_2d() && !self.is_comparing()
    }

    /// Whether the pointer can hold a tool.
    pub fn takes_tools(&self) -> bool {
        self.is_canvas() || self.is_sculpture()
    }

    /// Whether the pointer can draw on it.
    pub fn is_canvas(&self) -> bool {
        self.form() == Form::Tiles && !self.is_comparing()
    }

    pub(crate) fn note_edit(&mut self) {
        self.edits = rand::random();
    }

    pub fn is_edited(&self) -> bool {
        self.edits != self.saved_edits
    }

    /// The user's edits, unless they have been saved.
    pub fn unsaved_work(&self) -> Option<&Arc<Work>> {
        self.work.as_ref().filter(|_| self.is_edited())
    }

    pub(crate) fn presentation(&self) -> Presentation {
        Presentation { appearance: self.appearance.clone(), ending: self.ending }
    }

    pub(crate) fn replace_presentation(
        &mut self,
        Presentation { appearance, ending }: Presentation,
    ) -> Presentation {
        self.now.past.take_if(|_| appearance.surface != self.appearance.surface);
        Presentation {
            appearance: mem::replace(&mut self.appearance, appearance),
            ending: mem::replace(&mut self.ending, ending),
        }
    }

    /// Whether its start has cells that are written one by one, and not only noise, boxes, balls and a formula's.
    pub(crate) fn has_own_cells(&self) -> bool {
        let is_own = |part: &Part| {
            !part.is_start()
                && part.as_noise().is_none()
                && part.as_solid().is_none()
                && part.as_ball().is_none()
        };
        self.drawn.is_some() || self.recipe.cells.iter().flatten().any(is_own)
    }

    /// The start, if it is all one part.
    pub fn only_part(&self) -> Option<&Part> {
        let Some([only]) = self.recipe.cells.as_deref() else { return None };
        Some(only)
    }

    /// The start as a search takes it, if it is noise or a solid box.
    pub fn start_as_noise(&self) -> Option<Noise> {
        let solid = |size| Noise { size: Some(size), density: 1.0, seed: 0 };
        self.only_part().and_then(|only| only.as_noise().or(only.as_solid().map(solid)))
    }

    /// The generation at which its pattern looks its best, if it names one.
    pub fn showcase(&self) -> Option<u64> {
        let Pattern { generation, showcase, .. } = *self.recipe;
        (showcase > 0).then_some(generation.saturating_add(showcase))
    }

    pub fn file(&self) -> Option<&Path> {
        let Source::File(path) = &self.source else { return None };
        Some(path)
    }

    /// A name for a file of it, without an extension, that is safe on any system.
    pub fn file_stem(&self) -> String {
        let title = self.title().to_lowercase();
        let stem = title.trim_end_matches(".gz").rsplit_once('.').filter(|_| self.file().is_some());
        let words = stem.map_or(&*title, |(stem, _)| stem).split(|c: char| !c.is_alphanumeric());
        let words: Vec<_> = words.filter(|word| !word.is_empty()).take(8).collect();
        if words.is_empty() { "world".to_owned() } else { words.join("-") }
    }

    /// The same, with its generation.
    pub fn dated_stem(&self) -> String {
        format!("{}-{}", self.file_stem(), self.now.world.generation())
    }

    /// What to call the scene.
    pub fn title(&self) -> String {
        match &self.source {
            Source::File(path) => words::file_name(path),
            _ => words::title(&self.recipe.name, self.now.world.rule()),
        }
    }

    /// How it is drawn, which is not quite as its appearance says if it is compared or shows its past.
    pub fn shown_appearance(&self) -> Appearance {
        let mut shown = self.appearance.clone();
        shown.quilt &= !self.is_comparing();
        shown.endless &= !self.is_comparing() && !self.shows_past();
        if self.shows_past() {
            // Height is time, which says more than the tiles' own colouring would.
            (shown.colour_by, shown.trails, shown.shading) = (Some(ColourBy::Height), false, true);
        }
        shown
    }

    /// As [`pattern`](Self::pattern), with `camera`, unless that is looking at a past that no file keeps.
    pub fn pattern_seen_from(&self, camera: Viewpoint) -> Pattern {
        let mut pattern = self.pattern();
        pattern.camera = if self.shows_past() { pattern.camera } else { camera };
        pattern
    }

    /// The same with every cell as it is now.
    pub fn saved(&self, camera: Viewpoint) -> Pattern {
        self.pattern_seen_from(camera).with_universe(&self.now.world)
    }

    /// The rule and the start, as they are now played and drawn.
    pub fn pattern(&self) -> Pattern {
        let mut pattern = self.start().pattern();
        (pattern.appearance, pattern.speed, pattern.ending) =
            (self.appearance.clone(), self.speed, self.ending);
        pattern
    }
}
