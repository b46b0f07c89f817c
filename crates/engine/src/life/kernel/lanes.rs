//! Vectors of bits, buffers of them, and adders.
//!
//! Everything that touches a vector is `#[inline(always)]`, so that it is compiled for the
//! instruction set that `dispatch!` chose.

use std::ops::{Deref, DerefMut};

use bytemuck::{Pod, Zeroable};
use fearless_simd::{prelude::*, u64x8};

/// One bit for each of 512 cells.
pub(super) type Bits<S> = u64x8<S>;

/// The words in a vector.
pub(super) const LANES: usize = 8;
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
        self.0.resize(words.div_ceil(CHUNK) + 2, Chunk::zeroed());
    }

    /// The chunk that starts at word `first`.
    #[inline(always)]
    pub(super) fn chunk(&self, first: usize) -> &[u64] {
        &self[first..][..CHUNK]
    }

    /// The chunk that starts at word `first`.
    #[inline(always)]
    pub(super) fn chunk_mut(&mut self, first: usize) -> &mut [u64] {
        &mut self[first..][..CHUNK]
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

/// Where each vector of a chunk starts.
#[inline(always)]
pub(super) fn vectors() -> impl Iterator<Item = usize> {
    (0..CHUNK / LANES).map(|vector| vector * LANES)
}

#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, words: &[u64], at: usize) -> Bits<S> {
    Bits::from_slice(simd, &words[at..at + LANES])
}

#[inline(always)]
pub(super) fn store<S: Simd>(bits: Bits<S>, words: &mut [u64], at: usize) {
    bits.store_slice(&mut words[at..at + LANES]);
}

/// The low and high bits of `a + b + c`.
#[inline(always)]
pub(super) fn add<S: Simd>(a: Bits<S>, b: Bits<S>, c: Bits<S>) -> [Bits<S>; 2] {
    [a ^ b ^ c, (a & b) | (c & (a ^ b))]
}

/// The sum of two numbers, lowest bit first. It must fit in `N` bits.
#[inline(always)]
pub(super) fn add_numbers<S: Simd, const N: usize>(
    simd: S,
    a: &[Bits<S>],
    b: &[Bits<S>],
) -> [Bits<S>; N] {
    let zero = Bits::splat(simd, 0);
    let (mut sum, mut carry) = ([zero; N], zero);
    for (bit, sum) in sum.iter_mut().enumerate() {
        [*sum, carry] = add(*a.get(bit).unwrap_or(&zero), *b.get(bit).unwrap_or(&zero), carry);
    }
    sum
}

/// The sum of three numbers of `M` bits. It must fit in `N` bits.
#[inline(always)]
pub(super) fn add_three<S: Simd, const M: usize, const N: usize>(
    simd: S,
    [a, b, c]: [[Bits<S>; M]; 3],
) -> [Bits<S>; N] {
    let mut sums = [Bits::splat(simd, 0); N];
    let mut carries = sums;
    for bit in 0..M {
        [sums[bit], carries[bit + 1]] = add(a[bit], b[bit], c[bit]);
    }
    add_numbers(simd, &sums, &carries)
}

/// The number whose bits are the vectors at `at` in `chunks`.
#[inline(always)]
pub(super) fn load_number<S: Simd, const N: usize>(
    simd: S,
    chunks: &[&[u64]; N],
    at: usize,
) -> [Bits<S>; N] {
    let mut number = [Bits::splat(simd, 0); N];
    for (bit, chunk) in number.iter_mut().zip(chunks) {
        *bit = load(simd, chunk, at);
    }
    number
}

/// The chunks that start at word `first` in each of `buffers`.
#[inline(always)]
pub(super) fn chunks<const N: usize>(buffers: &[Buffer; N], first: usize) -> [&[u64]; N] {
    let mut chunks = [&[][..]; N];
    for (chunk, buffer) in chunks.iter_mut().zip(buffers) {
        *chunk = buffer.chunk(first);
    }
    chunks
}
