//! The packed cells on the graphics device.

use std::sync::Arc;

use cellarium_engine::{Ages, Grid};
use wgpu::{BindGroup, BindGroupLayout, BindingResource, Buffer, BufferUsages};

use super::{Gpu, Staged, bind, buffer};

/// Unchanged words up to this many are sent along, which is quicker than one more write.
const GAP: usize = 2048;

/// A shot's cells, and their ages if it has them.
pub(in crate::view) struct Cells {
    states: Planes,
    ages: Planes,
}

/// A copy of some grid's bit planes, or of none.
struct Planes {
    words: Buffer,
    copied: Option<Arc<Grid>>,
}

fn grids<'a>(shot: &'a Staged) -> [Option<&'a Arc<Grid>>; 2] {
    [Some(shot.world.cells()), shot.ages.as_ref().map(Ages::levels)]
}

impl Cells {
    pub(super) fn new(gpu: &Gpu, shot: &Staged) -> Self {
        let [states, ages] = grids(shot).map(|grid| {
            // A binding can't be empty.
            let bytes = grid.map_or(4, |grid| grid.planes().map(size_of_val).sum::<usize>());
            let words =
                buffer(&gpu.device, bytes as u64, BufferUsages::STORAGE | BufferUsages::COPY_DST);
            Planes { words, copied: None }
        });
        Self { states, ages }
    }

    pub(super) fn has_room_for(&self, shot: &Staged) -> bool {
        let shape = |grid: Option<&Arc<Grid>>| grid.map(|grid| (grid.size(), grid.planes().len()));
        [&self.states, &self.ages].map(|planes| shape(planes.copied.as_ref()))
            == grids(shot).map(shape)
    }

    /// The states and the ages, with their binding numbers in `scene.wgsl`.
    pub(in crate::view) fn bindings(&self) -> [(u32, BindingResource<'_>); 2] {
        [(1, self.states.words.as_entire_binding()), (8, self.ages.words.as_entire_binding())]
    }

    /// All that `board.wgsl` needs.
    pub(in crate::view) fn resources(&self, gpu: &Gpu, layout: &BindGroupLayout) -> BindGroup {
        let [states, ages] = self.bindings();
        bind(&gpu.device, layout, [(0, gpu.uniform.as_entire_binding()), states, ages])
    }

    /// Copies the cells of `shot`, and says whether they are new.
    pub(super) fn update(&mut self, gpu: &Gpu, shot: &Staged) -> bool {
        let [states, ages] = grids(shot);
        self.ages.update(gpu, ages);
        self.states.update(gpu, states)
    }
}

impl Planes {
    /// Copies what has changed in `grid`, and says whether anything has.
    fn update(&mut self, gpu: &Gpu, grid: Option<&Arc<Grid>>) -> bool {
        let is_copied = |grid| self.copied.as_ref().is_some_and(|copied| Arc::ptr_eq(copied, grid));
        let Some(grid) = grid.filter(|grid| !is_copied(grid)) else { return false };
        // A new buffer is all zeros, like the grid where it has no cells.
        let changes = grid.changes_since(self.copied.as_deref(), GAP);
        for (index, plane) in grid.planes().enumerate() {
            for words in &changes {
                let offset = (index * plane.len() + words.start) * size_of::<u64>();
                gpu.queue.write_buffer(
                    &self.words,
                    offset as u64,
                    bytemuck::cast_slice(&plane[words.clone()]),
                );
            }
        }
        self.copied = Some(grid.clone());
        !changes.is_empty()
    }
}
