//! Hints to the processor's cache.

/// Starts bringing `address` into the cache. It is only a hint, so it may lie anywhere.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub(crate) fn prefetch<T>(address: *const T) {
    use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
    fearless_simd::kernel!(
        #[inline]
        fn ask(sse2: Sse2, address: *const i8) {
            _mm_prefetch::<_MM_HINT_T1>(address);
        }
    );
    let sse2 = fearless_simd::Level::baseline().as_sse2();
    sse2.into_iter().for_each(|sse2| ask(sse2, address.cast()));
}

/// Stable Rust has no safe way to ask on other processors.
#[cfg(not(target_arch = "x86_64"))]
pub(crate) fn prefetch<T>(_: *const T) {}
