//! Sums and products in a row, whose running result stays in the processor's own registers.
//!
//! A chain rounds exactly as its steps would one by one.

use std::slice::ChunksExactMut;

use fearless_simd::{Level, dispatch, f32x16, prelude::*};

/// The lanes that go through the links together. With AVX2 they fill half of the registers.
const BATCH: usize = 64;

/// What is done to the running result next. A `T` says where there is a value for each lane.
///
/// With a fourth kind they would be told apart by a jump table, which is slower than the work.
#[derive(Clone, Copy, Debug)]
pub(super) enum Link<T> {
    AddTimes(T, f32),
    Multiply(T),
    /// Multiplies by the first, and adds the second.
    Affine(f32, f32),
}

#[derive(Clone, Debug)]
pub(super) struct Chain<T> {
    first: T,
    links: Vec<Link<T>>,
}

/// Adding it changes nothing, not even the sign of a zero.
const NOTHING: f32 = -0.0;

impl<T: Copy> Chain<T> {
    pub(super) fn new(first: T) -> Self {
        Self { first, links: Vec::new() }
    }

    pub(super) fn multiply(&mut self, factor: T) {
        self.links.push(Link::Multiply(factor));
    }

    pub(super) fn add(&mut self, term: T, weight: f32) {
        self.links.push(Link::AddTimes(term, weight));
    }

    pub(super) fn scale(&mut self, factor: f32) {
        self.links.extend((factor != 1.0).then_some(Link::Affine(factor, NOTHING)));
    }

    pub(super) fn shift(&mut self, by: f32) {
        match self.links.last_mut() {
            Some(Link::Affine(_, added)) if added.to_bits() == NOTHING.to_bits() => *added = by,
            _ => self.links.push(Link::Affine(1.0, by)),
        }
    }

    /// Its one value and a weight, if it is no more than their product.
    pub(super) fn as_term(&self) -> Option<(T, f32)> {
        match self.links[..] {
            [] => Some((self.first, 1.0)),
            [Link::Affine(weight, added)] if added.to_bits() == NOTHING.to_bits() => {
                Some((self.first, weight))
            }
            _ => None,
        }
    }

    /// The same chain, with what `read` gives in the place of each `T`.
    pub(super) fn reading<U>(&self, read: impl Fn(T) -> U) -> Chain<U> {
        let links = self.links.iter().map(|&link| match link {
            Link::AddTimes(from, weight) => Link::AddTimes(read(from), weight),
            Link::Multiply(from) => Link::Multiply(read(from)),
            Link::Affine(factor, added) => Link::Affine(factor, added),
        });
        Chain { first: read(self.first), links: links.collect() }
    }
}

/// Whether rows of this `width` come near enough to whole batches for [`Chain::store`].
pub(super) fn suits_rows(width: usize) -> bool {
    width.is_multiple_of(BATCH) || width > 3 * BATCH
}

impl Chain<&[f32]> {
    /// Writes its result for each lane of `to`, which are whole batches.
    pub(super) fn run(&self, level: Level, to: &mut [f32]) {
        dispatch!(level, simd => for (number, to) in to.chunks_exact_mut(BATCH).enumerate() {
            for (result, to) in self.batch(simd, number * BATCH).iter().zip(to.as_chunks_mut().0) {
                result.store_array(to);
            }
        });
    }

    /// Writes its results to the `rows` of a field, as [`ChannelKind::store`] would leave them.
    /// Their lanes are `stride` apart.
    ///
    /// [`ChannelKind::store`]: crate::ChannelKind::store
    pub(super) fn store(&self, level: Level, rows: ChunksExactMut<f32>, stride: usize, rest: f32) {
        dispatch!(level, simd => for (number, row) in rows.enumerate() {
            let [zero, rest] = [f32x16::splat(simd, 0.0), f32x16::splat(simd, rest)];
            for batch in 0..row.len().div_ceil(BATCH) {
                // The last batch of a row overlaps the one before it.
                let x = (batch * BATCH).min(row.len() - BATCH);
                let to = row[x..x + BATCH].as_chunks_mut().0;
                for (result, to) in self.batch(simd, number * stride + x).iter().zip(to) {
                    let normal = result.abs().simd_lt(f32::MIN_POSITIVE).select(zero, *result);
                    result.abs().simd_lt(f32::INFINITY).select(normal, rest).store_array(to);
                }
            }
        });
    }

    #[inline(always)]
    fn batch<S: Simd>(&self, simd: S, first_lane: usize) -> [f32x16<S>; BATCH / 16] {
        let mut vectors = [f32x16::splat(simd, 0.0); BATCH / 16];
        macro_rules! each {
            ($lanes:expr, |$own:ident, $other:ident| $result:expr) => {{
                let others = $lanes[first_lane..first_lane + BATCH].as_chunks::<16>().0;
                for ($own, $other) in vectors.iter_mut().zip(others) {
                    let $other = f32x16::load_array_ref(simd, $other);
                    *$own = $result;
                }
            }};
        }
        each!(self.first, |own, other| other);
        for &link in &self.links {
            match link {
                Link::AddTimes(from, weight) => each!(from, |own, other| *own + other * weight),
                Link::Multiply(from) => each!(from, |own, other| *own * other),
                Link::Affine(factor, added) => {
                    for own in &mut vectors {
                        *own = *own * factor + added;
                    }
                }
            }
        }
        vectors
    }
}
