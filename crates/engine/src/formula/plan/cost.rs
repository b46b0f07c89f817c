//! The time and the memory that a formula takes in a world.

use super::{Goal, Line, Pass, Plan, Stage, Step};
use crate::{
    Boundary, FormulaRule, Size, WorldError,
    formula::{Binary, Unary},
};

/// The most operations in a step. One core takes a few seconds over them, and can't be stopped meanwhile.
const MOST_WORK: u128 = 30_000_000_000;
/// What a transform costs for each cell.
const TRANSFORM: u128 = 60;
/// What a row costs whatever its length, in cells.
const ROW: u128 = 16;

impl Line {
    /// About how many additions it takes as long as.
    fn work(&self) -> u64 {
        match &self.step {
            Step::Constant(_) => 0,
            Step::Gather(stencil, lines) => {
                u64::from(stencil.count()) * (1 + lines.iter().map(Self::work).sum::<u64>())
            }
            Step::Binary(Binary::Power, ..) => 200,
            Step::Unary(Unary::Log | Unary::Sin | Unary::Cos | Unary::Tanh, _) => 80,
            Step::Unary(Unary::Exp, _) | Step::Random(_) => 8,
            Step::Binary(Binary::Divide | Binary::FloorDivide | Binary::Remainder, ..) => 4,
            Step::Neighbour(_) => 0,
            _ => 1,
        }
    }
}

impl Stage {
    /// About how many additions each cell takes as long as.
    pub fn work(&self) -> u64 {
        self.lines.iter().map(Line::work).sum::<u64>() + 2 * self.results.len() as u64
    }

    /// How far along x its gathers go.
    pub(in crate::formula) fn margin(&self) -> usize {
        let reach = |line: &Line| match &line.step {
            Step::Gather(stencil, _) => stencil.reach().x as usize,
            _ => 0,
        };
        self.lines.iter().map(reach).max().unwrap_or(0)
    }
}

impl Plan {
    /// The cells that a blur of this `reach` is transformed over, whatever the boundary.
    fn transformed(&self, reach: i32) -> u128 {
        self.size.sides().iter().map(|&side| u128::from(side) + 2 * reach as u128).product()
    }

    /// About how many additions it takes as long as.
    pub fn work(&self) -> u128 {
        let rows = self.size.volume() / u128::from(self.size.extent().x);
        let cells = |margin: usize| self.size.volume() + rows * (ROW + 2 * margin as u128);
        // Beyond a twisted seam, cells are fetched one by one.
        let twist = if self.boundary == Boundary::Sphere { 16 } else { 1 };
        let others = self.passes.iter().map(|pass| match pass {
            Pass::Stage(..) => 0,
            Pass::Addition(addition) => cells(0) * (4 + twist * addition.terms.len() as u128),
            Pass::Convolution(_, blurs) => {
                let reach = blurs.iter().map(|(stencil, _)| stencil.reach().x).max().unwrap_or(0);
                self.transformed(reach) * TRANSFORM * (1 + blurs.len() as u128)
            }
        });
        let stages = self.stages().map(|stage| cells(stage.margin()) * u128::from(stage.work()));
        stages.chain(others).sum()
    }

    pub(in crate::formula) fn is_affordable(&self) -> bool {
        self.work() <= MOST_WORK
    }

    /// The memory of its layers, its transforms and its results.
    pub(in crate::formula) fn bytes(&self) -> u128 {
        let volume = self.size.volume();
        let layers = self.layers.iter().map(|&is_bytes| if is_bytes { volume } else { 4 * volume });
        let transforms = self.passes.iter().map(|pass| match pass {
            Pass::Convolution(_, blurs) => {
                let reach = blurs.iter().map(|(stencil, _)| stencil.reach().x).max().unwrap_or(0);
                self.transformed(reach) * (16 + 8 * blurs.len() as u128)
            }
            Pass::Stage(..) | Pass::Addition(_) => 0,
        });
        let results = self.kinds.iter().map(|kind| 4 * kind.words(volume));
        layers.chain(transforms).chain(results).sum()
    }
}

/// Checks that no line of `rule` would take too long in such a world.
pub(crate) fn check_cost(
    rule: &FormulaRule,
    size: Size,
    boundary: Boundary,
) -> Result<(), WorldError> {
    // No memory holds a larger world, and the sums below could overflow.
    if size.volume() > u64::MAX.into() {
        return Err(WorldError::TooCostly { size, work: size.volume(), most: MOST_WORK });
    }
    [Goal::Next, Goal::Start, Goal::Show].into_iter().try_for_each(|goal| {
        match Plan::new(rule, goal, size, boundary)?.work() {
            work if work > MOST_WORK => Err(WorldError::TooCostly { size, work, most: MOST_WORK }),
            _ => Ok(()),
        }
    })
}

/// The most memory that a world takes while it is started, stepped and shown.
pub(crate) fn bytes_to_step(size: Size, rule: &FormulaRule) -> u128 {
    let cells = rule.channels().iter().map(|channel| 4 * channel.kind.words(size.volume()));
    if size.volume() > u64::MAX.into() {
        return size.volume();
    }
    let bytes = |goal| Plan::new(rule, goal, size, Boundary::Torus).map_or(0, |plan| plan.bytes());
    cells.sum::<u128>() + bytes(Goal::Start).max(bytes(Goal::Next)) + 2 * bytes(Goal::Show)
}
