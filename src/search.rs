//! Searches that run in the background: for rules, and for where a creature can live.

use std::{
    pin::{Pin, pin},
    sync::{
        Arc, Mutex,
        atomic::{AtomicU64, Ordering},
    },
    task::{Context, Poll, Waker},
    time::Duration,
};

use bevy::math::IVec2;
use cellarium_engine::{Creature, Discovery, Law, MemoryLimit, Specimen, Stepper};
use cellarium_formats::Pattern;
use cellarium_session::job::{Job, lock, yield_now};

use crate::platform::{self, SteppingThreads};

/// The candidates that one search tries.
pub(crate) const CANDIDATES: u64 = 6000;
/// How long a search runs between yields. Changing threads for each generation would slow it.
const SLICE: Duration = Duration::from_millis(2);

/// A name for the file of a found `pattern`, without its extension, that is safe on any system.
pub(crate) fn file_stem(pattern: &Pattern) -> String {
    let safe = |mark: char| match mark {
        '/' => '_',
        ',' => '+',
        _ if mark.is_ascii_alphanumeric() => mark,
        _ => '-',
    };
    pattern.name.chars().take(150).map(safe).collect()
}

/// Polls `work`, which yields but never waits, for one slice.
fn run_slice<T>(mut work: Pin<&mut impl Future<Output = T>>) -> Poll<T> {
    let began = platform::now();
    loop {
        let progress = work.as_mut().poll(&mut Context::from_waker(Waker::noop()));
        if progress.is_ready() || platform::now() - began >= SLICE {
            return progress;
        }
    }
}

/// Starts `work`, which yields but never waits. On a thread of its own, its steps don't wait behind those of the running world.
pub(crate) fn aside<T: Send + 'static>(
    work: impl Future<Output = T> + Send + 'static,
) -> Job<T, ()> {
    platform::start(async move |worker| {
        let (thread, mut work) = (SteppingThreads::new(1)?, pin!(work));
        loop {
            if let Poll::Ready(outcome) = thread.run(|| run_slice(work.as_mut())) {
                return Ok(outcome);
            }
            worker.report(())?;
            yield_now().await;
        }
    })
}

/// A search in the background, which leaves a core for the window. Dropping it cancels it.
pub(crate) struct RuleSearch {
    _jobs: Vec<Job<(), ()>>,
    /// What became of each candidate that has not been collected.
    verdicts: Arc<Mutex<Vec<Option<Specimen>>>>,
    tried: u64,
}

impl RuleSearch {
    pub(crate) fn start(discovery: &Discovery) -> Self {
        let (next, verdicts) = (Arc::new(AtomicU64::new(0)), Arc::<Mutex<Vec<_>>>::default());
        let job = |_| {
            let (discovery, next, verdicts) = (discovery.clone(), next.clone(), verdicts.clone());
            aside(async move {
                while let number @ ..CANDIDATES = next.fetch_add(1, Ordering::Relaxed) {
                    let verdict = discovery.try_candidate(number).await;
                    lock(&verdicts).push(verdict);
                }
            })
        };
        Self { _jobs: (1..platform::cores().max(2)).map(job).collect(), verdicts, tried: 0 }
    }

    /// What has been found since it was last asked.
    pub(crate) fn collect(&mut self) -> Vec<Specimen> {
        lock(&self.verdicts).drain(..).inspect(|_| self.tried += 1).flatten().collect()
    }

    pub(crate) fn tried(&self) -> u64 {
        self.tried
    }
}

/// Tries the start of a continuous pattern under a grid of laws, outwards from the middle for as far as it lives.
pub(crate) struct Survey {
    job: Option<Job<(), ()>>,
    /// The places that have been tried, and whether it lived there.
    verdicts: Arc<Mutex<Vec<(IVec2, bool)>>>,
}

impl Survey {
    /// Each place is within this of the middle, which is at 0.
    pub(crate) const REACH: IVec2 = IVec2::new(9, 5);

    pub(crate) fn start(pattern: Pattern, law_at: impl Fn(IVec2) -> Law + Send + 'static) -> Self {
        let verdicts = Arc::<Mutex<Vec<_>>>::default();
        let found = verdicts.clone();
        let job = aside(async move {
            let start = pattern.universe(MemoryLimit::DEFAULT).ok();
            let Some(creature) = start.as_ref().and_then(Creature::of) else { return };
            let mut stepper = Stepper::default();
            let creature = creature.quickened(&mut stepper).await;
            // The middle itself may be just outside where it lives.
            let (mut places, mut tried) = (vec![IVec2::ZERO], 0);
            while let Some(&place) = places.get(tried) {
                let lives = creature.under(law_at(place), &mut stepper).await.is_some();
                lock(&found).push((place, lives));
                tried += 1;
                let around = (0..9).map(|at| place + IVec2::new(at % 3, at / 3) - 1);
                for next in around.filter(|_| lives || place.abs().max_element() <= 1) {
                    let is_new = next.abs().cmple(Self::REACH).all() && !places.contains(&next);
                    places.extend(is_new.then_some(next));
                }
            }
        });
        Self { job: Some(job), verdicts }
    }

    pub(crate) fn is_under_way(&mut self) -> bool {
        Job::finish(&mut self.job);
        self.job.is_some()
    }

    pub(crate) fn verdicts(&self) -> Vec<(IVec2, bool)> {
        lock(&self.verdicts).clone()
    }
}
