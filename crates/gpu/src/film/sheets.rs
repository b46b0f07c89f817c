//! The textures of a film.

use glam::{UVec2, uvec2};
use wgpu::TextureFormat;

/// The height of the largest level of the bloom, as in `lens.wgsl`. It is fixed, so that a bloom
/// looks the same in a picture of any size.
const BLOOM_ROWS: u32 = 96;
/// A small copy of a picture is at most this many times as wide as it is high.
const WIDEST: f32 = 8.0;

/// A pass can't read what it writes, so there are two of some, which are written by turns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Sheet {
    Picture,
    /// The running mean of a 2D world's samples.
    FlatMeans(u32),
    /// Where a surface is drawn on its way to the picture.
    Layer,
    /// The two parts of `PackedMeans` in `means.wgsl`.
    MeanLight(u32),
    MeanGuide(u32),
    /// What `allot.wgsl` finds, as the bits of floats. The rate is one texel.
    Needs,
    Rate,
    /// The two parts of `Lit`.
    Light,
    Ratio(u32),
    /// Each level is half the size of the last.
    Bloom(u32),
}

impl Sheet {
    pub(crate) const BLOOMS: u32 = 5;

    pub(crate) fn means(turn: u32) -> [Self; 2] {
        [Self::MeanLight(turn), Self::MeanGuide(turn)]
    }

    pub(crate) fn format(self) -> TextureFormat {
        match self {
            Self::Picture => TextureFormat::Rgba8Unorm,
            Self::FlatMeans(_) => TextureFormat::Rg32Uint,
            Self::Layer => crate::draw::surface::LAYER_FORMAT,
            Self::MeanLight(_) | Self::MeanGuide(_) => TextureFormat::Rgba32Uint,
            Self::Needs | Self::Rate => TextureFormat::R32Uint,
            Self::Light | Self::Ratio(_) | Self::Bloom(_) => TextureFormat::Rgba16Float,
        }
    }

    /// In a film that holds so many `rows` of a `picture`.
    pub(super) fn size(self, picture: UVec2, rows: u32) -> UVec2 {
        let Self::Bloom(level) = self else {
            return if self == Self::Rate { UVec2::ONE } else { picture.with_y(rows) };
        };
        let largest = with_rows(picture, BLOOM_ROWS);
        largest.with_x(largest.x.next_multiple_of(1 << (Self::BLOOMS - 1))) >> level
    }
}

/// The size of a small copy of a `picture`.
pub(super) fn with_rows(picture: UVec2, rows: u32) -> UVec2 {
    let aspect = (picture.x as f32 / picture.y as f32).min(WIDEST);
    uvec2((aspect * rows as f32).ceil() as u32, rows)
}
