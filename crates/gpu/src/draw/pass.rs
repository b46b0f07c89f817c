//! The passes that make a picture, in their order.

use std::ops::Range;

use cellarium_engine::CellKind;
use cellarium_formats::Form;

use crate::{FULL_SAMPLES, Shot};

const BLURS: u32 = 4;
const PROBE_BLURS: u32 = 3;
/// The least rays from the eye for each pixel of a finished picture of states, whose many small faces need them.
const EYE_RAYS: u32 = 64;
pub(super) const RAYS_A_PASS: u32 = 4;
/// How many pixels away the denoiser reads.
pub(crate) const DENOISER_REACH: u32 = (1 << BLURS) - 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pass {
    /// Traces the very small picture that `Quick` is corrected by.
    Probe,
    /// Lights a 3D view with one shadow ray and a guess.
    Quick,
    /// Adds this sample to each pixel. Sample 0 starts afresh, and the others must follow in order.
    Sample(u32),
    /// These three are the denoiser, as in `denoise.wgsl`.
    Divide,
    Blur(u32),
    Multiply {
        blurs: u32,
    },
    /// Adds a few rays from the eye, from this number on, to the denoised light.
    Antialias(u32),
    Bloom,
    /// Makes the picture of a 3D view from its light.
    Develop,
}

impl Pass {
    /// The quickest picture of `shot`. For a 3D view, the probe must have been traced.
    pub fn quickest(shot: &Shot) -> Vec<Self> {
        match shot.form() {
            Form::Voxels => [Self::Quick].into_iter().chain(Self::of_lens(shot)).collect(),
            Form::Tiles | Form::Surface => vec![Self::Sample(0)],
        }
    }

    /// Adds `samples` to those that the film has, and makes the picture.
    pub fn sampling(shot: &Shot, samples: Range<u32>) -> Vec<Self> {
        let has_faces = shot.world.rule().cell_kind() == CellKind::States;
        let rays = samples.end..if has_faces && samples.end >= FULL_SAMPLES { EYE_RAYS } else { 0 };
        let (samples, rays) =
            (samples.map(Self::Sample), rays.step_by(RAYS_A_PASS as usize).map(Self::Antialias));
        match shot.form() {
            Form::Voxels => samples
                .chain(Self::denoising(BLURS))
                .chain(rays)
                .chain(Self::of_lens(shot))
                .collect(),
            Form::Tiles | Form::Surface => samples.collect(),
        }
    }

    /// With no history to steady it, a probe needs more samples.
    pub(super) fn of_probe(has_history: bool) -> impl Iterator<Item = Self> {
        (0..if has_history { 1 } else { 6 }).map(Self::Sample).chain(Self::denoising(PROBE_BLURS))
    }

    fn denoising(blurs: u32) -> impl Iterator<Item = Self> {
        [Self::Divide]
            .into_iter()
            .chain((0..blurs).map(Self::Blur))
            .chain([Self::Multiply { blurs }])
    }

    fn of_lens(shot: &Shot) -> impl Iterator<Item = Self> {
        let has_bloom = shot.appearance.look.lens.bloom > 0.0;
        has_bloom.then_some(Self::Bloom).into_iter().chain([Self::Develop])
    }

    /// Whether it changes the film's picture, which is drawn in `form`.
    pub fn shows(self, form: Form) -> bool {
        self == Self::Develop || form != Form::Voxels
    }

    /// About how long it takes for each pixel, where the quick light takes 1. One that takes 0
    /// has a size of its own, and is done whole whatever its rows.
    pub fn cost(self, form: Form) -> f32 {
        match self {
            Self::Sample(_) if form == Form::Voxels => 4.0,
            Self::Sample(_) | Self::Quick => 1.0,
            Self::Antialias(_) => RAYS_A_PASS as f32,
            Self::Blur(_) => 0.3,
            Self::Divide | Self::Multiply { .. } | Self::Develop => 0.25,
            Self::Probe | Self::Bloom => 0.0,
        }
    }
}
