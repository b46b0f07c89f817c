//! The rows of `cellarium bench --device gpu` that time traced frames of a running world.

use bevy::math::UVec2;
use cellarium_engine::{Accelerator, MemoryLimit};
use cellarium_formats::Pattern;
use cellarium_gpu::{GpuStepper, Graphics, Offscreen, Shot};
use cellarium_session::Problem;

use crate::{platform, presets};

pub(super) const SIZE: &str = "256x256x256";
pub(super) const PIXELS: UVec2 = UVec2::new(1920, 1080);
/// How far the camera goes round in each frame, in radians.
const TURN: f32 = 0.005;

/// A preset in a world of `SIZE`.
#[derive(Clone, Copy)]
pub(super) struct Scene {
    pub(super) id: &'static str,
    preset: &'static str,
    /// Those that it has had before the first frame.
    generations: u64,
}

pub(super) const SCENES: &[Scene] = &[
    Scene { id: "frames-outside", preset: "pyroclastic", generations: 280 },
    Scene { id: "frames-inside", preset: "clouds", generations: 20 },
];

/// A scene that is being stepped and drawn on the same device.
pub(super) struct Running {
    shot: Shot,
    stepper: GpuStepper,
    offscreen: Offscreen,
}

impl Scene {
    pub(super) fn start(
        self,
        graphics: &Graphics,
        memory: MemoryLimit,
    ) -> Result<Running, Problem> {
        let preset = presets::find(self.preset).ok_or(Problem::new("its preset is missing"))?;
        let pattern = Pattern { size: Some(SIZE.parse()?), ..preset.pattern.clone() };
        let (world, aspect) = (pattern.universe(memory)?, PIXELS.x as f32 / PIXELS.y as f32);
        let shot = Shot::grown(world, &pattern, self.generations, aspect, async |_| true);
        Ok(Running {
            shot: platform::run(shot)?,
            stepper: GpuStepper::new(graphics.clone())?,
            offscreen: Offscreen::on(graphics.clone()),
        })
    }
}

impl Running {
    /// Steps one generation, counts its cells, moves the camera and draws, each after the last is done.
    pub(super) async fn frame(&mut self) -> Result<(), Problem> {
        let Self { shot, stepper, offscreen } = self;
        stepper.advance(&mut shot.world, &mut shot.ages, 1, false).await?;
        shot.census = stepper.totals(&shot.world).await?.census;
        shot.pose.yaw += TURN;
        Ok(offscreen.trace_frame(shot, PIXELS).await?)
    }
}
