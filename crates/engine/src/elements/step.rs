//! One generation: cells react, blasts go off, cells move, and then liquids make waves and seek their level.
//!
//! Cells change in place, in an order and by chances that depend only on the generation and on
//! where they are. The plain stepper is these same passes with nothing skipped.

use std::{ops::Range, sync::Arc};

use fearless_simd::{Level, dispatch};
use glam::{I64Vec3, i64vec3};

use super::{
    ElementsWorld, Grain, Phase, StepCache, Stuff, hash,
    levelling::Bodies,
    segments::SEGMENT,
    space::{Place, Space},
    summary::{SegmentFill, Summary},
    table::Properties,
    tiles::Activity,
    waves::Waves,
};
use crate::cache::prefetch;

/// What is kept between steps.
#[derive(Default)]
pub(crate) struct Kernel {
    /// For each cell, the last pass that dealt with it.
    stamps: Vec<u8>,
    stamp: u8,
    bodies: Bodies,
    waves: Waves,
}

/// A world in the middle of a step.
pub(super) struct Step<'a> {
    pub(super) level: Level,
    pub(super) space: Space,
    pub(super) cells: &'a mut [Grain],
    pub(super) properties: &'a [Properties; 256],
    pub(super) activity: Activity,
    pub(super) summary: Summary,
    /// Whether cells that can't move are skipped in bulk. If not, the summary is never filled in.
    pub(super) skips: bool,
    pub(super) generation: u64,
    pub(super) stamps: &'a mut [u8],
    pub(super) stamp: u8,
    /// Cells of liquid that may be under a wave.
    pub(super) disturbed: Vec<Place>,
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
        let space = Space::new(world.size(), world.boundary);
        let materials = world.materials().clone();
        let cells = world.cells.make_mut().cells_mut();
        let StepCache { activity, summary } = world.cache.take().filter(|_| skips).map_or_else(
            || {
                // An edit of the table can make a moving cell solid or a gas, which have no motion.
                let has_stopped = |grain: &&mut Grain| {
                    let properties = &materials.properties()[usize::from(grain.stuff.0)];
                    grain.motion > 0
                        && (matches!(properties.phase, Phase::Solid | Phase::Gas)
                            || (grain.has_velocity() && !properties.has_momentum))
                };
                cells.iter_mut().filter(has_stopped).for_each(|grain| *grain = grain.slowed_to(0));
                StepCache { activity: Activity::all(space, cells), summary: Summary::new(space) }
            },
            Arc::unwrap_or_clone,
        );
        if self.stamps.len() != cells.len() || self.stamp > u8::MAX - 8 {
            (self.stamps, self.stamp) = (vec![0; cells.len()], 0);
        }
        let mut step = Step {
            level,
            space,
            cells,
            properties: materials.properties(),
            activity,
            summary,
            skips,
            generation,
            stamps: &mut self.stamps,
            stamp: self.stamp,
            disturbed: Vec::new(),
            key: hash(generation),
        };
        step.react();
        step.blast();
        dispatch!(level, simd => step.sweep(simd));
        step.surge(&mut self.waves);
        step.level(&mut self.bodies, &self.waves.sheets);
        step.activity.end_step();
        let Step { activity, summary, stamp, .. } = step;
        (self.stamp, world.cache) = (stamp, Some(StepCache { activity, summary }.into()));
    }
}

impl<'a> Step<'a> {
    /// Forgets which cells have been dealt with, and draws new chances.
    pub(super) fn begin_pass(&mut self) {
        (self.stamp, self.key) = (self.stamp + 1, hash(self.key));
    }

    /// 64 random bits for the cell at `index`, in this pass.
    #[inline(always)]
    pub(super) fn chance(&self, index: usize) -> u64 {
        hash(self.key ^ index as u64)
    }

    /// 64 random bits for a row or a segment, unlike those of any cell. They must not depend on
    /// the width of `usize`, which is 32 bits in a page.
    #[inline(always)]
    pub(super) fn chance_of_group(&self, number: u64) -> u64 {
        hash(self.key ^ !number)
    }

    #[inline(always)]
    pub(super) fn properties_of(&self, stuff: Stuff) -> &'a Properties {
        &self.properties[usize::from(stuff.0)]
    }

    #[inline(always)]
    pub(super) fn is_updated(&self, place: Place) -> bool {
        self.stamps[place.index] == self.stamp
    }

    /// Changes a cell, which is then left alone for the rest of the pass.
    #[inline(always)]
    pub(super) fn set(&mut self, place: Place, grain: Grain) {
        (self.cells[place.index], self.stamps[place.index]) = (grain, self.stamp);
        self.summary.forget(place.cell);
        self.activity.wake(place.cell);
    }

    /// Puts `grain` at `to`, and what was there at `from`.
    #[inline(always)]
    pub(super) fn exchange(&mut self, grain: Grain, from: Place, to: Place) {
        self.set(from, self.cells[to.index]);
        self.set(to, grain);
    }

    /// How many cells segment number `tile` of a row has.
    #[inline(always)]
    pub(super) fn length_of(&self, tile: usize) -> usize {
        (self.space.extent.x as usize - tile * SEGMENT).min(SEGMENT)
    }

    /// The cells of segment number `tile` in the row that starts at `row`.
    #[inline(always)]
    pub(super) fn segment(&self, row: Place, tile: usize) -> &[Grain] {
        &self.cells[row.index + tile * SEGMENT..][..self.length_of(tile)]
    }

    /// Prefetches the cell at `index`.
    #[inline(always)]
    pub(super) fn fetch(&self, index: usize) {
        prefetch(self.cells.as_ptr().wrapping_add(index));
        prefetch(self.stamps.as_ptr().wrapping_add(index));
    }

    /// Prefetches the segments that are not known to be uniform, in the row that starts at `first`.
    #[inline(always)]
    pub(super) fn fetch_row(&self, first: I64Vec3) {
        if !(0..self.space.extent.z).contains(&first.z) || first.y >= self.space.extent.y {
            return;
        }
        let start = self.space.place(first).index;
        for (tile, &fill) in self.summary.row(first).iter().enumerate() {
            if fill == SegmentFill::UNKNOWN {
                // A segment may lie across two lines of the cache.
                self.fetch(start + tile * SEGMENT);
                prefetch(self.cells.as_ptr().wrapping_add(start + (tile + 1) * SEGMENT - 1));
            }
        }
    }

    /// Calls `visit` with the first place, the fill and the cells of each segment in `rows` of layer `z` that is
    /// awake and may not be empty, in reading order.
    #[inline(always)]
    pub(super) fn awake_segments(
        &self,
        rows: Range<i64>,
        z: i64,
        mut visit: impl FnMut(Place, SegmentFill, &[Grain]),
    ) {
        for y in rows.filter(|&y| self.activity.is_row_awake(y, z)) {
            let row = self.space.place(i64vec3(0, y, z));
            let tiles = self.activity.row(y, z).iter().zip(self.summary.row(row.cell));
            for (tile, (&is_awake, &fill)) in tiles.enumerate() {
                if is_awake && fill != SegmentFill::EMPTY {
                    visit(row.plus(tile * SEGMENT), fill, self.segment(row, tile));
                }
            }
        }
    }
}
