//! Splits a picture into submissions that are short enough. A driver treats one of a second or two
//! as a hang, and resets the device. Pixels differ in cost a thousandfold, so work is measured in
//! reads of the cells, for the worst view that there could be.

use cellarium_engine::{CellKind, Size};
use cellarium_formats::Form;
use wgpu::DeviceType;

use crate::rect::URect;

/// Pixels are shaded in blocks of up to so many rows.
const GROUP_ROWS: u32 = 4;

/// A path's rays are mostly short, and together count as so many more that cross the world.
pub(crate) const BOUNCES: u64 = 7;
/// How many times a ray crosses an endless world.
pub(crate) const COPIES: u64 = 4;
/// The most reads of the denoiser or the lens, for one pixel.
pub(crate) const FILTER_READS: u64 = 512;

/// The most reads that one submission may make.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Allowance(pub u64);

impl Allowance {
    pub(crate) fn of(device: DeviceType) -> Self {
        Self(match device {
            // A large card would stand mostly idle with less, and software has no watchdog.
            DeviceType::DiscreteGpu | DeviceType::Cpu => 1 << 34,
            DeviceType::IntegratedGpu | DeviceType::VirtualGpu | DeviceType::Other => 1 << 31,
        })
    }

    /// `pixels` in bands of rows, each of which can be one submission if a pixel makes so many `reads`.
    pub(crate) fn bands(self, pixels: URect, reads: u64) -> impl Iterator<Item = URect> {
        let most = self.0 / reads / u64::from(pixels.size().x);
        let most = u32::try_from(most).unwrap_or(u32::MAX).max(1);
        let rows = if most > GROUP_ROWS { most - most % GROUP_ROWS } else { most };
        (pixels.min.y..pixels.max.y).step_by(rows as usize).map(move |top| URect {
            min: pixels.min.with_y(top),
            max: pixels.max.with_y(top.saturating_add(rows).min(pixels.max.y)),
        })
    }
}

/// About the most reads that a pixel makes, with no bounces. It follows the loops of the shaders named here.
pub(crate) fn reads_a_pixel(kind: CellKind, form: Form, size: Size, is_quilt: bool) -> u64 {
    let sides = size.extent().as_u64vec3();
    let (cells_crossed, diagonal) = (sides.element_sum(), sides.as_dvec3().length());
    let strides = |length: f64| ((diagonal / length).ceil() as u64).min(1500);
    let looping = match (kind, form) {
        // volume.wgsl: 64 cells for the smooth curve and 8 for the plain one, which the shadow uses.
        (CellKind::Scalar | CellKind::Colour, Form::Voxels) => {
            73 * strides(0.45) + 2 * 9 * strides(1.4)
        }
        // diorama.wgsl: a cell, the gas in the 8 around it, and then a shadow.
        (CellKind::Material, Form::Voxels) => (21 + 3) * cells_crossed.min(1500),
        // march.wgsl: a chunk and a brick, for the ray and for its shadow.
        (CellKind::States, Form::Voxels) => 2 * 2 * cells_crossed.min(3072),
        // board.wgsl: up to 8 planes of the words under a pixel, and one of their ages.
        (CellKind::States, Form::Tiles) if is_quilt => {
            9 * sides.y.min(49) * sides.x.div_ceil(32).min(49)
        }
        // Otherwise each cell is in view at most once, so the reads are few for each pixel.
        (
            CellKind::States | CellKind::Scalar | CellKind::Colour | CellKind::Material,
            Form::Tiles | Form::Surface,
        ) => 0,
    };
    let (shading, layers_of_glass) = (128, if form == Form::Surface { 6 } else { 1 });
    (looping + shading) * layers_of_glass
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bands_hold_each_row_once_and_keep_to_the_allowance() {
        let allowance = Allowance::of(DeviceType::IntegratedGpu);
        let (cube, square) = (Size::new(&[1024; 3]).unwrap(), Size::new(&[32768; 2]).unwrap());
        for kind in [CellKind::States, CellKind::Scalar, CellKind::Material] {
            for (form, size) in
                [(Form::Voxels, cube), (Form::Tiles, square), (Form::Surface, square)]
            {
                let reads = reads_a_pixel(kind, form, size, true);
                for pixels in [URect::new(0, 0, 7680, 4320), URect::new(7, 5, 8, 11)] {
                    let mut next = pixels.min;
                    for band in allowance.bands(pixels, reads) {
                        assert_eq!((band.min, band.size().x), (next, pixels.size().x));
                        let count = band.size().as_u64vec2().element_product();
                        assert!((1..=allowance.0).contains(&(count * reads)), "{kind:?} {form:?}");
                        next.y = band.max.y;
                    }
                    assert_eq!(next.y, pixels.max.y);
                }
            }
        }
    }

    #[test]
    fn a_usual_frame_is_one_submission_and_a_volume_is_many() {
        let submissions = |kind| {
            let reads = reads_a_pixel(kind, Form::Voxels, Size::new(&[256; 3]).unwrap(), false);
            Allowance::of(DeviceType::DiscreteGpu)
                .bands(URect::new(0, 0, 1920, 1080), reads)
                .count()
        };
        assert_eq!([CellKind::States, CellKind::Scalar].map(submissions), [1, 10]);
    }

    #[test]
    fn a_board_that_is_seen_once_takes_few_submissions_however_large() {
        let submissions = |form| {
            let reads =
                reads_a_pixel(CellKind::States, form, Size::new(&[8192; 2]).unwrap(), false);
            Allowance::of(DeviceType::IntegratedGpu)
                .bands(URect::new(0, 0, 3840, 2160), reads)
                .count()
        };
        assert_eq!([Form::Tiles, Form::Surface].map(submissions), [1, 3]);
    }
}
