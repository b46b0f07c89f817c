//! Waits for a device, and keeps what goes wrong with it. Left to itself, `wgpu` would panic.

use std::{
    pin::Pin,
    sync::{Arc, OnceLock, mpsc},
    time::Duration,
};

use wgpu::{Buffer, Device, Queue};

use crate::GraphicsError;

/// A wait runs over by at most one part in this many.
const PROMPTNESS: u32 = 32;

/// How the app tells the time and waits, which differs between a desktop and a page.
#[derive(Clone, Copy)]
pub struct Clock {
    /// From any fixed moment.
    pub now: fn() -> Duration,
    pub sleep: fn(Duration) -> Pin<Box<dyn Future<Output = ()>>>,
}

pub(super) struct DeviceMonitor {
    pub clock: Clock,
    queue: Queue,
    /// The first thing that went wrong.
    failure: Arc<OnceLock<GraphicsError>>,
}

impl DeviceMonitor {
    pub(super) fn new(queue: Queue, clock: Clock) -> Self {
        Self { clock, queue, failure: Arc::default() }
    }

    /// Takes over the failures of `device`.
    pub(super) fn watch(&self, device: &Device) {
        let (error, loss) = (self.failure.clone(), self.failure.clone());
        device.on_uncaptured_error(Arc::new(move |cause| {
            _ = error.set(GraphicsError::of_device(cause))
        }));
        device.set_device_lost_callback(move |_, _| _ = loss.set(GraphicsError::Lost));
    }

    pub(super) fn is_lost(&self) -> bool {
        matches!(self.failure.get(), Some(GraphicsError::Lost))
    }

    /// Waits until all that has been submitted is done.
    pub(super) async fn finish(&self) -> Result<(), GraphicsError> {
        let (sender, receiver) = mpsc::channel();
        self.queue.on_submitted_work_done(move || _ = sender.send(()));
        self.wait_for(&receiver).await
    }

    /// Waits until `buffer` can be read.
    pub(super) async fn map(&self, buffer: &Buffer) -> Result<(), GraphicsError> {
        let (sender, receiver) = mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, .., move |outcome| _ = sender.send(outcome));
        self.wait_for(&receiver).await?.map_err(GraphicsError::of_device)
    }

    /// `Device::poll` panics if the device is lost. An empty submission runs the same callbacks,
    /// and reports a loss to ours. They come ever more seldom, so that few pile up behind long work.
    async fn wait_for<T>(&self, receiver: &mpsc::Receiver<T>) -> Result<T, GraphicsError> {
        let began = (self.clock.now)();
        loop {
            self.queue.submit([]);
            if let Some(failure) = self.failure.get() {
                return Err(failure.clone());
            }
            if let Ok(answer) = receiver.try_recv() {
                return Ok(answer);
            }
            (self.clock.sleep)(((self.clock.now)() - began) / PROMPTNESS).await;
        }
    }
}
