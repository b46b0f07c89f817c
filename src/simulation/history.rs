//! Undo and redo.

use std::collections::VecDeque;

use super::{Gesture, Scene, Timeline};

/// The oldest scenes are forgotten past either limit, but never the latest.
const MOST_STEPS: usize = 200;
const MOST_BYTES: u128 = 512 << 20;

/// The scenes just before each edit, and those that were undone.
#[derive(Default)]
pub(super) struct History {
    past: VecDeque<Scene>,
    future: Vec<Scene>,
    gesture: Option<Gesture>,
}

impl History {
    /// Keeps `before`, unless the edit that follows it only continues a gesture.
    pub(super) fn record(&mut self, mut before: Scene, gesture: Option<Gesture>) {
        before.timelines().for_each(Timeline::shelve);
        self.future.clear();
        if std::mem::replace(&mut self.gesture, gesture).is_some_and(|last| Some(last) == gesture) {
            return;
        }
        self.past.push_back(before);
        let bytes = |scene: &Scene| scene.now.world.bytes() * scene.runs().count() as u128;
        while self.past.len() > MOST_STEPS
            || (self.past.len() > 1 && self.past.iter().map(bytes).sum::<u128>() > MOST_BYTES)
        {
            self.past.pop_front();
        }
    }

    /// Makes the next edit a step of its own.
    pub(super) fn end_gesture(&mut self) {
        self.gesture = None;
    }

    /// Keeps `before` a restart that nobody asked for. Of several in a row only the last is kept, so
    /// that a window left alone does not push out the person's own edits.
    pub(super) fn record_replay(&mut self, before: Scene) {
        if self.gesture.take() == Some(Gesture::Replay) {
            self.past.pop_back();
        }
        self.record(before, Some(Gesture::Replay));
    }

    /// The scene from before `gesture`, if that is under way.
    pub(super) fn before(&self, gesture: Gesture) -> Option<&Scene> {
        self.past.back().filter(|_| self.gesture == Some(gesture))
    }

    /// Puts the previous scene in place of `current`, if there is one.
    pub(super) fn undo(&mut self, current: &mut Scene) -> bool {
        self.gesture = None;
        let Some(earlier) = self.past.pop_back() else { return false };
        self.future.push(exchange(current, earlier));
        true
    }

    /// Puts the last undone scene in place of `current`, if there is one.
    pub(super) fn redo(&mut self, current: &mut Scene) -> bool {
        let Some(later) = self.future.pop() else { return false };
        self.past.push_back(exchange(current, later));
        true
    }

    pub(super) fn scenes(&mut self) -> impl Iterator<Item = &mut Scene> {
        self.past.iter_mut().chain(&mut self.future)
    }

    pub(super) fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub(super) fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }
}

/// Puts `other` in place of `current`, and returns that. Only the scene in hand holds keyframes.
fn exchange(current: &mut Scene, mut other: Scene) -> Scene {
    other.timelines().for_each(Timeline::unshelve);
    current.timelines().for_each(Timeline::shelve);
    std::mem::replace(current, other)
}
