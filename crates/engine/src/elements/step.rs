//! One generation: cells react, then move, and then liquids seek their level.
//!
//! Cells change in place, in an order and by chances that depend only on the generation and on
//! where they are. The plain stepper is these same three passes with nothing skipped.

use std::{ops::Range, sync::Arc};

use fearless_simd::{Level, dispatch};
use glam::ivec3;

use super::{
    Awake, ElementsWorld, Grain, Phase, Stuff,
    levelling::Bodies,
    pieces::Test,
    scramble,
    space::{Place, Space},
    table::Traits,
    tiles::{Activity, TILE},
};

/// What is kept between steps.
#[derive(Default)]
pub(crate) struct Kernel {
    /// For each cell, the last pass that dealt with it.
    stamps: Vec<u8>,
    stamp: u8,
    bodies: Bodies,
}

/// A world in the middle of a step.
pub(super) struct Step<'a> {
    pub(super) space: Space,
    pub(super) cells: &'a mut [Grain],
    pub(super) traits: &'a [Traits; 256],
    pub(super) activity: Activity,
    /// Whether cells that plainly can't move are passed over in bulk.
    pub(super) skips: bool,
    pub(super) generation: u64,
    pub(super) stamps: &'a mut [u8],
    pub(super) stamp: u8,
    /// What the chances of this pass are drawn from.
    key: u64,
}

impl Kernel {
    /// With `skips` off, it is the plain stepper.
    pub(crate) fn step(&mut self, level: Level, world: &mut ElementsWorld, skips: bool) {
        let generation = world.generation;
        world.generation = generation.saturating_add(1);
        if skips && world.is_at_rest() {
            return;
        }
        let (space, materials) =
            (Space::new(world.size(), world.boundary), world.materials().clone());
        let cells = Arc::make_mut(&mut world.cells).cells_mut();
        let activity = world.memo.take().filter(|_| skips).map_or_else(
            || {
                // An edit of the table can stop a material in mid-air.
                let has_stopped = |grain: &&mut Grain| {
                    grain.stir > 0
                        && matches!(
                            materials.traits()[usize::from(grain.stuff.0)].phase,
                            Phase::Solid | Phase::Gas
                        )
                };
                cells.iter_mut().filter(has_stopped).for_each(|grain| grain.stir = 0);
                Activity::all(space, cells)
            },
            |awake| Arc::unwrap_or_clone(awake).0,
        );
        if self.stamps.len() != cells.len() || self.stamp > u8::MAX - 8 {
            (self.stamps, self.stamp) = (vec![0; cells.len()], 0);
        }
        let mut step = Step {
            space,
            cells,
            traits: materials.traits(),
            activity,
            skips,
            generation,
            stamps: &mut self.stamps,
            stamp: self.stamp,
            key: scramble(generation),
        };
        step.react();
        dispatch!(level, _simd => step.sweep());
        dispatch!(level, _simd => step.level(&mut self.bodies));
        step.activity.end_step();
        (self.stamp, world.memo) = (step.stamp, Some(Awake(step.activity).into()));
    }
}

impl Step<'_> {
    /// Forgets which cells have been dealt with, and draws new chances.
    pub(super) fn begin_pass(&mut self) {
        (self.stamp, self.key) = (self.stamp + 1, scramble(self.key));
    }

    /// 64 random bits for the cell at `index`, in this pass.
    #[inline(always)]
    pub(super) fn chance(&self, index: usize) -> u64 {
        scramble(self.key ^ index as u64)
    }

    #[inline(always)]
    pub(super) fn traits_of(&self, stuff: Stuff) -> &Traits {
        &self.traits[usize::from(stuff.0)]
    }

    #[inline(always)]
    pub(super) fn is_dealt_with(&self, place: Place) -> bool {
        self.stamps[place.index] == self.stamp
    }

    /// Changes a cell, which is then left alone for the rest of the pass.
    #[inline(always)]
    pub(super) fn set(&mut self, place: Place, grain: Grain) {
        (self.cells[place.index], self.stamps[place.index]) = (grain, self.stamp);
        self.activity.rouse(place.cell);
    }

    /// Puts `grain` at `to`, and what was there at `from`.
    #[inline(always)]
    pub(super) fn exchange(&mut self, grain: Grain, from: Place, to: Place) {
        self.set(from, self.cells[to.index]);
        self.set(to, grain);
    }

    /// The columns of tile number `tile` along a row.
    #[inline(always)]
    pub(super) fn columns_of(&self, tile: usize) -> Range<i32> {
        tile as i32 * TILE..(tile as i32 * TILE).saturating_add(TILE).min(self.space.extent.x)
    }

    /// Whether the row at `y` and `z` is asleep or empty.
    #[inline(always)]
    pub(super) fn is_idle(&self, y: i32, z: i32) -> bool {
        let (tiles, row) = (
            self.activity.row(y, z),
            &self.cells[self.space.place(ivec3(0, y, z)).index..][..self.space.extent.x as usize],
        );
        // Reading a wide row for the sake of a few tiles would cost more than it saves.
        match tiles.iter().filter(|&&is_awake| is_awake).count() {
            0 => true,
            awake => self.skips && 2 * awake > tiles.len() && Test::of(Stuff::EMPTY).all(row),
        }
    }

    /// The first place and the cells of each piece of layer `z` that is one row of an awake tile, in reading order.
    pub(super) fn awake_pieces(
        &self,
        rows: Range<i32>,
        z: i32,
    ) -> impl Iterator<Item = (Place, &[Grain])> {
        rows.filter(move |&y| !self.is_idle(y, z)).flat_map(move |y| {
            let tiles =
                self.activity.row(y, z).iter().enumerate().filter(|&(_, &is_awake)| is_awake);
            tiles.map(move |(tile, _)| {
                let columns = self.columns_of(tile);
                let first = self.space.place(ivec3(columns.start, y, z));
                (first, &self.cells[first.index..][..columns.len()])
            })
        })
    }
}
