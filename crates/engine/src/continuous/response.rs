//! The growth functions, written so that the compiler vectorises them.

use fearless_simd::{Level, dispatch};

use super::{ContinuousRule, FAINTEST, Field, Growth, Law, Mix};
use crate::{
    Boundary, Size,
    fourier::{Convolver, padded},
};

/// Something that every cell of a continuous world has, besides its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aspect {
    /// The mean that it senses, which in SmoothLife is that of the ring.
    Sensed,
    /// Its growth: 0 for the fastest fading, a half for none, and 1 for the fastest growing.
    Growth,
}

/// Keeps the plans, the spectra and the buffers between steps.
#[derive(Default)]
pub(crate) struct Kernel(Option<(Law, Size, Boundary, Convolver)>);

/// The most memory that a world takes while it is stepped.
pub(crate) fn bytes_to_step(size: Size, rule: &ContinuousRule) -> u128 {
    let [width, height, depth] =
        padded(size, (rule.law().reach(), [true; 3])).map(|side| side as u128);
    let (frequencies, senses) = ((width / 2 + 1) * height * depth, rule.law().senses() as u128);
    8 * size.volume() + frequencies * (8 + 12 * senses) + 4 * width * height * depth
}

impl Kernel {
    /// Writes the generation after `from` into `to`, or else an `aspect` of `from`.
    pub(crate) fn run(
        &mut self,
        level: Level,
        (rule, boundary): (&ContinuousRule, Boundary),
        aspect: Option<Aspect>,
        from: &Field,
        to: &mut Field,
    ) {
        let blend = if aspect.is_some() { [0.0, 1.0, 0.0] } else { rule.law().blend() };
        let law = Some(rule.law()).filter(|_| aspect != Some(Aspect::Sensed));
        let (size, senses) = (from.size(), 0..rule.law().senses());
        self.0.take_if(|(kept, own, edges, _)| {
            (*own, *edges) != (size, boundary) || !kept.senses_like(rule.law())
        });
        let (.., convolver) = self.0.get_or_insert_with(|| {
            let edges = (rule.law().reach(), boundary.walls(size.dimensions()).into());
            let kernels = senses.clone().map(|sense| rule.kernel(sense));
            (rule.law().clone(), size, boundary, Convolver::new(size, edges, kernels))
        });
        convolver.filter(from.cells(), |cell| if cell < FAINTEST { 0.0 } else { cell });
        convolver.read(senses, to.cells_mut(), |row, sensed, to| {
            let cells = &from.cells()[row * to.len()..][..to.len()];
            dispatch!(level, _simd => Row { cells, sensed, to, blend }.respond(law));
        });
    }
}

struct Row<'a> {
    cells: &'a [f32],
    sensed: [&'a [f32]; 2],
    to: &'a mut [f32],
    blend: [f32; 3],
}

impl Row<'_> {
    /// With no law, the urge is just what is sensed.
    #[inline(always)]
    fn respond(self, law: Option<&Law>) {
        match law {
            None => self.write(|sensed, _| sensed),
            Some(Law::Lenia(law)) => {
                let (mean, spread) = (law.mean as f32, law.spread as f32);
                let per_spread = spread.recip();
                match law.growth {
                    Growth::Polynomial => self.write(|sensed, _| {
                        let off = (sensed - mean) * (per_spread / 3.0);
                        let hump = at_least(1.0 - off * off, 0.0);
                        (hump * hump) * (hump * hump)
                    }),
                    Growth::Exponential => self.write(
                        #[inline(always)]
                        |sensed, _| {
                            let off = (sensed - mean) * per_spread;
                            exp(-0.5 * off * off)
                        },
                    ),
                    Growth::Step => {
                        self.write(|sensed, _| f32::from((sensed - mean).abs() <= spread))
                    }
                }
            }
            Some(Law::SmoothLife(law)) => {
                let [[b1, b2], [d1, d2]] =
                    [law.birth, law.survival].map(|ends| ends.map(|end| end as f32));
                let [ring_slope, disc_slope] =
                    [law.ring_softness, law.disc_softness].map(|width| (4.0 / width) as f32);
                match law.mix {
                    Mix::Bounds => self.write(
                        #[inline(always)]
                        |ring, disc| {
                            let alive = 1.0 / (1.0 + exp((0.5 - disc) * disc_slope));
                            within(ring, b1 + (d1 - b1) * alive, b2 + (d2 - b2) * alive, ring_slope)
                        },
                    ),
                    Mix::Results => self.write(
                        #[inline(always)]
                        |ring, disc| {
                            let alive = 1.0 / (1.0 + exp((0.5 - disc) * disc_slope));
                            let born = within(ring, b1, b2, ring_slope);
                            born + (within(ring, d1, d2, ring_slope) - born) * alive
                        },
                    ),
                }
            }
        }
    }

    #[inline(always)]
    fn write(self, urge: impl Fn(f32, f32) -> f32) {
        let Self { cells, sensed: [first, second], to, blend: [kept, gain, loss] } = self;
        for (((to, &cell), &first), &second) in to.iter_mut().zip(cells).zip(first).zip(second) {
            let next = kept * cell + (gain * urge(first, second) - loss);
            *to = if next >= FAINTEST { at_most(next, 1.0) } else { 0.0 };
        }
    }
}

// `f32::max` and `min` take more instructions, to mind NaN.
#[inline(always)]
fn at_least(value: f32, least: f32) -> f32 {
    if value > least { value } else { least }
}

#[inline(always)]
fn at_most(value: f32, most: f32) -> f32 {
    if value < most { value } else { most }
}

/// 1 well between `low` and `high`, and 0 well outside them.
#[inline(always)]
fn within(value: f32, low: f32, high: f32, slope: f32) -> f32 {
    1.0 / ((1.0 + exp((low - value) * slope)) * (1.0 + exp((value - high) * slope)))
}

/// e to the power `x`, to within rounding. Past ±20 it goes no further, so that products stay normal numbers.
#[inline(always)]
fn exp(x: f32) -> f32 {
    // Adding this leaves the nearest whole number in the lowest bits.
    const ROUNDER: f32 = (3 << 22) as f32;
    let x = at_most(at_least(x, -20.0), 20.0);
    let doublings = x * std::f32::consts::LOG2_E + ROUNDER;
    let rest = x - (doublings - ROUNDER) * std::f32::consts::LN_2;
    let series = [120.0, 24.0, 6.0, 2.0, 1.0, 1.0]
        .iter()
        .fold(1.0 / 720.0, |sum, factorial| sum * rest + 1.0 / factorial);
    f32::from_bits(f32::to_bits(series).wrapping_add(doublings.to_bits() << 23))
}
