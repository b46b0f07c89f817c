//! Undo and redo.

use std::{collections::VecDeque, mem, sync::Arc};

use crate::{Gesture, Scene, Timeline, Work, WorkId, scene::Presentation};

/// The oldest steps are forgotten past either limit, but never the latest.
const MOST_STEPS: usize = 200;
const MOST_BYTES: u128 = 512 << 20;

/// What was there just before each change, and what was undone.
#[derive(Default)]
pub(crate) struct History {
    past: VecDeque<Step>,
    future: Vec<Step>,
    gesture: Option<Gesture>,
}

struct Step {
    /// What the change is called, as in "Undo drawing".
    name: &'static str,
    other: Version,
}

/// What a step of undo or redo brings back.
enum Version {
    Scene(Box<Scene>),
    /// Only the look differs, so the world need not go back.
    Presentation {
        presentation: Box<Presentation>,
        edits: u64,
        work: Option<Arc<Work>>,
    },
}

/// What an undo or a redo brought back.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Restored {
    Scene,
    Presentation,
}

impl History {
    /// Keeps `before`, unless the edit that follows it only continues a gesture.
    pub(crate) fn record(
        &mut self,
        mut before: Scene,
        name: &'static str,
        gesture: Option<Gesture>,
    ) {
        before.timelines().for_each(Timeline::shelve);
        self.push(Step { name, other: Version::Scene(before.into()) }, gesture);
    }

    /// Keeps the look of `before`.
    pub(crate) fn record_look(
        &mut self,
        before: &Scene,
        name: &'static str,
        gesture: Option<Gesture>,
    ) {
        let (presentation, edits, work) =
            (before.presentation().into(), before.edits, before.work.clone());
        self.push(
            Step { name, other: Version::Presentation { presentation, edits, work } },
            gesture,
        );
    }

    /// Keeps the scene from before an automatic restart. Of several in a row only the last is kept, so
    /// that a window left alone does not push out the person's own edits.
    pub(crate) fn record_replay(&mut self, before: Scene) {
        if self.gesture.take() == Some(Gesture::Replay) {
            self.past.pop_back();
        }
        self.record(before, "restart", Some(Gesture::Replay));
    }

    fn push(&mut self, step: Step, gesture: Option<Gesture>) {
        self.future.clear();
        let continues = mem::replace(&mut self.gesture, gesture) == gesture && gesture.is_some();
        let kind = |step: &Step| mem::discriminant(&step.other);
        if continues && self.past.back().map(kind) == Some(kind(&step)) {
            return;
        }
        self.past.push_back(step);
        let bytes = |step: &Step| step.other.bytes();
        while self.past.len() > MOST_STEPS
            || (self.past.len() > 1 && self.past.iter().map(bytes).sum::<u128>() > MOST_BYTES)
        {
            self.past.pop_front();
        }
    }

    /// Makes the next edit a step of its own.
    pub(crate) fn end_gesture(&mut self) {
        self.gesture = None;
    }

    /// The scene from before `gesture`, if that is under way.
    pub(crate) fn before(&self, gesture: Gesture) -> Option<&Scene> {
        match &self.past.back()?.other {
            Version::Scene(scene) if self.gesture == Some(gesture) => Some(scene),
            _ => None,
        }
    }

    /// Takes back the last change to `current`, if there is one.
    pub(crate) fn undo(&mut self, current: &mut Scene) -> Option<Restored> {
        self.gesture = None;
        Some(self.future.push_mut(self.past.pop_back()?).other.swap_with(current))
    }

    /// Makes the last undone change again, if there is one.
    pub(crate) fn redo(&mut self, current: &mut Scene) -> Option<Restored> {
        Some(self.past.push_back_mut(self.future.pop()?).other.swap_with(current))
    }

    pub(crate) fn scenes(&mut self) -> impl Iterator<Item = &mut Scene> {
        self.past.iter_mut().chain(&mut self.future).filter_map(|step| match &mut step.other {
            Version::Scene(scene) => Some(&mut **scene),
            Version::Presentation { .. } => None,
        })
    }

    /// The work `id` as it was before any of it was undone.
    pub(crate) fn furthest_redo(&self, id: WorkId) -> Option<&Arc<Work>> {
        let mut works = self.future.iter().filter_map(|step| match &step.other {
            Version::Scene(scene) => scene.work.as_ref(),
            Version::Presentation { work, .. } => work.as_ref(),
        });
        works.find(|work| work.id == id)
    }

    pub(crate) fn next_undo(&self) -> Option<&'static str> {
        self.past.back().map(|step| step.name)
    }

    pub(crate) fn next_redo(&self) -> Option<&'static str> {
        self.future.last().map(|step| step.name)
    }
}

impl Version {
    fn swap_with(&mut self, current: &mut Scene) -> Restored {
        match self {
            Self::Scene(other) => {
                // Only the current scene keeps its keyframes alive.
                other.timelines().for_each(Timeline::unshelve);
                current.timelines().for_each(Timeline::shelve);
                mem::swap(current, other);
                Restored::Scene
            }
            Self::Presentation { presentation, edits, work } => {
                **presentation = current.replace_presentation(Presentation::clone(presentation));
                mem::swap(edits, &mut current.edits);
                mem::swap(work, &mut current.work);
                Restored::Presentation
            }
        }
    }

    fn bytes(&self) -> u128 {
        let Self::Scene(scene) = self else { return 0 };
        scene.now.world.bytes() * scene.runs().count() as u128
            + scene.work.as_ref().map_or(0, |work| work.bytes_beside(scene))
    }
}
