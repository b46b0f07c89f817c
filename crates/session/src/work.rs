//! What a person has made of a scene, which is what the shelf of unsaved work keeps.
//!
//! A work is the scene as its last edit left it, and not as it has played on since: stepping can be
//! done again, and drawing can't. An edit that would lose something made by hand begins another work.

use std::{fmt, sync::Arc};

use cellarium_engine::Universe;
use cellarium_formats::{Pattern, Speed, Viewpoint};

use crate::{Scene, Unsaved, scene::Presentation, timeline::Start};

/// Clicks on a running world leave cells that die at once. Fewer than this are not worth an entry each.
const FEWEST_CELLS: u128 = 8;

/// Identifies a work, and stays the same as it is edited.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct WorkId(u64);

impl fmt::Display for WorkId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

/// What went into a work, from the easiest to make again to the hardest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Effort {
    /// A surprise or a bred child, and nothing since.
    Luck,
    /// The rule, the size, the boundary, the noise or the look.
    #[default]
    Settings,
    /// Its start is the person's own cells.
    DrawnStart,
    /// It was drawn on in mid-run, which no recipe holds.
    DrawnInRun,
}

/// The facts about an edit that decide whether it replaces the work before it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Impact {
    pub(crate) effort: Effort,
    /// Whether it cut cells, or replaced the start.
    pub(crate) loses_cells: bool,
    /// Whether it goes on with the drag of the edit before.
    pub(crate) continues_gesture: bool,
    /// Whether the world was playing when it was made.
    pub(crate) is_playing: bool,
}

#[derive(Clone)]
pub struct Work {
    pub id: WorkId,
    pub title: String,
    /// The entry of the shelf that it was opened from, whose place it takes.
    pub origin: Option<Arc<Unsaved>>,
    /// Whether it is just what that entry holds.
    pub is_as_opened: bool,
    effort: Effort,
    start: Start,
    look: Presentation,
    world: Universe,
    population: u128,
    was_playing: bool,
    run: u64,
}

/// How a work was last watched. That is kept with it, though it is no edit.
#[derive(Clone, Copy, PartialEq)]
pub struct Viewing {
    camera: Option<Viewpoint>,
    speed: Speed,
    /// The generations from the last edit to what its thumbnail shows.
    showcase: u64,
}

/// A formula's world may show nothing, and yet have much in its channels.
fn is_empty(world: &Universe, population: u128) -> bool {
    population == 0 && world.formula().is_none()
}

impl Work {
    fn begun_in(scene: &Scene, effort: Effort) -> Self {
        Self {
            id: WorkId(rand::random()),
            title: scene.title(),
            origin: None,
            is_as_opened: false,
            effort,
            start: scene.start(),
            look: scene.presentation(),
            world: scene.now.world.clone(),
            population: scene.now.census.population(),
            was_playing: false,
            run: scene.run,
        }
    }

    /// `scene`, which has just been opened from `entry`. A file doesn't say how its cells came about,
    /// so any that could have been drawn are taken to be.
    pub(crate) fn opened(entry: Arc<Unsaved>, scene: &Scene) -> Self {
        let effort = match scene.now.world.generation() {
            0 if scene.has_own_cells() => Effort::DrawnStart,
            0 => Effort::Settings,
            _ => Effort::DrawnInRun,
        };
        Self { origin: Some(entry), is_as_opened: true, ..Self::begun_in(scene, effort) }
    }

    /// The work in `after`, which an edit has made of `before`. Rubbing out every cell leaves none.
    pub(crate) fn edited(before: &Scene, after: &Scene, impact: Impact) -> Option<Self> {
        if impact.effort >= Effort::DrawnStart
            && is_empty(&after.now.world, after.now.census.population())
        {
            return None;
        }
        let work = Self { was_playing: impact.is_playing, ..Self::begun_in(after, impact.effort) };
        Some(match before.unsaved_work() {
            Some(earlier) if earlier.gives_way(before, after, impact) => Self {
                id: earlier.id,
                origin: earlier.origin.clone(),
                effort: earlier.effort.max(impact.effort),
                ..work
            },
            _ => work,
        })
    }

    /// Whether the edit from `before` to `after` may take this work's place on the shelf.
    fn gives_way(&self, before: &Scene, after: &Scene, impact: Impact) -> bool {
        match (self.effort, impact.effort) {
            (Effort::Luck, _) => true,
            (_, Effort::Luck) => false,
            (Effort::Settings, _) => true,
            _ if impact.loses_cells => false,
            (Effort::DrawnStart, _) => true,
            _ if !self.has_led_to(after) => false,
            _ if self.is_current_in(after) => true,
            // Strokes on a running world are one work for as long as their cells live. What was
            // drawn while paused has been composed, and is kept once it has played on.
            (_, Effort::DrawnInRun) => {
                let is_thriving = 2 * before.now.census.population() >= self.population;
                impact.continues_gesture
                    || self.was_playing && (is_thriving || self.population < FEWEST_CELLS)
            }
            _ => false,
        }
    }

    /// The work in `scene`, whose look has just changed. Its cells stay as the last edit left them.
    pub(crate) fn restyled(scene: &Scene, earlier: Option<&Self>) -> Self {
        let Some(earlier) = earlier else { return Self::begun_in(scene, Effort::Settings) };
        let effort = earlier.effort.max(Effort::Settings);
        Self { look: scene.presentation(), effort, is_as_opened: false, ..earlier.clone() }
    }

    pub(crate) fn effort(&self) -> Effort {
        self.effort
    }

    /// Whether it has cells that only a saved world can hold.
    pub fn is_drawn_in_run(&self) -> bool {
        self.effort == Effort::DrawnInRun
    }

    fn has_led_to(&self, scene: &Scene) -> bool {
        scene.run == self.run && scene.now.world.generation() >= self.world.generation()
    }

    /// Whether `scene` stands where its last edit was made, so that saving that world saves it.
    pub fn is_current_in(&self, scene: &Scene) -> bool {
        (scene.run, scene.now.world.generation()) == (self.run, self.world.generation())
    }

    /// Whether `scene` has its cells, or what has grown from them.
    pub fn lives_on_in(&self, scene: &Scene) -> bool {
        self.has_led_to(scene) && scene.now.census.population() > 0
    }

    /// The memory that it holds besides that of `scene`.
    pub(crate) fn bytes_beside(&self, scene: &Scene) -> u128 {
        if self.world.shares_cells_with(&scene.now.world) { 0 } else { self.world.bytes() }
    }

    /// How it is being watched in `scene`. A thumbnail shows a drawing as it was drawn, and a rule by
    /// what it has grown.
    pub fn viewing(&self, scene: &Scene, camera: Viewpoint) -> Viewing {
        let has_grown = self.effort < Effort::DrawnStart && scene.fate.is_none();
        let played = scene.now.world.generation().saturating_sub(self.world.generation());
        Viewing {
            camera: (!scene.shows_past()).then_some(camera),
            speed: scene.speed,
            showcase: if has_grown { played } else { 0 },
        }
    }

    /// Brings its cells to the processor, for [`pattern`](Self::pattern).
    pub async fn fetch(&self) {
        self.world.fetch().await;
    }

    /// The work as a pattern. If its cells had died by its last edit, that holds only its start.
    pub fn pattern(&self, viewing: Option<Viewing>) -> Pattern {
        let mut pattern = self.start.pattern();
        Presentation { appearance: pattern.appearance, ending: pattern.ending } = self.look.clone();
        if !is_empty(&self.world, self.population) {
            pattern = pattern.with_universe(&self.world);
        }
        if let Some(Viewing { camera, speed, showcase }) = viewing {
            pattern.camera = camera.unwrap_or(pattern.camera);
            (pattern.speed, pattern.showcase) = (speed, showcase);
        }
        pattern
    }
}
