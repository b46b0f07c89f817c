//! All that undo brings back. A clone is cheap.

use std::sync::Arc;

use cellarium_engine::{Census, CountSample, Dimensions, Fate, World};
use cellarium_formats::{Appearance, Ending, Overrides, Pattern, Speed};

use super::Curve;
use crate::source::{Opened, Source};

/// A world at one generation, with the figures that are worked out off the main thread.
#[derive(Clone)]
pub(crate) struct Snapshot {
    pub(crate) world: World,
    pub(crate) census: Census,
    pub(crate) counts: CountSample,
}

impl Snapshot {
    pub(super) fn of(world: World) -> Self {
        let census = Census::of(world.cells());
        Self { counts: CountSample::of(&world, &census), census, world }
    }
}

/// A world, where it came from, and how it is shown.
#[derive(Clone)]
pub(crate) struct Scene {
    pub(crate) source: Source,
    /// What the command line changed, which a reload changes again.
    pub(super) overrides: Overrides,
    /// What a restart builds. Its rule, size and boundary follow the world's.
    pub(crate) recipe: Arc<Pattern>,
    pub(crate) now: Snapshot,
    pub(crate) curve: Curve,
    pub(crate) appearance: Appearance,
    pub(crate) speed: Speed,
    pub(crate) ending: Ending,
    pub(crate) fate: Option<Fate>,
    pub(super) is_fate_dismissed: bool,
    /// What filling is judged against.
    first_census: Census,
    /// Changes when the camera should find the cells afresh.
    pub(crate) staging: u64,
    pub(crate) edits: u64,
    pub(super) saved_edits: u64,
}

impl Scene {
    pub(crate) fn new(
        source: Source,
        overrides: Overrides,
        Opened { pattern, world, .. }: Opened,
    ) -> Self {
        let now = Snapshot::of(world);
        Self {
            source,
            overrides,
            curve: Curve::starting_at(&now),
            appearance: pattern.appearance.clone(),
            speed: pattern.speed,
            ending: pattern.ending,
            recipe: Arc::new(pattern.recipe()),
            fate: None,
            is_fate_dismissed: false,
            first_census: now.census,
            now,
            staging: rand::random(),
            edits: 0,
            saved_edits: 0,
        }
    }

    /// Begins a new run with `world`.
    pub(super) fn begin(&mut self, world: World) {
        self.now = Snapshot::of(world);
        self.curve = Curve::starting_at(&self.now);
        (self.first_census, self.fate, self.is_fate_dismissed) = (self.now.census, None, false);
    }

    /// Moves on to a later generation of the same run.
    pub(super) fn advance_to(&mut self, later: Snapshot) {
        self.curve.push(&later);
        // A flashing world is empty or full by turns, and neither is its end.
        let fate =
            later.census.fate_since(&self.first_census).filter(|_| !later.world.rule().flashes());
        // A full world stays so, even if it hovers about the mark.
        let fate = fate.or(self.fate.filter(|&earlier| earlier == Fate::Filled));
        self.is_fate_dismissed &= fate == self.fate;
        (self.now, self.fate) = (later, fate);
    }

    /// How the world has ended, unless the person has chosen to watch on.
    pub(crate) fn fate_to_announce(&self) -> Option<Fate> {
        self.fate.filter(|_| !self.is_fate_dismissed)
    }

    pub(crate) fn is_flat(&self) -> bool {
        self.now.world.size().dimensions() == Dimensions::Two
    }

    pub(crate) fn is_edited(&self) -> bool {
        self.edits != self.saved_edits
    }

    /// What to call the scene.
    pub(crate) fn title(&self) -> String {
        let rule = self.now.world.rule();
        match (&self.source, self.recipe.name.as_str()) {
            (Source::File(path), _) => {
                path.file_name().unwrap_or_default().to_string_lossy().into_owned()
            }
            (_, "") => rule.name().map_or_else(|| rule.to_string(), str::to_owned),
            (_, name) => name.chars().filter(|c| !c.is_control()).take(80).collect(),
        }
    }

    /// The rule and the start, as they are now played and drawn.
    pub(crate) fn pattern(&self) -> Pattern {
        let mut pattern = Pattern::clone(&self.recipe);
        (pattern.appearance, pattern.speed, pattern.ending) =
            (self.appearance.clone(), self.speed, self.ending);
        pattern
    }
}
