//! Steps finite worlds in compute shaders, on the device that draws them.

mod baseline;
mod compute;
mod continuous;
mod formula;
mod fourier;
mod kernel;
mod life;
mod ranged;
mod resident;
mod sums;
mod survey;
#[cfg(test)]
mod tests;

use std::{collections::VecDeque, sync::Arc};

use cellarium_engine::{
    Accelerator, Ageing, Ages, CellKind, DeviceClass, DeviceError, LocalFuture, MemoryLimit, Rule,
    Size, Tally, Totals, Universe,
};
use cellarium_formats::Slabs;

pub use self::baseline::Baseline;
use self::{
    compute::{Compute, RECORDS},
    continuous::{Continuous, Tiles},
    formula::Formulas,
    life::Life,
    ranged::{Band, Ranged},
    resident::Pool,
    survey::{AgeStep, Surveyor},
};
pub(crate) use self::{kernel::Kernels, resident::Resident};
use crate::{Graphics, GraphicsError, draw::words::Storage};

/// The kernels multiply two sides in 32 bits.
const LONGEST_SIDE: u32 = 1 << 16;
/// They count the words of a world in 31 bits.
const MOST_BYTES: u64 = 16 << 30;
/// The most buffers that a kernel binds.
const BINDINGS: u32 = 6;
/// The last few generations that were shown stay on the device even once they are fetched, since a frame may yet draw them.
const SHOWN: usize = 2;

/// Something that is made again only when what it is made for changes.
struct Kept<K, V>(Option<(K, V)>);

impl<K, V> Default for Kept<K, V> {
    fn default() -> Self {
        Self(None)
    }
}

impl<K: Clone + PartialEq, V> Kept<K, V> {
    async fn get(
        &mut self,
        key: &K,
        make: impl AsyncFnOnce() -> Result<V, GraphicsError>,
    ) -> Result<&V, GraphicsError> {
        let kept = self.0.take().filter(|(made_for, _)| made_for == key);
        let kept = match kept {
            Some(kept) => kept,
            None => (key.clone(), make().await?),
        };
        Ok(&self.0.insert(kept).1)
    }
}

/// How a world is laid out and stepped.
#[derive(Clone, Copy)]
struct Plan {
    size: Size,
    slabs: Slabs,
    band: Option<Band>,
    tiles: Option<Tiles>,
}

/// Steps one world at a time.
pub struct GpuStepper {
    graphics: Graphics,
    /// The most that is put in one buffer.
    buffer_bytes: u64,
    /// It is made at the first step, and afresh for a world of another shape.
    workshop: Option<Workshop>,
}

/// All that is kept on the device for worlds of one shape.
struct Workshop {
    shape: (Size, Slabs),
    compute: Compute,
    pool: Pool,
    life: Life,
    ranged: Ranged,
    continuous: Continuous,
    formulas: Formulas,
    surveyor: Surveyor,
    /// The cells and the ages that were last made, and shown. They would leave the device once they are fetched.
    latest: Vec<Arc<Resident>>,
    shown: VecDeque<Vec<Arc<Resident>>>,
}

impl From<GraphicsError> for DeviceError {
    fn from(error: GraphicsError) -> Self {
        Self(error.to_string())
    }
}

impl GpuStepper {
    pub fn new(graphics: Graphics) -> Result<Self, DeviceError> {
        let limits = graphics.device.limits();
        if limits.max_compute_invocations_per_workgroup == 0
            || limits.max_storage_buffers_per_shader_stage < BINDINGS
        {
            let cause =
                "this graphics device has no compute shaders, as in a browser without WebGPU";
            return Err(DeviceError(cause.to_owned()));
        }
        Ok(Self { buffer_bytes: Storage::of(&limits).most_bytes, graphics, workshop: None })
    }

    fn plan(&self, world: &Universe) -> Result<Plan, DeviceError> {
        world.check_remote()?;
        let size = world.size().expect("an open world has been refused");
        if size.extent().max_element() > LONGEST_SIDE || world.bytes() > MOST_BYTES.into() {
            let most = MemoryLimit::from_bytes(MOST_BYTES);
            return Err(DeviceError(format!(
                "a graphics device steps at most {LONGEST_SIDE} cells a side, and {most} of them"
            )));
        }
        if let Some(formula) = world.formula() {
            let slabs = formula::admit(formula, world.boundary(), self.buffer_bytes)?;
            return Ok(Plan { size, slabs, band: None, tiles: None });
        }
        self.plan_for(world, size).ok_or_else(|| {
            let most = MemoryLimit::from_bytes(self.buffer_bytes);
            DeviceError(format!(
                "the layers of a {size} world are too large for this graphics device's buffers of {most}"
            ))
        })
    }

    fn plan_for(&self, world: &Universe, size: Size) -> Option<Plan> {
        let bytes = self.buffer_bytes;
        let slabs = Slabs::whole(size, world.rule()).within(bytes)?;
        let mut plan = Plan { size, slabs, band: None, tiles: None };
        match world.rule().step_from(0) {
            Rule::Ranged(rule) => plan.band = Some(Band::of(rule, size, bytes)?),
            Rule::Continuous(rule) => {
                plan.tiles = Some(Tiles::of(rule.law(), size, world.boundary(), bytes)?);
                return (survey::occupancy(slabs, size.extent()).bytes() <= bytes).then_some(plan);
            }
            Rule::Life(_)
            | Rule::NonTotalistic(_)
            | Rule::Emulated(_)
            | Rule::Table(_)
            | Rule::Elements(_)
            | Rule::Formula(_) => {}
        }
        (slabs.count() == 1 || slabs.thickness.is_multiple_of(Slabs::BLOCK)).then_some(plan)
    }

    /// The workshop for `plan`. It is put back only if all goes well, since it may be left with work half queued.
    async fn take_workshop(&mut self, plan: Plan) -> Result<Workshop, GraphicsError> {
        let shape = (plan.size, plan.slabs);
        if let Some(workshop) = self.workshop.take().filter(|workshop| workshop.shape == shape) {
            return Ok(workshop);
        }
        let compute = Compute::new(self.graphics.clone()).await?;
        let (pool, life, ranged, continuous, formulas, surveyor, latest, shown) =
            Default::default();
        Ok(Workshop {
            shape,
            compute,
            pool,
            life,
            ranged,
            continuous,
            formulas,
            surveyor,
            latest,
            shown,
        })
    }
}

impl Accelerator for GpuStepper {
    fn class(&self) -> DeviceClass {
        self.graphics.class
    }

    fn check(&self, world: &Universe) -> Result<(), DeviceError> {
        self.plan(world).map(drop)
    }

    fn advance<'a>(
        &'a mut self,
        world: &'a mut Universe,
        ages: &'a mut Option<Ageing>,
        most: u64,
        tallies_each: bool,
    ) -> LocalFuture<'a, Result<(u64, Vec<Tally>), DeviceError>> {
        Box::pin(async move {
            let plan = self.plan(world)?;
            let mut workshop = self.take_workshop(plan).await?;
            let advanced = workshop.advance(plan, (world, ages), most, tallies_each).await?;
            self.workshop = Some(workshop);
            Ok(advanced)
        })
    }

    fn totals<'a>(
        &'a mut self,
        world: &'a Universe,
    ) -> LocalFuture<'a, Result<Totals, DeviceError>> {
        Box::pin(async move {
            // A formula's picture is made only as it steps.
            if world.formula().is_some() && Resident::on(&self.graphics, world.remote()).is_none() {
                world.fetch().await;
                return Ok(Totals::of(world));
            }
            let plan = self.plan(world)?;
            let mut workshop = self.take_workshop(plan).await?;
            let cells = workshop.cells_of(world).await?;
            let Workshop { compute, pool, life, surveyor, latest, shown, .. } = &mut workshop;
            let totals = surveyor.totals((compute, pool, life), world, &cells).await?;
            shown.truncate(SHOWN - 1);
            shown.push_front(latest.clone());
            self.workshop = Some(workshop);
            Ok(totals)
        })
    }
}

impl Workshop {
    /// The cells of `world`, which are uploaded unless they are here already.
    async fn cells_of(&mut self, world: &Universe) -> Result<Arc<Resident>, GraphicsError> {
        let (size, slabs) = self.shape;
        let here = Resident::on(&self.compute.graphics, world.remote());
        if let Some(cells) = here.filter(|cells| cells.slabs == slabs) {
            return Ok(cells);
        }
        world.fetch().await;
        let bytes = match world {
            Universe::Finite(world) => world.cells().bytes(),
            Universe::Continuous(world) => world.cells().bytes(),
            Universe::Formula(world) => world.cells().bytes(),
            Universe::Open(_) | Universe::Elements(_) => unreachable!("they have no plan"),
        };
        let cells = self.pool.room(&self.compute, size, slabs).await?;
        cells.upload(bytes).await.map(|()| cells)
    }

    /// The same for `ages`, which are small enough for one buffer.
    async fn levels_of(&mut self, ages: &Ageing) -> Result<Option<Arc<Resident>>, GraphicsError> {
        let Some(levels) = ages.finite() else { return Ok(None) };
        if let Some(levels) = Resident::on(&self.compute.graphics, levels.remote()) {
            return Ok(Some(levels));
        }
        ages.fetch().await;
        let (size, slabs) = self.shape;
        let slabs = Slabs { planes: Ages::PLANES as u32, thickness: slabs.layers, ..slabs };
        let room = self.pool.room(&self.compute, size, slabs).await?;
        room.upload(levels.levels().bytes()).await.map(|()| Some(room))
    }

    /// Takes as many generations as fit one submission, or one that takes several.
    async fn advance(
        &mut self,
        plan: Plan,
        (world, ages): (&mut Universe, &mut Option<Ageing>),
        most: u64,
        tallies_each: bool,
    ) -> Result<(u64, Vec<Tally>), GraphicsError> {
        let mut cells = self.cells_of(world).await?;
        let mut levels = match ages {
            Some(ages) => self.levels_of(ages).await?,
            None => None,
        };
        self.latest.clear();
        let (began, has_mass) =
            (self.compute.spent(), world.rule().cell_kind() != CellKind::States);
        let mut count = 0;
        loop {
            let (generation, spent) =
                (world.generation().wrapping_add(count), self.compute.spent());
            let next = self.pool.room(&self.compute, plan.size, plan.slabs).await?;
            self.step(plan, world, generation, [&cells, &next]).await?;
            count += 1;
            // Its tally is guessed to cost as much again.
            let with_next = self.compute.spent() - began + 2 * (self.compute.spent() - spent);
            let is_last = count == most.min(RECORDS as u64) || with_next > self.compute.allowance;
            let is_tallied = is_last || tallies_each || levels.is_some();
            if let Some(earlier) = levels.take() {
                let later = self.pool.room(&self.compute, plan.size, earlier.slabs).await?;
                let ages = [&earlier.buffers[0], &later.buffers[0]];
                let step = AgeStep { before: &cells, ages, generation: generation.wrapping_add(1) };
                survey::tally_states(&mut self.compute, &next, Some(step)).await?;
                levels = Some(later);
            } else if is_tallied {
                self.tally(world, generation.wrapping_add(1), &next, has_mass).await?;
            }
            if is_tallied {
                self.compute.close_record();
            }
            cells = next;
            if is_last {
                break;
            }
        }
        let records = self.compute.finish().await?;
        let tallies: Vec<_> = records.iter().map(|record| record.tally(has_mass)).collect();
        self.latest.extend([cells.clone()].into_iter().chain(levels.clone()));
        world.advance_remotely(count, cells, tallies[tallies.len() - 1]);
        *ages =
            levels.zip(world.finite()).map(|(levels, world)| Ageing::kept_remotely(levels, world));
        Ok((count, tallies))
    }

    /// Queues the tally of `cells`, which are those of `world` at `generation`. For a formula, that makes their picture.
    async fn tally(
        &mut self,
        world: &Universe,
        generation: u64,
        cells: &Resident,
        has_mass: bool,
    ) -> Result<(), GraphicsError> {
        let (compute, mut counted) = (&mut self.compute, cells);
        if let Some(formula) = world.formula() {
            survey::hash_words(compute, cells).await?;
            let picture = self
                .formulas
                .show((compute, &self.pool), (formula, world.boundary()), generation, cells)
                .await?;
            counted = &cells.picture.get_or_init(|| picture).counted;
        }
        match has_mass {
            true => survey::tally_values(compute, counted).await,
            false => survey::tally_states(compute, counted, None).await,
        }
    }

    /// Queues the step of `world` from `generation`.
    async fn step(
        &mut self,
        plan: Plan,
        world: &Universe,
        generation: u64,
        cells: [&Resident; 2],
    ) -> Result<(), GraphicsError> {
        let (compute, boundary) = (&mut self.compute, world.boundary());
        match (world.rule().step_from(generation), plan) {
            (&Rule::Life(rule), _) => {
                self.life.step_by_counts(compute, (rule, boundary), cells).await
            }
            (&Rule::NonTotalistic(rule), _) => {
                self.life.step_by_squares(compute, (rule, boundary), generation, cells).await
            }
            (Rule::Ranged(rule), Plan { band: Some(band), .. }) => {
                self.ranged.step(compute, (rule, boundary, band), generation, cells).await
            }
            (Rule::Continuous(rule), Plan { tiles: Some(tiles), .. }) => {
                self.continuous.step(compute, (rule, boundary, tiles), cells).await
            }
            _ if let Some(formula) = world.formula() => {
                self.formulas.step(compute, (formula, boundary), generation, cells).await
            }
            (
                Rule::Ranged(_)
                | Rule::Continuous(_)
                | Rule::Emulated(_)
                | Rule::Table(_)
                | Rule::Elements(_)
                | Rule::Formula(_),
                _,
            ) => {
                unreachable!("the plan was made for this rule")
            }
        }
    }
}
