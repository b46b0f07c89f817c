//! Rules that a search has found, as patterns, and a search that runs in the background.

use std::{
    pin::{Pin, pin},
    sync::{
        Arc, Mutex,
        atomic::{AtomicU64, Ordering},
    },
    task::{Context, Waker},
    time::Duration,
};

use cellarium_engine::{Dimensions, Discovery, Habit, Specimen};
use cellarium_formats::{ColourBy, Ending, Palette, Part, Pattern, Speed};
use cellarium_session::{
    job::{Job, lock, yield_now},
    words,
};

use crate::platform::{self, SteppingThreads};

/// The candidates that one search tries.
pub(crate) const CANDIDATES: u64 = 6000;
/// How long a search runs between yields. Changing threads for each generation would slow it.
const SLICE: Duration = Duration::from_millis(2);

/// `specimen` in the world that it was tried in, with a look that suits it.
pub(crate) fn pattern_of(specimen: &Specimen) -> Pattern {
    let (rule, mut pattern) = (&specimen.find.rule, Pattern::new(specimen.find.rule.clone()));
    pattern.name = format!("{} {rule}", words::capitalised(&specimen.habit.to_string()));
    pattern.description = rule.sentence();
    pattern.size = Some(specimen.size());
    pattern.cells = Some(vec![Part::random(specimen.find.start)]);
    (pattern.showcase, pattern.speed, pattern.ending) =
        (specimen.showcase, Speed::per_second(20.0), Ending::Pause);
    // The same rule always has the same colours.
    let hash = |sum: usize, byte: u8| (sum * 31 + usize::from(byte)) % 9973;
    let number = rule.to_string().bytes().fold(0, hash);
    pattern.appearance.palette = Some(Palette::NAMED[number % Palette::NAMED.len()].clone());
    pattern.appearance.colour_by = match specimen.habit {
        _ if rule.states() > 3 => None,
        _ if rule.dimensions() == Dimensions::Two => Some(ColourBy::Age),
        Habit::Cloud => Some(ColourBy::Height),
        _ => Some(ColourBy::Distance),
    };
    pattern
}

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

/// Polls `work`, which yields but never waits, for one slice. Returns whether it has more to do.
fn run_slice(mut work: Pin<&mut impl Future>) -> bool {
    let began = platform::now();
    while work.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_pending() {
        if platform::now() - began >= SLICE {
            return true;
        }
    }
    false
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
            platform::start(async move |worker| {
                // On a thread of its own, a step does not wait behind those of the running world.
                let thread = SteppingThreads::new(1)?;
                let mut trials = pin!(async {
                    while let number @ ..CANDIDATES = next.fetch_add(1, Ordering::Relaxed) {
                        let verdict = discovery.try_candidate(number).await;
                        lock(&verdicts).push(verdict);
                    }
                });
                while thread.run(|| run_slice(trials.as_mut())) {
                    worker.report(())?;
                    yield_now().await;
                }
                Ok(())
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
