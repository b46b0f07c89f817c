//! Finished pictures, with no window and no display.

use std::{
    io::{self, Write},
    sync::{Arc, OnceLock},
    time::{Duration, Instant},
};

use bevy::{math::UVec2, render::settings::WgpuSettings, tasks::block_on};
use wgpu::BufferUsages;

use super::{DeviceLimits, Film, Renderer, Shot, Undrawable, buffer};
use crate::view::Form;

/// The most pixels traced in one submission, so that no driver takes a long one for a hang.
const PIXELS_AT_ONCE: u32 = 1 << 21;

/// Why there is no picture.
#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum GraphicsError {
    #[error(
        "no graphics driver was found; install one with Vulkan, Metal or DirectX 12. On Debian or Ubuntu, \
         `apt install libvulkan1 mesa-vulkan-drivers` works even without a GPU. `cellarium run` needs no driver"
    )]
    NoDriver,
    #[error("the graphics device failed: {0}")]
    Device(String),
    #[error("a {}x{} picture is past this graphics device's limit; {}x{} would work", asked.x, asked.y, most.x, most.y)]
    PictureTooLarge { asked: UVec2, most: UVec2 },
    #[error(transparent)]
    Undrawable(#[from] Undrawable),
}

fn device_error(cause: impl ToString) -> GraphicsError {
    GraphicsError::Device(cause.to_string())
}

/// Pixels in sRGB, three bytes each, row by row.
pub(crate) struct Picture {
    pub(crate) size: UVec2,
    pub(crate) rgb: Vec<u8>,
}

impl Picture {
    pub(crate) fn write_png(&self, to: impl Write) -> io::Result<()> {
        let mut encoder = png::Encoder::new(to, self.size.x, self.size.y);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&self.rgb)?;
        Ok(writer.finish()?)
    }

    /// Reads what [`write_png`](Self::write_png) wrote.
    pub(crate) fn read_png(bytes: &[u8]) -> Option<Self> {
        let mut reader = png::Decoder::new(io::Cursor::new(bytes)).read_info().ok()?;
        let mut rgb = vec![0; reader.output_buffer_size()?];
        let frame = reader.next_frame(&mut rgb).ok()?;
        let is_rgb =
            (frame.color_type, frame.bit_depth) == (png::ColorType::Rgb, png::BitDepth::Eight);
        is_rgb.then(|| Self { size: UVec2::new(frame.width, frame.height), rgb })
    }
}

/// The adapter that Bevy would choose.
pub(crate) fn find_adapter() -> Result<wgpu::Adapter, GraphicsError> {
    let settings = WgpuSettings::default();
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        backends: settings.backends.unwrap_or_default(),
        flags: settings.instance_flags,
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    });
    let options = wgpu::RequestAdapterOptions {
        power_preference: settings.power_preference,
        ..Default::default()
    };
    block_on(instance.request_adapter(&options)).map_err(|_| GraphicsError::NoDriver)
}

/// A renderer on a device of its own, so that waiting for it never holds up a window's queue.
pub(crate) struct Offscreen {
    renderer: Renderer,
    limits: DeviceLimits,
    sample_times: Vec<Duration>,
    /// The first thing that went wrong. Left to itself, `wgpu` would panic.
    failure: Arc<OnceLock<GraphicsError>>,
}

impl Offscreen {
    pub(crate) fn new() -> Result<Self, GraphicsError> {
        let adapter = find_adapter()?;
        let descriptor =
            wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
        let (device, queue) =
            block_on(adapter.request_device(&descriptor)).map_err(device_error)?;
        let failure = Arc::new(OnceLock::new());
        let first_failure = failure.clone();
        device.on_uncaptured_error(Arc::new(move |error| {
            drop(first_failure.set(device_error(error)))
        }));
        Ok(Self {
            limits: DeviceLimits::of(&device.limits()),
            renderer: Renderer::new(device, queue),
            sample_times: Vec::new(),
            failure,
        })
    }

    pub(crate) fn limits(&self) -> DeviceLimits {
        self.limits
    }

    pub(crate) fn device_name(&self) -> String {
        self.renderer.gpu.device.adapter_info().name
    }

    /// How long each sample of the last picture took. The first also uploads the cells.
    pub(crate) fn sample_times(&self) -> &[Duration] {
        &self.sample_times
    }

    /// Checks that a picture of `size` can be taken.
    pub(crate) fn admit_picture(&self, size: UVec2) -> Result<(), GraphicsError> {
        match self.limits.fit_picture(size) {
            most if most == size => Ok(()),
            most => Err(GraphicsError::PictureTooLarge { asked: size, most }),
        }
    }

    /// Takes `shots`, side by side, with so many samples a pixel, or the one that tiles need.
    pub(crate) fn take(
        &mut self,
        shots: &[Shot],
        size: UVec2,
        samples: u32,
    ) -> Result<Picture, GraphicsError> {
        for Shot { world, .. } in shots {
            world.size().map_or(Ok(()), |size| self.limits.admit(size, world.rule()))?;
        }
        self.admit_picture(size)?;
        let samples = if shots.iter().all(|shot| shot.form() == Form::Tiles) { 1 } else { samples };
        let film = Film::new(&self.renderer, size);
        let band = (PIXELS_AT_ONCE / size.x).max(1);
        self.sample_times.clear();
        for sample in 0..samples {
            let began = Instant::now();
            for top in (0..size.y).step_by(band as usize) {
                self.renderer.expose(shots, &film, top..(top + band).min(size.y), sample);
                self.wait()?;
            }
            self.sample_times.push(began.elapsed());
        }
        self.read(&film)
    }

    fn wait(&self) -> Result<(), GraphicsError> {
        self.renderer.gpu.device.poll(wgpu::PollType::wait_indefinitely()).map_err(device_error)?;
        self.failure.get().cloned().map_or(Ok(()), Err)
    }

    fn read(&self, film: &Film) -> Result<Picture, GraphicsError> {
        let (gpu, size, texture) = (&self.renderer.gpu, film.size(), film.picture().texture());
        let row_bytes = (4 * size.x).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let usage = BufferUsages::COPY_DST | BufferUsages::MAP_READ;
        let staging = buffer(&gpu.device, u64::from(row_bytes) * u64::from(size.y), usage);
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes), ..Default::default() };
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &staging, layout },
            texture.size(),
        );
        gpu.queue.submit([encoder.finish()]);
        let failure = self.failure.clone();
        staging.map_async(wgpu::MapMode::Read, .., move |mapped| {
            drop(mapped.map_err(|e| failure.set(device_error(e))))
        });
        self.wait()?;
        let rgba = staging.get_mapped_range(..);
        let pixels = rgba
            .chunks_exact(row_bytes as usize)
            .flat_map(|row| row.chunks_exact(4).take(size.x as usize));
        Ok(Picture { size, rgb: pixels.flat_map(|pixel| &pixel[..3]).copied().collect() })
    }
}
