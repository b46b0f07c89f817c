//! The bit-sliced stepper: one bit of a vector for each cell, and adders made of logic operations.
//!
//! A world is cut into bands, one for each thread, and a band into strips of rows that fit the
//! cache. A strip with no cells near it is not stepped. In 2D, a rule by count goes down the strip's
//! `columns`. In 3D the strip is swept through the layers, as `cubes` or as three of `slab`. There
//! rows lie end to end, so vectors are full however narrow the world is.

mod band;
mod bits;
mod block;
mod blocks;
mod circuit;
mod columns;
mod cubes;
mod dirty;
mod fading;
mod halo;
mod lanes;
mod leaf;
mod lookup;
mod pairs;
mod prefetch;
mod ranged;
mod rows;
mod scratch;
mod slab;
mod strip_rule;
mod tabled;
mod temporal_blocking;
#[cfg(test)]
mod tests;

use fearless_simd::Level;
use rayon::prelude::*;

use self::{
    band::{Band, Worker},
    blocks::Law,
    circuit::Circuit,
    lookup::Lookup,
    pairs::Pairs,
};
pub(crate) use self::{
    blocks::OpenSource,
    lanes::Chunk,
    leaf::{BitLeaf, LeafKernel},
    temporal_blocking::{BLOCKED_STEPS, panel_rows},
};
use crate::{
    Boundary, Dimensions, Grid, InstructionSet, LifeRule, MemoryLimit, Plane, Rule, Size,
    WorldError,
    grid::{GROUP_ROWS, stride_of},
    table::Memo,
};

/// The words in a strip: few where slabs are buffered, and more where it is only read by columns.
const SLAB_WORDS: usize = 512;
const COLUMNS_WORDS: usize = 2048;
/// The least work, in words, that repays waking another thread.
const BAND_WORDS: usize = 16_384;
const TABLE_BAND_WORDS: usize = 1024;

/// How a step is carried out. No choice here changes the result.
#[derive(Clone, Copy, Debug)]
struct Tuning {
    level: Level,
    bands: usize,
    /// A whole number of row groups.
    strip_rows: usize,
}

/// What every band of one step reads.
struct Step<'a> {
    states: u16,
    logic: &'a Logic,
    level: Level,
    /// Whether nothing can be born away from the cells and from the opposite edges.
    skips_empty_space: bool,
    boundary: Boundary,
    from: &'a Grid,
    strip_rows: usize,
}

impl<'a> Step<'a> {
    fn new(
        rule: &Rule,
        logic: &'a Logic,
        boundary: Boundary,
        from: &'a Grid,
        Tuning { level, strip_rows, .. }: Tuning,
    ) -> Self {
        let skips_empty_space =
            !rule.has_birth_on_0() && boundary.wall_weight() == 0 && !boundary.is_twisted();
        Self { states: rule.states(), logic, level, skips_empty_space, boundary, from, strip_rows }
    }

    /// Where in a plane row `y` of layer `z` starts.
    fn first_word(&self, y: usize, z: usize) -> usize {
        (z * self.from.size().extent().y as usize + y) * self.from.stride()
    }
}

/// The buffers and the compiled rule, kept between steps.
#[derive(Default)]
pub(crate) struct Kernel {
    instructions: InstructionSet,
    compiled: Compiled,
    workers: Vec<Worker>,
    /// Under a table, one for each band.
    memos: Vec<Option<Memo>>,
    blocks: blocks::Scratch,
    panels: Option<[Grid; 2]>,
}

/// The last two rules and boundaries, latest first, and their logic. An emulated rule alternates
/// between two.
#[derive(Default)]
struct Compiled([Option<(Rule, Boundary, Logic)>; 2]);

/// What says whether a cell lives, made when the rule changes.
enum Logic {
    Pairs(Box<Pairs>),
    Lookup(Lookup),
    Circuit(Circuit),
}

/// How a rule is stepped.
enum Method<'a> {
    Logic(&'a Logic),
    Ranged(&'a crate::RangedRule),
    Table,
}

impl Compiled {
    fn method<'a>(&'a mut self, rule: &'a Rule, boundary: Boundary) -> Method<'a> {
        let is_stale = |(compiled, within, _): &(Rule, Boundary, Logic)| {
            (compiled, *within) != (rule, boundary)
        };
        if self.0[0].as_ref().is_some_and(is_stale) {
            self.0.swap(0, 1);
            self.0[0].take_if(|compiled| is_stale(compiled));
        }
        let logic = match (&mut self.0[0], rule) {
            (_, Rule::Ranged(rule)) => return Method::Ranged(rule),
            (_, Rule::Table(_)) => return Method::Table,
            (Some((.., logic)), _) => return Method::Logic(logic),
            (none, Rule::NonTotalistic(table)) => none.insert((
                rule.clone(),
                boundary,
                Logic::Circuit(Circuit::of(|square| table.lives(square))),
            )),
            (none, &Rule::Life(life)) => {
                none.insert((rule.clone(), boundary, Logic::of(life, boundary)))
            }
            (_, Rule::Emulated(_) | Rule::Continuous(_) | Rule::Elements(_) | Rule::Formula(_)) => {
                unreachable!("bit planes are only ever under a life-like rule")
            }
        };
        Method::Logic(&logic.2)
    }
}

impl Logic {
    fn of(rule: LifeRule, boundary: Boundary) -> Self {
        match rule.neighbourhood().dimensions() == Dimensions::Two && boundary.wall_weight() == 0 {
            true => Self::Pairs(Pairs::of(rule).into()),
            false => Self::Lookup(Lookup::of(rule)),
        }
    }
}

fn strip_rows(size: Size, rule: &Rule) -> usize {
    let rule = rule.step_from(0);
    let is_by_columns = rule.dimensions() == Dimensions::Two && rule.as_life().is_some();
    let words = if is_by_columns { COLUMNS_WORDS } else { SLAB_WORDS };
    (words / stride_of(size)).clamp(1, size.extent().y as usize).next_multiple_of(GROUP_ROWS)
}

/// The working memory of one thread.
pub(crate) fn scratch_bytes(size: Size, rule: &Rule) -> u128 {
    if let Rule::Ranged(rule) = rule {
        return ranged::scratch_bytes(rule);
    }
    Worker::bytes(strip_rows(size, rule), stride_of(size))
}

impl Kernel {
    pub(crate) fn instructions(&self) -> InstructionSet {
        self.instructions
    }

    pub(crate) fn using(instructions: InstructionSet) -> Self {
        Self { instructions, ..Self::default() }
    }

    /// Writes the generation after `from` into `to`, which has the same shape.
    pub(crate) fn step(&mut self, rule: &Rule, boundary: Boundary, from: &Grid, to: &mut Grid) {
        // A band is kept large beside its scratch, so that threads add little memory.
        let band_words = match rule {
            Rule::Table(_) => TABLE_BAND_WORDS.max(64 * from.stride()),
            _ => BAND_WORDS.max(256 * from.stride()),
        };
        let tuning = Tuning {
            level: self.instructions.level,
            bands: (from.plane_words() / band_words).clamp(1, rayon::current_num_threads()),
            strip_rows: strip_rows(from.size(), rule),
        };
        self.step_tuned(tuning, rule, boundary, from, to);
    }

    /// Writes the generation after `from` into `to`, which has as many planes, unless it would be past `limit`.
    pub(crate) fn step_open(
        &mut self,
        rule: &Rule,
        from: OpenSource,
        to: &mut Plane,
        limit: MemoryLimit,
    ) -> Result<(), WorldError> {
        self.step_open_at(self.instructions.level, rule, from, to, limit)
    }

    fn step_open_at(
        &mut self,
        level: Level,
        rule: &Rule,
        from: OpenSource,
        to: &mut Plane,
        limit: MemoryLimit,
    ) -> Result<(), WorldError> {
        match self.compiled.method(rule, Boundary::Open) {
            Method::Logic(logic) => {
                self.blocks.step(level, Law::Logic(logic), rule.states(), from, to, limit)
            }
            Method::Table => {
                self.blocks.step(level, Law::Table(rule), rule.states(), from, to, limit)
            }
            Method::Ranged(rule) => ranged::step_open(level, rule, from.now, to, limit),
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
        let logic = match self.compiled.method(rule, boundary) {
            Method::Logic(logic) => logic,
            Method::Table => {
                let mut bands = split(to, tuning.bands);
                self.memos.resize_with(bands.len(), || None);
                let step = |(band, memo)| {
                    tabled::step_band(Memo::kept_in(memo, rule), boundary, from, band)
                };
                return match &mut bands[..] {
                    [only] => step((only, &mut self.memos[0])),
                    bands => bands.par_iter_mut().zip(&mut self.memos).for_each(step),
                };
            }
            Method::Ranged(rule) => return ranged::step(tuning.level, rule, boundary, from, to),
        };
        let step = Step::new(rule, logic, boundary, from, tuning);
        let mut bands = split(to, tuning.bands);
        self.workers.resize_with(bands.len(), Worker::default);
        match bands.as_mut_slice() {
            [only] => only.step(&step, &mut self.workers[0]),
            bands => bands
                .par_iter_mut()
                .zip(&mut self.workers)
                .for_each(|(band, worker)| band.step(&step, worker)),
        }
    }
}

/// Cuts `grid` into at most `count` bands: of layers, or of rows if there is only one layer.
fn split(grid: &mut Grid, count: usize) -> Vec<Band<'_>> {
    let extent = grid.size().extent();
    let (height, depth) = (extent.y as usize, extent.z as usize);
    let by_rows = depth == 1;
    let (length, rows_each) = if by_rows { (height, 1) } else { (depth, height) };
    let share = length.div_ceil(count).next_multiple_of(if by_rows { GROUP_ROWS } else { 1 });
    let band_groups = if by_rows { share / GROUP_ROWS } else { share * grid.row_groups_a_layer() };
    let band_words = share * rows_each * grid.stride();
    let (planes, marks) = grid.planes_and_marks_mut();
    let mut bands: Vec<_> = (0..length)
        .step_by(share)
        .zip(marks.chunks_mut(band_groups))
        .map(|(first, marks)| {
            let part = first..(first + share).min(length);
            let (rows, layers) = if by_rows { (part, 0..1) } else { (0..height, part) };
            Band { rows, layers, planes: Vec::new(), marks }
        })
        .collect();
    for plane in planes {
        for (band, words) in bands.iter_mut().zip(plane.chunks_mut(band_words)) {
            band.planes.push(words);
        }
    }
    bands
}
