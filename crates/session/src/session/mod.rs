//! The running world. The app grants generations, and jobs step them and apply edits, so a slow
//! world slows only itself.

mod dispatch;

use std::{
    collections::VecDeque,
    mem,
    path::PathBuf,
    sync::{Arc, atomic::Ordering},
    time::Duration,
};

use cellarium_engine::{Fate, MemoryLimit};
use cellarium_formats::{Ending, Overrides};

use crate::{
    Command, DeviceChoice, Edit, Gesture, Goal, Host, Limits, Placement, Problem, Report, Scene,
    Source, USUAL_BUDGET, Work, WorkId,
    batch::{Backends, Batch, Controls, Finish, Plan},
    edit::Draft,
    history::History,
    job::Job,
    scene::Trajectory,
    speeds::POWERS,
    stepping::StepOptions,
};

/// Generations owed for longer than this are dropped, so a slow world never has a backlog.
const MOST_OWED: Duration = Duration::from_millis(250);
/// How long a world that has ended is shown before it starts again by itself.
const LINGER: Duration = Duration::from_secs(3);
/// How long an edit may take before the window says that it is at work.
const PATIENCE: Duration = Duration::from_millis(600);

/// A file that the scene has been saved to.
pub struct Saved {
    pub path: PathBuf,
    /// The last edit that the file holds, unless it leaves out a drawing that is in view.
    pub edits: Option<u64>,
    /// Tells the scene from one that was loaded while its dialog was open.
    pub framing: u64,
}

/// The one job at work on the world.
enum Activity {
    Stepping(Batch),
    Editing { job: Job<Result<Draft, Report>>, cause: Cause, waited: Duration },
}

/// Why a scene is being changed.
#[derive(Clone, Copy)]
enum Cause {
    Edit {
        name: &'static str,
        gesture: Option<Gesture>,
        is_load: bool,
    },
    /// It ended, and starts again by itself.
    Ending,
}

impl Cause {
    fn of(edit: &Edit, gesture: Option<Gesture>) -> Self {
        Self::Edit { name: edit.name(), gesture, is_load: edit.is_load() }
    }

    fn is_load(self) -> bool {
        matches!(self, Self::Edit { is_load: true, .. })
    }
}

/// The scene, and the commands waiting their turn.
pub struct Session {
    host: &'static dyn Host,
    scene: Scene,
    history: History,
    limits: Limits,
    /// What the timelines may take between them.
    budget: MemoryLimit,
    is_playing: bool,
    goal: Option<Goal>,
    /// Whether it goes to that goal as fast as it can.
    is_rushing: bool,
    controls: Arc<Controls>,
    device: DeviceChoice,
    /// Brings the scene's cells from a graphics device.
    fetching: Option<Job<()>>,
    restarts_on_change: bool,
    /// Generations granted and not yet begun.
    owed: f64,
    /// How long the world has played on since it ended.
    lingered: Duration,
    /// How long a seek or a leap has gone on with nothing to show.
    stalled: Duration,
    queue: VecDeque<Command>,
    activity: Option<Activity>,
    /// Whether the last job was an edit, so that a long stroke of the brush takes turns with stepping.
    has_just_edited: bool,
    /// Whether the last adjustment was of the rule. A gesture that mixes rule changes with other edits is split.
    last_adjusted_rule: bool,
    backends: Backends,
    reports: Vec<Report>,
    changed_works: Vec<Arc<Work>>,
    /// The works that the shelf has failed to keep.
    unkept: Vec<WorkId>,
    /// A load that would lose such work, and waits for the user to confirm it.
    held_back: Option<Edit>,
    /// What was last to be opened, until it has been. It may be waiting for its rule's file.
    unopened: Option<Source>,
    /// A save to record once no edit is running, since an edit's copy of the scene would lose it.
    saved: Option<Saved>,
}

impl Session {
    /// Opens `source`, ready to play.
    pub fn open(
        host: &'static dyn Host,
        source: Source,
        overrides: Overrides,
        limits: Limits,
    ) -> Result<Self, Problem> {
        let opened = source.open(host, &overrides, limits)?;
        let notices: Vec<_> = opened.notices.iter().map(ToString::to_string).collect();
        let scene = Scene::new(source, overrides, opened);
        let mut draft = Draft::new(host, scene, limits, USUAL_BUDGET);
        draft.arrive();
        draft.slow_if_flashing();
        Ok(Self {
            is_playing: draft.plays == Some(true),
            reports: notices.into_iter().chain(draft.notes).map(Report::Note).collect(),
            host,
            scene: draft.scene,
            history: History::default(),
            limits,
            budget: USUAL_BUDGET,
            goal: None,
            is_rushing: false,
            controls: Arc::default(),
            device: DeviceChoice::default(),
            fetching: None,
            restarts_on_change: false,
            has_just_edited: false,
            last_adjusted_rule: false,
            owed: 0.0,
            lingered: Duration::ZERO,
            stalled: Duration::ZERO,
            queue: VecDeque::new(),
            activity: None,
            backends: Vec::new(),
            changed_works: Vec::new(),
            unkept: Vec::new(),
            held_back: None,
            unopened: None,
            saved: None,
        })
    }

    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    pub fn limits(&self) -> Limits {
        self.limits
    }

    pub fn device(&self) -> DeviceChoice {
        self.device
    }

    pub fn budget(&self) -> MemoryLimit {
        self.budget
    }

    /// The generation that it is on its way to, if it is going along its timeline.
    pub fn sought(&self) -> Option<u64> {
        match (self.queue.back(), &self.activity) {
            (Some(&Command::GoTo(generation)), _) => Some(generation),
            (_, Some(Activity::Stepping(batch))) => batch.sought,
            _ => None,
        }
    }

    /// A warning, if the history budget is too small for this run.
    pub fn shortfall(&self) -> Option<String> {
        self.scene.now.timeline.shortfall(&self.scene.now.world, self.share_of_budget())
    }

    fn share_of_budget(&self) -> MemoryLimit {
        MemoryLimit::from_bytes(self.budget.bytes() / self.scene.runs().count() as u64)
    }

    pub fn is_playing(&self) -> bool {
        self.is_playing
    }

    /// Whether it will pause by itself at some [`Goal`].
    pub fn has_goal(&self) -> bool {
        self.goal.is_some()
    }

    /// The generation that it is going to as fast as it can.
    pub fn rushing_to(&self) -> Option<u64> {
        self.goal.filter(|_| self.is_rushing).map(Goal::latest)
    }

    pub fn restarts_on_change(&self) -> bool {
        self.restarts_on_change
    }

    /// The name of the change that Undo would take back.
    pub fn next_undo(&self) -> Option<&'static str> {
        self.history.next_undo()
    }

    pub fn next_redo(&self) -> Option<&'static str> {
        self.history.next_redo()
    }

    /// Sets the works that could not be kept. A load asks before it replaces one of them.
    pub fn set_unkept(&mut self, works: Vec<WorkId>) {
        self.unkept = works;
    }

    /// Whether a load is waiting for [`Command::ConfirmLoad`].
    pub fn is_asking_to_leave(&self) -> bool {
        self.held_back.is_some()
    }

    /// Gives up whatever is slow, so that the edits that wait behind it are made before the window closes.
    pub fn hurry(&mut self) {
        match &self.activity {
            Some(Activity::Stepping(batch)) => batch.job.cancel(),
            Some(Activity::Editing { cause, .. }) if cause.is_load() || self.delay().is_some() => {
                self.activity = None
            }
            _ => {}
        }
    }

    /// Whether every command and every granted generation is done.
    pub fn is_idle(&self) -> bool {
        self.activity.is_none()
            && self.queue.is_empty()
            && self.owed < 1.0
            && self.fetching.is_none()
    }

    /// Whether an edit is on its way to the scene.
    pub fn is_editing(&self) -> bool {
        !self.queue.is_empty() || matches!(self.activity, Some(Activity::Editing { .. }))
    }

    /// What to say while an edit, a seek or a leap keeps the person waiting.
    pub fn delay(&self) -> Option<&'static str> {
        match self.activity {
            Some(Activity::Editing { cause, waited, .. }) if waited > PATIENCE => {
                Some(if cause.is_load() { "Opening…" } else { "Working…" })
            }
            Some(Activity::Stepping(_)) if self.stalled > PATIENCE => Some("Working…"),
            _ => None,
        }
    }

    /// Whether the world has ended, and is about to start again by itself. One that an edit killed
    /// would only die again.
    pub fn will_replay(&self) -> bool {
        let is_hopeless = self.scene.fate == Some(Fate::Died) && self.scene.is_edited();
        self.is_playing
            && self.scene.ending == Ending::Reseed
            && self.scene.fate_to_announce().is_some()
            && !is_hopeless
    }

    /// Grants the generations for `delta` of playing.
    pub fn tick(&mut self, delta: Duration) {
        if let Some(Activity::Editing { waited, .. }) = &mut self.activity {
            *waited += delta;
        }
        // A rush has a line of progress instead.
        let is_leaping = self.scene.now.leap_done > 0 && !self.is_rushing;
        self.stalled = match &self.activity {
            Some(Activity::Stepping(batch)) if batch.sought.is_some() || is_leaping => {
                self.stalled + delta
            }
            _ => Duration::ZERO,
        };
        if self.is_playing {
            let is_rushing = self.rushing_to().is_some();
            let rate = if is_rushing { f64::INFINITY } else { self.scene.speed.rate().into() };
            self.owed =
                (self.owed + rate * delta.as_secs_f64()).min(1.0 + rate * MOST_OWED.as_secs_f64());
        }
        self.lingered = if self.will_replay() { self.lingered + delta } else { Duration::ZERO };
    }

    /// Takes in what has been done in the background, and begins what is next. Call it once a frame.
    pub fn update(&mut self) {
        let is_asked = self.scene.runs().filter(|(now, _)| now.world.was_asked_for()).count() > 0;
        self.controls.wants_cells.store(is_asked, Ordering::Relaxed);
        self.collect();
        self.note_save();
        self.work_through_queue();
        self.start_stepping();
        self.scene.device = self.device;
        // At rest the device has time to spare, and any tool may be taken up next.
        self.fetch_if(is_asked || (!self.is_playing && self.activity.is_none()));
    }

    fn fetch_if(&mut self, is_wanted: bool) {
        Job::finish(&mut self.fetching);
        let is_absent = self.scene.runs().any(|(now, _)| !now.world.is_at_hand());
        if is_wanted && is_absent && self.fetching.is_none() {
            let scene = self.scene.clone();
            self.fetching = Some(Job::start(self.host, async move |worker| {
                worker.until_cancelled(scene.fetch()).await
            }));
        }
    }

    pub fn take_reports(&mut self) -> Vec<Report> {
        mem::take(&mut self.reports)
    }

    /// The works that the shelf should now hold, each under its id.
    pub fn take_changed_works(&mut self) -> Vec<Arc<Work>> {
        mem::take(&mut self.changed_works)
    }

    pub fn mark_saved(&mut self, saved: Saved) {
        self.saved = Some(saved);
        self.note_save();
    }

    fn note_save(&mut self) {
        let is_editing = matches!(self.activity, Some(Activity::Editing { .. }));
        let Some(Saved { path, edits, framing }) = self.saved.take_if(|_| !is_editing) else {
            return;
        };
        if framing != self.scene.framing {
            return;
        }
        // A file that leaves something out matches no edit, so it gets an id of its own.
        let edits = edits.unwrap_or_else(rand::random);
        let earlier = self.history.scenes().filter(|scene| scene.file() == Some(&path));
        earlier.for_each(|scene| scene.saved_edits = edits);
        (self.scene.source, self.scene.overrides) = (Source::File(path), Overrides::default());
        self.scene.saved_edits = edits;
    }

    /// Takes in whatever the job has finished.
    fn collect(&mut self) {
        match &mut self.activity {
            Some(Activity::Stepping(batch)) => {
                if let Some(Finish { backends, last, stop }) = batch.finish() {
                    (self.backends, self.activity) = (backends, None);
                    self.show(last);
                    if let Some(cause) = stop {
                        self.set_playing(false);
                        let generation = self.scene.now.world.generation();
                        let failure = format!("stopped at generation {generation}: {cause}");
                        self.reports.push(Report::Failure(failure));
                    }
                } else if let Some(progress) = batch.job.take_progress() {
                    self.show(progress);
                }
            }
            Some(Activity::Editing { job, cause, .. }) => {
                let (cause, Some(outcome)) = (*cause, job.take_outcome()) else { return };
                (self.activity, self.has_just_edited) = (None, true);
                match outcome.unwrap_or_else(|problem| Err(problem.into())) {
                    Ok(draft) => self.accept(draft, cause),
                    Err(report) => {
                        self.scene.is_fate_dismissed |= matches!(cause, Cause::Ending);
                        self.reports.push(report);
                    }
                }
            }
            None => {}
        }
    }

    fn show(&mut self, later: Vec<Trajectory>) {
        let had_ended = self.scene.fate.is_some();
        let (placed, generation) =
            (self.scene.now.placement.clone(), self.scene.now.world.generation());
        self.scene.advance_to(later);
        if self.scene.now.world.generation() != generation {
            self.stalled = Duration::ZERO;
        }
        if let failure @ Placement::Failed(_) = &self.scene.now.placement
            && *failure != placed
        {
            self.reports.push(Report::Note(failure.to_string()));
        }
        // Whoever set the goal will say what became of the world.
        self.scene.is_fate_dismissed |= self.goal.is_some();
        if self.goal.take_if(|goal| self.scene.has_reached(*goal)).is_some() {
            self.set_playing(false);
        }
        let has_just_ended = !had_ended && self.scene.fate.is_some();
        if has_just_ended && self.scene.ending == Ending::Pause && !self.is_rushing {
            self.set_playing(false);
        }
    }

    fn accept(&mut self, draft: Draft, cause: Cause) {
        let fell_short = self.shortfall();
        let before = mem::replace(&mut self.scene, draft.scene);
        self.announce_work(before.unsaved_work());
        match cause {
            Cause::Edit { name, gesture, is_load } => {
                self.history.record(before, name, gesture);
                self.unopened.take_if(|_| is_load);
                // What was found out about the devices was for another world.
                self.backends.retain(|_| !is_load);
                self.reports.push(if is_load { Report::Loaded } else { Report::Edited });
            }
            Cause::Ending => self.history.record_replay(before),
        }
        self.reports.extend(draft.notes.into_iter().map(Report::Note));
        if self.is_rushing {
            self.set_playing(false);
        }
        self.goal = None;
        let is_news = fell_short.is_none() || cause.is_load();
        self.reports.extend(self.shortfall().filter(|_| is_news).map(Report::Note));
        if let Some(plays) = draft.plays {
            self.set_playing(plays);
        }
    }

    /// Queues the current unsaved work for the shelf, unless it is still `earlier`.
    fn announce_work(&mut self, earlier: Option<&Arc<Work>>) {
        let is_new = |work: &&Arc<Work>| earlier.is_none_or(|earlier| !Arc::ptr_eq(earlier, work));
        self.changed_works.extend(self.scene.unsaved_work().filter(is_new).cloned());
    }

    /// Also drops what was granted at the old pace.
    fn set_playing(&mut self, is_playing: bool) {
        if mem::take(&mut self.is_rushing) {
            self.goal = None;
        }
        self.is_playing = is_playing;
        self.owed = if is_playing && self.owed.is_finite() { self.owed.fract() } else { 0.0 };
        if let Some(Activity::Stepping(batch)) = &self.activity {
            batch.job.cancel();
        }
    }

    fn start_stepping(&mut self) {
        match &self.activity {
            Some(Activity::Stepping(batch)) if self.lingered >= LINGER => batch.job.cancel(),
            Some(_) => {}
            None if self.lingered >= LINGER && self.will_replay() => {
                self.edit(Cause::Ending, async |draft| Ok(draft.replay().await?))
            }
            None if self.owed >= 1.0 => {
                // An unlimited speed owes infinity, which saturates to a batch that runs until stopped.
                let mut generations = self.owed as u64;
                // HashLife is at its best when every leap is the same power of two.
                if self.owed.is_finite() && self.scene.speed.rate() >= (1 << POWERS.start()) as f32
                {
                    generations = 1 << generations.ilog2();
                }
                self.owed =
                    if self.owed.is_finite() { self.owed - generations as f64 } else { 0.0 };
                self.step(generations);
            }
            None => {}
        }
    }

    fn step(&mut self, generations: u64) {
        self.start(
            Plan::Play(generations, self.goal, self.controls.clone()),
            self.scene.shows_past(),
        );
    }

    fn start(&mut self, plan: Plan, shows_past: bool) {
        let options = StepOptions {
            needs_ages: self.scene.appearance.needs_ages(),
            shows_past,
            device: self.device,
            memory: self.limits.memory,
            budget: self.share_of_budget(),
        };
        let batch =
            Batch::start(self.host, mem::take(&mut self.backends), &self.scene, plan, options);
        (self.activity, self.has_just_edited) = (Some(Activity::Stepping(batch)), false);
        self.stalled = Duration::ZERO;
    }
}
