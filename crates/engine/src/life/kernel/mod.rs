//! The bit-sliced stepper: one bit of a vector for each cell, and adders made of logic operations.
//!
//! A world is cut into bands, one for each thread, and a band into strips of rows that fit the
//! cache. A strip is swept through the layers with three [`Slab`]s in hand. Rows lie end to end in
//! a slab, so vectors are full however narrow the world is.

mod band;
mod blocks;
mod circuit;
mod fading;
mod halo;
mod lanes;
mod ranged;
mod slab;
#[cfg(test)]
mod tests;

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

pub(crate) use self::lanes::Chunk;
use self::{
    band::{Band, Scratch},
    circuit::Circuit,
};
use crate::{
    Boundary, Grid, MemoryLimit, Neighbourhood, Plane, Rule, Size, WorldError, grid::stride_of,
};

/// The words in a strip, when its rows are short enough.
const STRIP_WORDS: usize = 512;
/// The least work, in words, that repays waking another thread.
const BAND_WORDS: usize = 16_384;

/// How a step is carried out. No choice here changes the result.
#[derive(Clone, Copy, Debug)]
struct Tuning {
    level: Level,
    bands: usize,
    strip_rows: usize,
}

/// What every band of one step reads.
struct Step<'a> {
    states: u16,
    circuit: &'a Circuit,
    boundary: Boundary,
    from: &'a Grid,
    strip_rows: usize,
}

/// The buffers and the compiled rule, kept between steps.
#[derive(Default)]
pub(crate) struct Kernel {
    compiled: Compiled,
    scratch: Vec<Scratch>,
    blocks: blocks::Scratch,
}

/// The last rule, whether it was for an open world, and its circuit.
#[derive(Default)]
struct Compiled(Option<(Rule, bool, Circuit)>);

/// How a rule is stepped.
enum Method<'a> {
    Circuit(&'a Circuit),
    Ranged(&'a crate::RangedRule),
}

impl Compiled {
    fn method<'a>(&'a mut self, rule: &'a Rule, is_open: bool) -> Method<'a> {
        let kept = self
            .0
            .take()
            .filter(|(compiled, was_open, _)| (compiled, *was_open) == (rule, is_open));
        let circuit = match (kept, rule) {
            (_, Rule::Ranged(rule)) => return Method::Ranged(rule),
            (Some((.., circuit)), _) => circuit,
            (None, Rule::Table(rule)) => Circuit::by_square(|square| rule.lives(square)),
            (None, &Rule::Life(rule))
                if is_open && rule.neighbourhood() != Neighbourhood::Square =>
            {
                Circuit::by_count_in_square(rule)
            }
            (None, &Rule::Life(rule)) => Circuit::by_count(rule),
        };
        Method::Circuit(&self.0.insert((rule.clone(), is_open, circuit)).2)
    }
}

fn strip_rows(size: Size) -> usize {
    (STRIP_WORDS / stride_of(size)).max(8).min(size.extent().y as usize)
}

/// The working memory of one thread.
pub(crate) fn scratch_bytes(size: Size, rule: &Rule) -> u128 {
    match rule {
        Rule::Ranged(rule) => ranged::scratch_bytes(rule),
        _ => Scratch::bytes(strip_rows(size), stride_of(size)),
    }
}

impl Kernel {
    /// Writes the generation after `from` into `to`, which has the same shape.
    pub(crate) fn step(&mut self, rule: &Rule, boundary: Boundary, from: &Grid, to: &mut Grid) {
        // A band is kept large beside its scratch, so that threads add little memory.
        let band_words = BAND_WORDS.max(256 * from.stride());
        let tuning = Tuning {
            level: Level::new(),
            bands: (from.plane_words() / band_words).clamp(1, rayon::current_num_threads()),
            strip_rows: strip_rows(from.size()),
        };
        self.step_tuned(tuning, rule, boundary, from, to);
    }

    /// Writes the generation after `from` into `to`, which has as many planes, unless it would be past `limit`.
    pub(crate) fn step_open(
        &mut self,
        rule: &Rule,
        from: &Plane,
        to: &mut Plane,
        limit: MemoryLimit,
    ) -> Result<(), WorldError> {
        self.step_open_at(Level::new(), rule, from, to, limit)
    }

    fn step_open_at(
        &mut self,
        level: Level,
        rule: &Rule,
        from: &Plane,
        to: &mut Plane,
        limit: MemoryLimit,
    ) -> Result<(), WorldError> {
        match self.compiled.method(rule, true) {
            Method::Circuit(circuit) => {
                self.blocks.step(level, circuit, rule.states(), from, to, limit)
            }
            Method::Ranged(rule) => ranged::step_open(level, rule, from, to, limit),
        }
    }

    fn step_tuned(
        &mut self,
        tuning: Tuning,
        rule: &Rule,
        boundary: Boundary,
        from: &Grid,
        to: &mut Grid,
    ) {
        let circuit = match self.compiled.method(rule, false) {
            Method::Circuit(circuit) => circuit,
            Method::Ranged(rule) => return ranged::step(tuning.level, rule, boundary, from, to),
        };
        let step =
            Step { states: rule.states(), circuit, boundary, from, strip_rows: tuning.strip_rows };
        let mut bands = split(to, tuning.bands);
        self.scratch.resize_with(bands.len(), Scratch::default);
        let run = |(band, scratch): (&mut Band, &mut Scratch)| {
            dispatch!(tuning.level, simd => band.step(simd, &step, scratch));
        };
        match bands.as_mut_slice() {
            [only] => run((only, &mut self.scratch[0])),
            bands => bands.par_iter_mut().zip(&mut self.scratch).for_each(run),
        }
    }
}

/// Cuts `grid` into at most `count` bands: of layers, or of rows if there is only one layer.
fn split(grid: &mut Grid, count: usize) -> Vec<Band<'_>> {
    let extent = grid.size().extent();
    let (height, depth) = (extent.y as usize, extent.z as usize);
    let by_rows = depth == 1;
    let (length, rows_each) = if by_rows { (height, 1) } else { (depth, height) };
    let share = length.div_ceil(count);
    let band_words = share * rows_each * grid.stride();
    let mut bands: Vec<_> = (0..length)
        .step_by(share)
        .map(|first| {
            let part = first..(first + share).min(length);
            let (rows, layers) = if by_rows { (part, 0..1) } else { (0..height, part) };
            Band { rows, layers, planes: Vec::new() }
        })
        .collect();
    for plane in grid.planes_mut() {
        for (band, words) in bands.iter_mut().zip(plane.chunks_mut(band_words)) {
            band.planes.push(words);
        }
    }
    bands
}
