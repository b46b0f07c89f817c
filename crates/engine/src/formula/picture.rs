//! What `show` makes of a world, in a form that is drawn as other families' cells are.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use super::{ChannelKind, Channels, channels::Values};
use crate::{Cell, CellView, Colour, Field, Grid, Lattice, Rule, WorldError, planes_for};

/// The red, green and blue of a cell in sRGB, with ten bits each and red lowest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Tint(u32);

const FULL: u32 = 1023;

impl Tint {
    fn new(parts: Vec3) -> Self {
        let parts = (parts * FULL as f32 + 0.5).as_uvec3();
        Self(parts.x | parts.y << 10 | parts.z << 20)
    }

    fn parts(self) -> Vec3 {
        Vec3::from([0, 10, 20].map(|shift| (self.0 >> shift & FULL) as f32 / FULL as f32))
    }

    /// Its colour at full brightness.
    pub fn hue(self) -> Colour {
        let parts = self.parts();
        Colour((parts / parts.max_element().max(1e-3) * 255.0).round().as_u8vec3().to_array())
    }
}

impl Cell for Tint {
    type Cache = ();

    fn check(_: &[Self], rule: &Rule) -> Result<(), WorldError> {
        rule.check_family(crate::Family::Formula)
    }
}

#[derive(Debug)]
pub(super) enum Picture {
    States(Arc<Grid>),
    Scalar(Field),
    Colour(Field, Lattice<Tint>),
}

impl Picture {
    pub(super) fn of(shown: &Channels) -> Self {
        let size = shown.size();
        let shares = |channel| shown.iter(channel).map(|value: f32| value.clamp(0.0, 1.0));
        match (shown.kinds(), shown.values(0)) {
            (&[ChannelKind::State(states)], Values::Bytes(bytes)) => {
                let mut grid = Grid::empty(size, planes_for(states));
                let mut planes = vec![0; planes_for(states)];
                for (row, bytes) in
                    size.region().rows().zip(bytes.chunks_exact(size.extent().x as usize))
                {
                    for (x, bytes) in (0..).step_by(64).zip(bytes.chunks(64)) {
                        transpose(bytes, &mut planes);
                        grid.overlay(row.with_x(x), &planes);
                    }
                }
                Self::States(grid.into())
            }
            ([_], _) => Self::Scalar(Field::from_cells(size, shares(0).collect())),
            _ => {
                let colours = || {
                    shares(0).zip(shares(1)).zip(shares(2)).map(|((r, g), b)| Vec3::new(r, g, b))
                };
                let brightness =
                    Field::from_cells(size, colours().map(Vec3::max_element).collect());
                Self::Colour(
                    brightness,
                    Lattice::from_cells(size, colours().map(Tint::new).collect()),
                )
            }
        }
    }

    pub(super) fn view(&self) -> CellView<'_> {
        match self {
            Self::States(grid) => CellView::States(grid),
            Self::Scalar(values) => CellView::Scalar(values),
            Self::Colour(brightness, tints) => CellView::Colour(brightness, tints),
        }
    }
}

/// Turns up to 64 `states` into a word for each bit plane.
fn transpose(states: &[u8], planes: &mut [u64]) {
    let mut padded = [0; 64];
    padded[..states.len()].copy_from_slice(states);
    for (plane, word) in planes.iter_mut().enumerate() {
        // The product moves the lowest bit of each byte into the top byte.
        let gathered = |eight: &[u8; 8]| {
            (u64::from_le_bytes(*eight) >> plane & 0x0101_0101_0101_0101)
                .wrapping_mul(0x0102_0408_1020_4080)
                >> 56
        };
        *word = padded.as_chunks().0.iter().rfold(0, |word, eight| word << 8 | gathered(eight));
    }
}
