//! The ages of a world of any kind.

use std::sync::Arc;

use glam::I64Vec2;

use super::{Ages, MOST_BYTES, PLANES, older, redrawn};
use crate::{
    CellKind, CellView, Grid, OpenCells, Plane, Remote, Size, Universe, World,
    life::Chunk,
    plane::occupied,
    remote::{Absent, Lineage, Stored},
};

/// The [`Ages`] of a finite world or an open one. A clone is cheap.
#[derive(Clone, Debug)]
pub struct Ageing(Levels);

#[derive(Clone, Debug)]
enum Levels {
    Finite(Ages),
    /// Stored inverted, so that the oldest level is 0 and unchanging space takes no memory.
    Open(Arc<Plane>),
}

impl Ageing {
    /// Whether `world` is life-like, and small enough for its ages to be kept.
    pub fn suits(world: &Universe) -> bool {
        let bytes = match (world.rule().cell_kind(), world.size()) {
            // Its picture would have to be made at every step.
            _ if world.formula().is_some() => return false,
            _ if world.is_tree() => return false,
            (CellKind::States, Some(size)) => Grid::bytes_for(size, 1 << PLANES),
            (CellKind::States, None) => world.volume() * PLANES as u128 / 8,
            (CellKind::Scalar | CellKind::Colour | CellKind::Material, _) => return false,
        };
        bytes <= MOST_BYTES
    }

    /// The `levels` that a device has kept for `world`. If it loses them, the ages begin again.
    pub fn kept_remotely(levels: Arc<dyn Remote>, world: &World) -> Self {
        let absent = Absent::new(levels, Lineage::of(&world.clone().into()).cut_short(), None);
        let pick = |world: &Universe| Some(Ages::of(world.finite()?.cells()).levels().clone());
        let size = world.size();
        Self(Levels::Finite(Ages(Stored::away(
            absent,
            size,
            move || Grid::empty(size, PLANES),
            pick,
        ))))
    }

    /// The ages of a finite world.
    pub fn finite(&self) -> Option<&Ages> {
        let Levels::Finite(ages) = &self.0 else { return None };
        Some(ages)
    }

    /// As [`Universe::fetch`].
    pub async fn fetch(&self) {
        if let Some(ages) = self.finite() {
            ages.0.fetch().await;
        }
    }

    /// Ages at which the cells of `world` are newborn, and the rest have always been empty.
    pub fn of(world: &Universe) -> Self {
        Self(match world.view() {
            CellView::States(cells) => Levels::Finite(Ages::of(cells)),
            CellView::OpenStates(OpenCells::Blocks(cells)) => {
                let nothing = Plane::with_planes(PLANES);
                Levels::Open(updated(&nothing, &nothing, cells, redrawn).into())
            }
            CellView::OpenStates(OpenCells::Tree(_))
            | CellView::Scalar(_)
            | CellView::Colour(..)
            | CellView::Material(..) => Levels::Open(Plane::with_planes(PLANES).into()),
        })
    }

    /// Advances `world` by `step`, and `ages` with it, unless it outgrows them.
    pub fn through<E>(
        ages: &mut Option<Self>,
        world: &mut Universe,
        step: impl FnOnce(&mut Universe) -> Result<(), E>,
    ) -> Result<(), E> {
        // The old cells are kept only for the ages. Otherwise the step may overwrite them.
        let before = ages.as_ref().map(|_| world.clone());
        step(world)?;
        ages.take_if(|_| !Self::suits(world));
        if let Some((ages, before)) = ages.as_mut().zip(before) {
            ages.update(&before, world, older(world.generation()));
        }
        Ok(())
    }

    /// Takes in cells that were drawn or erased. An erased one leaves no trail.
    pub fn redraw(&mut self, before: &Universe, after: &Universe) {
        if !before.shares_cells_with(after) {
            self.update(before, after, redrawn);
        }
    }

    fn update(
        &mut self,
        before: &Universe,
        after: &Universe,
        next: impl Fn([u64; PLANES], u64, u64) -> [u64; PLANES],
    ) {
        match (&mut self.0, before.view(), after.view()) {
            (Levels::Finite(ages), CellView::States(before), CellView::States(after))
                if before.size() == after.size() =>
            {
                ages.update(before, after, next)
            }
            (
                Levels::Open(levels),
                CellView::OpenStates(OpenCells::Blocks(before)),
                CellView::OpenStates(OpenCells::Blocks(after)),
            ) => {
                *levels = updated(levels, before, after, next).into();
            }
            // The world has changed its shape, so the old ages mean nothing.
            _ => *self = Self::of(after),
        }
    }

    /// The ages of a finite world, or of the part of an open one that has `size` and starts at `corner`.
    pub fn to_grid(&self, corner: I64Vec2, size: Size) -> Ages {
        match &self.0 {
            Levels::Finite(ages) => ages.clone(),
            Levels::Open(levels) => {
                let mut grid = levels.to_grid(corner, size, 0);
                let inside = crate::grid::low_bits((size.extent().x - 1) % 64 + 1);
                let stride = grid.stride();
                for row in grid.planes_mut().flat_map(|plane| plane.chunks_exact_mut(stride)) {
                    row.iter_mut().for_each(|word| *word = !*word);
                    row[stride - 1] &= inside;
                }
                Ages(grid.into())
            }
        }
    }
}

fn updated(
    levels: &Plane,
    before: &Plane,
    after: &Plane,
    next: impl Fn([u64; PLANES], u64, u64) -> [u64; PLANES],
) -> Plane {
    let mut plane = Plane::with_planes(PLANES);
    plane.keys = [&levels.keys[..], &before.keys, &after.keys].concat();
    plane.keys.sort();
    plane.keys.dedup();
    for &key in &plane.keys {
        let [was, is] = [before, after].map(|cells| cells.find(key).map_or([0; 64], occupied));
        let known = levels.find(key).and_then(|block| block.try_into().ok());
        let mut block = known.unwrap_or([Chunk::EMPTY; PLANES]);
        for y in 0..64 {
            let words = next(std::array::from_fn(|bit| !block[bit].0[y]), was[y] ^ is[y], is[y]);
            (0..PLANES).for_each(|bit| block[bit].0[y] = !words[bit]);
        }
        plane.chunks.extend(block);
    }
    plane.drop_empty_blocks();
    plane
}
