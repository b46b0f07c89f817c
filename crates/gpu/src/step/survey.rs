//! All that is counted of the cells on the device: tallies, ages, the census and the count bars.

use cellarium_engine::{CellKind, Census, CountSample, Dimensions, Spread, Totals, Universe};
use cellarium_formats::Slabs;
use glam::UVec3;
use wgpu::Buffer;

use super::{
    Kept, Resident,
    compute::{Call, Compute, SlabUniform, in_layers},
    kernel::{BRICKS, CENSUS, COUNTS, HASH, SPREAD, TALLY, TALLY_VALUES, WIDEN},
    life::{Life, counting},
    resident::Pool,
};
use crate::{
    GraphicsError,
    draw::clearance::{FAINTEST, SIGHT, bricks_of},
};

/// The words or the cells that a thread tallies.
const SHARE: u32 = 32;

/// What a step does to the ages: they go from one buffer to another, by the cells before it.
#[derive(Clone, Copy)]
pub(super) struct AgeStep<'a> {
    pub before: &'a Resident,
    pub ages: [&'a Buffer; 2],
    /// The generation that it leads to.
    pub generation: u64,
}

/// Adds the tally of `cells`, which hold states, to the open record.
pub(super) async fn tally_states(
    compute: &mut Compute,
    cells: &Resident,
    step: Option<AgeStep<'_>>,
) -> Result<(), GraphicsError> {
    let planes = cells.slabs.planes;
    let variant = TALLY.variant().with("PLANES", planes).with("KEEPS_AGES", step.is_some());
    let cost = SHARE * (3 * planes + if step.is_some() { planes + 8 } else { 0 });
    let is_due = |every| step.is_some_and(|step| step.generation.is_multiple_of(every));
    let [at_4th, at_16th] = [4, 16].map(|every| u32::from(is_due(every)).wrapping_neg());
    for (index, (slab, own)) in cells.each().enumerate() {
        let words = slab.layer_words() * slab.layers;
        let (threads, writes) = (words.div_ceil(SHARE), step.map(|step| step.ages[1]));
        let reads = &step.map_or([own; 3], |step| [own, &step.before.buffers[index], step.ages[0]]);
        let args = [words, threads, at_4th, at_16th];
        let args = bytemuck::bytes_of(&args);
        compute.run(&variant, Call { slab, args, reads, writes, threads, cost }).await?;
    }
    Ok(())
}

/// The same for continuous `cells`.
pub(super) async fn tally_values(
    compute: &mut Compute,
    cells: &Resident,
) -> Result<(), GraphicsError> {
    for (slab, own) in cells.each() {
        let count = slab.layer_cells() * slab.layers;
        let (threads, reads) = (count.div_ceil(SHARE), &[own]);
        let args = [count, threads];
        let args = bytemuck::bytes_of(&args);
        let call = Call { slab, args, reads, writes: None, threads, cost: 2 * SHARE };
        compute.run(&TALLY_VALUES.variant(), call).await?;
    }
    Ok(())
}

/// Adds all the words of `cells`, which are in one buffer, to the hash of the open record.
pub(super) async fn hash_words(
    compute: &mut Compute,
    cells: &Resident,
) -> Result<(), GraphicsError> {
    let words = (cells.slabs.bytes() / 4) as u32;
    let args = [words, words.div_ceil(SHARE)];
    let (args, reads, threads) = (bytemuck::bytes_of(&args), &[&cells.buffers[0]], args[1]);
    compute
        .run(&HASH.variant(), Call { args, reads, threads, cost: 2 * SHARE, ..Call::default() })
        .await
}

/// One bit for each cell of a continuous world, in one buffer.
pub(super) fn occupancy(cells: Slabs, extent: UVec3) -> Slabs {
    let layer_bytes =
        cells.layer_bytes / 4 / u64::from(extent.x) * 8 * u64::from(extent.x.div_ceil(64));
    Slabs { layer_bytes, thickness: cells.layers, ..cells }
}

#[derive(Default)]
pub(super) struct Surveyor {
    places: Kept<Dimensions, Buffer>,
}

impl Surveyor {
    pub(super) async fn totals(
        &mut self,
        (compute, pool, life): (&mut Compute, &Pool, &mut Life),
        world: &Universe,
        cells: &Resident,
    ) -> Result<Totals, GraphicsError> {
        let (cells, drawn) =
            cells.picture.get().map_or((cells, cells), |it| (&it.counted, &it.drawn));
        let (size, is_continuous) = (cells.size, world.rule().cell_kind() != CellKind::States);
        // These must last until their kernels have been submitted.
        let (mut occupied, mut clearances) = (None, None);
        if is_continuous {
            let room = pool.room(compute, size, occupancy(cells.slabs, size.extent())).await?;
            find_spread(compute, cells, &room.buffers[0]).await?;
            if size.dimensions() == Dimensions::Three && drawn.clearances.get().is_none() {
                clearances = Some(find_clearances(compute, pool, cells).await?);
            }
            occupied = Some(room);
        }
        take_census(compute, occupied.as_deref().unwrap_or(cells)).await?;
        self.sample_counts((compute, life), world, cells).await?;
        compute.close_record();
        let record = compute.finish().await?[0];
        if let Some([found, spare]) = clearances {
            let _ = drawn.clearances.set(found);
            pool.give_back(spare);
        }
        let census =
            Census::new(size, record.survey(size), is_continuous.then(|| record.spread(size)));
        let census = if world.formula().is_some() { census.never_filling() } else { census };
        Ok(Totals { census, counts: record.counts() })
    }

    async fn sample_counts(
        &mut self,
        (compute, life): (&mut Compute, &mut Life),
        world: &Universe,
        cells: &Resident,
    ) -> Result<(), GraphicsError> {
        let Some(neighbourhood) = world.rule().neighbourhood() else { return Ok(()) };
        let dimensions = world.dimensions();
        let places = CountSample::places().map(|place| in_layers(place, dimensions).extend(0));
        let make = async || compute.table(&places.collect::<Vec<_>>()).await;
        let places = self.places.get(&dimensions, make).await?;
        let variant = counting(&COUNTS, cells, world.boundary(), neighbourhood);
        let surroundings = life.surroundings(compute, cells, world.boundary()).await?;
        for ((slab, _), around) in cells.each().zip(&surroundings) {
            let reads = &around.iter().chain([places]).collect::<Vec<_>>();
            let (threads, cost) = (CountSample::MOST_CELLS, 32 * cells.slabs.planes);
            let args = bytemuck::bytes_of(&threads);
            compute.run(&variant, Call { slab, args, reads, writes: None, threads, cost }).await?;
        }
        Ok(())
    }
}

async fn take_census(compute: &mut Compute, cells: &Resident) -> Result<(), GraphicsError> {
    let planes = cells.slabs.planes;
    for finds_radius in [false, true] {
        let variant = CENSUS.variant().with("PLANES", planes).with("FINDS_RADIUS", finds_radius);
        for (slab, own) in cells.each() {
            let [rows, layers] = [slab.size.y, slab.layers].map(|side| side.div_ceil(Slabs::BLOCK));
            let cost = slab.size.y.min(Slabs::BLOCK) * Slabs::BLOCK * (planes + 2);
            let threads = slab.stride * rows * layers;
            compute
                .run(&variant, Call { slab, reads: &[own], threads, cost, ..Call::default() })
                .await?;
        }
    }
    Ok(())
}

async fn find_spread(
    compute: &mut Compute,
    cells: &Resident,
    occupied: &Buffer,
) -> Result<(), GraphicsError> {
    let args = bytemuck::bytes_of(&[Spread::FAINT, Spread::LEAST_LEAN]);
    for finds_radius in [false, true] {
        let variant = SPREAD.variant().with("FINDS_RADIUS", finds_radius);
        for (slab, own) in cells.each() {
            let (threads, writes) = (2 * slab.layer_words() * slab.layers, Some(occupied));
            compute
                .run(&variant, Call { slab, args, reads: &[own], writes, threads, cost: 128 })
                .await?;
        }
    }
    Ok(())
}

/// The clearances of `cells`, and a buffer that was needed on the way.
async fn find_clearances(
    compute: &mut Compute,
    pool: &Pool,
    cells: &Resident,
) -> Result<[Buffer; 2], GraphicsError> {
    let bricks = bricks_of(cells.size);
    let (a_layer, count) = (bricks.x * bricks.y, bricks.element_product());
    let bytes = 4 * u64::from(count);
    let mut buffers = [pool.buffer(compute, bytes).await?, pool.buffer(compute, bytes).await?];
    let [mark, widen] =
        [&BRICKS, &WIDEN].map(|shader| shader.variant().with_unsigned("SIGHT", SIGHT));
    for (slab @ SlabUniform { size, first, layers, .. }, own) in cells.each() {
        let [low, high] = [first, first + layers - 1].map(|layer| layer * bricks.z / size.z);
        let args = [bricks.x, bricks.y, bricks.z, FAINTEST.to_bits(), low];
        let (args, threads) = (bytemuck::bytes_of(&args), (high + 1 - low) * a_layer);
        let call =
            Call { slab, args, reads: &[own], writes: Some(&buffers[0]), threads, cost: 128 };
        compute.run(&mark, call).await?;
    }
    for args in [[1, bricks.x], [bricks.x, bricks.y], [a_layer, bricks.z]] {
        let (args, reads, writes) = (bytemuck::bytes_of(&args), &[&buffers[0]], Some(&buffers[1]));
        let call = Call { args, reads, writes, threads: count, cost: 2 * SIGHT, ..Call::default() };
        compute.run(&widen, call).await?;
        buffers.reverse();
    }
    Ok(buffers)
}
