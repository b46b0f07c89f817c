//! How cells on a device came about, so that the processor can make them again if they are lost.

use std::ops::Range;

use futures_lite::future::yield_now;

use crate::{Boundary, MemoryLimit, Rule, Stepper, Universe};

/// The last world that was on the processor, and the steps since.
#[derive(Clone)]
pub(crate) struct Lineage {
    start: Universe,
    legs: Vec<Leg>,
}

/// Steps under one rule and boundary. Any other edit needs the cells, and so begins a new lineage.
#[derive(Clone)]
struct Leg {
    rule: Rule,
    boundary: Boundary,
    generations: Range<u64>,
}

impl Lineage {
    pub(crate) fn of(world: &Universe) -> Self {
        let earlier = world.absent().and_then(|cells| cells.lineage());
        earlier.unwrap_or_else(|| Self { start: world.clone(), legs: Vec::new() })
    }

    /// The same, and then so many `steps` from `world`.
    pub(crate) fn and(mut self, world: &Universe, steps: u64) -> Self {
        let (rule, boundary, first) = (world.rule(), world.boundary(), world.generation());
        let end = first.saturating_add(steps);
        match self.legs.last_mut() {
            Some(leg)
                if (&leg.rule, leg.boundary, leg.generations.end) == (rule, boundary, first) =>
            {
                leg.generations.end = end
            }
            _ => self.legs.push(Leg { rule: rule.clone(), boundary, generations: first..end }),
        }
        self
    }

    /// Only where it began.
    pub(crate) fn cut_short(self) -> Self {
        Self { legs: Vec::new(), ..self }
    }

    pub(super) async fn replay(self) -> Universe {
        const DONE_BEFORE: &str = "the world has been through this once already";
        let (mut world, mut stepper) = (self.start, Stepper::default());
        for Leg { rule, boundary, generations } in self.legs {
            // Each suits a box, whereas the new rule may not suit the old boundary.
            world.set_boundary(Boundary::Box).expect(DONE_BEFORE);
            world.set_rule(rule, MemoryLimit::from_bytes(u64::MAX)).expect(DONE_BEFORE);
            world.set_boundary(boundary).expect(DONE_BEFORE);
            world = world.at_generation(generations.start);
            while let left @ 1.. = generations.end - world.generation() {
                stepper.advance_up_to(&mut world, left).expect(DONE_BEFORE);
                yield_now().await;
            }
        }
        world
    }
}
