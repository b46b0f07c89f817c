//! Steps Larger than Life, a band of rows at a time.

use cellarium_engine::{Boundary, RangedRule, Size};
use wgpu::Buffer;

use super::{
    Kept, Resident,
    compute::{Call, Compute},
    kernel::{BAND, RANGED},
};
use crate::GraphicsError;

/// The layout of `band.wgsl`.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Band {
    range: u32,
    stride: u32,
    margin: u32,
    /// The rows that it is for, without those that they see.
    rows: u32,
}

impl Band {
    /// The band for a world of `size`, unless even one row's would be more than so many `bytes`,
    /// or the shader can't count the rule's neighbourhood.
    pub(super) fn of(rule: &RangedRule, size: Size, bytes: u64) -> Option<Self> {
        rule.half_widths()?;
        let range = u32::from(rule.range());
        let margin = range / 32 + 1;
        let stride = 2 * size.extent().x.div_ceil(64) + 2 * margin + 1;
        let rows = (bytes / 4 / u64::from(stride)).checked_sub(2 * u64::from(range))?;
        (rows > 0).then(|| Self {
            range,
            stride,
            margin,
            rows: rows.min(size.extent().y.into()) as u32,
        })
    }

    fn words_for(self, rows: u32) -> u32 {
        (rows + 2 * self.range) * self.stride
    }
}

/// `table` in `ranged.wgsl`.
fn table_of(rule: &RangedRule) -> Vec<u32> {
    // The shader counts a live cell itself, whether or not the rule does.
    let surplus = |is_alive: bool| i64::from(is_alive && !rule.counts_middle());
    let lives = |bit: u32| rule.lives(bit % 2 == 1, i64::from(bit / 2) - surplus(bit % 2 == 1));
    let word = |word: u32| (0..32).map(|bit| u32::from(lives(32 * word + bit)) << bit).sum::<u32>();
    let outcomes = (0..=(rule.most() + 1) / 16).map(word);
    rule.half_widths().into_iter().flatten().chain(outcomes).collect()
}

#[derive(Default)]
pub(super) struct Ranged {
    band: Kept<Band, Buffer>,
    /// One for even generations and one for odd, since an emulated rule alternates.
    tables: [Kept<RangedRule, Buffer>; 2],
}

impl Ranged {
    pub(super) async fn step(
        &mut self,
        compute: &mut Compute,
        (rule, boundary, band): (&RangedRule, Boundary, Band),
        generation: u64,
        [from, to]: [&Resident; 2],
    ) -> Result<(), GraphicsError> {
        let (Band { range, stride, margin, .. }, planes) = (band, from.slabs.planes);
        let bytes = 4 * u64::from(band.words_for(band.rows));
        let copy = self.band.get(&band, async || compute.buffer(bytes).await).await?;
        let table = &mut self.tables[generation as usize % 2];
        let table = table.get(rule, async || compute.table(&table_of(rule)).await).await?;
        let gather = (BAND.variant().with("PLANES", planes))
            .with("WRAPS_ROWS", boundary.joins_rows())
            .with("WRAPS_ALL", boundary == Boundary::Torus);
        let step = RANGED.variant().with("PLANES", planes);
        for ((slab, next), own) in to.each().zip(&from.buffers) {
            for layer in (0..slab.layers).step_by(band.rows as usize) {
                let rows = band.rows.min(slab.layers - layer);
                let top = (slab.first + layer).wrapping_sub(range);
                let seen = top as i32..(slab.first + layer + rows + range) as i32;
                for (slab, cells) in from.slabs_with(seen) {
                    let (args, threads) = ([top, stride, margin], band.words_for(rows));
                    let (args, reads, cost) = (bytemuck::bytes_of(&args), &[cells], 4 + planes);
                    let call = Call { slab, args, reads, writes: Some(copy), threads, cost };
                    compute.run(&gather, call).await?;
                }
                let args = [u32::from(rule.states()) - 1, range, stride, margin, layer];
                let (args, reads) = (bytemuck::bytes_of(&args), &[own, copy, table]);
                let (threads, cost) =
                    (rows * slab.stride, 128 + (2 * range + 1) * (24 + range / 8));
                let call = Call { slab, args, reads, writes: Some(next), threads, cost };
                compute.run(&step, call).await?;
            }
        }
        Ok(())
    }
}
