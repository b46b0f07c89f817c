//! Arithmetic on whole registers, written so that the compiler vectorises it.

use super::program::Operand;
use crate::formula::{Binary, Unary};

/// An operand, as it is read.
#[derive(Clone, Copy)]
pub(super) enum Lanes<'a, T> {
    Same(T),
    Each(&'a [T]),
}

#[inline(always)]
pub(super) fn map<A: Copy, T>(to: &mut [T], from: &[A], function: impl Fn(A) -> T) {
    for (to, &from) in to.iter_mut().zip(from) {
        *to = function(from);
    }
}

#[inline(always)]
fn zip<T: Copy>(to: &mut [T], operands: [Lanes<T>; 2], function: impl Fn(T, T) -> T) {
    match operands {
        [Lanes::Each(a), Lanes::Each(b)] => {
            for ((to, &a), &b) in to.iter_mut().zip(a).zip(b) {
                *to = function(a, b);
            }
        }
        [Lanes::Each(a), Lanes::Same(b)] => map(
            to,
            a,
            #[inline(always)]
            |a| function(a, b),
        ),
        [Lanes::Same(a), Lanes::Each(b)] => map(
            to,
            b,
            #[inline(always)]
            |b| function(a, b),
        ),
        [Lanes::Same(a), Lanes::Same(b)] => to.fill(function(a, b)),
    }
}

#[inline(always)]
pub(super) fn choose<T: Copy + Default + PartialEq>(to: &mut [T], [conditions, a, b]: [&[T]; 3]) {
    for (((to, &condition), &a), &b) in to.iter_mut().zip(conditions).zip(a).zip(b) {
        *to = if condition != T::default() { a } else { b };
    }
}

/// Sets each of `sums` to the total of its `terms`, or if it `keeps` what it has, adds that.
#[inline(always)]
pub(super) fn accumulate<T: Copy + Default, const N: usize>(
    sums: &mut [T],
    keeps: bool,
    mut terms: [&[T]; N],
    (first, add): (impl Fn(T, usize) -> T, impl Fn(T, T) -> T),
) {
    // With every length known to be the same, the loop needs no checks.
    for term in &mut terms {
        *term = &term[..sums.len()];
    }
    if !keeps {
        sums.fill(T::default());
    }
    for at in 0..sums.len() {
        let mut total = sums[at];
        for term in terms {
            total = add(total, first(term[at], at));
        }
        sums[at] = total;
    }
}

#[inline(always)]
pub(super) fn unary(function: Unary, to: &mut [f32], from: &[f32]) {
    match function {
        Unary::Negate => map(to, from, |a| -a),
        Unary::Not => map(to, from, |a| f32::from(a == 0.0)),
        Unary::Abs => map(to, from, f32::abs),
        Unary::Floor => map(to, from, f32::floor),
        Unary::Round => map(to, from, |a| a.floor() + f32::from(a - a.floor() >= 0.5)),
        Unary::Sqrt => map(to, from, f32::sqrt),
        Unary::Exp => map(to, from, exp),
        Unary::Log => map(to, from, f32::ln),
        Unary::Sin => map(to, from, f32::sin),
        Unary::Cos => map(to, from, f32::cos),
        Unary::Tanh => map(to, from, f32::tanh),
    }
}

#[inline(always)]
pub(super) fn floats(function: Binary, to: &mut [f32], from: [Lanes<f32>; 2]) {
    match function {
        Binary::Add => zip(to, from, |a, b| a + b),
        Binary::Subtract => zip(to, from, |a, b| a - b),
        Binary::Multiply => zip(to, from, |a, b| a * b),
        Binary::Divide => zip(to, from, |a, b| a / b),
        Binary::FloorDivide => zip(to, from, |a, b| (a / b).floor()),
        Binary::Remainder => zip(to, from, remainder),
        Binary::Power => zip(to, from, |a, b| f64::from(a).powf(b.into()) as f32),
        Binary::Min => zip(to, from, |a, b| if (a < b) | a.is_nan() { a } else { b }),
        Binary::Max => zip(to, from, |a, b| if (a > b) | a.is_nan() { a } else { b }),
        Binary::Less => zip(to, from, |a, b| f32::from(a < b)),
        Binary::AtMost => zip(to, from, |a, b| f32::from(a <= b)),
        Binary::Equal => zip(to, from, |a, b| f32::from(a == b)),
        Binary::Unequal => zip(to, from, |a, b| f32::from(a != b)),
        Binary::And => zip(to, from, |a, b| f32::from((a != 0.0) & (b != 0.0))),
        Binary::Or => zip(to, from, |a, b| f32::from((a != 0.0) | (b != 0.0))),
    }
}

/// Whether [`bytes`] has `function`, with this on its right.
pub(super) fn works_on_bytes(function: Binary, right: Operand) -> bool {
    match function {
        Binary::Divide | Binary::Power => false,
        Binary::FloorDivide | Binary::Remainder => matches!(right, Operand::Constant(2.0..)),
        _ => true,
    }
}

/// The results must be known to fit.
#[inline(always)]
pub(super) fn bytes(function: Binary, to: &mut [u8], from: [Lanes<u8>; 2]) {
    // No vector divides whole numbers, but the high half of this product is the quotient.
    let inverse = if let Lanes::Same(divisor @ 2..) = from[1] {
        u16::MAX / u16::from(divisor) + 1
    } else {
        0
    };
    let quotient = |a: u8| (u32::from(a).wrapping_mul(inverse.into()) >> 16) as u8;
    match function {
        Binary::Add => zip(to, from, u8::wrapping_add),
        Binary::Subtract => zip(to, from, u8::wrapping_sub),
        Binary::Multiply => zip(to, from, u8::wrapping_mul),
        Binary::FloorDivide => zip(to, from, |a, _| quotient(a)),
        Binary::Remainder => zip(to, from, |a, b| a.wrapping_sub(quotient(a).wrapping_mul(b))),
        Binary::Min => zip(to, from, u8::min),
        Binary::Max => zip(to, from, u8::max),
        Binary::Less => zip(to, from, |a, b| u8::from(a < b)),
        Binary::AtMost => zip(to, from, |a, b| u8::from(a <= b)),
        Binary::Equal => zip(to, from, |a, b| u8::from(a == b)),
        Binary::Unequal => zip(to, from, |a, b| u8::from(a != b)),
        Binary::And => zip(to, from, |a, b| u8::from((a != 0) & (b != 0))),
        Binary::Or => zip(to, from, |a, b| u8::from(a | b != 0)),
        Binary::Divide | Binary::Power => unreachable!("these are done on floats"),
    }
}

/// The quotient is cut towards 0, so that its product is no larger than `a`, and whole numbers stay exact.
#[inline(always)]
fn remainder(a: f32, b: f32) -> f32 {
    let rest = a - b * (a / b).trunc();
    if (rest != 0.0) & ((rest < 0.0) != (b < 0.0)) { rest + b } else { rest }
}

/// e to the power `x`, to within rounding. What would be subnormal is 0.
#[inline(always)]
fn exp(x: f32) -> f32 {
    // Adding this leaves the nearest whole number in the lowest bits.
    const ROUNDER: f32 = (3 << 22) as f32;
    // The logarithm of 2 in two parts, of which the first has so few bits that its multiples are exact.
    const LN_2: [f32; 2] = [355.0 / 512.0, -2.121_944_4e-4];
    let shifted = x * std::f32::consts::LOG2_E + ROUNDER;
    let doublings = shifted - ROUNDER;
    let rest = x - doublings * LN_2[0] - doublings * LN_2[1];
    let series = [720.0, 120.0, 24.0, 6.0, 2.0, 1.0, 1.0]
        .iter()
        .fold(1.0 / 5040.0, |sum, factorial| sum * rest + 1.0 / factorial);
    let value = f32::from_bits(f32::to_bits(series).wrapping_add(shifted.to_bits() << 23));
    let value = if x < -87.3 { 0.0 } else { value };
    // NaN stays itself.
    if x <= 88.72 { value } else { x + f32::INFINITY }
}
