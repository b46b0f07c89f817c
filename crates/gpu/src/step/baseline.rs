//! What `bench` sets the steppers beside: a plain copy, and a thread and a word for each cell, which is how most such programs step.

use std::time::Duration;

use cellarium_engine::{Boundary, CellView, Dimensions, Neighbourhood, Rule, Universe};
use cellarium_formats::Slabs;
use wgpu::Buffer;

use super::{
    compute::{Call, Compute, SlabUniform, in_layers},
    continuous::growing,
    kernel::{BASELINE, BASELINE_SUM, COPY, Variant},
    resident::{Pool, Resident},
};
use crate::{Graphics, GraphicsError, draw::words::Storage};

/// Far more than any cache holds, and within the least limit on a buffer.
const COPIED_BYTES: u64 = 128 << 20;

pub struct Baseline {
    compute: Compute,
    /// This generation and the next.
    cells: [std::sync::Arc<Resident>; 2],
    variant: Variant,
    args: Vec<u8>,
    taps: Option<Buffer>,
    /// The cells that each one reads.
    reads: u32,
}

impl Baseline {
    /// Takes up `world`, if it is a torus under Lenia or a rule of all the neighbours, and its words fit one buffer.
    pub async fn of(graphics: &Graphics, world: &Universe) -> Result<Option<Self>, GraphicsError> {
        let most = Storage::of(&graphics.device.limits()).most_bytes;
        let fits = world.boundary() == Boundary::Torus && 4 * world.volume() <= most.into();
        let Some(size) = world.size().filter(|_| fits) else { return Ok(None) };
        let (compute, dimensions) = (Compute::new(graphics.clone()).await?, size.dimensions());
        let (words, variant, args, taps, reads): (Vec<u32>, _, _, _, _) =
            match (world.rule(), world.view()) {
                (Rule::Life(rule), CellView::States(cells))
                    if matches!(
                        rule.neighbourhood(),
                        Neighbourhood::Square | Neighbourhood::Cube
                    ) =>
                {
                    let [birth, survival] = [rule.birth(), rule.survival()]
                        .map(|counts| counts.iter().map(|count| 1_u32 << count).sum());
                    let args =
                        bytemuck::bytes_of(&[birth, survival, u32::from(rule.states())]).to_vec();
                    let words = size.region().cells().map(|cell| cells.get(cell).into()).collect();
                    let variant =
                        BASELINE.variant().with("IS_SOLID", dimensions == Dimensions::Three);
                    (words, variant, args, None, u32::from(rule.neighbourhood().size()))
                }
                (Rule::Continuous(rule), CellView::Scalar(cells)) if rule.law().senses() == 1 => {
                    let taps = rule.kernel(0).filter(|&(_, weight)| weight > 0.0).map(
                        |(offset, weight)| {
                            in_layers(offset, dimensions).extend((weight as f32).to_bits() as i32)
                        },
                    );
                    let (taps, (variant, law)) =
                        (taps.collect::<Vec<_>>(), growing(&BASELINE_SUM, rule.law()));
                    let count = taps.len() as u32;
                    let args = [bytemuck::bytes_of(&law), bytemuck::bytes_of(&count)].concat();
                    let words = bytemuck::cast_slice(cells.bytes()).to_vec();
                    (words, variant, args, Some(compute.table(&taps).await?), 2 * count)
                }
                _ => return Ok(None),
            };
        let layers = in_layers(size.extent(), dimensions).z;
        let layer_bytes = 4 * words.len() as u64 / u64::from(layers);
        let (slabs, pool) =
            (Slabs { planes: 1, layers, thickness: layers, layer_bytes }, Pool::default());
        let cells =
            [pool.room(&compute, size, slabs).await?, pool.room(&compute, size, slabs).await?];
        cells[0].upload(bytemuck::cast_slice(&words)).await?;
        Ok(Some(Self { compute, cells, variant, args, taps, reads }))
    }

    /// Steps so many `generations`, and waits for them.
    pub async fn advance(&mut self, generations: u64) -> Result<(), GraphicsError> {
        for _ in 0..generations {
            let [from, to] = &self.cells;
            for (slab @ SlabUniform { size, .. }, cells) in from.each() {
                let reads = &[cells].into_iter().chain(&self.taps).collect::<Vec<_>>();
                let (args, writes) = (&self.args[..], Some(&to.buffers[0]));
                let (threads, cost) = (size.element_product(), self.reads + 2);
                self.compute
                    .run(&self.variant, Call { slab, args, reads, writes, threads, cost })
                    .await?;
            }
            self.cells.reverse();
        }
        self.compute.finish().await.map(drop)
    }

    /// The word of each cell: its state, or the bits of its value.
    pub async fn words(&self) -> Result<Vec<u32>, GraphicsError> {
        let mut words = vec![0; self.cells[0].size.volume() as usize];
        self.cells[0].download(bytemuck::cast_slice_mut(&mut words)).await.map(|()| words)
    }

    /// The bytes a second that the device copies from one buffer to another.
    pub async fn copy_rate(graphics: &Graphics) -> Result<f64, GraphicsError> {
        let mut compute = Compute::new(graphics.clone()).await?;
        let [from, to] = [compute.buffer(COPIED_BYTES).await?, compute.buffer(COPIED_BYTES).await?];
        let mut copies = 1;
        loop {
            let began = (graphics.clock.now)();
            for _ in 0..copies {
                let (threads, reads) = ((COPIED_BYTES / 64) as u32, &[&from]);
                let (args, writes) = (bytemuck::bytes_of(&threads), Some(&to));
                let call = Call { args, reads, writes, threads, cost: 16, ..Call::default() };
                compute.run(&COPY.variant(), call).await?;
            }
            compute.finish().await?;
            let took = (graphics.clock.now)() - began;
            // The first also compiles, and clears the buffers.
            if copies > 1 && took > Duration::from_millis(100) {
                return Ok((copies * COPIED_BYTES) as f64 / took.as_secs_f64());
            }
            copies *= 2;
        }
    }
}
