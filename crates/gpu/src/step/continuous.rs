//! Steps Lenia and SmoothLife by Fourier transforms, a tile of layers at a time.
//!
//! An axis that is not a whole torus of a quick length gets a margin of what its cells sense.
//! The numbers are complex and the cells real, so Lenia does two tiles at once, one in each part.
//! SmoothLife does one, and gets its ring in one part and its disc in the other.

use bytemuck::{Pod, Zeroable};
use cellarium_engine::{Boundary, ContinuousRule, Growth, Law, Mix, Size};
use glam::{DVec2, IVec3, UVec3};
use wgpu::Buffer;

use super::{
    Kept, Resident,
    compute::{Call, Compute, in_layers},
    fourier::{Transform, quick_length, radices},
    kernel::{RESPOND, Shader, TILE, Variant},
};
use crate::GraphicsError;

/// `Law` in `growth.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct LawUniform {
    ends: [f32; 4],
    blend: [f32; 4],
    slopes: [f32; 4],
}

/// `shader` with the growth function of `law`, and that law's numbers.
pub(super) fn growing(shader: &'static Shader, law: &Law) -> (Variant, LawUniform) {
    let (name, ends, [ring, disc]) = match law {
        Law::Lenia(law) => {
            let name = match law.growth {
                Growth::Polynomial => "POLYNOMIAL",
                Growth::Exponential => "EXPONENTIAL",
                Growth::Step => "STEP",
            };
            (name, [law.mean, law.spread, 0.0, 0.0], [0.0; 2])
        }
        Law::SmoothLife(law) => {
            let name = match law.mix {
                Mix::Bounds => "MIXED_BOUNDS",
                Mix::Results => "MIXED_RESULTS",
            };
            let slopes = [law.ring_softness, law.disc_softness].map(|width| (4.0 / width) as f32);
            (name, [law.birth[0], law.birth[1], law.survival[0], law.survival[1]], slopes)
        }
    };
    let ([kept, gain, loss], ends) = (law.blend(), ends.map(|end| end as f32));
    let numbers =
        LawUniform { ends, blend: [kept, gain, loss, 0.0], slopes: [ring, disc, 0.0, 0.0] };
    (shader.variant().with("LAW", name), numbers)
}

/// `Args` in `respond.wgsl`, whose beginning is that of `tile.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct TileUniform {
    sides: UVec3,
    part: u32,
    corner: IVec3,
    layer: u32,
    law: LawUniform,
}

/// How a world is cut into tiles. The axes are a slab's.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Tiles {
    /// Of the numbers that are transformed.
    sides: UVec3,
    margins: UVec3,
    /// The layers of the world in each.
    layers: u32,
    /// How many are done at once.
    together: u32,
}

impl Tiles {
    /// The tiles that take the least work, unless none fit in so many `bytes`.
    pub(super) fn of(law: &Law, size: Size, boundary: Boundary, bytes: u64) -> Option<Self> {
        let (extent, reach) = (in_layers(size.extent(), size.dimensions()), law.reach());
        let whole = |side: u32| match boundary {
            _ if side == 1 => (1, 0),
            Boundary::Torus if radices(side).is_some() => (side, 0),
            Boundary::Torus => (quick_length(side + 2 * reach), reach),
            // One empty margin serves both ends.
            _ => (quick_length(side + reach), reach),
        };
        let [(x, across), (y, down), all] = extent.to_array().map(whole);
        let together = 2 / law.senses() as u32;
        let cut = |count: u32| extent.z.div_ceil(count * together);
        let most = bytes / 8 / u64::from(x) / u64::from(y);
        let thin = (1..=extent.z).map(cut).filter(|&layers| u64::from(layers + 2 * reach) <= most);
        let mut thin = thin.map(|layers| ((quick_length(layers + 2 * reach), reach), layers));
        let fits = |&((z, _), _): &((u32, u32), u32)| u64::from(z) <= most;
        let ways = [Some((all, extent.z)).filter(fits), thin.find(fits)].into_iter().flatten();
        let ((z, away), layers) =
            ways.min_by_key(|&((z, _), layers)| z * extent.z.div_ceil(layers * together))?;
        // A transform needs at least one pass.
        let sides = UVec3::new(x.max(2), y, z);
        Some(Self { sides, margins: UVec3::new(across, down, away), layers, together })
    }
}

/// A law as far as its weights go.
#[derive(Clone)]
struct Senses(Law);

impl PartialEq for Senses {
    fn eq(&self, other: &Self) -> bool {
        self.0.senses_like(&other.0)
    }
}

#[derive(Default)]
pub(super) struct Continuous {
    /// The transform, and the numbers that it works on.
    transform: Kept<Tiles, (Transform, Buffer)>,
    spectrum: Kept<(Tiles, Senses), Buffer>,
}

/// The weights of what a cell senses, with each mean in a part of its own.
fn weights_of(rule: &ContinuousRule) -> impl Iterator<Item = (IVec3, DVec2)> {
    (0..rule.law().senses()).flat_map(move |sense| {
        let weights = rule.kernel(sense);
        weights.map(move |(offset, weight)| {
            (in_layers(offset, rule.dimensions()), DVec2::AXES[sense] * weight)
        })
    })
}

impl Continuous {
    pub(super) async fn step(
        &mut self,
        compute: &mut Compute,
        (rule, boundary, tiles): (&ContinuousRule, Boundary, Tiles),
        [from, to]: [&Resident; 2],
    ) -> Result<(), GraphicsError> {
        let (Tiles { sides, margins, layers, together }, depth) = (tiles, from.slabs.layers);
        let count = sides.element_product();
        let make = async || {
            Ok((Transform::new(compute, sides).await?, compute.buffer(8 * u64::from(count)).await?))
        };
        let (transform, numbers) = self.transform.get(&tiles, make).await?;
        let make = async || transform.spectrum_of(compute, weights_of(rule)).await;
        let spectrum = self.spectrum.get(&(tiles, Senses(rule.law().clone())), make).await?;
        let gather = TILE.variant().with("WRAPS_ALL", boundary == Boundary::Torus);
        let (respond, law) = growing(&RESPOND, rule.law());

        for first in (0..depth).step_by((layers * together) as usize) {
            let tile = |part: u32| {
                let layer = first + part * layers;
                let corner = (UVec3::Z * layer).as_ivec3() - margins.as_ivec3();
                let is_used = part < together && layer < depth;
                (is_used, TileUniform { sides, part, corner, layer, law })
            };
            for (is_used, tile) in [0, 1].map(tile) {
                let seen = tile.corner.z..tile.corner.z + sides.z as i32;
                let variant = TILE.variant().with("WRAPS_ALL", false);
                // A tile that lies wholly outside a box is all zeros.
                let outside = TileUniform { corner: IVec3::Z * depth as i32, ..tile };
                let (variant, tile, slabs) =
                    if is_used { (&gather, tile, usize::MAX) } else { (&variant, outside, 1) };
                for (slab, cells) in from.slabs_with(seen).take(slabs) {
                    let (args, reads) = (bytemuck::bytes_of(&tile), &[cells]);
                    let call =
                        Call { slab, args, reads, writes: Some(numbers), threads: count, cost: 4 };
                    compute.run(variant, call).await?;
                }
            }
            transform.convolve(compute, numbers, spectrum).await?;
            for (_, tile) in [0, 1].map(tile).into_iter().filter(|&(is_used, _)| is_used) {
                for ((slab, next), cells) in to.each().zip(&from.buffers) {
                    let layer = tile.layer.max(slab.first);
                    let end = (tile.layer + layers).min(slab.first + slab.layers);
                    let (tile, threads) = (
                        TileUniform { layer, ..tile },
                        end.saturating_sub(layer) * slab.layer_cells(),
                    );
                    let (args, reads) = (bytemuck::bytes_of(&tile), &[cells, numbers]);
                    let call = Call { slab, args, reads, writes: Some(next), threads, cost: 5 };
                    compute.run(&respond, call).await?;
                }
            }
        }
        Ok(())
    }
}
