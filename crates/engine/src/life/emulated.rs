//! Birth on 0 neighbours as Golly runs it.

use std::sync::Arc;

use crate::{Dimensions, Rule};

/// A two-state rule with birth on 0, whose cells are those that differ from the background.
///
/// As written, such a rule turns empty space on. If a full world survives, the background is taken
/// to be on from the start. Otherwise it is on in odd generations. Either way the cells that differ
/// from it follow rules without birth on 0, so they can run in open space.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct EmulatedRule(Arc<Phases>);

#[derive(Debug, PartialEq, Eq, Hash)]
struct Phases {
    written: Rule,
    /// For the step from an even generation, and from an odd one.
    steps: [Rule; 2],
}

/// Whether alive and empty are swapped before a step, and after it.
#[derive(Clone, Copy)]
pub(crate) struct Inversion {
    pub(crate) before: bool,
    pub(crate) after: bool,
}

fn inverted(rule: &Rule, before: bool, after: bool) -> Option<Rule> {
    let inversion = Inversion { before, after };
    match rule {
        Rule::Life(rule) => Some(rule.inverted(inversion).into()),
        Rule::NonTotalistic(rule) => Some(rule.inverted(inversion)),
        Rule::Ranged(rule) => rule.inverted(inversion).map(Rule::Ranged),
        Rule::Emulated(_)
        | Rule::Table(_)
        | Rule::Continuous(_)
        | Rule::Elements(_)
        | Rule::Formula(_) => None,
    }
}

impl EmulatedRule {
    /// The emulation of `written`, if that is 2D and has two states and birth on 0.
    pub fn of(written: &Rule) -> Option<Self> {
        let suits = written.has_birth_on_0()
            && written.states() == 2
            && written.dimensions() == Dimensions::Two;
        let step = |before, after| suits.then(|| inverted(written, before, after)).flatten();
        let steps = match written.flashes() {
            true => [step(false, true)?, step(true, false)?],
            false => [step(true, true)?, step(true, true)?],
        };
        Some(Self(Arc::new(Phases { written: written.clone(), steps })))
    }

    /// The rule that it emulates.
    pub fn written(&self) -> &Rule {
        &self.0.written
    }

    /// Whether the background is on at `generation`, so that the cells are those that the written rule has off.
    pub fn is_inverted_at(&self, generation: u64) -> bool {
        !self.alternates() || generation % 2 == 1
    }

    pub(crate) fn alternates(&self) -> bool {
        self.written().flashes()
    }

    pub(crate) fn step_from(&self, generation: u64) -> &Rule {
        &self.0.steps[(generation % 2) as usize]
    }

    /// The emulation with its two steps the other way round.
    pub(crate) fn a_step_later(&self) -> Self {
        let reversed = inverted(self.written(), true, true);
        reversed.and_then(|rule| Self::of(&rule)).unwrap_or_else(|| self.clone())
    }
}

#[cfg(test)]
mod tests {
    use glam::uvec3;

    use super::*;
    use crate::{Boundary, Cycle, Grid, MemoryLimit, OpenWorld, Stepper, Universe, World};

    const RULES: [&str; 12] = [
        "B0123478/S01234678",
        "B013568/S01",
        "B0124-k/S1c25",
        "B02/S34H",
        "B01/S24V",
        "R2,C0,M1,S3..9,B0..6,NM",
        "R2,C0,M0,S4..12,B0..7,NN",
        "B02o/S2-p34H",
        "R1,C2,S3-6,B0-2,5,NL",
        "R2,C2,S2,4,6,B0,3,N3",
        "R1,C2,S5-9,B0-6,NG",
        "R1,C2,S3-7,B0-4,NW120321012",
    ];

    /// The R-pentomino, with more room than it can grow into in 12 generations.
    fn pentomino(rule: &Rule, is_inverted: bool) -> Universe {
        let mut cells =
            Grid::for_rule("60x60".parse().unwrap(), rule, MemoryLimit::DEFAULT).unwrap();
        cells.fill(cells.size().region(), is_inverted.into());
        for (x, y) in [(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)] {
            cells.set(uvec3(29 + x, 29 + y, 0), (!is_inverted).into());
        }
        World::new(rule.clone(), Boundary::Torus, cells).unwrap().into()
    }

    fn step(world: &mut Universe) {
        Stepper::advance_plainly(world).unwrap();
    }

    fn cells(world: &Universe) -> &Grid {
        world.finite().unwrap().cells()
    }

    #[test]
    fn the_steps_are_those_in_the_manual_of_golly() {
        for (written, steps) in [
            ("B0123478/S01234678", ["B3/S23", "B3/S23"]),
            ("B03/S23", ["B1245678/S0145678", "B56/S58"]),
            ("B0124-k/S1c25", ["B34k5678/S01-c34678", "B367c/S4-k678"]),
        ] {
            let rule = EmulatedRule::of(&written.parse().unwrap()).unwrap();
            assert_eq!(rule.0.steps, steps.map(|step| step.parse::<Rule>().unwrap()));
        }
    }

    #[test]
    fn the_cells_are_those_that_differ_from_the_background() {
        for text in RULES {
            let emulated = EmulatedRule::of(&text.parse().unwrap()).unwrap();
            let mut written = pentomino(emulated.written(), emulated.is_inverted_at(0));
            let finite = pentomino(&Rule::Emulated(emulated.clone()), false);
            let open = OpenWorld::of(finite.finite().unwrap(), MemoryLimit::DEFAULT).unwrap();
            let mut runs = [finite, open.into()].map(|world| (world, Stepper::default()));
            for generation in 1..=12 {
                step(&mut written);
                let background = u8::from(emulated.is_inverted_at(generation));
                for (world, stepper) in &mut runs {
                    stepper.advance(world).unwrap();
                    for cell in cells(&written).size().region().cells() {
                        let expected = cells(&written).get(cell) ^ background;
                        assert_eq!(world.get(cell.truncate().as_i64vec2()), expected, "{text}");
                    }
                }
            }
        }
    }

    #[test]
    fn a_world_counted_afresh_goes_on_as_it_would_have() {
        for text in RULES {
            let mut world = pentomino(&format!("{text} emulated").parse().unwrap(), false);
            step(&mut world);
            let rule = world.rule().restarted_at(1);
            let mut afresh =
                World::new(rule, Boundary::Torus, cells(&world).clone()).unwrap().into();
            for _ in 0..3 {
                [&mut world, &mut afresh].into_iter().for_each(step);
                assert_eq!(cells(&world), cells(&afresh), "{text}");
            }
        }
    }

    #[test]
    fn the_same_cells_in_the_other_phase_are_no_cycle() {
        // The pentomino stands still, though the background flashes behind it.
        let mut world = pentomino(&"B012345678/S0 emulated".parse().unwrap(), false);
        let mut copy = world.clone();
        let cycle = Cycle::find(&mut world, 200, Stepper::advance_plainly).unwrap().unwrap();
        (0..cycle.settled_at).for_each(|_| step(&mut copy));
        let settled = copy.clone();
        for _ in 0..4 {
            (0..cycle.period).for_each(|_| step(&mut copy));
            assert_eq!(cells(&copy), cells(&settled));
        }
        assert_eq!(cycle.period, 2);
    }
}
