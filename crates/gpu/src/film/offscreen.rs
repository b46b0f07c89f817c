//! Finished pictures, with no window and no display.

use std::{collections::BTreeMap, ops::Range, time::Duration};

use cellarium_formats::{Form, Undrawable};
use glam::UVec2;
use wgpu::BufferUsages;

use super::Sheet;
use crate::{
    Backdrop, DeviceLimits, Film, Graphics, LinearPicture, Pass, Picture, Renderer, Shot,
    draw::{DENOISER_REACH, blur_radius, buffer},
};

/// The most pixels whose samples are gathered at once, so that a huge picture needs little more memory than itself.
const PIXELS_AT_ONCE: u32 = 1 << 21;
/// A picture in several bands takes its bloom from a copy of the whole with so many rows and samples.
const PREVIEW: (u32, u32) = (384, 4);

/// Why there is no picture.
#[derive(Clone, Debug, thiserror::Error)]
pub enum GraphicsError {
    #[error(
        "no graphics driver was found; install one with Vulkan, Metal or DirectX 12. On Debian or Ubuntu, \
         `apt install libvulkan1 mesa-vulkan-drivers` works even without a GPU. `cellarium run` needs no driver, unless it is given --device gpu"
    )]
    NoDriver,
    #[error("the graphics device failed: {0}")]
    Device(String),
    #[error(
        "the graphics device was lost, as happens when its driver is reset or it runs out of memory"
    )]
    Lost,
    #[error("the graphics device ran out of memory")]
    OutOfMemory,
    #[error("a {}x{} picture is past this graphics device's limit; {}x{} would work", asked.x, asked.y, most.x, most.y)]
    PictureTooLarge { asked: UVec2, most: UVec2 },
    #[error("only a 3D view has linear light to save; use .png, or add --space-time")]
    NotTraced,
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

/// A renderer whose pictures are read back.
pub struct Offscreen {
    pub(crate) renderer: Renderer,
    limits: DeviceLimits,
    sample_times: BTreeMap<u32, Duration>,
    graphics: Graphics,
    pub(crate) pixels_at_once: u32,
    /// The film of the last frame of a moving picture.
    last_frame: Option<Film>,
}

/// What is read back.
#[derive(Clone, Copy, PartialEq)]
enum Product {
    Picture,
    Frame,
    Light,
}

impl Offscreen {
    pub fn on(graphics: Graphics) -> Self {
        Self {
            limits: DeviceLimits::of(&graphics.device.limits()),
            renderer: Renderer::new(graphics.clone()),
            graphics,
            sample_times: BTreeMap::new(),
            pixels_at_once: PIXELS_AT_ONCE,
            last_frame: None,
        }
    }

    pub fn limits(&self) -> DeviceLimits {
        self.limits
    }

    pub fn device_name(&self) -> String {
        self.graphics.name()
    }

    /// How long each sample took that every pixel of the last picture had. The first also uploads the cells.
    pub fn sample_times(&self) -> Vec<Duration> {
        self.sample_times.values().copied().collect()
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
        report: impl AsyncFnMut(f32) -> Result<(), E>,
    ) -> Result<Picture, E> {
        let rgba = self.make(Product::Picture, shots, exposure, report).await?;
        Ok(Picture { size: exposure.size, backdrop: exposure.backdrop, rgba })
    }

    /// As [`take`](Self::take), for the next frame of a moving picture, whose light the last one steadies.
    pub async fn take_frame<E: From<GraphicsError>>(
        &mut self,
        shots: &[Shot],
        exposure: Exposure,
        report: impl AsyncFnMut(f32) -> Result<(), E>,
    ) -> Result<Picture, E> {
        let rgba = self.make(Product::Frame, shots, exposure, report).await?;
        Ok(Picture { size: exposure.size, backdrop: exposure.backdrop, rgba })
    }

    /// As [`take`](Self::take), before the denoiser and the lens.
    pub async fn take_light<E: From<GraphicsError>>(
        &mut self,
        shots: &[Shot],
        exposure: Exposure,
        report: impl AsyncFnMut(f32) -> Result<(), E>,
    ) -> Result<LinearPicture, E> {
        if shots.iter().any(|shot| shot.form() != Form::Voxels) {
            return Err(GraphicsError::NotTraced.into());
        }
        let bytes = self.make(Product::Light, shots, exposure, report).await?;
        Ok(LinearPicture::unpacked(exposure.size, exposure.backdrop, &bytes))
    }

    /// For timing. Draws the next frame as a window does, with one path a pixel, and reads nothing back.
    pub async fn trace_frame(&mut self, shot: &Shot, size: UVec2) -> Result<(), GraphicsError> {
        self.admit_picture(size)?;
        let film = self.last_frame.take().filter(|film| film.size == size);
        let film = self.last_frame.insert(film.unwrap_or_else(|| Film::new(&self.renderer, size)));
        let shots = std::slice::from_ref(shot);
        film.begin_frame(shots);
        for pass in Pass::sampling(shot, 0..1) {
            self.renderer.run(pass, shots, film, 0..size.y);
        }
        self.graphics.finish().await
    }

    async fn make<E: From<GraphicsError>>(
        &mut self,
        product: Product,
        shots: &[Shot],
        exposure: Exposure,
        mut report: impl AsyncFnMut(f32) -> Result<(), E>,
    ) -> Result<Vec<u8>, E> {
        match self.attempt(product, shots, exposure, &mut report).await {
            Err(_) if self.graphics.is_lost() => {
                *self = Self::on(Graphics::open(self.graphics.clock).await?);
                self.attempt(product, shots, exposure, report).await
            }
            outcome => outcome,
        }
    }

    async fn attempt<E: From<GraphicsError>>(
        &mut self,
        product: Product,
        shots: &[Shot],
        Exposure { size, samples, backdrop }: Exposure,
        mut report: impl AsyncFnMut(f32) -> Result<(), E>,
    ) -> Result<Vec<u8>, E> {
        for Shot { world, .. } in shots {
            let admitted =
                world.size().map_or(Ok(()), |size| self.limits.worlds().admit(size, world.rule()));
            admitted.map_err(GraphicsError::from)?;
        }
        self.admit_picture(size)?;
        for shot in shots {
            shot.fetch_unless_on(&self.graphics).await;
        }
        let (Some(shot), mut bytes) = (shots.first(), Vec::new()) else { return Ok(Vec::new()) };
        let samples = if shot.form() == Form::Tiles { 1 } else { samples };
        let mut passes = match product {
            Product::Picture => Pass::sampling(shot, 0..samples),
            Product::Frame => Pass::sampling_evenly(shot, 0..samples),
            Product::Light => (0..samples).map(Pass::Sample).chain([Pass::AddUp]).collect(),
        };
        let height = (self.pixels_at_once / size.x).clamp(1, size.y);
        let is_whole = height == size.y;
        let bloom = (!is_whole && passes.contains(&Pass::Bloom))
            .then(|| self.bloom_of(shots, size, backdrop));
        passes.retain(|&pass| is_whole || pass != Pass::Bloom);
        // A band needs the rows around it that the denoiser and the lens read.
        let margin = match passes.contains(&Pass::Develop) {
            true => {
                DENOISER_REACH + blur_radius(&shot.appearance.look, shot.lens, size.y).ceil() as u32
            }
            false => 0,
        };
        let total: f32 = passes.iter().map(|pass| pass.cost(shot.form())).sum();
        self.sample_times.clear();
        for top in (0..size.y).step_by(height as usize) {
            let rows = top..(top + height).min(size.y);
            let band = top.saturating_sub(margin)..(rows.end + margin).min(size.y);
            let is_next = |film: &Film| (film.size, film.backdrop) == (size, backdrop);
            let last =
                self.last_frame.take().filter(|film| product == Product::Frame && is_next(film));
            let mut film = last
                .unwrap_or_else(|| Film::for_band(&self.renderer, size, band.clone(), backdrop));
            film.begin_frame(shots);
            film.sheets.extend(bloom.clone().map(|bloom| (Sheet::Bloom(0), bloom)));
            self.graphics.finish().await?;
            let mut done = 0.0;
            for &pass in &passes {
                report((top as f32 + rows.len() as f32 * done / total) / size.y as f32).await?;
                done += pass.cost(shot.form());
                let began = (self.graphics.clock.now)();
                self.renderer.run(pass, shots, &mut film, band.clone());
                self.graphics.finish().await?;
                if let Pass::Sample(sample) = pass {
                    *self.sample_times.entry(sample).or_default() +=
                        (self.graphics.clock.now)() - began;
                }
            }
            let sheet = match product {
                Product::Picture | Product::Frame => Sheet::Picture,
                Product::Light => Sheet::MeanLight(1 - film.tally.turn()),
            };
            self.read(&mut film, sheet, rows, &mut bytes).await?;
            self.last_frame = (is_whole && product == Product::Frame).then_some(film);
        }
        Ok(bytes)
    }

    /// The bloom of a picture that is too large to hold whole.
    fn bloom_of(&mut self, shots: &[Shot], size: UVec2, backdrop: Backdrop) -> wgpu::TextureView {
        let (rows, samples) = PREVIEW;
        let size = (size.as_vec2() * (rows as f32 / size.y as f32).min(1.0)).ceil().as_uvec2();
        let mut film = Film::for_band(&self.renderer, size, 0..size.y, backdrop);
        for pass in Pass::sampling(&shots[0], 0..samples) {
            self.renderer.run(pass, shots, &mut film, 0..size.y);
        }
        film.sheet(Sheet::Bloom(0))
    }

    /// Adds these `rows` of a `sheet` of `film` to `pixels`.
    pub(crate) async fn read(
        &self,
        film: &mut Film,
        sheet: Sheet,
        rows: Range<u32>,
        pixels: &mut Vec<u8>,
    ) -> Result<(), GraphicsError> {
        let (gpu, view) = (&self.renderer.gpu, film.sheet(sheet));
        let texture = view.texture();
        let width = texture.width() * sheet.format().block_copy_size(None).unwrap_or(4);
        let row_bytes = width.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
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
        self.graphics.map(&staging, bytes).await?;
        let mapped = staging.get_mapped_range(..);
        let from_first =
            mapped.chunks_exact(row_bytes as usize).skip((rows.start - film.band.start) as usize);
        from_first
            .take(rows.len())
            .for_each(|row| pixels.extend_from_slice(&row[..width as usize]));
        Ok(())
    }

    pub fn graphics(&self) -> &Graphics {
        &self.graphics
    }
}
