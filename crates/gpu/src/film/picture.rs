//! Finished pixels, and PNG.

use std::io::Cursor;

use cellarium_formats::RonFile;
use glam::UVec2;
use png::{BitDepth, ColorType};

use crate::Backdrop;

/// Pixels in sRGB, row by row. Each is red, green, blue and an alpha that they are not multiplied by.
pub struct Picture {
    pub size: UVec2,
    pub backdrop: Backdrop,
    pub rgba: Vec<u8>,
}

impl Picture {
    /// The bytes of a PNG, in which `pattern` rides along.
    pub fn to_png(&self, pattern: Option<&RonFile>) -> Result<Vec<u8>, png::EncodingError> {
        let (mut bytes, has_alpha) = (Vec::new(), self.backdrop == Backdrop::Transparent);
        let mut encoder = png::Encoder::new(&mut bytes, self.size.x, self.size.y);
        encoder.set_color(if has_alpha { ColorType::Rgba } else { ColorType::Rgb });
        encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
        let mut writer = encoder.write_header()?;
        pattern.iter().try_for_each(|pattern| pattern.embed(&mut writer))?;
        if has_alpha {
            writer.write_image_data(&self.rgba)?;
        } else {
            let pixels =
                self.rgba.as_chunks().0.iter().map(|&[red, green, blue, _]| [red, green, blue]);
            writer.write_image_data(pixels.collect::<Vec<_>>().as_flattened())?;
        }
        writer.finish().map(|()| bytes)
    }

    /// Reads what [`to_png`](Self::to_png) wrote.
    pub fn from_png(bytes: &[u8]) -> Option<Self> {
        let mut decoder = png::Decoder::new(Cursor::new(bytes));
        decoder.set_transformations(png::Transformations::ALPHA);
        let mut reader = decoder.read_info().ok()?;
        let mut rgba = vec![0; reader.output_buffer_size()?];
        let frame = reader.next_frame(&mut rgba).ok()?;
        let has_alpha = reader.info().color_type == ColorType::Rgba;
        ((frame.color_type, frame.bit_depth) == (ColorType::Rgba, BitDepth::Eight)).then(|| Self {
            size: UVec2::new(frame.width, frame.height),
            backdrop: if has_alpha { Backdrop::Transparent } else { Backdrop::Drawn },
            rgba,
        })
    }
}

/// The light that was traced, before the denoiser and the lens, row by row. Each pixel is red,
/// green, blue and an alpha that they are multiplied by.
pub struct LinearPicture {
    pub size: UVec2,
    pub backdrop: Backdrop,
    pub rgba: Vec<[f32; 4]>,
}

impl LinearPicture {
    /// From the bytes that `Pass::AddUp` writes.
    pub(super) fn unpacked(size: UVec2, backdrop: Backdrop, bytes: &[u8]) -> Self {
        let pixel = |bytes: &[u8; 16]| {
            let [red, green, blue, cover] = bytemuck::pod_read_unaligned::<[f32; 4]>(bytes);
            [red, green, blue, if backdrop == Backdrop::Transparent { cover } else { 1.0 }]
        };
        Self { size, backdrop, rgba: bytes.as_chunks().0.iter().map(pixel).collect() }
    }
}
