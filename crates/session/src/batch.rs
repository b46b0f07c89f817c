//! Generations being stepped in the background.

use std::sync::{
    Arc, Mutex,
    atomic::{AtomicBool, Ordering},
};

use crate::{
    Backend, Goal, Host, Problem, Scene,
    job::{Job, Worker, lock, yield_now},
    scene::Trajectory,
    stepping::{StepOptions, Stepping},
    timeline::Start,
    tools::Drawing,
};

/// The longest leap of a world that plays flat out.
const FLAT_OUT_LEAP: u64 = 256;

/// One for each run of a scene. They are lent to each batch, and keep their memory from one to the next.
pub(crate) type Backends = Vec<Backend>;

/// What a batch sees change while it plays.
#[derive(Default)]
pub(crate) struct Controls {
    /// What is poured before each generation.
    pub(crate) spout: Mutex<Option<Drawing>>,
    /// Whether something in the window reads the cells, so that each snapshot must bring them.
    pub(crate) wants_cells: AtomicBool,
}

/// What a batch hands back.
#[derive(Default)]
pub(crate) struct Finish {
    pub(crate) backends: Backends,
    pub(crate) last: Vec<Trajectory>,
    /// Why the world can go no further.
    pub(crate) stop: Option<Problem>,
}

/// A job that steps a scene's worlds together, and shows its progress at most once a frame.
pub(crate) struct Batch {
    /// Cancelling it ends the batch after the current generation.
    pub(crate) job: Job<Finish, Vec<Trajectory>>,
    /// The generation that it is going to, if it is not just playing.
    pub(crate) sought: Option<u64>,
}

/// What a batch is to do.
pub(crate) enum Plan {
    /// So many generations, of which at least one is stepped however soon it is stopped.
    Play(u64, Option<Goal>, Arc<Controls>),
    /// To a generation of the timeline, with nothing shown on the way.
    Seek(u64),
}

impl Batch {
    pub(crate) fn start(
        host: &'static dyn Host,
        mut backends: Backends,
        scene: &Scene,
        plan: Plan,
        options: StepOptions,
    ) -> Self {
        let (from, start) = (scene.cloned_runs(), scene.start());
        let sought = if let Plan::Seek(goal) = plan { Some(goal) } else { None };
        backends.resize_with(from.len(), || Backend::new(host));
        let job = Job::start(host, async move |worker| {
            let (last, outcome) = match plan {
                Plan::Play(generations, goal, controls) => {
                    let mut runs = Vec::new();
                    for (run, backend) in from.into_iter().zip(&mut backends) {
                        runs.push(Stepping::from(run, backend, options).await);
                    }
                    let outcome =
                        play(&mut runs, generations, goal, (&controls, &start), worker).await;
                    (snapshots(&mut runs, &controls).await, outcome)
                }
                Plan::Seek(goal) => {
                    match seek(from, &mut backends, goal, options, |_| !worker.is_cancelled()).await
                    {
                        Ok(last) => (last, Ok(())),
                        Err(cause) => (Vec::new(), Err(cause)),
                    }
                }
            };
            Ok(Finish { backends, last, stop: outcome.err() })
        });
        Self { job, sought }
    }

    /// How the batch ended, once it has.
    pub(crate) fn finish(&self) -> Option<Finish> {
        let failed = |cause| Finish { stop: Some(cause), ..Finish::default() };
        self.job.take_outcome().map(|outcome| outcome.unwrap_or_else(failed))
    }
}

async fn snapshots(runs: &mut [Stepping<'_>], controls: &Controls) -> Vec<Trajectory> {
    let mut snapshots = Vec::new();
    for run in runs {
        snapshots.push(run.snapshot(controls.wants_cells.load(Ordering::Relaxed)).await);
    }
    snapshots
}

async fn play(
    runs: &mut [Stepping<'_>],
    mut left: u64,
    goal: Option<Goal>,
    (controls, start): (&Controls, &Start),
    worker: &Worker<Vec<Trajectory>>,
) -> Result<(), Problem> {
    // Leaps would take a world to the end of space in seconds, or past the cycle that is awaited.
    let longest = match goal {
        _ if !runs.iter().all(Stepping::can_leap) => u64::MAX,
        Some(Goal::SettledBy(_)) => 1,
        None if left == u64::MAX => FLAT_OUT_LEAP,
        _ => u64::MAX,
    };
    for run in &mut *runs {
        let to_goal = goal.map_or(left, |goal| goal.latest().saturating_sub(run.generation()));
        run.expect(left.min(to_goal).min(longest));
    }
    // The first run sets the pace, and the others catch up with it.
    while let [first, others @ ..] = runs {
        let poured = lock(&controls.spout).clone().filter(|_| others.is_empty());
        if let Some(drawing) = poured {
            first.pour(drawing, start).await;
        }
        let to_goal = goal.map_or(left, |goal| goal.latest().saturating_sub(first.generation()));
        left -= first.advance(left.min(to_goal.max(1)).min(longest)).await?;
        for other in others {
            while let behind @ 1.. = first.generation().saturating_sub(other.generation()) {
                other.advance(behind).await?;
            }
        }
        let progress = runs.iter().map(|run| (run.generation(), run.cycle()));
        if left == 0 || goal.is_some_and(|goal| goal.is_reached(progress)) || worker.is_cancelled()
        {
            break;
        }
        if worker.is_awaited() {
            let _ = worker.report(snapshots(runs, controls).await);
        }
        yield_now().await;
    }
    Ok(())
}

/// Steps each run to `goal`. `goes_on` is given each generation, and if it says no, no runs are returned.
pub(crate) async fn seek(
    from: Vec<Trajectory>,
    backends: &mut Backends,
    goal: u64,
    options: StepOptions,
    mut goes_on: impl FnMut(u64) -> bool,
) -> Result<Vec<Trajectory>, Problem> {
    let mut sought = Vec::new();
    for (run, backend) in from.into_iter().zip(backends) {
        let mut run = Stepping::towards(run, backend, goal, options).await?;
        run.expect(goal.saturating_sub(run.generation()));
        while run.generation() < goal {
            if !goes_on(run.generation()) {
                return Ok(Vec::new());
            }
            run.advance(goal - run.generation()).await?;
            yield_now().await;
        }
        sought.push(run.snapshot(false).await);
    }
    Ok(sought)
}
