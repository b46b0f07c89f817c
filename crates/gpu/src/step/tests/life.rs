use cellarium_engine::{
    Boundary, Dimensions, EmulatedRule, Grid, LifeRule, MemoryLimit, Neighbourhood, Noise,
    RangedRule, Reach, Rule, Size, Stepper, World,
};
use proptest::{prelude::*, sample::select};

use super::*;
use crate::Baseline;

const WIDTHS: [i64; 12] = [1, 2, 3, 31, 32, 33, 63, 64, 65, 96, 128, 193];
const LAYERS: [i64; 9] = [1, 2, 3, 8, 15, 16, 17, 33, 41];
/// At least one for each number of planes that is compiled apart.
const STATES: [u16; 6] = [2, 2, 3, 4, 10, 256];

/// Noise in every state, in a box that may be less than the whole.
fn soup(rule: Rule, size: Size, boundary: Boundary, seed: u64) -> Option<Universe> {
    let mut cells = Grid::for_rule(size, &rule, MemoryLimit::DEFAULT).unwrap();
    let region = match seed % 4 {
        0 => size.centre(size.extent() / 2 + 1).unwrap(),
        _ => size.region(),
    };
    Noise { size: None, density: 0.1 + (seed % 7) as f64 / 8.0, seed }.scatter(&mut cells, region);
    for (cell, number) in region.cells().step_by(5).zip(0..) {
        cells.set(cell, ((seed % 256 + number) % u64::from(rule.states())) as u8);
    }
    Some(Universe::from(World::new(rule, boundary, cells).ok()?).at_generation(seed % 20))
}

/// Holds the cells, the ages, the tallies and the totals to the processor's, whole and in slabs.
fn check(world: Option<Universe>, share: f64) -> Result<(), TestCaseError> {
    let Some(start) = world else { return Err(TestCaseError::reject("no such world")) };
    let (mut expected, mut expected_ages) = (start.clone(), Some(Ageing::of(&start)));
    let populations = [(); 3].map(|()| {
        Ageing::through(&mut expected_ages, &mut expected, Stepper::advance_plainly).unwrap();
        expected.population()
    });
    let (mut world, mut ages) = (start.clone(), Some(Ageing::of(&start)));
    let mut stepper = cramped_stepper(&start, share);
    let tallies = advance(&mut stepper, &mut world, &mut ages, 3);
    let [found, wanted] = [totals(&mut stepper, &world), Totals::of(&expected)];
    read(&world);
    prop_assert!(world == expected, "the cells differ");
    prop_assert_eq!(
        tallies.iter().map(|it| u128::from(it.population)).collect::<Vec<_>>(),
        populations
    );
    prop_assert_eq!((found.census, found.counts), (wanted.census, wanted.counts));
    let levels = |ages: Option<Ageing>| ages.unwrap().finite().unwrap().levels().clone();
    prop_assert!(levels(ages) == levels(expected_ages), "the ages differ");
    Ok(())
}

fn shares() -> impl Strategy<Value = f64> {
    select(&[0.2, 0.6, 1e3])
}

fn counts(bits: u32) -> cellarium_engine::Counts {
    (0..32).filter(|count| bits >> count & 1 == 1).collect()
}

fn flat_sizes() -> impl Strategy<Value = (Size, Boundary)> {
    (select(&WIDTHS), select(&LAYERS), select(Boundary::ALL)).prop_map(|(x, y, boundary)| {
        let y = if boundary == Boundary::Sphere { x } else { y };
        (Size::new(&[x, y]).unwrap(), boundary)
    })
}

fn maybe_emulated(rule: Rule, is_wanted: bool) -> Rule {
    EmulatedRule::of(&rule).filter(|_| is_wanted).map_or(rule, Rule::Emulated)
}

/// `PROPTEST_CASES` asks for more. Most cases compile a kernel.
fn config() -> ProptestConfig {
    let cases = std::env::var("PROPTEST_CASES").map_or(40, |cases| cases.parse().unwrap());
    ProptestConfig { cases, max_shrink_iters: 20, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    #[ignore = "needs a graphics driver; run under scripts/headless"]
    fn flat_rules_by_counts(
        (size, boundary) in flat_sizes(), neighbourhood in select(Neighbourhood::all(Dimensions::Two)),
        states in select(&STATES), share in shares(), [birth, survival]: [u32; 2], emulates: bool, seed: u64,
    ) {
        let rule = LifeRule::new(neighbourhood, counts(birth), counts(survival), states);
        check(soup(maybe_emulated(rule.into(), emulates), size, boundary, seed), share)?;
    }

    #[test]
    #[ignore = "needs a graphics driver; run under scripts/headless"]
    fn solid_rules(
        sides in (select(&WIDTHS), select(&[1, 2, 3, 9]), select(&LAYERS)), boundary in select(&Boundary::ALL[..5]),
        neighbourhood in select(Neighbourhood::all(Dimensions::Three)),
        states in select(&STATES), share in shares(), [birth, survival]: [u32; 2], seed: u64,
    ) {
        let rule = LifeRule::new(neighbourhood, counts(birth), counts(survival), states);
        check(soup(rule.into(), Size::new(&<[_; 3]>::from(sides)).unwrap(), boundary, seed), share)?;
    }

    #[test]
    #[ignore = "needs a graphics driver; run under scripts/headless"]
    fn map_rules(
        (size, boundary) in flat_sizes(), table in "[A-Za-z0-9+/]{85}[AQgw]",
        states in select(&STATES), share in shares(), emulates: bool, seed: u64,
    ) {
        let rule = format!("MAP{table}").parse::<Rule>().unwrap().with_states(states);
        check(soup(maybe_emulated(rule, emulates), size, boundary, seed), share)?;
    }

    #[test]
    #[ignore = "needs a graphics driver; run under scripts/headless"]
    fn larger_than_life(
        (size, _) in flat_sizes(), boundary in select(&[Boundary::Torus, Boundary::Box, Boundary::Loop]),
        range in select(&[1, 2, 5, 15, 16, 32]), reach in select(&[Reach::Square, Reach::Diamond, Reach::Circle, Reach::Euclidean, Reach::Cross]),
        states in select(&STATES), share in shares(), [counts_middle, emulates]: [bool; 2], seed: u64,
    ) {
        prop_assume!(size.volume() * u128::from(range * range) < 400_000);
        let rule = RangedRule::new(range, reach, counts_middle);
        // Every third count, so that a count that is one off shows.
        let every_third = |first| (first..=rule.most()).step_by(3).map(|count| count..=count).collect();
        let rule = rule.clone().with_counts(every_third(seed as u32 % 3), every_third(1));
        check(soup(maybe_emulated(Rule::Ranged(rule).with_states(states), emulates), size, boundary, seed), share)?;
    }
}

fn named_soup(rule: &str, size: &str, boundary: Boundary) -> Universe {
    soup(rule.parse().unwrap(), size.parse().unwrap(), boundary, 1).unwrap()
}

fn on_the_processor(mut world: Universe, generations: u64) -> Universe {
    let mut stepper = Stepper::default();
    (0..generations).for_each(|_| stepper.advance(&mut world).unwrap());
    world
}

#[test]
#[ignore = "needs a graphics driver; run under scripts/headless"]
fn every_boundary_is_crossed_from_slab_to_slab() {
    for &boundary in Boundary::ALL {
        check(Some(named_soup("B1357/S02468", "65x65", boundary)), 0.3).unwrap();
    }
}

#[test]
#[ignore = "needs a graphics driver; run under scripts/headless"]
fn the_longest_range_and_side_stay_within_the_loops_that_a_driver_allows() {
    for (rule, size) in [
        ("R500,C0,M1,S1..220000,B200000..230000,NM", "70x9"),
        ("Life", "65536x3"),
        ("Life", "3x65536"),
    ] {
        let mut world = named_soup(rule, size, Boundary::Torus);
        let (expected, mut stepper) = (on_the_processor(world.clone(), 1), stepper());
        advance(&mut stepper, &mut world, &mut None, 1);
        assert_eq!(totals(&mut stepper, &world).counts, Totals::of(&expected).counts);
        read(&world);
        assert!(world == expected, "{rule} {size}");
    }
    let refusal = stepper().check(&named_soup("Life", "65537x1", Boundary::Torus)).unwrap_err();
    assert!(refusal.0.contains("at most 65536 cells a side"), "{refusal}");
}

#[test]
#[ignore = "needs a graphics driver; run under scripts/headless"]
fn a_generation_is_the_same_in_any_number_of_submissions_and_slabs() {
    let start = named_soup("4-7/6-8/10/M", "130x40x40", Boundary::Torus);
    let (mut whole, mut cut, mut cramped) =
        (start.clone(), start.clone(), cramped_stepper(&start, 0.3));
    let expected = advance(&mut stepper(), &mut whole, &mut None, 4);
    let mut tallies = advance(&mut cramped, &mut cut, &mut None, 1);
    let compute = &mut cramped.workshop.as_mut().unwrap().compute;
    (compute.allowance, compute.allowances) = (1, 1..=1);
    tallies.extend(advance(&mut cramped, &mut cut, &mut None, 3));
    assert_eq!(tallies, expected);
    assert!(tallies[0].hash != tallies[1].hash && whole == on_the_processor(start, 4));
}

#[test]
#[ignore = "needs a graphics driver; run under scripts/headless"]
fn a_quick_device_comes_to_take_many_generations_at_once_whatever_each_costs() {
    let stopped = crate::Clock { now: || std::time::Duration::ZERO, ..CLOCK };
    let graphics = block_on(Graphics::open(stopped)).unwrap();
    for side in (24..48).step_by(2) {
        let mut world = named_soup("4555", &format!("256x{side}x32"), Boundary::Torus);
        let mut stepper = GpuStepper::new(graphics.clone()).unwrap();
        advance(&mut stepper, &mut world, &mut None, 1);
        let compute = &mut stepper.workshop.as_mut().unwrap().compute;
        (compute.allowance, compute.allowances) = (1 << 14, 1 << 14..=1 << 22);
        let mut count = || block_on(stepper.advance(&mut world, &mut None, 100, false)).unwrap().0;
        let counts: Vec<_> = (0..12).map(|_| count()).collect();
        assert!(counts[11] >= 8, "{side}: {counts:?}");
    }
}

#[test]
#[ignore = "needs a graphics driver; run under scripts/headless"]
fn a_snapshot_keeps_its_cells_while_the_world_goes_on_and_then_lets_go_of_the_device() {
    let start = named_soup("Life", "100x100", Boundary::Torus);
    let (mut world, mut stepper) = (start.clone(), stepper());
    advance(&mut stepper, &mut world, &mut None, 5);
    let snapshot = world.clone();
    advance(&mut stepper, &mut world, &mut None, 300);
    read(&snapshot);
    assert!(snapshot.remote().is_none() && snapshot == on_the_processor(start.clone(), 5));
    assert!(world == on_the_processor(start, 305));
}

#[test]
#[ignore = "needs a graphics driver; run under scripts/headless"]
fn cells_that_are_lost_with_their_device_are_made_again_through_changes_of_rule() {
    let graphics = graphics_within(wgpu::Limits::defaults());
    let mut stepper = GpuStepper::new(graphics.clone()).unwrap();
    let mut world = named_soup("Life", "100x100", Boundary::Klein);
    let mut expected = world.clone();
    for rule in ["B36/S23", "B03/S23 emulated", "B2-a/S12"] {
        for world in [&mut world, &mut expected] {
            world.set_rule(rule.parse().unwrap(), MemoryLimit::DEFAULT).unwrap();
        }
        advance(&mut stepper, &mut world, &mut None, 7);
        expected = on_the_processor(expected, 7);
    }
    graphics.lose();
    let failure = block_on(stepper.advance(&mut world, &mut None, 1, true)).unwrap_err();
    assert!(failure.0.contains("was lost") && !world.is_at_hand(), "{failure}");
    block_on(world.fetch());
    assert!(world == expected && world.population() > 0);
}

#[test]
#[ignore = "needs a graphics driver; run under scripts/headless"]
fn the_baseline_steps_the_same_cells() {
    for (rule, size) in [("Life", "70x30"), ("4-7/6-8/10/M", "20x9x11")] {
        let start = named_soup(rule, size, Boundary::Torus);
        let mut baseline = block_on(Baseline::of(&GRAPHICS, &start)).unwrap().unwrap();
        block_on(baseline.advance(3)).unwrap();
        let expected = on_the_processor(start, 3);
        let cells = expected.finite().unwrap().cells();
        let states: Vec<u32> =
            cells.size().region().cells().map(|cell| cells.get(cell).into()).collect();
        assert!(block_on(baseline.words()).unwrap() == states, "{rule}");
    }
}
