//! Steps the life-like rules that look only at the cells that touch.

use bytemuck::{Pod, Zeroable};
use cellarium_engine::{Boundary, Dimensions, LifeRule, Neighbourhood, NonTotalisticRule, Size};
use glam::{I64Vec3, IVec2, IVec3, i64vec3};
use wgpu::Buffer;

use super::{
    Kept, Resident,
    compute::{Call, Compute, in_layers},
    kernel::{ARRANGED, RIM, Shader, TOTALISTIC, Variant},
};
use crate::GraphicsError;

/// The layers that a thread takes. Each run also reads the layer on either side.
const RUN: u32 = 16;

/// `Args` in `totalistic.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Outcomes {
    last: [u32; 4],
    masks: [[u32; 2]; 28],
}

impl Outcomes {
    fn of(rule: LifeRule) -> Self {
        let masks = std::array::from_fn(|count| {
            let is_born = rule.birth().contains(count as u8);
            let survives = count > 0 && rule.survival().contains(count as u8 - 1);
            [is_born, is_born != survives].map(|is_set| u32::from(is_set).wrapping_neg())
        });
        Self { last: [u32::from(rule.states()) - 1; 4], masks }
    }
}

/// `shader`, with the constants of `planes.wgsl` and `rows.wgsl`.
pub(super) fn over_rows(shader: &'static Shader, cells: &Resident, boundary: Boundary) -> Variant {
    shader
        .variant()
        .with("PLANES", cells.slabs.planes)
        .with("IS_SOLID", cells.size.dimensions() == Dimensions::Three)
        .with("IS_SPLIT", cells.slabs.count() > 1)
        .with("IS_TWISTED", boundary.is_twisted())
        .with("WRAPS_ROWS", boundary.joins_rows())
        .with("WRAPS_ALL", boundary == Boundary::Torus)
}

/// The same, with those of `adders.wgsl` too.
pub(super) fn counting(
    shader: &'static Shader,
    cells: &Resident,
    boundary: Boundary,
    neighbourhood: Neighbourhood,
) -> Variant {
    let bit =
        |offset: IVec3| 1 << (in_layers(offset, cells.size.dimensions()) + 1).dot([1, 3, 9].into());
    let counted = neighbourhood.offsets().chain([IVec3::ZERO]).map(bit).sum::<u32>();
    over_rows(shader, cells, boundary)
        .with_unsigned("NEIGHBOURS", counted)
        .with_unsigned("WALL", boundary.wall_weight().into())
}

/// For each bit of `rim.wgsl`, the cell that it shows.
fn rim_sources(size: Size, boundary: Boundary) -> Vec<IVec2> {
    let I64Vec3 { x: width, y: height, .. } = size.extent().as_i64vec3();
    let bits = i64::from(size.extent().x.next_multiple_of(64));
    let row = |y| (0..bits).map(move |x| (x < width).then_some(i64vec3(x, y, 0)));
    let ends = (-1..=height).flat_map(|y| [-1, width].map(|x| Some(i64vec3(x, y, 0))));
    let cell = |place: Option<_>| Some(boundary.resolve(place?, size)?.truncate().as_ivec2());
    let places = row(-1).chain(row(height)).chain(ends);
    let mut sources: Vec<_> = places.map(|place| cell(place).unwrap_or(IVec2::NEG_Y)).collect();
    sources.resize(sources.len().next_multiple_of(32), IVec2::NEG_Y);
    sources
}

/// The buffers that these kernels keep from one step to the next.
#[derive(Default)]
pub(super) struct Life {
    /// The sources of the rim, and the rim.
    rim: Kept<(Size, Boundary), [Buffer; 2]>,
    /// One for even generations and one for odd, since an emulated rule alternates.
    squares: [Kept<NonTotalisticRule, Buffer>; 2],
}

impl Life {
    /// For each slab of `cells`, the four buffers that `rows.wgsl` reads.
    pub(super) async fn surroundings(
        &mut self,
        compute: &mut Compute,
        cells: &Resident,
        boundary: Boundary,
    ) -> Result<Vec<[Buffer; 4]>, GraphicsError> {
        let (buffers, mut rim) = (&cells.buffers, &cells.buffers[0]);
        if boundary.is_twisted() {
            let make = async || {
                let sources = rim_sources(cells.size, boundary);
                Ok([
                    compute.table(&sources).await?,
                    compute.buffer(sources.len() as u64 / 8).await?,
                ])
            };
            let [sources, gathered] = self.rim.get(&(cells.size, boundary), make).await?;
            let gather = RIM.variant().with("PLANES", cells.slabs.planes);
            for (slab, own) in cells.each() {
                let (threads, cost) = (gathered.size() as u32 / 4, 32 * (1 + cells.slabs.planes));
                let (reads, writes) = (&[own, sources], Some(gathered));
                compute
                    .run(&gather, Call { slab, reads, writes, threads, cost, args: &[] })
                    .await?;
            }
            rim = gathered;
        }
        let around = |slab: usize| {
            let [own, earlier, later] = [slab, slab + buffers.len() - 1, slab + 1]
                .map(|index| buffers[index % buffers.len()].clone());
            [own, earlier, later, rim.clone()]
        };
        Ok((0..buffers.len()).map(around).collect())
    }

    pub(super) async fn step_by_counts(
        &mut self,
        compute: &mut Compute,
        (rule, boundary): (LifeRule, Boundary),
        cells: [&Resident; 2],
    ) -> Result<(), GraphicsError> {
        let neighbourhood = rule.neighbourhood();
        let most = if boundary.wall_weight() > 0 { 27 } else { neighbourhood.size() + 1 };
        let variant = counting(&TOTALISTIC, cells[0], boundary, neighbourhood)
            .with_unsigned("MOST", most.into());
        let reads = if neighbourhood.dimensions() == Dimensions::Two { 3 } else { 9 };
        let (args, cost) = (Outcomes::of(rule), (reads + 2) * cells[0].slabs.planes + 4);
        self.step(compute, (variant, cost), (bytemuck::bytes_of(&args), None), boundary, cells)
            .await
    }

    pub(super) async fn step_by_squares(
        &mut self,
        compute: &mut Compute,
        (rule, boundary): (NonTotalisticRule, Boundary),
        generation: u64,
        cells: [&Resident; 2],
    ) -> Result<(), GraphicsError> {
        let lives = |square: u16| u32::from(rule.lives((square.reverse_bits() >> 7).into()));
        let make = async || compute.table(&(0..512).map(lives).collect::<Vec<_>>()).await;
        let table = self.squares[generation as usize % 2].get(&rule, make).await?.clone();
        let (variant, last) =
            (over_rows(&ARRANGED, cells[0], boundary), u32::from(rule.states()) - 1);
        let cost = 64 + 5 * cells[0].slabs.planes;
        self.step(
            compute,
            (variant, cost),
            (bytemuck::bytes_of(&last), Some(&table)),
            boundary,
            cells,
        )
        .await
    }

    /// `cost` is for one word.
    async fn step(
        &mut self,
        compute: &mut Compute,
        (variant, cost): (Variant, u32),
        (args, table): (&[u8], Option<&Buffer>),
        boundary: Boundary,
        [from, to]: [&Resident; 2],
    ) -> Result<(), GraphicsError> {
        let (variant, cost) = (variant.with("RUN", RUN), cost * RUN);
        let surroundings = self.surroundings(compute, from, boundary).await?;
        for ((slab, next), around) in to.each().zip(&surroundings) {
            let reads = &around.iter().chain(table).collect::<Vec<_>>();
            let threads = slab.layer_words() * slab.layers.div_ceil(RUN);
            compute
                .run(&variant, Call { slab, args, reads, writes: Some(next), threads, cost })
                .await?;
        }
        Ok(())
    }
}
