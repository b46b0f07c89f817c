//! The kernel against the plain stepper.

use glam::uvec3;
use proptest::{prelude::*, sample::select};
use rand_pcg::rand_core::Rng;

use super::*;
use crate::{
    Counts, Dimensions, LifeRule, Neighbourhood, Noise, NonTotalisticRule, RangedRule, Reach,
    Stepper, Universe, World,
    grid::planes_for,
    life::{
        plain,
        weights::{Tiles, Weights},
    },
    noise::generator,
};

/// Every SIMD level that this machine can run.
fn levels() -> Vec<Level> {
    InstructionSet::available().into_iter().map(|instructions| instructions.level).collect()
}

fn rules() -> impl Strategy<Value = Rule> {
    prop_oneof![3 => life_rules().prop_map(Rule::Life), 1 => table_rules()]
}

fn table_rules() -> impl Strategy<Value = Rule> {
    (
        select(Neighbourhood::all(Dimensions::Two)),
        prop::collection::vec(any::<u8>(), 64),
        select(&[2, 2, 3, 9]),
    )
        .prop_map(|(neighbourhood, bits, states)| {
            NonTotalisticRule::map(neighbourhood, &bits, states)
        })
}

fn ranged_rules() -> impl Strategy<Value = Rule> {
    let reaches = select(&[Reach::Square, Reach::Diamond, Reach::Circle]);
    (select(&[1, 2, 3, 7, 33]), reaches, any::<bool>(), select(&[2, 5]), any::<u64>()).prop_map(
        |(range, reach, counts_middle, states, seed)| {
            let rule = RangedRule::new(range, reach, counts_middle).with_states(states);
            let mut random = generator(seed);
            // Many short runs, so that a count that is off by one shows.
            let mut runs = || {
                (1..=rule.most())
                    .filter(|_| random.next_u32().is_multiple_of(2))
                    .map(|count| count..=count)
                    .collect()
            };
            let (birth, survival) = if counts_middle {
                (vec![1..=rule.most() / 4], vec![2..=rule.most() / 3])
            } else {
                (runs(), runs())
            };
            Rule::Ranged(rule.with_counts(birth, survival))
        },
    )
}

/// `rule` with runs of counts that are short at first, so that a count that is off by one shows, and grow to the highest.
fn with_random_counts(rule: RangedRule, seed: u64) -> Rule {
    let mut random = generator(seed);
    let mut runs = || {
        let starts = std::iter::successors(Some(1), |&count| Some(count + 1 + count / 300));
        let starts = starts.take_while(|&count| count <= rule.most());
        let taken = starts.filter(|_| random.next_u32().is_multiple_of(2));
        taken.map(|count| count..=count + count / 300).collect()
    };
    let (birth, survival) = (runs(), runs());
    Rule::Ranged(rule.with_counts(birth, survival))
}

/// Custom and weighted neighbourhoods, which are either noise or blocks of one weight.
fn listed_rules() -> impl Strategy<Value = Rule> {
    let tiles = select(&[Tiles::Squares, Tiles::Triangles]);
    (1..=4_u16, 0..=2_usize, tiles, select(&[2, 3, 9]), any::<[bool; 2]>(), any::<u64>()).prop_map(
        |(range, each, tiles, states, [has_blocks, weighs_states], seed)| {
            let (mut random, repeats) = (generator(seed), if has_blocks { 40 } else { 1 });
            let mut digits = |length: usize, repeats: usize| -> Vec<u8> {
                let digits = std::iter::repeat_with(|| (random.next_u32() % 16) as u8);
                digits.flat_map(|digit| vec![digit; repeats]).take(length).collect()
            };
            let of_states = digits(if weighs_states { states.into() } else { 0 }, 1);
            let weights = match each {
                0 => Weights::custom(&digits(Weights::custom_digits(range), repeats), tiles),
                _ => Weights::weighted(
                    &digits(each * Weights::cells_in(range), repeats),
                    each,
                    of_states,
                    tiles,
                ),
            };
            with_random_counts(RangedRule::listed(weights, false).with_states(states), seed)
        },
    )
}

fn assert_steps_plainly(rule: &Rule, boundary: Boundary, now: &Grid) {
    let expected = plain::step(rule, boundary, now);
    for level in levels() {
        let mut next = now.clone();
        Kernel::default().step_tuned(
            Tuning { level, bands: 1, strip_rows: 1 },
            rule,
            boundary,
            now,
            &mut next,
        );
        assert!(next == expected, "{rule} on {boundary} at {level:?}");
    }
}

fn assert_steps_as_in_a_box(rule: &Rule, corner: i64, seed: u64) {
    let patch = soup("70x66".parse().unwrap(), rule.states(), 3, seed);
    let mut now = Grid::empty("200x200".parse().unwrap(), planes_for(rule.states()));
    now.copy_from(&patch, patch.size().region(), uvec3(64, 64, 0));
    let opened = |grid: &Grid| {
        let lay = |sketch: &mut crate::Sketch| {
            sketch.lay_grid(grid, grid.size().region(), glam::I64Vec2::splat(corner - 64))
        };
        Plane::sketched(rule.states(), MemoryLimit::DEFAULT, lay).unwrap()
    };
    for _ in 0..2 {
        let (before, mut next) = (now.clone(), Plane::empty(rule.states()));
        Kernel::default().step(rule, Boundary::Box, &before, &mut now);
        Kernel::default()
            .step_open(rule, alone(&opened(&before)), &mut next, MemoryLimit::DEFAULT)
            .unwrap();
        assert!(next == opened(&now), "{rule} at {corner}");
    }
}

#[test]
fn every_named_neighbourhood_equals_the_plain_stepper_in_any_world() {
    let worlds = [
        (1, "259x5", Boundary::Loop, 0),
        (2, "5x259", Boundary::Torus, -1),
        (3, "3x2", Boundary::Torus, 37),
        (9, "41x30", Boundary::Box, -64),
        (31, "9x7", Boundary::Torus, 1 << 40),
    ];
    for (seed, reach) in (0..).zip(Reach::ALL) {
        for (range, size, boundary, corner) in worlds {
            let rule = RangedRule::new(range, reach, false).with_states(2 + range % 3);
            let (rule, most) = (with_random_counts(rule.clone(), seed), rule.most());
            let now = soup(size.parse().unwrap(), rule.states(), 3, seed);
            assert_steps_plainly(&rule, boundary, &now);
            if range < 31 || reach != Reach::Triangles {
                assert_steps_as_in_a_box(&rule, corner, seed);
            }
            let with_itself = RangedRule::new(range, reach, true).with_states(rule.states());
            let with_itself =
                with_itself.with_counts(vec![1..=most / 3], vec![most / 3..=most + 1]);
            assert_steps_plainly(&Rule::Ranged(with_itself), boundary, &now);
        }
    }
}

#[test]
fn weights_too_heavy_for_a_table_step_alike() {
    let rule = with_random_counts(RangedRule::new(50, Reach::Gaussian, false), 1);
    assert_steps_plainly(&rule, Boundary::Torus, &soup("11x9".parse().unwrap(), 2, 4, 1));
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(150))]

    #[test]
    fn a_listed_neighbourhood_equals_the_plain_stepper_in_any_world(
        rule in listed_rules(),
        boundary in select(&[Boundary::Torus, Boundary::Box, Boundary::Loop]),
        size in select(&["1x1", "5x3", "64x9", "300x4", "7x300"]),
        corner in select(&[0, -1, 58]),
        seed: u64,
    ) {
        prop_assert_eq!(rule.to_string().parse(), Ok(rule.clone()));
        assert_steps_plainly(&rule, boundary, &soup(size.parse().unwrap(), rule.states(), 3, seed));
        if !rule.has_birth_on_0() {
            assert_steps_as_in_a_box(&rule, corner, seed);
        }
    }
}

fn life_rules() -> impl Strategy<Value = LifeRule> {
    let neighbourhoods = [Dimensions::Two, Dimensions::Three].map(Neighbourhood::all).concat();
    let counts =
        || any::<u32>().prop_map(|set| (0..27).filter(|n| set >> n & 1 == 1).collect::<Counts>());
    let states = prop_oneof![Just(2), select(&[3, 4, 5, 8, 9, 128, 129, 256]), 2..=256_u16];
    (select(neighbourhoods), counts(), counts(), states).prop_map(
        |(neighbourhood, birth, survival, states)| {
            LifeRule::new(neighbourhood, birth, survival, states)
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, max_global_rejects: 10_000, ..ProptestConfig::default() })]

    #[test]
    fn temporal_blocking_equals_as_many_steps(
        rule in rules(),
        boundary in select(Boundary::ALL).prop_filter("twisted", |boundary| !boundary.is_twisted()),
        width in select(&[3, 64, 130]),
        height in 80..200_u32,
        rows in select(&[8, 24, 48]),
        lively in 0..200_u32,
        seed: u64,
    ) {
        prop_assume!(rule.dimensions() == Dimensions::Two && rule.check_boundary(boundary).is_ok());
        let size = Size::clamped(uvec3(width, height, 1), Dimensions::Two);
        let (mut kernel, full) = (Kernel::default(), soup(size, rule.states(), 3, seed));
        // Most row groups start unmarked, and what is written over does not.
        let mut now = Grid::empty(size, full.plane_count());
        size.region().cells().filter(|cell| (cell.y + lively) % height < 12).for_each(|cell| now.set(cell, full.get(cell)));
        for _ in 0..2 {
            let mut next = full.clone();
            kernel.step_blocked(&rule, boundary, rows, &now, &mut next);
            (0..BLOCKED_STEPS).for_each(|_| now = plain::step(&rule, boundary, &now));
            prop_assert_eq!(&next, &now);
        }
    }
}

#[test]
fn only_a_large_world_is_blocked_and_it_ends_where_steps_would() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    for (size, expected) in [("16384x8200", BLOCKED_STEPS), ("4096x4096", 1)] {
        let (rule, size): (Rule, Size) = ("B3/S23".parse().unwrap(), size.parse().unwrap());
        let mut cells = Grid::empty(size, 1);
        Noise { size: None, density: 0.5, seed: 1 }.scatter(&mut cells, size.region());
        let mut world: Universe = World::new(rule, Boundary::Torus, cells).unwrap().into();
        let (mut stepped, mut stepper) = (world.clone(), Stepper::default());
        let done = [BLOCKED_STEPS - 1, BLOCKED_STEPS + 1]
            .map(|most| pool.install(|| stepper.advance_up_to(&mut world, most as u64).unwrap()));
        assert_eq!(done, [1, expected as u64]);
        (0..=expected).for_each(|_| stepper.advance(&mut stepped).unwrap());
        assert!(world == stepped && world.generation() == stepped.generation());
    }
}

/// Cells in every state, of which `alive` in 8 are alive.
fn soup(size: Size, states: u16, alive: u32, seed: u64) -> Grid {
    let mut grid = Grid::empty(size, planes_for(states));
    let mut random = generator(seed);
    for cell in size.region().cells() {
        let state = match random.next_u32() % 8 {
            roll if roll < alive => 1,
            7 => (random.next_u32() % u32::from(states)) as u8,
            _ => 0,
        };
        grid.set(cell, state);
    }
    grid
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1200, max_global_rejects: 10_000, ..ProptestConfig::default() })]

    #[test]
    fn the_kernel_equals_the_plain_stepper(
        rule in rules(),
        boundary in select(Boundary::ALL),
        width in select(&[1, 2, 3, 63, 64, 65, 128, 250, 500, 513, 2100]),
        height in select(&[1, 2, 3, 7, 18, 65]),
        depth in select(&[1, 2, 3, 5]),
        strip_rows in select(&[8, 16, 104]),
        alive in 1..=8_u32,
        seed: u64,
    ) {
        let size = Size::clamped(uvec3(width, height, depth), rule.dimensions());
        let size = if boundary == Boundary::Sphere { Size::clamped(uvec3(height, height, depth), size.dimensions()) } else { size };
        prop_assume!(boundary.check_size(size).and(rule.check_boundary(boundary)).is_ok());
        let mut now = soup(size, rule.states(), alive, seed);
        let mut kernel = Kernel::default();
        for _ in 0..2 {
            let expected = plain::step(&rule, boundary, &now);
            for level in levels() {
                for bands in 1..=3 {
                    let mut next = now.clone();
                    kernel.step_tuned(Tuning { level, bands, strip_rows }, &rule, boundary, &now, &mut next);
                    prop_assert_eq!(&next, &expected, "{:?} in {} bands", level, bands);
                }
            }
            now = expected;
        }
    }
}

#[test]
fn one_kernel_serves_changing_worlds_on_any_number_of_threads() {
    let mut kernel = Kernel::default();
    for (text, size) in
        [("4-7/6-8/10/M", "65x130x200"), ("B3/S23", "513x6000"), ("1/1/2/H", "2x513x63")]
    {
        let rule: Rule = text.parse().unwrap();
        let now = soup(size.parse().unwrap(), rule.states(), 2, 5);
        let expected = plain::step(&rule, Boundary::Box1, &now);
        for threads in 1..=3 {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let mut next = now.clone();
            pool.install(|| kernel.step(&rule, Boundary::Box1, &now, &mut next));
            assert_eq!(next, expected, "{text} on {threads} threads");
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(60))]

    #[test]
    fn larger_than_life_equals_the_plain_stepper(
        rule in ranged_rules(),
        boundary in select(&[Boundary::Torus, Boundary::Box, Boundary::Loop]),
        size in select(&["1x1", "5x3", "64x9", "300x4", "7x300", "65x66"]),
        seed: u64,
    ) {
        let now = soup(size.parse().unwrap(), rule.states(), 2, seed);
        let expected = plain::step(&rule, boundary, &now);
        for level in levels() {
            let mut next = now.clone();
            Kernel::default().step_tuned(Tuning { level, bands: 1, strip_rows: 1 }, &rule, boundary, &now, &mut next);
            prop_assert_eq!(&next, &expected, "{:?}", level);
        }
    }

    /// The finite kernel is held to the plain stepper above.
    #[test]
    fn an_open_world_equals_a_box_whose_walls_are_never_reached(
        rules in prop::collection::vec(prop_oneof![3 => rules(), 1 => ranged_rules()], 12),
        patch in select(&["1x1", "64x64", "130x70"]),
        corner in select(&[0, -64, -1, 37, 1 << 40]),
        seed: u64,
    ) {
        for rule in rules.iter().filter(|rule| rule.dimensions() == Dimensions::Two && !rule.has_birth_on_0()) {
            let patch = soup(patch.parse().unwrap(), rule.states(), 3, seed);
            let mut now = Grid::empty("330x270".parse().unwrap(), planes_for(rule.states()));
            now.copy_from(&patch, patch.size().region(), uvec3(100, 100, 0));
            let opened = |grid: &Grid| {
                let lay = |sketch: &mut crate::Sketch| sketch.lay_grid(grid, grid.size().region(), glam::I64Vec2::splat(corner - 100));
                Plane::sketched(rule.states(), MemoryLimit::DEFAULT, lay).unwrap()
            };
            let (mut kernel, mut next) = (Kernel::default(), opened(&now));
            for _ in 0..3 {
                let (before, plane) = (now.clone(), opened(&now));
                kernel.step(rule, Boundary::Box, &before, &mut now);
                for level in levels() {
                    kernel.step_open_at(level, rule, alone(&plane), &mut next, MemoryLimit::DEFAULT).unwrap();
                    prop_assert_eq!(&next, &opened(&now), "{} at {:?}", rule, level);
                    // Later steps lean on the generation before, and then on what has changed since.
                    let (mut earlier, mut latest) = (plane.clone(), next.clone());
                    for _ in 0..3 {
                        let (mut later, mut expected) = (earlier.clone(), plane.clone());
                        let source = OpenSource { now: &latest, is_consecutive: true };
                        kernel.step_open_at(level, rule, source, &mut later, MemoryLimit::DEFAULT).unwrap();
                        Kernel::default().step_open(rule, alone(&latest), &mut expected, MemoryLimit::DEFAULT).unwrap();
                        prop_assert_eq!(&later, &expected, "{} at {:?}", rule, level);
                        earlier = std::mem::replace(&mut latest, later);
                    }
                }
            }
        }
    }
}

fn alone(now: &Plane) -> OpenSource<'_> {
    OpenSource { now, is_consecutive: false }
}

/// A fresh stepper knows no earlier generation, and so steps every block.
#[test]
fn leaving_the_cells_that_repeat_changes_nothing() {
    let cases = [
        ("B3/S23", "450x400", 3000),
        ("B36/S23", "450x400", 900),
        ("B3/S23/C4", "450x400", 150),
        ("B2-a/S12", "450x400", 400),
        ("B3/S23", "3000x3000", 12),
    ];
    for (seed, (rule, size, generations)) in (0..).zip(cases) {
        let rule: Rule = rule.parse().unwrap();
        let cells = soup(size.parse().unwrap(), rule.states(), 2, seed);
        let start = crate::World::new(rule.clone(), Boundary::Box, cells).unwrap();
        let mut world =
            crate::Universe::from(crate::OpenWorld::of(&start, MemoryLimit::DEFAULT).unwrap());
        let (mut stepper, mut _snapshot) = (crate::Stepper::default(), None);
        for generation in 0..generations {
            match generation % 97 {
                40 => world
                    .fill(
                        &[crate::Area {
                            corner: glam::i64vec2(62, 63),
                            extent: glam::i64vec2(3, 1),
                        }],
                        1,
                    )
                    .unwrap(),
                70 => world
                    .set_rule(
                        "B3/S238".parse::<Rule>().unwrap().with_states(rule.states()),
                        MemoryLimit::DEFAULT,
                    )
                    .unwrap(),
                75 => world.set_rule(rule.clone(), MemoryLimit::DEFAULT).unwrap(),
                _ => {}
            }
            let mut expected = world.clone();
            // Some steps find that a snapshot shares the generation that they would write over.
            _snapshot = (generation % 5 < 2).then(|| world.clone()).or(_snapshot);
            crate::Stepper::default().advance(&mut expected).unwrap();
            stepper.advance(&mut world).unwrap();
            assert_eq!(world, expected, "{rule}");
        }
    }
}

#[test]
fn a_large_open_world_is_the_same_on_any_number_of_threads() {
    let (rule, now): (Rule, _) =
        ("B2-a/S12/C3".parse().unwrap(), soup("4000x3600".parse().unwrap(), 3, 2, 1));
    let whole =
        |sketch: &mut crate::Sketch| sketch.lay_grid(&now, now.size().region(), Default::default());
    let plane = Plane::sketched(3, MemoryLimit::DEFAULT, whole).unwrap();
    let [one, two, three] = [1, 2, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let mut next = Plane::empty(3);
        pool.install(|| {
            Kernel::default().step_open(&rule, alone(&plane), &mut next, MemoryLimit::DEFAULT)
        })
        .unwrap();
        next
    });
    assert!(one == two && one == three && one != plane);
}

proptest! {
#![proptest_config(ProptestConfig { cases: 300, max_global_rejects: 10_000, ..ProptestConfig::default() })]

    /// Each generation is written over the last but one, whose cells lay elsewhere.
    #[test]
    fn a_few_cells_step_alike_wherever_they_lie_in_empty_space(
        rule in rules(),
        boundary in select(Boundary::ALL),
        width in select(&[9, 70]),
        corner in (0..3_u32, 0..43_u32, 0..7_u32),
        bands in 1..=3_usize,
        seed: u64,
    ) {
        let size = Size::clamped(uvec3(width, 45, 8), rule.dimensions());
        prop_assume!(boundary.check_size(size).and(rule.check_boundary(boundary)).is_ok());
        let patch = soup(Size::clamped(uvec3(5, 3, 2), size.dimensions()), rule.states(), 4, seed);
        let (mut now, mut next) = (Grid::empty(size, planes_for(rule.states())), soup(size, rule.states(), 1, seed));
        let corner = uvec3(corner.0 * width, corner.1, corner.2).min(size.extent() - patch.size().extent());
        now.copy_from(&patch, patch.size().region(), corner);
        let (mut kernel, tuning) = (Kernel::default(), Tuning { level: Level::new(), bands, strip_rows: 8 });
        for _ in 0..4 {
            kernel.step_tuned(tuning, &rule, boundary, &now, &mut next);
            let expected = plain::step(&rule, boundary, &now);
            prop_assert!(next == expected && next.planes().eq(expected.planes()));
            prop_assert_eq!(next.population(), size.region().cells().filter(|&cell| expected.get(cell) > 0).count() as u64);
            std::mem::swap(&mut now, &mut next);
        }
    }

    }

#[test]
fn every_choice_of_pairs_equals_the_plain_stepper() {
    let (now, mut random) = (soup("600x9".parse().unwrap(), 2, 4, 1), generator(1));
    for pairs in (0..32).cycle().take(128) {
        let mut counts = || {
            (0..9)
                .filter(|count| {
                    pairs >> (count / 2) & 1 == 1 && !random.next_u32().is_multiple_of(3)
                })
                .collect()
        };
        let rule = Rule::Life(LifeRule::new(Neighbourhood::Square, counts(), counts(), 2));
        for instructions in InstructionSet::available() {
            let mut next = now.clone();
            Kernel::using(instructions).step(&rule, Boundary::Torus, &now, &mut next);
            assert_eq!(next, plain::step(&rule, Boundary::Torus, &now), "{rule} on {instructions}");
        }
    }
}
