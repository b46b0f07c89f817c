//! Asks for memory before it is needed. A strip is too short for the processor to learn where the next one lies.

use std::ops::Range;

use crate::{cache::prefetch, grid::LINE};

/// Where the next strip will be read from and written to.
///
/// It is asked for a few lines at a time from inside the counting loops, so that the wait is spent counting.
#[derive(Clone, Copy)]
pub(super) struct Ahead {
    /// In the lowest plane. These are only hints, so they may lie anywhere.
    starts: [*const u64; 2],
    planes: usize,
    plane_words: usize,
}

impl Ahead {
    #[inline(always)]
    pub(super) fn at(places: [(&[u64], usize); 2], planes: usize, plane_words: usize) -> Self {
        Self {
            starts: places.map(|(words, at)| words.as_ptr().wrapping_add(at)),
            planes,
            plane_words,
        }
    }

    /// Starts bringing these `lines` of each plane into the cache.
    #[inline(always)]
    pub(super) fn fetch(self, lines: Range<usize>) {
        for line in lines {
            // A fixed bound is unrolled into a test for each plane, which is quicker than a loop.
            for plane in 0..8 {
                if plane > 0 && plane >= self.planes {
                    break;
                }
                for start in self.starts {
                    prefetch(start.wrapping_add(plane * self.plane_words + line * LINE));
                }
            }
        }
    }
}
