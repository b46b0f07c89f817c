//! A law whose numbers have been checked, and its text.

use std::{
    fmt,
    hash::{Hash, Hasher},
    ops::RangeInclusive,
};

use glam::{IVec3, ivec3};

use super::{Core, Growth, Law, Lenia, Mix, SmoothLife};
use crate::{Dimensions, RuleFault};

/// A [`Law`] that can be run, in 2D or in 3D.
#[derive(Clone, Debug, PartialEq)]
pub struct ContinuousRule {
    law: Law,
    dimensions: Dimensions,
}

impl Core {
    /// Each shape and its name, in the order of `kn` in Bert Chan's files.
    pub const NAMED: [(Self, &str); 4] = [
        (Self::Polynomial, "polynomial"),
        (Self::Exponential, "exponential"),
        (Self::Step, "step"),
        (Self::Staircase, "staircase"),
    ];
}

impl Growth {
    /// Each shape and its name, in the order of `gn` in Bert Chan's files.
    pub const NAMED: [(Self, &str); 3] = [
        (Self::Polynomial, "polynomial"),
        (Self::Exponential, "exponential"),
        (Self::Step, "step"),
    ];
}

impl Mix {
    /// Each and its name.
    pub const NAMED: [(Self, &str); 2] = [(Self::Bounds, "bounds"), (Self::Results, "results")];
}

fn check(key: &'static str, value: f64, range: RangeInclusive<f64>) -> Result<(), RuleFault> {
    match range.contains(&value) {
        true => Ok(()),
        false => Err(RuleFault::OutOfRange {
            key,
            value: format!("{value:?}"),
            range: format!("{} to {}", range.start(), range.end()),
        }),
    }
}

fn check_ends(key: &'static str, [low, high]: [f64; 2]) -> Result<(), RuleFault> {
    check(key, low, 0.0..=1.0)?;
    check(key, high, 0.0..=1.0)?;
    if low <= high { Ok(()) } else { Err(RuleFault::Descending(key)) }
}

impl ContinuousRule {
    /// The longest radius.
    pub const MAX_RADIUS: f64 = 500.0;

    /// The rule, if every number of `law` is in range and its cells sense something.
    pub fn new(law: Law, dimensions: Dimensions) -> Result<Self, RuleFault> {
        check("R", law.radius(), 1.0..=Self::MAX_RADIUS)?;
        match &law {
            Law::Lenia(law) => {
                check("T", law.steps, 1.0..=1e4)?;
                check("m", law.mean, 0.0..=1.0)?;
                check("s", law.spread, 1e-5..=1.0)?;
                law.peaks.iter().try_for_each(|&peak| check("b", peak, 0.0..=1.0))?;
                if law.peaks.len() > Lenia::MAX_PEAKS {
                    return Err(RuleFault::TooManyPeaks(law.peaks.len()));
                }
                if law.peaks.iter().all(|&peak| peak < 1e-9) {
                    return Err(RuleFault::EmptyKernel);
                }
            }
            Law::SmoothLife(law) => {
                check_ends("b", law.birth)?;
                check_ends("d", law.survival)?;
                law.time_step.map_or(Ok(()), |step| check("dt", step, 1e-4..=1.0))?;
                check("an", law.ring_softness, 1e-3..=1.0)?;
                check("am", law.disc_softness, 1e-3..=1.0)?;
            }
        }
        let rule = Self { law, dimensions };
        let has_weight = rule.weights_over(0).any(|(_, weights)| weights[0] > 1e-12);
        if has_weight { Ok(rule) } else { Err(RuleFault::EmptyKernel) }
    }

    /// The formulas.
    pub fn law(&self) -> &Law {
        &self.law
    }

    /// Whether it is for flat worlds or solid ones.
    pub fn dimensions(&self) -> Dimensions {
        self.dimensions
    }

    /// The cells along each side of the kernel, and so of the smallest world.
    pub fn width(&self) -> u32 {
        2 * self.law.reach() + 1
    }

    /// Each offset from `lowest` to the reach along every axis, and its weights before scaling.
    fn weights_over(&self, lowest: i32) -> impl Iterator<Item = (IVec3, [f64; 2])> {
        let side = move || lowest..=self.law.reach() as i32;
        let layers = if self.dimensions == Dimensions::Two { 0..=0 } else { side() };
        let offsets =
            layers.flat_map(move |z| side().flat_map(move |y| side().map(move |x| ivec3(x, y, z))));
        offsets.map(|offset| (offset, self.law.weights(offset.as_dvec3().length())))
    }

    /// Each offset in reach, and its weight in mean number `sense`. They sum to 1.
    pub fn kernel(&self, sense: usize) -> impl Iterator<Item = (IVec3, f64)> {
        let weights = move || {
            self.weights_over(-(self.law.reach() as i32))
                .map(move |(offset, weights)| (offset, weights[sense]))
        };
        let sum: f64 = weights().map(|(_, weight)| weight).sum();
        weights().map(move |(offset, weight)| (offset, weight / sum))
    }

    pub(crate) fn sentence(&self) -> String {
        match &self.law {
            Law::Lenia(Lenia { radius, mean, spread, peaks, steps, .. }) => format!(
                "A cell senses {} within {radius} cells. It grows where the mean is near {mean} ± {spread}, and otherwise fades, by up to 1/{steps} a step.",
                match peaks.len() {
                    1 => "a ring".to_owned(),
                    rings => format!("{rings} rings"),
                }
            ),
            Law::SmoothLife(SmoothLife { radius, birth: [b1, b2], survival: [d1, d2], .. }) => {
                format!(
                    "A cell senses a disc, and a ring out to {radius} cells. It fills where the ring is {b1} to {b2} full around an empty disc, or {d1} to {d2} around a full one."
                )
            }
        }
    }
}

/// `value` as a fraction, if it is just one with a small denominator.
fn as_fraction(value: f64) -> String {
    let mut fractions = (2..=12).map(f64::from).map(|under| ((value * under).round(), under));
    let exact = fractions.find(|(over, under)| over / under == value && value.fract() != 0.0);
    exact.map_or(value.to_string(), |(over, under)| format!("{over}/{under}"))
}

/// Writes the name of `value`, unless it is the first of `named`, which is the default.
fn write_named<T: PartialEq>(
    f: &mut fmt::Formatter<'_>,
    key: &str,
    value: &T,
    named: &[(T, &str)],
) -> fmt::Result {
    let found = named[1..].iter().find(|(other, _)| other == value);
    found.map_or(Ok(()), |(_, name)| write!(f, " {key}={name}"))
}

impl fmt::Display for ContinuousRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.law {
            Law::Lenia(Lenia { radius, steps, mean, spread, peaks, core, growth }) => {
                let peaks: Vec<_> = peaks.iter().copied().map(as_fraction).collect();
                write!(f, "lenia R={radius} T={steps} m={mean} s={spread} b={}", peaks.join(","))?;
                write_named(f, "kernel", core, &Core::NAMED)?;
                write_named(f, "growth", growth, &Growth::NAMED)
            }
            Law::SmoothLife(
                law @ SmoothLife { radius, birth: [b1, b2], survival: [d1, d2], .. },
            ) => {
                write!(f, "smoothlife R={radius} b={b1}..{b2} d={d1}..{d2}")?;
                law.time_step.map_or(Ok(()), |step| write!(f, " dt={step}"))?;
                write_named(f, "mix", &law.mix, &Mix::NAMED)?;
                let usual = SmoothLife::default();
                let mut write_changed = |key, value: f64, usual: f64| {
                    if value == usual { Ok(()) } else { write!(f, " {key}={value}") }
                };
                write_changed("an", law.ring_softness, usual.ring_softness)?;
                write_changed("am", law.disc_softness, usual.disc_softness)
            }
        }
    }
}

// No number in it is NaN.
impl Eq for ContinuousRule {}

impl Hash for ContinuousRule {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.law.radius().to_bits(), self.dimensions).hash(state);
    }
}
