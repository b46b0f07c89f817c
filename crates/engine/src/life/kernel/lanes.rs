//! Vectors of bits, buffers of them, and adders.
//!
//! Everything that touches a vector is `#[inline(always)]`, so that it is compiled for the
//! instruction set that `dispatch!` chose.

use std::ops::{BitAnd, BitOr, BitXor, Deref, DerefMut, Not, Shl, Shr};

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;

use crate::grid::LINE;

/// One register of cells, a bit for each.
pub(super) type Vector<S> = <S as Simd>::u64s;

/// A word or a vector of cells.
pub(super) trait Bits:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
}

impl<T> Bits for T where
    T: Copy + BitAnd<Output = T> + BitOr<Output = T> + BitXor<Output = T> + Not<Output = T>
{
}

/// A way to take some words at once.
pub(super) trait Lanes: Copy {
    type Cells: Bits + Shl<u32, Output = Self::Cells> + Shr<u32, Output = Self::Cells>;
    const WORDS: usize;
    fn splat(self, word: u64) -> Self::Cells;
    /// The first words of `words`.
    fn load(self, words: &[u64]) -> Self::Cells;
    fn store(cells: Self::Cells, words: &mut [u64]);
}

/// A register at a time.
#[derive(Clone, Copy)]
pub(super) struct Wide<S>(pub(super) S);

/// A word at a time.
#[derive(Clone, Copy)]
pub(super) struct Single;

impl<S: Simd> Lanes for Wide<S> {
    type Cells = Vector<S>;
    const WORDS: usize = Vector::<S>::LEN;

    #[inline(always)]
    fn splat(self, word: u64) -> Vector<S> {
        Vector::<S>::splat(self.0, word)
    }

    #[inline(always)]
    fn load(self, words: &[u64]) -> Vector<S> {
        Vector::<S>::from_slice(self.0, &words[..Self::WORDS])
    }

    #[inline(always)]
    fn store(cells: Vector<S>, words: &mut [u64]) {
        cells.store_slice(&mut words[..Self::WORDS]);
    }
}

impl Lanes for Single {
    type Cells = u64;
    const WORDS: usize = 1;

    #[inline(always)]
    fn splat(self, word: u64) -> u64 {
        word
    }

    #[inline(always)]
    fn load(self, words: &[u64]) -> u64 {
        words[0]
    }

    #[inline(always)]
    fn store(cells: u64, words: &mut [u64]) {
        words[0] = cells;
    }
}

/// The words that go through the rule's circuit together.
pub(super) const CHUNK: usize = 64;

/// One bit for each cell of a chunk.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Chunk(pub(crate) [u64; CHUNK]);

impl Chunk {
    pub(crate) const EMPTY: Self = Self([0; CHUNK]);
}

/// Words that start on a cache line.
#[derive(Default)]
pub(super) struct Buffer(Vec<Chunk>);

impl Buffer {
    /// Makes room for `words`, and for whole chunks that start anywhere among them.
    pub(super) fn fit(&mut self, words: usize) {
        self.0.resize(words.div_ceil(CHUNK) + 1, Chunk::EMPTY);
    }
}

impl Deref for Buffer {
    type Target = [u64];

    #[inline(always)]
    fn deref(&self) -> &[u64] {
        bytemuck::cast_slice(&self.0)
    }
}

impl DerefMut for Buffer {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [u64] {
        bytemuck::cast_slice_mut(&mut self.0)
    }
}

/// Writes what `logic` makes of each vector of `inputs` to `outputs`, for `words` rounded up to a line.
#[inline(always)]
pub(super) fn sweep<S: Simd, const I: usize, const O: usize>(
    simd: S,
    words: usize,
    inputs: [&[u64]; I],
    outputs: [&mut [u64]; O],
    logic: impl Fn([Vector<S>; I]) -> [Vector<S>; O],
) {
    // Cutting every slice to one length first leaves no check in the loop.
    let (lines, lanes) = (words.div_ceil(LINE), Wide::<S>::WORDS);
    let mut from: [&[[u64; LINE]]; I] = [&[]; I];
    for (from, input) in from.iter_mut().zip(inputs) {
        *from = &input.as_chunks().0[..lines];
    }
    let mut to: [&mut [[u64; LINE]]; O] = std::array::from_fn(|_| Default::default());
    for (to, output) in to.iter_mut().zip(outputs) {
        *to = &mut output.as_chunks_mut().0[..lines];
    }
    for line in 0..lines {
        for part in 0..LINE / lanes {
            let mut vectors = [Wide(simd).splat(0); I];
            for (vector, from) in vectors.iter_mut().zip(&from) {
                *vector = Wide(simd).load(&from[line][part * lanes..]);
            }
            for (vector, to) in logic(vectors).iter().zip(&mut to) {
                Wide::<S>::store(*vector, &mut to[line][part * lanes..]);
            }
        }
    }
}

/// `high` where `select` is set, and `low` elsewhere.
#[inline(always)]
pub(super) fn choose<B: Bits>(select: B, low: B, high: B) -> B {
    low ^ (select & (low ^ high))
}

/// The low and high bits of `a + b + c`.
#[inline(always)]
pub(super) fn add<B: Bits>(a: B, b: B, c: B) -> [B; 2] {
    [a ^ b ^ c, (a & b) | (c & (a ^ b))]
}

/// The sum of two numbers, lowest bit first. It must fit in `N` bits.
#[inline(always)]
pub(super) fn add_numbers<B: Bits, const N: usize>(a: &[B], b: &[B]) -> [B; N] {
    let zero = a[0] & !a[0];
    let (mut sum, mut carry) = ([zero; N], zero);
    for (bit, sum) in sum.iter_mut().enumerate() {
        [*sum, carry] = add(*a.get(bit).unwrap_or(&zero), *b.get(bit).unwrap_or(&zero), carry);
    }
    sum
}

/// The sum of three numbers of `M` bits. It must fit in `N` bits.
#[inline(always)]
pub(super) fn add_three<B: Bits, const M: usize, const N: usize>([a, b, c]: [[B; M]; 3]) -> [B; N] {
    let mut sums = [a[0] & !a[0]; N];
    let mut carries = sums;
    for bit in 0..M {
        [sums[bit], carries[bit + 1]] = add(a[bit], b[bit], c[bit]);
    }
    add_numbers(&sums, &carries)
}

#[inline(always)]
pub(super) fn has_cells(words: &[u64]) -> bool {
    let (lines, rest) = words.as_chunks::<LINE>();
    lines.iter().any(|line| line.iter().fold(0, |all, word| all | word) != 0)
        || rest.iter().any(|&word| word != 0)
}
