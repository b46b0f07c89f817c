//! Turns worlds into pictures with plain `wgpu`. The window, the thumbnails and `render` all draw through it.
#![cfg_attr(test, allow(clippy::disallowed_methods, reason = "tests may use files and threads"))]

mod camera;
mod cuts;
mod draw;
mod film;
mod limits;
mod picking;
mod rect;
mod shot;
#[cfg(test)]
mod tests;

pub use self::{
    camera::{Autopilot, Lens, Pose, Tiling},
    cuts::plane_of,
    draw::{FULL_SAMPLES, PRESENT, Pass, Renderer, SHADERS, Stages, bind, pass_onto},
    film::{
        Backdrop, Clock, Exposure, Film, GraphicsError, LinearPicture, Offscreen, Picture,
        find_adapter,
    },
    limits::DeviceLimits,
    picking::{Hit, Ray, Viewfinder},
    rect::Rect,
    shot::{Shot, Transition},
};
