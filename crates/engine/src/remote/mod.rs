//! Worlds that a graphics device steps. Their cells stay there until something needs them.

mod accelerator;
mod lineage;
mod stored;

use std::sync::Arc;

pub use self::{
    accelerator::{Accelerator, DeviceClass, DeviceError, LocalFuture, Remote, Tally, Totals},
    stored::Payload,
};
pub(crate) use self::{
    lineage::Lineage,
    stored::{Absent, Stored},
};
use crate::{Channels, Family, Field, Grid, Universe, planes_for};

impl Universe {
    /// Its cells, if they were made on a device, whether or not they have been fetched.
    fn absent(&self) -> Option<&Absent> {
        match self {
            Self::Finite(world) => world.cells.absent(),
            Self::Continuous(world) => world.cells.absent(),
            Self::Formula(world) => world.cells.absent(),
            Self::Open(_) | Self::Elements(_) => None,
        }
    }

    /// Whether its cells are in the processor's memory. If not, reading them waits for the device,
    /// and in a page, where nothing can wait, steps them again. So [`fetch`](Self::fetch) them first.
    pub fn is_at_hand(&self) -> bool {
        self.absent().is_none_or(Absent::is_fetched)
    }

    /// As [`is_at_hand`](Self::is_at_hand), for a reader that can't wait and will look again in the
    /// next frame. Whoever steps the world learns of it by [`was_asked_for`](Self::was_asked_for).
    pub fn ask_for_cells(&self) -> bool {
        self.absent().inspect(|cells| cells.ask());
        self.is_at_hand()
    }

    /// Whether its cells have been asked for since this was last called.
    pub fn was_asked_for(&self) -> bool {
        self.absent().is_some_and(Absent::take_request)
    }

    /// Brings its cells to the processor, for every clone of it. If the device has lost them, they
    /// are stepped again from the last that were fetched.
    pub async fn fetch(&self) {
        match self {
            Self::Finite(world) => world.cells.fetch().await,
            Self::Continuous(world) => world.cells.fetch().await,
            Self::Formula(world) => world.cells.fetch().await,
            Self::Open(_) | Self::Elements(_) => {}
        }
    }

    /// Its cells on a device, while that still has them.
    pub fn remote(&self) -> Option<Arc<dyn Remote>> {
        self.absent()?.remote()
    }

    /// What the device that made its cells counted of them.
    pub fn tally(&self) -> Option<Tally> {
        self.absent()?.tally
    }

    /// Moves on by so many `generations`, to `cells` that an [`Accelerator`] has made.
    pub fn advance_remotely(&mut self, generations: u64, cells: Arc<dyn Remote>, tally: Tally) {
        let (lineage, states) = (Lineage::of(self).and(self, generations), self.rule().states());
        let absent = Absent::new(cells, lineage, Some(tally));
        let size = self.size().expect("no device steps an open world");
        match self {
            Self::Finite(world) => {
                let pick = |world: &Self| Some(world.finite()?.cells().clone());
                world.cells =
                    Stored::away(absent, size, move || Grid::empty(size, planes_for(states)), pick);
                world.generation = world.generation.saturating_add(generations);
            }
            Self::Continuous(world) => {
                let pick = |world: &Self| Some(world.continuous()?.cells().clone());
                world.cells = Stored::away(absent, size, move || Field::empty(size), pick);
                world.generation = world.generation.saturating_add(generations);
            }
            Self::Formula(world) => {
                let pick = |world: &Self| Some(world.formula()?.cells().clone());
                let kinds: Vec<_> =
                    world.formula().channels().iter().map(|channel| channel.kind).collect();
                world.cells =
                    Stored::away(absent, size, move || Channels::zeroed(size, kinds.clone()), pick);
                world.count_steps(generations);
            }
            Self::Open(_) | Self::Elements(_) => unreachable!("no device steps such a world"),
        }
    }

    /// Whether its cells can depend on the device that steps it, since each rounds in its own way.
    pub fn is_rounded(&self) -> bool {
        match self.rule().family() {
            Family::Continuous | Family::Formula => true,
            Family::LifeLike | Family::Elements => false,
        }
    }

    /// Checks that it is of a kind that a device can step.
    pub fn check_remote(&self) -> Result<(), DeviceError> {
        let kind = match (self.rule().family(), self.size()) {
            (Family::Elements, _) => "elements step",
            (_, None) => "open space steps",
            _ if self.rule().as_table().is_some() => "rule tables step",
            _ if let crate::Rule::Ranged(rule) = self.rule().step_from(0)
                && rule.half_widths().is_none() =>
            {
                "this neighbourhood of Larger than Life steps"
            }
            (Family::LifeLike | Family::Continuous | Family::Formula, Some(_)) => return Ok(()),
        };
        Err(DeviceError(format!("{kind} only on the processor")))
    }
}
