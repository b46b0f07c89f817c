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
mod speeds;
mod stepping;
mod tables;
#[cfg(test)]
mod tests;
mod timeline;
pub mod tools;
pub mod words;
mod work;

pub use self::{
    backend::{Algorithm, Backend, DeviceChoice, Order, Placement},
    command::{Command, Edit, Gesture, Goal, Report, RuleChange},
    curve::{Curve, Settling, Trend},
    edit::fresh_seed,
    finds::{pattern_of, strain_of, variant_of},
    host::{Host, RuleFolders},
    link::link_to,
    playback::Playback,
    problem::Problem,
    scene::Scene,
    session::{Saved, Session},
    snapshot::Snapshot,
    source::{Entries, Limits, Listing, Opened, Preset, Source, Unsaved},
    speeds::{SPEEDS, speeds_of},
    timeline::{Timeline, USUAL_BUDGET},
    work::{Viewing, Work, WorkId},
};
