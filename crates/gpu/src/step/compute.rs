//! Runs kernels, in submissions that are short enough for frames to be drawn between them.

use std::{ops::RangeInclusive, time::Duration};

use bytemuck::{Pod, Zeroable};
use cellarium_engine::{DeviceClass, Dimensions, Size};
use cellarium_formats::Slabs;
use glam::{UVec3, Vec3Swizzles};
use wgpu::{BindingResource, Buffer, BufferBinding, BufferUsages};

use super::{
    kernel::{Kernel, TOTALS, Variant, WRITTEN},
    sums::Record,
};
use crate::{
    Graphics, GraphicsError,
    draw::{bind, buffer},
};

/// As in `job.wgsl`.
const GROUP: u32 = 64;
const MOST_GROUPS: u32 = 65_535;
/// The room for one `Job`, and the most of them in a submission.
const JOB_BYTES: usize = 512;
const MOST_JOBS: usize = 1024;
/// The most records of sums between two readings.
pub(super) const RECORDS: usize = 256;
/// How long a submission should take.
const PACE: RangeInclusive<Duration> = Duration::from_millis(4)..=Duration::from_millis(12);
/// What a dispatch costs before it reads anything, in the units of [`Call::cost`].
const OVERHEAD: u64 = 1 << 14;

/// `Slab` in `job.wgsl`.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct SlabUniform {
    pub size: UVec3,
    pub stride: u32,
    pub first: u32,
    pub layers: u32,
    thickness: u32,
    plane: u32,
}

/// `place` with the axes of a slab, or the reverse.
pub(super) fn in_layers<V: Vec3Swizzles>(place: V, dimensions: Dimensions) -> V {
    if dimensions == Dimensions::Two { place.xzy() } else { place }
}

impl SlabUniform {
    /// Each of the `slabs` of a world of `size`.
    pub(super) fn all(size: Size, slabs: Slabs) -> impl Iterator<Item = Self> {
        let size = in_layers(size.extent(), size.dimensions());
        let stride = size.x.div_ceil(64);
        (0..slabs.count()).map(move |slab| Self {
            size,
            stride,
            first: slabs.layers_of(slab).start,
            layers: slabs.layers_of(slab).len() as u32,
            thickness: slabs.thickness,
            plane: stride * size.y * slabs.thickness,
        })
    }

    /// The 64-bit words in a layer of one bit plane.
    pub(super) fn layer_words(self) -> u32 {
        self.stride * self.size.y
    }

    pub(super) fn layer_cells(self) -> u32 {
        self.size.x * self.size.y
    }
}

/// One run of a kernel.
#[derive(Default)]
pub(super) struct Call<'a> {
    pub slab: SlabUniform,
    /// The shader's `Args`.
    pub args: &'a [u8],
    pub reads: &'a [&'a Buffer],
    pub writes: Option<&'a Buffer>,
    pub threads: u32,
    /// About how many times each thread touches memory.
    pub cost: u32,
}

struct Dispatch {
    kernel: Kernel,
    buffers: Vec<(u32, Buffer)>,
    /// The record that it adds to.
    record: Option<usize>,
    groups: u32,
}

pub(super) struct Compute {
    pub graphics: Graphics,
    jobs: Buffer,
    totals: Buffer,
    readback: Buffer,
    /// What a kernel is given to write if this variant of it writes nothing.
    unwritten: Buffer,
    /// What has yet to be submitted, with its jobs and its cost.
    pending: Vec<Dispatch>,
    pending_jobs: Vec<u8>,
    pending_cost: u64,
    /// The cost of all that has been run.
    spent: u64,
    /// The records that have been closed.
    records: usize,
    /// The most that a submission may cost. It follows how long they take.
    pub allowance: u64,
    pub allowances: RangeInclusive<u64>,
}

impl Compute {
    pub(super) async fn new(graphics: Graphics) -> Result<Self, GraphicsError> {
        let totals = (RECORDS * size_of::<Record>()) as u64;
        let sizes = [
            ((MOST_JOBS * JOB_BYTES) as u64, BufferUsages::UNIFORM),
            (totals, BufferUsages::STORAGE | BufferUsages::COPY_SRC),
            (totals, BufferUsages::MAP_READ),
            (16, BufferUsages::STORAGE),
        ];
        let [jobs, totals, readback, unwritten] = graphics
            .attempt(|device| sizes.map(|(bytes, usage)| buffer(device, bytes, usage)))
            .await?;
        // The most is far short of a watchdog's two seconds, even if the timing is misled.
        let allowances = match graphics.class {
            DeviceClass::Software => 1 << 20..=1 << 28,
            DeviceClass::Integrated => 1 << 22..=1 << 30,
            DeviceClass::Discrete => 1 << 24..=1 << 33,
        };
        Ok(Self {
            graphics,
            jobs,
            totals,
            readback,
            unwritten,
            pending: Vec::new(),
            pending_jobs: Vec::new(),
            pending_cost: 0,
            spent: 0,
            records: 0,
            allowance: 4 * allowances.start(),
            allowances,
        })
    }

    /// A buffer of zeros that kernels can read and write.
    pub(super) async fn buffer(&self, bytes: u64) -> Result<Buffer, GraphicsError> {
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC;
        self.graphics.attempt(|device| buffer(device, bytes, usage)).await
    }

    /// The same, with `items` in it.
    pub(super) async fn table(&self, items: &[impl Pod]) -> Result<Buffer, GraphicsError> {
        let table = self.buffer(size_of_val(items) as u64).await?;
        self.graphics.queue.write_buffer(&table, 0, bytemuck::cast_slice(items));
        Ok(table)
    }

    pub(super) fn spent(&self) -> u64 {
        self.spent
    }

    /// Queues `call`, in as many dispatches as it needs, and submits whenever enough is queued.
    pub(super) async fn run(
        &mut self,
        variant: &Variant,
        call: Call<'_>,
    ) -> Result<(), GraphicsError> {
        let (kernel, shader) = (variant.compiled(&self.graphics).await?, variant.shader);
        let written = shader.writes.then(|| (WRITTEN, call.writes.unwrap_or(&self.unwritten)));
        let buffers = (1..).zip(call.reads.iter().copied()).chain(written);
        let buffers: Vec<_> = buffers.map(|(binding, buffer)| (binding, buffer.clone())).collect();
        let (mut first, a_group) = (0, u64::from(GROUP) * u64::from(call.cost.max(1)));
        while first < call.threads {
            let groups = (call.threads - first).div_ceil(GROUP).min(MOST_GROUPS);
            let groups = u64::from(groups).min(self.allowance / a_group).max(1) as u32;
            let cost = OVERHEAD + u64::from(groups) * a_group;
            if self.pending_cost + cost > self.allowance || self.pending.len() == MOST_JOBS {
                self.submit(false).await?;
            }
            let end = call.threads.min(first + groups * GROUP);
            let range = [first, end, 0, 0];
            let job = [bytemuck::bytes_of(&range), bytemuck::bytes_of(&call.slab), call.args];
            job.iter().for_each(|bytes| self.pending_jobs.extend_from_slice(bytes));
            let record = shader.sums.then_some(self.records);
            let (kernel, buffers) = (kernel.clone(), buffers.clone());
            self.pending.push(Dispatch { kernel, buffers, record, groups });
            self.pending_jobs.resize(self.pending.len() * JOB_BYTES, 0);
            (self.pending_cost, self.spent, first) =
                (self.pending_cost + cost, self.spent + cost, end);
        }
        Ok(())
    }

    /// Has later kernels add to a new record.
    pub(super) fn close_record(&mut self) {
        self.records += 1;
    }

    /// Finishes all that is queued, and returns the records that have been closed since the last call.
    pub(super) async fn finish(&mut self) -> Result<Vec<Record>, GraphicsError> {
        self.submit(self.records > 0).await
    }

    async fn submit(&mut self, reads_records: bool) -> Result<Vec<Record>, GraphicsError> {
        if self.pending.is_empty() && !reads_records {
            return Ok(Vec::new());
        }
        let read = if reads_records { std::mem::take(&mut self.records) } else { 0 };
        let (bytes, graphics) = ((read * size_of::<Record>()) as u64, self.graphics.clone());
        let commands = graphics.attempt(|device| self.encode(device, bytes)).await?;
        self.pending.clear();
        self.pending_jobs.clear();
        // A frame may be ahead of it in the queue, and that time is not its own.
        let began = graphics.when_done();
        graphics.submit(Some(commands)).await;
        let ended = graphics.when_done();
        let mut records = Vec::new();
        if reads_records {
            graphics.map(&self.readback, bytes).await?;
            records
                .extend_from_slice(bytemuck::cast_slice(&self.readback.get_mapped_range(..bytes)));
            self.readback.unmap();
        }
        let ended = graphics.wait_for(&ended).await?;
        self.adjust_allowance(ended.saturating_sub(began.try_recv().unwrap_or(ended)));
        Ok(records)
    }

    fn adjust_allowance(&mut self, took: Duration) {
        // Generations are packed until two more would not fit, which can leave up to two thirds unused.
        let was_full = 3 * std::mem::take(&mut self.pending_cost) > self.allowance;
        let wanted = match took {
            _ if !was_full => self.allowance,
            _ if took < *PACE.start() => 2 * self.allowance,
            _ if took > *PACE.end() => self.allowance / 2,
            _ => self.allowance,
        };
        self.allowance = wanted.clamp(*self.allowances.start(), *self.allowances.end());
    }

    /// The pending dispatches, and then the reading and clearing of so many `bytes` of records.
    fn encode(&self, device: &wgpu::Device, bytes: u64) -> wgpu::CommandBuffer {
        fn part(buffer: &Buffer, index: usize, bytes: usize) -> BindingResource<'_> {
            let (offset, size) = ((index * bytes) as u64, wgpu::BufferSize::new(bytes as u64));
            BindingResource::Buffer(BufferBinding { buffer, offset, size })
        }
        self.graphics.queue.write_buffer(&self.jobs, 0, &self.pending_jobs);
        let mut encoder = device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        for (index, Dispatch { kernel, buffers, record, groups }) in self.pending.iter().enumerate()
        {
            let sums =
                record.map(|record| (TOTALS, part(&self.totals, record, size_of::<Record>())));
            let whole =
                buffers.iter().map(|(binding, buffer)| (*binding, buffer.as_entire_binding()));
            let resources = whole.chain([(0, part(&self.jobs, index, JOB_BYTES))]).chain(sums);
            let group = bind(device, &kernel.layout, resources);
            pass.set_pipeline(&kernel.pipeline);
            pass.set_bind_group(0, &group, &[]);
            pass.dispatch_workgroups(*groups, 1, 1);
        }
        drop(pass);
        if bytes > 0 {
            encoder.copy_buffer_to_buffer(&self.totals, 0, &self.readback, 0, bytes);
            encoder.clear_buffer(&self.totals, 0, Some(bytes));
        }
        encoder.finish()
    }
}
