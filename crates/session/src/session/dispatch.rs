//! Takes the commands in turn, and does what each asks.

use std::{mem, time::Duration};

use cellarium_formats::Speed;

use super::{Activity, Cause, Session};
use crate::{
    Command, Edit, Gesture, Goal, Report, SPEEDS, Scene, Work,
    batch::{Batch, Plan},
    edit::Draft,
    history::{History, Restored},
    job::{Job, lock},
    scene::Presentation,
    speeds_of,
};

impl Session {
    pub fn enqueue(&mut self, command: Command) {
        // In the queue, one would wait for the very edit that it gives up, and the other pour on meanwhile.
        if matches!(command, Command::CancelEdit | Command::HoldSpout(_)) {
            return self.act(command);
        }
        // A drag can outrun a large world.
        if let (Command::Adjust(edit, gesture), Some(Command::Adjust(earlier, same))) =
            (&command, self.queue.back_mut())
            && gesture == same
            && earlier.absorb(edit)
        {
            return;
        }
        // Of two seeks of one kind in a row, only the later is made.
        if let Command::GoTo(_) | Command::StepBack = command {
            self.queue.pop_back_if(|last| mem::discriminant(last) == mem::discriminant(&command));
        }
        self.queue.push_back(command);
    }

    /// Stops a slow seek or leap, or drops the edit's job. A search stops at once, but a read or a parse runs on and is ignored.
    fn cancel_slow_edit(&mut self) {
        if self.delay().is_some() && matches!(self.activity, Some(Activity::Stepping(_))) {
            self.set_playing(false);
        } else if self.delay().is_some() {
            self.activity = None;
            // Otherwise an automatic restart would begin again at once.
            self.scene.is_fate_dismissed |= self.will_replay();
        }
    }

    /// Whether `command` must wait for the batch to end, whose result would otherwise overwrite or ignore it.
    fn needs_world(&self, command: &Command) -> bool {
        match command {
            Command::Edit(_)
            | Command::Adjust(..)
            | Command::ConfirmLoad(_)
            | Command::Undo
            | Command::Redo
            | Command::Step
            | Command::StepBack
            | Command::GoTo(_)
            | Command::RunTo(_)
            | Command::ToggleSpaceTime
            | Command::ToggleSurface
            | Command::SetHistoryBudget(_)
            | Command::SetDevice(_)
            | Command::PlayTo(_) => true,
            Command::SetAppearance(look, _) => {
                look.needs_ages() != self.scene.appearance.needs_ages()
            }
            Command::TogglePlay
            | Command::SetSpeed(_)
            | Command::Faster
            | Command::Slower
            | Command::CancelEdit
            | Command::HoldSpout(_)
            | Command::SetEnding(_)
            | Command::SetRestartOnChange(_)
            | Command::KeepWatching => false,
        }
    }

    pub(super) fn work_through_queue(&mut self) {
        // A slow load is given up if another pattern has been chosen since.
        let is_load = |command: &Command| matches!(command, Command::Edit(edit) if edit.is_load());
        if matches!(self.activity, Some(Activity::Editing { cause, .. }) if cause.is_load())
            && self.queue.iter().any(is_load)
        {
            self.cancel_slow_edit();
        }
        while let Some(command) = self.queue.front() {
            let is_stroke = matches!(command, Command::Adjust(Edit::Draw(_), _));
            match &self.activity {
                Some(Activity::Editing { .. }) => return,
                None if is_stroke && self.has_just_edited && self.owed >= 1.0 => return,
                Some(Activity::Stepping(batch @ Batch { sought: Some(_), .. })) => {
                    // Only an undo or a load is worth giving up a seek for.
                    if let Some(Command::Undo | Command::Edit(Edit::Load(_) | Edit::Restart)) =
                        self.queue.iter().find(|command| self.needs_world(command))
                    {
                        batch.job.cancel();
                    }
                    return;
                }
                Some(Activity::Stepping(batch)) if self.needs_world(command) => {
                    return batch.job.cancel();
                }
                _ => self.queue.pop_front().into_iter().for_each(|command| self.act(command)),
            }
        }
    }

    fn act(&mut self, command: Command) {
        let rate = self.scene.speed.rate();
        let speeds = || speeds_of(&self.scene.now.world).into_iter();
        let faster = speeds().find(|&speed| speed > rate);
        // From flat out, a power of two would be faster.
        let slower =
            speeds().rfind(|&speed| speed < rate && (rate.is_finite() || SPEEDS.contains(&speed)));
        match command {
            Command::TogglePlay => self.set_playing(!self.is_playing),
            Command::Step => {
                self.set_playing(false);
                self.step(1);
            }
            Command::StepBack => self.go_to(self.scene.now.world.generation().saturating_sub(1)),
            Command::GoTo(generation) => self.go_to(generation),
            Command::RunTo(generation) if generation <= *self.scene.now.timeline.span().end() => {
                self.go_to(generation)
            }
            Command::RunTo(generation) => {
                self.set_playing(true);
                (self.goal, self.is_rushing) = (Some(Goal::Generation(generation)), true);
                self.owed = f64::INFINITY;
            }
            Command::HoldSpout(drawing) => *lock(&self.controls.spout) = drawing,
            Command::SetHistoryBudget(budget) => {
                self.budget = budget;
                let (share, now) = (self.share_of_budget(), self.scene.now.world.generation());
                self.scene.timelines().for_each(|timeline| timeline.thin(now, share));
                self.reports.extend(self.shortfall().map(Report::Note));
            }
            Command::ToggleSpaceTime if self.scene.shows_past() => self.scene.now.past = None,
            Command::ToggleSpaceTime if self.scene.can_show_past() => {
                self.start(Plan::Seek(self.scene.now.world.generation()), true)
            }
            Command::PlayTo(goal) => {
                let goal = Some(goal).filter(|&goal| !self.scene.has_reached(goal));
                self.set_playing(goal.is_some());
                self.goal = goal;
            }
            Command::SetSpeed(speed) => self.set_speed(speed.rate()),
            Command::Faster => self.set_speed(faster.unwrap_or(rate)),
            Command::Slower => self.set_speed(slower.unwrap_or(rate)),
            Command::Edit(edit) | Command::Adjust(edit, _)
                if edit.is_load() && self.has_unkept_work() =>
            {
                self.held_back = Some(edit)
            }
            Command::ConfirmLoad(goes_on) => {
                if let Some(edit) = self.held_back.take().filter(|_| goes_on) {
                    self.make(edit);
                }
            }
            Command::CancelEdit => self.cancel_slow_edit(),
            Command::Edit(edit) => self.make(edit),
            Command::Adjust(edit, gesture) => self.adjust(edit, gesture),
            Command::Undo => self.travel(History::undo),
            Command::Redo => self.travel(History::redo),
            Command::SetAppearance(appearance, gesture) => {
                let look = Presentation { appearance: *appearance, ending: self.scene.ending };
                self.restyle(look, "change of look", gesture)
            }
            Command::ToggleSurface if self.scene.has_surface() => self.toggle_surface(),
            Command::SetEnding(ending) => self.restyle(
                Presentation { ending, ..self.scene.presentation() },
                "change of ending",
                None,
            ),
            Command::ToggleSpaceTime | Command::ToggleSurface => {}
            // New backends give a device that has failed another chance.
            Command::SetDevice(device) => (self.device, self.backends) = (device, Vec::new()),
            Command::SetRestartOnChange(restarts) => self.restarts_on_change = restarts,
            Command::KeepWatching => self.scene.is_fate_dismissed = true,
        }
    }

    fn go_to(&mut self, generation: u64) {
        self.set_playing(false);
        self.reports.extend(self.shortfall().map(Report::Note));
        let (first, last) = self.scene.now.timeline.span().into_inner();
        self.goal = None;
        self.start(Plan::Seek(generation.clamp(first, last)), self.scene.shows_past());
    }

    fn set_speed(&mut self, rate: f32) {
        self.scene.speed = Speed::per_second(rate);
        self.set_playing(self.is_playing);
    }

    pub fn has_unkept_work(&self) -> bool {
        self.scene.unsaved_work().is_some_and(|work| self.unkept.contains(&work.id))
    }

    fn restyle(&mut self, look: Presentation, name: &'static str, gesture: Option<Gesture>) {
        if look == self.scene.presentation() {
            return;
        }
        self.history.record_look(&self.scene, name, gesture);
        let earlier = self.scene.unsaved_work().cloned();
        self.scene.replace_presentation(look);
        self.scene.note_edit();
        self.scene.work = Some(Work::restyled(&self.scene, earlier.as_deref()).into());
        self.announce_work(None);
    }

    /// Like moving the camera, this is not unsaved work by itself, but it is kept with any such work.
    fn toggle_surface(&mut self) {
        let (mut look, name) = (self.scene.presentation(), "change of view");
        look.appearance.surface ^= true;
        if self.scene.unsaved_work().is_some() {
            self.restyle(look, name, None);
        } else {
            self.history.record_look(&self.scene, name, None);
            self.scene.replace_presentation(look);
        }
    }

    /// Undoes or redoes, and pauses there unless only the look changes.
    fn travel(&mut self, direction: fn(&mut History, &mut Scene) -> Option<Restored>) {
        let left = self.scene.unsaved_work().cloned();
        if direction(&mut self.history, &mut self.scene) == Some(Restored::Scene) {
            self.goal = None;
            self.set_playing(false);
        }
        self.announce_work(left.as_ref());
        // A work that is wholly undone stays on the shelf, as it was before any of it was undone.
        let in_hand = self.scene.work.as_ref().map(|work| work.id);
        if let Some(left) = left.filter(|left| Some(left.id) != in_hand && !left.is_as_opened) {
            self.changed_works.extend(self.history.furthest_redo(left.id).cloned());
        }
    }

    fn make(&mut self, edit: Edit) {
        let unopened = match &edit {
            Edit::Load(source) => self.unopened.replace(source.clone()),
            _ => None,
        };
        self.edit(Cause::of(&edit, None), async |mut draft| {
            draft.unopened = unopened;
            draft.apply(edit).await
        })
    }

    fn adjust(&mut self, edit: Edit, gesture: Gesture) {
        let is_of_rule = matches!(edit, Edit::Rule(_));
        if mem::replace(&mut self.last_adjusted_rule, is_of_rule) != is_of_rule {
            self.history.end_gesture();
        }
        // A slider acts on the start that it began with, and while the world stands still on those
        // cells too, so that passing through fewer states on the way to more erases nothing.
        let before = self.history.before(gesture);
        let continues_gesture = before.is_some();
        let before = before.filter(|before| is_of_rule && before.framing == self.scene.framing);
        let start = before.map(Scene::start);
        let stands_still = |before: &&Scene| {
            !self.is_playing && before.now.world.generation() == self.scene.now.world.generation()
        };
        let cells = before.filter(stands_still).map(|before| before.now.clone());
        self.edit(Cause::of(&edit, Some(gesture)), async move |mut draft| {
            (draft.start_before_drag, draft.impact.continues_gesture) = (start, continues_gesture);
            if let Some(mut before) = cells {
                draft.scene.now.timeline.unmark_since(&before.timeline);
                before.timeline = draft.scene.now.timeline.clone();
                draft.scene.now = before;
            }
            draft.apply(edit).await
        });
    }

    pub(super) fn edit(
        &mut self,
        cause: Cause,
        change: impl AsyncFnOnce(Draft) -> Result<Draft, Report> + Send + 'static,
    ) {
        let mut draft = Draft::new(self.host, self.scene.clone(), self.limits, self.budget);
        draft.restarts_on_change = self.restarts_on_change;
        draft.impact.is_playing = self.is_playing;
        let job = Job::start(self.host, async |worker| worker.until_cancelled(change(draft)).await);
        self.activity = Some(Activity::Editing { job, cause, waited: Duration::ZERO });
    }
}
