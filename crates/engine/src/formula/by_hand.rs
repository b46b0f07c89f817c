//! Two formulas, each with a loop that was written for it alone. `bench` shows how near the evaluator comes.

use fearless_simd::dispatch;

use super::{
    Channels, FormulaRule,
    channels::{Values, ValuesMut},
};
use crate::{Dimensions, InstructionSet};

/// A formula on a torus.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Benchmark {
    /// In 2D.
    GrayScott,
    /// In 3D.
    Cyclic,
}

const GRAY_SCOTT: &str = "\
field a = 1
field b
slider feed = 0.037 in 0..0.1
slider kill = 0.06 in 0..0.1
let reaction = a * b^2
start b = random() / 2
next a = a + 0.16 * laplace(a) - reaction + feed * (1 - a)
next b = b + 0.08 * laplace(b) + reaction - (feed + kill) * b
show 3 * b";

const CYCLIC: &str = "\
state s of 5
slider threshold = 3 in 1..26 step 1
let successor = (s + 1) % 5
start s = floor(random() * 5)
next s = if(sum(s == own.successor) >= threshold, successor, s)";

/// Copies a row between the cells that lie beyond its ends on a torus.
#[inline(always)]
fn pad<T: Copy>(row: &[T], padded: &mut [T]) {
    padded[1..=row.len()].copy_from_slice(row);
    (padded[0], padded[row.len() + 1]) = (row[row.len() - 1], row[0]);
}

impl Benchmark {
    pub fn formula(self) -> FormulaRule {
        let (text, dimensions) = match self {
            Self::GrayScott => (GRAY_SCOTT, Dimensions::Two),
            Self::Cyclic => (CYCLIC, Dimensions::Three),
        };
        FormulaRule::read(text, dimensions).expect("both texts are formulas")
    }

    /// Writes the generation after `from` over `to`, on this thread. It does nothing with other channels than its own.
    pub fn step_by_hand(self, instructions: InstructionSet, from: &Channels, to: &mut Channels) {
        let sides = from.size().extent().as_usizevec3().to_array();
        let sources: Vec<_> = (0..from.kinds().len()).map(|channel| from.values(channel)).collect();
        match (self, &sources[..], &mut to.each_mut().collect::<Vec<_>>()[..]) {
            (
                Self::GrayScott,
                &[Values::Floats(a), Values::Floats(b)],
                [ValuesMut::Floats(next_a), ValuesMut::Floats(next_b)],
            ) => {
                dispatch!(instructions.level, _simd => gray_scott(sides, [a, b], [next_a, next_b]))
            }
            (Self::Cyclic, &[Values::Bytes(states)], [ValuesMut::Bytes(next)]) => {
                dispatch!(instructions.level, _simd => cyclic(sides, states, next))
            }
            _ => {}
        }
    }
}

#[inline(always)]
fn gray_scott(
    [width, height, _]: [usize; 3],
    [a, b]: [&[f32]; 2],
    [next_a, next_b]: [&mut [f32]; 2],
) {
    let (feed, kill) = (0.037, 0.06);
    let (mut row_a, mut row_b) = (vec![0.0; width + 2], vec![0.0; width + 2]);
    for (y, (next_a, next_b)) in
        next_a.chunks_exact_mut(width).zip(next_b.chunks_exact_mut(width)).enumerate()
    {
        let rows = [y + height - 1, y, y + 1].map(|y| y % height * width);
        let ([above_a, own_a, below_a], [above_b, own_b, below_b]) =
            (rows.map(|row| &a[row..][..width]), rows.map(|row| &b[row..][..width]));
        pad(own_a, &mut row_a);
        pad(own_b, &mut row_b);
        let [left_a, right_a, left_b, right_b] =
            [&row_a[..width], &row_a[2..][..width], &row_b[..width], &row_b[2..][..width]];
        for x in 0..width {
            let (a, b) = (own_a[x], own_b[x]);
            let reaction = a * (b * b);
            next_a[x] = a + 0.16 * (above_a[x] + left_a[x] + right_a[x] + below_a[x] - 4.0 * a)
                - reaction
                + feed * (1.0 - a);
            next_b[x] =
                b + 0.08 * (above_b[x] + left_b[x] + right_b[x] + below_b[x] - 4.0 * b) + reaction
                    - (feed + kill) * b;
        }
    }
}

#[inline(always)]
fn cyclic([width, height, depth]: [usize; 3], states: &[u8], next: &mut [u8]) {
    let (stride, area) = (width + 2, (width + 2) * (height + 2));
    // Three layers with their margins, each of which is copied once. The cell itself never equals its successor.
    let mut layers = [(); 3].map(|()| vec![0; area]);
    let (mut successors, mut counts) = (vec![0; area], vec![0_u8; area]);
    let length = height * stride - 2;
    for z in 0..depth + 2 {
        layers.rotate_left(1);
        for (y, padded) in layers[2].chunks_exact_mut(stride).enumerate() {
            pad(
                &states[((z + depth - 1) % depth * height + (y + height - 1) % height) * width..]
                    [..width],
                padded,
            );
        }
        let Some(z) = z.checked_sub(2) else { continue };
        let (own, successors, counts) =
            (&layers[1][stride + 1..][..length], &mut successors[..length], &mut counts[..length]);
        for at in 0..length {
            (successors[at], counts[at]) =
                (if own[at] == 4 { 0 } else { own[at].wrapping_add(1) }, 0);
        }
        for layer in &layers {
            let taps: [_; 9] =
                std::array::from_fn(|tap| &layer[tap / 3 * stride + tap % 3..][..length]);
            for at in 0..length {
                counts[at] = taps.iter().fold(counts[at], |count, tap| {
                    count.wrapping_add((tap[at] == successors[at]).into())
                });
            }
        }
        for (y, next) in
            next[z * width * height..][..width * height].chunks_exact_mut(width).enumerate()
        {
            let [own, successors, counts] =
                [own, successors, counts].map(|all| &all[y * stride..][..width]);
            for x in 0..width {
                let (own, successor) = (own[x], successors[x]);
                next[x] = if counts[x] >= 3 { successor } else { own };
            }
        }
    }
}
