//! The life-like family: cells that are born, survive and fade by their count of live neighbours.

mod counts;
mod emulated;
pub(crate) mod hexagonal;
mod inspecting;
pub(crate) mod isotropic;
mod kernel;
mod neighbourhood;
pub(crate) mod non_totalistic;
pub(crate) mod plain;
mod range_counter;
mod range_sums;
mod ranged;
mod reach;
mod rule;
mod sample;
pub(crate) mod weights;

pub(crate) use self::inspecting::inspect;
pub use counts::Counts;
pub use emulated::EmulatedRule;
pub(crate) use kernel::{
    BLOCKED_STEPS, BitLeaf, Chunk, Kernel, LeafKernel, OpenSource, panel_rows, scratch_bytes,
};
pub use neighbourhood::Neighbourhood;
pub use non_totalistic::{LiveCounts, NonTotalisticRule};
pub use ranged::RangedRule;
pub use reach::Reach;
pub use rule::LifeRule;
pub use sample::CountSample;
