//! The packed cells on the graphics device.

use std::sync::Arc;

use cellarium_engine::{Ages, Dimensions, Grid};
use wgpu::{BindGroup, BindGroupLayout, BindingResource, Buffer, BufferUsages};

use super::{Gpu, Staged, bind, buffer};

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
            let mut planes = Planes { words, copied: None };
            planes.update(gpu, grid, shot);
            planes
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
        self.ages.update(gpu, ages, shot);
        self.states.update(gpu, states, shot)
    }
}

impl Planes {
    /// Copies `grid`, and says whether it is new. In 3D the shaders read only the layers that have
    /// cells, and one more each side for counting neighbours, so no others are sent.
    fn update(&mut self, gpu: &Gpu, grid: Option<&Arc<Grid>>, shot: &Staged) -> bool {
        let is_copied = |grid| self.copied.as_ref().is_some_and(|copied| Arc::ptr_eq(copied, grid));
        let Some(grid) = grid.filter(|grid| !is_copied(grid)) else { return false };
        let size = grid.size();
        let layers = match (size.dimensions(), shot.census.bounds()) {
            (Dimensions::Two, _) => 0..1,
            (_, Some(bounds)) => {
                bounds.corner.z.saturating_sub(1)..(bounds.end().z + 1).min(size.extent().z)
            }
            (_, None) => 0..0,
        };
        let layer = grid.stride() * size.extent().y as usize;
        let (first, end) = (layers.start as usize * layer, layers.end as usize * layer);
        for (index, plane) in grid.planes().enumerate() {
            let offset = (index * plane.len() + first) * size_of::<u64>();
            gpu.queue.write_buffer(
                &self.words,
                offset as u64,
                bytemuck::cast_slice(&plane[first..end]),
            );
        }
        self.copied = Some(grid.clone());
        true
    }
}
