//! HashLife against the block stepper, and against patterns whose far future is known.

use glam::{I64Vec2, i64vec2};
use proptest::{prelude::*, sample::select};

use super::*;
use crate::{
    Area, Boundary, InstructionSet, OpenWorld, Plane, Stepper, Universe, World,
    table::tests::{random_cells, random_table},
};

fn soup(rule: &Rule, size: &str, seed: u64, limit: MemoryLimit) -> Universe {
    let world = World::new(rule.clone(), Boundary::Box, random_cells(rule, size, seed)).unwrap();
    OpenWorld::of(&world, limit).unwrap().into()
}

fn drawn(rule: &str, rows: &[&str]) -> Universe {
    let mut world = Universe::from(
        OpenWorld::new(rule.parse().unwrap(), Plane::empty(2).into(), MemoryLimit::DEFAULT)
            .unwrap(),
    );
    let cells = (0..)
        .zip(rows)
        .flat_map(|(y, row)| row.match_indices('O').map(move |(x, _)| i64vec2(x as i64, y)));
    world.fill(&cells.map(Area::of_cell).collect::<Vec<_>>(), 1).unwrap();
    world
}

fn leap_to(stepper: &mut Stepper, world: &mut Universe, goal: u64) -> Result<(), WorldError> {
    while world.generation() < goal {
        stepper.leap(world, goal - world.generation())?;
    }
    Ok(())
}

fn step_to(world: &mut Universe, goal: u64) {
    let mut stepper = Stepper::default();
    (world.generation()..goal).for_each(|_| stepper.advance(world).unwrap());
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(200))]

    #[test]
    fn it_equals_the_block_stepper(
        text in select(&[
            "Life", "B36/S125", "B1357/S1357", "B3678/S34678", "B2/S", "B13/S012V", "B2/S34H", "B2-a/S12", "tlife",
            "B03/S23 emulated", "B0123478/S01234678 emulated", "B02-a/S1e3 emulated", "B2/S/C3", "B2/S345/C200", "B2-a3/S12/4",
            "LifeHistory", "LifeSuper", "WireWorld", "Nobili32", "", "", "", "", "",
        ]),
        seed: u64,
        goals in prop::collection::vec(1..60_u64, 1..4),
        instructions in select(InstructionSet::available()),
    ) {
        let rule = text.parse().unwrap_or_else(|_| random_table(seed));
        let mut blocks = soup(&rule, "37x29", seed, MemoryLimit::DEFAULT);
        let (mut tree, mut stepper) = (blocks.clone(), Stepper::using(instructions));
        for more in goals {
            let goal = blocks.generation() + more;
            step_to(&mut blocks, goal);
            leap_to(&mut stepper, &mut tree, goal).unwrap();
            prop_assert!(tree.is_tree() && !blocks.is_tree());
            prop_assert_eq!(&tree, &blocks);
        }
    }
}

#[test]
fn it_keeps_within_a_small_limit_by_collecting_and_gives_the_same_cells() {
    for (rule, goal) in [("Life", 6000), ("B2/S/C3", 300)] {
        let limit = MemoryLimit::from_bytes(2 << 20);
        let mut blocks = soup(&rule.parse().unwrap(), "200x200", 5, limit);
        let mut cells = blocks.open().unwrap().cells().to_tree().unwrap();
        let mut hashlife = HashLife::new(InstructionSet::default().level, blocks.rule());
        let (mut generation, mut held, mut collections) = (0, 0, 0);
        while generation < goal {
            let request = Request { cells: &mut cells, generation, most: goal - generation, limit };
            if let Leap::Landed(more) = hashlife.leap(request).unwrap() {
                generation += more;
            }
            let bytes = match &hashlife.run {
                AnyRun::Bits(run) => run.store.bytes(),
                AnyRun::Bytes(run) => run.store.bytes(),
            };
            collections += u32::from(bytes < std::mem::replace(&mut held, bytes));
            assert!(bytes <= limit.bytes());
        }
        step_to(&mut blocks, goal);
        assert_eq!(Ok(cells), blocks.open().unwrap().cells().to_tree());
        assert!(collections > 3, "{rule}: {collections}");
    }
}

#[test]
fn a_pattern_that_outgrows_the_limit_stops_as_it_last_was() {
    let limit = MemoryLimit::from_bytes(1 << 20);
    let mut world = soup(&"B2/S".parse().unwrap(), "500x500", 1, limit);
    let mut plain = soup(&"B2/S".parse().unwrap(), "500x500", 1, MemoryLimit::DEFAULT);
    assert_eq!(
        leap_to(&mut Stepper::default(), &mut world, 1 << 20),
        Err(WorldError::OpenPastLimit { limit })
    );
    step_to(&mut plain, world.generation());
    assert_eq!(world.open().unwrap().cells(), plain.open().unwrap().cells());
}

#[test]
fn a_glider_flies_a_quarter_of_a_trillion_cells_and_then_to_the_end_of_space() {
    let (mut world, mut stepper) = (drawn("Life", &[".O.", "..O", "OOO"]), Stepper::default());
    leap_to(&mut stepper, &mut world, 1_000_000_000_000).unwrap();
    assert_eq!(
        world.census().area(),
        Some(Area { corner: I64Vec2::splat(250_000_000_000), extent: I64Vec2::splat(3) })
    );
    assert_eq!(leap_to(&mut stepper, &mut world, u64::MAX), Err(WorldError::OutOfReach));
    assert_eq!(
        (world.population(), world.census().area().unwrap().end().max_element()),
        (5, Plane::REACH)
    );
}

#[test]
fn a_population_past_64_bits_is_exact() {
    // One cell grows into a solid diamond.
    let mut world = drawn("B1234/S01234V", &["O"]);
    let goal = 1_000_000_000_000_u64;
    leap_to(&mut Stepper::default(), &mut world, goal).unwrap();
    assert_eq!(world.population(), 2 * u128::from(goal) * u128::from(goal + 1) + 1);
}
