//! The open scene and all that can be done to it: commands, edits, undo, the timeline and the tools.
//!
//! It has no window, files, threads or clock. The app supplies those through a [`Host`].
#![cfg_attr(test, allow(clippy::disallowed_methods, reason = "tests may wait for a future"))]

mod backend;
mod batch;
mod command;
mod curve;
mod edit;
mod finds;
mod history;
mod host;
pub mod job;
mod link;
mod playback;
mod problem;
mod scene;
mod session;
mod snapshot;
mod source;
mod stepping;
#[cfg(test)]
mod tests;
mod timeline;
pub mod tools;
pub mod words;
mod work;

pub use self::{
    backend::{Backend, DeviceChoice, Order, Placement},
    command::{Command, Edit, Gesture, Goal, Report, RuleChange},
    curve::{Curve, Settling, Trend},
    edit::fresh_seed,
    finds::{pattern_of, strain_of, variant_of},
    host::Host,
    link::link_to,
    playback::Playback,
    problem::Problem,
    scene::Scene,
    session::{SPEEDS, Saved, Session},
    snapshot::Snapshot,
    source::{Limits, Listing, Opened, Preset, Source, Unsaved},
    timeline::{Timeline, USUAL_BUDGET},
    work::{Viewing, Work, WorkId},
};
