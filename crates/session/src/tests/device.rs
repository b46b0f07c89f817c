//! A session on a make-believe graphics device, which is the processor behind a wall.

use std::{
    cell::Cell,
    hash::{DefaultHasher, Hash, Hasher},
    sync::Arc,
};

use cellarium_engine::{
    Ageing, CellView, ContinuousWorld, Cycle, Field, LocalFuture, Remote, Tally, Totals,
};

use super::*;

thread_local! {
    /// The time passes by this much whenever it is asked for, which the processor does twice a step.
    static TICK: Cell<Duration> = const { Cell::new(Duration::ZERO) };
    static NOW: Cell<Duration> = Cell::default();
    /// What a generation takes on the device.
    static STEP_TIME: Cell<Duration> = const { Cell::new(Duration::from_micros(10)) };
    static IS_LOST: Cell<bool> = Cell::default();
    static FETCHES: Cell<u32> = Cell::default();
}

pub(super) fn now() -> Duration {
    NOW.replace(NOW.get() + TICK.get())
}

/// Takes up to 37 generations at once. It rounds continuous cells in a way of its own.
pub(super) struct Device(pub DeviceClass, pub Stepper);

/// A world, or its ages.
struct Cells(Universe, Option<Ageing>);

fn check_device() -> Result<(), DeviceError> {
    if IS_LOST.get() { Err(DeviceError("the device was lost".to_owned())) } else { Ok(()) }
}

fn bytes_of(world: &Universe) -> &[u8] {
    match world.view() {
        CellView::States(cells) => cells.bytes(),
        CellView::Scalar(cells) => cells.bytes(),
        CellView::OpenStates(_) | CellView::Material(..) | CellView::Colour(..) => unreachable!(),
    }
}

impl Remote for Cells {
    fn read<'a>(&'a self, bytes: &'a mut [u8]) -> LocalFuture<'a, Result<(), DeviceError>> {
        Box::pin(async move {
            yield_now().await;
            check_device()?;
            FETCHES.set(FETCHES.get() + 1);
            NOW.set(NOW.get() + Duration::from_millis(1));
            let levels = self.1.as_ref().map(|ages| ages.finite().unwrap().levels().bytes());
            bytes.copy_from_slice(levels.unwrap_or_else(|| bytes_of(&self.0)));
            Ok(())
        })
    }

    fn read_now(&self, _: &mut [u8]) -> Result<(), DeviceError> {
        panic!("cells were read without being fetched, which a page can't do")
    }
}

fn behind_the_wall(remote: Option<Arc<dyn Remote>>) -> Option<Arc<Cells>> {
    (remote? as Arc<dyn std::any::Any + Send + Sync>).downcast().ok()
}

/// `world`, with cells that can be read.
fn inner(world: &Universe) -> Universe {
    let Some(cells) = behind_the_wall(world.remote()) else { return world.clone() };
    let mut inner = cells.0.clone();
    inner.set_rule(world.rule().clone(), MemoryLimit::DEFAULT).unwrap();
    inner.set_boundary(world.boundary()).unwrap();
    inner
}

impl Device {
    fn step(&mut self, world: &mut Universe) -> Result<(), WorldError> {
        self.1.advance(world)?;
        if let Some(cells) = world.continuous().map(|world| world.cells().clone()) {
            let rounded = |cell| f32::from_bits(cells.get(cell).to_bits() & !3);
            let cells = Field::from_fn(cells.size(), rounded);
            let rounded = ContinuousWorld::new(world.rule().clone(), world.boundary(), cells)?;
            *world = Universe::from(rounded).at_generation(world.generation());
        }
        Ok(())
    }
}

impl Accelerator for Device {
    fn class(&self) -> DeviceClass {
        self.0
    }

    fn check(&self, world: &Universe) -> Result<(), DeviceError> {
        world.check_remote()
    }

    fn advance<'a>(
        &'a mut self,
        world: &'a mut Universe,
        ages: &'a mut Option<Ageing>,
        most: u64,
        _: bool,
    ) -> LocalFuture<'a, Result<(u64, Vec<Tally>), DeviceError>> {
        Box::pin(async move {
            yield_now().await;
            check_device()?;
            let kept = ages.as_ref().and_then(|ages| behind_the_wall(ages.finite()?.remote()));
            let (mut cells, count) = (inner(world), most.min(37));
            let mut levels = kept.map_or_else(|| ages.clone(), |kept| kept.1.clone());
            let step = |_| {
                Ageing::through(&mut levels, &mut cells, |cells| self.step(cells)).unwrap();
                let (mut hasher, amount) = (DefaultHasher::new(), cells.census().amount());
                bytes_of(&cells).hash(&mut hasher);
                Tally { population: cells.population() as u64, amount, hash: hasher.finish() }
            };
            let tallies: Vec<_> = (0..count).map(step).collect();
            NOW.set(NOW.get() + STEP_TIME.get() * count as u32);
            world.advance_remotely(
                count,
                Arc::new(Cells(cells.clone(), None)),
                tallies[count as usize - 1],
            );
            let kept = |levels| {
                Ageing::kept_remotely(Arc::new(Cells(cells, Some(levels))), world.finite().unwrap())
            };
            *ages = levels.map(kept);
            Ok((count, tallies))
        })
    }

    fn totals<'a>(
        &'a mut self,
        world: &'a Universe,
    ) -> LocalFuture<'a, Result<Totals, DeviceError>> {
        Box::pin(async move { check_device().map(|()| Totals::of(&inner(world))) })
    }
}

const CARD: &OneThread = &OneThread(Some(DeviceClass::Discrete));
const GPU: Command = Command::SetDevice(DeviceChoice::Gpu);
const CPU: Command = Command::SetDevice(DeviceChoice::Cpu);
/// It never settles, so nothing is fetched to prove a cycle.
const RESTLESS: &str = r#"(rule: "B2/S", size: [64, 64], cells: [Random(density: 0.4)])"#;
const LENIA: &str = r#"(rule: "lenia R=6 T=10 m=0.15 s=0.04", size: [32, 32])"#;

fn frame(session: &mut Session) {
    session.tick(Duration::from_millis(16));
    session.update();
    run_slices(3);
}

/// Carries out `command`, to its end unless that leaves the world playing with no goal.
fn settle(session: &mut Session, command: impl Into<Command>) {
    session.enqueue(command.into());
    let mut frames = 0..50_000;
    while session.is_editing() || session.has_goal() || !(session.is_idle() || session.is_playing())
    {
        assert!(frames.next().is_some(), "it never ended");
        frame(session);
    }
}

fn settle_each(session: &mut Session, commands: impl IntoIterator<Item = Command>) {
    commands.into_iter().for_each(|command| settle(session, command));
}

fn play_to(generation: u64) -> Command {
    Command::PlayTo(Goal::Generation(generation))
}

fn at_top_speed(host: &'static OneThread, text: &str, device: Command) -> Session {
    let mut session = paused(host, text);
    settle_each(&mut session, [device, Command::SetSpeed(Speed::UNLIMITED)]);
    session
}

#[test]
fn it_plays_edits_undoes_rewinds_compares_and_finds_cycles_as_the_processor_does() {
    let block = Area { corner: [3, 3].into(), extent: [5, 4].into() };
    let commands = [
        Edit::Compare(vec![Boundary::Box]).into(),
        play_to(90),
        Edit::Compare(Vec::new()).into(),
        play_to(101),
        Edit::Draw(Drawing::Paint { boxes: vec![block], state: 1 }).into(),
        play_to(300),
        Edit::Rule(RuleChange::ToggleBirth(6)).into(),
        play_to(650),
        Command::GoTo(50),
        Command::GoTo(301),
        Command::GoTo(9999),
        Command::Undo,
        play_to(4000),
        Command::StepBack,
        Command::ToggleSpaceTime,
        Command::Step,
    ];
    let seen_on = |device| {
        let mut session = at_top_speed(CARD, SOUP, device);
        commands.clone().map(|command| {
            settle(&mut session, command);
            let seen = |(now, curve): (&Snapshot, &Curve)| {
                futures_lite::future::block_on(crate::backend::fetch(&now.world, &now.ages));
                let ages = now.ages.as_ref().map(|ages| ages.finite().unwrap().levels().clone());
                let worlds = [now.world.clone(), now.shown().0.clone()];
                (worlds, now.census, now.counts.clone(), now.cycle(), curve.points().to_vec(), ages)
            };
            let runs: Vec<_> = session.scene().runs().map(seen).collect();
            (runs, session.scene().now.placement.clone())
        })
    };
    let [expected, found] = [CPU, GPU].map(seen_on);
    assert!(
        expected[12].0[0].3.is_some() && expected[1].0.len() == 2 && found[12].1 == Placement::Gpu
    );
    for (index, (mut found, mut expected)) in found.into_iter().zip(expected).enumerate() {
        // After a seek, ages count from the keyframe that it began at.
        if index >= 8 {
            (found.0[0].5, expected.0[0].5) = (None, None);
        }
        assert!(found.0 == expected.0, "after {:?}", commands[index]);
    }
}

#[test]
fn cells_stay_on_the_device_through_a_click_on_a_count_until_something_asks_for_them() {
    STEP_TIME.set(Duration::ZERO);
    let mut session = at_top_speed(CARD, RESTLESS, GPU);
    settle(&mut session, Command::TogglePlay);
    (0..20).for_each(|_| frame(&mut session));
    settle(&mut session, Edit::Rule(RuleChange::ToggleBirth(7)));
    (0..20).for_each(|_| frame(&mut session));
    let world = &session.scene().now.world;
    assert!(world.generation() > 256 && world.rule().to_string() == "B27/S" && FETCHES.get() == 0);

    let asking = |_: &u32| {
        frame(&mut session);
        session.scene().ask_for_cells()
    };
    assert!((0..40).filter(asking).count() > 30);
    (0..10).for_each(|_| frame(&mut session));
    assert!(!session.scene().now.world.is_at_hand());
}

#[test]
fn a_continuous_world_rewinds_to_just_what_was_shown_whichever_device_stepped_it() {
    let mut session = at_top_speed(CARD, LENIA, CPU);
    let mut shown = Vec::new();
    for (generation, device) in [(5, CPU), (21, GPU), (45, GPU), (50, CPU), (77, GPU), (90, CPU)] {
        settle_each(&mut session, [device, play_to(generation)]);
        shown.push(session.scene().now.world.clone());
    }
    let mut unmoved = at_top_speed(CARD, LENIA, CPU);
    settle(&mut unmoved, play_to(90));
    assert!(unmoved.scene().now.world != shown[5] && shown[5].population() > 0);

    settle(&mut session, Command::SetHistoryBudget(MemoryLimit::from_bytes(1)));
    for (device, world) in
        [CPU, GPU].iter().flat_map(|device| shown.iter().rev().map(move |it| (device, it)))
    {
        settle_each(&mut session, [device.clone(), Command::GoTo(world.generation())]);
        assert!(session.scene().now.world == *world, "{device:?} {}", world.generation());
    }
}

#[test]
fn a_world_whose_device_is_lost_goes_on_on_the_processor_with_its_edits() {
    STEP_TIME.set(Duration::ZERO);
    let mut session = at_top_speed(CARD, RESTLESS, GPU);
    settle(&mut session, Command::TogglePlay);
    (0..5).for_each(|_| frame(&mut session));
    settle(&mut session, Edit::Rule(RuleChange::ToggleBirth(6)));
    (0..5).for_each(|_| frame(&mut session));
    let edited_at = session.scene().now.timeline.marks()[0].generation;
    assert_eq!((edited_at.min(1), FETCHES.get()), (1, 0));
    IS_LOST.set(true);
    let last = session.scene().now.world.generation() + 200;
    settle(&mut session, play_to(last));

    let mut expected = at_top_speed(CARD, RESTLESS, CPU);
    settle_each(
        &mut expected,
        [play_to(edited_at), Edit::Rule(RuleChange::ToggleBirth(6)).into(), play_to(last)],
    );
    assert!(session.scene().now.world == expected.scene().now.world);
    let note = "It goes on on the processor, with nothing lost: the device was lost.";
    let reports = session.take_reports();
    assert_eq!(reports.iter().filter(|&it| *it == Report::Note(note.to_owned())).count(), 1);

    IS_LOST.set(false);
    settle_each(&mut session, [GPU, play_to(last + 5)]);
    assert_eq!(session.scene().now.placement, Placement::Gpu);
}

#[test]
fn auto_takes_the_device_only_where_it_has_found_that_to_be_faster() {
    let placed = |host, cpu_micros, gpu_micros| {
        TICK.set(Duration::from_micros(cpu_micros));
        STEP_TIME.set(Duration::from_micros(gpu_micros));
        let mut session = at_top_speed(host, SOUP, Command::SetDevice(DeviceChoice::Auto));
        settle(&mut session, play_to(if cpu_micros < 1000 { 6000 } else { 900 }));
        session.scene().now.placement.clone()
    };
    assert_eq!(placed(CARD, 10_000, 1_000), Placement::Gpu);
    assert_eq!(placed(CARD, 10_000, 20_000), Placement::Cpu);
    assert_eq!(placed(CARD, 100, 1), Placement::Cpu);
    assert_eq!(placed(&OneThread(Some(DeviceClass::Software)), 10_000, 1_000), Placement::Cpu);
    assert_eq!(placed(&OneThread(None), 10_000, 1_000), Placement::Cpu);
}

#[test]
fn a_world_that_the_device_cannot_take_says_why_and_plays() {
    let open = r#"(rule: "Life", boundary: Open, cells: [Random(density: 0.4, size: [9, 9])])"#;
    for (host, text, cause) in [(CARD, open, "open space"), (&OneThread(None), SOUP, "no device")] {
        let mut session = at_top_speed(host, text, GPU);
        settle(&mut session, play_to(3));
        assert!(
            matches!(&session.scene().now.placement, Placement::Refused(why) if why.0.contains(cause))
        );
    }
}

#[test]
fn a_search_by_strides_finds_just_the_cycles_that_close_within_its_limit() {
    for (rule, seed) in ["Life", "B1357/S1357", "B03/S23 emulated"]
        .iter()
        .flat_map(|rule| (0..12).map(move |seed| (rule, seed)))
    {
        let text =
            format!("(rule: {rule:?}, size: [7, 7], cells: [Random(density: 0.4, seed: {seed})])");
        let start = paused(CARD, &text).scene().now.world.clone();
        let find =
            |limit| Cycle::find(&mut start.clone(), limit, Stepper::advance_plainly).unwrap();
        let closes = find(600).map_or(600, |cycle| cycle.settled_at + cycle.period);
        for limit in [0, closes - 1, closes] {
            let mut backend = Backend::new(CARD);
            let found = futures_lite::future::block_on(backend.find_cycle(
                &start,
                limit,
                DeviceChoice::Gpu,
                drop,
            ));
            assert_eq!(found, Ok(find(limit)), "{text} {limit}");
        }
    }
}
