//! The life-like family: cells that are born, survive and fade by their count of live neighbours.

mod counts;
mod kernel;
mod neighbourhood;
mod plain;
mod rule;
mod sample;

pub use counts::Counts;
pub(crate) use kernel::{Kernel, scratch_bytes};
pub use neighbourhood::Neighbourhood;
pub use rule::LifeRule;
pub use sample::CountSample;
