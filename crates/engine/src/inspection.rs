//! Why a cell does what it does.

use glam::{I64Vec3, IVec3, UVec3};

use crate::{
    Boundary, Dimensions, Grid, Rule, Size, Universe, continuous, elements, formula, life, table,
};

/// One cell, and what will become of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Inspection {
    /// What it is, such as "Alive" or "Water".
    pub state: String,
    /// Where its nearest neighbours are from it, and whether each counts or matters now.
    pub neighbours: Vec<(IVec3, bool)>,
    /// What happens next, and why.
    pub sentence: String,
    /// Under a formula, each channel and each `let`, and its value.
    pub values: Vec<(String, String)>,
    /// The part of the rule that decides it, if one does.
    pub switch: Option<Switch>,
}

/// One count of a life-like rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Switch {
    /// Birth with so many live neighbours.
    Birth(u8),
    /// Survival with so many.
    Survival(u8),
}

impl Universe {
    /// Looks into `cell`, if the world has it.
    pub fn inspect(&self, cell: I64Vec3) -> Option<Inspection> {
        let inside = UVec3::try_from(cell).ok();
        let inside =
            inside.filter(|&cell| self.size().is_some_and(|size| size.region().contains(cell)));
        let (rule, generation) = (self.rule(), self.generation());
        let of_states = |boundary, cells: &Grid, cell| match rule.as_table() {
            Some(rule) => table::inspect(rule, boundary, cells, cell),
            None => life::inspect(rule, generation, boundary, cells, cell),
        };
        Some(match self {
            Self::Finite(world) => of_states(world.boundary(), world.cells(), inside?),
            Self::Continuous(world) => continuous::inspect(world, inside?),
            Self::Formula(world) => formula::inspect(world, inside?),
            Self::Elements(world) => elements::inspect(world, inside?),
            Self::Open(_) if !self.area().contains(cell.truncate()) => return None,
            Self::Open(world) => {
                let reach =
                    if let Rule::Ranged(rule) = rule.step_from(0) { rule.furthest() } else { 1 };
                // A triangle must point the same way in the copy.
                let is_odd = ((cell.x ^ cell.y) & 1) as u32;
                let middle = UVec3::splat(reach.into()).with_z(0) + is_odd * UVec3::X;
                let size = Size::clamped(2 * middle + 1, Dimensions::Two);
                let corner = cell.truncate() - middle.truncate().as_i64vec2();
                let mut around = world.cells.to_grid(corner, size, 0);
                if let Some(corridor) = world.corridor {
                    for near in size.region().cells() {
                        let seen = corridor.resolve(corner + near.truncate().as_i64vec2());
                        around.set(near, world.cells.get(seen));
                    }
                }
                of_states(Boundary::Box, &around, middle)
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{MemoryLimit, OpenWorld, Stepper, noise::soup};

    #[test]
    fn what_it_says_will_happen_does() {
        for (rule, size, boundary) in [
            ("Life", "12x9", Boundary::Klein),
            ("Life", "12x9", Boundary::Open),
            ("B03/S23 emulated", "12x9", Boundary::Open),
            ("B2-a3/S12/4", "9x9", Boundary::Torus),
            ("R2,C3,M1,S5..12,B6..9,NM", "12x12", Boundary::Open),
            ("R2,C2,S8-14,B9-12,NL", "12x12", Boundary::Open),
            ("4-7/6-8/4/M", "6x5x4", Boundary::Box1),
        ] {
            let is_open = boundary == Boundary::Open;
            let start = soup(rule, size, if is_open { Boundary::Box } else { boundary }, 4);
            let mut world: Universe = match is_open {
                true => OpenWorld::of(&start, MemoryLimit::DEFAULT).unwrap().into(),
                false => start.clone().into(),
            };
            for _ in 0..3 {
                let before = world.clone();
                Stepper::default().advance(&mut world).unwrap();
                for cell in start.size().region().cells().map(|cell| cell.as_i64vec3()) {
                    let said = before.inspect(cell).unwrap().sentence;
                    let lives = said.ends_with("be born.") || said.ends_with("survive.");
                    assert_eq!(lives, world.inspect(cell).unwrap().state == "Alive", "{said}");
                }
            }
            assert_eq!(world.inspect(I64Vec3::NEG_X).is_some(), is_open);
        }
    }
}
