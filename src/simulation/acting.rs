//! Takes the actions in turn, and does what each asks.

use std::{mem, time::Instant};

use bevy::tasks::AsyncComputeTaskPool;
use cellarium_formats::{Overrides, Speed};

use super::{
    Action, Cause, Edit, Gesture, Job, Report, SPEEDS, Scene, Simulation,
    batch::{Batch, Course},
    edit::Draft,
    history::History,
};
use crate::source::Source;

impl Simulation {
    pub(super) fn enqueue(&mut self, action: Action) {
        // A drag can outrun a large world.
        if let (Action::Adjust(edit, gesture), Some(Action::Adjust(earlier, same))) =
            (&action, self.queue.back_mut())
            && gesture == same
            && earlier.absorb(edit)
        {
            return;
        }
        self.queue.pop_back_if(|earlier| {
            matches!(
                (earlier, &action),
                (Action::GoTo(_), Action::GoTo(_)) | (Action::StepBack, Action::StepBack)
            )
        });
        self.queue.push_back(action);
    }

    /// Whether `action` must wait for the batch to end, which would otherwise undo it or not heed it.
    fn needs_world(&self, action: &Action) -> bool {
        match action {
            Action::Edit(_)
            | Action::Adjust(..)
            | Action::Undo
            | Action::Redo
            | Action::Step
            | Action::StepBack
            | Action::GoTo(_)
            | Action::ToggleSpaceTime
            | Action::ToggleSurface
            | Action::SetHistoryBudget(_)
            | Action::PlayTo(_) => true,
            Action::SetAppearance(look) => look.needs_ages() != self.scene.appearance.needs_ages(),
            _ => false,
        }
    }

    pub(super) fn work_through_queue(&mut self) {
        while let Some(action) = self.queue.front() {
            let is_stroke = matches!(action, Action::Adjust(Edit::Draw(_), _));
            match &self.job {
                Some(Job::Editing { .. }) => return,
                None if is_stroke && self.has_just_edited && self.owed >= 1.0 => return,
                Some(Job::Stepping(batch @ Batch { sought: Some(_), .. })) => {
                    // Only an undo or a load is worth giving up a seek for.
                    if let Some(Action::Undo | Action::Edit(Edit::Load(_) | Edit::Restart)) =
                        self.queue.iter().find(|action| self.needs_world(action))
                    {
                        batch.stop();
                    }
                    return;
                }
                Some(Job::Stepping(batch)) if self.needs_world(action) => return batch.stop(),
                _ => self.queue.pop_front().into_iter().for_each(|action| self.act(action)),
            }
        }
    }

    fn act(&mut self, action: Action) {
        let rate = self.scene.speed.rate();
        match action {
            Action::TogglePlay => self.set_playing(!self.is_playing),
            Action::Step => {
                self.set_playing(false);
                self.step(1);
            }
            Action::StepBack => self.go_to(self.scene.now.world.generation().saturating_sub(1)),
            Action::GoTo(generation) => self.go_to(generation),
            Action::SetHistoryBudget(budget) => {
                self.budget = budget;
                let (share, now) = (self.share_of_budget(), self.scene.now.world.generation());
                self.scene.timelines().for_each(|timeline| timeline.thin(now, share));
                self.reports.extend(self.shortfall().map(Report::Note));
            }
            Action::ToggleSpaceTime if self.scene.shows_past() => self.scene.now.past = None,
            Action::ToggleSpaceTime if self.scene.can_show_past() => {
                self.start(Course::Seek(self.scene.now.world.generation()), true)
            }
            Action::PlayTo(goal) => {
                self.goal = Some(goal).filter(|&goal| !self.scene.has_reached(goal));
                self.set_playing(self.goal.is_some());
            }
            Action::SetSpeed(speed) => self.set_speed(speed.rate()),
            Action::Faster => {
                self.set_speed(SPEEDS.into_iter().find(|&faster| faster > rate).unwrap_or(rate))
            }
            Action::Slower => {
                self.set_speed(SPEEDS.into_iter().rfind(|&slower| slower < rate).unwrap_or(rate))
            }
            Action::Edit(edit) if edit.is_load() => {
                self.edit(Cause::Load, |draft| draft.apply(edit))
            }
            Action::Edit(edit) => self.edit(Cause::Edit(None), |draft| draft.apply(edit)),
            Action::Adjust(edit, gesture) => self.adjust(edit, gesture),
            Action::Undo => self.travel(History::undo),
            Action::Redo => self.travel(History::redo),
            Action::SetAppearance(appearance) => {
                self.scene.appearance = appearance;
                self.scene.note_edit();
            }
            Action::ToggleSurface if self.scene.has_surface() => {
                self.scene.appearance.surface ^= true;
                self.scene.now.past = None;
            }
            Action::SetEnding(ending) => {
                self.scene.ending = ending;
                self.scene.note_edit();
            }
            Action::SetRestartOnChange(restarts) => self.restarts_on_change = restarts,
            Action::KeepWatching => self.scene.is_fate_dismissed = true,
            Action::Saved { path, edits } => {
                let is_of_it =
                    |scene: &&mut Scene| matches!(&scene.source, Source::File(own) if *own == path);
                self.history.scenes().filter(is_of_it).for_each(|scene| scene.saved_edits = edits);
                (self.scene.source, self.scene.overrides) =
                    (Source::File(path), Overrides::default());
                self.scene.saved_edits = edits;
            }
            _ => {}
        }
    }

    fn go_to(&mut self, generation: u64) {
        self.set_playing(false);
        self.reports.extend(self.shortfall().map(Report::Note));
        let (first, last) = self.scene.now.timeline.span().into_inner();
        self.goal = None;
        self.start(Course::Seek(generation.clamp(first, last)), self.scene.shows_past());
    }

    fn set_speed(&mut self, rate: f32) {
        self.scene.speed = Speed::per_second(rate);
        self.set_playing(self.is_playing);
    }

    /// Undoes or redoes, and pauses there.
    fn travel(&mut self, direction: fn(&mut History, &mut Scene) -> bool) {
        if direction(&mut self.history, &mut self.scene) {
            self.goal = None;
            self.set_playing(false);
        }
    }

    fn adjust(&mut self, edit: Edit, gesture: Gesture) {
        // While the world stands still, a slider acts on the cells that it began with, so that
        // passing through fewer states on the way to more erases nothing.
        let is_of_rule = matches!(edit, Edit::Rule(_));
        if mem::replace(&mut self.last_adjusted_rule, is_of_rule) != is_of_rule {
            self.history.end_gesture();
        }
        let at = |scene: &Scene| (scene.staging, scene.now.world.generation());
        let began_with = (self.history.before(gesture))
            .filter(|before| is_of_rule && !self.is_playing && at(before) == at(&self.scene))
            .map(|before| before.now.clone());
        self.edit(Cause::Edit(Some(gesture)), |mut draft| {
            if let Some(mut before) = began_with {
                draft.scene.now.timeline.unmark_since(&before.timeline);
                before.timeline = draft.scene.now.timeline.clone();
                draft.scene.now = before;
            }
            draft.apply(edit)
        });
    }

    pub(super) fn edit(
        &mut self,
        cause: Cause,
        change: impl FnOnce(Draft) -> Result<Draft, Report> + Send + 'static,
    ) {
        let mut draft = Draft::new(self.scene.clone(), self.limits, self.budget);
        (draft.restarts_on_change, draft.is_playing) = (self.restarts_on_change, self.is_playing);
        self.job = Some(Job::Editing {
            began: Instant::now(),
            task: AsyncComputeTaskPool::get().spawn(async move { change(draft) }),
            cause,
        });
    }
}
