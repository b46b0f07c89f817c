//! Steps a world on the processor or on a graphics device, by blocks or by HashLife, and moves it between them.

mod contest;
mod race;

use std::{fmt, time::Duration};

use cellarium_engine::{
    Accelerator, Ageing, Cycle, CycleWatch, DeviceClass, DeviceError, Leap, Stepper, Tally, Totals,
    Universe, WorldError,
};
use serde::{Deserialize, Serialize};

pub use self::contest::Algorithm;
use self::{contest::Contest, race::Race};
use crate::Host;

/// Fetching cells to go on from, should the device be lost, takes at most one part in this many of the time.
const STEPPING_A_FETCH: u32 = 16;
/// The bytes a second that a fetch is taken to manage, until one has been timed.
const USUAL_FETCH_RATE: f64 = 2e9;

/// Where worlds should be stepped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum DeviceChoice {
    /// On whichever is found to be faster.
    #[default]
    Auto,
    Cpu,
    Gpu,
}

/// Where a world was last stepped.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Placement {
    #[default]
    Cpu,
    Gpu,
    /// On the processor, since the device that was asked for can't take it.
    Refused(DeviceError),
    /// On the processor, since the device failed with it.
    Failed(DeviceError),
}

impl Placement {
    /// The choice that would step it in the same place.
    pub fn device(&self) -> DeviceChoice {
        match self {
            Self::Gpu => DeviceChoice::Gpu,
            Self::Cpu | Self::Refused(_) | Self::Failed(_) => DeviceChoice::Cpu,
        }
    }
}

impl fmt::Display for Placement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cpu => f.write_str("It steps on the processor."),
            Self::Gpu => f.write_str("It steps on the graphics device."),
            Self::Refused(cause) => write!(f, "It steps on the processor: {cause}."),
            Self::Failed(cause) => {
                write!(f, "It goes on on the processor, with nothing lost: {cause}.")
            }
        }
    }
}

/// How to advance a world.
#[derive(Clone, Copy)]
pub struct Order {
    /// The most generations. At least one is stepped, unless a longer leap is under way.
    pub most: u64,
    pub device: DeviceChoice,
    /// Whether each generation should be seen, if it is not leapt over: its cells on the processor, or its tally on a device.
    pub is_watched: bool,
}

/// Keeps its memory, on either device, from one step to the next.
pub struct Backend {
    host: &'static dyn Host,
    stepper: Stepper,
    accelerator: Option<Box<dyn Accelerator>>,
    placement: Placement,
    race: Race,
    algorithm: Algorithm,
    contest: Contest,
    leap_done: u64,
    /// The time that the device has spent since the cells were last fetched, and how long that took.
    since_fetch: Duration,
    fetch_time: Option<Duration>,
}

impl Backend {
    pub fn new(host: &'static dyn Host) -> Self {
        Self {
            host,
            stepper: Stepper::default(),
            accelerator: None,
            placement: Placement::Cpu,
            race: Race::default(),
            algorithm: Algorithm::Auto,
            contest: Contest::default(),
            leap_done: 0,
            since_fetch: Duration::ZERO,
            fetch_time: None,
        }
    }

    /// The same backend, which keeps to `algorithm`.
    pub fn by(self, algorithm: Algorithm) -> Self {
        Self { algorithm, ..self }
    }

    /// About how many generations' worth has been worked out of a leap that is under way.
    pub fn leap_done(&self) -> u64 {
        self.leap_done
    }

    /// Says how many `generations` the watched orders that follow add up to.
    pub(crate) fn expect(&mut self, generations: u64) {
        self.contest.expected = generations;
    }

    pub fn placement(&self) -> &Placement {
        &self.placement
    }

    /// Advances `world` and any `ages`. Returns by how many generations, and any tallies that a device made.
    pub async fn advance(
        &mut self,
        world: &mut Universe,
        ages: &mut Option<Ageing>,
        order: Order,
    ) -> Result<(u64, Vec<Tally>), WorldError> {
        self.place(world, order.device);
        if let Some(accelerator) = &mut self.accelerator {
            let (began, was_at_hand) = (self.host.now(), world.is_at_hand());
            match accelerator.advance(world, ages, order.most, order.is_watched).await {
                Ok((generations, tallies)) => {
                    let took = self.host.now() - began;
                    self.since_fetch =
                        took + if was_at_hand { Duration::ZERO } else { self.since_fetch };
                    self.race.time_gpu(took, generations, world.population());
                    return Ok((generations, tallies));
                }
                Err(cause) => self.fail(cause),
            }
        }
        fetch(world, ages).await;
        self.leap_done = 0;
        let generations = match self.algorithm {
            Algorithm::HashLife => self.leap(world, ages, order.most),
            Algorithm::Auto if world.can_leap() => self.advance_either_way(world, ages, order),
            Algorithm::Auto | Algorithm::Blocks => {
                world.flatten().and_then(|()| self.step(world, ages, order))
            }
        };
        Ok((generations?, Vec::new()))
    }

    /// Takes the faster way, or the other if the cells don't fit in memory that way.
    fn advance_either_way(
        &mut self,
        world: &mut Universe,
        ages: &mut Option<Ageing>,
        order: Order,
    ) -> Result<u64, WorldError> {
        let is_too_large =
            |outcome: &Result<u64, _>| matches!(outcome, Err(WorldError::OpenPastLimit { .. }));
        if self.contest.favours_hashlife(world, order.most, order.is_watched) {
            let outcome = self.leap(world, ages, order.most);
            if !is_too_large(&outcome) {
                return outcome;
            }
            self.contest.rule_out_hashlife();
        }
        // The limit is for the blocks and the nodes together.
        if world.open().is_some_and(|it| 16 * world.bytes() > it.limit().bytes().into()) {
            self.stepper.forget_leaps();
        }
        let outcome = world.flatten().and_then(|()| self.step(world, ages, order));
        match is_too_large(&outcome) && !self.contest.has_ruled_out_hashlife() {
            true => self.leap(world, ages, order.most),
            false => outcome,
        }
    }

    fn leap(
        &mut self,
        world: &mut Universe,
        ages: &mut Option<Ageing>,
        most: u64,
    ) -> Result<u64, WorldError> {
        let began = self.host.now();
        let leap = self.stepper.leap(world, most)?;
        *ages = None;
        self.contest.time_leap(self.host.now() - began, leap, world);
        match leap {
            Leap::Landed(generations) => Ok(generations),
            Leap::Underway { generations, share } => {
                self.leap_done = (generations as f64 * f64::from(share)) as u64;
                Ok(0)
            }
        }
    }

    /// Steps on the processor, through every generation.
    fn step(
        &mut self,
        world: &mut Universe,
        ages: &mut Option<Ageing>,
        order: Order,
    ) -> Result<u64, WorldError> {
        let (began, mut generations) = (self.host.now(), 0);
        let most = if order.is_watched || ages.is_some() { 1 } else { order.most };
        Ageing::through(ages, world, |world| {
            self.stepper.advance_up_to(world, most).map(|count| generations = count)
        })?;
        let took = self.host.now() - began;
        self.race.time_cpu(took, generations);
        self.contest.time_blocks(took, world);
        Ok(generations)
    }

    /// As [`Cycle::find`], for a world that may be on a device. Where that would wait for each
    /// generation, this goes by their hashes, many at a time. `report` is given the generations of each stride.
    pub async fn find_cycle(
        &mut self,
        world: &Universe,
        limit: u64,
        device: DeviceChoice,
        mut report: impl FnMut(u64),
    ) -> Result<Option<Cycle>, WorldError> {
        let (mut scout, mut watch) = (world.clone(), CycleWatch::new(world));
        let last = world.generation().saturating_add(limit);
        // The watch sees a cycle by the end of its second period.
        let end = last.saturating_add(limit).saturating_add(1);
        while let (None, most @ 1..) = (watch.cycle(), end - scout.generation()) {
            let order = Order { most, device, is_watched: true };
            let (generations, tallies) = self.advance(&mut scout, &mut None, order).await?;
            self.safeguard(&scout).await;
            watch.observe(&scout, &tallies);
            while watch.has_suspicion() {
                watch.confirm(&scout, async |world, count| self.repeat(world, count).await).await;
            }
            report(generations);
        }
        Ok(watch.cycle().filter(|cycle| cycle.settled_at + cycle.period <= last))
    }

    /// Steps `world` by just so many `generations` where the last world was stepped, and returns any tallies of them.
    pub(crate) async fn repeat(&mut self, world: &mut Universe, generations: u64) -> Vec<Tally> {
        let (mut left, mut tallies) = (generations, Vec::new());
        while left > 0 {
            let stepped = match &mut self.accelerator {
                Some(accelerator) => accelerator.advance(world, &mut None, left, true).await,
                None => {
                    world.fetch().await;
                    // It has been through these generations before, so it does not outgrow its limit.
                    Ok((self.stepper.advance_up_to(world, left).unwrap_or(left), Vec::new()))
                }
            };
            match stepped {
                Ok((count, more)) => {
                    left -= count;
                    tallies.extend(more);
                }
                Err(cause) => self.fail(cause),
            }
        }
        tallies
    }

    /// Fetches the cells of `world` if the device has worked for long enough to repay that.
    pub async fn safeguard(&mut self, world: &Universe) {
        let guess = || Duration::from_secs_f64(world.bytes() as f64 / USUAL_FETCH_RATE);
        if !world.is_at_hand()
            && self.since_fetch >= STEPPING_A_FETCH * self.fetch_time.unwrap_or_else(guess)
        {
            let began = self.host.now();
            world.fetch().await;
            self.fetch_time = Some(self.host.now() - began);
        }
    }

    pub(crate) async fn totals(&mut self, world: &Universe) -> Totals {
        if let Some(accelerator) = self.accelerator.as_mut().filter(|_| world.remote().is_some()) {
            match accelerator.totals(world).await {
                Ok(totals) => return totals,
                Err(cause) => self.fail(cause),
            }
        }
        world.fetch().await;
        Totals::of(world)
    }

    /// Decides where the next step is taken. It has an accelerator only while that is on the device.
    fn place(&mut self, world: &Universe, choice: DeviceChoice) {
        if self.race.enter(world) {
            (self.placement, self.fetch_time) = (Placement::Cpu, None);
        }
        let wants_gpu = match choice {
            DeviceChoice::Auto => self.race.favours_gpu(),
            DeviceChoice::Cpu => false,
            DeviceChoice::Gpu => true,
        };
        // A device that has failed would likely fail again with the same work.
        if matches!(self.placement, Placement::Failed(_)) {
            return;
        }
        if !wants_gpu {
            (self.accelerator, self.placement) = (None, Placement::Cpu);
            return;
        }
        let kept = self.accelerator.take();
        let opened =
            world.check_remote().and_then(|()| kept.map_or_else(|| self.host.accelerator(), Ok));
        let suited = opened.and_then(|accelerator| accelerator.check(world).map(|()| accelerator));
        self.placement = match (suited, choice) {
            (Err(cause), DeviceChoice::Gpu) => Placement::Refused(cause),
            (Ok(accelerator), _)
                if choice == DeviceChoice::Gpu || accelerator.class() != DeviceClass::Software =>
            {
                if self.placement != Placement::Gpu {
                    self.stepper = Stepper::default();
                    self.race.warm_up();
                }
                self.accelerator = Some(accelerator);
                Placement::Gpu
            }
            _ => {
                self.race.rule_out_gpu();
                Placement::Cpu
            }
        };
    }

    fn fail(&mut self, cause: DeviceError) {
        (self.accelerator, self.placement) = (None, Placement::Failed(cause));
    }
}

/// Brings `world` and any `ages` to the processor.
pub(crate) async fn fetch(world: &Universe, ages: &Option<Ageing>) {
    world.fetch().await;
    if let Some(ages) = ages {
        ages.fetch().await;
    }
}
