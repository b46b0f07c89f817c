//! What steps worlds.

use std::sync::Arc;

use crate::{Grid, InstructionSet, OpenWorld, Plane, Universe, World, WorldError, life};

/// Steps worlds on the current `rayon` pool, and keeps its buffers from one step to the next.
#[derive(Default)]
pub struct Stepper {
    kernel: life::Kernel,
    grids: Retired<Grid>,
    planes: Retired<Plane>,
}

/// The cells of past generations, each written over once no snapshot shares it.
struct Retired<Cells>(Vec<Arc<Cells>>);

impl<Cells> Default for Retired<Cells> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<Cells> Retired<Cells> {
    /// Enough to never allocate while a view and its renderer each hold a snapshot.
    const MOST: usize = 3;

    fn spare(&mut self, suits: impl Fn(&Cells) -> bool) -> Option<Cells> {
        self.0.retain(|cells| suits(cells));
        let unshared = self.0.iter().rposition(|cells| Arc::strong_count(cells) == 1)?;
        Arc::into_inner(self.0.remove(unshared))
    }

    fn replace(&mut self, cells: &mut Arc<Cells>, next: Cells) {
        self.0.push(std::mem::replace(cells, Arc::new(next)));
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

    /// Advances `world` by one generation, a cell at a time. It is very slow, and is what every other step is checked against.
    pub fn step_plainly(world: &mut World) {
        world.cells = Arc::new(life::plain::step(world.rule(), world.boundary(), &world.cells));
        world.generation = world.generation.saturating_add(1);
    }

    /// Advances a finite `world` by one generation.
    pub fn step(&mut self, world: &mut World) {
        let (size, planes) = (world.size(), world.cells.planes().len());
        let spare = self.grids.spare(|grid| grid.size() == size && grid.planes().len() == planes);
        let mut next = spare.unwrap_or_else(|| Grid::empty(size, planes));
        self.kernel.step(world.rule(), world.boundary(), &world.cells, &mut next);
        self.grids.replace(&mut world.cells, next);
        world.generation = world.generation.saturating_add(1);
    }

    /// Advances any `world` by one generation. An open one that would outgrow its limit is left as it was.
    pub fn advance(&mut self, world: &mut Universe) -> Result<(), WorldError> {
        match world {
            Universe::Finite(world) => self.step(world),
            Universe::Open(world) => self.step_open(world)?,
        }
        Ok(())
    }

    fn step_open(&mut self, world: &mut OpenWorld) -> Result<(), WorldError> {
        let planes = world.cells.planes;
        let mut next = self
            .planes
            .spare(|plane| plane.planes == planes)
            .unwrap_or_else(|| Plane::with_planes(planes));
        self.kernel.step_open(&world.rule, &world.cells, &mut next, world.limit)?;
        self.planes.replace(&mut world.cells, next);
        world.generation = world.generation.saturating_add(1);
        Ok(())
    }
}
