//! A graphics device that the renderer and the steppers share. It waits for the device, and keeps
//! what goes wrong with it. Left to itself, `wgpu` would panic.

use std::{
    sync::{Arc, Mutex, OnceLock, mpsc},
    time::Duration,
};

use cellarium_engine::{DeviceClass, LocalFuture, lock};
use wgpu::{Buffer, CommandBuffer, Device, DeviceType, ErrorFilter, Queue};

use crate::{GraphicsError, step::Kernels};

/// A wait runs over by at most one part in this many.
const PROMPTNESS: u32 = 32;

/// How the app tells the time and waits, which differs between a desktop and a page.
#[derive(Clone, Copy)]
pub struct Clock {
    /// From any fixed moment.
    pub now: fn() -> Duration,
    pub sleep: fn(Duration) -> LocalFuture<'static, ()>,
    /// Holds up the thread until a future ends, where that can be done.
    pub block_on: Option<fn(LocalFuture<'_, ()>)>,
}

/// A clone is the same device.
#[derive(Clone)]
pub struct Graphics(Arc<Shared>);

pub struct Shared {
    pub(crate) device: Device,
    pub(crate) queue: Queue,
    pub(crate) class: DeviceClass,
    pub(crate) clock: Clock,
    pub(crate) kernels: Kernels,
    /// The first thing that went wrong.
    failure: Arc<OnceLock<GraphicsError>>,
    /// Locked during each submission.
    is_held: Mutex<bool>,
}

/// The adapter that Bevy would choose.
pub async fn find_adapter() -> Result<wgpu::Adapter, GraphicsError> {
    let instance =
        wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let power_preference =
        wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
    let options = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
    instance.request_adapter(&options).await.map_err(|_| GraphicsError::NoDriver)
}

impl std::ops::Deref for Graphics {
    type Target = Shared;

    fn deref(&self) -> &Shared {
        &self.0
    }
}

/// `wgpu` would take the first devices of two instances for the same.
impl PartialEq for Graphics {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Graphics {
    /// A new device, so that waiting for it never holds up a window's queue.
    pub async fn open(clock: Clock) -> Result<Self, GraphicsError> {
        let adapter = find_adapter().await?;
        Self::within(&adapter, adapter.limits(), clock).await
    }

    pub(crate) async fn within(
        adapter: &wgpu::Adapter,
        required_limits: wgpu::Limits,
        clock: Clock,
    ) -> Result<Self, GraphicsError> {
        let descriptor = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
        let (device, queue) =
            adapter.request_device(&descriptor).await.map_err(GraphicsError::of_device)?;
        let graphics = Self::sharing(device, queue, adapter.get_info().device_type, clock);
        let (error, loss) = (graphics.failure.clone(), graphics.failure.clone());
        graphics.device.on_uncaptured_error(Arc::new(move |cause| {
            _ = error.set(GraphicsError::of_device(cause))
        }));
        graphics.device.set_device_lost_callback(move |_, _| _ = loss.set(GraphicsError::Lost));
        Ok(graphics)
    }

    /// A device whose owner deals with its failures, and [reports its loss](Self::report_loss).
    pub fn sharing(device: Device, queue: Queue, kind: DeviceType, clock: Clock) -> Self {
        let class = match kind {
            DeviceType::Cpu => DeviceClass::Software,
            DeviceType::DiscreteGpu => DeviceClass::Discrete,
            DeviceType::IntegratedGpu | DeviceType::VirtualGpu | DeviceType::Other => {
                DeviceClass::Integrated
            }
        };
        let (kernels, failure, is_held) = Default::default();
        Self(Arc::new(Shared { device, queue, class, clock, kernels, failure, is_held }))
    }

    pub fn name(&self) -> String {
        self.device.adapter_info().name
    }

    pub fn class(&self) -> DeviceClass {
        self.class
    }

    pub fn report_loss(&self) {
        let _ = self.failure.set(GraphicsError::Lost);
    }

    pub(crate) fn is_lost(&self) -> bool {
        matches!(self.failure.get(), Some(GraphicsError::Lost))
    }

    /// For tests. Destroys the device, which `wgpu` counts as lost once it has been polled.
    pub fn lose(&self) {
        self.device.destroy();
        let _ = self.device.poll(wgpu::PollType::wait_indefinitely());
        assert!(self.is_lost());
    }

    /// Keeps jobs from submitting, or lets them again. `wgpu` fails to resize a window while they do.
    pub fn hold(&self, is_held: bool) {
        *lock(&self.is_held) = is_held;
    }

    pub(crate) fn check(&self) -> Result<(), GraphicsError> {
        self.failure.get().cloned().map_or(Ok(()), Err)
    }

    /// Does `work` on the device, and returns what went wrong with it, which would otherwise end the app.
    pub(crate) async fn attempt<T>(
        &self,
        work: impl FnOnce(&Device) -> T,
    ) -> Result<T, GraphicsError> {
        self.check()?;
        let filters = [ErrorFilter::Validation, ErrorFilter::Internal, ErrorFilter::OutOfMemory];
        let [invalid, internal, exhausted] = filters.map(|kind| self.device.push_error_scope(kind));
        let made = work(&self.device);
        let [exhausted, internal, invalid] =
            [exhausted, internal, invalid].map(|scope| scope.pop());
        let (exhausted, other) = (exhausted.await, internal.await.or(invalid.await));
        self.check()?;
        match (exhausted, other) {
            (Some(_), _) => Err(GraphicsError::OutOfMemory),
            (None, other) => other.map(GraphicsError::of_device).map_or(Ok(made), Err),
        }
    }

    pub(crate) async fn submit(&self, commands: Option<CommandBuffer>) {
        loop {
            if let is_held = lock(&self.is_held)
                && !*is_held
            {
                self.queue.submit(commands);
                return;
            }
            (self.clock.sleep)(Duration::from_micros(100)).await;
        }
    }

    /// Gives the time at which all that has been submitted so far is found to be done.
    pub(crate) fn when_done(&self) -> mpsc::Receiver<Duration> {
        let ((sender, receiver), now) = (mpsc::channel(), self.clock.now);
        self.queue.on_submitted_work_done(move || _ = sender.send(now()));
        receiver
    }

    /// Waits until all that has been submitted is done.
    pub(crate) async fn finish(&self) -> Result<(), GraphicsError> {
        self.wait_for(&self.when_done()).await.map(drop)
    }

    /// Waits until the first `bytes` of `buffer` can be read.
    pub(crate) async fn map(&self, buffer: &Buffer, bytes: u64) -> Result<(), GraphicsError> {
        let (sender, receiver) = mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, ..bytes, move |outcome| _ = sender.send(outcome));
        self.wait_for(&receiver).await?.map_err(GraphicsError::of_device)
    }

    /// `Device::poll` panics if the device is lost. An empty submission runs the same callbacks,
    /// and reports a loss to ours. They come ever more seldom, so that few pile up behind long work.
    pub(crate) async fn wait_for<T>(
        &self,
        receiver: &mpsc::Receiver<T>,
    ) -> Result<T, GraphicsError> {
        let began = (self.clock.now)();
        loop {
            self.submit(None).await;
            self.check()?;
            if let Ok(answer) = receiver.try_recv() {
                return Ok(answer);
            }
            (self.clock.sleep)(((self.clock.now)() - began) / PROMPTNESS).await;
        }
    }
}
