//! Searches that run in the background: for rules, and for where a creature can live.

use std::{
    collections::HashMap,
    pin::{Pin, pin},
    sync::{
        Arc, Mutex,
        atomic::{AtomicU64, Ordering},
    },
    task::{Context, Poll, Waker},
    time::Duration,
};

use bevy::math::IVec2;
use cellarium_engine::{Creature, Discovery, FormulaRule, Law, MemoryLimit, Specimen, Stepper};
use cellarium_formats::Pattern;
use cellarium_session::{
    job::{Job, lock, yield_now},
    strain_of,
};

use crate::platform::{self, SteppingThreads};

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
    candidates: u64,
}

impl RuleSearch {
    pub(crate) fn start(discovery: &Discovery) -> Self {
        let (next, verdicts) = (Arc::new(AtomicU64::new(0)), Arc::<Mutex<Vec<_>>>::default());
        let job = |_| {
            let (discovery, next, verdicts) = (discovery.clone(), next.clone(), verdicts.clone());
            aside(async move {
                while let number = next.fetch_add(1, Ordering::Relaxed)
                    && number < discovery.candidates()
                {
                    let verdict = discovery.try_candidate(number).await;
                    lock(&verdicts).push(verdict);
                }
            })
        };
        Self {
            _jobs: (1..platform::cores().max(2)).map(job).collect(),
            verdicts,
            tried: 0,
            candidates: discovery.candidates(),
        }
    }

    /// What has been found since it was last asked.
    pub(crate) fn collect(&mut self) -> Vec<Specimen> {
        lock(&self.verdicts).drain(..).inspect(|_| self.tried += 1).flatten().collect()
    }

    /// How many it will have tried in the end.
    pub(crate) fn candidates(&self) -> u64 {
        self.candidates
    }

    pub(crate) fn tried(&self) -> u64 {
        self.tried
    }
}

/// Tries the start of a pattern under a grid of rules.
pub(crate) struct Survey {
    job: Option<Job<(), ()>>,
    /// The places that have been tried, and whether it lived there.
    verdicts: Arc<Mutex<Vec<(IVec2, bool)>>>,
}

impl Survey {
    /// Each place is within this of the middle, which is at 0.
    pub(crate) const REACH: IVec2 = IVec2::new(9, 5);

    /// Tries a formula in every place, outwards from where it is.
    pub(crate) fn of_sliders(
        pattern: Pattern,
        own: IVec2,
        formula_at: impl Fn(IVec2) -> Option<FormulaRule> + Send + 'static,
    ) -> Self {
        let verdicts = Arc::<Mutex<Vec<_>>>::default();
        let found = verdicts.clone();
        let job = aside(async move {
            let (Some(strain), mut stepper) = (strain_of(&pattern), Stepper::default()) else {
                return;
            };
            let IVec2 { x, y } = Self::REACH;
            let mut places: Vec<_> =
                (-y..=y).flat_map(|y| (-x..=x).map(move |x| IVec2 { x, y })).collect();
            places.sort_by_key(|place| place.distance_squared(own));
            // A slider with few steps is the same in several places.
            let mut tried = HashMap::new();
            for (place, formula) in
                places.into_iter().filter_map(move |place| Some((place, formula_at(place)?)))
            {
                let lives = match tried.get(formula.text()) {
                    Some(&lives) => lives,
                    None => strain.judge(formula.clone(), &mut stepper).await.is_some(),
                };
                tried.insert(formula.text().to_owned(), lives);
                lock(&found).push((place, lives));
            }
        });
        Self { job: Some(job), verdicts }
    }

    /// Tries a continuous creature, outwards from the middle for as far as it lives.
    pub(crate) fn of_laws(
        pattern: Pattern,
        law_at: impl Fn(IVec2) -> Law + Send + 'static,
    ) -> Self {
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
