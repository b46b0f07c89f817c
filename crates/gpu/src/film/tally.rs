//! What a film's pixels have been given so far.

use crate::{FULL_SAMPLES, draw::FIRST_SAMPLES};

/// It includes the pass that is under way, which may be done a few rows at a time.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tally {
    /// The samples that are a path in every pixel.
    paths: u32,
    pub extra_rays: u32,
    /// Whether some of those rays go on as paths.
    pub is_allotted: bool,
}

impl Tally {
    pub(crate) const FIRST: Self = Self { paths: 1, extra_rays: 0, is_allotted: false };

    pub(crate) fn add_sample(&mut self, number: u32) {
        let shared_out = if self.is_allotted { FULL_SAMPLES - FIRST_SAMPLES } else { 0 };
        self.paths = number + 1 - shared_out;
    }

    /// `Scene.sample`, which counts rays of both kinds.
    pub(crate) fn sample(self) -> u32 {
        self.paths + self.extra_rays - 1
    }

    /// Which sheets have the latest means.
    pub(crate) fn turn(self) -> u32 {
        self.sample() % 2
    }
}
