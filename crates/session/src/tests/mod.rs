//! A session with no threads.

mod device;

use std::{cell::RefCell, path::Path, time::Duration};

use cellarium_engine::{
    Accelerator, Area, Boundary, DeviceClass, DeviceError, MemoryLimit, Stepper, Universe,
    WorldError,
};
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

const SOUP: &str = r#"(rule: "Life", size: [48, 48], cells: [Random(density: 0.4)])"#;

fn paused(host: &'static OneThread, text: &str) -> Session {
    let source = Source::Pasted(text.into());
    let limits = Limits { memory: MemoryLimit::DEFAULT, device: None };
    let mut session = Session::open(host, source, Overrides::default(), limits).unwrap();
    session.enqueue(Command::TogglePlay);
    session
}

/// It may have a graphics device.
struct OneThread(Option<DeviceClass>);

impl Host for OneThread {
    fn spawn(&self, task: Task) {
        JOBS.with_borrow_mut(|jobs| jobs.add(task.into_future()));
    }

    fn now(&self) -> Duration {
        device::now()
    }

    fn accelerator(&self) -> Result<Box<dyn Accelerator>, DeviceError> {
        let class = self.0.ok_or(DeviceError("there is no device".to_owned()))?;
        Ok(Box::new(device::Device(class, Stepper::default())))
    }

    fn read_file(&self, _: &Path) -> Result<Vec<u8>, Problem> {
        Err(Problem::new("there are no files"))
    }

    fn read_standard_input(&self) -> Result<Vec<u8>, Problem> {
        Err(Problem::new("there is no input"))
    }
}

#[test]
fn surprise_me_takes_many_slices_and_can_be_cancelled() {
    let mut session = paused(&OneThread(None), SOUP);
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
    let job = Job::<(), u32>::start(&OneThread(None), async |worker| {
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
    let job = Job::<()>::start(&OneThread(None), async |_| std::future::pending().await);
    JOBS.with_borrow_mut(|jobs| jobs.run_while(|| true));
    assert_eq!(job.take_outcome(), None);
    drop(JOBS.take());
    assert_eq!(job.take_outcome(), Some(Err(Problem::new(job::ABORTED))));
}
