//! Formula rules: a small language for what no list of counts can say. `docs/formulas.md` defines it.
//!
//! ```text
//! text ──read──> graph ──> plain evaluator
//!                  └─────> plan ──> cpu
//!                            └────> WGSL, in cellarium-gpu
//! ```

#[cfg(test)]
mod any;
mod bounds;
mod by_hand;
mod channels;
mod cpu;
mod error;
mod function;
mod graph;
mod inspecting;
mod picture;
pub(crate) mod plain;
mod plan;
mod read;
mod rule;
mod stencil;
#[cfg(test)]
mod tests;
mod translation;
mod world;

pub use self::{
    by_hand::Benchmark,
    channels::{Channel, ChannelKind, Channels},
    error::{FormulaError, FormulaFault},
    function::{Binary, Chance, Unary},
    picture::Tint,
    plan::{Addition, Goal, Line, Pass, Plan, Source, Stage, Step, Term, Value},
    read::{Highlight, highlights},
    rule::{FormulaRule, Slider},
    stencil::Stencil,
    translation::LeniaKernel,
    world::FormulaWorld,
};
pub(crate) use self::{
    cpu::Kernel,
    inspecting::inspect,
    plan::{bytes_to_step, check_cost},
};
