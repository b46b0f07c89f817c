//! Words and vectors of cells, a bit for each, and the adders made of them.
//!
//! Everything that touches a vector is `#[inline(always)]`, so that it is compiled for the
//! instruction set that `dispatch!` chose.

use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

use fearless_simd::prelude::*;

/// A word or a vector of cells.
pub(super) trait Bits:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
    /// The function whose value for `a`, `b` and `c` is bit `4a + 2b + c` of `TABLE`, where that is
    /// one instruction. The compiler finds few of these by itself.
    #[inline(always)]
    fn ternary<const TABLE: i32>(_: [Self; 3]) -> Option<Self> {
        None
    }
}

impl Bits for u64 {}

/// One register of cells.
#[derive(Clone, Copy)]
pub(super) struct Vector<S: Simd>(pub(super) S::u64s);

impl<S: Simd> Bits for Vector<S> {
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn ternary<const TABLE: i32>([a, b, c]: [Self; 3]) -> Option<Self> {
        use fearless_simd::u64x8;
        fearless_simd::kernel!(
            #[inline(always)]
            fn apply<const TABLE: i32>(
                avx512: Avx512,
                a: &[u64],
                b: &[u64],
                c: &[u64],
            ) -> [u64; 8] {
                let register = |words| u64x8::from_slice(avx512, words).into();
                let cells = std::arch::x86_64::_mm512_ternarylogic_epi64::<TABLE>(
                    register(a),
                    register(b),
                    register(c),
                );
                u64x8::simd_from(avx512, cells).into()
            }
        );
        let simd = a.0.token();
        let words = apply::<TABLE>(
            simd.level().as_avx512()?,
            a.0.as_slice(),
            b.0.as_slice(),
            c.0.as_slice(),
        );
        Some(Self(S::u64s::from_slice(simd, &words)))
    }
}

/// Gives a wrapper of a vector the operators of that vector.
macro_rules! operators {
    ($wrapper:ident) => {
        $crate::life::kernel::bits::operators! {
            $wrapper:
            BitAnd bitand (other: Self) other.0;
            BitOr bitor (other: Self) other.0;
            BitXor bitxor (other: Self) other.0;
            Shl shl (places: u32) places;
            Shr shr (places: u32) places;
        }

        impl<S: Simd> Not for $wrapper<S> {
            type Output = Self;

            #[inline(always)]
            fn not(self) -> Self {
                Self(!self.0)
            }
        }
    };
    ($wrapper:ident: $($name:ident $method:ident ($other:ident: $type:ty) $operand:expr;)*) => {$(
        impl<S: Simd> $name<$type> for $wrapper<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, $other: $type) -> Self {
                Self(self.0.$method($operand))
            }
        }
    )*};
}
pub(super) use operators;

operators!(Vector);

/// `high` where `select` is set, and `low` elsewhere.
#[inline(always)]
pub(super) fn choose<B: Bits>(select: B, low: B, high: B) -> B {
    B::ternary::<0b1010_1100>([select, low, high]).unwrap_or(low ^ (select & (low ^ high)))
}

/// `a ^ (b & c)`.
#[inline(always)]
pub(super) fn flip_where<B: Bits>(a: B, b: B, c: B) -> B {
    B::ternary::<0b0111_1000>([a, b, c]).unwrap_or(a ^ (b & c))
}

/// The low and high bits of `a + b`.
#[inline(always)]
pub(super) fn half_add<B: Bits>(a: B, b: B) -> [B; 2] {
    [a ^ b, a & b]
}

/// The low and high bits of `a + b + c`.
#[inline(always)]
pub(super) fn add<B: Bits>(a: B, b: B, c: B) -> [B; 2] {
    [
        B::ternary::<0b1001_0110>([a, b, c]).unwrap_or(a ^ b ^ c),
        B::ternary::<0b1110_1000>([a, b, c]).unwrap_or((a & b) | (c & (a ^ b))),
    ]
}

/// The sum of two numbers, lowest bit first. `b` must be no longer than `a`, and the sum must fit in `N` bits.
#[inline(always)]
pub(super) fn add_numbers<B: Bits, const N: usize>(a: &[B], b: &[B]) -> [B; N] {
    let (mut sum, mut carry) = ([a[0] & !a[0]; N], a[0]);
    for (bit, sum) in sum.iter_mut().enumerate().take(a.len() + 1) {
        [*sum, carry] = match (a.get(bit), b.get(bit)) {
            (Some(&a), Some(&b)) if bit == 0 => half_add(a, b),
            (Some(&a), Some(&b)) => add(a, b, carry),
            (Some(&a), None) => half_add(a, carry),
            (None, _) => [carry; 2],
        };
    }
    sum
}

/// The sum of three numbers of `M` bits. It must fit in `N` bits.
#[inline(always)]
pub(super) fn add_three<B: Bits, const M: usize, const N: usize>([a, b, c]: [[B; M]; 3]) -> [B; N] {
    let (mut sums, mut carries) = (a, a);
    for bit in 0..M {
        [sums[bit], carries[bit]] = add(a[bit], b[bit], c[bit]);
    }
    let (halved, mut total) = (add_numbers::<B, N>(&carries, &sums[1..]), [sums[0]; N]);
    total[1..].copy_from_slice(&halved[..N - 1]);
    total
}
