//! Turns worlds into pictures, and steps them, with plain `wgpu`. The window, the thumbnails and `render` all draw through it.
#![cfg_attr(test, allow(clippy::disallowed_methods, reason = "tests may use files and threads"))]

mod camera;
mod cuts;
mod draw;
mod film;
mod graphics;
mod limits;
mod picking;
mod rect;
mod shot;
mod step;
#[cfg(test)]
mod tests;

pub use self::{
    camera::{Autopilot, Lens, Pose, Tiling},
    cuts::plane_of,
    draw::{FULL_SAMPLES, PRESENT, Pass, Renderer, SHADERS, Stages, bind, pass_onto},
    film::{Backdrop, Exposure, Film, GraphicsError, LinearPicture, Offscreen, Picture},
    graphics::{Clock, Graphics, find_adapter},
    limits::DeviceLimits,
    picking::{Hit, Ray, Viewfinder},
    rect::Rect,
    shot::{Shot, Transition},
    step::{Baseline, GpuStepper},
};
