//! Finished pictures, with no window and no display.

use std::time::Duration;

use cellarium_formats::{Form, Undrawable};
use glam::UVec2;
use wgpu::BufferUsages;

use super::monitor::{Clock, DeviceMonitor};
use crate::{Backdrop, DeviceLimits, Film, Picture, Renderer, Shot, draw::buffer};

/// The most pixels whose samples are gathered at once, so that a huge picture needs little more memory than itself.
const PIXELS_AT_ONCE: u32 = 1 << 21;

/// Why there is no picture.
#[derive(Clone, Debug, thiserror::Error)]
pub enum GraphicsError {
    #[error(
        "no graphics driver was found; install one with Vulkan, Metal or DirectX 12. On Debian or Ubuntu, \
         `apt install libvulkan1 mesa-vulkan-drivers` works even without a GPU. `cellarium run` needs no driver"
    )]
    NoDriver,
    #[error("the graphics device failed: {0}")]
    Device(String),
    #[error(
        "the graphics device was lost, as happens when its driver is reset or it runs out of memory"
    )]
    Lost,
    #[error("a {}x{} picture is past this graphics device's limit; {}x{} would work", asked.x, asked.y, most.x, most.y)]
    PictureTooLarge { asked: UVec2, most: UVec2 },
    #[error(transparent)]
    Undrawable(#[from] Undrawable),
}

impl GraphicsError {
    pub fn of_device(cause: impl ToString) -> Self {
        Self::Device(cause.to_string())
    }
}

/// How a picture is taken.
#[derive(Clone, Copy, Debug)]
pub struct Exposure {
    pub size: UVec2,
    /// For each pixel.
    pub samples: u32,
    pub backdrop: Backdrop,
}

impl Exposure {
    /// The width over the height.
    pub fn aspect(self) -> f32 {
        self.size.x as f32 / self.size.y as f32
    }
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

/// A renderer whose pictures are read back.
pub struct Offscreen {
    pub(crate) renderer: Renderer,
    limits: DeviceLimits,
    sample_times: Vec<Duration>,
    monitor: DeviceMonitor,
    pub(crate) pixels_at_once: u32,
}

impl Offscreen {
    /// On a device of its own, so that waiting for it never holds up a window's queue.
    pub async fn new(clock: Clock) -> Result<Self, GraphicsError> {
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
        let offscreen = Self::sharing(device.clone(), queue, clock);
        offscreen.monitor.watch(&device);
        Ok(offscreen)
    }

    /// On a device whose owner deals with its failures.
    pub fn sharing(device: wgpu::Device, queue: wgpu::Queue, clock: Clock) -> Self {
        Self {
            limits: DeviceLimits::of(&device.limits()),
            monitor: DeviceMonitor::new(queue.clone(), clock),
            renderer: Renderer::new(device, queue),
            sample_times: Vec::new(),
            pixels_at_once: PIXELS_AT_ONCE,
        }
    }

    pub fn limits(&self) -> DeviceLimits {
        self.limits
    }

    pub fn device_name(&self) -> String {
        self.renderer.gpu.device.adapter_info().name
    }

    /// How long each sample of the last picture took. The first also uploads the cells.
    pub fn sample_times(&self) -> &[Duration] {
        &self.sample_times
    }

    /// Checks that a picture of `size` can be taken.
    pub fn admit_picture(&self, size: UVec2) -> Result<(), GraphicsError> {
        match self.limits.fit_picture(size) {
            most if most == size => Ok(()),
            most => Err(GraphicsError::PictureTooLarge { asked: size, most }),
        }
    }

    /// Takes `shots`, side by side, with so many samples a pixel, or the one that tiles need.
    /// `report` is told the share that is done, and may call the rest off.
    /// If the device is lost, the picture is begun once more on a new one.
    pub async fn take<E: From<GraphicsError>>(
        &mut self,
        shots: &[Shot],
        exposure: Exposure,
        mut report: impl AsyncFnMut(f32) -> Result<(), E>,
    ) -> Result<Picture, E> {
        match self.attempt(shots, exposure, &mut report).await {
            Err(_) if self.monitor.is_lost() => {
                *self = Self::new(self.monitor.clock).await?;
                self.attempt(shots, exposure, report).await
            }
            outcome => outcome,
        }
    }

    async fn attempt<E: From<GraphicsError>>(
        &mut self,
        shots: &[Shot],
        Exposure { size, samples, backdrop }: Exposure,
        mut report: impl AsyncFnMut(f32) -> Result<(), E>,
    ) -> Result<Picture, E> {
        for Shot { world, .. } in shots {
            let admitted =
                world.size().map_or(Ok(()), |size| self.limits.worlds().admit(size, world.rule()));
            admitted.map_err(GraphicsError::from)?;
        }
        self.admit_picture(size)?;
        let samples = if shots.iter().all(|shot| shot.form() == Form::Tiles) { 1 } else { samples };
        let band = (self.pixels_at_once / size.x).clamp(1, size.y);
        let mut rgba = Vec::with_capacity(4 * size.x as usize * size.y as usize);
        self.sample_times = vec![Duration::ZERO; samples as usize];
        for top in (0..size.y).step_by(band as usize) {
            let rows = top..(top + band).min(size.y);
            let film = Film::for_band(&self.renderer, size, rows.clone(), backdrop);
            self.monitor.finish().await?;
            for sample in 0..samples {
                report(
                    (top * samples + rows.len() as u32 * sample) as f32 / (size.y * samples) as f32,
                )
                .await?;
                let began = (self.monitor.clock.now)();
                self.renderer.expose(shots, &film, rows.clone(), sample);
                self.monitor.finish().await?;
                self.sample_times[sample as usize] += (self.monitor.clock.now)() - began;
            }
            self.read(&film, &mut rgba).await?;
        }
        Ok(Picture { size, backdrop, rgba })
    }

    /// Adds the rows of `film` to `rgba`.
    async fn read(&self, film: &Film, rgba: &mut Vec<u8>) -> Result<(), GraphicsError> {
        let (gpu, size, texture) = (&self.renderer.gpu, film.size(), film.picture().texture());
        let row_bytes = (4 * size.x).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let bytes = u64::from(row_bytes) * u64::from(texture.height());
        let staging = buffer(&gpu.device, bytes, BufferUsages::MAP_READ);
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes), ..Default::default() };
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &staging, layout },
            texture.size(),
        );
        gpu.queue.submit([encoder.finish()]);
        self.monitor.map(&staging).await?;
        for row in staging.get_mapped_range(..).chunks_exact(row_bytes as usize) {
            rgba.extend_from_slice(&row[..4 * size.x as usize]);
        }
        Ok(())
    }

    /// For tests. Destroys the device, which `wgpu` counts as lost once it has been polled.
    pub fn lose_device(&self) {
        let device = &self.renderer.gpu.device;
        device.destroy();
        let _ = device.poll(wgpu::PollType::wait_indefinitely());
        assert!(self.monitor.is_lost());
    }
}
