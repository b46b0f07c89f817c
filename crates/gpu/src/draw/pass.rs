//! The passes that make a picture, in their order.

use std::ops::Range;

use cellarium_engine::CellKind;
use cellarium_formats::Form;

use super::uniform::has_glass;
use crate::{FULL_SAMPLES, Shot};

const BLURS: u32 = 4;
const PROBE_BLURS: u32 = 3;
/// The samples that every pixel has before the rest of `FULL_SAMPLES` are shared out.
pub(crate) const FIRST_SAMPLES: u32 = 4;
/// The least rays from the eye for each pixel of a finished picture of states, whose many small faces need them.
const EYE_RAYS: u32 = 64;
/// How many pixels away the denoiser reads: two to weigh the noise, and then the blurs.
pub(crate) const DENOISER_REACH: u32 = 2 + (1 << BLURS) - 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pass {
    /// Traces the very small picture that `Quick` is corrected by.
    Probe,
    /// Lights a 3D view with one shadow ray and a guess.
    Quick,
    /// Adds this sample to each pixel. Sample 0 starts afresh, and the others must follow in order.
    Sample(u32),
    /// These two share out the paths that are left among the pixels, as in `allot.wgsl`.
    Weigh,
    Allot,
    /// Adds a ray from the eye to each pixel, which goes on as a path if one is allotted. They too must be in order.
    ExtraRay(u32),
    /// These three are the denoiser, as in `denoise.wgsl`.
    Divide,
    Blur(u32),
    Multiply {
        blurs: u32,
    },
    /// In place of the denoiser and the lens, puts the linear light on the sheet of means that is free.
    AddUp,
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

    /// Adds `samples` to those that the film has, and makes the picture. The samples that finish a
    /// picture of opaque cells go where its noise is, so they are so many for each pixel only on average.
    pub fn sampling(shot: &Shot, samples: Range<u32>) -> Vec<Self> {
        // A path through glass or a volume costs too much to take the place of one into the sky.
        Self::spending(shot, samples, !has_glass(&shot.appearance))
    }

    /// The same with as many in every pixel, so that the noise of a frame does not shift with what changes elsewhere.
    pub(crate) fn sampling_evenly(shot: &Shot, samples: Range<u32>) -> Vec<Self> {
        Self::spending(shot, samples, false)
    }

    fn spending(shot: &Shot, samples: Range<u32>, may_allot: bool) -> Vec<Self> {
        if shot.form() != Form::Voxels {
            return samples.map(Self::Sample).collect();
        }
        let has_faces = shot.world.rule().cell_kind() == CellKind::States;
        let mut passes = Vec::new();
        if has_faces && samples.contains(&(FULL_SAMPLES - 1)) {
            let allots = may_allot && samples.start <= FIRST_SAMPLES;
            let even = if allots { FIRST_SAMPLES } else { FULL_SAMPLES };
            passes.extend((samples.start..even).map(Self::Sample));
            passes.extend([Self::Weigh, Self::Allot].into_iter().filter(|_| allots));
            passes.extend((0..EYE_RAYS - even).map(Self::ExtraRay));
            passes.extend((FULL_SAMPLES..samples.end).map(Self::Sample));
        } else {
            passes.extend(samples.map(Self::Sample));
        }
        passes.into_iter().chain(Self::denoising(BLURS)).chain(Self::of_lens(shot)).collect()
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

    /// `Fragment.stage` in its shader.
    pub(super) fn stage(self) -> u32 {
        if let Self::Blur(stage) = self { stage } else { matches!(self, Self::ExtraRay(_)).into() }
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
            Self::ExtraRay(_) => 3.0,
            Self::Weigh => 0.6,
            Self::Blur(_) => 0.3,
            Self::Divide | Self::Multiply { .. } | Self::AddUp | Self::Develop => 0.25,
            Self::Probe | Self::Allot | Self::Bloom => 0.0,
        }
    }
}
