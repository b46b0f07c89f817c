//! The large blurs of a formula, by Fourier transforms of the whole world.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use cellarium_engine::formula::{Plan, Stencil};
use glam::{DVec2, IVec3, UVec3};
use wgpu::Buffer;

use super::across;
use crate::{
    GraphicsError,
    step::{
        compute::{Call, Compute},
        fourier::{Transform, quick_length, radices},
        kernel::{BLUR, FLAWS},
    },
};

/// `Args` in `blur.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct BlurUniform {
    size: UVec3,
    first: i32,
    sides: UVec3,
    padding: u32,
    margins: UVec3,
}

/// The box of numbers that stands for a world.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Padding {
    sides: UVec3,
    margins: UVec3,
}

impl Padding {
    pub(super) fn of(plan: &Plan, blurs: &[(Arc<Stencil>, usize)]) -> Self {
        let reach = blurs.iter().fold(IVec3::ZERO, |most, (it, _)| most.max(it.reach())).as_uvec3();
        let (extent, walls) = (plan.size.extent(), plan.boundary.walls(plan.size.dimensions()));
        let axes = [0, 1, 2].map(|axis| match (extent[axis], reach[axis]) {
            (side, 0) => (side, 0),
            // One empty margin serves both ends.
            (side, reach) if walls.test(axis) => (quick_length(side + reach), reach),
            (side, _) if side > 1 && !plan.boundary.is_twisted() && radices(side).is_some() => {
                (side, 0)
            }
            (side, reach) => (quick_length(side + 2 * reach), reach),
        });
        Self { sides: axes.map(|axis| axis.0).into(), margins: axes.map(|axis| axis.1).into() }
    }

    pub(super) fn bytes(self) -> u64 {
        8 * self.sides.as_u64vec3().element_product()
    }
}

/// What blurs have needed lately. It outlasts a formula, since a keystroke seldom changes a blur.
#[derive(Default)]
pub(super) struct Blurs {
    transforms: Vec<(Padding, Arc<(Transform, Buffer)>)>,
    spectra: Vec<(Padding, Arc<Stencil>, Arc<Buffer>)>,
}

/// One that is ready to run.
pub(super) struct Blur {
    padding: Padding,
    /// With the numbers that it works on.
    transform: Arc<(Transform, Buffer)>,
    spectrum: Arc<Buffer>,
    /// One word, which says whether any of its values were not finite.
    has_flaws: Buffer,
    /// As `float_at` takes them.
    ends: [i32; 2],
}

impl Blurs {
    /// The blur by `stencil` between two `ends`: a source and a layer.
    pub(super) async fn prepare(
        &mut self,
        compute: &mut Compute,
        (padding, stencil): (Padding, &Arc<Stencil>),
        ends: [i32; 2],
    ) -> Result<Blur, GraphicsError> {
        let transform = match self.transforms.iter().find(|(kept, _)| *kept == padding) {
            Some((_, kept)) => kept.clone(),
            None => {
                let made = (
                    Transform::new(compute, padding.sides).await?,
                    compute.buffer(padding.bytes()).await?,
                );
                self.transforms.push_mut((padding, made.into())).1.clone()
            }
        };
        let spectrum =
            match self.spectra.iter().find(|kept| (kept.0, &kept.1) == (padding, stencil)) {
                Some((.., kept)) => kept.clone(),
                None => {
                    let weights = stencil
                        .taps()
                        .map(|(offset, weight)| (offset, DVec2::X * f64::from(weight)));
                    let made = transform.0.spectrum_of(compute, weights).await?;
                    self.spectra.push_mut((padding, stencil.clone(), made.into())).2.clone()
                }
            };
        Ok(Blur { padding, transform, spectrum, has_flaws: compute.buffer(4).await?, ends })
    }

    /// Forgets what no blur has any more.
    pub(super) fn tidy(&mut self) {
        self.transforms.retain(|(_, kept)| Arc::strong_count(kept) > 1);
        self.spectra.retain(|(.., kept)| Arc::strong_count(kept) > 1);
    }
}

impl Blur {
    pub(super) async fn run(
        &self,
        compute: &mut Compute,
        plan: &Plan,
        [cells, layers]: [&Buffer; 2],
    ) -> Result<(), GraphicsError> {
        let (Padding { sides, margins }, (transform, numbers)) = (self.padding, &*self.transform);
        let size = plan.size.extent();
        let [there, back] =
            self.ends.map(|first| BlurUniform { size, first, sides, padding: 0, margins });
        let (args, reads) = (bytemuck::bytes_of(&there), &[cells, cells, layers]);
        let call = Call {
            args,
            reads,
            writes: Some(numbers),
            threads: sides.element_product(),
            cost: 6,
            ..Call::default()
        };
        compute.run(&across(&BLUR, plan, true), call).await?;
        for count in [0, sides.element_product()] {
            let (args, reads, writes) =
                (bytemuck::bytes_of(&count), &[numbers], Some(&self.has_flaws));
            let call =
                Call { args, reads, writes, threads: count.max(1), cost: 1, ..Call::default() };
            compute.run(&FLAWS.variant(), call).await?;
        }
        transform.convolve(compute, numbers, &self.spectrum).await?;
        let (args, reads) = (bytemuck::bytes_of(&back), &[cells, &self.has_flaws, numbers]);
        let call = Call {
            args,
            reads,
            writes: Some(layers),
            threads: size.element_product(),
            cost: 4,
            ..Call::default()
        };
        compute.run(&across(&BLUR, plan, false), call).await
    }
}
