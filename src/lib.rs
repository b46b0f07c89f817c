//! Cellarium: fly around live 3D cellular automata, and edit their rules while they run.
//!
//! This crate is the window and the command line. A module imports only those above it here.
#![cfg_attr(test, allow(clippy::disallowed_methods, reason = "tests may use files and threads"))]
#![cfg_attr(
    target_family = "wasm",
    expect(dead_code, unused_imports, reason = "a page has no command line")
)]

mod schedule;

mod presets;

mod platform;

mod lab;

mod links;

mod search;

mod simulation;

mod breeding;

mod view;

mod share;

mod files;

mod requests;

mod ui;

mod window;

#[cfg(not(target_family = "wasm"))]
mod cli;

#[cfg(test)]
mod testing;

#[cfg(not(target_family = "wasm"))]
pub use cli::main;
#[cfg(target_family = "wasm")]
pub use window::page::main;
