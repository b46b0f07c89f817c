//! Keeps the runs of a comparison on one start and one rule.

use cellarium_engine::{Boundary, MemoryLimit};

use super::Draft;
use crate::{Curve, Problem, Snapshot, scene::Trajectory};

impl Draft {
    /// Returns `boundaries`, if this world can have each of them.
    pub(super) fn admit_rivals(&self, boundaries: Vec<Boundary>) -> Result<Vec<Boundary>, Problem> {
        if self.scene.is_open() && !boundaries.is_empty() {
            let cause = "open space has no edges to compare; give the world a size first";
            return Err(Problem::new(cause));
        }
        boundaries.iter().try_for_each(|&boundary| self.scene.check_boundary(boundary))?;
        Ok(boundaries)
    }

    /// Starts again under the scene's own boundary and each of `boundaries` that the world can have.
    pub(super) fn line_up(&mut self, boundaries: &[Boundary]) -> Result<(), Problem> {
        self.scene.rivals.clear();
        let own = self.scene.now.world.clone();
        let Some(size) = own.size() else { return Ok(()) };
        let mut others = Boundary::ALL.to_vec();
        others.retain(|other| boundaries.contains(other) && *other != own.boundary());
        for left_out in others.extract_if(.., |other| self.scene.check_boundary(*other).is_err()) {
            self.notes.push(format!("This size and rule have no {left_out}, so that is left out."));
        }
        if others.is_empty() {
            return Ok(());
        }
        let runs = others.len() as u64 + 1;
        let share = MemoryLimit::from_bytes(self.limits.memory.bytes() / runs);
        share.admit(size, own.rule()).map_err(|_| {
            Problem::new(format!(
                "{runs} worlds of {size} are past the memory limit of {}; compare fewer, or use a smaller size",
                self.limits.memory
            ))
        })?;
        self.write_down_drawn_start();
        self.restart()?;

        for boundary in others {
            let mut world = self.scene.now.world.clone();
            world.set_boundary(boundary)?;
            let now = Snapshot::of(world);
            self.scene.rivals.push(Trajectory { curve: Curve::starting_at(&now), now });
        }
        Ok(())
    }
}
