//! What can be asked of a session, and what it says in return.

use std::{mem, sync::Arc};

use cellarium_engine::{
    Boundary, BoundedGrid, Cycle, FormulaRule, Law, Material, MemoryLimit, Neighbourhood, Rule,
    Size,
};
use cellarium_formats::{Appearance, Ending, Part, Pattern, Speed};

use crate::{DeviceChoice, Problem, Source, tools::Drawing};

/// Commands queue, and are carried out in order between generations.
#[derive(Clone, Debug)]
pub enum Command {
    TogglePlay,
    /// Pauses, and advances one generation.
    Step,
    /// Pauses, and goes back one generation.
    StepBack,
    /// Pauses, and goes to this generation, or as near as the run has been.
    GoTo(u64),
    /// Goes to any generation, as fast as it can, and pauses there.
    RunTo(u64),
    /// Plays, and pauses by itself there.
    PlayTo(Goal),
    SetSpeed(Speed),
    Faster,
    Slower,
    /// One step of undo.
    Edit(Edit),
    /// An edit that shares its step of undo with the others of one drag or one spell of typing.
    Adjust(Edit, Gesture),
    /// Makes this drawing before each generation that is played, or stops doing so.
    HoldSpout(Option<Drawing>),
    Undo,
    Redo,
    /// The changes of one drag share a step of undo.
    SetAppearance(Box<Appearance>, Option<Gesture>),
    /// Gives up the open or the edit that is under way.
    CancelEdit,
    SetEnding(Ending),
    SetRestartOnChange(bool),
    /// Sets the memory that a run's past may take.
    SetHistoryBudget(MemoryLimit),
    /// Where to step, from the next generation on.
    SetDevice(DeviceChoice),
    /// Shows a 2D world's past as a solid, or stops.
    ToggleSpaceTime,
    /// Dismisses the notice that the world has died or filled.
    KeepWatching,
    ToggleSurface,
    /// Says whether to go on with a load that would lose unsaved work.
    ConfirmLoad(bool),
}

/// How far to play.
#[derive(Clone, Copy, Debug)]
pub enum Goal {
    Generation(u64),
    /// Until every run is known to repeat, or else this generation.
    SettledBy(u64),
}

impl Goal {
    /// The generation at which playing stops at the latest.
    pub(crate) fn latest(self) -> u64 {
        let (Self::Generation(generation) | Self::SettledBy(generation)) = self;
        generation
    }

    /// Whether runs at these generations, and with these cycles, have got there.
    pub(crate) fn is_reached(self, mut runs: impl Iterator<Item = (u64, Option<Cycle>)>) -> bool {
        runs.all(|(generation, cycle)| match self {
            Self::Generation(goal) => generation >= goal,
            Self::SettledBy(limit) => generation >= limit || cycle.is_some(),
        })
    }
}

/// Tells one drag, or one spell of typing, from the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gesture {
    OnPanel(u64),
    Stroke(u64),
    /// Automatic restarts of a world that has ended.
    Replay,
    /// The presets that a tour loads.
    Tour,
}

/// A change that can be undone.
#[derive(Clone, Debug)]
pub enum Edit {
    Rule(RuleChange),
    /// A rule, a size and a boundary at once, as in `B3/S23:T30,20`.
    RuleOnGrid(Rule, BoundedGrid),
    Boundary(Boundary),
    /// Runs the start under these boundaries too, or with none, under its own alone.
    Compare(Vec<Boundary>),
    /// If the cells would not fit, this only offers to crop.
    Size(Size),
    Crop(Size),
    Draw(Drawing),
    /// An empty world, which is open if it has no size.
    New(Option<Size>),
    /// An empty world of elements, which is running.
    NewSandbox(Size),
    /// Takes the rule from 2D to 3D or back, in a new world.
    OtherDimensions,
    /// Writes the rule out as a formula, and goes on under that.
    OpenAsFormula,
    /// Starts again from these cells.
    Start(Part),
    /// Makes the cells as they now are the start.
    StartHere,
    Restart,
    Reseed,
    Surprise,
    /// Goes on with a child of the running rule, from the start that it was tried on.
    Adopt(Arc<Pattern>),
    Load(Source),
    /// Opens a rule, given as text, on a random start.
    LoadRule(String),
    /// Reads the scene's file again.
    Reload,
    /// Loads a world of the lab, paused and with a new seed, beside itself under these boundaries.
    SetUp(Arc<Pattern>, Vec<Boundary>),
}

impl Edit {
    /// Whether it puts another scene in place of this one.
    pub(crate) fn is_load(&self) -> bool {
        matches!(
            self,
            Self::Load(_)
                | Self::LoadRule(_)
                | Self::Reload
                | Self::New(_)
                | Self::NewSandbox(_)
                | Self::SetUp(..)
        )
    }

    /// Whether it reads the cells of a world that is under the rule `old`. If not, they may stay on a graphics device.
    pub(crate) fn needs_cells(&self, old: &Rule) -> bool {
        let radius = |rule: &Rule| rule.as_continuous().map(|rule| rule.law().radius());
        let footing = |rule: &Rule| (rule.states(), rule.neighbourhood(), radius(rule));
        match self {
            Self::Rule(RuleChange::ToggleBirth(_) | RuleChange::ToggleSurvival(_))
            | Self::Restart
            | Self::Reseed => false,
            Self::Rule(RuleChange::Law(law)) => radius(old) != Some(law.radius()),
            Self::Rule(RuleChange::Replace(new)) => {
                footing(old) != footing(new) || old.as_formula().is_some()
            }
            edit => !edit.is_load(),
        }
    }

    /// What to call it, as in "Undo drawing".
    pub(crate) fn name(&self) -> &'static str {
        match self {
            Self::Rule(RuleChange::Material(_)) => "change of material",
            Self::Rule(RuleChange::Formula(_)) => "change of formula",
            Self::OpenAsFormula => "opening as a formula",
            Self::Rule(_) | Self::RuleOnGrid(..) => "change of rule",
            Self::Boundary(_) => "change of boundary",
            Self::Compare(_) => "comparison",
            Self::Size(_) | Self::Crop(_) => "change of size",
            Self::Draw(_) => "drawing",
            Self::New(_) | Self::NewSandbox(_) => "new world",
            Self::OtherDimensions => "change of dimensions",
            Self::Start(_) | Self::StartHere => "change of start",
            Self::Restart => "restart",
            Self::Reseed => "reseed",
            Self::Surprise => "surprise",
            Self::Adopt(_) => "mutation",
            Self::Load(_) | Self::LoadRule(_) | Self::SetUp(..) => "opening",
            Self::Reload => "reload",
        }
    }

    /// Merges `later`, an edit of the same gesture, into this one. Returns false if it can't.
    pub(crate) fn absorb(&mut self, later: &Self) -> bool {
        match (self, later) {
            (Self::Draw(drawing), Self::Draw(more)) => drawing.absorb(more),
            // Only where a slider has got to matters.
            (earlier, _) if mem::discriminant(earlier) == mem::discriminant(later) => {
                *earlier = later.clone();
                true
            }
            _ => false,
        }
    }
}

/// It names the change and not the resulting rule, so that quick clicks build on one another.
#[derive(Clone, Debug)]
pub enum RuleChange {
    Replace(Rule),
    /// The table of this name, which has yet to be found. A bounded grid may follow it.
    Find(String),
    ToggleBirth(u8),
    ToggleSurvival(u8),
    States(u16),
    Neighbourhood(Neighbourhood),
    Law(Law),
    Formula(FormulaRule),
    /// Replaces the material of the same name, or adds a new one.
    Material(Material),
}

impl From<Edit> for Command {
    fn from(edit: Edit) -> Self {
        Self::Edit(edit)
    }
}

/// News for the person at the window.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Report {
    Note(String),
    Failure(String),
    /// The world was not shrunk to `size`, since so many cells would be lost.
    WouldCut {
        size: Size,
        cells: u128,
    },
    /// What was to be opened is an exercise of the lab, and this is its text.
    Exercise(Arc<str>),
    /// Another pattern is showing, so earlier failures and offers no longer apply.
    Loaded,
    /// An edit was made, so earlier refusals no longer apply.
    Edited,
}

impl From<Problem> for Report {
    fn from(problem: Problem) -> Self {
        problem
            .exercise()
            .cloned()
            .map_or_else(|| Self::Failure(problem.to_string()), Self::Exercise)
    }
}
