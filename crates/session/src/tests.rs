//! A session with no threads, and on a backend that keeps its cells to itself.

use std::{cell::RefCell, path::Path, time::Duration};

use cellarium_engine::{Area, Boundary, MemoryLimit, Stepper, Universe, WorldError};
use cellarium_formats::{Overrides, Speed};

use crate::{
    job::{self, Job, Slices, Task, yield_now},
    tools::Drawing,
    *,
};

thread_local! {
    static JOBS: RefCell<Slices> = RefCell::default();
}

/// The first is run before any time is asked for.
fn run_slices(count: usize) {
    let mut turns = 1..count;
    JOBS.with_borrow_mut(|jobs| jobs.run_while(|| turns.next().is_some()));
}

/// A paused session on a small random world.
fn paused_soup(host: &'static OneThread) -> Session {
    let text = r#"(rule: "Life", size: [48, 48], cells: [Random(density: 0.4)])"#;
    let source = Source::Pasted(text.into());
    let limits = Limits { memory: MemoryLimit::DEFAULT, device: None };
    let mut session = Session::open(host, source, Overrides::default(), limits).unwrap();
    session.enqueue(Command::TogglePlay);
    session
}

struct OneThread {
    is_remote: bool,
}

impl Host for OneThread {
    fn spawn(&self, task: Task) {
        JOBS.with_borrow_mut(|jobs| jobs.add(task.into_future()));
    }

    fn backend(&self) -> Box<dyn Backend> {
        if self.is_remote { Box::<Remote>::default() } else { Box::<Stepper>::default() }
    }

    fn read_file(&self, _: &Path) -> Result<Vec<u8>, Problem> {
        Err(Problem::new("there are no files"))
    }

    fn read_standard_input(&self) -> Result<Vec<u8>, Problem> {
        Err(Problem::new("there is no input"))
    }
}

/// Takes up to 37 generations at once, and hands over cells only when asked twice.
#[derive(Default)]
struct Remote {
    world: Option<Universe>,
    stepper: Stepper,
    is_fetching: bool,
}

impl Backend for Remote {
    fn load(&mut self, world: &Universe) {
        self.world = Some(world.clone());
    }

    fn advance(&mut self, _: &mut Universe, most: u64) -> Result<u64, WorldError> {
        let (world, count) = (self.world.as_mut().unwrap(), most.min(37));
        (0..count).try_for_each(|_| self.stepper.advance(world)).map(|()| count)
    }

    fn fetch(&mut self, world: &mut Universe) -> bool {
        self.is_fetching ^= true;
        if !self.is_fetching {
            world.clone_from(self.world.as_ref().unwrap());
        }
        !self.is_fetching
    }

    fn totals(&mut self, _: &Universe) -> Totals {
        self.stepper.totals(self.world.as_ref().unwrap())
    }

    fn observer_stepper(&mut self) -> Option<&mut Stepper> {
        None
    }
}

#[test]
fn a_backend_that_skips_generations_plays_edits_rewinds_and_compares_as_the_processor_does() {
    let block = Area { corner: [3, 3].into(), extent: [5, 4].into() };
    let commands = [
        Command::SetSpeed(Speed::UNLIMITED),
        Edit::Compare(vec![Boundary::Box]).into(),
        Command::PlayTo(Goal::Generation(90)),
        Edit::Compare(Vec::new()).into(),
        Command::PlayTo(Goal::Generation(101)),
        Edit::Draw(Drawing::Paint { boxes: vec![block], state: 1 }).into(),
        Command::PlayTo(Goal::Generation(300)),
        Edit::Rule(RuleChange::ToggleBirth(6)).into(),
        Command::PlayTo(Goal::Generation(650)),
        Command::GoTo(50),
        Command::GoTo(301),
        Command::GoTo(9999),
        Command::ToggleSpaceTime,
        Command::Step,
    ];
    let seen_on = |host| {
        let mut session = paused_soup(host);
        commands.clone().map(|command| {
            session.enqueue(command.clone());
            let mut frames = 0..5000;
            while !session.is_idle() || session.is_playing() {
                assert!(frames.next().is_some(), "{command:?} never ended");
                session.tick(Duration::from_millis(16));
                session.update();
                run_slices(3);
            }
            let seen = |(now, _): (&Snapshot, _)| {
                (now.world.clone(), now.shown().0.clone(), now.census.population())
            };
            session.scene().runs().map(seen).collect::<Vec<_>>()
        })
    };
    let expected = seen_on(&OneThread { is_remote: false });
    assert_eq!((expected[11][0].0.generation(), expected[2].len()), (650, 2));
    assert_eq!(seen_on(&OneThread { is_remote: true }), expected);
}

#[test]
fn surprise_me_takes_many_slices_and_can_be_cancelled() {
    let mut session = paused_soup(&OneThread { is_remote: false });
    let has_ended = || JOBS.with_borrow(Slices::is_empty);
    for cancels in [true, false] {
        session.enqueue(Edit::Surprise.into());
        session.update();
        // No search ends before its first round has stepped 120 generations.
        run_slices(100);
        assert!(!has_ended());
        if cancels {
            session.tick(Duration::from_secs(1));
            session.enqueue(Command::CancelEdit);
        }
        run_slices(if cancels { 1 } else { usize::MAX });
        session.update();
        assert!(has_ended() && session.is_idle());
        assert_eq!(session.next_undo(), (!cancels).then_some("surprise"));
    }
}

#[test]
fn a_job_works_a_slice_at_a_time_reports_and_can_be_cancelled() {
    let job = Job::<(), u32>::start(&OneThread { is_remote: false }, async |worker| {
        for count in 1.. {
            worker.report(count)?;
            yield_now().await;
        }
        Ok(())
    });
    assert_eq!(job.take_progress(), None);
    run_slices(5);
    assert_eq!((job.take_progress(), job.take_outcome()), (Some(5), None));
    job.cancel();
    run_slices(5);
    assert_eq!(job.take_outcome(), Some(Err(job::cancellation())));
}

#[test]
fn a_job_that_waits_ends_the_slice_and_one_that_is_dropped_says_so() {
    let job =
        Job::<()>::start(&OneThread { is_remote: false }, async |_| std::future::pending().await);
    JOBS.with_borrow_mut(|jobs| jobs.run_while(|| true));
    assert_eq!(job.take_outcome(), None);
    drop(JOBS.take());
    assert_eq!(job.take_outcome(), Some(Err(Problem::new(job::ABORTED))));
}
