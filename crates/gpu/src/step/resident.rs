//! One generation's cells on the device, and their way there and back.

use std::{
    any::Any,
    ops::Range,
    sync::{Arc, Mutex, OnceLock, Weak},
};

use cellarium_engine::{DeviceError, LocalFuture, Remote, Size, Universe, lock};
use cellarium_formats::{Piece, Slabs};
use wgpu::{Buffer, BufferUsages};

use super::compute::{Compute, SlabUniform};
use crate::{Graphics, GraphicsError, draw::buffer};

/// The most bytes that go either way in one submission.
const TRANSFER: usize = 16 << 20;

/// Once written they never change, so a snapshot can be drawn or fetched while the world goes on.
pub(crate) struct Resident {
    graphics: Graphics,
    pub size: Size,
    pub slabs: Slabs,
    pub buffers: Vec<Buffer>,
    /// For drawing a 3D continuous world, once it has been surveyed.
    pub clearances: OnceLock<Buffer>,
    /// What a formula shows of these channels.
    pub(super) picture: OnceLock<Picture>,
    pool: Weak<Spares>,
}

/// Each is laid out as the cells of another family are. They are the same, unless it is in colour.
pub(super) struct Picture {
    /// States, or values from 0 to 1.
    pub counted: Arc<Resident>,
    pub drawn: Arc<Resident>,
}

/// The buffers of past generations, to be written over.
#[derive(Default)]
pub(super) struct Pool(Arc<Spares>);

#[derive(Default)]
struct Spares(Mutex<Vec<Buffer>>);

impl Pool {
    /// A buffer of so many `bytes`, with anything in it.
    pub(super) async fn buffer(
        &self,
        compute: &Compute,
        bytes: u64,
    ) -> Result<Buffer, GraphicsError> {
        let spare = lock(&self.0.0).extract_if(.., |spare| spare.size() == bytes).next();
        match spare {
            Some(spare) => Ok(spare),
            None => compute.buffer(bytes).await,
        }
    }

    pub(super) fn give_back(&self, spare: Buffer) {
        lock(&self.0.0).push(spare);
    }

    /// Room for cells, with anything in it.
    pub(super) async fn room(
        &self,
        compute: &Compute,
        size: Size,
        slabs: Slabs,
    ) -> Result<Arc<Resident>, GraphicsError> {
        let (graphics, pool) = (compute.graphics.clone(), Arc::downgrade(&self.0));
        let (buffers, clearances, picture) = Default::default();
        let mut room = Resident { graphics, size, slabs, buffers, clearances, picture, pool };
        for _ in 0..slabs.count() {
            room.buffers.push(self.buffer(compute, slabs.bytes()).await?);
        }
        Ok(Arc::new(room))
    }
}

impl Drop for Resident {
    fn drop(&mut self) {
        let spares = self.pool.upgrade().unwrap_or_default();
        lock(&spares.0).extend(self.buffers.drain(..).chain(self.clearances.take()));
    }
}

/// A browser would keep them until it next collects its garbage.
impl Drop for Spares {
    fn drop(&mut self) {
        lock(&self.0).iter().for_each(Buffer::destroy);
    }
}

fn transfers(bytes: usize) -> impl Iterator<Item = Range<usize>> {
    (0..bytes).step_by(TRANSFER).map(move |first| first..bytes.min(first + TRANSFER))
}

impl Resident {
    /// `cells`, if they are on the device of `graphics`.
    pub(crate) fn on(graphics: &Graphics, cells: Option<Arc<dyn Remote>>) -> Option<Arc<Self>> {
        let cells: Arc<dyn Any + Send + Sync> = cells?;
        cells.downcast().ok().filter(|cells: &Arc<Self>| cells.graphics == *graphics)
    }

    /// What is drawn of `world`, if that is on the device of `graphics`.
    pub(crate) fn drawn(graphics: &Graphics, world: &Universe) -> Option<Arc<Self>> {
        let cells = Self::on(graphics, world.remote())?;
        Some(cells.picture.get().map_or(cells.clone(), |picture| picture.drawn.clone()))
    }

    /// Each slab and its buffer.
    pub(super) fn each(&self) -> impl Iterator<Item = (SlabUniform, &Buffer)> {
        SlabUniform::all(self.size, self.slabs).zip(&self.buffers)
    }

    /// Those of them that have any of `layers`, which go round as on a torus.
    pub(super) fn slabs_with(
        &self,
        layers: Range<i32>,
    ) -> impl Iterator<Item = (SlabUniform, &Buffer)> {
        self.each().filter(move |(slab, _)| {
            let depth = slab.size.z as i32;
            let ahead = (slab.first as i32 - layers.start).rem_euclid(depth);
            ahead < layers.len() as i32 || ahead + slab.layers as i32 > depth
        })
    }

    /// Fills it from the engine's `bytes`. Nothing that uses its buffers may be waiting to be submitted.
    pub(super) async fn upload(&self, bytes: &[u8]) -> Result<(), GraphicsError> {
        for transfer in transfers(bytes.len()) {
            if transfer.start > 0 {
                self.graphics.finish().await?;
            }
            let write = |Piece { slab, offset, bytes: piece }| {
                self.graphics.queue.write_buffer(&self.buffers[slab], offset, &bytes[piece]);
            };
            self.graphics.attempt(|_| self.slabs.pieces(transfer).for_each(write)).await?;
        }
        Ok(())
    }

    pub(super) async fn download(&self, bytes: &mut [u8]) -> Result<(), GraphicsError> {
        let (graphics, length) = (&self.graphics, bytes.len().min(TRANSFER) as u64);
        let staging = graphics.attempt(|device| buffer(device, length, BufferUsages::MAP_READ));
        let staging = staging.await?;
        for transfer in transfers(bytes.len()) {
            let copy = |device: &wgpu::Device| {
                let mut encoder = device.create_command_encoder(&Default::default());
                for Piece { slab, offset, bytes } in self.slabs.pieces(transfer.clone()) {
                    let (to, length) = ((bytes.start - transfer.start) as u64, bytes.len() as u64);
                    encoder.copy_buffer_to_buffer(
                        &self.buffers[slab],
                        offset,
                        &staging,
                        to,
                        length,
                    );
                }
                encoder.finish()
            };
            graphics.submit(Some(graphics.attempt(copy).await?)).await;
            let length = transfer.len() as u64;
            graphics.map(&staging, length).await?;
            bytes[transfer].copy_from_slice(&staging.get_mapped_range(..length));
            staging.unmap();
        }
        staging.destroy();
        Ok(())
    }
}

impl Remote for Resident {
    fn read<'a>(&'a self, bytes: &'a mut [u8]) -> LocalFuture<'a, Result<(), DeviceError>> {
        Box::pin(async { Ok(self.download(bytes).await?) })
    }

    fn read_now(&self, bytes: &mut [u8]) -> Result<(), DeviceError> {
        let mut outcome = Err(DeviceError("a page can't wait for the device".to_owned()));
        if let Some(block_on) = self.graphics.clock.block_on {
            block_on(Box::pin(async { outcome = self.read(bytes).await }));
        }
        outcome
    }
}
