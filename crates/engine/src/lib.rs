//! Cells, boundaries, rules and stepping for Cellarium. No Bevy, no files and no clock.
//!
//! ```
//! use cellarium_engine::{Boundary, Grid, MemoryLimit, Rule, Size, Stepper, World};
//! use glam::uvec3;
//!
//! let life: Rule = "B3/S23".parse()?;
//! let mut cells = Grid::for_rule("5x5".parse::<Size>()?, &life, MemoryLimit::DEFAULT)?;
//! for x in 1..4 {
//!     cells.set(uvec3(x, 2, 0), 1);
//! }
//! let mut world = World::new(life, Boundary::Torus, cells)?;
//! Stepper::default().step(&mut world);
//! assert_eq!(world.cells().get(uvec3(2, 1, 0)), 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod ages;
mod boundary;
mod census;
mod cycle;
mod grid;
mod life;
mod memory;
mod noise;
mod rule;
mod search;
mod size;
mod world;

pub use ages::Ages;
pub use boundary::{Boundary, UnknownBoundary};
pub use census::{Census, Fate};
pub use cycle::{Cycle, CycleWatch};
pub use grid::{Grid, Turn};
pub use life::{CountSample, Counts, LifeRule, Neighbourhood};
pub use memory::{BadMemoryLimit, MemoryLimit};
pub use noise::Noise;
pub use rule::{Ambiguity, Reading, Rule, RuleError, RuleFault};
pub use search::{Find, Search};
pub use size::{Dimensions, Region, Size, SizeError};
pub use world::{Stepper, World, WorldError};
