//! Cells, boundaries, rules and stepping for Cellarium. No Bevy, no files and no clock.
//!
//! ```
//! use cellarium_engine::{Boundary, Grid, MemoryLimit, Rule, Size, Stepper, Universe, World};
//! use glam::{i64vec2, uvec3};
//!
//! let life: Rule = "B3/S23".parse()?;
//! let mut cells = Grid::for_rule("5x5".parse::<Size>()?, &life, MemoryLimit::DEFAULT)?;
//! for x in 1..4 {
//!     cells.set(uvec3(x, 2, 0), 1);
//! }
//! let mut world = Universe::from(World::new(life, Boundary::Torus, cells)?);
//! Stepper::default().advance(&mut world)?;
//! assert_eq!(world.get(i64vec2(2, 1)), 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![cfg_attr(test, allow(clippy::disallowed_methods, reason = "tests may use files and threads"))]

mod ages;
mod area;
mod boundary;
mod cache;
mod cell_view;
mod census;
mod colour;
mod continuous;
mod corridor;
mod cycle;
mod dense;
mod elements;
pub mod formula;
mod fourier;
mod grid;
mod hashlife;
mod inspection;
mod instruction_set;
mod life;
mod locking;
mod memory;
mod noise;
mod open;
mod open_cells;
mod plane;
mod remote;
mod rule;
mod search;
mod size;
mod space_time;
mod stepper;
mod table;
mod tree;
mod universe;
mod world;

pub use ages::{Ageing, Ages};
pub use area::Area;
pub use boundary::{Boundary, Edge, UnknownBoundary};
pub use cell_view::{CellKind, CellView};
pub use census::{Census, Fate, Survey};
pub use colour::Colour;
pub use continuous::{
    Aspect, ContinuousRule, ContinuousWorld, Core, Dab, Field, Growth, Law, Lenia, Mix, SmoothLife,
    Spread,
};
pub use corridor::Corridor;
pub use cycle::{Cycle, CycleWatch, Spaceship};
pub use dense::{Cell, DenseWorld, Lattice};
pub use elements::{
    ElementsRule, ElementsWorld, Grain, Material, MaterialError, MaterialFault, Materials, Phase,
    Reaction, Role, Share, Stuff,
};
pub use formula::{
    Channel, ChannelKind, Channels, FormulaError, FormulaFault, FormulaRule, FormulaWorld, Slider,
    Tint,
};
pub use grid::{Grid, Turn, planes_for};
pub use hashlife::Leap;
pub use inspection::{Inspection, Switch};
pub use instruction_set::InstructionSet;
pub use life::{
    CountSample, Counts, EmulatedRule, LifeRule, LiveCounts, Neighbourhood, NonTotalisticRule,
    RangedRule, Reach,
};
pub use locking::lock;
pub use memory::{BadMemoryLimit, MemoryLimit};
pub use noise::Noise;
pub use open::OpenWorld;
pub use open_cells::OpenCells;
pub use plane::{Plane, Sketch};
pub use remote::{
    Accelerator, DeviceClass, DeviceError, LocalFuture, Payload, Remote, Tally, Totals,
};
pub use rule::{Ambiguity, BoundedGrid, Family, Reading, Rule, RuleError, RuleFault};
pub use search::{Collection, Creature, Discovery, Find, Habit, Locks, Scope, Specimen, Strain};
pub use size::{Dimensions, Region, Size, SizeError};
pub use space_time::SpaceTime;
pub use stepper::Stepper;
pub use table::{StateLabel, TableError, TableFault, TableRule};
pub use tree::{Node, Rows, Tree, TreeBuilder};
pub use universe::Universe;
pub use world::{World, WorldError};
