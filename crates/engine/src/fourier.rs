//! Convolution by real FFT.
//!
//! Rows are transformed first. Each frequency along x then has a plane of y and z to itself, which
//! is transformed, multiplied by the kernel's and transformed back while it is in the cache. The
//! rows come back a few at a time, straight into the rule. A box is a torus with an empty margin.

use std::{ops::Range, sync::Arc};

use glam::{IVec3, UVec3};
use rayon::prelude::*;
use realfft::{ComplexToReal, RealFftPlanner, RealToComplex, num_complex::Complex32};
use rustfft::{Fft, FftPlanner};

use crate::Size;

/// The rows that are transposed together: a cache line of numbers.
const GROUP: usize = 8;
/// The fewest numbers that repay waking another thread.
const SHARE: usize = 1 << 14;
const ZERO: Complex32 = Complex32::ZERO;

/// The plans, the kernels' spectra and the buffers for one size of world.
pub(crate) struct Convolver {
    size: Size,
    /// How many kernels there are.
    senses: usize,
    plans: Plans,
    /// For each frequency along x and each mean, a plane in which z runs fastest. A kernel is its
    /// own mirror image, so its spectrum is real.
    spectra: Vec<f32>,
    /// The transform of each row.
    rows: Vec<Complex32>,
    /// For each frequency along x and each mean, a number for each row.
    columns: Vec<Complex32>,
}

struct Plans {
    /// The sides of the torus that is transformed.
    sides: [usize; 3],
    x: (Arc<dyn RealToComplex<f32>>, Arc<dyn ComplexToReal<f32>>),
    /// Forwards and back.
    y: [Arc<dyn Fft<f32>>; 2],
    z: [Arc<dyn Fft<f32>>; 2],
}

/// One thread's buffers for transforming a plane.
struct Planes {
    by_layer: Vec<Complex32>,
    by_row: Vec<Complex32>,
    product: Vec<Complex32>,
    scratch: Vec<Complex32>,
}

/// A length from `least` up that is quick to transform.
pub(crate) fn quick_length(least: u32) -> usize {
    let is_quick = |length: &u64| {
        [2, 3, 5].into_iter().fold(*length, |mut rest, prime| {
            while rest.is_multiple_of(prime) {
                rest /= prime;
            }
            rest
        }) == 1
    };
    let mut lengths = (u64::from(least).next_multiple_of(4)..).step_by(4).take(4096);
    lengths.find(is_quick).unwrap_or(least.into()) as usize
}

/// The sides of the torus that stands for a world with `walls` across some axes, under a kernel of some `reach`.
pub(crate) fn padded(size: Size, (reach, walls): (u32, [bool; 3])) -> [usize; 3] {
    std::array::from_fn(|axis| match size.extent()[axis] {
        side if side == 1 || !walls[axis] => side as usize,
        side => quick_length(side + reach.min(side - 1)),
    })
}

/// Copies `rows` rows of `columns` numbers, so that they become columns. Each slice comes with the
/// distance between its rows.
#[inline(always)]
fn transpose(
    (from, from_stride): (&[Complex32], usize),
    (to, to_stride): (&mut [Complex32], usize),
    rows: usize,
    columns: usize,
) {
    for top in (0..rows).step_by(GROUP) {
        if top + GROUP > rows {
            for (row, column) in
                (top..rows).flat_map(|row| (0..columns).map(move |column| (row, column)))
            {
                to[column * to_stride + row] = from[row * from_stride + column];
            }
            return;
        }
        let group: [_; GROUP] =
            std::array::from_fn(|row| &from[(top + row) * from_stride..][..columns]);
        for column in 0..columns {
            to[column * to_stride + top..][..GROUP].copy_from_slice(&group.map(|row| row[column]));
        }
    }
}

impl Plans {
    fn new(sides: [usize; 3]) -> Self {
        let (mut real, mut complex) = (RealFftPlanner::new(), FftPlanner::new());
        let [y, z] = [sides[1], sides[2]]
            .map(|side| [complex.plan_fft_forward(side), complex.plan_fft_inverse(side)]);
        Self { sides, x: (real.plan_fft_forward(sides[0]), real.plan_fft_inverse(sides[0])), y, z }
    }

    /// The frequencies along x.
    fn frequencies(&self) -> usize {
        self.sides[0] / 2 + 1
    }

    fn plane(&self) -> usize {
        self.sides[1] * self.sides[2]
    }

    fn planes(&self) -> Planes {
        let scratch = self.y.iter().chain(&self.z).map(|plan| plan.get_inplace_scratch_len()).max();
        let plane = || vec![ZERO; self.plane()];
        Planes {
            by_layer: plane(),
            by_row: plane(),
            product: plane(),
            scratch: vec![ZERO; scratch.unwrap_or(0)],
        }
    }

    /// Transforms what `taken` makes of `cells`, which are in rows of `width`.
    fn transform_rows(
        &self,
        (cells, width): (&[f32], usize),
        taken: impl Fn(f32) -> f32 + Sync,
        rows: &mut Vec<Complex32>,
    ) {
        let plan = &self.x.0;
        rows.resize(cells.len() / width * self.frequencies(), ZERO);
        let pairs = cells.par_chunks(width).zip(rows.par_chunks_mut(self.frequencies()));
        pairs.with_min_len(SHARE.div_ceil(width)).for_each_init(
            || (plan.make_input_vec(), plan.make_scratch_vec()),
            |(input, scratch), (cells, row)| {
                let mut any = 0;
                for (input, &cell) in input.iter_mut().zip(cells) {
                    *input = taken(cell);
                    any |= input.to_bits();
                }
                if any == 0 {
                    return row.fill(ZERO);
                }
                input[width..].fill(0.0);
                plan.process_with_scratch(input, row, scratch).expect("the plan sized the buffers");
            },
        );
    }

    /// Transforms `column`, which has layers of `height`, into `planes.by_row`.
    fn transform_plane(
        &self,
        column: &[Complex32],
        height: usize,
        Planes { by_layer, by_row, scratch, .. }: &mut Planes,
    ) {
        let [_, long_height, long_depth] = self.sides;
        for (layer, given) in
            by_layer.chunks_exact_mut(long_height).zip(column.chunks_exact(height))
        {
            layer[..height].copy_from_slice(given);
            layer[height..].fill(ZERO);
        }
        let (given, margin) = by_layer.split_at_mut(column.len() / height * long_height);
        self.y[0].process_with_scratch(given, scratch);
        if long_depth == 1 {
            return std::mem::swap(by_layer, by_row);
        }
        margin.fill(ZERO);
        transpose((by_layer, long_height), (by_row, long_depth), long_depth, long_height);
        self.z[0].process_with_scratch(by_row, scratch);
    }

    /// Transforms `planes.by_row`, times `spectrum`, back into `column`.
    fn restore_plane(
        &self,
        spectrum: &[f32],
        column: &mut [Complex32],
        height: usize,
        Planes { by_layer, by_row, product, scratch }: &mut Planes,
    ) {
        let ([_, long_height, long_depth], depth) = (self.sides, column.len() / height);
        for ((product, number), weight) in product.iter_mut().zip(&*by_row).zip(spectrum) {
            *product = number.scale(*weight);
        }
        if long_depth == 1 {
            std::mem::swap(by_layer, product);
        } else {
            self.z[1].process_with_scratch(product, scratch);
            transpose((product, long_depth), (by_layer, long_height), long_height, depth);
        }
        self.y[1].process_with_scratch(&mut by_layer[..depth * long_height], scratch);
        for (wanted, layer) in
            column.chunks_exact_mut(height).zip(by_layer.chunks_exact(long_height))
        {
            wanted.copy_from_slice(&layer[..height]);
        }
    }

    fn spectra(
        &self,
        kernels: impl ExactSizeIterator<Item: Iterator<Item = (IVec3, f64)>>,
    ) -> Vec<f32> {
        let sides = UVec3::from_array(self.sides.map(|side| side as u32)).as_ivec3();
        let (volume, senses) = (self.sides[0] * self.plane(), kernels.len());
        let (mut spectra, mut rows) =
            (vec![0.0; self.frequencies() * senses * self.plane()], Vec::new());
        // There and back, the transforms multiply by the volume.
        let lowered = (volume as f32).recip();
        for (sense, taps) in kernels.enumerate() {
            let mut kernel = vec![0.0; volume];
            for (offset, weight) in taps {
                let place = offset.rem_euclid(sides).as_usizevec3();
                kernel[(place.z * self.sides[1] + place.y) * self.sides[0] + place.x] +=
                    weight as f32;
            }
            self.transform_rows((&kernel, self.sides[0]), |weight| weight, &mut rows);
            spectra.par_chunks_mut(senses * self.plane()).enumerate().for_each_init(
                || (self.planes(), Vec::new()),
                |(planes, column), (frequency, spectra)| {
                    column.clear();
                    column.extend(rows[frequency..].iter().step_by(self.frequencies()));
                    self.transform_plane(column, self.sides[1], planes);
                    for (weight, number) in
                        spectra[sense * self.plane()..].iter_mut().zip(&planes.by_row)
                    {
                        *weight = number.re * lowered;
                    }
                },
            );
        }
        spectra
    }
}

impl Convolver {
    /// Each of `kernels` gives offsets and their weights, and must be its own mirror image. `edges` are as for [`padded`].
    pub(crate) fn new(
        size: Size,
        edges @ (_, walls): (u32, [bool; 3]),
        kernels: impl ExactSizeIterator<Item: Iterator<Item = (IVec3, f64)>>,
    ) -> Self {
        let (plans, senses) = (Plans::new(padded(size, edges)), kernels.len());
        let can_land = move |&(offset, _): &(IVec3, f64)| {
            (0..3).all(|axis| !walls[axis] || offset[axis].unsigned_abs() < size.extent()[axis])
        };
        let spectra = plans.spectra(kernels.map(|taps| taps.filter(can_land)));
        Self { size, senses, spectra, plans, rows: Vec::new(), columns: Vec::new() }
    }

    /// Convolves what `taken` makes of the cells `from` with every kernel, to be [`read`](Self::read).
    pub(crate) fn filter(&mut self, from: &[f32], taken: impl Fn(f32) -> f32 + Sync) {
        let Self { size, senses, plans, spectra, rows, columns } = self;
        let [width, height, _] = size.extent().to_array().map(|side| side as usize);
        let (senses, frequencies, row_count) = (*senses, plans.frequencies(), from.len() / width);
        plans.transform_rows((from, width), taken, rows);

        // One cache line of padding keeps the columns of a group from evicting each other.
        let stride = senses * row_count + GROUP;
        columns.resize(frequencies * stride, ZERO);
        let groups = columns
            .par_chunks_mut(GROUP * stride)
            .zip(spectra.par_chunks(GROUP * senses * plans.plane()));
        groups.enumerate().with_min_len(SHARE.div_ceil(GROUP * row_count)).for_each_init(
            || plans.planes(),
            |planes, (group, (columns, spectra))| {
                let count = columns.len() / stride;
                transpose(
                    (&rows[group * GROUP..], frequencies),
                    (columns, stride),
                    row_count,
                    count,
                );
                for (column, spectra) in columns
                    .chunks_exact_mut(stride)
                    .zip(spectra.chunks_exact(senses * plans.plane()))
                {
                    plans.transform_plane(&column[..row_count], height, planes);
                    for (column, spectrum) in
                        column.chunks_exact_mut(row_count).zip(spectra.chunks_exact(plans.plane()))
                    {
                        plans.restore_plane(spectrum, column, height, planes);
                    }
                }
            },
        );
    }

    /// Calls `respond` with the number of each row, its sums by one or two `kernels`, and that row of `to`.
    pub(crate) fn read(
        &self,
        kernels: Range<usize>,
        to: &mut [f32],
        respond: impl Fn(usize, [&[f32]; 2], &mut [f32]) + Sync,
    ) {
        let Self { plans, columns, .. } = self;
        let (width, frequencies, senses) =
            (self.size.extent().x as usize, plans.frequencies(), kernels.len());
        let (row_count, stride, plan) = (to.len() / width, columns.len() / frequencies, &plans.x.1);
        let groups = to.par_chunks_mut(GROUP * width);
        groups.enumerate().with_min_len(SHARE.div_ceil(GROUP * width)).for_each_init(
            || {
                (
                    vec![ZERO; senses * GROUP * frequencies],
                    [plan.make_output_vec(), plan.make_output_vec()],
                    plan.make_scratch_vec(),
                )
            },
            |(spectral, sensed, scratch), (group, to)| {
                for (sense, spectral) in spectral.chunks_exact_mut(GROUP * frequencies).enumerate()
                {
                    transpose(
                        (&columns[(kernels.start + sense) * row_count + group * GROUP..], stride),
                        (spectral, frequencies),
                        frequencies,
                        to.len() / width,
                    );
                }
                for (row, to) in to.chunks_exact_mut(width).enumerate() {
                    for (sense, sensed) in sensed.iter_mut().enumerate().take(senses) {
                        let spectral =
                            &mut spectral[(sense * GROUP + row) * frequencies..][..frequencies];
                        // These are real but for rounding, which the transform would complain of.
                        spectral[0].im = 0.0;
                        if plans.sides[0].is_multiple_of(2) {
                            spectral[frequencies - 1].im = 0.0;
                        }
                        plan.process_with_scratch(spectral, sensed, scratch)
                            .expect("the plan sized the buffers");
                    }
                    respond(group * GROUP + row, [&sensed[0][..width], &sensed[1][..width]], to);
                }
            },
        );
    }
}
