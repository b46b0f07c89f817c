//! The render target, on which samples accumulate.

mod monitor;
mod offscreen;
mod picture;

use std::{ops::Range, sync::OnceLock};

use glam::UVec2;
use wgpu::{TextureFormat, TextureView};

pub use self::{
    monitor::Clock,
    offscreen::{Exposure, GraphicsError, Offscreen, find_adapter},
    picture::Picture,
};
use crate::{
    Renderer,
    draw::{surface::LAYER_FORMAT, texture},
    rect::URect,
};

/// What lies behind the cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Backdrop {
    /// The sky and the floor, or the board.
    #[default]
    Drawn,
    Transparent,
}

/// A band of the rows of a picture, in sRGB, and the running mean of their samples.
pub struct Film {
    size: UVec2,
    first_row: u32,
    backdrop: Backdrop,
    picture: TextureView,
    /// A pass can't read what it writes, so the samples write these by turns.
    means: [TextureView; 2],
    layer: OnceLock<TextureView>,
}

impl Film {
    /// Of the picture and of the means.
    pub(crate) const FORMATS: [TextureFormat; 2] =
        [TextureFormat::Rgba8Unorm, TextureFormat::Rg32Uint];

    /// A film for the whole of a picture.
    pub fn new(renderer: &Renderer, size: UVec2) -> Self {
        Self::for_band(renderer, size, 0..size.y, Backdrop::Drawn)
    }

    fn for_band(renderer: &Renderer, size: UVec2, rows: Range<u32>, backdrop: Backdrop) -> Self {
        let sheet = |format| texture(&renderer.gpu.device, size.with_y(rows.len() as u32), format);
        let [picture, mean] = Self::FORMATS;
        let (picture, means) = (sheet(picture), [mean; 2].map(sheet));
        Self { size, first_row: rows.start, backdrop, picture, means, layer: OnceLock::new() }
    }

    /// Of the whole picture.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    pub fn picture(&self) -> &TextureView {
        &self.picture
    }

    pub(crate) fn band(&self) -> Range<u32> {
        self.first_row..self.first_row + self.picture.texture().height()
    }

    pub(crate) fn backdrop(&self) -> Backdrop {
        self.backdrop
    }

    /// Where a surface is drawn on its way to the film.
    pub(crate) fn layer(&self, device: &wgpu::Device) -> &TextureView {
        let size = self.size.with_y(self.band().len() as u32);
        self.layer.get_or_init(|| texture(device, size, LAYER_FORMAT))
    }

    /// The means that `sample` reads, and the targets that it writes.
    pub(crate) fn for_sample(&self, sample: u32) -> (&TextureView, [&TextureView; 2]) {
        let turn = sample as usize % 2;
        (&self.means[1 - turn], [&self.picture, &self.means[turn]])
    }

    /// Has `pass` draw only these `pixels` of the picture.
    pub(crate) fn confine(&self, pass: &mut wgpu::RenderPass, pixels: URect) {
        let (URect { min, .. }, size) = (pixels, pixels.size());
        pass.set_scissor_rect(min.x, min.y - self.first_row, size.x, size.y);
    }
}
