//! The packed cells on the graphics device.

use std::sync::Arc;

use cellarium_engine::{Dimensions, Grid};
use wgpu::{BindingResource, Buffer, BufferUsages};

use super::{Gpu, Shot, buffer};

/// A copy of some grid's bit planes.
pub(in crate::view) struct Cells {
    words: Buffer,
    copied: Arc<Grid>,
}

impl Cells {
    pub(super) fn new(gpu: &Gpu, shot: &Shot) -> Self {
        let copied = shot.world.cells().clone();
        let bytes = copied.planes().map(size_of_val).sum::<usize>() as u64;
        let cells = Self {
            words: buffer(&gpu.device, bytes, BufferUsages::STORAGE | BufferUsages::COPY_DST),
            copied,
        };
        cells.upload(gpu, shot);
        cells
    }

    pub(super) fn has_room_for(&self, grid: &Grid) -> bool {
        (self.copied.size(), self.copied.planes().len()) == (grid.size(), grid.planes().len())
    }

    pub(in crate::view) fn binding(&self) -> BindingResource<'_> {
        self.words.as_entire_binding()
    }

    /// Copies the cells of `shot`, and says whether they are new.
    pub(super) fn update(&mut self, gpu: &Gpu, shot: &Shot) -> bool {
        let is_new = !Arc::ptr_eq(&self.copied, shot.world.cells());
        if is_new {
            self.copied = shot.world.cells().clone();
            self.upload(gpu, shot);
        }
        is_new
    }

    /// In 3D the shaders read only the layers that have cells, and one more each side for counting
    /// neighbours, so no others are sent.
    fn upload(&self, gpu: &Gpu, shot: &Shot) {
        let size = self.copied.size();
        let layers = match (size.dimensions(), shot.census.bounds()) {
            (Dimensions::Two, _) => 0..1,
            (_, Some(bounds)) => {
                bounds.corner.z.saturating_sub(1)..(bounds.end().z + 1).min(size.extent().z)
            }
            (_, None) => return,
        };
        let layer = self.copied.stride() * size.extent().y as usize;
        let (first, end) = (layers.start as usize * layer, layers.end as usize * layer);
        for (index, plane) in self.copied.planes().enumerate() {
            let offset = (index * plane.len() + first) * size_of::<u64>();
            gpu.queue.write_buffer(
                &self.words,
                offset as u64,
                bytemuck::cast_slice(&plane[first..end]),
            );
        }
    }
}
