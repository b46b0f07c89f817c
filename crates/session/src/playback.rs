//! Takes a copy of a scene to any generation, at whatever pace the caller keeps.

use cellarium_engine::MemoryLimit;

use crate::{
    Backend, Host, Problem, Scene, USUAL_BUDGET,
    batch::{self, Backends},
    stepping::StepOptions,
};

/// Edits on the scene's timeline are made again as their generations go by.
pub struct Playback {
    scene: Scene,
    backends: Backends,
    options: StepOptions,
}

impl Playback {
    pub fn of(host: &'static dyn Host, scene: Scene, memory: MemoryLimit) -> Self {
        let options = StepOptions {
            needs_ages: scene.appearance.needs_ages(),
            shows_past: scene.shows_past(),
            device: scene.device,
            memory,
            // Going only forward, it has no use for keyframes.
            budget: MemoryLimit::from_bytes(0),
        };
        let backends = scene.runs().map(|_| Backend::new(host)).collect();
        Self { scene, backends, options }
    }

    /// Keeps keyframes, so that going back is quick.
    pub fn rewinding(mut self) -> Self {
        self.options.budget = USUAL_BUDGET;
        self
    }

    /// Shows a 2D world as its space-time from the next move on.
    pub fn showing_past(mut self) -> Self {
        self.options.shows_past = self.scene.is_2d();
        self
    }

    /// Builds no space-time, even if the scene shows one.
    pub fn hiding_past(mut self) -> Self {
        self.options.shows_past = false;
        self
    }

    /// The scene at `generation`, or at its first. `report` is given the progress, and cancels by failing.
    pub async fn go_to(
        &mut self,
        generation: u64,
        mut report: impl FnMut(f32) -> Result<(), Problem>,
    ) -> Result<&Scene, Problem> {
        let Self { scene, backends, options } = self;
        let goal = generation.max(*scene.now.timeline.span().start());
        if (goal, options.shows_past) == (scene.now.world.generation(), scene.shows_past()) {
            return Ok(scene);
        }
        let (mut first, mut outcome) = (None, Ok(()));
        let runs = batch::seek(scene.cloned_runs(), backends, goal, *options, |at| {
            let first: u64 = *first.get_or_insert(at);
            outcome = report(at.saturating_sub(first) as f32 / (goal - first) as f32);
            outcome.is_ok()
        })
        .await?;
        outcome?;
        scene.advance_to(runs);
        Ok(scene)
    }
}
