//! Steps a world of any family.

use std::sync::{Arc, Weak};

use crate::{
    Aspect, Channels, ContinuousWorld, Field, Grid, InstructionSet, Leap, OpenCells, OpenWorld,
    Plane, Rule, Universe, World, WorldError, continuous, elements, formula,
    hashlife::{HashLife, Request},
    life,
    remote::Stored,
};

/// Steps worlds on the current `rayon` pool, and keeps its buffers from one step to the next.
#[derive(Default)]
pub struct Stepper {
    kernel: life::Kernel,
    convolver: continuous::Kernel,
    fields: Pool<Field>,
    elements: elements::Kernel,
    formulas: formula::Kernel,
    channels: Pool<Channels>,
    grids: Pool<Grid>,
    planes: Pool<Plane>,
    last_open: Option<OpenStep>,
    hashlife: Option<HashLife>,
}

/// The last step of an open world. The next is written over `from`, and skips unchanged cells if it
/// goes on from `to`.
struct OpenStep {
    rule: Rule,
    /// The generation of `to`.
    generation: u64,
    from: Arc<Plane>,
    to: Weak<Plane>,
}

/// The cells of past generations, each written over once no snapshot shares it.
struct Pool<T>(Vec<Arc<T>>);

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Pool<T> {
    /// Enough to never allocate while a view and its renderer each hold a snapshot.
    const MOST: usize = 3;

    fn spare(&mut self, suits: impl Fn(&T) -> bool) -> Option<T> {
        self.0.retain(|cells| suits(cells));
        let unshared = self.0.iter().rposition(|cells| Arc::strong_count(cells) == 1)?;
        Arc::into_inner(self.0.remove(unshared))
    }

    fn replace(&mut self, cells: &mut Stored<T>, next: T) {
        if let Stored::Here(earlier) = std::mem::replace(cells, next.into()) {
            self.retire(earlier);
        }
    }

    fn retire(&mut self, cells: Arc<T>) {
        self.0.push(cells);
        if self.0.len() > Self::MOST {
            self.0.remove(0);
        }
    }
}

impl Stepper {
    /// A stepper that keeps to `instructions`.
    pub fn using(instructions: InstructionSet) -> Self {
        Self { kernel: life::Kernel::using(instructions), ..Self::default() }
    }

    /// The life-like, finite case of [`advance`](Self::advance), which can't fail.
    pub(crate) fn step_finite(&mut self, world: &mut World) {
        let mut next = self.grid_like(&world.cells);
        self.kernel.step(world.next_rule(), world.boundary(), &world.cells, &mut next);
        self.grids.replace(&mut world.cells, next);
        world.generation = world.generation.saturating_add(1);
    }

    /// Advances any `world` by one generation. An open one that would outgrow its limit is left as it was.
    pub fn advance(&mut self, world: &mut Universe) -> Result<(), WorldError> {
        match world {
            Universe::Finite(world) => self.step_finite(world),
            world if world.is_tree() && world.can_leap() => _ = self.leap(world, 1)?,
            Universe::Open(world) => self.step_open(world)?,
            Universe::Elements(world) => {
                self.elements.step(self.kernel.instructions().level, world, true)
            }
            Universe::Formula(world) => {
                let spare = self.channels.spare(|cells| cells.size() == world.size());
                let next = self.formulas.run(
                    self.kernel.instructions().level,
                    world,
                    formula::Goal::Next,
                    spare,
                );
                self.channels.replace(&mut world.cells, next);
                world.count_steps(1);
            }
            Universe::Continuous(world) => {
                let next = self.convolved(world, None);
                self.fields.replace(&mut world.cells, next);
                world.generation = world.generation.saturating_add(1);
            }
        }
        Ok(())
    }

    /// Advances `world` by one generation, or by several at once where that is quicker and they are
    /// no more than `most`. Returns how many.
    pub fn advance_up_to(&mut self, world: &mut Universe, most: u64) -> Result<u64, WorldError> {
        const BLOCKED_STEPS: u64 = life::BLOCKED_STEPS as u64;
        if let Universe::Finite(world) = world
            && most >= BLOCKED_STEPS
            && !world.rule().alternates()
            && let Some(rows) = life::panel_rows(world.next_rule(), world.boundary(), &world.cells)
        {
            let mut next = self.grid_like(&world.cells);
            let rule = world.next_rule();
            self.kernel.step_blocked(rule, world.boundary(), rows, &world.cells, &mut next);
            self.grids.replace(&mut world.cells, next);
            world.generation = world.generation.saturating_add(BLOCKED_STEPS);
            return Ok(BLOCKED_STEPS);
        }
        self.advance(world).map(|()| 1)
    }

    /// Works for some milliseconds on taking `world` by HashLife through a power of two in generations, and
    /// no more than `most`. The leaps grow from call to call. The world's cells become a tree.
    pub fn leap(&mut self, world: &mut Universe, most: u64) -> Result<Leap, WorldError> {
        let (true, Universe::Open(world)) = (world.can_leap(), world) else {
            return Err(WorldError::UnsuitedToHashLife);
        };
        self.hashlife.take_if(|hashlife| *hashlife.rule() != world.rule);
        let level = self.kernel.instructions().level;
        let hashlife = self.hashlife.get_or_insert_with(|| HashLife::new(level, &world.rule));
        let (mut cells, OpenWorld { generation, limit, .. }) = (world.cells.to_tree()?, &*world);
        // The blocks' memory is HashLife's from here on.
        (self.last_open, self.planes) = (None, Pool::default());
        let leap = hashlife.leap(Request {
            cells: &mut cells,
            generation: *generation,
            most,
            limit: *limit,
        })?;
        world.cells = OpenCells::Tree(cells);
        if let Leap::Landed(generations) = leap {
            world.generation = world.generation.saturating_add(generations);
        }
        Ok(leap)
    }

    /// Frees all that HashLife has found out.
    pub fn forget_leaps(&mut self) {
        self.hashlife = None;
    }

    /// As [`advance`](Self::advance), by the slow steppers that the others are checked against. An open world has none.
    pub fn advance_plainly(world: &mut Universe) -> Result<(), WorldError> {
        match world {
            Universe::Finite(world) => {
                world.cells =
                    life::plain::step(world.next_rule(), world.boundary(), &world.cells).into();
                world.generation = world.generation.saturating_add(1);
            }
            Universe::Open(_) => return Err(WorldError::NotFinite),
            Universe::Elements(world) => {
                elements::Kernel::default().step(InstructionSet::default().level, world, false)
            }
            Universe::Formula(world) => {
                world.cells = formula::plain::step(world).into();
                world.count_steps(1);
            }
            Universe::Continuous(world) => {
                let rule = world.continuous_rule();
                world.cells = continuous::plain::step(rule, world.boundary, &world.cells).into();
                world.generation = world.generation.saturating_add(1);
            }
        }
        Ok(())
    }

    /// An `aspect` of every cell of `world`.
    pub fn aspect_of(&mut self, world: &ContinuousWorld, aspect: Aspect) -> Field {
        self.convolved(world, Some(aspect))
    }

    fn grid_like(&mut self, cells: &Grid) -> Grid {
        let (size, planes) = (cells.size(), cells.plane_count());
        let spare = self.grids.spare(|grid| grid.size() == size && grid.plane_count() == planes);
        spare.unwrap_or_else(|| Grid::empty(size, planes))
    }

    fn convolved(&mut self, world: &ContinuousWorld, aspect: Option<Aspect>) -> Field {
        let spare = self.fields.spare(|field| field.size() == world.size());
        let mut next = spare.unwrap_or_else(|| Field::empty(world.size()));
        let (level, rule) = (self.kernel.instructions().level, world.continuous_rule());
        self.convolver.run(level, (rule, world.boundary), aspect, &world.cells, &mut next);
        next
    }

    fn step_open(&mut self, world: &mut OpenWorld) -> Result<(), WorldError> {
        let mut now = world.cells.to_blocks(world.limit)?;
        if let Some(corridor) = world.corridor {
            now = corridor.with_rim(&now, world.limit)?.into();
        }
        let planes = now.planes;
        let last = self.last_open.take();
        let is_consecutive = last.as_ref().is_some_and(|last| {
            last.to.as_ptr() == Arc::as_ptr(&now)
                && (&last.rule, last.generation) == (&world.rule, world.generation)
        });
        let earlier = last.map(|last| last.from).filter(|earlier| earlier.planes == planes);
        let mut next = match earlier.map(Arc::try_unwrap).transpose() {
            Ok(earlier) => earlier.unwrap_or_else(|| Plane::with_planes(planes)),
            // A snapshot still shows it.
            Err(earlier) => {
                let mut copy =
                    self.planes.spare(|_| true).unwrap_or_else(|| Plane::with_planes(planes));
                copy.copy_from(&earlier)?;
                self.planes.retire(earlier);
                copy
            }
        };
        let source = life::OpenSource { now: &now, is_consecutive };
        let rule = world.rule.step_from(world.generation);
        self.kernel.step_open(rule, source, &mut next, world.limit)?;
        if let Some(corridor) = world.corridor {
            next = corridor.trimmed(&next, world.limit)?;
        }
        let (next, generation) = (Arc::new(next), world.generation.saturating_add(1));
        let (rule, to) = (world.rule.clone(), Arc::downgrade(&next));
        (world.cells, world.generation) = (OpenCells::Blocks(next), generation);
        self.last_open = Some(OpenStep { rule, generation, from: now, to });
        Ok(())
    }
}
