//! Writes a count of Larger than Life as a few reads from tables of running sums.
//!
//! Where each entry of a table has had the one a step before it added, the difference of two entries
//! is the sum of a line of cells. Summing that again along another step gives parallelograms, and so
//! on. So a shape with straight sides takes as many reads at any range.

use std::collections::BTreeMap;

use glam::{IVec2, ivec2};

use super::{ranged::Footprint, weights::Weights};
use crate::{RangedRule, Reach};

/// How much further than the furthest neighbour a read can be.
pub(super) const OVERREACH: usize = 2;
/// Filling a table takes about as long as this many reads of it.
const READS_IN_A_TABLE: usize = 16;

pub(super) const ACROSS: IVec2 = IVec2::X;
const DOWN: IVec2 = IVec2::Y;
const DOWN_RIGHT: IVec2 = ivec2(1, 1);
const DOWN_LEFT: IVec2 = ivec2(-1, 1);

/// One term of a count.
#[derive(Clone, Copy)]
pub(super) struct Read {
    pub(super) table: usize,
    pub(super) offset: IVec2,
    pub(super) weight: i32,
}

#[derive(Default)]
pub(super) struct RangeSums {
    /// For each table, the steps that it is summed along, in order.
    pub(super) tables: Vec<Vec<IVec2>>,
    /// The weight of each read by its table, row and column. The second is for cells that see the shape upside down.
    reads: [BTreeMap<(usize, i32, i32), i32>; 2],
    /// How many more times the reads count a live cell itself than its neighbourhood does.
    pub(super) surplus: i32,
}

impl RangeSums {
    pub(super) fn of(rule: &RangedRule) -> Self {
        let ways = 1 + usize::from(rule.flips());
        let [upright, slanted] = [false, true].map(|may_slant| {
            let mut sums = Self::default();
            for way in 0..ways {
                let mut shape = Shape { sums: &mut sums, way, may_slant };
                match rule.footprint() {
                    &Footprint::Named(reach) => shape.named(reach, rule.range().into()),
                    Footprint::Listed(weights) => shape.listed(weights, Shape::rectangle),
                }
            }
            sums
        });
        let mut best = if slanted.cost() < upright.cost() { slanted } else { upright };
        // Weights that change from each cell to the next gain nothing from sums.
        if let Footprint::Listed(weights) = rule.footprint()
            && ways * weights.rows().flatten().filter(|&&weight| weight != 0).count()
                < best.cost().saturating_sub(READS_IN_A_TABLE)
        {
            best = Self::default();
            for way in 0..ways {
                Shape { sums: &mut best, way, may_slant: false }.listed(weights, Shape::each_cell);
            }
        }
        best
    }

    /// The terms for a cell whose x and y add up to an even number, or else for the others.
    pub(super) fn reads(&self, is_odd: bool) -> impl Iterator<Item = Read> + Clone {
        let reads = self.reads[usize::from(is_odd)].iter().filter(|&(_, &weight)| weight != 0);
        reads.map(|(&(table, y, x), &weight)| Read { table, offset: ivec2(x, y), weight })
    }

    fn cost(&self) -> usize {
        self.reads(false).chain(self.reads(true)).count() + READS_IN_A_TABLE * self.tables.len()
    }
}

/// Adds the parts of a neighbourhood to some sums.
struct Shape<'a> {
    sums: &'a mut RangeSums,
    /// 1 if it is upside down.
    way: usize,
    /// Whether an edge may be summed along a diagonal, which takes another table.
    may_slant: bool,
}

impl Shape<'_> {
    /// `row` as this way up has it.
    fn turned(&self, row: i32) -> i32 {
        if self.way == 1 { -row } else { row }
    }

    /// Adds the cells that are reached by going back from `last` along each step in turn, so many
    /// in all. A step with no length goes back to the start of the row.
    fn sweep(&mut self, weight: i32, last: IVec2, sweeps: &[(IVec2, Option<i32>)]) {
        let steps: Vec<_> = sweeps.iter().map(|&(step, _)| step).collect();
        let tables = &mut self.sums.tables;
        let table = tables.iter().position(|known| *known == steps).unwrap_or(tables.len());
        if table == tables.len() {
            tables.push(steps);
        }
        let mut corners = vec![(last, weight)];
        for (step, length) in sweeps.iter().filter_map(|&(step, length)| Some((step, length?))) {
            let before = |&(place, weight): &(IVec2, i32)| (place - length * step, -weight);
            corners.extend(corners.iter().map(before).collect::<Vec<_>>());
        }
        for (IVec2 { x, y }, weight) in corners {
            *self.sums.reads[self.way].entry((table, y, x)).or_default() += weight;
        }
    }

    fn rectangle(&mut self, weight: i32, last: IVec2, extent: IVec2) {
        self.sweep(weight, last, &[(ACROSS, Some(extent.x)), (DOWN, Some(extent.y))]);
    }

    /// As [`rectangle`](Self::rectangle), from a table of the cells themselves.
    fn each_cell(&mut self, weight: i32, last: IVec2, extent: IVec2) {
        for back in (0..extent.y).flat_map(|y| (0..extent.x).map(move |x| ivec2(x, y))) {
            self.sweep(weight, last - back, &[]);
        }
    }

    fn listed(&mut self, weights: &Weights, add: fn(&mut Self, i32, IVec2, IVec2)) {
        let range = i32::from(weights.range());
        for (y, row) in (-range..).zip(weights.rows()) {
            let mut last = ivec2(-range - 1, self.turned(y));
            for alike in row.chunk_by(|a, b| a == b) {
                last.x += alike.len() as i32;
                if alike[0] != 0 {
                    add(self, alike[0].into(), last, ivec2(alike.len() as i32, 1));
                }
            }
        }
    }

    /// Adds a shape whose rows are unbroken, from the first and the last column of each.
    fn rows(&mut self, range: i32, ends: impl Fn(i32) -> [i32; 2]) {
        let ends: Vec<_> = (-range..=range).map(|row| ends(self.turned(row))).collect();
        let before: Vec<_> = ends.iter().map(|[first, _]| first - 1).collect();
        let last: Vec<_> = ends.iter().map(|&[_, last]| last).collect();
        for (weight, edge) in [(-1, before), (1, last)] {
            let mut top = 0;
            while let rest @ [first, ..] = &edge[top..] {
                let slope = rest.get(1).map(|next| next - first);
                let slope = slope.filter(|slope| self.may_slant && slope.abs() == 1).unwrap_or(0);
                let length = 1 + rest.windows(2).take_while(|xs| xs[1] - xs[0] == slope).count();
                top += length;
                let end = ivec2(rest[length - 1], top as i32 - 1 - range);
                self.sweep(weight, end, &[(ACROSS, None), (ivec2(slope, 1), Some(length as i32))]);
            }
        }
    }

    fn named(&mut self, reach: Reach, range: i32) {
        let (corner, side) = (IVec2::splat(range), 2 * range + 1);
        let half_widths = |shape: &mut Self, reach: Reach| {
            shape.rows(range, |row| {
                let half = reach.half_width(range as u32, row.unsigned_abs()).unwrap_or(0) as i32;
                [-half, half]
            })
        };
        let diagonal = |shape: &mut Self, step| shape.sweep(1, range * step, &[(step, Some(side))]);
        let lattice = |shape: &mut Self, inset: IVec2| {
            let extent = range + 1 - inset;
            let sweeps = [(2 * ACROSS, Some(extent.x)), (2 * DOWN, Some(extent.y))];
            shape.sweep(1, corner - inset, &sweeps)
        };
        self.sums.surplus = match reach {
            Reach::Square | Reach::Diamond | Reach::Circle | Reach::Euclidean | Reach::Cross => {
                half_widths(self, reach);
                1
            }
            Reach::Checkerboard => {
                lattice(self, ACROSS);
                lattice(self, DOWN);
                0
            }
            Reach::AlignedCheckerboard => {
                lattice(self, IVec2::ZERO);
                lattice(self, IVec2::ONE);
                1
            }
            Reach::Saltire => {
                diagonal(self, DOWN_RIGHT);
                diagonal(self, DOWN_LEFT);
                2
            }
            Reach::Star => {
                half_widths(self, Reach::Cross);
                diagonal(self, DOWN_RIGHT);
                diagonal(self, DOWN_LEFT);
                3
            }
            Reach::Hash => {
                for beside in [-1, 1] {
                    self.rectangle(1, ivec2(range, beside), ivec2(side, 1));
                    self.rectangle(1, ivec2(beside, range), ivec2(1, side));
                    self.rectangle(-1, ivec2(beside, -1), IVec2::ONE);
                    self.rectangle(-1, ivec2(beside, 1), IVec2::ONE);
                }
                0
            }
            Reach::Hexagon => {
                self.rows(range, |row| [row.max(0) - range, row.min(0) + range]);
                1
            }
            Reach::Asterisk => {
                half_widths(self, Reach::Cross);
                diagonal(self, DOWN_RIGHT);
                2
            }
            Reach::Tripod => {
                self.rectangle(1, -DOWN, ivec2(1, range));
                self.rectangle(1, -ACROSS, ivec2(range, 1));
                self.sweep(1, corner, &[(DOWN_RIGHT, Some(range))]);
                0
            }
            Reach::Triangles => {
                self.rows(range, |row| {
                    let half = 2 * range + i32::from(row < 0) - row.abs();
                    [-half, half]
                });
                1
            }
            // Along each axis, the weights are those of one run of cells swept along another.
            Reach::Gaussian => {
                let sweeps = [ACROSS, ACROSS, DOWN, DOWN].map(|step| (step, Some(range + 1)));
                self.sweep(1, corner, &sweeps);
                0
            }
        };
    }
}

#[cfg(test)]
#[test]
fn only_a_round_shape_takes_more_reads_at_a_longer_range() {
    for reach in Reach::ALL {
        let cost = |range| RangeSums::of(&RangedRule::new(range, reach, false)).cost();
        let is_round = matches!(reach, Reach::Circle | Reach::Euclidean);
        assert_eq!(cost(RangedRule::MAX_RANGE) > cost(20), is_round, "{reach:?}");
    }
}
