//! Has a 2D world fold up from a flat sheet, whenever it comes to be seen as a surface.

use std::f32::consts::{PI, TAU};

use cellarium_engine::Boundary;
use cellarium_formats::Form;
use cellarium_gpu::Shot;

const SECONDS: f32 = 3.0;
/// The most that one frame counts for. The first after a rest would otherwise finish it.
const LONGEST_FRAME: f32 = 0.15;

#[derive(Default)]
pub(super) struct Folding {
    /// The scene and the boundary whose surface is in view.
    subject: Option<(u64, Boundary)>,
    share: f32,
}

impl Folding {
    /// Folds `shots` of the scene `id`, which come so many `seconds` after the last. Returns whether there is further to go.
    pub(super) fn apply(&mut self, shots: &mut [Shot], id: u64, seconds: f32) -> bool {
        let surface = shots.first().filter(|shot| shot.form() == Form::Surface);
        let subject = surface.map(|shot| (id, shot.world.boundary()));
        let is_same = std::mem::replace(&mut self.subject, subject) == subject;
        self.share = if is_same {
            (self.share + seconds.min(LONGEST_FRAME) / SECONDS).min(1.0)
        } else {
            0.0
        };
        let is_folding = subject.is_some() && self.share < 1.0;
        // The sheet is first seen head on, as its tiles were.
        let turned = (self.share * PI / 2.0).sin();
        for Shot { fold, pose, .. } in shots.iter_mut().filter(|_| is_folding) {
            let yaw = (pose.yaw + PI).rem_euclid(TAU) - PI;
            (*fold, pose.yaw, pose.pitch) = (self.share, turned * yaw, turned * pose.pitch);
        }
        is_folding
    }
}
