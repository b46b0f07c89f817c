//! Where a camera stands, what it takes in, and where a 2D world lies in front of it.

mod autopilot;
mod feelers;
mod lens;
mod pose;
mod tiling;

pub use self::{autopilot::Autopilot, lens::Lens, pose::Pose, tiling::Tiling};
